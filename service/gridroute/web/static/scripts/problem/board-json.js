// A board to and from the fields of a request: whole, or as a stored board's id and the edits since.

import { Board } from "./board.js";
import { ALL_EXITS, PLAIN, SOLID, brushOf, changeOf, exitNames, legendEntryOf, sameGround } from "./cell.js";

/** The fields of a request that hold a board, or say how to read it. */
export const BOARD_FIELDS = ["board", "cell_values", "legend", "resolution", "origin", "heights"];

const SYMBOLS = ".#@";
const SPARE_SYMBOLS = "abcdefghijklmnopqrstuwxyzABCDFHIJKLMNOPQRTUVWXYZ";
const ARROWS = { N: "^", E: ">", S: "v", W: "<" };
const DEFAULT_LEGEND = new Map([
  ...Array.from("0.SGE", (symbol) => [symbol, "open"]),
  ...Array.from("1#", (symbol) => [symbol, "wall"]),
  ["@", "solid"],
]);

const isMarked = ({ exits, terrain }, index) => (exits && exits[index] !== ALL_EXITS) || terrain?.[index];
const isWeighed = ({ weights }, index) => weights && weights[index] !== 1;

/** Gives each distinct cell the symbol that `name(entry, count)` picks, and enters it in the legend. */
function namer(board, legend, name) {
  const symbols = new Map();
  return (index) => {
    const cell = board.at(index);
    const key = isMarked(board, index) ? [cell.kind, cell.weight, cell.exits, cell.terrain].join() : cell.weight;
    if (!symbols.has(key)) {
      const entry = legendEntryOf(cell);
      symbols.set(key, name(entry, symbols.size));
      legend[symbols.get(key)] = entry;
    }
    return symbols.get(key);
  };
}

/** The symbol that people would pick, if there is one: a digit for a weight, or an arrow. */
function naturalSymbol(entry) {
  if (Object.keys(entry).length > 1) return undefined;
  return /^\d$/.test(entry.weight) ? String(entry.weight) : ARROWS[entry.exits];
}

/** Null if the board has more kinds of cell than there are letters. */
function asDrawing(board) {
  const [legend, spare, letters] = [{}, [...SPARE_SYMBOLS], new Uint8Array(board.kinds.length)];
  const symbolAt = namer(board, legend, (entry) => naturalSymbol(entry) ?? spare.shift());
  for (let index = 0; index < letters.length; index++) {
    const symbol = isMarked(board, index) || isWeighed(board, index) ? symbolAt(index) : SYMBOLS[board.kinds[index]];
    if (!symbol) return null;
    letters[index] = symbol.charCodeAt(0);
  }
  const text = new TextDecoder().decode(letters);
  const rows = Array.from({ length: board.rows }, (_, row) => text.slice(row * board.cols, (row + 1) * board.cols));
  return { board: rows, ...(Object.keys(legend).length && { legend }) };
}

function asNumbers(board) {
  const legend = { "-2": "solid", 0: { weight: 0 } };
  const wordAt = namer(board, legend, (_, count) => `c${count}`);
  const cellAt = (index) => (isMarked(board, index) ? wordAt(index) : -board.kinds[index] || (board.weights?.[index] ?? 1));
  const rowAt = (row) => Array.from({ length: board.cols }, (_, col) => cellAt(row * board.cols + col));
  return { board: Array.from({ length: board.rows }, (_, row) => rowAt(row)), cell_values: "weights", legend };
}

export function heightsToJson({ rows, cols, heights }) {
  const written = (height) => (Number.isNaN(height) ? null : height);
  const rowAt = (row) => Array.from(heights.subarray(row * cols, (row + 1) * cols), written);
  return heights && { heights: Array.from({ length: rows }, (_, row) => rowAt(row)) };
}

export function boardToJson(board) {
  return { ...(asDrawing(board) ?? asNumbers(board)), ...board.placement, ...heightsToJson(board) };
}

export function storedBoardToJson(board) {
  const edits = [];
  for (const [index, original] of board.stored.originals) {
    const [cell, now] = [board.point(index), board.at(index)];
    if (!sameGround(now, original)) edits.push({ cell, to: changeOf(now) });
    if (now.exits !== original.exits) edits.push({ cell, to: { exits: exitNames(now.exits) } });
  }
  const cells = board.stored.id ? { board_id: board.stored.id } : { board_id: board.base, ...heightsToJson(board) };
  return { ...cells, ...(edits.length && { edits }) };
}

