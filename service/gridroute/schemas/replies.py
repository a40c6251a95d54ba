"""The replies, for the spec. Nothing is dumped through these: orjson writes replies directly."""

from typing import Any

from marshmallow import Schema, fields

from gridroute.model.errors import CODES, RESOURCES
from gridroute.schemas.fields import (
    Choice,
    Cost,
    Described,
    Flag,
    Heading,
    ListOf,
    PointField,
    Points,
    Text,
    Whole,
    ref,
)


def nested(description: str, schema: type[Schema], **options: Any) -> fields.Nested:
    return fields.Nested(schema, metadata={"description": description}, **options)


def list_of(description: str, schema: type[Schema], **options: Any) -> fields.List[Any]:
    return fields.List(fields.Nested(schema), metadata={"description": description}, **options)


def _cost_table(description: str, required: bool = True) -> Described:
    row = {"type": "array", "items": {"type": ["number", "null"]}}
    return Described(description, {"type": "array", "items": row}, required=required)


def states_explored() -> Whole:
    return Whole(
        "How many states were expanded. A state is a cell and what the rules remember.", required=True
    )


def _either(description: str, *components: str) -> Described:
    choices = [ref(name) for name in components]
    return Described(description, {"type": "array", "items": {"oneOf": choices}}, required=True)


class FaultSchema(Schema):
    pointer = Text("The field or cell at fault, as a JSON Pointer into the request.", required=True)
    detail = Text("What is wrong with it.", required=True)


class ProblemSchema(Schema):
    title = Text("The kind of refusal, in words.", required=True)
    status = Whole("The HTTP status.", required=True)
    detail = Text("What went wrong, for people. The wording may change.", required=True)
    code = Choice(
        "The kind of refusal, for programs. It stays the same between releases.",
        CODES,
        "ProblemCode",
        required=True,
    )
    errors = list_of("The fields at fault.", FaultSchema)
    resource = Choice("With `not-found`: what is missing.", RESOURCES, "MissingResource")
    request_id = Text("With `internal`: where to look in the server's log.")


class ReadWarningSchema(Schema):
    code = Text("The kind of warning, for programs. It stays the same between releases.", required=True)
    detail = Text("What was read how, and the option that reads it otherwise.", required=True)


class WithWarnings(Schema):
    warnings = list_of("Only if an inline text was read in a way that you may not expect.", ReadWarningSchema)


class SnappedPointSchema(Schema):
    pointer = Text("The point in the request, or in a batch's query, as a JSON Pointer.", required=True)
    before = PointField("The cell that was given.", required=True, data_key="from")
    after = PointField("The cell that was used.", required=True, data_key="to")


class _WithSnapped(WithWarnings):
    snapped = list_of("With `snap`: the points that were moved.", SnappedPointSchema)


def _poses(description: str) -> Described:
    return Described(description, {"type": "array", "items": ref("Pose")})


class SmoothLineSchema(Schema):
    points = Points("Some of the route's own cells, to be joined by straight lines.", required=True)
    length = Cost("Of those lines, links aside: in metres if the board has a placement.", required=True)
    poses = _poses("If included: one for each point, facing along the next line.")


class ActionSchema(Schema):
    tick = Whole("Counted from 0.", required=True)
    action = Choice(
        "What the tick is spent on.", ("move", "break", "wait", "link", "jump"), "ActionKind", required=True
    )
    cell = PointField("Where the agent is afterwards.", required=True)
    heading = Heading("Null until the agent has one.", required=True, allow_none=True)
    phase = Choice("Always day without a cycle.", ("day", "night"), required=True)
    cost = Cost("The cost so far.", required=True)


class BreakdownSchema(Schema):
    start = Cost("The start_cost, and with the weighting visited, the start's own weight.", required=True)
    steps = Cost("Paid for moves.", required=True)
    turns = Cost("Paid for turns.", required=True)
    breaks = Cost("Paid for breaks.", required=True)
    waits = Cost("Paid for waits.", required=True)
    links = Cost("Paid for links.", required=True)
    jumps = Cost("Paid for jumps.", required=True)


class LegSchema(Schema):
    to = PointField("A waypoint, or the route's end.", required=True)
    cost = Cost("With the turn into its first move. The legs add up to the route's cost.", required=True)
    path = Points("In the path_format asked for.", required=True)


class RouteGeometrySchema(Schema):
    type = Text("LineString, or MultiLineString if it is cut at the antimeridian.", required=True)
    coordinates = Described(
        "As GeoJSON has them for that type.", {"type": "array", "items": {}}, required=True
    )


class RoutePropertiesSchema(Schema):
    status = Text("The reply's own.", required=True)
    cost = Cost("The reply's own.", required=True, allow_none=True)
    length = Cost("Of the moves, in metres.", required=True, allow_none=True)


class RouteFeatureSchema(Schema):
    """A GeoJSON Feature (RFC 7946)."""

    type = Text("Feature.", required=True)
    geometry = nested("Null if there is no route.", RouteGeometrySchema, required=True, allow_none=True)
    properties = nested("For a GIS's table of attributes.", RoutePropertiesSchema, required=True)


