// Draws a board's cells. The work is bounded by the size of the canvas, whatever the size of the board.

import { OPEN, SOLID, WALL } from "../problem/board.js";
import { colours } from "./colours.js";
import { addMortar } from "./signs.js";

// A tone is a kind of cell, or one of these. EXPLORED is added once for the search's wake, twice for its front.
const [LIGHT, HEAVY, HEAVY_STEPS, EXPLORED] = [3, 4, 8, 12];
const LEAST_DETAILED_CELL = 11;
const LEAST_NUMBERED_CELL = 18;

const channels = (colour) => [1, 3, 5].map((at) => parseInt(colour.slice(at, at + 2), 16));
const mixed = (ours, theirs, share) => ours.map((channel, at) => channel + (theirs[at] - channel) * share);

function pixelsByTone() {
  const { open, wall, solid, light, heavy, explored } = colours;
  const plain = [open, wall, solid, light].map(channels);
  for (let step = 0; step < HEAVY_STEPS; step++) {
    plain.push(mixed(plain[OPEN], channels(heavy), 0.3 + 0.7 * Math.sqrt(step / (HEAVY_STEPS - 1))));
  }
  const tinted = [0, 0.3, 0.8].flatMap((share) => plain.map((colour) => mixed(colour, channels(explored), share)));
  return new Uint32Array(Uint8ClampedArray.from(tinted.flatMap((colour) => [...colour, 255])).buffer);
}

const toneOfWeight = (weight) => (weight < 1 ? LIGHT : HEAVY + Math.min(Math.ceil(Math.log2(weight)), HEAVY_STEPS) - 1);

/** One pixel for every `stride` rows and columns of the part of the board in `area`. */
function sample({ kinds, weights, cols }, spread, { top, left, bottom, right }, stride) {
  const image = new ImageData(Math.floor((right - left) / stride) + 1, Math.floor((bottom - top) / stride) + 1);
  const [pixels, palette] = [new Uint32Array(image.data.buffer), pixelsByTone()];
  let written = 0;
  for (let row = top; row <= bottom; row += stride) {
    for (let index = row * cols + left, last = row * cols + right; index <= last; index += stride) {
      let tone = weights && weights[index] !== 1 ? toneOfWeight(weights[index]) : kinds[index];
      const rank = spread ? spread.ranks[index] : 0;
      if (rank && rank <= spread.shown) tone += rank > spread.shown - spread.front ? 2 * EXPLORED : EXPLORED;
      pixels[written++] = palette[tone];
    }
  }
  return image;
}

/** Grid lines, mortar, weights and the dots of explored cells. */
function drawDetails(pen, view, spread) {
  const { board, scale, visible } = view;
  const [grid, mortar, dots] = [new Path2D(), new Path2D(), new Path2D()];
  Object.assign(pen, { font: `${Math.max(scale * 0.28, 9)}px system-ui, sans-serif`, textAlign: "left" });
  pen.fillStyle = colours.ink;
  for (let row = visible.top; row <= visible.bottom; row++) {
    for (let col = visible.left; col <= visible.right; col++) {
      const [x, y, index] = [view.left + col * scale, view.top + row * scale, row * board.cols + col];
      const [kind, weight, rank] = [board.kinds[index], board.weights?.[index] ?? 1, spread?.ranks[index]];
      if (kind === WALL) addMortar(mortar, x, y, scale);
      else if (kind !== SOLID) grid.rect(x, y, scale, scale);
      if (rank && rank <= spread.shown) dots.rect(x + scale * 0.44, y + scale * 0.44, scale * 0.12, scale * 0.12);
      if (weight !== 1 && scale >= LEAST_NUMBERED_CELL) {
        pen.fillText(Number(weight.toPrecision(3)), x + scale * 0.1, y + Math.max(scale * 0.33, 9), scale * 0.8);
      }
    }
  }
  Object.assign(pen, { lineWidth: 1, strokeStyle: colours.ink, globalAlpha: 0.07 }).stroke(grid);
  Object.assign(pen, { strokeStyle: colours.open, globalAlpha: 0.5 }).stroke(mortar);
  Object.assign(pen, { fillStyle: colours.route, globalAlpha: 1 }).fill(dots);
}

export class CellPainter {
  #bitmap = document.createElement("canvas");
  #sampledFrom = [];

  draw(pen, view, spread) {
    const { board, scale, visible } = view;
    const stride = Math.max(Math.floor(1 / (scale * devicePixelRatio)), 1);
    // Sampling the same rows and columns wherever the view lies keeps the picture from shimmering in a pan.
    const area = { ...visible, top: visible.top - (visible.top % stride), left: visible.left - (visible.left % stride) };
    const source = [board, board.version, spread, colours, stride, ...Object.values(area)];
    if (source.some((part, at) => part !== this.#sampledFrom[at])) {
      const image = sample(board, spread, area, stride);
      Object.assign(this.#bitmap, { width: image.width, height: image.height });
      this.#bitmap.getContext("2d").putImageData(image, 0, 0);
      this.#sampledFrom = source;
    }
    const [width, height] = [area.right - area.left + 1, area.bottom - area.top + 1].map((cells) => cells * scale);
    pen.imageSmoothingEnabled = scale * devicePixelRatio < 2;
    pen.drawImage(this.#bitmap, view.left + area.left * scale, view.top + area.top * scale, width, height);
    if (scale >= LEAST_DETAILED_CELL) drawDetails(pen, view, spread);
    Object.assign(pen, { lineWidth: 1, strokeStyle: colours.rule });
    pen.strokeRect(view.left - 0.5, view.top - 0.5, board.cols * scale + 1, board.rows * scale + 1);
  }
}
