// The signs on a board. Each has a shape of its own, so none is told by colour alone.

import { HEADINGS, exitNames } from "../problem/cell.js";
import { colours, lockColour, robotColour } from "./colours.js";

const UNIT = 32; // signs are drawn for a cell this wide, about its middle

function fill(pen, outline, colour, edged = true) {
  if (edged) stroke(pen, outline, colours.paper, 4);
  pen.fillStyle = colour;
  pen.fill(new Path2D(outline));
}

function stroke(pen, outline, colour, width) {
  Object.assign(pen, { strokeStyle: colour, lineWidth: width, lineCap: "round", lineJoin: "round" });
  pen.stroke(new Path2D(outline));
}

function letter(pen, text, colour = colours.paper) {
  Object.assign(pen, { fillStyle: colour, font: "700 15px system-ui, sans-serif", textAlign: "center" });
  pen.fillText(text, 0, 5.4, 20);
}

const circle = (r) => `M${-r} 0A${r} ${r} 0 1 0 ${r} 0A${r} ${r} 0 1 0 ${-r} 0`;
const TILE = "M-8-12h16q4 0 4 4v16q0 4-4 4h-16q-4 0-4-4v-16q0-4 4-4z";
const CELL = "M-16-16h32v32h-32z";

/** Two courses of bricks, in a cell whose top left is (x, y). */
export function addMortar(path, x, y, side) {
  for (const [fromX, fromY, toX, toY] of [[0, 0.5, 1, 0.5], [0.5, 0, 0.5, 0.5], [0, 0, 1, 0], [0, 0.5, 0, 1]]) {
    path.moveTo(x + fromX * side, y + fromY * side);
    path.lineTo(x + toX * side, y + toY * side);
  }
}

/** An arrow if a cell has one exit, an arrowhead for each if it has more, and a small square if it has none. */
export function addExits(path, x, y, side, exits) {
  const headings = exitNames(exits);
  if (!exits) path.rect(x + 0.35 * side, y + 0.35 * side, 0.3 * side, 0.3 * side);
  for (const heading of headings) {
    const place = new DOMMatrix().translate(x + side / 2, y + side / 2).rotate(45 * HEADINGS.indexOf(heading));
    path.addPath(new Path2D(headings.length > 1 ? "M-3-9L0-13L3-9" : "M-7-3L0-10L7-3M0-10V10"), place.scale(side / UNIT));
  }
}

/** A beak on a marker, the way that it faces. */
function beak(pen, heading, colour) {
  if (!HEADINGS.includes(heading)) return;
  pen.save();
  pen.rotate((HEADINGS.indexOf(heading) * Math.PI) / 4);
  fill(pen, "M0-26L8-16H-8z", colour);
  pen.restore();
}

/** In a corner, where a route through the cell leaves it in sight. */
function cornerNumber(pen, number, colour) {
  pen.translate(-9, -9);
  pen.scale(0.68, 0.68);
  fill(pen, circle(9.5), colour);
  letter(pen, number);
}

const FRAME = "M-14-14h28v28h-28z";
const DOORWAY = "M-14 15V-3a14 12 0 0 1 28 0V15";

