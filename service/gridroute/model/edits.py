"""What a legend says that a cell is, and what an edit changes of it."""

from collections.abc import Sequence
from typing import NamedTuple

from gridroute.model.cells import HEADINGS, Point

# Exits are a byte, with bit h set if a move may leave the cell by heading h.
ALL_EXITS = 0xFF
MAX_AREAS_COMPARED = 32


def usable_exits(has_diagonals: bool) -> int:
    return ALL_EXITS if has_diagonals else 0b01010101


def exit_names(exits: int) -> list[str]:
    return [name for heading, name in enumerate(HEADINGS) if exits >> heading & 1]


class Cell(NamedTuple):
    """Only an open cell has a weight other than 1."""

    kind: int
    weight: float = 1.0
    exits: int = ALL_EXITS
    terrain: str | None = None


Legend = dict[str, Cell]


class Change(NamedTuple):
    """A `kind` of None leaves the kind and the weight alone, and `exits` of None the exits."""

    kind: int | None
    weight: float = 1.0
    exits: int | None = None

    def then(self, later: "Change") -> "Change":
        ground = self if later.kind is None else later
        return Change(ground.kind, ground.weight, self.exits if later.exits is None else later.exits)


class Rect(NamedTuple):
    """Two opposite corners, both included, in either order."""

    first: Point
    second: Point

    @property
    def slices(self) -> tuple[slice, ...]:
        return tuple(slice(min(ends), max(ends) + 1) for ends in zip(*self, strict=True))

    @property
    def area(self) -> int:
        rows, cols = self.slices
        return int((rows.stop - rows.start) * (cols.stop - cols.start))

    def covers(self, cell: Point) -> bool:
        (row, col), (first_row, first_col), (second_row, second_col) = cell, *self
        return (row - first_row) * (row - second_row) <= 0 and (col - first_col) * (col - second_col) <= 0


class Edit(NamedTuple):
    """`where` is one cell or else an area: a rectangle, or every cell of the terrain that has this name."""

    where: Point | Rect | str
    to: Change


def split_edits(edits: Sequence[Edit]) -> tuple[tuple[Edit, ...], dict[Point, Change]]:
    """The edits of areas, and what is left to do to single cells after them.

    Callers tend to repeat their areas and vary their cells, so the first part is worth keeping. The edit of
    a cell stays in its place among the areas only if a later one may undo it.
    """
    areas: list[Rect | str] = []
    first: list[Edit] = []
    cells: dict[Point, Change] = {}
    for edit in reversed(edits):
        where, to = edit
        if isinstance(where, (Rect, str)):
            areas.append(where)
            first.append(edit)
        elif areas and _may_cover(areas, where):
            first.append(edit)
        else:
            cells[where] = to.then(cells[where]) if where in cells else to
    return tuple(reversed(first)), cells


def split_small(areas: tuple[Edit, ...], most_cells: int) -> tuple[tuple[Edit, ...], tuple[Edit, ...]]:
    """The second part is the last edits, as many as cover no more than `most_cells` in all."""
    first = len(areas)
    while first and not isinstance(where := areas[first - 1].where, str):
        most_cells -= where.area if isinstance(where, Rect) else 1
        if most_cells < 0:
            break
        first -= 1
    return areas[:first], areas[first:]


def _may_cover(areas: Sequence[Rect | str], cell: Point) -> bool:
    return len(areas) > MAX_AREAS_COMPARED or any(isinstance(x, str) or x.covers(cell) for x in areas)
