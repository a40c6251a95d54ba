// The lines over a board: a route, a fleet's paths, links, and the outline of an agent that is wider than a cell.

import { lineAlong } from "../problem/route.js";
import { colours, robotColour } from "./colours.js";

const MAX_ARCS = 1000;
const MAX_TRAILS = 40;

/** `line` is in cells, and `width` in pixels. */
function drawLine(pen, view, line, colour, width, opacity = 1) {
  pen.save();
  pen.transform(view.scale, 0, 0, view.scale, view.left, view.top);
  Object.assign(pen, { strokeStyle: colour, lineWidth: width / view.scale, globalAlpha: opacity });
  Object.assign(pen, { lineCap: "round", lineJoin: "round" }).stroke(line);
  pen.restore();
}

/** Dashed. Both ways between two cells take the same arc, so a `directed` one has its arrowhead just past half way. */
export function drawArc(pen, view, from, to, { colour = colours.ink, width = 1.5, directed = true } = {}) {
  const [[x0, y0], [x1, y1]] = [from, to].map((cell) => view.centreOf(cell));
  const bow = x1 > x0 || (x1 === x0 && y1 > y0) ? 0.25 : -0.25;
  const [x, y, across, down] = [(x0 + x1) / 2, (y0 + y1) / 2, (y1 - y0) * bow, (x0 - x1) * bow];
  pen.save();
  Object.assign(pen, { strokeStyle: colour, lineWidth: width, lineCap: "round", lineJoin: "round" });
  pen.setLineDash([width * 1.5, width * 2.5]);
  pen.stroke(new Path2D(`M${x0} ${y0}Q${x + across} ${y + down} ${x1} ${y1}`));
  pen.setLineDash([]);
  pen.translate(x + across / 2, y + down / 2);
  pen.rotate(Math.atan2(y1 - y0, x1 - x0));
  if (directed) pen.stroke(new Path2D("M4-6L11 0L4 6"));
  pen.restore();
}

export function drawLinks(pen, view, links) {
  if (links.length > MAX_ARCS) return;
  for (const link of links) drawArc(pen, view, link.from, link.to, { directed: !link.both_ways });
}

export function drawRoute(pen, view, route, playhead) {
  // A route that winds through a fine maze would hide it at full width, and be slow to draw.
  const width = Math.max(view.scale * 0.17, route.turns > 1000 ? 1 : 2.5);
  drawLine(pen, view, route.line, colours.route, width, playhead ? 0.25 : 1);
  if (playhead) drawLine(pen, view, lineAlong(route.path, playhead.tick), colours.route, width);
  const isUnderWay = playhead?.tick < route.path.length - 1;
  if (route.smoothLine) drawLine(pen, view, route.smoothLine, colours.broken, width, isUnderWay ? 0.25 : 1);
  for (const { from, cell, tick } of route.jumps.slice(0, MAX_ARCS)) {
    if (!(playhead?.tick < tick)) drawArc(pen, view, from, cell, { colour: colours.route, width: Math.min(width, 4) });
  }
}

/** Each path lies a little to one side, so that those which share an aisle can be told apart. */
export function drawPlan(pen, view, plan, playhead) {
  plan.forEach(({ line }, position) => {
    const shift = (((position * 3) % 7) - 3) * 0.09 * view.scale;
    pen.save();
    pen.translate(shift, shift);
    drawLine(pen, view, line, robotColour(position), Math.max(view.scale * 0.07, 1), playhead ? 0.25 : 0.8);
    pen.restore();
  });
}

/** The ways of the agents that a route has to avoid. */
export function drawTrails(pen, view, others) {
  const width = Math.max(view.scale * 0.07, 1);
  for (const { path } of others.slice(0, MAX_TRAILS)) drawLine(pen, view, lineAlong(path), colours.ink, width, 0.4);
}

/** The square of an agent with a size, or the circle of one with a radius. */
export function drawFootprint(pen, view, cell, settings) {
  const [size, outline, centre] = [settings["rules/agent_size"], new Path2D(), view.centreOf(cell)];
  const radius = settings["rules/agent_radius"] / (view.board.placement?.resolution ?? 1);
  if (radius > 0) outline.arc(...centre, radius * view.scale, 0, 2 * Math.PI);
  if (size > 1) {
    const corner = centre.map((middle) => middle - (Math.floor((size - 1) / 2) + 0.5) * view.scale);
    outline.rect(...corner, size * view.scale, size * view.scale);
  }
  Object.assign(pen, { strokeStyle: colours.route, lineWidth: 1.5 }).stroke(outline);
}
