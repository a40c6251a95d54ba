// Solves the problem again whenever it changes.

import { byId } from "../dom.js";
import { cellsAtFault, requestOf } from "../problem/request.js";
import { routeOf } from "../problem/route.js";
import { PROBLEM, state, update, watch } from "../state.js";
import { call } from "./api.js";
import { keepLatest } from "./latest.js";

async function outcomeOf(request) {
  try {
    const reply = await call("v1/solve", { ...request, include: ["breakdown"] });
    return { answer: { reply, route: routeOf(reply) }, error: null, faultyCells: [] };
  } catch (error) {
    return { answer: null, error, faultyCells: cellsAtFault(error, request) };
  }
}

async function ask() {
  const { board } = state;
  const outcome = await outcomeOf(requestOf(state));
  return () => board === state.board && update(outcome);
}

export function followProblem() {
  // Two at once, so that one slow search does not hold back the next.
  watch(PROBLEM, keepLatest({ ask, most: 2, onBusy: (busy) => byId("result").setAttribute("aria-busy", busy) }));
}
