// The words around the board: what it is, how to use the tool, what is out of sight, the pointer's cell and the legend.

import { byId, counted, figure, listed } from "../dom.js";
import { cellWords } from "../problem/describing.js";
import { jumpsOf } from "../problem/jumps.js";
import { markers } from "../problem/markers.js";
import { PARTS, PART_NAMES, areasOf, isFleet, isInUse } from "../problem/parts.js";
import { SETTINGS, applies, nameOfSetting } from "../problem/settings.js";
import { TOOLS } from "../problem/tools.js";
import { PROBLEM, state, watch, watchBetweenStrokes } from "../state.js";

const ADVICE = "Draw a wall, or drag a marker, and the answer follows.";

/** A screen reader would read out the same words again after every stroke. */
function say(id, words) {
  if (byId(id).textContent !== words) byId(id).textContent = words;
}

/** The legend's entries that show only where there is something to explain. */
function signsInUse() {
  const { board, answer, spread } = state;
  const marked = new Set([...markers(), ...areasOf(state)].map(({ sign }) => sign));
  return {
    route: !isFleet(state),
    robot: marked.has("robot"),
    dock: marked.has("dock"),
    link: marked.has("link"),
    gate: marked.has("gate"),
    key: marked.has("key"),
    door: marked.has("door"),
    other: isInUse("avoid", state) && state.avoid.length,
    landing: !isFleet(state) && jumpsOf(state).length,
    hill: board.heights,
    weight: board.weights,
    exits: board.exits,
    smooth: answer?.route?.smoothLine,
    broken: answer?.route?.breaks.length,
    wait: answer?.route?.waits.length,
    explored: spread,
  };
}

function showLegend() {
  const { least = 0, most = 0 } = state.board.relief ?? {};
  byId("relief").textContent = `${figure(least)} to ${figure(most)}${state.board.placement ? " m" : ""}`;
  for (const [sign, inUse] of Object.entries(signsInUse())) {
    byId("legend").querySelector(`[data-sign="${sign}"]`).parentElement.toggleAttribute("hidden", !inUse);
  }
}

const settingsWhere = (test) => SETTINGS.filter((each) => each.path in state.settings && test(each)).map(nameOfSetting);

/** What a fleet leaves out, other than a lone start and goal. */
function setAside() {
  if (!isFleet(state)) return [];
  const parts = PART_NAMES.filter((name) => !isInUse(name, state) && state[name].length > (PARTS[name].required ? 1 : 0));
  return [...parts.map((name) => counted(state[name].length, PARTS[name].noun)), ...settingsWhere((each) => !applies(each, true))];
}

function showUnseen() {
  const aside = setAside();
  const words = [
    aside.length && `Set aside until the last robot is erased: ${listed(aside)}.`,
    state.board.raster?.distorted && "The cells are drawn as equal squares, which on the ground they are not.",
  ];
  say("unseen", words.filter(Boolean).join(" "));
}

/** A note is news, so it comes before a tool's hint unless the tool was picked since. */
function showNote(note) {
  say("note", note || TOOLS[state.tool].hint || state.note || `${state.title} ${ADVICE}`.trim());
}

export function setUpCaptions() {
  watch(["tool"], () => showNote(""));
  watch(["note"], () => showNote(state.note));
  watch([...PROBLEM, "hover", "heat"], () => (byId("where").textContent = state.hover ? cellWords(state, state.hover) : ""));
  watchBetweenStrokes([...PROBLEM, "answer", "spread"], showLegend);
  watchBetweenStrokes(PROBLEM, showUnseen);
}
