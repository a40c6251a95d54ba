"""What PROJ is asked, through rasterio: longitudes and latitudes, and a cell's shape on the ground."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from gridroute.model.cells import Array
from gridroute.model.errors import GridrouteError

EARTH_RADIUS = 6.378e6
PROBE = 0.01  # of a cell: the step by which the ground is measured
LEAST_SIDE, GREATEST_COSINE = 1e-9, 1 - 1e-9  # so that every move has a length, even on a pole

# The parameters of a projection that are words, or lists of numbers, and cannot name a file.
_HARMLESS = ("proj", "o_proj", "ellps", "datum", "units", "pm", "axis", "sweep", "towgs84")


def import_rasterio(purpose: str, pointer: str = "/board") -> Any:
    """It is optional, and slow to import."""
    try:
        import rasterio.warp
    except ImportError as error:
        detail = f"{purpose} needs rasterio ({error}). Install it with: pip install 'gridroute[gis]'"
        raise GridrouteError.at(pointer, "unsupported", detail) from None
    return rasterio


def _transformed(crs: str, target: str, *coordinates: Array) -> Array:
    """A row for each coordinate. They are all NaN if PROJ cannot place every point."""
    rasterio = import_rasterio("A coordinate reference system")
    with rasterio.Env():
        source = rasterio.CRS.from_user_input(crs)
        if not crs.startswith("EPSG:"):  # any other may name grid files, which PROJ would open
            given = source.to_dict()
            kept = {name: value for name, value in given.items() if name in _HARMLESS or _is_number(value)}
            radius = kept.get("a", kept.get("R", EARTH_RADIUS))
            if target == "EPSG:4978" and abs(radius / EARTH_RADIUS - 1) > 0.01:  # the Moon, or a planet
                shape = (f"+{name}={kept[name]}" for name in ("a", "b", "R", "rf") if name in kept)
                target = " ".join(["+proj=geocent", *shape])
            source = kept
        try:
            return np.array(rasterio.warp.transform(source, target, *coordinates))
        except Exception:  # GDAL's errors have no public class
            return np.full(np.shape(coordinates), np.nan)


def _is_number(value: object) -> bool:
    return isinstance(value, int | float)


def longitudes_and_latitudes(crs: str, xs: Array, ys: Array) -> Array:
    """n x 2, in WGS 84, with longitudes from -180 to 180."""
    points = _transformed(crs, "EPSG:4326", xs, ys).T
    if not np.isfinite(points).all():
        detail = (
            "The route has no longitude and latitude, since the board's crs does not put it on the Earth."
        )
        raise GridrouteError.at("/include", "unsupported", detail)
    points[:, 0] -= 360 * np.round(points[:, 0] / 360)
    return points


def shapes_of(down: Array, right: Array) -> Array:
    """As `Distortion.nodes`, from the vectors of a step down and a step to the right, along the last axis."""
    height, width = (np.maximum(np.linalg.norm(side, axis=-1), LEAST_SIDE) for side in (down, right))
    cosine = ((down * right).sum(axis=-1) / (height * width)).clip(-GREATEST_COSINE, GREATEST_COSINE)
    return np.stack([height, width, cosine], axis=-1)


@np.errstate(invalid="ignore", over="ignore")
def cell_shapes(crs: str, transform: Sequence[float], shape: tuple[int, int], max_nodes: int) -> Array:
    """As `Distortion.nodes`, with at most a node for each half cell. NaN where PROJ finds no ground."""
    axes = (np.linspace(0.5, side - 0.5, min(2 * side - 1, max_nodes)) for side in shape)
    row, col = np.meshgrid(*axes, indexing="ij")
    # Toward the middle, since a raster may end on a pole.
    down, right = np.where(row > shape[0] / 2, -PROBE, PROBE), np.where(col > shape[1] / 2, -PROBE, PROBE)
    rows, cols = np.ravel([row, row + down, row]), np.ravel([col, col, col + right])
    a, b, c, d, e, f = transform
    found = _transformed(crs, "EPSG:4978", a * cols + b * rows + c, d * cols + e * rows + f, 0 * rows)
    here, below, beside = found.T.reshape(3, *row.shape, 3)
    return shapes_of((below - here) / down[..., None], (beside - here) / right[..., None])
