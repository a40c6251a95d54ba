"""A fleet as callers meet it: the route, its refusals, and its pictures."""

import io
import pickle
from xml.etree import ElementTree

import pytest
from PIL import Image

from gridroute import Board
from gridroute.render import fleet as drawing
from tests.fleet.fleets import fleet
from tests.support.solving import call, refusal

BAY = [".....", "##.##"]
SWAP = [{"start": [0, 0], "goal": [0, 4]}, {"start": [0, 4], "goal": [0, 0]}]
BODY = {"board": BAY, "agents": SWAP, "improve_ms": 0}


def test_the_route_and_a_board_give_one_reply(client):
    reply, plan = client.post("/v1/fleet", json=BODY).json, Board(BAY).fleet(SWAP, improve_ms=0)
    assert reply == plan.to_dict() == pickle.loads(pickle.dumps(plan)).to_dict()
    assert [path[-1] for path in reply["paths"]] == [[0, 4], [0, 0]]
    assert (reply["status"], reply["lower_bound"], reply["optimal"]) == ("solved", 8, False)


def test_no_plan_is_an_answer_and_not_an_error(client):
    reply = client.post("/v1/fleet", json=BODY | {"edits": [{"cell": [1, 2], "to": "wall"}]})
    assert (reply.status_code, reply.json["status"], reply.json["blocked_agents"]) == (200, "unreachable", [])


def test_a_stored_board_takes_terrain_and_points_in_metres(client):
    upload = {"board": [".~.", "..."], "legend": {"~": {"terrain": "wet"}}, "resolution": 0.5}
    body = {
        "board_id": client.post("/v1/boards", json=upload).json["board_id"],
        "terrain": {"wet": "solid"},
        "rules": {"turn_cost": 10},
        "agents": [{"start": {"x": 0.2, "y": 0.7, "yaw": 0}, "goal": {"x": 1.2, "y": 0.7}}],
    }
    reply = client.post("/v1/fleet", json=body).json
    assert reply["paths"] == [[[0, 0], [1, 0], [1, 1], [1, 2], [0, 2]]]
    assert (reply["cost"], reply["optimal"]) == (34, True)


def agents(*others):
    return {"agents": [SWAP[0], *others]}


@pytest.mark.parametrize(
    ("fields", "code", "pointer"),
    [
        ({"agents": []}, "invalid-request", "/agents"),
        (agents({"start": [0, 0], "goal": [0, 1]}), "invalid-request", "/agents/1/start"),
        (agents({"start": [0, 1], "goal": [0, 4]}), "invalid-request", "/agents/1/goal"),
        (agents({"start": [0, 1]}), "invalid-request", "/agents/1/goal"),
        (agents({"start": [1, 0], "goal": [0, 1]}), "start-blocked", "/agents/1/start"),
        (agents({"start": [0, 1], "goal": [0, 5]}), "out-of-bounds", "/agents/1/goal"),
        (agents({"start": [0, 1], "goal": {"x": 0, "y": 0}}), "invalid-request", "/agents/1/goal"),
        (agents(SWAP[1] | {"start_heading": "N"}), "unsupported", "/agents/1/start_heading"),
        ({"rules": {"diagonals": "always"}}, "unsupported", "/rules/diagonals"),
        ({"rules": {"start_cost": 0}}, "unsupported", "/rules/start_cost"),
        ({"links": [{"from": [0, 0], "to": [0, 4]}]}, "unsupported", "/links"),
        (agents(SWAP[1] | {"hold": -1}), "invalid-request", "/agents/1/hold"),
        (agents(SWAP[1] | {"hold": 100_001}), "invalid-request", "/agents/1/hold"),
        (agents({"start": [0, 1], "goal": [0, 4], "stays": False}), "invalid-request", "/agents/1/goal"),
        (agents(SWAP[1] | {"previous": [[0, 4], [0, 5]]}), "out-of-bounds", "/agents/1/previous/1"),
        ({"closures": [{"cells": [[0, 4]], "until": 2}]}, "start-blocked", "/agents/1/start"),
        ({"closures": [{"cells": [[0, 9]]}]}, "out-of-bounds", "/closures/0/cells/0"),
        ({"include": ["actions"]}, "invalid-request", "/include/0"),
        ({"improve_ms": -1}, "invalid-request", "/improve_ms"),
        ({"start": [0, 0]}, "invalid-request", "/start"),
    ],
)
def test_the_route_a_picture_and_a_job_refuse_alike(client, fields, code, pointer):
    problem = client.post("/v1/fleet", json=BODY | fields).json
    assert (problem["code"], problem["errors"][0]["pointer"]) == (code, pointer)
    assert "snap" not in problem["detail"]  # a solve's advice, which a fleet cannot take
    assert client.post("/v1/render?of=fleet", json=BODY | fields).json == problem
    as_job = client.post("/v1/jobs", json={"kind": "fleet", "request": BODY | fields}).json
    assert (as_job["code"], as_job["errors"][0]["pointer"]) == (code, f"/request{pointer}")


