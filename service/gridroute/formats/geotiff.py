"""GeoTIFF: one band of numbers, read by rasterio; and results written over their board.

GDAL can be made to open any path or address. So it gets the TIFF driver alone, and a folder in memory that
holds only the raster, its world file and its .aux.xml. An external mask, which GDAL would open with any
driver, is opened here as a TIFF of its own.
"""

import math
import re
import secrets
import warnings
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager
from typing import Any

import numpy as np
from defusedxml import ElementTree

from gridroute.formats.options import ReadOptions
from gridroute.formats.raster import Raster, Transform, check_names_no_path, crs_of, read_raster
from gridroute.formats.reading import Reading
from gridroute.formats.refusals import check_size, refusing_damage, unreadable
from gridroute.model.bands import bands
from gridroute.model.board import Board
from gridroute.model.budget import checkpoint, reserve
from gridroute.model.cells import Array
from gridroute.model.earth import import_rasterio
from gridroute.model.limits import Limits

# A small raster may still be cut into tiles of a usual size.
USUAL_TILE_CELLS = 1024 * 1024
WRITTEN_TILE_SIDE = 256

_HOLDERS_OF_A_CRS = ("srs", "gcplist", "wkt")  # in an .aux.xml
_EMBEDDED_CRS = re.compile(rb"ESRI PE String[^\0]*+")

_AS_PICTURE = "If it is a picture, save it as PNG."

# A TIFF with no place in the world is a board like any other.
warnings.filterwarnings(
    "ignore", "Dataset has no geotransform|The given matrix is equal to", module="rasterio"
)


def read_geotiff(data: bytes, sidecars: Mapping[str, bytes], options: ReadOptions, limits: Limits) -> Reading:
    """`sidecars` are by their usual suffix."""
    if ".aux.xml" in sidecars:
        with refusing_damage(".aux.xml file"):  # GDAL would pass over it, and its no-data value with it
            elements = ElementTree.fromstring(sidecars[".aux.xml"]).iter()
        for element in elements:
            if element.tag.lower() in _HOLDERS_OF_A_CRS:
                check_names_no_path(" ".join([*element.attrib.values(), *element.itertext()]))
    beside = {"raster.tif.aux.xml": sidecars.get(".aux.xml"), "raster.tfw": sidecars.get(".tfw")}
    with _opened(data, beside, limits) as tiff:
        raster = _raster_of(tiff)
        has_colours = tiff.colorinterp[0].name == "palette"  # as one of black and white has too
    is_plain = raster.transform is None and math.isnan(raster.no_data) and raster.is_masked is None
    has_greys = raster.numbers.dtype == np.uint8 and raster.numbers.max() > 1
    if is_plain and (has_colours or has_greys) and options.cell_values is None and not options.legend:
        raise unreadable(f"The TIFF has colours or greys. {_AS_PICTURE} For numbers, set `cell_values`.")
    if ".tfw" in sidecars and raster.transform is None:
        raise unreadable("The world file (.tfw) must hold six numbers, one to a line.")
    if ".msk" in sidecars:
        with _opened(sidecars[".msk"], {}, limits) as mask:
            if mask.shape != raster.numbers.shape:
                raise unreadable("The .msk file is of another size than its raster.")
            raster = raster._replace(is_masked=_read(mask.read, mask.shape, mask.dtypes[0]) == 0)
    raster = raster._replace(crs=raster.crs or crs_of(sidecars.get(".prj")))
    return Reading(read_raster(raster, options, limits), "geotiff")


