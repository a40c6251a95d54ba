"""A board by itself, with its marks."""

import numpy as np

from gridroute.model.board import Board
from gridroute.render import legend, marks
from gridroute.render.captions import counted
from gridroute.render.passages import passages_of
from gridroute.render.scene import MAX_MARKS, board_layer, signs, top_of, weight_labels, with_legend
from gridroute.render.shapes import Scene, Shape
from gridroute.render.tones import PALETTE, tones_of
from gridroute.render.wash import Wash


def bare_board_of(board: Board) -> Scene:
    title, facts = f"{board.rows:,} x {board.cols:,}", counted(board.open_cells, "open cell")
    heading, frame = top_of(board, title, [facts])
    passages = passages_of(board.grid, frame)
    tones = tones_of(board.grid, board.terrain, passages.unshown, None)
    wash = Wash(board, frame)
    height_entries = wash.shade_heights()
    layers: dict[str, list[Shape]] = {
        "caption": heading,
        "board": board_layer(tones, PALETTE, frame, wash),
        "weights": weight_labels(board.grid, frame),
        **passages.layers,
    }
    shown = []
    for mark, points in ((marks.START, board.start_marks), (marks.GOAL, board.goal_marks)):
        if 0 < len(points) <= MAX_MARKS:
            layers[mark.layer] = signs(mark, np.array(points), frame)
            shown.append(mark)
    entries = [*legend.mark_entries(shown), *passages.entries, *legend.cell_entries(tones, board.terrain)]
    return with_legend(title, [facts], frame, layers, entries + height_entries)
