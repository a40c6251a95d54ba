"""Each quick way to read numbers or characters must agree with a slow, plain reader."""

import math
import random

import numpy as np
import pytest

from gridroute.formats import nested
from gridroute.formats import text as text_reader
from gridroute.model.errors import GridrouteError
from tests.support.maps import inline, joined, read

DEFAULTS = {".": "open", "S": "open", "G": "open", "E": "open", "#": "wall", "@": "solid"}
POOLS = [
    [0, 1],
    [0, 1, 2],
    [0, 1, -1],
    [0, 1, 256, 257],
    [1, 2, 9],
    [-1, 1, 5, 127],
    [1, 128, 255],
    [-1, 200, 255],
    [-256, -300, 1, 256],
    [1, 70_000, 2**40],
    [0, 1, 0.5],
    [-0.5, 0.25, 1, 3],
    [1, math.nan],
    [1, math.inf, -math.inf],
]
LEGENDS = [
    {},
    {"0": "wall", "1": "open"},
    {"0": {"weight": 0}, "2": "solid"},
    {"-1": "solid", "0.5": {"weight": 2.5}, "255": "wall", "256": {"weight": 300}},
    {"S": "wall", "x": {"weight": 7}, "█": "wall"},
]
DTYPES = ["i1", "u1", "i2", "u2", "i4", "u4", "i8", "u8", ">i4", ">u2", "f2", "f4", "f8", ">f8", "g"]


def plain_meaning(cell, cell_values, legend, is_array):
    if isinstance(cell, str) and cell.isdigit():
        cell = int(cell)
    if isinstance(cell, str):
        return legend.get(cell) or DEFAULTS.get(cell)
    if not math.isfinite(cell):
        is_allowed = is_array and cell_values == "weights"
        return ("solid" if math.isnan(cell) else "wall") if is_allowed else None
    if named := legend.get(str(int(cell) if cell == int(cell) else cell)):
        return named
    if cell_values == "walls":
        return {0: "open", 1: "wall"}.get(cell)
    if cell_values == "walkable":
        return {1: "open", 0: "wall"}.get(cell)
    return {"weight": cell} if cell > 0 else "wall" if cell < 0 else None


def plainly(rows, cell_values, legend, is_array=False):
    """Each cell's kind and weight, and the marks; or the pointer of the first cell that has no meaning."""
    cells, starts, goals = [], [], []
    for r, row in enumerate(rows):
        for c, cell in enumerate(row):
            meaning = plain_meaning(cell, cell_values, legend, is_array)
            if meaning is None:
                return f"/board/{r}/{c}"
            is_weight = isinstance(meaning, dict)
            cells.append(
                (0, meaning["weight"]) if is_weight else (["open", "wall", "solid"].index(meaning), 1)
            )
            if cell in ("S", "G", "E") and cell not in legend:
                (starts if cell == "S" else goals).append((r, c))
    return cells, starts, goals


def unlabelled(text, cell_values, legend):
    return read(text, cell_values=cell_values, legend=legend, format="table", header=False, index=False).board


def quickly(value, cell_values, legend, reader=inline):
    try:
        board = reader(value, cell_values, legend)
    except GridrouteError as error:
        return error.errors[0].pointer
    weights = np.ones(board.kinds.shape) if board.weights is None else board.weights
    cells = list(zip(board.kinds.ravel().tolist(), weights.ravel().tolist(), strict=True))
    return cells, list(board.start_marks), list(board.goal_marks)


def cases(pools, seed):
    chance = random.Random(seed)
    for pool in pools:
        for cell_values in ("walls", "walkable", "weights"):
            for legend in LEGENDS:
                cols = chance.randint(2, 6)
                yield [chance.choices(pool, k=cols) for _ in range(chance.randint(1, 5))], cell_values, legend


@pytest.mark.parametrize("dtype", DTYPES)
def test_arrays_of_any_dtype_and_memory_order(dtype):
    for rows, *reading in cases(POOLS, dtype):
        with np.errstate(all="ignore"):
            array = np.array(rows).astype(dtype)
        expected = plainly(array.astype(float).tolist(), *reading, is_array=True)
        strided = np.repeat(array[::-1], 2, axis=1)[::-1, ::2]
        for layout in (array, np.asfortranarray(array), strided):
            assert quickly(layout, *reading) == expected, (layout, reading)


@pytest.mark.parametrize("seed", range(3))
def test_nested_numbers(seed):
    for rows, *reading in cases([*POOLS, [1, 2.5, -1, "#", "S", "G", "@"]], seed):
        assert quickly(rows, *reading) == plainly(rows, *reading), (rows, reading)


@pytest.mark.parametrize("separator", [",", ";", "\t", " ", ", "])
@pytest.mark.parametrize("is_cut_small", [False, True])
def test_tables(separator, is_cut_small, monkeypatch):
    if is_cut_small:  # as a very long line is
        monkeypatch.setattr(text_reader, "RUN_CHARACTERS", 3)
        monkeypatch.setattr(nested, "CELLS_PER_BLOCK", 2)
    for rows, *reading in cases(POOLS[:-2], separator):
        expected = plainly(rows, *reading)
        quoted = [[f'"{cell}"' for cell in row] for row in rows]
        assert quickly(joined(rows, separator), *reading, unlabelled) == expected, (rows, reading)
        assert quickly(joined(quoted, separator), *reading, unlabelled) == expected, (rows, reading)


@pytest.mark.parametrize("seed", range(3))
def test_rows_of_characters(seed):
    for rows, *reading in cases(["01", "0123", "123456789", ".#@", ".SGE#", "GE", ".x#", ".█S", "1?é"], seed):
        expected = plainly(rows, *reading)
        assert quickly(["".join(row) for row in rows], *reading) == expected, (rows, reading)
        assert quickly(rows, *reading) == expected, (rows, reading)
