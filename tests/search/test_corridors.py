"""Corridors, and the nearest of several sources, held to the oracle."""

import numpy as np
import pytest
from hypothesis import given

import gridroute
from gridroute import operations
from tests.support.general_rules import general_request
from tests.support.oracle import Oracle
from tests.support.solving import (
    add_steering,
    call,
    can_start,
    random_board,
    random_point,
    random_trip,
    randoms,
    refusal,
    same_cost,
    seeded,
    without,
)
from tests.support.thresholds import lower_thresholds


def cells_of(request):
    return [[row, col] for row, symbols in enumerate(request["board"]) for col in range(len(symbols))]


def cost_of(request):
    oracle = Oracle(request)
    return oracle.answer()[1] if can_start(oracle) else None


def field_request(rng, most_side=4):
    return without(general_request(rng, most_side=most_side), "via", "via_order", "if_unreachable")


def corridor_request(rng):
    request = without(field_request(rng), "closures", "locks")
    return request | {"rules": without(request["rules"], "max_breaks", "max_jumps")}


def field_of(request, rng):
    """None if the start is blocked."""
    with pytest.MonkeyPatch.context() as patch:
        if rng.random() < 0.5:
            lower_thresholds(patch, rng)
        try:
            return call(operations.cost_field, request)
        except gridroute.GridrouteError as error:
            oracle = Oracle(request)
            if error.code != "start-blocked" or can_start(oracle):
                raise
    return None


def check_corridor(request, rng):
    limit = rng.choice([np.inf, np.inf, 4, 12.5])
    if reply := field_of(request | ({"max_cost": limit} if limit < np.inf else {}), rng):
        costs = [cost_of(request | {"via": [cell]}) for cell in cells_of(request)]
        expected = [None if cost is None or cost > limit + 1e-9 else same_cost(cost) for cost in costs]
        assert [cost for row in reply["costs"] for cost in row] == expected, request


@seeded(1200)
@given(randoms)
def test_a_corridor_holds_what_a_solve_with_each_waypoint_costs(rng):
    check_corridor(corridor_request(rng), rng)


@seeded(600)
@given(randoms)
def test_halves_are_joined_within_the_limits_on_steering(rng):
    request = random_trip(rng, random_board(rng, 5, walls=0.05, others=rng.choice(["", "ab"])))
    request["rules"] = {"turn_cost": rng.choice([0, 3]), "diagonals": rng.choice(["never", "always"])}
    add_steering(rng, request)
    check_corridor(request, rng)


def test_the_reindeer_maze_has_45_cells_on_its_best_routes():
    """The first example of Advent of Code 2024, day 16, by Eric Wastl."""
    maze = """
        ###############
        #.......#....E#
        #.#.###.#.###.#
        #.....#.#...#.#
        #.###.#####.#.#
        #.#.#.......#.#
        #.#.#####.###.#
        #...........#.#
        ###.#.#####.#.#
        #...#.....#.#.#
        #.#.#.###.#.#.#
        #.....#...#.#.#
        #.###.#.#.#.#.#
        #S..#.....#...#
        ###############"""
    board = gridroute.Board(maze.split())
    ends = {"start": board.start_marks[0], "goal": board.goal_marks[0], "start_heading": "E"}
    costs = board.field(**ends, rules={"turn_cost": 1000}).costs
    assert (costs.min(), np.count_nonzero(costs == costs.min())) == (7036, 45)
    assert board.field(**ends, rules={"turn_cost": 1000}, max_cost=7036).reachable == 45


def check_nearest(request, end, rng, solve_for):
    """`end` is "start" or "goal". The list has a point twice, and may have some that are blocked."""
    points = [random_point(rng, request["board"]) for _ in range(rng.randint(1, 4))]
    points.insert(1, points[0])
    request = without(request, end, f"{end}s")
    reply = field_of(request | {f"{end}s": points, "include": ["nearest"]}, rng)
    for row, col in cells_of(request) if reply else ():
        costs = [cost_of(request | {end: point} | solve_for([row, col])) for point in points]
        least, nearest = min({*costs} - {None}, default=None), reply["nearest"][row][col]
        assert reply["costs"][row][col] == same_cost(least), (request, points)
        assert (nearest is None) == (least is None)
        assert nearest is None or costs[nearest] == same_cost(least), (request, points)


