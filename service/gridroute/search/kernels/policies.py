"""Expansion: where a route may go next, and what it then costs and remembers.

A policy proposes and prices the moves. Shortcuts, which are links and jumps, are successors like any other.
The rules that have a memory then judge each step: see memory.py.
"""

from typing import NamedTuple

import numpy as np

from gridroute.model.cells import COL_STEP, EAST, NORTH, ROW_STEP, SOUTH, WAIT, WALL, WEST, Array
from gridroute.search.kernels import memory, stores
from gridroute.search.kernels.compiler import dispatched, inline, trailing_zeros, unsigned, widen
from gridroute.search.kernels.frontier import Parts, offer
from gridroute.search.kernels.memory import NO_RETRY, Label, Place, Step
from gridroute.search.kernels.moves import (
    DIAGONALS,
    NO_CELL,
    Graph,
    legal_moves,
    links_from,
    locate,
    offset_of,
    shortcut,
    weight_of,
)
from gridroute.search.kernels.slopes import Slopes, factor_between

# One state of the automaton in rules/steering.py. The last three fields are by the heading of the next move.
MODE = np.dtype(
    [
        ("heading", np.int16),
        ("slot", np.int16),
        ("allowed_moves", np.int32),
        ("end_price", np.float64),  # NaN if no route may end in this mode
        ("turn_price", np.float64, 8),
        ("next_mode", np.int16, 8),
        ("next_slot", np.int16, 8),
    ]
)
# A step is tried with this many delays at most. Longer ones are left to a route that waits where it is first,
# which the search may never have to expand.
MAX_DELAYS = 4


class Stepping(NamedTuple):
    """A route that pays for the cells that it enters, and for nothing else."""

    graph: Graph
    straight_price: float
    diagonal_price: float

    def moves_from(self, label: Label) -> int:
        return legal_moves(self.graph, label.cell, False)

    def moved(self, label: Label, heading: int, is_bound: bool) -> Label:
        cell = label.cell + offset_of(heading, self.graph.width)
        price = self.diagonal_price if heading & 1 else self.straight_price
        return Label(label.cost + price * weight_of(self.graph, cell), cell, 0, 0, 0, label.memory)


class Turning(NamedTuple):
    """A route that has a mode and a stage, on level ground and among walls that it cannot enter."""

    graph: Graph
    straight_price: float
    diagonal_price: float
    modes: Array
    pays_mean: bool

    def moves_from(self, label: Label) -> int:
        return int(
            legal_moves(self.graph, label.cell, False) & self.modes[unsigned(label.mode)].allowed_moves
        )

    def moved(self, label: Label, heading: int, is_bound: bool) -> Label:
        cell = label.cell + offset_of(heading, self.graph.width)
        return _steered(
            self, label, heading, cell, _level_price(self, label.cell, cell, heading), label.stage
        )


class Steering(NamedTuple):
    """As Turning, but its moves may pay for walls and slopes too. Even unused, those slow the loop."""

    graph: Graph
    straight_price: float
    diagonal_price: float
    modes: Array
    pays_mean: bool
    may_enter_walls: bool
    wall_price: float
    slopes: Slopes
    layers: int = 0  # if not 0, a label's stage counts the walls that it has entered, and is less than this

    def moves_from(self, label: Label) -> int:
        allowed = self.modes[unsigned(label.mode)].allowed_moves
        may_break = self.may_enter_walls and label.stage + 1 != self.layers
        return int(legal_moves(self.graph, label.cell, may_break) & allowed)

    def moved(self, label: Label, heading: int, is_bound: bool) -> Label:
        graph, stage = self.graph, label.stage
        cell = label.cell + offset_of(heading, graph.width)
        price = _level_price(self, label.cell, cell, heading)
        if is_bound:
            price *= self.slopes.least_factor
        elif len(self.slopes.heights) or self.slopes.pays_true_lengths:
            source, target = (cell, label.cell) if graph.is_backward else (label.cell, cell)
            price *= factor_between(self.slopes, source, target, heading, graph.width)
        if self.may_enter_walls:
            price += self.wall_price * graph.kinds[unsigned(cell)]
            stage += self.layers > 0 and graph.kinds[unsigned(cell)] == WALL
        return _steered(self, label, heading, cell, price, stage)


