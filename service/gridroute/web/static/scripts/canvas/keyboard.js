// The board by keyboard: a cursor that does what the pointer does, and says where it is.

import { byId } from "../dom.js";
import { erase, markerAt, moveMarker, useTool } from "../problem/editing.js";
import { state, update, watch } from "../state.js";
import { ZOOM_STEP, canvas, fit, view, zoom } from "./stage.js";

const ARROWS = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };
const LONG_STEP = 10;
const MARKER_NAMES = { start: "start", goals: "goal", via: "waypoint" };

let held = null; // the marker that moves with the cursor

function step([down, across], length) {
  const cursor = state.board.nearest([state.cursor[0] + down * length, state.cursor[1] + across * length]);
  view.reveal(cursor);
  update({ cursor });
  if (held) moveMarker(held, cursor);
}

function press() {
  const adding = !markerAt(state.cursor);
  const marker = held ? null : useTool(state.cursor).marker;
  held = adding ? null : marker;
}

function eraseHere() {
  held = null;
  erase(state.cursor);
}

const KEYS = {
  " ": press,
  enter: press,
  escape: () => (held = null),
  delete: eraseHere,
  backspace: eraseHere,
  s: () => moveMarker({ list: "start" }, state.cursor),
  g: () => moveMarker({ list: "goals", position: 0 }, state.cursor),
  "+": () => zoom(ZOOM_STEP, view.centreOf(state.cursor)),
  "=": () => KEYS["+"](),
  "-": () => zoom(1 / ZOOM_STEP, view.centreOf(state.cursor)),
  0: fit,
};

function describeCursor() {
  const { board, cursor } = state;
  const [cell, marker] = [board.cellAt(board.index(cursor)), held ?? markerAt(cursor)];
  const words = [`Row ${cursor[0]}, column ${cursor[1]}: ${typeof cell === "string" ? cell : `weight ${cell.weight}`}`];
  if (marker) words.push(`${held ? "carrying the " : ""}${MARKER_NAMES[marker.list]}`);
  byId("cursor-words").textContent = words.join(", ");
}

function onKey(event) {
  const [arrow, action] = [ARROWS[event.key], KEYS[event.key.toLowerCase()]];
  if (event.ctrlKey || event.metaKey || event.altKey || !(arrow || action)) return;
  event.preventDefault();
  if (!state.cursor) update({ cursor: state.start });
  if (arrow) step(arrow, event.shiftKey ? LONG_STEP : 1);
  else action();
  describeCursor();
}

export function setUpKeyboard() {
  let left = null; // where the cursor was when the focus went, as it must to change tools
  canvas.addEventListener("keydown", onKey);
  canvas.addEventListener("focus", () => {
    if (!canvas.matches(":focus-visible")) return;
    update({ cursor: state.board.nearest(left ?? state.start) });
    describeCursor();
  });
  canvas.addEventListener("blur", () => {
    left = state.cursor;
    update({ cursor: null });
  });
  watch(["cursor"], () => {
    byId("keys").classList.toggle("shown", Boolean(state.cursor));
    if (!state.cursor) held = null;
  });
}
