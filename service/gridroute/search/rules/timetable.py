"""The reservation table for a request's `avoid` or its `closures`. Those may well overlap one another."""

from typing import NamedTuple

import numpy as np

from gridroute.model.cells import Array
from gridroute.model.closures import NEVER, Closures
from gridroute.model.questions import Question
from gridroute.model.ragged import spread_out
from gridroute.model.traffic import Traffic
from gridroute.search.kernels.reservations import BLOCK, FOREVER, INTERVAL, NOBODY, NOWHERE, Reservations
from gridroute.search.run import Run

BYTES_PER_VISIT = 120  # while the table is made


class Timetable(NamedTuple):
    table: Reservations
    horizon: int  # from this tick on, all repeats each period
    period: int
    max_intervals: int  # of any one cell; 0 if time plays no part
    among_agents: bool


_TIMELESS = Timetable(
    Reservations(np.empty(0, BLOCK), np.empty(0, INTERVAL), np.ones(1, np.int64)), 0, 1, 0, False
)


def empty_table(run: Run, room: int) -> Reservations:
    """With room for this many intervals."""
    intervals = run.empty(1 + room, INTERVAL)
    intervals[:1] = 0, FOREVER, NOWHERE, NOBODY
    return Reservations(run.zeros(run.cells, BLOCK), intervals, np.ones(1, np.int64))


def timetable_of(question: Question, run: Run) -> Timetable:
    source = question.avoid or question.closures
    if source is None:
        return _TIMELESS
    if source.kept is None:
        if isinstance(source, Traffic):
            source.kept = _of_traffic(source, run)
        else:
            source.kept = of_closures(source, run, source.horizon)
    timetable: Timetable = source.kept
    return timetable


def _of_traffic(traffic: Traffic, run: Run) -> Timetable:
    arrivals, lasts = np.flatnonzero(traffic.came_from != traffic.cells), traffic.ticks.copy()
    lasts[traffic.parked] = FOREVER
    visits = traffic.cells[arrivals], traffic.ticks[arrivals], lasts[np.roll(arrivals, -1) - 1]
    table, max_intervals = _table(run, *visits, traffic.came_from[arrivals])
    return Timetable(table, int(traffic.ticks.max(initial=-1)) + 1, 1, max_intervals, True)


def of_closures(closures: Closures | None, run: Run, horizon: int) -> Timetable:
    """Each closing is a visit. They are listed up to two periods past `horizon`, as rules/time.py needs.

    If that is earlier than the closures' own, the timetable is true only up to it.
    """
    if closures is None:
        return Timetable(empty_table(run, 0), horizon, 1, 0, False)
    run.charge(BYTES_PER_VISIT * len(closures.cells) // 2)
    cells, owners = closures.cells, closures.owners
    # The cells that a closure has to itself share one list of intervals, which keeps a long gate small.
    is_alone = (np.diff(cells, prepend=-1) != 0) & (np.diff(cells, append=-1) != 0)
    leaders = np.full(len(closures.firsts), NOWHERE)
    leaders[owners[is_alone]] = cells[is_alone]
    is_listed = ~is_alone | (leaders[owners] == cells)
    end = horizon + 2 * closures.period
    repeats = (-((closures.firsts - end) // closures.everys)).clip(1) * (closures.untils > closures.firsts)
    run.budget.check()

    run.charge(BYTES_PER_VISIT * int(repeats[owners[is_listed]].sum()))
    entry, lap = spread_out(repeats[owners[is_listed]])
    owner = owners[is_listed][entry]
    shift = lap * closures.everys[owner]
    lasts = np.where(closures.untils[owner] == NEVER, FOREVER, closures.untils[owner] + shift - 1)
    run.budget.check()
    table, max_intervals = _table(run, cells[is_listed][entry], closures.firsts[owner] + shift, lasts)
    table.blocks[cells[is_alone]] = table.blocks[leaders[owners[is_alone]]]
    return Timetable(table, horizon, closures.period, max_intervals, False)


def _table(
    run: Run, cells: Array, firsts: Array, lasts: Array, came_from: Array | None = None
) -> tuple[Reservations, int]:
    """From visits, each of which takes one cell from a first tick to a last. With `max_intervals`."""
    order = (cells << 32 | firsts).argsort()
    run.budget.check()
    cells = cells[order]
    # Where visits overlap, the cell is taken until the last of them ends.
    taken_until = np.maximum.accumulate(cells << 32 | lasts[order]) & 2**32 - 1
    is_new = cells != np.append(NOWHERE, cells[:-1])
    begins = np.flatnonzero(is_new)
    counts = np.diff(begins, append=len(cells))
    run.budget.check()

    table = empty_table(run, len(cells) + len(begins))
    intervals, closed = table.intervals, np.arange(len(cells)) + is_new.cumsum()
    intervals[:] = intervals[0]
    intervals["closes"][closed] = firsts[order] - 1
    intervals["came_from"][closed] = NOWHERE if came_from is None else came_from[order]
    intervals["opens"][closed + 1] = taken_until + 1
    table.blocks["first"][cells[begins]], table.blocks["visits"][cells[begins]] = closed[begins], counts
    return table, int(counts.max(initial=0)) + 1
