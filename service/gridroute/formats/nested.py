"""Cells that are each a Python value, as in rows of lists. They are read a block at a time."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import lru_cache, partial
from itertools import chain
from typing import Any

import numpy as np
import orjson

from gridroute.formats.arrays import read_array, with_own_heights
from gridroute.formats.meanings import BYTES_PER_MEANING, UNBREAKABLE, board_of_meanings
from gridroute.formats.palette import NUMBER, HeightPalette, Palette
from gridroute.formats.refusals import BadCellError, width_of
from gridroute.model.board import Board
from gridroute.model.budget import checkpoint, holding, reserve
from gridroute.model.cells import Array
from gridroute.model.errors import quoted
from gridroute.model.limits import Limits

NUMBERS_PER_BLOCK, CELLS_PER_BLOCK = 1 << 19, 1 << 13
REMEMBERED_CELLS = 8192
WORKING_BYTES_PER_CELL = 24
_ROW_OF_DIGITS = re.compile(r"0[0-9]++")
_NUMBER_TYPES = (int, float, np.integer, np.floating)


def read_nested(rows: Sequence[Sequence[Any]], palette: Palette, limits: Limits) -> Board:
    if rows and not rows[-1] and rows[0] and isinstance(rows[0][0], str):  # csv.reader's empty last lines
        rows = rows[: 1 + max(row for row, cells in enumerate(rows) if cells)]
    cols = width_of(rows, limits)
    numbers = _as_numbers(rows, cols)
    if numbers is not None:
        return read_array(numbers, palette, limits)
    has_numbers = any(map(_is_number_type, set(map(type, chain.from_iterable(rows)))))
    return read_cells(rows, (len(rows), cols), partial(_meaning, has_numbers), palette, limits)


def read_cells(
    runs: Iterable[Sequence[Any]],
    shape: tuple[int, int],
    meaning: Callable[[Palette, Any], float],
    palette: Palette,
    limits: Limits,
    quick_meanings: Callable[[Palette, list[Any]], Array | None] = lambda palette, block: None,
) -> Board:
    """`runs` are rows, or parts of rows, that hold every cell in reading order.

    `meaning` raises BadCellError, and must do so for any value that cannot be hashed. `quick_meanings` may
    give the meanings of a whole block instead, or None.
    """
    palettes = [palette, HeightPalette(palette)] if palette.has_heights else [palette]
    reserve(len(palettes) * shape[0] * shape[1] * BYTES_PER_MEANING)
    remembered = [lru_cache(REMEMBERED_CELLS, typed=True)(partial(meaning, each)) for each in palettes]
    planes, done = [np.empty(shape[0] * shape[1]) for _ in palettes], 0
    for block in _blocks(runs):
        for plane, each, look_up in zip(planes, palettes, remembered, strict=True):
            try:
                quick = quick_meanings(each, block)
                plane[done : done + len(block)] = list(map(look_up, block)) if quick is None else quick
            except (BadCellError, TypeError):
                for position, cell in enumerate(block, done):
                    try:
                        plane[position] = meaning(each, cell)
                    except BadCellError as error:
                        raise error.at(*divmod(position, shape[1])) from None
        done += len(block)
    board = board_of_meanings(planes[0].reshape(shape), palette.listed, limits)
    return with_own_heights(board, planes[1].reshape(shape)) if palette.has_heights else board


def _blocks(runs: Iterable[Sequence[Any]]) -> Iterator[list[Any]]:
    block: list[Any] = []
    for run in runs:
        if len(block) + len(run) < CELLS_PER_BLOCK:
            block += run
            continue
        for start in range(0, len(run), CELLS_PER_BLOCK):
            block.extend(run[start : start + CELLS_PER_BLOCK])
            if len(block) >= CELLS_PER_BLOCK:
                checkpoint()
                yield block
                block = []
    yield block


def _as_numbers(rows: Sequence[Sequence[Any]], cols: int) -> Array | None:
    """None unless every cell is a plain number."""
    blocks, height = [], max(1, NUMBERS_PER_BLOCK // cols)
    for top in range(0, len(rows), height):
        checkpoint()
        with holding(min(height, len(rows)) * cols * WORKING_BYTES_PER_CELL):
            block = _block_as_numbers(rows[top : top + height], cols)
        if block is None:
            return None
        reserve(block.nbytes)
        blocks.append(block)
    if len(blocks) > 1:
        reserve(len(rows) * cols * max(block.itemsize for block in blocks))
    numbers = np.concatenate(blocks) if len(blocks) > 1 else blocks[0]
    return numbers if numbers.dtype != np.float64 or numbers.max() < 2**53 else None


def _block_as_numbers(rows: Sequence[Sequence[Any]], cols: int) -> Array | None:
    """NumPy would take true for 1 and "2" for 2. Writing the rows as JSON shows every cell's type, and is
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
    return cells.reshape(-1, cols)


def _bare(cell: str, palette: Palette) -> str:
    """A number or a symbol as csv.reader gives it, perhaps with blanks around it."""
    text = cell.strip(" \t\ufeff")
    # Digits with a leading zero are a row of a drawing that was put in a list, as in [["010"], ["000"]].
    if not palette.knows(text) or _ROW_OF_DIGITS.fullmatch(text):
        raise BadCellError(f"the string {quoted(cell)} is not one character, a number, or named in `legend`.")
    return text


def _is_number_type(kind: type) -> bool:
    return issubclass(kind, _NUMBER_TYPES) and kind is not bool


def _meaning(has_numbers: bool, palette: Palette, cell: Any) -> float:
    if palette.has_heights and (cell is None or (isinstance(cell, float | np.floating) and np.isnan(cell))):
        return UNBREAKABLE
    if isinstance(cell, str):
        if has_numbers and NUMBER.fullmatch(cell.strip()):
            raise BadCellError(f"{quoted(cell)} is a string among numbers. Write it without quotes.")
        return palette.of_text(cell if len(cell) == 1 or cell in palette.legend else _bare(cell, palette))
    if _is_number_type(type(cell)):
        return palette.of_number(int(cell) if isinstance(cell, int | np.integer) else float(cell))
    if isinstance(cell, bool | np.bool_):
        raise BadCellError(
            "true and false are not cells, since true could mean open or wall. Write 0 for an open cell "
            "and 1 for a wall."
        )
    what = "null is not a cell. " if cell is None else ""
    raise BadCellError(f"{what}A cell is a number or a symbol, such as 0 for open and 1 for a wall.")
