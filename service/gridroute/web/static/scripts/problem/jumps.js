// The jumps among the rules. Those that are turns or mirror images of each other have one shape, and are priced together.

import { samePoint } from "./board.js";
import { rulesInForce, withSetting } from "./presets.js";

const [JUMPS, MAX_JUMPS] = ["rules/jumps", 64];
const RULES_OF_JUMPS = ["rules/max_jumps", "rules/walk"];

const isJump = (jump) => Array.isArray(jump?.by) && jump.by.length === 2 && jump.by.every(Number.isInteger);

/** The rule can also be typed as JSON, so it may hold anything. */
export const jumpsOf = ({ settings }) => (Array.isArray(settings[JUMPS]) ? settings[JUMPS].filter(isJump) : []);

/** Such as "1 by 2", for a knight's. */
export const shapeOf = ({ by }) => by.map(Math.abs).sort((a, b) => a - b).join(" by ");

/** The rules that speak of jumps go with the last one. */
export function withJumps(problem, jumps) {
  if (jumps.length) return withSetting(problem, JUMPS, jumps);
  return [JUMPS, ...RULES_OF_JUMPS].reduce((rules, path) => withSetting(rules, path, undefined), problem);
}

function turnsAndMirrors(offset) {
  const bothWays = (length) => (length ? [length, -length] : [0]);
  const mirrors = ([down, across]) => bothWays(down).flatMap((rows) => bothWays(across).map((cols) => [rows, cols]));
  return [offset, offset.toReversed()].flatMap(mirrors);
}

/** What to update so that a jump like the one from `from` to `to` can be made from every cell. */
export function withJump(problem, from, to, isOneWay) {
  const [offset, jumps] = [to.map((at, axis) => at - from[axis]), jumpsOf(problem)];
  const { "rules/walk": walks = true, "rules/diagonals": diagonals = "never" } = rulesInForce(problem);
  const isMove = Math.max(...offset.map(Math.abs)) === 1 && (offset.includes(0) || diagonals !== "never");
  if (walks && isMove) return { note: "That is an ordinary move. A jump must go further." };
  const cost = jumps.find((jump) => shapeOf(jump) === shapeOf({ by: offset }))?.cost;
  for (const by of isOneWay ? [offset] : turnsAndMirrors(offset)) {
    if (!jumps.some((jump) => samePoint(jump.by, by))) jumps.push({ by, ...(cost !== undefined && { cost }) });
  }
  if (jumps.length > MAX_JUMPS) return { note: `There can be at most ${MAX_JUMPS} jumps, counting each way.` };
  return withJumps(problem, jumps);
}
