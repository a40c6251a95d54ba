"""Exits as arrows, and links as arcs."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from gridroute.model.budget import checkpoint
from gridroute.model.cells import COL_STEP, EAST, HEADINGS, ROW_STEP, SOLID, Array
from gridroute.model.edits import usable_exits
from gridroute.model.grid import Grid
from gridroute.model.rules import Rules
from gridroute.model.shortcuts import Link
from gridroute.render.frame import Frame
from gridroute.render.legend import Entry
from gridroute.render.marks import ROUTE_COLOUR
from gridroute.render.shapes import INK, PAPER, Disc, Line, Shape, Spot

LINK_COLOUR = "#0e8a94"
LEAST_ARROWED_CELL = 10
MAX_ARCS = 1_000
ARC_PIECES, MAX_BOW = 12, 36

_WAYS = [math.atan2(ROW_STEP[heading], COL_STEP[heading]) for heading in range(len(HEADINGS))]


def _toward(spot: Spot, angle: float, distance: float) -> Spot:
    return spot[0] + distance * math.cos(angle), spot[1] + distance * math.sin(angle)


def _arrowhead(tip: Spot, angle: float, size: float, colour: str, width: float) -> Line:
    barbs = [_toward(tip, angle + side * 0.75 * math.pi, size) for side in (1, -1)]
    return Line([barbs[0], tip, barbs[1]], colour, width)


def _exit_signs(exits: int, centre: Spot, cell: float) -> list[Shape]:
    """An arrowhead at the edge for each way out, where a route does not hide it. A box if there is none."""
    ways, width = [way for heading, way in enumerate(_WAYS) if exits >> heading & 1], max(cell / 26, 1)
    if not ways:
        return [Line([_toward(centre, way, cell * 0.4) for way in [*_WAYS[1::2], _WAYS[1]]], INK, width)]
    reach, size = (0.18, 0.42) if len(ways) == 1 else (0.43, 0.2 if len(ways) <= 4 else 0.15)
    return [_arrowhead(_toward(centre, way, cell * reach), way, cell * size, INK, width) for way in ways]


def _arrows(exits: Array, is_limited: Array, frame: Frame) -> list[Shape]:
    shapes: list[Shape] = []
    for its_exits, centre in zip(
        exits[is_limited].tolist(), frame.centres(np.argwhere(is_limited)), strict=True
    ):
        checkpoint()
        shapes += _exit_signs(its_exits, centre, frame.cell)
    return shapes


def arc(source: Spot, target: Spot, both_ways: bool, colour: str, width: float) -> list[Shape]:
    """It is bowed, so that it is not taken for a run of moves, and to the same side whichever way it goes."""
    (x, y), (far_x, far_y) = ends = sorted([source, target])
    length = math.dist(*ends)
    shares, bow = np.linspace(0, 1, ARC_PIECES + 1), min(0.45, 2 * MAX_BOW / length) if length else 0
    aside = bow * shares * (1 - shares)
    xs, ys = x + shares * (far_x - x) + aside * (far_y - y), y + shares * (far_y - y) - aside * (far_x - x)
    spots = list(zip(xs.tolist(), ys.tolist(), strict=True))[:: 1 if ends[0] == source else -1]
    shapes: list[Shape] = [Line(spots, colour, width)]
    for run in (spots, spots[::-1]) if both_ways else (spots,):
        (back_x, back_y), tip = run[-4:-2]
        angle = math.atan2(tip[1] - back_y, tip[0] - back_x)
        shapes.append(_arrowhead(tip, angle, min(3 + 2.2 * width, length / 4), colour, width))
    rings = [(width + 2, colour), ((width + 2) / 2, PAPER)]
    return shapes + [Disc(end, radius, fill) for end in ends for radius, fill in rings]


def _link_arcs(links: Sequence[Link], frame: Frame) -> list[Shape]:
    """Only their ends, if there are so many that their arcs would hide the board."""
    centres = frame.centres(np.array([end for link in links for end in link[:2]], np.int64).reshape(-1, 2))
    if len(links) > MAX_ARCS:
        return [Disc(centre, max(frame.cell * 0.15, 1.5), LINK_COLOUR) for centre in dict.fromkeys(centres)]
    width, shapes = max(frame.cell / 24, 1), list[Shape]()
    for link, source, target in zip(links, centres[::2], centres[1::2], strict=True):
        checkpoint()
        shapes += arc(source, target, link.both_ways, LINK_COLOUR, width)
    return shapes


def _arc_entry(name: str, colour: str) -> Entry:
    return Entry(name, lambda at: arc((at[0] - 6, at[1] + 4), (at[0] + 6, at[1] - 4), False, colour, 1))


_EXITS_ENTRY = Entry("Exit", lambda centre: _exit_signs(1 << EAST, centre, 24))
_LINK_ENTRY = _arc_entry("Link", LINK_COLOUR)
JUMP_ENTRY = _arc_entry("Jump", ROUTE_COLOUR)


class Passages(NamedTuple):
    layers: dict[str, list[Shape]]
    entries: list[Entry]
    unshown: Array | None  # whether each cell has limited exits for whose arrows there is no room


def passages_of(grid: Grid, frame: Frame, rules: Rules | None = None, links: Sequence[Link] = ()) -> Passages:
    """Exits that the rules could not use anyway are left out."""
    arrows, unshown = list[Shape](), None
    if grid.exits is not None:
        usable = usable_exits(rules is None or rules.diagonals != "never")
        exits = grid.inside(grid.exits) & usable
        is_limited = (exits != usable) & (grid.inside(grid.kinds) != SOLID)
        if frame.cell >= LEAST_ARROWED_CELL:
            arrows = _arrows(exits, is_limited, frame)
        else:
            unshown = is_limited
    entries = [_EXITS_ENTRY] * bool(arrows) + [_LINK_ENTRY] * bool(links)
    return Passages({"exits": arrows, "links": _link_arcs(links, frame)}, entries, unshown)
