"""The bodies of the routes that search."""

from typing import Any

from marshmallow import post_load

from gridroute.formats.options import CELL_VALUES, CELL_VALUES_HELP, OPTIONS
from gridroute.model.locks import MAX_LOCKS
from gridroute.model.questions import (
    EXTRAS,
    FIELD_EXTRAS,
    FIELD_FORMATS,
    MAX_ORDERED,
    PATH_FORMATS,
    VIA_ORDERS,
)
from gridroute.model.rules import A_LENGTH, PRESETS
from gridroute.model.shortcuts import Link, Links
from gridroute.model.traffic import LATEST_START, Mover
from gridroute.schemas.areas import AreaField, ClosureField, HeightsField, LockSchema
from gridroute.schemas.base import RequestSchema
from gridroute.schemas.cells import EditField, LegendField, TerrainField
from gridroute.schemas.fields import (
    Choice,
    Cost,
    Described,
    Flag,
    Heading,
    ListOf,
    LocationField,
    Locations,
    Origin,
    Part,
    PoseField,
    Positive,
    Text,
    Whole,
    ref,
)
from gridroute.schemas.rules import RulesSchema

_HEADINGS_NEED = "Needs a turn_cost above 0, a max_turn_angle under 180, or strict_headings."
_A_POSE = "[row, col], or x and y in metres, perhaps with a yaw."
_STARTS = "In place of start. The route begins on whichever of its open cells is the cheapest."


def _algorithms() -> tuple[str, ...]:
    # The solvers bring in Numba, and the command line's help is made from these schemas and must not wait.
    from gridroute.search.solvers import SOLVERS

    return ("auto", *SOLVERS)


class LinkSchema(RequestSchema):
    """A lift, a stair or a teleporter. It takes one tick, and leaves the heading and the run as they are."""

    source = LocationField("Where it is taken.", required=True, data_key="from")
    target = LocationField(
        "Where it leads. Not the same cell, nor a neighbour.", required=True, data_key="to"
    )
    cost = Cost("Its whole price. Default: step_cost.")
    both_ways = Flag("Whether it can also be taken back. Default false.")

    @post_load
    def as_link(self, given: dict[str, Any], **_: Any) -> Link:
        return Link(**given)


class LinksField(ListOf):
    def _deserialize(self, value: Any, attr: str | None, data: Any, **_: Any) -> Any:
        return Links(super()._deserialize(value, attr, data))


class MovingAgentSchema(RequestSchema):
    """An agent that is already under way."""

    path = Locations("Its point at each tick.", least=1, required=True)
    start_tick = Whole("The tick of its first point. Before that it is nowhere. Default 0.", 0, LATEST_START)
    stays = Flag("Whether it stays on its last point for good, or is then gone. Default true.")

    @post_load
    def as_mover(self, given: dict[str, Any], **_: Any) -> Mover:
        return Mover(**given)


class BoardBodySchema(RequestSchema):
    """A board and how to read it."""

    board = Described("Rows of numbers, rows as strings, or one text with line breaks.", ref("Cells"))
    cell_values = Choice(CELL_VALUES_HELP, CELL_VALUES)
    legend = LegendField("What each symbol means. It is looked at before cell_values and the default legend.")
    resolution = Positive(OPTIONS["resolution"].about)
    origin = Origin(OPTIONS["origin"].about)
    heights = HeightsField(
        "For slope: rows of numbers in the board's shape, or the id of a stored board that has heights. They "
        "are in the unit of resolution. A cell that cannot be entered may have null."
    )


class Setting(BoardBodySchema):
    """What belongs to a whole request, even one that holds many queries."""

    board_id = Text("A stored board, in place of board and the fields that say how to read it.")
    timeout_ms = Whole("One deadline for the whole request. Default 10,000; for a job, its limit.", least=1)


class Changes(RequestSchema):
    terrain = TerrainField("A change to every cell of each named terrain, made before edits.")
    edits = ListOf("Changes to cells and rectangles, for this request only. Later ones win.", EditField(""))


