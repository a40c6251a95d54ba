"""What callers and stored data rely on from one release to the next. Add to these files; never change them.

Each line of requests.jsonl and unfinished-jobs.jsonl is a request to a server on a copy of data-v1, with what
is promised of its reply. Those of stored-jobs.jsonl are to one on data-v2, or on a Redis that has run the
commands in redis-v1.jsonl or redis-v2.jsonl. Those of boards-v2.jsonl are to one on data-boards-v2, whose
boards have exits and terrain, and those of boards-v3.jsonl to one on data-boards-v3, whose boards have a crs
or a judge's K. Each was written by the release of its format.
data-v3 and redis-v3.jsonl hold the boards and jobs of two owners.

A reply may have further fields. "<any>" asks only that the field is there, and {"<including>": [...]} that a
list has these items among others.
"""

import base64
import io
import json
import re
import shutil
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

import numpy as np
import pytest

from gridroute.store.sqlite_database import FILE_NAME, Database
from gridroute.store.sqlite_tables import DATABASE_FORMAT
from gridroute.web.spec import spec_document
from tests.support.cluster import Redis, Worker
from tests.support.server import wait_until
from tests.support.work import SMALL_JOB

HERE = Path(__file__).parent
# So that the stored jobs do not expire as the recording ages.
THOUSAND_YEARS = 1000 * 365 * 24 * 3600

# What CHANGELOG.md says was changed on purpose: by a request's name, the new fields of its reply.
CHANGED_IN_2_0 = {"a round robot in metres": {"cost": 10.0}}


def recorded(name):
    cases = [json.loads(line) for line in (HERE / name).read_text().splitlines()]
    for case in cases:
        if isinstance(case, dict) and case.get("name") in CHANGED_IN_2_0:
            case["reply"] |= CHANGED_IN_2_0[case["name"]]
    return cases


def keeps(promise, value):
    if promise == "<any>":
        return True
    if isinstance(promise, dict) and "<including>" in promise:
        return all(any(keeps(wanted, item) for item in value) for wanted in promise["<including>"])
    if type(promise) is not type(value):
        return False
    if isinstance(promise, dict):
        return all(name in value and keeps(promise[name], value[name]) for name in promise)
    if isinstance(promise, list):
        return len(promise) == len(value) and all(map(keeps, promise, value))
    return value == (pytest.approx(promise, rel=1e-9) if isinstance(promise, float) else promise)


@pytest.fixture
def old_client(make_client, tmp_path):
    data_dir = shutil.copytree(HERE / "data-v1", tmp_path / "old")
    return make_client(data_dir=data_dir, job_keep_seconds=THOUSAND_YEARS)


def replay(client, case):
    body = json.dumps(case["json"]) if "json" in case else case.get("text")
    reply = client.open(case["path"], method=case["method"], data=body)
    assert (reply.status_code, reply.mimetype or None) == (case["status"], case.get("type"))
    assert keeps(case.get("reply", "<any>"), reply.json), reply.text


@pytest.mark.parametrize("case", recorded("requests.jsonl"), ids=lambda case: case["name"])
def test_a_recorded_request_is_answered_as_promised(old_client, case):
    replay(old_client, case)


def test_jobs_that_an_earlier_release_left_unfinished_are_finished(old_client):
    backend = old_client.application.service.backend
    backend.start_jobs()
    try:
        for case in recorded("unfinished-jobs.jsonl"):
            wait_until(
                lambda case=case: old_client.get(case["path"]).json["state"] not in ("queued", "running"), 300
            )
            replay(old_client, case)
    finally:
        backend.stop_jobs()


def test_boards_with_exits_and_terrain_open_whole_and_keep_their_ids(make_client, tmp_path):
    data_dir = shutil.copytree(HERE / "data-boards-v2", tmp_path / "old")
    client = make_client(data_dir=data_dir, job_keep_seconds=THOUSAND_YEARS, job_processes=1)
    backend = client.application.service.backend
    backend.start_jobs()
    try:
        wait_until(lambda: backend.job_counts()["done"] == 1, 300)
        for case in recorded("boards-v2.jsonl"):
            replay(client, case)
    finally:
        backend.stop_jobs()


