"""Reads a board from a map file and its sidecar files."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

from gridroute.formats.ascii_grid import read_ascii_grid
from gridroute.formats.geotiff import read_geotiff
from gridroute.formats.image import read_image
from gridroute.formats.inline import read_inline
from gridroute.formats.npy import read_npy
from gridroute.formats.options import FORMATS, ReadOptions, check_options_apply, check_values
from gridroute.formats.palette import palette_of
from gridroute.formats.placing import with_larger_cells, with_placement
from gridroute.formats.plain_text import read_plain_text
from gridroute.formats.reading import File, Reading
from gridroute.formats.refusals import unreadable
from gridroute.formats.ros import parse_ros, read_ros
from gridroute.formats.sidecars import find_sidecar, missing_file, path_of
from gridroute.formats.sniffing import TILESET, Document
from gridroute.formats.tiled.walls import read_tiled
from gridroute.model.board import Board
from gridroute.model.errors import GridrouteError, quoted
from gridroute.model.limits import Limits

__all__ = ["FORMATS", "File", "ReadOptions", "Reading", "read_files"]

# From a JSON object to its field `board` and those that say how to read it, checked. `board` may be a Board.
LoadBody = Callable[[object], Mapping[str, Any]]
# From a name in a map to that file's content, or None if there is no such file.
Fetch = Callable[[str], bytes | None]

_PICTURES = ("image", "geotiff")
# Tiled's pictures play no part, but people send a map's whole folder.
_SIDECAR_KINDS = {"ros": _PICTURES, "tiled": (TILESET, *_PICTURES)}
_RASTERS = ("geotiff", "ascii-grid")
# The files that lie beside a raster, unnamed by it: each suffix, and the usual one that it stands for.
_RASTER_SIDECARS = {suffix: suffix for suffix in (".aux.xml", ".msk", ".ovr", ".prj", ".tfw")}
_RASTER_SIDECARS |= dict.fromkeys((".tifw", ".tiffw", ".wld"), ".tfw")


def read_files(
    files: Sequence[File],
    options: ReadOptions,
    limits: Limits,
    load_body: LoadBody | None = None,
    fetch: Fetch | None = None,
) -> Reading:
    """`files` holds one map and any that it names, in any order.

    Without `load_body`, JSON must be a bare board. With `fetch`, named files come from there.
    """
    check_values(options)
    limits.check("max_upload_parts", len(files), "files")
    main, others = _sort_out([Document(file, limits, options.symbols()) for file in files], options.format)
    kind = options.format or main.kind
    if kind == TILESET:
        raise missing_file(
            "This is a Tiled tileset or template, which is no board without the map that uses it."
        )
    check_options_apply(options, kind)

    def sidecar(name: str, what: str, all_names: Sequence[str]) -> Document:
        if fetch and (data := fetch(name)) is not None:
            return _not_empty(Document(File(name, data), limits))
        if fetch:
            raise unreadable(f"The {what} {quoted(name, 200)} that the map names is missing beside it.")
        offered = [each for each in others if (each.kind == TILESET) == (kind == "tiled")]
        return find_sidecar(name, offered, what, all_names, main.name)

    if kind == "image":
        reading = read_image(main.data, options, limits)
    elif kind == "geotiff":
        reading = read_geotiff(main.data, _raster_sidecars(main, others, fetch), options, limits)
    elif kind == "ascii-grid":
        reading = read_ascii_grid(main.text, _raster_sidecars(main, others, fetch), options, limits)
    elif kind == "npy":
        reading = read_npy(main.data, palette_of(options.cell_values, options.legend), limits)
    elif kind == "ros":
        ros_map = parse_ros(main.text)
        reading = read_ros(ros_map, sidecar(ros_map.image, "image", [ros_map.image]).data, options, limits)
    elif kind == "tiled":
        reading = read_tiled(main, sidecar, options, limits)
    elif kind == "json":
        reading = _read_json(main.json, options, limits, load_body)
    else:
        reading = read_plain_text(main.text, kind, options, limits)
    reading = with_placement(reading, options.resolution, options.origin)
    return with_larger_cells(reading, int(options.coarsen or 1))


def _sort_out(documents: list[Document], chosen: str | None) -> tuple[Document, list[Document]]:
    """The map, and the files that came with it."""
    if not documents:
        raise unreadable("No file was given.")
    if len(documents) == 1:
        return _not_empty(documents[0]), []
    rest = [each for each in map(_not_empty, documents) if not _sidecar_suffix(each.name)]
    if len(rest) == 1 and (chosen or rest[0].kind) in _RASTERS:
        return rest[0], [each for each in documents if each is not rest[0]]
    for main in documents:
        others = [each for each in documents if each is not main]
        allowed = _SIDECAR_KINDS.get(main.kind, ()) if chosen in (None, main.kind) else ()
        if all(each.kind in allowed for each in others):
            return main, others
    detail = (
        f"These {len(documents)} files are not one board. Several files go together only as a ROS map's YAML "
        "with its image, a Tiled map with its tilesets, or a raster with its .aux.xml, .msk, .prj or .tfw."
    )
    raise GridrouteError.at("/file", "invalid-board", detail)


def _sidecar_suffix(name: str) -> str | None:
    return next((usual for suffix, usual in _RASTER_SIDECARS.items() if name.lower().endswith(suffix)), None)


def _raster_sidecars(raster: Document, others: Sequence[Document], fetch: Fetch | None) -> dict[str, bytes]:
    """By their usual suffixes."""
    found = {_sidecar_suffix(each.name) or "": each.data for each in others}
    if len(found) < len(others):
        raise unreadable("Two of the raster's sidecar files are of one kind. Send only its own.")
    for suffix, usual in _RASTER_SIDECARS.items() if raster.name else ():
        stem = raster.name if suffix in (".aux.xml", ".msk") else path_of(raster.name).stem
        # Overviews play no part, and may be large.
        if fetch and suffix != ".ovr" and (data := fetch(stem + suffix) or fetch(stem + suffix.upper())):
            found.setdefault(usual, data)
    return found


def _not_empty(document: Document) -> Document:
    if not document.data.strip(b"\r\n\xef\xbb\xbf"):
        raise unreadable(f"The file {quoted(document.name, 200) + ' ' if document.name else ''}is empty.")
    return document


def _read_json(value: object, options: ReadOptions, limits: Limits, load_body: LoadBody | None) -> Reading:
    given: Mapping[str, Any] = {"board": value}
    if load_body and isinstance(value, dict):
        given = load_body(value)
    if "board" not in given:
        raise GridrouteError.at("/board", "invalid-request", "The JSON object has no field board.")
    if isinstance(board := given["board"], Board):
        reading = Reading(board, "json")
    else:
        for name in ("cell_values", "legend"):
            if name in given and getattr(options, name) not in (None, given[name]):
                detail = f"`{name}` is given twice, and differently: in the JSON, and as an option."
                raise GridrouteError.at(f"/{name}", "invalid-request", detail)
        cell_values = given.get("cell_values", options.cell_values)
        reading = read_inline(board, cell_values, given.get("legend", options.legend), limits)
    reading = reading._replace(board=reading.board.with_heights(given.get("heights")), format="json")
    return with_placement(reading, given.get("resolution"), given.get("origin"))
