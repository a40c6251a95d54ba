"""/v1/jobs."""

import gzip
import json
import threading
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta
from unittest.mock import ANY

import pytest
from flask.testing import FlaskClient

from tests.support.work import SMALL_JOB, add_job, submit, work_on

BOARD = {"board": ["..", "#."]}
BATCH = {"kind": "batch", "request": {"board": "." * 9, "queries": [{"goal": [0, n]} for n in range(9)]}}


@pytest.fixture
def make_client(make_client, settings):
    """On each kind of storage in turn."""
    return lambda **others: make_client(redis_url=settings.redis_url or "", **others)


def run(client, path):
    service = client.application.service
    work_on(service.backend, service.settings, path.rpartition("/")[2])
    return client.get(path).json


def with_key(client, key, **body):
    return client.post("/v1/jobs", headers={"Idempotency-Key": key}, **body)


def listed(client, query=""):
    return [f"/v1/jobs/{job['job_id']}" for job in client.get(f"/v1/jobs{query}").json["jobs"]]


@pytest.mark.parametrize(
    ("kind", "fields", "total"),
    [
        ("solve", {}, 1),
        ("field", {}, 1),
        ("fleet", {"agents": [{"start": [0, 0], "goal": [1, 1]}], "improve_ms": 0}, 1),
        ("solve", {"avoid": [{"path": [[1, 1]] * 3, "stays": False}]}, 1),
        ("batch", {"queries": [{}, {"start": [1, 0]}, {}]}, 3),
        ("matrix", {"sources": [[0, 0], [1, 0]], "targets": [[1, 1]]}, 2),
        ("solve", {"resolution": 2, "goal": {"x": 1, "y": 1}, "snap": 2, "include": ["poses", "smooth"]}, 1),
    ],
)
def test_a_job_is_accepted_and_ends_with_the_direct_reply(client, kind, fields, total):
    accepted = client.post("/v1/jobs", json={"kind": kind, "request": BOARD | fields})
    job_id = accepted.json["job_id"]
    assert (accepted.status_code, accepted.location) == (202, f"/v1/jobs/{job_id}")
    common = {"job_id": job_id, "kind": kind, "created_at": accepted.json["created_at"]}
    unstarted = {"state": "queued", "started_at": None, "ended_at": None}
    assert accepted.json == common | unstarted | {"progress": {"done": 0, "total": total}}
    assert run(client, accepted.location) == common | {
        "started_at": ANY,
        "ended_at": ANY,
        "state": "done",
        "progress": {"done": total, "total": total},
        "result": client.post(f"/v1/{kind}", json=BOARD | fields).json,
    }


@pytest.mark.parametrize(
    ("kind", "request_body", "code", "pointer"),
    [
        ("render", BOARD, "invalid-request", "/kind"),
        ("solve", None, "invalid-request", "/request"),
        ("solve", [], "invalid-request", "/request"),
        ("solve", BOARD | {"gaol": [0, 0]}, "invalid-request", "/request/gaol"),
        ("solve", {"board": [[0, 2]]}, "invalid-board", "/request/board/0/1"),
        ("solve", BOARD | {"start": [1, 0]}, "start-blocked", "/request/start"),
        ("solve", BOARD | {"algorithm": "cell-bfs"}, "unsupported", "/request/algorithm"),
        ("batch", BOARD, "invalid-request", "/request/queries"),
        (
            "matrix",
            BOARD | {"sources": [[0, 0], [9, 9]], "targets": [[0, 0]]},
            "out-of-bounds",
            "/request/sources/1",
        ),
    ],
)
def test_a_bad_request_is_refused_and_makes_no_job(client, kind, request_body, code, pointer):
    problem = client.post("/v1/jobs", json={"kind": kind, "request": request_body}).json
    assert (problem["code"], problem["errors"][0]["pointer"]) == (code, pointer)
    assert not any(client.application.service.backend.job_counts().values())


@pytest.mark.parametrize(
    ("fields", "status"),
    [
        ({"queries": [{}] * 3, "timeout_ms": 3_600_000}, 202),
        ({"queries": [{}] * 4}, 413),
        ({"queries": [], "timeout_ms": 3_600_001}, 422),
    ],
)
def test_a_job_has_limits_of_its_own(make_client, fields, status):
    client = make_client(max_queries=1, max_job_queries=3)
    assert client.post("/v1/jobs", json={"kind": "batch", "request": BOARD | fields}).status_code == status


def test_a_failed_job_shows_its_error(client):
    request = BOARD | {"rules": {"step_cost": 2**53}}
    job = run(client, submit(client, {"kind": "solve", "request": request}))
    assert (job["state"], job["error"]["code"], "result" in job) == ("failed", "cost-overflow", False)


