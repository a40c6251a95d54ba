// The small canvases in the legend and on the tools, drawn with the board's own signs.

import { onNewColours } from "./colours.js";
import { freshPen } from "./scene.js";
import { drawSign } from "./signs.js";

const SIDE = 22;

function drawSamples() {
  for (const canvas of document.querySelectorAll("canvas[data-sign]")) {
    drawSign(freshPen(canvas, SIDE, SIDE), canvas.dataset.sign, [SIDE / 2, SIDE / 2], SIDE);
  }
}

export function setUpSamples() {
  drawSamples();
  onNewColours(drawSamples);
}
