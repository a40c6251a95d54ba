"""/v1/boards."""

import io

import numpy as np
import pytest
from PIL import Image

from gridroute.model.limits import Limits
from gridroute.operations import Context, validate
from tests.support.work import assert_same_board

DRAWING = "S.#\n@.G\n"
MULTIPART = "multipart/form-data; boundary=b"
ROS_YAML = b"image: map.png\nresolution: 0.05\norigin: [-1.5, 2, 0]\nnegate: 0\n" + (
    b"occupied_thresh: 0.65\nfree_thresh: 0.196\n"
)


def png(*greys):
    file = io.BytesIO()
    Image.fromarray(np.array([greys], np.uint8)).save(file, "png")
    return file.getvalue()


def parts(**files):
    return {"file": [(io.BytesIO(data), name.replace("_", ".")) for name, data in files.items()]}


def refusal(reply):
    return reply.status_code, reply.json["code"]


def test_a_board_is_stored_once_and_solved_by_its_id(client):
    first, again = client.post("/v1/boards", data=DRAWING), client.post("/v1/boards", data=DRAWING)
    board_id = first.json["board_id"]
    assert (first.status_code, again.status_code) == (201, 200)
    assert first.json == again.json == client.get(first.headers["Location"]).json | {"warnings": []}
    assert first.json == {
        "board_id": board_id,
        "terrain_counts": {},
        "rows": 2,
        "cols": 3,
        "open_cells": 4,
        "format": "drawing",
        "start_marks": [[0, 0]],
        "goal_marks": [[1, 2]],
        "warnings": [],
    }
    closure = [{"cell": [1, 1], "to": "wall"}]
    assert client.post("/v1/solve", json={"board_id": board_id, "edits": closure}).json["cost"] is None
    assert client.post("/v1/solve", json={"board_id": board_id}).json["cost"] == 3


@pytest.mark.parametrize(
    "content_type", [None, "application/x-www-form-urlencoded", "application/json", "text/plain", "image/png"]
)
@pytest.mark.parametrize("body", [DRAWING, '{"board": ["S.#", "@.G"]}', '["S01", "@0E"]'])
def test_the_content_decides_whatever_the_content_type_says(client, content_type, body):
    board_id = client.post("/v1/boards", data=parts(board_txt=DRAWING.encode())).json["board_id"]
    reply = client.post("/v1/boards", data=body, content_type=content_type)
    assert (reply.status_code, reply.json["board_id"]) == (200, board_id)


def test_a_part_needs_no_file_name(client):
    body = '--b\r\nContent-Disposition: form-data; name="file"\r\n\r\n..#\r\n--b--\r\n'
    assert client.post("/v1/boards", data=body, content_type=MULTIPART).json["open_cells"] == 2


def test_a_ros_map_keeps_its_place_in_the_world(client):
    files = {"map_png": png(254, 205, 0), "map_yaml": ROS_YAML}
    stored = client.post("/v1/boards", data=parts(**files))
    for facts in (stored.json, client.get(stored.location).json, *client.get("/v1/boards").json["boards"]):
        assert (facts["resolution"], facts["origin"], facts["open_cells"]) == (0.05, [-1.5, 2, 0], 1)
    assert client.post("/v1/boards?unknown=open", data=parts(**files)).json["open_cells"] == 2


@pytest.mark.parametrize(
    ("query", "body", "open_cells"),
    [
        ("", png(0, 100, 200), 1),
        ("threshold=100", png(0, 100, 200), 2),
        ("invert=true", png(0, 100, 200), 2),
        ("invert", png(0, 100, 200), 2),
        ("invert=false", png(0, 100, 200), 1),
        ("cell_values=weights", b"1,2,-1", 2),
        ('legend={"x":"open","1":"open"}', b"x1#", 2),
        ("format=judge", b"1 3\n010\n", 2),
    ],
    ids=range(8),
)
def test_options_come_from_the_query(client, query, body, open_cells):
    assert client.post(f"/v1/boards?{query}", data=body).json["open_cells"] == open_cells


@pytest.mark.parametrize(
    ("query", "mentioning"),
    [
        ("treshold=3", "Did you mean 'threshold'"),
        ("threshold=256", "0 to 255"),
        ("threshold=1.5", "0 to 255"),
        ("invert=perhaps", "true or false"),
        ("format=png", "Must be one of"),
        ("format=image&format=ros", "more than once"),
        ("legend={x", "Must be JSON"),
        ('legend={"x":1}', "bare number"),
        ("threshold=3", "does not apply"),
    ],
)
def test_a_bad_option_is_refused(client, query, mentioning):
    reply = client.post(f"/v1/boards?{query}", data=DRAWING)
    assert refusal(reply) == (422, "invalid-request")
    assert mentioning in reply.json["detail"]


