// Taking the request away: as curl, as Python, or as a link.

import { byId } from "../dom.js";
import { linkTo } from "../problem/link.js";
import { requestOf } from "../problem/request.js";
import { asCurl, asPython } from "../problem/snippets.js";
import { urlOf } from "../service/api.js";
import { apiKey } from "../service/key.js";
import { PROBLEM, state, watch } from "../state.js";

const LONGEST_SHOWN = 20_000;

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

function copyCode(write) {
  const needsKey = Boolean(apiKey());
  copy(write(urlOf("v1/solve"), requestOf(state), needsKey), needsKey ? "Set GRIDROUTE_API_KEY to run it." : "");
}

function copyLink() {
  const link = linkTo(requestOf(state));
  if (link) copy(link, "");
  else report("This board is too large for a link. Copy it as curl or Python.");
}

export function setUpCopying() {
  byId("copy-curl").addEventListener("click", () => copyCode(asCurl));
  byId("copy-python").addEventListener("click", () => copyCode(asPython));
  byId("copy-link").addEventListener("click", copyLink);
  watch(PROBLEM, () => report(""));
}
