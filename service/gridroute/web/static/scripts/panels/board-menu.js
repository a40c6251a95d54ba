// Choosing a board: an example, a new one, or this one at another size.

import { byId, element } from "../dom.js";
import { sizeWords } from "../problem/describing.js";
import { endsOf } from "../problem/ends.js";
import { EXAMPLES } from "../problem/examples.js";
import { emptyBoard, mazeBoard, randomBoard } from "../problem/generate.js";
import { problemOfExample } from "../problem/opening.js";
import { rulesForNewBoard } from "../problem/presets.js";
import { resized } from "../problem/resizing.js";
import { readNumber } from "../problem/typing.js";
import { BLANK_VIEW, replaceProblem, state, update, watch, watchForNewBoard } from "../state.js";
import { Field } from "./field.js";

const MAKERS = { empty: emptyBoard, random: randomBoard, maze: mazeBoard };
const KEEPS_ITS_SIZE = "This map has a place on Earth, which another size would lose. Crop its file instead.";
const SIDE = { type: "integer", least: 1, most: 4096 };

const sides = ["Rows", "Columns"].map(
  (label) => new Field({ ...SIDE, path: label.toLowerCase(), label }, (text) => readNumber(text, SIDE)),
);

function showBoard(board, name) {
  const title = `${name}: ${sizeWords(board)}`;
  replaceProblem({ board, ...endsOf(board), ...rulesForNewBoard(state), title });
}

function markSides() {
  for (const field of sides) field.mark(Boolean(field.typo), field.typo);
}

/** Calls `use(rows, cols)`, unless one of the two has to be fixed first. */
function withSize(use) {
  const wrong = sides.find((field) => field.typo);
  if (wrong) wrong.control.focus();
  else use(...sides.map((field) => field.value));
}

function resize(rows, cols) {
  if (rows === state.board.rows && cols === state.board.cols) return;
  if (state.board.base) return update({ note: KEEPS_ITS_SIZE });
  const problem = resized(state, rows, cols);
  update({ ...BLANK_VIEW, ...problem, source: null, title: `Resized to ${sizeWords(problem.board)}` });
}

/** Those that are marked `more` wait behind one button, which gives way to them. */
function setUpExamples() {
  const more = element("button", { type: "button", id: "more-examples" }, "More…");
  const buttons = EXAMPLES.map((example) => {
    const onclick = () => replaceProblem(problemOfExample(example));
    return element("button", { type: "button", hidden: Boolean(example.more), onclick }, example.name);
  });
  const folded = buttons.filter((button) => button.hidden);
  const unfold = () => {
    for (const button of buttons) button.hidden = false;
    more.hidden = true;
  };
  more.addEventListener("click", () => {
    unfold();
    folded[0].focus();
  });
  byId("examples").append(...buttons, more);
  watch(["example"], () => {
    for (const button of buttons) button.setAttribute("aria-pressed", state.example === button.textContent);
    if (folded.some((button) => state.example === button.textContent)) unfold();
  });
}

export function setUpBoardMenu() {
  setUpExamples();
  for (const [name, make] of Object.entries(MAKERS)) {
    const button = byId(`new-${name}`);
    button.addEventListener("click", () => withSize((...size) => showBoard(make(...size), button.textContent)));
  }
  byId("size").prepend(...sides.map((field) => field.inline));
  byId("size").addEventListener("input", markSides);
  byId("size").addEventListener("submit", (event) => {
    event.preventDefault();
    withSize(resize);
  });
  watchForNewBoard(() => {
    [state.board.rows, state.board.cols].forEach((side, axis) => sides[axis].show(side));
    markSides();
  });
}
