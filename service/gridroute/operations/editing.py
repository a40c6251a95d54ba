"""A board with edits made for good."""

from gridroute.model.board import Board
from gridroute.operations.context import Context
from gridroute.operations.routes import read_problem


def edited_board(body: dict[str, object], context: Context) -> Board:
    """`body` holds a board and `edits`, which are checked as those of a solve are."""
    ends = {"start": (0, 0), "goal": (0, 0), "rules": {"distance": "steps"}}
    problem, budget = read_problem({**body, **ends}, context)
    with budget.applied():
        return problem.board.edited(problem.edits) if problem.edits else problem.board
