"""A fleet that runs all day: holds, leaving, closures, the last plan, and an order for late robots."""

import random
import re
import runpy
from unittest.mock import Mock

import numpy as np
import pytest
from hypothesis import assume, given

from benchmarks.boards import tasks_in_a_maze
from gridroute import Board
from gridroute.fleet import first_plan, planning
from gridroute.model.route import IllegalRouteError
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
from tests.support.needs import ROOT
from tests.support.solving import call, randoms, refusal, seeded
from tests.support.traffic_oracle import FleetOracle

SQUARE = [[0, 0], [0, 1], [1, 1], [1, 0]]
ROUND_THE_SQUARE = [{"start": SQUARE[at - 1], "goal": cell} for at, cell in enumerate(SQUARE)]


def test_an_agent_that_holds_pays_for_its_waits_and_is_in_the_way():
    agents = [{"start": (0, 1), "goal": (0, 3), "hold": 3}, {"start": (0, 0), "goal": (0, 2)}]
    plan = Board(["...."]).fleet(agents, rules={"wait_cost": 10}, **PATIENT)
    assert plan.paths[0] == [[0, 1]] * 4 + [[0, 2], [0, 3]]
    assert (plan.cost, plan.optimal) == (64, True)


def test_one_that_holds_on_its_goal_pays_too():
    plan = Board(["."]).fleet([{"start": (0, 0), "goal": (0, 0), "hold": 2}])
    assert (plan.paths, plan.cost, plan.optimal) == ([[[0, 0]] * 3], 2, True)


def test_agents_that_leave_share_a_door_one_a_tick():
    agents = [{"start": (0, col), "goal": (0, 2), "stays": False} for col in range(5)]
    plan = Board(["....."]).fleet(agents, **PATIENT)
    assert (sorted(map(len, plan.paths)), plan.cost, plan.optimal) == ([1, 2, 3, 4, 5], 10, True)


def test_a_crowd_leaves_by_one_door():
    request = scattered(10, 60) | {"include": ["order"], "improve_ms": 0}
    request["agents"] = [agent | {"goal": (0, 0), "stays": False} for agent in request["agents"]]
    reply = call(fleet, request)
    assert FleetOracle(request).price(reply["paths"]) == reply["cost"] and reply["makespan"] < 90


@pytest.mark.parametrize(
    ("closure", "stays", "cost"),
    [
        ({"from": 5, "until": 8}, True, 8),
        ({"from": 5, "until": 8}, False, 2),
        ({"from": 1, "until": 4, "every": 5}, False, 4),
        ({"from": 5, "until": 6, "every": 9}, True, None),
        ({"from": 10**9}, True, None),
        ({"from": 10**9}, False, 2),
    ],
)
def test_an_agent_that_stays_must_be_off_its_goal_whenever_that_closes(closure, stays, cost):
    agent = {"start": (0, 0), "goal": (0, 2), "stays": stays}
    plan = Board(["..."]).fleet([agent], closures=[closure | {"cells": [(0, 2)]}])
    assert (plan.cost, plan.blocked_agents) == (cost, None if cost else [0])


def test_a_wait_too_long_for_a_reply_is_refused_at_once():
    request = {"board": ["..."], "agents": [{"start": [0, 0], "goal": [0, 2]}]}
    assert (
        refusal(call, fleet, request | {"closures": [{"cells": [[0, 1]], "until": 10**9}]}).code
        == "too-large"
    )


def test_a_closure_far_ahead_does_not_stop_the_proof_that_there_is_no_plan():
    plan = Board(["....."]).fleet(swap((0, 0), (0, 4)), closures=[{"cells": [(0, 2)], "from": 10**8}])
    assert (plan.status, plan.blocked_agents) == ("unreachable", [])


@pytest.mark.parametrize(
    "closure", [{}, {"from": 3}, {"from": 3, "until": 30}, {"from": 2, "until": 6, "every": 8}]
)
def test_a_crowd_finds_its_way_past_a_gate(monkeypatch, closure):
    monkeypatch.setattr(first_plan, "MAX_COUNTED_AGENTS", 0)  # as if it were large
    request, gate = scattered(12, 40), [(row, 6) for row in range(2, 10)]
    request["agents"] = [agent for agent in request["agents"] if not {*gate} & {*agent.values()}]
    request |= {"closures": [closure | {"cells": gate}], "improve_ms": 0, "timeout_ms": 60_000}
    reply = call(fleet, request)
    assert FleetOracle(request).price(reply["paths"]) == reply["cost"] < 3 * reply["lower_bound"]


