"""Published answers, and the ways in which other pathfinders have failed their users."""

import json
import random

import pytest

from benchmarks.boards import MOVING_AI_RULES, MOVING_AI_TOLERANCE, moving_ai_board, moving_ai_scenarios
from gridroute import solve
from tests.support.needs import shared
from tests.support.oracle import STEPS
from tests.support.solving import refusal


@pytest.mark.parametrize("algorithm", ["auto", "astar", "dijkstra"])
@pytest.mark.parametrize(
    "name",
    [
        "published",
        "pitfalls",
        "new/published",
        "new/steering",
        "new/metres",
        "new/avoid",
        "next/bodies",
        "next/rules",
        "next/published",
    ],
)
def test_cases_with_known_answers(client, name, algorithm):
    cases = [json.loads(line) for line in shared(f"cases/{name}.jsonl").read_text().splitlines()]
    if name == "new/metres":  # its answers for a body measure to the centres of walls
        cases = [
            case for case in cases if not {"agent_radius", "clearance"} & {*case["request"].get("rules", ())}
        ]
    assert cases
    for case in cases:
        response = client.post("/v1/solve", json=case["request"] | {"algorithm": algorithm})
        reply = response.json | {"http": response.status_code}
        expected = case["expect"]
        if isinstance(expected.get("cost"), float):
            expected["cost"] = pytest.approx(expected["cost"], rel=1e-9)
        assert {field: reply.get(field) for field in expected} == expected, case["source"]


def test_a_sample_of_moving_ai_scenarios_has_the_published_lengths():
    maps = sorted(shared("maps/movingai").glob("*.map"))
    assert len(maps) == 13
    for path in maps:
        board, sample = moving_ai_board(path), random.Random(1).sample(moving_ai_scenarios(path), 40)
        for algorithm, scenarios in (("auto", sample), ("astar", sample[:4])):
            for start, goal, length in scenarios:
                result = solve(board, start=start, goal=goal, rules=MOVING_AI_RULES, algorithm=algorithm)
                assert result.cost == pytest.approx(length, rel=MOVING_AI_TOLERANCE), (path.name, start, goal)


@pytest.fixture(params=["auto", "astar", "dijkstra"])
def solver(request):
    return lambda board, **fields: solve(board, algorithm=request.param, **fields)


def test_of_two_equally_long_routes_the_straighter_wins(solver):
    result = solver(["S...", ".#.#", "...G"], preset="race-track")
    assert (result.cost, result.turns) == (1000, 1)


def test_a_longer_route_wins_if_it_has_fewer_bends(solver):
    result = solver([".....", "S###.", "..##.", "#..#.", "##.G."], rules={"turn_cost": 10})
    assert (result.cost, result.turns) == (40, 3)


def test_the_cheapest_way_into_a_cell_may_face_the_wrong_way(solver):
    assert solver(["00010", "01000", "00001", "00100", "10000"], preset="race-track").cost == 2300


@pytest.mark.parametrize(("board", "goal"), [(["." * 7] * 2, [1, 6]), ([".."] * 7, [6, 1])])
def test_a_point_is_row_then_column_on_wide_and_tall_boards(solver, board, goal):
    assert solver(board, goal=goal).end == goal
    swapped = refusal(solver, board, goal=goal[::-1])
    assert swapped.code == "out-of-bounds"
    assert f"swapping the two gives {goal}" in swapped.detail


def test_weights_steer_the_route_round_dear_cells(solver):
    result = solver([[1, 9, 1], [1, 1, 1]], cell_values="weights", goal=[0, 2])
    assert (result.cost, result.path) == (4, [[0, 0], [1, 0], [1, 1], [1, 2], [0, 2]])


@pytest.mark.parametrize(
    ("board", "rules"),
    [(["..#"], {}), (["..@"], {"max_breaks": 5}), (["...", "...", "..."], {"agent_size": 2})],
)
def test_a_goal_that_cannot_be_entered_is_answered_without_a_search(solver, board, rules):
    result = solver(board, rules=rules)
    assert (result.status, result.reason, result.explored_states) == ("unreachable", "goal-blocked", 0)


