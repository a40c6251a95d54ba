"""A priority queue for searches whose steps in priority take only a few values.

Each value has a first-in first-out lane. Priorities leave in rising order, so each lane stays sorted and
the least entry is at the head of one of them. The values may be any real numbers.
"""

from typing import NamedTuple

import numpy as np

from gridroute.kernels.compiler import part
from gridroute.model.cells import Array

LANES = 4
HEAD, TAIL = 0, 1


class Lanes(NamedTuple):
    # Rings, LANES x a power of two. Heads and tails only ever count up, so a ring grows by being repeated.
    priorities: Array
    entries: Array
    ends: Array  # 2 x LANES


@part
def has_room(queue: Lanes, pushes: int) -> bool:
    longest = 0
    for lane in range(LANES):
        longest = max(longest, queue.ends[TAIL, lane] - queue.ends[HEAD, lane])
    return bool(longest + pushes < queue.entries.shape[1])


@part
def push_if(queue: Lanes, wanted: bool, lane: int, priority: float, entry: int) -> None:
    """Writes either way, since on a random board a branch on `wanted` cannot be predicted."""
    slot = queue.ends[TAIL, lane] & (queue.entries.shape[1] - 1)
    queue.priorities[lane, slot], queue.entries[lane, slot] = priority, entry
    queue.ends[TAIL, lane] += wanted


@part
def least_lane(queue: Lanes) -> tuple[int, float]:
    """The lane whose head is least, and that priority. The lane is -1 if all are empty."""
    chosen, least = -1, np.inf
    for lane in range(LANES):
        head = queue.ends[HEAD, lane]
        priority = queue.priorities[lane, head & (queue.entries.shape[1] - 1)]
        if head < queue.ends[TAIL, lane] and priority <= least:
            chosen, least = lane, priority
    return chosen, least


@part
def holds(queue: Lanes, lane: int, priority: float) -> bool:
    head = queue.ends[HEAD, lane]
    at_head = queue.priorities[lane, head & (queue.entries.shape[1] - 1)]
    return bool(head < queue.ends[TAIL, lane] and at_head == priority)


@part
def pop(queue: Lanes, lane: int) -> int:
    queue.ends[HEAD, lane] += 1
    return int(queue.entries[lane, (queue.ends[HEAD, lane] - 1) & (queue.entries.shape[1] - 1)])


@part
def put_back(queue: Lanes, lane: int, entry: int) -> None:
    """Put an entry where the last one was popped from, at its priority."""
    queue.ends[HEAD, lane] -= 1
    queue.entries[lane, queue.ends[HEAD, lane] & (queue.entries.shape[1] - 1)] = entry
