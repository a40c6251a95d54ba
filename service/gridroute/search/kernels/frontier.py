"""The parts of one search, and how a new label joins its frontier."""

from typing import Any, NamedTuple

from gridroute.model.cells import Array
from gridroute.search.kernels import queues, stores
from gridroute.search.kernels.compiler import inline
from gridroute.search.kernels.goals import Goals
from gridroute.search.kernels.heuristics import Heuristic, estimate
from gridroute.search.kernels.memory import Label, Place, guide
from gridroute.search.kernels.queues import NO_ENTRY, Queue
from gridroute.search.kernels.stores import Store


class Parts(NamedTuple):
    policy: Any  # see policies.py
    memory: Any  # see memory.py
    heuristic: Heuristic
    queue: Queue
    store: Store
    seeds: Array  # labels to start from
    goals: Goals
    max_successors: int
    modes: Array
    width: int


@inline
def priority_of(parts: Parts, label: Label, place: Place) -> tuple[float, int]:
    """With the label's rank."""
    left, rank = guide(parts.memory, label.memory, label, place, estimate(parts.heuristic, label, place))
    return label.cost + left, rank


@inline
def offer(parts: Parts, label: Label, parent: int, place: Place) -> None:
    """Queue a label, unless the store has one that is as good."""
    entry = stores.add(parts.store, parts.memory, label, parent)
    if entry != NO_ENTRY:
        priority, rank = priority_of(parts, label, place)
        queues.push(parts.queue, priority, entry, rank)
