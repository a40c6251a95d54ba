"""What can be asked of a board. A question checks itself, so one that exists is ready to answer."""

import math
from collections.abc import Iterable
from contextlib import AbstractContextManager
from dataclasses import MISSING, dataclass, field, fields, replace
from functools import cache
from typing import Any

from gridroute.model.board import Board
from gridroute.model.cells import FREE, Point
from gridroute.model.edits import Edit, Rect
from gridroute.model.errors import GridrouteError, did_you_mean, quoted
from gridroute.model.footprint import footprint_of
from gridroute.model.grid import Grid
from gridroute.model.links import Links
from gridroute.model.placement import HOW_TO_PLACE
from gridroute.model.result import Result
from gridroute.model.rules import Rules
from gridroute.model.snapping import Move
from gridroute.model.traffic import Traffic

FIELD_FORMATS = ("dense", "sparse", "npy")
PATH_FORMATS = ("cells", "corners", "none")
EXTRAS = ("actions", "explored", "breakdown", "legs", "poses", "smooth")
VIA_ORDERS = ("given", "best")
MOST_ORDERED = 15  # waypoints; the work doubles with each one more
_NO_LINKS = Links()


def _not_a_rule(default: object) -> Any:
    """A field that no solver need declare, since it is dealt with before the search or after it."""
    return field(default=default, metadata={"is_rule": False})


@cache
def _rule_defaults(question: Any) -> tuple[tuple[str, object], ...]:
    optional = (each for each in fields(question) if each.default is not MISSING)
    return tuple((each.name, each.default) for each in optional if each.metadata.get("is_rule", True))


def check_on_board(board: Board, points: Iterable[Point], pointer: str) -> None:
    """`pointer` may hold `{}`, for the position of the point at fault."""
    rows, cols = board.rows, board.cols
    for position, (row, col) in enumerate(points):
        if not (0 <= row < rows and 0 <= col < cols):
            shown = [row, col] if max(abs(row), abs(col)) < 10**20 else "The point"
            detail = f"{shown} is off the board, whose cells run from [0, 0] to {[rows - 1, cols - 1]}."
            if 0 <= col < rows and 0 <= row < cols:
                detail += f" A point is [row, col]: swapping the two gives {[col, row]}, which fits."
            raise GridrouteError.at(pointer.format(position), "out-of-bounds", detail)


def check_edits(board: Board, edits: Iterable[Edit]) -> None:
    position = 0  # in the request's `edits`, which does not hold those of terrain
    for where, _ in edits:
        if isinstance(where, str):
            _check_terrain(board, where)
            continue
        if isinstance(where, Rect):
            check_on_board(board, where, f"/edits/{position}/rect/{{}}")
        elif not (0 <= where[0] < board.rows and 0 <= where[1] < board.cols):
            check_on_board(board, [where], f"/edits/{position}/cell")
        position += 1


def _check_terrain(board: Board, name: str) -> None:
    names = board.terrain.counts if board.terrain else {}
    if name not in names:
        has = f"It has: {', '.join(map(repr, names))}." if names else "It has none: name them in its legend."
        detail = f"No cell of the board has the terrain {quoted(name)}.{did_you_mean(name, names)} {has}"
        pointer = "/terrain/" + name.replace("~", "~0").replace("/", "~1")
        raise GridrouteError.at(pointer, "invalid-request", detail)


