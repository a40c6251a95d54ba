"""`make soak`: mixed requests at twice a server's capacity, on loopback, while one of its workers is killed.

Every reply is checked. It fails on a wrong one, a request lost apart from the kill, or growing memory.
Then come bursts, which must keep within the memory budget, and slow requests with short deadlines.
Last, jobs must share their searches, and a stop must not wait for a connection that says nothing.
"""

import argparse
import os
import random
import signal
import socket
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import httpx
import numpy as np
import orjson

import gridroute
from benchmarks.boards import maze
from tests.support.bursts import BURSTS, CappedServer
from tests.support.load import memory_of
from tests.support.server import Server, http_client
from tests.support.work import ended, submit

WORKERS, SEARCHES, QUEUE = 2, 2, 4
CAPACITY = WORKERS * (SEARCHES + QUEUE)
OTHER_CLIENTS = 4  # for each of small and bad requests
KILL_MARGIN_SECONDS = 1  # a dying process can still accept a connection
MAX_GROWTH = 1.25
PARTS = 6
BURST_SIDE = 4096
TIMEOUTS_MS, MAX_LATE_MS = (50, 200, 600), 250
MAX_JOB_EFFORT, MAX_STOP_SECONDS = 3, 5


class Case(NamedTuple):
    body: bytes
    expected: dict[str, Any]  # fields of the right reply


@dataclass
class Report:
    outcomes: Counter[tuple[str, str]] = field(default_factory=Counter)
    faults: list[str] = field(default_factory=list)
    peak_bytes: list[int] = field(default_factory=list)  # of all workers together, in each part of the run


def _solvable(generator: np.random.Generator, side: int, algorithm: str) -> Case:
    walls = (generator.random((side, side)) < 0.2).astype(int)
    walls[:2, :2] = walls[-2:, -2:] = 0
    request = {"board": walls.tolist(), "preset": "race-track", "algorithm": algorithm, "timeout_ms": 60_000}
    return Case(orjson.dumps(request), gridroute.solve(**request).to_dict())


def _cases(seed: int) -> dict[str, list[Case]]:
    generator = np.random.default_rng(seed)
    return {
        "small": [_solvable(generator, 25, "auto") for _ in range(50)],
        "large": [_solvable(generator, 1000, algorithm) for algorithm in ("auto", "dijkstra") * 2],
        "bad": [
            Case(b'{"board": [[0, 0]', {"code": "malformed-json"}),
            Case(b"[" * 100_000, {"code": "malformed-json"}),
            Case(b'{"board": ["..", "."]}', {"code": "invalid-board"}),
            Case(b'{"board": ["."], "goal": [3, 3]}', {"code": "out-of-bounds"}),
            Case(b'{"board": ["."], "via": [' + b"[0,0]," * 2000 + b"[0,0]]}", {"code": "too-large"}),
        ],
    }


class _Run:
    def __init__(self, server: Server, seconds: float) -> None:
        self.server, self.seconds = server, seconds
        self.started = time.monotonic()
        self.killed_at: float | None = None

    def elapsed(self) -> float:
        return time.monotonic() - self.started

    def outcome(self, http: httpx.Client, case: Case) -> str:
        sent_at = self.elapsed()
        try:
            reply = http.post("/v1/solve", content=case.body)
        except httpx.TransportError as error:
            was_in_flight = self.killed_at is not None and sent_at < self.killed_at + KILL_MARGIN_SECONDS
            return "lost in the kill" if was_in_flight else f"FAULT: {error!r}"
        answer = orjson.loads(reply.content)
        if reply.status_code == 503 and answer["code"] == "overloaded" and "Retry-After" in reply.headers:
            return "overloaded"
        is_right = all(answer.get(name) == value for name, value in case.expected.items())
        return "right" if is_right else f"FAULT: {reply.status_code} {reply.text[:200]}"

    def client(self, kind: str, cases: list[Case], chooser: random.Random) -> Counter[tuple[str, str]]:
        outcomes: Counter[tuple[str, str]] = Counter()
        with http_client(self.server.url) as http:
            while self.elapsed() < self.seconds:
                outcome = self.outcome(http, chooser.choice(cases))
                outcomes[kind, outcome] += 1
                time.sleep(0.01 if outcome == "right" else 0.2)
        return outcomes

    def watch_and_kill(self) -> list[int]:
        peaks = [0] * PARTS
        while (now := self.elapsed()) < self.seconds:
            workers, part = self.server.worker_pids(), int(PARTS * now / self.seconds)
            with suppress(OSError):  # the killed worker may be gone by now
                peaks[part] = max(peaks[part], sum(memory_of(pid, "VmRSS") for pid in workers))
            if self.killed_at is None and now > self.seconds / 3:
                self.killed_at = self.elapsed()
                os.kill(workers[0], signal.SIGKILL)
            time.sleep(0.1)
        return peaks


