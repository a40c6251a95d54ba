"""The `board` field of a request."""

from typing import Any

import numpy as np

from gridroute.formats.drawing import dedented
from gridroute.formats.json_text import parse_json
from gridroute.formats.nested import read_nested
from gridroute.formats.npy import read_ndarray
from gridroute.formats.options import ReadOptions, check_options_apply
from gridroute.formats.palette import Palette, palette_of
from gridroute.formats.plain_text import TYPED, head_of, kind_of_text, read_plain_text
from gridroute.formats.reading import Reading
from gridroute.formats.refusals import NeedsOptionError, attempt, bad_row, check_size, width_of
from gridroute.formats.text import SEPARATORS, unwrapped
from gridroute.formats.typed import read_drawing_or_table, read_judge
from gridroute.model.budget import reserve, stage
from gridroute.model.edits import Legend
from gridroute.model.errors import GridrouteError
from gridroute.model.limits import Limits

_NO_OPTIONS = ReadOptions()


def read_inline(value: object, cell_values: str | None, legend: Legend | None, limits: Limits) -> Reading:
    """Read rows of cells, rows as strings, one text with line breaks, or a 2-D NumPy array."""
    with stage():
        reading = _read_value(value, palette_of(cell_values, legend), limits)
    reserve(reading.board.nbytes)
    return reading


def _read_value(value: object, palette: Palette, limits: Limits) -> Reading:
    if isinstance(value, np.ndarray) and not (value.ndim == 1 and value.dtype.kind in "UTO"):
        return Reading(read_ndarray(value, palette, limits), "npy")
    try:
        if isinstance(value, str):
            return _read_text(value, palette, limits)
        if isinstance(value, list | tuple | np.ndarray):
            return _read_rows(value.tolist() if isinstance(value, np.ndarray) else value, palette, limits)
    except NeedsOptionError as error:
        detail = f"{error.detail} Options are for files: send this text as one, or give rows of cells."
        raise GridrouteError.at(error.errors[0].pointer, error.code, detail) from None
    detail = "board must be rows of numbers, rows as strings, or one text with line breaks."
    raise GridrouteError.at("/board", "invalid-request", detail)


def _read_text(text: str, palette: Palette, limits: Limits) -> Reading:
    options = ReadOptions(cell_values=palette.cell_values, legend=palette.legend)
    text = unwrapped(text, options.symbols())
    head = head_of(text)
    if head.startswith("[") and "[" not in palette.legend:
        rows = attempt(lambda: parse_json(text.encode(errors="replace"), limits))
        if rows is not None:
            return _read_rows(rows, palette, limits)
    if (kind := kind_of_text(head)) != TYPED:
        check_options_apply(options, kind)
    return read_plain_text(text, kind, options, limits)


def _read_rows(rows: Any, palette: Palette, limits: Limits) -> Reading:
    limits.check("max_cells", len(rows), "rows", "/board")
    types = set(map(type, rows))
    if types <= {list, tuple}:
        return Reading(read_nested(rows, palette, limits), "json")
    if all(issubclass(kind, str) for kind in types):
        return _read_strings(rows, palette, limits)
    for row, cells in enumerate(rows):
        if not (isinstance(cells, str | list | tuple) or (isinstance(cells, np.ndarray) and cells.ndim == 1)):
            raise bad_row(row, f"Row {row} must be a list of cells or a string, as in [[0, 1], [0, 0]].")
        if isinstance(cells, str) != isinstance(rows[0], str):
            raise bad_row(
                row, f"Row {row} is unlike row 0. Give every row as a list, or every row as a string."
            )
    width_of(rows, limits)
    lists = [cells.tolist() if isinstance(cells, np.ndarray) else cells for cells in rows]
    return Reading(read_nested(lists, palette, limits), "json")


def _read_strings(rows: list[str], palette: Palette, limits: Limits) -> Reading:
    if rows[0].endswith(("\n", "\r")):  # as `readlines` gives them
        rows = [row.rstrip("\r\n") for row in rows]
    if len(rows) * len(rows[0]) > limits.max_cells and set(rows[0]).isdisjoint(SEPARATORS):
        check_size(len(rows) - rows.count(""), len(rows[0]), limits)
    # An empty first or last row shows that these are the lines of a text, as `split` gives them.
    if not rows[0] or not rows[-1] or kind_of_text("\n".join(row[:80] for row in rows[:16])) != TYPED:
        return _read_text("\n".join(rows), palette, limits)
    if not all(rows):
        width_of(rows, limits)
    # In a list, spaces that start every row are cells unless they are plainly an indent.
    lines = attempt(lambda: dedented(rows, palette, _NO_OPTIONS)) or rows
    try:
        return read_drawing_or_table(lines, palette, _NO_OPTIONS, limits, are_rows=True)
    except GridrouteError:
        if judged := attempt(lambda: read_judge(rows, palette, _NO_OPTIONS, limits)):
            return judged
        raise
