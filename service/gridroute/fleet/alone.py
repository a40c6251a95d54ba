"""What each agent would pay with nobody about. That guides the planners, and bounds what a plan can cost."""

from typing import NamedTuple

import numpy as np

from gridroute.model.cells import FREE, OPEN, Array
from gridroute.model.errors import GridrouteError
from gridroute.model.fleet import FleetQuestion
from gridroute.model.rules import Rules
from gridroute.search.core.search import Search
from gridroute.search.kernels.fleet.hops import UNREACHABLE, count_hops
from gridroute.search.run import Run
from gridroute.search.spec import SearchSpec

GREATEST_IN_TABLE = float(np.finfo(np.float32).max)

Paths = list[Array]  # for each agent, its cell at each tick


class Fleet(NamedTuple):
    """The arrays are by agent, and the last two then by cell."""

    spec: SearchSpec  # with no ends
    starts: Array
    goals: Array
    headings: Array
    lone_hops: Array
    lone_costs: Array
    hops: Array  # the fewest moves to the goal
    costs: Array  # the least cost to the goal; no columns if that follows from the hops

    @property
    def rules(self) -> Rules:
        return self.spec.rules

    def only(self, agents: Array) -> "Fleet":
        return Fleet(self.spec, *(array[agents] for array in self[1:] if isinstance(array, np.ndarray)))


def _hops(run: Run, rules: Rules, goals: Array) -> Array:
    hops = run.empty((len(goals), run.cells), np.int32)
    with run.scope():
        backward, queue = run.graph(rules, is_backward=True), run.empty(run.cells + 1, np.int32)
        for row, goal in zip(hops, goals, strict=True):
            run.budget.check()
            row.fill(UNREACHABLE)
            if run.grid.kinds[goal] == OPEN:
                row[goal], queue[0] = 0, goal
                run.drive(count_hops, np.array([0, 1]), None, backward, row, queue)
    return hops


def _fill_costs(run: Run, fleet: Fleet, agent: int) -> None:
    start, goal, heading = (int(array[agent]) for array in (fleet.starts, fleet.goals, fleet.headings))
    search = Search(fleet.spec._replace(goals=[goal]).reversed(), run)
    search.advance()
    cells, costs, *_ = search.reached()
    fleet.costs[agent] = np.inf
    fleet.costs[agent, cells] = np.minimum(costs, GREATEST_IN_TABLE)
    fleet.lone_costs[agent] = costs[cells == start].min(initial=np.inf)
    if heading != FREE:
        search = Search(
            fleet.spec._replace(seeds=[start], goals=[goal], first_heading=heading, is_guided=True), run
        )
        search.advance()
        fleet.lone_costs[agent] = search.goal_costs[0]


def _check_room(run: Run, agents: int, bytes_each: int) -> None:
    if (needed := agents * run.cells * bytes_each) > run.bytes_left:
        raise GridrouteError(
            "memory-limit",
            f"This fleet needs {bytes_each} bytes for each agent and cell, {needed:,} in all, and a search "
            f"may have {run.budget.search_bytes:,} ({run.budget.memory_source}). Coarsen the board, "
            "or plan fewer agents and add the rest with avoid.",
        )


def survey(question: FleetQuestion, run: Run) -> Fleet:
    """Its costs count steps alone, until `add_costs`."""
    rules, agents = question.rules, question.agents
    starts = run.grid.indexes(np.array([agent.start for agent in agents]))
    goals = run.grid.indexes(np.array([agent.goal for agent in agents]))
    has_costs = rules.turn_cost > 0 or run.grid.weights is not None
    _check_room(run, len(agents), 4 + 4 * has_costs)
    costs, hops = run.empty((len(agents), run.cells * has_costs), np.float32), _hops(run, rules, goals)
    lone_hops = hops[np.arange(len(agents)), starts]
    headings = np.array([agent.start_heading for agent in agents])
    with np.errstate(over="ignore"):
        return Fleet(
            SearchSpec.of(question, run.grid),
            starts,
            goals,
            headings,
            lone_hops,
            lone_hops * rules.step_cost,
            hops,
            costs,
        )


def add_costs(run: Run, fleet: Fleet) -> None:
    """Those of turns and weights, if there are any. Each agent must have a route."""
    for agent in range(len(fleet.goals) if fleet.costs.size else 0):
        run.budget.check()
        with run.scope():
            _fill_costs(run, fleet, agent)
