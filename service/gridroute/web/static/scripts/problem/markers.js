// What stands on the board and can be dragged. A marker is { cell, part, position, end, sign }, where `end` is the key
// of a link's or a robot's end. A key that lies on one cell is a marker too.

import { state, update } from "../state.js";
import { samePoint } from "./board.js";
import { PARTS, cellsOf, partsInUse } from "./parts.js";

const isOneCell = (area) => Array.isArray(area) && area.length === 1;

function markersOf(part, items) {
  const { ends, signs } = PARTS[part];
  if (part === "locks") {
    return items.flatMap(({ key }, position) => (isOneCell(key) ? { cell: key[0], part, position, sign: "key" } : []));
  }
  if (!signs) return [];
  return items.flatMap((item, position) =>
    cellsOf(part, item).map((cell, which) => ({ cell, part, position, end: ends?.[which], sign: signs[which] })),
  );
}

/** Of two on one cell, the earlier has its middle and is picked up first. */
export function markers(problem = state) {
  const all = partsInUse(problem).flatMap((part) => markersOf(part, problem[part]));
  return all.sort((one, other) => (one.sign === "dock") - (other.sign === "dock"));
}

export const markerAt = (cell) => markers().find((marker) => samePoint(marker.cell, cell)) ?? null;

export function nameOf({ part, position, end }) {
  const { noun, required, fleet } = PARTS[part];
  if (required) return noun;
  return `${end ? `${fleet ? end : "end"} of ` : ""}${noun} ${position + 1}`;
}

export function moveMarker({ part, position, end }, cell) {
  const item = state[part][position];
  const moved = part === "locks" ? { ...item, key: [cell] } : end ? { ...item, [end]: cell } : cell;
  if (position < state[part].length) update({ [part]: state[part].with(position, moved) });
}

/** Whether the marker went. */
export function removeMarker({ part, position }) {
  if (PARTS[part].required && state[part].length === 1) return false;
  update({ [part]: state[part].toSpliced(position, 1) });
  return true;
}
