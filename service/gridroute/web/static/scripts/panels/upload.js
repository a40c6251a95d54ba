// Opening a map: files that are dropped on the page or chosen in the dialog, or text that is pasted in either.
// The dialog opens on the files and options of the board, if it has any. Nothing that is done in it outlasts Cancel,
// except that a map which lacks a file goes on waiting for it.

import { byId, element, isTextField } from "../dom.js";
import { PASTED, filesOf, problemOfFiles, sameFiles } from "../problem/maps.js";
import { replaceProblem, state, watch, watchForNewBoard } from "../state.js";
import { clearSpentOptions, markOptions, setUpFileOptions, showOptions, takeOptions } from "./file-options.js";

// The pointers by which the service says that a further file is needed, and that the files are not parts of one map.
const [FILE_MISSING, FILES_UNRELATED] = ["/file/-", "/file"];

const [dialog, picker, pasted] = [byId("upload-dialog"), byId("files"), byId("pasted")];
let ofBoard = []; // the files that the board was read from
let files = []; // those that the dialog lists
let newest = []; // of those, the ones that were given last
let gathering = false; // whether the next files join them, as they do until the service has had its say
let waiting = []; // the files of a map that lacks one
let arriving = Promise.resolve(); // until the bytes of the files given so far are here
let reading = null; // the controller of the upload that is under way

const pointsAt = (error, pointer) => error.pointers?.includes(pointer) ?? false;
const joined = (earlier, given) => [...earlier.filter((file) => !given.some(({ name }) => name === file.name)), ...given];

/** The service writes an option's name between backticks. */
const withCode = (detail) => detail.split("`").map((text, index) => (index % 2 ? element("code", {}, text) : text));

function showFailure(error) {
  // The whole message would go on to say how a program sends a file.
  const missing = error?.faults?.find(({ pointer }) => pointer === FILE_MISSING);
  const message = missing?.detail ?? error?.message ?? "";
  const advice = missing ? [element("strong", {}, "Choose it or drop it now.")] : [];
  byId("upload-error").replaceChildren(...withCode(message), ...advice);
  byId("upload-error").hidden = !error;
  markOptions(message, error?.pointers);
}

function showSource() {
  byId("warning-list").replaceChildren(...state.warnings.map(({ detail }) => element("li", {}, ...withCode(detail))));
  byId("warnings").hidden = !state.warnings.length;
  byId("read-again").hidden = !state.source;
}

function holdFiles(held) {
  files = held;
  const itemOf = (file) => {
    const onclick = () => {
      holdFiles(files.filter((each) => each !== file));
      waiting = [];
      byId("choose-files").focus();
    };
    return element("li", {}, file.name, element("button", { type: "button", ariaLabel: `Remove ${file.name}`, onclick }, "×"));
  };
  byId("file-names").replaceChildren(...files.map(itemOf));
}

/** Fills the dialog afresh. */
function prepare(held = [], options = {}) {
  const isText = held[0]?.name === PASTED;
  pasted.value = isText ? new TextDecoder().decode(held[0].bytes) : "";
  holdFiles(isText ? [] : held);
  [newest, gathering] = [[], false];
  showOptions(options);
  showFailure(null);
}

function showDialog(focused) {
  prepare(ofBoard, ofBoard.length ? state.source.options : {});
  dialog.showModal();
  focused.focus();
}

async function takeFiles(chosen) {
  const given = await Promise.all(chosen.map(async (file) => ({ name: file.name, bytes: new Uint8Array(await file.arrayBuffer()) })));
  if (!dialog.open) prepare();
  else if (!gathering) clearSpentOptions();
  holdFiles(joined(gathering ? files : [], given));
  [newest, gathering, pasted.value] = [given, true, ""];
  byId("upload-error").hidden = true;
}

/** In the order given, however long each takes to load. */
function queueFiles(chosen) {
  return (arriving = arriving.then(() => takeFiles(chosen)).catch(onFailure));
}

function cancel() {
  reading?.abort();
  reading = null;
  document.body.classList.remove("reading");
}

