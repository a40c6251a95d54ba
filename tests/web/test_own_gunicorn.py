"""The application under a caller's own gunicorn, and under a path prefix behind nginx."""

from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from types import SimpleNamespace

import pytest
import yaml

from tests.support.cluster import Nginx, Redis, Worker
from tests.support.load import SMALL, SMALL_COST, endless, metric, raw_exchange, server_metric
from tests.support.server import OwnGunicorn, Server, http_client, wait_until

PREFIX = "/maps/routing"
SET_UPS = {
    "sync workers on SQLite": ([], False),
    "preloaded threads on SQLite": (["--preload", "--threads", "4"], False),
    "threads on Redis": (["--threads", "4"], True),
}


def run_job(http):
    accepted = http.post("/v1/jobs", json={"kind": "solve", "request": SMALL})
    address = accepted.url.join(accepted.headers["Location"])
    wait_until(lambda: http.get(address).json()["state"] not in ("queued", "running"), 300)
    return http.get(address).json()["result"]["cost"]


@pytest.mark.parametrize("name", SET_UPS)
def test_everything_works_across_the_workers(name, tmp_path):
    options, uses_redis = SET_UPS[name]
    with ExitStack() as stack:
        settings = {"redis_url": stack.enter_context(Redis(tmp_path / "redis")).url} if uses_redis else {}
        if uses_redis:
            stack.enter_context(Worker(tmp_path / "worker", job_processes=1, **settings))
        server = stack.enter_context(OwnGunicorn(*options, app="tests.support.mounted:app", **settings))
        http, threads = server.http, stack.enter_context(ThreadPoolExecutor(8))
        board_id = http.post("/v1/boards", json={"board": SMALL["board"]}).json()["board_id"]
        replies = []

        def both_have_answered():
            body = {"board_id": board_id, "preset": "race-track"}
            replies.extend(threads.map(lambda _: http.post("/v1/solve", json=body), range(8)))
            return len({reply.headers["X-Worker"] for reply in replies}) == 2

        wait_until(both_have_answered, 300)
        assert {reply.json()["cost"] for reply in replies} == {SMALL_COST}
        assert http.post("/v1/solve", json=SMALL, headers={"X-Stranger": "1"}).status_code == 403
        assert http.get("/visit").json() == {"hello": "world"}
        assert run_job(http) == SMALL_COST
        for text in threads.map(lambda _: http.get("/metrics").text, range(8)):
            assert metric(text, "gridroute_requests_total", route="/v1/solve", code="200") == len(replies)
            assert metric(text, "mounted_visits_total") == 1

        # With sync workers, it is the other one that answers here.
        searching = threads.submit(http.post, "/v1/matrix", json=endless(20_000))
        wait_until(lambda: server_metric(server, "gridroute_reserved_memory_bytes") or searching.done())
        assert server_metric(server, "gridroute_searches_running") == 1
        server.kill()


@pytest.fixture(scope="module")
def prefixed(tmp_path_factory):
    with (
        Server(prefix=PREFIX) as server,
        Nginx(tmp_path_factory.mktemp("nginx"), [server.port] * 2) as nginx,
        http_client(nginx.url + PREFIX) as http,
    ):
        yield SimpleNamespace(http=http, port=http.base_url.port)


def test_under_a_prefix_every_link_leads_back_to_the_service(prefixed):
    http = prefixed.http
    for width in (1, 2):
        stored = http.post("/v1/boards", json={"board": ["." * width]})
        assert http.get(stored.url.join(stored.headers["Location"])).json()["cols"] == width
    page = http.get("/v1/boards?limit=1")
    assert len(http.get(page.url.join(page.json()["next"])).json()["boards"]) == 1
    assert run_job(http) == SMALL_COST
    assert yaml.safe_load(http.get("/openapi.yaml").text)["servers"] == [{"url": PREFIX}]
    assert f"{PREFIX}/docs" in http.get("/nothing").json()["detail"]
    assert http.get(http.base_url.join(PREFIX), follow_redirects=True).url.path == f"{PREFIX}/"
    assert http.get(http.base_url.join("/v1/presets")).json()["resource"] == "path"


@pytest.mark.parametrize(
    ("head", "code"),
    [
        (b"GET /" + b"a" * 9000 + b" HTTP/1.1\r\nHost: localhost", "too-large"),
        (b"GET / HTTP/1.1\r\nHost: localhost\r\nCookie: " + b"a" * 9000, "too-large"),
        (b"POST / HTTP/1.1\r\nHost: localhost\r\nContent-Length: 99999999", "too-large"),
        (b"GET / HTTP/1.1", "malformed-json"),
        (b"GET /%zz HTTP/1.1\r\nHost: localhost", "malformed-json"),
        (b"POST / HTTP/1.1\r\nHost: localhost\r\nTransfer-Encoding: br", "malformed-json"),
        (b"TRACE / HTTP/1.1\r\nHost: localhost", "method-not-allowed"),
        (b"GET /.refusal/body HTTP/1.1\r\nHost: localhost", "not-found"),
    ],
    ids=[
        "long address",
        "long cookie",
        "long body",
        "no host",
        "bad address",
        "bad encoding",
        "trace",
        "own",
    ],
)
def test_what_nginx_refuses_by_itself_is_a_problem(prefixed, head, code):
    reply_head, problem = raw_exchange(prefixed, head + b"\r\n\r\n")
    assert problem["code"] == code and reply_head.startswith(f"HTTP/1.1 {problem['status']}")
    assert "Content-Type: application/problem+json" in reply_head
