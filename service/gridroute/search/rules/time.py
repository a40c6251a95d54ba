"""`closures` and `avoid`, by safe intervals (Phillips and Likhachev, 2011).

A step leads into each safe interval of the next cell that the route can wait for. It enters each as early as
it can, since to wait after the step costs the same as to wait before it.

From the horizon on, all repeats each period. A tick is held as the earliest that is just like it, so a route
has only so many states, and a search can prove that there is none.

A route holds, from the low bits up: its tick; whether it has just waited, to try longer delays; and which of
its cell's intervals it is in.
"""

from typing import NamedTuple

import numpy as np

from gridroute.model.cells import WAIT, Array
from gridroute.search.kernels.compiler import inline, unsigned, widen
from gridroute.search.kernels.memory import FORBIDDEN, NO_RETRY, Label, Place, Step
from gridroute.search.kernels.reservations import (
    FOREVER,
    Reservations,
    closes_ring,
    earliest_like,
    free_from,
    interval_at,
    is_closed_from,
)
from gridroute.search.rules.timetable import Timetable, timetable_of
from gridroute.search.run import Run
from gridroute.search.spec import SearchSpec, scale_of

RANKS_PER_STEP = 4
WINDOW_BITS, NO_WINDOW = 4, 31
# Positions in Time.aim: the first tick at which a route could end, the parity of its goal's row + column, and
# the tick until which it must be free to stay where it ends
EARLIEST_END, GOAL_COLOUR, STAY_UNTIL = range(3)
LONGEST_RING = 256  # where agents may not rotate, a step in the midst of a longer line is not tried


def window_bits(spec: SearchSpec, run: Run) -> int:
    """Only ticks that differ in no higher bit are compared, to keep the store's chains short.

    A cell can have an unbeaten label for every tick, if pacing about is cheaper than waiting, or if the
    search runs backward from every time of arrival.
    """
    paces = spec.rules.wait_cost > scale_of(spec, run.grid, run.shortcuts).least_step
    return WINDOW_BITS if paces or spec.is_backward else NO_WINDOW


