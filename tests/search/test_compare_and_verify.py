import pytest
from hypothesis import given

from gridroute import operations, solve
from gridroute.model.limits import MIB
from tests.support.oracle import Oracle
from tests.support.solving import MORE, call, random_request, randoms, refusal, same_cost, seeded

TRACK = {"board": ["00010", "01000", "00001", "00100", "10000"], "preset": "race-track"}


def test_compare_runs_each_solver_that_handles_the_rules_and_ignores_false_claims():
    reply = call(operations.compare, TRACK)
    names = [result["algorithm"] for result in reply["results"]]
    assert names == ["turn-astar", "astar", "dijkstra", "cell-bfs", "straight-first-bfs"]
    assert reply["best_cost"] == 2300
    for result in reply["results"]:
        assert result.pop("elapsed_ms") >= 0
        assert result == solve(**TRACK, algorithm=result["algorithm"]).to_dict()


def test_the_best_cost_is_a_real_routes_even_if_only_inexact_methods_ran():
    reply = call(operations.compare, TRACK | {"algorithms": ["straight-first-bfs"]})
    assert reply["best_cost"] == reply["results"][0]["cost"] >= 2300


def test_a_named_solver_that_cannot_take_the_rules_fails_alone():
    first, second = call(operations.compare, TRACK | {"algorithms": ["layered-bfs", "astar"]})["results"]
    assert (first["algorithm"], first["error"]["code"], second["cost"]) == (
        "layered-bfs",
        "unsupported",
        2300,
    )


def test_compare_refuses_a_start_that_another_agent_is_on_as_solve_does():
    body = {"board": ["..."], "avoid": [{"path": [[0, 0], [0, 1]]}]}
    refused = refusal(call, operations.compare, body)
    assert refused.code == "start-blocked"
    assert refused.to_problem() == refusal(call, operations.solve, body).to_problem()


def test_a_solver_that_gives_up_fails_alone():
    body = {"board": ["." * 400] * 400, "algorithms": ["dijkstra", "astar"]}
    reply = call(operations.compare, body, max_search_bytes=MIB)
    assert (reply["results"][0]["error"]["code"], reply["best_cost"]) == ("memory-limit", 798)


@pytest.mark.parametrize(
    ("algorithm", "fields"),
    [
        ("layered-bfs", {"rules": {"turn_cost": 1}}),
        ("layered-bfs", {"rules": {"break_cost": 1, "max_breaks": 1}}),
        ("layered-bfs", {"rules": {"wait_cost": 2, "cycle": {"day": 1, "night": 1}}}),
        ("layered-bfs", {"via": [[0, 1]]}),
        ("layered-bfs", {"if_unreachable": "nearest"}),
        ("layered-bfs", {"edits": [{"cell": [0, 1], "to": {"weight": 2}}]}),
        ("dominance-bfs", {"rules": {"cycle": {"day": 2, "night": 1}}}),
        ("dominance-bfs", {"goals": [[0, 1], [1, 1]]}),
        ("cell-bfs", {}),
        ("cell-bfs", {"rules": {"turn_cost": 1, "step_cost": 0}}),
        ("cell-bfs", {"rules": {"turn_cost": 1}, "start_heading": "N"}),
        ("straight-first-bfs", {"rules": {"turn_cost": 1, "diagonals": "always"}}),
        ("straight-first-bfs", {"rules": {"turn_cost": 1, "max_breaks": 1}}),
        ("straight-first-bfs", {"rules": {"turn_cost": 1, "agent_size": 2}}),
    ],
)
def test_a_solver_refuses_rules_that_it_cannot_handle_and_names_those_that_can(algorithm, fields):
    error = refusal(solve, ["...", "..."], algorithm=algorithm, **fields)
    assert error.code == "unsupported"
    assert "astar, dijkstra" in error.detail


@seeded(1500)
@given(randoms)
def test_verify_agrees_with_the_oracle_on_found_and_mangled_paths(rng):
    request = random_request(rng, most_side=4, more=rng.choice([(), MORE]))
    request.pop("if_unreachable", None)
    oracle = Oracle(request)
    if not oracle.is_open(oracle.start):
        return
    best = solve(**request)
    path = best.path or [list(oracle.start)]
    for _ in range(rng.randint(0, 2)):
        at = rng.randrange(len(path))
        near = [path[at][0] + rng.randint(-1, 1), path[at][1] + rng.randint(-1, 1)]
        path = path[:at] + rng.choice([[near], [path[at], near], [path[at], near, path[at]]]) + path[at + 1 :]
    reply, replayed = call(operations.verify, request | {"path": path}), oracle.replay(path)
    assert reply["valid"] == (replayed is not None) == (reply["violation"] is None)
    assert reply["best_cost"] == best.cost
    assert reply["cost"] == (replayed and same_cost(replayed["cost"]))
    assert reply["is_cheapest"] == (replayed is not None and replayed["cost"] == same_cost(best.cost))


@pytest.mark.parametrize(
    ("path", "rules", "index", "words"),
    [
        ([], {}, 0, "must begin at the start"),
        ([[0, 1]], {}, 0, "must begin at the start"),
        ([[0, 0], [0, 2]], {}, 1, "not next to"),
        ([[0, 0], [-1, 0], [0, 0]], {}, 1, "off the board"),
        ([[0, 0], [10**30, 0]], {}, 1, "off the board"),
        ([[0, 0], [0, 0]], {}, 1, "only a cycle"),
        ([[0, 0], [1, 1]], {}, 1, "diagonal"),
        ([[0, 0], [1, 1]], {"diagonals": "no-corner-cutting"}, 1, "cuts a corner"),
        ([[0, 0], [1, 0]], {"max_breaks": 1}, 1, "solid"),
        ([[0, 0], [0, 1], [0, 2], [5, 5]], {}, 2, "no breaks are left"),
        ([[0, 0], [0, 1], [0, 2]], {"max_breaks": 1, "cycle": {"day": 1, "night": 1}}, 2, "by night"),
        ([[0, 0], [0, 1]], {}, 1, "not a goal"),
    ],
)
def test_verify_names_the_first_violation(path, rules, index, words):
    violation = call(operations.verify, {"board": ["..#", "@.."], "rules": rules, "path": path})["violation"]
    assert violation["index"] == index
    assert words in violation["detail"]


def test_verify_accepts_a_path_to_the_nearest_cell_where_that_was_asked_for():
    body = {"board": ["..#"], "path": [[0, 0], [0, 1]]}
    assert call(operations.verify, body | {"if_unreachable": "nearest"})["is_cheapest"]
    assert not call(operations.verify, body)["valid"]
