"""Text whose cells are separated, as a spreadsheet or a script writes it."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import islice
from typing import NamedTuple

import numpy as np

from gridroute.formats.labels import has_empty_corner, without_labels
from gridroute.formats.nested import read_cells
from gridroute.formats.options import ReadOptions
from gridroute.formats.palette import NUMBER, WORD, Palette
from gridroute.formats.reading import Reading
from gridroute.formats.refusals import BadCellError, bad_row, check_size, ragged
from gridroute.formats.text import SEPARATORS, Dialect, cleaned
from gridroute.model.cells import Array
from gridroute.model.errors import quoted
from gridroute.model.limits import Limits

MAX_TITLE_LINES = 32

_PLAIN_NUMBERS = re.compile(r"[-+0-9.eE \n]*")
_COMMA_NUMBER = re.compile(r"[-+]?[0-9][0-9.]*+,[0-9][0-9.,]*+(?:[eE][-+]?[0-9]++)?")
_THOUSANDS = re.compile(r"[-+]?[1-9][0-9]{0,2}[.,][0-9]{3}")


class Table(NamedTuple):
    title: Sequence[str]
    lines: Sequence[str]
    dialect: Dialect


def find_table(
    lines: Sequence[str], palette: Palette, options: ReadOptions, *, may_have_title: bool = True
) -> Table | None:
    """The table that starts at the first row of two or more cells, if there is one."""
    dialects = [Dialect.of(separator, palette) for separator in SEPARATORS]
    sure = [dialect for dialect in dialects if dialect.separator not in palette.symbols]
    # With no number anywhere, a separator that is also a symbol is part of a drawing.
    if not any(map("".join(lines).__contains__, "0123456789")):
        dialects = sure
    filled = (number for number, line in enumerate(lines) if not sure or not sure[0].is_padding(line))
    top = list(islice(filled, MAX_TITLE_LINES + 1)) if may_have_title else range(len(lines[:1]))
    # Where no row is whole, reading a table all the same names the cell at fault, and not its separator.
    for least_share_known in (1, 0.5, 0):
        for number in top:
            for dialect in dialects if least_share_known == 1 else sure:
                if _share_known(lines[number : number + 2], dialect, palette, options) >= least_share_known:
                    title = [line for line in lines[:number] if not dialect.is_padding(line)]
                    return Table(title, lines[number:], dialect)
        top = top if least_share_known == 1 else top[:1]
    return None


def _share_known(lines: Sequence[str], dialect: Dialect, palette: Palette, options: ReadOptions) -> float:
    """How much of the first line looks like a row: from 0 to 1, or -1 if it has not even two cells."""
    if dialect.separator not in lines[0]:
        return -1
    if options.header is not False and has_empty_corner(lines, dialect, palette):
        return 1
    cells = [cell for cell in dialect.sample(lines[0]) if cell or dialect.keeps_blanks]
    if len(cells) < 2:
        return -1
    known = [palette.knows(cell) or bool(_COMMA_NUMBER.fullmatch(cell)) for cell in cells]
    known[0] |= bool(options.index)
    return sum(known) / len(known) if sum(known) > 1 else 0


def single_column(lines: Sequence[str], palette: Palette) -> Table:
    dialect = Dialect.of(";" if any(";" in line for line in lines) else ",", palette)
    top = enumerate(lines[: MAX_TITLE_LINES + 1])
    first = next((number for number, line in top if palette.knows(cleaned(line.strip(",;")))), 0)
    return Table([line for line in lines[:first] if not dialect.is_padding(line)], lines[first:], dialect)


def read_table(table: Table, palette: Palette, options: ReadOptions, limits: Limits) -> Reading:
    dialect, end = table.dialect, len(table.lines)
    while end and dialect.is_padding(table.lines[end - 1]):
        end -= 1
    check_size(end, 1, limits)
    lines, has_index, warnings = without_labels(table.title, table.lines[:end], dialect, palette, options)
    shape = len(lines), (dialect.width(lines[0]) if lines else 0) - has_index
    check_size(*shape, limits)
    has_decimal_commas = dialect.separator == ";" and any("," in line for line in lines)
    meaning = partial(_meaning, dialect.separator, has_decimal_commas)
    quick = partial(_plain_numbers, has_decimal_commas)
    runs = _runs(lines, dialect, has_index, shape[1])
    board = read_cells(runs, shape, meaning, palette, limits, quick)
    return Reading(board, "table", tuple(warnings))


def _runs(lines: Sequence[str], dialect: Dialect, has_index: bool, cols: int) -> Iterator[list[str]]:
    for row, line in enumerate(lines):
        if dialect.is_padding(line):
            detail = "reads two ways: as a stray line, or as a row left blank. Remove it, or fill it in."
            raise bad_row(row, f"Row {row} is empty, which {detail}")
        length = 0
        for number, run in enumerate(dialect.runs(line)):
            cells = run[1:] if has_index and not number else run
            length += len(cells)
            if length <= cols:
                yield cells
        if length != cols:
            raise ragged(row, length, cols)


def _plain_numbers(has_decimal_commas: bool, palette: Palette, cells: list[str]) -> Array | None:
    """None unless every cell is a number with only one reading, and has a meaning."""
    text = "\n".join(cells)
    if has_decimal_commas:
        if "." in text:
            return None
        text = text.replace(",", ".")
        cells = text.split("\n")
    # Where cells are short they repeat, and looking each up is quicker than parsing it.
    if len(text) > 3 * len(cells) and _PLAIN_NUMBERS.fullmatch(text):
        with suppress(ValueError):
            meanings = palette.of_numbers(np.array(cells, np.float64))
            return None if np.isnan(meanings).any() else meanings
    return None


def _meaning(separator: str, has_decimal_commas: bool, palette: Palette, cell: str) -> float:
    cell = cleaned(cell)
    if cell in palette.symbols:
        return palette.symbols[cell]
    if not cell:
        raise BadCellError(
            'the cell is empty, which could mean open or wall. Fill it in, or name "" in `legend`.'
        )
    if len(cell) > 1 and (cell[0].isalpha() or WORD.search(cell)):
        raise BadCellError(
            f"unknown symbol {quoted(cell)}. If it is a note, remove it. If the first column labels the "
            "rows, set `index=true`. If it is a cell, say in `legend` what it means."
        )
    return palette.of_text(with_decimal_point(cell, separator, has_decimal_commas))


def with_decimal_point(cell: str, separator: str, has_decimal_commas: bool) -> str:
    """Raises BadCellError for a number whose comma or point could also mean something else."""
    if _COMMA_NUMBER.fullmatch(cell):
        if separator == " ":
            raise _number_reads_two_ways(cell, "one number with a decimal comma", "two cells")
        if not NUMBER.fullmatch(cell.replace(",", ".")) or (separator != ";" and _THOUSANDS.fullmatch(cell)):
            raise _number_reads_two_ways(cell, "a number with a decimal comma", "one with a thousands mark")
        return cell.replace(",", ".")
    if has_decimal_commas and _THOUSANDS.fullmatch(cell):
        raise _number_reads_two_ways(cell, "a number with a decimal point", "one with a thousands mark")
    return cell


def _number_reads_two_ways(cell: str, one: str, other: str) -> BadCellError:
    remedy = "Write numbers with decimal points and no thousands marks."
    return BadCellError(f"{quoted(cell)} reads two ways: as {one}, or as {other}. {remedy}")
