"""Reading costs out of a store once its search has ended."""

from functools import reduce

import numpy as np

from gridroute.model.cells import Array
from gridroute.search.core.storage import LABELS_PER_SLICE
from gridroute.search.kernels.dense_store import NODES, PAGE, DenseStore
from gridroute.search.kernels.label_store import DOMINATED, LABELS, LabelStore, pick_cheapest
from gridroute.search.kernels.stores import Store
from gridroute.search.rules import Memory
from gridroute.search.rules.steering import Automaton
from gridroute.search.run import Run
from gridroute.search.spec import Reached, SearchSpec

NODES_PER_BLOCK = 1 << 15


def _roots(run: Run, parents: Array, is_reached: Array | bool = True) -> Array:
    """For each node, the first of its route, by pointer jumping: each pass at least halves what is left."""
    run.charge(parents.nbytes + 2 * len(parents))
    roots = np.arange(len(parents), dtype=np.int32)
    np.copyto(roots, parents, where=is_reached & (parents >= 0))
    blocks = [roots[first : first + NODES_PER_BLOCK] for first in range(0, len(roots), NODES_PER_BLOCK)]
    while blocks:
        unfinished = []
        for block in blocks:
            run.budget.check()
            if not np.array_equal(farther := roots.take(block), block):
                block[:] = farther
                unfinished.append(block)
        blocks = unfinished
    return roots


def _cells_of(store: DenseStore) -> Array:
    """The cell of each place that the store holds."""
    pages = store.counts[NODES] // PAGE >> store.slot_bits
    return np.asarray(store.first_places[:pages, np.newaxis] + np.arange(PAGE)).ravel()


def _stored_sources(run: Run, store: DenseStore, cells: Array) -> Array:
    """The seed of each route, with a row for each of `cells` and a column for each slot."""
    nodes = store.counts[NODES]
    roots = _roots(run, store.parents[:nodes], store.costs[:nodes] < np.inf)
    run.charge(2 * roots.nbytes)
    roots >>= store.slot_bits
    return np.asarray(cells.astype(np.int32)[roots]).reshape(len(cells), -1)


def all_labelled(run: Run, store: LabelStore, memory: Memory, spec: SearchSpec) -> Reached:
    """Each cell with the least cost of a route that ends there, in no order."""
    labels = store.labels[: store.counts[LABELS]]
    run.charge(labels.nbytes)
    costs, cheapest = run.empty(len(labels), np.float64), run.per_cell(np.int32)
    for first in range(0, len(labels), LABELS_PER_SLICE):
        run.budget.check()
        run.call(pick_cheapest, store, memory, costs, cheapest, run.stats, first, first + LABELS_PER_SLICE)
    kept = (cheapest[labels["cell"]] == np.arange(1, len(labels) + 1)).nonzero()[0]
    parents, sources = None, None
    if spec.wants_sources:
        sources = labels["cell"][_roots(run, labels["parent"])[kept]]
    if spec.wants_parents:
        parents = np.where(labels["parent"][kept] < 0, -1, labels["cell"][labels["parent"][kept]])
    return Reached(labels["cell"][kept], costs[kept], labels["memory"][kept], parents, sources)


def all_stored(run: Run, store: DenseStore, steering: Automaton, spec: SearchSpec) -> Reached:
    """The same for a dense store."""
    by_slot = store.costs[: store.counts[NODES]].reshape(-1, 1 << store.slot_bits)
    run.charge((8 if spec.wants_parents else 5) * by_slot[:, 0].nbytes)
    costs = by_slot[:, 0] + steering.end_prices[0]
    for slot in range(1, by_slot.shape[1]):
        run.budget.check()
        np.fmin(costs, by_slot[:, slot] + steering.end_prices[slot], out=costs)
    run.budget.check()
    cells, is_reached, parents, sources = _cells_of(store), costs < np.inf, None, None
    run.budget.check()
    if spec.wants_sources:
        by_slot_sources = _stored_sources(run, store, cells)
        sources = by_slot_sources[:, 0]
        for slot in range(1, by_slot.shape[1]):
            is_cheapest = by_slot[:, slot] + steering.end_prices[slot] == costs
            np.copyto(sources, by_slot_sources[:, slot], where=is_cheapest)
        sources = sources[is_reached]
    if spec.wants_parents:  # there is then one slot
        nodes = store.parents[: len(costs)][is_reached]
        parents = np.where(nodes < 0, -1, cells[nodes])
    cells = cells[is_reached]
    run.budget.check()
    return Reached(cells, costs[is_reached], None, parents, sources)


def least_of_layers(run: Run, by_place: Reached) -> Reached:
    """From places in several stages to cells."""
    places, costs = np.asarray(by_place.cells), run.empty(run.cells, np.float64)
    costs[:] = np.inf
    for first in range(0, len(places), LABELS_PER_SLICE):
        run.budget.check()
        some = slice(first, first + LABELS_PER_SLICE)
        np.minimum.at(costs, places[some] % run.cells, by_place.costs[some])
    cells = np.flatnonzero(costs < np.inf)
    return Reached(cells, costs[cells])


def all_by_slot(run: Run, store: Store, slots: int, spec: SearchSpec) -> Reached:
    """Each cell that was reached, with a column for each slot: the least cost in it, or NaN."""
    if isinstance(store, DenseStore):
        by_slot = store.costs[: store.counts[NODES]].reshape(-1, 1 << store.slot_bits)[:, :slots]
        run.charge(by_slot.nbytes + by_slot.size + 24 * len(by_slot))
        cells, rows = _cells_of(store), np.flatnonzero(reduce(np.minimum, by_slot.T) < np.inf)
        run.budget.check()
        costs = by_slot[rows]
        costs[costs == np.inf] = np.nan
        sources = _stored_sources(run, store, cells)[rows, :slots] if spec.wants_sources else None
        return Reached(cells[rows], costs, sources=sources)
    labels = store.labels[: store.counts[LABELS]]
    run.charge(2 * labels.nbytes)
    # A slot has one label that is not dominated, or none.
    kept, is_reached = np.flatnonzero(labels["next"] != DOMINATED), run.zeros(run.cells, np.bool_)
    is_reached[labels["cell"]] = True
    cells = np.flatnonzero(is_reached)
    run.budget.check()
    states = cells.searchsorted(labels["cell"][kept]), store.modes["slot"][labels["mode"][kept]]
    costs, sources = run.empty((len(cells), slots), np.float64), None
    costs[:] = np.nan
    costs[states] = labels["cost"][kept]
    if spec.wants_sources:
        sources = run.zeros(costs.shape, np.int32)
        sources[states] = labels["cell"][_roots(run, labels["parent"])[kept]]
    return Reached(cells, costs, sources=sources)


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
