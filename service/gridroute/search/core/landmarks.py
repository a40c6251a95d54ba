"""Bounds from landmarks (Goldberg and Harrelson, 2005), made once a board's trips have paid for them.

If F is the cost from a landmark, no route from v to t costs less than F(t) - F(v), but for the turn at v that
would join the two. The same holds for the cost to a landmark, negated. Each is a column of a board's table.

A better bound changes which of several cheapest routes a search meets first. So a search that may ever have
one, whether it has or not, settles every cheapest route, and then picks one by a fixed rule.
"""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from dataclasses import replace
from threading import Lock
from time import monotonic

import numpy as np

from gridroute.model.cells import FREE, Array
from gridroute.model.errors import GridrouteError, Overloaded
from gridroute.model.grid import Grid
from gridroute.model.limits import MIB
from gridroute.model.questions import Problem
from gridroute.model.route import GREATEST_EXACT_COST
from gridroute.model.rules import Rules
from gridroute.search.core import storage
from gridroute.search.core.search import Search, policy_of
from gridroute.search.kernels import canonical
from gridroute.search.kernels.dense_store import DenseStore
from gridroute.search.kernels.heuristics import NO_LANDMARKS, Landmarks
from gridroute.search.kernels.vectors import COLUMNS
from gridroute.search.run import Run
from gridroute.search.spec import SearchSpec

# Under these rules every route is made of moves alone, and a turn on the spot is always allowed.
RULES = frozenset(
    {"start_cost", "step_cost", "agent_size", "agent_radius", "clearance", "weighting", "distance", "nearest"}
    | {"diagonals", "diagonal_factor", "turn_cost", "start_heading", "goal_heading"}
)
# A trip that ends within this many states has no use for landmarks. Where turns are free it gets more for
# each cell between its ends, since on clear ground it goes straight there among very many equal routes.
TRIAL_STATES, TRIAL_STATES_PER_CELL = 256, 2
PRICE = 1.0  # of a sweep, in states that trips must have expanded for each of its own
MAX_TABLES, MAX_TABLE_BYTES = 4, 128 * MIB  # of one grid, together
BYTES_PER_CELL = 2 * COLUMNS
_TOP = np.iinfo(np.uint16).max
# A search goes on until its floor is past the route's cost by more than a bucket's own rounding.
_PAST_TIES = 1 - 1e-6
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

    def __init__(self, sweep_states: float) -> None:
        self.columns, self._potentials, self._unit = 0, NO_LANDMARKS.potentials, 0.0
        self._credit, self._sweep_states, self._next_landmark = 0.0, sweep_states, 0
        self._adding = Lock()

    @property
    def nbytes(self) -> int:
        return self._potentials.nbytes

    def toward(self, goal: int, rules: Rules) -> Landmarks:
        columns, at_goal = self.columns, np.zeros((1, COLUMNS), np.uint16)
        at_goal[0, :columns] = self._potentials[goal, :columns]  # one that is being written bounds nothing
        # Routes that would join with a U-turn have a cell in common before that, and can join there.
        sharpest_turn = rules.turn_cost * (1.0 if rules.diagonals == "never" else 1.5)
        return Landmarks(self._potentials, at_goal, self._unit, self._unit + sharpest_turn)

    def learn(self, spec: SearchSpec, grid: Grid, run: Run) -> None:
        """After a trip, make one more sweep if those before it have paid. No failure is the trip's."""
        has_paid = self._credit > PRICE * self._sweep_states
        self._credit += run.expanded
        if not has_paid or self.columns == COLUMNS:
            return
        others = sum(table.nbytes for table in grid.learned.values() if table is not self)
        if others + run.cells * BYTES_PER_CELL > MAX_TABLE_BYTES or not self._adding.acquire(blocking=False):
            return
        try:
            self._credit -= PRICE * self._sweep_states
            self._sweep_states *= 2  # should it fail, the next try is put off for longer
            budget = replace(run.budget, deadline=(monotonic() + run.budget.deadline) / 2)
            with suppress(GridrouteError, Overloaded), Run(grid, budget) as own_run:
                if self.columns < COLUMNS:  # another thread may just have made the last
                    self._sweep(spec._replace(first_heading=FREE, last_heading=FREE), own_run)
                self._sweep_states = own_run.expanded
        finally:
            self._adding.release()

    def _sweep(self, spec: SearchSpec, run: Run) -> None:
        """The first is from a trip's start, and only shows how large costs get and where a far end is."""
        grid, is_first, is_backward = run.grid, not self.nbytes, self.columns % 2 == 1
        seeds = spec.seeds if is_first else [self._next_landmark]
        search = Search(spec._replace(seeds=seeds, goals=(), is_guided=False, is_backward=is_backward), run)
        search.advance()
        cells, costs = search.reached()[:2]
        run.charge(3 * BYTES_PER_CELL * run.cells)
        if is_first:
            self._unit = 2 * max(float(costs.max()), spec.move_costs[0]) / _TOP
            self._next_landmark = int(cells[costs.argmax()])
            self._potentials = np.zeros((run.cells, COLUMNS), np.uint16)
            return
        units = np.full(run.cells, _TOP, np.uint16)
        units[cells] = np.minimum(costs / self._unit, _TOP)
        if not is_backward:
            self._add(units)
        if is_backward or (grid.exits is None and (grid.weights is None or spec.rules.weighting == "mean")):
            self._add(_TOP - units)  # where costs are the same both ways, one sweep gives both columns
            from_nearest = np.minimum.reduce(self._potentials[cells, : self.columns : 2].T.copy())
            self._next_landmark = int(cells[from_nearest.argmax()])

    def _add(self, column: Array) -> None:
        self._potentials[:, self.columns] = column
        self.columns += 1


