"""Two replicas behind nginx, with Redis and Celery workers."""

import os
import signal
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import httpx
import pytest

from gridroute.jobs import chunks
from gridroute.jobs.backend import open_backend
from gridroute.jobs.celery_queue import TASK
from gridroute.model.limits import Limits
from gridroute.runtime.settings import SettingError, Settings
from tests.support.cluster import Nginx, Redis, Worker
from tests.support.server import BIN, Server, children_of, environment, free_port, http_client, wait_until
from tests.support.work import (
    SMALL_JOB,
    assert_slow_batch_is_right,
    check_that_a_small_job_gets_its_turn,
    ended,
    endless_job,
    random_board,
    running,
    slow_batch,
    submit,
    under_way,
    wait_for,
)

QUERIES = 120
LEASE_SECONDS = 2


@pytest.fixture(scope="module")
def redis(tmp_path_factory):
    with Redis(tmp_path_factory.mktemp("redis")) as running:
        yield running


@pytest.fixture(scope="module")
def replicas(redis):
    with Server(redis_url=redis.url) as first, Server(redis_url=redis.url) as second:
        yield first, second


@pytest.fixture(scope="module")
def http(replicas, tmp_path_factory):
    with (
        Nginx(tmp_path_factory.mktemp("nginx"), [replica.port for replica in replicas]) as nginx,
        http_client(nginx.url) as client,
    ):
        yield client


@pytest.fixture
def states(redis):
    redis.client.flushall()
    return open_backend(Settings(redis_url=redis.url)).jobs


@pytest.fixture
def make_worker(redis, states, tmp_path_factory):
    def make(**settings):
        given = {"redis_url": redis.url, "job_lease_seconds": LEASE_SECONDS, "job_processes": 1, **settings}
        return Worker(tmp_path_factory.mktemp("worker"), **given)

    return make


@contextmanager
def outage(redis):
    redis.kill()
    try:
        yield
    finally:
        redis.start()


def stored(states, path):
    return states.get(path.rpartition("/")[2])


def test_a_board_uploaded_through_one_replica_is_solved_through_the_other(replicas):
    first, second = (replica.http for replica in replicas)
    board_id = first.post("/v1/boards", content="S..\n##G").json()["board_id"]
    assert second.post("/v1/solve", json={"board_id": board_id}).json()["cost"] == 3
    assert first.delete(f"/v1/boards/{board_id}").status_code == 204
    assert second.post("/v1/solve", json={"board_id": board_id}).status_code == 404


def test_nginx_spreads_requests_over_both_replicas(http, replicas):
    for _ in range(6):
        assert http.post(
            "/v1/solve", json=SMALL_JOB["request"], headers={"X-Request-ID": "spread"}
        ).is_success
    assert all('"spread"' in replica.log_text() for replica in replicas)


def test_nginx_passes_a_body_at_the_limit_and_refuses_a_larger_one_as_the_service_would(http):
    body = b'{"board": ".."}'.ljust(Limits().max_body_bytes)
    assert http.post("/v1/solve", content=body).json()["cost"] == 1
    reply = http.post("/v1/solve", content=body + b" ")
    assert (reply.status_code, reply.json()["code"]) == (413, "too-large")
    assert reply.headers["Content-Type"] == "application/problem+json"


@pytest.mark.parametrize("length", [5000, 8191, 20_000])
def test_an_overlong_address_gets_414_from_nginx_or_from_a_replica(http, length):
    reply = http.get("/v1/presets?" + "a" * length)
    assert (reply.status_code, reply.json()["status"], reply.json()["code"]) == (414, 414, "too-large")


def test_nginx_refuses_overlong_headers_with_431(http):
    reply = http.get("/v1/presets", headers={"Cookie": "a" * 20_000})
    assert (reply.status_code, reply.json()["status"], reply.json()["code"]) == (431, 431, "too-large")


