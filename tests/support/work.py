"""Boards and jobs for the tests of storage."""

import math
from contextlib import contextmanager

import numpy as np
import pytest

from gridroute.jobs.runner import Runner
from gridroute.model.board import Board
from gridroute.model.errors import GridrouteError
from gridroute.model.limits import Limits
from gridroute.operations import Context
from tests.support.server import wait_until

SMALL_JOB = {"kind": "solve", "request": {"board": [[0, 0, 0]] * 3, "preset": "race-track"}}


def work_on(backend, settings, job_id, seconds=math.inf):
    """Run a job to its end in this process, `seconds` at a time."""
    runner = Runner(backend.jobs, settings, is_leaving=lambda: False)
    while claim := backend.jobs.claim(job_id, worker=1):
        runner.run(claim, seconds)
    return backend.jobs.store.get(job_id)


def add_job(backend, kind, request, key=None):
    """The job's id."""
    return backend.submit(kind, request, Context(Limits(), backend.boards.get), key).job_id


def result_text(backend, job, *page):
    return b"".join(backend.result_of(job).pieces(*page))


def random_board(seed, side=20):
    return Board(np.random.default_rng(seed).integers(0, 3, (side, side), np.uint8))


def random_rows(seed, side, walls=0.2):
    """The corners are open."""
    cells = np.where(np.random.default_rng(seed).random((side, side)) < walls, "#", ".")
    cells[:2, :2] = cells[-2:, -2:] = "."
    return ["".join(row) for row in cells]


def assert_same_board(board, other):
    assert np.array_equal(board.kinds, other.kinds)
    assert np.array_equal(board.weights, other.weights)
    assert np.array_equal(board.exits, other.exits)
    assert board.terrain_counts == other.terrain_counts
    assert board.terrain is None or np.array_equal(board.terrain.numbers, other.terrain.numbers)
    assert (board.start_marks, board.goal_marks) == (other.start_marks, other.goal_marks)


@contextmanager
def refused(code, mentioning=None):
    with pytest.raises(GridrouteError, match=mentioning) as caught:
        yield
    assert caught.value.code == code


def slow_batch(queries, side=400):
    """Each query searches most of an open board. Query n costs 2 * (side - 1) - n % side."""
    request = {
        "board": ["." * side] * side,
        "algorithm": "dijkstra",
        "path_format": "none",
        "queries": [{"start": [0, number % side]} for number in range(queries)],
    }
    return {"kind": "batch", "request": request}


def assert_slow_batch_is_right(job, queries, side=400):
    assert (job["state"], job["progress"]) == ("done", {"done": queries, "total": queries})
    costs = [result["cost"] for result in job["result"]["results"]]
    assert costs == [2 * (side - 1) - number % side for number in range(queries)]


def endless_job():
    """One search that crosses its board a thousand times, far longer than any test lets it run."""
    request = {
        "board": ["." * 1000] * 1000,
        "rules": {"turn_cost": 0.3, "diagonals": "always"},
        "via": [[999, 0], [0, 999]] * 500,
        "algorithm": "dijkstra",
    }
    return {"kind": "solve", "request": request}


def submit(http, job):
    """The job's path."""
    reply = http.post("/v1/jobs", json=job)
    assert reply.status_code == 202, reply.text
    return reply.headers["Location"]


def wait_for(http, path, condition):
    def job_if_ready():
        job = http.get(path).json()
        return "state" in job and condition(job) and job

    return wait_until(job_if_ready, 180)


def running(http, path):
    return wait_for(http, path, lambda job: job["state"] == "running")


def under_way(http, path):
    """Some chunks are stored, and some are not."""
    job = wait_for(http, path, lambda job: job["progress"]["done"] > 0)
    assert job["state"] == "running"
    return job


def check_that_a_small_job_gets_its_turn(http):
    """Each chunk of the large job is a thousand slow queries. The small one is done before the first is."""
    large = submit(http, slow_batch(100_000, side=1000))
    under_way(http, large)
    small = ended(http, submit(http, slow_batch(200, side=3)))
    assert_slow_batch_is_right(small, 200, side=3)
    assert http.delete(large).json()["progress"]["done"] < 1000


def ended(http, path):
    return wait_for(http, path, lambda job: job["state"] not in ("queued", "running"))
