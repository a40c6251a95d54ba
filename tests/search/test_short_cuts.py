"""Following corridors and searching from both ends, on boards made to bring them out."""

import numpy as np
import pytest
from hypothesis import given

import gridroute
from benchmarks.boards import maze, scattered
from gridroute import operations
from gridroute.model.limits import Limits
from gridroute.search.pricing import Route
from gridroute.search.run import Run
from gridroute.search.solvers import turn_astar
from tests.support.oracle import NAMES, Oracle
from tests.support.solving import (
    check_against_oracle,
    check_path,
    random_board,
    random_point,
    random_trip,
    randoms,
    same_cost,
    seeded,
)


def maze_with_loops(rng, side, floors="."):
    walls = maze(side, np.random.default_rng(rng.getrandbits(32)))
    opened = rng.choice([0, 0.02, 0.1, 0.3])
    return [
        "".join("#" if wall and rng.random() >= opened else rng.choice(floors) for wall in row)
        for row in walls
    ]


def with_turn_cost(rng, request):
    request["rules"] = {"step_cost": rng.choice([0, 1, 100, 0.3]), "turn_cost": rng.choice([1, 2, 500, 0.7])}
    return request | ({"start_heading": rng.choice(NAMES)} if rng.random() < 0.5 else {})


@seeded(1000)
@given(randoms)
def test_corridors_with_a_turn_cost(rng):
    request = with_turn_cost(rng, random_trip(rng, maze_with_loops(rng, rng.randint(3, 15))))
    assert check_against_oracle(request, ["turn-astar"])


@seeded(1000)
@given(randoms)
def test_corridors_with_weights(rng):
    board = maze_with_loops(rng, rng.randint(3, 15), rng.choice([".", ".a", "ab", "b", "....c", "c"]))
    assert check_against_oracle(random_trip(rng, board), ["bucket-astar"])


@pytest.mark.parametrize("floor", [".", "b", "c"])
@seeded(60)
@given(rng=randoms)
def test_a_ring_too_long_to_follow_at_one_go(floor, rng):
    inside = floor + "#" * rng.randint(100, 400) + floor
    request = random_trip(rng, [floor * len(inside), inside, floor * len(inside)])
    request["goal"] = [rng.choice([0, 2]), rng.randrange(len(inside))]
    assert check_against_oracle(request, ["bucket-astar"])
    if floor == ".":
        assert check_against_oracle(with_turn_cost(rng, request), ["turn-astar"])


def check_from_both_ends(request, least_slice):
    oracle = Oracle(request)
    problem, budget = operations.read_problem(request, operations.Context(Limits()))
    with pytest.MonkeyPatch.context() as patch, Run(problem.board.grid, budget) as run:
        patch.setattr(turn_astar, "LEAST_SLICE", least_slice)
        found = turn_astar.find_from_both_ends(problem, run)
    route = None if found is None else Route(problem, run.grid, found.cells)
    assert (route and route.cost()) == same_cost(oracle.answer()[1]), request
    if route:
        assert oracle.replay(run.grid.points(route.cells).tolist())["cost"] == same_cost(route.cost())


@seeded(3000)
@given(randoms)
def test_searching_from_both_ends_agrees_with_the_oracle_however_they_take_turns(rng):
    board = maze_with_loops(rng, rng.randint(3, 13)) if rng.random() < 0.3 else random_board(rng, 13)
    request = with_turn_cost(rng, random_trip(rng, board))
    row, col = request["goal"]
    if request["start"] != request["goal"] and board[row][col] == ".":
        check_from_both_ends(request, rng.choice([1, 2, 5, 20]))


@pytest.mark.parametrize("least_slice", [1, 2, 5])
def test_the_search_from_the_goal_does_not_choose_the_first_move(least_slice):
    trip = {"start": [1, 1], "goal": [0, 0], "start_heading": "S", "rules": {"step_cost": 0, "turn_cost": 5}}
    for board in (["..", "..", "..", "#.", "..", "#.", ".."], ["..", "..", "#.", "..", "..", ".."]):
        check_from_both_ends(trip | {"board": board}, least_slice)


@seeded(60)
@given(randoms)
def test_large_cluttered_boards_match_dijkstra(rng):
    walls = np.random.default_rng(rng.getrandbits(32)).random((260, 260)) < rng.choice([0.1, 0.25, 0.38])
    board = ["".join(".#"[wall] for wall in row) for row in walls.tolist()]
    request = with_turn_cost(rng, random_trip(rng, board))
    if rng.random() < 0.3:
        request["goal"] = [request["start"][0], random_point(rng, board)[1]]
    result = gridroute.solve(**request)
    assert result.cost == same_cost(gridroute.solve(**request, algorithm="dijkstra").cost)
    if result.path:
        check_path(Oracle(request), result)


def test_among_scattered_walls_two_ends_explore_fewer_states_than_one(monkeypatch):
    board = scattered(499, 0.2, np.random.default_rng(1))
    from_both = gridroute.solve(board, preset="race-track")
    monkeypatch.setattr(turn_astar, "TRIAL_STATES", 2 * board.size)
    from_one = gridroute.solve(board, preset="race-track")
    assert from_both.cost == from_one.cost
    assert from_both.explored_states < 0.75 * from_one.explored_states


def test_a_maze_takes_about_one_state_a_cell_despite_its_turns():
    board = maze(499, np.random.default_rng(1))
    plain, turning = gridroute.solve(board), gridroute.solve(board, rules={"turn_cost": 0.001})
    assert turning.explored_states < 1.15 * plain.explored_states
