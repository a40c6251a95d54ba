"""Any valid request opens as a link with the API's cost, or the page says what it cannot show."""

import json
import math
import random

import pytest

from tests.support.needs import IS_THOROUGH, shared

# Opens each request as a link does, and gives what the page would then send.
REOPENED = """async (requests) => {
    const { problemOf } = await import("./static/scripts/problem/opening.js");
    const { requestOf } = await import("./static/scripts/problem/request.js");
    const { boardOf } = await import("./static/scripts/service/boards.js");
    const reopened = async (given) => requestOf(problemOf(given, await boardOf(given)));
    const sent = [];
    for (const request of requests) sent.push(await reopened(request).catch((error) => error.message));
    return sent;
}"""
READ_BY_THE_PAGE = """async (bodies) => {
    const { boardToJson } = await import("./static/scripts/problem/board-json.js");
    const { ownReadingOf } = await import("./static/scripts/service/boards.js");
    const written = ({ board, startMarks, goalMarks }) => [boardToJson(board), startMarks, goalMarks];
    return bodies.map(ownReadingOf).map((reading) => reading && written(reading));
}"""
WRITTEN = """async (facts) => {
    const { boardFromJson, boardToJson } = await import("./static/scripts/problem/board-json.js");
    return boardToJson(boardFromJson(facts));
}"""
ROOM = ["....."] * 3
POSED = {"x": 0.5, "y": 0.5, "yaw": math.pi}
FORMS = {
    "marks": {"board": [".....", ".S#G.", "....."]},
    "several goal marks": {"board": ["G..S.E"]},
    "one text": {"board": "0 0 1\n1 0 0\n"},
    "a judge's K": {"board": "3 4 2\n0110\n1110\n1110\n", "preset": "wall-break"},
    "nulls": {"board": ROOM, "start": None, "rules": {"cycle": None}, "via": None, "resolution": None},
    "a pose": {"board": ROOM, "resolution": 1, "start": POSED, "rules": {"turn_cost": 10}},
    "a robot's pose": {
        "board": ROOM,
        "resolution": 1,
        "agents": [{"start": POSED, "goal": [2, 4]}],
        "rules": {"turn_cost": 10},
    },
    "a terrain's exits": {
        "board": [".a.", "..."],
        "legend": {"a": {"terrain": "belt"}},
        "terrain": {"belt": {"exits": ["W"]}},
        "goal": [0, 2],
    },
    "a list of one goal, cut off": {"board": ["..##."], "goals": [[0, 3]], "snap": 2},
    "an area that is edited": {
        "board": ["a.a.."],
        "legend": {"a": {"terrain": "dock"}},
        "starts": "dock",
        "edits": [{"cell": [0, 2], "to": "open"}],
    },
    "goals in a rectangle": {"board": ["...#."], "goals": {"rect": [[0, 4], [0, 3]]}, "snap": 2},
    "goals on a terrain": {"board": ["..a.a"], "legend": {"a": {"terrain": "dock"}}, "goals": "dock"},
    "its own heights": {"board": [[0, 1, None], [0, 3, 1]], "cell_values": "heights", "preset": "hiking"},
    "a gate in metres": {
        "board": ["..."],
        "resolution": 2,
        "closures": [{"cells": [{"x": 3, "y": 1}], "from": None, "until": 4, "every": None}],
    },
    "the reply's form": {"board": ROOM, "path_format": "none", "include": ["actions"]},
}


@pytest.mark.parametrize("form", FORMS)
def test_a_link_opens_with_the_apis_cost(playground, server, form):
    request = FORMS[form]
    cost = server.http.post("/v1/fleet" if "agents" in request else "/v1/solve", json=request).json()["cost"]
    assert playground(**request).answer() == ("No route" if cost is None else f"{round(cost, 2):g}")


def test_a_link_stores_no_board_that_the_page_can_read(playground):
    app, stored = playground(), []
    app.page.route("**/v1/boards", lambda route: (stored.append(route.request.url), route.continue_()))
    assert playground([".S#G.", "....."]).answer() == "4"
    assert playground([[0] * 70] * 70).answer() == "138"
    assert stored == []
    app.pick_tool("Wall")
    app.click((30, 30))
    assert "board_id" in app.settled().request()


def test_the_page_reads_a_board_as_the_service_does_or_leaves_it_to_the_service(playground, server):
    rng = random.Random(3)
    legends = [None, {"S": "wall", "a": {"weight": 2}}, {"0": "solid", "2": {"terrain": "ice"}}]
    legends += [{"1.0": "open"}, {"aa": "wall", "a": "open"}, {"1": "open", ".": "wall", "E": {"weight": 3}}]

    def board():
        cells = rng.choice(["01", "..#@SGE", "012", "1.", "1E", "a.", ". #", "1,", "[1]"])
        cells = rng.choice([cells, [*cells], [0, 1], [0, 1, 2, -1, 2.5], [1, 2, "#", "S"], [1, None, "1"]])
        cols = rng.randint(1, 4)
        rows = [rng.choices(cells, k=cols) for _ in range(rng.randint(1, 3))]
        return {
            "board": ["".join(row) for row in rows] if isinstance(cells, str) else rows,
            "legend": rng.choice(legends),
            "cell_values": rng.choice([None, None, "walkable", "weights", "heights"]),
        }

    bodies = [board() for _ in range(1000 if IS_THOROUGH else 200)]
    page = playground(["."]).page
    readings = page.evaluate(READ_BY_THE_PAGE, bodies)
    read = [(body, reading) for body, reading in zip(bodies, readings, strict=True) if reading]
    assert len(bodies) / 5 < len(read) < len(bodies)
    for body, reading in read:
        theirs = server.http.post("/v1/boards", json=body).json()
        assert "board_id" in theirs, (body, theirs)
        facts = server.http.get(f"/v1/boards/{theirs['board_id']}?include=board").json()
        assert reading == [page.evaluate(WRITTEN, facts), facts["start_marks"], facts["goal_marks"]], body


@pytest.mark.parametrize("folder", ["", "new", "next"])
def test_the_cases_with_known_answers_open_with_the_apis_cost(playground, server, folder):
    def outcome(request):
        reply = server.http.post("/v1/solve", json=request).json()
        return reply.get("code") or (reply["status"], pytest.approx(reply["cost"]))

    files = sorted(shared(f"cases/{folder}").glob("*.jsonl"))
    lines = [line for file in files for line in file.read_text().splitlines()]
    requests = [json.loads(line)["request"] for line in lines[:: 1 if IS_THOROUGH or folder == "next" else 5]]
    valid = [(each, wanted) for each in requests if isinstance(wanted := outcome(each), tuple)]
    reopened = playground(["."]).page.evaluate(REOPENED, [request for request, _ in valid])
    assert len(valid) > 10
    for (request, wanted), sent in zip(valid, reopened, strict=True):
        assert not isinstance(sent, str), request
        reply = server.http.post("/v1/solve", json=sent).json()
        assert (reply["status"], reply.get("cost")) == wanted, request
