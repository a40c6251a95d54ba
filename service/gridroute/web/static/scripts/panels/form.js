// The fields that hold a part of the state. They follow it, change it, and show what is wrong with it.
//
// Text is read when it looks finished: at Enter, on leaving the field, or after a pause. If it then cannot be read,
// whatever an earlier pause made of its beginning is taken back, so "1,000" never leaves a 1 behind. It stays in its
// field as a typo, and until it is fixed no cost is shown that might be taken for its own.

import { PROBLEM, picked, state, update, watch, watchBetweenStrokes, watchForNewBoard } from "../state.js";

const PAUSE_MS = 500;

const bindings = new Map(); // by field: { refresh, changesFor }
let draft = null; // { field, before, timer } of the value that is being typed. `before` takes it back
let typos = []; // the fields that cannot be read, the newest last

function liveFields() {
  for (const field of bindings.keys()) if (!field.control.isConnected) bindings.delete(field);
  return [...bindings.keys()];
}

const isWithin = (path, outer) => `${path}/`.startsWith(`${outer}/`);

/** The message goes beside the field that is being changed if that is at fault, and otherwise beside the first. */
function markFaults() {
  const fields = liveFields();
  const at = (path) => fields.filter(({ shape }) => isWithin(shape.path, path) || isWithin(path, shape.path));
  const faulty = state.typo ? [] : (state.error?.paths ?? []).flatMap(at);
  const speaker = faulty.find((field) => field.control === document.activeElement) ?? faulty[0];
  for (const field of fields) {
    if (typos.includes(field)) field.mark(true, field.typo);
    else field.mark(faulty.includes(field), field === speaker ? state.error.message : "");
  }
}

/** A typo goes with its field, or when the value behind it is changed in some other way. */
function refresh() {
  for (const field of liveFields()) {
    field.keeps = field === draft?.field ? "draft" : typos.includes(field) && !field.isHidden ? "typo" : null;
    bindings.get(field).refresh();
  }
  typos = typos.filter((field) => bindings.has(field) && !field.isHidden && field.typo);
  const newest = typos.at(-1);
  const typo = newest ? { title: `Check “${newest.shape.label}”`, message: newest.typo } : null;
  if (JSON.stringify(typo) !== JSON.stringify(state.typo)) update({ typo });
  markFaults();
}

function stopWaiting() {
  clearTimeout(draft.timer);
  draft.timer = null;
  draft.field.control.removeAttribute("aria-busy");
}

function apply(changes) {
  draft.before = { ...picked([...Object.keys(changes), "note", "example"]), ...draft.before };
  update(changes);
}

function takeBack() {
  const { before } = draft;
  draft.before = null;
  if (before) update(before);
}

function readDraft() {
  const { field } = draft;
  stopWaiting();
  typos = typos.filter((each) => each !== field);
  if (field.typo) {
    typos.push(field);
    takeBack();
  } else {
    apply(bindings.get(field).changesFor(field.value));
  }
  refresh();
}

function closeDraft() {
  stopWaiting();
  draft = null;
  update({ typing: null });
}

function finishDraft() {
  if (!draft) return;
  if (draft.timer) readDraft();
  closeDraft();
}

/** Puts back what the field held before it was typed in. */
function discard(field) {
  if (draft?.field === field) {
    takeBack();
    closeDraft();
  }
  typos = typos.filter((each) => each !== field);
  refresh();
}

/** Whether there was one. */
export function discardNewestTypo() {
  const field = typos.at(-1);
  if (field) discard(field);
  return Boolean(field);
}

export function discardTypos() {
  for (const field of typos) discard(field);
}

function onInput(field) {
  if (draft?.field !== field) {
    finishDraft();
    draft = { field, before: null, timer: null };
    update({ typing: draft });
  }
  clearTimeout(draft.timer);
  draft.timer = setTimeout(readDraft, PAUSE_MS);
  field.control.setAttribute("aria-busy", true);
  if (field.control.options) finishDraft();
}

/** `refresh()` shows the state in the field, and `changesFor(value)` gives what to update. Gives the field's parts. */
export function bound(field, refresh, changesFor) {
  bindings.set(field, { refresh, changesFor });
  field.control.addEventListener("input", () => onInput(field));
  field.control.addEventListener("blur", finishDraft);
  field.control.addEventListener("keydown", ({ key }) => {
    if (key === "Enter") finishDraft();
    if (key === "Escape") discard(field);
  });
  return field.parts;
}

export function setUpForm() {
  // A stroke begins before the field loses the focus, and must not be undone together with the value.
  addEventListener("pointerdown", ({ target }) => target === draft?.field.control || finishDraft(), { capture: true });
  watchForNewBoard(() => {
    if (draft) closeDraft();
    typos = [];
  });
  watchBetweenStrokes([...PROBLEM, "heatMap"], refresh);
  let marked = null;
  watch(["error"], () => {
    if (state.error !== marked) markFaults();
    marked = state.error;
  });
}
