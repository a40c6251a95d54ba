"""Each limit from both sides. Those of the stores and of uploads are tested with their routes."""

import gzip
import json
import resource
import urllib.error
import urllib.request

import numpy as np
import pytest

from gridroute.model.limits import MIB, setting_name
from tests.support.load import SMALL, SMALL_COST, memory_of, raw_exchange
from tests.support.server import Server

BOARD = {"board": ["....."]}


def row(count):
    return [[0, col] for col in range(count)]


def parked(count):
    return [{"start": point, "goal": point} for point in row(count)]


def job(kind, request):
    return {"kind": kind, "request": request}


# setting: the route, and a body that holds `n` of what it limits
LIMITED = {
    "max_cells": ("/v1/solve", lambda n: {"board": [[0] * n]}),
    "max_goals": ("/v1/solve", lambda n: {**BOARD, "goals": row(n)}),
    "max_via": ("/v1/solve", lambda n: {**BOARD, "via": row(n)}),
    "max_path_points": ("/v1/verify", lambda n: {**BOARD, "path": row(n)}),
    "max_links": ("/v1/solve", lambda n: {**BOARD, "links": [{"from": [0, 0], "to": [0, 2]}] * n}),
    "max_edits": ("/v1/solve", lambda n: {**BOARD, "edits": [{"cell": at, "to": "open"} for at in row(n)]}),
    "max_legend_entries": ("/v1/solve", lambda n: {**BOARD, "legend": dict.fromkeys("abcde"[:n], "wall")}),
    "max_queries": ("/v1/batch", lambda n: {**BOARD, "queries": [{}] * n}),
    "max_job_queries": ("/v1/jobs", lambda n: job("batch", {**BOARD, "queries": [{}] * n})),
    "max_matrix_entries": ("/v1/matrix", lambda n: {**BOARD, "sources": row(n), "targets": row(1)}),
    "max_agents": ("/v1/fleet", lambda n: {**BOARD, "agents": parked(n)}),
    "max_timeout_ms": ("/v1/solve", lambda n: {**BOARD, "timeout_ms": 9996 + n}),
    "max_job_timeout_ms": ("/v1/jobs", lambda n: job("solve", {**BOARD, "timeout_ms": 9996 + n})),
}


def assert_refused(problem, code, setting):
    assert problem["code"] == code and setting_name(setting) in problem["detail"]


def padded(size):
    return json.dumps(SMALL).encode().ljust(size)


@pytest.mark.parametrize("setting", LIMITED)
def test_a_request_at_a_limit_is_taken_and_one_past_it_is_refused(make_client, setting):
    path, body_of = LIMITED[setting]
    is_time = setting.endswith("_ms")
    client = make_client(**{setting: 10_000 if is_time else 4})
    assert client.post(path, json=body_of(4)).status_code in (200, 202)
    assert_refused(
        client.post(path, json=body_of(5)).json, "invalid-request" if is_time else "too-large", setting
    )


@pytest.mark.parametrize("limit", [100, 300_000])
@pytest.mark.parametrize("encoding", ["identity", "gzip"])
def test_the_body_limit_counts_unpacked_bytes(make_client, limit, encoding):
    client, pack = make_client(max_body_bytes=limit), gzip.compress if encoding == "gzip" else bytes

    def post(size):
        return client.post("/v1/solve", data=pack(padded(size)), headers={"Content-Encoding": encoding}).json

    assert post(limit)["cost"] == SMALL_COST
    assert_refused(post(limit + 1), "too-large", "max_body_bytes")


@pytest.mark.parametrize(
    "body",
    [b"{}", gzip.compress(padded(99))[:-9], gzip.compress(b"{}")[:10] + b"\xff" * 9],
    ids=["not packed", "cut short", "damaged"],  # the bytes hold the time, and workers must agree on names
)
def test_broken_gzip_is_refused(client, body):
    reply = client.post("/v1/solve", data=body, headers={"Content-Encoding": "gzip"})
    assert reply.json["code"] == "malformed-json" and "gzip" in reply.json["detail"]


