// Draws a board's cells. The work is bounded by the size of the canvas, whatever the size of the board.

import { colours } from "./colours.js";
import { drawDetails } from "./details.js";
import { pixelPicker } from "./tones.js";

const MIN_DETAILED_CELL = 11;
const MAX_SAMPLES = 1_200_000;
const LONGEST_BITMAP = 4096;

/** One of the `stride` x `stride` cells from `corner`. Always taking the same one would miss a maze's walls. */
function scattered(corner, stride, rowsLeft, colsLeft, cols) {
  let noise = Math.imul(corner, 0x9e3779b1);
  noise = Math.imul(noise ^ (noise >>> 15), 0x85ebca6b);
  const down = ((noise >>> 16) * Math.min(stride, rowsLeft)) >>> 16;
  const across = ((noise & 0xffff) * Math.min(stride, colsLeft)) >>> 16;
  return corner + down * cols + across;
}

/** One pixel for every `stride` rows and columns of an area of the board. */
function sample(scene, { top, left, bottom, right }, stride) {
  const image = new ImageData(Math.floor((right - left) / stride) + 1, Math.floor((bottom - top) / stride) + 1);
  const [pixels, pixelAt, { rows, cols }] = [new Uint32Array(image.data.buffer), pixelPicker(scene), scene.board];
  let written = 0;
  for (let row = top; row <= bottom; row += stride) {
    for (let col = left; col <= right; col += stride) {
      const corner = row * cols + col;
      pixels[written++] = pixelAt(stride > 1 ? scattered(corner, stride, rows - row, cols - col, cols) : corner);
    }
  }
  return image;
}

/** The same cells are sampled wherever an area lies, or the picture would shimmer. */
const aligned = (area, stride) => ({ ...area, top: area.top - (area.top % stride), left: area.left - (area.left % stride) });

/** The whole board if it can be, since a pan or a zoom then samples nothing again. Otherwise what is in sight. */
function areaToSample({ board: { rows, cols }, scale, visible }, stride) {
  const fits = rows * cols <= MAX_SAMPLES * stride ** 2 && Math.max(rows, cols) <= LONGEST_BITMAP * stride;
  if (fits && scale < MIN_DETAILED_CELL) return { top: 0, left: 0, bottom: rows - 1, right: cols - 1 };
  return aligned(visible, stride);
}

/** The least part of `area` that holds those of the cells that lie in it, or null. */
function areaAround(cells, area) {
  const inside = cells.filter(([row, col]) => row >= area.top && row <= area.bottom && col >= area.left && col <= area.right);
  if (!inside.length) return null;
  const [rows, cols] = [0, 1].map((axis) => inside.map((cell) => cell[axis]));
  return { top: Math.min(...rows), left: Math.min(...cols), bottom: Math.max(...rows), right: Math.max(...cols) };
}

export class CellPainter {
  #bitmap = document.createElement("canvas");
  #sampledFrom = [];
  #version = 0;

  /** After a dab of paint, only the cells around it are sampled again. */
  #refresh(scene, area, stride) {
    const { board, terrain, spread, heat } = scene;
    const source = [board, board.terrains.length, board.relief, terrain, spread, heat, colours, stride, ...Object.values(area)];
    const written = source.every((part, at) => part === this.#sampledFrom[at]) && board.writtenSince(this.#version);
    const stale = written ? areaAround(written.map((index) => board.point(index)), area) : area;
    [this.#sampledFrom, this.#version] = [source, board.version];
    if (!stale) return;
    const { top, left } = aligned(stale, stride);
    const image = sample(scene, { ...stale, top, left }, stride);
    if (!written) Object.assign(this.#bitmap, { width: image.width, height: image.height });
    this.#bitmap.getContext("2d").putImageData(image, (left - area.left) / stride, (top - area.top) / stride);
  }

  draw(pen, view, scene) {
    const { board, scale } = view;
    const stride = Math.max(Math.floor(1 / (scale * devicePixelRatio)), 1);
    const area = areaToSample(view, stride);
    this.#refresh(scene, area, stride);
    const [width, height] = [area.right - area.left + 1, area.bottom - area.top + 1].map((cells) => cells * scale);
    pen.imageSmoothingEnabled = scale * devicePixelRatio < 2;
    pen.drawImage(this.#bitmap, view.left + area.left * scale, view.top + area.top * scale, width, height);
    if (scale >= MIN_DETAILED_CELL) drawDetails(pen, view, scene);
    Object.assign(pen, { lineWidth: 1, strokeStyle: colours.rule });
    pen.strokeRect(view.left - 0.5, view.top - 0.5, board.cols * scale + 1, board.rows * scale + 1);
  }
}
