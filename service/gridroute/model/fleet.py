"""A fleet: what is asked of it, and the plan that answers."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from gridroute.model.areas import check_on_board
from gridroute.model.budget import checkpoint, reserve
from gridroute.model.cells import FREE, Array, Point
from gridroute.model.closures import NEVER
from gridroute.model.declaring import Trait, declarations, not_a_rule
from gridroute.model.errors import GridrouteError
from gridroute.model.legality import Violation
from gridroute.model.questions import Question
from gridroute.model.route import Cost
from gridroute.model.rules import Rules

FLEET_RULES = [name for name, each in declarations(Rules).items() if Trait.FOR_FLEETS in each.traits]
DEFAULT_IMPROVE_MS, LONGEST_HOLD = 1000, 100_000
HELD_PER_ORDER_ENTRY = 360

Order = list[list[dict[str, Any]]]  # as in the reply


class Agent(NamedTuple):
    start: Point
    goal: Point
    start_heading: int = FREE
    hold: int = 0
    stays: bool = True
    previous: tuple[Point, ...] = ()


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
    include: frozenset[str] = not_a_rule(frozenset())

    def __post_init__(self) -> None:
        super().__post_init__()
        self.require(Trait.FOR_FLEETS, "A fleet", "/rules")
        if not self.agents:
            raise GridrouteError.at("/agents", "invalid-request", "Give at least one agent.")
        for end in ("start", "goal"):
            self._check_ends(end)
        for number, agent in enumerate(self.agents):
            check_on_board(self.board, agent.previous, f"/agents/{number}/previous/{{}}")
            if agent.start_heading != FREE and not self.rules.turn_cost:
                detail = "start_heading needs a turn_cost above 0: without one, a heading changes nothing."
                raise GridrouteError.at(f"/agents/{number}/start_heading", "unsupported", detail)

    @property
    def may_rotate(self) -> bool:
        """Whether a ring of agents may all move at once. Under an order, each would wait for the next."""
        return "order" not in self.include

    def _check_ends(self, end: str) -> None:
        points: list[Point] = [getattr(agent, end) for agent in self.agents]
        check_on_board(self.board, points, f"/agents/{{}}/{end}")
        first_at: dict[Point, int] = {}
        for number, point in enumerate(points):
            first = first_at.setdefault(point, number)
            if first != number and (end == "start" or self.agents[first].stays or self.agents[number].stays):
                why = (
                    "A cell holds one agent" if end == "start" else "They can share it only if neither stays"
                )
                detail = f"Agents {first} and {number} have one {end}, {list(point)}. {why}."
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
    order: Order | None = None


class Visits:
    """Each stay of an agent on a cell. This is the check of a plan, and shares nothing with the planners.

    The arrays are by visit, agent after agent. `earlier` and `later` pair each with the next on its cell.
    """

    def __init__(self, paths: Sequence[Array], stays: Sequence[bool] | Array) -> None:
        lengths, cells = np.array([len(path) for path in paths]), np.concatenate(paths).astype(np.int64)
        firsts, is_arrival = lengths.cumsum() - lengths, np.diff(cells, prepend=-1) != 0
        is_arrival[firsts] = True
        points = np.flatnonzero(is_arrival)
        self._count, self.agents = len(paths), firsts.searchsorted(points, "right") - 1
        self.arrivals = points - firsts[self.agents]
        self.is_last = np.diff(self.agents, append=len(paths)) > 0
        # The index of the agent's first point on another cell
        self.departures = np.roll(self.arrivals, -1)
        self.departures[self.is_last] = np.where(stays, NEVER, lengths)
        checkpoint()
        by_cell = (cells[points] << 32 | self.arrivals).argsort()
        checkpoint()
        is_same_cell = np.diff(cells[points[by_cell]]) == 0
        self.earlier, self.later = by_cell[:-1][is_same_cell], by_cell[1:][is_same_cell]

    def _at_first(self, visits: Array, what: str) -> Violation:
        tick = int(self.arrivals[visits].min())
        return Violation(tick, f"{what} at tick {tick}.")

    def collision(self, may_rotate: bool) -> Violation | None:
        gaps = self.arrivals[self.later] - self.departures[self.earlier]
        if (gaps < 0).any():
            return self._at_first(self.later[gaps < 0], "Two agents are on one cell")
        # An agent that enters a cell as another moves off it follows that move, which begins the next visit.
        is_close = (gaps == 0) & ~self.is_last[self.earlier]
        moves, nobody = self.later[is_close], len(self.agents)
        ahead = np.full(nobody + 1, nobody)
        ahead[moves] = self.earlier[is_close] + 1
        if (is_swap := ahead[ahead[moves]] == moves).any():
            return self._at_first(moves[is_swap], "Two agents swap cells")
        if may_rotate:
            return None
        for _ in range(self._count.bit_length()):  # each round looks twice as far along the line
            checkpoint()
            ahead[moves] = ahead[ahead[moves]]
            moves = moves[ahead[moves] != nobody]
        return self._at_first(moves, "A ring of agents rotates") if len(moves) else None

    def order(self) -> Order:
        """An action dependency graph (Hönig et al., 2019). A visit waits only for the one just before it."""
        before = np.full(len(self.agents), -1)
        before[self.later] = self.earlier
        waiting = np.flatnonzero((before >= 0) & (self.agents[before] != self.agents))
        reserve(HELD_PER_ORDER_ENTRY * len(waiting))
        others = before[waiting]
        entries = np.column_stack([self.arrivals[waiting], self.agents[others], self.departures[others]])
        order: Order = []
        for own in np.split(entries, self.agents[waiting].searchsorted(np.arange(1, self._count))):
            checkpoint()
            order.append([{"index": index, "after": [other, then]} for index, other, then in own.tolist()])
        return order
