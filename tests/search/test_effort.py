"""How much a search does, counted in states and bytes and never in seconds."""

import numpy as np
import pytest

from benchmarks.boards import maze, scattered
from gridroute import operations, solve
from gridroute.model.board import Board
from gridroute.model.cells import SOLID, WALL
from gridroute.model.limits import MIB, Limits
from gridroute.search import run
from gridroute.search.kernels.stats import PAUSED
from gridroute.search.solvers import SOLVERS
from tests.support.solving import call, refusal

DAY_NIGHT = {"cycle": {"day": 1, "night": 1}}
RULES_FOR = {
    "turn-astar": {"turn_cost": 5},
    "cell-bfs": {"turn_cost": 5},
    "straight-first-bfs": {"turn_cost": 5},
    "jump-points": {"diagonals": "no-corner-cutting"},
}


@pytest.fixture(scope="module")
def large_maze():
    return Board(maze(1201, np.random.default_rng(2)))


@pytest.mark.parametrize(
    ("rules", "algorithm"),
    [
        ({}, "bucket-astar"),
        ({"turn_cost": 5}, "turn-astar"),
        ({"max_breaks": 10} | DAY_NIGHT, "break-astar"),
        ({"diagonals": "no-corner-cutting"}, "jump-points"),
        ({"diagonals": "always"}, "astar"),
        ({"step_cost": 0.1, "turn_cost": 0.7, "max_breaks": 1}, "astar"),
    ],
)
def test_an_open_board_costs_about_one_path_of_states(rules, algorithm):
    result = solve(np.zeros((700, 900), np.uint8), rules=rules)
    assert result.algorithm == algorithm
    assert result.explored_states <= 2 * result.moves


@pytest.mark.parametrize(("share", "fewer"), [(0.1, 100), (0.3, 10), (0.4, 2)])
def test_break_astar_expands_far_fewer_states_than_the_textbook_method(share, fewer):
    fields = {"rules": {"max_breaks": 10} | DAY_NIGHT}
    board = scattered(499, share, np.random.default_rng(1), **fields)
    ours, textbook = solve(board, **fields), solve(board, **fields, algorithm="dominance-bfs")
    assert ours.cost == textbook.cost
    assert ours.explored_states * fewer < textbook.explored_states


@pytest.mark.parametrize("extra", [{}, {"turn_cost": 2}, {"break_cost": 3}], ids=str)
def test_a_budget_too_large_to_bind_adds_no_layers(extra):
    rng = np.random.default_rng(3)
    kinds = rng.choice([0, WALL, SOLID], (60, 60), p=[0.5, 0.35, 0.15]).astype(np.uint8)
    kinds[:2, :2] = kinds[-2:, -2:] = 0
    walls = int((kinds == WALL).sum())
    results = [solve(Board(kinds), rules=extra | {"max_breaks": most}) for most in (walls, 10**9, 10**40)]
    assert results[0].status == "solved"
    assert results[0].to_dict() == results[1].to_dict() == results[2].to_dict()
    assert results[0].explored_states <= kinds.size * (2 if "turn_cost" in extra else 1)


@pytest.mark.parametrize("most", [33, 40, 254, 255, 300])
@pytest.mark.parametrize("algorithm", ["auto", "astar", "dominance-bfs", "layered-bfs"])
def test_a_large_budget_still_binds(most, algorithm):
    board = ["." + "#" * most + ".", "." + "@" * most + ".", "." * (most + 2)]
    fields = {"goal": [0, most + 1], "algorithm": algorithm}
    assert solve(board, rules={"max_breaks": most}, **fields).cost == most + 1
    assert solve(board, rules={"max_breaks": most - 1}, **fields).cost == most + 5


def test_a_long_cycle_does_not_multiply_the_states():
    board = ["." * 60] * 30 + ["#" * 60] + ["." * 60] * 29
    result = solve(board, rules={"max_breaks": 1, "break_cost": 1, "cycle": {"day": 10, "night": 990}})
    assert result.cost == 1000 + 30 + 1  # until dawn, down the last 30 rows, and the break
    assert result.explored_states <= 2 * 3600


@pytest.mark.parametrize(
    "fields",
    [
        {},
        {"rules": {"turn_cost": 5}},
        {"rules": {"max_breaks": 2} | DAY_NIGHT},
        {"rules": {"max_breaks": 2, "turn_cost": 1, "diagonals": "always"} | DAY_NIGHT},
        {"algorithm": "dijkstra"},
        {"goal": [999, 999], "via": [[5, 5], [500, 500]]},
    ],
    ids=str,
)
def test_a_goal_in_a_small_pocket_does_not_set_off_a_sweep(fields):
    board = np.zeros((1000, 1000), np.uint8)
    board[494:507, 494:507] = 1
    board[497:504, 497:504] = 0
    result = solve(board, **{"goal": [500, 500]} | fields)
    assert (result.status, result.reason) == ("unreachable", "no-route")
    assert result.explored_states < board.size / 100


