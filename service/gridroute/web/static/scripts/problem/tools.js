// What the tools do to the problem, whether a pointer or the keyboard holds them.
// Using one on a cell begins a drag: { move(from, to), end(cell), marker }, any of which may be left out.

import { state, update } from "../state.js";
import { covers, withCells } from "./areas.js";
import { samePoint } from "./board.js";
import { ALL_EXITS, OPEN, PLAIN, SOLID, WALL, exitTo, ground, sameGround } from "./cell.js";
import { hillBrush } from "./hills.js";
import { withJump } from "./jumps.js";
import { markerAt, markers, moveMarker, removeMarker } from "./markers.js";
import { areasAt, isFleet, isInUse, withoutAreaCell } from "./parts.js";
import { MAX_LOCKS, newGate } from "./passages.js";
import { withSlope } from "./presets.js";
import { readName, readNumber } from "./typing.js";

const EXITS_IN_TURN = [...["E", "S", "W", "N"].map(exitTo), ALL_EXITS];

/** The cells after `from` up to `to`, each sharing a side with the last, so that a quick stroke has no gaps. */
function cellsBetween(from, to) {
  const [down, across] = [to[0] - from[0], to[1] - from[1]];
  const count = Math.abs(down) + Math.abs(across);
  return Array.from({ length: count }, (_, step) => {
    const rows = Math.round((Math.abs(down) * (step + 1)) / count);
    return [from[0] + Math.sign(down) * rows, from[1] + Math.sign(across) * (step + 1 - rows)];
  });
}

/** Lays each [cell, brush], and makes the `changes` in the same step. A marker is never walled in where it stands. */
function paint(dabs, changes = {}) {
  const { board } = state;
  const marked = new Set(markers().map(({ cell }) => board.index(cell)));
  const allowed = dabs.filter(([cell, brush]) => board.holds(cell) && !(brush.kind && marked.has(board.index(cell))));
  const isPainted = allowed.filter(([cell, brush]) => board.paint(board.index(cell), brush)).length > 0;
  if (isPainted || Object.keys(changes).length) update({ board, ...changes });
}

const strokeOf = (brush) => ({ move: (from, to) => paint(cellsBetween(from, to).map((cell) => [cell, brush])) });

const carrying = (marker) => ({ marker, move: (_, to) => moveMarker(marker, state.board.nearest(to)) });

/** A stroke that begins on what it would paint erases instead. */
function paintGround(cell, wanted) {
  const brush = sameGround(state.board.at(state.board.index(cell)), wanted) ? ground(OPEN) : wanted;
  paint([[cell, brush]]);
  return strokeOf(brush);
}

/** Takes each cell from the last area on it that `isMeant`. A cell with none gets the `brush`, if there is one. */
function eraseAreas(cells, isMeant, brush) {
  const [changes, dabs] = [{}, []];
  for (const cell of cells) {
    const problem = { ...state, ...changes };
    const found = areasAt(problem, cell).findLast(isMeant);
    if (found) Object.assign(changes, withoutAreaCell(problem, found, cell));
    else if (brush) dabs.push([cell, brush]);
  }
  paint(dabs, changes);
}

/** A drag that goes past a key leaves it, as it does a marker. */
export function erase(cell) {
  const marker = markerAt(cell);
  if (!(marker && removeMarker(marker))) eraseAreas([cell], () => true, PLAIN);
  return { move: (from, to) => eraseAreas(cellsBetween(from, to), ({ sign }) => sign !== "key", PLAIN) };
}

/** Calls `lay(cells)` for the first cell of a stroke, and then for those of each move. */
function strokeFrom(cell, lay) {
  lay([cell]);
  return { move: (from, to) => lay(cellsBetween(from, to).filter((each) => state.board.holds(each))) };
}

/** A gate or a door that is drawn on a wall takes its place. */
const openings = (cells) => cells.filter((cell) => state.board.kinds[state.board.index(cell)] !== OPEN).map((cell) => [cell, ground(OPEN)]);