@pytest.mark.parametrize("wait_cost", [0, 1])
def test_a_walled_in_goal_ends_the_search_even_where_waiting_is_allowed(solver, wait_cost):
    rules = {"cycle": {"day": 2, "night": 3}, "max_breaks": 3, "wait_cost": wait_cost}
    result = solver(["S#.@.", "..#@G"], rules=rules)
    assert (result.status, result.reason, result.cost, result.path) == ("unreachable", "no-route", None, [])


@pytest.mark.parametrize(
    ("board", "moves"),
    [(["S.", ".G"], [1, 1, 1]), (["S#", ".G"], [2, 1, 1]), (["S#", "#G"], [0, 0, 1])],
)
def test_diagonals_pass_only_the_corners_that_the_policy_allows(solver, board, moves):
    policies = ["no-corner-cutting", "corner-cutting", "always"]
    assert [solver(board, rules={"diagonals": policy}).moves for policy in policies] == moves


@pytest.mark.parametrize(
    "rules", [{}, {"turn_cost": 1}, {"max_breaks": 1}, {"diagonals": "no-corner-cutting"}, {"step_cost": 0}]
)
def test_a_route_from_a_cell_to_itself_stays_put(solver, rules):
    result = solver(["...", "..."], start=[1, 1], goal=[1, 1], rules=rules | {"start_cost": 7})
    assert (result.cost, result.path, result.moves) == (7, [[1, 1]], 0)


@pytest.mark.parametrize(
    ("board", "fields"),
    [
        (["#."], {"rules": {"max_breaks": 1}}),
        (["@."], {}),
        ([".."], {"edits": [{"cell": [0, 0], "to": "wall"}]}),
        (["..."] * 3, {"rules": {"agent_size": 3}}),
    ],
)
def test_a_blocked_start_is_refused(solver, board, fields):
    assert refusal(solver, board, **fields).code == "start-blocked"


def test_of_several_goals_the_cheapest_wins_and_not_the_nearest(solver):
    assert solver(["G#S...G", ".#.....", "......."]).end == [0, 6]


@pytest.mark.parametrize(("heading", "second"), [("E", [0, 1]), ("S", [1, 0])])
def test_the_start_heading_picks_the_route(solver, heading, second):
    result = solver(["S..", ".#.", "..G"], start_heading=heading, rules={"turn_cost": 2})
    assert (result.cost, result.path[1]) == (6, second)
    assert tuple(second) == STEPS[heading]


@pytest.mark.parametrize("board", [["...", ".."], ["..", "..."], [[0, 0], [0]], "...\n..\n..."])
def test_ragged_rows_are_refused(board):
    assert refusal(solve, board).code == "invalid-board"


@pytest.mark.parametrize("board", [[], [[]], [""], "", "\n\n"])
def test_a_board_with_no_cells_is_refused(board):
    assert refusal(solve, board).code == "invalid-board"


@pytest.mark.parametrize(
    ("fields", "pointer"),
    [
        ({"goal": [0, 1.5]}, "/goal/1"),
        ({"start": [0.5, 0]}, "/start/0"),
        ({"goals": [[0, 0], [0, 0.1]]}, "/goals/1/1"),
        ({"via": [[0, 0.5]]}, "/via/0/1"),
        ({"edits": [{"cell": [0.5, 0], "to": "open"}]}, "/edits/0/cell/0"),
    ],
)
def test_a_fractional_point_is_refused(fields, pointer):
    error = refusal(solve, ["..."], **fields)
    assert (error.code, error.errors[0].pointer) == ("invalid-request", pointer)


def test_the_same_request_gets_the_same_route_whatever_ran_between(solver):
    board, rng = ["." * 300] * 300, random.Random(1)
    first = solver(board, goal=[40, 50]).to_dict()
    for rules in ({}, {"turn_cost": 1}, {"max_breaks": 2}, {"diagonals": "no-corner-cutting"}):
        solve(board, start=[rng.randrange(300), rng.randrange(300)], goal=[20, 20], rules=rules)
        assert solver(board, goal=[40, 50]).to_dict() == first
