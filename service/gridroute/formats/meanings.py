"""What a cell means, as one float so that a whole board of them fits an array; and from those to a Board.

A meaning of 0 or more is the weight of an open cell. NaN stands for a cell that has no meaning.
A cell with exits or terrain needs more than a number, so it is listed: the meaning FIRST_LISTED - n stands
for the cell at position n of the palette's list.
"""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

import numpy as np

from gridroute.model.bands import bands, looked_up
from gridroute.model.board import Board
from gridroute.model.budget import checkpoint, reserve
from gridroute.model.cells import OPEN, SOLID, WALL, Array, Point
from gridroute.model.edits import ALL_EXITS, Cell
from gridroute.model.limits import Limits
from gridroute.model.terrain import Terrain

PLAIN, BREAKABLE, UNBREAKABLE, START_MARK, GOAL_MARK = 1.0, -1.0, -2.0, -3.0, -4.0
FIRST_LISTED = -5.0
NO_KIND = 255
FEW_MARKS = 8
# Memory at its peak, for each cell: to make a board of bytes, of meanings, and then of weights beyond bytes.
BYTES_PER_BYTE_CELL, BYTES_PER_MEANING, BYTES_PER_REAL_WEIGHT = 10, 14, 32
BYTES_PER_LISTED = 3


def meaning_of(cell: Cell) -> float:
    """Of its kind and weight alone."""
    return {WALL: BREAKABLE, SOLID: UNBREAKABLE}.get(cell.kind, cell.weight)


def listed_meanings(cells: Iterable[Cell]) -> dict[Cell, float]:
    """The cells that must be listed, each once, with their meanings."""
    listed = dict.fromkeys(cell for cell in cells if cell.exits != ALL_EXITS or cell.terrain)
    return {cell: FIRST_LISTED - position for position, cell in enumerate(listed)}


def _take_out_listed(meanings: Array, listed: Sequence[Cell]) -> Array:
    """Leaves kinds and weights in `meanings`. Gives each cell 1 + its position in `listed`, or 0."""
    table = np.array([np.nan, *map(meaning_of, listed)])
    codes = np.empty(meanings.shape, np.min_scalar_type(len(listed)))
    for band in bands(meanings.shape):
        is_listed = meanings[band] <= FIRST_LISTED
        codes[band] = np.where(is_listed, FIRST_LISTED + 1 - meanings[band], 0)
        np.copyto(meanings[band], table.take(codes[band]), where=is_listed)
    return codes


def _exits_and_terrain(codes: Array, cells: Sequence[Cell]) -> tuple[Array | None, Terrain | None]:
    """Those of `cells[code]`, for each of `codes`."""
    exits = np.array([cell.exits for cell in cells], np.uint8)
    terrain = Terrain.of(codes, [cell.terrain for cell in cells])
    return None if exits.min() == ALL_EXITS else looked_up(exits, codes), terrain


def _kinds(meanings: Array) -> Array:
    kinds = np.full(meanings.shape, OPEN, np.uint8)
    kinds[meanings == BREAKABLE] = WALL
    kinds[meanings == UNBREAKABLE] = SOLID
    return kinds


def _weights(meanings: Array) -> Array:
    return np.where(meanings >= 0, meanings, PLAIN)


def _marked(is_mark: Array, limits: Limits) -> list[Point]:
    limits.check("max_goals", int(np.count_nonzero(is_mark)), "marks", "/board")
    return [divmod(index, is_mark.shape[1]) for index in np.flatnonzero(is_mark).tolist()]


def board_of_meanings(meanings: Array, listed: Sequence[Cell], limits: Limits) -> Board:
    """`meanings` is spoilt: it becomes the weights."""
    exits, terrain = None, None
    if listed:
        reserve(meanings.size * BYTES_PER_LISTED)
        exits, terrain = _exits_and_terrain(_take_out_listed(meanings, listed), [Cell(OPEN), *listed])
    kinds, small = np.empty(meanings.shape, np.uint8), np.empty(meanings.shape, np.uint8)
    is_start, is_goal = np.empty(meanings.shape, np.bool_), np.empty(meanings.shape, np.bool_)
    are_bytes = True
    for band in bands(meanings.shape):
        part = meanings[band]
        kinds[band], is_start[band], is_goal[band] = _kinds(part), part == START_MARK, part == GOAL_MARK
        part[part < 0] = PLAIN
        if are_bytes:
            small[band] = np.minimum(part, 255)
            are_bytes = (small[band] == part).all()
    starts, goals = _marked(is_start, limits), _marked(is_goal, limits)
    if not are_bytes:
        reserve(meanings.size * BYTES_PER_REAL_WEIGHT)
    return Board(kinds, small if are_bytes else meanings, starts, goals, exits=exits, terrain=terrain)


class ByteTable(NamedTuple):
    """The meanings of all 256 bytes, laid out for boards of one byte a cell."""

    kinds: bytes
    weights: bytes | Array | None
    start_marks: bytes
    goal_marks: bytes
    listed: Sequence[Cell]  # for each byte, or none at all

    @classmethod
    def of(cls, meanings: Array, listed: Sequence[Cell]) -> "ByteTable":
        by_code = [Cell(OPEN), *listed]
        codes = _take_out_listed(meanings[np.newaxis], listed)[0].tolist() if listed else []
        kinds, weights = _kinds(meanings), _weights(meanings)
        kinds[np.isnan(meanings)] = NO_KIND
        small = np.minimum(weights, 255).astype(np.uint8)
        return cls(
            kinds.tobytes(),
            None if (weights == PLAIN).all() else small.tobytes() if (small == weights).all() else weights,
            bytes(np.flatnonzero(meanings == START_MARK).tolist()),
            bytes(np.flatnonzero(meanings == GOAL_MARK).tolist()),
            [by_code[code] for code in codes],
        )

    def board(self, cells: bytes, cols: int, limits: Limits) -> Board | None:
        """None if a cell has no meaning."""
        kinds = cells.translate(self.kinds)
        if NO_KIND in kinds:
            return None
        checkpoint()
        weights = None
        if isinstance(self.weights, bytes):
            weights = _grid(cells.translate(self.weights), cols)
        elif self.weights is not None:
            reserve(len(cells) * (8 + BYTES_PER_REAL_WEIGHT))
            weights = self.weights[_grid(cells, cols)]
        starts = _find_marks(cells, self.start_marks, cols, limits)
        goals = _find_marks(cells, self.goal_marks, cols, limits)
        exits, terrain = _exits_and_terrain(_grid(cells, cols), self.listed) if self.listed else (None, None)
        return Board(_grid(kinds, cols), weights, starts, goals, exits=exits, terrain=terrain)


def _grid(cells: bytes, cols: int) -> Array:
    return np.frombuffer(cells, np.uint8).reshape(-1, cols)


def _find_marks(cells: bytes, marks: bytes, cols: int, limits: Limits) -> list[Point]:
    found = []
    for mark in marks:
        index = -1
        while (index := cells.find(mark, index + 1)) >= 0:
            found.append(divmod(index, cols))
            if len(found) > min(FEW_MARKS, limits.max_goals):
                is_mark = bytes(byte in marks for byte in range(256))
                return _marked(_grid(cells.translate(is_mark), cols), limits)
    return sorted(found)
