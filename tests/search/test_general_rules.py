"""Areas, heights, closures, locks and jumps: their replies, their refusals, and the work that they take."""

import math
import random

import numpy as np
import pytest

import gridroute
from benchmarks.boards import KNIGHT, maze, scattered
from gridroute import operations, solve
from gridroute.model.closures import LAST_TICK
from gridroute.model.limits import MIB
from gridroute.search.core import lagrangian
from gridroute.search.queries import reach
from tests.support.solving import call, check_against_oracle, random_board, random_point, random_trip, refusal

LINE = {"board": ["....."]}
GATE = {"cells": [[0, 2]], "until": 3}


def test_hiking_costs_the_seconds_that_toblers_function_gives():
    up, down = (
        solve(["..."], heights=[row], resolution=100, preset="hiking") for row in ([0, 10, 20], [20, 15, 10])
    )
    assert up.cost == pytest.approx(200 / (6000 * math.exp(-3.5 * 0.15) / 3600))
    assert down.cost == pytest.approx(200 / (6000 / 3600))


def test_a_cliff_is_costly_and_only_an_impossible_one_overflows():
    assert solve([".."], heights=[[0, 9]], preset="hiking").cost == pytest.approx(0.6 * math.exp(3.5 * 9.05))
    for operation in (operations.solve, operations.cost_field):
        body = {"board": [".."], "heights": [[0, 1e6]], "preset": "hiking"}
        assert refusal(call, operation, body).code == "cost-overflow"


def test_only_a_cell_that_can_be_entered_needs_a_height():
    body = {"board": [".#", ".."], "heights": [[0, None], [0, 0]], "rules": {"slope": [[0, 2]]}}
    assert call(operations.solve, body)["cost"] == 4
    for more in (
        {"edits": [{"cell": [0, 1], "to": "open"}]},
        {"rules": {"slope": "tobler", "max_breaks": 1}},
    ):
        assert "[0, 1] has no height" in refusal(call, operations.solve, body | more).detail


def test_keys_are_listed_in_the_order_of_picking_up():
    locks = [
        {"key": [[0, 0]], "door": [[0, 4]]},
        {"key": [[0, 3]], "door": [[0, 1]]},
        {"key": [[0, 4]], "required": True},
    ]
    assert solve(**LINE, start=[0, 2], locks=locks).keys == [1, 0, 2]
    assert solve(**LINE).keys is None


@pytest.mark.parametrize(("diagonals", "is_valid"), [("corner-cutting", True), ("no-corner-cutting", False)])
def test_a_locked_door_is_closed_beside_a_diagonal(diagonals, is_valid):
    fields = {"locks": [{"key": [], "door": [[0, 1]]}], "rules": {"diagonals": diagonals}}
    assert gridroute.Board(["..", ".."]).verify([[0, 0], [1, 1]], **fields).valid == is_valid


def test_a_closure_that_lasts_no_tick_never_closes():
    closures = [{"cells": [[0, 0]], "until": 0, "every": 2}]
    assert gridroute.Board([".."]).verify([[0, 0]] * 5 + [[0, 1]], closures=closures).valid


def test_a_route_waits_very_long_in_few_states():
    result = solve(**LINE, closures=[GATE | {"until": 200_000}], path_format="corners")
    assert (result.cost, result.waits, result.path) == (200_002, 199_998, [[0, 0], [0, 4]])
    assert result.explored_states < 20


def test_a_wait_that_is_too_long_to_hold_is_refused_and_one_that_is_not_needed_is_not():
    body = {"board": ["...", "..."], "closures": [{"cells": [[0, 1]], "until": LAST_TICK}]}
    assert call(operations.solve, body)["cost"] == 3
    assert refusal(call, operations.solve, body | {"goal": [0, 1]}).code == "memory-limit"


def test_a_late_closure_does_not_make_a_route_try_every_opening_of_a_gate():
    closures = [{"cells": [[0, 2]], "until": 3, "every": 4}, {"cells": [[0, 0]], "from": 500_000}]
    result = solve(**LINE, closures=closures)
    assert (result.cost, result.waits) == (5, 1)
    assert result.explored_states < 20


def test_gates_that_never_open_together_are_proved_unreachable():
    closures = [
        {"cells": [[0, 1]], "from": 1, "until": 2, "every": 2},
        {"cells": [[0, 2]], "from": 1, "until": 2, "every": 2},
    ]
    assert solve(**LINE, closures=closures).status == "unreachable"


def test_a_wide_gate_takes_little_memory_however_late_another_closure_begins():
    gate = {"cells": {"rect": [[5, 0], [5, 999]]}, "until": 15, "every": 20}
    body = {
        "board": ["." * 1000] * 10,
        "closures": [gate, {"cells": [[0, 0]], "from": 100_000}],
        "goal": [9, 0],
    }
    assert call(operations.solve, body, max_search_bytes=8 * MIB)["cost"] == 19


