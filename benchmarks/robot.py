"""A round robot across Nav2's warehouse, from a pose to a pose."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import count
from pathlib import Path
from typing import Any

from benchmarks import boards
from benchmarks.mixes import yardstick
from benchmarks.timing import in_turns, milliseconds
from gridroute import operations
from gridroute.model.board import Board
from gridroute.model.limits import Limits

REQUEST = {
    "start": {"x": -12, "y": -22, "yaw": 0},
    "goal": {"x": 12, "y": 22, "yaw": 1.57},
    "snap": 1,
    "rules": {
        "agent_radius": 0.35,
        "clearance": {"distance": 0.8, "weight": 8},
        "turn_cost": 10,
        "diagonals": "no-corner-cutting",
    },
    "include": ["poses", "smooth"],
}
NEAR = {"x": -11, "y": -21}
CORNER_CELLS = 200  # the side of a part of the map that holds the short trip


def _solve(board: Board, **fields: Any) -> Any:
    reply = operations.solve({"board": board, **REQUEST, **fields}, operations.Context(Limits()))
    assert reply["status"] == "solved"
    operations.encode(reply)
    return reply


def _solve_afresh(board: Board, **fields: Any) -> Any:
    return _solve(Board(board.kinds, placement=board.placement), **fields)


def _with_a_pallet(board: Board, on: dict[str, float], **fields: Any) -> Callable[[], object]:
    """1.2 m by 1 m, and never the same twice, so that nothing kept can serve for it."""
    shifts = count()

    def solve() -> object:
        up, right = (0.03 * cells for cells in divmod(next(shifts) % 400, 20))
        x, y = on["x"] + right - 0.9, on["y"] + up - 0.8
        return _solve(
            board, edits=[{"rect": [{"x": x, "y": y}, {"x": x + 1.2, "y": y + 1}], "to": "wall"}], **fields
        )

    return solve


def table(seed: int, maps: Path) -> Iterator[str]:
    ros = maps.parent / "ros"
    board = boards.as_stored(ros / "warehouse.yaml", ros / "warehouse.pgm")
    corner = Board(board.kinds[-CORNER_CELLS:, :CORNER_CELLS], placement=board.placement)
    poses = _solve(board)["poses"]
    unit, learned, learned_pallet, prepared, first, pallet = in_turns(
        yardstick(seed),
        partial(_solve, board),
        _with_a_pallet(board, poses[len(poses) // 2]),
        partial(_solve, board, algorithm="astar"),  # which uses nothing that the board has learned
        partial(_solve_afresh, board),
        _with_a_pallet(board, poses[len(poses) // 2], algorithm="astar"),
    )
    short, on_corner, short_first, short_pallet = in_turns(
        partial(_solve, board, goal=NEAR),
        partial(_solve, corner, goal=NEAR),
        partial(_solve_afresh, board, goal=NEAR),
        _with_a_pallet(board, {"x": -9, "y": -19}, goal=NEAR),
    )
    yield "| request | ms | against | ms | ratio | aim |"
    yield "|---|--:|---|--:|--:|---|"
    for name, seconds, other, others_seconds, aim in (
        ("Across the map, once it is prepared", prepared, "the yardstick", unit, 1.5),
        ("The same, the first time", first, "the yardstick", unit, 3),
        ("With a pallet on the route", pallet, "without it", prepared, 1.5),
        ("Across the map, once the board has learned", learned, "before that", prepared, None),
        ("With the pallet, once it has learned", learned_pallet, "before that", pallet, None),
        ("A trip of 1.4 m", short, "the same on a 6 m corner of the map", on_corner, None),
        ("That trip with a pallet nearby", short_pallet, "that trip, the first time", short_first, None),
    ):
        ratio = seconds / others_seconds
        times = f"{milliseconds(seconds)} | {other} | {milliseconds(others_seconds)} | {ratio:.2f}"
        verdict = "" if aim is None else f"{aim:g}{'' if ratio <= aim else ', **missed**'}"
        yield f"| {name} | {times} | {verdict} |"
