"""Memory that no reservation counts fails the request that takes it, and the server goes on.

A leak stands in for whatever the estimates miss: each query holds 8 MiB more until its request ends.
"""

import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from dataclasses import replace

import orjson
import pytest

from gridroute import search
from gridroute.model.errors import GridrouteError, Overloaded
from gridroute.model.limits import MIB
from gridroute.runtime import backstop
from gridroute.runtime.backstop import Backstop
from gridroute.runtime.gauges import Gauge
from gridroute.runtime.memory import MemoryPool
from tests.support.load import SMALL, SMALL_COST
from tests.support.work import add_job, result_text, work_on

BUDGET, LEAK = 128 * MIB, 8 * MIB
BATCH = {"board": [".."], "queries": [{}] * 60}


@pytest.fixture
def leaked(monkeypatch):
    held, solve = [], search.solve

    def leaking(problem, budget):
        held.append(b"x" * LEAK)
        return solve(problem, budget)

    monkeypatch.setattr(search, "solve", leaking)
    monkeypatch.setattr(backstop, "LOOK_SECONDS", 0)  # or the machine's speed would decide how much leaks
    return held


def assert_stopped_in_time(results, leaked):
    assert results[0]["cost"] == 1
    assert results[-1]["error"]["code"] == "memory-limit"
    assert BUDGET <= LEAK * len(leaked) <= 2 * BUDGET  # it would go on to nearly four times


def test_a_request_that_outgrows_its_reservations_fails_and_the_next_is_served(make_client, leaked):
    client = make_client(memory_budget_bytes=BUDGET)
    assert_stopped_in_time(client.post("/v1/batch", json=BATCH).json["results"], leaked)
    assert client.post("/v1/solve", json=SMALL).json["cost"] == SMALL_COST
    assert client.application.service.admission.gauges.total(Gauge.AT_WORK) == 0


def test_so_does_a_job_in_a_worker_of_its_own(backend, settings, leaked):
    job_id = add_job(backend, "batch", BATCH)  # its queries are alike, so they are one chunk
    job = work_on(backend, replace(settings, memory_budget_bytes=BUDGET), job_id)
    assert_stopped_in_time(orjson.loads(result_text(backend, job))["results"], leaked)


@pytest.fixture
def resident(monkeypatch):
    """The process's real memory, which a test sets."""
    now = [500 * MIB]
    monkeypatch.setattr(backstop, "resident_bytes", lambda _: now[0])
    monkeypatch.setattr(backstop, "LOOK_SECONDS", 0)
    return now


def begun(pool):
    watch = Backstop(pool)
    watch.check()
    return watch


def test_memory_that_was_there_before_a_request_is_not_laid_to_it(resident):
    """As when the program that the service is mounted in loads something large."""
    pool = MemoryPool(BUDGET, 0)
    begun(pool).close()
    resident[0] += 10 * BUDGET
    watch = begun(pool)
    watch.check()
    resident[0] += 20 * MIB
    with pytest.raises(GridrouteError, match="GRIDROUTE_MEMORY_BUDGET_BYTES"):
        watch.check()


def test_caches_are_dropped_before_any_request_is(resident, monkeypatch):
    watch = begun(MemoryPool(BUDGET, 0))
    resident[0] += 2 * BUDGET
    monkeypatch.setattr(backstop.caches, "trim", lambda _: resident.__setitem__(0, resident[0] - BUDGET))
    watch.check()
    assert resident[0] == 500 * MIB + BUDGET


def test_of_two_that_may_be_to_blame_one_is_told_to_try_again_and_the_other_goes_on(resident, monkeypatch):
    pool, waits, lock = MemoryPool(BUDGET, 0), [10**5, 3], threading.Lock()
    monkeypatch.setattr(backstop.random, "randint", lambda *_: waits.pop())
    watches = [begun(pool), begun(pool)]
    resident[0] += 2 * BUDGET

    def goes_on(watch):
        with closing(watch):
            with suppress(Overloaded):
                watch.check()
                return True
            with lock:
                resident[0] -= BUDGET
        return False

    with ThreadPoolExecutor(2) as threads:
        assert sorted(threads.map(goes_on, watches)) == [False, True]
