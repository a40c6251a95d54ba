"""One route among agents that are already under way."""

import random

import numpy as np
import pytest
from hypothesis import given

from gridroute import Board, operations, solve
from tests.support.oracle import STEPS
from tests.support.solving import (
    MORE,
    call,
    check_path,
    in_metres,
    random_point,
    random_request,
    randoms,
    refusal,
    same_cost,
    seeded,
)
from tests.support.thresholds import lower_thresholds
from tests.support.traffic_oracle import TrafficOracle

CORRIDOR = ["....", "#.##"]


def random_walk(rng, request, ticks, start=None):
    """It minds no walls, and may take a link."""
    board, oracle = request["board"], TrafficOracle(request | {"avoid": []})
    path = [start or tuple(random_point(rng, board))]
    for _ in range(ticks):
        row, col = path[-1]
        ways = [(row + STEPS[name][0], col + STEPS[name][1]) for name in "NESW"]
        path.append(rng.choice([path[-1], *filter(oracle.cells.get, ways), *oracle.links.get(path[-1], ())]))
    return [list(point) for point in path]


def random_crowd(rng, most_side=5):
    while True:
        request = random_request(rng, most_side, rng.choice([(), MORE]))
        if not {"diagonals", "agent_size", "agent_radius"} & request["rules"].keys():
            break
    request["rules"] = {name: value for name, value in request["rules"].items() if "break" not in name}
    request = {name: value for name, value in request.items() if name not in ("if_unreachable", "via_order")}
    request["avoid"] = [
        {
            "path": [in_metres(rng, request, at) for at in random_walk(rng, request, rng.choice([0, 3, 9]))],
            "start_tick": rng.choice([0, 0, 1, 4]),
            "stays": rng.random() < 0.2,
        }
        for _ in range(rng.choice([0, 1, 2, 3, 6]))
    ]
    return request


@seeded(600)
@given(randoms)
def test_any_mix_agrees_with_the_oracle(rng):
    request = random_crowd(rng)
    oracle = TrafficOracle(request)
    if not oracle.is_start_free():
        assert refusal(solve, **request).code == "start-blocked"
        return
    status, cost = oracle.answer()
    with pytest.MonkeyPatch.context() as patch:
        if rng.random() < 0.7:
            lower_thresholds(patch, rng)
        for algorithm in ("auto", "dijkstra"):
            result = solve(**request, algorithm=algorithm)
            assert (result.status, result.cost) == (status, same_cost(cost)), (algorithm, request)
            if cost is not None:
                check_path(oracle, result)


@seeded(300)
@given(randoms)
def test_verify_judges_any_walk_as_the_oracle_does(rng):
    request = random_crowd(rng, most_side=3)
    request.pop("via", None), request.pop("goals", None)
    path = random_walk(rng, request, rng.randint(0, 6), tuple(request["start"]))
    oracle = TrafficOracle(request := request | {"goal": path[-1]})
    if oracle.is_start_free():
        read = {name: request.pop(name) for name in ("legend", "resolution", "origin") if name in request}
        verdict, replayed = Board(request.pop("board"), **read).verify(path, **request), oracle.replay(path)
        assert verdict.cost == same_cost(replayed and replayed["cost"])
        if oracle.walk(path) is None:
            at = verdict.violation.index
            assert oracle.walk(path[:at]) and not oracle.walk(path[: at + 1])


def test_a_route_steps_aside_for_an_agent_that_comes_the_other_way():
    other = {"path": [[0, 3], [0, 2], [0, 1], [0, 0]]}
    result = solve(CORRIDOR, start=[0, 0], goal=[0, 3], avoid=[other])
    assert result.path == [[0, 0], [0, 1], [1, 1], [0, 1], [0, 2], [0, 3]]


def test_following_is_allowed_but_swapping_is_not():
    assert solve(["..."], goal=[0, 1], avoid=[{"path": [[0, 1], [0, 2]]}]).cost == 1
    assert solve([".."], avoid=[{"path": [[0, 1], [0, 0]]}]).status == "unreachable"


def test_the_cheapest_route_is_not_always_the_earliest():
    board, other = ["...", "..."], {"path": [[0, 1]] * 6, "stays": False}
    quick = solve(board, goal=[0, 2], avoid=[other])
    patient = solve(board, goal=[0, 2], avoid=[other], rules={"wait_cost": 0.25}, include=["breakdown"])
    assert (quick.cost, quick.waits) == (4, 0)
    assert (patient.cost, patient.waits, patient.breakdown["waits"]) == (3.25, 5, 1.25)


def test_a_route_paces_about_where_that_is_cheaper_than_waiting():
    other = {"path": [[0, 2]], "start_tick": 1001, "stays": False}
    result = solve(["..."], avoid=[other], rules={"wait_cost": 3})
    assert (result.cost, result.waits) == (1002, 0)


def test_a_goal_on_which_another_stays_is_blocked():
    result = solve(["..."], avoid=[{"path": [[0, 2]], "start_tick": 50}])
    assert (result.status, result.reason, result.explored_states) == ("unreachable", "goal-blocked", 0)


