import io

import numpy as np
import pytest

from gridroute.operations import field_replies

BODY = {"board": ["S.#.", "..#."], "rules": {"step_cost": 1.5}}


def test_sparse_lists_the_cells_of_dense_cheapest_first(client, monkeypatch):
    monkeypatch.setattr(field_replies, "ENTRIES_PER_CHECK", 7)
    body = {"board": np.random.default_rng(1).choice([1, 2.5, 10], (9, 9)).tolist(), "cell_values": "weights"}
    body |= {"goal": [4, 4], "max_cost": 20}
    dense = client.post("/v1/field", json=body).json
    sparse = client.post("/v1/field", json=body | {"format": "sparse"}).json
    cells = [
        (cost, [row, col]) for row, costs in enumerate(dense.pop("costs")) for col, cost in enumerate(costs)
    ]
    listed = [
        {"cell": cell, "cost": cost} for cost, cell in sorted(each for each in cells if each[0] is not None)
    ]
    assert repr(sparse.pop("reached")) == repr(listed)  # whole costs are integers in both
    assert sparse == dense and 7 < len(listed) < 81


def test_directions_are_rows_of_text_or_a_next_cell(client):
    body = {
        "board": ["..#."],
        "goal": [0, 3],
        "links": [{"from": [0, 1], "to": [0, 3]}],
        "include": ["directions"],
    }
    assert client.post("/v1/field", json=body).json["directions"] == ["2L.."]
    assert client.post("/v1/field", json=body | {"format": "sparse"}).json["reached"] == [
        {"cell": [0, 3], "cost": 0, "next": None},
        {"cell": [0, 1], "cost": 1, "next": [0, 3]},
        {"cell": [0, 0], "cost": 2, "next": [0, 1]},
    ]


def test_a_field_that_reaches_nothing_is_an_empty_list(client):
    body = BODY | {"goal": [0, 2], "format": "sparse", "include": ["directions"]}
    assert client.post("/v1/field", json=body).json["reached"] == []


def test_npy_is_the_whole_body(client):
    reply = client.post("/v1/field", json=BODY | {"format": "npy"})
    costs = np.load(io.BytesIO(reply.data))
    assert (reply.mimetype, costs.dtype) == ("application/octet-stream", np.float64)
    assert costs.tolist() == [[0, 1.5, np.inf, np.inf], [1.5, 3, np.inf, np.inf]]


def test_the_codes_of_warnings_come_beside_an_npy_file(client):
    reply = client.post("/v1/field", json={"board": "0,1,2\n0,0,0\n", "format": "npy"})
    assert reply.headers["Gridroute-Warnings"] == "header-dropped"


def test_a_sparse_reply_is_bounded_by_its_cells_and_not_by_the_board(make_client):
    client, body = make_client(max_reply_bytes=1000), {"board": ["." * 50] * 50, "max_cost": 2}
    assert client.post("/v1/field", json=body).status_code == 413
    assert client.post("/v1/field", json=body | {"format": "sparse"}).json["reachable"] == 6
    assert client.post("/v1/field", json=body | {"format": "sparse", "max_cost": 9}).status_code == 413


@pytest.mark.parametrize(
    ("path", "body", "pointer"),
    [
        ("/v1/field", BODY | {"format": "npy", "include": ["directions"]}, "/include"),
        ("/v1/field", BODY | {"format": "geotiff", "include": ["directions"]}, "/include"),
    ],
)
def test_a_file_is_refused_where_it_cannot_hold_the_answer(client, path, body, pointer):
    problem = client.post(path, json=body).json
    assert (problem["code"], problem["errors"][0]["pointer"]) == ("unsupported", pointer)


def test_the_route_for_files_gives_the_same_file_and_no_json(client):
    body = {"board": ["S.#"]}
    assert (
        client.post("/v1/field/file", json=body).data
        == client.post("/v1/field", json=body | {"format": "npy"}).data
    )
    for format in ("dense", "sparse", ["npy"]):
        assert (
            client.post("/v1/field/file", json=body | {"format": format}).json["errors"][0]["pointer"]
            == "/format"
        )


def test_a_corridor_names_the_start_of_each_cells_route(client):
    body = {"board": ["....", ".#.."], "starts": [[0, 0], [1, 3]], "goal": [0, 1], "include": ["nearest"]}
    reply = client.post("/v1/field", json=body).json
    assert reply["costs"] == [[1, 1, 3, 3], [3, None, 3, 3]] and reply["nearest"][1][1:] == [None, 1, 1]
