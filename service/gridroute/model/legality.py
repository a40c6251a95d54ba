"""Whether a route keeps the rules. A caller's path and each of our own answers both go through this."""

from collections.abc import Iterator
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from gridroute.model.budget import checkpoint
from gridroute.model.cells import JUMP, OPEN, QUARTER_TURNS, WAIT, Array
from gridroute.model.grid import Grid

if TYPE_CHECKING:
    from gridroute.model.questions import Problem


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


def faulty_start(problem: "Problem", grid: Grid, cells: Array) -> Violation | None:
    if len(cells) and grid.point(cells[0]) in problem.ends[0] and grid.kinds[cells[0]] == OPEN:
        return None
    where = "an open cell of starts" if problem.starts else f"the start, {list(problem.start)}"
    return Violation(0, f"The path must begin at {where}.")


def faulty_step(walk: Walk, faults: list[tuple[int, str]]) -> Violation | None:
    """The first fault on the way, among the board's, which are given, and those of the rules in use."""
    problem, grid, cells, _ = walk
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
    if problem.via and (passed := len(visits(problem, grid, cells))) < len(problem.via):
        when = " in its turn" if problem.via_order == "given" else ""
        return Violation(last, f"The path does not pass {list(problem.via[passed])}{when}.")
    if end not in problem.goals:
        return Violation(last, f"The path ends at {list(end)}, which is not a goal.")
    for check in problem.checks.at_the_end:
        if fault := check(walk):
            return Violation(last, fault)
    return None
