"""The lean search, for routes that pay for moves and turns alone. It takes half the core's time for a state.

Like the core it is label-correcting, and exact for the same reasons. It goes on until it has settled every
cheapest route, and picks one by a fixed rule, so that a better bound changes nothing but its speed.
"""

from functools import lru_cache, reduce

import numpy as np

from gridroute.model.cells import EVERY_CELL, FREE, QUARTER_TURNS, Array
from gridroute.model.limits import MIB
from gridroute.model.route import GREATEST_EXACT_COST
from gridroute.search import geometry
from gridroute.search.core import storage
from gridroute.search.kernels.accelerators import lean
from gridroute.search.kernels.accelerators.chunked_buckets import (
    CHUNK,
    ENTRY,
    NO_CHUNK,
    ChunkedBuckets,
    has_room,
)
from gridroute.search.kernels.accelerators.lean import Bound, Frontier, Trip
from gridroute.search.kernels.accelerators.lean_stores import (
    PAGE_BITS,
    UNSET,
    ByCell,
    ByHeading,
    Prices,
    Store,
)
from gridroute.search.kernels.heuristics import NO_LANDMARKS, Landmarks
from gridroute.search.run import MAX_ITEMS, Run
from gridroute.search.spec import Reached, Scale, SearchSpec, scale_of

# Under these rules every route is made of moves alone, and a turn on the spot is always allowed.
RULES = frozenset(
    {"start_cost", "step_cost", "agent_size", "agent_radius", "clearance", "weighting", "distance", "nearest"}
    | {"diagonals", "diagonal_factor", "turn_cost", "start_heading", "goal_heading", "starts"}
)
FIRST_ROWS, FIRST_CHUNKS = 1 << 13, 256
BUCKETS_PER_GUIDED_STEP = 2
# Buckets go by the least of a few weights. The least of all may be rare, and would leave most of them empty.
SAMPLES_PER_SIDE, MAX_STEPS_PER_BUCKET = 8, 16
# For each cell, with the copy of a store that grows; and for the queue. If that may not fit, the core runs.
BYTES_BY_CELL, BYTES_BY_HEADING, QUEUE_BYTES = 24, 144, 4 * MIB
MAX_FOUR_WAY_CELLS = 1 << 21  # under a turn cost, where the core needs under half the memory
_NO_REALS = np.empty(0)


def suits(spec: SearchSpec, run: Run) -> bool:
    """Not where charges differ so widely that a turn, or a step, could be lost in a sum."""
    if not spec.question.in_use <= RULES or spec.question.pays_true_lengths:
        return False
    rules, scale = spec.rules, scale_of(spec, run.grid, run.shortcuts)
    return (
        storage.suits_buckets(scale)
        and not 0 < rules.turn_cost < scale.least_step / storage.MAX_BUCKETS
        and scale.greatest_rise * run.cells < GREATEST_EXACT_COST
        and 8 * run.cells < MAX_ITEMS
        and (BYTES_BY_HEADING if rules.turn_cost else BYTES_BY_CELL) * run.cells + QUEUE_BYTES
        < run.bytes_left
        and not (rules.turn_cost and rules.diagonals == "never" and run.cells > MAX_FOUR_WAY_CELLS)
    )


def suits_field(spec: SearchSpec, run: Run) -> bool:
    is_whole = len(spec.goals) == 0 and spec.max_cost == np.inf
    return is_whole and not spec.rules.turn_cost and suits(spec, run)


@lru_cache
def _useful_moves(max_eighths: int, is_even: bool) -> Array:
    """By a heading and a set of legal moves: those of them that can follow on a cheapest route."""
    arrival, legal, heading = np.ogrid[:FREE, :256, :FREE]
    eighths = 2 * QUARTER_TURNS[arrival, heading]
    is_useful = (legal >> heading & 1 == 1) & (eighths <= max_eighths)
    if is_even:  # a right angle is then needed only where the cell inside it is barred
        inside = np.where((heading - arrival) % FREE == 2, heading + 1, heading - 1) % FREE
        is_useful &= (eighths < 2) | (legal >> inside & 1 == 0)
    return np.asarray((is_useful << heading).sum(axis=2), np.uint8)


def _new_store(spec: SearchSpec, run: Run) -> Store:
    rules, grid = spec.rules, run.grid
    if not rules.turn_cost:
        pages = run.zeros((run.cells >> PAGE_BITS) + 1, np.uint8)
        # A sweep's costs are its answer, so they cannot go back to the pool.
        costs = (run.scratch if len(spec.goals) else run.empty)(len(pages) << PAGE_BITS, np.float64)
        return ByCell(costs, pages, run.zeros(run.cells * spec.wants_sources, np.int32))
    # One move does for less what two do that meet at over a right angle. On even ground, moves that meet at a
    # right angle can be cut short too. Neither adds to the turning.
    is_ordinary = grid.exits is None and rules.diagonal_factor >= 1
    is_even = is_ordinary and grid.weights is None and 1 < rules.diagonal_factor < 2
    costs = run.scratch(8 * min(FIRST_ROWS, run.cells + 8), np.float64)
    costs[:8] = np.inf
    tables = QUARTER_TURNS[:, :FREE] * rules.turn_cost, _useful_moves(2 if is_ordinary else 4, is_even)
    return ByHeading(costs, run.per_cell(np.int32), np.ones(1, np.int64), *tables)


