// What can be played: a route or a fleet's plan tick by tick, and the search cell by cell.
// A route and a search fetch their own detail when first played, which keeps ordinary replies small.
// A timeline has a `length`, a `pace` in positions a second, and `at(position)`: { changes to the state, words }.
// One that `glides` is also shown between whole positions.

import { counted, figure } from "../dom.js";
import { pickupTicks } from "../problem/passages.js";
import { ranksOf } from "../problem/route.js";
import { call } from "../service/api.js";
import { askAboutProblem } from "../service/boards.js";
import { state } from "../state.js";

const LONGEST_ROUTE_SECONDS = 20;
const SEARCH_SECONDS = 5;
const FRONT_SHARE = 0.03;
const DEEDS = { move: "moves", break: "breaks a wall", wait: "waits", link: "takes a link", jump: "jumps" };

const solveWith = (extra) =>
  askAboutProblem((request) => call("v1/solve", { ...request, path_format: "none", include: [extra] }));

function planTimeline({ paths, makespan }) {
  return {
    length: makespan,
    pace: Math.max(3, makespan / LONGEST_ROUTE_SECONDS),
    glides: true,
    at(tick) {
      const arrived = paths.filter((path) => path.length - 1 <= tick).length;
      const words = `Tick ${figure(Math.floor(tick))} · ${figure(arrived)} of ${figure(paths.length)} arrived`;
      return { changes: { playhead: { tick } }, words };
    },
  };
}

export async function routeTimeline() {
  if (state.answer.plan) return planTimeline(state.answer.reply);
  const pickups = pickupTicks(state.locks, state.board, state.answer.route.path);
  const { actions } = await solveWith("actions");
  const hasNights = actions.some((action) => action.phase === "night");
  return {
    length: actions.length,
    pace: Math.max(4, actions.length / LONGEST_ROUTE_SECONDS),
    at(tick) {
      const action = actions[tick - 1];
      const deed = action ? `${DEEDS[action.action] ?? action.action} · cost ${figure(action.cost)}` : "at the start";
      const phase = hasNights ? (action ?? actions[0]).phase : null;
      const keys = [...pickups.keys()].filter((position) => pickups[position] <= tick);
      const found = keys.filter((position) => pickups[position] === tick).map((position) => `picks up key ${position + 1}`);
      return { changes: { playhead: { tick, action, keys } }, words: [`Tick ${figure(tick)}`, deed, ...found].join(" · "), phase };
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
