// The parts of a problem that lie on the board. Opening and writing a request, markers, resizing, undo, reloading and
// what a fleet sets aside all go by this table, so a new part is one entry here, a tool in tools.js and a sign.
//
// A part is a list of items. An item is a cell, or an object with a cell under each of the part's `ends`, an area under
// each of its `areas`, or a list of cells under its `trail`. An item goes when the first of its areas is empty.
//   noun      what one item is called
//   fleet     whether it is only a fleet's. A fleet has any other that the spec gives it
//   fields    the request's fields that it is read from. By default, the one of its own name
//   read      from the request and the board's marks to its items. By default, that field
//   write     from its items to the request's fields. By default, that field unless it is empty
//   required  whether its last item has to stay
//   unless    a part that stands in its place
//   signs     what to draw on each end or area

import { clipped, covers, movedArea, withoutCell } from "./areas.js";
import { bodyFields } from "./spec.js";

const listIn = (area) => (Array.isArray(area) ? area : null);

/** `starts` or `goals` as a rectangle or a terrain, which has no markers to drag. */
const endArea = (field, sign) => ({
  noun: `${sign} area`,
  fields: [],
  read: (request) => (request[field] && !listIn(request[field]) ? [{ cells: request[field] }] : []),
  write: ([item]) => item && { [field]: item.cells },
  areas: ["cells"],
  signs: [sign],
});

export const PARTS = {
  starts: {
    noun: "start",
    fields: ["start", "starts"],
    read: ({ start, starts }, { startMarks }) => listIn(starts) ?? (start ? [start] : startMarks.length ? startMarks : [[0, 0]]),
    write: (starts) => (starts.length === 1 ? { start: starts[0] } : { starts }),
    required: true,
    unless: "startArea",
    signs: ["start"],
  },
  goals: {
    noun: "goal",
    fields: ["goal", "goals"],
    read: ({ goal, goals }, { board, goalMarks }) =>
      listIn(goals) ?? (goal ? [goal] : goalMarks.length ? goalMarks : [[board.rows - 1, board.cols - 1]]),
    write: (goals) => (goals.length === 1 ? { goal: goals[0] } : { goals }),
    required: true,
    unless: "goalArea",
    signs: ["goal"],
  },
  startArea: endArea("starts", "start"),
  goalArea: endArea("goals", "goal"),
  via: { noun: "waypoint", signs: ["waypoint"] },
  links: { noun: "link", ends: ["from", "to"], signs: ["link", "link"] },
  closures: { noun: "gate", areas: ["cells"], signs: ["gate"] },
  locks: { noun: "key", areas: ["key", "door"], signs: ["key", "door"] },
  avoid: { noun: "other agent", trail: "path" },
  agents: { noun: "robot", fleet: true, ends: ["start", "goal"], signs: ["robot", "dock"] },
};

export const PART_NAMES = Object.keys(PARTS);

/** The request's fields that belong to some part. */
export const PART_FIELDS = PART_NAMES.flatMap((name) => PARTS[name].fields ?? name);

let fieldsOfFleets = [];

export function learnParts(spec) {
  fieldsOfFleets = bodyFields(spec, "/v1/fleet");
}

export const isFleet = (problem) => problem.agents.length > 0;

/** A part that is not in use is kept, but is neither drawn nor sent. */
export function isInUse(name, problem) {
  const { fleet = false, unless } = PARTS[name];
  return (isFleet(problem) ? fieldsOfFleets.includes(name) : !fleet) && !problem[unless]?.length;
}

export const partsInUse = (problem) => PART_NAMES.filter((name) => isInUse(name, problem));

/** The cells that an item cannot do without. */
export function cellsOf(name, item) {
  const { ends, areas, trail } = PARTS[name];
  return areas ? [] : trail ? item[trail] : (ends?.map((end) => item[end]) ?? [item]);
}

/** The item with `change(value)` under each of those keys. A lock need have no door. */
const changed = (item, keys, change) => ({ ...item, ...Object.fromEntries(keys.map((key) => [key, change(item?.[key] ?? [])])) });

/** The item with `change(area)` in place of each of its areas. */
export const withAreas = (name, item, change) => (PARTS[name].areas ? changed(item, PARTS[name].areas, change) : item);

/** The item with `move(cell)` in place of each of its cells. */
export function movedItem(name, item, move) {
  const { ends, trail, areas = trail && [trail] } = PARTS[name];
  if (areas) return changed(item, areas, (area) => movedArea(area, move));
  return ends ? changed(item, ends, move) : move(item);
}

const isGone = (name, item) => item[PARTS[name].areas?.[0]]?.length === 0;

/** Each area that is in use, as { area, item, part, position, key, sign }. */
export function areasOf(problem) {
  return partsInUse(problem).flatMap((part) => {
    const { areas = [], signs } = PARTS[part];
    return areas.flatMap((key, which) =>
      problem[part].map((item, position) => ({ area: item[key], item, part, position, key, sign: signs[which] })),
    );
  });
}

export const areasAt = (problem, cell) => areasOf(problem).filter(({ area }) => covers(area, problem.board, cell));

/** What to update so that one of `areasOf` is without the cell. */
export function withoutAreaCell(problem, { area, item, part, position, key }, cell) {
  const smaller = { ...item, [key]: withoutCell(area, problem.board, cell) };
  return { [part]: problem[part].toSpliced(position, 1, ...(isGone(part, smaller) ? [] : [smaller])) };
}

/** Every part, carried to another board. What falls off it is dropped, or moved to its edge if it is required. */
export function partsOn(board, problem, move = (cell) => cell) {
  const carried = (name) => {
    const items = problem[name].map((item) => withAreas(name, movedItem(name, item, move), (area) => clipped(area, board)));
    if (PARTS[name].required) return items.map((item) => movedItem(name, item, (cell) => board.nearest(cell)));
    return items.filter((item) => !isGone(name, item) && cellsOf(name, item).every((cell) => board.holds(cell)));
  };
  return Object.fromEntries(PART_NAMES.map((name) => [name, carried(name)]));
}
