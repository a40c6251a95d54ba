// The request's fields other than the board and its points, each by its path in the request.
// The spec says which there are. This file only words and places those that it knows.

import { BOARD_FIELDS } from "./board-json.js";
import { PART_FIELDS } from "./parts.js";
import { bodyShapes } from "./spec.js";

// The page has other means for these, or decides them itself.
const NOT_SETTINGS = [...BOARD_FIELDS, ...PART_FIELDS, "board_id", "terrain", "edits", "path_format", "include"];

// The spec lists every rule under a fleet, which refuses all but these.
const RULES_OF_FLEETS = ["rules/step_cost", "rules/turn_cost", "rules/wait_cost"];

// The settings that are no fields of their own: an entry of `include`, the yaws of poses, and `goals` for one goal.
const BORROWED = [
  { path: "smooth", type: "boolean", usual: "false", about: "Also join the route's points at any angle." },
  ...["start_yaw", "goal_yaw"].map((path) => ({ path, type: "number", usual: "free", about: "In radians.", rare: true })),
  { path: "goal_as_list", type: "boolean", usual: "false", about: "It then snaps even to a cell out of reach.", rare: true },
];

const BORROWED_BY_FLEETS = [
  { path: "order", type: "boolean", usual: "false", about: "No ring of robots then moves at once.", rare: true },
];
const INCLUDED = ["smooth", "order"];

// By section of the form. `partial` stands in for a part of an object that is left empty while another is given.
// A `length` is in metres on a placed board, and a `rare` setting has a field only while it is set.
const WORDING = {
  main: {
    preset: { usual: "none", wide: true },
    "rules/step_cost": {},
    "rules/turn_cost": {},
    "rules/max_breaks": { label: "Walls to break" },
    "rules/break_cost": {},
    "rules/cycle/day": { label: "Ticks of day", usual: "no cycle", partial: 1 },
    "rules/cycle/night": { label: "Ticks of night", usual: "no cycle", partial: 1 },
    improve_ms: { label: "Time to improve, ms", usual: 1000, wide: true },
  },
  "Ends and waypoints": {
    start_heading: { usual: "free" },
    goal_heading: { usual: "free" },
    start_yaw: { label: "Start yaw, radians" },
    goal_yaw: { label: "Goal yaw, radians" },
    via_order: { label: "Waypoint order" },
    if_unreachable: {},
  },
  Steering: {
    "rules/diagonals": {},
    "rules/diagonal_factor": { usual: "√2" },
    "rules/min_straight": { label: "Shortest straight" },
    "rules/max_straight": { label: "Longest straight" },
    "rules/max_turn_angle": { label: "Sharpest turn, degrees" },
    "rules/strict_headings": {},
  },
  "The robot": {
    "rules/agent_size": {},
    "rules/agent_radius": { usual: "none", length: true },
    "rules/clearance/distance": { label: "Clearance", usual: "none", partial: 1, length: true },
    "rules/clearance/weight": { usual: "none", partial: 1 },
    snap: { label: "Snap within", usual: "no snapping", length: true },
    goal_as_list: {},
    smooth: { label: "Smooth line" },
  },
  "Slope and distance": {
    "rules/slope": { usual: "none" },
    "rules/distance": {},
  },
  Jumping: {
    "rules/jumps": { usual: "none" },
    "rules/max_jumps": { label: "Most jumps", usual: "any number" },
    "rules/walk": {},
  },
  "Other costs": {
    "rules/start_cost": {},
    "rules/wait_cost": { usual: "as a step" },
    "rules/cycle/offset": {},
    "rules/weighting": {},
  },
  Search: {
    algorithm: {},
    timeout_ms: { label: "Time limit, ms", usual: 10000 },
  },
};

/** Shapes as spec.js gives them, each with its `section`, in the order of the form. */
export let SETTINGS = [];

export function learnSettings(spec) {
  const ofRoutes = [...bodyShapes(spec, "/v1/solve"), ...BORROWED];
  const ofFleets = [...bodyShapes(spec, "/v1/fleet"), ...BORROWED_BY_FLEETS];
  const shapes = new Map();
  for (const shape of [...ofRoutes, ...ofFleets]) {
    const { path, type } = shape;
    if (shapes.has(path) || NOT_SETTINGS.includes(path.split("/")[0])) continue;
    const [forRoutes, isInFleets] = [ofRoutes, ofFleets].map((all) => all.some((each) => each.path === path));
    const forFleets = isInFleets && (!path.startsWith("rules/") || RULES_OF_FLEETS.includes(path));
    shapes.set(path, { wide: type === "json", ...shape, forRoutes, forFleets });
  }
  const worded = Object.entries(WORDING).flatMap(([section, wordings]) =>
    Object.entries(wordings)
      .filter(([path]) => shapes.has(path))
      .map(([path, wording]) => ({ ...shapes.get(path), ...wording, section })),
  );
  for (const { path } of worded) shapes.delete(path);
  SETTINGS = [...worded, ...Array.from(shapes.values(), (shape) => ({ ...shape, section: "Other rules" }))];
}

const settingAt = (path) => SETTINGS.find((each) => each.path === path);

export const applies = (setting, toFleet) => (toFleet ? setting.forFleets : setting.forRoutes);

/** For a sentence, so without the unit after its label's comma. */
export const nameOfSetting = ({ label }) => `“${label.split(",")[0]}”`;

/** { "rules/step_cost": 2 } from { rules: { step_cost: 2 } }. */
export function flattened(fields, prefix = "") {
  const flat = {};
  for (const [name, value] of Object.entries(fields)) {
    const path = prefix + name;
    if (value === null || value === undefined) continue;
    if (typeof value === "object" && !Array.isArray(value) && !settingAt(path)) Object.assign(flat, flattened(value, `${path}/`));
    else flat[path] = value;
  }
  return flat;
}

/** "rules/cycle" for a part of the cycle. Any other setting stands alone. */
export const wholeOf = (path) => path.split("/").slice(0, 2).join("/");

/** An object such as the cycle is given whole, so one that is half typed is completed with these. */
export function missingParts(settings) {
  const begun = new Set(Object.keys(settings).map(wholeOf));
  const missing = SETTINGS.filter(({ path, partial }) => partial && begun.has(wholeOf(path)) && !(path in settings));
  return Object.fromEntries(missing.map(({ path, partial }) => [path, partial]));
}

export function settingsFromJson({ include, path_format: _, ...fields }) {
  const included = INCLUDED.filter((name) => include?.includes?.(name)).map((name) => [name, true]);
  const settings = { ...flattened(fields), ...Object.fromEntries(included) };
  for (const [path, value] of Object.entries(settings)) {
    const type = settingAt(path)?.type.replace("integer", "number");
    if (type !== "json" && type !== typeof value) {
      throw new Error(`The playground cannot set ${path.slice(0, 40)} to that value.`);
    }
  }
  return settings;
}

export function settingsToJson(settings) {
  const [whole, fields] = [{ ...settings, ...missingParts(settings) }, {}];
  for (const { path } of SETTINGS.filter((each) => each.path in whole)) {
    const names = path.split("/");
    const last = names.pop();
    names.reduce((holder, name) => (holder[name] ??= {}), fields)[last] = whole[path];
  }
  const include = INCLUDED.filter((name) => fields[name]);
  for (const name of INCLUDED) delete fields[name];
  return include.length ? { ...fields, include } : fields;
}
