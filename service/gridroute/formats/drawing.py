"""Text of one character a cell."""

import re
from collections.abc import Sequence
from functools import partial

import numpy as np

from gridroute.formats.meanings import BYTES_PER_BYTE_CELL, BYTES_PER_MEANING, board_of_meanings
from gridroute.formats.nested import read_cells
from gridroute.formats.options import ReadOptions
from gridroute.formats.palette import WORD, Palette
from gridroute.formats.refusals import BadCellError, two_ways, width_of
from gridroute.formats.text import SAMPLE_CHARACTERS, without_blank_ends
from gridroute.model.bands import looked_up
from gridroute.model.board import Board
from gridroute.model.budget import checkpoint, reserve
from gridroute.model.cells import OPEN
from gridroute.model.errors import GridrouteError
from gridroute.model.limits import Limits

MAX_DOORS = 2
SAMPLE_LINES = 64
_SYMBOL = re.compile(r"\S")
_OTHER_WAYS_TO_SAY_OPEN = ".0123456789"


def read_characters(rows: Sequence[str], palette: Palette, limits: Limits, hint: str = "") -> Board:
    """Every character is a cell, spaces too. `hint` is added to the refusal of ragged rows."""
    cols = width_of(rows, limits, hint)
    text = "".join(rows)
    reserve(len(text) * (BYTES_PER_BYTE_CELL if text.isascii() else BYTES_PER_BYTE_CELL + BYTES_PER_MEANING))
    checkpoint()
    read_each = partial(read_cells, rows, (len(rows), cols), Palette.of_text, palette, limits)
    if palette.has_heights:
        return read_each()
    if not text.isascii():
        code_points = np.frombuffer(text.encode("utf-32-le", "surrogatepass"), "<u4").reshape(-1, cols)
        meanings = looked_up(palette.of_characters(int(code_points.max()) + 1), code_points)
        if not np.isnan(meanings).any():
            return board_of_meanings(meanings, palette.listed, limits)
    elif board := palette.ascii_table.board(text.encode(), cols, limits):
        return board
    return read_each()  # names the bad cell


def read_drawing(lines: Sequence[str], palette: Palette, spaced: bool | None, limits: Limits) -> Board:
    """With `spaced`, every second column is a gap. With None, a drawing that leaves a doubt is refused."""
    if spaced:
        lines = _without_gaps(lines)
    blanks = "".join(blank for blank in " \t" if blank not in palette.legend)
    if spaced is None and not _spaces_are_cells(lines, palette):
        lines = without_blank_ends([line.rstrip(blanks) for line in lines])
        return read_characters(_unspaced(lines, palette), palette, limits)
    lines = _evened(lines, blanks)
    rows = _inside_frame(lines, blanks, palette) or lines
    if spaced is None and " " not in palette.legend and _first_cell_column(rows) is not None:
        raise doubtful_gaps()
    hint = " A space is a cell here, so keep those that end a row." if any(" " in row for row in rows) else ""
    return read_characters(rows, palette, limits, hint)


def doubtful_gaps() -> GridrouteError:
    subject, remedy = "Every second column is blank, which", "Set `spaced=true` for gaps, or `spaced=false`."
    return two_ways(subject, "a space between every two cells", "open cells", remedy, by_option=True)


def dedented(lines: Sequence[str], palette: Palette, options: ReadOptions) -> Sequence[str]:
    """Without the indent that all the lines share, as when they were pasted from code or a message."""
    blanks = " " * (" " not in palette.legend) + "\t" * ({"", "\t"}.isdisjoint(palette.legend))
    if options.spaced is False or not lines[0].startswith(tuple(blanks)):
        return lines
    indent = min((len(line) - len(text) for line in lines if (text := line.lstrip(blanks))), default=0)
    if not indent:
        return lines
    rows = without_blank_ends([line[indent:] for line in lines])
    if lines[0][0] == "\t" or not (options.spaced or _spaces_are_cells(lines, palette)):
        return rows
    drawn = without_blank_ends(rows, " ")
    if _inside_frame(drawn, " ", palette) or _inside_frame([row[::2] for row in drawn], " ", palette):
        return drawn
    if indent == 1:  # nobody indents by one space
        return lines
    remedy = 'Remove the indent or, if these are cells, name " " in `legend`.'
    raise two_ways(f"Every line starts with {indent} spaces, which", "an indent", "open cells", remedy)


