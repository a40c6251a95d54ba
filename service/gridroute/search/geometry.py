"""The geometric heuristic: the cheapest trip that an empty board could offer, with its turns."""

from functools import cache, lru_cache
from itertools import pairwise, permutations, product

import numpy as np

from gridroute.model.cells import COL_STEP, FREE, QUARTER_TURNS, ROW_STEP, Array
from gridroute.search.kernels.heuristics import BOX, Geometric, complete
from gridroute.search.run import Run
from gridroute.search.spec import SearchSpec, scale_of

# Each box costs time at each push, so many goals share a few.
MAX_GOAL_BOXES = 8
# A bound must stay finite, or it would say nothing about which label is cheaper.
GREATEST_UNIT = 1e280

ZERO = Geometric(np.empty(0, BOX), 0, 0.0, 0.0)


@cache
def _quarter_turns(is_eight_way: bool) -> Array:
    """The least turning, by the signs of the rows and columns to go, the heading now, and that on arrival.

    To get somewhere south and east, say, a route must at some time head southward, and at some time eastward.
    """
    table = np.zeros((3, 3, FREE + 1, FREE + 1))
    headings = range(0, 8, 1 if is_eight_way else 2)
    for down, right in product((-1, 0, 1), repeat=2):
        axes = [(step, sign) for step, sign in ((ROW_STEP, down), (COL_STEP, right)) if sign]
        needs = [[heading for heading in headings if step[heading] == sign] for step, sign in axes]
        ways = [way for order in permutations(needs) for way in product(*order) if way]
        turns = [
            QUARTER_TURNS[:, way[:1]]
            + sum(QUARTER_TURNS[pair] for pair in pairwise(way))
            + QUARTER_TURNS[way[-1]]
            for way in ways
        ]
        table[down + 1, right + 1] = np.min(turns or [QUARTER_TURNS], axis=0)
    return table.reshape(-1, FREE + 1)


@lru_cache(maxsize=64)
def _turn_prices(turn_cost: float, is_eight_way: bool) -> Array:
    return _quarter_turns(is_eight_way) * min(turn_cost, GREATEST_UNIT)


def _sides(cells: Array, width: int) -> tuple[int, int, int, int]:
    """`cells` are sorted."""
    cols = cells % width
    return cells[0] // width, cells[-1] // width, cols.min(), cols.max()


def jump_spans(run: Run, straight: float, diagonal: float) -> Array:
    """What the offset of each jump would cost by moves at these prices."""
    shorter, longer = np.sort(np.abs([run.shortcuts.jumps["rows"], run.shortcuts.jumps["cols"]]), axis=0)
    return np.asarray(straight * (longer - shorter) + diagonal * shorter)


def least_prices(spec: SearchSpec, run: Run, on_foot: bool = False) -> tuple[float, float]:
    """To go one cell straight, and one diagonally, however that is done."""
    rules, jumps = spec.rules, run.shortcuts.jumps
    # Two straight moves can stand in for a diagonal, and a zigzag of diagonals for straight moves.
    factor = 2.0 if rules.diagonals == "never" else min(rules.diagonal_factor, 2.0)
    unit = min(spec.move_costs[0] * scale_of(spec, run.grid, run.shortcuts).least_factor, GREATEST_UNIT)
    if len(jumps) and factor and not on_foot:  # no price may be above what a jump pays for the same way
        unit = float((jumps["cost"] / jump_spans(run, min(factor, 1.0), factor)).min(initial=unit))
    return unit * min(factor, 1.0), unit * factor


def least_turns(spec: SearchSpec, run: Run) -> Array:
    """Their price, laid out as by `_quarter_turns`. A jump needs no turn."""
    turn_cost = 0.0 if len(run.shortcuts.jumps) else spec.rules.turn_cost
    return _turn_prices(turn_cost, spec.rules.diagonals != "never")


def geometric(spec: SearchSpec, run: Run, on_foot: bool = False) -> Geometric:
    """With `on_foot`, it is a bound only for routes that make no jump."""
    if not spec.is_guided:
        return ZERO
    width, turns = run.grid.width, least_turns(spec, run)
    goals, per_box = np.asarray(spec.goals), -(-len(spec.goals) // MAX_GOAL_BOXES)
    sides = [(cell // width, cell // width, cell % width, cell % width) for cell in spec.via]
    sides += [_sides(goals[first : first + per_box], width) for first in range(0, len(goals), per_box)]
    boxes = np.array([(*each, np.inf, turns[:, spec.last_heading]) for each in sides], BOX)
    heuristic = Geometric(boxes, len(spec.via), *least_prices(spec, run, on_foot))
    if spec.via or len(run.shortcuts.links.costs):
        run.call(complete, heuristic, turns, run.graph(spec.rules, spec.is_backward).links, width)
    return heuristic
