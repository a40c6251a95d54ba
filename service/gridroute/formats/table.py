"""Text whose cells stand apart, as a spreadsheet or a script writes it."""

import re
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import islice
from typing import NamedTuple

import numpy as np

from gridroute.formats.arrays import read_array
from gridroute.formats.cell_by_cell import read_cells
from gridroute.formats.palette import NUMBER, Palette
from gridroute.formats.refusals import BadCellError, bad_row, check_size, ragged, two_ways
from gridroute.formats.titles import check_title
from gridroute.model.board import Board
from gridroute.model.cells import Array
from gridroute.model.errors import quoted
from gridroute.model.limits import Limits

# In the order tried: a comma may be a decimal comma, and spaces may pad any of the others.
SEPARATORS = ";\t, "
MOST_TITLE_LINES = 32
# A line is told to be a row or a title from this much of it.
SAMPLE_CHARACTERS = 4096
LONG_LINE = 1 << 20

_BLANKS = " \t\u00a0"
_NOTHING = _BLANKS + ",;\"'"
_DIGIT = re.compile(r"[0-9]")
_PLAIN_LINE = re.compile(r"[-+0-9.eE,; \t]*")
_QUOTED_COMMA = re.compile(r'"([-+]?[0-9]++),([0-9]++)"')
_COMMA_NUMBER = re.compile(r"[-+]?[0-9][0-9.]*+,[0-9][0-9.,]*+(?:[eE][-+]?[0-9]++)?")
_THOUSANDS = re.compile(r"[-+]?[1-9][0-9]{0,2}[.,][0-9]{3}")
# Stands in for a quoted comma while a line is split at the others. It is no character of any text.
_HELD_COMMA = "\uffff"
_PLAINER = str.maketrans({_HELD_COMMA: ",", "\N{MINUS SIGN}": "-"})


class Table(NamedTuple):
    title: Sequence[str]
    lines: Sequence[str]
    separator: str


def find_table(lines: Sequence[str], palette: Palette, *, may_have_title: bool = True) -> Table | None:
    """The table that starts at the first row of two or more cells, if there is one."""
    # With no number anywhere, a separator that is also a symbol is part of a drawing.
    has_digits = any(map(_DIGIT.search, lines))
    separators = [separator for separator in SEPARATORS if has_digits or separator not in palette.symbols]
    filled = (number for number, line in enumerate(lines) if line.strip(_NOTHING))
    for number in islice(filled, MOST_TITLE_LINES + 1) if may_have_title else range(len(lines[:1])):
        for separator in separators:
            if separator in lines[number] and _is_row(_sample(lines[number], separator), palette):
                title = [line for line in lines[:number] if line.strip(_NOTHING)]
                return Table(title, lines[number:], separator)
    # No row is whole. Reading a table all the same names the cell at fault, and not its separator.
    for separator in SEPARATORS:
        if lines and separator not in palette.symbols and sum(map(bool, _sample(lines[0], separator))) > 1:
            return Table((), lines, separator)
    return None


def single_column(lines: Sequence[str], palette: Palette) -> Table:
    top = enumerate(lines[: MOST_TITLE_LINES + 1])
    first = next((number for number, line in top if palette.knows(line.strip(_NOTHING))), 0)
    return Table(lines[:first], lines[first:], ";" if any(";" in line for line in lines) else ",")


def read_table(table: Table, palette: Palette, limits: Limits) -> Board:
    lines, separator = list(table.lines), table.separator
    while lines and not lines[-1].strip(_NOTHING):
        lines.pop()
    for line in lines:
        if len(line) > LONG_LINE:
            limits.check("max_cells", line.strip(_NOTHING).count(separator) + 1, "cells", "/board")
    cols = len(_split(lines[0], separator)) if lines else 0
    check_size(len(lines), cols, limits)
    for line in table.title:
        check_title(line, _sample(line, separator), cols, separator, palette)
    has_decimal_commas = separator == ";" and any("," in line for line in lines)
    numbers = _as_numbers(lines, separator, cols, has_decimal_commas)
    if numbers is not None:
        return read_array(numbers, palette, limits)
    meaning = partial(_meaning, palette=palette, separator=separator, has_decimal_commas=has_decimal_commas)
    return read_cells(_rows(lines, separator, cols), (len(lines), cols), meaning, limits)


