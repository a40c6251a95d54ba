"""Any valid request opens as a link with the API's cost, or the page says what it cannot show."""

import json
import math

import pytest
from playwright.sync_api import expect

from tests.support.needs import IS_THOROUGH, shared

# Opens each request as a link does, and gives what the page would then send.
REOPENED = """async (requests) => {
    const { problemOf } = await import("./static/scripts/problem/opening.js");
    const { requestOf } = await import("./static/scripts/problem/request.js");
    const { boardOf } = await import("./static/scripts/service/boards.js");
    const reopened = async (given) => requestOf(problemOf(given, await boardOf(given, { isOurs: false })));
    const sent = [];
    for (const request of requests) sent.push(await reopened(request).catch((error) => error.message));
    return sent;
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
    "the reply's form": {"board": ROOM, "path_format": "none", "include": ["actions"]},
}


@pytest.mark.parametrize("form", FORMS)
def test_a_link_opens_with_the_apis_cost(playground, server, form):
    request = FORMS[form]
    cost = server.http.post("/v1/fleet" if "agents" in request else "/v1/solve", json=request).json()["cost"]
    assert playground(**request).answer() == ("No route" if cost is None else f"{cost:g}")


def test_what_the_board_cannot_show_is_named_and_still_counts(playground):
    app = playground(["...", "@.@"], goal=[0, 2], avoid=[{"path": [[1, 1], [0, 1], [1, 1]]}])
    assert app.answer() == "3"
    expect(app.page.locator("#unseen")).to_contain_text("Avoid")
    app.enter("Avoid", "")
    assert app.answer() == "2"


@pytest.mark.parametrize("folder", ["", "new", "next"])
def test_the_cases_with_known_answers_open_with_the_apis_cost(playground, server, folder):
    def outcome(request):
        reply = server.http.post("/v1/solve", json=request).json()
        return reply.get("code") or (reply["status"], pytest.approx(reply["cost"]))

    files = sorted(shared(f"cases/{folder}").glob("*.jsonl"))
    lines = [line for file in files for line in file.read_text().splitlines()]
    requests = [json.loads(line)["request"] for line in lines[:: 1 if IS_THOROUGH else 5]]
    valid = [(each, wanted) for each in requests if isinstance(wanted := outcome(each), tuple)]
    reopened = playground(["."]).page.evaluate(REOPENED, [request for request, _ in valid])
    assert len(valid) > 10
    for (request, wanted), sent in zip(valid, reopened, strict=True):
        if isinstance(sent, str):
            assert folder == "next" and sent.startswith("The playground can"), request
        else:
            reply = server.http.post("/v1/solve", json=sent).json()
            assert (reply["status"], reply.get("cost")) == wanted, request
