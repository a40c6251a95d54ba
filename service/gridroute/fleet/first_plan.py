"""Some plan, at whatever cost, or the proof that there is none."""

from collections.abc import Iterator

import numpy as np

from gridroute.fleet.alone import Fleet, Paths
from gridroute.fleet.one_by_one import one_by_one
from gridroute.model.budget import checkpoint
from gridroute.model.cells import Array
from gridroute.search.kernels.fleet import lacam, rng
from gridroute.search.kernels.fleet.lacam import DEPTH, NODE, NODES, Tree
from gridroute.search.kernels.fleet.pibt import CHOICE, Crowd
from gridroute.search.kernels.queues import NO_ENTRY
from gridroute.search.kernels.reservations import NOBODY
from gridroute.search.kernels.stats import EXHAUSTED, FOUND, PAUSED
from gridroute.search.run import LONGEST_SLICE, Run

# A search may make this many nodes for each move of the longest lone route, and some more. If that is not
# enough, the next begins afresh with more: a few unlucky choices early on can keep one busy for good.
NODES_PER_HOP, LEAST_NODES, GROWTH = 4, 1024, 4
# After each search that gives up, the agents are planned one by one, with a share of as much work.
LACAM_STATES_PER_OTHER = 4
TRIES_PER_NODE = 16
MAX_TREE_BYTES = 1 << 28
SUSPECTS, LARGEST_KNOT = 2, 4


class NoPlanError(Exception):
    """It is proved that the fleet has no plan."""


def _new_tree(run: Run, fleet: Fleet, nodes: int) -> Tree:
    agents = len(fleet.starts)
    node_bytes = 8 * agents + NODE.itemsize + 4 * (TRIES_PER_NODE + 2)
    nodes = max(min(nodes, min(MAX_TREE_BYTES, run.bytes_left // 2) // node_bytes), first_nodes(fleet))
    cells, orders = run.empty((nodes, agents), np.int32), run.empty((nodes, agents), np.int32)
    chains, stack = run.empty(1 << nodes.bit_length(), np.int32), run.empty(TRIES_PER_NODE * nodes, np.int32)
    tree = Tree(cells, orders, run.empty(nodes, NODE), chains, stack, np.ones(2, np.int64))
    cells[0], orders[0] = fleet.starts, np.argsort(-fleet.lone_hops, kind="stable")
    chains[:], stack[0], tree.nodes[0] = NO_ENTRY, 0, (NO_ENTRY, NO_ENTRY, 0, 0)
    return tree


def _new_crowd(run: Run, fleet: Fleet, distances: Array, seed: int, minds_turns: bool) -> Crowd:
    standing, claimed = by_cell = run.empty((2, run.cells), np.int32)
    by_cell[:] = NOBODY
    last_moves = np.zeros(len(distances) if minds_turns else 0, np.int32)
    choices = run.empty(len(distances), CHOICE)
    graph, lookahead = run.graph(fleet.rules), np.zeros(1, np.int64)
    return Crowd(graph, distances, last_moves, standing, claimed, choices, lookahead, rng.seeded(seed))


def _paths(tree: Tree, goals: Array) -> Paths:
    """To the last node, each up to its agent's last arrival."""
    numbers, parents = [int(tree.counts[NODES]) - 1], tree.nodes["parent"]
    while numbers[-1]:
        numbers.append(int(parents[numbers[-1]]))
        if len(numbers) % LONGEST_SLICE == 0:
            checkpoint()
    cells = np.ascontiguousarray(tree.cells[numbers[::-1]].T)
    lengths = ((cells != goals[:, np.newaxis]) * np.arange(2, len(numbers) + 2, dtype=np.int32)).max(axis=1)
    return [path[: max(length, 1)] for path, length in zip(cells, lengths.tolist(), strict=True)]


def _search(
    run: Run, fleet: Fleet, tree: Tree, seed: int, guides: Array | None = None, minds_turns: bool = False
) -> Paths | None:
    """None if it gives up. An agent follows its row of `guides` until it first arrives, and then its hops.

    Guides would send one that has been pushed off its goal the long way round, again and again.
    """
    crowd = _new_crowd(run, fleet, fleet.hops if guides is None else guides, seed, minds_turns)
    is_guided, agents = np.full(len(fleet.goals), guides is not None), len(fleet.goals)
    status, enough = PAUSED, run.expanded + agents * len(tree.stack)
    if (fleet.starts == fleet.goals).all():
        return _paths(tree, fleet.goals)
    while status == PAUSED and run.expanded < enough:
        run.budget.check()
        if has_guided := is_guided.any():
            arrived = np.flatnonzero(is_guided & (tree.cells[tree.counts[NODES] - 1] == fleet.goals))
            crowd.distances[arrived], is_guided[arrived] = fleet.hops[arrived], False
        run.pause_after(1 if has_guided else LONGEST_SLICE)
        status = run.call(lacam.search, tree, run.stats, crowd, fleet.goals)
    if status == EXHAUSTED:
        raise NoPlanError
    return _paths(tree, fleet.goals) if status == FOUND else None


def first_nodes(fleet: Fleet) -> int:
    return LEAST_NODES + NODES_PER_HOP * int(fleet.lone_hops.max())


def try_once(
    run: Run, fleet: Fleet, nodes: int, seed: int, guides: Array | None = None, minds_turns: bool = False
) -> Paths | None:
    with run.scope():
        return _search(run, fleet, _new_tree(run, fleet, nodes), seed, guides, minds_turns)


def _knots(run: Run, tree: Tree) -> Iterator[Array]:
    """Where a search has got stuck: the agents longest on their way, each with its nearest few."""
    node = tree.stack[tree.counts[DEPTH] - 1]
    points = run.grid.points(tree.cells[node])
    for suspect in tree.orders[node, :SUSPECTS]:
        nearest = np.abs(points - points[suspect]).sum(axis=1).argsort(kind="stable")
        yield from (nearest[:size] for size in range(2, min(LARGEST_KNOT + 1, len(points))))


def first_plan(run: Run, fleet: Fleet) -> tuple[Paths, int]:
    """With the nodes that it took. Raises NoPlanError, or goes on until the deadline."""
    nodes, seed = first_nodes(fleet), 0
    while True:
        began = run.expanded
        with run.scope():
            tree = _new_tree(run, fleet, nodes)
            if paths := _search(run, fleet, tree, seed):
                return paths, nodes
            nodes, knots = len(tree.nodes), [*_knots(run, tree)]
        # The joint moves of a large fleet are too many to try. But if a few of it have no plan, it has none.
        for knot in knots:
            with run.scope():
                run.charge(len(knot) * (fleet.hops[0].nbytes + fleet.costs[0].nbytes))
                try_once(run, fleet.only(knot), nodes, seed)
        if paths := one_by_one(run, fleet, seed, (run.expanded - began) // LACAM_STATES_PER_OTHER):
            return paths, nodes
        nodes, seed = GROWTH * nodes, seed + 1
