"""gridroute beside each peer. A race stops the run if the two disagree on a cost."""

import math
import random
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

import gridroute
from benchmarks import boards, peers
from benchmarks.timing import in_turns
from gridroute.model.cells import Array

SIDE = 999
PERCENTS = (10, 20, 30)
BREAKS: dict[str, Any] = {"preset": "wall-break-day-night", "rules": {"max_breaks": 10}}
MAPS = ("brc202d", "Aftershock", "16room_000", "random512-10-0", "Berlin_0_1024")
SCENARIOS_PER_MAP = 100


class Heat(NamedTuple):
    family: str
    peer: str
    peer_seconds: float
    our_seconds: float

    @property
    def lead(self) -> float:
        return self.peer_seconds / self.our_seconds


class Race(NamedTuple):
    job: str
    heats: Callable[[int, Path], Iterator[Heat]]
    least_lead: float
    mean_lead: float


def _agree(ours: Sequence[Any], theirs: Sequence[Any], where: str, tolerance: float = 1e-9) -> None:
    if not all(math.isclose(a, b, rel_tol=tolerance) for a, b in zip(ours, theirs, strict=True)):
        raise SystemExit(f"Costs differ on {where}: gridroute has {ours}, and the peer {theirs}.")


def _timed(family: str, ours: Callable[[], object], rivals: Mapping[str, Callable[[], object]]) -> Heat:
    """Against the quickest of the rivals."""
    our_seconds, *others = in_turns(ours, *rivals.values())
    seconds, name = min(zip(others, rivals, strict=True))
    return Heat(family, name, seconds, our_seconds)


def _heat(family: str, ours: Callable[[], gridroute.Result], rivals: dict[str, Callable[[], Any]]) -> Heat:
    """Each rival gives its cost."""
    for name, rival in rivals.items():
        _agree([ours().cost], [rival()], f"{family}, against {name}")
    return _timed(family, ours, rivals)


def _turn_costs(seed: int, _: Path) -> Iterator[Heat]:
    for family, walls in boards.families(SIDE, seed, PERCENTS):
        rivals = {
            "SciPy": peers.scipy_turns(walls),
            "tcod A*": peers.tcod_turns(walls, guided=True),
            "tcod Dijkstra": peers.tcod_turns(walls, guided=False),
        }
        yield _heat(family, partial(gridroute.solve, walls, preset="race-track"), rivals)


def _fewest_breaks_bfs(walls: Array) -> float | None:
    return gridroute.solve(walls, algorithm="dominance-bfs", **BREAKS).cost


def _breaks(seed: int, _: Path) -> Iterator[Heat]:
    for family, walls in boards.families(SIDE, seed, (*PERCENTS, 38, 40), **BREAKS):
        rivals: dict[str, Callable[[], Any]] = {"dominance-bfs": partial(_fewest_breaks_bfs, walls)}
        yield _heat(family, partial(gridroute.solve, walls, **BREAKS), rivals)


def _four_way(seed: int, _: Path, greatest_weight: int) -> Iterator[Heat]:
    for family, walls in boards.families(SIDE, seed, PERCENTS):
        weights = np.random.default_rng(seed).integers(1, greatest_weight + 1, walls.shape, np.int8)
        weights[walls == 1] = -1
        ours = partial(gridroute.solve, walls)
        if greatest_weight > 1:
            ours = partial(gridroute.solve, weights, cell_values="weights")
        theirs, cost = peers.pyastar(weights)
        _agree([ours().cost], [cost], family)
        yield Heat(family, "pyastar2d", *in_turns(theirs, ours))


def _our_trips(walls: Array, scenarios: Sequence[boards.Scenario]) -> list[float | None]:
    rules = boards.MOVING_AI_RULES
    return [gridroute.solve(walls, start=start, goal=goal, rules=rules).cost for start, goal, _ in scenarios]


def _eight_way(seed: int, folder: Path) -> Iterator[Heat]:
    for name in MAPS:
        path = folder / f"{name}.map"
        walls = (boards.moving_ai_board(path).to_array() != 1).astype(np.uint8)
        scenarios = random.Random(seed).sample(boards.moving_ai_scenarios(path), SCENARIOS_PER_MAP)
        ours = partial(_our_trips, walls, scenarios)
        theirs, costs = peers.w9_astar(walls, scenarios)
        _agree(ours(), costs, name)
        yield Heat(name, "w9 A*", *(seconds / len(scenarios) for seconds in in_turns(theirs, ours)))


def _rasters(seed: int, _: Path) -> Iterator[Heat]:
    rules: Any = {"diagonals": "always", "diagonal_factor": 1}
    for family, weights in boards.rasters(SIDE, np.random.default_rng(seed)):
        ours, rivals = (
            partial(gridroute.solve, weights, cell_values="weights", rules=rules),
            peers.raster_searches(weights),
        )
        for name, rival in rivals.items():  # they add up in float32, so they may miss the best by a little
            _agree(
                [ours().cost],
                [weights[tuple(rival()[1:].T)].sum(dtype=np.float64)],
                f"{family}, against {name}",
                1e-4,
            )
        yield _timed(family, ours, rivals)


RACES = {
    "turns": Race("Turn cost", _turn_costs, 15, 40),
    "breaks": Race("Day-and-night breaks, K = 10", _breaks, 1.5, 25),
    "plain": Race("Plain four-way", partial(_four_way, greatest_weight=1), 1, 3),
    "weights": Race("Weights 1 to 9", partial(_four_way, greatest_weight=9), 1, 2),
    "eight-way": Race("Eight-way", _eight_way, 2, 10),
    "raster-trips": Race("Eight-way on a raster", _rasters, 2.2, 2.2),
}
