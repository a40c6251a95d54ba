"""Some plan, at whatever cost, or the proof that there is none."""

import math
from collections.abc import Iterator

import numpy as np

from gridroute.fleet import guides
from gridroute.fleet.alone import Fleet, Paths
from gridroute.fleet.one_by_one import MAX_COUNTED_AGENTS, one_by_one
from gridroute.model.cells import Array
from gridroute.search.kernels.fleet import lacam, rng
from gridroute.search.kernels.fleet.lacam import DEPTH, NODE, NODES, Tree
from gridroute.search.kernels.fleet.pibt import CHOICE, Pibt
from gridroute.search.kernels.queues import NO_ENTRY
from gridroute.search.kernels.reservations import NOBODY
from gridroute.search.kernels.stats import EXHAUSTED, FOUND, PAUSED
from gridroute.search.run import LONGEST_SLICE, Run

# A search may make this many nodes for each move of the longest lone route, and some more. If that is not
# enough, the next begins afresh with more: a few unlucky choices early on can keep one busy for good.
NODES_PER_HOP, LEAST_NODES, GROWTH = 4, 1024, 4
# After each search that gives up, the agents are planned one by one, with a share of as much work.
LACAM_STATES_PER_OTHER, LEAST_STATES = 4, 1 << 15
TRIES_PER_NODE = 16
MAX_TREE_BYTES = 1 << 28
SUSPECTS, LARGEST_KNOT = 2, 4


class NoPlanError(Exception):
    """It is proved that the fleet has no plan."""


def _new_tree(run: Run, fleet: Fleet, nodes: int) -> Tree:
    agents = len(fleet.agents)
    node_bytes = 8 * agents + NODE.itemsize + 4 * (TRIES_PER_NODE + 2)
    nodes = max(min(nodes, min(MAX_TREE_BYTES, run.bytes_left // 2) // node_bytes), first_nodes(fleet))
    cells, orders = run.empty((nodes, agents), np.int32), run.empty((nodes, agents), np.int32)
    chains, stack = run.empty(1 << nodes.bit_length(), np.int32), run.empty(TRIES_PER_NODE * nodes, np.int32)
    tree = Tree(cells, orders, run.empty(nodes, NODE), chains, stack, np.ones(2, np.int64))
    # The farthest choose first. But of those that leave, the nearest do, or they would jam their door.
    ranks = np.where(fleet.agents["stays"], -fleet.lone_ticks, fleet.lone_ticks)
    cells[0], orders[0] = fleet.agents["start"], np.argsort(ranks, kind="stable")
    chains[:], stack[0], tree.nodes[0] = NO_ENTRY, 0, (NO_ENTRY, NO_ENTRY, 0, 0, 0)
    return tree


def _new_pibt(run: Run, fleet: Fleet, distances: Array, seed: int, minds_turns: bool) -> Pibt:
    standing, claimed = by_cell = run.empty((2, run.cells), np.int32)
    by_cell[:] = NOBODY
    last_moves = np.zeros(len(distances) if minds_turns else 0, np.int32)
    choices = run.empty(len(distances), CHOICE)
    rules = run.graph(fleet.rules), fleet.timetable, fleet.question.may_rotate
    next_tick, lookahead = np.zeros((2, 1), np.int64)
    return Pibt(
        *rules, next_tick, distances, last_moves, standing, claimed, choices, lookahead, rng.seeded(seed)
    )


def _paths(tree: Tree, fleet: Fleet) -> Paths:
    """To the last node."""
    return fleet.paths_to(int(tree.counts[NODES]) - 1, tree.nodes["parent"], tree.cells)


def _search(
    run: Run,
    fleet: Fleet,
    tree: Tree,
    seed: int,
    guide: Array | None,
    minds_turns: bool = False,
    max_states: float = math.inf,
) -> Paths | None:
    """None if it gives up. An agent follows its row of `guide` until it first arrives, and then its hops.

    Guides would send one that has been pushed off its goal the long way round, again and again.
    """
    pibt = _new_pibt(run, fleet, fleet.hops if guide is None else guide, seed, minds_turns)
    is_guided, agents = np.full(len(fleet.goals), guide is not None), len(fleet.goals)
    status, enough = PAUSED, run.expanded + min(agents * len(tree.stack), max_states)
    if not fleet.lone_ticks.any():
        return _paths(tree, fleet)
    while status == PAUSED and run.expanded < enough:
        run.budget.check()
        if has_guided := is_guided.any():
            arrived = np.flatnonzero(is_guided & (tree.cells[tree.counts[NODES] - 1] == fleet.goals))
            pibt.distances[arrived], is_guided[arrived] = fleet.hops[arrived], False
        run.pause_after(1 if has_guided else min(LONGEST_SLICE, enough - run.expanded))
        status = run.call(lacam.search, tree, run.stats, pibt, fleet.agents)
    if status == EXHAUSTED:
        raise NoPlanError
    return _paths(tree, fleet) if status == FOUND else None


def first_nodes(fleet: Fleet) -> int:
    return LEAST_NODES + NODES_PER_HOP * int(fleet.lone_ticks.max())


def try_once(
    run: Run,
    fleet: Fleet,
    nodes: int,
    seed: int,
    guide: Array | None = None,
    minds_turns: bool = False,
    max_states: float = math.inf,
) -> Paths | None:
    with run.scope():
        return _search(run, fleet, _new_tree(run, fleet, nodes), seed, guide, minds_turns, max_states)


def _knots(run: Run, tree: Tree) -> Iterator[Array]:
    """Where a search has got stuck: the agents longest on their way, each with its nearest few."""
    node = tree.stack[tree.counts[DEPTH] - 1]
    points = run.grid.points(tree.cells[node])
    for suspect in tree.orders[node, :SUSPECTS]:
        nearest = np.abs(points - points[suspect]).sum(axis=1).argsort(kind="stable")
        yield from (nearest[:size] for size in range(2, min(LARGEST_KNOT, len(points)) + 1))


def first_plan(run: Run, fleet: Fleet) -> tuple[Paths, int]:
    """With the nodes that it took. Raises NoPlanError, or goes on until the deadline."""
    nodes, seed, has_closures = first_nodes(fleet), 0, fleet.question.closures is not None
    # PIBT does not see a closure coming, so the agents go one by one unless that would take long.
    if has_closures and len(fleet.agents) <= MAX_COUNTED_AGENTS and (paths := one_by_one(run, fleet, seed)):
        return paths, nodes
    while True:
        began = run.expanded
        with run.scope():
            guide = guides.by_traffic(run, fleet) if has_closures and seed % 2 == 0 else None
            tree = _new_tree(run, fleet, nodes)
            if paths := _search(run, fleet, tree, seed, guide):
                return paths, nodes
            nodes, knots = len(tree.nodes), [*_knots(run, tree)]
        # The joint moves of a large fleet are too many to try. But if a few of it have no plan, it has none.
        for knot in knots:
            with run.scope():
                run.charge(len(knot) * (fleet.hops[0].nbytes + fleet.costs[0].nbytes))
                few = fleet.only(knot)
                if len(knot) < len(fleet.agents):
                    try_once(run, few, nodes, seed)
                if fleet.timetable.horizon:  # the ticks up to it multiply the states
                    try_once(run, few.timeless(run), nodes, seed)
        states = max((run.expanded - began) // LACAM_STATES_PER_OTHER, LEAST_STATES)
        if paths := one_by_one(run, fleet, seed, states):
            return paths, nodes
        nodes, seed = GROWTH * nodes, seed + 1
