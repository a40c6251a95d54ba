"""A caller's cells or map file, read as the service reads a body or an upload."""

import os
from collections.abc import Mapping
from io import BufferedReader, BytesIO, FileIO
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np

from gridroute.formats.files import File, Reading, ReadOptions
from gridroute.formats.inline import read_inline
from gridroute.formats.options import OPTIONS
from gridroute.formats.placing import with_placement
from gridroute.formats.sidecars import path_of
from gridroute.model.budget import checkpoint, reserve
from gridroute.model.errors import GridrouteError, did_you_mean, quoted
from gridroute.model.limits import Limits
from gridroute.schemas.base import declared_fields
from gridroute.schemas.files import load_board_body, read_upload
from gridroute.schemas.requests import BoardBodySchema

Source = str | os.PathLike[str] | BinaryIO

PIECE_BYTES = 1 << 20
_HOW_TO_READ = [name for name in declared_fields(BoardBodySchema) if name != "board"]


def _given(keywords: Mapping[str, Any], names: list[str]) -> dict[str, Any]:
    for name in keywords:
        if name not in names:
            hint = did_you_mean(name, names) or f" The options are: {', '.join(names)}."
            raise GridrouteError.at(f"/{name}", "invalid-request", f"Unknown option {quoted(name)}.{hint}")
    return {name: value for name, value in keywords.items() if value is not None}


def as_cells(cells: object) -> object:
    """Whatever offers itself as an array, such as a DataFrame, becomes one."""
    if isinstance(cells, np.ndarray | list | str):
        return cells
    if isinstance(cells, os.PathLike):
        raise GridrouteError.at("/board", "invalid-request", "This is a path. Read it with Board.open.")
    return np.asarray(cells) if hasattr(cells, "__array__") else cells


def read_cells(cells: object, keywords: Mapping[str, Any], limits: Limits) -> Reading:
    given = load_board_body(_given(keywords, _HOW_TO_READ), limits)
    reading = read_inline(as_cells(cells), given.get("cell_values"), given.get("legend"), limits)
    reading = reading._replace(board=reading.board.with_heights(given.get("heights")))
    return with_placement(reading, given.get("resolution"), given.get("origin"))


def read_file(source: Source, keywords: Mapping[str, Any], limits: Limits) -> Reading:
    """The files that a map names are looked for from its folder; a stream's is the working directory."""
    options = _given(keywords, list(OPTIONS))
    options |= load_board_body(
        {name: options.get(name) for name in ("legend", "resolution", "origin")}, limits
    )
    if isinstance(source, str | os.PathLike):
        path = Path(source)
        file, folder = File(path.name, _read(path, limits)), path.parent
    else:
        file, folder = File("", read_within_limit(source, limits)), Path()

    def fetch(name: str) -> bytes | None:
        # Maps get moved, so where the path in one leads nowhere, its last part is tried beside the map.
        named = path_of(name)
        found = next(filter(_is_file, (folder / named, folder / named.name)), None)
        return None if found is None else _read(found, limits)

    return read_upload([file], ReadOptions(**options), limits, fetch)


def _is_file(path: Path) -> bool:
    try:
        return path.is_file()
    except (OSError, ValueError):
        return False


def _read(path: Path, limits: Limits) -> bytes:
    with path.open("rb") as stream:
        return read_within_limit(stream, limits)


def read_within_limit(stream: BinaryIO, limits: Limits) -> bytes:
    if not hasattr(stream, "read") or not isinstance(stream.read(0), bytes):
        raise TypeError("Give a path, or a file that is open in binary mode. Board() takes cells and text.")
    if isinstance(stream, BufferedReader) and isinstance(stream.raw, FileIO):  # the size of a pipe is 0
        limits.check("max_body_bytes", os.fstat(stream.fileno()).st_size, "bytes in the file")
    data = BytesIO()
    while piece := stream.read(PIECE_BYTES):
        checkpoint()
        reserve(data.write(piece))
        limits.check("max_body_bytes", data.tell(), "bytes in the file", so_far=True)
    return data.getvalue()
