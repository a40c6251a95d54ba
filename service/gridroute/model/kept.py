"""What a board keeps for later queries, within a bound."""

from collections.abc import Callable
from typing import NamedTuple

from gridroute.model.edits import Edit
from gridroute.model.footprint import Footprint
from gridroute.model.grid import Grid
from gridroute.model.limits import MIB

MAX_KEPT_GRIDS = 16
MAX_KEPT_BYTES = 256 * MIB
BYTES_PER_EDIT = 500


class Variant(NamedTuple):
    """A board after some edits of areas, as an agent with this footprint meets it."""

    areas: tuple[Edit, ...]
    footprint: Footprint | None


class KeptGrids:
    """The variants of a grid that were used last, and all that searches have left on it and on them."""

    def __init__(self, base: Grid) -> None:
        self._base = base
        # The least recently used first. It is replaced whole, since other threads may be reading it.
        self._grids: dict[Variant, Grid] = {}

    @property
    def nbytes(self) -> int:
        total = self._base.nbytes - self._base.own_bytes
        for variant, grid in self._grids.items():
            total += grid.nbytes + BYTES_PER_EDIT * len(variant.areas)
        return total

    def get(self, variant: Variant, make: Callable[[Variant], Grid]) -> Grid:
        found = self._grids.get(variant)
        grid = found or make(variant)
        grids = self._grids.copy()
        grids.pop(variant, None)
        grids[variant] = grid
        self._grids = grids
        if found is None or grid.learned:  # which may have grown since
            self.trim()
        return grid

    def trim(self) -> None:
        """Let go of what was used longest ago, until the rest is within the bound."""
        while len(self._grids) > (MAX_KEPT_GRIDS if (fits := self.nbytes <= MAX_KEPT_BYTES) else 1):
            self._grids = dict(list(self._grids.items())[1:])
        if fits:
            return
        for grid in (self._base, *self._grids.values()):
            grid.forget()
            if self.nbytes <= MAX_KEPT_BYTES:
                return
        self._grids = {}
