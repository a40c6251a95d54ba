// What each terrain means to this route, and what each link costs. A list shows only if the problem has any.

import { terrainColour } from "../canvas/tones.js";
import { byId, counted, element } from "../dom.js";
import { removeMarker } from "../problem/markers.js";
import { isFleet } from "../problem/parts.js";
import { readTerrainChange } from "../problem/typing.js";
import { PROBLEM, state, watchBetweenStrokes } from "../state.js";
import { Field } from "./field.js";
import { bound } from "./form.js";

const MAX_LINKS_LISTED = 30;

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

function linkFields(position) {
  const name = `Link ${position + 1}`;
  const part = (key, shape) => {
    const field = new Field({ path: `links/${position}/${key}`, ...shape });
    const changesFor = (value) => ({ links: state.links.with(position, { ...state.links[position], [key]: value }) });
    return bound(field, () => field.show(state.links[position][key]), changesFor);
  };
  const onclick = () => removeMarker({ part: "links", position });
  return [
    ...part("cost", { label: `${name} cost`, type: "number", least: 0, usual: "as a step" }),
    ...part("both_ways", { label: "Both ways", type: "boolean", usual: "false" }),
    element("button", { type: "button", ariaLabel: `Remove ${name.toLowerCase()}`, onclick }, "×"),
  ];
}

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

export function setUpLists() {
  keepList("terrains", () => state.board.terrainNames, terrainField);
  keepList("links", () => (isFleet(state) ? [] : [...state.links.keys()].slice(0, MAX_LINKS_LISTED)), linkFields);
  watchBetweenStrokes(["links"], () => {
    const more = state.links.length - MAX_LINKS_LISTED;
    byId("more-links").textContent = more > 0 ? `And ${counted(more, "more link")}.` : "";
  });
}
