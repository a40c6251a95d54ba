"""A small change to a request must not multiply its work."""

from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from benchmarks import boards
from benchmarks.mixes import EIGHT_WAY, TURN
from benchmarks.timing import in_turns, milliseconds
from gridroute import operations
from gridroute.model.board import Board
from gridroute.model.limits import Limits

Work = Callable[[], object]


def _asking(operation: Callable[..., Any], board: Board, **fields: Any) -> Work:
    """On one thread, with the board read beforehand as a stored one is."""
    return lambda: operations.encode(operation({"board": board, **fields}, operations.Context(Limits())))


def open_points(board: Board, count: int, rng: np.random.Generator) -> list[list[int]]:
    points: list[list[int]] = rng.choice(np.argwhere(board.kinds == 0), count, replace=False).tolist()
    return points


def _rows(seed: int, maps: Path) -> Iterator[tuple[str, Work, Work, float]]:
    rng, ros = np.random.default_rng(seed), maps.parent / "ros"
    warehouse = boards.as_stored(ros / "warehouse.yaml", ros / "warehouse.pgm")
    trip = partial(_asking, operations.solve, warehouse, start=[1573, 570], goal=[173, 103], rules=EIGHT_WAY)
    walls = [{"cell": point, "to": "wall"} for point in open_points(warehouse, 9, rng)]
    yield "Nine wall edits on the warehouse, eight-way", trip(edits=walls), trip(), 3
    near = partial(_asking, operations.solve, warehouse, start=[1573, 570], goal=[1553, 550])
    zone, cell = {"rect": [[700, 300], [1033, 633]], "to": "solid"}, {"cell": [700, 300], "to": "solid"}
    yield "A closed zone of 10 m there, against one closed cell", near(edits=[zone]), near(edits=[cell]), 2

    empty = Board(np.zeros((1000, 1000), np.uint8))
    tour = partial(_asking, operations.solve, empty, via=open_points(empty, 10, rng))
    yield "A turn cost, with ten waypoints on an empty 1000 x 1000", tour(rules=TURN), tour(), 10

    level = boards.as_stored(maps / "brc202d.map")
    one, *many = open_points(level, 501, rng)
    row = _asking(operations.matrix, level, sources=[one], targets=many, rules=EIGHT_WAY | TURN)
    column = _asking(operations.matrix, level, sources=many, targets=[one], rules=EIGHT_WAY | TURN)
    yield "A 500 x 1 matrix, against 1 x 500 (brc202d, eight-way, turn cost)", column, row, 3
    starts = [{"start": start} for start in many]
    batch = _asking(operations.batch, level, goal=one, queries=starts, rules=EIGHT_WAY | TURN)
    yield "A batch of 500 starts with one goal, against that 1 x 500 matrix", batch, row, 6

    trips = [{"start": [r, c], "goal": [r + 10, c + 10]} for r, c in rng.integers(0, 990, (1000, 2)).tolist()]
    edits = [{"cell": point, "to": "wall"} for point in open_points(empty, 10_000, rng)]
    short = partial(_asking, operations.batch, empty, queries=trips)
    yield "10,000 top-level edits in a batch of 1,000", short(edits=edits), short(), 3


def table(seed: int, maps: Path) -> Iterator[str]:
    yield "| change | with it, ms | without, ms | times slower | aim |"
    yield "|---|--:|--:|--:|---|"
    for name, changed, plain, aim in _rows(seed, maps):
        slow, quick = in_turns(changed, plain)
        times = f"{milliseconds(slow)} | {milliseconds(quick)} | {slow / quick:.1f}"
        yield f"| {name} | {times} | {aim:g}{'' if slow / quick <= aim else ', **missed**'} |"
