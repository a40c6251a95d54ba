"""The thresholds of the search, which a test can force low."""

import math

from gridroute.model import closures
from gridroute.search import geometry, run, scratch
from gridroute.search.core import lagrangian, landmarks, lean, reading, storage
from gridroute.search.core import search as core
from gridroute.search.queries import reach, route
from gridroute.search.rules import breaks, time
from gridroute.search.solvers import astar, break_astar, turn_astar

# Values at which a board of a few cells already takes the paths that are meant for large ones.
LOW_THRESHOLDS = [
    (run, "LONGEST_SLICE", [1, 3]),
    (run, "FIRST_TRACE", [1]),
    (scratch, "LEAST_POOLED", [1]),
    (route, "FIRST_POCKET_CELLS", [1, 5]),
    (reach, "FIRST_MARGIN", [1]),
    (breaks, "MANY_BREAKS", [0]),
    (geometry, "MAX_GOAL_BOXES", [1, 2]),
    (core, "BUCKETS_PER_STEP", [1 / 16, 1]),
    (core, "MAX_EXPANSIONS_PER_NODE", [0.01]),
    (core, "MAX_LAYERS", [2]),
    (storage, "MAX_BUCKETS", [2, 8]),
    (storage, "MAX_SLOT_BITS", [1]),
    (storage, "FIRST_PAGES", [1]),
    (storage, "FIRST_ENTRIES", [1]),
    (storage, "LABELS_PER_SLICE", [3]),
    (reading, "LABELS_PER_SLICE", [3]),
    (time, "WINDOW_BITS", [0, 1]),
    (closures, "PAIRS_PER_CHECK", [1]),
    (lagrangian, "LEAST_TRIAL", [0]),
    (lagrangian, "FIRST_MULTIPLIER", [0, 1, 500]),
    (lagrangian, "SHARE", [0.01]),
    (astar, "TRIAL_STATES", [0]),
    (astar, "TRIAL_STATES_PER_CELL", [0]),
    (astar, "LARGE_BOARD", [0]),
    (lean, "RULES", [frozenset()]),
    (lean, "FIRST_ROWS", [1]),
    (lean, "FIRST_CHUNKS", [0]),
    (lean, "BUCKETS_PER_GUIDED_STEP", [1 / 16, 16]),
    (landmarks, "PRICE", [0]),
    (landmarks, "SHORT_TRIP", [0]),
    (break_astar, "LEAST_STRUGGLE", [0]),
    (break_astar, "LEAST_RELAXED_BREAKS", [1]),
    (turn_astar, "TRIAL_STATES", [0]),
    (turn_astar, "CLUTTERED_TURNS", [-math.inf]),
    (turn_astar, "WIDE_FRONT", [-1]),
    (turn_astar, "LEAST_SLICE", [1]),
    (turn_astar, "CORE_SHARE", [-1]),
]


def lower_thresholds(patch, rng):
    for module, name, values in LOW_THRESHOLDS:
        if rng.random() < 0.7:
            patch.setattr(module, name, rng.choice(values))
