"""`cell-bfs` and `straight-first-bfs`: widely published ways to price turns, and both inexact.

Each keeps one label a cell, so it can discard a costlier arrival that faces the better way. The second also
prices a move from a label that another heading earned, so its figure can be lower than any real route.
"""

from typing import Any

import numpy as np

from gridroute.model.cells import EAST, FREE, NORTH, SOUTH, WEST
from gridroute.model.questions import Problem
from gridroute.search.kernels import label_lists
from gridroute.search.kernels.textbook import one_label
from gridroute.search.run import Run
from gridroute.search.solvers.parts import endpoints_of, first_capacity
from gridroute.search.solvers.solver import Condition, Found, Solver


def _grow(run: Run, queue: one_label.Queue) -> one_label.Queue:
    return queue._replace(labels=run.resized(queue.labels, 2 * len(queue.labels)))


def _run(kernel: Any, problem: Problem, run: Run, facing: int) -> Found | None:
    endpoints, rules = endpoints_of(problem, run), problem.rules
    queue = one_label.Queue(
        run.zeros(first_capacity(run, 64, 2048), label_lists.LABEL),
        np.array([0, 1]),
        run.per_cell(np.int32),
    )
    queue.labels[["cell", "parent", "heading"]][0] = endpoints.start, label_lists.NO_LABEL, facing
    queue.label_at[endpoints.start] = 1
    run.note_write(endpoints.start)
    _, queue = run.drive(kernel, queue, _grow, endpoints, rules.step_cost, rules.turn_cost)
    last = int(queue.label_at[endpoints.goal]) - 1
    if last == label_lists.NO_LABEL:
        return None
    claimed = rules.start_cost + float(queue.labels["cost"][last])
    return Found(run.trace(label_lists.trace_back, queue.labels, last, endpoints.width), claimed)


def _find_by_cell(problem: Problem, run: Run) -> Found | None:
    return _run(one_label.accept_on_leaving, problem, run, FREE)


def _find_straight_first(problem: Problem, run: Run) -> Found | None:
    runs = []
    for facing in (NORTH, WEST, SOUTH, EAST):
        runs.append(_run(one_label.price_from_cell, problem, run, facing))
        run.release()
    return min(filter(None, runs), key=lambda found: found.claimed_cost or 0, default=None)


_SUPPORTS = ("start_cost", "step_cost", "turn_cost")
_CONDITIONS = (
    Condition(
        "a step_cost and a turn_cost above 0", lambda rules, _: min(rules.step_cost, rules.turn_cost) > 0
    ),
)
CELL = Solver(
    "cell-bfs",
    "A first-in first-out search with one label a cell. Its cost can be too high.",
    _SUPPORTS,
    _find_by_cell,
    _CONDITIONS,
    exact=False,
    textbook=True,
)
STRAIGHT_FIRST = Solver(
    "straight-first-bfs",
    "A first-in first-out search that prices each move from the cell's current label. "
    "Its figure can be too high, or lower than any real route.",
    _SUPPORTS,
    _find_straight_first,
    _CONDITIONS,
    exact=False,
    textbook=True,
)
