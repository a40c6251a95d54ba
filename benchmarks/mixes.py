"""Mixes of rules, each timed against one yardstick: SciPy's search for a turn cost alone."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

import gridroute
from benchmarks import boards, peers
from benchmarks.timing import in_turns, milliseconds
from gridroute.model.cells import Array

SIDE, PERCENTS = 999, (10, 25)
LAST = SIDE - 1
TURN = {"turn_cost": 5}
EIGHT_WAY = {"diagonals": "no-corner-cutting"}
NIGHTS = {"max_breaks": 10, "cycle": {"day": 1, "night": 1}}

# From a board's walls to the fields of a request
Request = Callable[[Array, np.random.Generator], dict[str, Any]]


class Mix(NamedTuple):
    name: str
    request: Request
    aim: float  # the most yardsticks that it may take


def _reachable_near(walls: Array, point: tuple[int, int]) -> tuple[int, int]:
    end = gridroute.solve(walls, goal=point, if_unreachable="nearest", path_format="none").end
    assert end is not None
    return end[0], end[1]


def _plain(**fields: Any) -> Request:
    return lambda walls, _: {"board": walls, **fields}


def _weighted(is_real: bool = False, **rules: Any) -> Request:
    def request(walls: Array, rng: np.random.Generator) -> dict[str, Any]:
        weights = rng.uniform(1, 9, walls.shape) if is_real else rng.integers(1, 10, walls.shape, np.int8)
        weights[walls == 1] = -1
        return {"board": weights, "cell_values": "weights", "rules": rules}

    return request


def _two_goals(walls: Array, _: np.random.Generator) -> dict[str, Any]:
    goals = [(LAST, LAST), _reachable_near(walls, (LAST - 100, LAST))]
    return {"board": walls, "rules": TURN, "goals": goals}


def _walled_in(walls: Array, _: np.random.Generator) -> dict[str, Any]:
    closed = walls.copy()
    closed[-4, -4:] = closed[-4:, -4] = 1
    return {"board": closed, "rules": TURN, "if_unreachable": "nearest"}


def _waypoints(walls: Array, rng: np.random.Generator) -> dict[str, Any]:
    via = [_reachable_near(walls, point) for point in rng.integers(0, SIDE, (3, 2)).tolist()]
    return {"board": walls, "rules": TURN, "via": via}


def _aisles_and_links(walls: Array, rng: np.random.Generator) -> dict[str, Any]:
    """Every tenth row may be left only eastward, north or south, and the rows between them only westward."""
    cells = walls.copy()
    cells[::10][walls[::10] == 0], cells[4::10][walls[4::10] == 0] = 2, 3
    legend = {"2": {"exits": ["N", "E", "S"]}, "3": {"exits": ["N", "W", "S"]}}
    ends = rng.choice(np.argwhere(walls == 0), (100, 2), replace=False).tolist()
    # So dear that a route takes few of them, and still has most of the board to cross.
    links = [{"from": source, "to": target, "cost": 1000} for source, target in ends]
    return {"board": cells, "legend": legend, "links": links, "rules": TURN}


def _small_mixes(maps: Path, rng: np.random.Generator) -> Iterator[tuple[str, dict[str, Any], float]]:
    runs = {"min_straight": 4, "max_straight": 10, "max_turn_angle": 90}
    weighted = {"board": rng.integers(1, 10, (141, 141)), "cell_values": "weights", "rules": runs}
    yield "Weights, runs of 4 to 10 and no turning back, 141 x 141", weighted, 0.15
    if maps.is_dir():
        walls = (boards.as_stored(maps / "warehouse-20-40-10-2-2.map").kinds != 0).astype(np.uint8)
        start, goal, *via = rng.choice(np.argwhere(walls == 0), 14, replace=False).tolist()
        tour = {"board": walls, "start": start, "goal": goal, "via": via, "via_order": "best", "rules": TURN}
        yield "Turn, the best order of 12 waypoints, warehouse-20-40-10-2-2", tour, 0.5


def general_rules(rng: np.random.Generator) -> Iterator[tuple[str, dict[str, Any], float]]:
    hills = dict(boards.rasters(SIDE, rng))["hills, 0.1 to 100"].astype(np.float64)
    flat, heights = np.zeros((SIDE, SIDE), np.uint8), (hills - hills.min()) * 800 / np.ptp(hills)
    hike = {"board": flat, "heights": heights, "resolution": 30, "preset": "hiking"}
    yield "`hiking`, 999 x 999 smooth hills, 30 m cells, 800 m of relief", hike, 0.6
    knight = {"jumps": boards.KNIGHT, "walk": False}
    walls = boards.scattered(SIDE, 0.2, rng, rules=knight)
    yield "A knight, 999 x 999 with 20% walls", {"board": walls, "rules": knight}, 0.5
    few_jumps = {"board": boards.scattered(200, 0.2, rng), "rules": {"jumps": boards.KNIGHT, "max_jumps": 30}}
    yield "Moves and up to 30 knight's jumps, 200 x 200 with 20% walls", few_jumps, 0.5
    locks = [{"key": key, "required": True} for key in 2 * rng.integers(0, 101, (6, 1, 2))]
    yield "Six required keys, a 201 x 201 maze", {"board": boards.maze(201, rng), "locks": locks}, 2
    gates = [
        {"cells": {"rect": [[row, 0], [row, LAST]]}, "from": first, "until": first + 15, "every": 20}
        for row, first in zip(range(50, SIDE, 50), rng.integers(0, 20, 19).tolist(), strict=True)
    ]
    gated = {"board": boards.scattered(SIDE, 0.2, rng), "rules": TURN, "closures": gates}
    yield "Turn, 19 full-width gates open 5 ticks in 20, 999 x 999 with 20% walls", gated, 3


MIXES = (
    Mix("Turn, both headings", _plain(rules=TURN, start_heading="N", goal_heading="W"), 0.25),
    Mix("Turn, two goals", _two_goals, 0.25),
    Mix("Turn, `nearest` to a walled-in goal", _walled_in, 0.25),
    Mix("Real weights", _weighted(is_real=True), 0.25),
    Mix("Turn and weights", _weighted(turn_cost=5), 0.4),
    Mix("Eight-way and weights", _weighted(False, **EIGHT_WAY), 0.4),
    Mix("Turn, three waypoints", _waypoints, 0.5),
    Mix("Eight-way and turn", _plain(rules=EIGHT_WAY | TURN), 1),
    Mix("Eight-way, turn and weights", _weighted(False, **EIGHT_WAY, **TURN), 1),
    Mix("Turn and 3 breaks", _plain(rules=TURN | {"max_breaks": 3}), 2),
    Mix("Turn, 10 breaks, day and night", _plain(rules=TURN | NIGHTS), 4),
    Mix("Turn, one-way aisles and 100 links", _aisles_and_links, 0.5),
)


def yardstick(seed: int) -> Callable[[], object]:
    return peers.scipy_turns(boards.scattered(SIDE, 0.2, np.random.default_rng([seed, 20])))


def _row(name: str, requests: list[dict[str, Any]], aim: float, seed: int) -> str:
    unit, *times = in_turns(yardstick(seed), *(partial(gridroute.solve, **request) for request in requests))
    figures = " | ".join(f"{seconds / unit:.2f}" for seconds in times)
    verdict = "" if max(times) / unit <= aim else ", **missed**"
    return f"| {name} | {figures} | {milliseconds(unit)} | {aim:g}{verdict} |"


def table(seed: int, maps: Path) -> Iterator[str]:
    families = [family for family in boards.families(SIDE, seed, PERCENTS) if family[0] != "open"]
    yield f"| mix | {' | '.join(name for name, _ in families)} | yardstick, ms | aim |"
    yield f"|---|{'--:|' * (len(families) + 1)}---|"
    for mix in MIXES:
        requests = [mix.request(walls, np.random.default_rng(seed)) for _, walls in families]
        yield _row(mix.name, requests, mix.aim, seed)
    yield "\n| mix, on a board of its own | time | yardstick, ms | aim |\n|---|--:|--:|---|"
    own = _small_mixes(maps, np.random.default_rng(seed)), general_rules(np.random.default_rng(seed))
    for name, request, aim in chain(*own):
        yield _row(name, [request], aim, seed)
