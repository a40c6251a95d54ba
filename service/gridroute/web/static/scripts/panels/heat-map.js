// The cost from the start to every cell, or from every cell to a goal, as colour. While it is on, it follows the problem.

import { byId, counted, element, figure, listed } from "../dom.js";
import { explained } from "../problem/faults.js";
import { isFleet } from "../problem/parts.js";
import { SETTINGS, nameOfSetting } from "../problem/settings.js";
import { bodyFields } from "../problem/spec.js";
import { call } from "../service/api.js";
import { askAboutProblem, isLarge } from "../service/boards.js";
import { keepLatest } from "../service/latest.js";
import { QUESTION, heldBack, state, update, watch, watchBetweenStrokes } from "../state.js";
import { Field } from "./field.js";
import { bound } from "./form.js";

const MAX_CELLS = 2048 * 2048;

// What a heat map can show, each by the fields of the request that it leaves out.
const VIEWS = {
  start: { label: "Cost from the start", without: ["goal", "goals", "goal_heading"] },
  goal: { label: "Cost to the goal", without: ["start", "starts"] },
};

const [button, bar, views] = [byId("heat"), byId("heat-bar"), byId("heat-view")];
let fieldsTaken = [];

/** A NumPy file ends with its array, which is all that is needed of it. */
function heatIn(file, board) {
  const costs = new Float64Array(file.slice(-8 * board.kinds.length));
  let [least, most] = [Infinity, 0];
  for (const cost of costs) {
    if (cost < least) least = cost;
    if (cost > most && cost < Infinity) most = cost;
  }
  if (least === Infinity) throw new Error("No cell can be reached.");
  return { costs, least, most };
}

function show(heat, words = "") {
  byId("heat-words").textContent = words;
  byId("heat-scale").hidden = !heat;
  [byId("heat-least").textContent, byId("heat-most").textContent] = [heat?.least ?? 0, heat?.most ?? 0].map(figure);
  update({ heat });
}

/** What bears on the route, but is not for a field. */
function leftOutWords() {
  const undrawn = SETTINGS.filter(({ path, undrawn }) => undrawn && path in state.settings && !fieldsTaken.includes(path));
  const names = [...(state.via.length ? [counted(state.via.length, "waypoint")] : []), ...undrawn.map(nameOfSetting)];
  return names.length ? `It leaves out ${listed(names)}.` : "";
}

async function ask(signal) {
  const [{ board }, { view, maxCost }] = [state, state.heatMap];
  if (bar.hidden || heldBack()) return () => show(null);
  if (board.kinds.length > MAX_CELLS) return () => show(null, `A heat map has at most ${figure(MAX_CELLS)} cells.`);
  const isTaken = ([name]) => fieldsTaken.includes(name) && name !== "include" && !VIEWS[view].without.includes(name);
  const bodyOf = (request) => ({ ...Object.fromEntries(Object.entries(request).filter(isTaken)), max_cost: maxCost, format: "npy" });
  try {
    const heat = heatIn(await askAboutProblem((request) => call("v1/field", bodyOf(request), signal)), board);
    return () => board === state.board && !bar.hidden && show(heat, leftOutWords());
  } catch (error) {
    return () => show(null, explained(error, {}, {}).message);
  }
}

const refresh = keepLatest({
  ask,
  onBusy: (busy) => bar.setAttribute("aria-busy", busy),
  onSlow: () => (byId("heat-words").textContent = "Searching…"),
});

const changed = (choices) => ({ heatMap: { ...state.heatMap, ...choices } });

function showBar() {
  button.disabled = isFleet(state);
  bar.hidden = button.disabled || !state.heatMap.on;
  button.setAttribute("aria-pressed", !bar.hidden);
  views.value = state.heatMap.view;
}

export function setUpHeatMap(spec) {
  fieldsTaken = bodyFields(spec, "/v1/field");
  const about = "Cells that cost more are left out, which shows how far a unit can go.";
  const range = new Field({ path: "max_cost", label: "Max cost", type: "number", least: 0, usual: "any", about });
  bound(range, () => range.show(state.heatMap.maxCost), (maxCost) => changed({ maxCost }));
  views.append(...Object.entries(VIEWS).map(([value, { label }]) => element("option", { value }, label)));
  views.after(range.inline);
  views.addEventListener("input", () => update(changed({ view: views.value })));
  button.addEventListener("click", () => update(changed({ on: bar.hidden })));
  watch(["agents", "heatMap"], showBar);
  watchBetweenStrokes([...QUESTION, "heatMap"], () => (bar.hidden ? state.heat && show(null) : refresh()), () => isLarge(state.board));
}