@pytest.mark.parametrize(
    ("path", "index", "words"),
    [
        ([[0, 0], [0, 0], [0, 0], [0, 0]], 3, "[0, 0] is where avoid[1] is at tick 3."),
        ([[0, 0], [0, 0], [0, 0], [0, 1]], 3, "swapping cells with avoid[1]"),
        ([[0, 0], [0, 1], [1, 1], [0, 1], [0, 0]], 4, "is where avoid[1] stays"),
        ([[0, 0], [0, 1], [1, 1]], 2, "too soon: avoid[0] comes there at tick 9."),
    ],
)
def test_verify_names_the_agent_and_the_tick(path, index, words):
    avoid = [{"path": [[1, 1]], "start_tick": 9, "stays": False}, {"path": [[0, 3], [0, 2], [0, 1], [0, 0]]}]
    violation = Board(CORRIDOR).verify(path, goal=[1, 1], avoid=avoid).violation
    assert violation.index == index and words in violation.detail


@pytest.mark.parametrize(
    ("fields", "code", "pointer"),
    [
        ({"avoid": [{"path": [[0, 0]]}]}, "start-blocked", "/start"),
        ({"avoid": [{"path": [[0, 1]]}, {"path": [[0, 3], [0, 4]]}]}, "out-of-bounds", "/avoid/1/path/1"),
        ({"avoid": [{"path": [[10**30, 0]]}]}, "out-of-bounds", "/avoid/0/path/0"),
        ({"avoid": [{"path": [[0, 3]]}, {"path": [[0, 1], [0, 3]]}]}, "invalid-request", "/avoid/1/path/1"),
        ({"avoid": [{"path": []}]}, "invalid-request", "/avoid/0/path"),
        ({"avoid": [{"path": [[0, 1]], "start_tick": 10**6 + 1}]}, "invalid-request", "/avoid/0/start_tick"),
        ({"avoid": [{"path": [[0, 1]]}] * 10_001}, "too-large", "/avoid"),
        ({"avoid": [{"path": np.zeros((10**6 + 1, 2))}] * 2}, "too-large", "/avoid"),
        ({"rules": {"max_breaks": 1}}, "unsupported", "/avoid"),
        ({"rules": {"diagonals": "always"}}, "unsupported", "/avoid"),
        ({"rules": {"agent_size": 2}}, "unsupported", "/avoid"),
        ({"rules": {"agent_radius": 0.5}}, "unsupported", "/avoid"),
        ({"if_unreachable": "nearest"}, "unsupported", "/avoid"),
        ({"via": [[0, 1]], "via_order": "best"}, "unsupported", "/via_order"),
        ({"include": ["smooth"]}, "unsupported", "/include"),
        ({"algorithm": "bucket-astar"}, "unsupported", "/algorithm"),
    ],
)
def test_refusals_name_the_field(fields, code, pointer):
    error = refusal(call, operations.solve, {"board": CORRIDOR, "goal": [0, 3], "avoid": [], **fields})
    assert (error.code, error.errors[0].pointer) == (code, pointer)


def test_a_matrix_and_a_field_refuse_it_and_do_not_ignore_it():
    board, avoid = Board(CORRIDOR), [{"path": [[0, 1]]}]
    assert refusal(board.matrix, [[0, 0]], [[0, 3]], avoid=avoid).code == "unsupported"
    assert refusal(board.field, avoid=avoid).code == "unsupported"


def test_each_query_of_a_batch_avoids_the_top_levels_agents_or_its_own():
    board, gate = Board(["." * 60] * 60), [{"path": [[row, 30]] * 200, "stays": False} for row in range(60)]
    queries = [*({"start": [row, 0]} for row in range(20)), {"start": [0, 0], "avoid": []}]
    results = board.batch(queries, goal=[0, 31], avoid=gate)
    assert [result.cost for result in results] == [201] * 20 + [31]


def rough_ground(side):
    return Board(np.random.default_rng(1).integers(1, 10, (side, side)), cell_values="weights")


def test_on_rough_ground_the_search_takes_about_one_sweep_of_the_board():
    board, rng = rough_ground(200), random.Random(1)
    ends = [{"start": random_point(rng, ["." * 200] * 200), "goal": [row, 100]} for row in range(0, 200, 5)]
    avoid = [{"path": board.solve(**each).path} for each in ends]
    result = board.solve(avoid=avoid, rules={"turn_cost": 2})
    assert result.status == "solved" and result.explored_states < 8 * 200 * 200


def test_a_goal_that_others_shut_in_is_found_out_without_trying_every_cost():
    ring = [{"path": [point] * 300} for point in ([199, 198], [198, 199])]
    result = rough_ground(200).solve(avoid=ring)
    assert result.status == "unreachable" and result.explored_states < 8 * 200 * 200


@pytest.mark.parametrize("tick", [600, 601])
@pytest.mark.parametrize("wait_cost", [1.5, 3])
def test_passing_the_time_by_moving_does_not_try_every_way_to(tick, wait_cost):
    late = {"path": [[20, 20]], "start_tick": tick, "stays": False}
    result = solve(["." * 100] * 100, goal=[20, 20], avoid=[late], rules={"wait_cost": wait_cost})
    assert result.cost == (min(600 + wait_cost, 602) if tick == 600 else 602)
    assert result.explored_states < 20 * tick


def test_a_long_wait_for_the_goal_does_not_send_the_search_all_over_the_board():
    late = {"path": [[20, 20]], "start_tick": 5000, "stays": False}
    result = solve(["." * 500] * 500, goal=[20, 20], avoid=[late])
    assert (result.cost, result.moves) == (5001, 40) and result.explored_states < 200