class Time(NamedTuple):
    table: Reservations
    horizon: int
    period: int
    among_agents: bool  # then a route may not swap cells with one
    wait_price: float
    tick_bits: int
    window_bits: int
    aim: Array
    tick_price: float  # the least that a tick can cost
    colour_price: float  # the least that a change of colour adds: see `guide`
    ranks_per_cost: float
    bits: int
    may_rotate: bool = True  # whether a ring of agents may all move at once

    @classmethod
    def of(cls, spec: SearchSpec, run: Run, timetable: Timetable | None = None) -> "Time":
        table, horizon, period, max_intervals, among_agents = timetable or timetable_of(spec.question, run)
        wait_price, least_step = spec.rules.wait_cost, scale_of(spec, run.grid, run.shortcuts).least_step
        tick_price = float(run.shortcuts.costs.min(initial=min(wait_price, least_step)))
        aim, colour_price = np.array([0, 0, FOREVER * among_agents], np.int64), 0.0
        if among_agents and spec.is_guided:
            goals = np.asarray(spec.goals)
            colours = np.unique(run.grid.points(goals).sum(axis=1) & 1)
            aim[:STAY_UNTIL] = np.min(free_from(table, goals)), colours[0]
            if len(colours) == 1 and not run.shortcuts:
                colour_price = min(tick_price, wait_price - tick_price)
        tick_bits = (horizon + period - 1).bit_length()
        bits = max_intervals and tick_bits + 1 + (max_intervals - 1).bit_length()
        guidance = aim, tick_price, colour_price, RANKS_PER_STEP / least_step if least_step else 0.0
        timing = horizon, period, among_agents, wait_price, tick_bits, window_bits(spec, run)
        return cls(table, *timing, *guidance, bits)

    def successor(self, held: int, step: Step) -> tuple[float, int, int]:
        now, intervals = _tick(self, held), self.table.intervals
        if step.action == WAIT:
            tick = earliest_like(self, now + step.delay)
            waited = _packed(self, step.source, tick, interval_at(self.table, step.source, tick))
            return self.wait_price * step.delay, waited | 1 << self.tick_bits, NO_RETRY
        own = _interval(self, step.source, held)
        last_here = widen(intervals[unsigned(own)].closes)
        # To wait a whole period longer would change nothing.
        latest = min(last_here + 1, max(now + 1, self.horizon) + self.period - 1)
        tick = now + 1 + step.delay
        lap = tick - earliest_like(self, tick)
        ahead = interval_at(self.table, step.target, tick - lap)
        tick, closes = max(tick, intervals[unsigned(ahead)].opens + lap), intervals[unsigned(ahead)].closes
        reopens = intervals[unsigned(ahead + 1)].opens + lap if closes < FOREVER else FOREVER
        retry = reopens - now - 1 if reopens <= latest else NO_RETRY
        is_safe = tick <= min(latest, closes + lap)
        if is_safe and self.among_agents and tick > last_here:
            is_safe = not is_closed_from(self.table, own, step.target)  # the two would swap
            if is_safe and not self.may_rotate and intervals[unsigned(ahead)].opens == tick:
                is_safe = not closes_ring(self.table, step.source, step.target, tick, LONGEST_RING)
        if not is_safe:
            return FORBIDDEN, held, retry
        alike = earliest_like(self, tick)
        if alike != tick - lap:
            ahead = interval_at(self.table, step.target, alike)
        return self.wait_price * (tick - now - 1), _packed(self, step.target, alike, ahead), retry

    def dominance(self, cell: int, cost: float, held: int, other: int) -> float:
        if held == other:
            return cost
        if (held | other) >> self.tick_bits & 1:  # the label that it came from would dominate it
            return FORBIDDEN
        now, then = _tick(self, held), _tick(self, other)
        if then < now and then >= self.horizon:
            then += self.period
        if now <= then <= self.table.intervals[unsigned(_interval(self, cell, held))].closes:
            return cost + self.wait_price * (then - now)
        return FORBIDDEN

    def group(self, held: int) -> int:
        if held >> self.tick_bits & 1:
            return held
        return (held >> self.tick_bits << 31) + (_tick(self, held) >> self.window_bits)

    def end_price(self, cell: int, held: int) -> float:
        closes = self.table.intervals[unsigned(_interval(self, cell, held))].closes
        return 0.0 if closes >= self.aim[STAY_UNTIL] else FORBIDDEN

    def guide(self, held: int, label: Label, place: Place, estimate: float) -> tuple[float, int]:
        """A route cannot end before the last other agent has left its goal.

        On a chessboard each move changes colour. If the ticks left would end on the wrong one, the route must
        wait once or take a tick more. Otherwise every way to pass the time would look better than the best.
        All routes with time to spare tie, so the one nearest to the goal goes first.
        """
        ticks_left = self.aim[EARLIEST_END] - _tick(self, held)
        is_wrong = (place.row + place.col + ticks_left + self.aim[GOAL_COLOUR]) & 1
        by_time = self.tick_price * ticks_left + self.colour_price * is_wrong
        return max(estimate, by_time), int(min(estimate * self.ranks_per_cost, 2.0**30))

    def ticks(self, before: int, after: int, has_moved: bool) -> int:
        ticks = _tick(self, after) - _tick(self, before)
        return ticks + self.period if ticks < has_moved else ticks


@inline
def _tick(rule: Time, held: int) -> int:
    return held & ((1 << rule.tick_bits) - 1)


@inline
def _interval(rule: Time, cell: int, held: int) -> int:
    return widen(rule.table.blocks[unsigned(cell)].first) + (held >> rule.tick_bits + 1)


@inline
def _packed(rule: Time, cell: int, tick: int, interval: int) -> int:
    return (interval - widen(rule.table.blocks[unsigned(cell)].first)) << rule.tick_bits + 1 | tick
