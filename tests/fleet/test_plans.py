"""Fleets, held to a search of all joint moves and to published optima."""

import csv
import random
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import assume, given

from benchmarks.boards import fleet_instance
from gridroute import Board, operations
from gridroute.fleet import alone, best_plan, first_plan, knots, planning, replanning
from gridroute.fleet.one_by_one import one_by_one
from gridroute.model.fleet import Visits
from gridroute.model.limits import MIB, Limits
from gridroute.model.route import IllegalRouteError
from gridroute.search.kernels.fleet.distances import UNREACHABLE
from gridroute.search.run import Run
from tests.fleet.fleets import (
    BRIEF,
    PATIENT,
    checked,
    fleet,
    random_fleet,
    scattered,
    swap,
    until_states,
    with_times,
)
from tests.support.needs import shared
from tests.support.solving import (
    call,
    randoms,
    refusal,
    same_cost,
    seeded,
)
from tests.support.traffic_oracle import FleetOracle, collide


@seeded(150)
@given(randoms)
def test_a_tiny_fleet_has_a_plan_just_when_the_joint_moves_hold_one(rng):
    request = random_fleet(rng, 3, 4) if rng.random() < 0.4 else with_times(rng, random_fleet(rng, 3, 3))
    oracle, reply = FleetOracle(request), call(fleet, request | {"improve_ms": 0})
    assert (reply["status"] == "solved") == oracle.has_plan()
    if reply["status"] == "solved":
        checked(request, reply)
    else:
        assert reply["blocked_agents"] == [at for at, cost in enumerate(oracle.lone_costs()) if cost is None]
        assert (reply["paths"], reply["cost"], reply["lower_bound"], reply["optimal"]) == (
            [],
            None,
            None,
            False,
        )


@seeded(240)
@given(randoms)
def test_a_tiny_fleet_is_proved_to_cost_the_least_of_all_joint_moves(rng):
    request = with_times(rng, random_fleet(rng, 3, 3)) if rng.random() < 0.7 else random_fleet(rng, 4, 2)
    if request["rules"].get("turn_cost"):  # the headings of three are too many for the oracle
        del request["agents"][2:]
    least, reply = FleetOracle(request).least_cost(), call(fleet, request | PATIENT)
    assert (least is None) == (reply["status"] == "unreachable")
    if least is not None:
        checked(request, reply)
        assert (reply["cost"], reply["optimal"]) == (same_cost(least), True)


KNOT = ["....##", "..#..."]
KNOTTED = [
    {"start": start, "goal": goal}
    for start, goal in (([1, 4], [1, 3]), ([0, 1], [0, 0]), ([0, 0], [1, 5]), ([1, 3], [1, 1]))
]


def test_four_that_must_all_move_together_reach_their_optimum():
    plan = Board(KNOT).fleet(KNOTTED, **PATIENT)
    assert (plan.cost, plan.lower_bound, plan.optimal) == (30, 30, True)


def test_a_delay_that_no_smaller_knot_accounts_for_is_proved_of_the_whole_fleet():
    ends = ((1, 3), (2, 1)), ((0, 2), (1, 1)), ((0, 0), (2, 0)), ((0, 1), (1, 3))
    agents = [{"start": start, "goal": goal} for start, goal in ends]
    plan = Board(["...#", "#...", "..#."]).fleet(agents, **PATIENT)
    assert (plan.cost, plan.optimal) == (17, True)


def test_a_knot_beside_a_crowd_costs_what_it_would_alone(monkeypatch):
    until_states(monkeypatch, 1_000_000)
    request = scattered(24, 300)
    request["board"] = [*request["board"], "#" * 24, *(row.ljust(24, "#") for row in KNOT)]
    request["agents"] += [{end: [25 + row, col] for end, (row, col) in each.items()} for each in KNOTTED]
    reply = call(fleet, request | PATIENT)
    assert sum(len(path) - 1 for path in reply["paths"][-4:]) == 30


def test_a_search_that_is_cut_short_still_gives_a_true_bound(monkeypatch):
    until_states(monkeypatch, 200_000)
    monkeypatch.setattr(knots, "MAX_SEARCH_BYTES", 20_000)
    plan, lone = Board(KNOT).fleet(KNOTTED, **PATIENT), Board(KNOT).fleet(KNOTTED, improve_ms=0).lower_bound
    assert lone < plan.lower_bound < 30 <= plan.cost and not plan.optimal


