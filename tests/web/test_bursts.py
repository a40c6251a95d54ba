"""Memory stays within the budget whatever is sent. The soak sends the same bursts at four times the size."""

import gc
from contextlib import ExitStack

import numpy as np
import orjson
import pytest

from gridroute import operations
from gridroute.model.board import Board
from gridroute.model.grid import Grid
from gridroute.model.limits import Limits
from gridroute.runtime.memory import MemoryPool, Share
from tests.support.bursts import BURSTS, MAX_PEAK, CappedServer, open_board, sent
from tests.support.load import SMALL, SMALL_COST, metric, server_metric
from tests.support.server import wait_until

SIDE = 2048


@pytest.fixture(scope="module")
def running():
    with CappedServer(SIDE, max_queue_ms=500) as server:
        yield server


@pytest.fixture
def capped(running):
    """So that no test answers for another's leavings. The soak holds all bursts to the first idle level."""
    running.take_as_idle()
    return running


@pytest.mark.parametrize("name", BURSTS)
def test_a_burst_is_served_in_part_and_within_the_budget(capped, name):
    outcome = capped.burst(name)
    assert capped.faults_in(outcome) == [], outcome
    wait_until(lambda: server_metric(capped, "gridroute_reserved_memory_bytes") == 0)


def test_replies_that_nobody_reads_count_until_their_callers_go(capped):
    body = orjson.dumps({**open_board(capped, SIDE * 3 // 4), "timeout_ms": 60_000})
    with capped.watching() as samples, ExitStack() as callers:
        statuses = [callers.enter_context(sent(capped, "/v1/field", body)).recv(12)[-3:] for _ in range(9)]
        assert statuses[0] == b"200" and statuses[-1] == b"503"
        assert server_metric(capped, "gridroute_transfers") == statuses.count(b"200")
        assert server_metric(capped, "gridroute_reserved_memory_bytes") > capped.budget / 8
        assert capped.http.post("/v1/solve", json=SMALL).json()["cost"] == SMALL_COST
    assert max(samples) <= MAX_PEAK * capped.budget
    wait_until(lambda: server_metric(capped, "gridroute_reserved_memory_bytes") == 0)
    assert capped.http.post("/v1/field", content=body).status_code == 200


def test_a_request_that_could_never_fit_is_told_so_and_not_to_try_again(make_client):
    client = make_client(memory_budget_bytes=16 << 20)
    problem = client.post("/v1/solve", json={"board": [[1.5] * 1000] * 1000, "cell_values": "weights"}).json
    assert problem["code"] == "memory-limit" and "GRIDROUTE_MEMORY_BUDGET_BYTES" in problem["detail"]


def test_what_a_batchs_queries_leave_on_a_board_counts_while_the_batch_runs():
    share = Share(MemoryPool(1 << 30, wait_seconds=0))
    board = Board(np.zeros((1000, 1000), np.uint8))
    queries = [{"rules": {"agent_size": size}} for size in range(2, 8)]
    body = {"board_id": "any", "start": [9, 9], "goal": [20, 20], "queries": [*queries, {}]}
    before = board.nbytes
    context = operations.Context(Limits(), lambda _: board, shared_memory=share)
    held = operations.solve_batch(body, context, lambda *_: share.held)
    assert held[-1] >= board.nbytes - before >= 6 * 10**6
    assert share.held == 0


def test_caches_are_counted_and_kept_to_a_quarter_of_the_budget(make_client):
    client = make_client(memory_budget_bytes=64 << 20, workers=1)
    cached = []
    for rows in range(1500, 1512):
        board_id = client.post("/v1/boards", data=("." * 1500 + "\n") * rows).json["board_id"]
        assert client.post("/v1/solve", json={"board_id": board_id, "goal": [1, 1]}).json["cost"] == 2
        cached.append(metric(client.get("/metrics").text, "gridroute_cached_memory_bytes"))
    assert 8 << 20 < max(cached) <= 16 << 20


@pytest.mark.parametrize("route", ["solve", "batch", "field", "render"])
def test_a_request_leaves_no_board_for_the_garbage_collector_to_find(client, route):
    """The collector may not run for a long time, and until then the budget would not know of the board."""
    body = {"board": ["." * 301] * 300, "start": [1, 1], "rules": {"agent_size": 2}}
    body |= {"edits": [{"cell": [9, 9], "to": {"weight": 2}}]} | (
        {"queries": [{}] * 3} if route == "batch" else {}
    )
    body |= {} if route == "field" else {"goal": [20, 20]}
    gc.collect()
    gc.disable()
    try:
        assert client.post(f"/v1/{route}", json=body).status_code == 200
        assert [each for each in gc.get_objects() if type(each) is Grid and each.cols == 301] == []
    finally:
        gc.enable()
