// Which rules hold after one is typed, a preset is picked, or another board comes up.

import { listed } from "../dom.js";
import { SETTINGS, flattened, nameOfSetting, wholeOf } from "./settings.js";

const [BREAKS, SLOPE, DISTANCE, CYCLE] = ["rules/max_breaks", "rules/slope", "rules/distance", "rules/cycle"];

let presets = [];

export function learnPresets(listed) {
  presets = listed;
}

export const presetNamed = (name) => presets.find((preset) => preset.name === name);

/** The settings, over the preset's rules. */
export const rulesInForce = ({ settings }) => ({ ...flattened({ rules: presetNamed(settings.preset)?.rules }), ...settings });

/** What to update so that heights count. The rule goes with the board. */
export function withSlope({ settings, lent }) {
  if (rulesInForce({ settings })[SLOPE]) return {};
  return { settings: { ...settings, [SLOPE]: "tobler" }, lent: [...lent, SLOPE] };
}

/** What to update so that a gate can be added. The API takes none beside a cycle, so one that was only lent gives way. */
export function withoutLentCycle({ settings, lent }) {
  if (!lent.includes(CYCLE) || !namesOf(settings, [CYCLE])) return {};
  return { settings: without(settings, [CYCLE]), note: "A gate does not combine with day and night, so this board's cycle is gone." };
}

/** Lends a map the rules that it needs: heights count only under a slope, and a distorted raster has to be told its distance. */
export function withRulesOfMap(problem) {
  const { board, settings, lent } = problem;
  const needed = board.heights && !settings.preset && !settings[SLOPE] ? { preset: "hiking" } : {};
  if (board.raster?.distorted && !rulesInForce({ settings: { ...settings, ...needed } })[DISTANCE]) needed[DISTANCE] = "ground";
  return { ...problem, settings: { ...settings, ...needed }, lent: [...lent, ...Object.keys(needed)] };
}

const pathOf = (rule) => `rules/${rule}`;

export const neededBy = (preset) => preset?.needs.map(pathOf) ?? [];

const without = (settings, wholes) =>
  Object.fromEntries(Object.entries(settings).filter(([path]) => !wholes.includes(wholeOf(path))));

/** A preset that breaks walls has to be told how many: a judge's K, or else one. */
function withNeeds(settings, lent, judgeBreaks) {
  if (BREAKS in settings || !neededBy(presetNamed(settings.preset)).includes(BREAKS)) return { settings, lent };
  return { settings: { ...settings, [BREAKS]: judgeBreaks ?? 1 }, lent: [...lent, BREAKS] };
}

/** As the API does, for a request that names such a preset on a judge's board. */
export const withJudgeBreaks = (settings, judgeBreaks) =>
  judgeBreaks === null ? settings : withNeeds(settings, [], judgeBreaks).settings;

/** The names of those of the rules that are set. */
function namesOf(settings, wholes) {
  return listed(SETTINGS.filter(({ path }) => path in settings && wholes.includes(wholeOf(path))).map(nameOfSetting));
}

/** What the preset is for, and which of its rules give way to the form's. */
export function presetWords({ settings }) {
  const preset = presetNamed(settings.preset);
  if (!preset) return "";
  const names = namesOf(settings, Object.keys(preset.rules).map(pathOf));
  return names ? `${preset.description} It gives way to ${names}: empty a field to use the preset's.` : preset.description;
}

/** The setting is the user's own from now on. `undefined` clears it. */
export function withSetting({ settings, lent }, path, value) {
  const { [path]: _, ...others } = settings;
  return {
    settings: value === undefined ? others : { ...others, [path]: value },
    lent: lent.filter((whole) => whole !== wholeOf(path)),
  };
}

/**
 * A preset is a set of prices, so it replaces every lent rule that any preset speaks of, and says so. What the user
 * typed stays.
 * One that is put away takes with it what was filled in for it.
 */
export function withPreset(problem, name) {
  const { settings, lent } = withSetting(problem, "preset", name);
  if (!name) {
    const wasFilledIn = lent.includes(BREAKS) && problem.judgeBreaks === null;
    return { settings: without(settings, wasFilledIn ? neededBy(presetNamed(problem.settings.preset)) : []), lent };
  }
  const spokenOf = presets.flatMap(({ rules, needs }) => [...Object.keys(rules), ...needs, "break_cost", "wait_cost"].map(pathOf));
  const replaced = lent.filter((path) => spokenOf.includes(path) && !neededBy(presetNamed(name)).includes(path));
  const names = namesOf(settings, replaced);
  return {
    ...withNeeds(without(settings, replaced), lent, problem.judgeBreaks),
    note: names && `The preset replaced this board's ${names}.`,
  };
}

/** Only what the user chose goes on to another board, which may bring a judge's K. */
export function rulesForNewBoard({ settings, lent }, judgeBreaks = null) {
  const chosen = without(settings, lent);
  if (judgeBreaks === null) return withNeeds(chosen, []);
  return { settings: { ...chosen, [BREAKS]: judgeBreaks }, lent: [BREAKS] };
}
