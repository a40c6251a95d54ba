// A start and a goal for a board that marks none.

import { OPEN } from "./cell.js";

/** The first and last cell of the largest open area, so that a new board opens with a long route. */
export function endsOf(board) {
  const { kinds, cols } = board;
  const closed = kinds.slice();
  const queue = new Int32Array(kinds.length);
  let size;
  const reach = (index) => {
    if (closed[index] !== OPEN) return;
    closed[index] = 1;
    queue[size++] = index;
  };
  let largest = { size: 0, first: 0, last: kinds.length - 1 };
  for (let first = closed.indexOf(OPEN); first >= 0; first = closed.indexOf(OPEN, first)) {
    let last = first;
    size = 0;
    reach(first);
    for (let head = 0; head < size; head++) {
      const index = queue[head];
      last = Math.max(last, index);
      if (index >= cols) reach(index - cols);
      if (index + cols < kinds.length) reach(index + cols);
      if (index % cols > 0) reach(index - 1);
      if (index % cols < cols - 1) reach(index + 1);
    }
    if (size > largest.size) largest = { size, first, last };
  }
  return { starts: [board.point(largest.first)], goals: [board.point(largest.last)] };
}
