// Every algorithm that handles the rules, side by side. While it is open, it follows the problem.

import { CellPainter } from "../canvas/cells.js";
import { onNewColours } from "../canvas/colours.js";
import { drawScene, freshPen } from "../canvas/scene.js";
import { Viewport } from "../canvas/viewport.js";
import { byId, counted, element, figure } from "../dom.js";
import { explained } from "../problem/faults.js";
import { isFleet } from "../problem/parts.js";
import { ranksOf, routeOf } from "../problem/route.js";
import { call } from "../service/api.js";
import { askAboutProblem, isLarge } from "../service/boards.js";
import { keepLatest } from "../service/latest.js";
import { PROBLEM, QUESTION, heldBack, picked, state, update, watch, watchBetweenStrokes, watchForNewBoard } from "../state.js";
import { costWords } from "./replies.js";

const MAX_CELLS_WITH_SPREAD = 256 * 256;
const TOLERANCE = 1e-9;
const WHY = "Why they go wrong: they keep one price per cell, but the cost of the next turn depends on the way in.";

const [panel, button, cards] = [byId("comparison"), byId("compare"), byId("cards")];
let drawings = []; // a function for each card, which draws its board

/** What is wrong with a reply, or null. */
function mistakeIn({ cost, claimed_cost: claimed = cost }, best) {
  if (cost === null || best === null) return null;
  if (claimed < best * (1 - TOLERANCE)) return `Claims ${figure(claimed)}, less than any real route`;
  if (cost > best * (1 + TOLERANCE)) return `${figure(cost - best)} more than the cheapest`;
  return claimed > best * (1 + TOLERANCE) ? `Claims ${figure(claimed)}, more than its route costs` : null;
}

function verdictOn(reply, best) {
  const mistake = mistakeIn(reply, best);
  if (mistake) return element("p", { className: "verdict wrong" }, mistake);
  const words = reply.optimal ? "Exact" : best === null ? "Not exact" : "Right here, but not always";
  return element("p", { className: "verdict right" }, words);
}

function pictureOf(reply, problem) {
  const canvas = element("canvas", { role: "img", ariaLabel: `The route that ${reply.algorithm} found` });
  const spread = reply.explored && { ranks: ranksOf(reply.explored, problem.board), shown: Infinity, front: 0 };
  const scene = { ...problem, route: routeOf(reply), spread };
  drawings.push(() => {
    const { clientWidth: width, clientHeight: height } = canvas;
    if (!width) return;
    drawScene(freshPen(canvas, width, height), new Viewport(problem.board, width, height, 6), new CellPainter(), scene);
  });
  return canvas;
}

function cardOf(reply, best, problem) {
  const name = element("h3", {}, reply.algorithm);
  if (reply.error) return element("li", {}, name, element("p", { className: "quiet" }, reply.error.detail));
  const effort = `${counted(reply.explored_states, "state")} · ${figure(reply.elapsed_ms)} ms`;
  return element(
    "li",
    {},
    name,
    element("strong", {}, costWords({ reply })),
    verdictOn(reply, best),
    pictureOf(reply, problem),
    element("p", { className: "quiet" }, effort),
  );
}

function drawAll() {
  for (const draw of drawings) draw();
}

function show(words, { results = [], best_cost: best }, problem) {
  drawings = [];
  byId("why").textContent = words;
  cards.replaceChildren(...results.map((reply) => cardOf(reply, best, problem)));
  drawAll();
}

async function ask(signal) {
  if (panel.hidden || heldBack()) return () => show("", {});
  const problem = picked(PROBLEM);
  const include = problem.board.kinds.length <= MAX_CELLS_WITH_SPREAD ? ["explored"] : [];
  try {
    const reply = await askAboutProblem(({ algorithm: _, ...request }) => call("v1/compare", { ...request, include }, signal));
    const anyWrong = reply.results.some((each) => !each.error && mistakeIn(each, reply.best_cost));
    return () => show(anyWrong ? WHY : "Each algorithm that handles these rules, on this board.", reply, problem);
  } catch (error) {
    return () => show(explained(error, {}, {}).message, {});
  }
}

const refresh = keepLatest({ ask, onBusy: (busy) => panel.setAttribute("aria-busy", busy) });

function showPanel() {
  const wasHidden = panel.hidden;
  button.disabled = isFleet(state);
  panel.hidden = button.disabled || !state.comparing;
  button.setAttribute("aria-expanded", !panel.hidden);
  if (wasHidden && !panel.hidden) panel.scrollIntoView({ block: "nearest" });
}

export function setUpCompare() {
  watchForNewBoard(() => show("", {}));
  watch(["agents", "comparing"], showPanel);
  watchBetweenStrokes([...QUESTION, "comparing"], () => panel.hidden || refresh(), () => isLarge(state.board));
  button.addEventListener("click", () => update({ comparing: !state.comparing }));
  new ResizeObserver(drawAll).observe(cards);
  onNewColours(drawAll);
}
