"""The service around the kernels. A full run rewrites its table in docs/."""

import json
import subprocess
import sys
import tracemalloc
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from time import perf_counter
from typing import Any, NamedTuple

import click
import numpy as np

import gridroute
from benchmarks import boards, peers, report
from benchmarks.load import Caller, as_json, wrk
from benchmarks.races import BREAKS
from benchmarks.timing import best_seconds, hardware, in_turns, milliseconds
from gridroute import operations
from gridroute.model.board import Board
from gridroute.model.limits import Limits
from gridroute.model.result import Result
from gridroute.search import scratch
from tests.support.server import BIN, Server, environment

WAREHOUSE = "warehouse-20-40-10-2-2.map"
# The general search needs more than the default limit to cross ten million cells with a turn cost.


class Row(NamedTuple):
    what: str
    ours: str
    beside: str = ""
    ratio: float | None = None
    least: float | None = None
    most: float | None = None

    def line(self) -> str:
        if self.ratio is None:
            return f"| {self.what} | {self.ours} | {self.beside} | | |"
        aim = f"at least {self.least:g}" if self.least else f"at most {self.most:g}"
        met = self.ratio >= self.least if self.least else self.ratio <= (self.most or 0)
        verdict = aim if met else f"{aim}, **missed**"
        return f"| {self.what} | {self.ours} | {self.beside} | {self.ratio:.2f} | {verdict} |"


class Bench(NamedTuple):
    server: Any
    caller: Caller
    seed: int
    maps: Path

    def rng(self) -> np.random.Generator:
        return np.random.default_rng(self.seed)

    def seconds(self, path: str, body: object) -> float:
        return best_seconds(partial(self.caller.post, path, as_json(body)))


def _timed_row(what: str, ours: float, rival: str, theirs: float, most: float) -> Row:
    return Row(
        what, f"{milliseconds(ours)} ms", f"{rival}: {milliseconds(theirs)} ms", ours / theirs, most=most
    )


