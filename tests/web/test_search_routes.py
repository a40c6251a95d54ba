import json
import re

import pytest

from gridroute import operations
from gridroute.model.rules import PRESETS
from gridroute.search.solvers import SOLVERS
from tests.support.load import SMALL, SMALL_COST

BOARD = ["S...", ".#.#", "...G"]


@pytest.mark.parametrize("media_type", [None, "application/x-www-form-urlencoded", "text/plain"])
def test_a_body_is_json_under_the_types_that_clients_send_unasked(client, media_type):
    reply = client.post("/v1/solve", data=json.dumps(SMALL), content_type=media_type)
    assert (reply.status_code, reply.json["cost"]) == (200, SMALL_COST)


def test_no_route_is_an_answer(client):
    reply = client.post("/v1/solve", json={"board": [".#."]})
    assert (reply.status_code, reply.json["status"], reply.json["cost"]) == (200, "unreachable", None)


def test_the_same_request_gets_the_same_bytes(client):
    assert client.post("/v1/solve", json=SMALL).data == client.post("/v1/solve", json=SMALL).data


def test_timings_go_in_a_header(client):
    header = client.post("/v1/solve", json=SMALL).headers["Server-Timing"]
    spent = {name: float(ms) for name, ms in re.findall(r"(\w+);dur=([\d.]+)", header)}
    assert list(spent) == ["parse", "search", "total"]
    assert 0 < spent["parse"] + spent["search"] <= spent["total"] + 0.002


def test_every_extra_of_a_solve_fits_the_spec(client):
    extras = ["actions", "explored", "breakdown"]
    body = {
        "board": ["..#."],
        "preset": "wall-break-day-night",
        "rules": {"max_breaks": 1},
        "include": extras,
    }
    reply = client.post("/v1/solve", json=body).json
    assert [step["action"] for step in reply["actions"]].count("wait") == 1
    assert reply.keys() >= {*extras, "explored_truncated"}


def test_compare_shows_where_a_textbook_method_goes_wrong(client):
    body = {"board": ["00010", "01000", "00001", "00100", "10000"], "preset": "race-track"}
    reply = client.post("/v1/compare", json=body).json
    claims = {result["algorithm"]: result.get("claimed_cost") for result in reply["results"]}
    assert (reply["best_cost"], claims["straight-first-bfs"]) == (2300, 1800)


def test_verify_names_the_first_bad_point(client):
    reply = client.post("/v1/verify", json={"board": BOARD, "path": [[0, 0], [0, 1], [1, 1]]}).json
    assert (reply["valid"], reply["violation"]["index"], reply["best_cost"]) == (False, 2, 5)


def test_a_bad_query_fails_alone(client):
    body = {"board": BOARD, "queries": [{"goal": [9, 9]}, {"goal": [0, 3]}]}
    bad, good = client.post("/v1/batch", json=body).json["results"]
    assert (bad["error"]["code"], good["cost"]) == ("out-of-bounds", 3)


def test_a_matrix_has_null_for_a_blocked_source(client):
    body = {"board": BOARD, "sources": [[0, 0], [1, 1]], "targets": [[2, 0], [2, 3]]}
    reply = client.post("/v1/matrix", json=body).json
    assert (reply["costs"], reply["blocked_sources"]) == ([[2, 5], [None, None]], [1])


def test_a_field_stops_at_max_cost(client):
    reply = client.post("/v1/field", json={"board": ["...."], "max_cost": 2}).json
    assert (reply["costs"], reply["reachable"]) == ([[0, 1, 2, None]], 3)


def test_the_catalog_lists_every_solver(client):
    listed = client.get("/v1/algorithms").json["algorithms"]
    assert [each["name"] for each in listed] == list(SOLVERS)
    assert {each["name"] for each in listed if not each["exact"]} == {"cell-bfs", "straight-first-bfs"}


def test_a_listed_presets_rules_do_what_its_name_does(client):
    presets = client.get("/v1/presets").json["presets"]
    assert [each["name"] for each in presets] == list(PRESETS)
    for preset in presets:
        needed = dict.fromkeys(preset["needs"], 1)
        hill = {"board": BOARD, "heights": [[0, 1, 1, 0]] * 3}
        by_name = client.post("/v1/solve", json=hill | {"preset": preset["name"], "rules": needed})
        by_rules = client.post("/v1/solve", json=hill | {"rules": preset["rules"] | needed})
        assert (by_name.status_code, by_name.json) == (200, by_rules.json)


@pytest.mark.parametrize("path", ["/v2/solve", "/v1/solve/", "/v1//solve", "/docs/nothing.js", "/%ff"])
def test_an_unknown_path_is_a_problem(client, path):
    reply = client.get(path)
    assert (reply.status_code, reply.json["code"]) == (404, "not-found")


def test_a_wrong_method_is_told_the_right_ones(client):
    reply = client.get("/v1/solve")
    assert (reply.json["code"], reply.headers["Allow"]) == ("method-not-allowed", "OPTIONS, POST")


def test_a_refusal_points_at_the_field(client):
    reply = client.post("/v1/solve", json={**SMALL, "rules": {"turn_cots": 1}}).json
    assert (reply["code"], reply["errors"][0]["pointer"]) == ("invalid-request", "/rules/turn_cots")


def test_our_own_fault_gives_the_request_id_and_only_the_log_gets_the_trace(client, monkeypatch, capsys):
    monkeypatch.setattr(operations, "solve", lambda *_: 1 / 0)
    reply = client.post("/v1/solve", json=SMALL, headers={"X-Request-ID": "order-7"})
    assert (reply.status_code, reply.json["code"], reply.json["request_id"]) == (500, "internal", "order-7")
    assert "ZeroDivisionError" not in reply.text
    fault = json.loads(capsys.readouterr().out.splitlines()[0])
    assert fault["request_id"] == "order-7" and "ZeroDivisionError" in fault["exception"]


def test_the_service_is_alive_but_not_ready_without_storage(make_client, tmp_path):
    (tmp_path / "file").touch()
    client = make_client(data_dir=tmp_path / "file" / "data")
    assert client.get("/healthz").status_code == client.get("/metrics").status_code == 200
    reply = client.get("/readyz")
    assert (reply.json["code"], reply.headers["Retry-After"]) == ("storage-unavailable", "1")


@pytest.mark.parametrize("route", ["solve", "compare", "verify", "batch", "matrix", "field", "fleet", "jobs"])
@pytest.mark.parametrize("query", ["preset=race-track", "turn_cost=5&trace=1", "cell_values=weights"])
def test_a_field_in_the_query_is_refused_and_not_ignored(client, route, query):
    reply = client.post(f"/v1/{route}?{query}", json=SMALL)
    assert (reply.status_code, "not in the query" in reply.json["detail"]) == (422, True)


def test_a_gateways_own_query_option_is_refused_until_it_is_listed(make_client):
    assert make_client().post("/v1/solve?trace=1", json=SMALL).json["errors"][0]["pointer"] == "/trace"
    client = make_client(ignored_query_options="trace,format")
    assert client.post("/v1/solve?trace=1&trace=2", json=SMALL).json["cost"] == SMALL_COST
    assert client.post("/v1/render?trace=1&format=png", json=SMALL).mimetype == "image/png"


@pytest.mark.parametrize(
    ("path", "resource"), [("/v1/boards/" + "0" * 32, "board"), ("/v1/jobs/x", "job"), ("/v1/board", "path")]
)
def test_not_found_says_what_is_missing(client, path, resource):
    problem = client.get(path).json
    assert (problem["code"], problem["resource"], problem["title"]) == (
        "not-found",
        resource,
        f"No such {resource}",
    )
