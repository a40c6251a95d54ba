// A reply's path, made ready to draw.

import { samePoint } from "./board.js";

/** Through the middle of each cell of path[0..last], in units of one cell, with a point only where it bends. */
export function lineAlong(path, last = path.length - 1) {
  const line = new Path2D();
  for (let tick = 0; tick <= last; tick++) {
    const [row, col] = path[tick];
    const [before, after] = [path[tick - 1], path[tick + 1]];
    const straight = tick > 0 && tick < last && before[0] + after[0] === 2 * row && before[1] + after[1] === 2 * col;
    if (!straight) line.lineTo(col + 0.5, row + 0.5);
  }
  return line;
}

/** Each of `waits` and `breaks` is { cell, tick }, where path[tick] is the cell. */
export function routeOf({ path, broken_walls: walls, status, end, turns }) {
  const [waits, breaks] = [[], []];
  for (let tick = 1; tick < path.length; tick++) {
    const cell = path[tick];
    if (samePoint(cell, path[tick - 1])) waits.push({ cell, tick });
    else if (breaks.length < walls.length && samePoint(cell, walls[breaks.length])) breaks.push({ cell, tick });
  }
  return { path, line: lineAlong(path), turns, waits, breaks, nearest: status === "partial" ? end : null };
}

/** For each cell, its place in the order that the search first reached cells, from 1; 0 if it never did. */
export function ranksOf(explored, board) {
  const ranks = new Uint32Array(board.kinds.length);
  explored.forEach((cell, position) => (ranks[board.index(cell)] = position + 1));
  return ranks;
}