@seeded(60)
@given(randoms)
def test_improvement_keeps_the_rules_and_never_costs_more_with_thresholds_forced_low(rng):
    request = random_fleet(rng, 7, 6)
    request["board"] = [row.replace("p", ".") for row in request["board"]] + [
        "." * len(request["board"][0])
    ] * 2
    if len(request["board"][0]) < 3:  # then the proof that there is no plan can take long
        request["agents"] = request["agents"][:3]
    elif rng.random() < 0.6:
        request = with_times(rng, request)
        request["closures"] = [closure for closure in request["closures"] if "until" in closure]
    with pytest.MonkeyPatch.context() as patch:
        for module, name, value in (
            (best_plan, "CONGESTED", 0),
            (first_plan, "LEAST_NODES", 2),
            (first_plan, "NODES_PER_HOP", 0),
            (replanning, "SPARE_INTERVALS", 0),
            (replanning, "INTERVALS_PER_POINT", 0),
            (replanning, "SPARE_TICKS", 0),
            (knots, "FIRST_NODES", 8),
            (replanning, "STATES_PER_ROUND", 100),
        ):
            if rng.random() < 0.6:
                patch.setattr(module, name, value)
        patch.setattr(replanning, "IDLE_ROUNDS_PER_AGENT", 5)
        first, better = call(fleet, request | {"improve_ms": 0}), call(fleet, request | BRIEF)
    assert first["status"] == better["status"]
    if first["status"] == "solved":
        assert checked(request, better)["cost"] <= checked(request, first)["cost"]


@pytest.mark.parametrize("length", [2, 5, 150])
def test_two_that_must_swap_in_a_corridor_have_no_plan(length):
    plan = Board(["." * length]).fleet(swap((0, 0), (0, length - 1)))
    assert (plan.status, plan.blocked_agents) == ("unreachable", [])


def test_that_is_proved_also_beside_a_crowd_whose_joint_moves_are_too_many_to_try():
    crowd = [agent for row in range(2, 12) for agent in swap((row, 0), (row, 9))]
    plan = Board(["." * 10, "#" * 10, *["." * 10] * 10]).fleet([*crowd, *swap((0, 2), (0, 7))])
    assert (plan.status, plan.blocked_agents) == ("unreachable", [])


def test_with_a_bay_in_the_corridor_one_steps_aside():
    plan = Board([".....", "##.##"]).fleet(swap((0, 0), (0, 4)), **PATIENT)
    assert (plan.cost, plan.lower_bound, plan.optimal, plan.makespan) == (11, 11, True, 6)


def test_an_agent_that_starts_on_its_goal_pays_only_if_it_has_to_make_way():
    board, parked = Board(["...", "#.#"]), {"start": (0, 1), "goal": (0, 1)}
    assert board.fleet([parked]).to_dict()["paths"] == [[[0, 1]]]
    plan = board.fleet([parked, {"start": (0, 0), "goal": (0, 2)}], **PATIENT)
    assert (plan.cost, plan.paths[0]) == (4, [[0, 1], [1, 1], [0, 1]])


def test_agents_with_no_route_even_alone_are_named():
    agents = [
        {"start": (0, 0), "goal": (0, 3)},
        {"start": (0, 1), "goal": (0, 0)},
        {"start": (0, 3), "goal": (0, 2)},
    ]
    assert Board(["..#."]).fleet(agents).blocked_agents == [0, 2]


def test_even_a_first_plan_goes_round_dear_ground():
    board = Board([[1, 90, 1], [1, 1, 1]], cell_values="weights")
    plan = board.fleet([{"start": (0, 0), "goal": (0, 2)}], improve_ms=0)
    assert (plan.cost, plan.optimal) == (4, True)


