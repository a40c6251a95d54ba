// Areas, in the API's three forms: a list of cells, { rect: [corner, corner] }, or the name of a terrain.
// An area keeps its form until it is edited, since a rectangle or a name may stand for millions of cells.

import { samePoint } from "./board.js";

const known = new WeakMap(); // boxes by area, and by board { version, byName }

function boxOf([one, other]) {
  const [rows, cols] = [0, 1].map((axis) => [one[axis], other[axis]].sort((a, b) => a - b));
  return { top: rows[0], left: cols[0], bottom: rows[1], right: cols[1] };
}

/** A name stands for the cells that the service has under it, so on a stored board it ignores the edits. */
function boxesOfTerrain(name, board) {
  const [boxes, number] = [[], board.terrains.findIndex((each) => each.name === name)];
  for (let index = 0; number > 0 && index < board.kinds.length; index++) {
    if (board.terrain[index] !== number && board.stored?.originals.get(index)?.terrain !== name) continue;
    const [[row, col], last] = [board.point(index), boxes.at(-1)];
    if (last?.top === row && last.right === col - 1) last.right = col;
    else boxes.push({ top: row, left: col, bottom: row, right: col });
  }
  return boxes;
}

/** The area as rectangles, each { top, left, bottom, right }. */
export function boxesOf(area, board) {
  if (typeof area !== "string") {
    if (!known.has(area)) known.set(area, area.rect ? [boxOf(area.rect)] : area.map((cell) => boxOf([cell, cell])));
    return known.get(area);
  }
  if (known.get(board)?.version !== board.version) known.set(board, { version: board.version, byName: new Map() });
  const { byName } = known.get(board);
  if (!byName.has(area)) byName.set(area, boxesOfTerrain(area, board));
  return byName.get(area);
}

export const covers = (area, board, [row, col]) =>
  boxesOf(area, board).some(({ top, left, bottom, right }) => row >= top && row <= bottom && col >= left && col <= right);

export const sizeOf = (area, board) =>
  boxesOf(area, board).reduce((sum, { top, left, bottom, right }) => sum + (bottom - top + 1) * (right - left + 1), 0);

export function cellsIn(area, board) {
  const cells = [];
  for (const { top, left, bottom, right } of boxesOf(area, board)) {
    for (let row = top; row <= bottom; row++) {
      for (let col = left; col <= right; col++) cells.push([row, col]);
    }
  }
  return cells;
}

export const withCells = (area, board, cells) => [...cellsIn(area, board), ...cells.filter((cell) => !covers(area, board, cell))];

export const withoutCell = (area, board, cell) => cellsIn(area, board).filter((each) => !samePoint(each, cell));

/** With `move(cell)` in place of each cell that it names. */
export function movedArea(area, move) {
  if (typeof area === "string") return area;
  if (Array.isArray(area)) return area.map((cell) => move(cell));
  if (area?.rect?.length === 2) return { rect: area.rect.map((corner) => move(corner)) };
  throw new Error("It has an area that is not a list of points, a rectangle or the name of a terrain.");
}

/** What of it lies on the board. */
export function clipped(area, board) {
  if (typeof area === "string") return board.terrainNames.includes(area) ? area : [];
  if (!area.rect) return area.filter((cell) => board.holds(cell));
  const { top, left } = boxOf(area.rect);
  return top < board.rows && left < board.cols ? { rect: area.rect.map((corner) => board.nearest(corner)) } : [];
}
