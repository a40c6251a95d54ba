"""A board's cells as searches see them: flat arrays with a solid border."""

from collections.abc import Hashable, Iterator
from contextlib import contextmanager
from functools import lru_cache
from threading import Lock
from typing import Any, NamedTuple, Protocol

import numpy as np

from gridroute.model.budget import checkpoint, reserve
from gridroute.model.cells import COL_STEP, NO_ACTION, OPEN, ROW_STEP, SOLID, WAIT, WALL, Array, Point
from gridroute.model.edits import ALL_EXITS

MAX_SPARES = 4
CELLS_PER_CHECK = 1 << 21
_spares_lock = Lock()


class WeightRange(NamedTuple):
    """Bounds on the weights of the open cells."""

    least: float = 1.0
    greatest: float = 1.0
    whole: bool = True

    @classmethod
    def of(cls, weights: Array, closed: Array) -> "WeightRange":
        count = np.count_nonzero(closed)
        if count == closed.size:
            return cls()
        if weights.dtype == np.uint8:
            # Masking by arithmetic is many times faster than masking by index.
            mask = closed.view(np.uint8) * np.uint8(255)
            return cls(float((weights | mask).min()), float((weights & ~mask).max()))
        # Any open cell's weight can stand in for those of the closed ones.
        held = np.where(closed, weights.flat[closed.argmin()], weights) if count else weights
        checkpoint()
        least, greatest = float(held.min()), float(held.max())
        whole = least.is_integer() and greatest.is_integer() and bool((held == np.floor(held)).all())
        return cls(least, greatest, whole)

    def including(self, other: "WeightRange") -> "WeightRange":
        least, greatest = min(self.least, other.least), max(self.greatest, other.greatest)
        return WeightRange(least, greatest, self.whole and other.whole)

    @property
    def uniform(self) -> bool:
        return self.least == self.greatest == 1

    @property
    def fits_bytes(self) -> bool:
        return self.whole and self.greatest <= 255

    @property
    def dtype(self) -> type:
        return np.uint8 if self.fits_bytes else np.float64


class Patch(NamedTuple):
    """New kinds, weights and perhaps exits for some cells, which are named once each by flat index."""

    cells: Array
    kinds: Array
    weights: Array
    exits: Array | None = None


class Derived(Protocol):
    """An array worked out from a grid's cells, which a stored board keeps for later queries."""

    def make(self, grid: "Grid") -> Array: ...

    def refresh(self, grid: "Grid", made: Array, changed_cells: Array) -> None: ...


@lru_cache(maxsize=64)
def _action_tables(width: int) -> tuple[list[int], Array, Array]:
    """Each heading's offset; the action for each offset from -width - 2 up; and each diagonal's columns."""
    actions = np.full(2 * width + 5, NO_ACTION, np.uint8)
    offsets = ROW_STEP * width + COL_STEP
    actions[offsets + width + 2] = np.arange(WAIT + 1)
    return offsets.tolist(), actions, np.append(COL_STEP * abs(ROW_STEP), [0, 0, 0])


def bordered(inside: Array, dtype: type, border: float) -> Array:
    rows, cols = inside.shape
    whole: Array = np.empty((rows + 2, cols + 2), dtype)
    whole[:: rows + 1] = border
    whole[:, :: cols + 1] = border
    step = 1 + CELLS_PER_CHECK // cols
    for top in range(0, rows, step):
        checkpoint()
        whole[top + 1 : min(top + step, rows) + 1, 1:-1] = inside[top : top + step]
    return whole.ravel()


