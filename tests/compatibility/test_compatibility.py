"""What callers and stored data rely on from one release to the next. Add to these files; never change them.

Each line of a .jsonl file is a request to a server on a copy of data-v1, with what is promised of its reply.
A reply may have further fields. "<any>" asks only that the field is there, and {"<including>": [...]} that a
list has these items among others.
"""

import json
import re
import shutil
from pathlib import Path

import pytest

from gridroute.web.spec import spec_document
from tests.support.server import wait_until

HERE = Path(__file__).parent
# So that the stored jobs do not expire as the recording ages.
THOUSAND_YEARS = 1000 * 365 * 24 * 3600


def recorded(name):
    return [json.loads(line) for line in (HERE / name).read_text().splitlines()]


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


def test_every_route_has_a_recorded_success():
    successes = [case for case in recorded("requests.jsonl") if case["status"] < 300]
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