export function placementOf(resolution, origin = [0, 0, 0]) {
  if ((resolution ?? null) === null) return null;
  if (Array.isArray(origin) && origin.length > 1 && [resolution, ...origin].every(Number.isFinite) && resolution > 0) {
    return { resolution, origin };
  }
  throw new Error("Its resolution or origin is not made of numbers.");
}

export function putHeights(board, rows) {
  const isHeight = (each) => each === null || Number.isFinite(each);
  const isRow = (row) => Array.isArray(row) && row.length === board.cols && row.every(isHeight);
  if (!Array.isArray(rows) || rows.length !== board.rows || !rows.every(isRow)) {
    throw new Error("Its heights are not rows of numbers in the shape of its board.");
  }
  board.putHeights(rows.flat().map((height) => height ?? NaN));
}

/**
 * Whether the board can be read in only one way, as `boardFromJson` does: rows of numbers and symbols, or a drawing with
 * no gaps or separators. The service reads many more forms.
 */
export function isPlain({ board: rows, cell_values: cellValues, legend }) {
  const symbols = Object.keys(legend ?? {});
  if (!Array.isArray(rows) || ![null, "walls", "walkable", "weights", "heights"].includes(cellValues ?? null)) return false;
  const isOddlySpelt = (symbol) => symbol.trim() && Number.isFinite(Number(symbol)) && String(Number(symbol)) !== symbol;
  if (symbols.some(isOddlySpelt)) return false; // "1.0" stands for the number 1
  const isCell = (cell) => {
    if (typeof cell === "number") return Math.abs(cell) < 2 ** 53;
    return typeof cell === "string" ? Number.isNaN(Number(cell)) : cell === null && cellValues === "heights";
  };
  if (rows.every(Array.isArray)) return rows.every((row) => row.every(isCell));
  // Where any number is a cell, "12" or "1.5" might be one.
  const drawing = ["weights", "heights"].includes(cellValues) ? /^[A-Za-z.#@^<>]+$/ : /^[A-Za-z\d.#@^<>]+$/;
  return rows.every((row) => typeof row === "string" && drawing.test(row)) && symbols.every((symbol) => symbol.length === 1);
}

/** The cells of a plain board that hold one of these letters, unless its legend gives that another meaning. */
export function marksIn({ board: rows, legend }, letters) {
  const marks = [...letters].filter((letter) => !Object.hasOwn(legend ?? {}, letter));
  return rows.flatMap((cells, row) => [...cells].flatMap((cell, col) => (marks.includes(cell) ? [[row, col]] : [])));
}

export function boardFromJson({ board: rows, cell_values: cellValues, legend, resolution, origin, heights }) {
  const isRow = (row) => (typeof row === "string" || Array.isArray(row)) && row.length === rows[0].length;
  if (!Array.isArray(rows) || !rows[0]?.length || !rows.every(isRow)) {
    throw new Error("Its board is not a list of rows of one length.");
  }
  const given = new Map(Object.entries(legend ?? {}));
  const known = new Map();
  const cellOf = (symbol) => {
    const number = cellValues === "weights" ? Number(symbol) : NaN;
    const weighed = number > 0 ? { weight: number } : number < 0 ? "wall" : undefined;
    const walkable = cellValues === "walkable" ? ["wall", "open"][symbol] : undefined;
    const high = cellValues === "heights" && typeof symbol !== "string" ? (symbol === null ? "solid" : "open") : undefined;
    const byDefault = number === 0 ? undefined : DEFAULT_LEGEND.get(String(symbol)); // a weight of 0 reads two ways
    const entry = given.get(String(symbol)) ?? weighed ?? walkable ?? high ?? byDefault;
    const cell = { ...PLAIN, ...brushOf(entry) };
    if (!weighed && !high) known.set(symbol, cell); // a raster may have as many weights as cells
    return cell;
  };
  const board = new Board(rows.length, rows[0].length);
  board.placement = placementOf(resolution, origin);
  let index = 0;
  for (const row of rows) {
    for (let col = 0; col < board.cols; col++) board.put(index++, known.get(row[col]) ?? cellOf(row[col]));
  }
  const heightOf = (cell, at) => (typeof cell === "number" && board.kinds[at] !== SOLID ? cell : NaN);
  if (cellValues === "heights") board.putHeights(rows.flatMap((row) => [...row]).map(heightOf));
  if (heights) putHeights(board, heights);
  return board;
}