def test_a_rectangle_of_goals_or_starts_is_one_entry():
    board, edge = np.zeros((400, 400), np.uint8), {"rect": [[0, 200], [399, 399]]}
    assert call(operations.solve, {"board": board, "goals": edge}, max_goals=1)["cost"] == 200
    result = call(operations.solve, {"board": board, "starts": edge, "goal": [7, 0]}, max_goals=1)
    assert (result["cost"], result["path"][0]) == (200, [7, 200])


def test_many_starts_do_not_each_set_off_a_look_for_a_pocket(monkeypatch):
    looks = []
    monkeypatch.setattr(reach, "is_walled_in", lambda *_: looks.append(1))
    solve(np.zeros((600, 600), np.uint8), starts={"rect": [[0, 1], [599, 599]]}, goal=[0, 0])
    assert len(looks) <= 2


def test_a_bound_stays_true_for_a_route_that_strays_far_after_its_waypoint(monkeypatch):
    monkeypatch.setattr(lagrangian, "LEAST_TRIAL", 0)
    monkeypatch.setattr(lagrangian, "SHARE", 0.01)
    rng = random.Random(1)
    for _ in range(400):
        request = random_trip(rng, random_board(rng, 9, walls=0.1, others="ab"))
        request["via"] = [random_point(rng, request["board"])]
        request["locks"] = [{"key": [random_point(rng, request["board"])], "required": True}]
        check_against_oracle(request, ["astar"])


def test_a_query_finds_a_terrain_that_the_batchs_edits_have_changed():
    body = {
        "board": ["..w"],
        "legend": {"w": {"terrain": "water"}},
        "edits": [{"cell": [0, 2], "to": {"weight": 4}}],
    }
    assert call(operations.batch, body | {"queries": [{"goals": "water"}]})["results"][0]["cost"] == 5


def test_jumps_take_few_states_where_the_bound_allows_for_them():
    walls = scattered(200, 0.2, np.random.default_rng(1))
    guided, plain = (
        solve(walls, rules={"jumps": KNIGHT, "max_jumps": 30}, algorithm=name)
        for name in ("auto", "dijkstra")
    )
    assert guided.cost == plain.cost
    assert guided.explored_states < plain.explored_states / 2


def test_keys_take_at_most_a_state_for_each_cell_and_set_of_keys():
    walls, rooms = maze(41, np.random.default_rng(1)), 2 * np.random.default_rng(2).integers(0, 21, (4, 1, 2))
    result = solve(walls, locks=[{"key": key, "required": True} for key in rooms])
    assert sorted(result.keys) == [0, 1, 2, 3]
    assert result.explored_states <= (16 + 1) * np.count_nonzero(walls == 0)


@pytest.mark.parametrize(
    ("fields", "path", "index", "words"),
    [
        (
            {"closures": [{"cells": [], "until": 1}, GATE]},
            [0, 1, 2, 3, 4],
            2,
            "closed at tick 2 by closures[1]",
        ),
        ({"closures": [{"cells": [[0, 1]], "from": 3}]}, [0, 1, 1, 1, 2], 3, "closed at tick 3"),
        ({"locks": [{"key": [[0, 3]], "door": [[0, 2]]}]}, [0, 1, 2], 2, "a door of locks[0]"),
        ({"locks": [{"key": [[0, 3]], "required": True}], "goal": [0, 1]}, [0, 1], 1, "the key of locks[0]"),
        ({"heights": [[0, 0, 5, 5, 5]], "rules": {"slope": [[0, 1], [1, 2]]}}, [0, 1, 2], 2, "slope"),
        ({"rules": {"jumps": [{"by": [0, 2]}], "max_jumps": 1}}, [0, 2, 4], 2, "no jumps are left"),
        ({"rules": {"jumps": [{"by": [0, 2]}], "walk": False}}, [0, 2, 3], 2, "walk is false"),
        ({"starts": [[0, 1], [0, 2]]}, [3, 4], 0, "starts"),
    ],
)
def test_verify_names_what_a_route_broke(fields, path, index, words):
    violation = call(operations.verify, LINE | fields | {"path": [[0, col] for col in path]})["violation"]
    assert violation["index"] == index
    assert words in violation["detail"]


