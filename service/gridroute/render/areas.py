"""Starts, goals, gates, keys and doors. Any may be millions of cells, so they stay in arrays."""

from typing import NamedTuple

import numpy as np

from gridroute.model.areas import Region, cells_in
from gridroute.model.budget import checkpoint, reserve
from gridroute.model.cells import OPEN, Array
from gridroute.model.grid import Grid
from gridroute.model.questions import Problem, Question
from gridroute.model.result import NO_POINTS, Result
from gridroute.render import marks
from gridroute.render.frame import Frame
from gridroute.render.legend import Entry, mark_entries
from gridroute.render.shapes import PAPER, Shape
from gridroute.render.tones import mix
from gridroute.render.wash import Wash

NO_CELLS = np.empty(0, np.int64)
BYTES_PER_CELL = 48  # of an area, while it is sifted and drawn
MAX_SIGNED = 100  # an area of more cells is tinted, and has one sign
FINE_CELL = 4  # in pixels. Below it, a tint must be strong to be seen


class Areas(NamedTuple):
    """Sorted cells, without those that are closed anyway. `keys` and `doors` are by lock."""

    starts: Array
    goals: Array  # only those of a rectangle or a terrain. Listed ones each get a mark
    gates: Array
    keys: list[Array]
    doors: list[Array]


def areas_of(question: Question, grid: Grid) -> Areas:
    def usable(cells: Array) -> Array:
        checkpoint()
        reserve(BYTES_PER_CELL * len(cells))
        return np.asarray(cells[question.rules.can_enter(grid.kinds[cells])])

    goals, closures, locks = question.ends[1], question.closures, question.locks
    starts = cells_in(getattr(question, "starts", ()), grid)
    gates = usable(closures.cells) if closures else NO_CELLS
    return Areas(
        starts[grid.kinds[starts] == OPEN],
        usable(goals.cells) if isinstance(goals, Region) else NO_CELLS,
        gates[np.diff(gates, prepend=-1) != 0],  # several closures may cover a cell
        [*map(usable, locks.keys)] if locks else [],
        [*map(usable, locks.doors)] if locks else [],
    )


def draw_areas(
    areas: Areas, grid: Grid, frame: Frame, wash: Wash, *, is_under_costs: bool = False
) -> tuple[dict[str, list[Shape]], list[Entry]]:
    """Their signs, by layer, and their entries. A key and its door bear their lock's position in `locks`."""
    layers: dict[str, list[Shape]] = {}
    shown = []
    for mark, text, cells in (
        (marks.STARTS, None, areas.starts),
        (marks.GOALS, None, areas.goals),
        (marks.GATE, None, areas.gates),
        *((marks.DOOR, str(number), cells) for number, cells in enumerate(areas.doors)),
        *((marks.KEY, str(number), cells) for number, cells in enumerate(areas.keys)),
    ):
        if len(cells) == 0:
            continue
        checkpoint()
        tint = mix(mark.colour, PAPER, 0.4 if frame.cell < FINE_CELL else 0.72)
        is_large = len(cells) > MAX_SIGNED
        if is_large or not is_under_costs:
            wash.tint(cells, tint, striped=is_under_costs)  # a plain tint would look like another cost
        signed = _middle(grid.points(cells)) if is_large else grid.points(cells)
        radius, shift = max(frame.cell * 0.36, 9 if text or is_large else 5), 0.0
        if is_under_costs and frame.cell >= marks.LEAST_COSTED_CELL:  # in a corner, clear of the figure
            radius, shift = frame.cell * 0.19, frame.cell * 0.29
        layer = layers.setdefault(mark.layer, [])
        for x, y in frame.centres(signed):
            layer += mark.shapes((x + shift, y - shift), radius, text)
        shown.append(mark)
    return layers, mark_entries(dict.fromkeys(shown))


def _middle(points: Array) -> Array:
    """The one that is nearest to their centre, as 1 x 2."""
    rows, cols = points.T
    return points[[(np.abs(rows - int(rows.mean())) + np.abs(cols - int(cols.mean()))).argmin()]]


def marked_start(problem: Problem, result: Result) -> Array:
    """Of several starts, the one that the route takes."""
    return result.path_array[:1] if problem.starts else np.array([problem.start])


def marked_goals(problem: Problem, result: Result) -> Array:
    """Of a rectangle or a terrain, the cell that the route reaches."""
    if isinstance(problem.goals, Region):
        return result.path_array[-1:] if result.status == "solved" else NO_POINTS
    return np.array(problem.goals)