def test_a_cancelled_job_stays_cancelled(client):
    path = submit(client, SMALL_JOB)
    states = [
        client.delete(path).json["state"],
        client.delete(path).json["state"],
        run(client, path)["state"],
    ]
    assert states == ["cancelled"] * 3


@pytest.mark.parametrize("job_id", ["0" * 32, "nonsense"])
def test_an_unknown_job_is_not_found(client, job_id):
    path = f"/v1/jobs/{job_id}"
    for reply in (
        client.get(path),
        client.get(f"{path}?wait=9"),
        client.delete(path),
        client.delete(f"{path}?forget=true"),
    ):
        assert (reply.status_code, reply.json["detail"][:6]) == (404, "No job")


def test_too_many_open_jobs_answer_503_with_retry_after(make_client):
    client = make_client(max_open_jobs=1)
    submit(client, SMALL_JOB)
    reply = client.post("/v1/jobs", json=SMALL_JOB)
    assert (reply.status_code, reply.json["code"], "Retry-After" in reply.headers) == (
        503,
        "overloaded",
        True,
    )


def test_a_job_keeps_the_warnings_about_its_inline_board(client):
    body = {"kind": "solve", "request": {"board": "0,1,2\n0,1,0\n0,0,0"}}
    warnings = client.post("/v1/solve", json=body["request"]).json["warnings"]
    first, again = (with_key(client, "key", json=body) for _ in range(2))
    assert (
        first.json["warnings"]
        == again.json["warnings"]
        == run(client, first.location)["warnings"]
        == warnings
    )


def test_the_times_are_rfc_3339_and_in_order(client):
    before = datetime.now(UTC)
    job = run(client, submit(client, SMALL_JOB))
    times = [datetime.fromisoformat(job[name]) for name in ("created_at", "started_at", "ended_at")]
    assert before - timedelta(milliseconds=1) <= times[0] < times[1] < times[2] <= datetime.now(UTC)


def test_the_same_key_and_body_give_the_same_job_through_any_server(client, make_client):
    board_id = client.post("/v1/boards", data="S.G").json["board_id"]
    body = {"kind": "solve", "request": {"board_id": board_id, "preset": "race-track"}}
    first = with_key(client, "order 1", json=body)
    run(client, first.location)
    client.delete(f"/v1/boards/{board_id}")
    again = with_key(make_client(), "order 1", data=json.dumps(body, indent=2))
    reordered = with_key(client, "order 1", data=json.dumps(dict(reversed(body.items()))))
    for reply in (again, reordered):
        assert (reply.status_code, reply.location, reply.json["state"]) == (202, first.location, "done")
    assert listed(client) == [first.location]


def test_a_key_names_one_body_until_its_job_is_forgotten(client):
    first = with_key(client, "key", json=SMALL_JOB)
    clash = with_key(client, "key", json=BATCH)
    assert (clash.status_code, clash.json["code"]) == (422, "invalid-request")
    assert first.json["job_id"] in clash.json["detail"]
    assert with_key(client, "Key", json=SMALL_JOB).location != first.location
    client.delete(f"{first.location}?forget=true")
    assert with_key(client, "key", json=BATCH).status_code == 202


def test_a_refused_request_does_not_use_up_its_key_and_a_retry_needs_no_room(make_client):
    client = make_client(max_open_jobs=1)
    assert with_key(client, "key", json={"kind": "batch", "request": BOARD}).status_code == 422
    assert [with_key(client, "key", json=SMALL_JOB).status_code for _ in range(2)] == [202, 202]


@pytest.mark.parametrize(
    ("key", "status"), [("k" * 255, 202), ("k" * 256, 422), ("", 422), ('""', 422), ("cl\xe9", 422)]
)
def test_a_key_is_short_and_printable(client, key, status):
    assert with_key(client, key, json=SMALL_JOB).status_code == status


@pytest.mark.parametrize(
    ("bare", "quoted"),
    [("order 1", '"order 1"'), ('a"b\\', r'"a\"b\\"'), ("k" * 255, f'"{"k" * 255}"')],
    ids=len,
)
def test_a_quoted_key_is_the_same_key(client, bare, quoted):
    first, second = (with_key(client, key, json=SMALL_JOB) for key in (quoted, bare))
    assert (first.status_code, first.location) == (202, second.location)


def test_a_key_that_an_earlier_release_stored_with_its_quotes_still_finds_its_job(client):
    job_id = add_job(client.application.service.backend, **SMALL_JOB, key='"order 1"')
    assert with_key(client, '"order 1"', json=SMALL_JOB).json["job_id"] == job_id


