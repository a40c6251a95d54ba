"""A ring of first-in, first-out buckets (Dial's queue), each a chain of chunks of entries.

Entries that leave one after another lie side by side, so the memory that they will need can be fetched early.
"""

from typing import Any, NamedTuple

import numpy as np

from gridroute.model.cells import Array
from gridroute.search.kernels.compiler import inline, unsigned, widen

ENTRY = np.dtype([("cost", np.float64), ("cell", np.int32), ("state", np.int32)])
CHUNK_BITS = 5
CHUNK = 1 << CHUNK_BITS
NO_CHUNK = -1
# Positions in `counts`
LENGTH, SEEDED, BUCKET, CHUNKS, FREE_CHUNK = range(5)


class ChunkedBuckets(NamedTuple):
    entries: Array
    next_chunk: Array  # in its bucket, or among the free ones
    heads: Array  # by bucket, of which there are a power of two: the position of its first entry
    tails: Array  # and the position after its last. Even an empty bucket has a chunk
    counts: Array
    per_width: float  # the number of an entry's bucket is its priority times this


@inline
def has_room(queue: ChunkedBuckets) -> bool:
    """For eight more entries, in any buckets."""
    return bool(queue.counts[CHUNKS] + 8 <= len(queue.next_chunk))


@inline
def push(queue: ChunkedBuckets, priority: float, cost: float, cell: int, state: int) -> None:
    """A priority past the end of the ring leaves early. That wastes work, but changes no answer."""
    counts, last = queue.counts, len(queue.tails) - 1
    number = min(max(int(priority * queue.per_width), counts[BUCKET]), counts[BUCKET] + last)
    tail = widen(queue.tails[unsigned(number & last)])
    entry = queue.entries[unsigned(tail)]
    entry.cost, entry.cell, entry.state = cost, cell, state
    tail += 1
    if tail & CHUNK - 1 == 0:
        chunk = counts[FREE_CHUNK]
        if chunk == NO_CHUNK:
            chunk, counts[CHUNKS] = counts[CHUNKS], counts[CHUNKS] + 1
        else:
            counts[FREE_CHUNK] = queue.next_chunk[unsigned(chunk)]
        queue.next_chunk[unsigned((tail >> CHUNK_BITS) - 1)] = chunk
        tail = chunk << CHUNK_BITS
    queue.tails[unsigned(number & last)] = tail
    counts[LENGTH] += 1


@inline
def first_in_use(queue: ChunkedBuckets) -> Any:
    """Move on to the first bucket that has an entry. There must be one."""
    number, last = queue.counts[BUCKET], len(queue.tails) - 1
    while is_empty(queue, unsigned(number & last)):
        number += 1
    queue.counts[BUCKET] = number
    return unsigned(number & last)


@inline
def is_empty(queue: ChunkedBuckets, bucket: Any) -> bool:
    return bool(queue.heads[bucket] == queue.tails[bucket])


@inline
def pop(queue: ChunkedBuckets, bucket: Any) -> tuple[float, int, int]:
    head = widen(queue.heads[bucket])
    entry = queue.entries[unsigned(head)]
    head += 1
    if head & CHUNK - 1 == 0:
        chunk = (head >> CHUNK_BITS) - 1
        head = widen(queue.next_chunk[unsigned(chunk)]) << CHUNK_BITS
        queue.next_chunk[unsigned(chunk)], queue.counts[FREE_CHUNK] = queue.counts[FREE_CHUNK], chunk
    queue.heads[bucket] = head
    queue.counts[LENGTH] -= 1
    return entry.cost, widen(entry.cell), widen(entry.state)


@inline
def upcoming(queue: ChunkedBuckets, bucket: Any, places: int) -> Any:
    """A guess at the entry that is this many places from leaving, for a hint. It may be a stale one."""
    head, tail = widen(queue.heads[bucket]), widen(queue.tails[bucket])
    chunk, position = head >> CHUNK_BITS, head + places
    if chunk == tail >> CHUNK_BITS:
        position = min(position, tail - 1)
    elif chunk != position >> CHUNK_BITS:
        position = (queue.next_chunk[unsigned(chunk)] << CHUNK_BITS) + position % CHUNK
    return queue.entries[unsigned(position)]
