"""Text that people type: a drawing, a table, or either under a judge's line `N`, `N M` or `N M K`."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import filterfalse

from gridroute.formats.drawing import doubtful_gaps, has_blanks_among_gaps, read_characters, read_drawing
from gridroute.formats.options import ReadOptions
from gridroute.formats.palette import Palette
from gridroute.formats.reading import Reading
from gridroute.formats.refusals import NeedsOptionError, attempt, check_size, two_ways, unreadable
from gridroute.formats.table import Table, find_table, read_table, single_column
from gridroute.formats.text import SEPARATORS, cleaned, without_blank_ends
from gridroute.model.budget import checkpoint
from gridroute.model.limits import Limits

# Longer whole numbers of much the same length could be a drawing of digits with a slip.
MAX_SHORT_NUMBER = 3
# More than any route can use, and still exact as a number in JSON.
MAX_BREAKS = 2**53 - 1

_NUMBER = re.compile(r"-?(?:0|[1-9][0-9]{0,30}+)(?:[.,][0-9]++)?(?:[eE][-+][0-9]++)?")
_SAY_WHICH = "Set `format=drawing` or `format=table`."
_SIZE_LINE = re.compile(r"[ \t]*+([0-9]{1,9})(?:[ \t]++([0-9]{1,9})(?:[ \t]++([0-9]{1,100}))?)?[ \t]*+")


def read_drawing_or_table(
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
    column, lengths, characters = single_column(lines, palette), set(), set[str]()
    if any(all(map(palette.knows, line)) for line in column.title):  # a row of a drawing, such as S11
        return None
    for line in filterfalse(column.dialect.is_padding, column.lines):
        checkpoint()
        number = cleaned(line.rstrip(",; \t"))
        if not _NUMBER.fullmatch(number) or not (palette.takes_any_number or "." in number):
            return None
        lengths.add(len(number))
        characters.update(number.lower())
    is_bare = '"' not in lines[0]  # as a drawing is
    are_digits = all(map(str.isdigit, characters))
    if not lengths or (are_digits and is_bare and len(lengths) == 1 and not column.title):
        return None
    is_counted = lines[0].strip() == str(len(lines) - 1)  # as a judge counts the rows
    could_be_slip = are_digits and len(lengths) == 2 and (max(lengths) > MAX_SHORT_NUMBER or is_counted)
    if not (is_bare and (len(lengths) == 1 or could_be_slip or "e" in characters)):  # NumPy writes exponents
        return column
    remedy = f"{_SAY_WHICH} If it is an array that was saved flat, save it with its rows."
    raise two_ways("The text", "a drawing", "a table of one column", remedy, by_option=True)


def read_judge(lines: Sequence[str], palette: Palette, options: ReadOptions, limits: Limits) -> Reading:
    size, body = _split(lines)
    if size is None:
        raise unreadable("A judge's input starts with a line N, N M or N M K, of whole numbers.")
    rows, cols = _shape(size, options.width_first)
    check_size(rows, cols, limits)
    promise = f"The first line, read as a judge's size, promises {rows:,} rows of {cols:,} cells"
    if len(body) > rows:
        body = [*body[:rows], *without_blank_ends(body[rows:], " \t")]
    if len(body) != rows:
        raise unreadable(
            f"{promise}, but the lines that follow number {len(body):,}. If some are a start and a goal, "
            "remove them and give `start` and `goal`. If the sizes are swapped, set `width_first=true`."
        )
    options = replace(options, header=False, index=False)
    if cols == 1 and all(palette.knows(line.strip()) for line in body):  # a lone 12 is then one cell
        board = read_table(single_column(body, palette), palette, options, limits).board
    else:
        try:
            board = read_drawing_or_table(body, palette, options, limits, are_rows=True).board
        except NeedsOptionError:  # its spaces may be gaps, and the size settles that
            options = replace(options, spaced=len(body[0]) > cols)
            board = read_drawing_or_table(body, palette, options, limits, are_rows=True).board
    if (board.rows, board.cols) != (rows, cols):
        raise unreadable(f"{promise}, but the board that follows is {board.rows:,} x {board.cols:,}.")
    return Reading(board.with_max_breaks(None if size[3] is None else min(int(size[3]), MAX_BREAKS)), "judge")


def read_typed(lines: Sequence[str], palette: Palette, options: ReadOptions, limits: Limits) -> Reading:
    """A first line of up to three numbers may be a judge's, or the first row of a narrow board."""
    size, body = _split(lines)
    if size is None or not body or (size[2] is None and not _may_be_square(size[1], body)):
        return read_drawing_or_table(lines, palette, options, limits)
    judged = attempt(lambda: read_judge(lines, palette, options, limits))
    if size[2] is None and (judged or len(body[0]) == int(size[1])):  # rows of digits, and no one column
        return judged or read_judge(lines, palette, options, limits)
    # A size that fits settles whether the first line is a header.
    as_cells = replace(options, header=False, index=False)
    cells = attempt(lambda: read_drawing_or_table(lines, palette, as_cells, limits))
    if judged and cells:
        rows, cols = judged.board.rows, judged.board.cols
        one, other = f"a judge's input of {rows} x {cols}", f"a table of {rows + 1} x {cols}"
        raise two_ways("The text", one, other, "Set `format=judge` or `format=table`.", by_option=True)
    may_be_swapped = cells and size[2] and _shape(size, True) == (len(body), cells.board.cols)
    if may_be_swapped and options.width_first is None:
        remedy = "Set `width_first=true` or `format=table`."
        raise two_ways("The first line", "the width and height of the rest", "a row", remedy, by_option=True)
    if judged:
        return judged
    # Whichever was more likely meant gives its reading, or its refusal.
    rows, cols = _shape(size, False)
    widths = {len(line.split(maxsplit=3)) for line in (body[0], body[len(body) // 2], body[-1])}
    could_be_row = widths == {len(size[0].split())} and (len(body), widths) != (rows, {cols})
    is_table = cells or (size[2] and (could_be_row or min(rows, cols) == 0))
    return (read_drawing_or_table if is_table else read_judge)(lines, palette, options, limits)


def _split(lines: Sequence[str]) -> tuple[re.Match[str] | None, Sequence[str]]:
    first = next((number for number, line in enumerate(lines) if line.strip()), 0)
    size = _SIZE_LINE.fullmatch(lines[first])
    return size, without_blank_ends(lines[first + 1 :]) if size else ()


def _shape(size: re.Match[str], width_first: bool | None) -> tuple[int, int]:
    first, second = int(size[1]), int(size[2] or size[1])
    return (second, first) if width_first else (first, second)


def _may_be_square(side: str, body: Sequence[str]) -> bool:
    """Whether a lone number is more likely a size than a row of digits, as wide as those below it."""
    return not side.startswith("0") and len(body[0]) > len(side) and int(side) <= 2 * len(body[0])
