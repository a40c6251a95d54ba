"""Named kinds of ground, such as sand. They cost nothing until a request says what each means to its unit."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from gridroute.model.bands import bands, looked_up
from gridroute.model.cells import Array
from gridroute.model.errors import GridrouteError

MAX_TERRAINS, LONGEST_NAME = 255, 100


def is_terrain_name(value: object) -> bool:
    return isinstance(value, str) and 0 < len(value) <= LONGEST_NAME and value.isprintable()


class Terrain(NamedTuple):
    """`numbers` is rows x cols of bytes: 0 for a cell that has no terrain, and else 1 + its name's position.

    `counts` has the names that some cell has, sorted, so that equal boards have equal terrain.
    """

    numbers: Array
    counts: dict[str, int]

    @classmethod
    def of(cls, codes: Array, names: Sequence[str | None]) -> "Terrain | None":
        """A cell's terrain is `names[code]`. Gives None if no cell has any."""
        if not any(names):
            return None
        by_code = np.zeros(len(names), np.int64)
        for band in bands(codes.shape):
            by_code += np.bincount(codes[band].ravel(), minlength=len(names))
        counts: dict[str, int] = {}
        for name, count in zip(names, by_code.tolist(), strict=True):
            if name and count:
                counts[name] = counts.get(name, 0) + count
        if len(counts) > MAX_TERRAINS:
            detail = f"Too many names of terrain: {len(counts):,}, and a board has at most {MAX_TERRAINS}."
            raise GridrouteError("too-large", detail)
        counts = dict(sorted(counts.items()))
        number_of = {name: number for number, name in enumerate((None, *counts))}
        table = np.array([number_of.get(name, 0) for name in names], np.uint8)
        return cls(looked_up(table, codes), counts) if counts else None

    @property
    def names(self) -> list[str | None]:
        """By number."""
        return [None, *self.counts]