def small_requests(bench: Bench) -> Iterator[Row]:
    walls = boards.scattered(25, 0.2, bench.rng())
    with Server(workers=2, command=(sys.executable, Path(__file__).with_name("echo.py"))) as echo:
        for form, board in (("nested numbers", walls.tolist()), ("row strings", boards.row_strings(walls))):
            body = as_json({"board": board, "preset": "race-track"})
            rounds = [
                [wrk(f"{server.url}/v1/solve", body) for server in (bench.server, echo)] for _ in range(11)
            ]
            rounds.sort(key=lambda pair: pair[0].per_second / pair[1].per_second)
            ours, theirs = rounds[len(rounds) // 2]
            shown = [f"{load.per_second:,.0f} a second, p99 {load.p99_ms:.1f} ms" for load in (ours, theirs)]
            ratio = ours.per_second / theirs.per_second
            yield Row(f"25 x 25 race track as {form}", shown[0], f"Flask echo: {shown[1]}", ratio, least=0.5)


def large_requests(bench: Bench) -> Iterator[Row]:
    body = {"board": np.zeros((1000, 1000), int).tolist(), "preset": "race-track"}
    parsing = best_seconds(partial(json.loads, as_json(body)))
    yield _timed_row(
        "Open 1000 x 1000 as nested numbers", bench.seconds("/v1/solve", body), "`json.loads`", parsing, 1
    )
    turns, breaks = [], []
    for family, walls in boards.families(1000, bench.seed, (10, 20, 30)):
        ours = bench.seconds("/v1/solve", {"board": boards.row_strings(walls), "preset": "race-track"})
        theirs = best_seconds(partial(peers.scipy_search, peers.turn_graph(walls == 0)))
        turns.append(
            _timed_row(
                f"1000 x 1000 race track, worst family ({family})", ours, "SciPy's search alone", theirs, 1
            )
        )
    for family, walls in boards.families(1000, bench.seed, (10, 20, 30, 40), **BREAKS):
        ours = bench.seconds("/v1/solve", {"board": boards.row_strings(walls), **BREAKS})
        theirs = best_seconds(partial(gridroute.Board(walls).solve, algorithm="dominance-bfs", **BREAKS))
        breaks.append(
            _timed_row(
                f"1000 x 1000 breaks, worst family ({family})", ours, "`dominance-bfs` in process", theirs, 2
            )
        )
    yield from (max(rows, key=lambda row: row.ratio or 0) for rows in (turns, breaks))


def stored_boards(bench: Bench) -> Iterator[Row]:
    large = boards.scattered(1024, 0.1, bench.rng())
    large[20, 20] = large[40, 35] = 0
    ids = [bench.caller.store(as_json(boards.row_strings(walls))) for walls in (large, large[:64, :64])]
    trip = {"start": [20, 20], "goal": [40, 35]}
    what = "A short route on a stored 1024 x 1024 board, worst of eight mixes of rules and edits"
    rows = []
    for rules in ({}, {"turn_cost": 5}, {"max_breaks": 10}, boards.MOVING_AI_RULES):
        for edits in ([], [{"cell": [30, 30], "to": "wall"}]):
            body = trip | {"rules": rules, "edits": edits}
            on_large, on_small = (bench.seconds("/v1/solve", body | {"board_id": each}) for each in ids)
            rows.append(_timed_row(what, on_large, "on 64 x 64", on_small, 2))
    yield max(rows, key=lambda row: row.ratio or 0)


def _sped_up(what: str, ours: float, rival: str, theirs: float, least: float) -> Row:
    return Row(
        what, f"{milliseconds(ours)} ms", f"{rival}: {milliseconds(theirs)} ms", theirs / ours, least=least
    )


def many_questions(bench: Bench) -> Iterator[Row]:
    path, rng = bench.maps / WAREHOUSE, bench.rng()
    top = {"board_id": bench.caller.store(path.read_bytes())}
    cells = np.argwhere(boards.moving_ai_board(path).to_array() == 1)
    trips = []
    for start in rng.choice(cells, 1000):
        goal = rng.choice(cells[np.abs(cells - start).sum(axis=1) <= 20])
        trips.append({"start": start.tolist(), "goal": goal.tolist()})
    bodies = [as_json(top | trip) for trip in trips]
    singly = best_seconds(lambda: [bench.caller.post("/v1/solve", body) for body in bodies])
    batched = bench.seconds("/v1/batch", top | {"queries": trips})
    yield _sped_up("A batch of 1,000 short trips", batched, "1,000 requests", singly, 5)

    sources, targets = rng.choice(cells, 50).tolist(), rng.choice(cells, 200).tolist()
    priced = top | {"rules": {"turn_cost": 5}, "timeout_ms": 60_000}
    pairs = [{"start": source, "goal": target} for source in sources for target in targets]
    as_batch = bench.seconds("/v1/batch", priced | {"queries": pairs, "path_format": "none"})
    as_matrix = bench.seconds("/v1/matrix", priced | {"sources": sources, "targets": targets})
    yield _sped_up("A 50 x 200 matrix with a turn cost", as_matrix, "the pairs as a batch", as_batch, 10)

    board = Board(boards.scattered(999, 0.2, rng))
    body = {"board": board, "preset": "race-track", "path_format": "none", "queries": [{}] * 32}
    body["algorithm"] = "turn-astar"  # or they would all share one search

    def batch_on(threads: int) -> object:
        return operations.batch(body, operations.Context(Limits(), threads=threads))

    one, two = in_turns(partial(batch_on, 1), partial(batch_on, 2))
    yield _sped_up("A batch of 32 long searches on two cores, in process", two, "on one", one, 1.7)


def _per_state(board: Board, fields: dict[str, Any]) -> tuple[float, float]:
    """Nanoseconds and peak bytes. The pools are emptied first, so that their memory counts."""
    context = operations.Context(Limits(), is_job=True)

    def solve() -> Result:
        problem, budget = operations.read_problem({"board": board, **fields}, context)
        return operations.solve_problem(problem, budget, context)

    solve()
    scratch.ZEROED, scratch.UNCLEARED = scratch.Pool(), scratch.Pool()
    tracemalloc.start()
    states = solve().explored_states
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return best_seconds(solve) * 1e9 / states, peak / states


def scaling(bench: Bench) -> Iterator[Row]:
    for name, share, fields in (
        ("turn-astar", 0.2, {"preset": "race-track"}),
        ("break-astar", 0.4, BREAKS),
        ("astar", 0.2, {"preset": "race-track", "algorithm": "astar"}),
    ):
        rules = {key: value for key, value in fields.items() if key != "algorithm"}
        large, small = (
            _per_state(Board(boards.scattered(side, share, bench.rng(), **rules)), fields)
            for side in (3163, 1000)
        )
        for measure, unit, here, there in zip(("Time", "Memory"), ("ns", "bytes"), large, small, strict=True):
            what = f"{measure} per state of `{name}` on 3163 x 3163"
            yield Row(what, f"{here:.3g} {unit}", f"on 1000 x 1000: {there:.3g} {unit}", here / there, most=2)


def _seconds_once(work: Callable[[], object]) -> float:
    began = perf_counter()
    work()
    return perf_counter() - began


class _AnsweringServer(Server):  # type: ignore[misc]
    def has_its_kernels(self) -> bool:
        trip = {"board": ["..", ".."], "preset": "race-track"}
        return bool(self.http.post("/v1/solve", json=trip).is_success)


def starts(_: Bench) -> Iterator[Row]:
    def serve(kind: type[Server], cache: str) -> float:
        server = kind(workers=2, cache_dir=cache)
        try:
            return _seconds_once(server.start)
        finally:
            server.__exit__()

    def solve(cache: str) -> float:
        command, env = [BIN / "gridroute", "solve", "--preset", "race-track"], environment(cache_dir=cache)
        return _seconds_once(
            partial(subprocess.run, command, input=b"..\n..", env=env, capture_output=True, check=True)
        )

    for what, start in (
        ("`gridroute serve`, until it answers a race track", partial(serve, _AnsweringServer)),
        ("`gridroute serve`, until it is ready", partial(serve, Server)),
        ("`gridroute solve` on a tiny board", solve),
    ):
        with TemporaryDirectory() as cache:
            cold = start(cache)
            yield Row(what, f"warm: {median(start(cache) for _ in range(3)):.1f} s", f"cold: {cold:.1f} s")


PARTS = {
    part.__name__: part
    for part in (small_requests, large_requests, stored_boards, many_questions, scaling, starts)
}


@click.command()
@click.option("--seed", default=1, show_default=True)
@click.option("--maps", type=Path, default=boards.MOVING_AI_FOLDER, help=f"A folder that holds {WAREHOUSE}.")
@click.option(
    "--only", type=click.Choice(list(PARTS)), multiple=True, help="Run these, and leave docs/ alone."
)
def main(seed: int, maps: Path, only: tuple[str, ...]) -> None:
    lines = ["| what | gridroute | beside it | ratio | aim |", "|---|---|---|--:|---|"]
    for name in only or PARTS:
        with Server(workers=2) as server:
            for row in PARTS[name](Bench(server, Caller(server.port), seed, maps)):
                click.echo(row.line())
                lines.append(row.line())
    if not only:
        report.replace_section("service", "\n".join([*lines, "", f"Seed {seed}. {hardware()}."]))


main()
