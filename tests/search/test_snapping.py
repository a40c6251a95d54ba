"""A point may come out of a wall and never goes into one, and a lone goal goes where a route can end."""

import click
import numpy as np
import pytest

from gridroute import Board, operations, render, solve
from gridroute.cli.terminal import draw_in_text
from gridroute.search.queries import route as solving
from tests.support.solving import call, refusal

# The goal is on the wall. Its nearest cell, by the rule for ties, is on the side that no route reaches.
ON_A_WALL = {"board": ["...", "###", "...", "..."], "start": [3, 1], "goal": [1, 1], "snap": 1}
MOVED = [{"pointer": "/goal", "from": [1, 1], "to": [2, 1]}]


def test_a_start_does_not_snap_through_a_wall_but_may_go_round_it():
    fields = {"start": [2, 1], "goal": [2, 6], "rules": {"agent_radius": 1}}
    assert refusal(solve, ["..#....."] * 7, **fields, snap=100).code == "start-blocked"
    with_a_gap = [*["..#....."] * 6, "........"]
    assert refusal(solve, with_a_gap, **fields, snap=4).code == "start-blocked"
    assert solve(with_a_gap, **fields, snap=5).snapped[0]["to"] == [2, 4]


def test_a_wall_that_an_edit_makes_stops_a_snap_too():
    fields = {"start": [2, 0], "goal": [2, 6], "rules": {"agent_size": 3}, "snap": 9}
    wall = [{"rect": [[0, 1], [4, 1]], "to": "wall"}]
    assert refusal(solve, ["........"] * 5, **fields, edits=wall).code == "start-blocked"


def test_every_way_to_ask_gets_the_goal_that_can_be_reached():
    result = solve(**ON_A_WALL, if_unreachable="nearest")
    assert (result.status, result.snapped) == ("solved", MOVED)
    verdict = call(operations.verify, ON_A_WALL | {"path": result.path})
    assert verdict["is_cheapest"] and verdict["snapped"] == MOVED
    results = call(operations.compare, ON_A_WALL)["results"]
    results += call(operations.batch, ON_A_WALL | {"queries": [{}] * 20})["results"]
    assert all(each["snapped"] == MOVED for each in results)
    assert click.unstyle(draw_in_text(result._problem, result, 80)).split()[:3] == ["...", "###", ".G."]
    assert render.draw(result._problem, result, "svg") == render.draw(
        result._problem.snapped_to((2, 1)), result, "svg"
    )


def test_a_goal_stays_at_the_nearest_if_no_route_ends_near_it_or_it_is_one_of_a_list():
    result = solve(**ON_A_WALL, edits=[{"rect": [[2, 0], [2, 2]], "to": "wall"}])
    assert (result.status, result.snapped[0]["to"]) == ("unreachable", [0, 1])
    assert solve(**ON_A_WALL | {"goal": None, "goals": [[1, 1]]}).status == "unreachable"


@pytest.mark.parametrize(("rules", "searches"), [({}, 3), ({"min_straight": 200}, 25)])
def test_few_searches_find_the_goal_among_very_many_candidates(monkeypatch, rules, searches):
    is_wall, calls, search = np.zeros((201, 201), np.bool_), [], solving._solve_as_given
    is_wall[100, 100] = True
    edits = [] if rules else [{"cell": [0, 0], "to": {"exits": []}}]
    monkeypatch.setattr(solving, "_solve_as_given", lambda *given: calls.append(1) or search(*given))
    result = Board(is_wall, cell_values="walls").solve(
        start=[0, 0], goal=[100, 100], snap=1000, rules=rules, edits=edits
    )
    assert result.end == [0, 0] and len(calls) <= searches
