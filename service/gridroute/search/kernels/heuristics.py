"""Lower bounds on the cost that a route has left. They need not be consistent: states can be reopened."""

from typing import Any, NamedTuple

import numpy as np

from gridroute.model.cells import FREE, Array
from gridroute.search.kernels.compiler import dispatched, inline, kernel, unsigned
from gridroute.search.kernels.dense_store import DenseStore, cost_at
from gridroute.search.kernels.memory import Label, Place
from gridroute.search.kernels.moves import locate
from gridroute.search.kernels.vectors import COLUMNS, greatest_excess

# A rectangle around a waypoint or some goals, in the bordered array. `rest` is the bound on all but the steps
# there, by the signs of the rows and the columns to go, and the heading: see search/geometry.py. `by_link`
# is the least that a route can have left if it takes a link on the way.
BOX = np.dtype(
    [
        *((side, np.int64) for side in ("top", "bottom", "left", "right")),
        ("by_link", np.float64),
        ("rest", np.float64, 3 * 3 * 9),
    ]
)
# One backward search with a Lagrange multiplier on each wall. What it has not reached costs `floor` or more.
RELAXATION = np.dtype([("multiplier", np.float64), ("floor", np.float64)])


class Landmarks(NamedTuple):
    """See core/landmarks.py."""

    potentials: Array  # by cell and column, in units; with no rows, there is no bound
    at_goal: Array  # one such row
    unit: float
    slack: float  # for rounding to units, and for a turn


NO_LANDMARKS = Landmarks(np.empty((0, COLUMNS), np.uint16), np.empty((0, COLUMNS), np.uint16), 0.0, 0.0)


class Geometric(NamedTuple):
    """The cost on an empty board of the least weight. With no boxes, zero."""

    boxes: Array  # one for each waypoint, then some that cover the goals
    waypoints: int
    straight: float  # the least that a straight move can cost
    diagonal: float  # and a diagonal one, however it is made

    def estimate(self, label: Label, place: Place) -> float:
        return on_empty_board(self, label.stage, place)


class Lagrangian(NamedTuple):
    """The best of the geometric bound and those in core/lagrangian.py."""

    geometric: Geometric
    relaxations: Array
    tables: DenseStore  # the stages of each relaxation in turn
    slots: Array  # by heading: the slot in `tables` of a route that has it, or -1
    kinds: Array
    wall_price: float
    budget: int  # of walls
    counter: tuple[int, int]  # the shift and the mask that pick the walls entered out of a label's memory

    def estimate(self, label: Label, place: Place) -> float:
        best, slot = on_empty_board(self.geometric, label.stage, place), self.slots[place.heading]
        if slot < 0:
            return best
        # A table's cost includes that of breaking the cell itself, which this label has paid.
        is_wall, stages = self.kinds[unsigned(label.cell)], self.geometric.waypoints + 1
        walls_left = self.budget - (label.memory >> self.counter[0] & self.counter[1]) + is_wall
        for number in range(len(self.relaxations)):
            relaxed = self.relaxations[number]
            cost = cost_at(self.tables, (number + 1) * stages - 1 - label.stage, label.cell, slot)
            bound = min(cost, relaxed.floor) - relaxed.multiplier * walls_left - self.wall_price * is_wall
            best = max(best, bound)
        return best


class Tabled(NamedTuple):
    """For one agent of a fleet: what each cell is from its goal with nobody about."""

    hops: Array
    costs: Array  # empty if every move costs `step`, and turns are free
    step: float

    def estimate(self, label: Label, place: Place) -> float:
        cell = unsigned(label.cell)
        return float(self.costs[cell]) if len(self.costs) else float(self.hops[cell] * self.step)


Heuristic = Geometric | Lagrangian | Tabled


@inline
def steps_price(straight: float, diagonal: float, down: int, right: int) -> float:
    """To go this many rows down and columns right on an empty board."""
    longer, shorter = max(abs(down), abs(right)), min(abs(down), abs(right))
    return straight * (longer - shorter) + diagonal * shorter


@inline
def turns_index(down: int, right: int, heading: int) -> Any:
    """The position in a table of the turning that is left: see search/geometry.py."""
    signs = 3 * ((down > 0) + (down >= 0)) + (right > 0) + (right >= 0)
    return unsigned(9 * signs + heading)


@inline
def _through_box(geometric: Geometric, number: int, place: Place) -> float:
    box, (row, col, heading) = geometric.boxes[unsigned(number)], place
    down, right = min(max(row, box.top), box.bottom) - row, min(max(col, box.left), box.right) - col
    steps = steps_price(geometric.straight, geometric.diagonal, down, right)
    return float(min(steps + box.rest[turns_index(down, right, heading)], box.by_link))


@inline
def on_empty_board(geometric: Geometric, stage: int, place: Place) -> float:
    if len(geometric.boxes) == 0:
        return 0.0
    least = _through_box(geometric, stage, place)
    if stage == geometric.waypoints:
        for box in range(stage + 1, len(geometric.boxes)):
            least = min(least, _through_box(geometric, box, place))
    return least


@inline
def by_landmarks(landmarks: Landmarks, cell: int, bound: float) -> float:
    if len(landmarks.potentials) == 0:
        return bound
    rise = greatest_excess(landmarks.at_goal, 0, landmarks.potentials, cell)
    return max(bound, rise * landmarks.unit - landmarks.slack)


@kernel
def least_priority(geometric: Geometric, seeds: Array, width: int, heading: int) -> float:
    least = np.inf
    for seed in seeds:
        bound = on_empty_board(geometric, 0, Place(*locate(seed.cell, width), heading))
        least = min(least, seed.cost + bound)
    return least


@kernel
def complete(geometric: Geometric, turn_prices: Array, links: Array, width: int) -> None:
    """Work out each box's `by_link`, and each waypoint's `rest`, from the last stage back."""
    for number in range(len(geometric.boxes) - 1, -1, -1):
        box = geometric.boxes[number]
        for arrival in range(FREE if number < geometric.waypoints else 0):
            beyond = on_empty_board(geometric, number + 1, Place(box.top, box.left, arrival))
            for case in range(len(turn_prices)):
                through = turn_prices[case, arrival] + beyond
                box.rest[case] = min(box.rest[case], through) if arrival else through
        for link in links:  # the last link that a route takes is followed by moves alone
            onward = _through_box(geometric, number, Place(*locate(link.target, width), FREE))
            box.by_link = min(box.by_link, link.cost + onward)


@dispatched
def estimate(heuristic: Heuristic, label: Label, place: Place) -> float:
    return heuristic.estimate(label, place)
