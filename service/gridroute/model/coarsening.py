"""A board with larger cells, each as bad as the worst of those that it stands for."""

from collections.abc import Sequence

import numpy as np

from gridroute.model.bands import BAND_CELLS
from gridroute.model.board import Board
from gridroute.model.budget import checkpoint, reserve
from gridroute.model.cells import EAST, NORTH, OPEN, SOLID, SOUTH, WEST, Array, Point
from gridroute.model.distortion import Distortion
from gridroute.model.edits import ALL_EXITS
from gridroute.model.errors import GridrouteError
from gridroute.model.terrain import Terrain

GREATEST_FACTOR = 4096


def coarsened(board: Board, factor: int) -> Board:
    """Blocks are counted from the bottom left, so the origin stays. One that runs off the board is solid.

    A block has the exits that all its cells have, and the terrain that any has. It opens no way that the
    fine board closes, whatever a request's `terrain` says. If a block could, the board is refused.
    """
    if board.heights:
        detail = (
            "A board with heights cannot be coarsened: one height for a block would level the cliffs in it. "
            "Leave out `coarsen`, or resample the heights first."
        )
        raise GridrouteError.at("/coarsen", "invalid-board", detail)
    rows = -(-board.rows // factor)
    reserve(4 * board.grid.own_bytes // factor)
    if board.terrain is not None or board.exits is not None:
        reserve(4 * board.kinds.size)

    def blocks_of(marks: Sequence[Point]) -> list[Point]:
        blocks = ((rows - 1 - (board.rows - 1 - row) // factor, col // factor) for row, col in marks)
        return list(dict.fromkeys(blocks))

    kinds, terrain = _by_block(board.kinds, factor, np.maximum, SOLID), None
    if board.terrain is not None:
        terrain = _terrain_by_block(board, board.terrain, factor, kinds)
    if board.exits is not None:
        may_open = kinds == OPEN if terrain is None else (kinds == OPEN) | (terrain.numbers != 0)
        if (is_split := may_open & _has_thin_wall(board.exits, factor)).any():
            raise _refusal(board, factor, is_split, "a thin wall of exits, which one cell cannot hold")
    return Board(
        kinds,
        None if board.weights is None else _by_block(board.weights, factor, np.maximum, 1),
        blocks_of(board.start_marks),
        blocks_of(board.goal_marks),
        board.placement and board.placement.coarsened(factor, board.rows),
        None if board.exits is None else _by_block(board.exits, factor, np.bitwise_and, ALL_EXITS),
        terrain,
        crs=board.crs,
        max_breaks=board.max_breaks,
        distortion=None if board.distortion is None else _coarse_nodes(board, board.distortion, factor),
    )


def _coarse_nodes(board: Board, fine: Distortion, factor: int) -> Array:
    """As many again, between the centres of the first block and the last."""
    (n, m, _), middle = fine.nodes.shape, (factor - 1) / 2
    rows = np.linspace(middle - -board.rows % factor, board.rows - 1 - middle, n)
    cols = np.linspace(middle, board.cols - 1 + -board.cols % factor - middle, m)
    points = np.stack(np.meshgrid(rows, cols, indexing="ij"), axis=-1).reshape(-1, 2)
    shapes = fine.shapes_at(points.clip(0, [board.rows - 1, board.cols - 1]))
    return np.asarray(shapes.reshape(n, m, 3) * [factor, factor, 1])


def _terrain_by_block(board: Board, terrain: Terrain, factor: int, kinds: Array) -> Terrain | None:
    """A block that no request may open gets no terrain, and is made solid in `kinds` if it had any."""
    numbers, is_bare = terrain.numbers, terrain.numbers == 0
    is_shut = _by_block(is_bare & (board.kinds != OPEN), factor, np.maximum, True)
    last = _by_block(numbers, factor, np.maximum, 0)
    kinds[is_shut & (last != 0)] = SOLID
    last[is_shut] = 0
    first = _by_block(numbers | is_bare * np.uint8(255), factor, np.minimum, 0)
    if (is_mixed := first < last).any():
        one, other = (terrain.names[each[is_mixed][0]] for each in (first, last))
        what = f"both the terrain {one!r} and the terrain {other!r}, and a request could close either"
        raise _refusal(board, factor, is_mixed, what)
    if board.exits is not None:
        is_limited = _by_block(is_bare & (board.exits != ALL_EXITS), factor, np.maximum, False) & (last != 0)
        if is_limited.any():
            what = "a terrain beside cells that lack exits, and a request could give the terrain all exits"
            raise _refusal(board, factor, is_limited, what)
    return Terrain.of(last, terrain.names)


def _has_thin_wall(exits: Array, factor: int) -> Array:
    """By block: whether its cells differ in their exits, and two of them bar each other's way."""
    rows = len(exits)
    is_walled = np.zeros(exits.shape, np.bool_)
    is_walled[:, 1:] = (exits[:, :-1] & 1 << EAST | exits[:, 1:] & 1 << WEST) == 0
    is_walled[:, ::factor] = False  # between two blocks, each of which then lacks that exit
    is_inside = (rows - np.arange(1, rows)) % factor != 0
    is_walled[1:] |= ((exits[:-1] & 1 << SOUTH | exits[1:] & 1 << NORTH) == 0) & is_inside[:, None]
    differ = _by_block(exits, factor, np.minimum, 0) != _by_block(exits, factor, np.maximum, 0)
    return np.asarray(differ & _by_block(is_walled, factor, np.maximum, False))


def _refusal(board: Board, factor: int, at_fault: Array, what: str) -> GridrouteError:
    row, col = divmod(int(at_fault.argmax()), at_fault.shape[1])
    corner = [board.rows - (len(at_fault) - row) * factor, col * factor]
    detail = (
        f"The block of {factor} x {factor} cells from {corner} has {what}. Coarsening it could open a way "
        "that the board closes. Leave out `coarsen`, or make those cells alike in `legend`."
    )
    return GridrouteError.at("/coarsen", "invalid-board", detail)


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
