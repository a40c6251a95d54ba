// The tools that draw and erase gates, keys and doors. tools.js lists them.

import { state, update } from "../state.js";
import { covers, withCells } from "./areas.js";
import { OPEN, ground } from "./cell.js";
import { markers } from "./markers.js";
import { carrying, paint, strokeFrom } from "./painting.js";
import { areasAt, withoutAreaCell } from "./parts.js";
import { MAX_LOCKS, newGate } from "./passages.js";
import { withoutLentCycle } from "./presets.js";

/** Takes each cell from the last area on it that `isMeant`. A cell with none gets the `brush`, if there is one. */
export function eraseAreas(cells, isMeant, brush) {
  const [changes, dabs] = [{}, []];
  for (const cell of cells) {
    const problem = { ...state, ...changes };
    const found = areasAt(problem, cell).findLast(isMeant);
    if (found) Object.assign(changes, withoutAreaCell(problem, found, cell));
    else if (brush) dabs.push([cell, brush]);
  }
  paint(dabs, changes);
}

/** A gate or a door that is drawn on a wall takes its place. */
const openings = (cells) =>
  cells.filter((cell) => state.board.kinds[state.board.index(cell)] !== OPEN).map((cell) => [cell, ground(OPEN)]);

/**
 * Adds to the area under `key` of a part's item, which is `blank` if it is new, and makes the `changes`.
 * A stroke that begins on the area erases.
 */
function paintArea(cell, part, position, key, blank, changes = {}) {
  const isMeant = (each) => each.part === part && each.key === key;
  if (covers((state[part][position] ?? blank)[key], state.board, cell)) {
    return strokeFrom(cell, (cells) => eraseAreas(cells, isMeant));
  }
  return strokeFrom(cell, (cells) => {
    const item = state[part][position] ?? blank;
    const larger = { ...item, [key]: withCells(item[key], state.board, cells) };
    paint(openings(cells), { [part]: state[part].toSpliced(position, 1, larger), ...changes });
  });
}

/** A stroke that begins beside a gate widens it. */
export function paintGate(cell) {
  const [[row, col], { closures, board }] = [cell, state];
  const near = [cell, [row - 1, col], [row + 1, col], [row, col - 1], [row, col + 1]];
  const gateAt = (each) => closures.findLastIndex(({ cells }) => covers(cells, board, each));
  const position = near.map(gateAt).find((found) => found >= 0);
  return paintArea(cell, "closures", position ?? closures.length, "cells", newGate([]), withoutLentCycle(state));
}

function refused(note) {
  update({ note });
  return {};
}

export function addKey(cell) {
  if (state.locks.length >= MAX_LOCKS) return refused(`There can be at most ${MAX_LOCKS} keys.`);
  const note = `Key ${state.locks.length + 1} opens nothing yet. Draw its door with Door, or make it required below the rules.`;
  paint(openings([cell]), { locks: [...state.locks, { key: [cell], door: [] }], note });
  return { move: carrying(markers().findLast(({ part }) => part === "locks")).move };
}

export function paintDoor(cell, number) {
  const under = state.locks.findLastIndex(({ door }) => covers(door, state.board, cell));
  const position = under < 0 ? (number ?? state.locks.length) - 1 : under;
  if (state.locks[position]) return paintArea(cell, "locks", position, "door");
  return refused(`A door needs its key, and there is no key ${number ?? "yet"}. Lay one with Key.`);
}
