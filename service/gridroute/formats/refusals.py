"""The refusals that readers share, and the checks on a board's shape."""

from collections.abc import Callable, Iterator, Sequence, Sized
from contextlib import contextmanager
from typing import TypeVar

from gridroute.model.budget import checkpoint
from gridroute.model.errors import GridrouteError, Interrupted, quoted
from gridroute.model.limits import Limits

T = TypeVar("T")


class BadCellError(Exception):
    """Why a value is no cell. Whoever knows where the value stands turns this into a refusal with `at`."""

    def at(self, row: int, col: int) -> GridrouteError:
        return GridrouteError.at(f"/board/{row}/{col}", "invalid-board", f"Row {row}, column {col}: {self}")


class NeedsOptionError(GridrouteError):
    """A refusal whose remedy is an option that only a file can be sent with."""


def unreadable(detail: str) -> GridrouteError:
    return GridrouteError.at("/board", "invalid-board", detail)


def bad_row(row: int, detail: str) -> GridrouteError:
    return GridrouteError.at(f"/board/{row}", "invalid-board", detail)


def two_ways(subject: str, one: str, other: str, remedy: str, *, by_option: bool = False) -> GridrouteError:
    detail = f"{subject} reads two ways: as {one}, or as {other}. {remedy}"
    return (NeedsOptionError if by_option else GridrouteError).at("/board", "invalid-board", detail)


def ragged(row: int, length: int, cols: int, hint: str = "") -> GridrouteError:
    return bad_row(
        row,
        f"Row {row}, column {min(length, cols)}: the rows are ragged. "
        f"This one has a length of {length:,}, and row 0 of {cols:,}.{hint}",
    )


def attempt(read: Callable[[], T]) -> T | None:
    """None if the text cannot be read this way. Running out of time or memory is not that."""
    try:
        return read()
    except GridrouteError as error:
        if error.code not in ("invalid-board", "malformed-json", "too-large"):
            raise
        return None


@contextmanager
def refusing_damage(what: str) -> Iterator[None]:
    """Around a library's decoder, which reports damage through many kinds of exception."""
    try:
        yield
    except (GridrouteError, Interrupted, MemoryError):
        raise
    except Exception as error:
        checkpoint()  # if it was this that raised, to stop the work, it does so again
        raise unreadable(f"The {what} is damaged or cut short: {quoted(error, 100)}.") from None


def check_size(rows: int, cols: int, limits: Limits) -> None:
    if rows <= 0 or cols <= 0:
        raise unreadable("The board is empty. It needs at least one cell.")
    limits.check("max_cells", rows * cols, "cells", "/board")


def width_of(rows: Sequence[Sized], limits: Limits, hint: str = "") -> int:
    """The length that all rows share. `hint` is added to the refusal if they do not."""
    lengths = set(map(len, rows))
    cols = len(rows[0]) if rows else 0
    if len(lengths) > 1:
        row = next(row for row, cells in enumerate(rows) if len(cells) != cols)
        raise ragged(row, len(rows[row]), cols, hint)
    check_size(len(rows), cols, limits)
    return cols
