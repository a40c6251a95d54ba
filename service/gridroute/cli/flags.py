"""The flags of the commands that search. Each is made from the rule, field or file option that it sets."""

import re
from collections.abc import Callable, Iterator, Mapping
from pathlib import Path
from typing import Any

import click
from marshmallow import Schema

from gridroute.cli.values import (
    AGENT,
    AREA,
    AREAS,
    CLEARANCE,
    CLOSURE,
    CYCLE,
    EDIT,
    JSON,
    JUMPS,
    KINDS,
    LEGEND,
    LINK,
    LOCK,
    NUMBER,
    ORIGIN,
    POINT,
    SLOPE,
    TERRAIN,
)
from gridroute.formats.options import OPTIONS, Option
from gridroute.schemas import fields
from gridroute.schemas.base import declared_fields
from gridroute.schemas.rules import RulesSchema

Sections = Mapping[str, list[click.Option]]
FILE = click.Path(dir_okay=False, path_type=Path)


def flag(names: str, kind: Any, about: str, **options: Any) -> click.Option:
    """`kind` is a type or, for a choice, a tuple of names."""
    if isinstance(kind, tuple):
        about = f"{about} One of: {', '.join(kind)}."
        kind, options["metavar"] = click.Choice(kind), "NAME"
    return click.Option(names.split(), type=kind, help=about, **options)


def switch(names: str, about: str) -> click.Option:
    return click.Option(names.split(), is_flag=True, default=None, help=about)


def _spelt(name: str) -> str:
    return f"--{name.replace('_', '-')}"


def _reading_flag(name: str, option: Option) -> click.Option:
    if option.values is bool:
        return switch(f"{_spelt(name)}/--no-{_spelt(name)[2:]}", option.about)
    if option.values is dict:
        about = f"What a symbol is: terrain:NAME, {KINDS}. Repeatable; a JSON object also serves."
        return flag(_spelt(name), LEGEND, about, multiple=True)
    if option.values in (float, tuple):
        return flag(_spelt(name), NUMBER if option.values is float else ORIGIN, option.about)
    if isinstance(option.values, range):
        return flag(_spelt(name), int, option.about, metavar=f"{option.values[0]}..{option.values[-1]}")
    return flag(_spelt(name), option.values, option.about, metavar="NAME")


# The fields that have a notation of their own, or mean something else here than in the service.
_BY_HAND = [
    flag(
        "--start",
        POINT,
        "Row and column, from 0. On a map with a resolution, any point may be in metres: x=1.5,y=-2, and "
        "here and in --goal also x=1.5,y=-2,yaw=0. Default: the S mark, else the top left.",
    ),
    flag(
        "--goal goals",
        AREA,
        "Default: the G or E marks, else the bottom right. Repeat it, and the cheapest to reach wins.",
        multiple=True,
    ),
    flag(
        "--starts",
        AREA,
        f"In place of --start: whichever of these cells is the cheapest. An AREA is {AREAS}. Repeatable.",
        multiple=True,
    ),
    flag("--via", POINT, "A point to pass. Repeatable.", multiple=True),
    flag("--source sources", POINT, "One row of the matrix. Repeatable.", multiple=True),
    flag("--target targets", POINT, "One column. Repeatable. Default: the sources.", multiple=True),
    flag(
        "--agent agents",
        AGENT,
        "A start, a goal and perhaps a start heading; or JSON, which may have hold, stays and previous. "
        "Repeatable.",
        multiple=True,
    ),
    flag(
        "--avoid",
        JSON,
        'An agent under way: {"path": [[0,0],[0,1]], "start_tick": 0, "stays": true}. Repeatable.',
        multiple=True,
    ),
    flag("--edit edits", EDIT, f"Make a cell or a rectangle {KINDS}. Repeatable.", multiple=True),
    flag("--terrain", TERRAIN, "Edit every cell of a named terrain. Repeatable.", multiple=True),
    flag(
        "--link links", LINK, "A lift or a teleporter; with :: it goes both ways. Repeatable.", multiple=True
    ),
    flag(
        "--closure closures",
        CLOSURE,
        "Closed from tick FROM (default 0) until just before UNTIL (default never), and again after each "
        "EVERY ticks. The route may wait. Repeatable.",
        multiple=True,
    ),
    flag(
        "--lock locks",
        LOCK,
        "Two areas: the door opens to a route that has stood on the key. A route ends only with every "
        "required key. Repeatable.",
        multiple=True,
    ),
    flag("--heights", FILE, "For --slope: a table or a raster of heights, in the board's shape."),
    flag(
        "--slope",
        SLOPE,
        "What multiplies a step at each grade, and no step is steeper. Or tobler, for hiking.",
    ),
    flag(
        "--jump jumps",
        JUMPS,
        "A leap from any cell, by rows down and columns right. all:1,2 gives a knight's eight. Repeatable.",
        multiple=True,
    ),
    switch("--walk/--no-walk", "With --no-walk there are no moves, only jumps and links."),
    flag("--algorithm", str, "A solver's name. Default auto: the fastest exact one.", metavar="NAME"),
    flag("--max-cost", NUMBER, "Cells that cost more than this are out of reach."),
    flag("--timeout-ms", int, "Give up after this long. Default: no deadline."),
    flag("--max-breaks", int, "How many walls may be entered. Default: a judge's K, else 0.", metavar="K"),
    flag("--cycle", CYCLE, "Ticks of day and of night. Walls break by day only."),
    flag("--clearance", CLEARANCE, "Cells within DISTANCE of the agent's radius weigh up to WEIGHT more."),
]
_KINDS = ((fields.Whole, int), (fields.Cost, NUMBER), (fields.PointField, POINT))
# These have sections of their own, or are spelt otherwise.
_NO_FLAG = {"board", "board_id", "rules", "goal", *OPTIONS}