const SIGNS = {
  start(pen, heading) {
    beak(pen, heading, colours.start);
    fill(pen, circle(12.5), colours.start);
    letter(pen, "S");
  },
  goal(pen, heading) {
    beak(pen, heading, colours.goal);
    fill(pen, TILE, colours.goal);
    letter(pen, "G");
  },
  robot(pen, number = 1) {
    fill(pen, circle(12.5), robotColour(number - 1));
    letter(pen, number);
  },
  dock(pen, number = 1) {
    fill(pen, TILE, colours.paper, false);
    stroke(pen, TILE, robotColour(number - 1), 2.5);
    letter(pen, number, robotColour(number - 1));
  },
  link(pen, number = 1) {
    fill(pen, "M-7-12h14l7 12-7 12h-14l-7-12z", colours.ink);
    letter(pen, number);
  },
  waypoint(pen, number = 1) {
    fill(pen, "M0-15L15 0L0 15L-15 0z", colours.waypoint);
    letter(pen, number);
  },
  gate(pen, number) {
    fill(pen, FRAME, colours.paper, false);
    stroke(pen, `${FRAME}M-7-14v28M0-14v28M7-14v28M-14 0h28`, colours.gate, 2.5);
    if (number) cornerNumber(pen, number, colours.gate);
  },
  openGate(pen, number) {
    stroke(pen, "M-14-8v-6h6M8-14h6v6M14 8v6h-6M-8 14h-6v-6", colours.gate, 2);
    cornerNumber(pen, number, colours.gate);
  },
  door(pen, number) {
    const colour = lockColour((number ?? 1) - 1);
    fill(pen, DOORWAY, colour, false);
    fill(pen, "M-2 1a4 4 0 1 1 4 0l2 9h-8z", colours.paper, false);
    if (number) cornerNumber(pen, number, colour);
  },
  openDoor(pen, number) {
    stroke(pen, DOORWAY, lockColour(number - 1), 2);
    cornerNumber(pen, number, lockColour(number - 1));
  },
  key(pen, number) {
    const [colour, shaft] = [lockColour((number ?? 1) - 1), "M0 0H14v7M8 0v5"];
    stroke(pen, shaft, colours.paper, 8);
    pen.translate(-6, 0);
    fill(pen, circle(9), colour);
    if (number) letter(pen, number);
    else fill(pen, circle(3), colours.paper, false);
    pen.translate(6, 0);
    stroke(pen, "M3 0H14v7M8 0v5", colour, 4);
  },
  /** An agent that the route has to avoid. */
  other(pen, number = 1) {
    fill(pen, circle(11.5), colours.paper);
    stroke(pen, circle(11.5), colours.ink, 2.5);
    letter(pen, number, colours.ink);
  },
  landing: (pen) => stroke(pen, circle(4), colours.route, 1.5),
  broken(pen) {
    fill(pen, circle(10), colours.paper);
    stroke(pen, "M-6-6L6 6M6-6L-6 6", colours.broken, 4);
  },
  wait(pen) {
    fill(pen, circle(9.5), colours.ink);
    stroke(pen, "M-3-4v8M3-4v8", colours.paper, 2.6);
  },
  stop(pen) {
    fill(pen, circle(8), colours.paper);
    stroke(pen, circle(8), colours.route, 4);
  },
  /** `eighths` of a turn clockwise from north, or -1 with no heading yet. */
  agent(pen, eighths) {
    fill(pen, circle(13), colours.route);
    pen.rotate((eighths * Math.PI) / 4);
    fill(pen, eighths < 0 ? circle(4) : "M0-8L7 7L0 3L-7 7z", colours.paper, false);
  },
  fault(pen) {
    stroke(pen, CELL, colours.danger, 3);
    pen.translate(15, -15);
    fill(pen, "M0-12L11 8H-11z", colours.danger);
    letter(pen, "!");
  },
  cursor(pen) {
    stroke(pen, CELL, colours.paper, 6);
    stroke(pen, CELL, colours.ink, 3);
  },

  // The rest stand for cells and lines, in the legend and on the tools.
  route: (pen) => stroke(pen, "M-12 8H0V-8H12", colours.route, 5),
  smooth: (pen) => stroke(pen, "M-12 9L2 3L12-9", colours.broken, 4),
  exits: (pen) => stroke(pen, "M-11 0H11M3-8L11 0L3 8", colours.ink, 2.5),
  jump: (pen) => stroke(pen, "M-12 9Q-2-22 10 8M2 4L10 9L13 0", colours.route, 2.5),
  hill: (pen) => fill(pen, "M-14 11L-4-10L3 2L7-3L14 11z", colours.highland, false),
  terrain(pen) {
    fill(pen, TILE, colours.light, false);
    stroke(pen, "M-8-3q4-5 8 0t8 0M-8 5q4-5 8 0t8 0", colours.start, 2);
  },
  solid: (pen) => fill(pen, TILE, colours.solid, false),
  wall(pen) {
    fill(pen, TILE, colours.wall, false);
    const mortar = new Path2D();
    addMortar(mortar, -16, -16, UNIT);
    pen.clip(new Path2D(TILE));
    stroke(pen, mortar, colours.open, 1.5);
  },
  weight(pen) {
    fill(pen, TILE, colours.heavy, false);
    letter(pen, "3", colours.ink);
  },
  explored(pen) {
    fill(pen, circle(3), colours.route, false);
    pen.globalAlpha = 0.35;
    fill(pen, TILE, colours.explored, false);
  },
  erase: (pen) => stroke(pen, "M-4 11L-12 3L3-12L13-2L0 11zM-7-2L3 8M0 11H12", colours.ink, 2),
  pan: (pen) => stroke(pen, "M0-12V12M-12 0H12M-4-8l4-4 4 4M-4 8l4 4 4-4M-8-4l-4 4 4 4M8-4l4 4-4 4", colours.ink, 2),
};

export function drawSign(pen, name, [x, y], side, detail) {
  pen.save();
  pen.translate(x, y);
  pen.scale(side / UNIT, side / UNIT);
  SIGNS[name](pen, detail);
  pen.restore();
}