def test_an_unknown_encoding_is_refused(client):
    problem = client.post("/v1/solve", json=SMALL, headers={"Content-Encoding": "br"}).json
    assert (problem["status"], problem["code"]) == (415, "unsupported") and "rules" not in problem["title"]


@pytest.mark.parametrize("path", ["/v1/solve", "/v1/render", "/v1/jobs"])
@pytest.mark.parametrize("media_type", ["application/xml", "text/csv", "multipart/form-data; boundary=x"])
def test_a_wrong_media_type_gets_415(client, path, media_type):
    reply = client.post(path, data=padded(100), content_type=media_type)
    assert (reply.status_code, reply.json["code"]) == (415, "unsupported")


@pytest.mark.parametrize(
    "media_type",
    [None, "application/x-www-form-urlencoded", "text/plain;charset=UTF-8", "Application/JSON", "a/b+json"],
)
def test_json_is_taken_under_the_types_that_clients_send_unasked(client, media_type):
    assert client.post("/v1/solve", data=padded(100), content_type=media_type).json["cost"] == SMALL_COST


@pytest.mark.parametrize(
    ("path", "body_of"),
    [
        ("/v1/solve", lambda n: {"board": ["." * n]}),
        ("/v1/solve", lambda n: {"board": ["." * n], "path_format": "none", "include": ["actions"]}),
        ("/v1/field", lambda n: {"board": ["." * n]}),
        ("/v1/fleet", lambda n: {"board": ["." * n], "agents": [{"start": [0, 0], "goal": [0, n - 1]}]}),
        ("/v1/batch", lambda n: {**BOARD, "queries": [{}] * n}),
        ("/v1/matrix", lambda n: {**BOARD, "sources": row(1) * n, "targets": row(5)}),
    ],
)
def test_a_reply_that_would_be_too_large_is_refused(make_client, path, body_of):
    client = make_client(max_reply_bytes=4000)
    assert client.post(path, json=body_of(5)).status_code == 200
    assert_refused(client.post(path, json=body_of(5000)).json, "too-large", "max_reply_bytes")


def test_a_search_past_its_memory_gives_up_and_is_not_called_unreachable(make_client):
    client = make_client(max_search_bytes=2 * MIB)
    assert client.post("/v1/solve", json=SMALL).json["cost"] == SMALL_COST
    body = {"board": ["." * 1000] * 1000, "preset": "race-track", "algorithm": "dijkstra"}
    assert client.post("/v1/solve", json=body).json["code"] == "memory-limit"


@pytest.fixture(scope="module")
def capped():
    """A server whose worker can map little more than the parser reserves, untouched, for a 64 MiB body."""
    with Server() as server:
        server.http.post("/v1/solve", json=SMALL)
        (worker,) = server.worker_pids()
        cap = memory_of(worker, "VmSize") + 1200 * MIB
        resource.prlimit(worker, resource.RLIMIT_AS, (cap, cap))
        yield server
        assert server.worker_pids() == [worker]
        assert 0 < memory_of(worker, "VmHWM") < 600 * MIB


