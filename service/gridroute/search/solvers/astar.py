"""`astar` and `dijkstra`: the core, or the lean search where that suits, with and without a heuristic.

Exact because a label holds all that the rest of a route depends on, no move costs less than 0, no heuristic
overestimates, and a label is dropped only where another could do all that it can for no more.
"""

from functools import partial

from gridroute.model.cells import Array
from gridroute.model.questions import Problem
from gridroute.search import rules
from gridroute.search.core import lean
from gridroute.search.core.lagrangian import search_with_bounds
from gridroute.search.core.landmarks import learning
from gridroute.search.core.search import Search
from gridroute.search.rules.breaks import attempts
from gridroute.search.run import Run
from gridroute.search.solvers.solver import BASICS, Found, Solver, Sweep
from gridroute.search.spec import Reached, SearchSpec

TRIAL_STATES, TRIAL_STATES_PER_CELL = 256, 2  # the second, for each cell between a trip's ends
LARGE_BOARD, CELLS_PER_TRIAL_STATE = 1 << 21, 256
# What the core's moves, modes and goals take care of; and every rule that has a policy.
_SUPPORTS = (
    *BASICS,
    *("weights", "diagonals", "diagonal_factor", "turn_cost", "start_heading", "goal_heading"),
    *("break_cost", "cycle", "wait_cost", "starts", "goals", "areas", "via", "nearest"),
    *("exits", "links", "weighting", "min_straight", "max_straight", "max_turn_angle", "strict_headings"),
    *("distance", "distortion", "slope", "jumps", "walk"),
    *rules.POLICIES,
)


def _suits_lean(spec: SearchSpec, run: Run) -> bool:
    """With neither turn costs nor weights, there are too many cheapest routes to settle them all."""
    has_few_ties = spec.rules.turn_cost > 0 or run.grid.weights is not None
    return has_few_ties and len(spec.seeds) == len(spec.goals) == 1 and lean.suits(spec, run)


def _trial_states(problem: Problem, spec: SearchSpec, run: Run) -> int:
    """How many the core gets before the lean search, which would do worse on two kinds of trip.

    One goes straight over the cheapest ground, among very many equal routes. The other is short, on a board
    so large that the lean search's memory would cost more than the trip.
    """
    grid, states = run.grid, TRIAL_STATES + TRIAL_STATES_PER_CELL * sum(map(abs, problem.to_goal))
    if run.cells > LARGE_BOARD:
        return states + run.cells // CELLS_PER_TRIAL_STATE
    is_cheapest = grid.weights is None or grid.weights[spec.seeds[0]] == grid.weight_range.least
    return states if is_cheapest and not spec.rules.turn_cost else 0


def _find_lean(problem: Problem, spec: SearchSpec, run: Run) -> Array | None:
    if states := _trial_states(problem, spec, run):
        if (search := Search(spec, run)).advance(states):
            return search.route_to()
        run.release()
    return learning(problem, run, partial(lean.route, spec, run))


def _find(problem: Problem, run: Run, is_guided: bool) -> Found | None:
    spec = SearchSpec.of(problem, run.grid)._replace(is_guided=is_guided)
    if is_guided and _suits_lean(spec, run):
        cells = _find_lean(problem, spec, run)
        return None if cells is None else Found(cells)
    if is_guided and rules.remembered(problem.in_use):
        search = search_with_bounds(spec, run, sum(map(abs, problem.to_goal)))
    else:
        search = Search(spec, run)
        search.advance()
    cells = None if search is None else search.route_to()
    return None if cells is None else Found(run.with_waits(problem.rules, cells))


def _sweep(spec: SearchSpec, run: Run) -> Reached:
    if lean.suits_field(spec, run):
        return lean.sweep(spec, run)
    for attempt in attempts(spec.question):
        run.release()
        search = Search(spec._replace(rules=attempt), run)
        search.advance()
        reached, (shift, mask) = search.reached(), rules.wall_counter(search.memory)
        if reached.memories is None or attempt is spec.rules:
            break
        if (reached.memories >> shift & mask).max(initial=0) <= min(spec.rules.max_breaks, mask - 1):
            break
    return reached


ASTAR = Solver(
    "astar",
    "A* over a cell and whatever else the rules make a route remember.",
    _SUPPORTS,
    partial(_find, is_guided=True),
)
DIJKSTRA = Solver(
    "dijkstra",
    "The same search as astar with no heuristic, so it spreads evenly from the start.",
    _SUPPORTS,
    partial(_find, is_guided=False),
    sweep=Sweep((*_SUPPORTS, "directions"), _sweep),
)