def one_way_aisles(blocks):
    """Every third row and every ninth column is an aisle, and each runs against the one before."""

    def exits(row, col):
        return "EW"[row // 3 % 2] * (row % 3 == 0) + "NS"[col // 9 % 2] * (col % 9 == 0)

    cells = [[exits(row, col) or "#" for col in range(9 * blocks + 1)] for row in range(3 * blocks + 1)]
    symbols = dict(zip(["#", "E", "W", "N", "S", "EN", "ES", "WN", "WS"], "#><^vabcd", strict=True))
    legend = {symbol: {"exits": [*name]} for name, symbol in symbols.items() if name != "#"}
    return {"board": ["".join(map(symbols.get, row)) for row in cells], "legend": legend}


@pytest.mark.parametrize("seed", range(3))
def test_in_one_way_aisles_nobody_parks_where_others_have_yet_to_pass(seed):
    rng, request = random.Random(seed), one_way_aisles(5)
    cells = np.argwhere(np.array([[*row] for row in request["board"]]) != "#").tolist()
    ends = zip(rng.sample(cells, 50), rng.sample(cells, 50), strict=True)
    request |= {"agents": [{"start": start, "goal": goal} for start, goal in ends], "improve_ms": 0}
    reply = checked(request, call(fleet, request))
    assert reply["cost"] < 2 * reply["lower_bound"]


@seeded(80)
@given(randoms)
def test_a_plan_made_one_by_one_keeps_the_rules(rng):
    request = with_times(rng, random_fleet(rng, 6, 6))
    question, budget = operations.read_fleet(request, operations.Context(Limits()))
    with question.prepared() as grid, Run(grid, budget) as run, pytest.MonkeyPatch.context() as patch:
        patch.setattr(replanning, "SPARE_INTERVALS", 0)
        surveyed = alone.survey(question, run)
        alone.add_costs(run, surveyed)
        assume(surveyed.lone_ticks.max() < UNREACHABLE)
        assume(paths := one_by_one(run, surveyed, rng.randrange(9)))
        oracle = FleetOracle(request)
        assert oracle.price([grid.points(path).tolist() for path in paths]) >= sum(oracle.lone_costs()) - 1e-9


def test_with_no_time_to_improve_equal_requests_get_equal_replies():
    request = scattered(20, 200) | {"improve_ms": 0}
    first = call(fleet, request)
    call(fleet, scattered(9, 30) | {"improve_ms": 20})
    assert call(fleet, request) == first


def test_a_deadline_that_falls_during_improvement_gives_the_best_plan_so_far(monkeypatch):
    request = scattered(20, 250)
    until_states(monkeypatch, 1_000_000)
    first, best = call(fleet, request | {"improve_ms": 0}), call(fleet, request | PATIENT)
    assert best["lower_bound"] < best["cost"] <= first["cost"] - 100


def test_with_no_memory_to_improve_the_first_plan_is_the_reply():
    request = scattered(20, 100)
    reply = call(fleet, request | PATIENT, max_search_bytes=3 * MIB)
    assert reply["paths"] == call(fleet, request | {"improve_ms": 0})["paths"]


@pytest.mark.parametrize(
    "fields", [{"rules": {"turn_cost": 3}}, {"edits": [{"rect": [[3, 3], [8, 8]], "to": {"weight": 9}}]}]
)
def test_with_no_room_for_tables_of_costs_the_bound_is_the_same(monkeypatch, fields):
    request = scattered(12, 12) | fields | {"improve_ms": 0}
    roomy = call(fleet, request)
    monkeypatch.setattr(alone, "COST_TABLES_SHARE", 0)
    cramped = checked(request, call(fleet, request))
    assert cramped["lower_bound"] == roomy["lower_bound"]
    assert max(roomy["cost"], cramped["cost"]) < 1.25 * roomy["lower_bound"]  # even a first plan heeds costs


def test_too_little_time_or_memory_for_any_plan_is_the_usual_refusal():
    request = scattered(300, 400)
    assert refusal(call, fleet, request | {"timeout_ms": 1}).code == "time-limit"
    error = refusal(call, fleet, request, max_search_bytes=100 * MIB)
    assert error.code == "memory-limit" and f"{4 * 400 * 302**2:,} in all" in error.detail


@seeded(800)
@given(randoms)
def test_the_check_for_collisions_agrees_with_the_oracles(rng):
    paths = [[rng.randrange(9) for _ in range(rng.randint(1, 4))] for _ in range(rng.randint(1, 3))]
    if rng.random() < 0.5:  # all move at once, which makes lines and rings
        paths = [[*pair] for pair in zip(rng.sample(range(5), 4), rng.sample(range(5), 4), strict=True)]
    stays, may_rotate = [rng.random() < 0.6 for _ in paths], rng.random() < 0.5
    rows = [path + [path[-1] if does else None] * 4 for path, does in zip(paths, stays, strict=True)]
    cells = [[row[tick] for row in rows] for tick in (0, 0, 1, 2, 3)]
    found = Visits([*map(np.array, paths)], stays).collision(may_rotate)
    assert (found is not None) == any(collide(*pair, may_rotate) for pair in pairwise(cells))


@pytest.mark.parametrize("paths", [[[5, 6], [6, 5]], [[5, 6], [6, 10, 5]], [[5, 6], [6, 10, 9]]])
def test_a_plan_that_breaks_a_rule_is_never_sent(monkeypatch, paths):
    monkeypatch.setattr(planning, "first_plan", lambda *_: ([*map(np.array, paths)], 9))
    with pytest.raises(IllegalRouteError):
        Board(["..", ".."]).fleet(swap((0, 0), (0, 1)))


def published(scenario, count):
    return fleet_instance(shared(f"maps/fleet/{scenario}"), count)


def test_published_instances_come_within_two_percent_of_their_optima(monkeypatch):
    until_states(monkeypatch, 400_000)
    rows = list(csv.DictReader(shared("maps/fleet/optimal.csv").read_text().splitlines()))
    assert rows
    for row in rows:
        board, agents = published(row["scenario"], int(row["agents"]))
        plan, optimum = board.fleet(agents, **PATIENT), int(row["sum_of_costs"])
        assert int(row["sum_of_shortest_paths"]) <= plan.lower_bound <= optimum, row
        assert optimum <= plan.cost <= 1.02 * optimum, row


def test_guides_for_traffic_take_a_third_off_a_crowded_warehouse(monkeypatch):
    board, agents = published("warehouse-10-20-10-2-1-random-1.scen", 1000)
    until_states(monkeypatch, 0)
    plan = board.fleet(agents, **PATIENT)
    assert plan.cost < 2.3 * plan.lower_bound


def test_a_small_turn_cost_does_not_jam_a_crowded_warehouse():
    board, agents = published("warehouse-10-20-10-2-1-random-1.scen", 500)
    plain, turning = (board.fleet(agents, rules={"turn_cost": cost}, improve_ms=0) for cost in (0, 0.01))
    assert turning.cost < 1.01 * plain.cost
