import random

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import gridroute
from benchmarks.boards import maze
from gridroute import operations
from gridroute.model.board import Board
from gridroute.model.cells import OPEN, SOLID
from gridroute.model.limits import Limits
from gridroute.search.core import lagrangian
from gridroute.search.pricing import Route
from gridroute.search.run import Run
from gridroute.search.solvers import break_astar
from tests.support.oracle import NAMES, Oracle
from tests.support.solving import (
    MORE,
    Drawn,
    check_against_oracle,
    check_path,
    drawn,
    random_board,
    random_request,
    random_trip,
    randoms,
    same_cost,
    seeded,
)


def seeded_and_drawn(examples):
    """Runs a test with seeded generators, which mix well, and with drawn ones, whose failures shrink."""

    def decorate(check):
        @pytest.mark.parametrize("is_drawn", [False, True], ids=["seeded", "drawn"])
        def test(is_drawn):
            generators = st.builds(lambda data: Drawn(data.draw), st.data()) if is_drawn else randoms
            seeded(examples // 4 if is_drawn else examples)(given(generators)(check))()

        return test

    return decorate


@seeded(1500)
@given(randoms)
def test_every_exact_solver_agrees_with_the_oracle_on_any_mix_of_rules(rng):
    check_against_oracle(random_request(rng, more=rng.choice([(), MORE])))


@pytest.mark.parametrize("more", [(), *((name,) for name in MORE), MORE], ids="+".join)
@seeded(160)
@given(data=st.data())
def test_every_exact_solver_agrees_with_the_oracle_on_drawn_boards_and_rules(more, data):
    check_against_oracle(data.draw(drawn(random_request, more=more)))


@seeded_and_drawn(500)
def test_turn_costs(rng):
    request = random_trip(rng, random_board(rng, 14))
    request["rules"] = {"step_cost": rng.choice([0, 1, 100, 0.3]), "turn_cost": rng.choice([1, 2, 500, 0.7])}
    if rng.random() < 0.5:
        request["start_heading"] = rng.choice(NAMES)
    assert "turn-astar" in check_against_oracle(request)


@seeded_and_drawn(500)
def test_breaking_walls_by_day_and_night(rng):
    request = random_trip(rng, random_board(rng, 10, walls=rng.choice([0.1, 0.3, 0.5, 0.7])))
    cycle = rng.choice([None, (1, 1), (1, 1), (2, 5), (3, 1)])
    request["rules"] = {"max_breaks": rng.choice([0, 1, 2, 3, 5, 13])}
    if cycle:
        request["rules"]["cycle"] = {"day": cycle[0], "night": cycle[1], "offset": rng.randint(0, 3)}
    took = check_against_oracle(request)
    assert {"break-astar", "layered-bfs"} <= took
    assert ("dominance-bfs" in took) == (cycle in (None, (1, 1)))


@seeded_and_drawn(400)
def test_pacing_about_when_waiting_is_dear(rng):
    request = random_trip(rng, random_board(rng, 5, walls=0.5, others=rng.choice(["", "ad"])))
    request["rules"] = {
        "max_breaks": rng.randint(1, 5),
        "break_cost": rng.choice([0, 1]),
        "turn_cost": rng.choice([0, 0.5, 3]),
        "wait_cost": rng.choice([0, 0.5, 1, 1.5, 50]),
        "cycle": {"day": rng.randint(1, 5), "night": rng.randint(1, 9), "offset": rng.randint(0, 9)},
    }
    assert "astar" in check_against_oracle(request)


@seeded_and_drawn(300)
def test_whole_weights(rng):
    request = random_trip(rng, random_board(rng, 14, others=rng.choice(["", "a", "ab", "abc"])))
    assert "bucket-astar" in check_against_oracle(request)


@seeded_and_drawn(400)
def test_eight_way_moves(rng):
    request = random_trip(rng, random_board(rng, 14))
    request["rules"] = {
        "diagonals": "no-corner-cutting",
        "diagonal_factor": rng.choice([1.01, 1.5, 2**0.5, 1.99]),
    }
    assert "jump-points" in check_against_oracle(request)


@pytest.mark.parametrize(
    "rules",
    [
        {},
        {"turn_cost": 5},
        {"turn_cost": 0.3, "step_cost": 0.7},
        {"diagonals": "no-corner-cutting"},
        {"diagonals": "no-corner-cutting", "diagonal_factor": 1.5},
        {"max_breaks": 4, "cycle": {"day": 1, "night": 1}},
    ],
    ids=str,
)
@seeded(60)
@given(rng=randoms)
def test_fast_solvers_match_dijkstra_on_boards_that_span_words_runs_and_slices(rules, rng):
    board = random_board(rng, 300, walls=rng.choice([0, 0.002, 0.02, 0.1, 0.3, 0.38]))
    request = random_trip(rng, board) | {"rules": rules}
    result = gridroute.solve(**request)
    assert result.cost == same_cost(gridroute.solve(**request, algorithm="dijkstra").cost)
    if result.path:
        check_path(Oracle(request), result)


@seeded_and_drawn(300)
def test_presets_agree_with_trying_every_route(rng):
    request = random_trip(rng, random_board(rng, 4, walls=0.35))
    request["preset"] = rng.choice(["race-track", "wall-break", "wall-break-day-night"])
    if request["preset"] != "race-track":
        request["rules"] = {"max_breaks": rng.randint(0, 2)}
    assert gridroute.solve(**request).cost == Oracle(request).cheapest_by_backtracking()


def find_with_bounds_alone(request):
    """(whether it decided, the cost), with the first search of break-astar left out."""
    problem, budget = operations.read_problem(request, operations.Context(Limits()))
    with Run(problem.board.grid, budget) as run:
        is_decided, cells = break_astar.find_with_bounds(problem, run)
        route = None if cells is None else Route(problem, run.grid, run.with_waits(problem.rules, cells))
    if route is not None:
        assert Oracle(request).replay(run.grid.points(route.cells).tolist())["cost"] == route.cost()
    return is_decided, route and route.cost()


def test_break_astars_bounded_search_agrees_with_the_oracle_whatever_the_multiplier(monkeypatch):
    monkeypatch.setattr(lagrangian, "SHARE", 1000)
    rng, decided = random.Random(1), 0
    for _ in range(600):
        monkeypatch.setattr(lagrangian, "FIRST_MULTIPLIER", rng.choice([0, 1, 3, 16, 500]))
        request = random_trip(rng, random_board(rng, 12, walls=rng.choice([0.3, 0.5, 0.7])))
        cycle = {"day": rng.randint(1, 2), "night": rng.randint(0, 4), "offset": rng.randint(0, 3)}
        request["rules"] = {"max_breaks": rng.choice([1, 2, 4, 9]), "cycle": cycle}
        oracle = Oracle(request)
        if oracle.cells[oracle.goals[0]] != "solid":
            is_decided, cost = find_with_bounds_alone(request)
            decided += is_decided
            assert not is_decided or cost == oracle.answer()[1], request
    assert decided > 400


@seeded(60)
@given(randoms)
def test_break_astar_matches_the_textbook_method_on_dense_boards_and_mazes(rng):
    numbers = np.random.default_rng(rng.getrandbits(32))
    kinds = (numbers.random((301, 301)) < rng.choice([0.38, 0.42, 0.5])).astype(np.uint8)
    if rng.random() < 0.3:
        kinds = maze(301, numbers)
    kinds[numbers.random(kinds.shape) < rng.choice([0, 0.03])] = SOLID
    kinds[0, 0] = OPEN
    rules = {
        "max_breaks": rng.choice([4, 7, 8, 10, 30, 70]),
        "cycle": rng.choice([None, {"day": 1, "night": 1}]),
    }
    ours, textbook = (
        gridroute.solve(Board(kinds), rules=rules, algorithm=name) for name in ("auto", "dominance-bfs")
    )
    assert ours.cost == textbook.cost
    assert ours.breaks <= rules["max_breaks"]
