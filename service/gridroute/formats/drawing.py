"""Text of one character a cell."""

from collections.abc import Sequence

import numpy as np

from gridroute.formats.meanings import board_of_meanings
from gridroute.formats.palette import Palette
from gridroute.formats.refusals import BadCellError, width_of
from gridroute.formats.titles import WORD
from gridroute.model.board import Board
from gridroute.model.limits import Limits

MOST_DOORS = 2
_OTHER_WAYS_TO_SAY_OPEN = ".0123456789"


def read_characters(rows: Sequence[str], palette: Palette, limits: Limits, hint: str = "") -> Board:
    """Every character is a cell, spaces too. `hint` is added to the refusal of ragged rows."""
    cols = width_of(rows, limits, hint)
    text = "".join(rows)
    if text.isascii():
        cells = text.encode()
        if board := palette.ascii_table.board(cells, cols, limits):
            return board
        first_unknown = palette.ascii_table.first_unknown(cells)
    else:
        code_points = np.frombuffer(text.encode("utf-32-le", "surrogatepass"), "<u4")
        meanings = palette.of_characters(int(code_points.max()) + 1)[code_points]
        unknown = np.isnan(meanings)
        if not unknown.any():
            return board_of_meanings(meanings.reshape(-1, cols), limits)
        first_unknown = int(unknown.argmax())
    try:
        palette.of_text(text[first_unknown])
    except BadCellError as error:
        raise error.at(*divmod(first_unknown, cols)) from None
    raise AssertionError("a symbol with a meaning is missing from the table")


def read_drawing(lines: Sequence[str], palette: Palette, limits: Limits) -> Board:
    text = "".join(lines)
    blanks = "".join(blank for blank in " \t" if blank not in palette.legend)
    if " " in palette.legend or not any(symbol in text for symbol in _OTHER_WAYS_TO_SAY_OPEN):
        hint = " A space is a cell here, so keep those that end a row." if " " in text else ""
        lines = _evened(lines, blanks)
        return read_characters(_inside_frame(lines, blanks) or lines, palette, limits, hint)
    if " " not in text and "\t" not in text:
        return read_characters(lines, palette, limits)
    rows = without_blank_ends([line.rstrip(blanks) for line in lines])
    if any(" " in row for row in rows):
        _check_is_no_title(rows[0], palette)
        rows = _unspaced(rows)
    return read_characters(rows, palette, limits)


def without_blank_ends(lines: Sequence[str], blanks: str = "") -> Sequence[str]:
    first, end = 0, len(lines)
    while first < end and not lines[first].strip(blanks):
        first += 1
    while first < end and not lines[end - 1].strip(blanks):
        end -= 1
    return lines[first:end]


def _inside_frame(lines: Sequence[str], blanks: str) -> list[str] | None:
    """The rows of a drawing that has a wall all round, without the blanks beyond it. None for any other."""
    width = len(lines[0].rstrip(blanks)) if lines else 0
    if min(width, len(lines)) < 3 or any(len(line) < width or line[width:].strip(blanks) for line in lines):
        return None
    rows = [line[:width] for line in lines]
    frame = rows[0] + rows[-1] + "".join(row[0] + row[-1] for row in rows)  # with each corner twice
    return rows if len(frame) - frame.count("#") <= MOST_DOORS and rows[0][0] == "#" else None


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


def _check_is_no_title(first_row: str, palette: Palette) -> None:
    """Words hold spaces too, and to blame those would mislead."""
    if (word := WORD.search(first_row)) and not palette.knows(word[0][0]):
        raise BadCellError(
            f"unknown symbol {word[0][0]!r}. Name it in legend or, if this line is a title, remove it: "
            "only a table may have one."
        ).at(0, word.start())


def _unspaced(rows: Sequence[str]) -> list[str]:
    """`. . #` as `..#`."""
    if all(" " not in row[::2] and not row[1::2].strip(" ") for row in rows):
        return [row[::2] for row in rows]
    odd_ones = (row for row, line in enumerate(rows) if " " in line[::2] or line[1::2].strip(" "))
    row = next((row for row in odd_ones if " " in rows[row]), None)
    if row is None:
        row = next(row for row, line in enumerate(rows) if " " in line)
    raise BadCellError(
        "this space reads two ways: as an open cell, or as a gap between cells. Beside '.' or digits, spaces "
        "may only end a row or stand between every two cells. Remove it, write '.', or name \" \" in legend."
    ).at(row, rows[row].index(" "))
