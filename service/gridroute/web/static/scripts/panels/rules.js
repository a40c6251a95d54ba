// The form of rules. An empty field shows, in grey, the value that holds without it.

import { byId, element } from "../dom.js";
import { SETTINGS, USUAL_CYCLE, flattened } from "../problem/settings.js";
import { state, update, watch } from "../state.js";

// What an example says of itself may not hold under other rules.
const EDITED_NOTE = "Draw a wall, or drag S or G, and the route follows.";

const controls = new Map(); // by setting

function controlFor(setting, listed) {
  const { path: name, usual, choices, whole, least = 0 } = setting;
  if (!choices) return element("input", { name, type: "number", min: least, step: whole ? 1 : "any" });
  const offered = [...choices.map((choice) => ({ name: choice })), ...(listed[name] ?? [])];
  const options = offered
    .filter((each) => each.name !== usual)
    .map((each) => element("option", { value: each.name, title: each.description ?? "" }, each.name));
  return element("select", { name }, element("option", { value: "" }, usual), ...options);
}

/** A preset replaces the rules, and the fields that it cannot do without are filled in. */
function withPreset(preset) {
  const ruleFree = ([path]) => !path.startsWith("rules/") && !path.endsWith("_heading") && path !== "preset";
  const settings = Object.fromEntries(Object.entries(state.settings).filter(ruleFree));
  if (preset) settings.preset = preset.name;
  if (preset?.needs.includes("max_breaks")) {
    settings["rules/max_breaks"] = state.settings["rules/max_breaks"] || 1;
    if (state.board.hasWeights) settings["rules/break_cost"] = 0;
  }
  return settings;
}

function withValueOf(control) {
  const { [control.name]: _, ...others } = state.settings;
  if (control.value === "") return others;
  return { ...others, [control.name]: control.type === "number" ? control.valueAsNumber : control.value };
}

function showSettings(preset) {
  const { settings } = state;
  const implied = flattened({ rules: preset?.rules });
  if (Object.keys(settings).some((path) => path.startsWith("rules/cycle/"))) {
    Object.assign(implied, flattened({ rules: { cycle: USUAL_CYCLE } }));
  }
  for (const [{ path, usual }, control] of controls) {
    const value = settings[path] ?? "";
    // Rewriting an equal number would undo typing such as "1.0".
    if (control.type !== "number" || !Object.is(control.valueAsNumber, settings[path] ?? NaN)) control.value = value;
    if (control.type === "number") control.placeholder = implied[path] ?? usual;
    else if (control.selectedIndex < 0) control.selectedIndex = 0;
  }
  const hidden = SETTINGS.filter((setting) => !setting.main && setting.path in settings).length;
  byId("more-count").textContent = hidden ? `${hidden} set` : "";
  Object.assign(byId("preset-words"), { textContent: preset?.description ?? "", hidden: !preset });
}

function markFaults() {
  for (const [{ path, main }, control] of controls) {
    const faulty = state.error?.pointers?.some((pointer) => pointer && `/${path}/`.startsWith(`${pointer}/`));
    control.setAttribute("aria-invalid", Boolean(faulty));
    if (faulty && !main) byId("more-rules").open = true;
  }
}

export function setUpRules(presets, algorithms) {
  const presetNamed = (name) => presets.find((preset) => preset.name === name);
  for (const setting of SETTINGS) {
    const control = controlFor(setting, { preset: presets, algorithm: algorithms });
    control.id = `setting-${controls.size}`;
    controls.set(setting, control);
    const label = element("label", { htmlFor: control.id }, setting.label);
    const field = element("div", { className: setting.wide ? "field wide" : "field" }, label, control);
    byId(setting.main ? "main-fields" : "more-fields").append(field);
  }
  byId("rules").addEventListener("input", ({ target }) => {
    if (target.validity.badInput) return;
    const settings = target.name === "preset" ? withPreset(presetNamed(target.value)) : withValueOf(target);
    update({ settings, settingsChosen: true, ...(state.example && { note: EDITED_NOTE }) });
  });
  watch(["settings"], () => showSettings(presetNamed(state.settings.preset)));
  watch(["error"], markFaults);
}
