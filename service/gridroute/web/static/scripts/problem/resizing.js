// The same problem on a board of another size. The top left stays where it is.

import { Board, samePoint } from "./board.js";
import { metresOf } from "./metres.js";
import { partsOn } from "./parts.js";

function resizedBoard(old, rows, cols) {
  const board = new Board(rows, cols);
  for (let row = 0; row < Math.min(rows, old.rows); row++) {
    for (let col = 0; col < Math.min(cols, old.cols); col++) board.put(row * cols + col, old.at(row * old.cols + col));
  }
  // New ground is level with the old edge.
  if (old.heights) board.putHeights(Array.from(board.kinds, (_, index) => old.heights[old.index(old.nearest(board.point(index)))]));
  if (old.placement) {
    const { x, y } = metresOf(old, [rows - 0.5, -0.5]); // the new bottom-left corner
    board.placement = { ...old.placement, origin: [x, y, ...old.placement.origin.slice(2)] };
  }
  return board;
}

/** A goal in the far corner keeps to it. */
export function resized(problem, rows, cols) {
  const [old, board] = [problem.board, resizedBoard(problem.board, rows, cols)];
  const goals = problem.goals.map((goal) => (samePoint(goal, [old.rows - 1, old.cols - 1]) ? [rows - 1, cols - 1] : goal));
  return { board, ...partsOn(board, { ...problem, goals }) };
}
