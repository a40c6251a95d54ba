"""The signs on a board. Each kind has a shape of its own, so none is told by colour alone."""

from collections.abc import Callable
from typing import NamedTuple

from gridroute.render.shapes import FAINT_INK, INK, PAPER, Disc, Label, Line, Polygon, Shape, Spot

ROUTE_COLOUR, SMOOTH_COLOUR, OTHERS_COLOUR = "#1d5fd6", "#0b1220", "#b7791f"
LEAST_COSTED_CELL = 28  # in pixels: one that has room for its cost
_SQUARE = ((-1, -1), (1, -1), (1, 1), (-1, 1))
_DIAMOND = ((0, -1), (1, 0), (0, 1), (-1, 0))


def _around(centre: Spot, radius: float, *offsets: Spot) -> list[Spot]:
    return [(centre[0] + x * radius, centre[1] + y * radius) for x, y in offsets]


def square(centre: Spot, radius: float, colour: str) -> Polygon:
    return Polygon(_around(centre, radius, *_SQUARE), colour)


def _disc(centre: Spot, radius: float, colour: str) -> list[Shape]:
    return [Disc(centre, radius * 1.15, PAPER), Disc(centre, radius, colour)]


def _tile(centre: Spot, radius: float, colour: str) -> list[Shape]:
    return [square(centre, radius * 1.05, PAPER), square(centre, radius * 0.9, colour)]


def _diamond(centre: Spot, radius: float, colour: str) -> list[Shape]:
    return [
        Polygon(_around(centre, radius * 1.4, *_DIAMOND), PAPER),
        Polygon(_around(centre, radius * 1.2, *_DIAMOND), colour),
    ]


def _ring(centre: Spot, radius: float, colour: str) -> list[Shape]:
    return [Disc(centre, radius, colour), Disc(centre, radius * 0.6, PAPER)]


def _cross(centre: Spot, radius: float, colour: str) -> list[Shape]:
    strokes = [
        Line(_around(centre, radius * 0.45, *_SQUARE[first::2]), colour, radius * 0.3) for first in (0, 1)
    ]
    return [Disc(centre, radius, PAPER), *strokes]


def _pause(centre: Spot, radius: float, colour: str) -> list[Shape]:
    bars = [Line(_around(centre, radius * 0.3, (x, -1), (x, 1)), PAPER, radius * 0.24) for x in (-0.8, 0.8)]
    return [*_disc(centre, radius * 0.8, colour), *bars]


def _key(centre: Spot, radius: float, colour: str) -> list[Shape]:
    """Its bow is large enough to hold the number of its lock."""
    strokes = (((0, 0), (0.95, 0.95)), ((0.9, 0.9), (0.62, 1.18)), ((0.62, 0.62), (0.4, 0.84)))
    blade = [Line(_around(centre, radius, *stroke), colour, radius * 0.26) for stroke in strokes]
    return [Disc(centre, radius * 0.8, PAPER), *blade, Disc(centre, radius * 0.72, colour)]


def _door(centre: Spot, radius: float, colour: str) -> list[Shape]:
    arch = ((-0.75, 1), (-0.75, -0.5), (-0.4, -0.95), (0, -1.05), (0.4, -0.95), (0.75, -0.5), (0.75, 1))
    return [
        Polygon(_around(centre, radius * 1.15, *arch), PAPER),
        Polygon(_around(centre, radius, *arch), colour),
    ]


def _hourglass(centre: Spot, radius: float, colour: str) -> list[Shape]:
    bulbs = (_around(centre, radius * 0.6, (-0.8, side), (0.8, side), (0, 0)) for side in (-1, 1))
    return [Disc(centre, radius, PAPER), *(Polygon(bulb, colour) for bulb in bulbs)]


class Mark(NamedTuple):
    name: str
    colour: str
    outline: Callable[[Spot, float, str], list[Shape]]
    letter: str = ""

    @property
    def layer(self) -> str:
        return self.name.lower().replace(" ", "-")

    def shapes(self, centre: Spot, radius: float, text: str | None = None) -> list[Shape]:
        """`text` takes the place of the mark's letter."""
        shapes = self.outline(centre, radius, self.colour)
        if text := text or self.letter:
            shapes.append(Label(centre, text, radius * min(1.25, 2 / len(text)), PAPER, centred=True))
        return shapes


START = Mark("Start", "#13795b", _disc, "S")
GOAL = Mark("Goal", "#c2325b", _tile, "G")
WAYPOINT = Mark("Waypoint", "#7444c4", _diamond, "1")
NEAREST = Mark("Nearest cell", ROUTE_COLOUR, _ring)
SNAPPED = Mark("Snapped from", FAINT_INK, _ring)
BROKEN_WALL = Mark("Broken wall", "#c8480c", _cross)
WAIT = Mark("Wait", INK, _pause)
STARTS = Mark("Possible start", START.colour, _ring)
GOALS = Mark("Goal area", GOAL.colour, _ring)
KEY = Mark("Key", "#8a6100", _key, "0")
DOOR = Mark("Door", "#7a3e12", _door, "0")
GATE = Mark("Timed gate", "#a21caf", _hourglass)
OTHER = Mark("Other agent", OTHERS_COLOUR, _ring)
PARKED = Mark("Other stays", OTHERS_COLOUR, _disc)
