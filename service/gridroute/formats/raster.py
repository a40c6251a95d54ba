"""What GIS rasters share: cells with no data, and a place in the world. All of georeferencing is here."""

import math
import re
from typing import Any, NamedTuple

import numpy as np

from gridroute.formats.arrays import read_array
from gridroute.formats.options import HEIGHT_UNITS, ReadOptions
from gridroute.formats.palette import Palette, palette_of
from gridroute.formats.refusals import BadCellError, refusing_damage, unreadable
from gridroute.formats.text import decode
from gridroute.model.board import Board
from gridroute.model.budget import reserve
from gridroute.model.cells import Array
from gridroute.model.errors import GridrouteError, quoted
from gridroute.model.limits import Limits
from gridroute.model.placement import Placement

# A no-data value is often a double in the header and a float in the cells. The ends of a float's range are
# usual ones, and are written with as few as 6 digits.
FLOAT_TOLERANCE, HUGE, HUGE_TOLERANCE = 2**-23, 1e30, 1e-5
SQUARE_TOLERANCE, STRETCH_TOLERANCE = 0.005, 0.01
_EARTH_CENTRED = "EPSG:4978"
# A band's unit is free text.
_UNIT_SPELLINGS = {
    "m": r"(m|met(er|re)s?)( ?a\.?s\.?l\.?| above .*)?",
    "cm": r"cm|centimet(er|re)s?",
    "ft": r"(international )?(ft|foot|feet)",
    "us-ft": r"us[-_ ]?(survey[_ ])?(ft|foot|feet)|(ft|foot|feet)[_ ]?us",
}

# (a, b, c, d, e, f): x = a col + b up + c, and y = d col + e up + f, with `up` in rows from the bottom edge.
Transform = tuple[float, ...]


class Raster(NamedTuple):
    numbers: Array  # as they are stored
    no_data: float
    transform: Transform | None
    crs: Any = None  # rasterio's CRS
    is_masked: Array | None = None
    scale: float = 1.0
    offset: float = 0.0
    unit: str | None = None  # of the numbers


def import_rasterio(what: str) -> Any:
    """It is optional, and slow to import."""
    try:
        import rasterio.warp
    except ImportError as error:
        detail = f"Reading {what} needs rasterio ({error}). Install it with: pip install 'gridroute[gis]'"
        raise GridrouteError.at("/board", "unsupported", detail) from None
    return rasterio


def crs_of(prj: bytes | None) -> Any:
    if prj is None:
        return None
    rasterio = import_rasterio("a raster's .prj file")
    with refusing_damage(".prj file"), rasterio.Env():
        return rasterio.CRS.from_wkt(decode(prj))


def read_raster(raster: Raster, options: ReadOptions, limits: Limits) -> Board:
    """Cells that are masked, NaN or no-data are solid, unless the legend names the no-data value."""
    crs = raster.crs.to_string() if raster.crs else None
    try:
        placement = _placement(raster, crs)
    except GridrouteError:
        if options.resolution is None:  # which replaces the raster's own
            raise
        placement = crs = None
    palette = palette_of(options.cell_values, options.legend)
    numbers, is_solid = _values(raster, palette)
    if palette.weighted:
        _check_not_negative(numbers, is_solid, palette)
    board = read_array(numbers, palette, limits, is_solid if is_solid.any() else None)
    if board.heights:
        heights = board.heights.plane * _height_unit(raster, options.height_unit)
        heights[numbers == raster.no_data] = np.nan  # which the legend may have opened
        board = board.with_heights(heights, "/board")
    elif options.height_unit:
        raise GridrouteError.at(
            "/height_unit", "invalid-request", "`height_unit` needs `cell_values=heights`."
        )
    if not board.open_cells and options.cell_values is None:
        raise unreadable(
            "The raster has no open cell, since 1 is a wall and no-data is solid. If 1 is open, set "
            "`cell_values=walkable`. If no-data is, name its value in `legend`."
        )
    return board.placed(placement, crs)


@np.errstate(over="ignore", invalid="ignore")
def _values(raster: Raster, palette: Palette) -> tuple[Array, Array]:
    """The numbers with scale and offset applied, and which cells are solid."""
    numbers, no_data = raster.numbers, raster.no_data
    reserve(3 * numbers.size)
    slack = 0.0
    if numbers.dtype.kind == "f" and math.isfinite(no_data):
        slack = abs(no_data) * (HUGE_TOLERANCE if abs(no_data) > HUGE else FLOAT_TOLERANCE)
    is_no_data = (numbers >= np.float64(no_data - slack)) & (numbers <= np.float64(no_data + slack))
    is_solid = np.isnan(numbers) if raster.is_masked is None else np.isnan(numbers) | raster.is_masked
    if (raster.scale, raster.offset) != (1, 0) or no_data in palette.numbers:
        reserve(8 * numbers.size)
        numbers = numbers * np.float64(raster.scale)
        numbers += raster.offset
    if no_data in palette.numbers:
        numbers[is_no_data] = no_data
        return numbers, is_solid
    return numbers, is_solid | is_no_data


