"""The two textbook searches for wall breaking. An entry is breaks << 32 | cell."""

from typing import NamedTuple

from gridroute.model.cells import (
    SOLID,
    WAIT,
    WALL,
    Array,
)
from gridroute.search.kernels.accelerators.break_parents import LAYERS_PER_PLANE, remember
from gridroute.search.kernels.accelerators.four_way import (
    Endpoints,
)
from gridroute.search.kernels.clock import Clock, ticks_until_day
from gridroute.search.kernels.compiler import (
    brief_kernel,
    inline,
    kernel,
)
from gridroute.search.kernels.moves import offset_of
from gridroute.search.kernels.stats import (
    ANSWER,
    EXHAUSTED,
    FOUND,
    FULL,
    PAUSED,
    Stats,
    must_pause,
    note_expansion,
)
from gridroute.search.kernels.stores import put

# Positions in Frontier.counts. The entries before TICK_END are at TICK, and the rest one tick later.
HEAD, TAIL, TICK_END, TICK = range(4)
RING_SLACK = 8
_CELL = 2**32 - 1


class Frontier(NamedTuple):
    ring: Array  # a power of two long
    counts: Array
    planes: Array  # rows of one byte a cell, more of which are added as more breaks are made


@inline
def _push_if(frontier: Frontier, wanted: bool, entry: int) -> None:
    frontier.ring[frontier.counts[TAIL] & (len(frontier.ring) - 1)] = entry
    frontier.counts[TAIL] += wanted


@inline
def _peek(frontier: Frontier) -> tuple[int, int]:
    counts = frontier.counts
    if counts[HEAD] == counts[TICK_END]:
        counts[TICK_END] = counts[TAIL]
        counts[TICK] += 1
    entry = frontier.ring[counts[HEAD] & (len(frontier.ring) - 1)]
    return entry & _CELL, entry >> 32


@inline
def ring_is_full(frontier: Frontier) -> bool:
    return bool(frontier.counts[TAIL] - frontier.counts[HEAD] + RING_SLACK > len(frontier.ring))


@kernel
def layered(
    frontier: Frontier, stats: Stats, endpoints: Endpoints, clock: Clock, max_breaks: int, may_wait: bool
) -> int:
    """Each (breaks, phase) has a plane, which holds 1 + the heading or WAIT that first reached each cell."""
    counts, parents = frontier.counts, frontier.planes
    while counts[HEAD] < counts[TAIL]:
        if must_pause(stats):
            return PAUSED
        cell, breaks = _peek(frontier)
        if ring_is_full(frontier) or (min(breaks + 1, max_breaks) + 1) * clock.period > len(parents):
            return FULL
        counts[HEAD] += 1
        note_expansion(stats, cell)
        if cell == endpoints.goal:
            stats.counts[ANSWER] = breaks
            return FOUND
        may_break = breaks < max_breaks and ticks_until_day(clock, counts[TICK]) == 0
        next_phase = (counts[TICK] + 1) % clock.period
        for move in range(0, WAIT + may_wait, 2):
            beside = cell + offset_of(move, endpoints.width)
            breaking = move != WAIT and endpoints.kinds[beside] == WALL
            if endpoints.kinds[beside] == SOLID or (breaking and not may_break):
                continue
            plane = (breaks + breaking) * clock.period + next_phase
            if not parents[plane, beside]:
                parents[plane, beside] = move + 1
                _push_if(frontier, True, (breaks + breaking) << 32 | beside)
    return EXHAUSTED


@brief_kernel
def trace_back(
    parents: Array, endpoints: Endpoints, period: int, breaks: int, ticks: int, cells: Array
) -> int:
    cell, count = endpoints.goal, put(cells, 0, endpoints.goal)
    for tick in range(ticks, 0, -1):
        move = parents[breaks * period + tick % period, cell] - 1
        breaks -= move != WAIT and endpoints.kinds[cell] == WALL
        cell -= offset_of(move, endpoints.width)
        count = put(cells, count, cell)
    return count


@kernel
def dominance(
    frontier: Frontier, stats: Stats, endpoints: Endpoints, clock: Clock, max_breaks: int, best: Array
) -> int:
    """`best` is one more than the most breaks left with which each cell has been seen."""
    counts, kinds = frontier.counts, endpoints.kinds
    while counts[HEAD] < counts[TAIL]:
        if must_pause(stats):
            return PAUSED
        cell, breaks = _peek(frontier)
        if ring_is_full(frontier) or min(breaks + 1, max_breaks) >= LAYERS_PER_PLANE * len(frontier.planes):
            return FULL
        counts[HEAD] += 1
        note_expansion(stats, cell)
        if cell == endpoints.goal:
            stats.counts[ANSWER] = breaks
            return FOUND
        is_night = (counts[TICK] + clock.offset) & (clock.period - 1)  # the period is 1 or 2
        must_wait = False
        for side in range(4):
            beside = cell + offset_of(2 * side, endpoints.width)
            kind = kinds[beside]
            made = breaks + kind
            if kind == SOLID or best[beside] > max_breaks - made:
                continue
            if kind & is_night:
                must_wait = True
                continue
            best[beside] = max_breaks - made + 1
            remember(frontier.planes, made, beside, side)
            _push_if(frontier, True, made << 32 | beside)
        _push_if(frontier, must_wait, breaks << 32 | cell)
    return EXHAUSTED
