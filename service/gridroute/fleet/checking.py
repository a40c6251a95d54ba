"""Checking and pricing a plan, by code that the planners do not use."""

from collections.abc import Sequence

import numpy as np

from gridroute.model.budget import checkpoint
from gridroute.model.cells import Array
from gridroute.model.closures import NEVER, Closures
from gridroute.model.fleet import Agent, FleetQuestion, Visits
from gridroute.model.grid import Grid
from gridroute.model.legality import Violation
from gridroute.model.questions import Problem
from gridroute.model.route import Cost, IllegalRouteError, total
from gridroute.model.traffic import Traffic
from gridroute.search.pricing import Route


def _check_times(agent: Agent, path: Array, closures: Closures | None) -> None:
    if np.count_nonzero(path[: agent.hold + 1] == path[0]) <= agent.hold:
        raise IllegalRouteError(Violation(0, f"The path does not hold its start for {agent.hold} ticks."))
    if closures and agent.stays and (tick := closures.first_closed(path[-1], len(path))) < NEVER:
        raise IllegalRouteError(Violation(tick, f"The agent stays on a goal that is closed at tick {tick}."))


def cost_of_plan(question: FleetQuestion, grid: Grid, paths: Sequence[Array]) -> Cost:
    """Raises IllegalRouteError unless each path keeps the rules, and no two collide."""
    if violation := Visits(paths, [agent.stays for agent in question.agents]).collision(question.may_rotate):
        raise IllegalRouteError(violation)
    costs, nobody = [], None if question.closures else Traffic((), grid)  # either lets a route wait
    for agent, path in zip(question.agents, paths, strict=True):
        checkpoint()
        _check_times(agent, path, question.closures)
        alone = Problem(
            board=question.board,
            rules=question.rules,
            start=agent.start,
            goals=(agent.goal,),
            start_heading=agent.start_heading,
            avoid=nobody,
            closures=question.closures,
        )
        costs.append(Route(alone, grid, path.astype(np.int64)).cost())
    return total(costs)
