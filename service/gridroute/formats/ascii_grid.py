"""ESRI ASCII rasters: keywords and their values, then nrows x ncols numbers, with line breaks anywhere."""

import math
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress

import numpy as np

from gridroute.formats.options import ReadOptions
from gridroute.formats.raster import Raster, Transform, crs_of, read_raster
from gridroute.formats.reading import Reading
from gridroute.formats.refusals import BadCellError, check_size, unreadable
from gridroute.model.budget import checkpoint, reserve
from gridroute.model.cells import Array
from gridroute.model.errors import quoted
from gridroute.model.limits import Limits

DEFAULT_NO_DATA = "-9999"
RUN_CHARACTERS = 1 << 16

_ENTRY = re.compile(
    r"\s*+(ncols|nrows|[xy]ll(?:corner|center|centre)|cellsize|d[xy]|nodata(?:_value)?)\s++(\S++)",
    re.IGNORECASE | re.ASCII,
)
_SPELLINGS = {"nodata": "nodata_value", "xllcentre": "xllcenter", "yllcentre": "yllcenter"}
_SPACE = re.compile(r"\s")
_SIZE = re.compile(r"[0-9]{1,9}(?:\.0*+)?")


def read_ascii_grid(
    text: str, sidecars: Mapping[str, bytes], options: ReadOptions, limits: Limits
) -> Reading:
    header, start = _header(text)
    if not all(_SIZE.fullmatch(header.get(name, "")) for name in ("ncols", "nrows")):
        raise unreadable(
            "This looks like a raster, but an ESRI ASCII grid starts with lines such as 'ncols 4' and "
            "'nrows 3', with nothing above them and only blanks between words. Export it as that, or GeoTIFF."
        )
    rows, cols = int(float(header["nrows"])), int(float(header["ncols"]))
    check_size(rows, cols, limits)
    no_data = header.get("nodata_value", DEFAULT_NO_DATA)
    numbers = _numbers(text, start, (rows, cols), no_data)
    try:
        no_data_number = _number(no_data)
    except ValueError:  # a word, whose cells are NaN by now
        no_data_number = math.nan
    transform, bottom = _transform(header, rows)
    raster = Raster(numbers, no_data_number, transform, crs_of(sidecars.get(".prj")), bottom=bottom)
    return Reading(read_raster(raster, options, limits), "ascii-grid")


def _header(text: str) -> tuple[dict[str, str], int]:
    """The values by keyword, and where the cells start."""
    header: dict[str, str] = {}
    start = 0
    while entry := _ENTRY.match(text, start):
        name = _SPELLINGS.get(entry[1].lower(), entry[1].lower())
        if name in header:
            raise unreadable(f"The ASCII grid gives {name} twice.")
        header[name], start = entry[2], entry.end()
    return header, start


def _transform(header: dict[str, str], rows: int) -> tuple[Transform | None, float | None]:
    """With the y of the bottom edge."""
    values = {}
    for name in header.keys() - {"ncols", "nrows", "nodata_value"}:
        try:
            values[name] = _number(header[name])
        except ValueError:
            raise unreadable(f"The ASCII grid's {name} is {quoted(header[name])}, not a number.") from None
    if not values:
        return None, None
    width, height = (values.get(name, values.get("cellsize", math.nan)) for name in ("dx", "dy"))
    left = values.get("xllcorner", values.get("xllcenter", math.nan) - width / 2)
    bottom = values.get("yllcorner", values.get("yllcenter", math.nan) - height / 2)
    if min(width, height) < 0:
        raise unreadable("The ASCII grid's cell size must be above 0.")
    return (width, 0.0, left, 0.0, -height, bottom + rows * height), bottom


def _number(word: str) -> float:
    """ArcGIS writes a decimal comma where the country does. Python's own 1_000 is no number here."""
    return float(word.replace(",", ".").replace("_", "?"))


def _numbers(text: str, start: int, shape: tuple[int, int], no_data: str) -> Array:
    size = shape[0] * shape[1]
    reserve(size * np.dtype(np.float64).itemsize)
    numbers, count = np.empty(size), 0
    for run in _runs(text, start):
        words = run.split()
        fitting = words[: max(size - count, 0)]
        numbers[count : count + len(fitting)] = _parsed(fitting, "_" in run, no_data, count, shape[1])
        count += len(words)
    if count != size:
        raise unreadable(
            f"The ASCII grid's nrows and ncols promise {shape[0]:,} x {shape[1]:,} = {size:,} cells, "
            f"but {count:,} follow."
        )
    return numbers.reshape(shape)


def _runs(text: str, start: int) -> Iterator[str]:
    while start < len(text):
        checkpoint()
        space = _SPACE.search(text, start + RUN_CHARACTERS)
        end = space.end() if space else len(text)
        yield text[start:end]
        start = end


def _parsed(words: list[str], has_underscore: bool, no_data: str, first: int, cols: int) -> Array:
    if not has_underscore:
        with suppress(ValueError):
            return np.array(words, np.float64)
    numbers = np.empty(len(words))
    for position, word in enumerate(words):
        try:
            numbers[position] = _number(word)
        except ValueError:
            if word != no_data:
                error = BadCellError(f"{quoted(word)} is neither a number nor a keyword of an ASCII grid.")
                raise error.at(*divmod(first + position, cols)) from None
            numbers[position] = math.nan
    return numbers
