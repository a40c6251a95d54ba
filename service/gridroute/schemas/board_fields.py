"""A board written back as a request gives it."""

import string
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np
import orjson

from gridroute.model.bands import bands
from gridroute.model.board import Board
from gridroute.model.budget import checkpoint, reserve
from gridroute.model.cells import KIND_NAMES, KIND_SYMBOLS, OPEN, Array
from gridroute.model.edits import ALL_EXITS, Cell, exit_names
from gridroute.model.limits import Limits

BYTES_PER_LEGEND_ENTRY, LEAST_WRITTEN_PER_ENTRY = 1000, 20
BYTES_PER_HEIGHT = 32  # its copy, and its text
ROW_BYTES = 100  # of a row as a Python object, besides its cells
_LETTERS = "".join(letter for letter in string.ascii_letters if letter not in "SGE")


def fields_of(board: Board, limits: Limits) -> dict[str, Any]:
    """`board`, `cell_values`, `legend` and any `heights`: reading them gives the same cells and marks."""
    fields = _cell_fields(board, limits)
    if board.heights:
        limits.check("max_reply_bytes", 2 * board.kinds.size, "bytes in the reply", so_far=True)
        reserve(board.kinds.size * BYTES_PER_HEIGHT)
        fields["heights"] = np.ascontiguousarray(board.heights.plane)
    return fields


def _cell_fields(board: Board, limits: Limits) -> dict[str, Any]:
    """A symbol cannot be a mark and something else too, so a mark on an edited cell is left out."""

    def check_size(nbytes: int) -> None:
        limits.check("max_reply_bytes", nbytes, "bytes in the reply", so_far=True)

    check_size(board.rows * (board.cols + len('"",')))
    reserve(board.rows * (board.cols * (3 if board.weights is None else 20) + ROW_BYTES))
    symbols, weights = KIND_SYMBOLS[board.kinds], board.weights
    codes, listed = _listed_cells(board, check_size)
    for letter, marks in (("S", board.start_marks), ("G", board.goal_marks)):
        for mark in marks:
            if board.kinds[mark] == OPEN and not codes[mark] and (weights is None or weights[mark] == 1):
                symbols[mark] = ord(letter)
    legend: dict[str, Any] = {".": "open", "#": "wall", "@": "solid"}
    distinct = np.empty(0) if weights is None else np.unique(weights[(weights != 1) & (codes == 0)])
    if len(distinct) + len(listed) > len(_LETTERS):
        names = [f"c{position}" for position in range(len(listed))]
        legend |= {"0": {"weight": 0}} | dict(zip(names, map(_written, listed), strict=True))
        rows = list(_number_rows(symbols, weights, codes, names, check_size))
        return {"board": rows, "cell_values": "weights", "legend": legend}
    cells = [*(Cell(OPEN, weight) for weight in distinct.tolist()), *listed]
    for position, (letter, cell) in enumerate(zip(_LETTERS, cells, strict=False)):
        checkpoint()
        is_weight = position < len(distinct)
        symbols[weights == cell.weight if is_weight else codes == position - len(distinct) + 1] = ord(letter)
        legend[letter] = _written(cell)
    return {"board": [row.tobytes().decode() for row in symbols], "cell_values": "walls", "legend": legend}


def _written(cell: Cell) -> dict[str, Any]:
    """Only what differs from a plain open cell."""
    entry = {
        "kind": None if cell.kind == OPEN else KIND_NAMES[cell.kind],
        "weight": None if cell.weight == 1 else cell.weight,
        "exits": None if cell.exits == ALL_EXITS else exit_names(cell.exits),
        "terrain": cell.terrain,
    }
    return {key: value for key, value in entry.items() if value is not None}


def _listed_cells(board: Board, check_size: Callable[[int], None]) -> tuple[Array, list[Cell]]:
    """A code for each cell, and the distinct cells that have exits or terrain, whose codes count from 1."""
    shape = board.kinds.shape
    if board.exits is None and board.terrain is None:
        return np.broadcast_to(np.uint8(0), shape), []
    reserve(4 * board.kinds.size)
    exits = np.broadcast_to(np.uint8(ALL_EXITS), shape) if board.exits is None else board.exits
    terrain = np.broadcast_to(np.uint8(0), shape) if board.terrain is None else board.terrain.numbers
    weights = np.broadcast_to(np.uint8(1), shape) if board.weights is None else board.weights
    names = board.terrain.names if board.terrain else [None]
    codes, code_of = np.zeros(shape, np.uint32), dict[Cell, int]()
    for band in bands(shape):
        is_listed = (exits[band] != ALL_EXITS) | (terrain[band] != 0)
        planes = [plane[band][is_listed] for plane in (board.kinds, weights, exits, terrain)]
        # One whole number for each cell, since those sort many times faster than records do.
        keys = np.unique(planes[1], return_inverse=True)[1].astype(np.int64)
        for plane in (planes[0], *planes[2:]):
            keys = keys << 8 | plane
        _, examples, which = np.unique(keys, return_index=True, return_inverse=True)
        known = len(code_of)
        found = [
            code_of.setdefault(Cell(kind, weight, its_exits, names[number]), len(code_of) + 1)
            for kind, weight, its_exits, number in zip(*(x[examples].tolist() for x in planes), strict=True)
        ]
        check_size(len(code_of) * LEAST_WRITTEN_PER_ENTRY)
        reserve((len(code_of) - known) * BYTES_PER_LEGEND_ENTRY)
        codes[band][is_listed] = np.array(found, np.uint32)[which]
    return codes, list(code_of)


def _number_rows(
    symbols: Array,
    weights: Array | None,
    codes: Array,
    names: Sequence[str],
    check_size: Callable[[int], None],
) -> Iterator[orjson.Fragment]:
    """Written a row at a time, since a whole board of Python floats takes many times the reply's size."""
    written = 0
    for row, (row_symbols, row_codes) in enumerate(zip(symbols, codes, strict=True)):
        checkpoint()
        cells: list[Any] = [1] * len(row_symbols) if weights is None else weights[row].tolist()
        for col in np.flatnonzero(row_symbols != ord(".")).tolist():
            cells[col] = chr(row_symbols[col])
        for col in np.flatnonzero(row_codes).tolist():
            cells[col] = names[row_codes[col] - 1]
        text = orjson.dumps(cells)
        written += len(text) + 1
        check_size(written)
        reserve(len(text))
        yield orjson.Fragment(text)
