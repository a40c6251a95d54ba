"""/v1/jobs."""

import pytest

from gridroute.jobs.runner import Runner
from tests.support.work import SMALL_JOB, submit

BOARD = {"board": ["..", "#."]}


def run(client, path):
    service = client.application.service
    runner = Runner(service.backend.jobs, service.settings, is_leaving=lambda: False)
    while claim := service.backend.jobs.claim(path.rpartition("/")[2], None, owner=1):
        runner.run(claim)
    return client.get(path).json


@pytest.mark.parametrize(
    ("kind", "fields", "total"),
    [
        ("solve", {}, 1),
        ("field", {}, 1),
        ("batch", {"queries": [{}, {"start": [1, 0]}, {}]}, 3),
        ("matrix", {"sources": [[0, 0], [1, 0]], "targets": [[1, 1]]}, 2),
    ],
)
def test_a_job_is_accepted_and_ends_with_the_direct_reply(client, kind, fields, total):
    accepted = client.post("/v1/jobs", json={"kind": kind, "request": BOARD | fields})
    job_id = accepted.json["job_id"]
    assert (accepted.status_code, accepted.location) == (202, f"/v1/jobs/{job_id}")
    assert accepted.json == {"job_id": job_id, "state": "queued", "progress": {"done": 0, "total": total}}
    assert run(client, accepted.location) == {
        "job_id": job_id,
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
    assert (
        client.get(f"/v1/jobs/{job_id}").status_code == client.delete(f"/v1/jobs/{job_id}").status_code == 404
    )


def test_too_many_open_jobs_answer_503_with_retry_after(make_client):
    client = make_client(max_open_jobs=1)
    submit(client, SMALL_JOB)
    reply = client.post("/v1/jobs", json=SMALL_JOB)
    assert (reply.status_code, reply.json["code"], "Retry-After" in reply.headers) == (
        503,
        "overloaded",
        True,
    )
