"""A priority queue for small whole priorities that never fall: a ring of stacks.

Stacks are chains of chunks from one pool, so memory follows the entries held. A chunk's first slot links to
the chunk below it, or to the next free one. Chunk 0 is in no stack, so a top of 0 means empty.
"""

from typing import NamedTuple

from gridroute.model.cells import (
    Array,
)
from gridroute.search.kernels.compiler import (
    inline,
    unsigned,
)

CHUNK = 64
# A pop passes over every empty stack on its way, so a search pauses once its priority has risen this much.
MAX_RISE_PER_SLICE = 1 << 24
# Positions in Stacks.state
PRIORITY, FREE_CHUNK, FRESH_CHUNK, CHUNKS_HELD = range(4)


class Stacks(NamedTuple):
    tops: Array  # a power of two long, and longer than any one step in priority
    slots: Array
    state: Array


def seed(queue: Stacks, entry: int) -> None:
    """Start zeroed `tops` and `state` off with one entry, at priority 0."""
    queue.slots[CHUNK], queue.slots[CHUNK + 1] = 0, entry
    queue.tops[0] = CHUNK + 2
    queue.state[FRESH_CHUNK], queue.state[CHUNKS_HELD] = 2 * CHUNK, 1


@inline
def has_room(queue: Stacks, pushes: int) -> bool:
    return bool(queue.state[FRESH_CHUNK] + pushes * CHUNK <= len(queue.slots))


@inline
def push_if(queue: Stacks, wanted: bool, priority: int, entry: int) -> None:
    """An unwanted entry goes to chunk 0, since on a random board a branch on `wanted` cannot be predicted."""
    tops, slots, state = queue
    bucket = unsigned(priority & (len(tops) - 1))
    top = tops[bucket]
    if (top & (CHUNK - 1)) | (not wanted) == 0:
        chunk = state[FREE_CHUNK]
        if chunk:
            state[FREE_CHUNK] = slots[chunk]
        else:
            chunk = state[FRESH_CHUNK]
            state[FRESH_CHUNK] += CHUNK
        state[CHUNKS_HELD] += 1
        slots[chunk], top = top, chunk + 1
    slots[unsigned(top * wanted)] = entry
    tops[bucket] = top + wanted


@inline
def push(queue: Stacks, priority: int, entry: int) -> None:
    push_if(queue, True, priority, entry)


@inline
def is_empty(queue: Stacks) -> bool:
    return bool(queue.state[CHUNKS_HELD] == 0)


@inline
def priority_to_pause_at(queue: Stacks) -> int:
    return int(queue.state[PRIORITY] + MAX_RISE_PER_SLICE)


@inline
def pop(queue: Stacks) -> tuple[int, int]:
    """The least priority, and the entry that was pushed there last."""
    tops, slots, state = queue
    priority, mask = state[PRIORITY], len(tops) - 1
    while tops[unsigned(priority & mask)] == 0:
        priority += 1
    state[PRIORITY] = priority
    top = tops[unsigned(priority & mask)] - 1
    entry = slots[unsigned(top)]
    if top & (CHUNK - 1) == 1:
        chunk = top - 1
        top = slots[chunk]
        slots[chunk], state[FREE_CHUNK] = state[FREE_CHUNK], chunk
        state[CHUNKS_HELD] -= 1
    tops[unsigned(priority & mask)] = top
    return priority, entry
