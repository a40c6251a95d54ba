"""What can be asked of a board. A question checks itself, so one that exists is ready to answer."""

import math
from collections.abc import Iterable
from contextlib import AbstractContextManager
from dataclasses import dataclass, field, fields, replace
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from gridroute.model import traffic
from gridroute.model.areas import Area, Region, are_among, check_on_board, check_terrain
from gridroute.model.board import Board
from gridroute.model.cells import FREE, OPEN, Array, Point
from gridroute.model.closures import Closures, closed_cells
from gridroute.model.declaring import (
    PLAIN,
    Trait,
    changed_in,
    check_exclusions,
    declarations,
    not_a_rule,
    rule,
)
from gridroute.model.distortion import needs_squares
from gridroute.model.edits import Edit, Rect
from gridroute.model.errors import GridrouteError
from gridroute.model.footprint import footprint_of
from gridroute.model.grid import Grid
from gridroute.model.locks import Locks, locked_doors, missing_key
from gridroute.model.placement import HOW_TO_PLACE
from gridroute.model.result import Result
from gridroute.model.rules import Rules
from gridroute.model.shortcuts import NO_SHORTCUTS, Links, Shortcuts
from gridroute.model.snapping import Move
from gridroute.model.traffic import Traffic

FIELD_FILES = {"npy": "application/octet-stream", "geotiff": "image/tiff"}  # with their media types
FIELD_FORMATS = ("dense", "sparse", *FIELD_FILES)
FIELD_EXTRAS = ("directions", "nearest")
PATH_FORMATS = ("cells", "corners", "none")
EXTRAS = ("actions", "explored", "breakdown", "legs", "poses", "smooth", "geojson")
VIA_ORDERS = ("given", "best")
MAX_ORDERED = 15  # waypoints; the work doubles with each one more
_BODIES = ("agent_size", "agent_radius")


class Checks(NamedTuple):
    """What follows from the declarations of the rules in use."""

    on_the_way: tuple[Any, ...]
    at_the_end: tuple[Any, ...]
    lacking: dict[Trait, list[str]]  # the rules that do not have each


@lru_cache(maxsize=1024)
def _checks_of(question: Any, rules: Any, in_use: frozenset[str]) -> Checks:
    check_exclusions(declarations(question), in_use, "")
    used = {
        name: each
        for name, each in {**declarations(rules), **declarations(question)}.items()
        if name in in_use
    }
    return Checks(
        tuple(dict.fromkeys(each.check for each in used.values() if each.check)),
        tuple(dict.fromkeys(each.end_check for each in used.values() if each.end_check)),
        {trait: [name for name, each in used.items() if trait not in each.traits] for trait in Trait},
    )


def check_edits(board: Board, edits: Iterable[Edit]) -> None:
    position = 0  # in the request's `edits`, which does not hold those of terrain
    for where, _ in edits:
        if isinstance(where, str):
            check_terrain(board, where, "/terrain/" + where.replace("~", "~0").replace("/", "~1"))
            continue
        if isinstance(where, Rect):
            check_on_board(board, where, f"/edits/{position}/rect/{{}}")
        elif not (0 <= where[0] < board.rows and 0 <= where[1] < board.cols):
            check_on_board(board, [where], f"/edits/{position}/cell")
        position += 1


