"""How points, areas, links and the like are written in a flag. Their values are checked with the request."""

import re
from collections.abc import Callable
from itertools import product
from typing import Any

import click
import orjson

from gridroute.model.cells import KIND_NAMES

KINDS = "open, wall, solid, weight:W or exits:N+E"
AREAS = "R,C, or R,C+R,C for several, or R,C:R,C for a rectangle, or a terrain's name"
_AFTER_POINTS = re.compile(r"(?<!\b[xy])(?<!\byaw)=")  # not the sign in x=1.5,y=-2
_BETWEEN_POINTS = re.compile(r"(?<![e=,])\+")  # not the sign of a number
_TERRAIN_NAME = re.compile(r"terrain:(.+)|([^\W\d][^=,:+]*)")
_TICKS = re.compile(r"(?P<from>[0-9]+)?\.\.(?P<until>[0-9]+)?(?:/(?P<every>[0-9]+))?")


class Written(click.ParamType[Any]):
    """`parse` raises ValueError for text that is not of the `form`."""

    def __init__(self, name: str, parse: Callable[[str], Any], form: str) -> None:
        self.name, self.parse, self.form = name, parse, form

    def convert(self, value: str, param: click.Parameter | None, ctx: click.Context | None) -> Any:
        try:
            return self.parse(value)
        except ValueError:
            self.fail(f"{value!r} is not {self.form}.", param, ctx)


def _number(text: str) -> int | float:
    """A whole number stays one, however large."""
    return int(text) if re.fullmatch(r"[-+]?[0-9]+", text) else float(text)


def _point(text: str) -> list[int] | dict[str, float]:
    parts = text.strip("[]() ").split(",")
    if "=" not in text:
        row, col = parts
        return [int(row), int(col)]
    metres = {name.strip(): float(number) for name, number in (part.split("=") for part in parts)}
    if list(metres) not in (["x", "y"], ["x", "y", "yaw"]) or len(metres) < len(parts):
        raise ValueError(text)
    return metres


def _origin(text: str) -> list[float]:
    x, y, yaw = map(float, text.strip("[]() ").split(","))
    return [x, y, yaw]


def _clearance(text: str) -> dict[str, float]:
    distance, weight = map(float, text.split(","))
    return {"distance": distance, "weight": weight}


def _cycle(text: str) -> dict[str, int]:
    day, night, *offset = map(int, text.split(","))
    (first_tick,) = offset or [0]
    return {"day": day, "night": night, "offset": first_tick}


def _cell(text: str) -> object:
    if text in KIND_NAMES:
        return text
    if text.startswith("{"):
        return orjson.loads(text)
    key, value = text.split(":", 1)
    if key == "weight":
        return {key: _number(value)}
    if key == "exits":
        return {key: value.split("+") if value else []}
    if key == "terrain":
        return {key: value}
    raise ValueError(text)


def _table(text: str) -> object:
    if text.lstrip().startswith("{") and text.rstrip().endswith("}"):
        return orjson.loads(text)
    symbol, kind = text.rsplit("=", 1)
    return {symbol: _cell(kind)}


def _edit(text: str) -> dict[str, object]:
    where, kind = _AFTER_POINTS.split(text)
    corners = [_point(corner) for corner in where.split(":")]
    return {"to": _cell(kind), **({"cell": corners[0]} if len(corners) == 1 else {"rect": corners})}


def _link(text: str) -> dict[str, object]:
    ends, *cost = _AFTER_POINTS.split(text, maxsplit=1)
    first, last = map(_point, re.split("::?", ends))
    return {"from": first, "to": last, "both_ways": "::" in ends} | ({"cost": _number(*cost)} if cost else {})


def _area(text: str) -> object:
    if named := _TERRAIN_NAME.fullmatch(text):
        return named[1] or named[2]
    if ":" in text:
        corner, opposite = map(_point, text.split(":"))
        return {"rect": [corner, opposite]}
    return [_point(each) for each in _BETWEEN_POINTS.split(text)]


def _closure(text: str) -> dict[str, object]:
    where, *when = _AFTER_POINTS.split(text, maxsplit=1)
    if not (ticks := _TICKS.fullmatch(when[0] if when else "..")):
        raise ValueError(text)
    return {"cells": _area(where)} | {name: int(tick) for name, tick in ticks.groupdict().items() if tick}


def _lock(text: str) -> dict[str, object]:
    areas = _AFTER_POINTS.split(text.removesuffix("=required"), maxsplit=1)
    return dict(zip(("key", "door"), map(_area, areas), strict=False), required=text.endswith("=required"))


def _jumps(text: str) -> list[dict[str, object]]:
    """One, or with "all:" also its turns and mirror images."""
    offset, *cost = text.removeprefix("all:").split("=", 1)
    rows, cols = map(int, offset.split(","))
    offsets = [(rows, cols)]
    if text.startswith("all:"):
        offsets = sorted({*product((rows, -rows), (cols, -cols)), *product((cols, -cols), (rows, -rows))})
    return [{"by": by, "cost": _number(*cost) if cost else None} for by in offsets]


def _slope(text: str) -> object:
    if text == "tobler":
        return text
    pairs = (pair.split("=") for pair in text.split(","))
    return [[float(grade), float(factor)] for grade, factor in pairs]


def _agent(text: str) -> object:
    if text.lstrip().startswith("{"):
        return orjson.loads(text)
    start, goal, *heading = text.split(":", 2)
    return {"start": _point(start), "goal": _point(goal)} | ({"start_heading": heading[0]} if heading else {})


JSON = Written("JSON", orjson.loads, "JSON")
NUMBER = Written("NUMBER", _number, "a number")
POINT = Written("R,C", _point, "a point: a row and a column, such as 2,5, or metres, such as x=1.5,y=-2")
ORIGIN = Written("X,Y,YAW", _origin, "an origin: x, y and yaw, such as -10,-10,0")
CLEARANCE = Written("DISTANCE,WEIGHT", _clearance, "a clearance: a distance and a weight, such as 0.8,8")
CYCLE = Written("DAY,NIGHT[,OFFSET]", _cycle, "a cycle: ticks of day and of night, such as 1,1")
LEGEND = Written("SYMBOL=KIND", _table, f"a JSON object, or SYMBOL=KIND with a KIND of {KINDS}")
TERRAIN = Written("NAME=KIND", _table, f"a JSON object, or NAME=KIND with a KIND of {KINDS}")
LINK = Written("R,C:R,C[=COST]", _link, "a link, such as 0,0:5,5=2, or 0,0::5,5 for both ways")
AREA = Written("AREA", _area, f"an area: {AREAS}")
CLOSURE = Written(
    "AREA[=FROM..UNTIL[/EVERY]]",
    _closure,
    "a closure: an area and its ticks, such as 2,5=3..8 or gate=0..15/20",
)
LOCK = Written("KEY[=DOOR][=required]", _lock, "a lock: a key's area and its door's, such as 0,2=2,2:3,2")
JUMPS = Written("[all:]ROWS,COLS[=COST]", _jumps, "a jump, such as -1,2=3, or all:1,2 for every way")
SLOPE = Written("GRADE=FACTOR,...", _slope, "tobler, or grades and their factors, such as -0.5=2,0=1,0.5=4")
AGENT = Written(
    "R,C:R,C[:HEADING]", _agent, "an agent: a start and a goal, such as 0,0:5,5, or a JSON object"
)
EDIT = Written("R,C[:R,C]=KIND", _edit, f"R,C=KIND or R,C:R,C=KIND with a KIND of {KINDS}")
