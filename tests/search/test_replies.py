import dataclasses

import numpy as np
import pytest
from hypothesis import given

from gridroute import solve
from tests.support.oracle import Oracle
from tests.support.solving import random_request, randoms, refusal, same_cost, seeded

NIGHT_WALL = {"preset": "wall-break-day-night", "rules": {"max_breaks": 1}}


def test_a_reply_holds_the_path_and_its_counts():
    reply = solve(["0010"], **NIGHT_WALL).to_dict()
    assert reply.pop("explored_states") >= 4
    assert reply == {
        "status": "solved",
        "cost": 5,
        "path": [[0, 0], [0, 1], [0, 1], [0, 2], [0, 3]],
        "end": [0, 3],
        "moves": 3,
        "turns": 0,
        "waits": 1,
        "breaks": 1,
        "broken_walls": [[0, 2]],
        "links_used": 0,
        "jumps_used": 0,
        "end_heading": "E",
        "algorithm": "break-astar",
        "optimal": True,
    }


def test_actions_tell_each_tick():
    actions = solve(["0010"], **NIGHT_WALL, include=["actions"]).actions
    assert [tuple(action.values()) for action in actions] == [
        (0, "move", [0, 1], "E", "day", 2),
        (1, "wait", [0, 1], "E", "night", 3),
        (2, "break", [0, 2], "E", "day", 4),
        (3, "move", [0, 3], "E", "night", 5),
    ]


def test_the_breakdown_and_the_last_action_come_to_the_cost():
    rules = {"start_cost": 1, "step_cost": 10, "turn_cost": 100, "max_breaks": 1, "break_cost": 1000}
    rules |= {"wait_cost": 0.5, "cycle": {"day": 1, "night": 1}}
    result = solve(
        ["..#."], rules=rules, start_heading="N", goal_heading="SE", include=["actions", "breakdown"]
    )
    assert result.breakdown == {
        "start": 1,
        "steps": 30,
        "turns": 150,
        "breaks": 1000,
        "waits": 0.5,
        "links": 0,
        "jumps": 0,
    }
    assert result.cost == result.actions[-1]["cost"] == 1181.5
    assert result.turns == 2


@pytest.mark.parametrize(
    ("path_format", "path"),
    [("corners", [[0, 0], [0, 3], [2, 3]]), ("none", [])],
)
def test_path_formats_leave_the_rest_of_the_reply_alone(path_format, path):
    board = ["..#.", "@@@.", "@@@."]
    assert solve(board, **NIGHT_WALL, path_format=path_format).to_dict() == (
        solve(board, **NIGHT_WALL).to_dict() | {"path": path}
    )


def test_the_corners_of_a_route_that_stays_put_are_its_one_point():
    assert solve(["."], path_format="corners").path == [[0, 0]]


@pytest.mark.parametrize(
    ("fields", "cost"),
    [
        ({"rules": {"step_cost": 2.0}}, 4),
        ({"rules": {"turn_cost": 0.5}}, 2),
        ({"rules": {"step_cost": 0.25}}, 0.5),
        ({"rules": {"step_cost": 2**52}}, 2**53),
    ],
)
def test_the_cost_is_an_integer_where_every_charge_is_whole(fields, cost):
    result = solve(["..."], **fields)
    assert (result.cost, type(result.cost)) == (cost, type(cost))


@pytest.mark.parametrize("algorithm", ["auto", "astar", "dijkstra"])
@pytest.mark.parametrize(
    "rules",
    [
        {"step_cost": 2**51, "start_cost": 1},
        {"step_cost": 0, "start_cost": 2**53 + 1},
        {"step_cost": 1e308},
        {"step_cost": 1.5e308, "turn_cost": 1.5e308},
        {"turn_cost": 1.5e308},
        {"step_cost": 1e308, "diagonals": "always", "diagonal_factor": 1e308},
    ],
)
def test_a_cost_past_exactness_is_an_error_and_never_unreachable(rules, algorithm):
    assert refusal(solve, ["..."] * 3, rules=rules, algorithm=algorithm).code == "cost-overflow"


def test_a_huge_cost_that_the_route_avoids_is_no_overflow():
    assert solve(["...", "..."], goal=[0, 2], rules={"turn_cost": 1.7e308}).cost == 2


def test_nearest_ends_on_the_cheapest_of_the_nearest_cells():
    result = solve([".....", ".###.", ".#G#S", ".###.", "....."], if_unreachable="nearest")
    assert (result.status, result.reason, result.end, result.cost) == ("partial", "no-route", [2, 4], 0)
    result = solve(["..#"], if_unreachable="nearest")
    assert (result.status, result.reason, result.end) == ("partial", "goal-blocked", [0, 1])


@pytest.mark.parametrize(
    ("algorithm", "rules"),
    [
        *(
            (name, {"turn_cost": 1})
            for name in ("turn-astar", "astar", "dijkstra", "cell-bfs", "straight-first-bfs")
        ),
        *((name, {"max_breaks": 1}) for name in ("break-astar", "layered-bfs", "dominance-bfs")),
        ("bucket-astar", {}),
    ],
)
def test_explored_lists_each_expanded_cell_once_and_changes_nothing_else(algorithm, rules):
    board = ["....#", ".##..", "...#.", "#...."]
    result = solve(board, rules=rules, algorithm=algorithm, include=["explored"])
    cells = [tuple(cell) for cell in result.explored]
    assert cells[0] == (0, 0)
    assert len(set(cells)) == len(cells) <= result.explored_states
    assert set(cells) >= set(map(tuple, result.path))
    plain = solve(board, rules=rules, algorithm=algorithm).to_dict()
    assert result.to_dict() == plain | {"explored": result.explored, "explored_truncated": False}


@pytest.mark.parametrize(("cells", "truncated"), [(1_000_000, False), (1_000_001, True)])
def test_explored_stops_at_a_million_cells(cells, truncated):
    result = solve(np.zeros((1, cells), np.uint8), include=["explored"])
    assert (len(result.explored_array), result.explored_truncated) == (1_000_000, truncated)


def test_free_moves_and_free_waits_do_not_make_the_route_wander():
    rules = {"step_cost": 0, "break_cost": 1, "max_breaks": 2, "cycle": {"day": 1, "night": 1}}
    result = solve(["....."] * 5, rules=rules)
    assert (result.moves, result.waits) == (8, 0)


@pytest.mark.parametrize("algorithm", ["auto", "astar"])
@pytest.mark.parametrize("max_breaks", [1, 10**9])
def test_no_wall_is_broken_where_an_open_route_is_as_cheap(algorithm, max_breaks):
    for board in ([".#", ".."], ["..", "#."]):
        assert solve(board, rules={"max_breaks": max_breaks}, algorithm=algorithm).breaks == 0


@seeded(400)
@given(randoms)
def test_each_running_cost_is_the_price_of_the_path_so_far(rng):
    request = random_request(rng)
    oracle = Oracle(request)
    if oracle.is_open(oracle.start):
        result = solve(**request, include=["actions"])
        so_far = [
            oracle.replay(result.path[:end], reaches_goal=False)["cost"] for end in range(2, len(result.path))
        ]
        assert [action["cost"] for action in result.actions[:-1]] == [same_cost(cost) for cost in so_far]
        assert [action["cell"] for action in result.actions] == result.path[1:]


def test_a_result_can_be_made_and_copied_with_its_actions():
    found = solve([".."], include=["actions"])
    made = type(found)("solved", "astar", True, 2, actions=found.actions)
    assert made.actions == dataclasses.replace(found).actions == found.to_dict()["actions"] != []
    assert type(found)("solved", "astar", True, 2).actions is None
