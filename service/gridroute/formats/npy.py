"""A NumPy array, given in Python or saved in a file."""

import sys
from io import BytesIO

import numpy as np
from numpy.lib import format as npy

from gridroute.formats.arrays import read_array
from gridroute.formats.nested import read_nested
from gridroute.formats.palette import Palette
from gridroute.formats.reading import Reading
from gridroute.formats.refusals import BadCellError, check_size, refusing_damage, unreadable
from gridroute.model.board import Board
from gridroute.model.budget import reserve
from gridroute.model.cells import Array
from gridroute.model.limits import Limits

BYTES_PER_LISTED_CELL = 64


def _check_shape(shape: tuple[int, ...], limits: Limits) -> None:
    if len(shape) != 2:
        raise unreadable(f"The array must have 2 dimensions, rows and columns, not {len(shape)}.")
    check_size(shape[0], shape[1], limits)


def read_ndarray(array: Array, palette: Palette, limits: Limits) -> Board:
    """Among weights or heights, NaN or a masked cell is solid. An infinite weight is a wall."""
    _check_shape(array.shape, limits)
    kind, is_masked = array.dtype.kind, np.ma.is_masked(array)
    if kind == "b" and palette.cell_values not in ("walls", "walkable"):
        raise BadCellError(
            "true could mean open or wall. Set `cell_values=walls` if it is a wall, "
            "or `cell_values=walkable` if it is open."
        ).at(0, 0)
    if kind not in "biufUTO":
        raise unreadable(f"The array must hold numbers, booleans or strings, not {str(array.dtype)[:80]}.")
    if kind == "b":
        array = array.astype(np.uint8)
    if kind in "UTO" or (is_masked and not palette.takes_any_number):  # masked cells are refused, as None
        reserve(array.size * BYTES_PER_LISTED_CELL)
        return read_nested(array.tolist(), palette, limits)
    numbers, no_data = np.asarray(array), np.ma.getmaskarray(array) if is_masked else None
    if kind == "f" and palette.takes_any_number and np.isnan(numbers.min()):
        no_data = np.isnan(numbers) if no_data is None else np.isnan(numbers) | no_data
    return read_array(numbers, palette, limits, no_data)


def read_npy(data: bytes, palette: Palette, limits: Limits) -> Reading:
    """Only the header is parsed, so nothing is ever unpickled."""
    stream = BytesIO(data)
    with refusing_damage("NumPy file"):
        is_first_version = npy.read_magic(stream) == (1, 0)
        read_header = npy.read_array_header_1_0 if is_first_version else npy.read_array_header_2_0
        shape, is_by_column, dtype = read_header(stream)
        if dtype.hasobject:
            raise unreadable("The array holds Python objects, which are never unpickled. Save numbers.")
        _check_shape(shape, limits)
        cells = np.frombuffer(data, dtype, shape[0] * shape[1], stream.tell())
        if stream.tell() + cells.nbytes < len(data):
            raise unreadable("The NumPy file goes on after its first array. Save one array to a file.")
        if dtype.kind == "U" and cells.view(dtype.str[0] + "u4").max() > sys.maxunicode:
            raise ValueError("a string holds no character")
        array = cells.reshape(shape, order="F" if is_by_column else "C")
    return Reading(read_ndarray(array, palette, limits), "npy")
