"""One route."""

import math
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from gridroute.model.areas import Area, Region, cells_in
from gridroute.model.budget import Budget
from gridroute.model.cells import FREE, KIND_NAMES, OPEN, WALL, Array, Point
from gridroute.model.errors import GridrouteError
from gridroute.model.grid import Grid
from gridroute.model.questions import FieldQuestion, Problem
from gridroute.model.result import Result
from gridroute.model.route import BYTES_PER_TICK
from gridroute.model.rules import Rules
from gridroute.search.choosing import choose
from gridroute.search.describing import describe
from gridroute.search.pricing import Route
from gridroute.search.queries import reach
from gridroute.search.queries.tour import best_order
from gridroute.search.rules.breaks import attempts
from gridroute.search.run import Run
from gridroute.search.snapping import Snapper
from gridroute.search.solvers.solver import Solver

# A search that has gone on longer than a straight run would first looks for a pocket this large.
FIRST_POCKET_CELLS = 512
# From then on the looking stays a small share of the searching.
STATES_PER_POCKET_CELL = 32

# A search adds up a route's fractional charges in another order than its price does.
PRICE_ROUNDING = 1 + 1e-10

Outcome = tuple[Solver, Route | None, float | None]


def check_start(start: Point, rules: Rules, grid: Grid, may_snap: bool = True) -> None:
    kind = grid.kinds[grid.index(start)]
    if kind != OPEN:
        why = f"is {'a wall' if kind == WALL else KIND_NAMES[kind]}"
        if rules.agent_size > 1:
            why = "has no room for the agent: all that it covers must be open and on the board"
        elif rules.agent_radius:
            why = "is nearer than agent_radius to a wall, a solid cell or the board's edge"
        advice = "Give another start" + (", or a snap that reaches an open cell" if may_snap else "")
        raise GridrouteError.at("/start", "start-blocked", f"The start {list(start)} {why}. {advice}.")


def check_start_is_free(question: Problem | FieldQuestion, grid: Grid) -> None:
    if question.starts:
        if not question.can_start(cells_in(question.starts, grid), grid).any():
            raise GridrouteError.at(
                "/starts", "start-blocked", "No cell of starts is open to the agent at tick 0."
            )
    elif question.start is not None:
        check_start(question.start, question.rules, grid)
        if others := question.avoid or question.closures:
            for _, what in others.collisions(np.array([grid.index(question.start)])):
                raise GridrouteError.at(
                    "/start", "start-blocked", f"The start {list(question.start)} {what}."
                )


def check(question: Problem | FieldQuestion) -> None:
    """Refuse what would be refused before the search."""
    with question.prepared() as grid:
        if isinstance(question, Problem):
            choose(question, grid)
        question.check_heights(grid)
        check_start_is_free(question, grid)


def _can_enter(problem: Problem, grid: Grid, area: Area) -> Area:
    """The part that can be entered, which may be the area itself."""
    if type(area) is Region:
        return Region(problem.board, area.cells[problem.rules.can_enter(grid.kinds[area.cells])])
    points = tuple(point for point in area if problem.rules.can_enter(grid.kinds[grid.index(point)]))
    return area if len(points) == len(area) else points


