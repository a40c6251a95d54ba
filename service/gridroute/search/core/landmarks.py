"""Bounds from landmarks (Goldberg and Harrelson, 2005), made once a board's trips have paid for them.

If F is the cost from a landmark, no route from v to t costs less than F(t) - F(v), but for the turn at v that
would join the two. The same holds for the cost to a landmark, negated. Each is a column of a board's table.

A better bound changes which of several cheapest routes a search meets first. So a search that may ever have
one, whether it has or not, settles every cheapest route, and then picks one by a fixed rule.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from dataclasses import replace
from functools import reduce
from threading import Lock
from time import monotonic

import numpy as np

from gridroute.model.cells import FREE, Array
from gridroute.model.errors import GridrouteError, Overloaded
from gridroute.model.grid import Grid
from gridroute.model.limits import MIB
from gridroute.model.questions import Problem
from gridroute.search.core import lean
from gridroute.search.kernels.heuristics import NO_LANDMARKS, Landmarks
from gridroute.search.kernels.vectors import COLUMNS
from gridroute.search.run import Run
from gridroute.search.spec import SearchSpec

PRICE = 1.0  # of a sweep, in states that trips must have expanded for each of its own
SHORT_TRIP = 256  # states; one that ends within these has little to gain, and pays for nothing
MAX_TABLES, MAX_TABLE_BYTES = 4, 128 * MIB  # of one grid, together
BYTES_PER_CELL = 2 * COLUMNS
_TOP = np.iinfo(np.uint16).max
_is_set_aside = ContextVar("learning", default=False)


@contextmanager
def without_learning() -> Iterator[None]:
    """For searches whose effort decides something, which must not depend on what was asked before."""
    token = _is_set_aside.set(True)
    try:
        yield
    finally:
        _is_set_aside.reset(token)


class Table:
    """What one grid has learned under one set of rules. Any thread may read it while one adds to it."""

    def __init__(self) -> None:
        self.columns, self._landmarks = 0, NO_LANDMARKS
        self._credit, self._sweep_states, self._next_landmark = 0, 0, 0
        self._adding = Lock()

    @property
    def nbytes(self) -> int:
        return self._landmarks.potentials.nbytes

    def toward(self, goal: int) -> Landmarks:
        columns, (potentials, _, unit, slack) = self.columns, self._landmarks
        at_goal = potentials[goal : goal + 1].copy()
        at_goal[:, columns:] = 0  # one that is being written bounds nothing
        return Landmarks(potentials, at_goal, unit, slack)

    def learn(self, problem: Problem, grid: Grid, run: Run, states: int) -> None:
        """After a trip, make one more sweep if those before it have paid. No failure is the trip's."""
        credit, self._credit = self._credit, self._credit + states
        if not credit:
            return
        self._sweep_states = self._sweep_states or grid.open_cells
        if credit <= PRICE * self._sweep_states:
            return
        others = sum(table.nbytes for table in grid.learned.values() if table is not self)
        if others + run.cells * BYTES_PER_CELL > MAX_TABLE_BYTES or not self._adding.acquire(blocking=False):
            return
        try:
            self._credit -= int(PRICE * self._sweep_states)
            self._sweep_states *= 2  # should it fail, the next try is put off for longer
            run.release()
            budget = replace(run.budget, deadline=(monotonic() + run.budget.deadline) / 2)
            with suppress(GridrouteError, Overloaded), Run(grid, budget) as own_run:
                spec = SearchSpec.of(problem, grid)._replace(first_heading=FREE, goals=())
                # Another thread may just have made the last.
                if self.columns < COLUMNS and lean.suits(spec, own_run):
                    self._sweep(spec, own_run)
                    self._sweep_states = own_run.expanded
        finally:
            self._adding.release()

    def _sweep(self, spec: SearchSpec, run: Run) -> None:
        """The first is from a trip's start, and only shows how large costs get and where a far end is."""
        grid, is_first, is_backward = run.grid, not self.nbytes, self.columns % 2 == 1
        seeds = spec.seeds if is_first else [self._next_landmark]
        costs = lean.sweep(spec._replace(seeds=seeds, is_backward=is_backward), run).costs
        rules, (step, _) = spec.rules, spec.move_costs
        costs /= step
        run.charge(3 * BYTES_PER_CELL * run.cells)
        if is_first:
            unit = 2 * max(float(np.nanmax(costs)), 1) / _TOP
            # Routes that would join with a U-turn have a cell in common before that, and can join there.
            sharpest_turn = rules.turn_cost / step * (1.0 if rules.diagonals == "never" else 1.5)
            self._next_landmark = int(np.nanargmax(costs))
            potentials = np.zeros((run.cells, COLUMNS), np.uint16)
            self._landmarks = Landmarks(potentials, potentials[:1], unit, unit + sharpest_turn)
            return
        units = np.fmin(costs / self._landmarks.unit, _TOP).astype(np.uint16)
        if not is_backward:
            self._add(units)
        if is_backward or (grid.exits is None and (grid.weights is None or rules.weighting == "mean")):
            self._add(_TOP - units)  # where costs are the same both ways, one sweep gives both columns
            from_nearest = reduce(np.minimum, self._landmarks.potentials.T[: self.columns : 2])
            self._next_landmark = int(np.where(np.isnan(costs), -1.0, from_nearest).argmax())

    def _add(self, column: Array) -> None:
        self._landmarks.potentials[:, self.columns] = column
        self.columns += 1


def _table_of(problem: Problem, grid: Grid) -> Table:
    key = problem.rules, problem.board.cell_side, problem.board.distortion
    if (table := grid.learned.get(key)) is None:
        # Replaced whole, since other threads may be reading it. Those that have learned the most are kept.
        ranked = sorted(grid.learned.items(), key=lambda entry: -entry[1].nbytes)
        table = Table()
        grid.learned = dict([*ranked[: MAX_TABLES - 1], (key, table)])
    return table


def learning(
    problem: Problem, run: Run, find: Callable[[Landmarks], Array | None], states_each: int = 1
) -> Array | None:
    """Find a route with what its grid has learned, and add to that. Its bounds are in straight steps.

    Each state that `find` expands takes as long as `states_each` of a sweep.
    """
    # A search that is to be seen, or compared with others, is the same each time.
    may_learn = not _is_set_aside.get() and problem.algorithm == "auto" and "explored" not in problem.include
    if not (grid := may_learn and run.grid.no_costlier()):
        return find(NO_LANDMARKS)
    table = _table_of(problem, grid)
    cells = find(table.toward(grid.index(problem.goals[0])) if table.columns else NO_LANDMARKS)
    if table.columns < COLUMNS and (states := states_each * run.expanded) > SHORT_TRIP:
        table.learn(problem, grid, run, states)
    return cells
