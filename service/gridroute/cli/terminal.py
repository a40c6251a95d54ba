"""A board and its route as text. The symbols are ASCII, so that any terminal or log can show them."""

import math
from collections.abc import Sequence

import click
import numpy as np

from gridroute.model.areas import are_among
from gridroute.model.cells import EAST, JUMP, KIND_SYMBOLS, NORTH, OPEN, SOLID, SOUTH, WEST, Array
from gridroute.model.edits import usable_exits
from gridroute.model.grid import Grid
from gridroute.model.questions import Problem
from gridroute.model.result import Result
from gridroute.render.areas import NO_CELLS, areas_of, marked_goals, marked_start

MAX_LINES = 100
_COLOURS = {"cyan": "*", "magenta": "LJ", "red": "X", "yellow": "VK", "green": "SG", "blue": "DT"}
_STYLED = {
    ord(symbol): click.style(symbol, fg=colour, bold=True)
    for colour, symbols in _COLOURS.items()
    for symbol in symbols
}
_ARROWS = {NORTH: "^", EAST: ">", SOUTH: "v", WEST: "<"}
_REASONS = {"goal-blocked": "the goal cannot be entered", "no-route": "no route leads to the goal"}


def draw_in_text(problem: Problem, result: Result, width: int) -> str:
    """A board too large for `width` characters, or for MAX_LINES, is shrunk to fit."""
    board, problem = problem.board, problem.as_solved(result)
    scale = math.ceil(max(board.cols / width, board.rows / MAX_LINES))
    with board.prepared(problem.edits) as grid:
        symbols = _cells(grid, problem) if scale == 1 else _blocks(grid.inside(grid.kinds), scale)
        path, others, areas = result.path_array, problem.avoid, areas_of(problem, grid)
        taken = np.flatnonzero(problem.rules.is_leap(*np.diff(path, axis=0).T))
        is_jump = problem.shortcuts(grid).between(grid.indexes(path), grid)[0][taken] == JUMP
    leaps = np.stack([path[taken], path[taken + 1]], axis=1)
    on_route = board.grid.indexes(path)

    def points(cells: Array, *, passed: bool = False) -> Array:
        return board.grid.points(on_route[are_among(on_route, cells)] if passed else cells)

    # From the bottom up. An area lies under the route, and shows in capitals where the route meets it.
    keys, doors = (np.unique(np.concatenate([NO_CELLS, *each])) for each in (areas.keys, areas.doors))
    layers: dict[str, Array | Sequence[Sequence[int]]] = {
        "s": points(areas.starts),
        "g": points(areas.goals),
        "t": points(areas.gates),
        "d": points(doors),
        "k": points(keys),
        "-": others.points if others else [],
        "o": problem.links.ends,
        "*": path,
        "A": others.points[others.parked] if others else [],
        "J": leaps[is_jump],
        "L": leaps[~is_jump],
        "T": points(areas.gates, passed=True),
        "D": points(doors, passed=True),
        "K": points(keys, passed=True),
        "X": result.broken_walls,
        "V": problem.via,
        "G": marked_goals(problem, result),
        "S": marked_start(problem, result),
    }
    for symbol, where in layers.items():
        rows, cols = np.asarray(where, np.int64).reshape(-1, 2).T // scale
        symbols[rows, cols] = ord(symbol)
    lines = [row.tobytes().decode().translate(_STYLED) for row in symbols]
    if scale > 1:
        lines.append(f"{board.rows} x {board.cols} cells, {scale} x {scale} to a character; see --picture")
    return "\n".join(lines)


def _cells(grid: Grid, problem: Problem) -> Array:
    """An open cell shows its exits, or else its weight, or else that it has a terrain."""
    kinds, terrain = grid.inside(grid.kinds), problem.board.terrain
    symbols = KIND_SYMBOLS[kinds]
    if terrain is not None:
        symbols[(terrain.numbers != 0) & (kinds == OPEN)] = ord(":")
    if grid.weights is not None:
        weights = grid.inside(grid.weights)
        symbols[weights != 1] = ord("~")
        for digit in (0, *range(2, 10)):
            symbols[weights == digit] = ord(str(digit))
    if grid.exits is not None:
        usable = usable_exits(problem.rules.diagonals != "never")
        exits = np.where(kinds == OPEN, grid.inside(grid.exits) & usable, usable)
        symbols[exits != usable] = ord("+")
        for heading, arrow in _ARROWS.items():
            symbols[exits == 1 << heading] = ord(arrow)
    return symbols


def _blocks(kinds: Array, scale: int) -> Array:
    """A block is closed if a third of its cells are, so that thin walls still show."""
    row_starts, col_starts = (np.arange(0, length, scale) for length in kinds.shape)

    def counted(cells: Array) -> Array:
        by_row = np.add.reduceat(cells, col_starts, axis=1, dtype=np.int32)
        return np.add.reduceat(by_row, row_starts, axis=0)

    closed, solid = counted(kinds != OPEN), counted(kinds == SOLID)
    is_closed = 3 * closed >= counted(np.ones(kinds.shape, np.bool_))
    return KIND_SYMBOLS[is_closed * (1 + (2 * solid > closed))]


def summary_of(result: Result, *, shows_start: bool = False) -> str:
    reason = _REASONS.get(result.reason or "")
    if result.cost is None:
        return f"unreachable: {reason}"
    counts = {
        "move": result.moves,
        "turn": result.turns,
        "break": result.breaks,
        "wait": result.waits,
        "link": result.links_used,
        "jump": result.jumps_used,
    }
    facts = [f"cost {_short(result.cost)}"] + [
        f"{count} {name}{'' if count == 1 else 's'}"
        for name, count in counts.items()
        if count or name in ("move", "turn")
    ]
    line = f"{result.status}: {', '.join(facts)}"
    if shows_start:
        line += f"; starts at {result.path_array[0].tolist()}"
    if result.keys:
        line += f"; picks up key{'s' * (len(result.keys) > 1)} {', '.join(map(str, result.keys))}"
    if reason:
        line += f"; ends at {result.end}, since {reason}"
    if result.claimed_cost is not None:
        line += f"; {result.algorithm} is not exact, and claims {_short(result.claimed_cost)}"
    return line


def _short(cost: float) -> str:
    return str(cost) if isinstance(cost, int) else f"{cost:.10g}"
