import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager

import pytest

from gridroute.model.errors import Overloaded
from gridroute.model.limits import MIB
from gridroute.runtime.gauges import Gauge
from gridroute.runtime.memory import Share
from gridroute.web import ticket as ticket_module
from gridroute.web.admission import most_requests
from gridroute.web.body import PIECE_BYTES
from gridroute.web.ticket import Ticket
from tests.support.load import SMALL, SMALL_COST, endless
from tests.support.server import wait_until

LARGE = {"board": ["." * 1000] * (PIECE_BYTES // 1000 + 1)}


@contextmanager
def slot(client, is_long):
    ticket = Ticket(client.application.service.admission, {})
    ticket.start(is_long=is_long)
    yield ticket
    ticket.leave_slot()


def long_slot(client):
    return slot(client, is_long=True)


def assert_overloaded(reply):
    assert (reply.status_code, reply.json["code"], reply.headers["Retry-After"]) == (503, "overloaded", "1")


def test_a_large_request_needs_one_of_max_searches_slots(make_client):
    client = make_client(max_searches=2, max_queue=0)
    with long_slot(client):
        assert client.post("/v1/solve", json=LARGE).status_code == 200
        with long_slot(client):
            assert_overloaded(client.post("/v1/solve", json=LARGE))


def test_a_small_request_passes_the_large_ones(make_client, monkeypatch):
    monkeypatch.setattr(ticket_module, "SHORT_SECONDS", 60)
    client = make_client(max_searches=1, max_queue=0)
    with long_slot(client):
        assert client.post("/v1/solve", json=SMALL).json["cost"] == SMALL_COST


def test_a_small_request_that_searches_for_long_counts_as_large(make_client):
    client = make_client(max_searches=1, max_queue=0)
    with long_slot(client):
        assert_overloaded(client.post("/v1/matrix", json=endless(60_000)))


def test_a_small_request_that_was_only_held_up_stays_small(make_client):
    client = make_client(max_searches=1, max_queue=0)
    gauges = client.application.service.admission.gauges
    with long_slot(client), slot(client, is_long=False) as ticket:
        time.sleep(2 * ticket_module.SHORT_SECONDS)
        ticket.on_pause()
        assert gauges.total(Gauge.RUNNING) == 2


def test_a_batch_is_refused_as_a_whole(make_client, monkeypatch):
    monkeypatch.setattr(ticket_module, "SHORT_SECONDS", -1)
    client = make_client(max_searches=1, max_queue=0)
    with long_slot(client):
        assert_overloaded(client.post("/v1/batch", json={**SMALL, "queries": [{}] * 100}))


def test_the_queue_holds_max_queue_requests_until_a_slot_is_free(make_client):
    client = make_client(max_searches=1, max_queue=2, max_queue_ms=60_000)
    gauges = client.application.service.admission.gauges
    with ThreadPoolExecutor() as threads:
        with long_slot(client):
            queued = [threads.submit(client.post, "/v1/solve", json=LARGE) for _ in range(2)]
            wait_until(lambda: gauges.total(Gauge.QUEUED) == 2)
            assert_overloaded(client.post("/v1/solve", json=LARGE))
        assert [each.result().status_code for each in queued] == [200, 200]
    assert gauges.total(Gauge.RUNNING) == gauges.total(Gauge.QUEUED) == 0


def test_nobody_waits_longer_than_max_queue_ms(make_client):
    client = make_client(max_searches=1, max_queue_ms=20)
    with long_slot(client):
        assert_overloaded(client.post("/v1/solve", json=LARGE))


def test_a_refused_request_gives_its_slot_and_memory_back(make_client):
    client = make_client(max_searches=1, max_queue=0, max_body_bytes=MIB)
    for body in (b"{" * MIB, b" " * (MIB + 1)):
        assert client.post("/v1/solve", data=body).status_code in (400, 413)
    assert client.application.service.admission.memory.reserved_bytes() == 0
    with long_slot(client), pytest.raises(Overloaded), long_slot(client):
        pass


def test_a_large_search_is_refused_while_others_hold_the_memory_and_a_small_one_is_not(make_client):
    client = make_client(memory_budget_bytes=512 * MIB, max_queue_ms=20)
    other = Share(client.application.service.admission.memory)
    body = {
        "board": ["." * 450] * 450,
        "rules": {"turn_cost": 0.5, "diagonals": "always"},
        "algorithm": "dijkstra",
    }
    other.take(512 * MIB)
    assert_overloaded(client.post("/v1/solve", json=body))
    assert client.post("/v1/solve", json=SMALL).status_code == 200
    other.close()
    assert client.post("/v1/solve", json=body).status_code == 200


def test_a_large_picture_waits_for_memory_though_its_search_is_small(make_client):
    client = make_client(memory_budget_bytes=512 * MIB, max_queue_ms=20)
    board_id = client.post("/v1/boards", json={"board": ["." * 1200] * 1200}).json["board_id"]
    body = {"board_id": board_id, "goal": [3, 3]}
    client.post("/v1/solve", json=body)  # so that the board is in the cache
    other = Share(client.application.service.admission.memory)
    other.take(512 * MIB)
    assert client.post("/v1/solve", json=body).status_code == 200
    assert_overloaded(client.post("/v1/render?format=png", json=body))
    other.close()
    assert client.post("/v1/render?format=png", json=body).status_code == 200


def test_the_health_check_passes_a_worker_that_is_full(client):
    service = client.application.service
    for _ in range(most_requests(service.settings)):
        assert client.get("/v1/presets").status_code == 200
        assert service.admission.requests.acquire(blocking=False)
    assert_overloaded(client.get("/v1/presets"))
    assert client.get("/healthz").status_code == 200