/** Adds to the area under `key` of a part's item, which is `blank` if it is new. A stroke that begins on the area erases. */
function paintArea(cell, part, position, key, blank) {
  const isMeant = (each) => each.part === part && each.key === key;
  if (covers((state[part][position] ?? blank)[key], state.board, cell)) return strokeFrom(cell, (cells) => eraseAreas(cells, isMeant));
  return strokeFrom(cell, (cells) => {
    const item = state[part][position] ?? blank;
    const larger = { ...item, [key]: withCells(item[key], state.board, cells) };
    paint(openings(cells), { [part]: state[part].toSpliced(position, 1, larger) });
  });
}

/** A stroke that begins beside a gate widens it. */
function paintGate(cell) {
  const [[row, col], { closures, board }] = [cell, state];
  const near = [cell, [row - 1, col], [row + 1, col], [row, col - 1], [row, col + 1]];
  const position = near.map((each) => closures.findLastIndex(({ cells }) => covers(cells, board, each))).find((found) => found >= 0);
  return paintArea(cell, "closures", position ?? closures.length, "cells", newGate([]));
}

function refused(note) {
  update({ note });
  return {};
}

function addKey(cell) {
  if (state.locks.length >= MAX_LOCKS) return refused(`There can be at most ${MAX_LOCKS} keys.`);
  const note = `Key ${state.locks.length + 1} opens nothing yet. Draw its door with Door, or make it required below the rules.`;
  paint(openings([cell]), { locks: [...state.locks, { key: [cell], door: [] }], note });
  return { move: carrying(markers().findLast(({ part }) => part === "locks")).move };
}

function paintDoor(cell, number) {
  const under = state.locks.findLastIndex(({ door }) => covers(door, state.board, cell));
  const position = under < 0 ? (number ?? state.locks.length) - 1 : under;
  if (state.locks[position]) return paintArea(cell, "locks", position, "door");
  return refused(`A door needs its key, and there is no key ${number ?? "yet"}. Lay one with Key.`);
}

function raise(cell, height) {
  const dabsAt = hillBrush(state.board, height);
  return strokeFrom(cell, (cells) => paint(cells.flatMap(dabsAt), state.board.heights ? {} : withSlope(state)));
}

/** A drag lays arrows the way that it goes. A click turns one cell's arrow, and in the end takes it away. */
function paintOneWay(first) {
  const { board } = state;
  let dragged = false;
  return {
    move(from, to) {
      dragged = true;
      const dabs = [from, ...cellsBetween(from, to)].flatMap((cell, step, cells) => {
        const next = cells[step + 1];
        if (!next) return [];
        const heading = next[0] > cell[0] ? "S" : next[0] < cell[0] ? "N" : next[1] > cell[1] ? "E" : "W";
        return [cell, next].map((each) => [each, { exits: exitTo(heading) }]);
      });
      paint(dabs.filter(([cell]) => board.kinds[board.index(cell)] === OPEN));
    },
    end() {
      const turn = (EXITS_IN_TURN.indexOf(board.at(board.index(first)).exits) + 1) % EXITS_IN_TURN.length;
      if (!dragged) paint([[first, { exits: EXITS_IN_TURN[turn] }]]);
    },
  };
}

function addPoint(part, cell) {
  update({ [part]: [...state[part], cell] });
  return { move: carrying({ part, position: state[part].length - 1 }).move };
}

/** Something with two ends is drawn by a drag from one to the other, or by a click on each. */
function addPair(cell, added) {
  const finish = (to) => update({ anchor: null, ...(!samePoint(state.anchor, to) && added(state.anchor, to)) });
  if (state.anchor) finish(cell);
  else update({ anchor: cell });
  return { end: (to) => state.anchor && !samePoint(to, cell) && finish(state.board.nearest(to)) };
}

function withRobot(start, goal) {
  const note = "Robot 1 stands in for S and G, which come back when the last robot is erased. Drag again to add more.";
  return { agents: [...state.agents, { start, goal }], ...(!isFleet(state) && { note }) };
}

/**
 * In the order of the toolbar. `use(cell, brush)` begins the drag.
 *   sign     its picture, if that is not named as it is
 *   more     whether it is kept under More tools
 *   part     what it adds to, if that is not always in use
 *   suits    whether it can be used on this problem, if it has no such part
 *   brush    the shape of the field beside it, and perhaps a function that reads it
 *   lifts    whether it picks up this marker rather than work under it. By default it does
 *   hint     how to use it, if it does more than paint where it is put
 */