def _table_of(problem: Problem, grid: Grid, slots: int) -> Table:
    key = problem.rules, problem.board.cell_side, problem.board.distortion
    if (table := grid.learned.get(key)) is None:
        # Replaced whole, since other threads may be reading it. Those that have learned the most are kept.
        ranked = sorted(grid.learned.items(), key=lambda entry: -entry[1].nbytes)
        table = Table((len(grid.kinds) - np.count_nonzero(grid.kinds)) * (1 + slots) / 2)
        grid.learned = dict([*ranked[: MAX_TABLES - 1], (key, table)])
    return table


class LearningSearch(Search):
    """A trip from one cell to another, which uses what its grid has learned, and adds to that."""

    _keeps_its_store = False

    def _is_thrashing(self) -> bool:
        return not self._keeps_its_store and super()._is_thrashing()

    @staticmethod
    def suits(problem: Problem, grid: Grid) -> bool:
        """With neither turn costs nor weights, there are too many cheapest routes to settle them all."""
        has_few_ties = problem.rules.turn_cost > 0 or grid.weights is not None
        return has_few_ties and len(problem.goals) == 1 and problem.in_use <= RULES

    def _can_tell_ties(self) -> bool:
        """Not where charges differ so widely that a turn, or a step, could be lost in a sum."""
        scale, turn_cost = self._scale, self._spec.rules.turn_cost
        return (
            isinstance(self.store, DenseStore)
            and scale.greatest_rise < storage.MAX_BUCKETS * scale.least_step
            and not 0 < turn_cost < scale.least_step / storage.MAX_BUCKETS
            and scale.greatest_rise * self._run.cells < GREATEST_EXACT_COST
        )

    def route(self, problem: Problem) -> Array | None:
        spec, run = self._spec, self._run
        if not self._can_tell_ties():
            self.advance()
            return self.route_to()
        self._keeps_its_store = True
        span = 0 if spec.rules.turn_cost else sum(map(abs, problem.to_goal))
        if self.advance(TRIAL_STATES + TRIAL_STATES_PER_CELL * span):
            return self.route_to()

        # A search that is to be seen, or compared with others, is the same each time.
        may_learn = (
            not _is_set_aside.get() and problem.algorithm == "auto" and "explored" not in problem.include
        )
        grid = run.grid.no_costlier() if may_learn else None
        table = grid and _table_of(problem, grid, 1 << self.automaton.slot_bits)
        if table and table.columns:
            landmarks = table.toward(spec.goals[0], spec.rules)
            self._geometric = self._geometric._replace(landmarks=landmarks)
            run.release()
            self._start(is_dense=True)
        self._parts = self._parts._replace(goals=self._parts.goals._replace(rounding=_PAST_TIES))
        self.advance()
        cells = None
        if self.has_route:
            policy, ends = policy_of(spec, run, self.automaton.modes), (spec.seeds[0], spec.goals[0])
            cells = run.trace(canonical.trace_back, policy, self.store, *ends, self.goal_costs[0])
        if grid and table:
            run.release()
            table.learn(spec, grid, run)
        return cells
