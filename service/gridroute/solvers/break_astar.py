"""A* for the fewest ticks with a budget of breaks, under any cycle.

Every tick costs the same and waiting is allowed, so arriving earlier is never worse. A label is therefore
dominated by any at the same cell with no more ticks and no more breaks. Labels at one cell leave the queue in
order of ticks, so one byte a cell, the fewest breaks settled there, decides it.
"""


from gridroute.kernels import breaks, trail
from gridroute.model.problem import Problem
from gridroute.model.rules import UNLIMITED
from gridroute.solvers.parts import clock_of, grow_buckets, new_buckets, traced, trip_of, with_waits
from gridroute.solvers.search import Search
from gridroute.solvers.solver import (
    EQUAL_TICKS,
    FOUR_WAY,
    NO_TURN_COST,
    ONE_GOAL,
    UNWEIGHTED,
    Found,
    Need,
    Solver,
)

MOST_BREAKS = 254  # one more must fit a byte
MOST_TIE_BREAKS = 15


def _find(problem: Problem, search: Search) -> Found | None:
    trip, cycle = trip_of(problem, search), problem.rules.clock
    binds = problem.rules.max_breaks != UNLIMITED
    most = problem.rules.max_breaks if binds else MOST_TIE_BREAKS
    allowed = breaks.Allowance(most, most.bit_length(), binds)
    queue = new_buckets(search, (cycle.night + 3) << allowed.bits, trip.start << 2)
    planes = search.planes(1 + binds * most // trail.LAYERS_PER_PLANE)
    best = search.per_cell()
    found, _ = search.run(breaks.search, queue, grow_buckets, trip, clock_of(cycle), allowed, best, planes)
    if not found:
        return None
    return Found(with_waits(problem, search, traced(search, trail.trace_back, trip, planes, search.answer)))


SOLVER = Solver(
    "break-astar",
    "A* over ticks that keeps, for each cell, only the fewest breaks settled there.",
    (
        NO_TURN_COST,
        FOUR_WAY,
        UNWEIGHTED,
        ONE_GOAL,
        EQUAL_TICKS,
        Need(
            f"a max_breaks of at most {MOST_BREAKS}, or too large to bind",
            lambda problem, _: not MOST_BREAKS < problem.rules.max_breaks < UNLIMITED,
        ),
    ),
    _find,
)
