// The user's work on a map, carried to another reading of the same files.

import { sameCell } from "./cell.js";
import { partsOn } from "./parts.js";

/** The indexes at which two boards of one size differ. */
function differences(one, other) {
  const found = [];
  for (let index = 0; index < one.kinds.length; index++) {
    if (!sameCell(one.at(index), other.at(index))) found.push(index);
  }
  return found;
}

/** `coarsen` counts its blocks from the bottom left. */
function cellMover(from, to, ratio) {
  const scaled = (at) => Math.floor((at + 0.5) * ratio);
  return ([row, col]) => (ratio === 1 ? [row, col] : [to.rows - 1 - scaled(from.rows - 1 - row), scaled(col)]);
}

/**
 * `problem` is the work so far, `asRead` its board before any painting, and `fresh` the problem of the new reading,
 * whose board is painted here. Gives what to lay over `fresh`.
 */
export function carriedOver(problem, asRead, fresh) {
  const [old, { board }] = [problem.board, fresh];
  const ratio = (problem.source.options.coarsen ?? 1) / (fresh.source.options.coarsen ?? 1);
  const parts = partsOn(board, problem, cellMover(old, board, ratio));
  // An end that was never moved follows the new reading, which may have a wall where it stood.
  for (const [name, cells] of Object.entries(problem.source.ends)) {
    if (JSON.stringify(problem[name]) === JSON.stringify(cells)) parts[name] = fresh[name];
  }
  const painted = differences(old, asRead);
  const fits = old.rows === board.rows && old.cols === board.cols;
  for (const index of fits ? painted : []) {
    const { height, ...cell } = old.at(index);
    // The new reading may have heights that the old one lacked, so only what was added to them is carried.
    board.write(index, { ...cell, height: board.at(index).height + (height - asRead.at(index).height || 0) });
  }
  const kept =
    fits || !painted.length
      ? "Your work is kept."
      : "Your points and rules are kept. What you painted does not fit this size: Undo brings it back.";
  const { terrain, settings, lent } = problem;
  return { ...parts, terrain, settings, lent, note: `${fresh.title} ${kept}` };
}
