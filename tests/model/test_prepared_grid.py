import math
import tracemalloc
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import numpy as np
import pytest
from hypothesis import given

from gridroute import solve
from gridroute.model import board as board_module
from gridroute.model import footprint, kept
from gridroute.model.board import Board
from gridroute.model.budget import Budget
from gridroute.model.cells import OPEN, SOLID, WALL
from gridroute.model.edits import Change, Edit, Rect, exit_names
from gridroute.model.footprint import Disc, Square, footprint_of
from gridroute.model.limits import Limits
from gridroute.model.rules import Clearance
from gridroute.model.terrain import Terrain
from gridroute.operations import Context, read_problem
from tests.support.oracle import NAMES, Oracle
from tests.support.solving import random_conditions, randoms, seeded

GROUNDS = [(OPEN, 1.0), (WALL, 1.0), (SOLID, 1.0), (OPEN, 7.0), (OPEN, 0.5)]
CHANGES = [
    *(Change(*ground, exits) for ground in GROUNDS for exits in (None, None, 4)),
    *(Change(None, exits=exits) for exits in (0, 17, 255)),
]

FOOTPRINTS = [
    *(None, Square(2), Square(3), Square(4), Square(5)),
    *(
        Disc(1, None, 1),
        Disc(0.25, None, 0.1),
        Disc(0, Clearance(4, 3), 1),
        Disc(0.1, Clearance(0.2, 8), 0.05),
    ),
]


def as_met(grid):
    """The weight and the exits of each open cell."""
    planes = np.broadcast_arrays(
        1 if grid.weights is None else grid.weights, 255 if grid.exits is None else grid.exits, grid.kinds
    )
    return np.where(grid.kinds == OPEN, planes, -1.0).tobytes()


def sandy_board(side):
    sand = np.indices((side, side)).sum(axis=0) % 3
    return Board(np.zeros((side, side), np.uint8), terrain=Terrain.of(sand, [None, "sand", "water"]))


@seeded(300)
@given(randoms)
def test_a_prepared_grid_has_the_oracles_cells(rng):
    request = random_conditions(rng, more=["cells", "metres"])
    oracle, (problem, _) = Oracle(request), read_problem(request, Context(Limits()))
    with problem.prepared() as grid:
        for cell in oracle.cells:
            at = grid.index(cell)
            assert (grid.kinds[at] == OPEN) == oracle.is_open(cell), request
            assert (1 if grid.weights is None else grid.weights[at]) == pytest.approx(oracle.weight(cell)), (
                request
            )
            if footprint_of(problem.rules, 1):
                assert (grid.kinds[at] == SOLID) == (cell not in oracle.floor), request
            else:
                assert (grid.kinds[at] == WALL) == (oracle.cells[cell] == "wall"), request
            if oracle.cells[cell] != "solid":
                exits = NAMES if grid.exits is None else exit_names(grid.exits[at])
                assert set(exits) == set(oracle.exits[cell]), request


@pytest.fixture(params=["as it suits", "always around the edits"])
def refitting(request, monkeypatch):
    if request.param != "as it suits":
        monkeypatch.setattr(footprint, "CELLS_PER_WINDOW", 0)
        monkeypatch.setattr(footprint, "CELLS_PER_WINDOW_CELL", 0)


@seeded(50)
@given(rng=randoms)
def test_edits_on_a_kept_board_equal_a_board_made_with_them(refitting, rng):
    numbers = np.random.default_rng(rng.getrandbits(32))
    kinds = (numbers.random((130, 150)) < 0.02).astype(np.uint8)
    weights = np.where(kinds, 1, numbers.integers(1, rng.choice([2, 9]), kinds.shape)).astype(float)
    exits = numbers.integers(rng.choice([250, 255]), 256, kinds.shape, np.uint8)
    is_sand = numbers.random(kinds.shape) < 0.01
    board = Board(kinds, weights, exits=exits, terrain=Terrain.of(is_sand.view(np.uint8), [None, "sand"]))

    def point():
        return rng.choice([0, 1, 60, 61, 129]), rng.choice([0, 70, 72, 149])

    areas = [Edit(where, rng.choice(CHANGES)) for where in ("sand", Rect(point(), point()))]
    for _ in range(6):
        edits = [Edit(point(), rng.choice(CHANGES)) for _ in range(rng.randint(0, 4))]
        for area in rng.sample(areas, rng.randint(0, 2)):
            edits.insert(rng.randint(0, len(edits)), area)
        body, planes = rng.choice(FOOTPRINTS), (kinds.copy(), weights.copy(), exits.copy())
        for where, to in edits:
            cells = is_sand if where == "sand" else where.slices if isinstance(where, Rect) else where
            if to.kind is not None:
                planes[0][cells], planes[1][cells] = to.kind, to.weight
            if to.exits is not None:
                planes[2][cells] = to.exits
        with (
            board.prepared(edits, body) as grid,
            board.edited(edits).prepared((), body) as copied,
            Board(*planes[:2], exits=planes[2]).prepared((), body) as made,
        ):
            assert as_met(grid) == as_met(made) == as_met(copied)
            assert grid.weight_range.least <= made.weight_range.least
            assert grid.weight_range.greatest >= made.weight_range.greatest


