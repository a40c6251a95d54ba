"""Chunks run in this process, in both stores."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import numpy as np
import orjson
import pytest

from benchmarks.boards import maze
from gridroute import operations
from gridroute.jobs import chunks
from gridroute.jobs.runner import Runner
from gridroute.model.limits import MIB, Limits
from gridroute.operations import Context
from gridroute.runtime.memory import MemoryPool, Share
from gridroute.store.jobs import Writes
from gridroute.store.refusals import OutageError
from tests.support.server import wait_until
from tests.support.work import (
    SMALL_JOB,
    add_job,
    endless_job,
    random_board,
    random_rows,
    refused,
    result_text,
    work_on,
)

ROWS = random_rows(1, side=16)
POINTS = [[row, col] for row in range(16) for col in range(16)]
DIRECT = {
    "solve": operations.solve,
    "batch": operations.batch,
    "matrix": operations.matrix,
    "field": operations.cost_field,
}
REQUESTS = {
    "a solve": ("solve", {"preset": "race-track", "include": ["actions"], "board_id": None}),
    "a field": ("field", {"rules": {"diagonals": "always"}, "max_cost": 9}),
    "an empty batch": ("batch", {"queries": []}),
    "a batch with bad queries": (
        "batch",
        {
            "rules": {"turn_cost": 2},
            "edits": [{"cell": [1, 1], "to": {"weight": 2.5}}],
            "queries": [*({"start": point} for point in POINTS), {"goal": [99, 0]}, 7, {"gaol": [0, 0]}],
        },
    ),
    "a matrix with blocked sources": (
        "matrix",
        {"preset": "race-track", "sources": POINTS[::3], "targets": POINTS},
    ),
    "a matrix of real costs": (
        "matrix",
        {"rules": {"diagonals": "always"}, "sources": POINTS[:3] * 2, "targets": POINTS},
    ),
}


def result_of(backend, job):
    return orjson.loads(result_text(backend, job))


@pytest.mark.parametrize("seconds", [60, 0], ids=["whole chunks", "one item a slice"])
@pytest.mark.parametrize(("kind", "fields"), REQUESTS.values(), ids=REQUESTS)
def test_the_result_is_the_direct_reply_byte_for_byte(backend, settings, kind, fields, seconds):
    request = {"board": ROWS, **fields}
    job = work_on(backend, settings, add_job(backend, kind, request), seconds)
    assert job.done == job.total == len(fields.get("queries", fields.get("sources", [1])))
    assert result_text(backend, job) == operations.encode(DIRECT[kind](request, Context(Limits())))


@pytest.mark.parametrize("targets", [POINTS[::100], POINTS[::40]], ids=len)
def test_a_tall_matrix_differs_from_the_direct_reply_in_its_effort_alone(backend, settings, targets):
    request = {"board": ROWS, "preset": "race-track", "sources": POINTS, "targets": targets}
    job = work_on(backend, settings, add_job(backend, "matrix", request), 0)
    direct = orjson.loads(operations.encode(operations.matrix(request, Context(Limits()))))
    assert result_of(backend, job) | {"explored_states": 0} == direct | {"explored_states": 0}


@pytest.mark.parametrize(
    ("kind", "fields"),
    [
        ("batch", {"queries": [{}] * 500, "algorithm": "astar"}),
        ("matrix", {"sources": [[0, 0]] * 500, "targets": [[0, 1]] * 300}),
    ],
)
def test_a_slice_lasts_a_time_and_not_a_number_of_items(backend, settings, kind, fields):
    job_id = add_job(backend, kind, {"board": "..", **fields})
    runner = Runner(backend.jobs, settings, is_leaving=lambda: False)
    runner.run_slice(backend.jobs.claim(job_id, worker=1), seconds=0)
    job = backend.jobs.get(job_id)
    assert (job.chunk_size, job.done, job.leases) == (6, 1, {})
    runner.run_slice(backend.jobs.claim(job_id, worker=1), seconds=600)
    assert backend.jobs.get(job_id).state == "done"


def states_in(reply):
    return sum(each["explored_states"] for each in reply.get("results", [reply]))


def without_effort(reply):
    return reply.get("costs") or [(result["status"], result["cost"]) for result in reply["results"]]


MAZE = maze(101, np.random.default_rng(1)).tolist()
ROOMS = (2 * np.random.default_rng(2).integers(0, 51, (1000, 2))).tolist()
SHARING = {
    "1000 x 3": ("matrix", {"sources": ROOMS, "targets": ROOMS[:3]}),
    "1000 x 20": ("matrix", {"sources": ROOMS, "targets": ROOMS[:20]}),
    "40 x 20": ("matrix", {"sources": ROOMS[:40], "targets": ROOMS[:20]}),
    "3 x 1000": ("matrix", {"sources": ROOMS[:3], "targets": ROOMS}),
    "one goal": ("batch", {"queries": [{"start": room} for room in ROOMS]}),
    "one start": ("batch", {"queries": [{"goal": room} for room in ROOMS]}),
    "three goals, mixed": (
        "batch",
        {"queries": [{"start": room, "goal": ROOMS[at % 3]} for at, room in enumerate(ROOMS)]},
    ),
}


@pytest.mark.parametrize(("kind", "fields"), SHARING.values(), ids=SHARING)
def test_a_job_shares_searches_as_the_direct_request_does(backend, settings, kind, fields):
    request = {"board": MAZE, **fields}
    result = result_of(backend, work_on(backend, settings, add_job(backend, kind, request), seconds=0))
    direct = orjson.loads(operations.encode(DIRECT[kind](request, Context(Limits()))))
    assert without_effort(result) == without_effort(direct)
    assert states_in(result) <= 3 * states_in(direct)


def test_a_matrix_that_cannot_be_searched_backward_is_still_spread_over_workers(backend):
    locks = [{"key": [[0, 0]], "door": [[0, 1]]}]
    request = {"board": "..", "locks": locks, "sources": [[0, 0]] * 500, "targets": [[0, 1]]}
    assert backend.jobs.get(add_job(backend, "matrix", request)).chunk_size == 6


def test_a_slice_ends_between_groups_of_queries(backend, settings):
    queries = [{"start": room, "goal": goal} for goal in ROOMS[:3] for room in ROOMS[:300]]
    job_id = add_job(backend, "batch", {"board": MAZE, "queries": queries})
    Runner(backend.jobs, settings, lambda: False).run_slice(backend.jobs.claim(job_id, worker=1), seconds=0)
    assert backend.jobs.get(job_id).done == 300


def test_a_chunk_holds_only_its_own_queries():
    queries = [{"start": [0, number]} for number in range(250_001)]
    job, parts = chunks.cut(
        "batch", {"board": ROWS, "preset": "race-track", "queries": queries}, random_board(1)
    )
    assert orjson.loads(chunks.unpack(parts["request"], "job")) == {"preset": "race-track"}
    assert orjson.loads(chunks.unpack(parts["chunk:1"], "job")) == {"queries": queries[1000:2000]}
    assert job.chunk_count == 251


def test_a_job_outlives_its_stored_board(backend, settings):
    board_id = backend.boards.add(operations.validate("solve", {"board": "S.G"}, Context(Limits())), "json")[
        0
    ]["board_id"]
    job_id = add_job(backend, "solve", {"board_id": board_id})
    backend.boards.delete(board_id)
    assert result_of(backend, work_on(backend, settings, job_id))["cost"] == 2
    with refused("not-found"):
        add_job(backend, "solve", {"board_id": board_id})


def test_one_deadline_holds_for_all_the_chunks(backend, settings):
    job_id = add_job(backend, "batch", {"board": "..", "queries": [{}, {}], "timeout_ms": 600_000})
    Runner(backend.jobs, settings, lambda: False).run(backend.jobs.claim(job_id, worker=1))
    assert 0 < backend.jobs.get(job_id).spent_seconds < 600

    def use_up_the_time(job, _):
        job.spent_seconds = 600
        return Writes()

    backend.jobs.store.change(job_id, use_up_the_time)
    first, second = result_of(backend, work_on(backend, settings, job_id))["results"]
    assert (first["cost"], second["error"]["code"]) == (1, "time-limit")


def test_a_search_that_gives_up_fails_the_job_with_its_error(backend, settings):
    request = endless_job()["request"] | {"timeout_ms": 50}
    job = work_on(backend, settings, add_job(backend, "solve", request))
    assert (job.state, job.error["code"]) == ("failed", "time-limit")


def test_a_batch_job_may_give_more_than_one_reply_can_hold(backend, settings):
    job_id = add_job(backend, "batch", {"board": "..", "queries": [{}] * 50})
    job = work_on(backend, replace(settings, limits=Limits(max_reply_bytes=1000)), job_id)
    assert [result["cost"] for result in result_of(backend, job)["results"]] == [1] * 50


def test_results_that_do_not_fit_in_the_store_fail_the_job(backend, make_backend, settings):
    job_id = add_job(backend, **SMALL_JOB)
    job = work_on(make_backend(max_job_store_bytes=backend.jobs.store.used_bytes()), settings, job_id)
    assert (job.state, job.error["code"]) == ("failed", "storage-full")


def test_a_fault_of_ours_fails_the_job_without_a_trace(backend, settings, monkeypatch):
    job_id = add_job(backend, **SMALL_JOB)
    monkeypatch.setattr(chunks, "answer", lambda *_: 1 / 0)
    error = work_on(backend, settings, job_id).error
    assert error["code"] == "internal"
    assert job_id in error["detail"]
    assert "division" not in error["detail"]


def test_a_result_is_held_through_an_outage(backend, settings, monkeypatch):
    job_id, save = add_job(backend, **SMALL_JOB), backend.jobs.save

    def fail_once(*_):
        monkeypatch.setattr(backend.jobs, "save", save)
        raise OutageError("storage-unavailable", "down")

    monkeypatch.setattr(backend.jobs, "save", fail_once)
    assert result_of(backend, work_on(backend, settings, job_id))["cost"] == 900


def test_a_chunk_waits_its_turn_for_the_memory_that_requests_hold(backend, settings):
    pool = MemoryPool(budget_bytes=256 * MIB, wait_seconds=0)
    runner, request = Runner(backend.jobs, settings, lambda: False, pool), Share(pool)
    job_id = add_job(backend, "field", {"board": ["." * 1000] * 1000, "max_cost": 1})
    request.take(256 * MIB)
    runner.run(backend.jobs.claim(job_id, worker=1))
    assert (backend.jobs.get(job_id).state, backend.jobs.get(job_id).tries) == ("queued", {0: 0})
    request.close()
    runner.run(backend.jobs.claim(job_id, worker=1))
    assert (backend.jobs.get(job_id).state, pool.reserved_bytes()) == ("done", 0)


@pytest.mark.parametrize(("stop_by", "state"), [("cancelling", "cancelled"), ("leaving", "queued")])
def test_a_running_search_keeps_its_lease_until_it_is_stopped(backend, settings, stop_by, state):
    job_id, leaving = add_job(backend, **endless_job()), []
    claim = backend.jobs.claim(job_id, worker=1)
    with ThreadPoolExecutor(1) as pool:
        run = pool.submit(Runner(backend.jobs, settings, lambda: bool(leaving)).run, claim)
        try:
            wait_until(lambda: backend.jobs.get(job_id).leases[0].until > claim.job.leases[0].until)
            if stop_by == "cancelling":
                backend.jobs.cancel(job_id)
                run.result(60)
        finally:
            leaving.append(True)
    job = backend.jobs.get(job_id)
    assert (job.state, job.done, job.leases, sum(job.tries.values())) == (state, 0, {}, 0)