def test_jobs_are_listed_newest_first_by_state_and_without_results(client):
    done, cancelled, queued = (submit(client, SMALL_JOB) for _ in range(3))
    client.delete(cancelled)
    job = run(client, done)
    del job["result"]
    assert listed(client) == [queued, cancelled, done]
    assert client.get("/v1/jobs?state=done").json == {"jobs": [job], "next": None}
    assert listed(client, f"?after={queued.rpartition('/')[2]}") == [cancelled, done]


def test_following_next_gives_each_job_once_though_jobs_come_and_go(client):
    paths, seen, following = (
        [submit(client, SMALL_JOB) for _ in range(6)],
        [],
        "/v1/jobs?state=queued&limit=2",
    )
    client.delete(paths.pop(0))
    while following:
        page = client.get(following).json
        seen += [f"/v1/jobs/{job['job_id']}" for job in page["jobs"]]
        assert client.delete(f"{seen[-1]}?forget=true").status_code == 204
        submit(client, SMALL_JOB)
        following = page["next"]
    assert seen == paths[::-1]


def test_a_result_is_read_a_slice_at_a_time(client):
    path = submit(client, BATCH)
    assert client.get(f"{path}?limit=4").json["state"] == "queued"
    run(client, path)
    slices, following = [], f"{path}?offset=1&limit=4"
    while following:
        job = client.get(following).json
        slices.append([result["cost"] for result in job["result"]["results"]])
        following = job["next"]
    assert slices == [[1, 2, 3, 4], [5, 6, 7, 8]]
    assert client.get(f"{path}?offset=9").json["result"] == {"results": []}


@pytest.mark.parametrize(
    ("method", "query"),
    [
        *[
            ("GET", f"/{{id}}?{option}")
            for option in ("wait=31", "wait=-1", "wait=nan", "wait=soon", "wiat=1")
        ],
        *[("GET", f"/{{id}}?{option}") for option in ("offset=-1", "limit=0", "limit=1", "offset=0")],
        *[("GET", f"?{option}") for option in ("state=finished", "limit=1001", "after=x", "offset=1")],
        ("DELETE", "/{id}?forget=perhaps"),
    ],
)
def test_a_bad_option_is_refused_and_so_is_a_slice_of_a_solve(client, method, query):
    path = submit(client, SMALL_JOB)
    problem = client.open("/v1/jobs" + query.format(id=path.rpartition("/")[2]), method=method).json
    assert problem["code"] == "invalid-request"
    assert problem["errors"][0]["pointer"] == "/" + query.partition("?")[2].partition("=")[0]
    assert client.get(path).json["state"] == "queued"


def test_forgetting_a_job_makes_room_for_the_next(make_client):
    client = make_client(max_job_store_bytes=1000)
    path = submit(client, SMALL_JOB)
    assert run(client, path)["state"] == client.delete(f"{path}?forget=false").json["state"] == "done"
    assert "forget=true" in client.post("/v1/jobs", json=SMALL_JOB).json["detail"]
    assert client.delete(f"{path}?forget=true").status_code == 204
    assert client.get(path).status_code == 404
    submit(client, SMALL_JOB)


def test_a_large_result_is_streamed_and_compressed(client):
    request = {"board": ["." * 400] * 400}
    path = submit(client, {"kind": "field", "request": request})
    assert run(client, path)["result"] == client.post("/v1/field", json=request).json
    plain = FlaskClient(client.application)
    reply = plain.get(path, headers={"Accept-Encoding": "gzip"})
    assert (reply.content_length, gzip.decompress(reply.data)) == (None, plain.get(path).data)


def test_waiting_ends_with_the_time_or_with_the_job_and_a_caller_with_no_place_is_told_when_to_return(
    make_client, monkeypatch
):
    client = make_client(max_waiters=1)
    path, is_waiting = submit(client, SMALL_JOB), threading.Event()
    timed_out = client.get(f"{path}?wait=0.05")
    assert (timed_out.json["state"], timed_out.retry_after) == ("queued", None)
    monkeypatch.setattr("gridroute.web.routes.jobs.check_caller", lambda _: is_waiting.set())
    with ThreadPoolExecutor(1) as pool:
        waiter = pool.submit(client.application.test_client().get, f"{path}?wait=30")
        assert is_waiting.wait(60)
        turned_away = client.get(f"{path}?wait=30")
        assert (turned_away.json["state"], turned_away.headers["Retry-After"]) == ("queued", "1")
        assert run(client, path) == waiter.result().json