@dataclass(frozen=True, kw_only=True)
class Question:
    """What all questions share."""

    board: Board
    rules: Rules
    edits: tuple[Edit, ...] = not_a_rule(())
    links: Links = rule(Links(), check=None, traits=PLAIN)
    start_heading: int = rule(FREE, check=None, traits=PLAIN)
    avoid: Traffic | None = rule(
        None,
        check=traffic.collisions,
        end_check=traffic.early_end,
        excludes=(*_BODIES, "max_breaks", "diagonals", "jumps", "closures", "nearest"),
    )
    closures: Closures | None = rule(
        None, check=closed_cells, traits=Trait.FOR_FLEETS, excludes=(*_BODIES, "cycle")
    )
    locks: Locks | None = rule(None, check=locked_doors, end_check=missing_key, excludes=_BODIES)
    snapped: tuple[Move, ...] | None = not_a_rule(None)  # for the reply: the points here have been moved
    snap: float = not_a_rule(0.0)  # how far `moved_goal` may go, should no route end where it is now
    # The names of all that a solver must have declared. A new field is among them once it is set.
    in_use: frozenset[str] = field(init=False, compare=False)
    checks: Checks = field(init=False, compare=False)

    def __post_init__(self) -> None:
        self._check_heading("start_heading")
        object.__setattr__(self, "in_use", self.rules.in_use.union(changed_in(self)))
        kinds: tuple[type, type] = type(self), type(self.rules)
        object.__setattr__(self, "checks", _checks_of(*kinds, self.in_use))
        if self.links:
            self._check_links()
        if self.edits:
            check_edits(self.board, self.edits)
        if self.rules.slope and self.board.heights is None:
            detail = "`slope` needs `heights`. Give them, or read the board with `cell_values=heights`."
            raise GridrouteError.at("/rules/slope", "invalid-request", detail)
        for name in sorted(self.in_use & {"agent_radius", "clearance"}) if self.board.distortion else ():
            raise needs_squares(name, f"/rules/{name}")

    @property
    def pays_true_lengths(self) -> bool:
        """Whether the price of a move depends on the shape of the cells where it is made."""
        return self.board.distortion is not None and self.rules.distance == "ground"

    def has(self, trait: Trait) -> bool:
        """Whether every rule in use does."""
        return not self.checks.lacking[trait]

    def require(self, trait: Trait, what: str, pointer: str, why: str = "") -> None:
        """Refuse `what`, unless every rule in use has the trait that it relies on."""
        if names := self.checks.lacking[trait]:
            detail = f"{what} does not combine with {', '.join(names)}{why}."
            raise GridrouteError.at(pointer, "unsupported", detail, mentions=names)

    @property
    def ends(self) -> tuple[Area, Area]:
        """Where its routes may begin and end, if they all share that."""
        return (), ()

    @property
    def moved_goal(self) -> Point | None:
        """Where a lone `goal` was asked for, if it has been snapped."""
        return next((was for pointer, was, _ in self.snapped or () if pointer == "/goal"), None)

    @property
    def may_wait(self) -> bool:
        return bool(self.rules.cycle or self.avoid or self.closures)

    def shortcuts(self, grid: Grid) -> Shortcuts:
        if not (self.links or self.rules.jumps):
            return NO_SHORTCUTS
        return Shortcuts.of(self.links, self.rules.jumps, grid, self.rules.step_cost)

    def can_start(self, cells: Array, grid: Grid) -> Array:
        """For each cell, whether the agent can stand there at tick 0."""
        is_free: Array = grid.kinds[cells] == OPEN
        if self.closures is not None:
            is_free &= ~are_among(cells, self.closures.closed_at(0))
        if self.avoid is not None:
            is_free &= ~np.isin(cells, self.avoid.cells[self.avoid.ticks == 0])
        return is_free

    def check_heights(self, grid: Grid) -> None:
        """`grid` is the board, prepared."""
        if self.rules.slope and (heights := self.board.heights):
            for cell in heights.missing[self.rules.can_enter(grid.kinds[heights.missing])][:1]:
                detail = f"{list(grid.point(cell))} has no height. Give it one, or make it solid."
                raise GridrouteError.at("/heights", "invalid-request", detail)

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


