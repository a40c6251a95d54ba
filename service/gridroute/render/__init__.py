"""Pictures of a board, a route, a field or a fleet. One scene of plain shapes is written as SVG or as PNG."""

from gridroute.model.board import Board
from gridroute.model.cost_field import CostField
from gridroute.model.fleet import FleetQuestion, Plan
from gridroute.model.questions import FieldQuestion, Problem
from gridroute.model.result import Result
from gridroute.render.bare_board import bare_board_of
from gridroute.render.fleet import fleet_scene_of
from gridroute.render.heat_map import heat_map_of
from gridroute.render.png import write_png
from gridroute.render.scene import scene_of
from gridroute.render.svg import write_svg

MEDIA_TYPES = {"svg": "image/svg+xml", "png": "image/png"}
_WRITERS = {"svg": write_svg, "png": write_png}


def draw(problem: Problem, result: Result, format: str) -> bytes:
    """`format` is a key of MEDIA_TYPES. `result` must have been solved with the path_format "cells"."""
    return _WRITERS[format](scene_of(problem, result))


def draw_field(question: FieldQuestion, found: CostField, format: str) -> bytes:
    return _WRITERS[format](heat_map_of(question, found))


def draw_plan(question: FleetQuestion, plan: Plan, format: str) -> bytes:
    return _WRITERS[format](fleet_scene_of(question, plan))


def draw_board(board: Board, format: str) -> bytes:
    return _WRITERS[format](bare_board_of(board))
