"""Exits, links, weighting, steering and tours: routes, their legs and corners, and fields toward a goal."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given

from gridroute import operations, search, solve
from gridroute.model.limits import MIB, Limits
from gridroute.operations.costs import read_field
from gridroute.search import run
from gridroute.search.kernels import best_first
from gridroute.search.kernels.queues import SEEDED
from gridroute.search.kernels.stats import PAUSED
from tests.support.oracle import NAMES, STEPS, Oracle
from tests.support.solving import (
    MORE,
    call,
    check_against_oracle,
    random_conditions,
    random_point,
    random_request,
    randoms,
    refusal,
    same_cost,
    seeded,
)


@pytest.mark.parametrize("family", MORE)
@seeded(150)
@given(rng=randoms)
def test_each_family_of_rules_agrees_with_the_oracle(family, rng):
    check_against_oracle(random_request(rng, more=[family]), ["auto", "dijkstra"])


@seeded(200)
@given(randoms)
def test_the_best_order_is_the_least_over_all_orders(rng):
    request = random_conditions(rng, most_side=5, more=MORE)
    for name in ("max_breaks", "min_straight", "max_straight"):
        request["rules"].pop(name, None)
    via = [random_point(rng, request["board"]) for _ in range(rng.randint(2, 5))]
    check_against_oracle(request | {"via": via, "via_order": "best"}, ["auto"])


@seeded(500)
@given(randoms)
def test_legs_add_up_and_corners_verify_at_the_same_cost(rng):
    request = random_request(rng, more=MORE)
    oracle = Oracle(request)
    if not oracle.is_open(oracle.start):
        return
    result = solve(**request, include=["legs", "breakdown", "actions"])
    if result.status != "solved":
        return
    legs = oracle.legs(result.path, result.visit_order)
    assert result.legs == [leg | {"cost": pytest.approx(leg["cost"], abs=1e-9)} for leg in legs]
    assert sum(result.breakdown.values()) == same_cost(result.cost)
    assert sum(action["action"] == "link" for action in result.actions) == result.links_used
    if not result.waits:
        request["path_format"] = "corners"
        verdict = call(operations.verify, request | {"path": solve(**request).path})
        assert (verdict["cost"], verdict["is_cheapest"]) == (same_cost(result.cost), True)


def toward_goal(rng):
    request = random_request(rng, most_side=4, more=MORE)
    for name in ("start", "via", "via_order", "if_unreachable"):
        request.pop(name, None)
    return request


@seeded(300)
@given(randoms)
def test_a_field_toward_a_goal_equals_a_solve_from_each_cell(rng):
    request = toward_goal(rng)
    expected, board = Oracle(request).costs_toward_goal(), request["board"]
    assert call(operations.cost_field, request)["costs"] == [
        [same_cost(expected.get((r, c))) for c in range(len(row))] for r, row in enumerate(board)
    ]


@seeded(200)
@given(randoms)
def test_following_a_fields_directions_costs_what_it_says(rng):
    request = toward_goal(rng)
    request = {name: value for name, value in request.items() if not name.endswith("heading")}
    kept = ("step_cost", "start_cost", "diagonals", "diagonal_factor", "weighting", "agent_size")
    request["rules"] = {name: value for name, value in request["rules"].items() if name in kept}
    question, budget = read_field(request, operations.Context(Limits()))
    field = search.cost_field(replace(question, directions=True), budget)
    points, costs, onward = (each.tolist() for each in field.reached()[:3])
    next_of, arrows = dict(zip(map(tuple, points), onward, strict=True)), field.directions()
    assert costs == sorted(costs)
    for point, cost in zip(points, costs, strict=True):
        path = [point]
        while next_of[tuple(path[-1])] != [-1, -1]:
            path.append(next_of[tuple(path[-1])])
        replayed = Oracle(request | {"start": point}).replay(path[:2], reaches_goal=False)
        assert Oracle(request | {"start": point}).replay(path)["cost"] == same_cost(cost)
        step = tuple(np.subtract(path[:2][-1], point))
        arrow = (
            "."
            if len(path) == 1
            else "L"
            if replayed["links_used"]
            else str([STEPS[name] for name in NAMES].index(step))
        )
        assert chr(arrows[tuple(point)]) == arrow


def test_a_run_between_the_ends_of_a_dearer_link_keeps_a_corner_between():
    links = [{"from": [0, 0], "to": [0, 3], "cost": 9}]
    assert solve(["...."], links=links, path_format="corners").path == [[0, 0], [0, 1], [0, 3]]


def test_a_fault_on_a_run_is_laid_to_the_corner_that_ends_it():
    body = {"board": ["...", "..#", "..."], "path": [[0, 0], [0, 2], [2, 2]], "path_format": "corners"}
    violation = call(operations.verify, body)["violation"]
    assert (violation["index"], violation["detail"][:16]) == (2, "[1, 2] is a wall")


def test_waypoints_and_targets_that_cannot_be_entered_are_named():
    assert solve([".#.", "..."], via=[[1, 0], [0, 1]]).blocked_via == [1]
    body = {"board": [".#."], "sources": [[0, 0]], "targets": [[0, 2], [0, 1]]}
    assert call(operations.matrix, body)["blocked_targets"] == [1]


@pytest.mark.parametrize(
    ("fields", "code", "pointer"),
    [
        ({"links": [{"from": [0, 0], "to": [0, 0]}]}, "invalid-request", "/links/0"),
        ({"links": [{"from": [0, 0], "to": [0, 1]}]}, "invalid-request", "/links/0"),
        (
            {"links": [{"from": [0, 0], "to": [1, 1]}], "rules": {"diagonals": "always"}},
            "invalid-request",
            "/links/0",
        ),
        ({"links": [{"from": [0, 0], "to": [10**30, 0]}]}, "out-of-bounds", "/links/0/to"),
        ({"links": [{"from": [0, 0]}]}, "invalid-request", "/links/0/to"),
        ({"rules": {"min_straight": 3, "max_straight": 2}}, "invalid-request", "/rules/min_straight"),
        ({"rules": {"max_straight": 1001}}, "invalid-request", "/rules/max_straight"),
        ({"rules": {"max_turn_angle": 60}}, "invalid-request", "/rules/max_turn_angle"),
        ({"rules": {"strict_headings": True}, "goal_heading": "NE"}, "invalid-request", "/goal_heading"),
        ({"via": [[0, 1]] * 16, "via_order": "best"}, "too-large", "/via"),
        ({"via": [[0, 1]], "via_order": "best", "rules": {"max_breaks": 1}}, "unsupported", "/via_order"),
    ],
    ids=str,
)
def test_what_makes_no_sense_is_refused(fields, code, pointer):
    error = refusal(solve, ["...", "..."], **fields)
    assert (error.code, error.errors[0].pointer) == (code, pointer)


def test_dear_links_do_not_make_a_field_go_over_the_board_again_and_again():
    board = ["." * 300, "#" * 300, *["." * 300] * 98]
    links = [{"from": [0, col], "to": [50, 150], "cost": 10_000 - 2 * col} for col in range(0, 300, 10)]
    reply = call(operations.cost_field, {"board": board, "links": links})
    assert reply["costs"][50][150] == 290 + 10_000 - 580
    assert reply["explored_states"] < 2 * reply["reachable"]


@pytest.mark.parametrize("cost", [5000, 10**6])
def test_a_link_that_costs_more_than_max_cost_is_not_followed(cost):
    body = {"board": ["." * 300, "#" * 300, *["." * 300] * 98], "max_cost": 4000, "format": "sparse"}
    reply = call(operations.cost_field, body | {"links": [{"from": [0, 0], "to": [50, 150], "cost": cost}]})
    assert reply["explored_states"] == len(reply["reached"]) == 300


def test_many_goals_and_links_need_no_more_pages_than_the_board_has():
    points = [[row, col] for row in range(40) for col in range(40)]
    links = [{"from": [44, 44], "to": point, "both_ways": True} for point in points]
    rules = {"diagonals": "always", "min_straight": 4, "max_straight": 10}
    body = {"board": ["." * 45] * 45, "goals": points, "links": links, "rules": rules}
    assert call(operations.cost_field, body, max_search_bytes=16 * MIB)["costs"][44][44] == 1


def test_the_deadline_holds_while_a_search_is_being_seeded(monkeypatch):
    goals = [[row, col] for row in range(10) for col in range(10)]
    body = {"board": ["." * 10] * 10 + ["#" * 10], "goals": goals}
    body["rules"] = {"max_breaks": 1, "cycle": {"day": 500, "night": 500}}
    question, budget = read_field(body, operations.Context(Limits()))
    queued, plain_call = [], run.call

    def run_out_of_time_once_it_pauses(kernel, parts, *arguments):
        status = plain_call(kernel, parts, *arguments)
        if kernel is best_first.search and status == PAUSED:
            budget.deadline = 0
            queued.append(parts.queue.counts[SEEDED])
        return status

    monkeypatch.setattr(run, "call", run_out_of_time_once_it_pauses)
    assert refusal(search.cost_field, question, budget).code == "time-limit"
    assert queued == [best_first.SEEDS_PER_SLICE]
