"""Pictures of a board, a route, a field or a fleet. One scene of plain shapes is written as SVG or as PNG."""

import numpy as np

from gridroute.model.board import Board
from gridroute.model.cost_field import CostField
from gridroute.model.fleet import FleetQuestion, Plan
from gridroute.model.questions import FieldQuestion, Problem
from gridroute.model.result import Result
from gridroute.render import legend, marks
from gridroute.render.captions import counted
from gridroute.render.fleet import fleet_scene_of
from gridroute.render.heat_map import heat_map_of
from gridroute.render.passages import passages_of
from gridroute.render.png import write_png
from gridroute.render.scene import MAX_MARKS, board_layer, scene_of, signs, top_of, weight_labels, with_legend
from gridroute.render.shapes import Scene, Shape
from gridroute.render.svg import write_svg
from gridroute.render.tones import PALETTE, tones_of
from gridroute.render.wash import Wash

MEDIA_TYPES = {"svg": "image/svg+xml", "png": "image/png"}
_WRITERS = {"svg": write_svg, "png": write_png}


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


def draw(problem: Problem, result: Result, format: str) -> bytes:
    """`format` is a key of MEDIA_TYPES. `result` must have been solved with the path_format "cells"."""
    return _WRITERS[format](scene_of(problem, result))


def draw_field(question: FieldQuestion, found: CostField, format: str) -> bytes:
    return _WRITERS[format](heat_map_of(question, found))


def draw_plan(question: FleetQuestion, plan: Plan, format: str) -> bytes:
    return _WRITERS[format](fleet_scene_of(question, plan))


def draw_board(board: Board, format: str) -> bytes:
    return _WRITERS[format](bare_board_of(board))
