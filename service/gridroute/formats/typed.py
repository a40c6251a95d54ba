"""Text that people type: tells a drawing from a table."""

import re
from collections.abc import Sequence
from itertools import filterfalse

from gridroute.formats.dialect import SEPARATORS, cleaned
from gridroute.formats.drawing import doubtful_gaps, has_blanks_among_gaps, read_characters, read_drawing
from gridroute.formats.options import ReadOptions
from gridroute.formats.palette import Palette
from gridroute.formats.reading import Reading
from gridroute.formats.refusals import attempt, two_ways
from gridroute.formats.table import Table, find_table, read_table, single_column
from gridroute.model.budget import checkpoint
from gridroute.model.limits import Limits

# Longer numbers of much the same length could be a drawing with a slip, or an array that was saved flat.
MAX_SHORT_NUMBER = 3

_NUMBER = re.compile(r"-?(?:0|[1-9][0-9]{0,30}+)(?:[.,][0-9]++)?(?:[eE][-+]?[0-9]++)?")
_SAY_WHICH = "Set `format=drawing` or `format=table`."


def read_typed(
    lines: Sequence[str], palette: Palette, options: ReadOptions, limits: Limits, *, are_rows: bool = False
) -> Reading:
    """With `are_rows`, the caller has said that each line is a row, so none is a title."""
    has_separators = options.spaced or any(map("".join(lines).__contains__, SEPARATORS))
    table = None
    if has_separators and not options.spaced:
        table = find_table(lines, palette, options, may_have_title=not are_rows)
    if table is None and not are_rows and options.spaced is None and (column := _column(lines, palette)):
        return read_table(column, palette, options, limits)

    def as_drawing() -> Reading:
        return Reading(read_drawing(lines, palette, options.spaced, limits), "drawing")

    if table is None:
        return as_drawing() if has_separators else Reading(read_characters(lines, palette, limits), "drawing")
    separator = table.dialect.separator
    if separator in palette.legend and (drawn := attempt(as_drawing)):
        if attempt(lambda: read_table(table, palette, options, limits)):
            other = f"a drawing in which {separator!r} is a cell"
            raise two_ways("The text", "a table", other, _SAY_WHICH, by_option=True)
        return drawn
    if separator == " " and options.spaced is None and has_blanks_among_gaps(table.lines):
        raise doubtful_gaps()
    return read_table(table, palette, options, limits)


def _column(lines: Sequence[str], palette: Palette) -> Table | None:
    """The text as a table of one column, if it has a number on each line and is no drawing of digits."""
    if len(lines) < 2 or (len(set(map(len, lines))) == 1 and all(map(str.isdigit, lines))):
        return None
    column, lengths, are_digits = single_column(lines, palette), set(), True
    for line in filterfalse(column.dialect.is_padding, column.lines):
        checkpoint()
        number = cleaned(line.rstrip(",; \t"))
        if not _NUMBER.fullmatch(number) or not (palette.weighted or "." in number):
            return None
        lengths.add(len(number))
        are_digits &= number.isdigit()
    is_dressed = column.title or '"' in lines[0]  # as no drawing is
    if not lengths or (are_digits and len(lengths) == 1 and not is_dressed):
        return None
    if len(lengths) > 2 or (max(lengths) <= MAX_SHORT_NUMBER and (len(lengths) > 1 or is_dressed)):
        return column
    remedy = f"{_SAY_WHICH} If it is an array that was saved flat, save it with its rows."
    raise two_ways("The text", "a drawing", "a table of one column", remedy, by_option=True)
