"""What goes into a file reader, and what comes out."""

from typing import NamedTuple

from gridroute.model.board import Board
from gridroute.model.cells import Legend


class File(NamedTuple):
    """`name` only serves to match a file with another that names it. It is never opened."""

    name: str
    data: bytes


class ReadOptions(NamedTuple):
    """None means not given."""

    format: str | None = None
    cell_values: str | None = None
    legend: Legend | None = None
    threshold: int | None = None
    invert: bool | None = None
    unknown: str | None = None
    layer: str | None = None
    property: str | None = None


class Reading(NamedTuple):
    board: Board
    format: str
    max_breaks: int | None = None  # the K of a judge's first line
