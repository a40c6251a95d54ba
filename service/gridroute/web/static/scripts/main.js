// Starts the playground.

import { followAddress } from "./address.js";
import { setUpKeyboard } from "./canvas/keyboard.js";
import { setUpPointer } from "./canvas/pointer.js";
import { setUpSamples } from "./canvas/samples.js";
import { setUpStage } from "./canvas/stage.js";
import { setUpBoardMenu } from "./panels/board-menu.js";
import { setUpCaptions } from "./panels/captions.js";
import { setUpCompare } from "./panels/compare.js";
import { setUpCopying } from "./panels/copying.js";
import { setUpForm } from "./panels/form.js";
import { setUpHeatMap } from "./panels/heat-map.js";
import { setUpLists } from "./panels/lists.js";
import { setUpPlayback } from "./panels/playback.js";
import { setUpResult } from "./panels/result.js";
import { setUpRules } from "./panels/rules.js";
import { setUpToolbar } from "./panels/toolbar.js";
import { setUpUpload } from "./panels/upload.js";
import { learnParts } from "./problem/parts.js";
import { learnPresets } from "./problem/presets.js";
import { learnSettings } from "./problem/settings.js";
import { call } from "./service/api.js";
import { followProblem } from "./service/solving.js";
import { update } from "./state.js";
import { setUpUndo } from "./undo.js";

setUpResult();

try {
  const [spec, { presets }] = await Promise.all([call("openapi.json"), call("v1/presets")]);
  learnParts(spec);
  learnSettings(spec);
  learnPresets(presets);
  for (const setUp of [
    setUpUndo,
    setUpStage,
    setUpPointer,
    setUpKeyboard,
    setUpToolbar,
    setUpSamples,
    setUpCaptions,
    setUpBoardMenu,
    setUpUpload,
    setUpRules,
    setUpLists,
    setUpHeatMap,
    setUpForm, // after the panels that add, hide and remove its fields
    setUpPlayback,
    setUpCompare,
    setUpCopying,
    followProblem,
  ]) {
    setUp(spec);
  }
  await followAddress();
  document.querySelector("main").inert = false;
} catch (error) {
  update({ error });
}
