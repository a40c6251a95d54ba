"""From a fleet's question to its plan."""

import math
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from time import monotonic

import numpy as np

from gridroute.fleet import guides
from gridroute.fleet.alone import Fleet, Paths, add_costs, lone_route, survey
from gridroute.fleet.best_plan import BestPlan
from gridroute.fleet.checking import cost_of_plan
from gridroute.fleet.first_plan import NoPlanError, first_nodes, first_plan
from gridroute.fleet.knots import FIRST_NODES, solve_alone
from gridroute.fleet.one_by_one import from_previous, one_by_one
from gridroute.fleet.replanning import Replanner
from gridroute.model.board import Board
from gridroute.model.budget import Budget
from gridroute.model.errors import GridrouteError
from gridroute.model.fleet import Agent, FleetQuestion, Order, Plan, Visits
from gridroute.model.grid import Grid
from gridroute.model.limits import Limits
from gridroute.model.route import Cost, plain_number
from gridroute.model.rules import Rules
from gridroute.search.describing import BYTES_PER_POINT
from gridroute.search.kernels.fleet.distances import UNREACHABLE
from gridroute.search.queries.route import PRICE_ROUNDING, check_start
from gridroute.search.run import Run

ALGORITHM = "lacam-lns"
# Guides for traffic take about this many times as long as the survey, so they are begun only if that is left.
GUIDES_PER_SURVEY = 4
# What is left of the deadline for the reply: so many times as long as the first plan took to check, and more.
CHECKS_IN_RESERVE, SECONDS_IN_RESERVE = 3, 0.1
HELD_PER_POINT, HELD_PER_PATH = 64, 256
# `order` has up to one entry for each point.
BYTES_PER_ORDER_ENTRY, SECONDS_PER_ORDER_ENTRY = 32, 2e-6


def _check_starts(question: FleetQuestion, grid: Grid) -> None:
    for number, agent in enumerate(question.agents):
        try:
            check_start(agent.start, question.rules, grid, may_snap=False)
            if question.closures and question.closures.first_closed(grid.index(agent.start), 0) == 0:
                raise GridrouteError("start-blocked", f"The start {list(agent.start)} is closed at tick 0.")
        except GridrouteError as error:
            detail = f"Agent {number}: {error.detail}"
            raise GridrouteError.at(f"/agents/{number}/start", error.code, detail) from None


def check(question: FleetQuestion) -> None:
    """Refuse what would be refused before the search."""
    with question.prepared() as grid:
        _check_starts(question, grid)


@contextmanager
def _until(run: Run, deadline: float) -> Iterator[None]:
    """For work on a plan that exists already, so to run out of time or memory is no failure."""
    whole = run.budget
    run.budget = replace(whole, deadline=deadline, outer=whole)
    with run.scope(), run.budget.applied(), suppress(GridrouteError):
        yield
    run.budget = whole


def _planned(
    run: Run, fleet: Fleet, survey_seconds: float, spare_seconds: float
) -> tuple[Paths, Cost, float]:
    """With the plan's cost, and a bound on any other's."""
    question, budget = fleet.question, run.budget
    budget.check_reply(BYTES_PER_POINT * int(fleet.lone_ticks.sum()), so_far=True)
    kept = from_previous(run, fleet)
    first, nodes = (kept, first_nodes(fleet)) if kept else first_plan(run, fleet)
    points = sum(map(len, first))
    budget.reserve(HELD_PER_POINT * points + HELD_PER_PATH * len(first))
    began = monotonic()
    cost = cost_of_plan(question, run.grid, first)
    best = BestPlan(run, fleet, first, cost)
    in_reserve = CHECKS_IN_RESERVE * (monotonic() - began) + SECONDS_IN_RESERVE + spare_seconds
    in_reserve += SECONDS_PER_ORDER_ENTRY * points * ("order" in question.include)
    if not (best.is_proved or kept or fleet.has_even_prices):
        with _until(run, budget.deadline - in_reserve):
            best.mind_costs()
    seconds = min(question.improve_ms / 1000, budget.deadline - monotonic() - in_reserve)
    if seconds > 0 and not best.is_proved:
        with _until(run, monotonic() + seconds):
            best.improve(nodes, GUIDES_PER_SURVEY * survey_seconds < seconds, kept is not None)
    if best.paths is not first:
        with suppress(GridrouteError):
            if (best_cost := cost_of_plan(question, run.grid, best.paths)) <= cost:  # a tie may round up
                return best.paths, best_cost, best.bound
    return first, cost, best.bound


def plan(question: FleetQuestion, budget: Budget, spare_seconds: float = 0.0) -> Plan:
    """`budget` is applied. Improvement leaves `spare_seconds` of it for what the caller does next."""
    with question.prepared() as grid, Run(grid, budget) as run:
        _check_starts(question, grid)
        time_left = budget.deadline - monotonic()  # it stands still while a kernel is compiled
        fleet = survey(question, run)
        survey_seconds = time_left - (budget.deadline - monotonic())
        add_costs(run, fleet)
        blocked, wants_order = (
            np.flatnonzero(fleet.lone_ticks == UNREACHABLE).tolist(),
            "order" in question.include,
        )
        try:
            if blocked:
                raise NoPlanError
            paths, cost, bound = _planned(run, fleet, survey_seconds, spare_seconds)
        except NoPlanError:
            order: Order | None = [] if wants_order else None
            return Plan("unreachable", ALGORITHM, run.expanded, blocked_agents=blocked, order=order)
        budget.check_reply((BYTES_PER_POINT + BYTES_PER_ORDER_ENTRY * wants_order) * sum(map(len, paths)))
        bound = plain_number(bound)
        # Fractional charges, added up in another order, may differ in their last digits.
        is_optimal = cost <= (
            bound if isinstance(cost, int) and isinstance(bound, int) else bound * PRICE_ROUNDING
        )
        return Plan(
            "solved",
            ALGORITHM,
            run.expanded,
            [grid.points(path) for path in paths],
            cost,
            max(map(len, paths)) - 1,
            cost if is_optimal else bound,
            is_optimal,
            order=Visits(paths, fleet.agents["stays"]).order() if wants_order else None,
        )


def warm_up() -> None:
    """Compile each kernel, or load it from the cache."""
    limits, agents = Limits(), (Agent((0, 0), (0, 1), hold=1), Agent((0, 1), (0, 0)))
    question = FleetQuestion(board=Board(np.zeros((2, 2), np.uint8)), rules=Rules(), agents=agents)
    with Budget(monotonic() + 3600, limits.max_search_bytes, limits.max_reply_bytes).applied() as budget:
        plan(question, budget)
        with Run(question.board.grid, budget) as run:
            fleet = survey(question, run)
            guides.by_traffic(run, fleet)
            paths = one_by_one(run, fleet, 0)
            assert paths is not None
            planner = Replanner.of_plan(run, fleet, paths, 0)
            planner.improve()
            planner.try_group([0])
            planner.in_the_way(0, paths[0])
            lone_route(run, fleet, 0)
            solve_alone(run, fleet, [0], math.inf, FIRST_NODES)
