"""The service as a process: under load, stopped and killed."""

import os
import signal
import socket
import subprocess
from concurrent.futures import ThreadPoolExecutor

import httpx
import pytest

from tests.support.load import SMALL, SMALL_COST, endless, server_metric
from tests.support.server import BIN, Server, environment, wait_until
from tools.soak import soak


@pytest.fixture
def threads():
    with ThreadPoolExecutor(80) as pool:
        yield pool


def solve_small(server):
    return server.http.post("/v1/solve", json=SMALL).json().get("cost")


def test_a_burst_of_small_requests_all_succeed(server, threads):
    assert list(threads.map(solve_small, [server] * 240)) == [SMALL_COST] * 240


def test_past_capacity_long_searches_are_refused_while_small_ones_and_probes_are_answered(threads):
    with Server(max_searches=2, max_queue=1, max_queue_ms=60_000) as server:
        sent = [threads.submit(server.http.post, "/v1/matrix", json=endless(60_000)) for _ in range(8)]
        wait_until(lambda: sum(each.done() for each in sent) == 5)
        for refused in [each.result() for each in sent if each.done()]:
            assert (refused.json()["code"], refused.headers["Retry-After"]) == ("overloaded", "1")
        assert server.http.get("/healthz").status_code == 200
        assert solve_small(server) == SMALL_COST
        assert server_metric(server, "gridroute_searches_running") == 2
        assert server_metric(server, "gridroute_queue_depth") == 1
        server.kill()


def test_sigterm_finishes_a_request_in_flight_and_takes_no_new_one(threads):
    with Server() as server, socket.create_connection(("127.0.0.1", server.port), timeout=60) as caller:
        body = b'{"board": ["..."]}'
        caller.sendall(b"POST /v1/solve HTTP/1.1\r\nHost: localhost\r\nContent-Length: 18\r\n\r\n" + body[:5])
        searching = threads.submit(server.http.post, "/v1/matrix", json=endless(3000))
        wait_until(lambda: server_metric(server, "gridroute_searches_running") or searching.done())
        server.process.terminate()

        def is_closed():
            with socket.socket() as probe:
                return probe.connect_ex(("127.0.0.1", server.port)) != 0

        wait_until(is_closed)
        caller.sendall(body[5:])
        assert caller.recv(100).startswith(b"HTTP/1.1 200")
        assert searching.result().json()["code"] == "time-limit"
        assert server.process.wait(60) == 0


def test_a_killed_worker_is_replaced_and_leaves_its_counts_but_not_its_slots_or_memory(threads):
    with Server(workers=2) as server:
        assert list(threads.map(solve_small, [server] * 40)) == [SMALL_COST] * 40
        lost = threads.submit(server.http.post, "/v1/matrix", json=endless(60_000))
        wait_until(lambda: server_metric(server, "gridroute_reserved_memory_bytes"))
        killed = server.worker_pids()
        for pid in killed:
            os.kill(pid, signal.SIGKILL)
        assert isinstance(lost.exception(), httpx.TransportError)
        wait_until(lambda: len(set(server.worker_pids()) - set(killed)) == 2)
        assert solve_small(server) == SMALL_COST
        assert server_metric(server, "gridroute_requests_total", route="/v1/solve", code="200") == 41
        assert server_metric(server, "gridroute_searches_running") == 0
        assert server_metric(server, "gridroute_reserved_memory_bytes") == 0


def test_the_default_address_is_loopback(server):
    assert f"Listening at: http://127.0.0.1:{server.port}" in server.log_text()


def test_a_bad_setting_stops_the_start_with_its_name_and_no_trace():
    command = [BIN / "gridroute", "serve", "--port", "0"]
    run = subprocess.run(
        command, env=environment(max_cells="lots"), capture_output=True, text=True, timeout=60
    )
    assert run.returncode == 2 and "GRIDROUTE_MAX_CELLS" in run.stderr and "Traceback" not in run.stderr


def test_a_short_soak_gets_only_right_answers_and_clear_refusals():
    report = soak(seconds=6, seed=1)
    assert report.faults == []
    assert report.outcomes["small", "right"] > 0 and report.outcomes["bad", "right"] > 0