export const TOOLS = {
  wall: { label: "Wall", use: (cell) => paintGround(cell, ground(WALL)) },
  solid: { label: "Solid", use: (cell) => paintGround(cell, ground(SOLID)) },
  weight: {
    label: "Weight",
    brush: { label: "Weight to paint", least: 0, read: (text) => readNumber(text, { least: 0 }) },
    use: (cell, weight) => paintGround(cell, ground(OPEN, weight)),
  },
  exits: {
    label: "One-way",
    lifts: () => false,
    hint: "Drag to lay arrows the way that you go. Click a cell to turn its arrow. A cell is left only by its arrow.",
    use: paintOneWay,
  },
  erase: { label: "Erase", lifts: () => false, use: erase },
  goals: { label: "Add goal", sign: "goal", part: "goals", use: (cell) => addPoint("goals", cell) },
  via: { label: "Waypoint", sign: "waypoint", part: "via", use: (cell) => addPoint("via", cell) },
  pan: { label: "Pan", use: () => null },
  links: {
    label: "Link",
    sign: "link",
    more: true,
    part: "links",
    lifts: ({ part }) => part === "links",
    hint: "Drag from one end of a lift or a teleporter to the other, or click each. Set its cost under Links.",
    use: (cell) => addPair(cell, (from, to) => ({ links: [...state.links, { from, to, both_ways: true }] })),
  },
  terrain: {
    label: "Terrain",
    more: true,
    suits: ({ board }) => !board.base, // no edit can give a cell a terrain
    brush: { label: "Terrain to paint", read: readName },
    hint: "Paint a named kind of ground, and then say under Terrain what it means to this route.",
    use: (cell, name) => paintGround(cell, ground(OPEN, 1, name)),
  },
  agents: {
    label: "Add robot",
    sign: "robot",
    more: true,
    lifts: ({ sign }) => sign === "robot", // no two can start on one cell
    hint: "Drag from a robot's start to its goal, or click each. All are planned together, and none collide.",
    use: (cell) => addPair(cell, withRobot),
  },
  starts: {
    label: "Add start",
    sign: "start",
    more: true,
    part: "starts",
    hint: "Click to add a start. The route begins on the cheapest, and the heat map can show which is nearest to each cell.",
    use: (cell) => addPoint("starts", cell),
  },
  hill: {
    label: "Hill",
    more: true,
    suits: (problem) => !isFleet(problem),
    brush: { label: "Height to add", type: "number", least: -1e6, most: 1e6, usual: "auto" },
    hint: "Click or drag to raise the ground. A height below 0 digs. “Slope”, under More rules, prices each climb.",
    use: raise,
  },
  gate: {
    label: "Gate",
    more: true,
    part: "closures",
    hint: "Draw a gate that shuts and opens, and set its times below the rules. Begin beside one to widen it.",
    use: paintGate,
  },
  key: { label: "Key", more: true, part: "locks", hint: "Click to lay a key. Then draw the door that it opens.", use: addKey },
  door: {
    label: "Door",
    more: true,
    part: "locks",
    brush: { label: "Key that opens it", type: "integer", least: 1, most: MAX_LOCKS, usual: "last" },
    hint: "Draw a door that the last key opens, or type another key's number.",
    use: paintDoor,
  },
  jump: {
    label: "Jump",
    more: true,
    suits: (problem) => !isFleet(problem),
    lifts: () => false,
    brush: { label: "Ways to jump", type: "string", choices: ["one way"], usual: "all ways" },
    hint: "Drag from any cell to where a jump lands, or click each. The route may then make that jump from every cell.",
    use: (cell, isOneWay) => addPair(cell, (from, to) => withJump(state, from, to, isOneWay)),
  },
};

export function canUse(tool) {
  const { part, suits } = TOOLS[tool];
  return part ? isInUse(part, state) : (suits?.(state) ?? true);
}

/** Null if the drag is to pan the board. */
export function useTool(cell) {
  const [{ use, lifts = () => true }, brush, marker] = [TOOLS[state.tool], state.brushes[state.tool], markerAt(cell)];
  if (marker && !state.anchor && lifts(marker)) return carrying(marker);
  return brush === null ? {} : use(cell, brush);
}
