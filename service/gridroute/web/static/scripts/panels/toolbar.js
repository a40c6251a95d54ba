// The tools above the board, and the zoom buttons.

import { ZOOM_STEP, fit, zoom } from "../canvas/stage.js";
import { byId, element } from "../dom.js";
import { TOOLS, canUse } from "../problem/tools.js";
import { PROBLEM, state, update, watch } from "../state.js";
import { Field } from "./field.js";

const radios = new Map(); // by tool

/** The field beside a tool. While it cannot be read, the tool paints nothing. Under More tools, only the chosen tool's shows. */
function brushField(tool, { read, ...shape }) {
  const field = new Field({ path: tool, about: shape.label, ...shape }, read);
  field.show(state.brushes[tool]);
  field.control.addEventListener("input", () => {
    update({ tool, brushes: { ...state.brushes, [tool]: field.typo ? null : field.value } });
  });
  const box = field.inline;
  watch(["tool", "brushes"], () => {
    box.hidden = Boolean(TOOLS[tool].more) && state.tool !== tool;
    if (state.brushes[tool] !== null) field.show(state.brushes[tool]);
    else if (!field.typo) field.show(undefined);
    field.mark(Boolean(field.typo), state.tool === tool ? field.typo : "");
  });
  return box;
}

function controlsOf([tool, { label, sign = tool, brush }]) {
  const radio = element("input", { type: "radio", name: "tool", value: tool, oninput: () => update({ tool }) });
  const sample = element("canvas");
  sample.dataset.sign = sign;
  radios.set(tool, radio);
  return [element("label", {}, radio, sample, label), ...(brush ? [brushField(tool, brush)] : [])];
}

function showMore(open) {
  byId("more-tools").hidden = !open;
  byId("show-more-tools").setAttribute("aria-expanded", open);
  if (!open && TOOLS[state.tool].more) update({ tool: "wall" });
}

export function setUpToolbar() {
  const tools = Object.entries(TOOLS);
  byId("tools").prepend(...tools.filter(([, { more }]) => !more).flatMap(controlsOf));
  byId("more-tools").append(...tools.filter(([, { more }]) => more).flatMap(controlsOf));
  byId("show-more-tools").addEventListener("click", () => showMore(byId("more-tools").hidden));
  watch(["tool"], () => {
    radios.get(state.tool).checked = true;
    if (TOOLS[state.tool].more) showMore(true);
    update({ anchor: null });
  });
  watch(PROBLEM, () => {
    for (const [tool, radio] of radios) radio.disabled = !canUse(tool);
    if (!canUse(state.tool)) update({ tool: "wall" });
  });
  byId("zoom-in").addEventListener("click", () => zoom(ZOOM_STEP));
  byId("zoom-out").addEventListener("click", () => zoom(1 / ZOOM_STEP));
  byId("zoom-fit").addEventListener("click", fit);
}
