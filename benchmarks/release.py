"""Beside the last release, whose source comes from the repository's history."""

import io
import math
import os
import pickle
import random
import subprocess
import sys
import tarfile
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path
from statistics import geometric_mean
from typing import Any, NamedTuple

import numpy as np

import gridroute
from benchmarks import boards
from benchmarks.library import lead_and_aim
from benchmarks.timing import milliseconds

HERE = Path(__file__).resolve().parent
LAST_RELEASE = "0eedd9e"
TRIPS, MAPS = 800, ("brc202d", "Aftershock", "16room_000", "random512-10-0", "maze512-1-0")


class Job(NamedTuple):
    """See timed_calls.py."""

    cells: Any
    options: dict[str, Any]
    method: str | None
    calls: list[dict[str, Any]]


def _traffic(seed: int, maps: Path) -> Iterator[tuple[str, Job]]:
    rng, turning = np.random.default_rng(seed), boards.MOVING_AI_RULES | {"turn_cost": 2}
    for name in MAPS:
        path = maps / f"{name}.map"
        trips = random.Random(seed).sample(boards.moving_ai_scenarios(path), TRIPS)
        calls = [{"start": start, "goal": goal, "rules": turning} for start, goal, _ in trips]
        walls = gridroute.Board.open(path).to_array() != 1
        yield f"a turn cost of 2, {name}", Job(walls, {"cell_values": "walls"}, "solve", calls)
    for name, weights in boards.rasters(500, rng):
        ends = rng.integers(0, 500, (TRIPS, 2, 2)).tolist()
        calls = [{"start": start, "goal": goal, "rules": boards.MOVING_AI_RULES} for start, goal in ends]
        yield f"500 x 500, {name}", Job(weights, {"cell_values": "weights"}, "solve", calls)


def _ask(process: Any, job: Job) -> tuple[float, float]:
    pickle.dump(tuple(job), process.stdin)
    process.stdin.flush()
    seconds, answers = pickle.load(process.stdout)
    return seconds / len(job.calls), answers


def _rows(seed: int, maps: Path, versions: list[Any]) -> Iterator[str]:
    def row(what: str, job: Job, rounds: int, aim: float | None = None) -> tuple[str, float]:
        ours, theirs = zip(*([_ask(each, job) for each in versions] for _ in range(rounds)), strict=True)
        if not math.isclose(ours[0][1], theirs[0][1], rel_tol=1e-9):
            raise SystemExit(f"The answers differ from the last release's: {what}.")
        now, then = min(ours)[0], min(theirs)[0]
        times = f"{milliseconds(now)} | {milliseconds(then)}"
        return f"| {what} | {times} | {lead_and_aim(then / now, aim)} |", then / now

    track = Job(np.zeros((25, 25), np.uint8), {}, None, [{"preset": "race-track"}] * 50)
    yield row("`solve` on an open 25 x 25 race track", track, 300, 2)[0]
    lines, leads = zip(
        *(row(f"{TRIPS} eight-way trips, {name}", job, 3) for name, job in _traffic(seed, maps)), strict=True
    )
    yield from lines
    yield f"| {TRIPS} trips, **geometric mean** | | | {lead_and_aim(geometric_mean(leads), 2.5)} |"
    walls = np.random.default_rng(seed).random((999, 999)) < 0.25
    breaking = {"start": (0, 0), "snap": 5, "rules": {"turn_cost": 5, "max_breaks": 5}}
    field = Job(walls, {"cell_values": "walls"}, "field", [breaking])
    yield row("A field with a turn cost and 5 breaks, 999 x 999, 25% walls", field, 3, 3)[0]


def table(seed: int, maps: Path) -> Iterator[str]:
    archive = subprocess.run(
        ["git", "archive", LAST_RELEASE, "service"], cwd=HERE.parent, capture_output=True
    )
    if archive.returncode:
        yield "Not run: this checkout lacks the history of the last release."
        return
    yield "| job | now, ms | 1.0.0, ms | times quicker | aim |"
    yield "|---|--:|--:|--:|---|"
    with tempfile.TemporaryDirectory() as folder, ExitStack() as stack:
        with tarfile.open(fileobj=io.BytesIO(archive.stdout)) as files:
            files.extractall(folder, filter="data")
        command, pipe = [sys.executable, "-P", str(HERE / "timed_calls.py")], subprocess.PIPE
        environments = (os.environ | {"PYTHONPATH": f"{root}/service"} for root in (HERE.parent, folder))
        versions = [subprocess.Popen(command, stdin=pipe, stdout=pipe, env=each) for each in environments]
        yield from _rows(seed, maps, [*map(stack.enter_context, versions)])
