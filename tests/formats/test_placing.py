"""`resolution`, `origin` and `coarsen`, on an upload, inline and in Python."""

import io
import itertools
import math

import numpy as np
import pytest
from hypothesis import given

from gridroute import Board, GridrouteError, operations
from gridroute.model import coarsening
from gridroute.model.board import Board as Model
from gridroute.model.cells import EAST, OPEN, SOLID
from gridroute.model.placement import Placement
from gridroute.store.encoding import decode_board, encode_board
from tests.support.needs import ROOT
from tests.support.oracle import NAMES
from tests.support.solving import call, randoms, refusal, seeded

ROWS = ["....", ".#..", "...."]
TEXT = "\n".join(ROWS)
PLACE = {"resolution": 0.5, "origin": [-1, 2, 0]}
LEGEND = {
    "w": {"terrain": "water"},
    "s": {"terrain": "sand"},
    "l": {"terrain": "lava", "kind": "solid"},
    ">": {"exits": ["E"]},
    **{
        symbol: {"exits": sorted({*"NESW"} - {barred})} for symbol, barred in zip("][_^", "EWSN", strict=True)
    },
}


def upload(client, query="", **body):
    return client.post(f"/v1/boards?{query}", **({"json": body} if body else {"data": TEXT})).json


def test_every_way_to_give_a_placement_stores_the_same_board(client):
    placed, bare = upload(client, board=ROWS, **PLACE), upload(client)
    assert placed.items() >= PLACE.items() and placed["board_id"] != bare["board_id"]
    others = [
        upload(client, "resolution=0.5&origin=-1,2,0"),
        upload(client, "resolution=.5&origin=[-1, 2, 0]&coarsen=1", board=ROWS),
        upload(client, base=bare["board_id"], **PLACE),
    ]
    assert {other["board_id"] for other in others} == {placed["board_id"]}
    edited = upload(client, base=placed["board_id"], edits=[{"cell": {"x": -0.4, "y": 2.6}, "to": "open"}])
    assert edited["board_id"] == upload(client, board=["...."] * 3, **PLACE)["board_id"]


@pytest.mark.parametrize(
    "query",
    [
        *(f"resolution={value}" for value in ("0", "-1", "nan", "inf", "", "5cm", "1.7e308", "1e-300")),
        *(
            f"resolution=1&origin={value}"
            for value in ("1,2", "1,2,nan", "", "1.7e308,0,0", "0,-2e12,0", "0,0,1e300")
        ),
        *("origin=0,0,0", "coarsen=0", "coarsen=1.5", "coarsen=4097"),
    ],
)
def test_a_bad_option_is_named(client, query):
    problem, name = upload(client, query), query.rpartition("&")[2].partition("=")[0]
    assert (problem["code"], problem["errors"][0]["pointer"]) == ("invalid-request", f"/{name}")


def test_each_option_replaces_the_files_own_and_leaves_the_other():
    file = ROOT / "examples/office.yaml"
    own, finer, moved = (
        Board.open(file),
        Board.open(file, resolution=0.01),
        Board.open(file, origin=(1, 2, 3)),
    )
    assert (finer.resolution, finer.origin) == (0.01, own.origin)
    assert (moved.resolution, moved.origin) == (own.resolution, (1, 2, 3))


def test_a_files_own_placement_is_bounded_too():
    raster = b"ncols 2\nnrows 1\nxllcorner 0\nyllcorner 0\ncellsize 1.7e308\n0 0\n"
    assert "resolution must be from" in refusal(Board.open, io.BytesIO(raster)).detail
    assert Board.open(io.BytesIO(raster), resolution=2).resolution == 2


def test_a_board_stored_with_a_placement_out_of_bounds_opens_and_gives_no_poses():
    stored = Model(np.zeros((3, 3), np.uint8), placement=Placement(1.7e308, (0, 0, 0)))
    body = {"board": decode_board(encode_board(stored).blob)}
    assert call(operations.solve, body)["cost"] == 4
    assert "resolution must be from" in refusal(call, operations.solve, body | {"include": ["poses"]}).detail


def test_a_stored_board_takes_no_placement_in_a_request(client):
    assert "already been read" in refusal(Board(ROWS).solve, resolution=1).detail
    body = {"board_id": upload(client)["board_id"], "resolution": 1}
    assert "already been read" in client.post("/v1/solve", json=body).json["detail"]


def test_an_origins_yaw_turns_the_map_anticlockwise(client):
    body = {"board": ROWS, "resolution": 1, "origin": [10, 20, math.pi / 2], "include": ["poses"]}
    body |= {"start": {"x": 9.5, "y": 20.5, "yaw": 1.6}, "goal": {"x": 9.5, "y": 23.5}}
    reply = client.post("/v1/solve", json=body | {"rules": {"turn_cost": 9}}).json
    assert (reply["cost"], reply["end"], reply["end_heading"], reply.get("warnings")) == (
        3,
        [2, 3],
        "E",
        None,
    )
    assert reply["poses"] == [pytest.approx({"x": 9.5, "y": 20.5 + y, "yaw": math.pi / 2}) for y in range(4)]
    problem = client.post("/v1/solve", json=body | {"goal": {"x": 10.5, "y": 20.5}}).json
    assert problem["code"] == "out-of-bounds" and "(10, 20), (10, 24), (7, 24), (7, 20)" in problem["detail"]