def _new_queue(spec: SearchSpec, run: Run, scale: Scale) -> ChunkedBuckets:
    grid, width = run.grid, scale.least_step / (BUCKETS_PER_GUIDED_STEP if spec.is_guided else 1)
    if grid.weights is not None:
        rows, cols = (1 + side // SAMPLES_PER_SIDE for side in (grid.rows, grid.cols))
        ratio = float(grid.inside(grid.weights)[::rows, ::cols].min()) / scale.least_factor
        width *= min(max(ratio / 2, 1), MAX_STEPS_PER_BUCKET)
    # With landmarks, the bound can rise by as much as the cost does.
    ring, width = storage.ring_for(2 * scale.greatest_rise, width, scale.least_step)
    chunks, heads = ring + FIRST_CHUNKS, np.arange(0, ring * CHUNK, CHUNK, dtype=np.int32)
    entries = run.scratch(chunks * CHUNK, ENTRY), run.empty(chunks, np.int32)
    return ChunkedBuckets(*entries, heads, heads.copy(), np.array([0, 0, 0, ring, NO_CHUNK]), 1 / width)


def _grown(run: Run, frontier: Frontier) -> Frontier:
    store, queue = frontier
    if has_room(queue):
        length = min(4 * len(store.costs), 8 * (run.cells + 8))
        return Frontier(store._replace(costs=run.resized(store.costs, length)), queue)
    entries = run.resized(queue.entries, 2 * len(queue.entries))
    next_chunk = run.resized(queue.next_chunk, len(entries) // CHUNK)
    return Frontier(store, queue._replace(entries=entries, next_chunk=next_chunk))


def _search(spec: SearchSpec, run: Run, bound: Bound) -> tuple[Store, Trip] | None:
    rules, scale, (straight, diagonal) = spec.rules, scale_of(spec, run.grid, run.shortcuts), spec.move_costs
    # A move pays for the cell that it enters, which in a backward search is the one that it leaves.
    leaving = 0.5 if rules.weighting == "mean" else float(spec.is_backward)
    shares = [(straight * share, diagonal * share) for share in (leaving, 1 - leaving)]
    prices = Prices(run.graph(rules, spec.is_backward), shares[0], shares[1], scale.rounding)
    seeds = (
        np.array(spec.seeds, np.int64),
        np.zeros(len(spec.seeds)) if spec.seed_costs is None else spec.seed_costs,
    )
    goal = int(spec.goals[0]) if len(spec.goals) else 0
    trip = Trip(prices, *seeds, spec.first_heading, goal, spec.last_heading, bound)
    frontier = Frontier(_new_store(spec, run), _new_queue(spec, run, scale))
    found, frontier = run.drive(lean.search, frontier, _grown, trip)
    return (frontier.store, trip) if found else None


def route(spec: SearchSpec, run: Run, landmarks: Landmarks) -> Array | None:
    """From one seed to one goal."""
    (potentials, at_goal, unit, slack), (step, _) = landmarks, spec.move_costs
    priced = Landmarks(potentials, at_goal, unit * step, slack * step)
    turns = geometry.least_turns(spec, run)[:, spec.last_heading].copy()
    bound = Bound(*geometry.least_prices(spec, run), turns if spec.rules.turn_cost else _NO_REALS, priced)
    ended = _search(spec, run, bound)
    return None if ended is None else run.trace(lean.trace_back, *ended)


def sweep(spec: SearchSpec, run: Run) -> Reached:
    """For every cell of the grid. Under a turn cost it gives no sources, and heeds no last heading."""
    ended = _search(spec, run, Bound(0.0, 0.0, _NO_REALS, NO_LANDMARKS))
    assert ended is not None
    store, sources = ended[0], None
    if isinstance(store, ByHeading):
        run.charge(24 * run.cells)
        costs = reduce(np.minimum, store.costs[: 8 * store.rows[0]].reshape(-1, 8).T)[store.row_of]
    else:
        store.costs.reshape(len(store.pages), -1)[store.pages == UNSET] = np.nan
        costs, sources = store.costs[: run.cells], store.sources if spec.wants_sources else None
    run.charge(run.cells)
    run.budget.check()
    costs[costs == np.inf] = np.nan
    return Reached(EVERY_CELL, costs, sources=sources)
