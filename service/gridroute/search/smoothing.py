"""A route as a few straight lines at any angle."""

import math

import numpy as np

from gridroute.model.board import Board
from gridroute.model.cells import LINK, WAIT, Array
from gridroute.model.placement import TOLERANCE
from gridroute.model.questions import Problem
from gridroute.search.kernels import smoothing
from gridroute.search.kernels.distortion import shapes_of
from gridroute.search.kernels.stats import PAUSED
from gridroute.search.pricing import Route
from gridroute.search.run import Run

# The first pass thins the route quickly. The second also tries the lines that skip many kept points at once,
# such as one on the other side of a pillar. Trying them all would take quadratic time in a maze.
MAX_SKIPPED_BY_PASS = (1, 64)
RUN_BITS = 6  # all of a run's first 2**6 points are tried, then every second, every fourth, and so on
BYTES_PER_CELL = 56


def _step_weights(cells: Array, actions: Array, board: Board, run: Run) -> Array:
    """For each cell, the weight summed by length along the move to it, half of which lies in each end."""
    steps = np.append(0, np.where(actions % 2, math.sqrt(2), 1))
    if board.distortion:
        steps[1:][actions < WAIT] = board.move_lengths(cells, actions) / board.cell_side
    if run.grid.weights is not None:
        run.budget.check()
        halves = run.grid.weights[cells] / 2
        steps[1:] *= halves[1:] + halves[:-1]
    return steps


def _first_ticks(is_bend: Array, is_fixed: Array, run: Run) -> Array:
    """Of the points worth trying. They thin out along a straight run, where each takes longer to try."""
    ticks, is_corner = np.arange(len(is_fixed)), is_fixed.copy()
    is_corner[1:-1] |= is_bend
    is_corner[-1] = True
    since = ticks - np.maximum.accumulate(ticks * is_corner)
    run.budget.check()
    _, bits = np.frexp(since.astype(np.float32))
    return np.flatnonzero(since & (1 << (bits - RUN_BITS).clip(0)) - 1 == 0)


@np.errstate(over="ignore")  # a line of infinite weight replaces nothing
def smoothed(route: Route, problem: Problem, run: Run) -> tuple[Array, Array]:
    """The cells that are kept, and for each but the last, whether a shortcut leads from it to the next."""
    rules, (cells, actions, is_fixed) = problem.rules, route.without_waits()
    board = problem.board
    radius = (rules.agent_radius - TOLERANCE) / board.cell_side
    body = smoothing.Body(radius, rules.agent_size > 1, shapes_of(board.distortion))
    with run.budget.holding(BYTES_PER_CELL * len(cells)):
        run.budget.check()
        is_bend = actions[1:] != actions[:-1]
        bends, ticks = np.append(0, is_bend.cumsum()), _first_ticks(is_bend, is_fixed, run)
        run.budget.check()
        weights = np.add.reduceat(_step_weights(cells, actions, board, run), np.append(0, ticks[:-1] + 1))
        points = ticks, is_fixed[ticks], weights
        graph = run.graph(rules)
        for max_skipped in MAX_SKIPPED_BY_PASS:
            pulling = smoothing.Pulling(*points, np.zeros(4, np.int64), np.zeros(2))
            while run.call(smoothing.pull, pulling, graph, body, cells, bends, max_skipped) == PAUSED:
                run.budget.check()
            kept = slice(pulling.counts[smoothing.KEPT])
            points = pulling.ticks[kept], pulling.is_fixed[kept], pulling.weights[kept]
        return cells[points[0]], actions[points[0][:-1]] >= LINK