class SolutionSchema(_WithSnapped):
    status = Choice(
        "partial: no goal can be reached, and the route ends on the nearest cell that can.",
        ("solved", "unreachable", "partial"),
        "SolutionStatus",
        required=True,
    )
    cost = Cost(
        "The price of the path: an exact integer if every charge is whole. Null if unreachable.",
        required=True,
        allow_none=True,
    )
    path = Points("The route, in the path_format asked for. Empty if unreachable.", required=True)
    explored_states = states_explored()
    end = PointField("The route's last point. Null if unreachable.", required=True, allow_none=True)
    moves = Whole("Moves made, breaks included.", required=True)
    turns = Whole("Changes of heading, those at either end included.", required=True)
    waits = Whole("Ticks spent waiting.", required=True)
    breaks = Whole("Times that a wall was entered.", required=True)
    broken_walls = Points("Those walls, in order.", required=True)
    links_used = Whole("Links taken, which are not among the moves.", required=True)
    jumps_used = Whole("Jumps made, which are not among the moves.", required=True)
    keys = ListOf("With locks: positions in `locks` of the keys picked up, in that order.", Whole(""))
    end_heading = Heading("The way the agent faces at the end, if any.", required=True, allow_none=True)
    algorithm = Text("The solver that ran.", required=True)
    optimal = Flag("Whether that solver guarantees the cheapest route.", required=True)
    reason = Choice("Why the status is not solved.", ("goal-blocked", "no-route"))
    blocked_via = ListOf("If there are any: positions of the waypoints that cannot be entered.", Whole(""))
    visit_order = ListOf("With via_order best: positions in `via`, as they are visited.", Whole(""))
    legs = list_of("If included: one for each waypoint, and one for the goal.", LegSchema)
    poses = _poses("If included: the centre of each point of `path`, facing along the next move.")
    length = Cost("With poses: the length of the moves, in metres.")
    smooth = nested("If included: the route as straight lines at any angle.", SmoothLineSchema)
    geojson = nested("If included: the route in longitude and latitude.", RouteFeatureSchema)
    claimed_cost = Cost("An inexact solver's own figure, which may be wrong.")
    actions = list_of("If included: what happens at each tick.", ActionSchema)
    breakdown = nested("If included: the cost by what it pays for.", BreakdownSchema)
    explored = Points("If included: cells in the order first expanded, at most 1,000,000.")
    explored_truncated = Flag("Whether `explored` was cut short.")


class TimedSolutionSchema(SolutionSchema):
    elapsed_ms = Cost("How long this algorithm took.", required=True)


class FailedAlgorithmSchema(Schema):
    algorithm = Text("The solver that gave up.", required=True)
    error = nested("Why.", ProblemSchema, required=True)


class FailedQuerySchema(Schema):
    error = nested("Why this query has no answer.", ProblemSchema, required=True)


class ComparisonSchema(WithWarnings):
    best_cost = Cost(
        "The least `cost` in `results`. It is the optimum if any of them is `optimal`.",
        required=True,
        allow_none=True,
    )
    results = _either("One for each algorithm.", "TimedSolution", "FailedAlgorithm")


class BatchSchema(WithWarnings):
    results = _either("One for each query, in order.", "Solution", "FailedQuery")


class ViolationSchema(Schema):
    index = Whole("The position in the path of the first point at fault.", required=True)
    detail = Text("The rule that it breaks.", required=True)


class VerdictSchema(_WithSnapped):
    valid = Flag("Whether the path obeys the rules.", required=True)
    cost = Cost("Its price. Null if it is not valid.", required=True, allow_none=True)
    best_cost = Cost(
        "The price of the cheapest route. Null if there is none.", required=True, allow_none=True
    )
    is_cheapest = Flag("Whether the path is valid and none is cheaper.", required=True)
    violation = nested("Null if the path is valid.", ViolationSchema, required=True, allow_none=True)


class MatrixSchema(_WithSnapped):
    costs = _cost_table("A row for each source and a column for each target. Null where there is no route.")
    blocked_sources = ListOf("Positions of the sources that cannot be stood on.", Whole(""), required=True)
    blocked_targets = ListOf("Positions of the targets that cannot be entered.", Whole(""), required=True)
    explored_states = states_explored()


class ReachedCellSchema(Schema):
    cell = PointField("A cell within reach.", required=True)
    cost = Cost("Its cost.", required=True)
    next = Described(
        "With directions: the next cell toward the goal, or back toward the start. Null on those.",
        {"anyOf": [ref("Point"), {"type": "null"}]},
    )
    nearest = Whole("If included: the position in `starts` or `goals` of one that gives it this cost.")


class CostFieldSchema(_WithSnapped):
    costs = _cost_table("If dense: the board's shape. Null where there is no route within max_cost.", False)
    reached = list_of("If sparse: the cells that have a cost, cheapest first.", ReachedCellSchema)
    nearest = ListOf(
        "If dense and included: for each cell, the position in `starts` or `goals` of one that gives it its "
        "cost, or null.",
        ListOf("", Whole("", allow_none=True)),
    )
    directions = ListOf(
        "If dense and included: a string a row. 0 to 7 are N, NE and on round to NW, L a link or a "
        "jump, and . none.",
        Text(""),
    )
    reachable = Whole("How many cells have a cost.", required=True)
    explored_states = states_explored()


class AlgorithmSchema(Schema):
    name = Text("What to give as `algorithm`.", required=True)
    description = Text("How it works.", required=True)
    handles = Text("The requests that it takes.", required=True)
    exact = Flag("Whether it always finds the cheapest route.", required=True)


class AlgorithmListSchema(Schema):
    algorithms = list_of("Every solver.", AlgorithmSchema, required=True)


class PresetSchema(Schema):
    name = Text("What to give as `preset`.", required=True)
    description = Text("The problem that it answers.", required=True)
    rules = Described("The rules that it sets.", ref("Rules"), required=True)
    needs = ListOf("The rules that a request must add.", Text(""), required=True)


class PresetListSchema(Schema):
    presets = list_of("Every preset.", PresetSchema, required=True)


class HealthSchema(Schema):
    status = Choice("Always ok: anything else is a refusal.", ("ok",), "HealthStatus", required=True)


# These are named by $ref alone, so the spec must be told of them.
REFERRED_TO = (ProblemSchema, SolutionSchema, TimedSolutionSchema, FailedAlgorithmSchema, FailedQuerySchema)
