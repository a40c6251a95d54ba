// Draws a board with its route and signs, for the stage and for each compared algorithm.

import { lineAlong } from "../problem/route.js";
import { HEADINGS } from "../problem/settings.js";
import { colours } from "./colours.js";
import { drawSign } from "./signs.js";

export const LEAST_MARKER = 24;
const LEAST_SIGN = 16;

/** The canvas's pen, on a clean sheet that is sharp on this screen and measured in CSS pixels. */
export function freshPen(canvas, width, height) {
  const size = { width: Math.round(width * devicePixelRatio), height: Math.round(height * devicePixelRatio) };
  if (canvas.width !== size.width || canvas.height !== size.height) Object.assign(canvas, size);
  const pen = canvas.getContext("2d");
  pen.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
  pen.clearRect(0, 0, width + 1, height + 1);
  return pen;
}

function drawLine(pen, view, line, turns, opacity) {
  pen.save();
  pen.transform(view.scale, 0, 0, view.scale, view.left, view.top);
  // A route that winds through a fine maze would hide it at full width, and be slow to draw.
  const width = Math.max(view.scale * 0.17, turns > 1000 ? 1 : 2.5) / view.scale;
  Object.assign(pen, { strokeStyle: colours.route, lineWidth: width, globalAlpha: opacity });
  Object.assign(pen, { lineCap: "round", lineJoin: "round" }).stroke(line);
  pen.restore();
}

/** A function that draws a sign on a cell, unless it is out of sight or would only cover its like. */
function signer(pen, view) {
  const taken = new Set();
  return (name, cell, least, detail) => {
    const [[x, y], side] = [view.centreOf(cell), Math.max(view.scale, least)];
    if (x < -side || y < -side || x > view.width + side || y > view.height + side) return;
    const place = `${name} ${cell.map((at) => Math.floor((at * view.scale) / side + 0.5))}`;
    if (taken.has(place)) return;
    taken.add(place);
    drawSign(pen, name, [x, y], side, detail);
  };
}

function drawRoute(pen, view, route, playhead, sign) {
  const now = playhead?.tick ?? Infinity;
  drawLine(pen, view, route.line, route.turns, playhead ? 0.25 : 1);
  if (playhead) drawLine(pen, view, lineAlong(route.path, now), route.turns, 1);
  for (const { cell, tick } of route.breaks) if (tick <= now) sign("broken", cell, LEAST_SIGN);
  for (const { cell, tick } of route.waits) if (tick <= now) sign("wait", cell, LEAST_SIGN);
  if (route.nearest) sign("nearest", route.nearest, LEAST_SIGN);
}

/** The square that an agent wider than a cell covers. */
function drawFootprint(pen, view, cell, size) {
  const [x, y] = view.centreOf(cell).map((middle) => middle - (Math.floor((size - 1) / 2) + 0.5) * view.scale);
  Object.assign(pen, { strokeStyle: colours.route, lineWidth: 1.5 });
  pen.strokeRect(x, y, size * view.scale, size * view.scale);
}

export function drawScene(pen, view, cellPainter, scene) {
  const { start, goals, via, settings, route, spread, playhead, faultyCells = [], cursor } = scene;
  const sign = signer(pen, view);
  cellPainter.draw(pen, view, spread);
  if (route) drawRoute(pen, view, route, playhead, sign);
  via.forEach((cell, position) => sign("waypoint", cell, LEAST_MARKER, position + 1));
  for (const cell of goals) sign("goal", cell, LEAST_MARKER);
  sign("start", start, LEAST_MARKER);

  const agent = route && playhead ? route.path[playhead.tick] : null;
  if (settings["rules/agent_size"] > 1) drawFootprint(pen, view, agent ?? start, settings["rules/agent_size"]);
  if (agent) sign("agent", agent, LEAST_MARKER, HEADINGS.indexOf(playhead.action?.heading));
  for (const cell of faultyCells) sign("fault", cell, LEAST_MARKER);
  if (cursor) sign("cursor", cursor, 8);
}
