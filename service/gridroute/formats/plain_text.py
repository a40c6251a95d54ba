"""Boards in plain text, which read alike inline and in a file."""

import re
from collections.abc import Sequence

from gridroute.formats.ascii_grid import read_ascii_grid
from gridroute.formats.drawing import dedented, read_drawing
from gridroute.formats.foreign import real_cause
from gridroute.formats.movingai import read_movingai
from gridroute.formats.options import ReadOptions, check_options_apply
from gridroute.formats.palette import palette_of
from gridroute.formats.reading import Reading
from gridroute.formats.refusals import unreadable
from gridroute.formats.table import find_table, read_table, single_column
from gridroute.formats.text import lines_of
from gridroute.formats.typed import read_judge, read_typed
from gridroute.model.errors import GridrouteError
from gridroute.model.limits import Limits

# A kind of text that is no format: a drawing, a table or a judge's input, yet to be told apart.
TYPED = "typed"
HEAD_CHARACTERS = 1 << 14

_MOVINGAI = re.compile(r"(?i)type[ \t]++octile|(?:type[ \t]++\w++\s++)?(?:(?:height|width)\s++\d++\s++){2}")
# Wider than the format, and with GRASS's header too: neither must ever be dropped as a table's title.
_RASTER_KEY = re.compile(
    r"(?:^|[\r\n]|(?<=[0-9])[ \t])[ \t\"]{0,80}+(ncols|nrows|north:|cols:)[\s,;\"]{1,80}+(?=[-0-9])",
    re.IGNORECASE,
)


def head_of(text: str) -> str:
    return text.lstrip()[:HEAD_CHARACTERS]


def kind_of_text(head: str) -> str:
    if _MOVINGAI.match(head):
        return "movingai"
    keys = {key.lower() for key in _RASTER_KEY.findall(head)} if "cols" in head.lower() else ()
    return "ascii-grid" if len(keys) > 1 else TYPED


def read_plain_text(text: str, kind: str, options: ReadOptions, limits: Limits) -> Reading:
    try:
        return _read(text, kind, options, limits)
    except GridrouteError as error:
        raise real_cause(head_of(text), options.symbols(), error) from None


def _read(text: str, kind: str, options: ReadOptions, limits: Limits) -> Reading:
    palette = palette_of(options.cell_values, options.legend)
    if kind == "ascii-grid":
        return read_ascii_grid(text, {}, options, limits)
    lines: Sequence[str] = lines_of(text, limits)
    if lines == [""]:
        raise unreadable("The board is empty. It needs at least one cell.")
    if kind == TYPED and (options.header or options.index or options.width_first):
        kind = "judge" if options.width_first else "table"
        check_options_apply(options, kind)
    if kind == "movingai":
        return Reading(read_movingai(lines, options.legend, limits), kind)
    lines = dedented(lines, palette, options)
    if kind == "drawing":
        return Reading(read_drawing(lines, palette, options.spaced, limits), kind)
    if kind == "table":
        table = find_table(lines, palette, options) or single_column(lines, palette)
        return read_table(table, palette, options, limits)
    return (read_judge if kind == "judge" else read_typed)(lines, palette, options, limits)
