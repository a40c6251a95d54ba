"""The core's parts and thresholds, each held to the oracle, and how requests are routed to solvers."""

import math
import random
from dataclasses import dataclass, replace

import numpy as np
import pytest
from hypothesis import given

import gridroute
from benchmarks.boards import maze, row_strings
from gridroute import operations, search
from gridroute.model.board import Board
from gridroute.model.budget import Budget
from gridroute.model.limits import MIB
from gridroute.model.questions import Problem
from gridroute.model.route import IllegalRouteError
from gridroute.model.rules import Rules
from gridroute.search.core import lagrangian, storage
from gridroute.search.core import search as core
from gridroute.search.queries import batch as batches
from gridroute.search.solvers import SOLVERS
from gridroute.search.solvers.solver import Found
from tests.support.oracle import Oracle
from tests.support.solving import (
    MORE,
    call,
    check_against_oracle,
    check_path,
    random_point,
    random_request,
    randoms,
    refusal,
    same_cost,
    seeded,
)
from tests.support.thresholds import lower_thresholds


@seeded(1000)
@given(randoms)
def test_any_mix_agrees_with_the_oracle_with_thresholds_forced_low(rng):
    with pytest.MonkeyPatch.context() as patch:
        lower_thresholds(patch, rng)
        check_against_oracle(random_request(rng, more=rng.choice([(), MORE])), ["auto", "astar", "dijkstra"])


@seeded(400)
@given(randoms)
def test_the_turn_scanners_legs_agree_with_the_oracle(rng):
    request = random_request(rng, most_side=9)
    request["board"] = ["".join(cell if cell in "#@" else "." for cell in row) for row in request["board"]]
    request["rules"] = {"step_cost": rng.choice([0, 1, 0.3]), "turn_cost": rng.choice([1, 5, 0.7])}
    request |= {"edits": [], "if_unreachable": "report"}
    request["via"] = [random_point(rng, request["board"]) for _ in range(rng.randint(0, 3))]
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(core.Search, "advance", lambda *_: False)
        assert check_against_oracle(request, ["turn-astar"])


@pytest.mark.parametrize("seed", range(8))
def test_breaks_with_turns_agree_with_the_oracle_on_boards_that_need_the_bounds(seed, monkeypatch):
    rng, numbers = random.Random(seed), np.random.default_rng(seed)
    walls = maze(45, numbers) if seed % 2 else (numbers.random((45, 45)) < 0.4).astype(np.uint8)
    walls[0, 0] = 0
    cycle = rng.choice([None, {"day": 1, "night": 1}, {"day": 2, "night": 1}])
    rules = {"turn_cost": rng.choice([5, 0.7]), "max_breaks": rng.choice([2, 5])} | (
        {"cycle": cycle} if cycle else {}
    )
    tightened, tighten = [], core.Search.tighten
    monkeypatch.setattr(lagrangian, "LEAST_TRIAL", 50)
    monkeypatch.setattr(core.Search, "tighten", lambda *arguments: tightened.append(tighten(*arguments)))
    check_against_oracle({"board": row_strings(walls), "rules": rules}, ["astar"])
    assert tightened or Oracle({"board": row_strings(walls), "rules": rules}).answer()[1] is None


@seeded(15)
@given(randoms)
def test_both_pairings_agree_on_boards_that_fill_pages_and_wrap_the_ring(rng):
    request = random_request(rng, most_side=150, more=MORE) | {"algorithm": "astar", "via_order": "given"}
    request["rules"].pop("max_breaks", None)
    oracle = Oracle(request)
    if oracle.is_open(oracle.start):
        dense = gridroute.solve(**request)
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(storage, "MAX_PAGES", 0)
            assert dense.cost == same_cost(gridroute.solve(**request | {"algorithm": "dijkstra"}).cost)
        if dense.path:
            check_path(oracle, dense)


def test_the_two_first_problems_together_take_a_few_states_a_cell():
    board, rules = (
        maze(301, np.random.default_rng(1)),
        {"turn_cost": 5, "max_breaks": 10, "cycle": {"day": 1, "night": 1}},
    )
    ours, plain = (gridroute.solve(board, rules=rules, algorithm=name) for name in ("auto", "dijkstra"))
    assert ours.cost == plain.cost
    assert ours.explored_states < 5 * board.size


def test_waypoints_on_an_open_board_take_about_one_path_of_states():
    via = np.random.default_rng(1).integers(0, 1000, (10, 2)).tolist()
    result = gridroute.solve(np.zeros((1000, 1000), np.uint8), via=via, rules={"turn_cost": 5})
    assert result.explored_states < 2 * result.moves


def test_nearly_equal_weights_do_not_make_states_be_expanded_again_and_again():
    weights = 1 + np.random.default_rng(1).random((400, 400)) / 1000
    result = gridroute.solve(weights, cell_values="weights", rules={"diagonals": "always"}, goal=(399, 200))
    assert result.explored_states < 2 * weights.size


