import json
import re

import pytest

from tests.support.load import SMALL, metric, raw_exchange
from tests.support.server import Server


def test_a_request_leaves_one_log_line(client, capsys):
    reply = client.post("/v1/solve", json=SMALL)
    (line,) = map(json.loads, capsys.readouterr().out.splitlines())
    assert line["request_id"] == reply.headers["X-Request-ID"]
    assert (line["method"], line["route"], line["status"]) == ("POST", "/v1/solve", 200)
    assert line["explored_states"] == reply.json["explored_states"]


@pytest.mark.parametrize("offered", ["a", "Root=1-abc;x", "a" * 128])
def test_a_callers_request_id_is_passed_on(client, offered):
    assert client.get("/nothing", headers={"X-Request-ID": offered}).headers["X-Request-ID"] == offered


@pytest.mark.parametrize("offered", ["", "a" * 129, "two words", "é", "\x1b[0m"])
def test_an_unusable_request_id_is_replaced(client, offered):
    given = client.get("/healthz", headers={"X-Request-ID": offered}).headers["X-Request-ID"]
    assert re.fullmatch("[0-9a-f]{32}", given)


def test_a_real_log_is_all_json_and_holds_no_key_and_no_board():
    with Server(api_keys="right-secret", ignored_query_options="key") as server:
        for key in ("right-secret", "wrong-secret"):
            headers = {"Authorization": f"Bearer {key}"}
            server.http.post(f"/v1/solve?key={key}", json={"board": [["board-secret"]]}, headers=headers)
        raw_exchange(server, b"GET / HTTP/1.1\r\nAuthorization Bearer right-secret\r\n\r\n")
        server.stop()
        lines = server.log_lines()
        assert "secret" not in server.log_text()
    assert [line["code"] for line in lines if line.get("code")] == [
        "invalid-board",
        "unauthorized",
        "malformed-json",
    ]


def test_metrics_count_requests_latency_and_states(client):
    solved = [client.post("/v1/solve", json=SMALL).json for _ in range(3)]
    client.post("/v1/solve", data="{")
    text = client.get("/metrics").text
    assert metric(text, "gridroute_requests_total", route="/v1/solve", code="200") == 3
    assert metric(text, "gridroute_requests_total", code="400", error="malformed-json") == 1
    assert metric(text, "gridroute_request_duration_seconds_count", route="/v1/solve") == 4
    assert metric(text, "gridroute_request_duration_seconds_sum", route="/v1/solve") > 0
    explored = metric(text, "gridroute_explored_states_total", algorithm=solved[0]["algorithm"])
    assert explored == sum(each["explored_states"] for each in solved) > 0


def test_metrics_count_jobs(client):
    client.post("/v1/jobs", json={"kind": "solve", "request": SMALL})
    assert metric(client.get("/metrics").text, "gridroute_jobs", state="queued") == 1


def test_what_a_caller_types_never_becomes_a_label(client):
    client.get("/v1/boards/typed")
    client.open("/typed", method="TYPED")
    text = client.get("/metrics").text
    assert "typed" not in text.lower()
    assert metric(text, "gridroute_requests_total", route="/v1/boards/{board_id}", code="404") == 1
    assert metric(text, "gridroute_requests_total", route="unmatched") == 1
