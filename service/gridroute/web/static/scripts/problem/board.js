// A board that can be painted. It notes each change for those who would rather not look at every cell again:
// the canvas, undo, and requests on a stored board.

import { ALL_EXITS, OPEN, sameCell, sameGround } from "./cell.js";

const MAX_EDITS = 5000;
const MAX_RECENT = 10_000;

export const samePoint = (a, b) => a[0] === b[0] && a[1] === b[1];

export class Board {
  #painted = [];
  #recent = []; // the indexes written last
  #raised = 0; // how many cells have a height other than 0
  #keepsHeights = false; // even when all are 0
  #relief = null;

  constructor(rows, cols, kind = OPEN) {
    this.rows = rows;
    this.cols = cols;
    this.kinds = new Uint8Array(rows * cols).fill(kind);
    // Each of these four planes is null until some cell needs it.
    this.weights = null;
    this.exits = null;
    this.heights = null;
    this.terrain = null; // positions in `terrains`
    this.terrains = [{ name: null, count: rows * cols }];
    this.placement = null; // { resolution, origin }
    this.version = 0;
    // { id, originals } while the service holds this board: by index, what it has for each cell that has changed since.
    // The id is null until the service has given one.
    this.stored = null;
    // The id of the stored board that this one is, if only the service knows where on Earth it lies. It is never sent whole.
    this.base = null;
    this.raster = null; // { transform, distorted } of such a board, as the service gives them
    this.isAsLinked = false; // whether it came whole in a link, and has not been painted since
  }

  index([row, col]) {
    return row * this.cols + col;
  }

  point(index) {
    return [Math.floor(index / this.cols), index % this.cols];
  }

  holds([row, col]) {
    return row >= 0 && row < this.rows && col >= 0 && col < this.cols;
  }

  nearest([row, col]) {
    return [Math.min(Math.max(row, 0), this.rows - 1), Math.min(Math.max(col, 0), this.cols - 1)];
  }

  /** Those that some cell has. */
  get terrainNames() {
    return this.terrains.filter(({ name, count }) => name !== null && count).map(({ name }) => name);
  }

  /** { least, most } of the heights, which is the same object until one changes. Null if there are none. */
  get relief() {
    if (!this.heights || this.#relief) return this.#relief;
    let [least, most] = [Infinity, -Infinity];
    for (const height of this.heights) {
      if (height < least) least = height;
      if (height > most) most = height;
    }
    return (this.#relief = { least, most });
  }

  at(index) {
    return {
      kind: this.kinds[index],
      weight: this.weights?.[index] ?? 1,
      exits: this.exits?.[index] ?? ALL_EXITS,
      terrain: this.terrains[this.terrain?.[index] ?? 0].name,
      height: this.heights?.[index] ?? 0,
    };
  }

  /** Sets a cell of a board that is being made, and notes nothing. */
  put(index, { kind, weight, exits, terrain, height = 0 }) {
    const size = this.kinds.length;
    if (!Object.is(height, this.heights?.[index] ?? 0)) this.#putHeight(index, height);
    this.kinds[index] = kind;
    if (this.weights || weight !== 1) (this.weights ??= new Float64Array(size).fill(1))[index] = weight;
    if (this.exits || exits !== ALL_EXITS) (this.exits ??= new Uint8Array(size).fill(ALL_EXITS))[index] = exits;
    if (!this.terrain && terrain === null) return;
    let number = this.terrains.findIndex(({ name }) => name === terrain);
    if (number < 0) number = this.terrains.push({ name: terrain, count: 0 }) - 1;
    this.terrain ??= new Uint16Array(size);
    this.terrains[this.terrain[index]].count -= 1;
    this.terrains[(this.terrain[index] = number)].count += 1;
  }

  /** Gives a board that is being made all its heights, in reading order. */
  putHeights(heights) {
    [this.heights, this.#keepsHeights, this.#relief] = [Float64Array.from(heights), true, null];
    this.#outdateStored();
  }

  /** Heights that were only painted go when the last is undone. */
  #putHeight(index, height) {
    this.heights ??= new Float64Array(this.kinds.length);
    this.#raised += (height !== 0) - (this.heights[index] !== 0);
    this.heights[index] = height;
    if (!this.#raised && !this.#keepsHeights) this.heights = null;
    this.#relief = null;
    this.#outdateStored();
  }

  /** No edit can change a height, so the board has to be stored again. */
  #outdateStored() {
    this.stored = this.base && { id: null, originals: this.stored.originals };
  }

  /** Sets a cell of a board that is in use. */
  write(index, cell) {
    if (this.stored) this.#noteEdit(index, cell);
    this.put(index, cell);
    if (this.#recent.length === MAX_RECENT) this.#recent = [];
    this.#recent.push(index);
    this.version += 1;
  }

  /** As `write`, for a change that can be undone. Whether the cell was something else before. */
  paint(index, brush) {
    const before = this.at(index);
    const after = { ...before, ...brush };
    if (sameCell(before, after)) return false;
    this.write(index, after);
    this.isAsLinked = false;
    this.#painted.push({ index, before, after });
    return true;
  }

  /** What has been painted since the last call. */
  takePainted() {
    return this.#painted.splice(0);
  }

  /** The indexes written since that version, or null if it was too long ago. */
  writtenSince(version) {
    const first = this.#recent.length - (this.version - version);
    return first < 0 ? null : this.#recent.slice(first);
  }

  #noteEdit(index, cell) {
    const { originals } = this.stored;
    const original = originals.get(index) ?? this.at(index);
    if (sameGround(original, cell) && original.exits === cell.exits) originals.delete(index);
    else originals.set(index, original);
    if (this.base) return;
    // No edit can give a cell a terrain.
    if (originals.size > MAX_EDITS || (cell.terrain !== null && !sameGround(original, cell))) this.stored = null;
  }
}