@pytest.mark.parametrize("shared", ["start", "goal"])
@seeded(60)
@given(rng=randoms)
def test_queries_that_share_a_search_get_the_answers_of_their_own(shared, rng):
    request = random_request(rng, more=MORE)
    for name in ("via", "via_order", "goals"):
        request.pop(name, None)
    request["goal"], other = random_point(rng, request["board"]), {"start": "goal", "goal": "start"}[shared]
    queries = [{other: random_point(rng, request["board"])} for _ in range(8)]
    with pytest.MonkeyPatch.context() as patch:
        for name, value in (
            ("LEAST_GROUP", 2),
            ("TRIED_ALONE", 1),
            ("LEAST_STATES_EACH", 0),
            ("SLOWNESS", 1e-3),
        ):
            patch.setattr(batches, name, value)
        results = call(operations.batch, request | {"queries": queries})["results"]
    for query, result in zip(queries, results, strict=True):
        oracle = Oracle(request | query)
        if oracle.is_open(oracle.start):
            status, cost = oracle.answer()
            assert (result["status"], result["cost"]) == (status, same_cost(cost))


def test_many_starts_with_one_goal_take_about_one_search():
    board = maze(201, np.random.default_rng(1))
    starts = (2 * np.random.default_rng(2).integers(0, 101, (100, 2))).tolist()
    body = {"board": board, "rules": {"turn_cost": 2}, "path_format": "none"}
    results = call(operations.batch, body | {"queries": [{"start": start} for start in starts]})["results"]
    column = call(
        operations.matrix,
        {"board": board, "rules": body["rules"], "sources": starts, "targets": [[200, 200]]},
    )
    assert [[result["cost"]] for result in results] == column["costs"]
    assert column["explored_states"] < 2 * board.size
    assert sum(result["explored_states"] for result in results) < 6 * board.size


@dataclass(frozen=True)
class WindyRules(Rules):
    wind: float = 0.0


def solve_model(rules, **fields):
    problem = Problem(
        board=Board(np.zeros((1, 3), np.uint8)), rules=rules, start=(0, 0), goals=((0, 2),), **fields
    )
    return search.solve(problem, Budget(math.inf, MIB, MIB))


def test_a_rule_that_a_solver_has_not_declared_sends_the_request_elsewhere(monkeypatch):
    assert solve_model(WindyRules()).algorithm == "bucket-astar"
    assert refusal(solve_model, WindyRules(wind=3)).code == "unsupported"
    for name in list(SOLVERS):
        assert "does not support wind" in refusal(solve_model, WindyRules(wind=3), algorithm=name).detail
    astar = SOLVERS["astar"]
    monkeypatch.setitem(SOLVERS, "sailor", astar._replace(name="sailor", supports=(*astar.supports, "wind")))
    assert solve_model(WindyRules(wind=3)).algorithm == "sailor"


@pytest.mark.parametrize(
    "points", [[(0, 0), (0, 2)], [(0, 0), (0, 1)], [(0, 0), (1, 0), (0, 0), (0, 1), (0, 2)]]
)
def test_an_answer_that_breaks_the_rules_is_never_sent(monkeypatch, points):
    faulty = SOLVERS["bucket-astar"]._replace(find=lambda _, run: Found(run.grid.indexes(np.array(points))))
    monkeypatch.setitem(SOLVERS, faulty.name, faulty)
    with pytest.raises(IllegalRouteError):
        solve_model(Rules())


def test_the_model_has_its_own_defaults_and_checks():
    assert Rules(step_cost=5).wait_cost == 5
    assert refusal(Rules, turn_cost=-1).code == "invalid-request"
    assert refusal(replace, Rules(max_breaks=1), agent_size=2).code == "unsupported"
    assert refusal(solve_model, Rules(), via=((4, 4),)).code == "out-of-bounds"
    assert refusal(solve_model, Rules(), goal_heading=0).code == "unsupported"


def test_a_huge_whole_part_of_a_cost_that_is_not_whole_is_written_as_a_float():
    body = {"board": ["S.", ".G"], "rules": {"step_cost": 1e19, "turn_cost": 0.5}, "include": ["breakdown"]}
    reply = call(operations.solve, body)
    assert (reply["cost"], reply["breakdown"]["steps"], reply["breakdown"]["turns"]) == (2e19, 2e19, 0.5)


@pytest.mark.parametrize(
    "rules", [{"step_cost": 1e308, "turn_cost": 1}, {"step_cost": 1, "turn_cost": 1e20}], ids=str
)
def test_every_solver_reports_an_overflow_and_none_loops(rules):
    results = call(operations.compare, {"board": ["...", "..."], "rules": rules})["results"]
    assert len(results) == 5
    assert {result["error"]["code"] for result in results} == {"cost-overflow"}


@seeded(250)
@given(randoms)
def test_extreme_costs_give_the_oracles_answer_or_an_overflow(rng):
    request = random_request(rng, most_side=4, more=MORE) | {"include": ["breakdown", "actions", "legs"]}
    for name in rng.sample(["start_cost", "step_cost", "turn_cost", "break_cost", "wait_cost"], 2):
        request["rules"][name] = rng.choice([1e-300, 1e-9, 1e15, 1e19, 1e308])
    oracle = Oracle(request)
    if oracle.is_open(oracle.start):
        status, cost = oracle.answer()
        for algorithm in ("auto", "astar"):
            try:
                reply = call(operations.solve, request | {"algorithm": algorithm})
                assert (reply["status"], reply["cost"]) == (status, same_cost(cost))
            except gridroute.GridrouteError as error:
                assert error.code == "cost-overflow" and cost >= 2**53