class Grid:
    """`kinds`, `weights` and `exits` are indexed by `index(point)`. The border spares any bounds check.

    `weights` is None if every cell weighs 1, bytes if all weights fit them, and float64 otherwise.
    A cell that is not open weighs 1.

    `exits` has bit h set where a move may leave a cell by heading h. It is None if all cells have all exits.
    """

    def __init__(
        self,
        rows: int,
        cols: int,
        kinds: Array,
        weights: Array | None,
        weight_range: WeightRange,
        exits: Array | None = None,
    ) -> None:
        self.rows, self.cols, self.width = rows, cols, cols + 2
        self.kinds, self.weights, self.weight_range = kinds, weights, weight_range
        self.exits = exits
        self.own_bytes = sum([plane.nbytes for plane in (kinds, weights, exits) if plane is not None])
        self.offsets, self._actions, self.sideways = _action_tables(self.width)
        self._spares: list[Grid] = []
        self._derived: dict[Derived, Array] = {}
        self._walls: int | None = None
        # What trips have found out about its costs. Unlike what is derived, no patch can bring it up to date.
        self.learned: dict[Hashable, Any] = {}
        self._patched_from: tuple[Grid, Patch] | None = None

    @classmethod
    def of(cls, kinds: Array, weights: Array | None = None, exits: Array | None = None) -> "Grid":
        """Copy rows x cols arrays. The weights of cells that are not open are ignored."""
        rows, cols = kinds.shape
        flat_weights, weight_range = None, WeightRange()
        if weights is not None:
            closed = kinds != OPEN
            weight_range = WeightRange.of(weights, closed)
            checkpoint()
            if not weight_range.uniform:
                if weights.dtype == np.uint8:
                    weights = weights * ~closed + closed
                elif np.count_nonzero(closed):
                    weights = np.where(closed, 1, weights)
                flat_weights = bordered(weights, weight_range.dtype, 1)
        flat_exits = (
            None if exits is None or exits.min() == ALL_EXITS else bordered(exits, np.uint8, ALL_EXITS)
        )
        return cls(rows, cols, bordered(kinds, np.uint8, SOLID), flat_weights, weight_range, flat_exits)

    def index(self, point: Point) -> int:
        return (point[0] + 1) * self.width + point[1] + 1

    def point(self, index: int) -> Point:
        row, col = divmod(int(index), self.width)
        return row - 1, col - 1

    def indexes(self, points: Array) -> Array:
        return np.asarray(points[:, 0] * self.width + points[:, 1] + (self.width + 1))

    def indexes_in(self, rows: slice, cols: slice) -> Array:
        """Those of a rectangle, row by row."""
        firsts = np.arange(rows.start + 1, rows.stop + 1) * self.width
        return np.ravel(firsts[:, None] + np.arange(cols.start + 1, cols.stop + 1))

    def points(self, indexes: Array) -> Array:
        """An n x 2 array of [row, col]."""
        points = np.empty((len(indexes), 2), np.int64)
        shifted = indexes - (self.width + 1)
        points[:, 0] = rows = shifted // self.width
        points[:, 1] = shifted - rows * self.width
        return points

    def actions_between(self, cells: Array) -> Array:
        """The action that leads from each cell to the next."""
        differences = cells[1:] - cells[:-1]
        differences += self.width + 2
        return self._actions.take(differences, mode="clip")  # both ends of the table are NO_ACTION

    def inside(self, flat: Array) -> Array:
        """The rows x cols view of an array that is laid out like `kinds`."""
        return flat.reshape(self.rows + 2, self.width)[1:-1, 1:-1]

    def derived(self, what: Derived) -> Array:
        if (made := self._derived.get(what)) is None:
            made = self._derived[what] = what.make(self)
        return made

    @property
    def walls(self) -> int:
        if self._walls is None:
            self._walls = int(np.count_nonzero(self.kinds == WALL))
        return self._walls

    @property
    def open_cells(self) -> int:
        return len(self.kinds) - int(np.count_nonzero(self.kinds))

    @property
    def is_all_open(self) -> bool:
        return self.exits is None and self.open_cells == self.rows * self.cols

    @property
    def nbytes(self) -> int:
        """With all that it keeps for later queries."""
        kept: list[Array | Grid] = [*self._derived.values(), *self.learned.values(), *self._spares]
        return self.own_bytes + sum([each.nbytes for each in kept])

    def forget(self) -> None:
        """Drop all that is kept for later queries."""
        self._spares, self._derived, self.learned = [], {}, {}

    def no_costlier(self) -> "Grid | None":
        """A grid that never changes, on which no route costs more than on this one, if one is at hand."""
        if self._patched_from is None:
            return self
        grid, (cells, _, _, exits) = self._patched_from
        is_costlier = grid.kinds[cells] == OPEN
        was, now = (1 if each.weights is None else each.weights[cells] for each in (grid, self))
        is_costlier &= now >= was
        if exits is not None and grid.exits is not None:
            is_costlier &= exits & ~grid.exits[cells] == 0
        return grid.no_costlier() if (is_costlier | (self.kinds[cells] != OPEN)).all() else None

    @contextmanager
    def patched(self, patch: Patch) -> Iterator["Grid"]:
        """This grid with some cells changed, until the block ends.

        Other threads may be reading this one, so the patch goes on a spare copy. The copy is mended and
        kept, which makes the next patch cost only its own size.
        """
        closed = patch.kinds != OPEN
        weight_range = self.weight_range
        if np.count_nonzero(closed) < len(closed):
            weight_range = weight_range.including(WeightRange.of(patch.weights, closed))
        exits = ALL_EXITS if self.exits is None else self.exits[patch.cells]
        gains_exits = patch.exits is not None and patch.exits.min() < ALL_EXITS
        spare = self._borrow(weight_range, self.exits is not None or gains_exits)
        new_exits = exits if patch.exits is None else patch.exits
        spare._write(patch.cells, patch.kinds, np.where(closed, 1, patch.weights), new_exits)
        spare._patched_from = self, patch
        try:
            yield spare
        finally:
            spare._patched_from = None
            weights = 1 if self.weights is None else self.weights[patch.cells]
            spare._write(patch.cells, self.kinds[patch.cells], weights, exits)
            with _spares_lock:
                self._spares = [*self._spares, spare][-MAX_SPARES:]

    def _write(self, cells: Array, kinds: Array, weights: Array | int, exits: Array | int) -> None:
        self.kinds[cells], self._walls = kinds, None
        if self.weights is not None:
            self.weights[cells] = weights
        if self.exits is not None:
            self.exits[cells] = exits
        for what, made in self._derived.items():
            what.refresh(self, made, cells)

    def _borrow(self, weight_range: WeightRange, has_exits: bool) -> "Grid":
        dtype = None if weight_range.uniform else weight_range.dtype
        with _spares_lock:
            for spare in self._spares:
                its_dtype = None if spare.weights is None else spare.weights.dtype.type
                if dtype is its_dtype and has_exits == (spare.exits is not None):
                    self._spares.remove(spare)
                    spare.weight_range = weight_range
                    return spare
        reserve(len(self.kinds) * (1 + has_exits + (0 if dtype is None else np.dtype(dtype).itemsize)))
        weights: Array | None = None
        if dtype is not None:
            weights = np.ones(len(self.kinds), dtype) if self.weights is None else self.weights.astype(dtype)
        exits = None
        if has_exits:
            exits = np.full_like(self.kinds, ALL_EXITS) if self.exits is None else self.exits.copy()
        return Grid(self.rows, self.cols, self.kinds.copy(), weights, weight_range, exits)
