// Choosing a board: an example, or a new one.

import { byId, element, figure } from "../dom.js";
import { endsOf } from "../problem/ends.js";
import { EXAMPLES } from "../problem/examples.js";
import { emptyBoard, mazeBoard, randomBoard } from "../problem/generate.js";
import { problemOf } from "../problem/request.js";
import { replaceProblem, state, watch } from "../state.js";

const MAKERS = { random: randomBoard, maze: mazeBoard, empty: emptyBoard };

export async function showExample(example) {
  const problem = await problemOf(example.request);
  replaceProblem({ ...problem, example, note: example.note, settingsChosen: false });
}

/** `problem` overrides the ends that are found for the board, and the rules that were in force. */
export function showBoard(board, name, problem = {}) {
  const note = `${name}: ${figure(board.rows)} × ${figure(board.cols)} cells. Drag S or G; scroll or pinch to zoom.`;
  replaceProblem({ board, ...endsOf(board), note, ...problem });
}

export function setUpBoardMenu() {
  for (const example of EXAMPLES) {
    const button = element("button", { type: "button", onclick: () => showExample(example) }, example.name);
    byId("examples").append(button);
    watch(["example"], () => button.setAttribute("aria-pressed", state.example === example));
  }
  for (const [name, make] of Object.entries(MAKERS)) {
    const button = byId(`new-${name}`);
    button.addEventListener("click", () => {
      showBoard(make(...byId("new-size").value.split("x").map(Number)), button.textContent);
    });
  }
}
