// What the tools do to the problem, whether a pointer or the keyboard holds them.

import { byId } from "../dom.js";
import { state, update } from "../state.js";
import { samePoint } from "./board.js";

/** { list, position } of the start, goal or waypoint on a cell, or null. */
export function markerAt(cell) {
  if (samePoint(state.start, cell)) return { list: "start", position: 0 };
  for (const list of ["goals", "via"]) {
    const position = state[list].findIndex((point) => samePoint(point, cell));
    if (position >= 0) return { list, position };
  }
  return null;
}

export function moveMarker({ list, position }, cell) {
  if (list === "start") update({ start: cell });
  else update({ [list]: state[list].toSpliced(position, 1, cell) });
}

/** The start and the last goal stay, since a route needs them. Whether the marker went. */
export function removeMarker({ list, position }) {
  if (list === "start" || (list === "goals" && state.goals.length === 1)) return false;
  update({ [list]: state[list].toSpliced(position, 1) });
  return true;
}

export function paint(cells, brush) {
  const { board } = state;
  const allowed = cells.filter((cell) => board.holds(cell) && (brush === "open" || !markerAt(cell)));
  if (allowed.filter((cell) => board.set(board.index(cell), brush)).length) update({ board });
}

export function erase(cell) {
  const marker = markerAt(cell);
  if (!(marker && removeMarker(marker))) paint([cell], "open");
}

/** A stroke that begins on what the tool would paint erases instead. */
function brushFor(tool, cell) {
  const weight = byId("weight").valueAsNumber;
  const brush = tool === "weight" ? { weight: weight >= 0 ? weight : 1 } : tool;
  return JSON.stringify(state.board.cellAt(state.board.index(cell))) === JSON.stringify(brush) ? "open" : brush;
}

/** Uses the tool on a cell. Gives what a drag from there carries on with: a `marker`, a `brush` or neither. */
export function useTool(cell) {
  const { tool } = state;
  if (tool === "erase") {
    erase(cell);
    return { brush: "open" };
  }
  const marker = markerAt(cell);
  if (marker || tool === "pan") return { marker };
  if (tool === "goals" || tool === "via") {
    update({ [tool]: [...state[tool], cell] });
    return { marker: markerAt(cell) };
  }
  const brush = brushFor(tool, cell);
  paint([cell], brush);
  return { brush };
}

/** The cells after `from` up to `to`, each sharing a side with the last, so that a quick stroke has no gaps. */
export function cellsBetween(from, to) {
  const [down, across] = [to[0] - from[0], to[1] - from[1]];
  const count = Math.abs(down) + Math.abs(across);
  return Array.from({ length: count }, (_, step) => {
    const rows = Math.round((Math.abs(down) * (step + 1)) / count);
    return [from[0] + Math.sign(down) * rows, from[1] + Math.sign(across) * (step + 1 - rows)];
  });
}
