"""Day and night, and the waits that they force on a route that breaks walls."""

from typing import NamedTuple

from gridroute.model.cells import WALL, Array
from gridroute.search.kernels.compiler import brief_kernel, inline


class Clock(NamedTuple):
    day: int
    period: int
    offset: int


@inline
def ticks_until_day(clock: Clock, tick: int) -> int:
    phase = (tick + clock.offset) % clock.period
    return 0 if phase < clock.day else clock.period - phase


@brief_kernel
def schedule(kinds: Array, clock: Clock, cells: Array, stays: Array) -> None:
    """Fill `stays` with the ticks spent on each cell, by an agent that waits at walls until day."""
    tick = 0
    for position in range(len(cells) - 1):
        stays[position] = 1 + (ticks_until_day(clock, tick) if kinds[cells[position + 1]] == WALL else 0)
        tick += stays[position]
    stays[-1] = 1
