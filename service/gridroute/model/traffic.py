"""Agents that are already under way, and where a route would run into them."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import chain
from typing import Any, NamedTuple

import numpy as np

from gridroute.model.budget import reserve
from gridroute.model.cells import Array, Point
from gridroute.model.grid import Grid
from gridroute.model.legality import Walk
from gridroute.model.paths import points_on_board

LATEST_START = 1_000_000
BYTES_PER_POINT = 160  # as arrays here, and in a search's reservation table
BYTES_PER_CELL = 12  # of the board, in that table


class Mover(NamedTuple):
    path: Sequence[Point]  # a point per tick
    start_tick: int = 0
    stays: bool = True


class Traffic:
    """A request's `avoid`, on one board. Its arrays have an entry for each point of each path in turn."""

    def __init__(self, movers: Sequence[Mover], grid: Grid) -> None:
        self.movers = movers
        lengths = np.array([len(mover.path) for mover in movers], np.int64)
        self.count, self.firsts = int(lengths.sum()), lengths.cumsum() - lengths
        reserve(BYTES_PER_POINT * self.count)
        # These end before the first point that is off the board. A Problem refuses that.
        self.points = points_on_board([*chain.from_iterable(mover.path for mover in movers)], grid)
        self.cells = grid.indexes(self.points)
        starts = np.array([mover.start_tick for mover in movers], np.int64)
        self.ticks = np.arange(self.count) + (starts - self.firsts).repeat(lengths)
        self.parked = (self.firsts + lengths - 1)[np.array([mover.stays for mover in movers], np.bool_)]
        self.kept: Any = None  # what a search has worked out from these, for the other queries of a batch

    def position(self, entry: int) -> tuple[int, int]:
        """Which mover an entry belongs to, and where in its path it is."""
        mover = int(self.firsts.searchsorted(entry, "right")) - 1
        return mover, entry - int(self.firsts[mover])

    @cached_property
    def came_from(self) -> Array:
        """The cell a tick earlier, or -1."""
        cells = np.roll(self.cells, 1)
        cells[self.firsts] = -1
        return cells

    @cached_property
    def leaps(self) -> Array:
        """The entries that are not next to the point before them, even diagonally."""
        apart = np.abs(self.points - np.roll(self.points, 1, axis=0)).max(axis=1)
        return np.flatnonzero((apart > 1) & (self.came_from >= 0))

    @cached_property
    def parked_cells(self) -> frozenset[int]:
        return frozenset(self.cells[self.parked].tolist())

    def _named(self, entries: Array) -> str:
        return f"avoid[{self.position(int(entries[0]))[0]}]"

    def collisions(self, route: Array) -> Iterator[tuple[int, str]]:
        """For each way to collide, the first tick at which a route of these cells does, and what happens."""
        if not self.movers:
            return
        meantime = np.flatnonzero(self.ticks < len(route))
        ticks, cells = self.ticks[meantime], self.cells[meantime]
        meetings = route[ticks] == cells
        swaps = (route[ticks] == self.came_from[meantime]) & (route[ticks - 1] == cells)
        for is_hit, what in ((meetings, "is where {} is"), (swaps, "is entered by swapping cells with {}")):
            if is_hit.any():
                tick = int(ticks[is_hit].min())
                yield tick, f"{what.format(self._named(meantime[is_hit & (ticks == tick)]))} at tick {tick}"
        if len(self.parked):
            parked = self.parked[np.lexsort((self.ticks[self.parked], self.cells[self.parked]))]
            earliest = parked[np.minimum(self.cells[parked].searchsorted(route), len(parked) - 1)]
            is_hit = (self.cells[earliest] == route) & (self.ticks[earliest] <= np.arange(len(route)))
            if is_hit.any():
                yield int(is_hit.argmax()), f"is where {self._named(earliest[is_hit])} stays"

    def later_visit(self, cell: int, tick: int) -> str | None:
        """Who comes to a cell after this tick, and when."""
        later = np.flatnonzero((self.cells == cell) & (self.ticks > tick))
        return f"{self._named(later)} comes there at tick {self.ticks[later[0]]}" if len(later) else None


def collisions(walk: Walk) -> Iterator[tuple[int, str]]:
    assert walk.problem.avoid is not None
    return walk.problem.avoid.collisions(walk.cells)


def early_end(walk: Walk) -> str | None:
    assert walk.problem.avoid is not None
    visit = walk.problem.avoid.later_visit(walk.cells[-1], len(walk.cells) - 1)
    return visit and f"The path ends at {list(walk.grid.point(walk.cells[-1]))} too soon: {visit}."
