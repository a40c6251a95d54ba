"""From a picture's bytes to its greys."""

import struct
import zlib
from io import BytesIO
from typing import Any, NamedTuple

import numpy as np
from PIL import Image, ImageChops, ImageFile, ImageOps, UnidentifiedImageError

from gridroute.formats.foreign import check_signature
from gridroute.formats.refusals import check_size, refusing_damage, unreadable
from gridroute.model.bands import bands
from gridroute.model.budget import checkpoint, reserve
from gridroute.model.cells import Array
from gridroute.model.errors import GridrouteError
from gridroute.model.limits import Limits

# Pillow's other decoders are kept away from what callers send.
DECODERS = ("PNG", "PPM", "BMP", "JPEG")
BYTES_PER_GREY_PIXEL, BYTES_PER_COLOUR_PIXEL = 10, 12
# A colour is strong if its greatest and least channels are this far apart.
STRONG_CHROMA = 96
PACKED_PIECE_BYTES = 1 << 13  # it may unpack to a thousand times as much
_PNG_CHANNELS = {0: 1, 2: 3, 3: 1, 4: 2, 6: 4}  # by colour type


class Pixels(NamedTuple):
    """Each array is rows x cols."""

    grey: Array  # from 0 to 255
    alpha: Array | None  # the same, or None if the picture has no transparency
    is_strong_colour: Array | None  # None if the picture has only greys


def read_pixels(data: bytes, limits: Limits, *, turn_upright: bool) -> Pixels:
    """`turn_upright` applies a photo's EXIF rotation."""
    check_signature(data)
    with refusing_damage("picture"):
        with _opened(data) as picture:
            check_size(picture.height, picture.width, limits)
            is_grey = picture.mode in ("1", "L") and not picture.has_transparency_data
            pixel_bytes = BYTES_PER_GREY_PIXEL if is_grey else BYTES_PER_COLOUR_PIXEL
            reserve(picture.height * picture.width * pixel_bytes)
            if picture.format == "PNG":
                picture.verify()  # decoding alone skips the checksums
                _check_all_rows_are_there(data, limits)
        with _opened(data) as picture:
            picture.decodermaxblock = PACKED_PIECE_BYTES
            picture.load()
            checkpoint()
            # A camera's JPEG may hold a preview as a second frame.
            if picture.format != "MPO" and getattr(picture, "is_animated", False):
                raise unreadable("The picture has several frames. Save the one that you want alone.")
            if turn_upright:
                ImageOps.exif_transpose(picture, in_place=True)
            return Pixels(*_in_bands(picture))


class _CheckedFile(BytesIO):
    """Pillow reads as it decodes, which lets a deadline stop it."""

    def read(self, size: int | None = -1) -> bytes:
        checkpoint()
        return super().read(size)


def _opened(data: bytes) -> ImageFile.ImageFile:
    try:
        return Image.open(_CheckedFile(data), formats=DECODERS)
    except UnidentifiedImageError:
        raise unreadable("The file is no PNG, PGM, BMP or JPEG picture, or is damaged.") from None
    except (Image.DecompressionBombError, Image.DecompressionBombWarning):
        detail = (
            f"Too many cells: the picture has more than {Image.MAX_IMAGE_PIXELS:,} (GRIDROUTE_MAX_CELLS)."
        )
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


def _in_bands(picture: Image.Image) -> tuple[Array, Array | None, Array | None]:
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


def _channels_of(picture: Image.Image) -> tuple[Array, Array | None, Array | None]:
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
