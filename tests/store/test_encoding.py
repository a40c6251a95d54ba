import numpy as np
import pytest

from gridroute.model.board import Board, Placement
from gridroute.model.terrain import Terrain
from gridroute.store.encoding import decode_board, encode_board
from tests.support.work import assert_same_board, refused

KINDS = np.array([[0, 1, 0], [2, 0, 0]], np.uint8)
BOARDS = {
    "plain": Board(KINDS),
    "reshaped": Board(KINDS.reshape(3, 2)),
    "solid for a wall": Board(np.where(KINDS, 2, 0)),
    "small weights": Board(KINDS, np.full((2, 3), 7)),
    "real weights": Board(KINDS, np.array([[0.1, 1, 1e300], [1, 0, 256]])),
    "a start": Board(KINDS, start_marks=[(1, 2)]),
    "a goal": Board(KINDS, goal_marks=[(1, 2)]),
    "many marks": Board(KINDS, None, [(0, 0)], [(0, 2), (1, 2)]),
    "placed": Board(KINDS, placement=Placement(0.05, (-1.5, 2.0, 0.0))),
    "placed elsewhere": Board(KINDS, placement=Placement(0.05, (-1.5, 2.0, 0.1))),
    "exits": Board(KINDS, exits=KINDS),
    "other exits": Board(KINDS, exits=KINDS + 1),
    "terrain": Board(KINDS, terrain=Terrain.of(KINDS, [None, "ice", "sand"])),
    "other names": Board(KINDS, terrain=Terrain.of(KINDS, [None, "sand", "ice"])),
    "a crs": Board(KINDS, crs="EPSG:32633"),
    "no breaks": Board(KINDS, max_breaks=0),
    "breaks and exits": Board(KINDS, exits=KINDS, max_breaks=2**53 - 1),
    "everything": Board(
        KINDS, KINDS + 0.5, [(0, 0)], [], Placement(2, (0, 0, 0)), KINDS, Terrain.of(KINDS, ["é", "b", "a"])
    ),
}


@pytest.mark.parametrize("board", BOARDS.values(), ids=BOARDS)
def test_a_board_comes_back_as_it_went_in(board):
    decoded = decode_board(encode_board(board).blob)
    assert_same_board(decoded, board)
    assert (decoded.placement, decoded.crs, decoded.max_breaks) == (
        board.placement,
        board.crs,
        board.max_breaks,
    )


def test_any_difference_in_what_was_read_changes_the_id():
    assert len({encode_board(board).board_id for board in BOARDS.values()}) == len(BOARDS)


@pytest.mark.parametrize(
    ("weights", "same_weights"),
    [
        (None, np.ones((2, 3))),
        (np.full((2, 3), 7, np.uint8), np.where(KINDS, 99.5, 7.0)),
        (np.array([[0.0, 1, 0.5]] * 2), np.array([[-0.0, 1, 0.5]] * 2)),
    ],
)
def test_equal_boards_have_one_id_however_their_weights_were_held(weights, same_weights):
    assert encode_board(Board(KINDS, weights)).board_id == encode_board(Board(KINDS, same_weights)).board_id


def test_a_board_takes_the_oldest_format_that_can_hold_it():
    unused = Board(KINDS, exits=np.full((2, 3), 255), terrain=Terrain.of(KINDS, [None, None, None, "ice"]))
    assert encode_board(unused) == encode_board(BOARDS["plain"])
    assert [encode_board(BOARDS[name]).blob[0] for name in ("plain", "exits", "terrain", "a crs")] == [
        1,
        2,
        2,
        3,
    ]


def test_a_board_of_a_newer_format_is_refused():
    with refused("storage-unavailable", "format version 4.*upgrade"):
        decode_board(b"\x04\x00whatever comes next")


def test_a_damaged_board_is_refused_and_not_misread():
    blob = bytearray(encode_board(BOARDS["plain"]).blob)
    blob[-6] ^= 1
    with refused("storage-unavailable", "damaged"):
        decode_board(bytes(blob))


def test_a_plain_board_keeps_the_id_that_the_first_release_gave_it():
    kinds = np.array([[0, 0, 0, 1], [0, 1, 0, 0], [0, 0, 0, 0]], np.uint8)
    board = Board(kinds, start_marks=[(0, 0)], goal_marks=[(2, 3)])
    assert encode_board(board).board_id == "86cffb82ffafde43b37b9898cd1f31d2"
