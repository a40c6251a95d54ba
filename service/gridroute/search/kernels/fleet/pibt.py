"""One tick for every agent, by priority inheritance with backtracking (Okumura et al., 2022).

Each agent in turn claims the free cell nearest to its goal. If another stands there, that one must choose
next, and if it finds no way out, the first tries its next best cell.

Two agents that meet in a corridor would push each other to and fro for ever. So one backs out to the nearest
junction, and pulls the other after it (Okumura, 2023).
"""

from typing import Any, NamedTuple

import numpy as np

from gridroute.model.cells import Array
from gridroute.search.kernels.compiler import inline, trailing_zeros, unsigned, widen
from gridroute.search.kernels.fleet.distances import UNREACHABLE
from gridroute.search.kernels.fleet.rng import below
from gridroute.search.kernels.moves import Graph, legal_moves, offset_of
from gridroute.search.kernels.reservations import NOBODY, NOWHERE, is_taken

# An agent that is choosing: the cells open to it, best first, and whom it pulls if it gets the best.
CHOICE = np.dtype(
    [
        *((name, np.int64) for name in ("agent", "options", "tried", "pulled")),
        ("cells", np.int64, 5),
        ("keys", np.int64, 5),
    ]
)
_SHUFFLE_BITS = 8
# A corridor may be a ring, which has no end to find.
LONGEST_CORRIDOR = 4096
# A tick cannot pause, so its agents together look along only this many cells of corridor. Those that come
# later make no swap, which can cost time but never a plan: LaCAM tries every joint move in the end.
LOOKAHEAD_PER_TICK = 1 << 21


class Pibt(NamedTuple):
    """All that one tick's moves are chosen from."""

    graph: Graph
    timetable: Any  # of the closures: see rules/timetable.py
    may_rotate: bool
    next_tick: Array  # one number: the tick that the moves lead to
    distances: Array  # by agent and cell: to its goal, in hops or in any other measure
    last_moves: Array  # by agent: the offset of its last move. Empty if turns are not minded
    standing: Array  # by cell: the agent that is on it now
    claimed: Array  # by cell: the agent that will be on it after this tick
    choices: Array  # a stack, in which each agent is pushed by the one below it
    lookahead: Array  # one number: what is left of LOOKAHEAD_PER_TICK
    rng: Array


@inline
def _ways_on(pibt: Pibt, cell: int, behind: int) -> tuple[int, int]:
    """How many ways lead on from a cell, and one of them. A dead end that is an agent's home is none."""
    graph, count, onward = pibt.graph, 0, NOWHERE
    moves = legal_moves(graph, cell, False)
    while moves:
        beside = cell + offset_of(trailing_zeros(moves), graph.width)
        moves &= moves - 1
        other = pibt.standing[beside]
        if other != NOBODY and pibt.distances[other, beside] == 0:
            exits = legal_moves(graph, beside, False)
            if exits & (exits - 1) == 0:
                continue
        if beside != behind:
            count, onward = count + 1, beside
    return count, onward


@inline
def _must_swap(pibt: Pibt, pusher: int, pushed: int, behind: int, ahead: int) -> bool:
    """Whether `pushed`, on `ahead`, could not step aside before it had to come back past `pusher`."""
    own, other = pibt.distances[pusher], pibt.distances[pushed]
    if own[ahead] < other[ahead] < other[behind]:  # a convoy: the one in front is going farther the same way
        return False
    while own[ahead] < own[behind]:
        ways, onward = _ways_on(pibt, ahead, behind)
        pibt.lookahead[0] -= 1
        if ways > 1 or pibt.lookahead[0] < 0:
            return False
        if ways == 0:
            break
        behind, ahead = ahead, onward
    if own[behind] == other[behind] == 0:  # they share a goal, so the one in front leaves the floor there
        return False
    return bool(other[behind] < other[ahead] and (own[behind] == 0 or own[ahead] < own[behind]))


@inline
def _can_back_out(pibt: Pibt, cell: int, facing: int) -> bool:
    """Whether the way from `cell`, away from `facing`, comes to a junction."""
    for _ in range(min(LONGEST_CORRIDOR, pibt.lookahead[0])):
        ways, onward = _ways_on(pibt, cell, facing)
        pibt.lookahead[0] -= 1
        if ways != 1:
            return ways > 1
        facing, cell = cell, onward
    return False


@inline
def _agent_to_pass(pibt: Pibt, agent: int, cell: int, wanted: int, after: Array) -> int:
    """One that blocks the corridor ahead, or that this agent would block by going in first."""
    moves = legal_moves(pibt.graph, cell, False)
    while moves:
        beside = cell + offset_of(trailing_zeros(moves), pibt.graph.width)
        moves &= moves - 1
        other = widen(pibt.standing[beside])
        if other == NOBODY or (beside == wanted and after[other] != NOWHERE):
            continue
        pusher, pushed = (agent, other) if beside == wanted else (other, agent)
        if _must_swap(pibt, pusher, pushed, cell, wanted) and _can_back_out(pibt, cell, wanted):
            return int(other)
    return NOBODY


