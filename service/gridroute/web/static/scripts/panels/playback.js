// The buttons and the slider under the board, which play a timeline.

import { byId } from "../dom.js";
import { explained } from "../problem/faults.js";
import { isFleet } from "../problem/parts.js";
import { PROBLEM, state, update, watch } from "../state.js";
import { routeTimeline, searchTimeline } from "./timelines.js";

const slider = byId("position");
const ROUTE = { button: byId("play-route"), label: () => (isFleet(state) ? "Play fleet" : "Play route"), load: routeTimeline };
const SEARCH = { button: byId("play-search"), label: () => "Replay search", load: searchTimeline };

let current = null; // { kind, timeline, position }; the timeline is null while it loads
let frame = null; // of the animation, while it runs

const lastTick = (answer) => (answer?.plan ? answer.reply.makespan : answer?.reply.path.length - 1) || 0;

function showControls() {
  const answer = state.searching ? null : state.answer;
  ROUTE.button.disabled = lastTick(answer) < 1;
  SEARCH.button.disabled = !(answer?.route && answer.reply.explored_states);
  slider.disabled = !current?.timeline && ROUTE.button.disabled;
  for (const kind of [ROUTE, SEARCH]) {
    const playing = frame !== null && current.kind === kind;
    kind.button.textContent = playing ? "Pause" : kind.label();
    kind.button.classList.toggle("playing", playing);
  }
}

function showMoment({ changes = {}, words = "", phase = null }, position) {
  slider.value = position;
  slider.ariaValueText = byId("moment").textContent = words;
  byId("phase").textContent = phase ?? "";
  byId("viewport").dataset.phase = phase ?? "";
  update({ playhead: null, spread: null, ...changes });
}

function seek(position) {
  current.position = position;
  showMoment(current.timeline.at(position), position);
}

function pause() {
  cancelAnimationFrame(frame);
  frame = null;
  showControls();
}

function reset() {
  current = null;
  pause();
  slider.max = Math.max(lastTick(state.answer), 1);
  showMoment({}, 0);
}

function play() {
  const { length, pace, glides } = current.timeline;
  const [from, began] = [current.position < length ? current.position : 0, performance.now()];
  const advance = () => {
    const reached = Math.min(from + ((performance.now() - began) / 1000) * pace, length);
    const position = glides ? reached : Math.floor(reached);
    if (position !== current.position) seek(position);
    if (position < length) frame = requestAnimationFrame(advance);
    else pause();
  };
  seek(from);
  frame = requestAnimationFrame(advance);
  showControls();
}

/** Whether the timeline is there and still wanted. */
async function load(kind) {
  pause();
  const loading = (current = { kind, timeline: null, position: 0 });
  try {
    loading.timeline = await kind.load();
  } catch (error) {
    if (current !== loading) return false;
    reset();
    update({ error: explained(error, {}, state.settings) });
  }
  if (current === loading) slider.max = loading.timeline.length;
  return current === loading;
}

async function toggle(kind) {
  if (current?.kind !== kind) {
    if (await load(kind)) play();
  } else if (frame !== null) pause();
  else if (current.timeline) play();
}

async function scrub() {
  pause();
  if (current ? current.timeline : await load(ROUTE)) seek(slider.valueAsNumber);
}

export function setUpPlayback() {
  for (const kind of [ROUTE, SEARCH]) kind.button.addEventListener("click", () => toggle(kind));
  slider.addEventListener("input", scrub);
  watch([...PROBLEM, "answer", "searching"], reset);
}
