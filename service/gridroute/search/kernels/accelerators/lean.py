"""A* and Dijkstra's search for routes that pay for moves and turns alone: see core/lean.py."""

from typing import NamedTuple

import numpy as np

from gridroute.model.cells import COL_STEP, FREE, ROW_STEP, Array
from gridroute.search.kernels.accelerators import chunked_buckets as buckets
from gridroute.search.kernels.accelerators import lean_stores as stores
from gridroute.search.kernels.accelerators.chunked_buckets import BUCKET, LENGTH, SEEDED, ChunkedBuckets
from gridroute.search.kernels.accelerators.lean_stores import Prices, Store, after_move
from gridroute.search.kernels.best_first import SEEDS_PER_SLICE
from gridroute.search.kernels.compiler import brief_kernel, inline, kernel, trailing_zeros, unsigned, widen
from gridroute.search.kernels.goals import PAST_TIES
from gridroute.search.kernels.heuristics import Landmarks, by_landmarks, steps_price, turns_index
from gridroute.search.kernels.moves import NO_CELL, legal_moves, locate, offset_of
from gridroute.search.kernels.stats import EXHAUSTED, FOUND, FULL, PAUSED, Stats, count_expansion, must_pause
from gridroute.search.kernels.stores import put
from gridroute.search.kernels.vectors import COLUMNS, prefetch

# A front of more entries than this outgrows the processor's cache, so memory is fetched this far ahead.
LONG_FRONT, LOOK_AHEAD = 512, 6


class Frontier(NamedTuple):
    store: Store
    queue: ChunkedBuckets


class Bound(NamedTuple):
    """The cost on an empty board, as in search/geometry.py, unless landmarks show more."""

    straight: float  # 0 if there is no goal
    diagonal: float
    turns: Array  # empty if they are free
    landmarks: Landmarks


class Trip(NamedTuple):
    prices: Prices
    seeds: Array
    seed_costs: Array
    first_heading: int
    goal: int  # 0, which is a cell of the border, if the search is to go everywhere
    last_heading: int
    bound: Bound


@inline
def _cost_left(bound: Bound, cell: int, down: int, right: int, heading: int) -> float:
    left = steps_price(bound.straight, bound.diagonal, down, right)
    if len(bound.turns):
        left += bound.turns[turns_index(down, right, heading)]
    return by_landmarks(bound.landmarks, cell, left)


@inline
def _to_goal(trip: Trip, cell: int) -> tuple[int, int]:
    """Rows down and columns right."""
    width = trip.prices.graph.width
    (row, col), (goal_row, goal_col) = locate(cell, width), locate(trip.goal, width)
    return goal_row - row, goal_col - col


@inline
def _seed(frontier: Frontier, stats: Stats, trip: Trip) -> None:
    store, queue = frontier
    cell, cost = trip.seeds[queue.counts[SEEDED]], trip.seed_costs[queue.counts[SEEDED]]
    left = _cost_left(trip.bound, cell, *_to_goal(trip, cell), trip.first_heading)
    queue.counts[BUCKET] = int(left * queue.per_width)  # it is 0 wherever there are several seeds
    stores.approach(store, trip.prices.graph, stats, cell)
    state = stores.improve(store, cost, cell, trip.first_heading, NO_CELL)
    buckets.push(queue, cost + left, cost, cell, state)
    queue.counts[SEEDED] += 1


@inline
def _expand(frontier: Frontier, trip: Trip, cost: float, cell: int, arrival: int) -> None:
    (store, queue), (down, right) = frontier, _to_goal(trip, cell)
    moves = stores.cheaper_moves(store, trip.prices, cost, cell, arrival)
    while moves:
        heading = trailing_zeros(moves)
        moves &= moves - 1
        offset = offset_of(heading, trip.prices.graph.width)
        target, turned = cell + offset, cost + stores.turn_price(store, arrival, heading)
        priority = new_cost = after_move(trip.prices, turned, cell, target, heading)
        if trip.goal:
            way = down - ROW_STEP[unsigned(heading)], right - COL_STEP[unsigned(heading)]
            priority += _cost_left(trip.bound, target, *way, heading)
        if len(trip.bound.landmarks.potentials):
            prefetch(trip.bound.landmarks.potentials, COLUMNS * (target + offset))
        state = stores.improve(store, new_cost, target, heading, cell)
        buckets.push(queue, priority, new_cost, target, state)


@kernel
def search(frontier: Frontier, stats: Stats, trip: Trip) -> int:
    """With no goal, it ends as FOUND."""
    (store, queue), graph = frontier, trip.prices.graph
    stores.approach(store, graph, stats, trip.goal)
    while queue.counts[SEEDED] < len(trip.seeds):
        if not (stores.has_room(store) and buckets.has_room(queue)):
            return FULL
        _seed(frontier, stats, trip)
        if queue.counts[SEEDED] % SEEDS_PER_SLICE == 0:
            return PAUSED
    while queue.counts[LENGTH]:
        bucket, is_long = buckets.first_in_use(queue), queue.counts[LENGTH] > LONG_FRONT
        best = stores.cost_at(store, trip.goal, trip.last_heading)
        if queue.counts[BUCKET] > best * PAST_TIES * queue.per_width:
            return FOUND
        while not buckets.is_empty(queue, bucket):
            if must_pause(stats):
                return PAUSED
            if not (stores.has_room(store) and buckets.has_room(queue)):
                return FULL
            if is_long:
                coming = buckets.upcoming(queue, bucket, LOOK_AHEAD)
                stores.fetch(store, graph, widen(coming.cell), widen(coming.state))
            cost, cell, state = buckets.pop(queue, bucket)
            if cost <= store.costs[unsigned(state)]:
                count_expansion(stats, cell)
                stores.approach(store, graph, stats, cell)
                arrival = state & 7 if cost else trip.first_heading  # where turns are free, it is not used
                _expand(frontier, trip, cost, cell, arrival)
    is_lost = trip.goal and stores.cost_at(store, trip.goal, trip.last_heading) == np.inf
    return EXHAUSTED if is_lost else FOUND


@brief_kernel
def trace_back(store: Store, trip: Trip, cells: Array) -> int:
    """Of all the cheapest routes, one that does not depend on the order in which the search met them.

    It goes straight back where that is cheapest, or else by the first way clockwise that is.
    """
    prices, cell, onward, first = trip.prices, trip.goal, trip.last_heading, 0
    count, cost = put(cells, 0, cell), stores.cost_at(store, cell, onward)
    while cell != trip.seeds[0]:
        for turn in range(FREE + 1):
            if turn == FREE:
                return 0  # no route is empty, so this is reported as the fault that it is
            heading = (first + turn) % FREE
            source = cell - offset_of(heading, prices.graph.width)
            before = stores.cost_at(store, source, heading)
            if before < cost and legal_moves(prices.graph, source, False) >> heading & 1:
                after = after_move(prices, before, source, cell, heading)
                if after + stores.turn_price(store, onward, heading) <= cost * prices.rounding:
                    cell, first, onward = source, heading, heading
                    cost, count = before, put(cells, count, source)
                    break
    return count
