"""Knots: a few agents that are in one another's way, for which all the joint moves can be searched.

What a knot would cost alone on the floor is a bound on what it costs in any plan, and the bounds of knots
that share no agent add up. Knots grow as in independence detection (Standley, 2010). One that costs more in
the plan than alone tries its own cheapest paths there. If others cannot make way for those, it takes one in.
"""

from collections.abc import Iterator
from itertools import chain, islice
from typing import NamedTuple

import numpy as np

from gridroute.fleet.alone import Fleet, Paths, steering_of
from gridroute.fleet.replanning import Replanner
from gridroute.model.cells import Array
from gridroute.search.core.search import policy_of
from gridroute.search.kernels import binary_heap
from gridroute.search.kernels.fleet import joint
from gridroute.search.kernels.fleet.joint import NODE, Joint, Prices
from gridroute.search.kernels.queues import NO_ENTRY
from gridroute.search.kernels.stats import EXHAUSTED, EXPANDED, FOUND, PAUSED
from gridroute.search.run import LONGEST_SLICE, Run

LARGEST_KNOT, LARGEST_WHOLE_FLEET, MAX_CANDIDATES = 12, 6, 3
# A search may make this many nodes in the first pass over the fleet, and more in each that follows.
FIRST_NODES, GROWTH, MAX_SEARCH_BYTES = 1 << 12, 8, 1 << 28
# It gets as many again for each step by which its agents are proved to delay one another, up to a point.
# A knot that is apart from the other agents gets them all.
MAX_COUNTED_STEPS = 64
STATES_PER_SET_UP = 1000
CROWDING_POWER = 3


class Knot(NamedTuple):
    agents: list[int]
    bound: float
    paths: Paths | None = None  # that cost just the bound


