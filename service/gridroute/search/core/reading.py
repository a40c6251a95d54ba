"""Reading costs out of a store once its search has ended."""

import numpy as np

from gridroute.model.cells import Array
from gridroute.search.core.storage import LABELS_PER_SLICE
from gridroute.search.kernels.dense_store import NODES, PAGE, DenseStore
from gridroute.search.kernels.label_store import LABELS, LabelStore, pick_cheapest
from gridroute.search.kernels.stores import Store
from gridroute.search.rules import Memory
from gridroute.search.rules.steering import Automaton
from gridroute.search.run import Run
from gridroute.search.spec import Reached


def all_labelled(run: Run, store: LabelStore, memory: Memory, wants_parents: bool) -> Reached:
    """Each cell with the least cost of a route that ends there, in no order."""
    labels = store.labels[: store.counts[LABELS]]
    run.charge(labels.nbytes)
    costs, cheapest = run.empty(len(labels), np.float64), run.per_cell(np.int32)
    for first in range(0, len(labels), LABELS_PER_SLICE):
        run.budget.check()
        run.call(pick_cheapest, store, memory, costs, cheapest, run.stats, first, first + LABELS_PER_SLICE)
    kept = (cheapest[labels["cell"]] == np.arange(1, len(labels) + 1)).nonzero()[0]
    parents = None
    if wants_parents:
        parents = np.where(labels["parent"][kept] < 0, -1, labels["cell"][labels["parent"][kept]])
    return Reached(labels["cell"][kept], costs[kept], labels["memory"][kept], parents)


def all_stored(run: Run, store: DenseStore, steering: Automaton, wants_parents: bool) -> Reached:
    """The same for a dense store."""
    by_slot = store.costs[: store.counts[NODES]].reshape(-1, 1 << store.slot_bits)
    run.charge((8 if wants_parents else 5) * by_slot[:, 0].nbytes)
    costs = by_slot[:, 0] + steering.end_prices[0]
    for slot in range(1, by_slot.shape[1]):
        run.budget.check()
        np.fmin(costs, by_slot[:, slot] + steering.end_prices[slot], out=costs)
    run.budget.check()
    cells = (store.first_places[: len(costs) // PAGE, np.newaxis] + np.arange(PAGE)).ravel()
    is_reached, parents = costs < np.inf, None
    run.budget.check()
    if wants_parents:  # there is then one slot
        nodes = store.parents[: len(costs)][is_reached]
        parents = np.where(nodes < 0, -1, cells[nodes])
    cells = cells[is_reached]
    run.budget.check()
    return Reached(cells, costs[is_reached], None, parents)


def costs_by_slot(store: Store, cells: Array, slot_bits: int) -> Array:
    """For each of these sorted cells, a row with the least cost in each slot."""
    if isinstance(store, DenseStore):
        return np.asarray(
            store.costs[: store.counts[NODES]].reshape(-1, 1 << slot_bits)[
                store.page_table[cells // PAGE] + cells % PAGE
            ]
        )
    labels, costs = store.labels[: store.counts[LABELS]], np.full((len(cells), 1 << slot_bits), np.inf)
    there = labels[np.isin(labels["cell"], cells)]
    np.minimum.at(
        costs, (cells.searchsorted(there["cell"]), store.modes["slot"][there["mode"]]), there["cost"]
    )
    return costs
