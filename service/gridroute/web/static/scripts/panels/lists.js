// What each terrain means to this route, and the values of each link, gate, key and jump.
// A list shows only if the problem has any.

import { terrainColour } from "../canvas/tones.js";
import { byId, counted, element, figure } from "../dom.js";
import { sizeOf } from "../problem/areas.js";
import { jumpsOf, shapeOf, withJumps } from "../problem/jumps.js";
import { removeMarker } from "../problem/markers.js";
import { PARTS, isFleet, isInUse } from "../problem/parts.js";
import { readTerrainChange } from "../problem/typing.js";
import { PROBLEM, state, update, watchBetweenStrokes } from "../state.js";
import { Field } from "./field.js";
import { bound } from "./form.js";

const MAX_LISTED = 30;
const COST = { type: "number", least: 0, usual: "as a step" };
const FLAG = { type: "boolean", usual: "false" };
const TICK = { type: "integer", least: 0, most: 1_000_000_000 };

function terrainField(name) {
  const path = `terrain/${name.replaceAll("~", "~0").replaceAll("/", "~1")}`;
  const field = new Field({ path, label: name, usual: "as drawn" }, readTerrainChange);
  const swatch = element("span", { className: "swatch" });
  field.label.prepend(swatch);
  const refresh = () => {
    const change = state.terrain.get(name);
    field.show(change, undefined, String(change?.weight ?? change ?? ""));
    swatch.style.background = terrainColour(state.board, name);
  };
  return bound(field, refresh, (change) => {
    const terrain = new Map(state.terrain).set(name, change);
    if (change === undefined) terrain.delete(name);
    return { terrain };
  });
}

const removeButton = (name, onclick) =>
  element("button", { type: "button", ariaLabel: `Remove ${name.toLowerCase()}`, onclick }, "×");

/** A row for an item of a part. `shapes` are by the item's keys. One with a `short` label is read out by its full one. */
function itemFields(part, position, name, shapes) {
  const fields = Object.entries(shapes).flatMap(([key, { short, ...shape }]) => {
    const field = new Field({ path: `${part}/${position}/${key}`, ...shape });
    if (short) [field.label.textContent, field.control.ariaLabel] = [short, shape.label];
    const changesFor = (value) => ({ [part]: state[part].with(position, { ...state[part][position], [key]: value }) });
    return bound(field, () => field.show(state[part][position][key]), changesFor);
  });
  return [...fields, removeButton(name, () => removeMarker({ part, position }))];
}

function linkFields(position) {
  const name = `Link ${position + 1}`;
  return itemFields("links", position, name, {
    cost: { label: `${name} cost`, ...COST },
    both_ways: { label: "Both ways", ...FLAG },
  });
}

function gateFields(position) {
  const name = `Gate ${position + 1}`;
  return itemFields("closures", position, name, {
    from: { label: `${name} from`, ...TICK, usual: "0" },
    until: { label: `${name} until`, short: "until", ...TICK, usual: "never" },
    every: { label: `${name} every`, short: "every", ...TICK, least: 1, most: 10_000, usual: "once" },
  });
}

function keyFields(position) {
  const name = `Key ${position + 1}`;
  return itemFields("locks", position, name, { required: { label: `${name} is required`, ...FLAG } });
}

function otherRow(position) {
  const name = `Agent ${position + 1}`;
  return [element("p", {}, name), ...itemFields("avoid", position, name, {})];
}

function areaRow([part, size]) {
  const { noun, signs } = PARTS[part];
  return [element("p", {}, `The ${signs[0]} is any of ${counted(size, "cell")}.`), ...itemFields(part, 0, noun, {})];
}

function jumpFields(shape) {
  const [name, isMeant] = [`Jump ${shape}`, (jump) => shapeOf(jump) === shape];
  const field = new Field({ path: `jumps/${shape}`, label: `${name} cost`, ...COST });
  const refresh = () => {
    const costs = new Set(jumpsOf(state).filter(isMeant).map(({ cost }) => cost ?? undefined));
    if (costs.size > 1) field.show(undefined, "differs by way");
    else field.show(...costs);
  };
  const changesFor = (cost) => withJumps(state, jumpsOf(state).map((jump) => (isMeant(jump) ? { ...jump, cost } : jump)));
  const remove = () => update(withJumps(state, jumpsOf(state).filter((jump) => !isMeant(jump))));
  return [...bound(field, refresh, changesFor), removeButton(name, remove)];
}

const itemsOf = (part) => (isInUse(part, state) ? state[part] : []);
const positionsIn = (part) => () => [...itemsOf(part).keys()];

// By id, in the order of the page. Each of `keys()` gets the row that `row(key)` makes.
const LISTS = {
  areas: {
    heading: "Areas",
    keys: () => ["startArea", "goalArea"].flatMap((part) => itemsOf(part).map(({ cells }) => [part, sizeOf(cells, state.board)])),
    row: areaRow,
  },
  links: { heading: "Links", keys: positionsIn("links"), row: linkFields },
  closures: {
    heading: "Gates",
    about: "A gate is shut from one tick until another, and that can repeat.",
    keys: positionsIn("closures"),
    row: gateFields,
  },
  locks: {
    heading: "Keys",
    about: "A route must fetch a required key, even if it opens no door.",
    keys: positionsIn("locks"),
    row: keyFields,
  },
  jumps: {
    heading: "Jumps",
    about: "More rules can limit their number, or forbid walking.",
    keys: () => (isFleet(state) ? [] : [...new Set(jumpsOf(state).map(shapeOf))]),
    row: jumpFields,
  },
  avoid: { heading: "Agents to avoid", keys: positionsIn("avoid"), row: otherRow },
};

/** The fields are made again only when the keys change, so that one which is being typed in keeps the focus. */
function keepList(id, keysNow, partsFor) {
  let listed = "";
  watchBetweenStrokes(PROBLEM, () => {
    const keys = keysNow();
    if (JSON.stringify(keys) === listed) return;
    listed = JSON.stringify(keys);
    byId(id).hidden = !keys.length;
    byId(id).querySelector(".fields").replaceChildren(...keys.flatMap(partsFor));
  });
}

function addList(id, { heading, about = "", keys, row }) {
  const [title, more] = [element("h2", { id: `${id}-heading` }, heading), element("p", { id: `more-${id}`, className: "quiet" })];
  const parts = [title, element("p", { className: "quiet" }, about), element("div", { className: "fields" }), more];
  const section = element("section", { id, className: "card rules items", hidden: true }, ...parts);
  section.setAttribute("aria-labelledby", title.id);
  byId("side").append(section);
  keepList(id, () => keys().slice(0, MAX_LISTED), row);
  watchBetweenStrokes(PROBLEM, () => {
    const unlisted = keys().length - MAX_LISTED;
    more.textContent = unlisted > 0 ? `And ${figure(unlisted)} more.` : "";
  });
}

export function setUpLists() {
  keepList("terrains", () => state.board.terrainNames, terrainField);
  for (const [id, list] of Object.entries(LISTS)) addList(id, list);
}
