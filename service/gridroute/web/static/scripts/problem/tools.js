// What the tools do to the problem, whether a pointer or the keyboard holds them.
// Using one on a cell begins a drag: { move(from, to), end(cell), marker }, any of which may be left out.

import { state, update } from "../state.js";
import { addKey, eraseAreas, paintDoor, paintGate } from "./area-tools.js";
import { samePoint } from "./board.js";
import { ALL_EXITS, OPEN, PLAIN, SOLID, WALL, exitTo, ground, sameGround } from "./cell.js";
import { hillBrush } from "./hills.js";
import { withJump } from "./jumps.js";
import { markerAt, removeMarker } from "./markers.js";
import { carrying, cellsBetween, paint, strokeFrom } from "./painting.js";
import { isFleet, isInUse } from "./parts.js";
import { MAX_LOCKS } from "./passages.js";
import { withSlope } from "./presets.js";
import { readName, readNumber } from "./typing.js";

const EXITS_IN_TURN = [...["E", "S", "W", "N"].map(exitTo), ALL_EXITS];

const strokeOf = (brush) => ({ move: (from, to) => paint(cellsBetween(from, to).map((cell) => [cell, brush])) });

/** A stroke that begins on what it would paint erases instead. */
function paintGround(cell, wanted) {
  const brush = sameGround(state.board.at(state.board.index(cell)), wanted) ? ground(OPEN) : wanted;
  paint([[cell, brush]]);
  return strokeOf(brush);
}

/** A drag that goes past a key leaves it, as it does a marker. */
export function erase(cell) {
  const marker = markerAt(cell);
  if (!(marker && removeMarker(marker))) eraseAreas([cell], () => true, PLAIN);
  return { move: (from, to) => eraseAreas(cellsBetween(from, to), ({ sign }) => sign !== "key", PLAIN) };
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
