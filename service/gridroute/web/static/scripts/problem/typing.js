// Reading what people type. Each function throws an Error that says what was wanted.
// A browser's own number field is no use here: it drops the characters that it dislikes, and reads the rest.

import { KIND_NAMES } from "./cell.js";
import { cellAtMetres } from "./metres.js";

const LONGEST_NAME = 100;
const NUMBER = /^[-+]?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?$/i;

function wanted({ type, least, above, most, step }) {
  const kind = step ? `a multiple of ${step}` : type === "integer" ? "a whole number" : "a number";
  if (least === undefined) return above === undefined ? kind : `${kind} above ${above}`;
  return most === undefined ? `${kind}, ${least} or more` : `${kind} from ${least} to ${most}`;
}

/** Some phones' keypads have only a decimal comma. One before three digits might mark thousands, and is refused. */
export function readNumber(text, shape = {}) {
  const plain = text.trim().replace(/,(?=\d)(?!\d{3}$)/, ".");
  const number = NUMBER.test(plain) ? Number(plain) : NaN;
  const { type, least = -Infinity, above = -Infinity, most = Infinity, step = type === "integer" ? 1 : 0 } = shape;
  const isInRange = number >= least && number > above && number <= most;
  if (Number.isFinite(number) && isInRange && !(step && number % step)) return number;
  throw new Error(`Must be ${wanted(shape)}${/\d,\d{3}\b/.test(text) ? ", with no comma" : ""}.`);
}

/** A lone word needs no quotes. */
function readJson(text) {
  try {
    return JSON.parse(text) ?? undefined;
  } catch {
    if (/^[a-z][\w-]*$/i.test(text)) return text;
    throw new Error("Must be one word, or JSON as the API reference shows it.");
  }
}

export const textOf = (value) => (typeof value === "object" ? JSON.stringify(value) : String(value ?? ""));

/** The value for a field of this shape, or undefined if it is empty. */
export function readValue(text, shape) {
  if (!text.trim()) return undefined;
  if (shape.type === "boolean") return text === "true";
  if (shape.type === "json") return readJson(text.trim());
  return shape.type === "string" ? text : readNumber(text, shape);
}

/** "3, 4" is a row and a column. On a placed board, "1.5, -2 m" is x and y, and so is "x 1.5, y -2". */
export function readPoint(text, board) {
  const inMetres = board.placement && /^\W*x.*y|m\s*$/.test(text);
  const parts = text.replace(inMetres ? /[mxy()[\]]/g : /[()[\]]/g, " ").trim().split(/\s*[,\s]\s*/);
  const [first, second] = parts.map((part) => (NUMBER.test(part) ? Number(part) : NaN));
  const point = inMetres ? cellAtMetres(board, { x: first, y: second }) : [first, second];
  if (parts.length === 2 && point.every(Number.isInteger) && board.holds(point)) return point;
  const example = board.raster?.distorted ? "x 1.5, y 2" : "1.5, 2 m";
  const metres = board.placement ? `, or x and y on the board, as in "${example}"` : "";
  throw new Error(`Must be a row and a column, from "0, 0" to "${board.rows - 1}, ${board.cols - 1}"${metres}.`);
}

export function readName(text) {
  if (text.trim() && text.trim().length <= LONGEST_NAME) return text.trim();
  throw new Error(`Must be a name of 1 to ${LONGEST_NAME} characters.`);
}

/** What every cell of a terrain becomes, or undefined to leave them as they were drawn. */
export function readTerrainChange(text) {
  const word = text.trim().toLowerCase();
  if (!word || KIND_NAMES.includes(word)) return word || undefined;
  if (/^[-+.\d]/.test(word)) return { weight: readNumber(word, { least: 0 }) };
  throw new Error("Must be a weight, or one of open, wall and solid.");
}
