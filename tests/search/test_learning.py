"""Boards that learn landmarks: the same routes as before, for less work, within their memory."""

import pickle
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from hypothesis import given

import gridroute
from benchmarks.boards import maze
from gridroute import operations
from gridroute.model import kept
from gridroute.search.core import landmarks
from gridroute.search.kernels.vectors import COLUMNS
from gridroute.search.solvers import astar
from tests.support.oracle import Oracle
from tests.support.solving import (
    DIAGONALS,
    LEGEND,
    add_heading,
    add_links,
    call,
    check_path,
    random_board,
    random_change,
    random_exits,
    random_point,
    randoms,
    same_cost,
    seeded,
)
from tests.support.thresholds import lower_thresholds

EIGHT_WAY = {"diagonals": "no-corner-cutting"}
WEIGHTS = np.random.default_rng(1).uniform(1, 9, (120, 120))
ACROSS = {"start": (5, 20), "goal": (110, 100), "rules": EIGHT_WAY}


def tables_of(board):
    return list(board._board.grid.learned.values())


def busy(board, rules=EIGHT_WAY, trips=80, **fields):
    ends = np.random.default_rng(2).integers(0, board.rows, (trips, 2, 2))
    return [board.solve(start=start, goal=goal, rules=rules, **fields).path for start, goal in ends]


def weighted():
    return gridroute.Board(WEIGHTS, cell_values="weights")


@pytest.fixture(scope="module")
def learned():
    busy(board := weighted(), trips=250)
    assert [table.columns for table in tables_of(board)] == [COLUMNS]
    return board


def random_rules(rng):
    rules = {"turn_cost": rng.choice([0, 0.3, 1, 2, 7]), "step_cost": rng.choice([1, 1, 0.1, 3])}
    if rng.random() < 0.7:
        rules["diagonals"] = rng.choice(DIAGONALS)
        if rng.random() < 0.5:
            rules["diagonal_factor"] = rng.choice([0.4, 1, 1.5, 2, 3])
    if rng.random() < 0.15:
        rules["clearance"] = {"distance": 2, "weight": 1.5}
    return rules | {"weighting": rng.choice(["entered", "entered", "mean", "visited"])}


def random_trip_on(rng, cells, rules):
    trip = {"start": random_point(rng, cells), "goal": random_point(rng, cells), "rules": rules}
    add_heading(rng, trip, "start_heading", 0.3)
    add_heading(rng, trip, "goal_heading", 0.3)
    if rng.random() < 0.4:
        trip["edits"] = [
            {"cell": random_point(rng, cells), "to": rng.choice(["wall", random_change(rng)])}
            for _ in range(rng.randint(1, 3))
        ]
    if rng.random() < 0.1:
        add_links(rng, request := {"board": cells, "rules": rules})
        trip["links"] = request["links"]
    return trip


@seeded(120)
@given(randoms)
def test_a_board_that_learns_gives_the_oracles_costs_and_a_new_boards_paths(rng):
    cells = random_board(
        rng, 12, rng.choice([0, 0.1, 0.25]), rng.choice(["", "", "..a", "abd", "....p", "ap"])
    )
    legend, rules = LEGEND | {"p": {"exits": random_exits(rng)}}, random_rules(rng)
    board = gridroute.Board(cells, legend=legend)
    with pytest.MonkeyPatch.context() as patch:
        if rng.random() < 0.5:
            lower_thresholds(patch, rng)
        patch.setattr(astar, "TRIAL_STATES", 0)
        patch.setattr(astar, "TRIAL_STATES_PER_CELL", 0)
        patch.setattr(landmarks, "PRICE", 0)
        patch.setattr(landmarks, "SHORT_TRIP", 0)
        for _ in range(24):
            trip = random_trip_on(rng, cells, rules)
            oracle = Oracle({"board": cells, "legend": legend, **trip})
            if oracle.can_start(tuple(trip["start"])):
                result = board.solve(**trip)
                status, cost = oracle.answer()
                assert (result.status, result.cost) == (status, same_cost(cost)), (cells, trip)
                assert result.path == gridroute.solve(cells, legend=legend, **trip).path, (cells, trip)
                if cost is not None:
                    check_path(oracle, result)


@pytest.mark.parametrize(
    ("rules", "share", "algorithm"),
    [
        (EIGHT_WAY | {"turn_cost": 2}, 0.15, "astar"),
        ({"diagonals": "always", "diagonal_factor": 1, "turn_cost": 1}, 0.15, "astar"),
        (EIGHT_WAY, 0.15, "jump-points"),
        (EIGHT_WAY | {"step_cost": 7}, 0.03, "jump-points"),
        (EIGHT_WAY | {"diagonal_factor": 1.5, "step_cost": 0.1}, 0.25, "jump-points"),
    ],
)
def test_among_many_equal_routes_a_trip_keeps_its_own(rules, share, algorithm, monkeypatch):
    monkeypatch.setattr(landmarks, "PRICE", 0.01)
    monkeypatch.setattr(landmarks, "SHORT_TRIP", 0)
    walls = np.random.default_rng(3).random((120, 120)) < share
    board = gridroute.Board(walls, cell_values="walls")
    before = busy(board, rules, 200, snap=3, algorithm=algorithm)
    assert not any(table.columns for table in tables_of(board))
    assert busy(board, rules, 200, snap=3) == before
    assert [table.columns for table in tables_of(board)] == [COLUMNS]


