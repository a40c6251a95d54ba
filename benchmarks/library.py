"""The Python library: what a call costs, and a Board beside peers that also prepare their grid."""

import io
import os
import random
import subprocess
import sys
import tarfile
import tempfile
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from statistics import geometric_mean
from time import process_time
from typing import Any

import dijkstra3d
import numpy as np
from skimage.graph import MCP

import gridroute
from benchmarks import boards, peers
from benchmarks.races import MAPS
from benchmarks.timing import ROUNDS, in_turns, milliseconds

ROOT = Path(__file__).resolve().parents[1]
LAST_RELEASE = "f0c684b"
SCENARIOS_PER_MAP = 500
TRIPS, LEARNING_MAPS = 800, ("brc202d", "Aftershock", "16room_000", "random512-10-0")
SMALL_CALL = """
import timeit, numpy, gridroute
track = numpy.zeros((25, 25), numpy.uint8)
call = lambda: gridroute.solve(track, preset="race-track")
assert call().cost == 5300
print(min(timeit.repeat(call, number=50, repeat=100)) / 50)
"""


def _row(what: str, ours: float, other: str, theirs: float, aim: float | None = None) -> str:
    return (
        f"| {what} | {milliseconds(ours)} | {other} | {milliseconds(theirs)} | {_lead(theirs / ours, aim)} |"
    )


def _lead(lead: float, aim: float | None) -> str:
    against = "" if aim is None else f"{aim:.2g}" + (", **missed**" if lead < aim else "")
    return f"{lead:.3g} | {against}"


def short_trip(seed: int) -> Iterator[str]:
    """The small board is the middle of the large one, so both searches are the same."""
    weights = np.random.default_rng(seed).uniform(1, 9, (2000, 2000))
    trips = []
    for cells in (weights, weights[968:1032, 968:1032]):
        board, middle = gridroute.Board(cells, cell_values="weights"), len(cells) // 2
        trips.append(partial(board.solve, start=(middle - 3, middle - 4), goal=(middle + 3, middle + 4)))
    if trips[0]().cost != trips[1]().cost:
        raise SystemExit("The short trip's cost depends on the board around it.")
    large, small = in_turns(*trips)
    yield _row("A short trip on a 2000 x 2000 float `Board`", large, "the same on 64 x 64", small, 1 / 1.5)


