"""The Python library: what a call costs, and a Board beside peers that also prepare their grid."""

import random
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from statistics import geometric_mean
from typing import Any

import dijkstra3d
import numpy as np
from skimage.graph import MCP

import gridroute
from benchmarks import boards, peers
from benchmarks.races import MAPS
from benchmarks.timing import in_turns, milliseconds

SCENARIOS_PER_MAP, EARLIER_ROUNDS = 500, 20


def _row(what: str, ours: float, other: str, theirs: float, aim: float | None = None) -> str:
    times = f"{milliseconds(ours)} | {other} | {milliseconds(theirs)}"
    return f"| {what} | {times} | {lead_and_aim(theirs / ours, aim)} |"


def lead_and_aim(lead: float, aim: float | None) -> str:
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


def _trips(
    board: gridroute.Board, scenarios: Sequence[boards.Scenario], algorithm: Any = None
) -> list[float | None]:
    rules = boards.MOVING_AI_RULES
    return [
        board.solve(start=start, goal=goal, rules=rules, algorithm=algorithm).cost
        for start, goal, _ in scenarios
    ]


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
        unlearned = partial(_trips, board, scenarios, "jump-points")
        for _ in range(EARLIER_ROUNDS):
            _trips(board, scenarios)
        times = in_turns(partial(_trips, board, scenarios), unlearned, search)
        ours, at_first, theirs = (each / len(scenarios) for each in times)
        leads.append((theirs / ours, theirs / at_first))
        yield _row(f"Eight-way on a `Board`, {name}", ours, "w9 A*", theirs)
    learned, new = map(geometric_mean, zip(*leads, strict=True))
    yield f"| Eight-way, **geometric mean** | | | | {lead_and_aim(learned, 45)} |"
    yield f"| The same, with nothing learned | | | | {lead_and_aim(new, None)} |"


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
    yield from eight_way(seed, maps)
    yield from whole_field(seed)
