// Calls to the service that served this page.

import { apiKey, askForKey } from "./key.js";

const MAX_TRIES_WHILE_BUSY = 3;

/** `pointers` are the JSON pointers of the fields at fault, and `faults` says what is wrong with each. */
export class ApiError extends Error {
  constructor({ title, detail, code, errors = [] }) {
    super(detail);
    this.title = title;
    this.code = code;
    this.faults = errors;
    this.pointers = errors.map((fault) => fault.pointer);
  }
}

export const urlOf = (path) => new URL(path, document.baseURI).href;

async function send(path, body, key, signal) {
  const headers = key ? { Authorization: `Bearer ${key}` } : {};
  if (typeof body === "string") headers["Content-Type"] = "application/json";
  try {
    return await fetch(urlOf(path), { method: body ? "POST" : "GET", headers, body, signal });
  } catch {
    throw new ApiError({ title: "The service did not answer", detail: "Check that it is still running." });
  }
}

/** A NumPy file comes as its bytes. */
async function replyOf(response) {
  if (response.ok && response.headers.get("Content-Type") === "application/octet-stream") return response.arrayBuffer();
  const reply = await response.json().catch(() => null);
  if (response.ok && reply) return reply;
  // A proxy in front of the service has error pages of its own.
  throw new ApiError(reply?.detail ? reply : { title: "Unexpected reply", detail: `HTTP ${response.status}.` });
}

/** GETs `path`, or POSTs `content` to it: FormData as it is, and anything else as JSON. */
export async function call(path, content, signal) {
  const body = !content || content instanceof FormData ? content : JSON.stringify(content);
  for (let tries = 1; ; ) {
    const key = apiKey();
    const response = await send(path, body, key, signal);
    if (response.status === 401) {
      if (key === apiKey()) await askForKey();
    } else if (response.status === 503 && tries++ < MAX_TRIES_WHILE_BUSY) {
      const seconds = Math.min(Number(response.headers.get("Retry-After")) || 1, 5);
      await new Promise((resume) => setTimeout(resume, seconds * 1000));
    } else {
      return replyOf(response);
    }
  }
}
