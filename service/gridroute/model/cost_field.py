"""The answer to a FieldQuestion."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from gridroute.model.budget import checkpoint, reserve
from gridroute.model.cells import LINK, NO_ACTION, WAIT, Array
from gridroute.model.grid import Grid
from gridroute.model.snapping import Move

_SYMBOLS = np.frombuffer(b"01234567.L", np.uint8)  # by action


@dataclass(eq=False)
class CostField:
    """It may hold only the cells near those reached, so that a small field does not pay for a large board."""

    grid: Grid  # for its shape alone
    cells: Array | slice
    cell_costs: Array  # NaN where there is no route
    parents: Array | None  # if directions were asked for: the next cell toward the goal or the start, or -1
    cell_nearest: Array | None  # if it was asked for: a position in the list of starts or goals
    has_diagonals: bool
    algorithm: str
    explored_states: int
    snapped: Sequence[Move] | None

    @cached_property
    def _is_lost(self) -> Array:
        reserve(len(self.cell_costs))
        return np.asarray(np.isnan(self.cell_costs))

    @cached_property
    def reachable(self) -> int:
        return len(self._is_lost) - int(np.count_nonzero(self._is_lost))

    def _spread_out(self, values: Array, missing: float) -> Array:
        dtype = np.result_type(values, missing)
        reserve(len(self.grid.kinds) * dtype.itemsize)
        if isinstance(self.cells, slice):
            return self.grid.inside(np.where(self._is_lost, missing, values))
        whole = np.full(len(self.grid.kinds), missing, dtype)
        checkpoint()
        whole[self.cells] = values
        whole[self.cells[self._is_lost]] = missing
        return self.grid.inside(whole)

    def costs(self, missing: float = np.inf) -> Array:
        """In the board's shape."""
        return self._spread_out(self.cell_costs, missing)

    def nearest(self, missing: float = -1) -> Array:
        """In the board's shape: int32, unless `missing` is a float."""
        assert self.cell_nearest is not None
        return self._spread_out(self.cell_nearest, missing)

    def directions(self) -> Array:
        """In the board's shape, as ASCII: 0 to 7 for a heading, L for a shortcut, a full stop for none."""
        assert self.parents is not None and not isinstance(self.cells, slice)
        reserve(40 * len(self.cells))
        steps = np.column_stack([self.cells, np.where(self.parents < 0, self.cells, self.parents)])
        actions = self.grid.actions_between(steps.ravel())[::2]
        is_link = (actions == NO_ACTION) | ((actions < WAIT) & (actions % 2 == 1) & (not self.has_diagonals))
        return self._spread_out(_SYMBOLS[np.where(is_link, LINK, actions)], _SYMBOLS[WAIT])

    def reached(self) -> tuple[Array, Array, Array | None, Array | None]:
        """Cheapest first: the points, their costs, the next points ([-1, -1] is none), and the nearest."""
        reserve(96 * self.reachable)
        kept = np.flatnonzero(~self._is_lost)
        cells = kept if isinstance(self.cells, slice) else self.cells[kept]
        order = np.lexsort((cells, self.cell_costs[kept]))
        cells, kept = cells[order], kept[order]
        onward = None if self.parents is None else self.grid.points(self.parents[kept])
        if onward is not None:
            onward[onward[:, 0] < 0] = -1
        nearest = None if self.cell_nearest is None else self.cell_nearest[kept]
        return self.grid.points(cells), self.cell_costs[kept], onward, nearest
