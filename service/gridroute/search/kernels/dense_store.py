"""The least cost found for each state, in arrays. It suits routes that have no memory.

A state is a place, which is stage * cells + cell, and a slot there. Neighbouring places share a page, which
is made when the first of them is reached, so a short trip does not pay for a large board. A state's position
in the pages is its node. The first page stands for all that are not made yet, and holds only infinite costs.
"""

from typing import Any, NamedTuple

import numpy as np

from gridroute.model.cells import Array
from gridroute.search.kernels.compiler import inline, unsigned, widen
from gridroute.search.kernels.memory import Label
from gridroute.search.kernels.queues import NO_ENTRY

# A label that waits in the queue. Once it has left, `node` links the free entries.
OPEN_LABEL = np.dtype(
    [("cost", np.float64), ("cell", np.int32), ("node", np.int32), ("mode", np.int32), ("stage", np.int32)]
)
# Positions in DenseStore.counts
NODES, ENTRIES, FREE_ENTRY = range(3)
PAGE_BITS = 6
PAGE = 1 << PAGE_BITS


class DenseStore(NamedTuple):
    page_table: Array  # for each page of places: where it is held, counted in places
    first_places: Array  # the reverse: for each page that is held, its first place
    costs: Array  # by node
    parents: Array
    entries: Array
    counts: Array
    turn_prices: Array  # see rules/steering.py
    cells: int
    slot_bits: int
    rounding: float  # a cost must be lower by more than this ratio to count as lower

    def room(self) -> int:
        entries = len(self.entries) - self.counts[ENTRIES]
        if len(self.first_places) > len(self.page_table):  # every page fits
            return int(entries)
        return int(min(entries, (len(self.costs) - self.counts[NODES]) >> PAGE_BITS + self.slot_bits))

    def may_improve(self, label: Label) -> bool:
        return bool(label.cost < cost_at(self, label.stage, label.cell, label.slot))

    def add(self, memory: Any, label: Label, parent: int) -> int:
        page, counts = (label.stage * self.cells + label.cell) >> PAGE_BITS, self.counts
        if self.page_table[unsigned(page)] == 0:
            _make_page(self, page)
        node = _node(self, label.stage, label.cell, label.slot)
        if not label.cost * self.rounding < self.costs[unsigned(node)]:
            return NO_ENTRY
        self.parents[unsigned(node)] = parent
        # The route could turn on the spot, so an arrival in another slot must beat that to be of use.
        for flip in range(1, self.turn_prices.shape[1]):
            turned = label.cost + self.turn_prices[unsigned(label.mode), unsigned(label.slot ^ flip)]
            self.costs[unsigned(node ^ flip)] = min(self.costs[unsigned(node ^ flip)], turned)
        self.costs[unsigned(node)] = label.cost

        entry = counts[FREE_ENTRY]
        if entry == NO_ENTRY:
            entry, counts[ENTRIES] = counts[ENTRIES], counts[ENTRIES] + 1
        else:
            counts[FREE_ENTRY] = self.entries[unsigned(entry)].node
        held = self.entries[unsigned(entry)]
        held.cost, held.cell, held.node = label.cost, label.cell, node
        held.mode, held.stage = label.mode, label.stage
        return int(entry)

    def take(self, entry: int) -> tuple[bool, int, Label]:
        held = self.entries[unsigned(entry)]
        node = widen(held.node)
        held.node, self.counts[FREE_ENTRY] = self.counts[FREE_ENTRY], entry
        slot = node & ((1 << self.slot_bits) - 1)
        label = Label(held.cost, widen(held.cell), widen(held.mode), slot, widen(held.stage), 0)
        return held.cost <= self.costs[unsigned(node)], node, label

    def step_back(self, node: int) -> tuple[int, int, int]:
        held = node >> self.slot_bits
        place = self.first_places[held >> PAGE_BITS] + (held & PAGE - 1)
        return place if place < self.cells else place % self.cells, 0, widen(self.parents[node])


@inline
def _node(store: DenseStore, stage: int, cell: int, slot: int) -> int:
    place = stage * store.cells + cell
    return int(
        (store.page_table[unsigned(place >> PAGE_BITS)] + (place & PAGE - 1) << store.slot_bits) + slot
    )


@inline
def _make_page(store: DenseStore, page: int) -> None:
    first, nodes = store.counts[NODES], PAGE << store.slot_bits
    store.page_table[page] = held = first >> store.slot_bits
    store.first_places[held >> PAGE_BITS] = page * PAGE
    store.counts[NODES] += nodes
    for node in range(first, first + nodes):
        store.costs[unsigned(node)] = np.inf


@inline
def cost_at(store: DenseStore, stage: int, cell: int, slot: int) -> float:
    return float(store.costs[unsigned(_node(store, stage, cell, slot))])