def roomy_fleet(rng):
    request = random_fleet(rng, 7, 10)
    board = [f"{row.replace('p', '.').replace('#', '.')}.." for row in request["board"]]
    request = with_times(rng, request | {"board": board + ["." * len(board[0])] * 2})
    return request | {
        "closures": [each for each in request["closures"] if "until" in each and "every" not in each]
    }


@seeded(120)
@given(randoms)
def test_paths_that_all_still_hold_are_the_first_plan_and_no_reply_costs_more(rng):
    request = roomy_fleet(rng) | {"closures": []}
    last, now = call(fleet, request | {"improve_ms": 0}), rng.randrange(4)
    assume(last["status"] == "solved")
    request["agents"] = [
        agent | {"start": rest[0], "previous": rest, "hold": max(agent.get("hold", 0) - now, 0)}
        for agent, path in zip(request["agents"], last["paths"], strict=True)
        if (rest := path[now:] or path[-1:] * agent.get("stays", True))
    ]
    assume(request["agents"])
    kept = checked(request, call(fleet, request | {"improve_ms": 0}))
    assert kept["paths"] == [agent["previous"] for agent in request["agents"]]
    assert checked(request, call(fleet, request | BRIEF))["cost"] <= kept["cost"]


@seeded(160)
@given(randoms)
def test_paths_that_no_longer_hold_do_no_harm(rng):
    request = roomy_fleet(rng)
    plain = [{"start": agent["start"], "goal": agent["goal"], "stays": False} for agent in request["agents"]]
    stale = call(fleet, request | {"agents": plain, "closures": [], "include": [], "improve_ms": 0})
    fresh = call(fleet, request | {"improve_ms": 0})
    for agent, path in zip(request["agents"], stale["paths"], strict=False):
        agent["previous"] = rng.choice(
            [path, path, path[1:], path[::2], path[::-1], path + path[-1:] * 3, []]
        )
    reply = call(fleet, request | {"improve_ms": rng.choice([0, 10])})
    assert reply["status"] == fresh["status"]
    if reply["status"] == "solved":
        checked(request, reply)


def test_a_new_task_leaves_the_paths_that_it_does_not_touch():
    request = scattered(24, 60) | {"improve_ms": 0}
    paths = call(fleet, request)["paths"]
    agents = [agent | {"previous": path} for agent, path in zip(request["agents"], paths, strict=True)]
    agents[0]["goal"] = next(
        cell for cell in np.ndindex(24, 24) if all([*cell] not in path for path in paths)
    )
    assert call(fleet, request | {"agents": agents})["paths"][1:] == paths[1:]


def test_a_new_task_may_displace_one_that_is_parked_and_keeps_the_rest():
    slow = [[2, 0], [2, 0], [2, 0], [2, 1]]
    agents = [
        {"start": (0, 1), "goal": (0, 1), "previous": [(0, 1)]},
        {"start": (0, 0), "goal": (0, 4), "previous": [(0, 0)]},
        {"start": (2, 0), "goal": (2, 1), "previous": slow},
    ]
    plan = Board([".....", "###.#", "..###"]).fleet(agents, improve_ms=0)
    assert (plan.paths[2], [1, 3] in plan.paths[0]) == (slow, True)


def test_an_agent_waits_on_its_goal_until_it_must_make_way_if_that_costs_no_more():
    in_the_bay, passing = [(1, 9)] * 10 + [(0, 9), (0, 8)], [(0, col) for col in range(12)]
    agents = [{"start": path[0], "goal": path[-1], "previous": path} for path in (in_the_bay, passing)]
    plan = Board(["." * 12, "#########.##"]).fleet(agents, **PATIENT)
    assert (plan.cost, plan.paths[0][2:8]) == (22, [[0, 8]] * 6)


