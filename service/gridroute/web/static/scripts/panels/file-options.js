// The options for reading a file, as the spec lists them.

import { byId } from "../dom.js";
import { optionShapes } from "../problem/spec.js";
import { Field } from "./field.js";

let fields = [];
const spent = new Set(); // the fields that were set for other files than those chosen next

/** A description begins with the formats that its option is for, if they are few. */
function labelled(shape) {
  const formats = /^([a-z-]+(?:, [a-z-]+)?): /.exec(shape.about)?.[1];
  return formats ? { ...shape, label: `${shape.label} (${formats})` } : shape;
}

/** By name, or null if one has to be fixed first. */
export function takeOptions() {
  const wrong = fields.find((field) => field.typo);
  if (wrong) {
    wrong.mark(true, wrong.typo);
    wrong.control.focus();
    return null;
  }
  for (const field of fields) spent.add(field);
  return Object.fromEntries(fields.filter((field) => field.value !== undefined).map((field) => [field.shape.path, field.value]));
}

export function showOptions(options) {
  for (const field of fields) {
    field.show(options[field.shape.path]);
    spent.add(field);
  }
  markOptions("");
}

export function clearSpentOptions() {
  for (const field of spent) field.show(undefined);
  spent.clear();
  markOptions("");
}

/** Marks the options that a refusal points at or offers, and unfolds them all if any is marked or set. */
export function markOptions(message, pointers = []) {
  const offered = Array.from(message.matchAll(/`(\w+)|\b(\w+_\w+)/g), (found) => found[1] ?? found[2]);
  const named = [...pointers.map((pointer) => pointer.split("/")[1]), ...offered];
  byId("file-options").open = fields.some((field) => field.control.value);
  for (const field of fields) field.mark(named.includes(field.shape.path) || Boolean(field.typo), field.typo);
  byId("option-fields").querySelector("[aria-invalid=true]")?.scrollIntoView({ block: "nearest" });
}

export function setUpFileOptions(spec) {
  const shapes = optionShapes(spec, "/v1/boards").filter((shape) => shape.path !== "timeout_ms");
  fields = shapes.map((shape) => new Field(labelled(shape)));
  for (const field of fields) {
    byId("option-fields").append(...field.parts);
    field.control.addEventListener("input", () => {
      spent.delete(field);
      field.mark(Boolean(field.typo), field.typo);
    });
  }
}