Policy = Stepping | Turning | Steering


@inline
def _level_price(policy: Turning | Steering, cell: int, next_cell: int, heading: int) -> float:
    graph = policy.graph
    if policy.pays_mean:
        weight = weight_of(graph, cell) / 2 + weight_of(graph, next_cell) / 2
    else:  # a move pays for the cell that it enters, which in a backward search is the one that it leaves
        weight = weight_of(graph, cell if graph.is_backward else next_cell)
    return (policy.diagonal_price if heading & 1 else policy.straight_price) * weight


@inline
def _steered(
    policy: Turning | Steering, label: Label, heading: int, cell: int, price: float, stage: int
) -> Label:
    mode, way = policy.modes[unsigned(label.mode)], unsigned(heading)
    cost = label.cost + (price + mode.turn_price[way])
    return Label(cost, cell, widen(mode.next_mode[way]), widen(mode.next_slot[way]), stage, label.memory)


@dispatched
def moves_from(policy: Policy, label: Label) -> int:
    """The set of moves by which the route may go on."""
    return policy.moves_from(label)


@dispatched
def moved(policy: Policy, label: Label, heading: int, is_bound: bool) -> Label:
    """The route after one of those moves; its cost may be FORBIDDEN. A mere bound on it is quicker."""
    return policy.moved(label, heading, is_bound)


@inline
def _promising_moves(parts: Parts, label: Label, is_diagonal: int) -> int:
    """Of the four straight moves, or the four diagonal ones, those that the store may take.

    All four are tried, legal or not, since on a random board a branch on each could not be predicted.
    """
    moves = 0
    for straight in (NORTH, EAST, SOUTH, WEST):
        heading = straight + is_diagonal
        moves |= stores.may_improve(parts.store, moved(parts.policy, label, heading, True)) << heading
    return moves


@inline
def _take(parts: Parts, child: Label, parent: int, step: Step, place: Place, resume: int) -> int:
    """Offer the child in each way that the rules allow. Gives `resume`: the least delay left untried."""
    source, target, action, delay = step
    for _ in range(MAX_DELAYS):
        price, held, delay = memory.successor(parts.memory, child.memory, Step(source, target, action, delay))
        cost = child.cost + price
        if not np.isnan(cost):
            offer(parts, Label(cost, *child[1:5], held), parent, place)
        if delay == NO_RETRY:
            return resume
    return delay if resume == NO_RETRY else min(resume, delay)


@inline
def expand(parts: Parts, label: Label, node: int) -> None:
    """Offer each successor of the label."""
    graph, resume = parts.policy.graph, widen(NO_RETRY)
    row, col = locate(label.cell, graph.width)
    legal = moves_from(parts.policy, label)
    moves = legal & _promising_moves(parts, label, 0)
    if legal & DIAGONALS:
        moves |= legal & _promising_moves(parts, label, 1)
    while moves:
        heading = trailing_zeros(moves)
        moves &= moves - 1
        child = moved(parts.policy, label, heading, False)
        place = Place(row + ROW_STEP[unsigned(heading)], col + COL_STEP[unsigned(heading)], heading)
        resume = _take(parts, child, node, Step(label.cell, child.cell, heading, 0), place, resume)

    # The shortcuts, and after them the wait, if there is one. None of these changes the mode.
    links = links_from(graph, label.cell)
    number, last = links[0], links[1] + len(graph.jumps)
    while number < last + (resume != NO_RETRY):
        target, price, action, delay = label.cell, 0.0, WAIT, resume
        if number < last:
            (target, price, action), delay = shortcut(graph, label.cell, links, number), 0
        if target != NO_CELL:
            place = Place(*locate(target, graph.width), widen(parts.modes[unsigned(label.mode)].heading))
            child = Label(label.cost + price, target, *label[2:])
            resume = _take(parts, child, node, Step(label.cell, target, action, delay), place, resume)
        number += 1
