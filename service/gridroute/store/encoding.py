"""Boards as stored bytes. Later releases must still read what this writes, and give it the same id.

Format 1 is a little-endian uint16, the version, and then one zstd frame that holds, in this order:
the header; the placement, if any (four float64); the start marks and the goal marks (two uint32 each);
one byte a cell, row by row (0 open, 1 wall, 2 solid); the weights, if any (uint8 or float64 a cell).
The id is the first half of the SHA-256 of the frame's content.

Format 2 is only for a board that has exits or terrain, so any other keeps its bytes and its id. Its content
goes on with: a second header; the names of terrain, sorted, in UTF-8 and separated by line feeds; the exits,
if any (a byte a cell, with bit 0 for N and on clockwise); the terrain, if any (a byte a cell, 0 for none and
else 1 + the name's position).

Format 3 is only for a board that has one of _FIELDS, heights, a "transform" (its placement's six numbers, and
their unit) or a "distortion" (its nodes). It is format 2, and then: a uint32, the
length of a JSON object with sorted keys; that object, which holds the fields that the board has and, under
"planes", the names of the planes that it has; those planes, in that order (float64 a cell). The one plane
is "heights", with NaN for a cell that has none.
"""

import hashlib
import struct
from collections.abc import Iterator
from itertools import chain
from typing import Any, NamedTuple

import numpy as np
import orjson
import zstandard

from gridroute.model.board import Board
from gridroute.model.budget import checkpoint, reserve
from gridroute.model.cells import Array, Point
from gridroute.model.placement import Placement
from gridroute.model.terrain import Terrain
from gridroute.store.refusals import UnreadableError, damaged, too_new

BOARD_FORMAT = 3
BLOCK_BYTES = 256 * 1024
HEAD_BYTES = 32  # enough for the version and the header of the zstd frame

_VERSION = struct.Struct("<H")
# rows, cols, start marks, goal marks, bytes per weight (0 if there are none), whether it is placed
_HEADER = struct.Struct("<IIIIB?")
# whether there are exits, bytes of the names of terrain (0 if there is none)
_SECOND_HEADER = struct.Struct("<?I")
_WEIGHT_TYPES = {1: "u1", 8: "<f8"}
_LENGTH = struct.Struct("<I")
# What a board may have besides. Each is a keyword of Board, and an attribute that may be None.
_FIELDS = ("crs", "max_breaks")  # values that JSON can hold


class EncodedBoard(NamedTuple):
    board_id: str
    blob: bytes


def _compressor() -> zstandard.ZstdCompressor:
    return zstandard.ZstdCompressor(level=1, write_checksum=True)


def pack(content: bytes | memoryview) -> bytes:
    return _compressor().compress(content)


def unpack(packed: bytes, what: str) -> bytes:
    """`what` is "board" or "job", for the refusal if the bytes are damaged."""
    try:
        return zstandard.decompress(packed)
    except zstandard.ZstdError:
        raise damaged(what) from None


def unpack_in_blocks(packed: bytes, what: str) -> Iterator[bytes]:
    try:
        yield from zstandard.ZstdDecompressor().read_to_iter(packed, write_size=BLOCK_BYTES)
    except zstandard.ZstdError:
        raise damaged(what) from None


def unpacked_size(head: bytes) -> int:
    """From the first bytes of what `pack` gave. 0 if they are damaged, which unpacking then reports."""
    try:
        return max(0, zstandard.frame_content_size(head))
    except zstandard.ZstdError:
        return 0


def _floats(values: object) -> bytes:
    # Adding zero turns -0.0 into 0.0, so that equal boards get equal ids.
    return (np.asarray(values, np.float64) + 0.0).astype("<f8", copy=False).tobytes()