@dataclass(frozen=True, kw_only=True)
class Question:
    """What all questions share."""

    board: Board
    rules: Rules
    edits: tuple[Edit, ...] = _not_a_rule(())
    links: Links = _NO_LINKS
    start_heading: int = FREE
    snapped: tuple[Move, ...] | None = _not_a_rule(None)  # for the reply: the points here have been moved

    def __post_init__(self) -> None:
        self._check_heading("start_heading")
        if self.links:
            self._check_links()
        if self.edits:
            check_edits(self.board, self.edits)

    def prepared(self) -> AbstractContextManager[Grid]:
        """The board after the edits, as the agent meets it. Valid until the block ends."""
        return self.board.prepared(self.edits, footprint_of(self.rules, self.board.cell_side))

    def _check_heading(self, name: str) -> None:
        heading, rules = getattr(self, name), self.rules
        if heading == FREE:
            return
        if not rules.heeds_headings:
            detail = (
                f"{name} needs a turn_cost above 0, a max_turn_angle under 180, or strict_headings: "
                "without one, a heading changes nothing."
            )
            raise GridrouteError.at(f"/{name}", "unsupported", detail)
        if rules.strict_headings and heading % 2 and rules.diagonals == "never":
            detail = f"With strict_headings, a move must have the {name}. A diagonal one needs diagonals."
            raise GridrouteError.at(f"/{name}", "invalid-request", detail)

    def _check_links(self) -> None:
        least, last_row, last_col = self.links.extent
        if least < 0 or last_row >= self.board.rows or last_col >= self.board.cols:
            for position, link in enumerate(self.links):
                check_on_board(self.board, [link.source], f"/links/{position}/from")
                check_on_board(self.board, [link.target], f"/links/{position}/to")
        too_near = self.links.gaps[self.rules.diagonals != "never"] <= 1
        if too_near.any():
            detail = (
                "A link's ends must not be one cell, or neighbours: a path could not tell it from a move."
            )
            raise GridrouteError.at(f"/links/{too_near.argmax()}", "invalid-request", detail)

    def rules_in_use(self) -> frozenset[str]:
        """The names of all that a solver must have declared. A new field is among them once it is set."""
        kind: type = type(self)
        used = [name for name, default in _rule_defaults(kind) if getattr(self, name) != default]
        return self.rules.in_use.union(used)


@dataclass(frozen=True, kw_only=True)
class Problem(Question):
    """The cheapest route from a start to any of the goals."""

    start: Point
    goals: tuple[Point, ...]
    via: tuple[Point, ...] = ()
    via_order: str = _not_a_rule("given")  # the best order is found first, and then searched as if given
    goal_heading: int = FREE
    avoid: Traffic | None = None
    nearest: bool = False  # whether to end near a goal that cannot be reached
    algorithm: str = _not_a_rule("auto")
    path_format: str = _not_a_rule("cells")
    include: frozenset[str] = _not_a_rule(frozenset())
    # For poses. Where the rules heed them, they are in the headings too.
    start_yaw: float | None = _not_a_rule(None)
    goal_yaw: float | None = _not_a_rule(None)
    snap: float = _not_a_rule(0.0)  # how far `moved_goal` may go, should no route end where it is now

    def __post_init__(self) -> None:
        self._check_heading("goal_heading")
        super().__post_init__()
        check_on_board(self.board, [self.start], "/start")
        if not self.goals:
            raise GridrouteError.at("/goals", "invalid-request", "Give at least one goal.")
        check_on_board(self.board, self.goals, "/goal" if len(self.goals) == 1 else "/goals/{}")
        if self.via:
            self._check_waypoints()
        if self.include:
            self._check_extras()
        if self.avoid is not None:
            self._check_traffic(self.avoid)

    def _check_traffic(self, traffic: Traffic) -> None:
        rules = self.rules
        for is_given, what in (
            (rules.max_breaks, "max_breaks"),
            (rules.diagonals != "never", "diagonals"),
            (rules.has_body, "an agent_size above 1 or an agent_radius"),
            (self.nearest, "if_unreachable nearest"),
            (self.via_order == "best", "via_order best"),
            ("smooth" in self.include, "smooth"),
        ):
            if is_given:
                raise GridrouteError.at("/avoid", "unsupported", f"avoid does not combine with {what}.")
        if len(traffic.points) < traffic.count:
            mover, _ = traffic.position(len(traffic.points))
            check_on_board(self.board, traffic.movers[mover].path, f"/avoid/{mover}/path/{{}}")
        if len(leaps := traffic.leaps):
            links = self.links.whole_table(self.board.grid, rules.step_cost)
            for entry in leaps[links.find(traffic.came_from[leaps], traffic.cells[leaps]) < 0][:1]:
                detail = (
                    f"{traffic.points[entry].tolist()} is not next to the point before it, and no link leads "
                    "there. A path to avoid has a point for every tick, as with path_format cells."
                )
                pointer = "/avoid/{}/path/{}".format(*traffic.position(entry))
                raise GridrouteError.at(pointer, "invalid-request", detail)

    def _check_extras(self) -> None:
        if "poses" in self.include and self.board.placement is None:
            detail = f"Poses are in metres, so they need a board with a placement. {HOW_TO_PLACE}"
            raise GridrouteError.at("/include", "invalid-request", detail)
        if self.board.placement and self.include & {"poses", "smooth"}:
            self.board.placement.check()  # a stored board may be older than the bounds
        if "smooth" in self.include and (self.rules.limits_steering or self.rules.max_breaks):
            detail = (
                "smooth does not combine with min_straight, max_straight, max_turn_angle, strict_headings "
                "or max_breaks: a line at any angle would not keep them."
            )
            raise GridrouteError.at("/include", "unsupported", detail)

    def _check_waypoints(self) -> None:
        check_on_board(self.board, self.via, "/via/{}")
        if self.via_order == "best" and len(self.via) > MOST_ORDERED:
            detail = (
                f"via_order best is exact for up to {MOST_ORDERED} waypoints, not {len(self.via):,}. "
                "For more, give a matrix of their costs to a vehicle-routing solver."
            )
            raise GridrouteError.at("/via", "too-large", detail)
        if self.via_order == "best" and (self.rules.max_breaks or self.rules.limits_runs):
            detail = "via_order best does not combine with max_breaks, min_straight or max_straight."
            raise GridrouteError.at("/via_order", "unsupported", detail)
        if self.nearest:
            detail = "via does not combine with if_unreachable nearest. It works with report."
            raise GridrouteError.at("/via", "unsupported", detail)

    def rules_in_use(self) -> frozenset[str]:
        used = super().rules_in_use()
        return used | {"goals"} if len(self.goals) > 1 else used

    @property
    def moved_goal(self) -> Point | None:
        """Where a lone `goal` was asked for, if it has been snapped."""
        return next((was for pointer, was, _ in self.snapped or () if pointer == "/goal"), None)

    def snapped_to(self, goal: Point) -> "Problem":
        """With `moved_goal` snapped to this cell instead."""
        moves = tuple((at, was, goal if at == "/goal" else now) for at, was, now in self.snapped or ())
        return replace(self, goals=(goal,), snapped=moves)

    def as_solved(self, result: Result) -> "Problem":
        """With a snapped goal where the search has settled it."""
        if self.moved_goal is None or result.status != "solved" or result.end is None:
            return self
        return self.snapped_to((result.end[0], result.end[1]))

    @property
    def may_wait(self) -> bool:
        return self.rules.cycle is not None or self.avoid is not None

    @property
    def to_goal(self) -> tuple[int, int]:
        """Rows down and columns right, from the start to the first goal."""
        (row, col), (goal_row, goal_col) = self.start, self.goals[0]
        return goal_row - row, goal_col - col


