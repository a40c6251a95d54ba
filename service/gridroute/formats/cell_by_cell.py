"""The general way to read rows of cells, for boards that mix numbers and symbols or that hold a fault."""

from collections.abc import Callable, Iterable, Sequence
from functools import lru_cache
from typing import Any

import numpy as np

from gridroute.formats.meanings import board_of_meanings
from gridroute.formats.refusals import BadCellError
from gridroute.model.board import Board
from gridroute.model.limits import Limits

REMEMBERED_CELLS = 8192


def read_cells(
    rows: Iterable[Sequence[Any]], shape: tuple[int, int], meaning: Callable[[Any], float], limits: Limits
) -> Board:
    """`meaning` raises BadCellError, and must do so for any value that cannot be hashed."""
    remembered = lru_cache(REMEMBERED_CELLS, typed=True)(meaning)
    meanings = np.empty(shape)
    for row, cells in enumerate(rows):
        try:
            meanings[row] = list(map(remembered, cells))
        except (BadCellError, TypeError):
            for col, cell in enumerate(cells):
                try:
                    meanings[row, col] = meaning(cell)
                except BadCellError as error:
                    raise error.at(row, col) from None
    return board_of_meanings(meanings, limits)
