"""What GIS rasters share: cells with no data, and a place in the world."""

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
from gridroute.model.distortion import Distortion
from gridroute.model.earth import cell_shapes, import_rasterio, shapes_of
from gridroute.model.errors import GridrouteError, quoted
from gridroute.model.limits import Limits
from gridroute.model.placement import Placement

# A no-data value is often a double in the header and a float in the cells. The ends of a float's range are
# usual ones, and are written with as few as 6 digits.
FLOAT_TOLERANCE, HUGE, HUGE_TOLERANCE = 2**-23, 1e30, 1e-5
LEAST_LIKELY_METRES = 0.01  # as a cell's side. In degrees, the coarsest common height models have 0.0083
SQUARE_TOLERANCE, STRETCH_TOLERANCE = 0.005, 0.01
# Along each side of a raster: the places at which its cells are measured, at first and if they are distorted.
FEW_NODES, MAX_NODES = 9, 65
_NAMES_A_FILE = re.compile(r"(?i)(grids|init|file|model)\s*+=(?!@null )|PROJ4_GRIDS|PARAMETERFILE|GEOIDMODEL")
# A band's unit is free text.
_UNIT_SPELLINGS = {
    "m": r"(m|met(er|re)s?)( ?a\.?s\.?l\.?| above .*)?",
    "cm": r"cm|centimet(er|re)s?",
    "ft": r"(international )?(ft|foot|feet)",
    "us-ft": r"us[-_ ]?(survey[_ ])?(ft|foot|feet)|(ft|foot|feet)[_ ]?us",
}

Transform = tuple[float, ...]  # see Placement


class Raster(NamedTuple):
    numbers: Array  # as they are stored
    no_data: float
    transform: Transform | None
    crs: Any = None  # rasterio's CRS
    is_masked: Array | None = None
    scale: float = 1.0
    offset: float = 0.0
    unit: str | None = None  # of the numbers
    bottom: float | None = None  # the y of its bottom edge, if the file gives that and not the top


def check_names_no_path(crs: str) -> None:
    """PROJ opens the grid files that a system names as soon as it reads it. A bare name is one of its own."""
    if (named := _NAMES_A_FILE.search(crs)) and re.search(r"[/\\]", crs[named.end() :]):
        raise unreadable(
            "The raster's coordinate reference system names a file by its path, which is never opened. Save "
            "it with a system that names none, such as an EPSG code."
        )


def crs_of(prj: bytes | None) -> Any:
    if prj is None:
        return None
    rasterio = import_rasterio("Reading a raster's .prj file")
    with refusing_damage(".prj file"), rasterio.Env():
        check_names_no_path(wkt := decode(prj))
        return rasterio.CRS.from_wkt(wkt)


def read_raster(raster: Raster, options: ReadOptions, limits: Limits) -> Board:
    """Cells that are masked, NaN or no-data are solid, unless the legend names the no-data value."""
    crs = raster.crs.to_string() if raster.crs else None
    try:
        placement, distortion = _placed(raster, crs)
    except GridrouteError:
        if options.resolution is None:  # which replaces the raster's own
            raise
        placement = crs = distortion = None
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
    return board.placed(placement, crs, distortion)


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


def _may_be_in_degrees(transform: Transform) -> bool:
    a, _, x, d, _, y = transform
    return math.hypot(a, d) < LEAST_LIKELY_METRES and abs(x) <= 360 and abs(y) <= 91


def _placed(raster: Raster, crs: str | None) -> tuple[Placement | None, Distortion | None]:
    """In metres if the cells are squares on the ground, and otherwise in the raster's own coordinates."""
    if raster.transform is None:
        return None, None
    (a, b, _, d, e, _), (rows, cols) = raster.transform, raster.numbers.shape
    if not all(map(math.isfinite, raster.transform)) or a * e == b * d:
        raise _misplaced("its cell size or its corner is missing")
    if not raster.crs and _may_be_in_degrees(raster.transform):
        raise unreadable(
            "The raster has no coordinate reference system, and its tiny cells may well be in degrees. Send "
            "its .prj file too or, if they are in metres, set `resolution` and `origin`."
        )
    is_in_degrees = bool(raster.crs and raster.crs.is_geographic)
    metres = raster.crs.units_factor[1] if raster.crs and not is_in_degrees else 1.0
    placement = Placement.of_raster(raster.transform, rows, metres)
    placement.check()
    nodes = shapes_of(metres * np.array([[[b, e]]]), metres * np.array([[[a, d]]]))
    height, width, cosine = nodes[0, 0]
    is_square = math.isclose(width, height, rel_tol=SQUARE_TOLERANCE) and abs(cosine) <= SQUARE_TOLERANCE
    is_even = is_square and not is_in_degrees
    if crs and (is_in_degrees or raster.crs.is_projected):
        nodes = cell_shapes(crs, raster.transform, (rows, cols), FEW_NODES)
        is_even &= np.allclose(nodes / [*[placement.resolution] * 2, 1], [1, 1, 0], 0, STRETCH_TOLERANCE)
        if not is_even:
            nodes = _checked(cell_shapes(crs, raster.transform, (rows, cols), MAX_NODES))
    if not is_even:
        return Placement.of_raster(raster.transform, rows, 1.0), Distortion(nodes, rows, cols)
    if raster.bottom is not None:  # going by way of the top would round it, and so change the board's id
        placement = placement._replace(
            origin=(placement.origin[0], metres * raster.bottom, placement.origin[2])
        )
    is_plain = crs is None and (a, b) == (-e, d)  # then the resolution and the origin say it all
    return Placement(*placement[:2]) if is_plain else placement, None


def _checked(nodes: Array) -> Array:
    """Refuses nodes that cannot be interpolated. Keeps only one along an axis on which they are alike."""
    if not np.isfinite(nodes).all():
        raise _misplaced("its coordinate reference system puts some of its cells off the globe")
    for axis in (0, 1):
        along = nodes.swapaxes(0, axis)
        # Midway between nodes, a straight line misses a smooth curve by an eighth of its second difference.
        misses = np.abs(np.diff(along[..., :2], 2, axis=0)) / 8 / along[1:-1, :, :2]
        if len(along) == MAX_NODES and misses.max() > STRETCH_TOLERANCE / 2:
            raise _misplaced("its projection distorts it too unevenly for distances to be true")
        if np.allclose(along, along[:1], rtol=1e-6, atol=1e-6):
            nodes = nodes.take([0], axis)
    return nodes.astype(np.float32)  # which hides most of the rounding that differs between machines


def _misplaced(reason: str) -> GridrouteError:
    return unreadable(
        f"The raster cannot be placed, since {reason}. Clip it or warp it, or set `resolution` to take its "
        "cells as squares of that side."
    )