def test_the_route_and_a_board_agree_on_an_order(client):
    fields = {"closures": [{"cells": [[0, 3]], "from": 1, "until": 3}], "include": ["order"], "improve_ms": 0}
    reply, plan = client.post("/v1/fleet", json=BODY | fields).json, Board(BAY).fleet(SWAP, **fields)
    assert reply == plan.to_dict() and reply["order"] == plan.order and all(plan.order)


def test_previous_paths_count_toward_the_limit_on_points():
    body = BODY | agents(SWAP[1] | {"previous": [[0, 4]] * 6})
    assert refusal(call, fleet, body, max_path_points=5).code == "too-large"


def test_a_plan_that_costs_too_much_to_count_is_refused():
    assert refusal(Board(BAY).fleet, SWAP, rules={"step_cost": 1e308}).code == "cost-overflow"


def layer(svg, name):
    return ElementTree.fromstring(svg).find(f"*[@class='{name}']")


def test_in_the_svg_each_agent_is_at_its_cell_at_each_tick(client):
    plan, svg = client.post("/v1/fleet", json=BODY).json, client.post("/v1/render?of=fleet", json=BODY).text
    motions = layer(svg, "agents").findall(".//*[@keyTimes]")
    ticks = plan["makespan"] + drawing.TICKS_AT_REST
    for motion, path in zip(motions, plan["paths"], strict=True):
        times = [round(float(share) * ticks) for share in motion.get("keyTimes").split(";")]
        shifts = [[*map(float, pair.replace(",", " ").split())] for pair in motion.get("values").split(";")]
        cell = abs(shifts[-1][0]) / 4
        for tick, (right, down) in zip(times, shifts, strict=True):
            assert [path[0][0] + down / cell, path[0][1] + right / cell] == path[min(tick, len(path) - 1)]
        assert times[0] == 0 and len(path) - 1 in times


def test_a_picture_shows_gates_and_hides_an_agent_once_it_has_left():
    leaving = {"start": [0, 0], "goal": [0, 2], "stays": False}
    svg = Board(BAY).render(of="fleet", agents=[leaving], closures=[{"cells": [[0, 1]], "until": 3}])
    (hiding,) = layer(svg, "agents").findall(".//*[@attributeName='opacity']")
    assert 4 < float(hiding.get("keyTimes").split(";")[1]) * (4 + drawing.TICKS_AT_REST) < 5
    assert "Timed gate" in svg and "Where it leaves" in svg and "Its goal" not in svg


def test_a_picture_says_when_there_is_no_plan_or_too_much_to_draw(monkeypatch):
    assert "cannot all get past" in Board(["....."]).render(of="fleet", agents=SWAP)
    assert "Agent 0 and 1 more have no route" in Board(["..#.."]).render(of="fleet", agents=SWAP)
    monkeypatch.setattr(drawing, "MAX_CORNERS", 3)
    svg = Board(BAY).render(of="fleet", agents=SWAP)
    assert "too many turns" in svg and "keyTimes" not in svg


def test_a_png_shows_each_agent_in_its_colour():
    png = Board(BAY).render("png", of="fleet", agents=SWAP)
    colours = {
        "#{:02x}{:02x}{:02x}".format(*rgb) for _, rgb in Image.open(io.BytesIO(png)).getcolors(1 << 20)
    }
    assert colours & {*drawing.COLOURS} == {*drawing.COLOURS[:2]}


def test_a_routes_picture_shows_the_agents_that_it_avoids():
    avoid = [{"path": [[0, 4], [0, 3], [0, 2], [1, 2]]}, {"path": [[0, 4]], "start_tick": 1, "stays": False}]
    svg = Board(BAY).render(goal=[0, 4], avoid=avoid)
    assert len(layer(svg, "avoided")) == 1 and len(layer(svg, "other-stays")) * 2 == len(
        layer(svg, "other-agent")
    )
    assert "Other agent" not in Board(BAY).render(goal=[0, 4], avoid=[])
