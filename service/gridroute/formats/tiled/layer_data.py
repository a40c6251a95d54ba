"""Unpacks a layer's tile numbers, and never more of them than the map has cells."""

import base64
import zlib
from collections.abc import Iterator
from contextlib import suppress

import numpy as np
import orjson
import zstandard

from gridroute.formats.tiled.document import Layer, Node, TiledMap, children, damaged, pair, size_of
from gridroute.model.budget import checkpoint, holding
from gridroute.model.cells import Array
from gridroute.model.errors import quoted

BAND_CELLS = 1 << 18
BYTES_PER_TILE = 4
BYTES_PER_LISTED_TILE = 64
PACKED_PIECE_BYTES = 1 << 13
_ZLIB_OR_GZIP = zlib.MAX_WBITS | 32


def chunks_of(layer: Layer, tiled: TiledMap) -> list[Node]:
    """A layer that has its data in one piece is one chunk."""
    data = layer.node.get("data")
    if not layer.has_tiles or (tiled.is_infinite and not (data.strip() if isinstance(data, str) else data)):
        return children(layer.node, "chunks")
    if size_of(layer.node, tiled.size) != tiled.size:
        raise damaged(f"layer {quoted(layer.name)} differs in size from the map")
    return [{"height": tiled.size[0], "width": tiled.size[1], "data": data}]


def bands_of(layer: Layer, tiled: TiledMap) -> Iterator[tuple[int, int, Array]]:
    """The layer's global tile ids, some rows at a time, after the row and column where they start."""
    for chunk in chunks_of(layer, tiled):
        (rows, cols), (left, top) = size_of(chunk), map(int, pair(chunk, "x", "y"))
        try:
            with holding(rows * cols * BYTES_PER_LISTED_TILE * (layer.node.get("encoding") != "base64")):
                gids = _numbers(chunk.get("data"), layer, rows * cols)
            if len(gids) != rows * cols or not len(gids):
                raise ValueError(f"it does not hold {rows:,} x {cols:,} tiles")
        except (ValueError, zlib.error, zstandard.ZstdError) as error:
            raise damaged(f"in layer {quoted(layer.name)}, {error}") from None
        for row in range(0, rows, step := BAND_CELLS // cols + 1):
            checkpoint()
            yield top + row, left, gids.reshape(rows, cols)[row : row + step]


def _numbers(data: object, layer: Layer, count: int) -> Array:
    encoding, compression = layer.node.get("encoding"), layer.node.get("compression")
    if isinstance(data, str) and encoding == "base64":
        packed = base64.b64decode(data.encode().translate(None, b" \t\r\n"), validate=True)
        return np.frombuffer(_unpacked(packed, compression, count * BYTES_PER_TILE), "<u4")
    if isinstance(data, str) and encoding == "csv" and "[" not in data and "{" not in data:
        if data.count(",") > count:
            raise ValueError("there are more tiles than the map holds")
        with suppress(orjson.JSONDecodeError):
            data = orjson.loads(f"[{data.rstrip().removesuffix(',')}]")
    if isinstance(data, list) and set(map(type, data)) <= {int, float}:
        numbers = np.array(data, np.float64)
        gids = numbers.clip(0, 2**32 - 1).astype(np.uint32)
        if (gids == numbers).all():
            return gids
    raise ValueError("the data is neither whole tile numbers nor base64")


def _unpacked(packed: bytes, compression: object, size: int) -> bytes | bytearray:
    """One byte past `size` is enough to show that the layer is too long."""
    unpacked: bytes | bytearray
    if not compression:
        unpacked = packed
    elif compression in ("gzip", "zlib"):
        stream = zlib.decompressobj(_ZLIB_OR_GZIP)
        unpacked = bytearray()
        for start in range(0, len(packed), PACKED_PIECE_BYTES):
            checkpoint()
            if len(unpacked) <= size and not stream.eof:
                unpacked += stream.decompress(
                    packed[start : start + PACKED_PIECE_BYTES], size + 1 - len(unpacked)
                )
        if len(unpacked) <= size and not stream.eof:
            raise ValueError("the compressed data is cut short")
    elif compression == "zstd":
        unpacked = zstandard.ZstdDecompressor().stream_reader(packed).read(size + 1)
    else:
        raise ValueError(f"the compression {quoted(compression)} is none of gzip, zlib and zstd")
    if len(unpacked) != size:
        raise ValueError(
            f"the data unpacks to {'more' if len(unpacked) > size else 'less'} than the map holds"
        )
    return unpacked
