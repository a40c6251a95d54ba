// Solves the problem again whenever it changes.

import { byId } from "../dom.js";
import { blockedCells, explained } from "../problem/faults.js";
import { including, routeFor } from "../problem/request.js";
import { planOf, routeOf } from "../problem/route.js";
import { QUESTION, heldBack, state, update, watchBetweenStrokes } from "../state.js";
import { call } from "./api.js";
import { askAboutProblem, isLarge, needsStoring } from "./boards.js";
import { keepLatest } from "./latest.js";

// A stroke on a large board gathers its edits for this long, so that most frames only paint.
const GATHER_MS = 80;
const NO_HEIGHTS = "“Slope” needs heights. Raise some with Hill, under More tools, or open a height model.";

async function outcomeOf(signal) {
  if (heldBack()) return { answer: null, error: heldBack() };
  let request = {};
  try {
    const reply = await askAboutProblem((given) => {
      request = given;
      return call(routeFor(request), request.agents ? request : including(request, "breakdown"), signal);
    });
    const drawn = request.agents ? { plan: planOf(reply) } : { route: routeOf(reply) };
    return { answer: { reply, ...drawn, blocked: blockedCells(reply, request) }, error: null };
  } catch (error) {
    const lacksHeights = error.pointers?.includes("/rules/slope") && !state.board.heights;
    return { answer: null, error: { ...explained(error, request, state.settings), ...(lacksHeights && { message: NO_HEIGHTS }) } };
  }
}

async function ask(signal) {
  if (state.stroke && isLarge(state.board)) await new Promise((resume) => setTimeout(resume, GATHER_MS));
  const { board } = state;
  const outcome = await outcomeOf(signal);
  return () => board === state.board && update({ ...outcome, searching: false });
}

export function followProblem() {
  const refresh = keepLatest({
    ask,
    onBusy: (busy) => byId("result").setAttribute("aria-busy", busy),
    onSlow: () => update({ searching: true, error: null }),
  });
  watchBetweenStrokes(QUESTION, refresh, () => needsStoring(state.board));
}
