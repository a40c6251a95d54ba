"""What each agent would pay with nobody about. That guides the planners, and bounds what a plan can cost."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from gridroute.model.budget import checkpoint
from gridroute.model.cells import FREE, OPEN, Array
from gridroute.model.closures import NEVER
from gridroute.model.errors import GridrouteError
from gridroute.model.fleet import FleetQuestion
from gridroute.model.rules import Rules
from gridroute.search.core import storage
from gridroute.search.core.search import Search, policy_of
from gridroute.search.describing import BYTES_PER_POINT
from gridroute.search.kernels import best_first, stores
from gridroute.search.kernels.fleet.distances import UNREACHABLE, count_hops
from gridroute.search.kernels.fleet.schedule import AGENT, GONE
from gridroute.search.kernels.frontier import Parts
from gridroute.search.kernels.heuristics import Tabled
from gridroute.search.kernels.label_store import LABEL
from gridroute.search.kernels.policies import MAX_DELAYS
from gridroute.search.kernels.reservations import free_from
from gridroute.search.rules.steering import START_MODE, Automaton, automaton
from gridroute.search.rules.time import EARLIEST_END, STAY_UNTIL, Time
from gridroute.search.rules.timetable import Timetable, of_closures
from gridroute.search.run import LONGEST_SLICE, Run
from gridroute.search.spec import Scale, SearchSpec, scale_of

GREATEST_IN_TABLE = float(np.finfo(np.float32).max)
# The tables of costs have 24 bits, so estimates within this ratio are a tie.
TABLE_ROUNDING = 1 + 2.0**-22
# They only make the planners quicker, so they are left out if they would take more than this of the memory.
COST_TABLES_SHARE = 0.4

Paths = list[Array]  # for each agent, its cell at each tick


class Fleet(NamedTuple):
    """The arrays are by agent, and the last two then by cell."""

    question: FleetQuestion
    spec: SearchSpec  # with no ends, and no closures
    scale: Scale
    has_even_prices: bool  # whether every move costs the same
    timetable: Timetable  # of the closures, up to the end of the last hold at least
    agents: Array  # see AGENT
    lone_ticks: Array  # about how long its route takes, or UNREACHABLE
    lone_costs: Array
    hops: Array  # the fewest moves to the goal
    costs: Array  # the least cost to the goal, rounded down; no columns if the hops must serve

    @property
    def rules(self) -> Rules:
        return self.spec.rules

    @property
    def goals(self) -> Array:
        return self.agents["goal"]

    def only(self, agents: Array | slice) -> "Fleet":
        names = "agents", "lone_ticks", "lone_costs", "hops", "costs"
        return self._replace(**{name: getattr(self, name)[agents] for name in names})

    def timeless(self, run: Run) -> "Fleet":
        """With no closures or holds. If this has no plan, nor has the fleet."""
        agents = self.agents.copy()
        agents["hold"] = agents["earliest_end"] = 0
        return self._replace(timetable=of_closures(None, run, 0), agents=agents)

    def paths_to(self, node: int, parents: Array, cells_by_node: Array) -> Paths:
        """From the root of a search, which is node 0, each agent's path up to its last arrival."""
        nodes = [node]
        while nodes[-1]:
            nodes.append(int(parents[nodes[-1]]))
            if len(nodes) % LONGEST_SLICE == 0:
                checkpoint()
        cells = np.ascontiguousarray(cells_by_node[nodes[::-1]].T)
        is_away = (cells != self.goals[:, np.newaxis]) & (cells != GONE)
        arrivals = (is_away * np.arange(1, cells.shape[1] + 1, dtype=np.int32)).max(axis=1)
        ends = np.maximum(arrivals, self.agents["hold"]).tolist()
        return [path[: end + 1] for path, end in zip(cells, ends, strict=True)]


def steering_of(rules: Rules) -> Automaton:
    # Moves are four-way, but the tables have all eight headings, since an agent may start with any.
    return automaton(Rules(turn_cost=rules.turn_cost, diagonals="always"), FREE, FREE, True, True)


def search_parts(run: Run, fleet: Fleet, timetable: Timetable, labels: int = 0) -> Parts:
    """The core's, with a seed for each agent at the end of its hold, and aimed at the first agent's goal."""
    spec, agents = fleet.spec._replace(goals=fleet.goals[:1], is_guided=True), fleet.agents
    steering, seeds = steering_of(fleet.rules), np.zeros(len(agents), LABEL)
    seeds["cell"], seeds["mode"], seeds["memory"] = agents["start"], agents["mode"], agents["hold"]
    with np.errstate(over="ignore"):
        seeds["cost"] = agents["hold"] * fleet.rules.wait_cost
    memory = Time.of(spec, run, timetable._replace(among_agents=True))
    memory = memory._replace(may_rotate=fleet.question.may_rotate)
    memory.aim[[EARLIEST_END, STAY_UNTIL]] *= agents["stays"][0]
    store, heap = storage.new_labels(run, steering, fleet.scale, labels)
    if fleet.scale.rounding > 1:
        heap = heap._replace(rounding=TABLE_ROUNDING)
    heuristic = Tabled(fleet.hops[0], fleet.costs[0], fleet.scale.least_step)
    goals = spec.as_goals(fleet.scale.rounding)._replace(filter=np.ones(1, np.uint8))
    rest = seeds, goals, 5 * MAX_DELAYS, steering.modes, run.grid.width
    return Parts(policy_of(spec, run, steering.modes), memory, heuristic, heap, store, *rest)


