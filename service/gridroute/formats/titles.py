"""Tells a table's title from a first row with a slip in it, which must never be dropped in silence."""

import re
from itertools import pairwise

from gridroute.formats.palette import NUMBER, Palette
from gridroute.formats.refusals import BadCellError
from gridroute.model.errors import quoted

WORD = re.compile(r"[^\W\d_]{2}")
_NUMBERED_COLUMN = re.compile(r"[^\W\d_]\d+")
_DRESSED_NUMBER = re.compile(r"\W*\d")  # such as 5 min, $5 or (5)
_NOT_NUMBERS = {"true", "false", "null", "none", "nan", "inf", "-inf", "infinity", "na", "n/a", "#n/a"}


def check_title(line: str, cells: list[str], cols: int, separator: str, palette: Palette) -> None:
    """`cells` is `line` as the table, which has `cols` columns, would split it."""
    filled = [cell for cell in cells if cell]
    if not filled or not _could_be_row(filled, len(cells) == cols, separator, palette):
        return
    col = next((col for col, cell in enumerate(cells) if not palette.knows(cell)), len(cells))
    fault = f"the unknown symbol {quoted(cells[col])}" if col < len(cells) else "a ragged end"
    raise BadCellError(
        f"the line {quoted(line)} reads two ways: as a title, or as a row with {fault}. "
        "Remove the line, or mend the row."
    ).at(0, col)


def _could_be_row(cells: list[str], has_full_width: bool, separator: str, palette: Palette) -> bool:
    if all(palette.knows(character) or character in ",; \t" for character in set("".join(cells))):
        return True
    if all(cell.lower() in _NOT_NUMBERS or palette.knows(cell) for cell in cells):
        return True
    numbers = sum(
        bool((_DRESSED_NUMBER.match if has_full_width else NUMBER.fullmatch)(cell)) for cell in cells
    )
    if not WORD.search(" ".join(cells)):
        return numbers > 0 or (has_full_width and not _are_column_names(cells))
    if has_full_width and separator != " ":
        return numbers > 0 or len(set(cells)) < len(cells)
    return 2 * numbers > len(cells)


def _are_column_names(cells: list[str]) -> bool:
    """A, B, C; or c0, c1, c2."""
    if all(len(cell) == 1 and cell.isalpha() for cell in cells):
        return all(ord(after) - ord(before) == 1 for before, after in pairwise(cells))
    return all(map(_NUMBERED_COLUMN.fullmatch, cells))
