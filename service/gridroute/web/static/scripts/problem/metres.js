// Cells and metres, on a board that has a placement. The origin is the bottom-left corner, and its yaw turns the board
// anticlockwise about that. With no yaw, x runs east and y north. On a distorted raster they are its own coordinates.

function turned(x, y, yaw = 0) {
  const [cos, sin] = [Math.cos(yaw), Math.sin(yaw)];
  return [x * cos - y * sin, x * sin + y * cos];
}

/** Before the yaw: a cell's width, its height, and how far each row is shifted in x. */
function sidesOf({ placement: { resolution, origin }, raster }) {
  if (!raster?.transform) return [resolution, resolution, 0];
  const [a, b, , d, e] = raster.transform;
  const unit = (2 * resolution) / (Math.hypot(a, d) + Math.hypot(b, e)); // a transform may be in feet
  const [shift, height] = turned(-b * unit, -e * unit, -origin[2]);
  return [Math.hypot(a, d) * unit, height, shift];
}

/** Of a cell's centre. */
export function metresOf(board, [row, col]) {
  const [{ origin }, [width, height, shift], up] = [board.placement, sidesOf(board), board.rows - row - 0.5];
  const [x, y] = turned((col + 0.5) * width + up * shift, up * height, origin[2]);
  return { x: origin[0] + x, y: origin[1] + y };
}

export function cellAtMetres(board, { x, y }) {
  const [{ origin }, [width, height, shift]] = [board.placement, sidesOf(board)];
  const [across, up] = turned(x - origin[0], y - origin[1], -(origin[2] ?? 0));
  return [board.rows - 1 - Math.floor(up / height), Math.floor((across - (shift * up) / height) / width)];
}

/** What a radius or a length is measured in. */
export const unitOf = (board) => (board.placement ? "m" : "cells");
