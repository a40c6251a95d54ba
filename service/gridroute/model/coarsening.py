"""A board with larger cells, each as bad as the worst of those that it stands for."""

from collections.abc import Sequence

import numpy as np

from gridroute.model.bands import BAND_CELLS
from gridroute.model.board import Board
from gridroute.model.budget import checkpoint, reserve
from gridroute.model.cells import SOLID, Array, Point
from gridroute.model.edits import ALL_EXITS
from gridroute.model.terrain import Terrain

GREATEST_FACTOR = 4096


def coarsened(board: Board, factor: int) -> Board:
    """Blocks are counted from the bottom left, so the origin stays. One that runs off the board is solid.

    A block has the exits that all its cells have, and a terrain if all its cells have that one.
    """
    rows = -(-board.rows // factor)
    reserve(4 * board.grid.own_bytes // factor)

    def blocks_of(marks: Sequence[Point]) -> list[Point]:
        blocks = ((rows - 1 - (board.rows - 1 - row) // factor, col // factor) for row, col in marks)
        return list(dict.fromkeys(blocks))

    terrain = None
    if board.terrain is not None:
        least, most = (_by_block(board.terrain.numbers, factor, how, 0) for how in (np.minimum, np.maximum))
        terrain = Terrain.of(least * (least == most), board.terrain.names)
    return Board(
        _by_block(board.kinds, factor, np.maximum, SOLID),
        None if board.weights is None else _by_block(board.weights, factor, np.maximum, 1),
        blocks_of(board.start_marks),
        blocks_of(board.goal_marks),
        board.placement and board.placement._replace(resolution=board.placement.resolution * factor),
        None if board.exits is None else _by_block(board.exits, factor, np.bitwise_and, ALL_EXITS),
        terrain,
        crs=board.crs,
        max_breaks=board.max_breaks,
    )


def _by_block(plane: Array, factor: int, join: np.ufunc, off_board: int) -> Array:
    rows, cols = plane.shape
    blocks = np.full((-(-rows // factor), -(-cols // factor)), off_board, plane.dtype)
    whole = blocks[len(blocks) - rows // factor :, : cols // factor]
    cells = plane[rows % factor :, : cols - cols % factor]
    height = max(1, BAND_CELLS // (cols * factor))
    for top in range(0, len(whole) if whole.size else 0, height):
        checkpoint()
        band = cells[top * factor : (top + height) * factor]
        columns = join.reduce(band.reshape(-1, factor, band.shape[1]), axis=1)
        whole[top : top + height] = join.reduce(columns.reshape(len(columns), -1, factor), axis=2)
    return blocks
