"""What goes into a file reader, and what comes out."""

import warnings
from collections.abc import Iterable
from typing import NamedTuple

from gridroute.model.board import Board


class File(NamedTuple):
    """`name` only serves to match a file with another that names it. It is never opened."""

    name: str
    data: bytes


class ReadWarning(NamedTuple):
    """Something that was rightly left out of a board, such as a header. It never stands for a doubt.

    `code` is stable. Here and in refusals, an option stands in backticks, as `name` or `name=value`, so that
    the command line can show its flag instead.
    """

    code: str
    detail: str


class GridrouteWarning(UserWarning):
    """Something was left out of a board, such as a header. `code` is stable; `detail` is for people."""

    def __init__(self, code: str, detail: str) -> None:
        super().__init__(code, detail)
        self.code, self.detail = code, detail

    def __str__(self) -> str:
        return self.detail


def issue_warnings(found: Iterable[ReadWarning]) -> None:
    """For a public function to call. Python shows each at the line that called that function."""
    for warning in found:
        warnings.warn(GridrouteWarning(*warning), stacklevel=3)


class Reading(NamedTuple):
    board: Board
    format: str
    warnings: tuple[ReadWarning, ...] = ()
