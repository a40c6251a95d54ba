"""Running kernels under a request's deadline and memory limit."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from math import prod
from typing import Any, Self, TypeVar

import numpy as np

from gridroute.model.budget import Budget
from gridroute.model.cells import Array
from gridroute.model.errors import GridrouteError
from gridroute.model.grid import Grid
from gridroute.model.limits import MIB
from gridroute.model.route import BYTES_PER_TICK, cost_overflow
from gridroute.model.rules import Cycle, Rules
from gridroute.model.shortcuts import NO_SHORTCUTS, Shortcuts
from gridroute.runtime.progress import watched
from gridroute.search import scratch
from gridroute.search.kernels import stats
from gridroute.search.kernels.clock import Clock, schedule
from gridroute.search.kernels.moves import Graph, clear_diagonals, filter_of
from gridroute.search.kernels.stats import (
    EXPANDED,
    FOUND,
    FULL,
    HIGHEST,
    LOWEST,
    OVERFLOWED,
    PAUSE_AT,
    PAUSED,
)

State = TypeVar("State")

MAX_LISTED = 1_000_000
# Expansions between looks at the clock: a few hundredths of a second in the slowest kernel.
LONGEST_SLICE = 1 << 16
BYTES_PER_COPY = 32 * MIB  # between looks at the clock
FIRST_TRACE = 1 << 17  # cells; a longer route is traced twice
MAX_ITEMS = 2**31 - 1  # of an array that a kernel indexes with 32 bits
_NO_BYTES, _NO_INDEXES, _NO_REALS = np.empty(0, np.uint8), np.empty(0, np.int32), np.empty(0)
_LINK = np.dtype([("source", np.int64), ("target", np.int64), ("cost", np.float64)])
_NO_LINKS = np.empty(0, _LINK)


def clock_of(cycle: Cycle) -> Clock:
    return Clock(cycle.day, cycle.period, cycle.offset % cycle.period)


def call(kernel: Any, *arguments: Any) -> Any:
    """Searches call their kernels through this, so that a test can count the calls or stop between them."""
    return kernel(*arguments)


class Run:
    """Owns the memory and the statistics of one answer, which may take several searches. Use it in `with`."""

    call = staticmethod(call)

    def __init__(
        self, grid: Grid, budget: Budget, shortcuts: Shortcuts = NO_SHORTCUTS, lists_cells: bool = False
    ) -> None:
        self.shortcuts = shortcuts
        self.grid, self.budget, self.cells = grid, budget, len(grid.kinds)
        # Asked at each pause, with the states expanded so far. True ends the search with nothing found.
        self.is_hopeless: Callable[[int], bool] | None = None
        self._borrowed: list[tuple[Array, int]] = []  # buffers, and the bytes a cell to clear in each
        self._held = self._held_by_stats = self._shared = 0
        self.counts = np.array([0, LONGEST_SLICE, self.cells, 0, 0, 0])
        self.stats = stats.Stats(self.counts, _NO_BYTES, _NO_INDEXES)
        if lists_cells:
            listed = self.empty(min(self.cells, MAX_LISTED + 1), np.int32)
            self.stats = stats.Stats(self.counts, self.zeros(self.cells, np.uint8), listed)
            self._held_by_stats = self._held

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: type[BaseException] | None, *_: object) -> None:
        if kind is not None and not issubclass(kind, Exception):
            self._borrowed = []  # Ctrl-C can come between a write and its note, so nothing is used again
        self.release()
        self.is_hopeless = None  # it refers to the run, and the cycle would keep the grid until a collection
        if self._shared and self.budget.shared_memory is not None:
            self.budget.shared_memory.give_back(self._shared)

    # What the search has done

    @property
    def expanded(self) -> int:
        return int(self.counts[EXPANDED])

    @property
    def answer(self) -> int:
        return int(self.counts[stats.ANSWER])

    @property
    def listed(self) -> Array:
        """Cells in the order first expanded: at most one more than MAX_LISTED."""
        return self.stats.listed[: self.counts[stats.LISTED]]

    @property
    def written(self) -> slice:
        """The cells between which all writes to `per_cell` arrays lie."""
        margin = self.grid.width + 1
        return slice(max(int(self.counts[LOWEST]) - margin, 0), int(self.counts[HIGHEST]) + margin + 1)

    def note_write(self, cell: int) -> None:
        """For a `per_cell` array that Python writes to."""
        stats.note_write(self.stats, cell)

    # Memory

    @property
    def bytes_left(self) -> int:
        return self.budget.search_bytes - self._held

    def charge(self, nbytes: int) -> None:
        self._held += nbytes
        if self._held > self.budget.search_bytes:
            raise GridrouteError(
                "memory-limit",
                f"The search needs more than {self.budget.search_bytes:,} bytes "
                f"({self.budget.memory_source}), so it stopped. A route may still exist.",
            )
        # Small searches are bounded by their number, and stay clear of the lock behind shared memory.
        unshared = self._held - self._shared
        if unshared > MIB and self.budget.shared_memory is not None:
            self.budget.shared_memory.take(unshared)
            self._shared += unshared

    def empty(self, shape: int | tuple[int, ...], dtype: Any) -> Array:
        self.charge((shape if isinstance(shape, int) else prod(shape)) * np.dtype(dtype).itemsize)
        return np.empty(shape, dtype)

    def zeros(self, shape: int | tuple[int, ...], dtype: Any) -> Array:
        self.charge((shape if isinstance(shape, int) else prod(shape)) * np.dtype(dtype).itemsize)
        return np.zeros(shape, dtype)

    def per_cell(self, dtype: Any = np.uint8, each: int = 1) -> Array:
        """Zeros, `each` a cell, valid until `release`. Kernels must note where they write: see stats.py."""
        return self._borrow(self.cells * each, dtype, each * np.dtype(dtype).itemsize)

    def scratch(self, length: int, dtype: Any) -> Array:
        """Not cleared, and valid until `release`. It is quicker than fresh memory, which must be paged in."""
        return self._borrow(length, dtype, 0)

    def planes(self, count: int) -> Array:
        """Scratch in `count` rows of one byte a cell."""
        return self.scratch(count * self.cells, np.uint8).reshape(count, self.cells)

    def _borrow(self, length: int, dtype: Any, cleared_per_cell: int) -> Array:
        nbytes = length * np.dtype(dtype).itemsize
        self.charge(nbytes)
        if nbytes < scratch.LEAST_POOLED:
            return np.zeros(length, dtype) if cleared_per_cell else np.empty(length, dtype)
        buffer = (scratch.ZEROED if cleared_per_cell else scratch.UNCLEARED).borrow(nbytes)
        self._borrowed.append((buffer, cleared_per_cell))
        borrowed: Array = buffer[:nbytes].view(dtype)
        return borrowed

    def resized(self, array: Array, length: int) -> Array:
        """Longer scratch that begins with `array`, which must not be used again."""
        if length > MAX_ITEMS:
            detail = (
                f"The search stopped at {MAX_ITEMS:,} states, all that it can count. A route may still exist."
            )
            raise GridrouteError("memory-limit", detail)
        longer = self.scratch(length, array.dtype)
        old, new = array.view(np.uint8), longer.view(np.uint8)[: array.nbytes]  # records are slow to copy
        for first in range(0, len(old), BYTES_PER_COPY):
            self.budget.check()
            new[first : first + BYTES_PER_COPY] = old[first : first + BYTES_PER_COPY]
        self.discard(array)
        return longer

    def doubled_ring(self, ring: Array) -> Array:
        """A ring twice as long along the last axis, in which each count finds the entry it found before."""
        self.charge(2 * ring.nbytes)
        larger = np.concatenate([ring, ring], axis=-1)
        self.discard(ring)
        return larger

    def discard(self, array: Array) -> None:
        self._held -= array.nbytes
        for position, (buffer, _) in enumerate(self._borrowed):
            if buffer is array.base:
                scratch.UNCLEARED.give_back(buffer)
                self._borrowed[position] = _NO_BYTES, 0  # so that a scope keeps its place in the list

    def release(self) -> None:
        """Give up the memory of the searches so far. The statistics are kept."""
        self._release_to(0, self._held_by_stats)

    @contextmanager
    def scope(self) -> Iterator[None]:
        """Gives up, at its end, the memory that was taken inside it."""
        borrowed, held = len(self._borrowed), self._held
        yield
        self._release_to(borrowed, held)

    def _release_to(self, borrowed: int, held: int) -> None:
        while len(self._borrowed) > borrowed:
            buffer, cell_bytes = self._borrowed.pop()
            if cell_bytes:
                written = self.written
                scratch.ZEROED.give_back(buffer, slice(written.start * cell_bytes, written.stop * cell_bytes))
            elif len(buffer):
                scratch.UNCLEARED.give_back(buffer)
        self._held = held

    # Kernels

    def graph(self, rules: Rules, is_backward: bool = False) -> Graph:
        grid, weights = self.grid, _NO_BYTES if self.grid.weights is None else self.grid.weights
        by_type = (weights, _NO_REALS) if weights.dtype == np.uint8 else (_NO_BYTES, weights)
        exits, links, link_filter = _NO_BYTES if grid.exits is None else grid.exits, _NO_LINKS, _NO_BYTES
        table, jumps = self.shortcuts.reversed() if is_backward and self.shortcuts else self.shortcuts
        if len(table.costs):
            links, link_filter = np.asarray(np.rec.fromarrays(table)).view(_LINK), filter_of(table.sources)
        diagonals = clear_diagonals(rules.open_sides_needed)
        board = grid.kinds, grid.rows + 2, grid.width, diagonals, by_type[0], by_type[1], exits
        return Graph(*board, is_backward, links, link_filter, jumps)

    def pause_after(self, expansions: float) -> None:
        self.counts[PAUSE_AT] = self.counts[EXPANDED] + min(expansions, LONGEST_SLICE)

    def after(self, expansions: float) -> Callable[[], bool]:
        """An `until` for `drive` that allows about this many more."""
        enough = self.expanded + expansions
        self.counts[PAUSE_AT] = min(self.counts[PAUSE_AT], enough)
        return lambda: self.expanded >= enough

    def drive(
        self,
        kernel: Any,
        state: State,
        grow: "Callable[[Run, State], State] | None",
        *arguments: Any,
        until: Callable[[], bool] | None = None,
    ) -> tuple[bool | None, State]:
        """Call `kernel(state, stats, *arguments)` to its end. Gives whether it found, and the state.

        `until` is asked at each pause. If it says so the search is left unfinished, and gives None.
        """
        while (status := call(kernel, state, self.stats, *arguments)) in (PAUSED, FULL):
            self.budget.check()
            if status == FULL and grow is not None:
                state = grow(self, state)
                continue
            if progress := watched.get():
                progress.states = self.expanded
            self.pause_after(3 * self.expanded + 1)
            if self.is_hopeless is not None and self.is_hopeless(self.expanded):
                break
            if until is not None and until():
                return None, state
        if status == OVERFLOWED:
            raise cost_overflow()
        return status == FOUND, state

    def trace(self, trace_back: Any, *arguments: Any) -> Array:
        """A route's cells from its first, by one of the `trace_back` kernels."""
        cells = np.empty(min(self.expanded, FIRST_TRACE) + FIRST_TRACE // 32, np.int64)
        while (count := call(trace_back, *arguments, cells)) > len(cells):
            cells = self.empty(count, np.int64)
        return cells[:count][::-1].copy()  # every later pass is quicker over a contiguous array

    def with_waits(self, rules: Rules, cells: Array) -> Array:
        """The route, with a wait until day before each wall that it reaches by night."""
        if rules.clock.night == 0:
            return cells
        stays = self.empty(len(cells), np.int64)
        call(schedule, self.grid.kinds, clock_of(rules.clock), cells.copy(), stays)
        self.charge(BYTES_PER_TICK * (int(stays.sum()) - len(cells)))
        return cells.repeat(stays)
