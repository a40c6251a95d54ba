"""One search by the core: its parts, chosen to suit the rules, and the arrays behind them.

There are two pairings. A dense store with buckets is the quicker. Labels with a heap take all the rest:
routes that have a memory, moves that cost nothing, costs of widely different sizes, and very many
states.
"""

import math

import numpy as np

from gridroute.model.cells import FREE, Array
from gridroute.model.rules import UNLIMITED
from gridroute.model.slope import GRADE_TOLERANCE, TOBLER
from gridroute.search import geometry, rules
from gridroute.search.core import reading, storage
from gridroute.search.kernels import best_first, stores
from gridroute.search.kernels.dense_store import NODES, DenseStore
from gridroute.search.kernels.distortion import shapes_of
from gridroute.search.kernels.frontier import Parts
from gridroute.search.kernels.heuristics import Lagrangian, least_priority
from gridroute.search.kernels.label_store import LABEL, LabelStore
from gridroute.search.kernels.policies import MAX_DELAYS, Steering, Stepping, Turning
from gridroute.search.kernels.slopes import Slopes
from gridroute.search.rules.steering import steering_for
from gridroute.search.run import Run
from gridroute.search.spec import Reached, Scale, SearchSpec, ground_factors, scale_of

# Under A* on even ground, priorities differ by much less than a step, so buckets are narrower. Elsewhere wide
# ones are quicker, since neighbours then leave the queue together.
BUCKETS_PER_STEP = 4
# Unsorted buckets could expand each state very often. Past this, the search starts again with a heap.
MAX_EXPANSIONS_PER_NODE = 4
MAX_LAYERS = 8
BYTES_PER_LAYERED_STATE = 48  # with the room to grow the store, and to read it
_NO_REALS = np.empty(0)


def policy_of(spec: SearchSpec, run: Run, modes: Array, layers: int = 0) -> Steering:
    board, slope = spec.question.board, spec.rules.slope
    heights = board.heights.flat if slope and board.heights else _NO_REALS
    grades, factors = np.array(slope).T.copy() if isinstance(slope, tuple) else (_NO_REALS, _NO_REALS)
    lengths = board.cell_side, shapes_of(board.distortion), spec.question.pays_true_lengths
    least_factor = ground_factors(spec)[0]
    return Steering(
        run.graph(spec.rules, spec.is_backward),
        *spec.move_costs,
        modes,
        pays_mean=spec.rules.weighting == "mean",
        may_enter_walls=spec.rules.max_breaks > 0,
        wall_price=spec.rules.break_cost,
        slopes=Slopes(heights, *lengths, grades, factors, least_factor, GRADE_TOLERANCE, TOBLER),
        layers=layers,
    )


def _layers_for(spec: SearchSpec, run: Run, scale: Scale, slot_bits: int) -> int:
    """A whole field with a few breaks has a dense layer of states for each count of them. Any other gets 0.

    That keeps states which one with fewer breaks dominates, but each takes a fraction of a label's time.
    """
    layers, in_use = spec.rules.max_breaks + 1, spec.question.in_use
    if len(spec.goals) or not 1 < layers <= MAX_LAYERS or rules.remembered(in_use) != {"max_breaks"}:
        return 0
    is_whole = spec.max_cost == math.inf and not (spec.via or spec.wants_parents or spec.wants_sources)
    # Where breaking is costly, few routes break at all, and labels are few.
    is_ordinary = "cycle" not in in_use and spec.rules.break_cost <= scale.greatest_rise
    fits = (layers * run.cells << slot_bits) * BYTES_PER_LAYERED_STATE < run.bytes_left
    return layers if is_whole and is_ordinary and fits and storage.fits_dense(run, layers + 1) else 0