@pytest.mark.parametrize(
    ("fields", "code", "pointer"),
    [
        ({"start": [0, 0], "starts": [[0, 1]]}, "invalid-request", "/starts"),
        ({"starts": []}, "invalid-request", "/starts"),
        ({"starts": [[0, 2]], "closures": [GATE]}, "start-blocked", "/starts"),
        ({"start": [0, 2], "closures": [GATE]}, "start-blocked", "/start"),
        ({"goals": "sand"}, "invalid-request", "/goals"),
        ({"goals": {"rect": [[0, 0], [1, 1]]}}, "out-of-bounds", "/goals/rect/1"),
        ({"goals": {"rectangle": []}}, "invalid-request", "/goals"),
        ({"rules": {"slope": "tobler"}}, "invalid-request", "/rules/slope"),
        ({"rules": {"slope": [[1, 1], [1, 2]]}}, "invalid-request", "/rules/slope/1"),
        ({"rules": {"slope": [[0, -1]]}}, "invalid-request", "/rules/slope/0"),
        ({"rules": {"slope": [[0, 1, 2]]}}, "invalid-request", "/rules/slope/0"),
        ({"heights": [[0] * 4]}, "invalid-request", "/heights"),
        ({"heights": [[0, 0, 0, 0, "1"]]}, "invalid-request", "/heights/0"),
        ({"heights": [[0, 0, 0, 0, True]]}, "invalid-request", "/heights/0"),
        ({"heights": [[0, 0, 0, 0, 1e300]]}, "invalid-request", "/heights/0/4"),
        (
            {"preset": "least-cost-path", "rules": {"diagonal_factor": 1}},
            "invalid-request",
            "/rules/diagonal_factor",
        ),
        ({"closures": [{"cells": [[0, 9]]}]}, "out-of-bounds", "/closures/0/cells/0"),
        ({"closures": [GATE | {"untl": 1}]}, "invalid-request", "/closures/0/untl"),
        ({"closures": [GATE | {"from": -1}]}, "invalid-request", "/closures/0/from"),
        ({"closures": [GATE | {"until": LAST_TICK + 1}]}, "invalid-request", "/closures/0/until"),
        ({"closures": [GATE | {"until": 0, "every": 0}]}, "invalid-request", "/closures/0/every"),
        ({"closures": [GATE | {"every": 2}]}, "invalid-request", "/closures/0/until"),
        ({"closures": [GATE | {"from": 4}]}, "invalid-request", "/closures/0/until"),
        ({"closures": [{"cells": [[0, 1]], "every": 5}]}, "invalid-request", "/closures/0/until"),
        ({"closures": [GATE | {"every": 101}, GATE | {"every": 103}]}, "too-large", "/closures"),
        ({"closures": [{"cells": [[0, 1]] * 1_000_001}]}, "too-large", "/closures"),
        ({"closures": [GATE], "rules": {"cycle": {"day": 1, "night": 1}}}, "unsupported", "/closures"),
        ({"closures": [GATE], "rules": {"agent_radius": 0.2}}, "unsupported", "/closures"),
        ({"closures": [GATE], "avoid": []}, "unsupported", "/avoid"),
        ({"closures": [GATE], "include": ["smooth"]}, "unsupported", "/include"),
        ({"locks": [{"key": [[0, 1]]}]}, "invalid-request", "/locks/0/door"),
        ({"locks": [{"key": [[0, 1]], "required": True}] * 17}, "invalid-request", "/locks"),
        (
            {"locks": [{"key": [[0, 1]], "required": True}], "via": [[0, 2]], "via_order": "best"},
            "unsupported",
            "/via_order",
        ),
        ({"rules": {"jumps": [{"by": [0, 0]}], "walk": False}}, "invalid-request", "/rules/jumps/0/by"),
        ({"rules": {"jumps": [{"by": [0, 1]}]}}, "invalid-request", "/rules/jumps/0/by"),
        (
            {"rules": {"jumps": [{"by": [1, 1]}], "diagonals": "always"}},
            "invalid-request",
            "/rules/jumps/0/by",
        ),
        ({"rules": {"jumps": [{"by": [0, 10**30]}]}}, "invalid-request", "/rules/jumps/0/by"),
        ({"rules": {"jumps": [{"by": [0, 2]}] * 65}}, "invalid-request", "/rules/jumps"),
    ],
)
def test_a_bad_request_is_refused_at_the_field_at_fault(client, fields, code, pointer):
    reply = client.post("/v1/solve", json=LINE | fields).json
    assert (reply["code"], reply["errors"][0]["pointer"]) == (code, pointer)


def test_rules_that_together_remember_too_much_are_refused():
    fields = {"closures": [GATE | {"until": LAST_TICK}], "locks": [{"key": [[0, 1]], "required": True}] * 16}
    rules = {"jumps": [{"by": [0, 2]}], "max_jumps": 1_000_000}
    assert refusal(solve, **LINE, **fields, rules=rules).code == "too-large"


@pytest.mark.parametrize(
    "fields",
    [
        {"locks": [{"key": [[row, 299 - row]], "required": True} for row in range(0, 288, 18)]},
        {"closures": [{"cells": [[299, 299]], "until": 10**6}], "rules": {"wait_cost": 9}},
    ],
    ids=["keys", "closures"],
)
def test_a_search_with_very_many_states_stops_at_its_limits(fields):
    body = {"board": np.zeros((300, 300), np.uint8)} | fields
    assert refusal(call, operations.solve, body, max_search_bytes=16 * MIB).code == "memory-limit"
    assert refusal(call, operations.solve, body | {"timeout_ms": 50}).code == "time-limit"


def test_python_takes_heights_as_an_array():
    board = gridroute.Board(["..."])
    assert board.solve(heights=np.array([[0, 1, 3]]), rules={"slope": [[0, 0], [2, 2]]}).cost == 3


def test_heights_with_cells_of_another_size_are_refused():
    hill, rules = (
        gridroute.Board([[0, 3]], cell_values="heights", resolution=30),
        {"slope": [[0, 0], [1, 10]]},
    )
    assert solve([".."], resolution=30, heights=hill, rules=rules).cost == pytest.approx(1)
    assert "resolution=30" in refusal(solve, [".."], heights=hill, rules=rules).detail
