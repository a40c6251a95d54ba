"""Small searches that between them run every kernel, so that none is left for a request to compile."""

import math
from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np

from gridroute.model.board import Board
from gridroute.model.budget import Budget
from gridroute.model.cells import OPEN, WALL
from gridroute.model.edits import Change, Edit
from gridroute.model.limits import Limits
from gridroute.model.questions import FieldQuestion, Problem
from gridroute.model.rules import Cycle, Rules
from gridroute.model.traffic import Mover, Traffic
from gridroute.search.choosing import able_solvers
from gridroute.search.queries.costs import cost_field
from gridroute.search.queries.route import solve
from gridroute.search.run import Run
from gridroute.search.snapping import Snapper
from gridroute.search.solvers.break_astar import find_with_bounds
from gridroute.search.solvers.turn_astar import find_from_both_ends

_EIGHT_WAY_TURNS = Rules(diagonals="no-corner-cutting", turn_cost=5)
_RULES = (
    Rules(turn_cost=5),
    Rules(),
    Rules(diagonals="no-corner-cutting"),
    Rules(max_breaks=1, cycle=Cycle(1, 1)),
    Rules(diagonals="always"),
    _EIGHT_WAY_TURNS,
    Rules(max_breaks=300),  # dominance-bfs is compiled apart for counts that do not fit a byte
)


def steps(*more: Callable[[], object]) -> list[Callable[[], object]]:
    """What most requests need comes first. `more` are for kernels that others run."""
    kinds = np.zeros((100, 100), np.uint8)
    kinds[1::2, 1::2] = WALL
    board, limits = Board(kinds), Limits()
    budget = Budget(math.inf, limits.max_search_bytes, limits.max_reply_bytes)
    plain = Problem(
        board=board, rules=Rules(), start=(0, 0), goals=((2, 2),), edits=(Edit((9, 0), Change(WALL)),)
    )

    def in_a_run(find: Callable[[Problem, Run], object], rules: Rules) -> None:
        with Run(board.grid, budget) as run:
            find(replace(plain, rules=rules), run)

    return [
        *(partial(solve, replace(plain, rules=rules), budget) for rules in _RULES),
        partial(solve, replace(plain, edits=(Edit((0, 0), Change(OPEN, 1.5)),)), budget),
        partial(solve, replace(plain, goals=((1, 1),), nearest=True), budget),
        partial(in_a_run, find_from_both_ends, Rules(turn_cost=5)),
        partial(in_a_run, find_with_bounds, Rules(max_breaks=1)),
        partial(Snapper(plain, board.grid, 1).snapped, [(1, 1)], "/start"),
        partial(solve, replace(plain, via=((4, 4),), include=frozenset({"smooth"})), budget),
        partial(solve, replace(plain, avoid=Traffic([Mover([(0, 1)])], board.grid)), budget),
        partial(solve, replace(plain, board=board.with_heights(kinds), rules=Rules(slope="tobler")), budget),
        # The board is large enough for a field to make the stores grow.
        *(
            partial(cost_field, FieldQuestion(board=board, rules=rules, start=(0, 0)), budget)
            for rules in _RULES
        ),
        *more,
        *(
            partial(solve, replace(plain, rules=rules, algorithm=solver.name), budget)
            for rules in _RULES
            for solver in able_solvers(rules.in_use, rules, board.grid)
        ),
    ]