def test_boards_with_a_crs_or_a_judges_k_open_whole_and_keep_their_ids(make_client, tmp_path):
    client = make_client(data_dir=shutil.copytree(HERE / "data-boards-v3", tmp_path / "old"))
    for case in recorded("boards-v3.jsonl"):
        replay(client, case)


def test_a_distorted_board_with_heights_and_a_jobs_file_open_whole(make_client, tmp_path):
    data_dir = shutil.copytree(HERE / "data-jobs-v3", tmp_path / "old")
    client = make_client(data_dir=data_dir, job_keep_seconds=THOUSAND_YEARS)
    for case in recorded("jobs-v3.jsonl"):
        replay(client, case)
    (job,), (board,) = client.get("/v1/jobs").json["jobs"], client.get("/v1/boards").json["boards"]
    assert client.post("/v1/boards", json={"base": board["board_id"]}).json["board_id"] == board["board_id"]
    field = client.post("/v1/field", json={"board_id": board["board_id"], "preset": "hiking"}).json["costs"]
    file = client.get(client.get(f"/v1/jobs/{job['job_id']}").json["result"]["href"]).data
    np.testing.assert_allclose(np.load(io.BytesIO(file)), np.array(field, float))


def restore(redis, name):
    for command in recorded(name):
        words = [word if isinstance(word, str) else base64.b64decode(word["base64"]) for word in command]
        redis.client.execute_command(*words)


@contextmanager
def restored(stored, tmp_path):
    """Gives the setting that leads to a copy of this folder, or to a Redis that has run these commands."""
    if stored.startswith("redis"):
        with Redis(tmp_path / "redis") as redis:
            restore(redis, stored)
            yield {"redis_url": redis.url}
    else:
        yield {"data_dir": shutil.copytree(HERE / stored, tmp_path / "old")}


@pytest.mark.parametrize("stored", ["data-v2", "redis-v1.jsonl", "redis-v2.jsonl"])
def test_jobs_in_each_stored_format_are_listed_finished_read_and_forgotten(make_client, tmp_path, stored):
    paths = [f"/v1/jobs/{digit * 32}" for digit in "9abcdef"]  # the newest first
    given = {"job_keep_seconds": THOUSAND_YEARS, "job_lease_seconds": 1, "job_processes": 1}
    with restored(stored, tmp_path) as storage, ExitStack() as stack:
        client = make_client(**storage, **given)
        listed = client.get("/v1/jobs?limit=3").json
        jobs = listed["jobs"] + client.get(listed["next"].replace("limit=3", "limit=9")).json["jobs"]
        assert [f"/v1/jobs/{job['job_id']}" for job in jobs] == paths
        backend = client.application.service.backend
        if "v2" in stored:
            assert backend.jobs.find("order 1").job_id == "f" * 32
        if stored.startswith("redis"):
            stack.enter_context(Worker(tmp_path / "worker", **storage, **given))
        backend.start_jobs()
        stack.callback(backend.stop_jobs)
        wait_until(lambda: backend.job_counts()["done"] == 5, 300)
        for case in recorded("stored-jobs.jsonl"):
            replay(client, case)
        assert [client.delete(f"{path}?forget=true").status_code for path in paths] == [204] * 7
        assert backend.jobs.store.used_bytes() == 0


@pytest.mark.parametrize(
    "stored", ["data-v1", "data-v2", "data-boards-v2", "redis-v1.jsonl", "redis-v2.jsonl"]
)
def test_what_was_stored_before_owners_belongs_to_default_and_to_nobody_else(make_client, tmp_path, stored):
    given = {"job_keep_seconds": THOUSAND_YEARS, "api_keys": "default:old,ann:new"}
    with ExitStack() as stack:
        if stored.startswith("redis"):
            redis = stack.enter_context(Redis(tmp_path / "redis"))
            restore(redis, stored)
            given["redis_url"] = redis.url
            ids = {
                name: [key.decode()[-32:] for key in redis.client.keys(f"gridroute:{name}:*")]
                for name in ("board", "job")
            }
        else:
            given["data_dir"] = shutil.copytree(HERE / stored, tmp_path / "old")
            with closing(sqlite3.connect(given["data_dir"] / FILE_NAME)) as connection:
                ids = {
                    name: [row[0] for row in connection.execute(f"SELECT id FROM {name}s")]
                    for name in ("board", "job")
                }
        assert ids["job"]
        client = make_client(**given)
        default, ann = ({"Authorization": f"Bearer {key}"} for key in ("old", "new"))
        # Before the first listing, which is when Redis places the jobs of format 1.
        anns = {"board": [], "job": [client.post("/v1/jobs", json=SMALL_JOB, headers=ann).json["job_id"]]}
        for name, old_ids in ids.items():
            for headers, expected in ((ann, anns[name]), (default, old_ids)):
                listed = client.get(f"/v1/{name}s", headers=headers).json[f"{name}s"]
                assert sorted(each[f"{name}_id"] for each in listed) == sorted(expected)
            for path in (f"/v1/{name}s/{each}" for each in old_ids):
                assert client.delete(path, headers=ann).status_code == 404
                assert client.get(path, headers=ann).status_code == 404
                assert client.get(path, headers=default).status_code == 200