def repeated(start, piece, end=b""):
    return start + piece * ((64 * MIB - 100) // len(piece)) + end


HOSTILE = {
    "empty lists": (lambda: repeated(b'{"board":[', b"[],", b"[]]}"), "too-large"),
    "empty objects": (lambda: repeated(b'{"board":["."],"edits":[', b"{},", b"{}]}"), "too-large"),
    "numbers": (lambda: repeated(b'{"board":[[', b"0,", b"0]]}"), "too-large"),
    "one long row": (lambda: repeated(b'{"board":["', b".", b'"]}'), "too-large"),
    "deep lists": (lambda: repeated(b"", b"["), "malformed-json"),
    "deep objects": (lambda: repeated(b"", b'{"a":'), "malformed-json"),
    "past the limit": (lambda: padded(64 * MIB + 1), "too-large"),
    "endless chunks": (lambda: (b" " * MIB for _ in range(80)), "too-large"),
}


@pytest.mark.parametrize("name", HOSTILE)
def test_a_huge_bad_body_is_refused_under_a_cap_on_memory(capped, name):
    make_body, code = HOSTILE[name]
    assert capped.http.post("/v1/solve", content=make_body()).json()["code"] == code
    assert capped.http.post("/v1/solve", json=SMALL).json()["cost"] == SMALL_COST


def test_gzip_that_unpacks_to_gigabytes_is_refused_under_a_cap_on_memory(capped):
    bomb = gzip.compress(b" " * 16 * MIB) * 256
    reply = capped.http.post("/v1/solve", content=bomb, headers={"Content-Encoding": "gzip"})
    assert_refused(reply.json(), "too-large", "max_body_bytes")


def test_a_caller_that_sends_everything_before_it_reads_still_gets_the_refusal(capped):
    with pytest.raises(urllib.error.HTTPError) as refusal:
        urllib.request.urlopen(f"{capped.url}/v1/solve", padded(65 * MIB))
    assert_refused(json.load(refusal.value), "too-large", "max_body_bytes")


def test_a_reply_that_leaves_the_body_unread_says_that_the_connection_will_close(server):
    assert server.http.post("/nothing", content=padded(MIB)).headers["Connection"] == "close"
    assert server.http.post("/v1/solve", content=padded(MIB)).headers["Connection"] == "keep-alive"


def test_a_chunked_body_is_read_up_to_the_limit_and_never_cut_short():
    with Server(max_body_bytes=1000) as server:
        assert server.http.post("/v1/solve", content=iter([padded(999), b" "])).json()["cost"] == SMALL_COST
        reply = server.http.post("/v1/solve", content=iter([padded(1000), b" "]))
        assert_refused(reply.json(), "too-large", "max_body_bytes")


@pytest.mark.parametrize(
    ("data", "status"),
    [
        (b"hello\r\n\r\n", 400),
        (b"GET /" + b"a" * 9000 + b" HTTP/1.1\r\nHost: localhost\r\n\r\n", 414),
        (b"GET / HTTP/1.1\r\nHost: localhost\r\nCookie: " + b"a" * 9000 + b"\r\n\r\n", 431),
        (b"POST /v1/solve HTTP/1.1\r\nHost: localhost\r\nContent-Length: -1\r\n\r\n", 400),
        (b'POST /v1/solve HTTP/1.1\r\nHost: localhost\r\nContent-Length: 99\r\n\r\n{"board":"."}', 400),
        (b"POST /v1/solve HTTP/1.1\r\nHost: localhost\r\nTransfer-Encoding: chunked\r\n\r\nzz\r\n", 400),
    ],
    ids=["no request line", "long address", "long header", "negative length", "short body", "bad chunk"],
)
def test_broken_http_gets_a_problem_too(server, data, status):
    head, problem = raw_exchange(server, data)
    assert problem["status"] == status and head.startswith(f"HTTP/1.1 {status}")
    assert problem["code"] == ("malformed-json" if status == 400 else "too-large")
    assert "Content-Type: application/problem+json" in head


def judges_boards():
    random = np.random.default_rng(1)
    for density in (0, 0.1, 0.2, 0.3, 0.4):
        yield random.random((1000, 1000)) < density
    # A perfect maze: from each room, one passage leads north or west.
    maze = np.ones((1000, 1000), bool)
    north = random.random((500, 500)) < 0.5
    north[:, 0], north[0] = True, False
    maze[::2, ::2], maze[1:-1:2, ::2], maze[::2, 1:-1:2] = False, ~north[1:], north[:, 1:]
    yield maze


def test_a_worker_stays_under_512_mb_at_the_judges_full_size():
    breaks = {"rules": {"max_breaks": 10}}
    questions = [{"preset": "race-track"}, {"preset": "wall-break", **breaks}]
    questions.append({"preset": "wall-break-day-night", **breaks})
    with Server() as server:
        for walls in judges_boards():
            walls[:2, :2] = walls[-2:, -2:] = False
            board = walls.astype(int).tolist()
            for question in questions:
                reply = server.http.post("/v1/solve", json={"board": board, "timeout_ms": 60_000, **question})
                assert reply.status_code == 200
        assert 0 < memory_of(server.worker_pids()[0], "VmHWM") < 512e6
