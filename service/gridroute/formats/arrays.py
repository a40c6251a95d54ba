"""A 2-D array of numbers to a Board, in a few passes over the whole of it."""

import numpy as np

from gridroute.formats.meanings import (
    BREAKABLE,
    BYTES_PER_BYTE_CELL,
    BYTES_PER_MEANING,
    BYTES_PER_REAL_WEIGHT,
    UNBREAKABLE,
    board_of_meanings,
)
from gridroute.formats.palette import Palette
from gridroute.formats.refusals import BadCellError
from gridroute.model.bands import bands
from gridroute.model.board import Board
from gridroute.model.budget import checkpoint, reserve
from gridroute.model.cells import SOLID, Array
from gridroute.model.limits import Limits

FIRST_INEXACT = 2**53 + 1


def read_array(numbers: Array, palette: Palette, limits: Limits, no_data: Array | None = None) -> Board:
    """`numbers` is of any int or float dtype, and its size has been checked. `no_data` cells are solid."""
    reserve(numbers.size * BYTES_PER_BYTE_CELL)
    if palette.has_heights:
        return with_own_heights(_read_any_numbers(numbers, palette, limits, no_data), numbers)
    if palette.weighted or palette.numbers or numbers.dtype.kind == "f":
        numbers = _narrowed(numbers)
    if no_data is not None:
        return _read_any_numbers(numbers, palette, limits, no_data)
    board = None
    if numbers.dtype.kind in "iu" and not palette.numbers:
        board = _read_whole_weights(numbers) if palette.weighted else _read_zeros_and_ones(numbers, palette)
    elif palette.weighted and not palette.numbers:
        board = _read_real_weights(numbers)
    elif numbers.itemsize == 1:
        table = palette.uint8_table if numbers.dtype == np.uint8 else palette.int8_table
        board = table.board(numbers.tobytes(), numbers.shape[1], limits)
    return board or _read_any_numbers(numbers, palette, limits, None)


def with_own_heights(board: Board, numbers: Array) -> Board:
    """A solid cell has no height: its number only marks it."""
    reserve(9 * numbers.size)
    return board.with_heights(np.where(board.kinds == SOLID, np.nan, numbers), "/board")


def _narrowed(numbers: Array) -> Array:
    """The same numbers as small integers if they fit, since every later pass is then several times faster."""
    if numbers.itemsize == 1:
        return numbers
    with np.errstate(invalid="ignore", over="ignore"):
        sample = numbers.flat[:: 1 + numbers.size // 251]  # it settles a real raster with no pass over it
        if numbers.dtype in (np.float32, np.float64) and (sample != np.floor(sample)).any():
            return numbers
        for dtype in (np.int8, np.uint8, np.int16):
            checkpoint()
            narrow = numbers.astype(dtype)
            if (narrow == numbers).all():
                return narrow
        if numbers.dtype.kind == "f":
            return numbers.astype(np.float64, copy=False)
    wide = numbers.astype(np.float64)
    wide[numbers == FIRST_INEXACT] += 2  # see Palette.of_number
    return wide


def _read_zeros_and_ones(numbers: Array, palette: Palette) -> Board | None:
    # Seen as unsigned, a negative number is large, so one pass checks both ends.
    if numbers.view(numbers.dtype.str.replace("i", "u")).max() > 1:
        return None
    return Board(numbers if palette.wall_number else (numbers == 0).view(np.uint8))


def _read_whole_weights(numbers: Array) -> Board | None:
    if np.count_nonzero(numbers) < numbers.size:
        return None
    if numbers.itemsize == 1:
        weights = numbers.view(np.uint8)
    else:
        weights = numbers.astype(np.uint8) if numbers.max() <= 255 else numbers
        if weights is numbers:
            reserve(numbers.size * BYTES_PER_REAL_WEIGHT)
    return Board((numbers < 0).view(np.uint8), weights)


def _read_real_weights(numbers: Array) -> Board | None:
    least = numbers.min()
    if not (-np.inf < least <= numbers.max() < np.inf and (least > 0 or numbers.all())):
        return None
    reserve(numbers.size * BYTES_PER_REAL_WEIGHT)
    return Board((numbers < 0).view(np.uint8), numbers)


def _read_any_numbers(numbers: Array, palette: Palette, limits: Limits, no_data: Array | None) -> Board:
    reserve(numbers.size * BYTES_PER_MEANING)
    meanings = np.empty(numbers.shape)
    for band in bands(numbers.shape):
        meanings[band] = palette.of_numbers(numbers[band].astype(np.float64))
    if palette.weighted:
        meanings[np.isinf(numbers)] = BREAKABLE
    if no_data is not None:
        meanings[no_data] = UNBREAKABLE
    unknown = np.isnan(meanings)
    if unknown.any():
        row, col = divmod(int(unknown.argmax()), numbers.shape[1])
        try:
            palette.of_number(numbers[row, col].item())
        except BadCellError as error:
            raise error.at(row, col) from None
    return board_of_meanings(meanings, palette.listed, limits)