def _new_search(run: Run, fleet: Fleet, agents: list[int], limit: float, nodes: int) -> Joint:
    node_bytes = 5 * len(agents) + NODE.itemsize + binary_heap.ENTRY.itemsize + 4
    nodes = max(min(nodes, min(MAX_SEARCH_BYTES, run.bytes_left // 2) // node_bytes), 2)
    cells, modes = run.empty((nodes, len(agents)), np.int32), run.empty((nodes, len(agents)), np.int8)
    made, heap = run.empty(nodes, NODE), run.empty(nodes, binary_heap.ENTRY)
    chains, members = run.empty(1 << (nodes // 2).bit_length(), np.int32), fleet.agents[agents]
    cells[0], modes[0], chains[:] = members["start"], members["mode"], NO_ENTRY
    made[0], heap[0] = (0, NO_ENTRY, NO_ENTRY, 0, 0), (0, 0)
    rules, scale = fleet.rules, fleet.scale
    policy = policy_of(fleet.spec, run, steering_of(rules).modes)
    prices = Prices(policy, rules.wait_cost, scale.least_step, rules.turn_cost > 0, scale.rounding)
    given = fleet.timetable, fleet.question.may_rotate, members, np.array(agents), fleet.hops, fleet.costs
    return Joint(prices, *given, limit, cells, modes, made, chains, heap, np.ones(2, np.int64))


def solve_alone(run: Run, fleet: Fleet, agents: list[int], limit: float, nodes: int) -> Knot:
    """It has the cheapest paths if they cost less than `limit`, and are found within this many nodes."""
    run.counts[EXPANDED] += STATES_PER_SET_UP
    with run.scope():
        search, status = _new_search(run, fleet, agents, limit, nodes), PAUSED
        while status == PAUSED:
            run.budget.check()
            run.pause_after(LONGEST_SLICE // 4)
            status = run.call(joint.search, search, run.stats)
        if status != FOUND:
            return Knot(agents, limit if status == EXHAUSTED else float(search.heap["priority"][0]))
        members = fleet._replace(agents=search.agents)
        paths = members.paths_to(run.answer, search.nodes["parent"], search.cells)
        return Knot(agents, float(search.nodes["cost"][run.answer]), paths)


def _crowding(paths: Paths) -> Array:
    """By agent: how many agents come to the busiest cell of its path."""
    visited = [*map(np.unique, paths)]
    visitors = np.bincount(np.concatenate(visited))
    return np.array([visitors[cells].max() for cells in visited])


class Knots:
    def __init__(self, run: Run, fleet: Fleet) -> None:
        self._run, self._fleet, self._nodes = run, fleet, FIRST_NODES
        self.bound = sum(fleet.lone_costs.tolist())  # on the whole fleet's cost
        self._knot_of: list[Knot] = []  # by agent, in the present pass
        self._crowding = np.zeros(0, np.int64)  # the same

    def _knots_of(self, agents: list[int]) -> list[Knot]:
        return [*{self._knot_of[agent].agents[0]: self._knot_of[agent] for agent in agents}.values()]

    def _solved(self, knot: Knot, planner: Replanner) -> Knot:
        """With a bound that may be higher, and with its cheapest paths if they beat those in the plan."""
        fleet, agents = self._fleet, knot.agents
        steps = (knot.bound - fleet.lone_costs[agents].sum()) / (fleet.scale.least_step or 1)
        is_apart = self._crowding[agents].max() <= len(agents)
        nodes = int(self._nodes * (1 + (MAX_COUNTED_STEPS if is_apart else min(steps, MAX_COUNTED_STEPS))))
        solved = solve_alone(self._run, fleet, agents, float(planner.costs[agents].sum()), nodes)
        return solved._replace(bound=max(knot.bound, solved.bound))

    def _grown(self, knot: Knot, others: list[int], planner: Replanner) -> Knot | None:
        """Of the knots of these others, it takes in the one with which it is proved to lose the most."""
        larger = []
        for other in self._knots_of(others)[:MAX_CANDIDATES]:
            both = Knot(knot.agents + other.agents, knot.bound + other.bound)
            if len(both.agents) <= LARGEST_KNOT:
                solved = self._solved(both, planner)
                larger.append((solved.bound - both.bound, solved))
        return max(larger, key=lambda each: (each[0], -len(each[1].agents)))[1] if larger else None

    def _crossing(self, knot: Knot, planner: Replanner) -> list[int]:
        """The others that ever come onto its paths. One may make a ring with two of it, and meet neither."""
        cells = {*np.concatenate(knot.paths or []).tolist()}
        others = (each for each in range(len(self._knot_of)) if each not in knot.agents)
        return [
            *islice(
                (each for each in others if not cells.isdisjoint(planner.path_of(each).tolist())),
                MAX_CANDIDATES,
            )
        ]

    def _untie(self, knot: Knot, planner: Replanner) -> Knot:
        """Gives the knot as it has grown."""
        knot = self._solved(knot, planner)
        while knot.paths:
            met = chain.from_iterable(map(planner.in_the_way, knot.agents, knot.paths))
            others = [other for other in dict.fromkeys(met) if other not in knot.agents]
            before = planner.costs[others]
            planner.try_group([*knot.agents, *others], knot.paths)
            losses, rounding = planner.costs[others] - before, self._fleet.scale.rounding
            if planner.costs[knot.agents].sum() <= knot.bound * rounding and not (losses > 0).any():
                break
            suspects = [others[place] for place in np.argsort(-losses, kind="stable")]
            if not (grown := self._grown(knot, suspects or self._crossing(knot, planner), planner)):
                break
            knot = grown
        return knot

    def one_pass(self, planner: Replanner) -> Iterator[Knot]:
        """Over the delayed agents, the worst off first. The plan may be changed wherever this pauses."""
        lone_costs, rounding = self._fleet.lone_costs, self._fleet.scale.rounding
        self._knot_of = [Knot([agent], cost) for agent, cost in enumerate(lone_costs.tolist())]
        is_done, bound = np.zeros(len(lone_costs), np.bool_), sum(lone_costs.tolist())
        # A short trip counts as a little longer, or else any wait on it would look like a knot.
        sizes = lone_costs + (lone_costs.mean() / 8 or 1)
        # Those that few others ever come near can be untied alone, which those in a crowd seldom can.
        self._crowding = _crowding(planner.plan())
        sizes *= self._crowding**CROWDING_POWER
        while (is_delayed := (planner.costs > lone_costs * rounding) & ~is_done).any():
            worst = int(np.where(is_delayed, (planner.costs - lone_costs) / sizes, -1).argmax())
            knot = self._untie(self._knot_of[worst], planner)
            bound += knot.bound - sum(part.bound for part in self._knots_of(knot.agents))
            for agent in knot.agents:
                self._knot_of[agent], is_done[agent] = knot, True
            self.bound = max(self.bound, bound)
            yield knot
        # A delay can be handed from knot to knot, and be proved of none. A tiny fleet is then one knot.
        if len(lone_costs) <= LARGEST_WHOLE_FLEET:
            knot = self._untie(Knot([*range(len(lone_costs))], self.bound), planner)
            self.bound = knot.bound
            yield knot
        self._nodes = min(GROWTH * self._nodes, MAX_SEARCH_BYTES)
