// The tools above the board, the zoom buttons, and the line that says what the board is.

import { ZOOM_STEP, fit, zoom } from "../canvas/stage.js";
import { byId } from "../dom.js";
import { state, update, watch } from "../state.js";

export function setUpToolbar() {
  const tools = byId("tools");
  tools.addEventListener("input", ({ target }) => update({ tool: target.type === "radio" ? target.value : "weight" }));
  watch(["tool"], () => (tools.querySelector(`[value="${state.tool}"]`).checked = true));
  watch(["note"], () => (byId("note").textContent = state.note));
  byId("zoom-in").addEventListener("click", () => zoom(ZOOM_STEP));
  byId("zoom-out").addEventListener("click", () => zoom(1 / ZOOM_STEP));
  byId("zoom-fit").addEventListener("click", fit);
}
