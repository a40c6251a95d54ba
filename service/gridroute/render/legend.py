"""The key under the board. It lists only what the picture shows."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import NamedTuple

from gridroute.model.cells import OPEN, SOLID, WALL, Array
from gridroute.model.terrain import Terrain
from gridroute.render.marks import ROUTE_COLOUR, SMOOTH_COLOUR, Mark, square
from gridroute.render.shapes import INK, RULE, Label, Line, Shape, Spot
from gridroute.render.tones import EXPLORED, HEAVY, LIGHT, LIMITED, NO_ROOM, PALETTE, terrain_tones

ENTRY_WIDTH, ENTRY_HEIGHT = 140, 26
LONGEST_NAME = 15
_RADIUS = 8


class Entry(NamedTuple):
    name: str
    sample: Callable[[Spot], list[Shape]]


def swatch(colour: str, centre: Spot) -> list[Shape]:
    return [square(centre, _RADIUS, RULE), square(centre, _RADIUS - 1, colour)]


def _stroke(colour: str, width: float, centre: Spot) -> list[Shape]:
    x, y = centre
    return [Line([(x - _RADIUS + 2, y), (x + _RADIUS - 2, y)], colour, width)]


ROUTE_ENTRY = Entry("Route", partial(_stroke, ROUTE_COLOUR, 4))
BORDER_ENTRY = Entry("Catchment border", partial(_stroke, INK, 2))
SMOOTH_ENTRY = Entry("Smooth line", partial(_stroke, SMOOTH_COLOUR, 2))


def mark_entries(marks: Iterable[Mark]) -> list[Entry]:
    return [Entry(mark.name, partial(mark.shapes, radius=_RADIUS)) for mark in marks]


def tone_entry(name: str, tone: int) -> Entry:
    return Entry(name, partial(swatch, PALETTE[tone]))


def _terrain_names(terrain: Terrain | None) -> dict[int, str]:
    names: dict[int, str] = {}
    for name, tone in terrain_tones(terrain).items():
        short = name if len(name) <= LONGEST_NAME else name[: LONGEST_NAME - 2] + "..."
        names[tone] = "Other terrain" if tone in names else short
    return names


def cell_entries(tones: Array, terrain: Terrain | None) -> list[Entry]:
    plain = tones % EXPLORED
    kinds = (
        ("Wall", WALL, (plain == WALL).any()),
        ("Solid", SOLID, (plain == SOLID).any()),
        ("Within the radius", NO_ROOM, (plain == NO_ROOM).any()),
        ("Weight below 1", LIGHT, (plain == LIGHT).any()),
        ("Weight above 1", int(plain.max()), plain.max() >= HEAVY),
        ("Limited exits", LIMITED, (plain == LIMITED).any()),
        *((name, tone, (plain == tone).any()) for tone, name in _terrain_names(terrain).items()),
        ("Explored", OPEN + EXPLORED, tones.max() >= EXPLORED),
    )
    return [tone_entry(name, tone) for name, tone, shown in kinds if shown]


def lay_out(entries: list[Entry], left: int, top: int, width: int) -> tuple[list[Shape], int]:
    """The legend's shapes, in as many rows as it takes, and its height."""
    per_row = width // ENTRY_WIDTH
    shapes: list[Shape] = []
    for position, entry in enumerate(entries):
        row, column = divmod(position, per_row)
        x, y = left + column * ENTRY_WIDTH + _RADIUS, top + (row + 0.5) * ENTRY_HEIGHT
        shapes += [*entry.sample((x, y)), Label((x + _RADIUS + 7, y), entry.name, 13, INK)]
    return shapes, -(-len(entries) // per_row) * ENTRY_HEIGHT
