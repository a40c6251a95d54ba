// Mouse, pen and touch on the board: paint, drag, pan, and pinch or scroll to zoom.

import { samePoint } from "../problem/board.js";
import { cellsBetween, markerAt, moveMarker, paint, useTool } from "../problem/editing.js";
import { state, update, watch } from "../state.js";
import { LEAST_MARKER } from "./scene.js";
import { canvas, pan, view, zoom } from "./stage.js";

const TAP_SLACK = 6; // pixels that a finger may slip and still not be dragging
const PIXELS_PER_WHEEL_LINE = 30;

const pressed = new Map(); // where each pointer that is down was last seen
// { cell, marker or brush }, or {} for a pan. A finger's is null at first, in case a second one follows.
let drag = null;

function spotOf(event) {
  const { left, top } = canvas.getBoundingClientRect();
  return [event.clientX - left, event.clientY - top];
}

const distance = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]);

/** On a fine board a marker is drawn larger than its cell, and all of it can be picked up. */
function cellUnder(spot) {
  const under = (cell) => distance(view.centreOf(cell), spot) <= LEAST_MARKER * 0.4;
  return [state.start, ...state.goals, ...state.via].find(under) ?? view.cellAt(spot);
}

function beginDrag(spot) {
  const cell = cellUnder(spot);
  return state.board.holds(cell) ? { cell, ...useTool(cell) } : {};
}

function carryOn(from, to) {
  if (!drag.marker && !drag.brush) return pan(to[0] - from[0], to[1] - from[1]);
  const cell = drag.marker ? state.board.nearest(view.cellAt(to)) : view.cellAt(to);
  if (samePoint(cell, drag.cell)) return;
  if (drag.marker) moveMarker(drag.marker, cell);
  else paint(cellsBetween(drag.cell, cell), drag.brush);
  drag.cell = cell;
}

function pinch(still, from, to) {
  pan((to[0] - from[0]) / 2, (to[1] - from[1]) / 2);
  const middle = [(still[0] + to[0]) / 2, (still[1] + to[1]) / 2];
  zoom(Math.max(distance(still, to), 1) / Math.max(distance(still, from), 1), middle);
}

function onDown(event) {
  canvas.setPointerCapture(event.pointerId);
  pressed.set(event.pointerId, spotOf(event));
  update({ cursor: null });
  if (pressed.size > 1 || event.button !== 0) drag = {};
  else drag = event.pointerType === "touch" ? null : beginDrag(spotOf(event));
}

function onMove(event) {
  const [from, to] = [pressed.get(event.pointerId), spotOf(event)];
  if (!from) {
    canvas.classList.toggle("grabs", state.tool === "pan" || Boolean(markerAt(cellUnder(to))));
    return;
  }
  if (!drag && distance(from, to) < TAP_SLACK) return;
  drag ??= beginDrag(from);
  const other = [...pressed].find(([id]) => id !== event.pointerId);
  if (other) pinch(other[1], from, to);
  else carryOn(from, to);
  pressed.set(event.pointerId, to);
}

function onUp(event) {
  if (pressed.delete(event.pointerId) && !drag && event.type === "pointerup") beginDrag(spotOf(event));
}

function onWheel(event) {
  event.preventDefault();
  const pixels = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : PIXELS_PER_WHEEL_LINE);
  // A pinch on a touchpad arrives as small turns of the wheel with Ctrl held.
  zoom(Math.exp(-pixels * (event.ctrlKey ? 0.01 : 0.002)), spotOf(event));
}

export function setUpPointer() {
  canvas.addEventListener("pointerdown", onDown);
  canvas.addEventListener("pointermove", onMove);
  canvas.addEventListener("pointerup", onUp);
  canvas.addEventListener("pointercancel", onUp);
  canvas.addEventListener("wheel", onWheel, { passive: false });
  canvas.addEventListener("contextmenu", (event) => event.preventDefault());
  watch(["example"], () => pressed.clear()); // another board has come up under the pointer
}