def _spaces_are_cells(lines: Sequence[str], palette: Palette) -> bool:
    return " " in palette.legend or not any(map("".join(lines).__contains__, _OTHER_WAYS_TO_SAY_OPEN))


def _first_cell_column(rows: Sequence[str]) -> int | None:
    """0 or 1 if every second column from there holds all the symbols, and there is a gap between two."""
    for first in (0, 1):
        if not any(row[1 - first :: 2].strip(" ") for row in rows):
            return first if any(row[first + 2 :].strip(" ") for row in rows) else None
    return None


def has_blanks_among_gaps(lines: Sequence[str]) -> bool:
    """Whether a table separated by spaces may be a spaced drawing, some of whose cells are spaces too."""
    top = [line[:SAMPLE_CHARACTERS].rstrip() for line in lines[:SAMPLE_LINES]]
    layouts = {_SYMBOL.sub("x", line) for line in top}
    has_wide_gap = len(layouts) > 1 and any("x   x" in layout for layout in layouts)
    return has_wide_gap and _first_cell_column(top) is not None


def _without_gaps(lines: Sequence[str]) -> list[str]:
    lines = [line.rstrip("\t") for line in lines]
    first = _first_cell_column(lines) or 0
    for row, line in enumerate(lines):
        if symbols := line[first + 1 :: 2].lstrip(" "):
            col = len(line[first + 1 :: 2]) - len(symbols)
            error = BadCellError(f"with `spaced`, a space must follow this cell, not {symbols[0]!r}.")
            raise error.at(row, col)
    return [line[first::2] for line in lines]


def _inside_frame(lines: Sequence[str], blanks: str, palette: Palette) -> list[str] | None:
    """The rows of a drawing that has a wall all round, without the blanks beyond it. None for any other."""
    width = len(lines[0].rstrip(blanks)) if lines else 0
    if min(width, len(lines)) < 3 or any(len(line) < width or line[width:].strip(blanks) for line in lines):
        return None
    rows = [line[:width] for line in lines]
    frame = rows[0] + rows[-1] + "".join(row[0] + row[-1] for row in rows)  # with each corner twice
    walls = {"#", "@", *(symbol for symbol, cell in palette.legend.items() if cell.kind != OPEN)}
    return rows if rows[0][0] in walls and sum(cell not in walls for cell in frame) <= MAX_DOORS else None


def _evened(lines: Sequence[str], blanks: str) -> Sequence[str]:
    """Where a space is a cell, blanks are stray only if the rows are ragged with them and even without."""
    if "\t" in blanks:
        lines = [line.rstrip("\t") for line in lines]
    if len(set(map(len, lines))) <= 1:
        return lines
    inner = without_blank_ends(lines, blanks)
    width = len(inner[0]) if inner else 0
    # A blank line as wide as the board is a row of open cells, and must not be lost.
    if sum(len(line) == width for line in lines) > sum(len(line) == width for line in inner):
        return lines
    for rows in (inner, [line.rstrip(blanks) for line in inner]):
        if len(set(map(len, rows))) == 1:
            return rows
    return lines


def _unspaced(rows: Sequence[str], palette: Palette) -> Sequence[str]:
    """`. . #` as `..#`."""
    if not any(" " in row for row in rows):
        return rows
    if (word := WORD.search(rows[0])) and not palette.knows(word[0][0]):  # to blame its spaces would mislead
        raise BadCellError(
            f"unknown symbol {word[0][0]!r}. Name it in `legend` or, if this line is a title, remove it: "
            "only a table may have one."
        ).at(0, word.start())
    if all(" " not in row[::2] and not row[1::2].strip(" ") for row in rows):
        return [row[::2] for row in rows]
    # A row with a space where a cell should be shows the fault best.
    row = max(range(len(rows)), key=lambda row: (" " in rows[row][::2], " " in rows[row]))
    raise BadCellError(
        "this space reads two ways: as an open cell, or as a gap between cells. Beside '.' or digits, spaces "
        "may only end a row or stand between every two cells. Remove it, or write '.'. If every space is a "
        'cell, name " " in `legend`; if every second column is a gap, set `spaced=true`.'
    ).at(row, rows[row].index(" "))
