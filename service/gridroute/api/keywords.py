"""The fields of each request as typed keywords, for editors and type checkers.

The schemas do the checking, and hold each field's description. A test holds these to them, name by name.
"""

from collections.abc import Mapping, Sequence
from typing import Any, Literal, NotRequired, TypedDict

from numpy.typing import NDArray


class Position(TypedDict):
    x: float
    y: float


class Pose(Position, total=False):
    yaw: float | None


Point = Sequence[int] | NDArray[Any] | Position
Points = Sequence[Point] | NDArray[Any]
Heading = Literal["N", "NE", "E", "SE", "S", "SW", "W", "NW"]
Kind = Literal["open", "wall", "solid"]
Extra = Literal["actions", "explored", "breakdown", "legs", "poses", "smooth", "geojson"]
CellValues = Literal["walls", "walkable", "weights", "heights"]


class Change(TypedDict, total=False):
    weight: float
    exits: Sequence[Heading]


class Cell(Change, total=False):
    terrain: str
    kind: Kind


Legend = Mapping[Any, Kind | Cell | None]


class Edit(TypedDict):
    """A change to a board, as a dict: `{"cell": (2, 5), "to": "wall"}`, or `"rect"` for `"cell"`."""

    cell: NotRequired[Point]
    rect: NotRequired[Points]
    to: Kind | Change


# "from" cannot be written as a class's attribute.
Link = TypedDict(
    "Link",
    {"from": Point, "to": Point, "cost": NotRequired[float | None], "both_ways": NotRequired[bool | None]},
)
Link.__doc__ = 'A lift, a stair or a teleporter, as a dict: `{"from": (0, 0), "to": (5, 5), "cost": 2}`.'


class Cycle(TypedDict):
    day: int
    night: int
    offset: NotRequired[int | None]


class Clearance(TypedDict):
    distance: float
    weight: float


class Rect(TypedDict):
    rect: Points


Area = Points | Rect | str
Closure = TypedDict(
    "Closure",
    {
        "cells": Area,
        "from": NotRequired[int | None],
        "until": NotRequired[int | None],
        "every": NotRequired[int | None],
    },
)
Closure.__doc__ = 'A gate, as a dict: `{"cells": [(2, 5)], "from": 0, "until": 15, "every": 20}`.'


class Lock(TypedDict):
    """A key and its door, as a dict: `{"key": [(0, 2)], "door": [(2, 2)]}`."""

    key: Area
    door: NotRequired[Area | None]
    required: NotRequired[bool | None]


class Jump(TypedDict):
    """A leap from any cell, as a dict: `{"by": (1, 2), "cost": 3}`."""

    by: Sequence[int]
    cost: NotRequired[float | None]


class Rules(TypedDict, total=False):
    """What a route may do and what it pays, as a dict: `{"turn_cost": 5}`."""

    start_cost: float | None
    step_cost: float | None
    turn_cost: float | None
    max_breaks: int | None
    break_cost: float | None
    cycle: Cycle | None
    wait_cost: float | None
    diagonals: Literal["never", "no-corner-cutting", "corner-cutting", "always"] | None
    diagonal_factor: float | None
    agent_size: int | None
    agent_radius: float | None
    clearance: Clearance | None
    weighting: Literal["entered", "mean", "visited"] | None
    min_straight: int | None
    max_straight: int | None
    max_turn_angle: int | None
    strict_headings: bool | None
    distance: Literal["steps", "ground"] | None
    slope: Sequence[Sequence[float]] | Literal["tobler"] | None
    jumps: Sequence[Jump] | None
    max_jumps: int | None
    walk: bool | None


class MovingAgent(TypedDict):
    path: Points
    start_tick: NotRequired[int | None]
    stays: NotRequired[bool | None]


class Agent(TypedDict):
    """One of a fleet, as a dict: `{"start": (0, 0), "goal": (9, 9)}`."""

    start: Point | Pose
    goal: Point
    start_heading: NotRequired[Heading | None]
    hold: NotRequired[int | None]
    stays: NotRequired[bool | None]
    previous: NotRequired[Points | None]


class _Changes(TypedDict, total=False):
    rules: Rules | None
    terrain: Mapping[str, Kind | Change | None] | None
    edits: Sequence[Edit] | None


class _Conditions(_Changes, total=False):
    preset: Literal["race-track", "wall-break", "wall-break-day-night", "least-cost-path", "hiking"] | None
    links: Sequence[Link] | None
    closures: Sequence[Closure] | None
    locks: Sequence[Lock] | None
    start_heading: Heading | None
    snap: float | None


class _Setting(TypedDict, total=False):
    heights: Any  # an array, rows of numbers, or a Board that has heights
    timeout_ms: int | None


class _Ends(TypedDict, total=False):
    start: Point | Pose | None
    goal: Point | Pose | None
    starts: Area | None
    goals: Area | None
    goal_heading: Heading | None


class Query(_Ends, _Conditions, total=False):
    """One question of a batch, as a dict: `{"start": (0, 0), "goal": (9, 9)}`."""

    via: Points | None
    via_order: Literal["given", "best"] | None
    avoid: Sequence[MovingAgent] | None
    if_unreachable: Literal["report", "nearest"] | None
    algorithm: str | None
    path_format: Literal["cells", "corners", "none"] | None
    include: Sequence[Extra] | None


class SolveKeywords(Query, _Setting):
    pass


class CompareKeywords(SolveKeywords, total=False):
    algorithms: Sequence[str] | None


class MatrixKeywords(_Conditions, _Setting):
    pass


class FieldKeywords(_Ends, _Conditions, _Setting, total=False):
    max_cost: float | None
    format: Literal["dense", "sparse", "npy", "geotiff"] | None
    include: Sequence[Literal["directions", "nearest"]] | None


class FleetKeywords(_Changes, _Setting, total=False):
    closures: Sequence[Closure] | None
    include: Sequence[Literal["order"]] | None
    improve_ms: int | None


class PictureKeywords(SolveKeywords, total=False):
    """Those of a solve, a field or a fleet."""

    max_cost: float | None
    agents: Sequence[Agent] | None
    improve_ms: int | None


class _Reading(TypedDict, total=False):
    cell_values: CellValues | None
    legend: Legend | None
    resolution: float | None
    origin: Sequence[float] | None


class BoardKeywords(_Reading, total=False):
    heights: Any


class InlineKeywords(SolveKeywords, _Reading):
    pass


class FileKeywords(_Reading, total=False):
    format: (
        Literal[
            "drawing",
            "table",
            "judge",
            "json",
            "ascii-grid",
            "geotiff",
            "npy",
            "movingai",
            "image",
            "ros",
            "tiled",
        ]
        | None
    )
    spaced: bool | None
    header: bool | None
    index: bool | None
    width_first: bool | None
    threshold: int | None
    invert: bool | None
    transparent: Kind | None
    unknown: Kind | None
    layer: str | None
    property: str | None
    weight_property: str | None
    terrain_property: str | None
    wall_class: str | None
    shapes: bool | None
    filled: bool | None
    height_unit: Literal["m", "cm", "ft", "us-ft"] | None
    coarsen: int | None
