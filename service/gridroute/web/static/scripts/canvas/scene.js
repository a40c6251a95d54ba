// Draws a board with its route and signs, for the stage and for each compared algorithm.

import { HEADINGS } from "../problem/cell.js";
import { jumpsOf } from "../problem/jumps.js";
import { markers } from "../problem/markers.js";
import { PARTS, isFleet } from "../problem/parts.js";
import { placeAt } from "../problem/route.js";
import { drawAreas } from "./areas.js";
import { drawArc, drawFootprint, drawLinks, drawPlan, drawRoute, drawTrails } from "./lines.js";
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
    const [across, down] = CORNERS[(place - 1) % CORNERS.length].map((way) => way * Math.max(side, MIN_MARKER) * 0.4);
    drawSign(pen, name, [x + across, y + down], Math.max(side * BADGE, MIN_SIGN), detail);
  };
}

/** A function that gives each kind of sign on a cell its own place, so that none hides another. The first is the middle. */
function placer() {
  const namesOn = new Map();
  return (name, cell) => {
    const names = namesOn.get(String(cell)) ?? [];
    if (!names.includes(name)) names.push(name);
    namesOn.set(String(cell), names);
    return names.indexOf(name);
  };
}

function drawEvents(scene, sign, placeOf) {
  const { route, playhead } = scene;
  const events = { broken: route.breaks, wait: route.waits, stop: route.stops.map((cell) => ({ cell, tick: 0 })) };
  for (const [name, all] of Object.entries(events)) {
    for (const { cell, tick } of all) {
      const place = placeOf(name, cell);
      if (!(playhead?.tick < tick)) sign(name, cell, MIN_SIGN, undefined, place);
    }
  }
}

/** Each is numbered, but for a start or a goal, which shows its heading. */
function drawMarkers(scene, sign, placeOf) {
  const { settings, playhead } = scene;
  for (const { cell, part, position, sign: name } of markers(scene)) {
    const { ends, areas, required } = PARTS[part];
    if (areas) continue; // a key is drawn with its area
    const detail = required ? settings[`${name}_heading`] : position + 1;
    const isUnderWay = name === "robot" && playhead;
    if (!isUnderWay) sign(name, cell, ends ? MIN_SIGN : MIN_MARKER, detail, placeOf(name, cell));
  }
}

/** Each agent to avoid, where it is at the playhead. While nothing plays, where it begins. */
function drawOthers({ avoid, playhead }, sign) {
  avoid.forEach(({ path, start_tick: first = 0, stays = true }, position) => {
    const step = playhead ? playhead.tick - first : 0;
    if (step >= 0 && (stays || step < path.length)) sign("other", placeAt(path, step), MIN_SIGN, position + 1);
  });
}

/** Where a jump from this cell would land. */
function drawLandings(scene, [row, col], sign) {
  const cells = jumpsOf(scene).map(({ by: [down, across] }) => [row + down, col + across]);
  for (const cell of cells.filter((each) => scene.board.holds(each))) sign("landing", cell, MIN_SIGN);
}

function drawTrip(pen, view, scene, sign) {
  const { starts, links, settings, route, playhead } = scene;
  drawLinks(pen, view, links);
  drawTrails(pen, view, scene.avoid);
  if (route) drawRoute(pen, view, route, playhead);
  drawAreas(pen, view, scene, sign, ["start", "goal", "key"]);
  drawOthers(scene, sign);
  const placeOf = placer();
  drawMarkers(scene, sign, placeOf);
  const agent = route && playhead ? route.path[playhead.tick] : null;
  const standing = agent ?? route?.path[0] ?? starts[0];
  drawLandings(scene, standing, sign);
  drawFootprint(pen, view, standing, settings);
  if (agent) sign("agent", agent, MIN_MARKER, HEADINGS.indexOf(playhead.action?.heading));
  if (route) drawEvents(scene, sign, placeOf);
}

function drawFleet(pen, view, scene, sign) {
  const { agents, plan = [], playhead } = scene;
  drawPlan(pen, view, plan, playhead);
  drawMarkers(scene, sign, placer());
  plan.forEach(({ path }, position) => {
    const isOnFloor = playhead && (agents[position]?.stays !== false || playhead.tick <= path.length - 1);
    if (isOnFloor) sign("robot", placeAt(path, playhead.tick), MIN_SIGN, position + 1);
  });
}

export function drawScene(pen, view, cellPainter, scene) {
  const { faults = [], anchor, hover, cursor } = scene;
  const sign = signer(pen, view);
  cellPainter.draw(pen, view, scene);
  drawAreas(pen, view, scene, sign, ["gate", "door"]);
  (isFleet(scene) ? drawFleet : drawTrip)(pen, view, scene, sign);
  for (const cell of faults) sign("fault", cell, MIN_MARKER);
  if (anchor && (cursor ?? hover)) drawArc(pen, view, anchor, cursor ?? hover);
  if (anchor) sign("stop", anchor, MIN_SIGN);
  if (cursor) sign("cursor", cursor, 8);
}
