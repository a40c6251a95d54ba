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
  const parts = reply?.status === "unreachable" || !reply ? [] : Object.keys(PARTS);
  byId("result-heading").textContent = heading(reply);
  byId("cost").textContent = reply ? costWords(reply) : "–";
  byId("cost-beside-board").textContent = reply ? `${reply.cost === null ? "" : "Cost "}${costWords(reply)}` : "";
  byId("search").textContent = reply ? searchWords(reply) : "";
  byId("breakdown").classList.toggle("empty", !parts.length);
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

export function setUpResult() {
  watch(["answer"], showAnswer);
  watch(["error"], showError);
}
