"""Whole fields with a few breaks, which keep a dense layer of states for each count."""

import numpy as np
import pytest
from hypothesis import given

import gridroute
from gridroute import operations
from gridroute.search.core import reading, search
from tests.support.oracle import Oracle
from tests.support.solving import MORE, add_heading, call, random_conditions, randoms, same_cost, seeded
from tests.support.thresholds import lower_thresholds


@seeded(600)
@given(randoms)
def test_they_hold_the_oracles_costs_in_either_direction(rng):
    request = random_conditions(rng, 7, more=rng.choice([(), [name for name in MORE if name != "metres"]]))
    rules = {name: value for name, value in request["rules"].items() if name not in ("cycle", "agent_size")}
    request["rules"] = rules | {"max_breaks": rng.choice([1, 2, 5]), "break_cost": rng.choice([0, 0, 0.5, 1])}
    if rng.random() < 0.5:
        add_heading(rng, request, "goal_heading", 0.4)
        expected, unused = Oracle(request).costs_toward_goal(), "start"
    elif (oracle := Oracle(request)).can_start(tuple(request["start"])):
        expected, unused = oracle.cell_costs(), "goal"
    else:
        return
    with pytest.MonkeyPatch.context() as patch:
        if rng.random() < 0.3:
            lower_thresholds(patch, rng)
        costs = call(operations.cost_field, request | {unused: None})["costs"]
    found = {(r, c): cost for r, row in enumerate(costs) for c, cost in enumerate(row) if cost is not None}
    assert found == {cell: same_cost(cost) for cell, cost in expected.items()}, request


def test_they_equal_those_found_with_labels(monkeypatch):
    board = gridroute.Board(np.random.default_rng(1).random((80, 80)) < 0.4, cell_values="walls")
    field = {"start": (40, 40), "snap": 3, "rules": {"turn_cost": 5, "max_breaks": 5}}
    with monkeypatch.context() as patch:
        patch.delattr(reading, "all_labelled")
        layered = board.field(**field).costs
    monkeypatch.setattr(search, "MAX_LAYERS", 0)
    np.testing.assert_array_equal(layered, board.field(**field).costs)
