"""Pictures, one pixel a cell."""

import re
import struct
import zlib
from io import BytesIO
from typing import Any

import numpy as np
from PIL import Image, ImageChops, ImageFile, ImageOps, UnidentifiedImageError

from gridroute.formats.foreign import check_signature
from gridroute.formats.options import ReadOptions
from gridroute.formats.reading import Reading
from gridroute.formats.refusals import check_size, refusing_damage, unreadable
from gridroute.model.bands import bands
from gridroute.model.board import Board
from gridroute.model.budget import checkpoint, reserve
from gridroute.model.cells import KIND_NAMES, OPEN, WALL, Array
from gridroute.model.errors import GridrouteError
from gridroute.model.limits import Limits

DEFAULT_THRESHOLD, HALF_OPAQUE = 128, 128
UNMAPPED_GREY = 205  # in a robot's map
# Greys that differ by no more than this are one tone, as in a JPEG of a bare floor.
NOISE = 32
# Pillow's other decoders are kept away from what callers send.
DECODERS = ("PNG", "PPM", "BMP", "JPEG")
BYTES_PER_GREY_PIXEL, BYTES_PER_COLOUR_PIXEL = 10, 12
# A colour is strong if its greatest and least channels are this far apart.
STRONG_CHROMA = 96
PACKED_PIECE_BYTES = 1 << 13  # it may unpack to a thousand times as much
_PNG_CHANNELS = {0: 1, 2: 3, 3: 1, 4: 2, 6: 4}  # by colour type

# Each pixel's grey from 0 to 255; its alpha, if any; and, if there are colours, whether its own is strong.
Pixels = tuple[Array, Array | None, Array | None]


def read_image(data: bytes, options: ReadOptions, limits: Limits) -> Reading:
    grey, alpha, is_strong_colour = read_pixels(data, limits, turn_upright=True)
    is_dark = grey < (DEFAULT_THRESHOLD if options.threshold is None else options.threshold)
    kinds = (~is_dark if options.invert else is_dark).view(np.uint8)
    is_opaque = np.ones(kinds.shape, np.bool_) if alpha is None else alpha >= HALF_OPAQUE
    if _is_robots_map(grey):
        kinds[grey == UNMAPPED_GREY] = KIND_NAMES.index(options.unknown or "solid")
    kinds[~is_opaque] = KIND_NAMES.index(options.transparent or "solid")
    checkpoint()
    if options.transparent is None and not is_opaque.all():
        _check_transparency(kinds, is_opaque)
    if options.threshold is None:
        _check_contrast(kinds, grey[is_opaque])
    checkpoint()
    if options.threshold is None and is_strong_colour is not None:
        _check_colours(grey[is_strong_colour & is_opaque & (kinds == WALL)], options)
    return Reading(Board(kinds), "image")


def _is_robots_map(grey: Array) -> bool:
    """ROS's map saver writes only 0, 205 and 254. An editor's eraser adds 255."""
    is_unmapped = grey == UNMAPPED_GREY
    return bool(
        is_unmapped.any() and (grey == 254).any() and (is_unmapped | (grey == 0) | (grey >= 254)).all()
    )


def _check_transparency(kinds: Array, is_opaque: Array) -> None:
    """Transparent pixels are taken to lie outside the map only if the rest is a map by itself."""
    if np.count_nonzero(~is_opaque) > np.count_nonzero(kinds == OPEN) or WALL not in kinds:
        raise unreadable(
            "The picture's transparent pixels could be its floor, its walls or outside it. Set "
            "`transparent=open`, `transparent=wall` or `transparent=solid`."
        )


def _check_contrast(kinds: Array, greys: Array) -> None:
    darkest, lightest = int(greys.min(initial=255)), int(greys.max(initial=0))
    if greys.size and (OPEN not in kinds or (lightest - darkest > NOISE and (kinds == OPEN).all())):
        advice = f"Set `threshold={(darkest + lightest + 1) // 2}`, and `invert=true` if light is a wall."
        if darkest == lightest:
            advice = "If it is a mask of small numbers, save it with 8 bits a pixel, or as .npy."
        raise unreadable(f"The greys, {darkest} to {lightest}, lie on one side of the threshold. {advice}")


def _check_colours(greys: Array, options: ReadOptions) -> None:
    """`greys` are those of the walls that have a strong colour."""
    if greys.size:
        threshold = min(int(greys.max()) + 1, 255) if options.invert else int(greys.min())
        raise unreadable(
            f"Pixels of a strong colour, {greys.size:,} of them, could be walls or mark an end or a route. "
            f"Set `threshold={DEFAULT_THRESHOLD}` for walls, or `threshold={threshold}` to make them open."
        )