@dataclass(frozen=True, kw_only=True)
class MatrixQuestion(Question):
    """The cost from each source to each target."""

    sources: tuple[Point, ...]
    targets: tuple[Point, ...]

    def __post_init__(self) -> None:
        check_on_board(self.board, self.sources, "/sources/{}")
        check_on_board(self.board, self.targets, "/targets/{}")
        super().__post_init__()


@dataclass(frozen=True, kw_only=True)
class FieldQuestion(Question):
    """The cost from a start to every cell, or else from every cell to any of the goals."""

    start: Point | None
    goals: tuple[Point, ...] = ()
    goal_heading: int = FREE
    directions: bool = False
    format: str = _not_a_rule("dense")
    max_cost: float = _not_a_rule(math.inf)

    def __post_init__(self) -> None:
        self._check_heading("goal_heading")
        super().__post_init__()
        if (self.start is None) != bool(self.goals):
            raise GridrouteError.at("/start", "invalid-request", "A field has a start or goals, not both.")
        if self.start is not None and self.goal_heading != FREE:
            raise GridrouteError.at("/goal_heading", "invalid-request", "goal_heading needs a goal or goals.")
        check_on_board(self.board, [self.start] if self.start else [], "/start")
        check_on_board(self.board, self.goals, "/goal" if len(self.goals) == 1 else "/goals/{}")
        if self.directions and self.format == "npy":
            detail = "An npy file holds the costs alone. For directions, use the format dense or sparse."
            raise GridrouteError.at("/include", "unsupported", detail)
        if self.directions and (self.rules.turn_cost or self.rules.limits_steering or self.rules.max_breaks):
            detail = (
                "directions do not combine with turn costs, limits on steering, or breaks: the best step "
                "from a cell then depends on how it was reached, so following them would not be cheapest."
            )
            raise GridrouteError.at("/include", "unsupported", detail)
