"""An online judge's input: a line `N`, `N M` or `N M K`, then N rows of M cells."""

import re
from collections.abc import Sequence
from dataclasses import replace

from gridroute.formats.options import ReadOptions
from gridroute.formats.palette import Palette
from gridroute.formats.reading import Reading
from gridroute.formats.refusals import NeedsOptionError, attempt, check_size, noting, two_ways, unreadable
from gridroute.formats.table import read_table, single_column
from gridroute.formats.text import without_blank_ends
from gridroute.formats.typed import read_typed
from gridroute.model.limits import Limits

# More than any route can use, and still exact as a number in JSON.
MAX_BREAKS = 2**53 - 1
_SIZE_LINE = re.compile(r"[ \t]*+([0-9]{1,9})(?:[ \t]++([0-9]{1,9})(?:[ \t]++([0-9]{1,100}))?)?[ \t]*+")
_OTHER_SIZES = "If the first line gives sizes or a start, remove it: a judge's is only N, N M or N M K."
_FEW_NUMBERS = re.compile(r"\s*+[0-9]++(?:\s++[0-9]++){0,5}\s*+")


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
        hint = _hint(body, rows, cols, options)
        raise unreadable(f"{promise}, but the lines that follow number {len(body):,}.{hint}")
    options = replace(options, header=False, index=False)
    if cols == 1 and all(palette.knows(line.strip()) for line in body):  # a lone 12 is then one cell
        board = read_table(single_column(body, palette), palette, options, limits).board
    else:
        try:
            board = read_typed(body, palette, options, limits, are_rows=True).board
        except NeedsOptionError:  # its spaces may be gaps, and the size settles that
            options = replace(options, spaced=len(body[0]) > cols)
            board = read_typed(body, palette, options, limits, are_rows=True).board
    if (board.rows, board.cols) != (rows, cols):
        raise unreadable(f"{promise}, but the board that follows is {board.rows:,} x {board.cols:,}.")
    return Reading(board.with_max_breaks(None if size[3] is None else min(int(size[3]), MAX_BREAKS)), "judge")


def read_judge_or_typed(
    lines: Sequence[str], palette: Palette, options: ReadOptions, limits: Limits
) -> Reading:
    """A first line of up to three numbers may be a judge's, or the first row of a narrow board."""
    size, body = _split(lines)
    if size is None or not body or (size[2] is None and not _may_be_square(size[1], body)):
        with noting(*[_OTHER_SIZES] * _starts_with_other_numbers(lines)):
            return read_typed(lines, palette, options, limits)
    judged = attempt(lambda: read_judge(lines, palette, options, limits))
    if size[2] is None and (judged or len(body[0]) == int(size[1])):  # rows of digits, and no one column
        return judged or read_judge(lines, palette, options, limits)
    # A size that fits settles whether the first line is a header.
    as_cells = replace(options, header=False, index=False)
    cells = attempt(lambda: read_typed(lines, palette, as_cells, limits))
    if judged and cells:
        raise two_ways(
            "The text",
            f"a judge's input of {judged.board.rows} x {judged.board.cols}, whose first line is its size",
            f"a table of {cells.board.rows} x {cells.board.cols}",
            "Set `format=judge` or `format=table`.",
            by_option=True,
        )
    may_be_swapped = cells and size[2] and _shape(size, True) == (len(body), cells.board.cols)
    if may_be_swapped and options.width_first is None:
        remedy = "Set `width_first=true` or `format=table`."
        raise two_ways("The first line", "the width and height of the rest", "a row", remedy, by_option=True)
    if judged:
        return judged
    # Whichever was more likely meant gives its reading, or its refusal.
    rows, cols = _shape(size, False)
    widths = {len(line.split(maxsplit=3)) for line in (body[0], body[len(body) // 2], body[-1])}
    could_be_a_row = widths == {len(size[0].split())} or max(rows, cols) <= 1
    is_judge = size[2] is None or (len(body), widths) == (rows, {cols}) or not could_be_a_row
    return (read_judge if is_judge and not cells else read_typed)(lines, palette, options, limits)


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


def _starts_with_other_numbers(lines: Sequence[str]) -> bool:
    """Whether a few whole numbers, but no judge's size, stand above rows of another length."""
    if len(lines) < 3 or len(lines[-1]) != len(lines[-2]) or len(lines[0]) == len(lines[-1]):
        return False
    return bool(_FEW_NUMBERS.fullmatch(lines[0][:200].replace(",", " ")))


def _hint(body: Sequence[str], rows: int, cols: int, options: ReadOptions) -> str:
    extra = len(body) - rows
    for where, others, board in (("above", body[:extra], body[extra:]), ("below", body[rows:], body[:rows])):
        shapes = {(len(line.split()), len(line.strip())) for line in (board[0], board[-1])} if board else ()
        is_unlike = extra > 0 and (len(others[0].split()), len(others[0].strip())) not in shapes
        if is_unlike and len(shapes) == 1 and all(map(_FEW_NUMBERS.fullmatch, others[:9])):
            return (
                f" If the numbers {where} the board are a start and a goal, remove them, "
                "and give the points as `start` and `goal`, counted from 0."
            )
    if len(body) == cols:
        return (
            f" If the two sizes are swapped, set `width_first={'false' if options.width_first else 'true'}`."
        )
    return ""