def test_it_then_searches_less_unless_the_search_is_to_be_seen(learned):
    plain = weighted().solve(**ACROSS).explored_states
    assert learned.solve(**ACROSS).explored_states < plain / 3
    assert learned.solve(**ACROSS, include=["explored"]).explored_states == plain
    assert learned.solve(**ACROSS, algorithm="astar").explored_states == plain


def test_jump_points_learn_too():
    board = gridroute.Board(maze(61, np.random.default_rng(1)))
    trip = {"start": (0, 0), "goal": (30, 30), "rules": EIGHT_WAY}
    plain = board.solve(**trip)
    busy(board, trips=200, snap=2)
    assert plain.algorithm == "jump-points"
    assert board.solve(**trip).explored_states < plain.explored_states / 1.5


@pytest.mark.parametrize(
    ("to", "is_still_true"), [("wall", True), ({"weight": 9}, True), ({"weight": 1}, False)]
)
def test_only_an_edit_that_makes_nothing_cheaper_leaves_it_of_use(learned, to, is_still_true):
    trip = ACROSS | {"edits": [{"cell": (60, col), "to": to} for col in range(40, 70)]}
    plain, result = weighted().solve(**trip), learned.solve(**trip)
    assert result.path == plain.path
    assert (result.explored_states < plain.explored_states) == is_still_true


def test_a_batch_shares_a_search_or_not_whatever_the_board_has_learned():
    cells = np.random.default_rng(4).integers(1, 3, (120, 120))
    starts = np.random.default_rng(5).integers(0, 30, (24, 2))
    batch = {"queries": [{"start": start} for start in starts], "goal": (110, 100), "rules": EIGHT_WAY}
    busy(board := gridroute.Board(cells, cell_values="weights"), trips=200)
    answers = [each.batch(**batch) for each in (board, gridroute.Board(cells, cell_values="weights"))]
    after, before = ([(each.algorithm, each.explored_states, each.path) for each in some] for some in answers)
    assert after[:4] == before[:4]
    assert [(name, path) for name, _, path in after] == [(name, path) for name, _, path in before]


@pytest.mark.parametrize("step_cost", [1000, 10**12])
def test_a_turn_is_not_lost_beside_costly_steps(step_cost):
    walls = np.random.default_rng(3).random((60, 60)) < 0.1
    board = gridroute.Board(walls, cell_values="walls", resolution=1)
    rules = {"diagonals": "always", "diagonal_factor": 1, "step_cost": step_cost, "turn_cost": 2}
    trip = {"start": (3, 3), "goal": (55, 30), "snap": 3, "rules": rules}
    assert board.solve(**trip).cost == board.solve(**trip, algorithm="dijkstra").cost


def test_one_trip_pays_for_nothing():
    (board := weighted()).solve(**ACROSS)
    assert board._board.nbytes == weighted()._board.nbytes


def test_what_is_learned_counts_as_the_boards_memory_and_is_not_pickled(learned):
    assert learned._board.nbytes >= weighted()._board.nbytes + landmarks.BYTES_PER_CELL * WEIGHTS.size
    assert not tables_of(pickle.loads(pickle.dumps(learned)))


def test_it_is_dropped_when_the_board_may_keep_no_more(monkeypatch):
    board, wide = weighted(), EIGHT_WAY | {"agent_radius": 0.6}
    board.solve(**ACROSS | {"rules": wide})
    at_first = board._board.nbytes
    busy(board, wide, snap=2)
    assert board._board.nbytes > at_first
    monkeypatch.setattr(kept, "MAX_KEPT_BYTES", at_first)
    board.solve(**ACROSS | {"rules": wide})
    assert board._board.nbytes <= at_first


def test_tables_are_bounded_in_number_and_size(monkeypatch):
    monkeypatch.setattr(landmarks, "MAX_TABLE_BYTES", 2.5 * landmarks.BYTES_PER_CELL * WEIGHTS.size)
    board = weighted()
    for step_cost in range(1, 8):
        busy(board, EIGHT_WAY | {"step_cost": step_cost}, trips=12)
    assert len(tables_of(board)) == landmarks.MAX_TABLES
    assert sum(table.nbytes > 0 for table in tables_of(board)) == 2


def test_a_trip_is_answered_when_there_is_no_memory_to_learn_with(monkeypatch):
    monkeypatch.setattr(landmarks, "PRICE", 0)
    board = gridroute.Board(np.tile(WEIGHTS, (3, 3)), cell_values="weights")
    trip = {"start": [50, 50], "goal": [70, 70], "rules": EIGHT_WAY}
    for _ in range(3):
        reply = call(operations.solve, {"board": board._board, **trip}, max_search_bytes=8_000_000)
        assert reply["status"] == "solved"
    assert [table.nbytes for table in tables_of(board)] == [0]


def test_threads_may_use_a_table_while_it_is_filled():
    board, expected = weighted(), busy(weighted(), algorithm="astar")
    with ThreadPoolExecutor(4) as threads:
        assert list(threads.map(lambda _: busy(board), range(4))) == [expected] * 4
