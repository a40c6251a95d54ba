// The cost and what makes it up, or why there is none.

import { byId, counted, element, figure } from "../dom.js";
import { state, watch } from "../state.js";

const REASONS = {
  "goal-blocked": "No goal can be entered under these rules.",
  "no-route": "Nothing leads from the start to a goal under these rules.",
};

// Each part of the breakdown: its name, and the reply's field that counts it.
const PARTS = {
  start: ["Start"],
  steps: ["Moves", "moves"],
  turns: ["Turns", "turns"],
  breaks: ["Broken walls", "breaks"],
  waits: ["Waits", "waits"],
};

export const costWords = (reply) => (reply.cost === null ? "No route" : figure(reply.cost));

function partRow(part, reply) {
  const [[name, count], cost] = [PARTS[part], reply.breakdown[part]];
  const share = element("span", { className: "share" });
  share.style.width = `${reply.cost ? (100 * cost) / reply.cost : 0}%`;
  return element(
    "tr",
    {},
    element("th", { scope: "row" }, name),
    element("td", {}, count ? figure(reply[count]) : ""),
    element("td", { ariaHidden: "true" }, share),
    element("td", {}, figure(cost)),
  );
}

function heading(reply) {
  if (reply?.status === "partial") return "Cost to the nearest cell";
  return reply && !reply.optimal ? "Cost of this route" : "Cheapest route";
}

function searchWords(reply) {
  const sentences = [`${reply.algorithm} explored ${counted(reply.explored_states, "state")}.`];
  if (reply.reason) sentences.unshift(REASONS[reply.reason]);
  if ("claimed_cost" in reply) sentences.push(`It is not exact, and claims ${figure(reply.claimed_cost)}.`);
  return sentences.join(" ");
}

function showAnswer() {
  const reply = state.answer?.reply;
  const parts = reply?.path.length ? Object.keys(PARTS) : [];
  byId("result-heading").textContent = heading(reply);
  byId("cost").textContent = reply ? costWords(reply) : "–";
  byId("search").textContent = reply ? searchWords(reply) : "";
  byId("breakdown").hidden = !parts.length;
  byId("parts").replaceChildren(
    ...parts.filter((part) => part !== "start" || reply.breakdown.start).map((part) => partRow(part, reply)),
  );
}

function showError() {
  const { error } = state;
  byId("error").hidden = !error;
  byId("error-title").textContent = error?.title ?? "";
  byId("error-detail").textContent = error?.message ?? "";
}

/** On a phone the result lies below the fold, so its gist stands under the board too. */
function showGist() {
  const reply = state.answer?.reply;
  const cost = reply?.path.length ? `Cost ${figure(reply.cost)}` : reply && costWords(reply);
  byId("gist").textContent = state.error?.title ?? cost ?? "";
}

export function setUpResult() {
  watch(["answer", "error"], showGist);
  watch(["answer"], showAnswer);
  watch(["error"], showError);
}
