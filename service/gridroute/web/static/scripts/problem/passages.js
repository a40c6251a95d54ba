// Gates and doors, and how they stand at a tick. A gate is one of the request's `closures`.

import { covers } from "./areas.js";

export const MAX_LOCKS = 16;

export const newGate = (cells) => ({ cells, from: 0, until: 4, every: 8 });

export function isShut({ from = 0, until = Infinity, every = Infinity }, tick) {
  return tick >= from && (tick - from) % every < until - from;
}

export const timesOf = ({ from = 0, until, every }) =>
  `shut from tick ${from}${until === undefined ? "" : ` until ${until}`}${every === undefined ? "" : `, every ${every}`}`;

/** For each lock, the tick at which the path first stands on its key, or Infinity. */
export function pickupTicks(locks, board, path) {
  const ticks = locks.map(({ key }) => path.findIndex((cell) => covers(key, board, cell)));
  return ticks.map((tick) => (tick < 0 ? Infinity : tick));
}
