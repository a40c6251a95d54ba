"""What every search kernel reports: a status, and the states that it expanded."""

from typing import NamedTuple

from gridroute.model.cells import Array
from gridroute.search.kernels.compiler import inline

FOUND, EXHAUSTED, PAUSED, FULL, OVERFLOWED = range(5)

# Positions in Stats.counts. Arrays from `Run.per_cell` are written only from LOWEST to HIGHEST, or next to a
# cell there, so only that much needs clearing afterwards.
EXPANDED, PAUSE_AT, LOWEST, HIGHEST, LISTED, ANSWER = range(6)


class Stats(NamedTuple):
    counts: Array
    # Both are empty unless the caller asked to see the search.
    is_listed: Array
    listed: Array


@inline
def count_expansion(stats: Stats, cell: int) -> None:
    counts = stats.counts
    counts[EXPANDED] += 1
    if len(stats.listed) and counts[LISTED] < len(stats.listed) and not stats.is_listed[cell]:
        stats.is_listed[cell] = True
        stats.listed[counts[LISTED]] = cell
        counts[LISTED] += 1


@inline
def note_write(stats: Stats, cell: int) -> None:
    stats.counts[LOWEST] = min(stats.counts[LOWEST], cell)
    stats.counts[HIGHEST] = max(stats.counts[HIGHEST], cell)


@inline
def note_expansion(stats: Stats, cell: int) -> None:
    """For a kernel that writes to per-cell arrays where it expands."""
    count_expansion(stats, cell)
    note_write(stats, cell)


@inline
def until_pause(stats: Stats) -> int:
    return int(stats.counts[PAUSE_AT] - stats.counts[EXPANDED])


@inline
def must_pause(stats: Stats) -> bool:
    return until_pause(stats) <= 0
