// The board by keyboard: a cursor that does what the pointer does, and says where it is.

import { byId } from "../dom.js";
import { cellWords } from "../problem/describing.js";
import { markerAt, markers, moveMarker, nameOf } from "../problem/markers.js";
import { erase, useTool } from "../problem/tools.js";
import { state, update, watch } from "../state.js";
import { ZOOM_STEP, canvas, fit, view, zoom } from "./stage.js";

const ARROWS = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };
const LONG_STEP = 10;

let held = null; // the marker that moves with the cursor

const firstCell = () => markers()[0]?.cell ?? [0, 0];

function step([down, across], length) {
  const cursor = state.board.nearest([state.cursor[0] + down * length, state.cursor[1] + across * length]);
  view.reveal(cursor);
  update({ cursor });
  if (held) moveMarker(held, cursor);
}

/** All the steps between lifting a marker and dropping it are one stroke. */
function hold(marker) {
  if (held || marker) update({ stroke: (held = marker) });
}

function press() {
  const drag = held ? null : useTool(state.cursor);
  drag?.end?.(state.cursor);
  hold(drag?.marker ?? null);
}

function eraseHere() {
  hold(null);
  erase(state.cursor);
}

function letGo() {
  hold(null);
  update({ anchor: null });
}

function bring(part) {
  const marker = markers().find((each) => each.part === part);
  if (marker) moveMarker(marker, state.cursor);
}

const KEYS = {
  " ": press,
  enter: press,
  escape: letGo,
  delete: eraseHere,
  backspace: eraseHere,
  s: () => bring("starts"),
  g: () => bring("goals"),
  "+": () => zoom(ZOOM_STEP, view.centreOf(state.cursor)),
  "=": () => KEYS["+"](),
  "-": () => zoom(1 / ZOOM_STEP, view.centreOf(state.cursor)),
  0: fit,
};

function describeCursor() {
  const [words, marker] = [[cellWords(state, state.cursor)], held ?? markerAt(state.cursor)];
  if (marker && (held || marker.sign !== "key")) words.push(`${held ? "carrying the " : ""}${nameOf(marker)}`);
  byId("cursor-words").textContent = words.join(", ");
}

function onKey(event) {
  const [arrow, action] = [ARROWS[event.key], KEYS[event.key.toLowerCase()]];
  if (event.ctrlKey || event.metaKey || event.altKey || !(arrow || action)) return;
  event.preventDefault();
  if (!state.cursor) update({ cursor: firstCell() });
  if (arrow) step(arrow, event.shiftKey ? LONG_STEP : 1);
  else action();
  describeCursor();
}

export function setUpKeyboard() {
  let left = null; // where the cursor was when the focus went, as it must to change tools
  canvas.addEventListener("keydown", onKey);
  canvas.addEventListener("focus", () => {
    if (!canvas.matches(":focus-visible")) return;
    update({ cursor: state.board.nearest(left ?? firstCell()) });
    describeCursor();
  });
  canvas.addEventListener("blur", () => {
    left = state.cursor;
    update({ cursor: null });
  });
  watch(["cursor"], () => {
    byId("keys").classList.toggle("shown", Boolean(state.cursor));
    if (!state.cursor) hold(null);
  });
}