def _height_unit(raster: Raster, chosen: str | None) -> float:
    """In metres."""
    stated = chosen or raster.unit or (raster.crs.to_dict().get("vunits") if raster.crs else None)
    if stated:
        for name, spellings in _UNIT_SPELLINGS.items():
            if re.fullmatch(spellings, stated.strip().lower()):
                return HEIGHT_UNITS[name]
        doubt = f"gives its numbers the unit {quoted(stated)}, which is no known unit of height"
    elif raster.crs and not raster.crs.is_geographic and raster.crs.units_factor[1] != 1:
        doubt = f"measures the ground by the {raster.crs.units_factor[0]}, and names no unit for its heights"
    else:
        return 1.0
    raise unreadable(f"The raster {doubt}. Set `height_unit` to one of: {', '.join(HEIGHT_UNITS)}.")


def _check_not_negative(numbers: Array, is_solid: Array, palette: Palette) -> None:
    """In a raster a negative number may be real, as land below the sea is, or a no-data value gone astray."""
    is_unexplained = (numbers < 0) & ~is_solid
    if is_unexplained.any():
        is_unexplained &= ~np.isin(numbers, list(palette.numbers))
    if is_unexplained.any():
        row, col = divmod(int(is_unexplained.argmax()), numbers.shape[1])
        number = repr(float(numbers[row, col])).removesuffix(".0")
        raise BadCellError(
            f"{number} is negative, and so no weight. If it marks a wall, give `legend` "
            f'{{"{number}": "wall"}}. If it is a measurement, turn the raster into costs first.'
        ).at(row, col)


def _placement(raster: Raster, crs: str | None) -> Placement | None:
    """In metres. Refuses a raster whose cells are not squares on the ground."""
    if raster.transform is None:
        return None
    if raster.crs and raster.crs.is_geographic:
        raise _not_square("it is in degrees")
    metres = raster.crs.units_factor[1] if raster.crs else 1.0
    a, b, c, d, e, f = (metres * each for each in raster.transform)
    (rows, cols), width, height = raster.numbers.shape, math.hypot(a, d), math.hypot(b, e)
    # Weighted so that points drift as little as they can along either side.
    side = width + (height - width) * rows / (rows + cols)
    origin = c, f, math.atan2(d, a) + 0.0
    if not all(map(math.isfinite, (side, *origin))) or a * e - b * d <= 0:
        raise unreadable(
            "The raster's cell size or corner is missing, or its rows run from south to north. Save it with "
            "north up, or place it yourself with `resolution` and `origin`."
        )
    if not math.isclose(width, height, rel_tol=SQUARE_TOLERANCE):
        raise _not_square(f"its cells are {width:.6g} wide and {height:.6g} high")
    if abs(a * b + d * e) > SQUARE_TOLERANCE * width * height:
        raise _not_square("its cells are sheared")
    # Only for a listed system: any other may name files, which a transformation would open.
    if crs and crs.startswith("EPSG:") and raster.crs.is_projected:
        for ground in _ground_sides(crs, raster.transform, rows / 2, cols / 2):
            if not math.isclose(ground, side, rel_tol=STRETCH_TOLERANCE):
                raise _not_square(f"a cell of {side:.6g} m in {crs} is {ground:.6g} m on the ground")
    return Placement(side, origin)


def _ground_sides(crs: str, transform: Transform, up: float, col: float) -> list[float]:
    """The true width and height of one cell, in metres."""
    a, b, c, d, e, f = transform
    x, y = a * col + b * up + c, d * col + e * up + f
    with refusing_damage("raster's position"):
        xs, ys = [x, x + a, x + b], [y, y + d, y + e]
        found = import_rasterio(crs).warp.transform(crs, _EARTH_CENTRED, xs, ys, [0, 0, 0])
    corner, *ends = zip(*found, strict=True)
    return [math.dist(corner, end) for end in ends]


def _not_square(reason: str) -> GridrouteError:
    detail = (
        f"A step across the raster has no one distance, since {reason}. Warp it to square cells in a local "
        "projection, such as UTM, or set `resolution` to take its cells as squares of that side."
    )
    return GridrouteError.at("/board", "invalid-request", detail)
