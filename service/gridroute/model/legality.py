"""Whether a route keeps the rules. A caller's path and each of our own answers both go through this."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from gridroute.model.budget import checkpoint
from gridroute.model.cells import JUMP, NO_ACTION, OPEN, QUARTER_TURNS, SOLID, WAIT, WALL, Array
from gridroute.model.grid import Grid

if TYPE_CHECKING:
    from gridroute.model.questions import Problem

_DIAGONAL_MOVES = bytes([1, 3, 5, 7])


class Violation(NamedTuple):
    index: int  # type: ignore[assignment]  # of the first point at fault
    detail: str


class Walk(NamedTuple):
    """A path that is yet to be checked: its cell at each tick, and the actions between them."""

    problem: "Problem"
    grid: Grid
    cells: Array
    actions: Array


def first_of(is_faulty: Array, what: str) -> Iterator[tuple[int, str]]:
    """What a check gives, from a flag for each action."""
    if np.count_nonzero(is_faulty):
        yield int(is_faulty.argmax()) + 1, what


def _faulty_actions(walk: Walk) -> Iterator[tuple[Array, str]]:
    """For each way in which the board could bar the route, which of its actions it bars."""
    problem, grid, cells, actions = walk
    rules, taken = problem.rules, actions.tobytes()  # bytes are the quickest to search
    if NO_ACTION in taken:
        yield actions == NO_ACTION, "is not next to the point before it"
    if not problem.may_wait and WAIT in taken:
        yield actions == WAIT, "repeats a point, and only a cycle, closures or avoid allow waiting"
    has_diagonals = len(taken.translate(None, _DIAGONAL_MOVES)) < len(taken)
    if has_diagonals and rules.diagonals == "never":
        yield (actions < WAIT) & (actions % 2 == 1), "is a diagonal move, which the rules do not allow"
    if grid.exits is not None:
        is_barred = grid.exits[cells[:-1]] >> (actions & 7) & 1 == 0
        yield is_barred & (actions < WAIT), "is entered by a heading that is no exit of the cell before it"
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


def faulty_steering(walk: Walk) -> Iterator[tuple[int, str]]:
    problem, actions = walk.problem, walk.actions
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
        yield from first_of(faulty, what)


def faulty_last_run(walk: Walk) -> str | None:
    problem, rules, headings = walk.problem, walk.problem.rules, walk.actions[walk.actions < WAIT]
    if len(headings) and _runs_so_far(headings)[-1] < rules.min_straight:
        return "The last run is shorter than min_straight."
    angle = 90 * QUARTER_TURNS[headings[-1] if len(headings) else problem.start_heading, problem.goal_heading]
    if angle and rules.strict_headings:
        return "The path does not arrive with the goal_heading."
    return (
        "The turn into goal_heading is sharper than max_turn_angle." if angle > rules.max_turn_angle else None
    )


def any_move(walk: Walk) -> Iterator[tuple[int, str]]:
    return first_of(walk.actions < WAIT, "is reached by a move, and walk is false")


def too_many_jumps(walk: Walk) -> Iterator[tuple[int, str]]:
    jumps = (walk.actions == JUMP).cumsum()
    return first_of(jumps > walk.problem.rules.max_jumps, "is reached by a jump, and no jumps are left")


def faulty_step(walk: Walk) -> Violation | None:
    """The first fault on the way, wherever the route ends."""
    problem, grid, cells, _ = walk
    if len(cells) == 0 or grid.point(cells[0]) not in problem.ends[0] or grid.kinds[cells[0]] != OPEN:
        where = "an open cell of starts" if problem.starts else f"the start, {list(problem.start)}"
        return Violation(0, f"The path must begin at {where}.")
    faults: list[tuple[int, str]] = []
    for is_faulty, what in _faulty_actions(walk):
        checkpoint()
        faults += first_of(is_faulty, what)
    for check in problem.checks.on_the_way:
        checkpoint()
        faults += check(walk)
    if not faults:
        return None
    index, fault = min(faults, key=lambda fault: fault[0])
    return Violation(int(index), f"{list(grid.point(cells[index]))} {fault}.")


def visits(problem: "Problem", grid: Grid, cells: Array) -> list[int]:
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


def faulty_end(walk: Walk) -> Violation | None:
    """A waypoint that was missed, or an end that is no goal or is not reached as the rules say."""
    problem, grid, cells, _ = walk
    last, end = len(cells) - 1, grid.point(cells[-1])
    if (passed := len(visits(problem, grid, cells))) < len(problem.via):
        when = " in its turn" if problem.via_order == "given" else ""
        return Violation(last, f"The path does not pass {list(problem.via[passed])}{when}.")
    if end not in problem.goals:
        return Violation(last, f"The path ends at {list(end)}, which is not a goal.")
    for check in problem.checks.at_the_end:
        if fault := check(walk):
            return Violation(last, fault)
    return None
