// From files to a problem for the page. The service does the reading. A file is { name, bytes }.

import { fetchBoard, storeFiles } from "../service/boards.js";
import { keepSpare, spareOf } from "../service/storage.js";
import { OPEN } from "./cell.js";
import { sizeWords } from "./describing.js";
import { endsOf } from "./ends.js";
import { rulesForNewBoard, withRulesOfMap } from "./presets.js";
import { carriedOver } from "./rereading.js";

/** The name of the file that pasted text is sent as. */
export const PASTED = "pasted";

// Boards like these are meant to be crossed from corner to corner. A map's corners are often outside its walls.
const PUZZLE_FORMATS = ["drawing", "table", "json", "judge", "npy"];

const filesBySource = new WeakMap(); // until a reload, so that a browser that keeps no spares can read them again

/** The files that the board was read from. Empty if it was not, or if the browser no longer has them. */
export const filesOf = async ({ source }) => filesBySource.get(source) ?? (source && (await spareOf(`files/${source.boardId}`))) ?? [];

export function sameFiles(these, those) {
  const same = ({ bytes }, other) => bytes.length === other.bytes.length && bytes.every((byte, at) => byte === other.bytes[at]);
  return these.length === those.length && these.every((file) => those.some((other) => same(file, other)));
}

function endsIn({ board, startMarks, goalMarks }, format) {
  const corners = [0, board.kinds.length - 1];
  const isCrossed = PUZZLE_FORMATS.includes(format) && corners.every((index) => board.kinds[index] === OPEN);
  const { starts, goals } = isCrossed ? { starts: [board.point(corners[0])], goals: [board.point(corners[1])] } : endsOf(board);
  return { starts: startMarks.length ? [startMarks[0]] : starts, goals: goalMarks.length ? goalMarks : goals };
}

/** As it was before any painting. If it has been deleted since, the files are read as they were then. */
async function boardAsRead({ boardId, options }, files, signal) {
  const afresh = async () => fetchBoard((await storeFiles(files, options, signal)).board_id, signal);
  return (await fetchBoard(boardId, signal).catch(afresh)).board;
}

/** `current` is the problem on the page. It hands on all its work if `isAgain`, and otherwise only the typed rules. */
export async function problemOfFiles(files, options, current, { isAgain, signal }) {
  const { board_id: boardId, format, warnings } = await storeFiles(files, options, signal);
  const [read] = await Promise.all([fetchBoard(boardId, signal), keepSpare(`files/${boardId}`, files)]);
  const [{ board, judgeBreaks }, ends] = [read, endsIn(read, format)];
  const names = files.map(({ name }) => (name === PASTED ? "Pasted text" : name)).join(", ");
  const title = `${names}, read as ${format}: ${sizeWords(board)}`;
  const advice =
    judgeBreaks === null
      ? "Drag S or G; scroll or pinch to zoom."
      : `Its K is ${judgeBreaks}, the walls to break. A preset gives the judge's answer.`;
  const source = { boardId, format, options, ends };
  filesBySource.set(source, files);
  const fresh = { board, ...ends, source, warnings, judgeBreaks, title, note: `${title} ${advice}` };
  if (!isAgain) return withRulesOfMap({ ...fresh, ...rulesForNewBoard(current, judgeBreaks) });
  return withRulesOfMap({ ...fresh, ...carriedOver(current, await boardAsRead(current.source, files, signal), fresh) });
}
