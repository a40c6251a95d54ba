// Everything the page shows. Modules change it with `update` and follow it with `watch`.
// Whatever is listed in the first three tables outlasts a reload, and Undo covers the first two.

import { PART_NAMES } from "./problem/parts.js";

/** What makes up a request. Only the board is changed in place. */
const BLANK_PROBLEM = {
  board: null,
  ...Object.fromEntries(PART_NAMES.map((name) => [name, []])),
  terrain: new Map(), // by name: "open", "wall", "solid" or { weight }
  settings: {}, // by path in the request, such as "rules/turn_cost"
};

/** What the page knows about a problem, and keeps with it. */
const BLANK_REMARKS = {
  lent: [], // the settings that came with an example, a link or a file, and go when its board does
  judgeBreaks: null, // the K of a judge's file
  source: null, // { boardId, format, options, ends } of a board that was read from files
  warnings: [], // about those files
  title: "", // what stays true of the board, whatever is done to it
  note: "", // what is true of the problem until its next change
  example: null, // its name, until the next change
};

/** How the user has set up the page. */
const FIRST_CHOICES = {
  tool: "wall",
  brushes: { weight: 3, terrain: "sand" }, // by tool: what is in its field, or null while that is wrong
  heatMap: { on: false, view: "start", maxCost: undefined },
  comparing: false,
};

/** What is said of one board, and means nothing on another. */
export const BLANK_VIEW = { answer: null, error: null, heat: null, cursor: null, hover: null, anchor: null };

export const state = {
  ...BLANK_PROBLEM,
  ...BLANK_REMARKS,
  ...FIRST_CHOICES,
  answer: null, // { reply, route }, or { reply, plan } for a fleet
  error: null, // { title, message, paths, cells }: the last two name the fields and the cells at fault
  obstacle: null, // the error of a broken link. It holds back the search until the problem changes
  typo: null, // the error of a field that cannot be read. It holds back the search until that is fixed
  searching: false, // for long enough to say so
  heat: null, // { costs, least, most, nearest }
  stroke: null, // an object for as long as one drag lasts
  typing: null, // an object for as long as one value is being typed
  anchor: null, // the first cell of a link, a robot or a jump that is being added
  cursor: null, // the keyboard's cell
  hover: null, // the pointer's cell
  playhead: null, // { tick, action, keys } while the route plays
  spread: null, // { ranks, shown, front } while the search replays
};

export const [PROBLEM, REMARKS, CHOICES] = [BLANK_PROBLEM, BLANK_REMARKS, FIRST_CHOICES].map(Object.keys);

/** What an answer depends on. */
export const QUESTION = [...PROBLEM, "obstacle", "typo"];

/** The error that holds back the search, if there is one. */
export const heldBack = () => state.typo ?? state.obstacle;

export const picked = (keys) => Object.fromEntries(keys.map((key) => [key, state[key]]));

const MAX_CELLS_TO_PAINT = 128 * 128;
const OUTDATED_BY_A_CHANGE = { obstacle: null, note: "", example: null };

const watchers = [];

export function watch(keys, react) {
  watchers.push({ keys, react });
}

/** As `watch`, but what changes in the middle of a stroke waits for its end, as long as `isCostly()`. */
export function watchBetweenStrokes(keys, react, isCostly = () => true) {
  let due = false;
  const reactIfDue = () => {
    if (!due || (state.stroke && isCostly())) return;
    due = false;
    react();
  };
  watch(keys, () => {
    due = true;
    reactIfDue();
  });
  watch(["stroke"], reactIfDue);
}

/** Calls `react` when another board has come up, and not when the same one is painted. */
export function watchForNewBoard(react) {
  let last = null;
  watch(["board"], () => {
    if (state.board === last) return;
    last = state.board;
    react();
  });
}

/** Each key that is named counts as changed, since a board is painted in place. */
export function update(given) {
  const changes = PROBLEM.some((key) => key in given) ? { ...OUTDATED_BY_A_CHANGE, ...given } : given;
  Object.assign(state, changes);
  for (const { keys, react } of watchers) {
    if (keys.some((key) => key in changes)) react();
  }
}

/** Puts up another board, and drops whatever spoke of the last one. */
export function replaceProblem(problem) {
  // On a fine board, the first thing that people do is look around.
  const tool = problem.board.kinds.length > MAX_CELLS_TO_PAINT ? "pan" : "wall";
  update({ ...BLANK_PROBLEM, ...BLANK_REMARKS, ...BLANK_VIEW, tool, comparing: false, ...problem });
}
