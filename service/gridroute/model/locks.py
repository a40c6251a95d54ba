"""Keys, and the doors that they open."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from gridroute.model.areas import Area, are_among, cells_in
from gridroute.model.cells import OPEN, WAIT, Array
from gridroute.model.grid import Grid
from gridroute.model.legality import Walk

MAX_LOCKS = 16


class Lock(NamedTuple):
    key: Area
    door: Area = ()
    required: bool = False


class Locks:
    """A request's `locks`, on one board. `keys` and `doors` hold the cells of each."""

    def __init__(self, locks: Sequence[Lock], grid: Grid) -> None:
        self.keys = [cells_in(lock.key, grid) for lock in locks]
        self.doors = [cells_in(lock.door, grid) for lock in locks]
        self.required = [number for number, lock in enumerate(locks) if lock.required]

    def pickups(self, route: Array) -> dict[int, int]:
        """For each key that a route of these cells picks up, in that order, the tick at which it does."""
        is_on_key = {number: are_among(route, cells) for number, cells in enumerate(self.keys)}
        ticks = {number: int(is_on.argmax()) for number, is_on in is_on_key.items() if is_on.any()}
        return dict(sorted(ticks.items(), key=lambda pickup: pickup[1]))


def locked_doors(walk: Walk) -> Iterator[tuple[int, str]]:
    problem, grid, cells, actions = walk
    assert problem.locks is not None
    pickups, across = problem.locks.pickups(cells), grid.sideways.take(actions)
    sides = cells[:-1] + across, cells[1:] - across
    are_open = [grid.kinds[side] == OPEN for side in sides]
    for number, door in enumerate(problem.locks.doors):
        before = slice(pickups.get(number, len(actions)))  # the actions that are taken without the key
        for action in np.flatnonzero(are_among(cells[1:][before], door) & (actions[before] != WAIT))[:1]:
            yield action + 1, f"is a door of locks[{number}], entered without its key"
        for side, is_open in zip(sides, are_open, strict=True):
            is_open[before] &= ~are_among(side[before], door)
    is_cut = (across != 0) & (np.sum(are_open, axis=0) < problem.rules.open_sides_needed)
    for action in np.flatnonzero(is_cut)[:1]:
        yield action + 1, "cuts the corner of a locked door"


def missing_key(walk: Walk) -> str | None:
    locks = walk.problem.locks
    assert locks is not None
    missing = sorted(set(locks.required).difference(locks.pickups(walk.cells)))
    return (
        f"The path does not pick up the key of locks[{missing[0]}], which is required." if missing else None
    )
