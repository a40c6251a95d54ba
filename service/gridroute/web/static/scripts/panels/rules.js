// The form of rules, with the start and the goal.

import { byId, element } from "../dom.js";
import { unitOf } from "../problem/metres.js";
import { neededBy, presetNamed, presetWords, withPreset, withSetting } from "../problem/presets.js";
import { isFleet, isInUse } from "../problem/parts.js";
import { SETTINGS, applies, flattened, missingParts } from "../problem/settings.js";
import { readPoint } from "../problem/typing.js";
import { PROBLEM, state, update, watchBetweenStrokes } from "../state.js";
import { Field } from "./field.js";
import { bound, discardTypos } from "./form.js";

/** What an empty field says in grey, where the other settings have a say in it. */
function implied(path) {
  const preset = isFleet(state) ? undefined : presetNamed(state.settings.preset);
  if (neededBy(preset).includes(path)) return "needed";
  return { ...flattened({ rules: preset?.rules }), ...missingParts(state.settings) }[path];
}

function settingField(setting) {
  const [{ path, label, length, rare }, field] = [setting, new Field(setting)];
  const refresh = () => {
    field.show(state.settings[path], implied(path));
    field.shown = applies(setting, isFleet(state)) && (!rare || path in state.settings || field.keeps === "draft");
    if (length) field.label.textContent = `${label}, ${unitOf(state.board)}`;
  };
  return bound(field, refresh, (value) => (path === "preset" ? withPreset(state, value) : withSetting(state, path, value)));
}

/** For the first cell of a part. */
function pointField(part, path, label) {
  const about = "Row, column. On a map with a scale, also x, y m";
  const field = new Field({ path, label, about }, (text) => readPoint(text, state.board));
  const refresh = () => {
    const [cell] = state[part];
    field.show(cell, "row, column", cell.join(", "));
    field.shown = isInUse(part, state);
  };
  return bound(field, refresh, (cell) => ({ [part]: state[part].with(0, cell) }));
}

function showSummary() {
  const { settings } = state;
  const inForce = SETTINGS.filter((setting) => setting.path in settings && applies(setting, isFleet(state)));
  const folded = inForce.filter(({ section }) => section !== "main").length;
  const words = isFleet(state) ? "A fleet takes only these rules." : presetWords(state);
  byId("more-count").textContent = folded ? `${folded} set` : "";
  byId("clear-rules").disabled = !Object.keys(settings).length;
  Object.assign(byId("preset-words"), { textContent: words, hidden: !words });
}

export function setUpRules() {
  byId("main-fields").append(...pointField("starts", "start", "Start"), ...pointField("goals", "goal", "Goal"));
  for (const section of new Set(SETTINGS.map((setting) => setting.section))) {
    const parts = SETTINGS.filter((setting) => setting.section === section).flatMap(settingField);
    if (section === "main") byId("main-fields").append(...parts);
    else byId("more-rules").append(element("div", { className: "fields" }, element("h3", {}, section), ...parts));
  }
  byId("clear-rules").addEventListener("click", () => {
    discardTypos();
    update({ settings: {}, lent: [], note: "The rules are cleared: each move is to a side, and costs its cell's weight." });
  });
  watchBetweenStrokes(PROBLEM, showSummary);
}
