// A cell is { kind, weight, exits, terrain, height }. `exits` has a bit for each heading, `terrain` is a name or null,
// and `height` is NaN where there is none.
// A brush is a part of a cell, to be laid over one.

export const [OPEN, WALL, SOLID] = [0, 1, 2];
export const KIND_NAMES = ["open", "wall", "solid"];
export const HEADINGS = ["N", "NE", "E", "SE", "S", "SW", "W", "NW"];
export const ALL_EXITS = 255;
export const PLAIN = { kind: OPEN, weight: 1, exits: ALL_EXITS, terrain: null };

export const sameGround = (a, b) => a.kind === b.kind && a.weight === b.weight && a.terrain === b.terrain;
export const sameCell = (a, b) => sameGround(a, b) && a.exits === b.exits && Object.is(a.height, b.height);

export const exitTo = (heading) => 1 << HEADINGS.indexOf(heading);
export const exitNames = (exits) => HEADINGS.filter((heading) => exits & exitTo(heading));

/** As with the API's edits, new ground leaves the exits alone, and is no longer of its terrain. */
export const ground = (kind, weight = 1, terrain = null) => ({ kind, weight, terrain });

function exitsFrom(names) {
  if (!Array.isArray(names) || !names.every((name) => HEADINGS.includes(name))) {
    throw new Error("It has exits that are not a list of headings.");
  }
  return names.reduce((exits, name) => exits | exitTo(name), 0);
}

/** The brush for a legend's entry, or for an edit's `to`. */
export function brushOf(entry) {
  const given = Object.entries(typeof entry === "string" ? { kind: entry } : (entry ?? {})).filter(([, part]) => part !== null);
  const { kind, weight, exits, terrain, ...others } = Object.fromEntries(given);
  const brush = exits === undefined ? {} : { exits: exitsFrom(exits) };
  if ([kind, weight, terrain].some((part) => part !== undefined)) {
    Object.assign(brush, ground(KIND_NAMES.indexOf(kind ?? "open"), weight, terrain));
  }
  const cell = { ...PLAIN, ...brush };
  const isKnown = cell.kind >= 0 && Number.isFinite(cell.weight) && cell.weight >= 0;
  if (isKnown && typeof (terrain ?? "") === "string" && Object.keys(brush).length && !Object.keys(others).length) {
    return brush;
  }
  throw new Error("It has a cell of no known kind.");
}

/** A cell's kind and weight, as an edit's `to`. */
export const changeOf = ({ kind, weight }) => (weight === 1 ? KIND_NAMES[kind] : { weight });

export function legendEntryOf({ kind, weight, exits, terrain }) {
  return {
    ...(kind !== OPEN && { kind: KIND_NAMES[kind] }),
    ...(weight !== 1 && { weight }),
    ...(exits !== ALL_EXITS && { exits: exitNames(exits) }),
    ...(terrain !== null && { terrain }),
  };
}

/** The cell as a route meets it, given what the problem makes of each terrain. */
export function underTerrain(cell, changes) {
  return changes.has(cell.terrain) ? { ...cell, ...brushOf(changes.get(cell.terrain)), terrain: cell.terrain } : cell;
}
