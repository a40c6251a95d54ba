"""One pass along a path, to check it against the board and to count what it does.

It shares no code with the searches, whose answers it judges.
"""

from typing import NamedTuple

import numpy as np

from gridroute.model.cells import FREE, NO_ACTION, OPEN, QUARTER_TURNS, SOLID, WAIT, WALL, Array
from gridroute.search.kernels.compiler import brief_kernel, inline, unsigned, widen

# Positions in a tally. The first five count the turns of each size, in eighths of a full turn.
MOVES, DIAGONALS, WAITS, BREAKS, END_HEADING, FAULT, FAULTY_TICK = range(5, 12)
NO_FAULT, IS_APART, IS_WAIT, IS_DIAGONAL, IS_NO_EXIT, IS_SOLID, IS_WALL, IS_NIGHT, CUTS_CORNER = range(9)
# By the rows and the columns that a step goes, each plus 1
_ACTIONS = np.array([[7, 0, 1], [6, WAIT, 2], [5, 4, 3]])
_EIGHTHS = (2 * QUARTER_TURNS).astype(np.int64)


class Terms(NamedTuple):
    """What a path is held to."""

    kinds: Array
    exits: Array  # empty if every cell has all
    width: int
    first_heading: int
    last_heading: int
    open_sides_needed: int
    may_wait: bool
    max_breaks: int
    day: int  # of a cycle, by whose night no wall may be entered
    period: int
    offset: int


@inline
def _fault_of_move(terms: Terms, cell: int, target: int, heading: int, right: int) -> int:
    if heading & 1 and terms.open_sides_needed > 2:
        return IS_DIAGONAL
    if len(terms.exits) and not terms.exits[unsigned(cell)] >> heading & 1:
        return IS_NO_EXIT
    sides = (terms.kinds[unsigned(cell + right)] == OPEN) + (terms.kinds[unsigned(target - right)] == OPEN)
    return CUTS_CORNER if heading & 1 and sides < terms.open_sides_needed else NO_FAULT


@brief_kernel
def walk(terms: Terms, cells: Array, actions: Array, points: Array, tally: Array) -> None:
    """Fill `points`, `tally`, and each of `actions` that is 0 and so is no link or jump."""
    facing = terms.first_heading
    for tick in range(len(cells)):
        row = widen(np.uint32(cells[tick]) // np.uint32(terms.width))
        points[tick, 0], points[tick, 1] = row - 1, cells[tick] - row * terms.width - 1
    for tick in range(len(actions)):
        down, right = points[tick + 1, 0] - points[tick, 0], points[tick + 1, 1] - points[tick, 1]
        if actions[tick] == 0:
            actions[tick] = _ACTIONS[down + 1, right + 1] if max(abs(down), abs(right)) <= 1 else NO_ACTION
        action, kind, fault = widen(actions[tick]), terms.kinds[unsigned(cells[tick + 1])], NO_FAULT
        if action < WAIT:
            fault = _fault_of_move(terms, cells[tick], cells[tick + 1], action, right)
            tally[_EIGHTHS[facing, action]] += 1
            tally[MOVES] += 1
            tally[DIAGONALS] += action & 1
            facing = action
        elif action == WAIT:
            tally[WAITS] += 1
            fault = NO_FAULT if terms.may_wait else IS_WAIT
        elif action == NO_ACTION:
            fault = IS_APART
        if kind != OPEN and action != WAIT and fault in (NO_FAULT, CUTS_CORNER):
            tally[BREAKS] += kind == WALL
            if kind == SOLID or tally[BREAKS] > terms.max_breaks:
                fault = IS_SOLID if kind == SOLID else IS_WALL
            elif (tick + terms.offset) % terms.period >= terms.day:
                fault = IS_NIGHT
        if fault and not tally[FAULT]:
            tally[FAULT], tally[FAULTY_TICK] = fault, tick + 1
    tally[_EIGHTHS[facing, terms.last_heading]] += 1
    tally[END_HEADING] = facing if terms.last_heading == FREE else terms.last_heading
