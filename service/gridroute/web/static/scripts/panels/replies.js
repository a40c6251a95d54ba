// An answer in words. It is { reply, route } for one agent, and { reply, plan } for a fleet.

import { counted, figure } from "../dom.js";
import { unitOf } from "../problem/metres.js";

const MAX_NUMBERS_LISTED = 15;
const REASONS = {
  "goal-blocked": "No goal can be entered under these rules.",
  "no-route": "Nothing leads from the start to a goal under these rules.",
};

/** The API counts from 0, and the markers from 1. */
function numbers(positions) {
  const listed = positions.slice(0, MAX_NUMBERS_LISTED).map((position) => position + 1);
  return listed.join(", ") + (positions.length > listed.length ? " and more" : "");
}

const named = (noun, positions) => `${noun}${positions.length > 1 ? "s" : ""} ${numbers(positions)}`;

export const costWords = ({ reply, plan }) => (reply.cost === null ? (plan ? "No plan" : "No route") : figure(reply.cost));

export function headingFor(answer) {
  if (answer?.plan) return answer.reply.optimal ? "Cheapest plan" : "Best plan found";
  if (answer?.reply.status === "partial") return "Cost to the nearest cell";
  return answer && !answer.reply.optimal ? "Cost of this route" : "Cheapest route";
}

function onRoute(reply, board) {
  const { reason, blocked_via: blocked, visit_order: order, smooth, snapped, keys } = reply;
  return [
    blocked && `${named("Waypoint", blocked)} cannot be entered under these rules.`,
    !(blocked && reason === "no-route") && REASONS[reason],
    order?.length > 1 && `The best order is ${numbers(order)}.`,
    keys?.length && `It picks up ${named("key", keys)}.`,
    snapped?.length && `${counted(snapped.length, "point")} snapped to the nearest cell with room.`,
    smooth?.points.length && `The smooth line is ${figure(smooth.length)} ${unitOf(board)} long.`,
    `${reply.algorithm} explored ${counted(reply.explored_states, "state")}.`,
    "claimed_cost" in reply && `It is not exact, and claims ${figure(reply.claimed_cost)}.`,
  ];
}

function onPlan({ cost, paths, makespan, optimal, lower_bound: bound, blocked_agents: blocked }) {
  if (blocked?.length) return [`${named("Robot", blocked)} would have no route even alone.`];
  if (cost === null) return ["Each robot has a route alone, but it is proved that they cannot all get past one another."];
  return [
    `${counted(paths.length, "robot")}, ${counted(makespan, "tick")}, no collision.`,
    optimal ? "It is proved to be the cheapest." : `It is not proved to be the cheapest, but no plan costs less than ${figure(bound)}.`,
  ];
}

export const wordsOn = ({ reply, plan }, board) => (plan ? onPlan(reply) : onRoute(reply, board)).filter(Boolean).join("\n");
