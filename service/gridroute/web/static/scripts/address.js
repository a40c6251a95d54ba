// The page's address follows the problem, and the problem follows the address.
// Each board gets an entry in the browser's history. The entry holds the request, for its board, and all the rest of
// what state.js says is to last. So a reload, or a trip to another page and back, loses nothing.

import { EXAMPLES } from "./problem/examples.js";
import { emptyBoard } from "./problem/generate.js";
import { TOO_LONG, hashFor, requestInLink } from "./problem/link.js";
import { problemOf, problemOfExample } from "./problem/opening.js";
import { requestOf } from "./problem/request.js";
import { boardOf, currentRequest } from "./service/boards.js";
import { keepLatest } from "./service/latest.js";
import { CHOICES, PROBLEM, REMARKS, picked, replaceProblem, state, update, watchBetweenStrokes } from "./state.js";

const RETRY_MS = 2000;
const LINK_TITLE = "A board from a shared link.";
const KEPT = [...PROBLEM.filter((key) => key !== "board"), ...REMARKS, ...CHOICES];
const BROKEN_LINK_NOTE = "That link could not be opened. Pick an example, or draw here.";

let entryBoard = null; // the board that the history's current entry is for
let visits = 0; // to entries. Work begun for one is dropped at the next
let opening = false;
let isBehind = false; // whether the entry has been waiting for a while, as it does while a large board is stored

/** Whether the browser took it. Each refuses a page that writes its address very often, and not all say so. */
function write(entry, hash) {
  try {
    history[state.board === entryBoard ? "replaceState" : "pushState"](entry, "", hash);
  } catch (error) {
    return error.name !== "SecurityError"; // any other failure would only come again
  }
  if (location.hash === hash) entryBoard = state.board;
  return location.hash === hash;
}

/** The end of a link to the problem whose request this is, or null if that would be too long. */
export const hashOfProblem = (request) => hashFor(request.agents ? requestOf(state, { withSetAside: true }) : request);

const record = keepLatest({
  async ask() {
    const visit = visits;
    const request = await currentRequest({ orInline: true });
    const [board, entry] = [state.board, { request, remarks: picked(KEPT) }];
    const hash = (await hashOfProblem(request)) ?? TOO_LONG;
    return () => visit !== visits || board !== state.board || write(entry, hash) || setTimeout(record, RETRY_MS);
  },
  onSlow: () => (isBehind = true),
  onBusy: (busy) => (isBehind &&= busy),
});

/** A function that puts up what the address holds. */
async function readAddress() {
  try {
    const { request = await requestInLink(location.hash), remarks } = history.state ?? {};
    if (!request) return () => replaceProblem(problemOfExample(EXAMPLES[0]));
    const problem = problemOf(request, await boardOf(request));
    return () => replaceProblem({ ...problem, title: LINK_TITLE, ...remarks });
  } catch (error) {
    const obstacle = { title: "That link could not be opened", message: error.message };
    if (state.board) return () => update({ obstacle });
    const blank = { board: emptyBoard(15, 25), starts: [[0, 0]], goals: [[14, 24]] };
    return () => replaceProblem({ ...blank, note: BROKEN_LINK_NOTE, obstacle });
  }
}

async function follow() {
  const visit = ++visits;
  const show = await readAddress();
  if (visit !== visits) return;
  opening = true;
  show();
  opening = false;
  // An entry that could not be opened may open later, so new work gets another.
  entryBoard = state.obstacle ? null : state.board;
}

export function followAddress() {
  watchBetweenStrokes([...PROBLEM, ...CHOICES], () => opening || record());
  addEventListener("popstate", follow);
  addEventListener("beforeunload", (event) => isBehind && event.preventDefault());
  return follow();
}
