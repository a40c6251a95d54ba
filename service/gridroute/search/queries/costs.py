"""Fields and matrices: the costs between one cell and many, from one search."""

import math
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple

import numpy as np

from gridroute.model.areas import Area
from gridroute.model.bands import looked_up
from gridroute.model.budget import Budget
from gridroute.model.cells import FREE, OPEN, WALL, Array
from gridroute.model.cost_field import CostField
from gridroute.model.declaring import Trait
from gridroute.model.grid import Grid
from gridroute.model.questions import FieldQuestion, MatrixQuestion, Question
from gridroute.model.route import (
    GREATEST_EXACT_COST,
    charges_are_whole,
    cost_overflow,
    overflow_limit,
    start_steps,
)
from gridroute.model.snapping import Move
from gridroute.runtime.threads import spread
from gridroute.search.choosing import first_to_sweep, rules_in_use
from gridroute.search.queries.corridor import corridor
from gridroute.search.queries.route import PRICE_ROUNDING, check_start_is_free, solve
from gridroute.search.queries.sizing import size_up
from gridroute.search.run import Run
from gridroute.search.solvers.astar import DIJKSTRA
from gridroute.search.solvers.solver import Sweep
from gridroute.search.spec import Reached, SearchSpec

# A job's matrix can be stored and resumed only by rows. That is worth up to this many times the searches.
MAX_ROWS_PER_COLUMN = 2
_NO_CELLS = np.empty(0, np.int64)
_NOTHING = Reached(_NO_CELLS, np.empty(0), None, _NO_CELLS, _NO_CELLS)

Sweeping = Callable[[SearchSpec, Run], Reached]


class CostTable(NamedTuple):
    costs: Array  # NaN where there is no route
    algorithm: str
    explored_states: int
    blocked_sources: Sequence[int]
    blocked_targets: Sequence[int]
    snapped: Sequence[Move] | None


def _sweep(spec: SearchSpec, search: Sweeping, run: Run, max_cost: float = math.inf) -> Reached:
    """With the start paid for, and NaN for any cost past `max_cost`."""
    question, rules, grid = spec.question, spec.rules, run.grid
    # The search is allowed a little more, and trimmed below.
    reached = search(spec._replace(max_cost=max_cost * PRICE_ROUNDING - rules.start_cost), run)
    run.budget.check()
    costs = reached.costs
    run.charge(costs.nbytes * 2 if spec.is_backward and rules.weighting == "visited" else costs.size * 2)
    with np.errstate(over="ignore"):
        costs += rules.start_cost
        if spec.seed_costs is None:
            costs += start_steps(question, grid, reached.cells if spec.is_backward else spec.seeds[0])
    run.budget.check()
    whole = (
        charges_are_whole(rules, question.board.cell_side, grid.weight_range)
        and rules.start_cost.is_integer()
    )
    whole = whole and not (question.pays_true_lengths or (run.shortcuts.costs % 1).any())
    if max_cost < math.inf:
        costs[costs > (max_cost if whole else max_cost * PRICE_ROUNDING)] = np.nan
        np.minimum(costs, max_cost, out=costs)
    if spec.is_backward and rules.can_enter(WALL):  # no route starts on one
        costs[grid.kinds[reached.cells] != OPEN] = np.nan
    if (costs >= (GREATEST_EXACT_COST if whole else overflow_limit(rules))).any():
        raise cost_overflow()
    return reached


def _sweeper(spec: SearchSpec, grid: Grid) -> tuple[str, Sweep]:
    """A search back from one goal, to starts with no heading, is like one from a start."""
    is_plain = len(spec.seeds) < 2 and spec.last_heading == FREE
    return first_to_sweep(rules_in_use(spec.question, grid) | (set() if is_plain else {"goals"}))


def _positions(points: Area, cells: Array, run: Run) -> Array:
    """For each of the cells, its first position among the points."""
    listed, firsts = np.unique(run.grid.indexes(np.array(points)), return_index=True)
    by_cell = run.zeros(run.cells, np.int32)
    by_cell[listed] = firsts
    return looked_up(by_cell, cells[np.newaxis])[0] if len(cells) else by_cell[:0]


