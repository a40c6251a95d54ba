"""Fields and matrices: the costs between one cell and many, from one search."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from gridroute.model.budget import Budget
from gridroute.model.cells import FREE, OPEN, Array
from gridroute.model.cost_field import CostField
from gridroute.model.questions import FieldQuestion, MatrixQuestion, Question
from gridroute.model.route import GREATEST_EXACT_COST, charges_are_whole, cost_overflow, start_steps
from gridroute.model.snapping import Move
from gridroute.runtime.threads import spread
from gridroute.search.choosing import attempts, first_to_sweep, rules_in_use
from gridroute.search.core.trip import Reached, Trip
from gridroute.search.run import Run
from gridroute.search.solvers.solver import Sweep
from gridroute.search.solving import PRICE_ROUNDING, check_start

# A job's matrix can be stored and resumed only by rows. That is worth up to this many times the searches.
MAX_ROWS_PER_COLUMN = 2


class CostTable(NamedTuple):
    costs: Array  # NaN where there is no route
    algorithm: str
    explored_states: int
    blocked_sources: Sequence[int]
    blocked_targets: Sequence[int]
    snapped: Sequence[Move] | None


def _sweep(question: Question, sweep: Sweep, trip: Trip, run: Run, max_cost: float = math.inf) -> Reached:
    """With the start paid for, and NaN for any cost past `max_cost`."""
    rules, grid = question.rules, run.grid
    # The search is allowed a little more, and trimmed below.
    trip = trip._replace(max_cost=max_cost * PRICE_ROUNDING - rules.start_cost)
    for attempt in attempts(question):
        run.release()
        reached = sweep.run(attempt, trip, run)
        if reached.most_breaks <= rules.max_breaks:
            break
    run.budget.check()
    costs = reached.costs
    run.charge(costs.nbytes * 2 if trip.is_backward and rules.weighting == "visited" else costs.size * 2)
    with np.errstate(over="ignore"):
        costs += rules.start_cost + start_steps(
            rules, grid, reached.cells if trip.is_backward else trip.seeds[0]
        )
    run.budget.check()
    whole = charges_are_whole(rules, grid.weight_range) and rules.start_cost.is_integer()
    whole = whole and not (run.links.costs % 1).any()
    if max_cost < math.inf:
        costs[costs > (max_cost if whole else max_cost * PRICE_ROUNDING)] = np.nan
        np.minimum(costs, max_cost, out=costs)
    if trip.is_backward and rules.max_breaks:  # no route starts on a wall
        costs[grid.kinds[reached.cells] != OPEN] = np.nan
    if (costs >= (GREATEST_EXACT_COST if whole else np.inf)).any():
        raise cost_overflow()
    return reached


def cost_field(question: FieldQuestion, budget: Budget) -> CostField:
    rules = question.rules
    with question.prepared() as grid:
        if question.start is None:
            goals = [cell for cell in map(grid.index, question.goals) if rules.can_enter(grid.kinds[cell])]
            trip = Trip((), goals, question.start_heading, question.goal_heading).reversed()
        else:
            check_start(question.start, rules, grid)
            trip = Trip([grid.index(question.start)], (), question.start_heading)
        in_use = rules_in_use(question, grid)
        if len(trip.seeds) == 1 and trip.last_heading == FREE:  # then it is like a field from a start
            in_use -= {"goals"}
        name, sweep = first_to_sweep(in_use)
        with Run(grid, budget, question.links.table(grid, rules.step_cost)) as run:
            trip = trip._replace(wants_parents=question.directions)
            cells, costs, _, parents = _sweep(question, sweep, trip, run, question.max_cost)
            # These outlive the search, so they are reserved before its memory is given back.
            budget.reserve(len(costs) * (16 if parents is None else 24))
        budget.check()
        is_lost = np.isnan(costs)
        kept = ~is_lost if is_lost.any() else slice(None)  # which copies nothing
        parents = None if parents is None else parents[kept].astype(np.int64, copy=False)
        found = cells[kept].astype(np.int64, copy=False), costs[kept], parents
        return CostField(
            question.board.grid, *found, rules.diagonals != "never", name, run.expanded, question.snapped
        )


def is_by_columns(question: Question, rows: int, columns: int, is_job: bool) -> bool:
    """Each search of a matrix fills a row or, going backward, a column."""
    return rows > columns * (MAX_ROWS_PER_COLUMN if is_job else 1) and question.rules.clock.night == 0


def matrix(question: MatrixQuestion, budget: Budget, threads: int, seconds: float = math.inf) -> CostTable:
    """After `seconds` no further row is begun, so the table may be short."""
    rules = question.rules
    with question.prepared() as grid:
        sources, targets = (grid.indexes(np.array(points)) for points in (question.sources, question.targets))
        is_open, can_end = grid.kinds[sources] == OPEN, rules.can_enter(grid.kinds[targets])
        is_backward = is_by_columns(question, len(sources), len(targets), is_job=seconds < math.inf)
        trip, in_use = Trip((), (), question.start_heading, wants_all=True), rules_in_use(question, grid)
        budget.reserve(8 * len(sources) * len(targets))
        costs = lines = np.full((len(sources), len(targets)), np.nan)
        seeds, can_seed, ends, is_end = sources, is_open, targets, can_end
        if is_backward:
            trip, lines = trip.reversed(), costs.T
            seeds, can_seed, ends, is_end = ends, is_end, seeds, can_seed
        name, sweep = first_to_sweep(in_use if trip.last_heading == FREE else in_use | {"goal_heading"})
        end_cells, cell_of_end = np.unique(ends[is_end], return_inverse=True)
        links = question.links.table(grid, rules.step_cost)

        def fill_line(line: int) -> int:
            if not (can_seed[line] and len(end_cells)):
                return 0
            with budget.stage() as inner, Run(grid, inner, links) as run:
                inner.check()
                reached = _sweep(
                    question, sweep, trip._replace(seeds=[int(seeds[line])], goals=end_cells), run
                )
                lines[line, is_end] = reached.costs[cell_of_end]
                return run.expanded

        explored = spread(fill_line, len(seeds), threads, math.inf if is_backward else seconds)
        rows = len(sources) if is_backward else len(explored)
        blocked = np.flatnonzero(~is_open[:rows]).tolist(), np.flatnonzero(~can_end).tolist()
        left_out = {f"/sources/{row}" for row in range(rows, len(sources))}
        snapped = question.snapped and [move for move in question.snapped if move[0] not in left_out]
        return CostTable(costs[:rows], name, sum(explored), *blocked, snapped)
