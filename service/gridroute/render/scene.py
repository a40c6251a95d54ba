"""From a problem and its result to the shapes that show them."""

from collections.abc import Sequence
from contextlib import nullcontext
from itertools import pairwise

import numpy as np

from gridroute.model.board import Board
from gridroute.model.cells import Array
from gridroute.model.grid import Grid
from gridroute.model.questions import Problem
from gridroute.model.result import Result
from gridroute.model.rules import Rules
from gridroute.render import captions, legend, marks
from gridroute.render.areas import areas_of, draw_areas, marked_goals, marked_start
from gridroute.render.frame import Frame
from gridroute.render.marks import Mark
from gridroute.render.passages import ARC_PIECES, JUMP_ENTRY, arc, passages_of
from gridroute.render.shapes import FAINT_INK, INK, RULE, Cells, Label, Line, Scene, Shape
from gridroute.render.tones import PALETTE, tones_of
from gridroute.render.wash import Wash

MARGIN = 24
LINE_HEIGHT = 20
LEAST_WIDTH = 3 * legend.ENTRY_WIDTH + 40
LEAST_RULED_CELL, LEAST_NUMBERED_CELL = 10, 20
# Past these, the route or a kind of mark is painted on the cells, to keep the picture quick to open.
MAX_CORNERS, MAX_MARKS = 20_000, 1_000
MAX_TRAILS = 40  # of several agents; more would hide the board


def top_of(board: Board, title: str, lines: list[str]) -> tuple[list[Shape], Frame]:
    """The caption, and the board's place under it."""
    heading: list[Shape] = [Label((MARGIN, MARGIN + 10), title, 22, INK)]
    for position, line in enumerate(lines, 2):
        heading.append(Label((MARGIN, MARGIN + position * LINE_HEIGHT), line, 13, FAINT_INK))
    top = MARGIN + (len(lines) + 2) * LINE_HEIGHT + 4
    return heading, Frame.fitting(board.rows, board.cols, MARGIN, top)


def board_layer(tones: Array, palette: Sequence[str], frame: Frame, wash: Wash | None = None) -> list[Shape]:
    cells = Cells(
        tones, palette, frame.left, frame.top, frame.width, frame.height, wash.image() if wash else None
    )
    return [cells, *_rulings(frame)]


def under(frame: Frame) -> int:
    """The top of whatever follows the board."""
    return frame.top + frame.height + 16


def with_legend(
    title: str,
    lines: list[str],
    frame: Frame,
    layers: dict[str, list[Shape]],
    entries: list[legend.Entry],
    room: int = 0,
) -> Scene:
    """The whole picture. `room` is left between the board and the legend."""
    width, top = max(frame.width, LEAST_WIDTH), under(frame) + room
    key, height = legend.lay_out(entries, MARGIN, top, width)
    return Scene(
        width + 2 * MARGIN, top + height + MARGIN - 6, title, "; ".join(lines), layers | {"legend": key}
    )


def scene_of(problem: Problem, result: Result) -> Scene:
    title, lines = captions.title_of(result), captions.lines_of(result)
    board, problem = problem.board, problem.as_solved(result)
    heading, frame = top_of(board, title, lines)

    wash = Wash(board, frame)
    height_entries = wash.shade_heights()
    is_round = problem.rules.agent_radius or problem.rules.clearance
    with board.prepared(problem.edits) as grid, problem.prepared() if is_round else nullcontext(grid) as met:
        passages = passages_of(grid, frame, problem.rules, problem.links)
        tones = tones_of(
            met, board.terrain, passages.unshown, result.explored_array, grid if is_round else None
        )
        weights = weight_labels(met, frame)
        area_layers, area_entries = draw_areas(areas_of(problem, grid), grid, frame, wash)
    smooth = _smooth_line(problem, result, frame)
    marked = _marked_cells(problem, result)
    entries = [
        *legend.mark_entries(reversed(marked)),
        *([legend.ROUTE_ENTRY] if result.moves or result.links_used else []),
        *([JUMP_ENTRY] if result.jumps_used else []),
        *area_entries,
        *([legend.SMOOTH_ENTRY] if smooth else []),
        *passages.entries,
        *legend.cell_entries(tones, board.terrain),
        *height_entries,
    ]
    palette = list(PALETTE)

    def paint(points: Array, colour: str) -> list[Shape]:
        tones[points[:, 0], points[:, 1]] = len(palette)
        palette.append(colour)
        return []

    layers = {
        "caption": heading,
        "board": board_layer(tones, palette, frame, wash),
        "weights": weights,
        **passages.layers,
        "avoided": _other_trails(problem, frame),
    }
    corners, link_starts = _corners(result.path_array, problem.rules)
    if len(corners) > MAX_CORNERS or len(link_starts) > MAX_MARKS:
        layers["route"] = paint(result.path_array, marks.ROUTE_COLOUR)
    else:
        # The more a route winds on a fine board, the thinner it must be to leave the board visible.
        thickness = max(frame.cell * 0.18, 3 if len(corners) < 1000 else 1)
        layers["route"] = _trail(corners, link_starts, frame, marks.ROUTE_COLOUR, thickness)
    layers |= {"smooth": smooth, **area_layers}
    for mark, points in marked.items():
        shapes = paint(points, mark.colour) if len(points) > MAX_MARKS else signs(mark, points, frame)
        layers[mark.layer] = shapes
    return with_legend(title, lines, frame, layers, entries)


