// Mouse, pen and touch on the board: paint, drag, pan, and pinch or scroll to zoom.
// A finger that goes up or down is left to scroll the page, unless it began on a marker or rested first.

import { samePoint } from "../problem/board.js";
import { markerAt, markers } from "../problem/markers.js";
import { useTool } from "../problem/tools.js";
import { state, update, watchForNewBoard } from "../state.js";
import { MIN_MARKER } from "./scene.js";
import { canvas, pan, view, zoom } from "./stage.js";

const TAP_SLACK = 6; // pixels that a finger may slip and still not be dragging
const REST_MS = 350;
const PIXELS_PER_WHEEL_LINE = 30;
const [PAN, SCROLL] = [{}, {}];

const pressed = new Map(); // where each pointer that is down was last seen
// A tool's drag with the `cell` that it has reached, PAN or SCROLL. A finger's is null until it shows what it means.
let drag = null;
let resting = null; // the timer of such a finger

function spotOf(event) {
  const { left, top } = canvas.getBoundingClientRect();
  return [event.clientX - left, event.clientY - top];
}

const distance = (a, b) => Math.hypot(a[0] - b[0], a[1] - b[1]);

/** On a fine board a marker is drawn larger than its cell, and all of it can be picked up. */
function cellUnder(spot) {
  const cell = view.cellAt(spot);
  const isUnder = (marker) => distance(view.centreOf(marker.cell), spot) <= MIN_MARKER * 0.4;
  return (markerAt(cell) ?? markers().find(isUnder))?.cell ?? cell;
}

function showCell(cell) {
  const hover = cell && state.board.holds(cell) ? cell : null;
  if (String(hover) !== String(state.hover)) update({ hover });
}

function begin(spot) {
  const cell = cellUnder(spot);
  clearTimeout(resting);
  showCell(cell);
  update({ stroke: {} });
  const used = state.board.holds(cell) && useTool(cell);
  drag = used ? { ...used, cell } : PAN;
}

function finish() {
  clearTimeout(resting);
  drag = pressed.size ? PAN : null;
  if (state.stroke) update({ stroke: null });
}

function carryOn(from, to) {
  if (drag === PAN) return pan(to[0] - from[0], to[1] - from[1]);
  const cell = view.cellAt(to);
  if (samePoint(cell, drag.cell)) return;
  drag.move?.(drag.cell, cell);
  drag.cell = cell;
  showCell(cell);
}

function pinch(still, from, to) {
  pan((to[0] - from[0]) / 2, (to[1] - from[1]) / 2);
  const middle = [(still[0] + to[0]) / 2, (still[1] + to[1]) / 2];
  zoom(Math.max(distance(still, to), 1) / Math.max(distance(still, from), 1), middle);
}

function onDown(event) {
  const spot = spotOf(event);
  canvas.setPointerCapture(event.pointerId);
  pressed.set(event.pointerId, spot);
  update({ cursor: null });
  clearTimeout(resting);
  if (pressed.size > 1 || event.button !== 0) drag = PAN;
  else if (event.pointerType !== "touch") begin(spot);
  else [drag, resting] = [null, setTimeout(begin, REST_MS, spot)];
}

/** With the whole board in sight there is nothing to pan to, so the Pan tool scrolls as well. */
function meansToScroll(from, to) {
  const pans = state.tool === "pan" && view.scale > view.fittedScale;
  return Math.abs(to[1] - from[1]) > Math.abs(to[0] - from[0]) && !pans && !markerAt(cellUnder(from));
}

function onMove(event) {
  const [from, to] = [pressed.get(event.pointerId), spotOf(event)];
  if (!from) {
    canvas.classList.toggle("grabs", state.tool === "pan" || Boolean(markerAt(cellUnder(to))));
    return showCell(view.cellAt(to));
  }
  if (!drag && distance(from, to) < TAP_SLACK) return;
  clearTimeout(resting);
  if (!drag && meansToScroll(from, to)) drag = SCROLL;
  if (!drag) begin(from);
  const other = [...pressed].find(([id]) => id !== event.pointerId);
  if (other) pinch(other[1], from, to);
  else if (drag !== SCROLL) carryOn(from, to);
  pressed.set(event.pointerId, to);
}

function onUp(event) {
  if (!pressed.delete(event.pointerId)) return;
  if (event.type === "pointerup") {
    if (!drag) begin(spotOf(event));
    drag.end?.(drag.cell);
  }
  finish();
}

function onWheel(event) {
  event.preventDefault();
  const pixels = event.deltaY * (event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : PIXELS_PER_WHEEL_LINE);
  // A pinch on a touchpad arrives as small turns of the wheel with Ctrl held.
  zoom(Math.exp(-pixels * (event.ctrlKey ? 0.01 : 0.002)), spotOf(event));
}

/** The style sheet lets the browser scroll. Only a touch event can take that back once the finger is down. */
function onTouchMove(event) {
  if (drag && drag !== SCROLL && event.cancelable) event.preventDefault();
}

export function setUpPointer() {
  canvas.addEventListener("pointerdown", onDown);
  canvas.addEventListener("pointermove", onMove);
  canvas.addEventListener("pointerup", onUp);
  canvas.addEventListener("pointercancel", onUp);
  canvas.addEventListener("pointerleave", (event) => event.pointerType === "touch" || showCell(null));
  canvas.addEventListener("touchmove", onTouchMove, { passive: false });
  canvas.addEventListener("wheel", onWheel, { passive: false });
  canvas.addEventListener("contextmenu", (event) => event.preventDefault());
  watchForNewBoard(() => {
    pressed.clear();
    finish();
  });
}
