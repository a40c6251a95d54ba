"""Areas, heights, closures, locks and jumps, mixed with the other rules and held to the oracle."""

import pytest
from hypothesis import given

import gridroute
from gridroute import operations
from gridroute.search.queries import batch
from tests.support.general_rules import (
    FAMILIES,
    add_areas,
    add_heights,
    add_locks,
    general_request,
    random_walk,
)
from tests.support.oracle import Oracle
from tests.support.solving import (
    call,
    can_start,
    check_against_oracle,
    drawn,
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

ONLY_IN_A_SOLVE = ("via", "via_order", "if_unreachable", "goal", "goals", "goal_heading")


@pytest.mark.parametrize("family", FAMILIES)
@seeded(600)
@given(rng=randoms)
def test_each_rule_agrees_with_the_oracle(family, rng):
    check_against_oracle(general_request(rng, [family], most_side=6))


@seeded(1200)
@given(randoms)
def test_any_mix_agrees_with_the_oracle_with_thresholds_forced_low(rng):
    with pytest.MonkeyPatch.context() as patch:
        lower_thresholds(patch, rng)
        check_against_oracle(general_request(rng), ["auto", "dijkstra"])


@seeded(400)
@given(drawn(general_request))
def test_any_mix_that_hypothesis_draws_agrees_with_the_oracle(request):
    check_against_oracle(request, ["auto", "dijkstra"])


@seeded(300)
@given(randoms)
def test_a_route_waits_beside_a_busy_gate_for_a_late_door(rng):
    """The gate has more intervals than a step tries, and may be the only place from which to go on."""
    request = random_trip(rng, random_board(rng, 4, walls=0.15))
    request["rules"] = {"wait_cost": rng.choice([0, 0.5, 1, 3]), "turn_cost": rng.choice([0, 2])}
    cells = [[row, col] for row, symbols in enumerate(request["board"]) for col in range(len(symbols))]
    request["closures"] = [
        {
            "cells": [cell],
            "from": (first := rng.randint(1, 2)),
            "until": first + 1,
            "every": rng.choice([2, 3]),
        }
        for cell in cells
        if cell != request["start"] and rng.random() < 0.8
    ] + [{"cells": [request["goal"]], "from": 1, "until": rng.randint(20, 60)}]
    check_against_oracle(request, ["auto", "dijkstra"])


@seeded(300)
@given(randoms)
def test_other_agents_combine_with_areas_heights_and_locks(rng):
    request = random_trip(rng, random_board(rng, 5, walls=0.1)) | {"rules": {"turn_cost": rng.choice([0, 2])}}
    floor = Oracle(request | {"rules": {"cycle": {"day": 1, "night": 0}}})
    path = random_walk(rng, floor, 8)[-2::-1] or [random_point(rng, request["board"])]
    for add in rng.sample([add_areas, add_heights, add_locks], 2):
        add(rng, request)
    request["avoid"] = [{"path": path, "start_tick": rng.randint(0, 3), "stays": rng.random() < 0.5}]
    check_against_oracle(request, ["auto", "dijkstra"])


@seeded(800)
@given(randoms)
def test_a_field_from_starts_holds_the_oracles_costs(rng):
    request = without(general_request(rng), *ONLY_IN_A_SOLVE)
    if not can_start(oracle := Oracle(request)):
        assert refusal(call, operations.cost_field, request).code == "start-blocked"
        return
    expected, board = oracle.cell_costs(), request["board"]
    costs = [[same_cost(expected.get((r, c))) for c in range(len(row))] for r, row in enumerate(board)]
    assert call(operations.cost_field, request)["costs"] == costs, request


@seeded(300)
@given(randoms)
def test_a_field_toward_goals_holds_what_each_solve_costs_or_is_unsupported(rng):
    request = without(
        general_request(rng, most_side=4), "start", "starts", "via", "via_order", "if_unreachable"
    )
    if request.keys() & {"closures", "locks"}:
        assert refusal(call, operations.cost_field, request).code == "unsupported"
        return
    expected, board = Oracle(request).costs_toward_goal(), request["board"]
    costs = [[same_cost(expected.get((r, c))) for c in range(len(row))] for r, row in enumerate(board)]
    assert call(operations.cost_field, request)["costs"] == costs, request


@seeded(500)
@given(randoms)
def test_a_matrix_holds_the_oracles_costs_by_rows_and_by_columns(rng):
    request = without(general_request(rng, most_side=4), "start", "starts", *ONLY_IN_A_SOLVE)
    sources, targets = (
        [random_point(rng, request["board"]) for _ in range(rng.choice([1, 4]))] for _ in "st"
    )
    reply = call(operations.matrix, request | {"sources": sources, "targets": targets})
    oracles = [Oracle(request | {"start": source}) for source in sources]
    assert reply["blocked_sources"] == [row for row, oracle in enumerate(oracles) if not can_start(oracle)]
    rows = [oracle.cell_costs() for oracle in oracles]
    assert reply["costs"] == [[same_cost(row.get(tuple(target))) for target in targets] for row in rows], (
        request
    )


@seeded(150)
@given(randoms)
def test_queries_that_could_share_a_search_get_their_own_answers(rng):
    request = without(general_request(rng, most_side=4), "via", "via_order")
    end = rng.choice(["start", "goal"])
    queries = [{end: random_point(rng, request["board"])} for _ in range(5)]
    with pytest.MonkeyPatch.context() as patch:
        for name, value in {
            "LEAST_GROUP": 2,
            "TRIED_ALONE": 1,
            "LEAST_STATES_EACH": 0,
            "SLOWNESS": 1e-3,
        }.items():
            patch.setattr(batch, name, value)
        results = call(operations.batch, request | {"queries": queries})["results"]
    for query, result in zip(queries, results, strict=True):
        if can_start(oracle := Oracle(without(request, f"{end}s") | query)):
            status, cost = oracle.answer()
            assert (result["status"], result["cost"]) == (status, same_cost(cost)), request


@seeded(1000)
@given(randoms)
def test_verify_blames_the_first_step_that_the_oracle_forbids(rng):
    request = without(general_request(rng), "if_unreachable")
    if not can_start(oracle := Oracle(request)):
        return
    path = random_walk(rng, oracle, 12)
    verdict, replayed = call(operations.verify, request | {"path": path}), oracle.replay(path)
    assert verdict["cost"] == same_cost(replayed and replayed["cost"]), (request, path)
    if replayed is None:
        first_bad = next((at for at in range(len(path)) if not oracle.walk(path[: at + 1])), len(path) - 1)
        assert verdict["violation"]["index"] == first_bad, (request, path)


@seeded(400)
@given(randoms)
def test_corners_legs_actions_and_the_breakdown_tell_of_the_same_route(rng):
    request = general_request(rng) | {"include": ["actions", "legs", "breakdown"], "if_unreachable": "report"}
    if not can_start(Oracle(request)) or (route := gridroute.solve(**request)).cost is None:
        return
    kinds = [action["action"] for action in route.actions]
    assert (kinds.count("jump"), kinds.count("link")) == (route.jumps_used, route.links_used)
    for parts in ([leg["cost"] for leg in route.legs], route.breakdown.values()):
        assert sum(parts) == same_cost(route.cost)
    if route.waits == 0:
        request["path_format"] = "corners"
        verdict = call(operations.verify, request | {"path": gridroute.solve(**request).path})
        assert verdict["is_cheapest"], request