@pytest.mark.parametrize("stored", ["data-v3", "redis-v3.jsonl"])
def test_what_owners_stored_stays_their_own(make_client, tmp_path, stored):
    with restored(stored, tmp_path) as storage:
        client = make_client(job_keep_seconds=THOUSAND_YEARS, api_keys="default:default,ann:ann", **storage)
        for owner, costs, states in (("default", [2], ["done"]), ("ann", [2, 3], ["queued", "done"])):
            client.environ_base["HTTP_AUTHORIZATION"] = f"Bearer {owner}"
            bodies = [{"board_id": each["board_id"]} for each in client.get("/v1/boards").json["boards"]]
            assert sorted(client.post("/v1/solve", json=body).json["cost"] for body in bodies) == costs
            jobs = client.get("/v1/jobs").json["jobs"]
            assert [job["state"] for job in jobs] == states
            again = client.post("/v1/jobs", json=SMALL_JOB, headers={"Idempotency-Key": "order 1"})
            assert again.json["job_id"] == jobs[-1]["job_id"]
            assert client.get(again.location).json["result"]["cost"] == 900


def test_a_job_whose_message_an_earlier_release_sent_is_run(make_client, tmp_path, monkeypatch):
    monkeypatch.setattr("gridroute.jobs.celery_queue.TASK", "gridroute.run_chunk")
    with Redis(tmp_path / "redis") as redis:
        client = make_client(redis_url=redis.url)
        path = client.post("/v1/jobs", json=SMALL_JOB).location
        with Worker(tmp_path / "worker", redis_url=redis.url, job_lease_seconds=1, job_processes=1):
            wait_until(lambda: client.get(path).json["state"] == "done")


def test_a_folder_of_format_1_keeps_every_row_when_many_processes_migrate_it_at_once(tmp_path):
    def rows(folder):
        with closing(sqlite3.connect(folder / FILE_NAME)) as connection:
            tables = ["* FROM usage", "* FROM boards", "* FROM job_parts", "id, state, record FROM jobs"]
            return [sorted(connection.execute(f"SELECT {table}")) for table in tables]

    old, new = (shutil.copytree(HERE / "data-v1", tmp_path / name) for name in ("old", "new"))
    with ThreadPoolExecutor(8) as pool:
        versions = pool.map(lambda _: Database(new).read_value("PRAGMA user_version"), range(8))
    assert set(versions) == {DATABASE_FORMAT}
    assert rows(new) == rows(old)


def test_every_route_has_a_recorded_success():
    successes = [
        case for case in recorded("requests.jsonl") + recorded("jobs-v3.jsonl") if case["status"] < 300
    ]
    covered = {
        (case["method"].lower(), re.sub(r"[0-9a-f]{32}", "{}", case["path"].partition("?")[0]))
        for case in successes
    }
    routes = {
        (method, re.sub(r"\{\w+\}", "{}", path))
        for path, operations in spec_document()["paths"].items()
        for method in operations.keys() - {"parameters"}
    }
    assert routes - covered == set()


@pytest.mark.parametrize(
    ("promise", "value"),
    [
        ({"cost": 900}, {"cost": 901}),
        ({"cost": 900}, {"cost": 900.0}),
        ({"path": "<any>"}, {}),
        ([1], [1, 2]),
        ({"<including>": [1, 3]}, [1, 2]),
    ],
)
def test_a_broken_promise_is_noticed(promise, value):
    assert not keeps(promise, value)
