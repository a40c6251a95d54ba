// From a request to a problem for the page. A link may hold anything, so this throws on whatever it could not show.

import { BOARD_FIELDS, boardFromJson, placementOf } from "./board-json.js";
import { brushOf, changeOf } from "./cell.js";
import { cellAtMetres } from "./metres.js";
import { PARTS, PART_FIELDS, PART_NAMES, movedItem, withAreas } from "./parts.js";
import { withJudgeBreaks } from "./presets.js";
import { settingsFromJson, wholeOf } from "./settings.js";

const MAX_CELLS_IN_RECTANGLES = 20_000_000;

const READ_HERE = [...BOARD_FIELDS, "board_id", "terrain", "edits", ...PART_FIELDS];

function listOf(list, name) {
  if (Array.isArray(list ?? [])) return list ?? [];
  throw new Error(`The playground can show ${name} only as a list.`);
}

function pointOn(board, given) {
  const inMetres = board.placement && Number.isFinite(given?.x) && Number.isFinite(given.y);
  const point = inMetres ? cellAtMetres(board, given) : given;
  if (Array.isArray(point) && point.length === 2 && point.every(Number.isInteger) && board.holds(point)) return point;
  throw new Error("It has a point that is not a cell of its board.");
}

/** Gives, by name, the indexes of the cells that were of a terrain until an edit. */
function makeEdits(board, edits) {
  const cleared = new Map();
  let room = MAX_CELLS_IN_RECTANGLES;
  for (const { cell, rect, to } of edits) {
    const [brush, corners] = [brushOf(to), [rect?.[0] ?? cell, rect?.[1] ?? cell].map((corner) => pointOn(board, corner))];
    const [[top, bottom], [left, right]] = [0, 1].map((axis) => corners.map((at) => at[axis]).sort((a, b) => a - b));
    if ((room -= (bottom - top + 1) * (right - left + 1)) < 0) throw new Error("It edits too many cells.");
    for (let row = top; row <= bottom; row++) {
      for (let index = board.index([row, left]); index <= board.index([row, right]); index++) {
        const before = board.at(index);
        if (before.terrain !== null && "kind" in brush) {
          if (!cleared.has(before.terrain)) cleared.set(before.terrain, new Set());
          cleared.get(before.terrain).add(index);
        }
        board.write(index, { ...before, ...brush });
      }
    }
  }
  return cleared;
}

/** A terrain's name stands for its cells before any edits. The page's board has the edits in it, so those are listed. */
function listedIfEdited(area, board, cleared) {
  if (!cleared.has(area)) return area;
  const indexes = [...board.kinds.keys()].filter((index) => cleared.get(area).has(index) || board.at(index).terrain === area);
  return indexes.map((index) => board.point(index));
}

/** The page gives a terrain only a kind or a weight, so its exits are painted on its cells. */
function terrainOn(board, given) {
  const terrain = new Map();
  for (const [name, change] of Object.entries(given ?? {})) {
    if (!board.terrainNames.includes(name)) throw new Error("It changes a terrain that its board lacks.");
    const { exits, ...ground } = brushOf(change);
    if ("kind" in ground) terrain.set(name, typeof change === "string" || exits === undefined ? change : changeOf(ground));
    for (let index = 0; exits !== undefined && index < board.kinds.length; index++) {
      if (board.at(index).terrain === name) board.write(index, { ...board.at(index), exits });
    }
  }
  return terrain;
}

/** The page holds a pose as a cell and a yaw. */
function yawsIn(holder) {
  const posed = ["start", "goal"].filter((end) => Number.isFinite(holder?.[end]?.yaw));
  return Object.fromEntries(posed.map((end) => [`${end}_yaw`, holder[end].yaw]));
}

/** A null stands for a field that is left out. */
const withoutNulls = (item) => Object.fromEntries(Object.entries(item ?? {}).filter(([, value]) => value !== null));

function partOf(name, request, reading, cleared) {
  const [{ noun, ends, areas, trail, required, read = () => request[name] }, { board }] = [PARTS[name], reading];
  const items = listOf(read(request, reading), `${noun}s`);
  if (required && !items.length) throw new Error(`It has no ${noun}.`);
  const hasTrail = (item) => Array.isArray(item?.[trail]) && item[trail].length;
  if (trail && !items.every(hasTrail)) throw new Error(`It has an ${noun} with no path.`);
  return items
    .map((item) => (ends || areas || trail ? { ...withoutNulls(item), ...yawsIn(item) } : item))
    .map((item) => movedItem(name, item, (point) => pointOn(board, point)))
    .map((item) => withAreas(name, item, (area) => listedIfEdited(area, board, cleared)));
}

/** `reading` is of the request's board, as service/boards.js gives it. All the request's settings count as lent. */
export function problemOf(request, reading) {
  const { board, judgeBreaks = null } = reading;
  if (!board.placement && request.resolution) {
    Object.assign(board, { placement: placementOf(request.resolution, request.origin ?? undefined), stored: null });
  }
  const terrain = terrainOn(board, request.terrain);
  const cleared = makeEdits(board, listOf(request.edits, "edits"));
  const parts = Object.fromEntries(PART_NAMES.map((name) => [name, partOf(name, request, reading, cleared)]));
  if (parts.starts.length > 1 && !request.starts && !request.agents) throw new Error("Its board has more than one S.");
  if (request.snap && (cleared.has(request.starts) || cleared.has(request.goals))) {
    throw new Error("The playground cannot show a snap beside starts or goals on a terrain that is edited.");
  }
  const others = Object.fromEntries(Object.entries(request).filter(([name]) => !READ_HERE.includes(name)));
  const listed = request.snap && Array.isArray(request.goals) && request.goals.length === 1 && { goal_as_list: true };
  const given = settingsFromJson({ ...others, ...yawsIn(request), ...listed });
  const settings = withJudgeBreaks(given, judgeBreaks);
  return { board, terrain, ...parts, settings, judgeBreaks, lent: Object.keys(settings).map(wholeOf) };
}

export function problemOfExample({ name, note, request, compare = false, tool = "wall", heatMap = { on: false, view: "start" } }) {
  const problem = problemOf(request, { board: boardFromJson(request), startMarks: [], goalMarks: [] });
  return { ...problem, example: name, title: `${name}, with your changes.`, note, comparing: compare, tool, heatMap };
}
