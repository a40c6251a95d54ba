// Taking the request away: as curl, as Python, or as a link.

import { hashOfProblem } from "../address.js";
import { byId } from "../dom.js";
import { routeFor } from "../problem/request.js";
import { asCurl, asPython } from "../problem/snippets.js";
import { urlOf } from "../service/api.js";
import { currentRequest } from "../service/boards.js";
import { apiKey } from "../service/key.js";
import { PROBLEM, state, watch } from "../state.js";

const LONGEST_SHOWN = 20_000;
const STORED_ADVICE = "It names a board that this service has stored.";

function report(words, text = "") {
  byId("copied").textContent = words;
  Object.assign(byId("snippet"), { value: text, hidden: !text });
}

async function copy(text, advice) {
  try {
    await navigator.clipboard.writeText(text);
    report(`Copied. ${advice}`, text.length <= LONGEST_SHOWN ? text : "");
  } catch {
    // Browsers offer the clipboard only to pages on HTTPS or localhost.
    report(`Copy it from here. ${advice}`, text);
    byId("snippet").select();
  }
}

async function copyCode(write) {
  const [request, needsKey] = [await currentRequest({ orInline: true }), Boolean(apiKey())];
  const advice = [request.board_id && STORED_ADVICE, needsKey && "Set API_KEY to run it."];
  copy(write(urlOf(routeFor(request)), request, needsKey), advice.filter(Boolean).join(" "));
}

async function copyLink() {
  const request = await currentRequest({ orInline: true });
  const hash = await hashOfProblem(request);
  if (!hash && state.board.isAsLinked) {
    state.board.isAsLinked = false; // a large board is then stored, and the link only names it
    return copyLink();
  }
  if (hash) copy(new URL(hash, location.href).href, request.board_id ? STORED_ADVICE : "");
  else report("This board is too large for a link. Copy it as curl or Python.");
}

export function setUpCopying() {
  byId("copy-curl").addEventListener("click", () => copyCode(asCurl));
  byId("copy-python").addEventListener("click", () => copyCode(asPython));
  byId("copy-link").addEventListener("click", copyLink);
  watch(PROBLEM, () => report(""));
}
