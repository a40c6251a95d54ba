// A cell in words, for the pointer and for the keyboard.

import { figure } from "../dom.js";
import { ALL_EXITS, KIND_NAMES, exitNames, underTerrain } from "./cell.js";
import { metresOf } from "./metres.js";
import { areasAt } from "./parts.js";
import { timesOf } from "./passages.js";

export const sizeWords = (board) => `${figure(board.rows)} × ${figure(board.cols)} cells.`;

function placeWords(board, cell) {
  const place = `Row ${cell[0]}, column ${cell[1]}`;
  if (!board.placement) return place;
  // Enough digits to tell a cell's centre from its edge.
  const digits = Math.min(Math.max(Math.ceil(-Math.log10(board.placement.resolution)) + 1, 0), 12);
  const [x, y] = Object.values(metresOf(board, cell)).map((metres) => Number(metres.toFixed(digits)));
  return board.raster?.distorted ? `${place} (x ${x}, y ${y})` : `${place} (x ${x} m, y ${y} m)`;
}

function areaWords({ sign, position, item }) {
  if (sign === "gate") return `gate ${position + 1} (${timesOf(item)})`;
  return sign === "key" || sign === "door" ? `${sign} ${position + 1}` : `${sign} area`;
}

export function cellWords(problem, cell) {
  const { board, terrain: changes, heat } = problem;
  const index = board.index(cell);
  const nearest = heat?.nearest?.ends[heat.nearest.positions[index]];
  const { kind, weight, exits, terrain, height } = underTerrain(board.at(index), changes);
  const facts = [
    terrain,
    weight === 1 ? KIND_NAMES[kind] : `weight ${weight}`,
    exits !== ALL_EXITS && (exits ? `exits ${exitNames(exits).join(" ")}` : "no exit"),
    board.heights && (Number.isNaN(height) ? "no height" : `height ${figure(height)}`),
    ...areasAt(problem, cell).map(areaWords),
    Number.isFinite(heat?.costs[index]) && `cost ${figure(heat.costs[index])}`,
    nearest && `nearest to ${nearest.join(", ")}`,
  ];
  return `${placeWords(board, cell)}: ${facts.filter(Boolean).join(", ")}`;
}

/** Whole if it is short. If it has to be cut, it says so. */
export function weightLabel(weight) {
  const whole = String(weight);
  return whole.length <= 6 ? whole : `≈${weight.toLocaleString("en", { notation: "compact", maximumSignificantDigits: 2 })}`;
}
