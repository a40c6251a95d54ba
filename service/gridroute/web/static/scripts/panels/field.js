// A labelled control, with a place beside it to say what is wrong. Empty, it shows in grey what holds without it.

import { element } from "../dom.js";
import { readValue, textOf } from "../problem/typing.js";

let made = 0;

function controlFor({ type, choices, usual, least, above }) {
  const offered = type === "boolean" ? ["true", "false"] : choices;
  if (!offered) {
    // A phone's keypad for numbers has no minus sign.
    return element("input", { inputMode: (least ?? above) >= 0 ? "decimal" : "text", autocomplete: "off", spellcheck: false });
  }
  const options = offered.filter((value) => value !== usual).map((value) => element("option", { value }, value));
  return element("select", {}, element("option", { value: "" }, usual || "default"), ...options);
}

export class Field {
  /** Why `show` is to leave the text alone: always for a "draft", and for a "typo" until the value behind it changes. */
  keeps = null;
  #shown = null;

  /** `shape` is as spec.js gives it. `read` turns text into a value, or throws. */
  constructor(shape, read = (text) => readValue(text, shape)) {
    const id = `field-${made++}`;
    Object.assign(this, { shape, read });
    this.control = Object.assign(controlFor(shape), { id, name: shape.path, title: shape.about ?? "" });
    this.label = element("label", { htmlFor: id }, shape.label);
    this.message = element("p", { id: `${id}-fault`, className: "fault", hidden: true });
    this.control.setAttribute("aria-describedby", this.message.id);
    const box = element("div", { className: shape.wide ? "field wide" : "field" }, this.label, this.control);
    this.parts = [box, this.message];
    this.control.placeholder = shape.usual ?? "";
    this.mark(false);
  }

  /** For a toolbar, where the message floats under the control. */
  get inline() {
    return element("div", { className: "inline" }, this.label, this.control, this.message);
  }

  set shown(shown) {
    this.parts[0].hidden = !shown;
  }

  get isHidden() {
    return Boolean(this.control.closest("[hidden]"));
  }

  get value() {
    return this.read(this.control.value);
  }

  /** Why the text cannot be read, or "". */
  get typo() {
    try {
      this.read(this.control.value);
      return "";
    } catch (error) {
      return error.message;
    }
  }

  show(value, usual = this.shape.usual ?? "", text = textOf(value)) {
    const [{ control, keeps }, shown] = [this, JSON.stringify(value)];
    const isKept = keeps === "draft" || (keeps === "typo" && shown === this.#shown);
    this.#shown = shown;
    // Rewriting an equal value would undo typing such as "1.0".
    if (!isKept && (this.typo || JSON.stringify(this.value) !== shown)) control.value = text;
    if (control.selectedIndex < 0) control.selectedIndex = 0;
    if (!control.options) control.placeholder = textOf(usual);
  }

  mark(faulty, words = "") {
    const isNews = words !== this.message.textContent;
    this.control.setAttribute("aria-invalid", faulty);
    Object.assign(this.message, { textContent: words, hidden: !words });
    if (faulty && !this.parts[0].hidden) this.control.closest("details")?.setAttribute("open", "");
    if (words && isNews && this.control === document.activeElement) this.message.scrollIntoView({ block: "nearest" });
  }
}
