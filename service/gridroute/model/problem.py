"""A question that has been checked and is ready to answer."""

from typing import NamedTuple

from gridroute.model.board import Board
from gridroute.model.cells import FREE, Edit, Point
from gridroute.model.rules import Rules

PATH_FORMATS = ("cells", "corners", "none")
EXTRAS = ("actions", "explored", "breakdown")


class Problem(NamedTuple):
    board: Board
    rules: Rules
    start: Point
    goals: tuple[Point, ...]
    via: tuple[Point, ...] = ()
    edits: tuple[Edit, ...] = ()
    start_heading: int = FREE
    goal_heading: int = FREE
    accept_nearest: bool = False
    algorithm: str = "auto"
    path_format: str = "cells"
    include: frozenset[str] = frozenset()

    @property
    def to_goal(self) -> tuple[int, int]:
        """Rows down and columns right, from the start to the first goal."""
        (row, col), (goal_row, goal_col) = self.start, self.goals[0]
        return goal_row - row, goal_col - col