class Search:
    def __init__(
        self, spec: SearchSpec, run: Run, tables: DenseStore | None = None, first_stage: int = 0
    ) -> None:
        """With `tables`, its routes have no memory, and it fills the tables from `first_stage`."""
        self._spec, self._run, self._tables, self._first_stage = spec, run, tables, first_stage
        self._scale, self._geometric = scale_of(spec, run.grid, run.shortcuts), geometry.geometric(spec, run)
        self._remembers = tables is None and bool(rules.remembered(spec.question.in_use))
        steering = steering_for(spec, run, is_dense=True)
        fits = storage.fits_dense(run, len(spec.via) + 1, steering.slot_bits)
        # A dense store also holds the costs of turning on the spot, and those have no parents to follow.
        fits &= not (spec.wants_sources and steering.turn_prices.shape[1] > 1)
        self._layers = _layers_for(spec, run, self._scale, steering.slot_bits)
        fits &= storage.suits_buckets(self._scale) and (self._layers > 0 or not self._remembers)
        self._start(tables is not None or fits)

    def _seeds(self, policy: Steering) -> Array:
        spec, seeds = self._spec, self._run.zeros(len(self._spec.seeds), LABEL)
        seeds["cell"], seeds["stage"], seeds["mode"] = spec.seeds, self._first_stage, spec.first_mode
        if policy.may_enter_walls:  # a backward search may begin on one, which the route has to pay for
            seeds["cost"] = self._run.grid.kinds[seeds["cell"]] * policy.wall_price
        if policy.layers:
            seeds["stage"] = self._run.grid.kinds[seeds["cell"]]
        if spec.seed_costs is not None:
            seeds["cost"] += spec.seed_costs
        return rules.started(self.memory, seeds, self._run)

    def _start(self, is_dense: bool) -> None:
        spec, run, scale = self._spec, self._run, self._scale
        self.automaton = steering = steering_for(spec, run, is_dense)
        self.memory = rules.NOTHING if is_dense else rules.memory_of(spec, run)
        layers = self._layers if is_dense else 0
        policy = policy_of(spec, run, steering.modes, layers)
        # If a heading is all there is to a route, two U-turns make any arrival as good as any other.
        # A table must be whole, though, since the route that it guides may stray anywhere.
        is_more = self._remembers or policy.may_enter_walls or spec.rules.limits_steering
        slack = math.inf if is_more or self._tables is not None else 4 * spec.rules.turn_cost
        goals = spec.as_goals(scale.rounding, slack, layers - 1 if layers else self._first_stage)
        seeds, (links, jumps) = self._seeds(policy), run.shortcuts
        max_links = int(np.unique_counts(links.sources).counts.max()) if len(links.costs) else 0
        steps = FREE + len(jumps) + max_links + bool(spec.via)  # passing a waypoint makes a label too
        rest = seeds, goals, steps if is_dense else MAX_DELAYS * (steps + 1), steering.modes, run.grid.width
        self._began = run.expanded
        if not is_dense:
            labels, heap = storage.new_labels(run, steering, scale)
            self._parts = Parts(
                policy, self.memory, self._bound(*storage.NO_RELAXATIONS), heap, labels, *rest
            )
            return
        # A move that is not allowed is looked up too, so there is a layer to spare.
        store = self._tables or storage.new_dense(run, len(spec.via) + layers + 1, steering, scale.rounding)
        width, origin = scale.least_step, 0.0
        is_uneven = bool(spec.rules.slope) or spec.question.pays_true_lengths
        if spec.is_guided:
            is_even = run.grid.weight_range.greatest < 2 * scale.least_factor and not is_uneven
            width /= BUCKETS_PER_STEP if is_even else 1
            origin = run.call(least_priority, self._geometric, seeds, run.grid.width, spec.first_heading)
        rise = scale.greatest_rise + policy.may_enter_walls * policy.wall_price
        queue = storage.new_buckets(run, store, origin, width, rise, scale.least_step)
        is_plain = spec.rules.walk and not (steering.slot_bits or spec.via)
        is_plain &= run.grid.weights is None or not (policy.pays_mean or spec.is_backward)
        level = Stepping(*policy[:3]) if is_plain else Turning(*policy[:5])
        quickest = policy if is_uneven or policy.may_enter_walls else level
        self._parts = Parts(quickest, self.memory, self._geometric, queue, store, *rest)

    def advance(self, max_states: float = math.inf) -> bool:
        """Search on, for about this many more states at most. True once the search has ended."""
        has_had_enough = self._run.after(max_states)
        found, self._parts = self._run.drive(
            best_first.search,
            self._parts,
            storage.grown,
            until=lambda: has_had_enough() or self._is_thrashing(),
        )
        if found is None and self._is_thrashing():
            self._start(is_dense=False)
            return self.advance(max_states)
        return found is not None

    def _is_thrashing(self) -> bool:
        store, expanded = self.store, self._run.expanded - self._began
        may_start_again = self._tables is None and isinstance(store, DenseStore)
        return may_start_again and bool(expanded > MAX_EXPANSIONS_PER_NODE * store.counts[NODES])

    def _bound(self, relaxations: Array, tables: DenseStore, slots: Array) -> Lagrangian:
        walls = self._spec.rules.break_cost, min(self._spec.rules.max_breaks, UNLIMITED)
        counter = rules.wall_counter(self.memory)
        return Lagrangian(self._geometric, relaxations, tables, slots, self._run.grid.kinds, *walls, counter)

    def tighten(self, relaxations: Array, tables: DenseStore, slots: Array) -> None:
        """Go on with Lagrangian bounds. The priorities that are queued already stay true, if weaker."""
        self._parts = self._parts._replace(heuristic=self._bound(relaxations, tables, slots))

    @property
    def store(self) -> stores.Store:
        return self._parts.store

    @property
    def goal_costs(self) -> Array:
        """NaN where there is no route."""
        return self._parts.goals.goals["cost"]

    @property
    def has_route(self) -> bool:
        return bool(self._parts.goals.unreached[0] < len(self.goal_costs))

    def route_to(self, goal: int | None = None) -> Array | None:
        """The cell at each tick, from the start to the goal at this position, or else to the cheapest."""
        if not self.has_route:
            return None
        if goal is None:
            reached = np.flatnonzero(~np.isnan(self.goal_costs))
            goal = int(reached[self.goal_costs[reached].argmin()])
        if math.isnan(self.goal_costs[goal]):
            return None
        node = int(self._parts.goals.goals["node"][goal])
        cells = self._run.trace(stores.trace_back, self.store, self.memory, node)
        return cells[::-1] if self._spec.is_backward else cells

    def costs_by_slot(self) -> Array:
        """A row for each goal."""
        return reading.costs_by_slot(self.store, self._parts.goals.goals["cell"], self.automaton.slot_bits)

    def reached_by_slot(self) -> Reached:
        """For a search with no goals and no memory."""
        return reading.all_by_slot(self._run, self.store, len(self.automaton.runs), self._spec)

    def reached(self) -> Reached:
        goals, store = self._parts.goals.goals, self.store
        if len(goals) == 0 and isinstance(store, DenseStore):
            reached = reading.all_stored(self._run, store, self.automaton, self._spec)
            return reading.least_of_layers(self._run, reached) if self._layers else reached
        if len(goals) == 0 and isinstance(store, LabelStore):
            return reading.all_labelled(self._run, store, self.memory, self._spec)
        if isinstance(store, DenseStore):
            return Reached(goals["cell"], goals["cost"])
        return Reached(
            goals["cell"], goals["cost"], store.labels["memory"][goals["node"][~np.isnan(goals["cost"])]]
        )
