"""The reference files: one for each way in which a real file was misread. A warning earns no credit."""

import io
import json

import pytest

from tests.support.needs import shared


def outcome_of(client, folder, case):
    options = {
        name: value if isinstance(value, str) else json.dumps(value)
        for name, value in case["options"].items()
    }
    parts = [(io.BytesIO((folder / name).read_bytes()), name) for name in case["files"]]
    stored = client.post("/v1/boards", query_string=options, data={"file": parts}).json
    if "board_id" not in stored:
        return stored
    return client.post("/v1/solve", json={"board_id": stored["board_id"], **case["request"]}).json | stored


def is_right(outcome, right):
    if "names" in right:
        return outcome.get("code") == right["code"] and right["names"] in outcome["detail"]
    return "warns" not in right and {name: outcome.get(name, ...) for name in right} == pytest.approx(right)


@pytest.mark.parametrize("cases", ["cases/files", "cases/next/files"])
def test_each_is_read_rightly_or_refused(client, cases):
    paths, wrong = sorted(shared(cases).glob("*/case.json")), {}
    for path in paths:
        case = json.loads(path.read_text())
        outcome = outcome_of(client, path.parent, case)
        if not any(is_right(outcome, right) for right in case["right"]):
            wrong[path.parent.name] = outcome
    assert paths
    assert wrong == {}
