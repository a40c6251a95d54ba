// The colour of each cell: its kind, weight, terrain, height, heat or catchment, and whether the search reached it.

import { ALL_EXITS, OPEN, brushOf } from "../problem/cell.js";
import { colours } from "./colours.js";

// A terrain with one of these names has its colour, and the others share out the rest.
const TERRAIN_HUES = {
  water: "#2f9be0",
  sand: "#e8c22e",
  grass: "#58b947",
  mud: "#a8683a",
  ice: "#2fd0c0",
  lava: "#f0603c",
  swamp: "#8f9a2a",
  road: "#a070e0",
};
const [HUES, HEAVY_STEPS, HEAT_STEPS, HEIGHT_STEPS] = [Object.values(TERRAIN_HUES), 8, 48, 32];

// A tone is a kind of cell, or one of these. Each terrain has three, one for each kind that it can be made.
const [LIGHT, ONE_WAY, HEAVY] = [3, 4, 5];
const TERRAIN = HEAVY + HEAVY_STEPS;
const HEAT = TERRAIN + 3 * HUES.length;
const HEIGHT = HEAT + HEAT_STEPS;
const EXPLORED = HEIGHT + HEIGHT_STEPS; // added once for the search's wake, and twice for its front

const channels = (colour) => [1, 3, 5].map((at) => parseInt(colour.slice(at, at + 2), 16));
const mixed = (ours, theirs, share) => ours.map((channel, at) => channel + (theirs[at] - channel) * share);
const shares = (count) => Array.from({ length: count }, (_, step) => step / (count - 1));

/** By name, a position in HUES. */
function huesOf(board) {
  const [names, known] = [board.terrains.slice(1).map(({ name }) => name), Object.keys(TERRAIN_HUES)];
  const spare = known.filter((name) => !names.includes(name));
  let taken = 0;
  const likeOf = (name) => (known.includes(name) ? name : (spare[taken++ % spare.length] ?? known[0]));
  return new Map(names.map((name) => [name, known.indexOf(likeOf(name))]));
}

export const terrainColour = (board, name) => HUES[huesOf(board).get(name)];

function pixelsByTone() {
  const names = ["open", "wall", "solid", "light", "heavy", "waypoint", "explored", "cold", "warm", "hot"];
  const [open, wall, solid, light, heavy, oneWay, explored, cold, warm, hot] = names.map((name) => channels(colours[name]));
  const plain = [
    ...[open, wall, solid, light, mixed(open, oneWay, 0.16)],
    ...shares(HEAVY_STEPS).map((share) => mixed(open, heavy, 0.3 + 0.7 * Math.sqrt(share))),
    ...HUES.flatMap((hue) => [open, wall, solid].map((kind) => mixed(kind, channels(hue), 0.4))),
    ...shares(HEAT_STEPS).map((share) => (share < 0.5 ? mixed(cold, warm, 2 * share) : mixed(warm, hot, 2 * share - 1))),
    ...shares(HEIGHT_STEPS).map((share) => mixed(channels(colours.lowland), channels(colours.highland), share)),
  ];
  const tinted = [0, 0.3, 0.8].flatMap((share) => plain.map((colour) => mixed(colour, explored, share)));
  return new Uint32Array(Uint8ClampedArray.from(tinted.flatMap((colour) => [...colour, 255])).buffer);
}

const toneOfWeight = (weight) => (weight < 1 ? LIGHT : HEAVY + Math.min(Math.ceil(Math.log2(weight)), HEAVY_STEPS) - 1);

/** A function from a cell's index to which of that many equal bands of height it is in. NaN if it has no height. */
export function bandPicker({ heights, relief: { least, most } }, count) {
  return (index) => Math.round(((heights[index] - least) / (most - least || 1)) * (count - 1));
}

/** A function from a cell's index to its pixel. */
export function pixelPicker({ board, terrain: changes, spread, heat }) {
  const [{ kinds, weights, exits, terrain }, palette, hues] = [board, pixelsByTone(), huesOf(board)];
  const terrains = board.terrains.map(({ name }) => ({
    tone: TERRAIN + 3 * hues.get(name),
    kind: changes.has(name) ? brushOf(changes.get(name)).kind : null,
  }));
  const heatScale = heat && (HEAT_STEPS - 1) / (heat.most - heat.least || 1);
  const bandAt = board.heights && bandPicker(board, HEIGHT_STEPS);

  function toneAt(index) {
    if (heat && heat.costs[index] < Infinity && kinds[index] === OPEN) {
      if (heat.nearest) return TERRAIN + 3 * (heat.nearest.positions[index] % HUES.length);
      return HEAT + Math.round((heat.costs[index] - heat.least) * heatScale);
    }
    if (terrain?.[index]) return terrains[terrain[index]].tone + (terrains[terrain[index]].kind ?? kinds[index]);
    if (heat) return kinds[index]; // the tone of a weight or a height would pass for a cost
    if (weights && weights[index] !== 1) return toneOfWeight(weights[index]);
    if (bandAt && kinds[index] === OPEN && bandAt(index) >= 0) return HEIGHT + bandAt(index);
    return exits && exits[index] !== ALL_EXITS && kinds[index] === OPEN ? ONE_WAY : kinds[index];
  }

  return (index) => {
    const rank = spread ? spread.ranks[index] : 0;
    const tints = rank && rank <= spread.shown ? (rank > spread.shown - spread.front ? 2 : 1) : 0;
    return palette[toneAt(index) + tints * EXPLORED];
  };
}
