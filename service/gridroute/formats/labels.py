"""What stands around a table's cells: titles, a header and an index. A row is never dropped on a guess."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice, pairwise

import numpy as np

from gridroute.formats.options import ReadOptions
from gridroute.formats.palette import NUMBER, WORD, Palette
from gridroute.formats.reading import ReadWarning
from gridroute.formats.refusals import NeedsOptionError, two_ways, unreadable
from gridroute.formats.text import Dialect
from gridroute.model.errors import quoted

# Two numbers in a row that count up, as in 0,1, are too common among cells to be a sign of labels.
MIN_COUNT = 3

_INDEX_NAMES = ("row", "id", "index", "idx", "no", "unnamed: 0")
_COORDINATES = ("x y", "row col", "row column", "i j", "lat lon", "latitude longitude", "easting northing")
_NUMBERED_COLUMN = re.compile(r"[^\W\d_]\d+")
_DRESSED_NUMBER = re.compile(r"\W*\d")  # such as 5 min, $5 or (5)
# What programs write where a number is missing, such as -nan, #N/A or #DIV/0!.
_NO_NUMBER = re.compile(r"true|false|null|none|nodata|[-+]?(?:nan\S*|inf|infinity)|#?n/?a|#\S+[!?]", re.I)


def without_labels(
    title: Sequence[str], lines: Sequence[str], dialect: Dialect, palette: Palette, options: ReadOptions
) -> tuple[Sequence[str], bool, list[ReadWarning]]:
    """The rows, whether each starts with an index, and what was left out that looked like cells.

    A header of names is the last line of `title`. One of numbers, or with an empty corner, is `lines[0]`.
    """
    header, index, warnings = options.header, options.index, []
    if header is not False and title and _is_one_short(title[-1], lines, dialect):
        title, index = title[:-1], index is not False
    elif header is not False and _is_one_short(lines[0], lines[1:], dialect):
        lines, index = lines[1:], index is not False
    elif header is not False and has_empty_corner(lines, dialect, palette):
        if header is None and index is None:
            _check_corner(lines, dialect, palette)
        _check_names(lines[0], lines[1], dialect, options)
        lines, index = lines[1:], index is not False
    elif title and _is_header(title[-1], lines[0], dialect):
        _check_names(title[-1], lines[0], dialect, options)
        if index is None and dialect.sample(title[-1])[0].lower() in _INDEX_NAMES:
            index = True
        title = title[:-1] if header else title
    elif header:
        lines = lines[1:]
    elif header is None and _are_labels("header", (dialect.cells(line) for line in lines), palette):
        lines = lines[1:]
        warnings.append(ReadWarning("header-dropped", "The first row numbers the columns, and was left out."))
    if index is None and lines and dialect.width(lines[0]) > 1:
        index = _are_labels("index", (_column(lines, col, dialect) for col in (0, 1)), palette)
        detail = "The first column numbers the rows, and was left out."
        warnings += [ReadWarning("index-dropped", detail)] if index else []
    for line in title if lines else ():
        _check_title(line, lines[0], dialect, palette)
    return lines, bool(index), warnings


def has_empty_corner(lines: Sequence[str], dialect: Dialect, palette: Palette) -> bool:
    """Whether the first line is an empty cell and then distinct labels, as pandas and R write."""
    corner, *labels = dialect.sample(lines[0]) or ["none"]
    if corner or len(lines) < 2 or not labels or not all(labels) or len(set(labels)) < len(labels):
        return False
    if not dialect.width(lines[1]) <= dialect.width(lines[0]) <= lines[1].count(dialect.separator) + 1:
        return False
    if dialect.keeps_blanks:  # the corner could be a cell, so it takes more to show that it is none
        return bool(next(dialect.cells(lines[1]), "") and (_count_of(labels) or _are_names(labels, palette)))
    return True


def _check_corner(lines: Sequence[str], dialect: Dialect, palette: Palette) -> None:
    labels, first_column = dialect.sample(lines[0])[1:], list(_column(lines[1:], 0, dialect))
    has_index = _count_of(first_column) or not any(map(palette.knows, first_column))
    if _are_names(labels, palette) and (has_index or len(labels) > 1):
        return
    if not (has_index and _count_of(labels)) or dialect.keeps_blanks:
        remedy = "For labels, set `header=true` and `index=true`. For cells, set both false."
        raise two_ways("The first line", "a header with an empty corner", "a row", remedy, by_option=True)


def _is_one_short(line: str, rows: Sequence[str], dialect: Dialect) -> bool:
    """Whether `line` is a header with no corner above rows that are numbered, as in a printed table."""
    labels = dialect.sample(line)
    if len(labels) < (2 if dialect.separator == " " else 3) or not rows:
        return False
    if not (_are_column_names(labels) or _count_of(labels)):
        return False
    return dialect.width(line) + 1 == dialect.width(rows[0]) and bool(_count_of(_column(rows, 0, dialect)))


def _is_header(line: str, row: str, dialect: Dialect) -> bool:
    """Whether a line of words has a name for each column of `row`."""
    names = sum(map(bool, dialect.cells(line)))
    if dialect.separator != " ":
        return dialect.width(row) <= names <= row.count(dialect.separator) + 1
    # Between spaces any sentence has cells, so there a row that counts is the likelier header.
    return names == dialect.width(row) and len(_count_of(dialect.cells(row))) < MIN_COUNT


def _check_names(header: str, row: str, dialect: Dialect, options: ReadOptions) -> None:
    """Refuses a table whose header shows that it is no grid, or that its last column would be lost."""
    names = {name.lower() for name in dialect.sample(header)}
    has_coordinates = any(names.issuperset(pair.split()) for pair in _COORDINATES)
    if has_coordinates and not options.header and not names.issuperset("abc"):  # a sheet has columns I and J
        detail = (
            f"The header {quoted(header)} is that of a list of points, and a board is a grid with a line for "
            "each row. Lay the points out as one or, if they are one, set `header=true`."
        )
        raise NeedsOptionError.at("/board", "invalid-board", detail)
    if dialect.width(row) < dialect.width(header):
        raise unreadable('The last column has a header, but is empty. Remove it, or name "" in `legend`.')


def _are_labels(option: str, lines: Iterator[Iterable[str]], palette: Palette) -> bool:
    """Whether the first row or column counts up and cannot be cells. Refuses one that could be either."""
    numbers = _count_of(next(lines))
    if len(numbers) < 2 or (second := next(lines, None)) is None:
        return False
    beside = _count_of(second, any_start=True)
    could_be_cells = not np.isnan(palette.of_numbers(np.arange(numbers.start, numbers.stop))).any()
    if len(numbers) < MIN_COUNT and (could_be_cells or not palette.takes_any_number):
        return False
    if could_be_cells and beside:  # the next line rises with it, so the ground slopes
        return False
    if not could_be_cells and len(numbers) >= MIN_COUNT:
        return beside != numbers
    line = "row" if option == "header" else "column"
    subject = f"The first {line} counts from {numbers[0]} to {numbers[-1]}, which"
    remedy = f"Set `{option}=true` to leave it out, or `{option}=false` to keep it."
    raise two_ways(subject, "labels", "cells", remedy, by_option=True)


def _check_title(line: str, row: str, dialect: Dialect, palette: Palette) -> None:
    """Refuses a line above the table that could be a row with a slip in it."""
    cells, width = dialect.sample(line), dialect.width(row)
    filled = [cell for cell in cells if cell]
    is_full = dialect.width(line) == width
    if not filled or (is_full and len(filled) > 1 and _are_column_names(filled)):
        return
    has_words = any(WORD.search(cell) and cell in palette.legend for cell in dialect.sample(row))
    if not (is_full and has_words) and not _could_be_row(filled, is_full, width, palette):
        return
    col = next((col for col, cell in enumerate(cells) if cell and not palette.knows(cell)), len(cells))
    fault = f"the unknown symbol {quoted(cells[col])}" if col < len(cells) else "a ragged end"
    detail = (
        f"Row 0, column {col}: the line {quoted(line)} reads two ways: as a title, or as a row with {fault}. "
        "If it is a row, fix it. If not, remove it"
    )
    if len(set(filled)) == width:
        detail += " or set `header=true`, with `index=true` if the first column holds labels too"
    raise NeedsOptionError.at(f"/board/0/{col}", "invalid-board", f"{detail}.")


def _could_be_row(cells: list[str], is_full: bool, width: int, palette: Palette) -> bool:
    if all(palette.knows(character) or character in ",; \t" for character in set("".join(cells))):
        return True
    if all(_NO_NUMBER.fullmatch(cell) or palette.knows(cell) for cell in cells):
        return True
    if len(cells) > width > 1 and all(map(palette.knows, cells[:width])):  # a row, and then a note
        return True
    if width == 1 and any(map(str.isdigit, cells[0])):
        return True
    is_number = _DRESSED_NUMBER.match if is_full else NUMBER.fullmatch
    numbers = sum(bool(is_number(cell)) or (len(cell) > 1 and cell in palette.legend) for cell in cells)
    if not WORD.search(" ".join(cells)):
        return numbers > 0 or (is_full and width > 1)
    return numbers > 0 or len(set(cells)) < len(cells) if is_full else 2 * numbers > len(cells)


def _are_names(labels: list[str], palette: Palette) -> bool:
    return not any(map(palette.knows, labels)) or (len(labels) > 1 and _are_column_names(labels))


def _are_column_names(cells: list[str]) -> bool:
    """A, B, C; or c0, c1, c2."""
    if all(len(cell) == 1 and cell.isalpha() for cell in cells):
        return all(ord(after) - ord(before) == 1 for before, after in pairwise(sorted(cells)))
    return all(map(_NUMBERED_COLUMN.fullmatch, cells))


def _column(lines: Sequence[str], col: int, dialect: Dialect) -> Iterator[str]:
    return (next(islice(dialect.cells(line), col, None), "") for line in lines)


def _count_of(cells: Iterable[str], *, any_start: bool = False) -> range:
    """The numbers, if they count up by one from 0 or 1. Otherwise none."""
    first = length = 0
    for length, cell in enumerate(cells, 1):
        number = float(cell) if NUMBER.fullmatch(cell) else np.nan
        if length == 1 and (number == 1 or (any_start and number.is_integer())):
            first = int(number)
        if number != first + length - 1:
            return range(0)
    return range(first, first + length)
