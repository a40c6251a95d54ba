"""The lean search beside the core, on boards too large for the oracle: many pages, chunks and rows."""

import numpy as np
import pytest
from hypothesis import given

import gridroute
from gridroute import operations
from gridroute.search import run
from gridroute.search.core import lean
from gridroute.search.solvers import astar
from tests.support.solving import DIAGONALS, add_heading, call, randoms, same_cost, seeded
from tests.support.thresholds import lower_thresholds


def random_ground(rng):
    draw, shape = np.random.default_rng(rng.getrandbits(32)), (rng.randint(1, 90), rng.randint(1, 150))
    weights = rng.choice(
        [
            np.ones(shape),
            draw.integers(1, 4, shape),
            draw.uniform(1, 9, shape),
            10 ** draw.uniform(-1, 2, shape),
        ]
    )
    cells = np.where(draw.random(shape) < rng.choice([0, 0.1, 0.3]), -1, weights)
    points = draw.integers(0, shape, (6, 2))
    cells[tuple(points.T)] = weights[tuple(points.T)]
    return gridroute.Board(cells, cell_values="weights"), points.tolist()


def random_rules(rng, **rules):
    if rng.random() < 0.8:
        rules |= {
            "diagonals": rng.choice(DIAGONALS),
            "diagonal_factor": rng.choice([None, None, 0.7, 1, 2.5]),
        }
    return rules | {
        "weighting": rng.choice(["entered", "mean", "visited"]),
        "step_cost": rng.choice([1, 0.3]),
    }


def by_both(rng, ask):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(lean, "RULES", frozenset())
        expected = ask()
    with pytest.MonkeyPatch.context() as patch:
        rules = lean.RULES
        if rng.random() < 0.3:
            lower_thresholds(patch, rng)
        patch.setattr(lean, "RULES", rules)
        patch.setattr(run, "LONGEST_SLICE", 500)
        patch.setattr(astar, "_trial_states", lambda *_: 0)
        return ask(), expected


@seeded(300)
@given(randoms)
def test_a_trip_costs_what_the_core_finds(rng):
    board, (start, goal, *_) = random_ground(rng)
    trip = {"start": start, "goal": goal, "rules": random_rules(rng, turn_cost=rng.choice([0, 0.4, 2, 30]))}
    add_heading(rng, trip, "start_heading", 0.4)
    add_heading(rng, trip, "goal_heading", 0.4)
    found, expected = by_both(rng, lambda: board.solve(**trip, algorithm="astar"))
    assert (found.status, found.cost) == (expected.status, same_cost(expected.cost))


@seeded(150)
@given(randoms)
def test_a_field_has_the_cores_costs_and_a_source_that_gives_each(rng):
    board, points = random_ground(rng)
    rules, (many, one) = random_rules(rng), rng.choice([("starts", "start"), ("goals", "goal")])
    found, expected = by_both(rng, lambda: board.field(**{many: points}, rules=rules, include=["nearest"]))
    np.testing.assert_allclose(found.costs, expected.costs, rtol=1e-9)
    assert found.reachable == expected.reachable
    assert np.array_equal(found.nearest < 0, found.costs == np.inf)
    for position, point in enumerate(points):
        is_its = found.nearest == position
        alone = board.field(**{one: point}, rules=rules).costs
        np.testing.assert_allclose(found.costs[is_its], alone[is_its], rtol=1e-9)


@seeded(60)
@given(randoms)
def test_a_corridor_has_the_cores_costs(rng):
    (board, (start, goal, *_)), rules = random_ground(rng), random_rules(rng)
    found, expected = by_both(rng, lambda: board.field(start=start, goal=goal, rules=rules))
    np.testing.assert_allclose(found.costs, expected.costs, rtol=1e-9)


def test_a_field_is_not_written_over_by_the_next():
    board = gridroute.Board(np.random.default_rng(1).uniform(1, 9, (200, 200)), cell_values="weights")
    first = board.field(start=(0, 0))
    board.field(start=(199, 199)), board.solve(start=(199, 199), goal=(0, 0))
    assert first.costs[0, 0] == 0 < first.costs[199, 199]


def test_a_straight_trip_over_the_cheapest_ground_is_left_to_the_core():
    weights = np.ones((400, 400))
    weights[0, -1] = 2.5
    trip = {"start": (0, 0), "goal": (399, 200), "rules": {"diagonals": "no-corner-cutting"}}
    assert gridroute.solve(weights, cell_values="weights", **trip).explored_states < 1000


def test_a_rare_cheap_cell_does_not_make_states_be_expanded_again_and_again():
    weights = np.random.default_rng(1).uniform(20, 100, (300, 300))
    weights[100:130, 101:131] = np.random.default_rng(2).uniform(0.1, 0.9, (30, 30))
    field = gridroute.Board(weights, cell_values="weights").field(start=(0, 0), preset="least-cost-path")
    assert field.explored_states < 1.1 * weights.size


@pytest.mark.parametrize(
    ("legend", "diagonal_factor", "cost"),
    [({"a": {"weight": 10}, "b": "open"}, 0.1, 3.5), ({"a": "open", "b": {"exits": ["E"]}}, 1.5, 4)],
    ids=["diagonals are cheap", "the straight way is no exit"],
)
def test_a_sharp_turn_is_made_where_it_pays(legend, diagonal_factor, cost):
    rules = {"diagonals": "always", "diagonal_factor": diagonal_factor, "turn_cost": 1}
    route = gridroute.solve(["a#", "b."], legend=legend, start=(1, 0), goal=(0, 0), rules=rules)
    assert (route.cost, route.path) == (cost, [[1, 0], [1, 1], [0, 0]])


@pytest.mark.parametrize("mebibytes", [8, 12, 16, 24, 32, 40])
@pytest.mark.parametrize("rules", [{"turn_cost": 2}, {}], ids=["turns", "none"])
def test_a_trip_that_the_core_has_the_memory_for_is_not_refused(rules, mebibytes):
    body = {
        "board": np.random.default_rng(1).uniform(1, 9, (400, 400)),
        "cell_values": "weights",
        "rules": rules,
    }
    assert call(operations.solve, body, max_search_bytes=mebibytes << 20)["status"] == "solved"