def flag_of(name: str, field: Any) -> click.Option:
    """A list's flag is repeated, and what has no simpler notation is given as JSON."""
    for known in _BY_HAND:
        if known.name == name:
            return known
    about = re.sub(r"\b[a-z]+(_[a-z]+)+\b", lambda word: _spelt(word[0]), field.metadata["description"])
    if isinstance(field, fields.Flag):
        return switch(_spelt(name), about)
    item = field.inner if (is_list := isinstance(field, fields.ListOf)) else field
    kind = next((kind for sort, kind in _KINDS if isinstance(item, sort)), getattr(item, "choices", JSON))
    return flag(_spelt(name), kind, about + " Repeatable." * is_list, multiple=is_list)


def flags_of(schema: type[Schema], *but: str) -> list[click.Option]:
    """The ends of the route come first."""
    chosen = [
        (name, field) for name, field in declared_fields(schema).items() if name not in {*_NO_FLAG, *but}
    ]
    return sorted((flag_of(*each) for each in chosen), key=lambda made: made.type not in (POINT, AREA))


RULES = flags_of(RulesSchema)
READING = [_reading_flag(name, option) for name, option in OPTIONS.items()]


def all_in(sections: Sections) -> Iterator[click.Option]:
    return (each for section in sections.values() for each in section)


def given_among(flags: list[click.Option], values: dict[str, Any]) -> dict[str, Any]:
    """The values of those of `flags` that were given, each as its field takes it."""
    given = {}
    for each in flags:
        if each.name is not None and (value := values[each.name]) not in (None, ()):
            given[each.name] = _JOINS[each.type](each, value) if each.type in _JOINS else value
    return given


def _joined_tables(option: click.Option, parts: tuple[dict[str, object], ...]) -> dict[str, object]:
    table: dict[str, object] = {}
    for part in parts:
        for key, kind in part.items():
            if table.setdefault(key, kind) != kind:
                raise click.UsageError(f"{option.opts[0]} gives {key!r} two meanings. Keep one.")
    return table


def _joined_lists(option: click.Option, parts: tuple[Any, ...]) -> object:
    """An area that is no list stays as it is."""
    if all(isinstance(part, list) for part in parts):
        return [item for part in parts for item in part]
    if len(parts) > 1:
        raise click.UsageError(f"{option.opts[0]} takes points, or else one rectangle or terrain alone.")
    return parts[0]


# For the flags whose repeats make up one value
_JOINS: dict[object, Callable[[click.Option, Any], object]] = {
    LEGEND: _joined_tables,
    TERRAIN: _joined_tables,
    AREA: _joined_lists,
    JUMPS: _joined_lists,
}