def _in_blocks(plane: Array) -> Iterator[bytes]:
    """A few rows at a time, so that a large board is never copied whole."""
    step = max(1, BLOCK_BYTES // plane[0].nbytes)
    for first in range(0, len(plane), step):
        rows = plane[first : first + step]
        yield rows.tobytes() if rows.itemsize == 1 else _floats(rows)


def _first_parts(board: Board) -> Iterator[bytes | Array]:
    weights, placement = board.weights, board.placement
    weight_size = 0 if weights is None else weights.itemsize
    mark_counts = len(board.start_marks), len(board.goal_marks)
    yield _HEADER.pack(board.rows, board.cols, *mark_counts, weight_size, placement is not None)
    if placement is not None:
        yield _floats([placement.resolution, *placement.origin])
    yield np.array(board.start_marks + board.goal_marks, "<u4").tobytes()
    yield board.kinds
    if weights is not None:
        yield weights


def _second_parts(board: Board) -> Iterator[bytes | Array]:
    names = "\n".join(board.terrain_counts).encode()
    yield _SECOND_HEADER.pack(board.exits is not None, len(names)) + names
    if board.exits is not None:
        yield board.exits
    if board.terrain is not None:
        yield board.terrain.numbers


def _third_parts(board: Board) -> list[bytes | Array]:
    """Empty for a board that needs none."""
    header = {name: value for name in _FIELDS if (value := getattr(board, name)) is not None}
    if board.placement and board.placement.transform:
        header["transform"] = [board.placement.transform, board.placement.unit]
    if board.distortion:
        header["distortion"] = (board.distortion.nodes + 0.0).tolist()
    planes = {"heights": board.heights.plane} if board.heights else {}
    if planes:
        header["planes"] = list(planes)
    text = orjson.dumps(header, option=orjson.OPT_SORT_KEYS)
    return [_LENGTH.pack(len(text)) + text, *planes.values()] if header else []


def encode_board(board: Board) -> EncodedBoard:
    """In the oldest format that can hold the board, so that its id is the same in every release."""
    third = _third_parts(board)
    version = 3 if third else 1 if board.exits is None and board.terrain is None else 2
    parts = [*_first_parts(board), *(_second_parts(board) if version > 1 else ()), *third]
    size = sum(len(part) if isinstance(part, bytes) else part.nbytes for part in parts)
    digest, packer = hashlib.sha256(), _compressor().compressobj(size)
    packed = [_VERSION.pack(version)]
    for piece in chain.from_iterable(
        [part] if isinstance(part, bytes) else _in_blocks(part) for part in parts
    ):
        checkpoint()
        digest.update(piece)
        packed.append(packer.compress(piece))
        reserve(2 * len(packed[-1]))  # once here, and once in the blob
    return EncodedBoard(digest.hexdigest()[:32], b"".join([*packed, packer.flush()]))


def decoding_bytes(head: bytes) -> int:
    """From a blob's first HEAD_BYTES: room for the blob, its content, the board's arrays and a spare copy."""
    return 4 * unpacked_size(head[_VERSION.size :])


def decode_board(blob: bytes, what: str = "board") -> Board:
    """`what` is "job" for a job's own copy of its board."""
    version = int.from_bytes(blob[: _VERSION.size], "little")
    if version > BOARD_FORMAT:
        raise UnreadableError("storage-unavailable", too_new("This stored board", version, BOARD_FORMAT))
    content = unpack(blob[_VERSION.size :], what)
    rows, cols, starts, goals, weight_size, is_placed = _HEADER.unpack_from(content)
    offset = _HEADER.size

    def take(dtype: str, height: int, width: int) -> Array:
        nonlocal offset
        array = np.frombuffer(content, dtype, height * width, offset)
        offset += array.nbytes
        return array.reshape(height, width)

    placement = None
    if is_placed:
        resolution, x, y, yaw = take("<f8", 1, 4)[0].tolist()
        placement = Placement(resolution, (x, y, yaw))
    marks: list[Point] = [(row, col) for row, col in take("<u4", starts + goals, 2).tolist()]
    kinds = take("u1", rows, cols)
    weights = take(_WEIGHT_TYPES[weight_size], rows, cols) if weight_size else None
    exits, terrain = None, None
    # Told by the content, which has a checksum, and not by the version, which has none.
    if offset < len(content):
        has_exits, name_bytes = _SECOND_HEADER.unpack(take("u1", 1, _SECOND_HEADER.size).tobytes())
        names = take("u1", 1, name_bytes).tobytes().decode().split("\n")
        exits = take("u1", rows, cols) if has_exits else None
        terrain = Terrain.of(take("u1", rows, cols), [None, *names]) if name_bytes else None
    more: dict[str, Any] = {}
    if offset < len(content):
        (length,) = _LENGTH.unpack(take("u1", 1, _LENGTH.size).tobytes())
        more = orjson.loads(take("u1", 1, length).tobytes())
        if placement and "transform" in more:
            transform, unit = more.pop("transform")
            placement = placement._replace(transform=tuple(transform), unit=unit)
        for name in more.pop("planes", ()):
            more[name] = take("<f8", rows, cols)
    return Board(kinds, weights, marks[:starts], marks[starts:], placement, exits, terrain, **more)
