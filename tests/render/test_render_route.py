import io

import pytest
from PIL import Image

BODY = {"board": ["S..", ".#G"]}


@pytest.mark.parametrize("query", ["", "?format=svg"])
def test_a_picture_is_svg_unless_another_format_is_asked_for(client, query):
    reply = client.post(f"/v1/render{query}", json=BODY)
    assert (reply.status_code, reply.mimetype) == (200, "image/svg+xml")
    assert "<title>Cost 3</title>" in reply.text


def test_a_png_can_be_asked_for(client):
    reply = client.post("/v1/render?format=png", json=BODY)
    assert (reply.mimetype, Image.open(io.BytesIO(reply.data)).format) == ("image/png", "PNG")


@pytest.mark.parametrize("query", ["format=gif", "format=", "format=svg&format=png", "fromat=png", "scale=2"])
def test_an_unknown_format_or_option_is_refused(client, query):
    reply = client.post(f"/v1/render?{query}", json=BODY)
    assert (reply.status_code, reply.json["code"]) == (422, "invalid-request")


def test_a_bad_body_is_refused_as_a_solve_refuses_it(client):
    body = {**BODY, "start": [1, 1]}
    assert client.post("/v1/render", json=body).json == client.post("/v1/solve", json=body).json


@pytest.mark.parametrize(
    "fields", [{"path_format": "none"}, {"path_format": "corners"}, {"include": ["actions"]}]
)
def test_fields_that_only_shape_a_reply_leave_the_picture_alone(client, fields):
    assert client.post("/v1/render", json=BODY | fields).data == client.post("/v1/render", json=BODY).data


def test_a_stored_board_draws_as_it_does_inline(client):
    stored = {"board_id": client.post("/v1/boards", json=BODY).json["board_id"]}
    assert client.post("/v1/render", json=stored).data == client.post("/v1/render", json=BODY).data


def test_a_requests_symbols_never_reach_the_picture(client):
    markup = "<script>alert(1)</script>"
    reply = client.post("/v1/render", json={"board": [[0, markup, 0]], "legend": {markup: {"weight": 2}}})
    assert reply.status_code == 200
    assert "script" not in reply.text


def test_a_picture_carries_the_warnings_that_a_solve_would(client):
    body = {"board": "0,1,2\n0,1,0\n0,0,0"}
    codes = [warning["code"] for warning in client.post("/v1/solve", json=body).json["warnings"]]
    assert client.post("/v1/render", json=body).headers["Gridroute-Warnings"].split(", ") == codes
    assert "Gridroute-Warnings" not in client.post("/v1/render", json=BODY).headers
