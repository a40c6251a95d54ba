"""A GIS's jobs on rasters of real weights: beside scikit-image, and as the raster grows."""

import re
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path
from time import process_time
from typing import Any

import numpy as np
from skimage.graph import MCP_Geometric, route_through_array

import gridroute

SIDE, SOURCES, ROUNDS = 4000, 200, 2
SMALL_SIDE, LARGE_SIDE, MAX_GROWTH = 3163, 10_000, 1.5
TURNING_SIDE = 1000


def _weights(seed: int, side: int) -> np.ndarray:
    return np.random.default_rng(seed).uniform(1, 9, (side, side))


def _sources(weights: np.ndarray) -> np.ndarray:
    return np.random.default_rng(0).integers(len(weights), size=(SOURCES, 2))


def _far_corner(weights: np.ndarray) -> tuple[int, int]:
    return len(weights) - 1, len(weights) - 1


def _field(weights: np.ndarray, **fields: Any) -> gridroute.CostField:
    return gridroute.Board(weights, cell_values="weights").field(preset="least-cost-path", **fields)


def path(weights: np.ndarray) -> Any:
    return gridroute.solve(weights, cell_values="weights", preset="least-cost-path").cost


def catchments(weights: np.ndarray) -> Any:
    field = _field(weights, starts=_sources(weights), include=["nearest"])
    assert field.nearest is not None
    return field.costs


def corridor(weights: np.ndarray, turn_cost: float = 0) -> Any:
    return _field(weights, start=(0, 0), goal=_far_corner(weights), rules={"turn_cost": turn_cost}).costs


def one_field(weights: np.ndarray, turn_cost: float = 0) -> Any:
    return _field(weights, start=(0, 0), rules={"turn_cost": turn_cost}).costs


def _timed(*works: Callable[[], Any]) -> tuple[list[float], list[Any]]:
    """Each one's least CPU time, and its answer. They take turns."""
    seconds, answers = [np.inf] * len(works), [None] * len(works)
    for _ in range(ROUNDS):
        for position, work in enumerate(works):
            began = process_time()
            answers[position] = work()
            seconds[position] = min(seconds[position], process_time() - began)
    return seconds, answers


def _against(is_met: bool, aim: str) -> str:
    return aim if is_met else f"{aim}, **missed**"


def _race(what: str, ours: Callable[[], Any], theirs: Callable[[], Any], aim: float) -> str:
    (our_time, their_time), (our_costs, their_costs) = _timed(ours, theirs)
    if not np.allclose(our_costs, their_costs, rtol=1e-9):
        raise SystemExit(f"The costs differ from scikit-image's: {what}.")
    lead = their_time / our_time
    verdict = f"a lead of {lead:.1f} | {_against(lead >= aim, f'{aim:g}')}"
    return f"| {what} | {our_time:.2f} | scikit-image | {their_time:.2f} | {verdict} |"


def _corridor_row(what: str, weights: np.ndarray, turn_cost: float, aim: float | None) -> str:
    (both, one), (costs, from_start) = _timed(
        lambda: corridor(weights, turn_cost), lambda: one_field(weights, turn_cost)
    )
    if not np.isclose(costs.min(), from_start[-1, -1], rtol=1e-9):
        raise SystemExit(f"The least figure is not the cost of the best route: {what}.")
    verdict = "" if aim is None else _against(both <= aim * one, f"at most {aim:g}")
    return f"| {what} | {both:.2f} | one field | {one:.2f} | {both / one:.1f} times as long | {verdict} |"


def table(seed: int, maps: Path) -> Iterator[str]:
    weights = _weights(seed, SIDE)
    for job in (path, catchments, corridor):  # so that no kernel is loaded while the clock runs
        job(weights[:200, :200])
    yield "| job | gridroute, s | against | its s | ratio | aim |"
    yield "|---|--:|---|--:|--:|---|"
    yield _race(
        "A path, corner to corner",
        lambda: path(weights),
        lambda: route_through_array(weights, (0, 0), _far_corner(weights))[1],
        4.4,
    )
    yield _race(
        f"A field from {SOURCES} sources, with `nearest`",
        lambda: catchments(weights),
        lambda: MCP_Geometric(weights).find_costs(_sources(weights))[0],
        3.6,
    )
    yield _corridor_row("A corridor, corner to corner", weights, 0, 2.5)
    what = f"A corridor with a turn cost, on {TURNING_SIDE} x {TURNING_SIDE}"
    yield _corridor_row(what, _weights(seed, TURNING_SIDE), 5, None)


def _status_bytes(name: str) -> int:
    return 1024 * int(re.findall(rf"{name}:\s*(\d+)", Path("/proc/self/status").read_text())[0])


def _per_cell(job: Callable[[np.ndarray], Any], seed: int, side: int) -> tuple[float, float]:
    """Nanoseconds, and bytes at the peak beyond the caller's own array. It needs a process of its own."""
    job(_weights(seed, 200))
    weights = _weights(seed, side)
    held, began = _status_bytes("VmRSS"), process_time()
    job(weights)
    return (process_time() - began) * 1e9 / weights.size, (_status_bytes("VmHWM") - held) / weights.size


def growth_table(seed: int, maps: Path) -> Iterator[str]:
    boards = " | ".join(f"{side:,} x {side:,}" for side in (SMALL_SIDE, LARGE_SIDE))
    yield f"| job | for each cell | {boards} | ratio | aim |"
    yield "|---|---|--:|--:|--:|---|"
    jobs = {
        "A path": path,
        f"A field from {SOURCES} sources, with `nearest`": catchments,
        "A corridor": corridor,
    }
    with ProcessPoolExecutor(1, get_context("spawn"), max_tasks_per_child=1) as pool:
        for what, job in jobs.items():
            sizes = [pool.submit(_per_cell, job, seed, side).result() for side in (SMALL_SIDE, LARGE_SIDE)]
            for name, unit, small, large in zip((what, ""), ("ns", "bytes"), *sizes, strict=True):
                verdict = _against(large <= MAX_GROWTH * small, f"at most {MAX_GROWTH:g}")
                yield f"| {name} | {unit} | {small:.0f} | {large:.0f} | {large / small:.2f} | {verdict} |"
