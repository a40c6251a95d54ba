// A field as colour: the cost from the start, to the goal or by way of each cell, or the end that is nearest to each.
// While it is on, it follows the problem.

import { byId, counted, element, figure } from "../dom.js";
import { explained } from "../problem/faults.js";
import { cellsIn } from "../problem/areas.js";
import { isFleet } from "../problem/parts.js";
import { bodyFields } from "../problem/spec.js";
import { call } from "../service/api.js";
import { askAboutProblem, isLarge } from "../service/boards.js";
import { keepLatest } from "../service/latest.js";
import { QUESTION, heldBack, state, update, watch, watchBetweenStrokes } from "../state.js";
import { Field } from "./field.js";
import { bound } from "./form.js";

const MAX_CELLS = 2048 * 2048;

const [STARTS, GOALS] = [["start", "starts"], ["goal", "goals", "goal_heading"]];

// What a heat map can show, each by the fields of the request that it leaves out. `nearest` names the ends whose
// catchments it colours in place of costs.
const VIEWS = {
  start: { label: "Cost from the start", without: GOALS },
  goal: { label: "Cost to the goal", without: STARTS },
  corridor: { label: "Corridor: cost by way of each cell", without: [] },
  nearestStart: { label: "Catchments: the nearest start", without: GOALS, nearest: "start" },
  nearestGoal: { label: "Catchments: the nearest goal", without: STARTS, nearest: "goal" },
};

const [button, bar, views] = [byId("heat"), byId("heat-bar"), byId("heat-view")];
let fieldsTaken = [];

function heatOf(costs) {
  let [least, most] = [Infinity, 0];
  for (const cost of costs) {
    if (cost < least) least = cost;
    if (cost > most && cost < Infinity) most = cost;
  }
  if (least === Infinity) throw new Error("No cell can be reached.");
  return { costs, least, most };
}

/** A NumPy file ends with its array, which is all that is needed of it. */
async function askForCosts(body, board, signal) {
  const file = await call("v1/field", { ...body, format: "npy" }, signal);
  return heatOf(new Float64Array(file.slice(-8 * board.kinds.length)));
}

/** The API gives each cell a position in a list, so an area is sent as one. A lone end is the nearest to every cell. */
async function askForCatchments(body, end, board, signal) {
  const area = body[`${end}s`];
  if (!area) {
    const heat = await askForCosts(body, board, signal);
    const positions = Int32Array.from(heat.costs, (cost) => (cost < Infinity ? 0 : -1));
    return { ...heat, nearest: { positions, ends: state[`${end}s`] } };
  }
  const ends = cellsIn(area, board);
  const { costs, nearest } = await call("v1/field", { ...body, [`${end}s`]: ends, include: ["nearest"] }, signal);
  const positions = Int32Array.from(nearest.flat(), (position) => position ?? -1);
  return { ...heatOf(Float64Array.from(costs.flat(), (cost) => cost ?? Infinity)), nearest: { positions, ends } };
}

function show(heat, words = "") {
  byId("heat-words").textContent = words;
  byId("heat-scale").hidden = !heat || Boolean(heat.nearest);
  [byId("heat-least").textContent, byId("heat-most").textContent] = [heat?.least ?? 0, heat?.most ?? 0].map(figure);
  update({ heat });
}

function wordsOn({ nearest }, end) {
  const { via, avoid } = state;
  const leftOut = [via.length && counted(via.length, "waypoint"), avoid.length && "the agents to avoid"].filter(Boolean);
  return [
    nearest?.ends.length === 1 && `There is only one ${end}. Add more with Add ${end}.`,
    leftOut.length && `It leaves out ${leftOut.join(" and ")}.`,
  ].filter(Boolean).join(" ");
}

async function ask(signal) {
  const [{ board }, { view, maxCost }] = [state, state.heatMap];
  if (bar.hidden || heldBack()) return () => show(null);
  if (board.kinds.length > MAX_CELLS) return () => show(null, `A heat map has at most ${figure(MAX_CELLS)} cells.`);
  const isTaken = ([name]) => fieldsTaken.includes(name) && name !== "include" && !VIEWS[view].without.includes(name);
  const bodyOf = (request) => ({ ...Object.fromEntries(Object.entries(request).filter(isTaken)), max_cost: maxCost });
  const { nearest: end } = VIEWS[view];
  try {
    const heat = await askAboutProblem((request) =>
      end ? askForCatchments(bodyOf(request), end, board, signal) : askForCosts(bodyOf(request), board, signal),
    );
    return () => board === state.board && !bar.hidden && show(heat, wordsOn(heat, end));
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
