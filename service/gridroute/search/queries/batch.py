"""Problems that differ only in their start, or only in their goal, answered by one search."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import fields

from gridroute.model.budget import Budget
from gridroute.model.cells import OPEN
from gridroute.model.questions import Problem
from gridroute.model.result import Result
from gridroute.model.route import BYTES_PER_TICK
from gridroute.search.choosing import rules_in_use
from gridroute.search.core.search import Search
from gridroute.search.describing import describe
from gridroute.search.pricing import Route
from gridroute.search.rules import remembered
from gridroute.search.run import Run
from gridroute.search.solvers.astar import DIJKSTRA
from gridroute.search.spec import SearchSpec

# A group has this many problems at least. The first few are solved alone, to see how much that takes.
LEAST_GROUP, TRIED_ALONE = 16, 4
# A shared search takes about this many times as long for each state as an accelerator.
SLOWNESS = 4
# Below this many states, the search is the smaller part of a query's work.
LEAST_STATES_EACH = 500
_FOR_THE_REPLY = ("snapped", "start_yaw", "goal_yaw")  # fields of a problem that no search reads


def can_share(problem: Problem) -> bool:
    """Whether a search that also answers other problems could answer this one."""
    if problem.algorithm != "auto" or len(problem.goals) > 1 or "explored" in problem.include:
        return False
    return not (problem.via or problem.via_order != "given" or problem.starts or remembered(problem.in_use))


def groups(problems: Mapping[int, Problem]) -> list[list[int]]:
    """The positions of problems that one search could answer together."""
    grouped: list[list[int]] = []
    left = {position: problem for position, problem in problems.items() if can_share(problem)}
    for differing in ("start", "goals"):
        names = [
            each.name
            for each in fields(Problem)
            if each.init and each.name not in (differing, *_FOR_THE_REPLY)
        ]
        alike = defaultdict(list)
        for position, problem in left.items():
            alike[tuple(map(vars(problem).get, names))].append(position)
        for group in alike.values():
            if len(group) >= LEAST_GROUP:
                grouped.append(group)
                for position in group:
                    del left[position]
    return grouped


def solve_together(
    problems: Sequence[Problem], states_each: float, budget: Budget
) -> Iterator[tuple[int, Result]]:
    """The results of those in a group that have a route, with their positions. The rest must be solved alone.

    `states_each` is about what a search of its own would take. One search gives up past what all would.
    """
    first = problems[0]
    with (
        first.prepared() as grid,
        Run(grid, budget, first.shortcuts(grid)) as run,
    ):
        is_backward = any(problem.start != first.start for problem in problems)
        spec = SearchSpec.of(first, grid).reversed() if is_backward else SearchSpec.of(first, grid)
        ends = [grid.index(problem.start if is_backward else problem.goals[0]) for problem in problems]
        goals = sorted({cell for cell in ends if grid.kinds[cell] == OPEN})
        if grid.kinds[spec.seeds[0]] != OPEN or DIJKSTRA.objection(
            rules_in_use(first, grid), first.rules, grid
        ):
            return
        search = Search(spec._replace(goals=goals, wants_all=True), run)
        if not (goals and search.advance(states_each * len(problems) / SLOWNESS)):
            return
        place_of, explored = {cell: place for place, cell in enumerate(goals)}, run.expanded
        for number, (problem, end) in enumerate(zip(problems, ends, strict=True)):
            budget.check()
            with run.scope():
                cells = search.route_to(place_of[end]) if end in place_of else None
                if cells is not None:
                    run.charge(BYTES_PER_TICK * len(cells))
                    result = describe(problem, run, DIJKSTRA, Route(problem, grid, cells))
                    result.explored_states = (explored + number) // len(problems)  # each reports its share
                    yield number, result
