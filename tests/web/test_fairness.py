"""Heavy or slow callers do not shut others out."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from threading import Event

import pytest

from gridroute.model.limits import MIB
from gridroute.web.admission import MAX_TRANSFERS
from tests.support.bursts import packed_tiled_map, sent
from tests.support.load import SMALL, SMALL_COST, server_metric
from tests.support.server import Server, wait_until

LARGE = {"board": ["." * 1000] * 1000}


@pytest.fixture(scope="module")
def server():
    with Server(memory_budget_bytes=512 * MIB, max_searches=2) as running:
        yield running


def test_uploads_that_unpack_to_much_leave_the_short_slots_to_short_work(server):
    level, done = packed_tiled_map(3000), Event()

    def keep_uploading():
        statuses = set()
        while not done.is_set():
            statuses.add(server.http.post("/v1/boards", content=level).status_code)
        return statuses

    with ThreadPoolExecutor(12) as threads:
        uploaders = [threads.submit(keep_uploading) for _ in range(12)]
        try:
            # More wait than the short slots could have left waiting, so the uploads have given those up.
            wait_until(lambda: server_metric(server, "gridroute_queue_depth") >= 9)
            costs = [server.http.post("/v1/solve", json=SMALL).json().get("cost") for _ in range(20)]
        finally:
            done.set()
    assert costs == [SMALL_COST] * 20
    assert {201} <= set().union(*(each.result() for each in uploaders)) <= {200, 201, 503}


def stall(server, callers, count):
    for _ in range(count):
        callers.enter_context(sent(server, "/v1/boards", b"." * 300_000, length=10 * MIB))


def test_stalled_uploads_hold_no_slot_and_show_in_the_metrics(server):
    with ExitStack() as callers:
        stall(server, callers, 18)
        wait_until(lambda: server_metric(server, "gridroute_transfers") == 18)
        assert server.http.post("/v1/solve", json=LARGE).json()["cost"] == 1998
    wait_until(lambda: server_metric(server, "gridroute_transfers") == 0)


def test_past_their_own_limit_stalled_uploads_shut_out_only_large_bodies(server):
    board_id = server.http.post("/v1/boards", json=LARGE).json()["board_id"]
    with ExitStack() as callers:
        stall(server, callers, MAX_TRANSFERS)
        wait_until(lambda: server_metric(server, "gridroute_transfers") == MAX_TRANSFERS)
        assert server.http.post("/v1/solve", json=LARGE).json()["code"] == "overloaded"
        assert server.http.post("/v1/field", json={"board_id": board_id}).json()["reachable"] == 10**6
    wait_until(lambda: server_metric(server, "gridroute_transfers") == 0)
