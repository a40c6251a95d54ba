// What can be played: the route tick by tick, and the search cell by cell.
// Each fetches its own detail when first played, which keeps ordinary replies small.
// A timeline has a `length`, a `pace` in positions a second, and `at(position)`: { changes to the state, words }.

import { counted, figure } from "../dom.js";
import { requestOf } from "../problem/request.js";
import { ranksOf } from "../problem/route.js";
import { call } from "../service/api.js";
import { state } from "../state.js";

const LONGEST_ROUTE_SECONDS = 20;
const SEARCH_SECONDS = 5;
const FRONT_SHARE = 0.03;
const DEEDS = { move: "moves", break: "breaks a wall", wait: "waits" };

const solveWith = (extra) => call("v1/solve", { ...requestOf(state), path_format: "none", include: [extra] });

export async function routeTimeline() {
  const { actions } = await solveWith("actions");
  const hasNights = actions.some((action) => action.phase === "night");
  return {
    length: actions.length,
    pace: Math.max(4, actions.length / LONGEST_ROUTE_SECONDS),
    at(tick) {
      const action = actions[tick - 1];
      const deed = action ? `${DEEDS[action.action]} · cost ${figure(action.cost)}` : "at the start";
      const phase = hasNights ? (action ?? actions[0]).phase : null;
      return { changes: { playhead: { tick, action } }, words: `Tick ${figure(tick)} · ${deed}`, phase };
    },
  };
}

export async function searchTimeline() {
  const { board } = state;
  const { explored, explored_truncated: truncated } = await solveWith("explored");
  const [ranks, length] = [ranksOf(explored, board), explored.length];
  return {
    length,
    pace: Math.max(10, length / SEARCH_SECONDS),
    at(shown) {
      const front = shown < length ? Math.ceil(length * FRONT_SHARE) : 0;
      const words = `${figure(shown)} of ${truncated ? "the first " : ""}${counted(length, "cell")} explored`;
      return { changes: { spread: { ranks, shown, front } }, words, phase: null };
    },
  };
}
