"""A tight bound for routes with a budget of breaks, by Lagrangian relaxation.

Drop the budget, and charge a `multiplier` for each wall instead. One backward search then gives the cheapest
such cost D from every cell. A real route that may still break r walls would pay at most multiplier * r extra
under those prices, so it costs at least D - multiplier * r. That holds for any multiplier, so the choice
affects speed alone. The bound is tightest where the relaxed route breaks just as many walls as the budget
allows, and a few multipliers are tried to find that point. Limits on steering, and all that a route
remembers, are left out, which only lowers the bound. So with no budget, one search bounds any rule.
"""

from collections.abc import Iterator
from dataclasses import replace
from itertools import chain

import numpy as np

from gridroute.model.cells import FREE
from gridroute.model.rules import UNLIMITED
from gridroute.search.core import storage
from gridroute.search.core.search import Search
from gridroute.search.kernels.dense_store import DenseStore
from gridroute.search.kernels.heuristics import RELAXATION
from gridroute.search.rules.steering import steering_for
from gridroute.search.run import Run
from gridroute.search.spec import SearchSpec, scale_of

FIRST_MULTIPLIER, GREATEST_MULTIPLIER, MAX_RELAXATIONS = 16, 8192, 5
# Before each relaxation, the search itself may expand this share of the states that one takes.
SHARE = 1 / 6
LEAST_TRIAL = 4000


class Multipliers:
    """Homes in on the best multiplier, in whole steps. It is None when there is no other to try."""

    def __init__(self, budget: int, first: int) -> None:
        self.value: int | None = first
        self._budget, self._has_fallen = budget, False
        # For the nearest multiplier known to be too low, and too high: it, and its route's walls and cost.
        self._too_low: tuple[int, int, float] = -1, 0, 0
        self._too_high: tuple[int, int, float] = GREATEST_MULTIPLIER + 1, 0, 0

    def is_near(self, walls: int) -> bool:
        """Whether the bound is worth a try, if the relaxed route breaks this many walls."""
        return self._budget / 2 <= walls <= self._budget * 1.4 or self.value == 0

    def update(self, walls: int, relaxed_cost: float, most: int = GREATEST_MULTIPLIER) -> None:
        """`relaxed_cost` is in steps, with the multipliers paid."""
        assert self.value is not None
        tried = self.value, walls, relaxed_cost - self.value * walls
        self._too_low, self._too_high = (
            (tried, self._too_high) if walls > self._budget else (self._too_low, tried)
        )
        (low, many, cheap), (high, few, costly) = self._too_low, self._too_high
        if low >= 0 and high <= GREATEST_MULTIPLIER:
            # Where the two routes cost the same (Handler and Zang, 1980)
            guess = (costly - cheap) / (many - few)
        elif low >= 0:  # many walls fall off slowly as the multiplier rises
            guess = max(low, 1) * 1.2 * (many / self._budget) ** 1.7
        elif few or self._has_fallen:  # and the last few quickly
            guess = high * 0.9 * (few / self._budget) ** 0.7
        else:  # with no wall at all there is nothing to go by, so it is halved once before it is dropped
            guess, self._has_fallen = high / 2, True
        least, most = low + 1, min(high - 1, most)
        self.value = round(min(max(guess, least), most)) if least <= most else None


def _relaxations(spec: SearchSpec, run: Run, search: Search) -> Iterator[float | None]:
    """Tighten the search's bound, again and again. Each time, gives how many states it is worth trying for.

    None means that there is no route even with no budget.
    """
    backward, stages, scale = spec.relaxed(), len(spec.via) + 1, scale_of(spec, run.grid, run.shortcuts)
    rules, steering = backward.rules, steering_for(backward, run, is_dense=True)
    slots = np.full(FREE + 1, -1 if rules.turn_cost else 0)
    # The backward route faces the other way.
    slots[steering.modes["heading"][1:] ^ 4] = steering.modes["slot"][1:]
    tables = storage.new_dense(run, MAX_RELAXATIONS * stages, steering, scale.rounding)
    multipliers = Multipliers(rules.max_breaks, FIRST_MULTIPLIER if 0 < rules.max_breaks < UNLIMITED else 0)
    relaxations, unit = np.zeros(MAX_RELAXATIONS, RELAXATION), spec.move_costs[0] * scale.least_factor
    for number in range(MAX_RELAXATIONS):
        if multipliers.value is None:
            return
        multiplier, began = multipliers.value * unit, run.expanded
        priced = backward._replace(rules=replace(rules, break_cost=rules.break_cost + multiplier))
        relaxed = Search(priced, run, tables, number * stages)
        relaxed.advance()
        if (route := relaxed.route_to()) is None:
            yield None
            return
        assert isinstance(relaxed.store, DenseStore)
        tables, cost = relaxed.store, float(np.nanmin(relaxed.goal_costs))
        relaxations[number] = multiplier, cost
        search.tighten(relaxations[: number + 1], tables, slots)
        walls = int(np.count_nonzero(run.grid.kinds[route]))
        if multipliers.is_near(walls):
            yield SHARE * (run.expanded - began)
        multipliers.update(walls, cost / unit)


def _has_route(spec: SearchSpec, run: Run) -> bool:
    """Where time matters, a route may be early and costly, or late and cheap.

    To try all takes long. But whether there is a route does not depend on costs, and without them only the
    earliest counts.
    """
    free = replace(spec.rules, step_cost=0, turn_cost=0, wait_cost=0)
    with run.scope():
        search = Search(spec._replace(rules=free, is_guided=False), run)
        search.advance()
        return search.has_route


def search_with_bounds(spec: SearchSpec, run: Run, span: int) -> Search | None:
    """The search once it has ended, or None if there is no route. `span` is how far apart its ends are."""
    search, stages, rules = Search(spec, run), len(spec.via) + 1, spec.rules
    scale = scale_of(spec, run.grid, run.shortcuts)
    # A relaxation uses buckets, whose ring must span the price of a wall too.
    is_ordinary = storage.suits_buckets(scale) and rules.break_cost < GREATEST_MULTIPLIER * scale.least_step
    if is_ordinary and storage.fits_dense(run, MAX_RELAXATIONS * stages):
        trial = max(LEAST_TRIAL, SHARE / 4 * stages * min(span**2 // 4, run.cells))
        for states in chain([trial], _relaxations(spec, run, search)):
            if states is None:
                return None
            if search.advance(states):
                return search
    paces = spec.question.closures and rules.wait_cost > scale.least_step
    if (paces or spec.question.avoid) and not (search.advance(LEAST_TRIAL) or _has_route(spec, run)):
        return None
    search.advance()
    return search