def test_nginx_logs_no_query_even_when_a_replica_fails(replicas, tmp_path):
    with Nginx(tmp_path, [free_port(), replicas[0].port]) as nginx:
        for _ in range(4):
            httpx.get(f"{nginx.url}/v1/presets?key=secret", headers={"Referer": "/?secret"}, trust_env=False)
        wait_until(lambda: (tmp_path / "access.log").read_text().count('GET "/v1/presets" 422') == 4)
    logs = "".join(path.read_text() for path in tmp_path.glob("*log"))
    assert "502" in logs and "secret" not in logs


@pytest.mark.parametrize(("live_replicas", "status"), [(1, 200), (0, 503)])
def test_nginx_passes_over_dead_replicas(replicas, tmp_path, live_replicas, status):
    dead_port = free_port()
    with Nginx(tmp_path, [dead_port, replicas[0].port if live_replicas else dead_port]) as nginx:
        for _ in range(4):
            reply = httpx.post(f"{nginx.url}/v1/solve", json=SMALL_JOB["request"], trust_env=False)
            assert (reply.status_code, "Retry-After" in reply.headers) == (status, status == 503)
            assert reply.json().get("code", "overloaded") == "overloaded"


def test_a_small_job_does_not_wait_for_a_chunk_of_a_slow_one(http, make_worker):
    with make_worker(job_lease_seconds=3600):
        check_that_a_small_job_gets_its_turn(http)


def test_a_worker_whose_children_are_spawned_runs_jobs_replaces_a_child_and_hands_back(
    http, states, make_worker
):
    with make_worker(spawned=True) as worker:
        assert ended(http, submit(http, SMALL_JOB))["result"]["cost"] == 900
        children = [pid for pid in children_of(worker.process.pid) if b"spawn_main" in command_of(pid)]
        assert len(children) == 1
        os.kill(children[0], signal.SIGKILL)
        assert_slow_batch_is_right(ended(http, submit(http, slow_batch(200, side=3))), 200, side=3)
        path = submit(http, endless_job())
        running(http, path)
        worker.process.terminate()
        assert worker.process.wait(60) == 0
        assert http.get(path).json()["state"] == "queued"


def command_of(pid):
    return Path(f"/proc/{pid}/cmdline").read_bytes()


def test_idle_workers_all_join_in_one_job(http, states, make_worker):
    job = endless_job()
    job["kind"], job["request"]["queries"] = "batch", [{}] * 5
    with make_worker(job_processes=3, job_lease_seconds=3600):
        path = submit(http, job)
        wait_until(lambda: len(stored(states, path).leases) == 3)


def test_a_worker_killed_mid_job_loses_nothing(http, make_worker):
    with make_worker():
        path = submit(http, slow_batch(QUERIES))
        under_way(http, path)
    with make_worker(job_processes=2):
        assert_slow_batch_is_right(ended(http, path), QUERIES)


def test_with_redis_down_inline_boards_solve_and_all_recovers_when_it_returns(http, redis, make_worker):
    by_id = {"board_id": http.post("/v1/boards", content="S.G").json()["board_id"]}
    with make_worker():
        path = submit(http, slow_batch(QUERIES))
        under_way(http, path)
        with outage(redis):
            assert http.post("/v1/solve", json=SMALL_JOB["request"]).json()["cost"] == 900
            assert http.get("/healthz").status_code == 200
            refusals = [http.post("/v1/solve", json=by_id), http.post("/v1/jobs", json=SMALL_JOB)]
            for reply in (*refusals, http.get(path), http.get("/v1/boards"), http.get("/readyz")):
                assert (reply.status_code, reply.json()["code"]) == (503, "storage-unavailable")
                assert "Retry-After" in reply.headers
        assert http.post("/v1/solve", json=by_id).json()["cost"] == 2
        assert_slow_batch_is_right(ended(http, path), QUERIES)
        assert ended(http, submit(http, SMALL_JOB))["result"]["cost"] == 900


