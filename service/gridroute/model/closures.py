"""Cells that are closed at some ticks: gates, tides, patrols, a spreading fire."""

import math
from collections.abc import Iterator, Sequence
from itertools import chain
from typing import Any, NamedTuple

import numpy as np

from gridroute.model.areas import Area, Region
from gridroute.model.budget import checkpoint, reserve
from gridroute.model.cells import Array
from gridroute.model.errors import GridrouteError
from gridroute.model.grid import Grid
from gridroute.model.legality import Walk
from gridroute.model.paths import points_on_board
from gridroute.model.ragged import spread_out

LAST_TICK, MAX_PERIOD, MAX_COVERED_CELLS = 10**9, 10_000, 50_000_000
NEVER = 1 << 40
BYTES_PER_CELL = 48  # of a closure's area, while they are sorted
PAIRS_PER_CHECK = 1 << 18


class Closure(NamedTuple):
    cells: Area
    first: int = 0
    until: int = NEVER
    every: int = NEVER


class Closures:
    """A request's `closures`, on one board.

    `firsts`, `untils` and `everys` are by closure. `cells` is sorted, and holds a cell once for each closure
    that covers it. `owners` says which.
    """

    def __init__(self, closures: Sequence[Closure], grid: Grid) -> None:
        self.firsts, self.untils, self.everys = np.array([each[1:] for each in closures], np.int64).T
        self.period = 1
        for every in np.unique(self.everys[self.everys < NEVER]).tolist():
            self.period = math.lcm(self.period, every)
            _check_size(self.period, MAX_PERIOD, "The closures repeat together only after at least {} ticks")
        last_changes = np.where((self.everys < NEVER) | (self.untils == NEVER), self.firsts, self.untils)
        self.horizon = int(last_changes.max())  # from this tick on, they repeat each period

        sizes = np.array([len(each.cells) for each in closures], np.int64)
        _check_size(int(sizes.sum()), MAX_COVERED_CELLS, "The closures cover {} cells in all")
        reserve(BYTES_PER_CELL * int(sizes.sum()))
        is_region = np.array([isinstance(each.cells, Region) for each in closures])
        listed = chain.from_iterable(each.cells for each in closures if not isinstance(each.cells, Region))
        parts = [grid.indexes(points_on_board([*listed], grid))]
        parts += [each.cells.cells for each in closures if isinstance(each.cells, Region)]
        owners = is_region.argsort(kind="stable")
        cells = np.concatenate(parts)
        order = cells.argsort(kind="stable")
        self.cells, self.owners = cells[order], owners.repeat(sizes[owners])[order]
        self.kept: Any = None  # what a search has worked out from these, for the other queries of a batch

    def next_closing(self, owners: Array, ticks: Array | int) -> Array:
        """For each of these closures, the first tick from the given one on at which it is closed."""
        firsts, everys = self.firsts[owners], self.everys[owners]
        lengths, since = self.untils[owners] - firsts, np.maximum(ticks, firsts)
        into = (since - firsts) % everys
        return np.where(into < lengths, since, np.where(lengths > 0, since - into + everys, NEVER))

    def closed_at(self, tick: int) -> Array:
        return np.asarray(self.cells[self.next_closing(self.owners, tick) == tick])

    def first_closed(self, cell: int, since: int) -> int:
        """The first tick from the given one on at which this cell is closed, or NEVER."""
        owners = self.owners[self.cells.searchsorted(cell) : self.cells.searchsorted(cell, "right")]
        return int(self.next_closing(owners, since).min(initial=NEVER))

    def collisions(self, route: Array) -> Iterator[tuple[int, str]]:
        """The first tick at which a route of these cells is on a closed one, if it ever is."""
        arrivals = np.flatnonzero(np.diff(route, prepend=-1))
        leavings, lows = np.append(arrivals[1:], len(route)), self.cells.searchsorted(route[arrivals])
        counts = self.cells.searchsorted(route[arrivals], "right") - lows
        cuts = np.flatnonzero(np.diff(counts.cumsum() // PAIRS_PER_CHECK)) + 1
        for visits in np.split(np.arange(len(arrivals)), cuts):
            checkpoint()
            which, place = spread_out(counts[visits])
            owners = self.owners[lows[visits[which]] + place]
            ticks = self.next_closing(owners, arrivals[visits[which]])
            if len(hits := np.flatnonzero(ticks < leavings[visits[which]])):
                first = hits[ticks[hits].argmin()]
                yield int(ticks[first]), f"is closed at tick {ticks[first]} by closures[{owners[first]}]"
                return


def _check_size(size: int, limit: int, what: str) -> None:
    if size > limit:
        detail = f"{what.format(f'{size:,}')}, and the limit is {limit:,}."
        raise GridrouteError.at("/closures", "too-large", detail)


def closed_cells(walk: Walk) -> Iterator[tuple[int, str]]:
    assert walk.problem.closures is not None
    return walk.problem.closures.collisions(walk.cells)
