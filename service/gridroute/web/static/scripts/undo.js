// Undo and redo. A step is the whole problem, which is cheap since its parts are shared, and the cells painted since
// the step before. One drag is one step, and so is one typed value. A typo, or one end of a link
// or a robot, is taken back by itself before any step.

import { byId, isTextField } from "./dom.js";
import { discardNewestTypo } from "./panels/form.js";
import { BLANK_VIEW, PROBLEM, REMARKS, picked, state, update, watch } from "./state.js";

const MAX_STEPS = 200;
const MAX_CELLS = 40_000_000; // in all the boards that the steps hold

const steps = []; // { problem, painted, gesture, undone }: the last holds the steps that this one cut off from Redo
let now = -1;
let restoring = false;

const asText = (part) => JSON.stringify(part instanceof Map ? [...part] : part);
const isSame = (key, ours, theirs) => ours === theirs || (key !== "board" && asText(ours) === asText(theirs));
const isSameProblem = (ours, theirs) => PROBLEM.every((key) => isSame(key, ours[key], theirs[key]));

function cellsHeld() {
  const boards = new Set(steps.map((step) => step.problem.board));
  return [...boards].reduce((sum, board) => sum + board.kinds.length, 0);
}

function showButtons() {
  byId("undo").disabled = now < 1 && !state.typo && !state.anchor;
  byId("redo").disabled = now === steps.length - 1;
}

function record() {
  const [last, gesture, painted] = [steps[now], state.stroke ?? state.typing, state.board.takePainted()];
  const problem = picked([...PROBLEM, ...REMARKS]);
  if (last && !painted.length && isSameProblem(problem, last.problem)) return;
  if (gesture && gesture === last?.gesture && problem.board === last.problem.board) {
    last.problem = problem;
    for (const change of painted) last.painted.push(change);
    // A gesture that ends where it began is no step.
    if (now && !last.painted.length && isSameProblem(problem, steps[now - 1].problem)) steps.splice(now--, 1, ...last.undone);
    return showButtons();
  }
  if (last) last.undone = [];
  steps.push({ problem, painted, gesture, undone: steps.splice(now + 1) });
  while (steps.length > MAX_STEPS || (steps.length > 2 && cellsHeld() > MAX_CELLS)) steps.shift();
  now = steps.length - 1;
  showButtons();
}

function goTo(position) {
  const { problem } = steps[position];
  steps[now].gesture = steps[position].gesture = null;
  now = position;
  restoring = true;
  update({ ...(problem.board !== state.board && BLANK_VIEW), ...problem });
  restoring = false;
  showButtons();
}

function undo() {
  if (state.anchor) return update({ anchor: null });
  if (discardNewestTypo() || now < 1) return;
  for (const { index, before } of steps[now].painted.toReversed()) state.board.write(index, before);
  goTo(now - 1);
}

function redo() {
  if (now === steps.length - 1) return;
  const { problem, painted } = steps[now + 1];
  for (const { index, after } of painted) problem.board.write(index, after);
  goTo(now + 1);
}

/** A text field has an undo of its own. */
function onKey(event) {
  const action = { z: event.shiftKey ? redo : undo, y: redo }[event.key?.toLowerCase()];
  if (!action || !(event.ctrlKey || event.metaKey) || event.altKey) return;
  if (isTextField(event.target) || event.target.closest("dialog")) return;
  event.preventDefault();
  action();
}

export function setUpUndo() {
  watch(PROBLEM, () => restoring || record());
  byId("undo").addEventListener("click", undo);
  byId("redo").addEventListener("click", redo);
  addEventListener("keydown", onKey);
  watch(["typo", "anchor"], showButtons);
}