def read_pixels(data: bytes, limits: Limits, *, turn_upright: bool) -> Pixels:
    """`turn_upright` applies a photo's EXIF rotation."""
    check_signature(data)
    with refusing_damage("picture"):
        with _opened(data, limits) as picture:
            check_size(picture.height, picture.width, limits)
            is_grey = picture.mode in ("1", "L") and not picture.has_transparency_data
            pixel_bytes = BYTES_PER_GREY_PIXEL if is_grey else BYTES_PER_COLOUR_PIXEL
            reserve(picture.height * picture.width * pixel_bytes)
            if picture.format == "PNG":
                picture.verify()  # decoding alone skips the checksums
                _check_all_rows_are_there(data, limits)
        with _opened(data, limits) as picture:
            picture.decodermaxblock = PACKED_PIECE_BYTES
            picture.load()
            checkpoint()
            # A camera's JPEG may hold a preview as a second frame.
            if picture.format != "MPO" and getattr(picture, "is_animated", False):
                raise unreadable("The picture has several frames. Save the one that you want alone.")
            if turn_upright:
                ImageOps.exif_transpose(picture, in_place=True)
            return _in_bands(picture)


class _CheckedFile(BytesIO):
    """Pillow reads as it decodes, which lets a deadline stop it."""

    def read(self, size: int | None = -1) -> bytes:
        checkpoint()
        return super().read(size)


def _opened(data: bytes, limits: Limits) -> ImageFile.ImageFile:
    try:
        return Image.open(_CheckedFile(data), formats=DECODERS)
    except UnidentifiedImageError:
        raise unreadable("The file is no PNG, PGM, BMP or JPEG picture, or is damaged.") from None
    except (Image.DecompressionBombError, Image.DecompressionBombWarning) as error:
        cells = int(re.findall(r"\d+", str(error))[0])  # Pillow gives the size nowhere but in its message
        limits.check("max_cells", cells, "cells", "/board")
        detail = f"Too many cells: {cells:,}, and Pillow opens no picture of over {Image.MAX_IMAGE_PIXELS:,}."
        raise GridrouteError.at("/board", "too-large", detail) from None


def _check_all_rows_are_there(png: bytes, limits: Limits) -> None:
    """Pillow paints the missing rows of a PNG black, which would read as walls."""
    width, height, depth, colour = struct.unpack_from(">IIBB", png, 16)
    check_size(height, width, limits)
    missing = height * (1 + (width * depth * _PNG_CHANNELS[colour] + 7) // 8)
    stream, offset = zlib.decompressobj(), 8
    while missing > 0 and offset < len(png):
        checkpoint()
        length, kind = struct.unpack_from(">I4s", png, offset)
        packed = memoryview(png)[offset + 8 : offset + 8 + length] if kind == b"IDAT" else b""
        for start in range(0, len(packed), PACKED_PIECE_BYTES):
            checkpoint()
            if missing > 0:
                missing -= len(stream.decompress(packed[start : start + PACKED_PIECE_BYTES], missing))
        offset += length + 12
    if missing > 0:
        raise ValueError("its last rows are missing")


def _in_bands(picture: Image.Image) -> Pixels:
    """`_channels_of`, whose working copies are then those of a band and not of the whole."""
    shape = picture.height, picture.width
    wholes: list[Any] = []
    for rows, cols in bands(shape):
        parts = _channels_of(picture.crop((cols.start, rows.start, cols.stop, rows.stop)))
        wholes = wholes or [None if part is None else np.empty(shape, part.dtype) for part in parts]
        for whole, part in zip(wholes, parts, strict=True):
            if whole is not None:
                whole[rows, cols] = part
    return wholes[0], wholes[1], wholes[2]


def _channels_of(picture: Image.Image) -> Pixels:
    if picture.mode == "F":
        raise unreadable("The file holds numbers, not greys. Save it as a GeoTIFF or .npy.")
    if picture.mode.startswith("I"):  # 16 bits a pixel, which Pillow would clip and not scale
        deep = np.asarray(picture)
        grey = ((deep.astype(np.uint32) + 128) // 257).astype(np.uint8)
        clear = picture.info.get("transparency")
        return grey, None if clear is None else (deep != clear) * np.uint8(255), None
    alpha = None
    if picture.has_transparency_data:
        picture = picture.convert("RGBA")
        alpha = np.asarray(picture.getchannel("A"))
    grey = np.asarray(picture.convert("L"))
    if picture.mode in ("1", "L"):
        return grey, alpha, None
    red, green, blue = (picture if picture.mode.startswith("RGB") else picture.convert("RGB")).split()[:3]
    most = ImageChops.lighter(ImageChops.lighter(red, green), blue)
    least = ImageChops.darker(ImageChops.darker(red, green), blue)
    return grey, alpha, np.asarray(ImageChops.subtract(most, least)) >= STRONG_CHROMA
