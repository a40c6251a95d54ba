"""The K of a judge's first line, however the board arrives."""

import pickle

import pytest

import gridroute

TEXT = "1 4 1\n0010\n"


@pytest.fixture(params=["inline", "lines", "stored", "edited copy"])
def board(request, client):
    stored = client.post("/v1/boards", data=TEXT).json["board_id"]
    copy = client.post("/v1/boards", json={"base": stored, "edits": [{"cell": [0, 0], "to": "open"}]})
    return {
        "inline": {"board": TEXT},
        "lines": {"board": TEXT.splitlines()},
        "stored": {"board_id": stored},
        "edited copy": {"board_id": copy.json["board_id"]},
    }[request.param]


@pytest.mark.parametrize(
    ("fields", "cost"),
    [
        ({"preset": "wall-break"}, 4),
        ({"preset": "wall-break-day-night"}, 5),
        ({"preset": "wall-break", "rules": {"max_breaks": 0}}, None),
        ({"preset": "race-track"}, None),
        ({}, None),
    ],
)
def test_only_a_wall_break_preset_applies_it(client, board, fields, cost):
    reply = client.post("/v1/solve", json=board | fields).json
    assert (reply["cost"], "warnings" in reply) == (cost, False)
    assert client.post("/v1/batch", json=board | {"queries": [fields]}).json["results"][0]["cost"] == cost


def test_a_stored_board_keeps_it(client):
    ids = [client.post("/v1/boards", data=f"1 4 {k}\n0010").json["board_id"] for k in ("", 0, 1)]
    assert [client.get(f"/v1/boards/{each}").json.get("max_breaks") for each in ids] == [None, 0, 1]


def test_python_applies_it():
    board = gridroute.Board(TEXT)
    for each in (TEXT, board, board.edited([]), pickle.loads(pickle.dumps(board))):
        assert gridroute.solve(each, preset="wall-break").cost == 4
