"""What a solver declares. It is given only requests whose every rule it has opted in to."""

from collections.abc import Callable
from functools import lru_cache
from typing import NamedTuple

from gridroute.model.cells import Array
from gridroute.model.grid import Grid
from gridroute.model.questions import Problem
from gridroute.model.rules import Rules
from gridroute.search.run import Run
from gridroute.search.spec import Reached, SearchSpec

# Every solver but a textbook one takes these. The grid is fitted to the agent before the search.
BASICS = ("start_cost", "step_cost", "agent_size", "agent_radius", "clearance")


class Found(NamedTuple):
    cells: Array  # one for each tick
    claimed_cost: float | None = None  # an inexact solver's own figure


class Condition(NamedTuple):
    """A limit on the values of rules. `wording` completes "It needs ..."."""

    wording: str
    is_met: Callable[[Rules, Grid], bool]


class Sweep(NamedTuple):
    """A way to find the costs, without start_cost, from a search's seeds to many cells."""

    supports: tuple[str, ...]
    run: Callable[[SearchSpec, Run], Reached]


@lru_cache(maxsize=1024)
def _unsupported(in_use: frozenset[str], supports: tuple[str, ...]) -> str | None:
    names = sorted(in_use.difference(supports))
    return f"does not support {', '.join(names)}" if names else None


class Solver(NamedTuple):
    name: str
    description: str
    supports: tuple[str, ...]  # see `rules_in_use` in choosing.py
    # The start is open, and each goal can be entered. Gives None if there is no route.
    find: Callable[[Problem, Run], Found | None]
    conditions: tuple[Condition, ...] = ()
    sweep: Sweep | None = None
    exact: bool = True
    # A textbook method runs as published: `auto` never picks it, and no short cut is taken for it.
    textbook: bool = False

    @property
    def handles(self) -> str:
        needs = "".join(f" It needs {condition.wording}." for condition in self.conditions)
        return f"Requests that use no more than: {', '.join(self.supports)}.{needs}"

    def objection(self, in_use: frozenset[str], rules: Rules, grid: Grid) -> str | None:
        """Why it cannot take a request, if it cannot."""
        if unsupported := _unsupported(in_use, self.supports):
            return unsupported
        for condition in self.conditions:
            if not condition.is_met(rules, grid):
                return f"needs {condition.wording}"
        return None
