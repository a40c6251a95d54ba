"""One problem, put to several solvers."""

from collections.abc import Sequence
from dataclasses import replace
from time import perf_counter
from typing import NamedTuple

from gridroute.model.budget import Budget
from gridroute.model.errors import GridrouteError
from gridroute.model.questions import Problem
from gridroute.model.result import Result
from gridroute.search.choosing import able_solvers, rules_in_use
from gridroute.search.queries.route import check_start_is_free, solve_on


class Entry(NamedTuple):
    algorithm: str
    answer: Result | GridrouteError
    elapsed_ms: float


def compare(problem: Problem, algorithms: Sequence[str] | None, budget: Budget) -> list[Entry]:
    """By default, every solver that handles the problem. One that is named but cannot gives its refusal."""
    with problem.prepared() as grid:
        check_start_is_free(problem, grid)
        able = able_solvers(rules_in_use(problem, grid), problem.rules, grid)
        names = list(dict.fromkeys(algorithms or (solver.name for solver in able)))
        entries = []
        for name, share in zip(names, budget.shares(len(names)), strict=True):
            began = perf_counter()
            answer: Result | GridrouteError
            try:
                with share.applied():
                    answer = solve_on(replace(problem, algorithm=name), grid, share)
            except GridrouteError as error:
                answer = error.with_traceback(None)  # its frames hold the search's memory
            entries.append(Entry(name, answer, round(1000 * (perf_counter() - began), 3)))
        return entries