def test_a_maze_keeps_up_its_work_and_new_tasks_seldom_undo_its_plan(monkeypatch):
    until_states(monkeypatch, 200_000)
    monkeypatch.setattr(planning, "first_plan", afresh := Mock(wraps=planning.first_plan))
    tasks = [tasks_in_a_maze(seed, 300, PATIENT["improve_ms"]) for seed in range(3)]
    assert np.mean(tasks) >= 8 and afresh.call_count < 10  # of 90 requests


def test_with_an_order_a_ring_may_not_rotate():
    assert Board(["..", ".."]).fleet(ROUND_THE_SQUARE).cost == 4
    plan = Board(["..", ".."]).fleet(ROUND_THE_SQUARE, include=["order"])
    assert (plan.status, plan.order) == ("unreachable", [])
    agents = [agent | {"previous": [agent["start"], agent["goal"]]} for agent in ROUND_THE_SQUARE]
    request = {"board": ["...", "..."], "agents": agents, "include": ["order"]}
    reply = checked(request, call(fleet, request | PATIENT))
    assert reply["cost"] == reply["lower_bound"] == FleetOracle(request).least_cost() > 4


def run_late(request, reply, rng):
    """Each robot takes its steps when it likes, as `order` allows, and is on both cells during one."""
    paths, stays = reply["paths"], [agent.get("stays", True) for agent in request["agents"]]
    ends = [len(path) - does for path, does in zip(paths, stays, strict=True)]
    waits = [{step["index"]: step["after"] for step in steps} for steps in reply["order"]]
    reached, is_stepping = [0] * len(paths), [False] * len(paths)
    speeds = [rng.choice([1, 1, 0.2, 0.001]) for _ in paths]

    def may_go_on(robot):
        other, index = waits[robot].get(reached[robot] + 1, (robot, 0))
        return reached[robot] < ends[robot] and reached[other] >= index

    while ready := [*filter(may_go_on, range(len(paths)))]:
        (robot,) = rng.choices(ready, [speeds[each] for each in ready])
        reached[robot] += is_stepping[robot]
        is_stepping[robot] = not is_stepping[robot]
        taken = [
            cell
            for path, index, is_between in zip(paths, reached, is_stepping, strict=True)
            for cell in {*map(tuple, path[index : index + 1 + is_between])}
        ]
        assert len(set(taken)) == len(taken), "two have met"
    assert reached == ends, "they have locked up"


@seeded(160)
@given(randoms)
def test_robots_that_obey_the_order_never_meet_and_always_finish(rng):
    request = roomy_fleet(rng) | {"include": ["order"], "improve_ms": rng.choice([0, 10])}
    reply = call(fleet, request)
    assume(reply["status"] == "solved")
    run_late(request, reply, rng)


@pytest.mark.parametrize("improve_ms", [0, 200])
def test_nor_do_they_in_a_dense_crowd_where_they_would_without_it(improve_ms):
    request = scattered(8, 44) | {"include": ["order"], "improve_ms": improve_ms}
    reply = call(fleet, request)
    run_late(request, reply, random.Random(1))
    with pytest.raises(AssertionError, match="two have met"):
        run_late(request, reply | {"order": [[]] * 44}, random.Random(1))


@pytest.mark.parametrize(
    ("agent", "fields", "paths"),
    [
        ({"hold": 1}, {}, [[5, 6]]),
        ({}, {"closures": [{"cells": [(0, 1)], "from": 1, "until": 2}]}, [[5, 6]]),
        ({}, {"closures": [{"cells": [(0, 1)], "from": 4, "until": 5}]}, [[5, 6]]),
    ],
)
def test_a_plan_that_breaks_a_hold_or_a_closure_is_never_sent(monkeypatch, agent, fields, paths):
    monkeypatch.setattr(planning, "first_plan", lambda *_: ([*map(np.array, paths)], 9))
    with pytest.raises(IllegalRouteError):
        Board(["..", ".."]).fleet([{"start": (0, 0), "goal": (0, 1), **agent}], **fields)


def test_the_dispatcher_keeps_its_warehouse_busy(capsys):
    runpy.run_path(str(ROOT / "examples" / "dispatcher.py"), run_name="__main__")
    tasks = re.fullmatch(r"12 robots finished (\d+) tasks in 300 ticks.\n", capsys.readouterr().out)
    assert int(tasks[1]) > 150