def test_a_turned_board_keeps_its_id_and_can_be_stored_again_unturned(client):
    turned = upload(client, "resolution=0.5&origin=-1,2,7")
    assert (turned["board_id"], turned["origin"]) == (
        "f5d2791e0ba1064ade6d4329e9f110c0",
        [-1, 2, 7],
    )  # as in 1.0.0
    unturned = upload(client, base=turned["board_id"], origin=[-1, 2, 0])
    assert unturned["board_id"] == upload(client, board=ROWS, **PLACE)["board_id"]


def test_coarsening_keeps_the_origin_and_moves_the_marks():
    text = b".....\n.S#..\n.....\n.....\n...G."
    board = Board.open(io.BytesIO(text), coarsen=2, **PLACE)
    assert (board.resolution, board.origin) == (1, (-1, 2, 0))
    assert (board.start_marks, board.goal_marks) == (((1, 0),), ((2, 1),))
    np.testing.assert_array_equal(board.to_array(), [[np.nan] * 3, [1, np.inf, np.nan], [1, 1, np.nan]])


def coarse(text, factor=2):
    return Board.open(io.BytesIO(text.encode()), legend=LEGEND, coarsen=factor)


def test_a_thin_river_is_still_in_the_way():
    board = coarse("..w...\n..w...\n..ww..\n..ww..")
    assert (board.solve().status, board.solve(terrain={"water": "solid"}).status) == ("solved", "unreachable")


def test_a_thin_wall_between_blocks_stays():
    assert coarse(".][.\n.][.").solve().status == "unreachable"


@pytest.mark.parametrize(
    ("rows", "words"),
    [
        ("..ws\n....", "both the terrain 'sand' and the terrain 'water'"),
        ("..w]\n....", "a terrain beside cells that lack exits"),
        ("..][\n..][", "a thin wall"),
        ("..__\n..^^", "a thin wall"),
    ],
)
def test_a_block_that_could_open_a_way_is_refused(rows, words):
    error = refusal(coarse, "....\n" + rows)
    assert error.code == "invalid-board" and f"from [1, 2] has {words}" in error.detail


@pytest.mark.filterwarnings("ignore::gridroute.GridrouteWarning")
@seeded(300)
@given(randoms)
def test_no_terrain_finds_a_way_on_a_coarse_board_that_the_fine_one_closes(rng):
    symbols, share = rng.sample("wsl#]_>", rng.randint(1, 3)), rng.choice([0.1, 0.3, 0.6])
    cells = [[rng.choice(symbols) if rng.random() < share else "." for _ in range(8)] for _ in range(6)]
    rows = list(map("".join, cells))
    try:
        board = coarse("\n".join(rows))
    except GridrouteError as error:
        assert "could open a way" in error.detail
        return
    fine, blocks = Board(rows, legend=LEGEND), list(itertools.product(range(3), range(4)))
    changes = ["open", "wall", "solid", {"exits": NAMES}, {"exits": ["N", "E"]}]
    terrain = {name: rng.choice(changes) for name in fine.terrain_counts}
    rules = rng.choice([{}, {"diagonals": "no-corner-cutting"}])
    costs = board.matrix(
        blocks, blocks, terrain={n: terrain[n] for n in board.terrain_counts}, rules=rules
    ).costs
    points = list(itertools.product(range(6), range(8)))
    fine_costs = fine.matrix(points, points, terrain=terrain, rules=rules).costs.reshape(
        3, 2, 4, 2, 3, 2, 4, 2
    )
    # From every cell of one block, to some cell of the other
    has_way = np.isfinite(fine_costs).any(axis=(5, 7)).all(axis=(1, 3)).reshape(12, 12)
    assert has_way[np.isfinite(costs)].all(), (rows, terrain, rules)


@seeded(100)
@given(rng=randoms)
def test_a_block_is_as_bad_as_the_worst_cell_in_it(rng):
    numbers, shape = np.random.default_rng(rng.getrandbits(32)), (rng.randint(1, 13), rng.randint(1, 13))
    kinds, factor = numbers.choice(3, shape, p=[0.94, 0.04, 0.02]).astype(np.uint8), rng.randint(2, 5)
    weights, exits = numbers.uniform(0, 9, shape), numbers.integers(252, 256, shape, np.uint8)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(coarsening, "BAND_CELLS", rng.choice([1, 1000]))
        blocks = coarsening.coarsened(Model(kinds, weights, exits=exits), factor)
    bottoms, lefts = range(shape[0], 0, -factor)[::-1], range(0, shape[1], factor)
    assert blocks.kinds.shape == (len(bottoms), len(lefts))
    for row, col in np.ndindex(blocks.kinds.shape):
        block = np.s_[max(bottoms[row] - factor, 0) : bottoms[row], lefts[col] : lefts[col] + factor]
        assert blocks.kinds[row, col] == (kinds[block].max() if kinds[block].size == factor**2 else SOLID)
        if blocks.kinds[row, col] == OPEN:
            assert blocks.weights[row, col] == weights[block].max()
            its_exits = 255 if blocks.exits is None else blocks.exits[row, col]
            assert its_exits == np.bitwise_and.reduce(exits[block], axis=None)


@pytest.mark.parametrize("turn", [math.pi, -math.pi])
def test_a_half_turn_is_always_the_positive_one(turn):
    assert Placement(1.0, (0.0, 0.0, turn)).yaw_of(EAST) == math.pi
