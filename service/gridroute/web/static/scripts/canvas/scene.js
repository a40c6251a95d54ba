// Draws a board with its route and signs, for the stage and for each compared algorithm.

import { HEADINGS } from "../problem/cell.js";
import { markers } from "../problem/markers.js";
import { PARTS, isFleet } from "../problem/parts.js";
import { placeAt } from "../problem/route.js";
import { drawArc, drawFootprint, drawLinks, drawPlan, drawRoute } from "./lines.js";
import { drawSign } from "./signs.js";

export const MIN_MARKER = 24;
const MIN_SIGN = 16;
const BADGE = 0.7; // of a marker's width
const CORNERS = [[1, 1], [-1, 1], [1, -1]]; // where a cell's second, third and fourth signs go

/** The canvas's pen, on a clean sheet that is sharp on this screen and measured in CSS pixels. */
export function freshPen(canvas, width, height) {
  const size = { width: Math.round(width * devicePixelRatio), height: Math.round(height * devicePixelRatio) };
  if (canvas.width !== size.width || canvas.height !== size.height) Object.assign(canvas, size);
  const pen = canvas.getContext("2d");
  pen.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
  pen.clearRect(0, 0, width + 1, height + 1);
  return pen;
}

/** A function that draws a sign on a cell, unless it is out of sight or would only cover its like. */
function signer(pen, view) {
  const taken = new Set();
  return (name, cell, least, detail, place = 0) => {
    const [[x, y], side] = [view.centreOf(cell), Math.max(view.scale, least)];
    if (x < -side || y < -side || x > view.width + side || y > view.height + side) return;
    const key = `${name} ${cell.map((at) => Math.floor((at * view.scale) / side + 0.5))} ${detail}`;
    if (taken.has(key)) return;
    taken.add(key);
    if (!place) return drawSign(pen, name, [x, y], side, detail);
    const [across, down] = CORNERS[place - 1].map((way) => way * Math.max(side, MIN_MARKER) * 0.4);
    drawSign(pen, name, [x + across, y + down], Math.max(side * BADGE, MIN_SIGN), detail);
  };
}

/** A sign whose cell already has one is shown at a corner, so that none hides another. */
function drawEvents(scene, sign) {
  const { route, playhead } = scene;
  const signsOn = new Map(markers(scene).map(({ cell }) => [String(cell), ["marker"]]));
  const events = { broken: route.breaks, wait: route.waits, stop: route.stops.map((cell) => ({ cell, tick: 0 })) };
  for (const [name, all] of Object.entries(events)) {
    for (const { cell, tick } of all) {
      const names = signsOn.get(String(cell)) ?? [];
      if (!names.includes(name)) names.push(name);
      signsOn.set(String(cell), names);
      if (!(playhead?.tick < tick)) sign(name, cell, MIN_SIGN, undefined, names.indexOf(name));
    }
  }
}

/** Each is numbered, but for a start or a goal, which shows its heading. A robot is where the plan has it. */
function drawMarkers(scene, sign) {
  const { settings, plan, playhead } = scene;
  for (const { cell, part, position, sign: name } of markers(scene).toReversed()) {
    const { ends, required } = PARTS[part];
    const place = name === "robot" && playhead && plan?.[position] ? placeAt(plan[position].path, playhead.tick) : cell;
    sign(name, place, ends ? MIN_SIGN : MIN_MARKER, required ? settings[`${name}_heading`] : position + 1);
  }
}

function drawTrip(pen, view, scene, sign) {
  const { starts, links, settings, route, playhead } = scene;
  drawLinks(pen, view, links);
  if (route) drawRoute(pen, view, route, playhead);
  drawMarkers(scene, sign);
  const agent = route && playhead ? route.path[playhead.tick] : null;
  drawFootprint(pen, view, agent ?? route?.path[0] ?? starts[0], settings);
  if (agent) sign("agent", agent, MIN_MARKER, HEADINGS.indexOf(playhead.action?.heading));
  if (route) drawEvents(scene, sign);
}

function drawFleet(pen, view, scene, sign) {
  drawPlan(pen, view, scene.plan ?? [], scene.playhead);
  drawMarkers(scene, sign);
}

export function drawScene(pen, view, cellPainter, scene) {
  const { faults = [], anchor, hover, cursor } = scene;
  const sign = signer(pen, view);
  cellPainter.draw(pen, view, scene);
  (isFleet(scene) ? drawFleet : drawTrip)(pen, view, scene, sign);
  for (const cell of faults) sign("fault", cell, MIN_MARKER);
  if (anchor && (cursor ?? hover)) drawArc(pen, view, anchor, cursor ?? hover);
  if (anchor) sign("stop", anchor, MIN_SIGN);
  if (cursor) sign("cursor", cursor, 8);
}
