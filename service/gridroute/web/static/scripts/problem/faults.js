// A refusal in the page's own terms: its labels in place of the API's names, and the fields and cells to mark.

import { PARTS } from "./parts.js";
import { SETTINGS, nameOfSetting } from "./settings.js";

// A name as the API writes it: a path, words joined by underscores, or one of the few plain words that read as jargon.
const NAME =
  /`?\b(?:rules[./][a-z_./]*[a-z]|[a-z]+(?:_[a-z]+)+|(?:a )?snap|via|smooth|clearance|closures|locks|(?<=with )(?:cycle|slope))\b`?/g;
const WORDS = { via: "a waypoint", closures: "a gate", locks: "a key" };
const ITEM = /\b(closures|locks)[/[](\d+)\]?(?:\/\w+)*/g;

/** The name of an object, such as the clearance, stands for its first part. */
function settingNamed(written) {
  const name = written.replace(/`|^a /g, "").replaceAll(".", "/");
  return SETTINGS.find(({ path }) => [name, `rules/${name}`].some((each) => `${path}/`.startsWith(`${each}/`)));
}

function labelFor(written) {
  const setting = settingNamed(written);
  return setting ? nameOfSetting(setting) : (WORDS[written.replaceAll("`", "")] ?? written);
}

/** The API counts agents from 0, and the markers count robots from 1. */
function ofRobots(detail) {
  const renumbered = (numbers) => numbers.replace(/\d+/g, (position) => Number(position) + 1);
  const named = /\bagent(s?)\b( \d+(?: and \d+)?)?/gi;
  return detail.replace(named, (_, plural, numbers = "") => `robot${plural}${renumbered(numbers)}`);
}

/** "Gate 5" for closures/4/until or closures[4]. */
const itemNamed = (_, part, position) => `${PARTS[part].noun} ${Number(position) + 1}`;

function reworded(detail, request) {
  const quoted = detail.startsWith("closures/") ? detail.replace(/(?<= )(from|until|every)\b(?! \d)/g, "“$1”") : detail;
  const text = (request.agents ? ofRobots(quoted) : quoted).replace(ITEM, itemNamed).replace(NAME, labelFor);
  return text.replace(/^(a waypoint|a gate|a key|robot|gate|key)/, (words) => words[0].toUpperCase() + words.slice(1));
}

const isPoint = (value) => Array.isArray(value) && value.length === 2 && value.every(Number.isInteger);
const pointsIn = (value) => (isPoint(value) ? [value] : value instanceof Object ? Object.values(value).flatMap(pointsIn) : []);

function cellsAt(pointer, request) {
  const names = pointer.split("/").slice(1);
  if (names[0] === "rules") return [];
  if (names[0] === "board") return names.length === 3 ? [names.slice(1).map(Number)] : [];
  return names.length ? pointsIn(names.reduce((holder, name) => holder?.[name], request)) : [];
}

/** A field that the message only mentions is to blame if it is set, or if no other field is. */
export function explained(error, request, settings) {
  const pointers = error.pointers ?? [];
  const pointed = pointers.filter(Boolean).map((pointer) => pointer.slice(1));
  const mentioned = (error.message.match(NAME) ?? []).flatMap((written) => settingNamed(written)?.path ?? []);
  return {
    title: error.title,
    message: reworded(error.message, request),
    paths: [...pointed, ...mentioned.filter((path) => path in settings || !pointed.length)],
    cells: pointers.flatMap((pointer) => cellsAt(pointer, request)),
  };
}

/** The cells that a reply blames for there being no route. */
export function blockedCells(reply, { goal, goals = [goal], via, agents }) {
  if (agents) return (reply.blocked_agents ?? []).flatMap((position) => pointsIn(agents[position]));
  const waypoints = (reply.blocked_via ?? []).map((position) => via[position]);
  return pointsIn(reply.reason === "goal-blocked" ? [Array.isArray(goals) && goals, ...waypoints] : waypoints);
}
