"""The arrays behind the core's queues and stores: making them, and growing them."""

import numpy as np

from gridroute.model.cells import FREE
from gridroute.search.geometry import GREATEST_UNIT
from gridroute.search.kernels import binary_heap, label_store, stores
from gridroute.search.kernels.dense_store import ENTRIES, OPEN_LABEL, PAGE, DenseStore
from gridroute.search.kernels.frontier import Parts
from gridroute.search.kernels.heuristics import RELAXATION
from gridroute.search.kernels.label_store import LABEL, LabelStore
from gridroute.search.kernels.queues import NO_ENTRY, Buckets, Heap
from gridroute.search.rules.steering import Automaton
from gridroute.search.run import Run
from gridroute.search.spec import Scale

MAX_BUCKETS = 4096
WIDEST_RING = 4 * MAX_BUCKETS  # in least steps
MAX_PAGES, MAX_SLOT_BITS = 1 << 23, 7
FIRST_PAGES, FIRST_ENTRIES = 32, 1024
# Pages are given this many times the room when they run out, up to a size past which they only double.
GROWTH, MAX_GROWN_NODES = 8, 1 << 23
BYTES_PER_NODE = 12
LABELS_PER_SLICE = 1 << 20

_NO_NODES = np.empty(0, np.int32)
_NO_TABLES = DenseStore(
    _NO_NODES,
    np.empty(0, int),
    np.empty(0),
    _NO_NODES,
    np.empty(0, OPEN_LABEL),
    np.empty(0, int),
    np.empty((0, 0)),
    0,
    0,
    1.0,
)
NO_RELAXATIONS = np.empty(0, RELAXATION), _NO_TABLES, np.full(FREE + 1, -1)


def fits_dense(run: Run, stages: int, slot_bits: int = 0) -> bool:
    return stages * run.cells <= MAX_PAGES * PAGE and slot_bits <= MAX_SLOT_BITS


def suits_buckets(scale: Scale) -> bool:
    is_ordinary = 1 / GREATEST_UNIT < scale.least_step < GREATEST_UNIT
    return is_ordinary and scale.greatest_rise < WIDEST_RING * scale.least_step


def new_dense(run: Run, stages: int, steering: Automaton, rounding: float) -> DenseStore:
    page = PAGE << steering.slot_bits
    costs, parents = run.scratch(FIRST_PAGES * page, np.float64), run.scratch(FIRST_PAGES * page, np.int32)
    costs[:page] = np.inf
    pages = run.zeros(stages * run.cells // PAGE + 1, np.int32), run.empty(FIRST_PAGES, np.int64)
    entries = run.empty(FIRST_ENTRIES, OPEN_LABEL), np.array([page, 0, NO_ENTRY])
    return DenseStore(
        *pages, costs, parents, *entries, steering.turn_prices, run.cells, steering.slot_bits, rounding
    )


def empty_buckets(run: Run, ring: int, entries: int, origin: float, width: float) -> Buckets:
    """`ring` is the number of buckets, a power of two."""
    links = run.empty(ring + entries, np.int32)
    links[:ring] = NO_ENTRY
    return Buckets(links, np.arange(ring, dtype=np.int32), np.zeros(3, np.int64), origin, width, 1 / width)


def ring_for(rise: float, width: float, least_step: float) -> tuple[int, float]:
    """How many buckets, and how wide. They are widened, up to a point, until their ring spans `rise`."""
    while rise > MAX_BUCKETS * width and 2 * width * MAX_BUCKETS <= WIDEST_RING * least_step:
        width *= 2
    return 1 << int(min(rise / width + 1, MAX_BUCKETS - 1)).bit_length(), width


def new_buckets(
    run: Run, store: DenseStore, origin: float, width: float, rise: float, least_step: float
) -> Buckets:
    """An empty queue for the store."""
    ring, width = ring_for(rise, width, least_step)
    store.counts[ENTRIES:] = 0, NO_ENTRY
    return empty_buckets(run, ring, len(store.entries), origin, width)


def new_labels(run: Run, steering: Automaton, scale: Scale, room: int = 0) -> tuple[LabelStore, Heap]:
    """`room`, if given, is a power of two."""
    room = room or FIRST_ENTRIES
    arrays = run.empty(room, LABEL), np.full(room, NO_ENTRY, np.int32), np.zeros(2, np.int64)
    store = LabelStore(*arrays, steering.modes, steering.turn_prices, scale.rounding)
    heap = run.empty(room, binary_heap.ENTRY), np.zeros(2, np.int64), np.zeros(1)
    # Where moves can be free, a route that always went deeper would wander about at no cost.
    return store, Heap(*heap, scale.rounding, ties_go_deep=scale.least_step > 0)


def grown(run: Run, parts: Parts) -> Parts:
    """With room for one more expansion."""
    labels = parts.max_successors
    while stores.room(parts.store) < labels:
        store, queue = parts.store, parts.queue
        if isinstance(store, LabelStore) and isinstance(queue, Heap):
            chains = run.resized(store.chains, 2 * len(store.labels))
            chains[:] = NO_ENTRY
            store = store._replace(labels=run.resized(store.labels, len(chains)), chains=chains)
            queue = queue._replace(heap=run.resized(queue.heap, len(chains)))
            for first in range(0, store.counts[0], LABELS_PER_SLICE):
                run.budget.check()
                run.call(label_store.rechain, store, parts.memory, first, first + LABELS_PER_SLICE)
        elif isinstance(store, DenseStore) and isinstance(queue, Buckets):
            if store.counts[ENTRIES] + labels > len(store.entries):
                store = store._replace(entries=run.resized(store.entries, 4 * len(store.entries)))
                queue = queue._replace(links=run.resized(queue.links, len(queue.tails) + len(store.entries)))
            else:
                store = _with_more_pages(run, store)
        parts = parts._replace(store=store, queue=queue)
    return parts


def _with_more_pages(run: Run, store: DenseStore) -> DenseStore:
    page, nodes = PAGE << store.slot_bits, len(store.costs)
    nodes = max(2 * nodes, min(GROWTH * nodes, MAX_GROWN_NODES))
    # Near the memory limit it grows more slowly, so that room it may never use does not end the search.
    nodes = min(nodes, max(run.bytes_left // (2 * BYTES_PER_NODE), len(store.costs) * 5 // 4 + page))
    pages = min(nodes // page, len(store.page_table) + 1)
    return store._replace(
        first_places=run.resized(store.first_places, pages),
        costs=run.resized(store.costs, pages * page),
        parents=run.resized(store.parents, pages * page),
    )
