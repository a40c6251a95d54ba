// Cells and metres, on a board that has a placement. The origin is the bottom-left corner, and its yaw turns the board
// anticlockwise about that. With no yaw, x runs east and y north.

function turned(x, y, yaw = 0) {
  const [cos, sin] = [Math.cos(yaw), Math.sin(yaw)];
  return [x * cos - y * sin, x * sin + y * cos];
}

/** Of a cell's centre. */
export function metresOf({ rows, placement: { resolution, origin } }, [row, col]) {
  const [x, y] = turned((col + 0.5) * resolution, (rows - row - 0.5) * resolution, origin[2]);
  return { x: origin[0] + x, y: origin[1] + y };
}

export function cellAtMetres({ rows, placement: { resolution, origin } }, { x, y }) {
  const [across, up] = turned(x - origin[0], y - origin[1], -(origin[2] ?? 0));
  return [rows - 1 - Math.floor(up / resolution), Math.floor(across / resolution)];
}

/** What a radius or a length is measured in. */
export const unitOf = (board) => (board.placement ? "m" : "cells");