@dataclass(frozen=True, kw_only=True)
class Problem(Question):
    """The cheapest route from a start to any of the goals."""

    start: Point  # with `starts`, the first of them
    goals: Area
    starts: Area = rule((), check=None, traits=PLAIN)
    via: tuple[Point, ...] = rule((), check=None, traits=PLAIN, excludes=("nearest",))
    via_order: str = not_a_rule("given")  # the best order is found first, and then searched as if given
    goal_heading: int = rule(FREE, check=None, traits=PLAIN)
    nearest: bool = rule(False, check=None, traits=PLAIN)  # whether to end near a goal that is out of reach
    algorithm: str = not_a_rule("auto")
    path_format: str = not_a_rule("cells")
    include: frozenset[str] = not_a_rule(frozenset())
    # For poses. Where the rules heed them, they are in the headings too.
    start_yaw: float | None = not_a_rule(None)
    goal_yaw: float | None = not_a_rule(None)

    def __post_init__(self) -> None:
        self._check_heading("goal_heading")
        super().__post_init__()
        check_on_board(self.board, self.ends[0], "/starts/{}" if self.starts else "/start")
        check_on_board(self.board, self.goals, "/goal" if len(self.goals) == 1 else "/goals/{}")
        check_on_board(self.board, self.via, "/via/{}")
        if self.via_order == "best":
            self._check_tour()
        if self.include:
            self._check_extras()
        if self.avoid is not None:
            self._check_traffic(self.avoid)

    def _check_traffic(self, others: Traffic) -> None:
        if len(others.points) < others.count:
            mover, _ = others.position(len(others.points))
            check_on_board(self.board, others.movers[mover].path, f"/avoid/{mover}/path/{{}}")
        if len(leaps := others.leaps):
            links = self.links.whole_table(self.board.grid, self.rules.step_cost)
            for entry in leaps[links.find(others.came_from[leaps], others.cells[leaps]) < 0][:1]:
                detail = (
                    f"{others.points[entry].tolist()} is not next to the point before it, and no link leads "
                    "there. A path to avoid has a point for every tick, as with path_format cells."
                )
                pointer = "/avoid/{}/path/{}".format(*others.position(entry))
                raise GridrouteError.at(pointer, "invalid-request", detail)

    def _check_extras(self) -> None:
        if "poses" in self.include and self.board.placement is None:
            detail = f"Poses are in metres, so they need a board with a placement. {HOW_TO_PLACE}"
            raise GridrouteError.at("/include", "invalid-request", detail)
        if "geojson" in self.include and not (self.board.crs and self.board.placement):
            detail = (
                "GeoJSON is in longitude and latitude, so it needs a board with a crs. Read a GeoTIFF, or an "
                "ASCII grid with its .prj file, and leave out `resolution` and `origin`."
            )
            raise GridrouteError.at("/include", "invalid-request", detail)
        if self.board.placement and self.include & {"poses", "smooth"}:
            self.board.placement.check()  # a stored board may be older than the bounds
        if "smooth" in self.include:
            self.require(
                Trait.SMOOTHABLE, "smooth", "/include", ": a line at any angle would not keep to that"
            )

    def _check_tour(self) -> None:
        if len(self.via) > MAX_ORDERED:
            detail = (
                f"via_order best is exact for up to {MAX_ORDERED} waypoints, not {len(self.via):,}. "
                "For more, give a matrix of their costs to a vehicle-routing solver."
            )
            raise GridrouteError.at("/via", "too-large", detail)
        if self.via:
            self.require(Trait.LEGS_INDEPENDENT, "via_order best", "/via_order")

    @property
    def ends(self) -> tuple[Area, Area]:
        return self.starts or (self.start,), self.goals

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
    """For every cell: the cost from a start, to a goal, or from one to the other by way of that cell."""

    start: Point | None
    starts: Area = rule((), check=None, traits=PLAIN)
    goals: Area = not_a_rule(())
    goal_heading: int = rule(FREE, check=None, traits=PLAIN)
    directions: bool = rule(False, check=None, traits=PLAIN)
    nearest: bool = rule(False, check=None, traits=PLAIN)  # which of `candidates` each cell uses
    lists_goals: bool = not_a_rule(False)  # `goals` was given, and not `goal`
    format: str = not_a_rule("dense")
    max_cost: float = not_a_rule(math.inf)

    def __post_init__(self) -> None:
        self._check_heading("goal_heading")
        super().__post_init__()
        if not self.goals and self.goal_heading != FREE:
            raise GridrouteError.at("/goal_heading", "invalid-request", "goal_heading needs a goal or goals.")
        check_on_board(self.board, self.ends[0], "/starts/{}" if self.starts else "/start")
        check_on_board(self.board, self.goals, "/goal" if len(self.goals) == 1 else "/goals/{}")
        if self.is_corridor:
            self.require(Trait.JOINABLE, "A corridor", "/goal")
        if self.goals:
            self.require(Trait.REVERSIBLE, "A field toward a goal", "/goal", ". One from a start does")
        self._check_extras()

    def _check_extras(self) -> None:
        if (self.directions or self.nearest) and self.format == "npy":
            detail = "An npy file holds the costs alone. Leave out `include`, or use another format."
            raise GridrouteError.at("/include", "unsupported", detail)
        if self.directions and self.format == "geotiff":
            detail = "A GeoTIFF holds the costs, and nearest. For directions, use the format dense or sparse."
            raise GridrouteError.at("/include", "unsupported", detail)
        if self.nearest and not self.candidates:
            detail = "nearest is a position in a list, so it needs `starts` or `goals` as a list of points."
            raise GridrouteError.at("/include", "invalid-request", detail)
        if self.directions and self.is_corridor:
            detail = "A corridor has no directions. Ask for those of a field toward the goal, with no start."
            raise GridrouteError.at("/include", "unsupported", detail)
        if self.directions:
            why = ": the best step from a cell then depends on how it was reached"
            self.require(Trait.HISTORY_FREE, "directions", "/include", why)

    @property
    def ends(self) -> tuple[Area, Area]:
        return self.starts or ((self.start,) if self.start else ()), self.goals

    @property
    def is_corridor(self) -> bool:
        return self.start is not None and bool(self.goals)

    def as_problem(self) -> Problem:
        """For a corridor: the solve with no waypoint."""
        names = (each.name for each in fields(Question) if each.init)
        shared = {name: getattr(self, name) for name in (*names, "start", "starts", "goals", "goal_heading")}
        return Problem(**shared, path_format="none")

    @property
    def candidates(self) -> Area:
        """The list in which `nearest` is a position, if there is one."""
        lists = self.starts, self.goals if self.lists_goals else ()
        return next((each for each in lists if each and not isinstance(each, Region)), ())