def test_a_search_may_outlast_its_lease_the_visibility_timeout_and_an_outage(
    http, redis, states, make_worker
):
    backend = open_backend(Settings(redis_url=redis.url))
    with make_worker(job_processes=2, job_lease_seconds=1) as worker:
        path = submit(http, endless_job())
        running(http, path)
        # Its message comes again, and is dropped.
        wait_until(lambda: not backend.queue.length() and not redis.client.exists("gridroute:unacked"))
        assert stored(states, path).tries == {0: 1}
        with outage(redis):
            wait_until(lambda: "Waiting for storage" in worker.log_text())
        assert ended(http, submit(http, SMALL_JOB))["state"] == "done"
        assert http.delete(path).json()["state"] == "cancelled"
        both = [submit(http, endless_job()) for _ in range(2)]
        wait_until(
            lambda: worker.process.poll() is not None or all(stored(states, each).leases for each in both)
        )
        assert worker.process.poll() is None


def test_a_worker_whose_only_chunk_ends_during_an_outage_takes_work_again(http, redis, make_worker):
    job = endless_job()
    job["request"]["timeout_ms"] = 1500
    with make_worker() as worker:
        path = submit(http, job)
        wait_for(http, path, lambda job: job["state"] != "queued")
        with outage(redis):
            wait_until(lambda: "Waiting for storage" in worker.log_text())
        assert ended(http, submit(http, SMALL_JOB))["state"] == "done"
        assert ended(http, path)["error"]["code"] == "time-limit"


def test_a_chunk_delivered_again_while_it_runs_is_dropped_and_sigterm_hands_it_back(
    http, redis, states, make_worker
):
    queue = open_backend(Settings(redis_url=redis.url)).queue
    with make_worker(job_processes=2, job_lease_seconds=60) as worker:
        path = submit(http, endless_job())
        running(http, path)
        job = stored(states, path)
        for _ in range(5):
            queue.app.send_task(TASK, (job.job_id, "a copy"))
        assert ended(http, submit(http, SMALL_JOB))["state"] == "done"
        assert queue.length() == 0
        assert stored(states, path).tries == {0: 1}
        worker.process.terminate()
        assert worker.process.wait(60) == 0
    job = stored(states, path)
    assert (job.state, job.leases, job.tries) == ("queued", {}, {0: 0})
    assert queue.length() == 1


def test_a_chunk_that_kills_its_worker_every_time_fails_the_job(http, states, make_worker):
    with make_worker(job_tries=2) as worker:
        path = submit(http, endless_job())
        for tries in (1, 2):
            wait_until(lambda tries=tries: stored(states, path).tries.get(0) == tries)
            (child,) = children_of(worker.process.pid)
            os.kill(child, signal.SIGKILL)
        assert "its worker died each time" in ended(http, path)["error"]["detail"]


def test_a_job_whose_replica_died_before_queueing_it_still_runs(http, states, make_worker):
    job, parts = chunks.cut("batch", {"queries": [{}, {}]}, random_board(1))
    states.add(job, parts)
    with make_worker():
        assert ended(http, f"/v1/jobs/{job.job_id}")["state"] == "done"


def test_a_worker_without_redis_says_what_it_needs():
    ran = subprocess.run([BIN / "gridroute", "worker"], env=environment(), capture_output=True, text=True)
    assert ran.returncode == 2
    assert "GRIDROUTE_REDIS_URL" in ran.stderr


def test_redis_without_its_extra_says_what_to_install(monkeypatch):
    for module in ("celery_queue", "celery_app"):
        monkeypatch.delitem(sys.modules, f"gridroute.jobs.{module}")
    monkeypatch.setitem(sys.modules, "celery", None)
    with pytest.raises(SettingError, match=r"needs celery.*gridroute\[redis\]"):
        open_backend(Settings(redis_url=f"redis://127.0.0.1:{free_port()}"))