function onFailure(error) {
  cancel();
  gathering = pointsAt(error, FILE_MISSING);
  waiting = gathering ? files : [];
  if (!dialog.open) dialog.showModal();
  showFailure(error);
}

/** The problem that the files give, with others or alone. The service is the judge of which belong together. */
async function problemOf(given, options, signal) {
  const read = (some) => problemOfFiles(some, options, state, { isAgain: dialog.open && sameFiles(some, ofBoard), signal });
  const readWith = (others) =>
    read(joined(others, given)).catch((error) => {
      if (pointsAt(error, FILES_UNRELATED) || pointsAt(error, FILE_MISSING)) return null;
      holdFiles(joined(others, given)); // they belong together, and something else is wrong
      throw error;
    });
  if (!given.some((file) => waiting.includes(file)) && waiting.length && newest.length) {
    const completed = await readWith(waiting);
    if (completed) return completed;
  }
  try {
    return await read(given);
  } catch (error) {
    if (pointsAt(error, FILES_UNRELATED) && newest.length && newest.length < given.length) {
      holdFiles(newest);
      return read(newest);
    }
    // What is missing may be open already: the picture that a ROS map names, or a level and its tilesets.
    const mayBeOpen = pointsAt(error, FILE_MISSING) && ["image", "tiled"].includes(state.source?.format);
    const completed = mayBeOpen && (await readWith(ofBoard));
    if (!completed) throw error;
    return completed;
  }
}

async function open() {
  await arriving;
  if (!files.length && !pasted.value.trim()) return showFailure(new Error("Choose a file, or paste a board."));
  const options = takeOptions();
  if (!options) return;
  cancel();
  const { signal } = (reading = new AbortController());
  showFailure(null);
  document.body.classList.add("reading");
  try {
    const given = files.length ? files : [{ name: PASTED, bytes: new TextEncoder().encode(pasted.value) }];
    const problem = await problemOf(given, options, signal);
    if (signal.aborted) return;
    dialog.close();
    replaceProblem(problem);
  } catch (error) {
    if (!signal.aborted) onFailure(error);
  }
}

function onDrag(event) {
  if (!event.dataTransfer.types.includes("Files")) return;
  event.preventDefault();
  document.body.classList.toggle("dropping", event.type === "dragover");
  if (event.type !== "drop" || !event.dataTransfer.files.length) return;
  queueFiles([...event.dataTransfer.files]);
  open();
}

function takeText() {
  clearSpentOptions();
  holdFiles([]);
  [newest, gathering] = [[], false];
}

function onPaste({ target, clipboardData }) {
  const text = clipboardData.getData("text/plain");
  if (isTextField(target) || byId("key-dialog").open || !text.trim()) return;
  if (dialog.open) takeText();
  else prepare();
  pasted.value = text;
  open();
}

export function setUpUpload(spec) {
  setUpFileOptions(spec);
  for (const type of ["dragover", "dragleave", "drop"]) addEventListener(type, onDrag);
  addEventListener("paste", onPaste);
  addEventListener("keydown", ({ key }) => key === "Escape" && cancel());
  watchForNewBoard(async () => {
    [ofBoard, waiting] = [[], []];
    cancel();
    const [{ board }, found] = [state, await filesOf(state)];
    if (board === state.board) ofBoard = found;
  });
  watch(["warnings", "source"], showSource);

  byId("open-map").addEventListener("click", () => showDialog(byId("choose-files")));
  byId("paste-board").addEventListener("click", () => {
    showDialog(pasted);
    pasted.select();
  });
  byId("read-again").addEventListener("click", () => {
    showDialog(byId("file-options").querySelector("summary"));
    byId("file-options").open = true;
  });
  byId("choose-files").addEventListener("click", () => picker.click());
  picker.addEventListener("change", () => {
    queueFiles([...picker.files]);
    picker.value = ""; // so that the same file can be chosen again
  });
  pasted.addEventListener("input", ({ inputType }) => (files.length || inputType === "insertFromPaste") && takeText());
  byId("upload-cancel").addEventListener("click", () => {
    cancel();
    dialog.close();
  });
  byId("upload-form").addEventListener("submit", (event) => {
    event.preventDefault();
    open();
  });
}
