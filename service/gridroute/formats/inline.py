"""The `board` field of a request."""

from typing import Any

import numpy as np

from gridroute.formats.arrays import read_array
from gridroute.formats.nested import BOOLEAN_HINT, read_nested
from gridroute.formats.palette import Palette, palette_of
from gridroute.formats.refusals import BadCellError, bad_row, check_size, unreadable, width_of
from gridroute.formats.table import SEPARATORS
from gridroute.formats.text import lines_of, read_text
from gridroute.model.board import Board
from gridroute.model.cells import Array, Legend
from gridroute.model.errors import GridrouteError
from gridroute.model.limits import Limits


def read_board(value: object, cell_values: str | None, legend: Legend | None, limits: Limits) -> Board:
    """Read rows of cells, rows as strings, one text with line breaks, or a 2-D NumPy array."""
    palette = palette_of(cell_values, legend)
    if isinstance(value, list | tuple):
        return _read_rows(value, palette, limits)
    if isinstance(value, np.ndarray):
        return _read_ndarray(value, palette, limits)
    if isinstance(value, str):
        return read_text(lines_of(value, limits), palette, limits).board
    detail = "board must be rows of numbers, rows as strings, or one text with line breaks."
    raise GridrouteError.at("/board", "invalid-request", detail)


def _read_rows(rows: Any, palette: Palette, limits: Limits) -> Board:
    limits.check("max_cells", len(rows), "rows", "/board")
    types = set(map(type, rows))
    if types <= {list, tuple}:
        return read_nested(rows, palette, limits)
    if all(issubclass(kind, str) for kind in types):
        if rows[0].endswith("\n"):  # as `readlines` gives them
            rows = [row.rstrip("\r\n") for row in rows]
        if not all(rows):
            width_of(rows, limits)
        if len(rows) * len(rows[0]) > limits.max_cells and set(rows[0]).isdisjoint(SEPARATORS):
            check_size(len(rows), len(rows[0]), limits)
        return read_text(rows, palette, limits, are_rows=True).board
    for row, cells in enumerate(rows):
        if not (isinstance(cells, str | list | tuple) or (isinstance(cells, np.ndarray) and cells.ndim == 1)):
            raise bad_row(row, f"Row {row} must be a list of cells or a string, as in [[0, 1], [0, 0]].")
        if isinstance(cells, str) != isinstance(rows[0], str):
            raise bad_row(
                row, f"Row {row} is unlike row 0. Give every row as a list, or every row as a string."
            )
    width_of(rows, limits)
    lists = [cells.tolist() if isinstance(cells, np.ndarray) else cells for cells in rows]
    return read_nested(lists, palette, limits)


def _read_ndarray(array: Array, palette: Palette, limits: Limits) -> Board:
    kind = array.dtype.kind
    if array.ndim == 1 and kind in "UTO":
        return _read_rows(array.tolist(), palette, limits)
    if array.ndim != 2:
        raise unreadable(f"The array must have 2 dimensions, rows and columns, not {array.ndim}.")
    check_size(array.shape[0], array.shape[1], limits)
    if kind == "b":
        raise BadCellError(f"an array of bool is refused, since {BOOLEAN_HINT} Try astype(int).").at(0, 0)
    if kind in "UTO" or hasattr(array, "mask"):  # a masked cell becomes None, and is refused as such
        return read_nested(array.tolist(), palette, limits)
    if kind not in "iuf":
        raise unreadable(f"The array must hold integers, floats or strings, not {array.dtype}.")
    return read_array(np.asarray(array), palette, limits)
