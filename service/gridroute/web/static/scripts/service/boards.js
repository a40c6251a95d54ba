// Stored boards. A large board is stored once, and requests then carry only its edits.
// The page never deletes one: its id is a hash, so it may be somebody else's as well.
// Others may delete one, so the browser keeps a spare.

import { BOARD_FIELDS, boardFromJson, boardToJson } from "../problem/board-json.js";
import { requestOf } from "../problem/request.js";
import { state } from "../state.js";
import { call } from "./api.js";
import { keepSpare, spareOf, withStorage } from "./storage.js";

// Up to this size a request carries the board itself, so that a copy of it works on any service.
const MAX_INLINE_CELLS = 64 * 64;
const SPARE_OF_RELEASE_1 = "gridroute-board"; // in the storage of a tab that has been open since then

const refused = new WeakSet(); // boards that the service had no room for, which are sent whole

export const isLarge = (board) => board.kinds.length > MAX_INLINE_CELLS;
export const needsStoring = (board) => isLarge(board) && !board.stored && !refused.has(board);

async function factsOf(id, signal) {
  try {
    return await call(`v1/boards/${encodeURIComponent(id)}?include=board`, null, signal);
  } catch (error) {
    if (error.code !== "not-found") throw error;
    const spare = (await spareOf(`board/${id}`)) ?? withStorage((storage) => JSON.parse(storage.getItem(SPARE_OF_RELEASE_1)));
    if (spare?.board_id !== id) throw error;
    return spare;
  }
}

/** { board, startMarks, goalMarks, judgeBreaks } */
function readingOf(facts) {
  const { board_id: id, start_marks: startMarks = [], goal_marks: goalMarks = [], max_breaks: judgeBreaks = null } = facts;
  const board = boardFromJson(facts);
  if (id && isLarge(board)) board.stored = { id, originals: new Map() };
  return { board, startMarks, goalMarks, judgeBreaks };
}

export async function fetchBoard(id, signal) {
  const facts = await factsOf(id, signal);
  const reading = readingOf(facts);
  if (isLarge(reading.board)) await keepSpare(`board/${id}`, facts);
  return reading;
}

/**
 * The reading of a request's board. The page reads only the form that it writes itself, which has no marks.
 * Any other is left to the service, so that the two cannot differ.
 */
export async function boardOf(request, { isOurs }) {
  if (request.board_id) return fetchBoard(request.board_id);
  const fields = Object.fromEntries(BOARD_FIELDS.map((name) => [name, request[name]]));
  if (isOurs) return readingOf(fields);
  try {
    return await fetchBoard((await call("v1/boards", fields)).board_id);
  } catch (error) {
    const needsNoMarks = request.agents || (request.start && (request.goal || request.goals));
    if (error.code?.startsWith("storage-") && needsNoMarks) return readingOf(fields);
    throw error;
  }
}

/** What the service says of the files, each of which is { name, bytes }. */
export function storeFiles(files, options, signal) {
  const parts = new FormData();
  for (const { name, bytes } of files) parts.append("file", new File([bytes], name));
  return call(`v1/boards?${new URLSearchParams(options)}`, parts, signal);
}

/** Edits are noted from the moment that the board is sent, so painting can go on meanwhile. */
async function store(board, stored) {
  const fields = boardToJson(board);
  try {
    const { board_id: id } = await call("v1/boards", fields);
    await keepSpare(`board/${id}`, { ...fields, board_id: id });
    stored.id = id;
  } catch (error) {
    if (board.stored === stored) board.stored = null;
    if (!error.code?.startsWith("storage-")) throw error;
    refused.add(board);
  }
}

/** The request for the problem as it stands once its board is stored. If that fails, `orInline` sends it whole. */
export async function currentRequest({ orInline = false } = {}) {
  try {
    while (needsStoring(state.board) || state.board.stored?.id === null) {
      const stored = (state.board.stored ??= { id: null, originals: new Map() });
      await (stored.upload ??= store(state.board, stored));
    }
  } catch (error) {
    if (!orInline) throw error;
  }
  return requestOf(state);
}

/** What `send(request)` gives for the current problem. A board that has been deleted is stored again. */
export async function askAboutProblem(send) {
  const request = await currentRequest();
  try {
    return await send(request);
  } catch (error) {
    if (error.code !== "not-found" || !request.board_id) throw error;
    if (state.board.stored?.id === request.board_id) state.board.stored = null;
    return send(await currentRequest());
  }
}