def _marked_cells(problem: Problem, result: Result) -> dict[Mark, Array]:
    """The cells of each kind of mark that occurs, from the bottom layer up."""
    path = result.path_array
    stays = np.append(False, (path[1:] == path[:-1]).all(axis=1))
    others = problem.avoid
    cells = {
        marks.OTHER: others.points[others.firsts] if others else path[:0],
        marks.PARKED: others.points[others.parked] if others else path[:0],
        marks.SNAPPED: np.array([was for _, was, _ in problem.snapped or ()]),
        marks.WAIT: path[:-1][stays[1:] & ~stays[:-1]],
        marks.BROKEN_WALL: np.array(result.broken_walls),
        marks.NEAREST: path[-1:] if result.status == "partial" else path[:0],
        # Waypoints are numbered as they are visited.
        marks.WAYPOINT: np.array(problem.via)[result.visit_order or slice(None)],
        marks.GOAL: marked_goals(problem, result),
        marks.START: marked_start(problem, result),
    }
    return {mark: points for mark, points in cells.items() if len(points)}


def _corners(path: Array, rules: Rules) -> tuple[Array, Array]:
    """The path without the points that lie on a straight run, and where in that each link begins."""
    steps, is_link = np.diff(path, axis=0), np.zeros(len(path), bool)
    is_link[:-1] = rules.is_leap(*steps.T)
    kept = np.ones(len(path), bool)
    kept[1:-1] = (steps[1:] != steps[:-1]).any(axis=1) | is_link[1:-1]
    return path[kept], np.flatnonzero(is_link[kept])


def _trail(corners: Array, link_starts: Array, frame: Frame, colour: str, width: float) -> list[Shape]:
    stretches = [frame.centres(stretch) for stretch in np.split(corners, link_starts + 1)]
    shapes: list[Shape] = [Line(spots, colour, width) for spots in stretches if len(spots) > 1]
    for before, after in pairwise(stretches):
        shapes += arc(before[-1], after[0], False, colour, max(width / 2, 2))
    return shapes


def _other_trails(problem: Problem, frame: Frame) -> list[Shape]:
    """The paths of `avoid`, unless there are so many that they would hide the board."""
    if (others := problem.avoid) is None or len(others.movers) > MAX_TRAILS:
        return []
    trails = [_corners(path, problem.rules) for path in np.split(others.points, others.firsts[1:])]
    if sum(len(corners) + ARC_PIECES * len(links) for corners, links in trails) > MAX_CORNERS:
        return []
    width = max(frame.cell * 0.06, 1)
    return [shape for trail in trails for shape in _trail(*trail, frame, marks.OTHERS_COLOUR, width)]


def _smooth_line(problem: Problem, result: Result, frame: Frame) -> list[Shape]:
    """It breaks off at each link, which the route's own line shows."""
    if result.smooth is None or not 1 < len(points := np.array(result.smooth["points"])) <= MAX_CORNERS:
        return []
    path, grid = result.path_array, problem.board.grid
    taken = np.flatnonzero(problem.rules.is_leap(*np.diff(path, axis=0).T))
    links = set(zip(grid.indexes(path[taken]).tolist(), grid.indexes(path[taken + 1]).tolist(), strict=True))
    breaks = [at for at, ends in enumerate(pairwise(grid.indexes(points).tolist()), 1) if ends in links]
    stretches = [frame.centres(stretch) for stretch in np.split(points, breaks) if len(stretch) > 1]
    return [Line(spots, marks.SMOOTH_COLOUR, max(frame.cell * 0.07, 1.5)) for spots in stretches]


def signs(mark: Mark, points: Array, frame: Frame) -> list[Shape]:
    least_radius = 9 if mark.letter else 6
    radius = max(frame.cell * 0.36, least_radius if len(points) <= 100 else 3)
    return [
        shape
        for number, centre in enumerate(frame.centres(points), 1)
        for shape in mark.shapes(centre, radius, str(number) if mark is marks.WAYPOINT else None)
    ]


def _rulings(frame: Frame) -> list[Shape]:
    """The board's edge and, where cells are large enough, the lines between them."""
    left, top, right, bottom = frame.left, frame.top, frame.left + frame.width, frame.top + frame.height
    lines: list[Shape] = []
    if (cell := int(frame.cell)) >= LEAST_RULED_CELL:
        lines += [Line([(x, top), (x, bottom)], RULE, 0.5) for x in range(left + cell, right, cell)]
        lines += [Line([(left, y), (right, y)], RULE, 0.5) for y in range(top + cell, bottom, cell)]
    return [*lines, Line([(left, top), (right, top), (right, bottom), (left, bottom), (left, top)], RULE, 1)]


def weight_labels(grid: Grid, frame: Frame) -> list[Shape]:
    """Each weight other than 1, in its cell's corner, where the route does not cover it."""
    if grid.weights is None or frame.cell < LEAST_NUMBERED_CELL:
        return []
    weights, cell = grid.inside(grid.weights), frame.cell
    points = np.argwhere(weights != 1)
    labels: list[Shape] = []
    for (x, y), weight in zip(frame.centres(points), weights[weights != 1].tolist(), strict=True):
        text = f"{weight:.4g}"
        size = min(max(cell * 0.27, 9), cell * 1.4 / len(text))
        labels.append(Label((x - cell * 0.42, y - cell * 0.27), text, size, INK))
    return labels
