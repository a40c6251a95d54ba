"""A deadline, or a caller's going, stops every stage.

Nothing is timed. Each input has a fault at its very end, which only a stage that ran on would find.
"""

import io
import math
from itertools import chain, repeat

import numpy as np
import orjson
import pytest
from PIL import Image

from gridroute import render
from gridroute.formats import inline, json_text
from gridroute.model import board, budget
from gridroute.operations import context
from gridroute.runtime.memory import Share
from gridroute.schemas import fields
from gridroute.web.routes import boards
from tests.support.bursts import packed_tiled_map, sent
from tests.support.load import endless, server_metric
from tests.support.server import Server, wait_until

SIDE = 1500


def picture_cut_short():
    file = io.BytesIO()
    Image.fromarray(np.random.default_rng(1).integers(0, 256, (SIDE, SIDE), np.uint8)).save(file, "JPEG")
    return file.getvalue()[:-5000]


def table():
    return "\n".join([",".join(["1.5", "2"] * 400)] * 800) + "?"


def dumps(**body):
    return orjson.dumps(body)


def level_with_a_broken_last_layer():
    level = orjson.loads(packed_tiled_map(SIDE))
    level["layers"].append(level["layers"][0] | {"data": "AAAA"})
    return orjson.dumps(level)


JSON, LISTS = (json_text, "parse_in_pieces"), (fields, "read_each")
INLINE, UPLOAD = (inline, "_read_value"), (boards, "read_new_board")
EDIT = {"cell": [0, 0], "to": "open"}
# The stage, the route, the body, and the refusal that comes if there is time.
SPOILT = {
    "JSON": (JSON, "solve", lambda: dumps(board=[[0] * SIDE] * SIDE)[:-1] + b",}", "malformed-json"),
    "a path": (
        LISTS,
        "verify",
        lambda: dumps(board=["."], path=[[0, 0]] * 50_000 + [[0]]),
        "invalid-request",
    ),
    "many short paths": (
        (context, "load"),
        "solve",
        lambda: dumps(board=[".."], avoid=[{"path": [[0, 1]] * 500}] * 100 + [{}]),
        "invalid-request",
    ),
    "edits": (LISTS, "solve", lambda: dumps(board=["."], edits=[EDIT] * 50_000 + [{}]), "invalid-request"),
    "nested numbers": (
        INLINE,
        "solve",
        lambda: dumps(board=[[0] * SIDE] * SIDE + [[7] * SIDE]),
        "invalid-board",
    ),
    "an inline table": (
        INLINE,
        "field",
        lambda: dumps(board=table(), cell_values="weights"),
        "invalid-board",
    ),
    "an uploaded table": (UPLOAD, "boards?cell_values=weights", table, "invalid-board"),
    "an uploaded picture": (UPLOAD, "boards", picture_cut_short, "invalid-board"),
    "an uploaded level": (UPLOAD, "boards", level_with_a_broken_last_layer, "invalid-board"),
}


@pytest.fixture
def expire_within(monkeypatch):
    """The deadline passes at the fourth look at the clock after this function has been entered."""

    def arrange(module, name):
        stage = getattr(module, name)

        def entered(*arguments):
            times = chain([0, 0, 0], repeat(math.inf))
            monkeypatch.setattr(budget, "monotonic", lambda: next(times))
            return stage(*arguments)

        monkeypatch.setattr(module, name, entered)

    return arrange


@pytest.mark.parametrize("name", SPOILT)
def test_reading_stops_at_the_deadline(client, expire_within, name):
    stage, route, make_body, refusal = SPOILT[name]
    body = make_body()
    assert client.post(f"/v1/{route}", data=body).json["code"] == refusal
    expire_within(*stage)
    assert client.post(f"/v1/{route}", data=body).json["code"] == "time-limit"


def test_editing_stops_at_the_deadline(client, expire_within):
    expire_within(board, "edited_grid")
    body = {"board": [".."], "edits": [{"rect": [[0, 0], [0, 1]], "to": "wall"}] * 10}
    assert client.post("/v1/solve", json=body).json["code"] == "time-limit"


def test_drawing_stops_at_the_deadline(client, expire_within):
    expire_within(render, "draw")
    assert (
        client.post("/v1/render?format=png", json={"board": ["." * 200] * 200}).json["code"] == "time-limit"
    )


def test_timeout_ms_binds_before_the_body_is_parsed_and_on_an_upload(client):
    unfinished = dumps(board=[[0] * SIDE] * SIDE, timeout_ms=1)[:-1] + b",}"
    assert client.post("/v1/solve", data=unfinished).json["code"] == "time-limit"
    assert (
        client.post("/v1/boards?cell_values=weights&timeout_ms=1", data=table()).json["code"] == "time-limit"
    )


def test_an_upload_may_not_ask_for_more_time_than_any_request(make_client):
    problem = make_client(max_timeout_ms=5000).post("/v1/boards?timeout_ms=5001", data="..").json
    assert problem["code"] == "invalid-request" and "GRIDROUTE_MAX_TIMEOUT_MS" in problem["detail"]


def test_a_wait_for_memory_ends_at_the_deadline(make_client):
    client = make_client(memory_budget_bytes=512 << 20, max_queue_ms=600_000)
    Share(client.application.service.admission.memory).take(500 << 20)
    problem = client.post("/v1/render?format=png", json={"board": ["." * 480] * 480, "timeout_ms": 2000}).json
    assert problem["code"] == "overloaded" and "deadline" in problem["detail"]


def test_work_and_waiting_stop_when_their_callers_go():
    hour = 3_600_000
    slow = endless(hour)
    batch = {name: slow[name] for name in ("board", "rules", "timeout_ms")}
    batch |= {"algorithm": "dijkstra", "path_format": "none", "queries": [{}] * 10_000}
    with Server(max_searches=1, max_queue_ms=600_000, max_timeout_ms=hour) as server:
        with sent(server, "/v1/batch", orjson.dumps(batch)), sent(server, "/v1/matrix", orjson.dumps(slow)):
            wait_until(lambda: server_metric(server, "gridroute_queue_depth"))
        wait_until(lambda: server_metric(server, "gridroute_requests_total", code="499") == 2)
        assert server_metric(server, "gridroute_searches_running") == 0
        wait_until(lambda: [line.get("code") for line in server.log_lines()].count("caller-gone") == 2)
