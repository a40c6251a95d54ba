// The parts of a problem that lie on the board. Opening and writing a request, markers, resizing, undo, reloading and
// what a fleet sets aside all go by this table, so a new part is one entry here, a tool in tools.js and a sign.
//
// A part is a list of items. An item is a cell or, if the part has `ends`, an object with a cell under each of those keys.
//   noun      what one item is called
//   fleet     whether it is a fleet's. The others are a single route's
//   fields    the request's fields that it is read from. By default, the one of its own name
//   read      from the request and the board's marks to its items. By default, that field
//   write     from its items to the request's fields. By default, that field unless it is empty
//   required  whether its last item has to stay
//   unless    a setting that stands in its place
//   signs     what to draw on each end

export const PARTS = {
  starts: {
    noun: "start",
    fields: ["start"],
    read: ({ start }, { startMarks }) => (start ? [start] : startMarks.length ? startMarks : [[0, 0]]),
    write: ([start]) => ({ start }),
    required: true,
    unless: "starts",
    signs: ["start"],
  },
  goals: {
    noun: "goal",
    fields: ["goal", "goals"],
    read: ({ goal, goals }, { board, goalMarks }) =>
      goals ?? (goal ? [goal] : goalMarks.length ? goalMarks : [[board.rows - 1, board.cols - 1]]),
    write: (goals) => (goals.length === 1 ? { goal: goals[0] } : { goals }),
    required: true,
    signs: ["goal"],
  },
  via: { noun: "waypoint", signs: ["waypoint"] },
  links: { noun: "link", ends: ["from", "to"], signs: ["link", "link"] },
  agents: { noun: "robot", fleet: true, ends: ["start", "goal"], signs: ["robot", "dock"] },
};

export const PART_NAMES = Object.keys(PARTS);

/** The request's fields that belong to some part. */
export const PART_FIELDS = PART_NAMES.flatMap((name) => PARTS[name].fields ?? name);

export const isFleet = (problem) => problem.agents.length > 0;

/** A part that is not in use is kept, but is neither drawn nor sent. */
export function isInUse(name, problem) {
  const { fleet = false, unless } = PARTS[name];
  return fleet === isFleet(problem) && !(unless in problem.settings);
}

export const partsInUse = (problem) => PART_NAMES.filter((name) => isInUse(name, problem));

export const cellsOf = (name, item) => PARTS[name].ends?.map((end) => item[end]) ?? [item];

/** The item with `move(cell)` in place of each of its cells. */
export function movedItem(name, item, move) {
  const { ends } = PARTS[name];
  return ends ? { ...item, ...Object.fromEntries(ends.map((end) => [end, move(item?.[end])])) } : move(item);
}

/** Every part, carried to another board. What falls off it is dropped, or moved to its edge if it is required. */
export function partsOn(board, problem, move = (cell) => cell) {
  const carried = (name) => {
    const items = problem[name].map((item) => movedItem(name, item, move));
    if (PARTS[name].required) return items.map((item) => movedItem(name, item, (cell) => board.nearest(cell)));
    return items.filter((item) => cellsOf(name, item).every((cell) => board.holds(cell)));
  };
  return Object.fromEntries(PART_NAMES.map((name) => [name, carried(name)]));
}
