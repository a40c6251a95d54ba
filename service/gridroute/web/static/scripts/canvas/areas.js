// What covers areas of the board: gates, doors and keys as they stand at the playhead, and areas to start or end in.

import { boxesOf, cellsIn, sizeOf } from "../problem/areas.js";
import { areasOf } from "../problem/parts.js";
import { isShut } from "../problem/passages.js";
import { colours, lockColour } from "./colours.js";

const MAX_CELLS_WITH_SIGNS = 200; // a larger area is tinted, and has one sign
const MIN_SIGN = 14;

/** The sign for an area at this moment, or null. While nothing plays, every gate and door is drawn shut. */
function signNow({ sign, item, part, position }, playhead) {
  if (!playhead) return sign;
  if (sign === "gate") return isShut(item, Math.floor(playhead.tick)) ? sign : "openGate";
  if (part !== "locks" || !playhead.keys.includes(position)) return sign;
  return sign === "door" ? "openDoor" : null;
}

function tint(pen, view, boxes, colour, opacity) {
  const [outline, { scale, visible }] = [new Path2D(), view];
  for (const { top, left, bottom, right } of boxes) {
    if (bottom < visible.top || top > visible.bottom || right < visible.left || left > visible.right) continue;
    outline.rect(view.left + left * scale, view.top + top * scale, (right - left + 1) * scale, (bottom - top + 1) * scale);
  }
  Object.assign(pen, { fillStyle: colour, globalAlpha: opacity }).fill(outline);
  pen.globalAlpha = 1;
}

/** Those whose sign is one of `names`. */
export function drawAreas(pen, view, scene, drawSign, names) {
  for (const each of areasOf(scene).filter(({ sign }) => names.includes(sign))) {
    const [{ area, part, position, sign }, name] = [each, signNow(each, scene.playhead)];
    const [boxes, isEnd] = [boxesOf(area, scene.board), sign === "start" || sign === "goal"];
    if (!name || !boxes.length) continue;
    const isTinted = isEnd || sizeOf(area, scene.board) > MAX_CELLS_WITH_SIGNS;
    if (isTinted) tint(pen, view, boxes, part === "locks" ? lockColour(position) : colours[sign], name === sign ? 0.35 : 0.08);
    for (const cell of isTinted ? [[boxes[0].top, boxes[0].left]] : cellsIn(area, scene.board)) {
      drawSign(name, cell, sign === "gate" || sign === "door" ? MIN_SIGN : 1.6 * MIN_SIGN, isEnd ? undefined : position + 1);
    }
  }
}
