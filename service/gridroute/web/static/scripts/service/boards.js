// Stored boards. A large board is stored once, and requests then carry only its edits.
// The page never deletes one: its id is a hash, so it may be somebody else's as well.
// Others may delete one, so the browser keeps a spare.

import { BOARD_FIELDS, boardFromJson, boardToJson, heightsToJson, isPlain, marksIn, putHeights } from "../problem/board-json.js";
import { requestOf } from "../problem/request.js";
import { state } from "../state.js";
import { ApiError, call } from "./api.js";
import { keepSpare, spareOf, withStorage } from "./storage.js";

// Up to this size a request carries the board itself, so that a copy of it works on any service.
const MAX_INLINE_CELLS = 64 * 64;
const SPARE_OF_RELEASE_1 = "gridroute-board"; // in the storage of a tab that has been open since then

const refused = new WeakSet(); // boards that the service had no room for, which are sent whole

export const isLarge = (board) => board.kinds.length > MAX_INLINE_CELLS;

/** Opening a link leaves nothing on the service, so its board waits until it is painted. */
export function needsStoring(board) {
  if (board.stored) return board.stored.id === null && !board.stored.upload;
  return isLarge(board) && !board.isAsLinked && !refused.has(board);
}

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
  const { crs, transform, distorted = false } = facts;
  if (crs || transform) Object.assign(board, { base: id, raster: { transform, distorted } });
  if (id && (isLarge(board) || board.base)) board.stored = { id, originals: new Map() };
  return { board, startMarks, goalMarks, judgeBreaks };
}

export async function fetchBoard(id, signal) {
  const facts = await factsOf(id, signal);
  const reading = readingOf(facts);
  if (reading.board.stored) await keepSpare(`board/${id}`, facts);
  return reading;
}

/** Null if only the service can read it, or say what is wrong with it. */
export function ownReadingOf(fields) {
  if (!isPlain(fields)) return null;
  try {
    const reading = readingOf({ ...fields, start_marks: marksIn(fields, "S"), goal_marks: marksIn(fields, "GE") });
    reading.board.isAsLinked = true;
    return reading;
  } catch {
    return null;
  }
}

async function cellsOf(request) {
  if (request.board_id) return fetchBoard(request.board_id);
  const fields = Object.fromEntries(BOARD_FIELDS.map((name) => [name, name === "heights" ? undefined : request[name]]));
  return ownReadingOf(fields) ?? fetchBoard((await call("v1/boards", fields)).board_id);
}

/** The reading of a request's board, with the request's own heights if it has any. */
export async function boardOf(request) {
  const [reading, { heights }] = [await cellsOf(request), request];
  if (heights) putHeights(reading.board, typeof heights === "string" ? (await factsOf(heights)).heights : heights);
  return reading;
}

/** What the service says of the files, each of which is { name, bytes }. */
export function storeFiles(files, options, signal) {
  const parts = new FormData();
  for (const { name, bytes } of files) parts.append("file", new File([bytes], name));
  return call(`v1/boards?${new URLSearchParams(options)}`, parts, signal);
}

/** Edits are noted from the moment that the board is sent, so painting can go on meanwhile. */
async function store(board, stored) {
  const fields = board.base ? heightsToJson(board) : boardToJson(board);
  try {
    const { board_id: id } = await call("v1/boards", { base: board.base ?? undefined, ...fields });
    await keepSpare(`board/${id}`, { ...(board.base && (await spareOf(`board/${board.base}`))), ...fields, board_id: id });
    stored.id = id;
  } catch (error) {
    stored.upload = null;
    if (board.stored === stored && !board.base) board.stored = null;
    if (board.base || !error.code?.startsWith("storage-")) throw error;
    refused.add(board);
  }
}

/** Only its files can bring back a board that has a place on Earth. */
async function restoreBase({ board, source }) {
  const files = source && (await spareOf(`files/${source.boardId}`));
  if (!files) {
    const detail = "The page cannot send a map's coordinate system. Open its file again.";
    throw new ApiError({ title: "This map is no longer stored", detail });
  }
  board.base = (await storeFiles(files, source.options)).board_id;
  board.stored = { id: null, originals: board.stored.originals };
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
  const { board, source } = state;
  let request = null;
  try {
    return await send((request = await currentRequest()));
  } catch (error) {
    if (error.code !== "not-found" || !(board.base || request?.board_id)) throw error;
    if (board.base) await restoreBase({ board, source });
    else if (board.stored?.id === request.board_id) board.stored = null;
    return send(await currentRequest());
  }
}
