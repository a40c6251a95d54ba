"""A field as a heat map: each cell in the colour of its cost, over a scale."""

import math
from itertools import pairwise

import numpy as np

from gridroute.model.areas import Region
from gridroute.model.budget import checkpoint
from gridroute.model.cells import KIND_NAMES, OPEN, Array
from gridroute.model.cost_field import CostField
from gridroute.model.questions import FieldQuestion
from gridroute.render import legend, marks
from gridroute.render.areas import NO_CELLS, areas_of, draw_areas
from gridroute.render.captions import counted
from gridroute.render.frame import Frame
from gridroute.render.passages import passages_of
from gridroute.render.scene import MARGIN, MAX_MARKS, board_layer, signs, top_of, under, with_legend
from gridroute.render.shapes import INK, PAPER, Cells, Label, Line, Scene, Shape
from gridroute.render.tones import PALETTE, mix
from gridroute.render.wash import Wash, borders_of

# They darken all the way, so the order survives grey print and colour blindness. None is a wall's grey.
_STOPS = ("#fdf0a8", "#f9b256", "#e8634f", "#a92a7a", "#4a1486")
_SHADES_PER_STOP = 16
_SHADES = [
    mix(light, dark, step / _SHADES_PER_STOP)
    for light, dark in pairwise(_STOPS)
    for step in range(_SHADES_PER_STOP)
]
FIRST_SHADE = len(KIND_NAMES)  # a cell that is out of reach keeps the tone of its kind
HEAT_PALETTE = (*PALETTE[:FIRST_SHADE], *_SHADES)

SCALE_WIDTH, SCALE_HEIGHT, SCALE_ROOM, TICKS = 400, 14, 44, 5
CELLS_PER_CHECK = 1 << 16
LEAST_OUTLINED_CELL = 8  # in pixels


def heat_map_of(question: FieldQuestion, found: CostField) -> Scene:
    costs = found.costs()
    is_reached = np.isfinite(costs)
    reached = int(np.count_nonzero(is_reached))
    least = float(costs.min(where=is_reached, initial=math.inf))
    greatest = float(costs.max(where=is_reached, initial=0))
    if math.isclose(least, greatest):  # as along a corridor's best routes, whose sums differ only by rounding
        greatest = least
    # Areas are drawn as such. These are the ends that get a mark each.
    ends = {
        mark: np.array(points)
        for mark, points in zip((marks.START, marks.GOAL), question.ends, strict=True)
        if not isinstance(points, Region) and 0 < len(points) <= MAX_MARKS
    }

    title = "Cost to the goal" if question.goals else "Cost from the start"
    if question.is_corridor:
        title = "Cost of a route through each cell"
    facts = f"{counted(reached, 'cell')} within reach"
    if reached:
        facts += f", at {_short(least)} to {_short(greatest)}"
    heading, frame = top_of(question.board, title, [facts])
    wash = Wash(question.board, frame)
    height_entries = wash.shade_heights(in_colour=False)
    with question.board.prepared(question.edits) as grid:
        tones = grid.inside(grid.kinds).copy()
        passages = passages_of(grid, frame, question.rules, question.links)
        areas = areas_of(question, grid)
        if marks.START in ends:
            areas = areas._replace(starts=NO_CELLS)
        area_layers, area_entries = draw_areas(areas, grid, frame, wash, is_under_costs=True)
    _shade(tones, costs, is_reached, least, greatest)
    borders = _borders(found.nearest(), frame, wash) if question.nearest else []

    layers: dict[str, list[Shape]] = {
        "caption": heading,
        "board": board_layer(tones, HEAT_PALETTE, frame, wash),
        **({"borders": borders} if borders else {}),
        **passages.layers,
        "costs": _numbers(costs, tones, frame),
        **area_layers,
        **{mark.layer: signs(mark, points, frame) for mark, points in ends.items()},
    }
    if reached:
        layers["scale"] = _scale(least, greatest, under(frame))
    entries = legend.mark_entries(ends) + [
        legend.tone_entry("Out of reach" if kind == OPEN else name.capitalize(), kind)
        for kind, name in enumerate(KIND_NAMES)
        if (tones == kind).any()
    ]
    entries += [*passages.entries, *area_entries, *height_entries, *[legend.BORDER_ENTRY] * question.nearest]
    return with_legend(title, [facts], frame, layers, entries, SCALE_ROOM if reached else 0)


def _shade(tones: Array, costs: Array, is_reached: Array, least: float, greatest: float) -> None:
    """A few rows at a time, so that a large field is never copied whole."""
    step = max(CELLS_PER_CHECK // costs.shape[1], 1)
    for top in range(0, len(costs), step):
        checkpoint()
        rows = slice(top, top + step)
        shares = (costs[rows][is_reached[rows]] - least) / (greatest - least or 1)
        shades = np.minimum(shares * len(_SHADES), len(_SHADES) - 1).astype(np.uint8)
        tones[rows][is_reached[rows]] = FIRST_SHADE + shades


def _borders(nearest: Array, frame: Frame, wash: Wash) -> list[Shape]:
    """Between cells that have different sources. Where cells are small, the wash shows them instead."""
    if frame.cell < LEAST_OUTLINED_CELL:
        wash.outline(nearest, INK)
        return []
    below, beside = (np.argwhere(each) for each in borders_of(nearest))
    # Each side ends at the bottom right corner of its cell.
    firsts = np.concatenate([np.add(below, (0.5, -0.5)), np.add(beside, (-0.5, 0.5))])
    lasts = np.concatenate([below, beside]) + 0.5
    return [Line([*ends], INK, 2) for ends in zip(frame.centres(firsts), frame.centres(lasts), strict=True)]


def _short(cost: float) -> str:
    return f"{cost:,.0f}" if 1000 <= cost < 1e9 else f"{cost:.4g}"


def _numbers(costs: Array, tones: Array, frame: Frame) -> list[Shape]:
    """Each cell's cost, where cells are large enough to hold it."""
    if frame.cell < marks.LEAST_COSTED_CELL:
        return []
    points = np.argwhere(tones >= FIRST_SHADE)
    labels: list[Shape] = []
    for centre, (row, col) in zip(frame.centres(points), points.tolist(), strict=True):
        text, is_dark = _short(costs[row, col]), tones[row, col] - FIRST_SHADE > 0.55 * len(_SHADES)
        size = frame.cell * min(0.32, 1.5 / len(text))
        labels.append(Label(centre, text, size, PAPER if is_dark else INK, centred=True))
    return labels


def _scale(least: float, greatest: float, top: int) -> list[Shape]:
    """A bar of the shades, with costs along it."""
    is_flat, bottom = least == greatest, top + SCALE_HEIGHT
    shades = np.arange(1 if is_flat else len(_SHADES), dtype=np.uint8)[None]
    shapes: list[Shape] = [Cells(shades, _SHADES, MARGIN, top, SCALE_WIDTH, SCALE_HEIGHT)]
    for share in [0.0] if is_flat else np.linspace(0, 1, TICKS).tolist():
        x, text = MARGIN + share * SCALE_WIDTH, _short(least + share * (greatest - least))
        shapes += [
            Line([(x, bottom), (x, bottom + 4)], INK, 1),
            Label((x, bottom + 14), text, 12, INK, share > 0),
        ]
    return shapes