def _split(line: str, separator: str) -> list[str]:
    if separator == "," and '"' in line:
        line = _QUOTED_COMMA.sub(rf"\1{_HELD_COMMA}\2", line)
    cells = line.split() if separator == " " else line.rstrip(_BLANKS + separator).split(separator)
    if not _PLAIN_LINE.fullmatch(line):
        cells = [_unquoted(cell.strip(_BLANKS)).translate(_PLAINER) for cell in cells]
    elif separator != " " and (" " in line or (separator != "\t" and "\t" in line)):
        cells = [cell.strip() for cell in cells]
    while cells and not cells[-1]:
        cells.pop()
    return cells


def _unquoted(cell: str) -> str:
    return cell[1:-1].strip(_BLANKS) if len(cell) > 1 and cell[0] == cell[-1] in "\"'" else cell


def _sample(line: str, separator: str) -> list[str]:
    cells = _split(line[:SAMPLE_CHARACTERS], separator)
    return cells if len(line) <= SAMPLE_CHARACTERS else cells[:-2]


def _is_row(cells: list[str], palette: Palette) -> bool:
    filled = [cell for cell in cells if cell]
    return len(filled) > 1 and all(palette.knows(cell) or _COMMA_NUMBER.fullmatch(cell) for cell in filled)


def _rows(lines: Sequence[str], separator: str, cols: int) -> Iterator[list[str]]:
    for row, line in enumerate(lines):
        cells = _split(line, separator)
        if not cells:
            remedy = "Remove the line, or fill it in."
            reading = two_ways(f"Row {row} is empty, which", "a stray line", "a row left blank", remedy)
            raise bad_row(row, reading.detail)
        if len(cells) != cols:
            raise ragged(row, len(cells), cols)
        yield cells


def _as_numbers(lines: Sequence[str], separator: str, cols: int, has_decimal_commas: bool) -> Array | None:
    """None unless every cell is a number with no quotes and only one reading."""
    if not all(map(_PLAIN_LINE.fullmatch, lines)):
        return None
    if has_decimal_commas:
        if any("." in line for line in lines):
            return None
        lines = [line.replace(",", ".") for line in lines]
    numbers = np.empty((len(lines), cols))
    try:
        for row, cells in enumerate(_rows(lines, separator, cols)):
            numbers[row] = cells
    except ValueError:
        return None
    return numbers


def _meaning(cell: str, palette: Palette, separator: str, has_decimal_commas: bool) -> float:
    if cell in palette.symbols:
        return palette.symbols[cell]
    if not cell:
        raise BadCellError("the cell is empty, which could mean open or wall. Fill it in.")
    if _COMMA_NUMBER.fullmatch(cell):
        if separator == " ":
            raise _number_reads_two_ways(cell, "one number with a decimal comma", "two cells")
        if not NUMBER.fullmatch(cell.replace(",", ".")) or (separator != ";" and _THOUSANDS.fullmatch(cell)):
            raise _number_reads_two_ways(cell, "a number with a decimal comma", "one with a thousands mark")
        cell = cell.replace(",", ".")
    elif has_decimal_commas and _THOUSANDS.fullmatch(cell):
        raise _number_reads_two_ways(cell, "a number with a decimal point", "one with a thousands mark")
    return palette.of_text(cell)


def _number_reads_two_ways(cell: str, one: str, other: str) -> BadCellError:
    remedy = "Write numbers with decimal points and no thousands marks."
    return BadCellError(two_ways(quoted(cell), one, other, remedy).detail)
