"""For each cell, the labels that no other dominates (a Pareto set). It suits any rules and any costs.

One label dominates another if it could turn on the spot, and do whatever else its memory calls for, to become
as good as the other for no more. Labels are chained in a hash table, so the store grows with the labels made.
A label's node is its position.
"""

from typing import Any, NamedTuple

import numpy as np

from gridroute.model.cells import Array
from gridroute.search.kernels.compiler import inline, kernel, unsigned, widen
from gridroute.search.kernels.memory import Label, dominance, end_price, group
from gridroute.search.kernels.queues import NO_ENTRY
from gridroute.search.kernels.stats import Stats, note_write

LABEL = np.dtype(
    [
        ("cost", np.float64),
        ("memory", np.int64),
        ("cell", np.int32),
        ("parent", np.int32),
        ("next", np.int32),  # in its chain, or DOMINATED
        ("mode", np.int16),
        ("stage", np.int16),
    ]
)
DOMINATED = -2
# Positions in LabelStore.counts
LABELS, COMPARISONS = range(2)
COMPARISONS_PER_EXPANSION = 64  # take about as long as a slow one
_GOLDEN = np.uint64(0x9E3779B97F4A7C15)


class LabelStore(NamedTuple):
    labels: Array
    chains: Array  # the first label of each; a power of two of them
    counts: Array
    modes: Array
    turn_prices: Array  # see rules/steering.py
    rounding: float  # costs within this ratio of each other are equal

    def room(self) -> int:
        return int(len(self.labels) - self.counts[LABELS])

    def add(self, memory: Any, label: Label, parent: int) -> int:
        chain, before = _chain(self, memory, label), NO_ENTRY
        other = widen(self.chains[chain])
        while other != NO_ENTRY:
            held = self.labels[unsigned(other)]
            after, is_beaten = widen(held.next), False
            self.counts[COMPARISONS] += 1
            if held.cell == label.cell and held.stage == label.stage:
                rival = label_of(held, self.modes)
                if _dominates(self, memory, rival, label):
                    return NO_ENTRY
                is_beaten = _dominates(self, memory, label, rival)
            if not is_beaten:
                before = other
            elif before == NO_ENTRY:
                self.chains[chain], held.next = after, DOMINATED
            else:
                self.labels[unsigned(before)].next, held.next = after, DOMINATED
            other = after
        entry = self.counts[LABELS]
        new = self.labels[unsigned(entry)]
        new.cost, new.memory, new.cell, new.mode = label.cost, label.memory, label.cell, label.mode
        new.stage, new.parent, new.next = label.stage, parent, self.chains[chain]
        self.chains[chain], self.counts[LABELS] = entry, entry + 1
        return int(entry)

    def take(self, entry: int) -> tuple[bool, int, Label]:
        held = self.labels[unsigned(entry)]
        return held.next != DOMINATED, entry, label_of(held, self.modes)

    def step_back(self, node: int) -> tuple[int, int, int]:
        held = self.labels[node]
        return widen(held.cell), held.memory, widen(held.parent)

    def extra_work(self) -> int:
        expansions, self.counts[COMPARISONS] = divmod(self.counts[COMPARISONS], COMPARISONS_PER_EXPANSION)
        return int(expansions)


@inline
def label_of(held: Any, modes: Array) -> Label:
    """From a record of LABEL."""
    slot = widen(modes[unsigned(held.mode)].slot)
    return Label(held.cost, widen(held.cell), widen(held.mode), slot, widen(held.stage), held.memory)


@inline
def _chain(store: LabelStore, memory: Any, label: Label) -> Any:
    """Neighbouring cells get neighbouring chains, which keeps them in the processor's cache."""
    slot = 0 if store.turn_prices.shape[1] else label.slot
    key = np.uint64(group(memory, label.memory)) * _GOLDEN
    key += np.uint64((slot << 12 | label.stage) << 27 | label.cell >> 4)
    scattered = np.int64(key * _GOLDEN >> np.uint64(32))
    return unsigned((scattered + label.cell) & (len(store.chains) - 1))


@inline
def _dominates(store: LabelStore, memory: Any, label: Label, other: Label) -> bool:
    cost, limit = label.cost, other.cost * store.rounding
    if store.turn_prices.shape[1]:
        cost += store.turn_prices[unsigned(label.mode), unsigned(other.slot)]
    elif label.slot != other.slot:
        return False
    return cost <= limit and dominance(memory, label.cell, cost, label.memory, other.memory) <= limit


@inline
def clear(store: LabelStore, memory: Any) -> None:
    for entry in range(store.counts[LABELS]):
        store.chains[_chain(store, memory, label_of(store.labels[unsigned(entry)], store.modes))] = NO_ENTRY
    store.counts[LABELS] = 0


@kernel
def rechain(store: LabelStore, memory: Any, first: int, end: int) -> None:
    """Put these labels in `chains`, which have been replaced by longer and empty ones."""
    for entry in range(first, min(end, store.counts[LABELS])):
        held = store.labels[entry]
        if held.next != DOMINATED:
            chain = _chain(store, memory, label_of(held, store.modes))
            held.next, store.chains[chain] = store.chains[chain], entry


@kernel
def pick_cheapest(
    store: LabelStore, memory: Any, costs: Array, cheapest: Array, stats: Stats, first: int, end: int
) -> None:
    """Fill `costs` with what ending each of these labels comes to, and note the cheapest at each cell.

    `cheapest` gets 1 + its position, the last of equals.
    """
    for position in range(first, min(end, len(costs))):
        held = store.labels[position]
        cell, cost = widen(held.cell), held.cost + store.modes[held.mode].end_price
        costs[position] = cost = cost + end_price(memory, cell, held.memory)
        if cost <= (costs[cheapest[cell] - 1] if cheapest[cell] else np.inf):
            cheapest[cell] = position + 1
            note_write(stats, cell)