def cost_field(question: FieldQuestion, budget: Budget) -> CostField:
    found = _field_as_given(question, budget)
    if question.is_corridor and question.moved_goal and not found.reachable:
        # As in a solve, a goal that was snapped out of reach is snapped again.
        problem = question.as_problem()
        settled = problem.as_solved(solve(problem, budget))
        return _field_as_given(replace(question, goals=settled.goals, snapped=settled.snapped), budget)
    return found


def _field_as_given(question: FieldQuestion, budget: Budget) -> CostField:
    rules = question.rules
    with question.prepared() as grid:
        check_start_is_free(question, grid)
        spec = SearchSpec.of(question, grid)
        goals = np.asarray(spec.goals)
        goals = goals[rules.can_enter(grid.kinds[goals])]
        spec = spec._replace(goals=goals, wants_parents=question.directions, wants_sources=question.nearest)
        spec = spec.reversed() if question.start is None else spec
        name, sweep = _sweeper(spec, grid)
        search = sweep.run
        if question.is_corridor:
            search = partial(corridor, sweep=sweep, names_goals=question.candidates is question.goals)
        with Run(grid, budget, question.shortcuts(grid)) as run:
            is_blocked = bool(question.goals) and len(goals) == 0
            # The turn scanner takes all its memory first, and a server's limits are not the machine's.
            if budget.limits.is_local and name == DIJKSTRA.name and question.max_cost == math.inf:
                size_up(question, spec, run)
            found = _NOTHING if is_blocked else _sweep(spec, search, run, question.max_cost)
            # These outlive the search, so they are reserved before its memory is given back.
            budget.reserve(found.nbytes + 8 * question.directions * len(found.costs))
            nearest = None
            if question.nearest and found.sources is not None:
                nearest = _positions(question.candidates, found.sources, run)
        budget.check()
        parents = found.parents if question.directions else None
        facts = rules.diagonals != "never", name, run.expanded, question.snapped
        return CostField(question.board.grid, found.cells, found.costs, parents, nearest, *facts)


def is_by_columns(question: Question, rows: int, columns: int, is_job: bool) -> bool:
    """Each search of a matrix fills a row or, going backward, a column."""
    # A search back from a target is made once for each tick of the cycle at which a route might arrive.
    searches = columns * question.rules.clock.period * (MAX_ROWS_PER_COLUMN if is_job else 1)
    return rows > searches and question.has(Trait.REVERSIBLE)


def matrix(question: MatrixQuestion, budget: Budget, threads: int, seconds: float = math.inf) -> CostTable:
    """After `seconds` no further row is begun, so the table may be short."""
    rules = question.rules
    with question.prepared() as grid:
        sources, targets = (grid.indexes(np.array(points)) for points in (question.sources, question.targets))
        is_open, can_end = question.can_start(sources, grid), rules.can_enter(grid.kinds[targets])
        is_backward = is_by_columns(question, len(sources), len(targets), is_job=seconds < math.inf)
        spec = SearchSpec.of(question, grid)._replace(wants_all=True)
        budget.reserve(8 * len(sources) * len(targets))
        costs = lines = np.full((len(sources), len(targets)), np.nan)
        seeds, can_seed, ends, is_end = sources, is_open, targets, can_end
        if is_backward:
            spec, lines = spec.reversed(), costs.T
            seeds, can_seed, ends, is_end = ends, is_end, seeds, can_seed
        name, sweep = _sweeper(spec, grid)
        end_cells, cell_of_end = np.unique(ends[is_end], return_inverse=True)
        shortcuts = question.shortcuts(grid)

        def fill_line(line: int) -> int:
            if not (can_seed[line] and len(end_cells)):
                return 0
            with budget.stage() as inner, Run(grid, inner, shortcuts) as run:
                inner.check()
                reached = _sweep(spec._replace(seeds=[int(seeds[line])], goals=end_cells), sweep.run, run)
                lines[line, is_end] = reached.costs[cell_of_end]
                return run.expanded

        explored = spread(fill_line, len(seeds), threads, math.inf if is_backward else seconds)
        rows = len(sources) if is_backward else len(explored)
        blocked = np.flatnonzero(~is_open[:rows]).tolist(), np.flatnonzero(~can_end).tolist()
        left_out = {f"/sources/{row}" for row in range(rows, len(sources))}
        snapped = question.snapped and [move for move in question.snapped if move[0] not in left_out]
        return CostTable(costs[:rows], name, sum(explored), *blocked, snapped)
