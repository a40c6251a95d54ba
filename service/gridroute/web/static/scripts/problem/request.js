// The problem on the page, as the body of POST /v1/solve or, for a fleet, of POST /v1/fleet.

import { boardToJson, storedBoardToJson } from "./board-json.js";
import { metresOf } from "./metres.js";
import { PARTS, PART_NAMES, isFleet, isInUse } from "./parts.js";
import { SETTINGS, applies, settingsToJson } from "./settings.js";

export const routeFor = (request) => (request.agents ? "v1/fleet" : "v1/solve");

function partToJson(name, items) {
  const { write = () => items.length && { [name]: items } } = PARTS[name];
  return write(items);
}

/** The page holds a pose as a cell and a yaw. This joins the two again. */
function withPoses({ start_yaw: startYaw, goal_yaw: goalYaw, ...fields }, board) {
  for (const [end, yaw] of Object.entries({ start: startYaw, goal: goalYaw })) {
    if (yaw !== undefined && fields[end] && board.placement) fields[end] = { ...metresOf(board, fields[end]), yaw };
  }
  return fields.agents ? { ...fields, agents: fields.agents.map((agent) => withPoses(agent, board)) } : fields;
}

/** A lone `goal` snaps to a cell that can be reached, and one of `goals` to the nearest. */
function withGoalListed({ goal_as_list: isListed, ...fields }) {
  const { goal, ...others } = fields;
  return isListed && goal ? { ...others, goals: [goal] } : fields;
}

function settingsOf({ board, settings }, isWanted) {
  // On a board with weights, the API wants to be told that a break is free. The page's empty field says so, in grey.
  const told = settings["rules/max_breaks"] && (board.weights || board.terrain) ? { "rules/break_cost": 0 } : {};
  const all = { ...told, ...settings };
  const paths = SETTINGS.filter((each) => each.path in all && isWanted(each)).map(({ path }) => path);
  return settingsToJson(Object.fromEntries(paths.map((path) => [path, all[path]])));
}

/** `withSetAside` adds what a fleet leaves out. That is for a link, and is no request that the API would take. */
export function requestOf(problem, { withSetAside = false } = {}) {
  const { board } = problem;
  const terrain = [...problem.terrain].filter(([name]) => board.terrainNames.includes(name));
  const parts = PART_NAMES.filter((name) => withSetAside || isInUse(name, problem));
  const fields = Object.assign(
    board.stored?.id || board.base ? storedBoardToJson(board) : boardToJson(board),
    terrain.length && { terrain: Object.fromEntries(terrain) },
    ...parts.map((name) => partToJson(name, problem[name])),
    settingsOf(problem, (setting) => withSetAside || applies(setting, isFleet(problem))),
  );
  return withPoses(withGoalListed(fields), board);
}

export const including = (request, ...extras) => ({ ...request, include: [...(request.include ?? []), ...extras] });