def test_areas_are_worked_out_once_whatever_the_cells_around_them(monkeypatch):
    made, make = [], board_module.edited_grid
    monkeypatch.setattr(board_module, "edited_grid", lambda *given: made.append(given[1]) or make(*given))
    board, terrain = sandy_board(300), Edit("sand", Change(OPEN, 2.0))
    zones = [Edit(Rect((105, 5), (250, far)), Change(WALL)) for far in (150, 160)]
    for turn in range(12):
        cell = Edit((100, turn), Change(WALL))
        with board.prepared((terrain, cell, zones[turn % 2], cell), FOOTPRINTS[turn % 3 * 3]):
            pass
    assert made == [(terrain,), (zones[0],), (zones[1],)]


@pytest.mark.parametrize("room", [0, 3, 1000])
def test_what_a_board_keeps_is_bounded_and_what_is_in_use_stays(monkeypatch, room):
    board = sandy_board(200)
    bare, each = board.nbytes, board.grid.own_bytes + kept.BYTES_PER_EDIT
    monkeypatch.setattr(kept, "MAX_KEPT_BYTES", room * each)
    usual, grids = (Edit("water", Change(SOLID)),), []
    for far in range(40):
        with board.prepared(usual) as grid, board.prepared((Edit(Rect((0, 0), (far, 9)), Change(WALL)),)):
            grids.append(grid)
    assert board.nbytes - bare == min(room, kept.MAX_KEPT_GRIDS) * each
    assert len(set(grids)) == (1 if room else 40)


@pytest.mark.parametrize("weight", [1.0, 2.0, 2.5])
@pytest.mark.parametrize("where", ["sand", Rect((0, 0), (900, 900))], ids=["terrain", "rect"])
def test_editing_reserves_the_memory_that_it_takes(where, weight):
    board, held = sandy_board(2048), [0]
    memory = SimpleNamespace(take=lambda n: held.append(held[-1] + n), give_back=lambda n: memory.take(-n))
    tracemalloc.start()
    try:
        with Budget(math.inf, 0, 0, memory).applied():
            board.edited([Edit(where, Change(OPEN, weight, 4))])
        assert max(held) / 3 < tracemalloc.get_traced_memory()[1] <= max(held)
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize("body", [Square(3), Disc(2, None, 1), Disc(2, Clearance(200, 8), 1)], ids=str)
@pytest.mark.parametrize("weight", [1, 2.5])
def test_fitting_an_agent_reserves_the_memory_that_it_takes(body, weight):
    board, held = Board(np.zeros((1024, 1024), np.uint8), np.full((1024, 1024), weight)), [0]
    memory = SimpleNamespace(take=lambda n: held.append(held[-1] + n), give_back=lambda n: memory.take(-n))
    tracemalloc.start()
    try:
        with Budget(math.inf, 0, 0, memory).applied(), board.prepared((), body):
            assert max(held) / 4 < tracemalloc.get_traced_memory()[1] <= max(held)
    finally:
        tracemalloc.stop()


def test_a_pallet_in_a_new_place_refits_only_its_surroundings(monkeypatch):
    fitted, fit = [], Disc.fit
    monkeypatch.setattr(
        Disc, "fit", lambda self, *planes: fitted.append(planes[0].size) or fit(self, *planes)
    )
    board, body = Board(np.zeros((1000, 1000), np.uint8)), Disc(0.35, Clearance(0.8, 8), 0.05)
    for at in range(0, 900, 130):
        with board.prepared([Edit(Rect((at, at), (at + 20, at + 24)), Change(WALL))], body) as grid:
            assert grid.kinds[grid.index((at + 27, at + 10))] != OPEN
    assert fitted[0] == 1000 * 1000 and sum(fitted[1:]) < 250_000


def test_threads_that_edit_one_board_see_only_their_own_edits():
    board = sandy_board(60)

    def walls(number):
        edits = Edit(Rect((0, 0), (number % 20, 9)), Change(WALL)), Edit((50, number % 60), Change(WALL))
        with board.prepared(edits) as grid:
            return grid.walls

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(walls, range(400))) == [(number % 20 + 1) * 10 + 1 for number in range(400)]


@pytest.mark.parametrize(
    "rules",
    [
        {},
        {"turn_cost": 1},
        {"diagonals": "no-corner-cutting"},
        {"agent_size": 3},
        {"agent_radius": 1.5, "clearance": {"distance": 3, "weight": 2}},
        {"max_breaks": 10, "break_cost": 0},
    ],
    ids=str,
)
@pytest.mark.parametrize(
    "edits",
    [
        None,
        [{"cell": [505, 502], "to": "wall"}],
        [{"cell": [505, 502], "to": {"weight": 2.5}}],
        [{"cell": [505, 502], "to": "wall"}, {"rect": [[0, 0], [400, 2000]], "to": "solid"}],
    ],
    ids=["none", "wall", "weight", "rect"],
)
def test_a_short_route_on_a_kept_board_allocates_nothing_of_the_boards_size(rules, edits):
    kinds = np.zeros((2048, 2048), np.uint8)
    kinds[::16, ::16] = WALL
    board = Board(kinds)
    fields = {
        "start": [500, 500],
        "goal": [510, 505],
        "rules": rules,
        "edits": edits,
    }
    solve(board, **fields)
    tracemalloc.start()
    try:
        assert solve(board, **fields).status == "solved"
        assert tracemalloc.get_traced_memory()[1] < kinds.size / 8
    finally:
        tracemalloc.stop()
