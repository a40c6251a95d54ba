// A board to and from the fields of a request: whole, or as a stored board's id and the edits since.

import { Board } from "./board.js";
import { ALL_EXITS, PLAIN, brushOf, changeOf, exitNames, legendEntryOf, sameGround } from "./cell.js";

/** The fields of a request that hold a board, or say how to read it. */
export const BOARD_FIELDS = ["board", "cell_values", "legend", "resolution", "origin"];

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
    const key = isMarked(board, index) ? Object.values(cell).join() : cell.weight;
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

export const boardToJson = (board) => ({ ...(asDrawing(board) ?? asNumbers(board)), ...board.placement });

export function storedBoardToJson(board) {
  const edits = [];
  for (const [index, original] of board.stored.originals) {
    const [cell, now] = [board.point(index), board.at(index)];
    if (!sameGround(now, original)) edits.push({ cell, to: changeOf(now) });
    if (now.exits !== original.exits) edits.push({ cell, to: { exits: exitNames(now.exits) } });
  }
  return { board_id: board.stored.id, ...(edits.length && { edits }) };
}

export function placementOf(resolution, origin = [0, 0, 0]) {
  if ((resolution ?? null) === null) return null;
  if (Array.isArray(origin) && origin.length > 1 && [resolution, ...origin].every(Number.isFinite) && resolution > 0) {
    return { resolution, origin };
  }
  throw new Error("Its resolution or origin is not made of numbers.");
}

export function boardFromJson({ board: rows, cell_values: cellValues, legend, resolution, origin }) {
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
    const entry = given.get(String(symbol)) ?? weighed ?? walkable ?? DEFAULT_LEGEND.get(String(symbol));
    const cell = { ...PLAIN, ...brushOf(entry) };
    if (!weighed) known.set(symbol, cell); // a raster may have as many weights as cells
    return cell;
  };
  const board = new Board(rows.length, rows[0].length);
  board.placement = placementOf(resolution, origin);
  let index = 0;
  for (const row of rows) {
    for (let col = 0; col < board.cols; col++) board.put(index++, known.get(row[col]) ?? cellOf(row[col]));
  }
  return board;
}