@contextmanager
def _opened(data: bytes, beside: Mapping[str, bytes | None], limits: Limits) -> Iterator[Any]:
    for embedded in _EMBEDDED_CRS.finditer(data):
        check_names_no_path(embedded[0].decode("latin-1"))
    rasterio, folder = import_rasterio("Reading a GeoTIFF"), secrets.token_hex(16)
    with refusing_damage("TIFF"), rasterio.Env(GDAL_DISABLE_READDIR_ON_OPEN=False), ExitStack() as stack:
        for name, content in {**beside, "raster.tif": data}.items():
            if content is not None:
                file = stack.enter_context(rasterio.MemoryFile(content, dirname=folder, filename=name))
        tiff = stack.enter_context(file.open(driver="GTiff"))
        # GDAL would open this with any driver, if anything made it look for overviews.
        if tiff.get_tag_item("OVERVIEW_FILE", "OVERVIEWS") is not None:
            raise unreadable("The TIFF names a file of overviews, which is never opened. Save it without.")
        check_size(tiff.height, tiff.width, limits)
        sides = zip(tiff.shape, tiff.block_shapes[0], strict=True)
        padded = math.prod(math.ceil(side / tile) * tile for side, tile in sides)
        if padded > max(4 * limits.max_cells, USUAL_TILE_CELLS):
            raise unreadable("The TIFF's tiles are far larger than its raster. Save it in strips.")
        if [band.name for band in tiff.colorinterp[1:]] not in ([], ["alpha"]):
            raise unreadable(f"The TIFF has {tiff.count:,} bands, and a raster has one band. {_AS_PICTURE}")
        if "complex" in tiff.dtypes[0]:
            raise unreadable("The TIFF's band must hold integers or real numbers.")
        reserve(padded * (2 + 2 * tiff.count * np.dtype(tiff.dtypes[0]).itemsize))  # with GDAL's own copy
        yield tiff


def _raster_of(tiff: Any) -> Raster:
    if tiff.subdatasets:
        raise unreadable("The TIFF has several pages. Save the one that you want alone.")
    transform: Transform | None = None
    if not tiff.transform.is_identity:
        transform = tuple(tiff.transform)[:6]
    elif tiff.gcps[0]:  # tied to the ground, but by no one cell size
        transform = (math.nan,) * 6
    has_mask = "per_dataset" in [flag.name for flag in tiff.mask_flag_enums[0]]
    return Raster(
        _read(tiff.read, tiff.shape, tiff.dtypes[0]),
        math.nan if tiff.nodata is None else tiff.nodata,
        transform,
        tiff.crs,
        _read(tiff.read_masks, tiff.shape, "uint8") == 0 if has_mask else None,
        tiff.scales[0],
        tiff.offsets[0],
        tiff.units[0],
    )


def _read(read: Any, shape: tuple[int, int], dtype: str) -> Array:
    """A few rows at a time, which lets a deadline stop it."""
    whole = np.empty(shape, dtype)
    for rows, cols in bands(shape):
        whole[rows, cols] = read(1, window=((rows.start, rows.stop), (cols.start, cols.stop)))
    return whole


def write_geotiff(board: Board, layers: Mapping[str, Array]) -> bytes:
    """A band of float64 for each named layer, with NaN as no-data. It lies where the board does."""
    rasterio, side = import_rasterio("Writing a GeoTIFF", "/format"), WRITTEN_TILE_SIDE
    profile: dict[str, Any] = {"crs": board.crs, "nodata": math.nan, "compress": "deflate", "zlevel": 1}
    if board.placement:
        profile["transform"] = rasterio.Affine(*board.placement.raster_transform(board.rows))
    if min(board.rows, board.cols) > side:
        profile |= {"tiled": True, "blockxsize": side, "blockysize": side}
    reserve(2 * sum(layer.nbytes for layer in layers.values()))  # the file, and its copy as bytes
    with rasterio.Env(), rasterio.MemoryFile() as file:
        size = board.cols, board.rows, len(layers)
        with file.open("GTiff", *size, dtype="float64", bigtiff="if_safer", **profile) as tiff:
            tiff.descriptions = tuple(layers)
            for top in range(0, board.rows, side):
                checkpoint()
                rows = np.stack([layer[top : top + side] for layer in layers.values()])
                tiff.write(rows, window=((top, top + rows.shape[1]), (0, board.cols)))
        return bytes(file.read())
