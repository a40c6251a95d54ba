// A cell in words, for the pointer and for the keyboard.

import { figure } from "../dom.js";
import { ALL_EXITS, KIND_NAMES, exitNames, underTerrain } from "./cell.js";
import { metresOf } from "./metres.js";

export const sizeWords = (board) => `${figure(board.rows)} × ${figure(board.cols)} cells.`;

function placeWords(board, cell) {
  const place = `Row ${cell[0]}, column ${cell[1]}`;
  if (!board.placement) return place;
  // Enough digits to tell a cell's centre from its edge.
  const digits = Math.min(Math.max(Math.ceil(-Math.log10(board.placement.resolution)) + 1, 0), 12);
  const [x, y] = Object.values(metresOf(board, cell)).map((metres) => Number(metres.toFixed(digits)));
  return `${place} (x ${x} m, y ${y} m)`;
}

export function cellWords({ board, terrain: changes, heat }, cell) {
  const index = board.index(cell);
  const { kind, weight, exits, terrain } = underTerrain(board.at(index), changes);
  const facts = [
    terrain,
    weight === 1 ? KIND_NAMES[kind] : `weight ${weight}`,
    exits !== ALL_EXITS && (exits ? `exits ${exitNames(exits).join(" ")}` : "no exit"),
    Number.isFinite(heat?.costs[index]) && `cost ${figure(heat.costs[index])}`,
  ];
  return `${placeWords(board, cell)}: ${facts.filter(Boolean).join(", ")}`;
}

/** Whole if it is short. If it has to be cut, it says so. */
export function weightLabel(weight) {
  const whole = String(weight);
  return whole.length <= 6 ? whole : `≈${weight.toLocaleString("en", { notation: "compact", maximumSignificantDigits: 2 })}`;
}