def sparse_field(seed: int) -> Iterator[str]:
    """A unit's range, of 100 cells."""
    weights = np.random.default_rng(seed).uniform(1, 9, (2048, 2048))

    def field_on(cells: np.ndarray) -> Callable[[], object]:
        board, start = gridroute.Board(cells, cell_values="weights"), (len(cells) // 2,) * 2
        most = board.field(start=start, max_cost=100).reached[99]["cost"]
        return lambda: board.field(start=start, max_cost=most, format="sparse").reached

    large, small = in_turns(field_on(weights), field_on(weights[992:1056, 992:1056]))
    yield _row("A sparse field of 100 cells on 2048 x 2048", large, "the same on 64 x 64", small, 1 / 2)


def _small_call_seconds(source: Path) -> float:
    env = os.environ | {"PYTHONPATH": str(source / "service")}
    return float(subprocess.check_output([sys.executable, "-c", SMALL_CALL], env=env))


def small_call() -> Iterator[str]:
    """Each version runs in a process of its own. The release's source comes from the repository's history."""
    what = "`solve` on an open 25 x 25 race track"
    archive = subprocess.run(["git", "archive", LAST_RELEASE, "service"], cwd=ROOT, capture_output=True)
    if archive.returncode:
        yield f"| {what} | | not run: this checkout lacks the last release | | | |"
        return
    with tempfile.TemporaryDirectory() as folder, tarfile.open(fileobj=io.BytesIO(archive.stdout)) as files:
        files.extractall(folder, filter="data")
        rounds = [[_small_call_seconds(source) for source in (ROOT, Path(folder))] for _ in range(ROUNDS)]
    now, then = map(min, zip(*rounds, strict=True))
    yield _row(what, now, "the last release", then, 1)


def _trips(board: gridroute.Board, scenarios: Sequence[boards.Scenario]) -> list[float | None]:
    rules = boards.MOVING_AI_RULES
    return [board.solve(start=start, goal=goal, rules=rules).cost for start, goal, _ in scenarios]


def eight_way(seed: int, maps: Path) -> Iterator[str]:
    if not maps.is_dir():
        yield "| Eight-way | | not run: the Moving AI maps are missing | | | |"
        return
    leads = []
    for name in MAPS:
        path = maps / f"{name}.map"
        board = gridroute.Board.open(path)
        scenarios = random.Random(seed).sample(boards.moving_ai_scenarios(path), SCENARIOS_PER_MAP)
        search, costs = peers.w9_astar(board.to_array() != 1, scenarios)
        if not np.allclose(np.array(_trips(board, scenarios)), costs, rtol=1e-9):
            raise SystemExit(f"Costs differ from w9's on {name}.")
        ours, theirs = (each / len(scenarios) for each in in_turns(partial(_trips, board, scenarios), search))
        leads.append(theirs / ours)
        yield _row(f"Eight-way on a `Board`, {name}", ours, "w9 A*", theirs)
    yield f"| Eight-way, **geometric mean** | | | | {_lead(geometric_mean(leads), 45)} |"


def _traffic(seed: int, maps: Path) -> Iterator[tuple[str, Callable[[], gridroute.Board], Any, Any]]:
    rng, turning = np.random.default_rng(seed), boards.MOVING_AI_RULES | {"turn_cost": 2}
    for name in LEARNING_MAPS if maps.is_dir() else ():
        path = maps / f"{name}.map"
        trips = [each[:2] for each in random.Random(seed).sample(boards.moving_ai_scenarios(path), TRIPS)]
        yield f"a turn cost of 2, {name}", partial(gridroute.Board.open, path), trips, turning
    for name, weights in boards.rasters(500, rng):
        make = partial(gridroute.Board, weights, cell_values="weights")
        yield f"500 x 500, {name}", make, rng.integers(0, 500, (TRIPS, 2, 2)).tolist(), boards.MOVING_AI_RULES


def learning(seed: int, maps: Path) -> Iterator[str]:
    """From a new board, once. The two take turns at each trip, and naming `astar` keeps it from learning."""
    leads = []
    for name, make, trips, rules in _traffic(seed, maps):
        board, seconds = make(), {"auto": 0.0, "astar": 0.0}
        for start, goal in trips:
            paths = []
            for algorithm in seconds:
                began = process_time()
                paths.append(board.solve(start=start, goal=goal, rules=rules, algorithm=algorithm).path_array)
                seconds[algorithm] += (process_time() - began) / TRIPS
            if not np.array_equal(paths[0], paths[1]):
                raise SystemExit(f"What the board has learned changes a path: {name}.")
        leads.append(seconds["astar"] / seconds["auto"])
        yield _row(f"{TRIPS} eight-way trips, {name}", seconds["auto"], "without learning", seconds["astar"])
    yield f"| {TRIPS} trips, **geometric mean** | | | | {_lead(geometric_mean(leads), 2.5)} |"


def breaking_field(seed: int) -> Iterator[str]:
    board = gridroute.Board(np.random.default_rng(seed).random((999, 999)) < 0.25, cell_values="walls")
    field = partial(board.field, start=(0, 0), snap=5)
    breaking, plain = (partial(field, rules={"turn_cost": 5, "max_breaks": breaks}) for breaks in (5, 0))
    times = in_turns(breaking, plain)
    yield _row("A field with a turn cost and 5 breaks, 999 x 999, 25% walls", times[0], "with none", times[1])


def whole_field(seed: int) -> Iterator[str]:
    """Each starts from the array. Both peers charge the same for a diagonal move as for a straight one."""
    weights = np.random.default_rng(seed).uniform(1, 9, (999, 999))
    columns_first = np.asfortranarray(weights, np.float32)  # dijkstra3d's own layout and precision

    def ours(diagonals: bool) -> np.ndarray:
        rules: gridroute.Rules = {"diagonals": "always", "diagonal_factor": 1} if diagonals else {}
        return gridroute.Board(weights, cell_values="weights").field(start=(0, 0), rules=rules).costs

    def by_mcp(diagonals: bool) -> np.ndarray:
        return np.asarray(MCP(weights, fully_connected=diagonals).find_costs([(0, 0)])[0])

    def by_dijkstra3d() -> np.ndarray:
        return np.asarray(dijkstra3d.distance_field(columns_first, (0, 0))).reshape(weights.shape)

    # MCP also charges for the start's own cell.
    for diagonals, name, peer, extra, aim in (
        (False, "scikit-image `MCP`", partial(by_mcp, False), weights[0, 0], 3),
        (True, "scikit-image `MCP`", partial(by_mcp, True), weights[0, 0], 3),
        (True, "dijkstra3d", by_dijkstra3d, 0, 1),
    ):
        if not np.allclose(ours(diagonals) + extra, peer(), rtol=1e-4):
            raise SystemExit(f"The field differs from that of {name}.")
        times = in_turns(partial(ours, diagonals), peer)
        what = f"A whole 999 x 999 float field, {'eight' if diagonals else 'four'}-way"
        yield _row(what, times[0], name, times[1], aim)


def table(seed: int, maps: Path) -> Iterator[str]:
    yield "| job | gridroute, ms | against | its ms | lead | aim |"
    yield "|---|--:|---|--:|--:|---|"
    yield from short_trip(seed)
    yield from sparse_field(seed)
    yield from small_call()
    yield from eight_way(seed, maps)
    yield from learning(seed, maps)
    yield from whole_field(seed)
    yield from breaking_field(seed)
