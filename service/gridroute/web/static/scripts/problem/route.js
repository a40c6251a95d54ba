// A reply's paths, made ready to draw.

import { samePoint } from "./board.js";

const isJump = (from, to) => Math.abs(to[0] - from[0]) > 1 || Math.abs(to[1] - from[1]) > 1;

/** Through the middle of each cell of path[0..last], in units of one cell, with a point only where it bends. */
export function lineAlong(path, last = path.length - 1, isGap = isJump) {
  const line = new Path2D();
  for (let tick = 0; tick <= last; tick++) {
    const [row, col] = path[tick];
    const [before, after] = [path[tick - 1], path[tick + 1]];
    const straight = tick > 0 && tick < last && before[0] + after[0] === 2 * row && before[1] + after[1] === 2 * col;
    if (before && isGap(before, path[tick])) line.moveTo(col + 0.5, row + 0.5);
    else if (!straight) line.lineTo(col + 0.5, row + 0.5);
  }
  return line;
}

/** Each of `waits`, `breaks` and `jumps` is { cell, tick }, where path[tick] is the cell. A link counts as a jump. */
export function routeOf({ path, broken_walls: walls, status, end, turns, smooth, snapped = [] }) {
  const [waits, breaks, jumps] = [[], [], []];
  for (let tick = 1; tick < path.length; tick++) {
    const [from, cell] = [path[tick - 1], path[tick]];
    if (samePoint(cell, from)) waits.push({ cell, tick });
    else if (isJump(from, cell)) jumps.push({ from, cell, tick });
    else if (breaks.length < walls.length && samePoint(cell, walls[breaks.length])) breaks.push({ cell, tick });
  }
  const isLink = (from, to) => jumps.some((jump) => samePoint(jump.from, from) && samePoint(jump.cell, to));
  const smoothLine = smooth?.points.length ? lineAlong(smooth.points, undefined, isLink) : null;
  const stops = [...snapped.map(({ to }) => to), ...(status === "partial" ? [end] : [])]; // short of their markers
  return { path, line: lineAlong(path), smoothLine, turns, waits, breaks, jumps, stops };
}

/** A fleet's plan: a path and its line for each robot. */
export const planOf = ({ paths }) => (paths ?? []).map((path) => ({ path, line: lineAlong(path) }));

/** Where a robot is at a tick, which need not be whole. After its path, it stays on its goal. */
export function placeAt(path, tick) {
  const [from, to] = [Math.floor(tick), Math.ceil(tick)].map((whole) => path[Math.min(whole, path.length - 1)]);
  return from.map((at, axis) => at + (to[axis] - at) * (tick % 1));
}

/** For each cell, its place in the order that the search first reached cells, from 1; 0 if it never did. */
export function ranksOf(explored, board) {
  const ranks = new Uint32Array(board.kinds.length);
  explored.forEach((cell, position) => (ranks[board.index(cell)] = position + 1));
  return ranks;
}
