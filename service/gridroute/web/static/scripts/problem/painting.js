// What the tools share: laying paint along a stroke, and carrying a marker.

import { state, update } from "../state.js";
import { markers, moveMarker } from "./markers.js";

/** The cells after `from` up to `to`, each sharing a side with the last, so that a quick stroke has no gaps. */
export function cellsBetween(from, to) {
  const [down, across] = [to[0] - from[0], to[1] - from[1]];
  const count = Math.abs(down) + Math.abs(across);
  return Array.from({ length: count }, (_, step) => {
    const rows = Math.round((Math.abs(down) * (step + 1)) / count);
    return [from[0] + Math.sign(down) * rows, from[1] + Math.sign(across) * (step + 1 - rows)];
  });
}

/** Lays each [cell, brush], and makes the `changes` in the same step. A marker is never walled in where it stands. */
export function paint(dabs, changes = {}) {
  const { board } = state;
  const marked = new Set(markers().map(({ cell }) => board.index(cell)));
  const allowed = dabs.filter(([cell, brush]) => board.holds(cell) && !(brush.kind && marked.has(board.index(cell))));
  const isPainted = allowed.filter(([cell, brush]) => board.paint(board.index(cell), brush)).length > 0;
  if (isPainted || Object.keys(changes).length) update({ board, ...changes });
}

/** Calls `lay(cells)` for the first cell of a stroke, and then for those of each move. */
export function strokeFrom(cell, lay) {
  lay([cell]);
  return { move: (from, to) => lay(cellsBetween(from, to).filter((each) => state.board.holds(each))) };
}

export const carrying = (marker) => ({ marker, move: (_, to) => moveMarker(marker, state.board.nearest(to)) });
