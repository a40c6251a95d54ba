"""Whether a route keeps the rules. A caller's path and each of our own answers both go through this."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from gridroute.model.budget import checkpoint
from gridroute.model.cells import JUMP, OPEN, QUARTER_TURNS, SOLID, WAIT, WALL, Array
from gridroute.model.grid import Grid
from gridroute.model.questions import Problem

_DIAGONAL_MOVES = bytes([1, 3, 5, 7])


class Violation(NamedTuple):
    index: int  # type: ignore[assignment]  # of the first point at fault
    detail: str


def _faulty_actions(
    problem: Problem, grid: Grid, cells: Array, actions: Array
) -> Iterator[tuple[Array, str]]:
    """For each rule that the route could have broken, which of its actions break it."""
    rules, taken = problem.rules, actions.tobytes()  # bytes are the quickest to search
    if JUMP in taken:
        yield actions == JUMP, "is not next to the point before it"
    if not problem.may_wait and WAIT in taken:
        yield actions == WAIT, "repeats a point, and only a cycle or avoid allows waiting"
    has_diagonals = len(taken.translate(None, _DIAGONAL_MOVES)) < len(taken)
    if has_diagonals and rules.diagonals == "never":
        yield (actions < WAIT) & (actions % 2 == 1), "is a diagonal move, which the rules do not allow"
    if grid.exits is not None:
        is_barred = grid.exits[cells[:-1]] >> (actions & 7) & 1 == 0
        yield is_barred & (actions < WAIT), "is entered by a heading that is no exit of the cell before it"
    if rules.limits_steering:
        yield from _faulty_steering(problem, actions)
    entered = grid.kinds[cells[1:]]
    if np.count_nonzero(entered):
        entered[actions == WAIT] = OPEN
        if rules.has_body:
            yield entered != OPEN, "has no room for the agent"
        yield entered == SOLID, "is solid"
        breaks, faulty = (entered == WALL).nonzero()[0], np.zeros(len(actions), np.bool_)
        faulty[breaks[min(rules.max_breaks, len(breaks)) :]] = True
        yield faulty, "is a wall, and no breaks are left"
        if rules.cycle is not None:
            faulty[breaks] = ~rules.cycle.is_day(breaks)
            yield faulty, "is a wall, entered by night"
    if has_diagonals and rules.open_sides_needed in (1, 2):
        # Any other action has its own two cells for sides, and is left out below.
        across = grid.sideways.take(actions)
        sides = grid.kinds[cells[:-1] + across], grid.kinds[cells[1:] - across]
        is_cut = np.logical_or(*sides) if rules.open_sides_needed == 2 else np.logical_and(*sides)
        if np.count_nonzero(is_cut):
            rule = "agent_radius" if rules.agent_radius else rules.diagonals
            yield is_cut & (across != 0), f"cuts a corner that {rule} forbids"


def _runs_so_far(headings: Array) -> Array:
    """For each move, how many moves its run has had, itself included."""
    positions = np.arange(len(headings))
    is_first = np.append(True, headings[1:] != headings[:-1])[: len(headings)]
    return np.asarray(positions - np.maximum.accumulate(positions * is_first) + 1)


def _faulty_steering(problem: Problem, actions: Array) -> Iterator[tuple[Array, str]]:
    rules, is_move = problem.rules, actions < WAIT
    headings, faulty = actions[is_move], np.zeros(len(actions), np.bool_)
    runs = _runs_so_far(headings)
    angles = 90 * QUARTER_TURNS[np.append(problem.start_heading, headings)[:-1], headings]
    is_first = np.arange(len(headings)) == 0
    for moves, what in (
        (is_first & (angles > 0) & rules.strict_headings, "is not entered with the start_heading"),
        (angles > rules.max_turn_angle, "needs a turn that is sharper than max_turn_angle"),
        ((runs == 1) & ~is_first & (np.roll(runs, 1) < rules.min_straight), "ends a run before min_straight"),
        (runs > (rules.max_straight or len(runs)), "makes a run longer than max_straight"),
    ):
        faulty[is_move] = moves
        yield faulty, what


def faulty_step(problem: Problem, grid: Grid, cells: Array, actions: Array) -> Violation | None:
    """The first fault on the way, wherever the route ends."""
    if len(cells) == 0 or cells[0] != grid.index(problem.start):
        return Violation(0, f"The path must begin at the start, {list(problem.start)}.")
    index, fault = len(cells), None
    for faulty, what in _faulty_actions(problem, grid, cells, actions):
        checkpoint()
        if np.count_nonzero(faulty[: index - 1]):
            index, fault = int(faulty.argmax()) + 1, what
    for tick, what in () if problem.avoid is None else problem.avoid.collisions(cells):
        if tick < index:
            index, fault = tick, what
    return None if fault is None else Violation(index, f"{list(grid.point(cells[index]))} {fault}.")


def visits(problem: Problem, grid: Grid, cells: Array) -> list[int]:
    """The tick at which each waypoint is passed, up to the first that is not."""
    route, ticks, position = cells.tobytes() if problem.via else b"", [], 0
    for point in problem.via:
        wanted = cells.dtype.type(grid.index(point)).tobytes()
        position *= problem.via_order == "given"
        # A match that straddles two cells is none.
        while (position := route.find(wanted, position)) > 0 and position % len(wanted):
            position += 1
        if position < 0:
            break
        ticks.append(position // len(wanted))
    return ticks


def faulty_end(problem: Problem, grid: Grid, cells: Array, actions: Array) -> Violation | None:
    """A waypoint that was missed, or an end that is no goal or is not reached as the rules say."""
    rules, last, end = problem.rules, len(cells) - 1, grid.point(cells[-1])
    if (passed := len(visits(problem, grid, cells))) < len(problem.via):
        when = " in its turn" if problem.via_order == "given" else ""
        return Violation(last, f"The path does not pass {list(problem.via[passed])}{when}.")
    if end not in problem.goals:
        return Violation(last, f"The path ends at {list(end)}, which is not a goal.")
    if problem.avoid is not None and (visit := problem.avoid.later_visit(cells[-1], last)):
        return Violation(last, f"The path ends at {list(end)} too soon: {visit}.")
    if rules.limits_steering:
        headings = actions[actions < WAIT]
        if len(headings) and _runs_so_far(headings)[-1] < rules.min_straight:
            return Violation(last, "The last run is shorter than min_straight.")
        angle = (
            90 * QUARTER_TURNS[headings[-1] if len(headings) else problem.start_heading, problem.goal_heading]
        )
        if angle and rules.strict_headings:
            return Violation(last, "The path does not arrive with the goal_heading.")
        if angle > rules.max_turn_angle:
            return Violation(last, "The turn into goal_heading is sharper than max_turn_angle.")
    return None