@inline
def _hindrance(pibt: Pibt, cell: int, target: int) -> int:
    """How many neighbours would find the agent in their way again on `target` (Okumura and Nagai, 2025)."""
    count = 0
    for heading in range(0, 8, 2):
        beside = cell + offset_of(heading, pibt.graph.width)
        other = pibt.standing[unsigned(beside)]
        if other != NOBODY and beside != target:
            count += pibt.distances[other, target] < pibt.distances[other, cell]
    return count


@inline
def options_of(pibt: Pibt, agent: int, cell: int) -> int:
    """The agent's moves, and bit 8 for a wait. None leads to where its goal would be out of reach."""
    moves = legal_moves(pibt.graph, cell, False)
    for heading in range(0, 8, 2):
        moves &= ~(
            (pibt.distances[agent, cell + offset_of(heading, pibt.graph.width)] == UNREACHABLE) << heading
        )
    return moves | 1 << 8


@inline
def _begin_choice(pibt: Pibt, depth: int, agent: int, now: Array, after: Array) -> None:
    choice, cell, count = pibt.choices[depth], widen(now[agent]), 0
    cells, keys, options = choice.cells, choice.keys, options_of(pibt, agent, cell)
    while options:
        target = cell + offset_of(trailing_zeros(options), pibt.graph.width)
        options &= options - 1
        # The nearest cell is best; of equals the one least in the way, then the one straight on, then any.
        turns = len(pibt.last_moves) > 0 and target - cell != pibt.last_moves[agent]
        key = 2 * (8 * pibt.distances[agent, target] + _hindrance(pibt, cell, target)) + turns
        key, place = (key << _SHUFFLE_BITS) + below(pibt.rng, 1 << _SHUFFLE_BITS), count
        while place and keys[place - 1] > key:
            cells[place], keys[place], place = cells[place - 1], keys[place - 1], place - 1
        cells[place], keys[place], count = target, key, count + 1
    choice.agent, choice.options, choice.tried = agent, count, 0
    choice.pulled = NOBODY if cells[0] == cell else _agent_to_pass(pibt, agent, cell, cells[0], after)
    for place in range(0 if choice.pulled == NOBODY else count // 2):
        cells[place], cells[count - 1 - place] = cells[count - 1 - place], cells[place]


@inline
def is_closed(pibt: Pibt, cell: int) -> bool:
    return bool(pibt.timetable.max_intervals) and is_taken(pibt.timetable.table, cell, pibt.next_tick[0])


@inline
def _closes_ring(pibt: Pibt, agent: int, cell: int, now: Array, after: Array) -> bool:
    """Whether the moves chosen so far lead from this cell round to the agent's own, as in a swap."""
    if cell == now[agent] or pibt.claimed[now[agent]] == NOBODY:
        return False
    for _ in range(1 if pibt.may_rotate else len(now)):
        other = pibt.standing[cell]
        if other == NOBODY or after[other] == NOWHERE or after[other] == cell:
            return False
        cell = widen(after[other])
        if cell == now[agent]:
            return True
        pibt.lookahead[0] -= 1
    return False


@inline
def claim(pibt: Pibt, agent: int, cell: int, now: Array, after: Array) -> bool:
    """Take a cell for the next tick, unless another has it, it is closed, or the move would close a ring."""
    if pibt.claimed[cell] != NOBODY or is_closed(pibt, cell) or _closes_ring(pibt, agent, cell, now, after):
        return False
    pibt.claimed[cell], after[agent] = agent, cell
    return True


@inline
def _pull(pibt: Pibt, agent: int, cell: int, now: Array, after: Array) -> None:
    options = options_of(pibt, agent, widen(now[agent]))
    for heading in range(0, 8, 2):
        if options >> heading & 1 and now[agent] + offset_of(heading, pibt.graph.width) == cell:
            claim(pibt, agent, cell, now, after)


@inline
def move(pibt: Pibt, first: int, now: Array, after: Array) -> bool:
    """Set `after` for this agent and all that it pushes. False if it can neither stay nor leave."""
    depth, next_agent = -1, first
    while True:
        if next_agent != NOBODY:
            depth += 1
            _begin_choice(pibt, depth, next_agent, now, after)
        choice, next_agent = pibt.choices[depth], NOBODY
        agent = choice.agent
        if choice.tried == choice.options:
            if depth == 0:
                return False
            pibt.claimed[now[agent]], after[agent], depth = agent, now[agent], depth - 1
            continue
        cell, choice.tried = choice.cells[choice.tried], choice.tried + 1
        if claim(pibt, agent, cell, now, after):
            next_agent = widen(pibt.standing[cell])
            if next_agent == NOBODY or after[next_agent] != NOWHERE:
                break
    for level in range(depth, -1, -1):
        choice = pibt.choices[level]
        if choice.pulled != NOBODY and choice.tried == 1 and after[choice.pulled] == NOWHERE:
            _pull(pibt, choice.pulled, widen(now[choice.agent]), now, after)
    return True