def lone_route(run: Run, fleet: Fleet, agent: int) -> tuple[Array, float] | None:
    """The cheapest among the closures, with its cost."""
    start, hold = fleet.agents[agent][["start", "hold"]].item()
    if fleet.timetable.table.intervals["closes"][fleet.timetable.table.blocks["first"][start]] < hold:
        return None
    with run.scope():
        parts = search_parts(run, fleet.only(slice(agent, agent + 1)), fleet.timetable)
        _, parts = run.drive(best_first.search, parts, storage.grown)
        _, node, cost = parts.goals.goals[0].item()
        if np.isnan(cost):
            return None
        way_back = parts.store, parts.memory, node
        ticks = run.call(stores.trace_back, *way_back, np.empty(0, np.int32))
        run.budget.check_reply(BYTES_PER_POINT * ticks, so_far=True)
        path = run.empty(hold + ticks, np.int32)
        path[:] = start
        run.call(stores.trace_back, *way_back, path)
    return path[::-1].copy(), cost


def _hops(run: Run, question: FleetQuestion, goals: Array) -> Array:
    if (needed := 4 * len(goals) * run.cells) > run.bytes_left:
        raise GridrouteError(
            "memory-limit",
            f"This fleet needs 4 bytes for each agent and cell, {needed:,} in all, and a search "
            f"may have {run.budget.search_bytes:,} ({run.budget.memory_source}). Coarsen the board, "
            "or plan fewer agents and add the rest with avoid.",
        )
    hops, closures, never_open = run.empty((len(goals), run.cells), np.int32), question.closures, goals[:0]
    if closures is not None:
        never_open = closures.cells[((closures.firsts == 0) & (closures.untils == NEVER))[closures.owners]]
    with run.scope():
        backward, queue = run.graph(question.rules, is_backward=True), run.empty(run.cells + 1, np.int32)
        for row, goal in zip(hops, goals, strict=True):
            run.budget.check()
            row.fill(UNREACHABLE)
            if run.grid.kinds[goal] == OPEN:
                row[goal], row[never_open], queue[0] = 0, 0, goal  # a cell that has a count is not entered
                run.drive(count_hops, np.array([0, 1]), None, backward, row, queue)
                row[never_open] = UNREACHABLE
    return hops


def _agents(question: FleetQuestion, run: Run, timetable: Timetable) -> Array:
    starts, goals, headings, holds, stays, _ = zip(*question.agents, strict=True)
    agents, first_modes = np.zeros(len(starts), AGENT), steering_of(question.rules).modes["next_mode"]
    agents["start"], agents["goal"] = run.grid.indexes(np.array(starts)), run.grid.indexes(np.array(goals))
    agents["mode"] = np.append(first_modes[START_MODE], START_MODE)[[*headings]]
    agents["hold"], agents["stays"] = holds, stays
    agents["earliest_end"] = np.maximum(holds, free_from(timetable.table, agents["goal"]) * agents["stays"])
    return agents


def survey(question: FleetQuestion, run: Run) -> Fleet:
    """Its ticks and costs count holds and steps alone, until `add_costs`."""
    closures, rules = question.closures, question.rules
    spec = SearchSpec.of(replace(question, closures=None) if closures else question, run.grid)
    horizon = max(closures.horizon if closures else 0, *(agent.hold for agent in question.agents))
    timetable, scale = of_closures(closures, run, horizon), scale_of(spec, run.grid, run.shortcuts)
    agents = _agents(question, run, timetable)
    hops = _hops(run, question, agents["goal"])
    lone_hops = hops[np.arange(len(agents)), agents["start"]]
    with np.errstate(over="ignore"):
        lone_costs = lone_hops * scale.least_step + agents["hold"] * rules.wait_cost
    lone_ticks = np.minimum(lone_hops + agents["hold"], UNREACHABLE)
    no_costs = np.empty((len(agents), 0), np.float32)
    is_even = rules.turn_cost == 0 and run.grid.weight_range.least == run.grid.weight_range.greatest
    fleet = Fleet(question, spec, scale, is_even, timetable, agents, lone_ticks, lone_costs, hops, no_costs)
    if is_even or hops.nbytes > COST_TABLES_SHARE * run.bytes_left:
        return fleet
    return fleet._replace(costs=run.empty(hops.shape, np.float32))


def _cost_of_moves(run: Run, fleet: Fleet, agent: int) -> float:
    """With no closures. It fills the agent's table of costs, if it has one."""
    start, goal = fleet.agents[agent][["start", "goal"]].item()
    heading, table = fleet.question.agents[agent].start_heading, fleet.costs[agent]
    if len(table):
        search = Search(fleet.spec._replace(goals=[goal]).reversed(), run)
        search.advance()
        cells, costs, *_ = search.reached()
        rounded = np.minimum(costs, GREATEST_IN_TABLE).astype(np.float32)
        table[:], table[cells] = np.inf, np.nextafter(rounded, 0, out=rounded, where=rounded > costs)
        if heading == FREE:
            return float(costs[cells == start].min(initial=np.inf))
    search = Search(
        fleet.spec._replace(seeds=[start], goals=[goal], first_heading=heading, is_guided=True), run
    )
    search.advance()
    return float(search.goal_costs[0])


def add_costs(run: Run, fleet: Fleet) -> None:
    """Those of turns, weights and closures. The closures may leave an agent with no route."""
    for agent in np.flatnonzero(fleet.lone_ticks < UNREACHABLE).tolist():
        run.budget.check()
        if not fleet.has_even_prices:
            waits = fleet.question.agents[agent].hold * fleet.rules.wait_cost
            with run.scope():
                fleet.lone_costs[agent] = waits + _cost_of_moves(run, fleet, agent)
        if fleet.question.closures is None:
            continue
        if route := lone_route(run, fleet, agent):
            fleet.lone_ticks[agent], fleet.lone_costs[agent] = len(route[0]) - 1, route[1]
        else:
            fleet.lone_ticks[agent] = UNREACHABLE
