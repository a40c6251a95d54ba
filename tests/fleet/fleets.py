"""Random fleets, and the check of a reply."""

import random
import time

from gridroute import operations
from gridroute.fleet import replanning
from tests.support.oracle import NAMES
from tests.support.solving import LEGEND, random_board, random_exits, same_cost
from tests.support.traffic_oracle import FleetOracle

fleet = operations.OPERATIONS["fleet"].run
PATIENT = {"improve_ms": 30_000, "timeout_ms": 60_000}  # so that a busy machine changes no plan
BRIEF = {"improve_ms": 40, "timeout_ms": 60_000}  # for a plan that is never proved, and so takes all its time


def random_fleet(rng, most_side, most_agents):
    board = random_board(
        rng, most_side, rng.choice([0, 0.1, 0.25]), rng.choice(["", "", "ab", "de", "..p", "af"])
    )
    cells = [
        [row, col] for row, line in enumerate(board) for col, cell in enumerate(line) if cell not in "#@"
    ]
    if not cells:
        return random_fleet(rng, most_side, most_agents)
    count = min(len(cells), rng.randint(2, most_agents))
    costs = ("step_cost", "turn_cost", "wait_cost")
    rules = {name: rng.choice([0, 1, 2, 5, 0.1, 2.75]) for name in costs if rng.random() < 0.4}
    ends = zip(rng.sample(cells, count), rng.sample(cells, count), strict=True)
    agents = [{"start": start, "goal": goal} for start, goal in ends]
    for agent in agents:
        if rules.get("turn_cost") and rng.random() < 0.5:
            agent["start_heading"] = rng.choice(NAMES)
    return {
        "board": board,
        "legend": LEGEND | {"p": {"exits": random_exits(rng)}},
        "rules": rules,
        "agents": agents,
    }


def with_times(rng, request):
    """With some of holds, leaving, shared goals, closures and `order`."""
    agents = request["agents"]
    for agent in agents:
        if rng.random() < 0.25:
            agent["hold"] = rng.choice([0, 1, 2, 4])
        if rng.random() < 0.3:
            agent["stays"] = False
    leavers = [agent for agent in agents if "stays" in agent]
    if len(leavers) > 1 and rng.random() < 0.6:
        leavers[0]["goal"] = leavers[1]["goal"]
    cells = [[row, col] for row, line in enumerate(request["board"]) for col in range(len(line))]
    closures = []
    for _ in range(rng.choice([0, 0, 1, 1, 2, 4])):
        closure = {
            "cells": [rng.choice(cells) for _ in range(rng.choice([1, 1, 2]))],
            "from": rng.randrange(5),
        }
        if closure["from"] == 0 and any(agent["start"] in closure["cells"] for agent in agents):
            continue
        if rng.random() < 0.85:
            closure["until"] = closure["from"] + rng.randrange(4)
            closure |= {"every": rng.choice([3, 6])} if rng.random() < 0.3 else {}
        closures.append(closure)
    return request | {"closures": closures, "include": ["order"] * (rng.random() < 0.5)}


def checked(request, reply):
    """Holds a plan to the oracle's prices."""
    oracle = FleetOracle(request)
    assert reply["cost"] == same_cost(oracle.price(reply["paths"]))
    assert reply["lower_bound"] >= sum(oracle.lone_costs()) - 1e-9
    assert reply["makespan"] == max(map(len, reply["paths"])) - 1
    assert reply["optimal"] == (reply["cost"] == reply["lower_bound"])
    assert reply["cost"] >= reply["lower_bound"]
    return reply


def until_states(monkeypatch, states):
    """Ends the improvement after this much work, however busy the machine is."""
    improve = replanning.Replanner.improve

    def counted(self):
        if self._run.expanded > vars(self._run).setdefault("enough", self._run.expanded + states - 1):
            self._run.budget.deadline = time.monotonic()
        improve(self)

    monkeypatch.setattr(replanning.Replanner, "improve", counted)


def swap(one, other):
    return [{"start": one, "goal": other}, {"start": other, "goal": one}]


def scattered(side, count, seed=1):
    rng, cells = random.Random(seed), [(row, col) for row in range(side) for col in range(side)]
    ends = zip(rng.sample(cells, count), rng.sample(cells, count), strict=True)
    return {"board": ["." * side] * side, "agents": [{"start": start, "goal": goal} for start, goal in ends]}