def _pocket_watch(problem: Problem, run: Run) -> Callable[[int], bool]:
    next_look = 0

    def is_hopeless(expanded: int) -> bool:
        nonlocal next_look
        if expanded < next_look:
            return False
        states_per_cell = STATES_PER_POCKET_CELL * (1 + len(problem.via))
        cells = max(FIRST_POCKET_CELLS, expanded // states_per_cell)
        next_look = 4 * cells * states_per_cell
        if cells > FIRST_POCKET_CELLS and run.grid.is_all_open:  # which takes a pass over the board to tell
            return False
        return reach.is_walled_in(problem, run, cells)

    return is_hopeless


def _find(problem: Problem, run: Run, solver: Solver) -> Outcome:
    if not solver.textbook:
        run.pause_after(1024 + 2 * sum(map(abs, problem.to_goal)))
        run.is_hopeless = _pocket_watch(problem, run)
    for rules in (problem.rules,) if solver.textbook else attempts(problem):
        attempt = problem if rules is problem.rules else replace(problem, rules=rules)
        used = solver if attempt is problem else choose(attempt, run.grid)
        found = used.find(attempt, run)
        run.release()
        if found is None:
            break
        run.charge(BYTES_PER_TICK * len(found.cells))
        route = Route(attempt, run.grid, found.cells)
        if route.breaks <= problem.rules.max_breaks:
            return used, route, found.claimed_cost
    return used, None, None


def _find_tour(problem: Problem, run: Run, solver: Solver) -> tuple[Outcome, list[int] | None]:
    """The route through the waypoints in their best order, and that order."""
    given = replace(problem, via_order="given")
    # Where turns are limited, nothing else tells the search for legs when it has gone far enough. No leg of
    # the best tour costs more than the whole of this one.
    most = math.inf
    if problem.rules.limits_steering and (route := _find(given, run, solver)[1]):
        most = route.cost() * PRICE_ROUNDING
    order = best_order(problem, run, most)
    run.release()
    if order is not None:
        given = replace(given, via=tuple(problem.via[position] for position in order))
    return _find(given, run, solver), order


def to_nearest(problem: Problem, grid: Grid, budget: Budget) -> Problem | None:
    """For a problem with no route: that of getting as near to its goals as can be, if it can end anywhere."""
    goals = reach.nearest_open_cells(problem, grid, budget)
    return replace(problem, goals=goals, goal_heading=FREE) if goals else None


def _solve_as_given(problem: Problem, grid: Grid, budget: Budget) -> Result:
    solver = choose(problem, grid)
    check_start_is_free(problem, grid)
    budget.check()
    goals = _can_enter(problem, grid, problem.goals)
    if problem.avoid is not None and len(goals) <= len(problem.avoid.parked_cells):
        goals = tuple(goal for goal in goals if grid.index(goal) not in problem.avoid.parked_cells)
    route, claimed_cost = None, None
    reason: str | None = "no-route" if goals else "goal-blocked"
    blocked = [
        position for position, point in enumerate(problem.via) if not _can_enter(problem, grid, (point,))
    ]
    order = None
    with Run(grid, budget, problem.shortcuts(grid), lists_cells="explored" in problem.include) as run:
        if goals and not blocked:
            open_problem = problem if goals is problem.goals else replace(problem, goals=goals)
            if problem.via and problem.via_order == "best":
                (solver, route, claimed_cost), order = _find_tour(open_problem, run, solver)
            else:
                solver, route, claimed_cost = _find(open_problem, run, solver)
        if route is None and problem.nearest and (fallback := to_nearest(problem, grid, budget)):
            solver, route, _ = _find(fallback, run, choose(fallback, grid))
        elif route is not None:
            reason = None
        result = describe(problem, run, solver, route, reason, claimed_cost)
    result.blocked_via = blocked or None
    if problem.via_order == "best" and route is not None:
        result.visit_order = order or list(range(len(problem.via)))
    return result


def solve_on(problem: Problem, grid: Grid, budget: Budget) -> Result:
    """`grid` is the problem's board, prepared. A goal that was snapped out of reach is snapped again."""
    result = _solve_as_given(problem, grid, budget)
    if result.status == "solved" or result.blocked_via or problem.moved_goal is None:
        return result
    probe = replace(problem, nearest=False, algorithm="auto", path_format="none", include=frozenset())

    def end_among(points: Array) -> Point | None:
        with budget.stage() as inner:
            goals = tuple((row, col) for row, col in points.tolist())
            end = _solve_as_given(replace(probe, goals=goals), grid, inner).end
        return None if end is None else (end[0], end[1])

    with budget.stage() as inner:
        in_reach = reach.cells_in_reach(problem, grid, inner)
        goal = Snapper(problem, grid, problem.snap).nearest_end(problem.moved_goal, in_reach, end_among)
    return result if goal is None else _solve_as_given(problem.snapped_to(goal), grid, budget)


def solve(problem: Problem, budget: Budget) -> Result:
    with problem.prepared() as grid:
        return solve_on(problem, grid, budget)
