"""A fleet: what is asked of it, and the plan that answers."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from gridroute.model.areas import check_on_board
from gridroute.model.budget import checkpoint
from gridroute.model.cells import FREE, Array, Point
from gridroute.model.declaring import Trait, declarations, not_a_rule
from gridroute.model.errors import GridrouteError
from gridroute.model.grid import Grid
from gridroute.model.legality import Violation
from gridroute.model.questions import Problem, Question
from gridroute.model.route import Cost, IllegalRouteError, Route, total
from gridroute.model.rules import Rules
from gridroute.model.traffic import Traffic

FLEET_RULES = [name for name, each in declarations(Rules).items() if Trait.FOR_FLEETS in each.traits]
DEFAULT_IMPROVE_MS = 1000
POINTS_PER_CHECK = 1 << 17


class Agent(NamedTuple):
    start: Point
    goal: Point
    start_heading: int = FREE


def check_fleet_rules(names: Sequence[str]) -> None:
    for name in names:
        if name not in FLEET_RULES:
            detail = f"A fleet does not support {name}. Its rules are {', '.join(FLEET_RULES)}."
            raise GridrouteError.at(f"/rules/{name}", "unsupported", detail)


@dataclass(frozen=True, kw_only=True)
class FleetQuestion(Question):
    """Paths for all the agents at once, on which no two collide."""

    agents: tuple[Agent, ...]
    improve_ms: int = not_a_rule(DEFAULT_IMPROVE_MS)

    def __post_init__(self) -> None:
        super().__post_init__()
        self.require(Trait.FOR_FLEETS, "A fleet", "/rules")
        if not self.agents:
            raise GridrouteError.at("/agents", "invalid-request", "Give at least one agent.")
        for end in ("start", "goal"):
            self._check_ends(end)
        for number, agent in enumerate(self.agents):
            if agent.start_heading != FREE and not self.rules.turn_cost:
                detail = "start_heading needs a turn_cost above 0: without one, a heading changes nothing."
                raise GridrouteError.at(f"/agents/{number}/start_heading", "unsupported", detail)

    def _check_ends(self, end: str) -> None:
        points: list[Point] = [getattr(agent, end) for agent in self.agents]
        check_on_board(self.board, points, f"/agents/{{}}/{end}")
        first_at: dict[Point, int] = {}
        for number, point in enumerate(points):
            if (first := first_at.setdefault(point, number)) != number:
                detail = f"Agents {first} and {number} have one {end}, {list(point)}. A cell holds one agent."
                raise GridrouteError.at(f"/agents/{number}/{end}", "invalid-request", detail)


@dataclass
class Plan:
    """The fields of a `/v1/fleet` reply. Each path is an n x 2 array."""

    status: str
    algorithm: str
    explored_states: int
    paths: list[Array] = field(default_factory=list)
    cost: Cost | None = None
    makespan: int | None = None
    lower_bound: Cost | None = None
    optimal: bool = False
    blocked_agents: list[int] | None = None


def first_collision(paths: Sequence[Array]) -> Violation | None:
    """Each path is its agent's cell at each tick, and the agent then stays on its last."""
    lengths, cells = np.array([len(path) for path in paths]), np.concatenate(paths).astype(np.int64)
    firsts, at_a_time = lengths.cumsum() - lengths, 1 + POINTS_PER_CHECK // len(paths)
    for begin in range(0, int(lengths.max()), at_a_time):
        checkpoint()
        ticks = np.arange(begin, min(begin + at_a_time, lengths.max()))[:, np.newaxis]
        now, before = (cells[firsts + tick.clip(0, lengths - 1)] for tick in (ticks, ticks - 1))
        # Two that swap have the same pair of cells, and so do two that meet while neither moves.
        pairs = np.minimum(now, before) << 32 | np.maximum(now, before)
        for places, what in ((now, "are on one cell"), (pairs, "swap cells")):
            is_twice = np.diff(np.sort(places), axis=1) == 0
            if is_twice.any():
                tick = begin + int(is_twice.any(axis=1).argmax())
                return Violation(tick, f"Two agents {what} at tick {tick}.")
    return None


def cost_of_plan(question: FleetQuestion, grid: Grid, paths: Sequence[Array]) -> Cost:
    """Raises IllegalRouteError unless each path keeps the rules, and no two collide."""
    if violation := first_collision(paths):
        raise IllegalRouteError(violation)
    costs, nobody = [], Traffic((), grid)
    for (start, goal, heading), path in zip(question.agents, paths, strict=True):
        checkpoint()
        alone = Problem(
            board=question.board,
            rules=question.rules,
            start=start,
            goals=(goal,),
            start_heading=heading,
            avoid=nobody,
        )
        costs.append(Route(alone, grid, path.astype(np.int64)).cost())
    return total(costs)
