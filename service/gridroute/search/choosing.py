"""The one place that picks a solver."""

from collections.abc import Iterator

from gridroute.model.areas import Region
from gridroute.model.errors import GridrouteError
from gridroute.model.grid import Grid
from gridroute.model.questions import Problem, Question
from gridroute.model.rules import Rules
from gridroute.search.solvers import SOLVERS
from gridroute.search.solvers.solver import Solver, Sweep


def rules_in_use(question: Question, grid: Grid) -> frozenset[str]:
    """With what else a solver must have declared: the grid's layers, and goals that are several or many."""
    goals = question.ends[1]
    more = {
        "weights": grid.weights is not None,
        "exits": grid.exits is not None,
        "distortion": question.pays_true_lengths,
        "goals": len(goals) > 1,
        "areas": type(goals) is Region,
    }
    return question.in_use.union([name for name, is_there in more.items() if is_there])


def able_solvers(in_use: frozenset[str], rules: Rules, grid: Grid) -> Iterator[Solver]:
    """The quickest first."""
    return (solver for solver in SOLVERS.values() if not solver.objection(in_use, rules, grid))


def first_able(in_use: frozenset[str], rules: Rules, grid: Grid) -> Solver:
    for solver in SOLVERS.values():
        if not (solver.textbook or solver.objection(in_use, rules, grid)):
            return solver
    raise _no_solver(in_use)


def first_to_sweep(in_use: frozenset[str]) -> tuple[str, Sweep]:
    for solver in SOLVERS.values():
        if solver.sweep and in_use.issubset(solver.sweep.supports):
            return solver.name, solver.sweep
    raise _no_solver(in_use)


def _no_solver(in_use: frozenset[str]) -> GridrouteError:
    return GridrouteError("unsupported", f"No solver supports all of: {', '.join(sorted(in_use))}.")


def choose(problem: Problem, grid: Grid) -> Solver:
    """The solver that the problem names, or else the quickest that handles it."""
    in_use = rules_in_use(problem, grid)
    if problem.algorithm == "auto":
        # If the goal is out of reach, a solver is chosen again for the nearest cells.
        return first_able(in_use - {"nearest"}, problem.rules, grid)
    solver = SOLVERS[problem.algorithm]
    if objection := solver.objection(in_use, problem.rules, grid):
        able = ", ".join(other.name for other in able_solvers(in_use, problem.rules, grid))
        detail = f"{solver.name} {objection}. These handle this request: auto, {able}."
        raise GridrouteError.at("/algorithm", "unsupported", detail)
    return solver
