// What shows on cells that are large enough: grid lines, mortar, weights, exits, a field's costs, explored dots, and
// the lines between heights or catchments.

import { ALL_EXITS, OPEN, WALL, underTerrain } from "../problem/cell.js";
import { weightLabel } from "../problem/describing.js";
import { figure } from "../dom.js";
import { colours } from "./colours.js";
import { addExits, addMortar } from "./signs.js";
import { bandPicker } from "./tones.js";

const MIN_CELL_WITH_COST = 22;
const CONTOURS = 7;

/** Lines between neighbours that are in different groups. A group is a number from 0. */
function drawBorders(pen, { board, scale, visible, left, top }, groupAt, opacity) {
  const lines = new Path2D();
  const differ = (index, other) => groupAt(index) >= 0 && groupAt(other) >= 0 && groupAt(index) !== groupAt(other);
  for (let row = visible.top; row <= visible.bottom; row++) {
    for (let col = visible.left; col <= visible.right; col++) {
      const [x, y, index] = [left + col * scale, top + row * scale, row * board.cols + col];
      if (row && differ(index, index - board.cols)) lines.rect(x, y - 0.5, scale, 1);
      if (col && differ(index, index - 1)) lines.rect(x - 0.5, y, 1, scale);
    }
  }
  Object.assign(pen, { fillStyle: colours.ink, globalAlpha: opacity }).fill(lines);
}

export function drawDetails(pen, view, { terrain: changes, spread, heat }) {
  const { board, scale, visible } = view;
  const [grid, mortar, dots, arrows] = [new Path2D(), new Path2D(), new Path2D(), new Path2D()];
  const size = Math.max(scale * 0.28, 8);
  Object.assign(pen, { font: `${size}px system-ui, sans-serif`, fillStyle: colours.ink });
  const write = (text, textAlign, x, y) => Object.assign(pen, { textAlign }).fillText(text, x, y, scale * 0.8);
  for (let row = visible.top; row <= visible.bottom; row++) {
    for (let col = visible.left; col <= visible.right; col++) {
      const [x, y, index] = [view.left + col * scale, view.top + row * scale, row * board.cols + col];
      const [{ kind, weight, exits }, rank] = [underTerrain(board.at(index), changes), spread?.ranks[index]];
      if (kind === WALL) addMortar(mortar, x, y, scale);
      else if (kind === OPEN) {
        grid.moveTo(x, y + scale);
        grid.lineTo(x, y);
        grid.lineTo(x + scale, y);
      }
      if (rank && rank <= spread.shown) dots.rect(x + scale * 0.44, y + scale * 0.44, scale * 0.12, scale * 0.12);
      if (exits !== ALL_EXITS) addExits(arrows, x, y, scale, exits);
      if (weight !== 1) write(weightLabel(weight), "left", x + scale * 0.1, y + Math.max(scale * 0.33, 8));
      if (scale >= MIN_CELL_WITH_COST && kind === OPEN && heat?.costs[index] < Infinity && !heat.nearest) {
        write(figure(heat.costs[index]), "right", x + scale * 0.92, y + scale * 0.9);
      }
    }
  }
  Object.assign(pen, { lineWidth: 1, strokeStyle: colours.ink, globalAlpha: 0.1 }).stroke(grid);
  Object.assign(pen, { strokeStyle: colours.open, globalAlpha: 0.5 }).stroke(mortar);
  Object.assign(pen, { strokeStyle: colours.ink, lineWidth: Math.max(scale / 20, 1), globalAlpha: 0.6 }).stroke(arrows);
  if (board.heights) drawBorders(pen, view, bandPicker(board, CONTOURS), 0.25);
  if (heat?.nearest) drawBorders(pen, view, (index) => heat.nearest.positions[index], 0.8);
  Object.assign(pen, { fillStyle: colours.route, globalAlpha: 1 }).fill(dots);
}