class _Conditions(Changes):
    links = LinksField(
        "Ways between cells that are not neighbours. Taking one is optional.", Part("", LinkSchema)
    )
    closures = ListOf(
        "Cells that the agent may not be on at some ticks. The route may wait.", ClosureField("")
    )
    locks = ListOf(
        f"Up to {MAX_LOCKS} keys, and the doors that they open.", Part("", LockSchema), most=MAX_LOCKS
    )
    preset = Choice("A named set of rules.", PRESETS, "PresetName")
    rules = Part("Each key replaces the preset's.", RulesSchema)
    start_heading = Heading(f"The way the agent faces at the start. {_HEADINGS_NEED}")
    snap = Cost(
        "A start, goal, waypoint, source or target that is not open to the agent moves to the nearest cell "
        "that is, by steps that stay within this distance and go into no wall. A solve's lone goal takes the "
        f"nearest that a route can end on. {A_LENGTH}"
    )


class QuerySchema(_Conditions):
    start = PoseField(f"{_A_POSE} Default: the S mark, else the top left.")
    goal = PoseField(f"{_A_POSE} Default: the G or E marks, else the bottom right.")
    starts = AreaField(_STARTS)
    goals = AreaField("Several goals, of which the cheapest to reach wins.")
    via = Locations("Points to pass on the way.")
    via_order = Choice(
        f"given (the default), or best: the cheapest order, for up to {MAX_ORDERED} waypoints.", VIA_ORDERS
    )
    goal_heading = Heading(f"The way the agent must face at the end. {_HEADINGS_NEED}")
    avoid = ListOf(
        "Agents under way. The route may wait, and never shares a cell with one or swaps cells with one.",
        Part("", MovingAgentSchema),
    )
    if_unreachable = Choice(
        "report (the default), or nearest: end on the reachable open cell nearest to a goal.",
        ("report", "nearest"),
    )
    algorithm = Choice("Default auto: the fastest exact solver for the rules.", _algorithms, "AlgorithmName")
    path_format = Choice(
        "cells (the default): a point per tick. corners: the ends and the turns. none: no points.",
        PATH_FORMATS,
    )
    include = ListOf("Further fields for the reply.", Choice("", EXTRAS, "Extra"))


class SolveRequestSchema(QuerySchema, Setting):
    pass


class CompareRequestSchema(SolveRequestSchema):
    algorithms = ListOf(
        "Default: all that handle the rules.", Choice("", _algorithms, "AlgorithmName"), least=1
    )


class VerifyRequestSchema(SolveRequestSchema):
    path = Locations(
        "One point per tick, so a wait repeats a point; or its corners, with path_format corners.",
        required=True,
    )


class BatchRequestSchema(SolveRequestSchema):
    # Each is loaded when its turn comes, so that a bad one fails alone.
    queries = ListOf(
        "Each is laid over the top-level fields: rules and terrain key by key, and edits after theirs.",
        Described("", ref("Query")),
        required=True,
    )


class MatrixRequestSchema(_Conditions, Setting):
    sources = Locations("One row of the matrix each.", least=1, required=True)
    targets = Locations("One column of the matrix each.", least=1, required=True)


class FieldRequestSchema(_Conditions, Setting):
    start = PoseField(f"{_A_POSE} Default: the S mark, else the top left.")
    goal = PoseField(
        "In place of start: each cell's figure is then what a solve from it would cost. With start or "
        "starts, a corridor: what a solve would cost with that cell as its one waypoint."
    )
    goals = AreaField("The same, toward whichever of these is the cheapest to reach.")
    starts = AreaField(_STARTS)
    goal_heading = Heading(f"With goal or goals: the way the agent must face there. {_HEADINGS_NEED}")
    max_cost = Cost("Cells that cost more than this are null.")
    format = Choice(
        "dense (the default): costs, in the board's shape. sparse: reached, a list of the cells that have a "
        "cost. npy: the body is a NumPy file of float64, with inf for null. geotiff: the body is a GeoTIFF "
        "that lies over the board, with no-data for null, and nearest, if included, as a second band.",
        FIELD_FORMATS,
        "FieldFormat",
    )
    include = ListOf(
        "directions: the step from each cell toward the goal, or back toward the start. nearest: which of "
        "the list in starts, or else in goals, gives each cell its figure.",
        Choice("", FIELD_EXTRAS, "FieldExtra"),
    )
