"""Rows given as lists of cells: numbers, or strings of one symbol each."""

from collections.abc import Sequence
from itertools import chain
from typing import Any

import numpy as np
import orjson

from gridroute.formats.arrays import read_array
from gridroute.formats.cell_by_cell import read_cells
from gridroute.formats.palette import NUMBER, Palette
from gridroute.formats.refusals import BadCellError, width_of
from gridroute.model.board import Board
from gridroute.model.cells import Array
from gridroute.model.errors import quoted
from gridroute.model.limits import Limits

BOOLEAN_HINT = "true could mean open or wall. Write 0 for an open cell and 1 for a wall."
_NUMBER_TYPES = (int, float, np.integer, np.floating)


def read_nested(rows: Sequence[Sequence[Any]], palette: Palette, limits: Limits) -> Board:
    cols = width_of(rows, limits)
    numbers = _as_numbers(rows, cols)
    if numbers is not None:
        return read_array(numbers, palette, limits)
    has_numbers = any(map(_is_number_type, set(map(type, chain.from_iterable(rows)))))
    return read_cells(rows, (len(rows), cols), lambda cell: _meaning(cell, palette, has_numbers), limits)


def _as_numbers(rows: Sequence[Sequence[Any]], cols: int) -> Array | None:
    """None unless every cell is a plain number.

    NumPy would take true for 1 and "2" for 2. Writing the rows as JSON shows every cell's type, and is
    several times faster than asking each cell for it.
    """
    try:
        text = orjson.dumps(rows)
    except orjson.JSONEncodeError:
        return None
    row_bytes = 2 * cols + 2
    if len(text) == len(rows) * row_bytes + 1:  # only a digit is written in one byte
        digits: Array = np.ndarray((len(rows), cols), np.uint8, text, offset=2, strides=(row_bytes, 2))
        return digits - np.uint8(ord("0"))
    rest = text.translate(None, b"0123456789,-")
    if rest.translate(None, b".e+") != b"[" + b"[]" * len(rows) + b"]":
        return None
    is_whole = len(rest) == 2 * len(rows) + 2
    try:
        cells = np.fromiter(chain.from_iterable(rows), np.int64 if is_whole else np.float64, len(rows) * cols)
    except (OverflowError, TypeError):
        return None
    return cells.reshape(-1, cols) if is_whole or cells.max() < 2**53 else None


def _is_number_type(kind: type) -> bool:
    return issubclass(kind, _NUMBER_TYPES) and kind is not bool


def _meaning(cell: Any, palette: Palette, has_numbers: bool) -> float:
    if isinstance(cell, str):
        if has_numbers and NUMBER.fullmatch(cell):
            raise BadCellError(f"{quoted(cell)} is a string among numbers. Write it without quotes.")
        if len(cell) != 1 and cell not in palette.legend:
            raise BadCellError(f"the string {quoted(cell)} is neither one character nor named in legend.")
        return palette.of_text(cell)
    if _is_number_type(type(cell)):
        return palette.of_number(int(cell) if isinstance(cell, int | np.integer) else float(cell))
    if isinstance(cell, bool | np.bool_):
        raise BadCellError(f"true and false are not cells, since {BOOLEAN_HINT}")
    what = "null is not a cell. " if cell is None else ""
    raise BadCellError(f"{what}A cell is a number or a symbol, such as 0 for open and 1 for a wall.")