@pytest.mark.parametrize(
    ("body", "content_type", "code"),
    [
        ("", None, "invalid-board"),
        ("..\n.", None, "invalid-board"),
        ('{"board": [[0, 1]', "application/json", "malformed-json"),
        ('{"board": "..", "preset": "race-track"}', None, "invalid-request"),
        ("..", "multipart/form-data", "invalid-request"),
        ("..", MULTIPART, "invalid-request"),
        ("--b--\r\n", MULTIPART, "invalid-request"),
        ("--b\r\nNo-Disposition: 1\r\n\r\n..\r\n--b--\r\n", MULTIPART, "invalid-request"),
        ('--b\r\nContent-Disposition: form-data; name="file"\r\n\r\n..', MULTIPART, "invalid-request"),
        (
            '--b\r\nContent-Disposition: form-data; name="map"\r\n\r\n..\r\n--b--',
            MULTIPART,
            "invalid-request",
        ),
    ],
)
def test_a_bad_body_is_refused_and_nothing_is_stored(client, body, content_type, code):
    assert client.post("/v1/boards", data=body, content_type=content_type).json["code"] == code
    assert client.get("/v1/boards").json == {"boards": [], "next": None}


def test_upload_parts_are_limited(make_client):
    files = {"map_yaml": ROS_YAML, "map_png": png(254)}
    assert make_client(max_upload_parts=2).post("/v1/boards", data=parts(**files)).status_code == 201
    reply = make_client(max_upload_parts=1).post("/v1/boards", data=parts(**files))
    assert refusal(reply) == (413, "too-large")
    assert "GRIDROUTE_MAX_UPLOAD_PARTS" in reply.json["detail"]


def test_a_full_store_answers_507(make_client):
    assert refusal(make_client(max_store_bytes=10).post("/v1/boards", data=DRAWING)) == (507, "storage-full")


def test_following_next_lists_every_board_once(client):
    ids = [client.post("/v1/boards", data="." * length).json["board_id"] for length in range(1, 7)]
    pages = [client.get("/v1/boards?limit=2").json]
    while pages[-1]["next"]:
        pages.append(client.get(pages[-1]["next"]).json)
    assert [len(page["boards"]) for page in pages] == [2, 2, 2]
    assert [facts["board_id"] for page in pages for facts in page["boards"]] == sorted(ids)


@pytest.mark.parametrize("path", ["?limit=0", "?limit=1001", "?page=2", "/x?include=cells", "/x?limit=1"])
def test_reading_refuses_a_bad_option(client, path):
    assert refusal(client.get(f"/v1/boards{path}")) == (422, "invalid-request")


def test_a_deleted_board_is_not_found(client):
    stored = client.post("/v1/boards", data=DRAWING)
    assert client.delete(stored.location).status_code == 204
    by_id = client.post("/v1/solve", json={"board_id": stored.json["board_id"]})
    for reply in (client.get(stored.location), client.delete(stored.location), by_id):
        assert refusal(reply) == (404, "not-found")


def weighted(count, step):
    cells = ["S", "G", "G", "#", "@", "z", 1, *(2 + step * number for number in range(count))]
    return {"board": [cells, [-1] * len(cells)], "cell_values": "weights", "legend": {"z": {"weight": 0}}}


@pytest.mark.parametrize(
    "body",
    [
        {"board": DRAWING},
        {"board": [[0], [1], [0]]},
        {"board": [[1]]},
        {"board": ["S.G", "E.S"], "legend": {"G": {"weight": 3}}},
        *(weighted(count, step) for count in (3, 48, 49, 400) for step in (1, 0.1)),
    ],
)
def test_the_included_board_can_be_posted_straight_back(client, body):
    stored = client.post("/v1/boards", json=body)
    shown = client.get(f"{stored.location}?include=board").json
    fields = {name: shown[name] for name in ("board", "cell_values", "legend")}
    assert client.post("/v1/boards", json=fields).json["board_id"] == stored.json["board_id"]
    boards = [validate("batch", each | {"queries": []}, Context(Limits())) for each in (body, fields)]
    assert_same_board(*boards)


@pytest.mark.parametrize("body", [{"board": ["." * 100] * 30}, weighted(400, 0.1)], ids=["text", "numbers"])
def test_a_board_too_large_for_a_reply_is_refused_but_its_facts_are_not(make_client, body):
    path = make_client().post("/v1/boards", json=body).location
    size = len(make_client().get(f"{path}?include=board").data)
    assert make_client(max_reply_bytes=size).get(f"{path}?include=board").status_code == 200
    small = make_client(max_reply_bytes=size - 1)
    assert refusal(small.get(f"{path}?include=board")) == (413, "too-large")
    assert small.get(path).status_code == 200