def soak(seconds: float, seed: int) -> Report:
    cases, report = _cases(seed), Report()
    kinds = ["large"] * 2 * CAPACITY + ["small", "bad"] * OTHER_CLIENTS
    with (
        Server(WORKERS, max_searches=SEARCHES, max_queue=QUEUE) as server,
        ThreadPoolExecutor(len(kinds)) as pool,
    ):
        run = _Run(server, seconds)
        clients = [
            pool.submit(run.client, kind, cases[kind], random.Random(f"{seed} {number}"))
            for number, kind in enumerate(kinds)
        ]
        report.peak_bytes = run.watch_and_kill()
        for client in clients:
            report.outcomes += client.result()
        if len(server.worker_pids()) != WORKERS:
            report.faults.append("The killed worker was not replaced.")
    report.faults += [
        f"{kind}: {outcome}" for kind, outcome in report.outcomes if outcome.startswith("FAULT")
    ]
    return report


def bursts(names: list[str]) -> list[str]:
    faults = []
    with CappedServer(BURST_SIDE) as server:
        print(f"\nMiB above idle, with a budget of {server.budget >> 20:,}: the peak, and what is kept")
        for name in names:
            outcome = server.burst(name)
            peak, kept = outcome.peak_bytes >> 20, outcome.kept_bytes >> 20
            print(f"{name:26} {peak:5,} {kept:5,} {dict(outcome.replies)}")
            faults += [f"{name}: {fault}" for fault in server.faults_in(outcome)]
    return faults


def deadlines(names: list[str]) -> list[str]:
    """One request of each burst that can be given a deadline, alone."""
    faults = []
    with CappedServer(BURST_SIDE) as server:
        print("\nMilliseconds past deadlines of", *TIMEOUTS_MS)
        for name in names:
            request = None if "job" in name else BURSTS[name](server, BURST_SIDE)[0]
            if request is None or request.body is None or request.headers:
                continue
            late = [server.lateness_ms(request, timeout_ms) for timeout_ms in TIMEOUTS_MS]
            print(f"{name:26}", *(f"{max(0, each):5.0f}" for each in late))
            if max(late) > MAX_LATE_MS:
                faults.append(f"{name}: it ended {max(late):.0f} ms late")
    return faults


def jobs_and_stop() -> list[str]:
    rng, faults = np.random.default_rng(1), []
    rooms = (2 * rng.integers(0, 251, (1000, 2))).tolist()
    requests = {
        "matrix": {"sources": rooms, "targets": rooms[:3]},
        "batch": {"queries": [{"start": room} for room in rooms], "path_format": "none"},
    }

    def states(reply: dict[str, Any]) -> int:
        return sum(each["explored_states"] for each in reply.get("results", [reply]))

    with Server() as server, socket.create_connection(("127.0.0.1", server.port)):
        opened = time.monotonic()
        print("\nStates explored by a job, for each one by the direct request")
        for kind, fields in requests.items():
            request = {"board": maze(501, rng).tolist(), "timeout_ms": 60_000, **fields}
            direct = server.http.post(f"/v1/{kind}", json=request).json()
            job = ended(server.http, submit(server.http, {"kind": kind, "request": request}))
            print(f"{kind:26} {(effort := states(job['result']) / states(direct)):5.2f}")
            if effort > MAX_JOB_EFFORT:
                faults.append(f"A {kind} as a job took {effort:.1f} times the states.")
        time.sleep(max(0, opened + 6 - time.monotonic()))  # gunicorn treats a connection otherwise after 5 s
        began = time.monotonic()
        server.stop()
        print(f"\nSeconds to stop beside a silent connection: {(seconds := time.monotonic() - began):.1f}")
    return faults + ["The stop waited for a silent connection."] * (seconds > MAX_STOP_SECONDS)


def mixed_load(seconds: float, seed: int) -> list[str]:
    report = soak(seconds, seed)
    for (kind, outcome), count in sorted(report.outcomes.items()):
        print(f"{kind:6} {count:7,} {outcome}")
    print("Peak MiB in each sixth of the run:", *(peak >> 20 for peak in report.peak_bytes))
    if report.peak_bytes[-1] > MAX_GROWTH * max(report.peak_bytes[: PARTS // 2]):
        report.faults.append("Memory did not level off.")
    return report.faults


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=120, help="of mixed requests; 0 leaves them out")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--bursts", nargs="+", choices=BURSTS, default=list(BURSTS), metavar="NAME")
    arguments = parser.parse_args()
    faults = mixed_load(arguments.seconds, arguments.seed) if arguments.seconds else []
    faults += bursts(arguments.bursts) + deadlines(arguments.bursts) + jobs_and_stop()
    if faults:
        raise SystemExit("\n".join(faults))


if __name__ == "__main__":
    main()