@seeded(500)
@given(randoms)
def test_the_nearest_start_gives_each_cell_its_cost(rng):
    request = without(field_request(rng), "goal", "goals", "goal_heading")
    check_nearest(request, "start", rng, lambda cell: {"goal": cell})


@seeded(500)
@given(randoms)
def test_the_nearest_goal_gives_each_cell_its_cost(rng):
    request = without(field_request(rng), "start", "starts", "closures", "locks")
    check_nearest(request, "goal", rng, lambda cell: {"start": cell})


@seeded(400)
@given(randoms)
def test_a_corridor_names_the_start_or_the_goal_of_each_cells_route(rng):
    request, end = corridor_request(rng), rng.choice(["start", "goal"])
    if end == "goal":
        request = {"start": random_point(rng, request["board"])} | without(request, "starts")
    check_nearest(request, end, rng, lambda cell: {"via": [cell]})


def test_long_routes_are_followed_back_to_their_source():
    weights = np.random.default_rng(1).uniform(1, 9, (300, 300))
    weights[1::4, 1:], weights[3::4, :-1] = np.inf, np.inf  # one winding passage
    board, starts = gridroute.Board(weights, cell_values="weights"), [(0, 299), (150, 7), (298, 100)]
    each = np.array([board.field(start=start).costs for start in starts])
    expected = np.where(each.min(axis=0) < np.inf, each.argmin(axis=0), -1)
    assert np.array_equal(board.field(starts=starts, include=["nearest"]).nearest, expected)


def test_nearest_counts_every_point_that_was_sent():
    goals = [[0, 0], [0, 0], [0, 1], [0, 4]]
    request = {"board": ["#...."], "goals": goals, "snap": 1, "include": ["nearest"]}
    assert call(operations.cost_field, request)["nearest"] == [[None, 0, 0, 3, 3]]
    reached = call(operations.cost_field, request | {"format": "sparse", "max_cost": 0})["reached"]
    assert reached == [{"cell": [0, 1], "cost": 0, "nearest": 0}, {"cell": [0, 4], "cost": 0, "nearest": 3}]


def test_a_corridors_goal_snaps_as_a_solves_does():
    board, ends = gridroute.Board(["..##."]), {"start": (0, 0), "goal": (0, 3), "snap": 2}
    field = board.field(**ends)
    assert field.snapped == board.solve(**ends).snapped and field.costs[0, :2].tolist() == [1, 1]


ENDS, NEAREST = {"start": [0, 0], "goal": [1, 2]}, {"include": ["nearest"]}


@pytest.mark.parametrize(
    ("fields", "code"),
    [
        (ENDS | {"rules": {"max_breaks": 1}}, "unsupported"),
        (ENDS | {"rules": {"max_jumps": 1, "jumps": [{"by": [0, 2]}]}}, "unsupported"),
        (ENDS | {"closures": [{"cells": [[0, 1]]}]}, "unsupported"),
        (ENDS | {"locks": [{"key": [[0, 1]], "required": True}]}, "unsupported"),
        (ENDS | {"include": ["directions"]}, "unsupported"),
        (NEAREST | {"starts": [[0, 0]], "format": "npy"}, "unsupported"),
        (NEAREST, "invalid-request"),
        (NEAREST | {"goal": [0, 0]}, "invalid-request"),
        (NEAREST | {"starts": {"rect": [[0, 0], [1, 1]]}}, "invalid-request"),
    ],
)
def test_what_cannot_be_answered_is_refused(fields, code):
    assert refusal(gridroute.Board(["...", "..."]).field, **fields).code == code
