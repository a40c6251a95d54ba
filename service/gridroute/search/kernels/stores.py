"""What the core asks of a store, which keeps the best labels found and the way back from each."""

from typing import Any

from gridroute.model.cells import Array
from gridroute.search.kernels.compiler import brief_kernel, dispatched, inline, unsigned
from gridroute.search.kernels.dense_store import DenseStore
from gridroute.search.kernels.label_store import LabelStore
from gridroute.search.kernels.memory import Label, ticks

Store = DenseStore | LabelStore
NO_NODE = -1


@dispatched
def room(store: Store) -> int:
    """How many more labels are sure to fit."""
    return store.room()


@dispatched
def may_improve(store: Store, label: Label) -> bool:
    """A quick test with no branches. False means that `add` would refuse the label."""
    return True


@dispatched
def add(store: Store, memory: Any, label: Label, parent: int) -> int:
    """An entry for the queue, or NO_ENTRY if the store has a label that is as good. `parent` is a node."""
    return store.add(memory, label, parent)


@dispatched
def take(store: Store, entry: int) -> tuple[bool, int, Label]:
    """For an entry that has left the queue: whether its label is still unbeaten, its node, and the label."""
    return store.take(entry)


@dispatched
def step_back(store: Store, node: int) -> tuple[int, int, int]:
    """A node's cell, its memory and its parent."""
    return store.step_back(node)


@dispatched
def extra_work(store: Store) -> int:
    """The time that it has taken since it was last asked, in expansions. It counts toward the next pause."""
    return 0


@inline
def put(cells: Array, count: int, cell: int) -> int:
    """Add a cell to a route that is being traced, if it fits, and give the new count."""
    if count < len(cells):
        cells[unsigned(count)] = cell
    return count + 1


@brief_kernel
def trace_back(store: Store, memory: Any, node: int, cells: Array) -> int:
    """Like every `trace_back`, it fills `cells` with the route from its end back, and gives their count."""
    cell, held, parent = step_back(store, node)
    count = put(cells, 0, cell)
    while parent != NO_NODE:
        next_cell, next_held = cell, held
        cell, held, parent = step_back(store, parent)
        first, count = count, count + ticks(memory, held, next_held, cell != next_cell)
        for position in range(first, min(count, len(cells))):
            cells[unsigned(position)] = cell
    return count
