"""Seeded families of boards. A board is a uint8 array, 1 where there is a wall."""

import random
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

import gridroute
from gridroute.formats.files import File, ReadOptions, read_files
from gridroute.formats.movingai import read_scenario
from gridroute.model.board import Board
from gridroute.model.cells import Array
from gridroute.model.limits import Limits

MOVING_AI_FOLDER = Path(__file__).resolve().parents[2] / "shared" / "maps" / "movingai"
MOVING_AI_RULES: gridroute.Rules = {"diagonals": "no-corner-cutting"}
KNIGHT = [
    {"by": [rows, cols]} for rows in (-2, -1, 1, 2) for cols in (-2, -1, 1, 2) if abs(rows) != abs(cols)
]
# Scenario files give lengths to six digits.
MOVING_AI_TOLERANCE = 1e-5


def scattered(side: int, share: float, rng: np.random.Generator, **fields: Any) -> Array:
    """Drawn again until the corners are joined under these request fields."""
    while True:
        walls = (rng.random((side, side)) < share).astype(np.uint8)
        walls[0, 0] = walls[-1, -1] = 0
        if gridroute.solve(walls, path_format="none", **fields).status == "solved":
            return walls


def maze(side: int, rng: np.random.Generator) -> Array:
    """A perfect maze, dug depth first, with its rooms at even rows and columns."""
    walls = np.ones((side, side), np.uint8)
    rooms, choices = (side + 1) // 2, iter(rng.random(side * side).tolist())
    visited, trail = {(0, 0)}, [(0, 0)]
    while trail:
        row, col = trail[-1]
        around = ((row - 1, col), (row + 1, col), (row, col - 1), (row, col + 1))
        fresh = [(r, c) for r, c in around if 0 <= r < rooms and 0 <= c < rooms and (r, c) not in visited]
        if not fresh:
            trail.pop()
            continue
        room = fresh[int(next(choices) * len(fresh))]
        walls[row + room[0], col + room[1]] = 0
        visited.add(room)
        trail.append(room)
    walls[::2, ::2] = 0
    walls[-1, -2:] = 0  # joins the corner, which is no room if the side is even
    return walls


def families(side: int, seed: int, percents: tuple[int, ...], **fields: Any) -> Iterator[tuple[str, Array]]:
    yield "open", np.zeros((side, side), np.uint8)
    for percent in percents:
        yield (
            f"{percent}% walls",
            scattered(side, percent / 100, np.random.default_rng([seed, percent]), **fields),
        )
    yield "maze", maze(side, np.random.default_rng(seed))


def rasters(side: int, rng: np.random.Generator) -> Iterator[tuple[str, Array]]:
    """Weights as float32, with no walls."""
    yield "noise, 1 to 9", rng.uniform(1, 9, (side, side)).astype(np.float32)
    rows, cols = np.indices((side, side)) / side
    heights = sum(
        np.sin(down * rows + right * cols + shift) for down, right, shift in rng.uniform(-25, 25, (8, 3))
    )
    heights = (heights - np.min(heights)) / np.ptp(heights)
    yield "hills, 0.1 to 100", (0.1 + 99.9 * heights).astype(np.float32)


def row_strings(walls: Array) -> list[str]:
    return [(row + ord("0")).tobytes().decode() for row in walls]


class Scenario(NamedTuple):
    start: tuple[int, int]
    goal: tuple[int, int]
    length: float


def as_stored(*paths: Path) -> Board:
    """The model's board, as the service holds an upload."""
    return read_files([File(path.name, path.read_bytes()) for path in paths], ReadOptions(), Limits()).board


def moving_ai_board(path: Path) -> gridroute.Board:
    return gridroute.Board.open(path)


def moving_ai_scenarios(map_path: Path) -> list[Scenario]:
    """From NAME.map.scen, whose points are (x, y)."""
    lines = [
        line.split("\t") for line in Path(f"{map_path}.scen").read_text().splitlines()[1:] if line.strip()
    ]
    return [
        Scenario((int(y), int(x)), (int(to_y), int(to_x)), float(length))
        for *_, x, y, to_x, to_y, length in lines
    ]


def fleet_instance(scenario: Path, count: int) -> tuple[gridroute.Board, list[Any]]:
    """The map that lies beside a scenario, and its first agents as `Board.fleet` takes them."""
    entries = list(islice(read_scenario(scenario.read_text()), count))
    board = gridroute.Board.open(scenario.with_name(entries[0].map_name))
    return board, [{"start": entry.start, "goal": entry.goal} for entry in entries]


def random_agents(walls: Array, count: int, rng: random.Random) -> list[Any]:
    cells = [*map(tuple, np.argwhere(walls == 0).tolist())]
    ends = zip(rng.sample(cells, count), rng.sample(cells, count), strict=True)
    return [{"start": start, "goal": goal} for start, goal in ends]


def tasks_in_a_maze(seed: int, ticks: int, improve_ms: int) -> list[int]:
    """Those finished in each hundred ticks. A robot that is on its goal at a replanning is given another."""
    walls, rng = maze(33, np.random.default_rng(seed)), random.Random(seed)
    board, agents, tasks = gridroute.Board(walls), random_agents(walls, 25, rng), [0] * (ticks // 100)
    cells = [*map(tuple, np.argwhere(walls == 0).tolist())]
    for tick in range(0, ticks, 10):
        paths = board.fleet(agents, improve_ms=improve_ms, timeout_ms=60_000).paths
        for agent, path in zip(agents, paths, strict=True):
            agent["previous"] = path[10:] or path[-1:]
            agent["start"] = tuple(agent["previous"][0])
            if agent["start"] == agent["goal"]:
                taken = {each["goal"] for each in agents}
                agent["goal"] = rng.choice([cell for cell in cells if cell not in taken])
                tasks[tick // 100] += 1
    return tasks
