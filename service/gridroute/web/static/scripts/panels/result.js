// The cost and what makes it up, or why there is none.

import { byId, element, figure } from "../dom.js";
import { state, watch } from "../state.js";
import { costWords, headingFor, wordsOn } from "./replies.js";

// Each part of the breakdown: its name, the reply's field that counts it, and whether it is listed when it is nothing.
const PARTS = {
  start: ["Start"],
  steps: ["Moves", "moves", true],
  turns: ["Turns", "turns", true],
  breaks: ["Broken walls", "breaks", true],
  waits: ["Waits", "waits", true],
  links: ["Links", "links_used"],
  jumps: ["Jumps", "jumps_used"],
};

function partRows(reply) {
  return Object.entries(PARTS).flatMap(([part, [name, count, always]]) => {
    const [cost, share] = [reply.breakdown[part], element("span", { className: "share" })];
    if (!always && !cost && !reply[count]) return [];
    share.style.width = `${reply.cost ? (100 * cost) / reply.cost : 0}%`;
    return element(
      "tr",
      {},
      element("th", { scope: "row" }, name),
      element("td", {}, count ? figure(reply[count]) : ""),
      element("td", { ariaHidden: "true" }, share),
      element("td", {}, figure(cost)),
    );
  });
}

function showAnswer() {
  const { searching, error } = state;
  const answer = searching ? null : state.answer;
  const rows = answer?.route?.path.length ? partRows(answer.reply) : [];
  const cost = answer ? costWords(answer) : "–";
  byId("result-heading").textContent = headingFor(answer);
  byId("cost").textContent = cost;
  byId("search").textContent = searching ? "Searching…" : answer ? wordsOn(answer, state.board) : "";
  byId("breakdown").hidden = !rows.length;
  byId("parts").replaceChildren(...rows);

  byId("error").hidden = !error;
  byId("error-title").textContent = error?.title ?? "";
  byId("error-detail").textContent = error?.message ?? "";

  // On a phone the result lies below the fold, so its gist stands under the board too.
  const gist = answer && (answer.reply.cost === null ? cost : `Cost ${cost}`);
  byId("gist").textContent = searching ? "Searching…" : (error?.title ?? gist ?? "");
}

export function setUpResult() {
  watch(["answer", "error", "searching"], showAnswer);
}
