"""Pictures, one pixel a cell."""

import re
import struct
import zlib
from io import BytesIO
from typing import NamedTuple

import numpy as np
from PIL import BmpImagePlugin, ImageFile, ImageOps, JpegImagePlugin, PngImagePlugin, PpmImagePlugin

from gridroute.formats.refusals import check_size, unreadable
from gridroute.model.board import Board
from gridroute.model.cells import SOLID, Array
from gridroute.model.errors import GridrouteError
from gridroute.model.limits import Limits

DEFAULT_THRESHOLD = 128
HALF_OPAQUE = 128
_PNG_CHANNELS = {0: 1, 2: 3, 3: 1, 4: 2, 6: 4}  # by colour type

# Opening a decoder directly keeps all of Pillow's others, and its own limit on pixels, out of the way.
_DECODERS: dict[re.Pattern[bytes], type[ImageFile.ImageFile]] = {
    re.compile(rb"\x89PNG"): PngImagePlugin.PngImageFile,
    re.compile(rb"\xff\xd8\xff"): JpegImagePlugin.JpegImageFile,
    re.compile(rb"BM.{12}.\0\0\0", re.DOTALL): BmpImagePlugin.BmpImageFile,
    re.compile(rb"P[1-6]\s++(?:#|[0-9])"): PpmImagePlugin.PpmImageFile,
}


class Pixels(NamedTuple):
    """Both are rows x cols of 0 to 255. `alpha` is None if the picture has no transparency."""

    grey: Array
    alpha: Array | None


def is_image(data: bytes) -> bool:
    return any(signature.match(data) for signature in _DECODERS)


def read_image(data: bytes, threshold: int | None, invert: bool | None, limits: Limits) -> Board:
    grey, alpha = read_pixels(data, limits)
    is_dark = grey < (DEFAULT_THRESHOLD if threshold is None else threshold)
    kinds = (~is_dark if invert else is_dark).view(np.uint8)
    if alpha is not None:
        kinds[alpha < HALF_OPAQUE] = SOLID
    return Board(kinds)


def read_pixels(data: bytes, limits: Limits) -> Pixels:
    decoder = next((decoder for signature, decoder in _DECODERS.items() if signature.match(data)), None)
    if decoder is None:
        raise unreadable("The file is not a PNG, PGM, BMP or JPEG picture.")
    try:
        with decoder(BytesIO(data)) as picture:
            check_size(picture.height, picture.width, limits)
            if picture.format == "PNG":
                picture.verify()  # decoding alone skips the checksums
                _check_all_rows_are_there(data, limits)
        with decoder(BytesIO(data)) as picture:
            picture.load()
            ImageOps.exif_transpose(picture, in_place=True)
            return _pixels_of(picture)
    except (GridrouteError, MemoryError):
        raise
    except Exception as error:  # Pillow reports damage through many kinds of exception
        raise unreadable(f"The picture is damaged or cut short: {str(error)[:100]}.") from None


def _check_all_rows_are_there(png: bytes, limits: Limits) -> None:
    """Pillow paints the missing rows of a PNG black, which would read as walls."""
    width, height, depth, colour = struct.unpack_from(">IIBB", png, 16)
    check_size(height, width, limits)
    missing = height * (1 + (width * depth * _PNG_CHANNELS[colour] + 7) // 8)
    stream, offset = zlib.decompressobj(), 8
    while missing > 0 and offset < len(png):
        length, kind = struct.unpack_from(">I4s", png, offset)
        if kind == b"IDAT":
            missing -= len(stream.decompress(png[offset + 8 : offset + 8 + length], missing))
        offset += length + 12
    if missing > 0:
        raise ValueError("its last rows are missing")


def _pixels_of(picture: ImageFile.ImageFile) -> Pixels:
    if picture.mode.startswith("I"):  # 16 bits a pixel, which Pillow would clip and not scale
        deep = np.asarray(picture)
        grey = ((deep.astype(np.uint32) + 128) // 257).astype(np.uint8)
        clear = picture.info.get("transparency")
        return Pixels(grey, None if clear is None else (deep != clear) * np.uint8(255))
    if not picture.has_transparency_data:
        return Pixels(np.asarray(picture.convert("L")), None)
    coloured = picture.convert("RGBA")
    return Pixels(np.asarray(coloured.convert("L")), np.asarray(coloured.getchannel("A")))
