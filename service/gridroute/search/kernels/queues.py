"""Priority queues of entries, which are small whole numbers that a store hands out."""

from typing import NamedTuple

from gridroute.model.cells import Array
from gridroute.search.kernels import binary_heap
from gridroute.search.kernels.compiler import dispatched, unsigned, widen

NO_ENTRY = -1
# Positions in `counts`
LENGTH, SEEDED, BUCKET = range(3)
_LOW_32 = 2**32 - 1
# A priority within this share of a bucket's width is taken to lie on its floor.
ON_FLOOR = 1e-7


class Buckets(NamedTuple):
    """A ring of linked lists, each for a range of priorities of one width (Dial's queue).

    A bucket is not sorted, so an entry may leave before a better one for the same state. The state is then
    expanded again, which is why the search stays exact however wide the buckets are.
    """

    links: Array  # the first entry of each bucket, and after those the next entry of each entry
    tails: Array  # for each bucket, the position in `links` that ends it; a power of two of them
    counts: Array
    origin: float  # the floor of the first bucket
    width: float
    per_width: float

    def push(self, priority: float, entry: int, rank: int) -> None:
        links, tails, current = self.links, self.tails, self.counts[BUCKET]
        # A priority past the end of the ring would leave early. That wastes work, but changes no answer.
        level = min((priority - self.origin) * self.per_width + ON_FLOOR, current + len(tails) - 1)
        number = max(int(level), current)
        bucket, own = unsigned(number & (len(tails) - 1)), len(tails) + entry
        # Nothing in a bucket can beat an entry on its floor, so those go first, the newest in front. The
        # rest take turns: to follow a route that may yet be beaten would repeat much work.
        goes_first = level - number < 2 * ON_FLOOR
        before = bucket if goes_first else unsigned(tails[bucket])
        links[unsigned(own)] = after = links[before]
        links[before] = entry
        tails[bucket] = own if after == NO_ENTRY else tails[bucket]
        self.counts[LENGTH] += 1

    def pop(self) -> tuple[float, int]:
        links, tails, number = self.links, self.tails, self.counts[BUCKET]
        while links[unsigned(number & (len(tails) - 1))] == NO_ENTRY:
            number += 1
        bucket = number & (len(tails) - 1)
        entry = widen(links[unsigned(bucket)])
        links[unsigned(bucket)] = after = links[unsigned(len(tails) + entry)]
        tails[unsigned(bucket)] = bucket if after == NO_ENTRY else tails[unsigned(bucket)]
        self.counts[BUCKET] = number
        self.counts[LENGTH] -= 1
        return self.origin + number * self.width, entry


class Heap(NamedTuple):
    """For costs of any size. Ties go to the least rank, and then to the newest or the oldest entry."""

    heap: Array
    counts: Array
    floor: Array  # one number: the priority that left last
    rounding: float  # priorities within this ratio of each other are a tie
    ties_go_deep: bool

    def push(self, priority: float, entry: int, rank: int) -> None:
        floor = self.floor[0]
        if priority <= floor * self.rounding and floor <= priority * self.rounding:
            priority = floor
        age = _LOW_32 - entry if self.ties_go_deep else entry
        binary_heap.push(self.heap, self.counts[LENGTH], priority, rank << 32 | age)
        self.counts[LENGTH] += 1

    def pop(self) -> tuple[float, int]:
        self.floor[0], tie = binary_heap.pop(self.heap, self.counts[LENGTH])
        self.counts[LENGTH] -= 1
        return self.floor[0], _LOW_32 - (tie & _LOW_32) if self.ties_go_deep else tie & _LOW_32


Queue = Buckets | Heap


@dispatched
def push(queue: Queue, priority: float, entry: int, rank: int) -> None:
    """There is always room, since a queue grows with its store."""
    queue.push(priority, entry, rank)


@dispatched
def pop(queue: Queue) -> tuple[float, int]:
    """A floor under every priority in the queue, and an entry at or near it."""
    return queue.pop()