def test_a_pocket_that_the_breaks_can_open_is_not_given_up_on():
    board = np.zeros((300, 300), np.uint8)
    board[147:154, 147:154] = 1
    rules = {"max_breaks": 4, "break_cost": 1000}
    assert solve(board, goal=[150, 150], rules=rules).cost == 4300


def test_a_short_trip_on_the_largest_board_needs_little_memory_under_every_rule():
    board = np.zeros((4096, 4096), np.uint8)
    board[2010:2013, :] = 1
    rules = {"diagonals": "always", "turn_cost": 2, "max_breaks": 10, "cycle": {"day": 3, "night": 4}}
    body = {"board": board, "start": [2000, 2000], "goal": [2030, 2020], "rules": rules}
    reply = call(operations.solve, body, max_search_bytes=32 * MIB)
    assert (reply["status"], reply["breaks"]) == ("solved", 3)


BREAKS = {"max_breaks": 10} | DAY_NIGHT
# kernel: a board, and the fields of a request on it that gets as far as that kernel
REACHING = {
    "best_first.search": ("maze", {"rules": {"turn_cost": 5} | BREAKS}),
    "lean.search": ("maze", {"rules": {"turn_cost": 5, "diagonals": "always"}}),
    "flood.fill": ("walled in", {"if_unreachable": "nearest"}),
    "steps.search": ("maze", {}),
    "turns.search": ("maze", {"rules": {"turn_cost": 5}}),
    "turns.sweep": ("maze", {"rules": {"turn_cost": 5}, "goal_heading": "N"}),
    "bidirectional.search": ("scattered", {"rules": {"turn_cost": 5}}),
    "breaks.search": ("maze", {"rules": BREAKS}),
    "lagrangian.relax": ("maze", {"rules": BREAKS}),
    "lagrangian.search": ("maze", {"rules": BREAKS}),
    "jumps.search": ("maze", {"rules": RULES_FOR["jump-points"]}),
    "breadth_first.layered": ("maze", {"algorithm": "layered-bfs"}),
    "breadth_first.dominance": ("maze", {"algorithm": "dominance-bfs"}),
    "one_label.accept_on_leaving": ("maze", {"algorithm": "cell-bfs", "rules": {"turn_cost": 5}}),
    "one_label.price_from_cell": ("maze", {"algorithm": "straight-first-bfs", "rules": {"turn_cost": 5}}),
}


@pytest.mark.parametrize("name", REACHING)
def test_the_deadline_holds_inside_every_kernel(large_maze, name, monkeypatch):
    kind, fields = REACHING[name]
    board = large_maze if kind == "maze" else scattered(599, 0.2, np.random.default_rng(1))
    if kind == "walled in":
        board[-3, -3:] = board[-3:, -3] = 1
    context = operations.Context(Limits())
    problem, budget = operations.read_problem({"board": board, **fields}, context)
    calls_since, plain_call = [], run.call

    def run_out_of_time_in_it(kernel, *arguments):
        answer = plain_call(kernel, *arguments)
        is_it = f"{kernel.__module__}.{kernel.__name__}".endswith(f".{name}") and answer == PAUSED
        if calls_since or is_it:
            budget.deadline = 0
            calls_since.append(kernel)
        return answer

    monkeypatch.setattr(run, "call", run_out_of_time_in_it)
    monkeypatch.setattr(run.Run, "call", staticmethod(run_out_of_time_in_it))
    monkeypatch.setattr(run, "LONGEST_SLICE", 2000)
    assert refusal(operations.solve_problem, problem, budget, context).code == "time-limit"
    assert len(calls_since) == 1


@pytest.mark.parametrize("algorithm", SOLVERS)
def test_the_memory_limit_holds_for_every_solver_and_leaves_no_trace(large_maze, algorithm):
    body = {
        "board": large_maze,
        "algorithm": algorithm,
        "rules": RULES_FOR.get(algorithm),
        "path_format": "none",
    }
    before = call(operations.solve, body)
    error = refusal(call, operations.solve, body, max_search_bytes=2 * MIB)
    assert (error.code, "GRIDROUTE_MAX_SEARCH_BYTES" in error.detail) == ("memory-limit", True)
    assert call(operations.solve, body) == before


def test_what_a_search_takes_from_shared_memory_it_gives_back(large_maze):
    class Ledger:
        held = peak = 0

        def take(self, nbytes):
            self.held += nbytes
            self.peak = max(self.peak, self.held)

        def give_back(self, nbytes):
            self.held -= nbytes

    ledger = Ledger()
    body = {"board": large_maze, "algorithm": "astar", "path_format": "none"}  # a reply would stay reserved
    operations.solve(body, operations.Context(Limits(), shared_memory=ledger))
    assert ledger.peak > 4 * MIB
    assert ledger.held == 0
