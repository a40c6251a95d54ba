"""Heights in files, in stored boards, in jobs and in Python."""

import io
import json
import pickle

import numpy as np
import pytest

from gridroute import Board, GridrouteError, solve
from gridroute.jobs.runner import Runner
from gridroute.runtime.settings import Settings
from tests.support.maps import ascii_grid, drawn, inline, joined, npy, raster, read, refusal

NAN = float("nan")
HILL = [[0, -2.5, 1], [700, NAN, 1e-300]]
RAMP, SLOPE = [[0, 1, 3]], {"slope": [[0, 0], [2, 2]]}  # each move costs its rise


@pytest.mark.parametrize(
    "file",
    [
        joined(HILL, ","),
        joined(HILL, ";").replace(".", ","),
        "2 3\n" + joined(HILL, " "),
        "a,b,c\n" + joined(HILL, ","),
        json.dumps(HILL).replace("NaN", "null"),
        json.dumps(HILL).replace("NaN", '"@"'),
        npy(np.array(HILL)),
        ascii_grid(HILL).replace("nan", "-9999"),
        raster(np.nan_to_num(HILL, nan=-32768), no_data=-32768),
    ],
    ids=range(9),
)
def test_every_reader_of_numbers_gives_the_same_heights(file):
    board = read(file, cell_values="heights").board
    assert drawn(board) == ["...", ".@."]
    assert board.weights is None
    np.testing.assert_array_equal(board.heights.plane, HILL)


def test_digits_are_heights_and_the_legend_still_says_what_a_cell_is():
    board = inline(["019", "#S5"], "heights", {"0": "wall", "9": {"weight": 4}})
    assert drawn(board) == ["#..", "#S."]
    assert board.weights[0, 2] == 4
    np.testing.assert_array_equal(board.heights.plane, [[0, 1, 9], [NAN, NAN, 5]])


@pytest.mark.parametrize("number", [float("inf"), 1e200])
def test_a_number_that_is_no_height_is_pointed_at(number):
    with pytest.raises(GridrouteError) as raised:
        inline(np.array([[0, number]]), "heights")
    assert raised.value.errors[0].pointer == "/board/0/1"


@pytest.mark.parametrize(
    ("written", "options", "metres"),
    [
        ({}, {}, 1),
        ({"unit": "ft"}, {}, 0.3048),
        ({"unit": "Meters"}, {}, 1),
        ({"crs": "EPSG:26918+6360"}, {}, 1200 / 3937),
        ({"crs": "EPSG:2263", "unit": "metre"}, {}, 1),
        ({"crs": "EPSG:2263"}, {"height_unit": "us-ft"}, 1200 / 3937),
    ],
)
def test_heights_are_turned_to_metres(written, options, metres):
    board = read(raster(RAMP, **written), cell_values="heights", **options).board
    np.testing.assert_allclose(board.heights.plane, np.multiply(RAMP, metres), rtol=1e-12)


@pytest.mark.parametrize("written", [{"crs": "EPSG:2263"}, {"unit": "kelvin"}])
def test_a_doubtful_unit_of_height_is_refused(written):
    assert "`height_unit`" in refusal(read, raster(RAMP, **written), cell_values="heights").detail


def test_heights_are_not_coarsened():
    assert "cliffs" in refusal(read, npy(np.zeros((4, 4))), cell_values="heights", coarsen=2).detail


def test_a_python_board_keeps_its_heights():
    ramp = Board(RAMP, cell_values="heights")
    body = io.BytesIO(json.dumps({"board": ["..."], "heights": RAMP}).encode())
    for board in (
        pickle.loads(pickle.dumps(ramp)),
        ramp.edited([{"cell": (0, 0), "to": {"weight": 9}}]),
        Board(["..."], heights=ramp),
        Board(["..."], heights=np.array(RAMP), resolution=1),
        Board.open(body, resolution=1),
    ):
        assert board.heights.tolist() == RAMP
        assert board.solve(rules=SLOPE).cost == 3
    assert solve(["..."], heights=ramp, rules=SLOPE).cost == 3
    with pytest.raises(GridrouteError, match="no heights"):
        solve(["..."], heights=Board(["..."]), rules=SLOPE)


def stored(client, **body):
    return client.post("/v1/boards", json=body).json["board_id"]


def test_a_stored_board_keeps_its_heights_and_is_written_back_with_them(client):
    board_id = stored(client, board=[[0, 1, 3], [None, 2, None]], cell_values="heights")
    back = client.get(f"/v1/boards/{board_id}?include=board").json
    assert back["has_heights"]
    assert back["heights"] == [[0, 1, 3], [None, 2, None]]
    assert stored(client, **{name: back[name] for name in ("board", "legend", "heights")}) == board_id
    assert stored(client, board=back["board"], heights=board_id) == board_id
    edited = stored(client, base=board_id, edits=[{"cell": [1, 1], "to": "wall"}])
    assert (
        client.post("/v1/solve", json={"board_id": edited, "goal": [0, 2], "rules": SLOPE}).json["cost"] == 3
    )


def test_a_job_outlives_the_board_that_gave_its_heights(client):
    board_id = stored(client, board=RAMP, cell_values="heights")
    request = {"board": ["..."], "heights": board_id, "rules": SLOPE}
    job = client.post("/v1/jobs", json={"kind": "solve", "request": request})
    client.delete(f"/v1/boards/{board_id}")
    backend = client.application.service.backend
    claim = backend.jobs.claim(job.json["job_id"], "worker")
    Runner(backend.jobs, Settings(), lambda: False).run(claim)
    assert client.get(job.location).json["result"]["cost"] == 3
    assert client.post("/v1/solve", json=request).json["code"] == "not-found"


def test_another_owners_heights_are_not_found(make_client):
    client = make_client(api_keys="ann:a-key, bob:b-key")
    ann, bob = ({"Authorization": f"Bearer {letter}-key"} for letter in "ab")
    made = client.post("/v1/boards", json={"board": RAMP, "cell_values": "heights"}, headers=ann)
    body = {"board": ["..."], "heights": made.json["board_id"]}
    for path, sent in (("solve", body), ("boards", body), ("jobs", {"kind": "solve", "request": body})):
        assert client.post(f"/v1/{path}", json=sent, headers=bob).json["code"] == "not-found"
