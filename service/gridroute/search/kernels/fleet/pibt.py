"""One tick for every agent, by priority inheritance with backtracking (Okumura et al., 2022).

Each agent in turn claims the free cell nearest to its goal. If another stands there, that one must choose
next, and if it finds no way out, the first tries its next best cell.

Two agents that meet in a corridor would push each other to and fro for ever. So one backs out to the nearest
junction, and pulls the other after it (Okumura, 2023).
"""

from typing import NamedTuple

import numpy as np

from gridroute.model.cells import Array
from gridroute.search.kernels.compiler import inline, trailing_zeros, unsigned, widen
from gridroute.search.kernels.fleet.hops import UNREACHABLE
from gridroute.search.kernels.fleet.rng import below
from gridroute.search.kernels.moves import Graph, legal_moves, offset_of
from gridroute.search.kernels.reservations import NOBODY, NOWHERE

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


class Crowd(NamedTuple):
    graph: Graph
    distances: Array  # by agent and cell: to its goal, in hops or in any other measure
    last_moves: Array  # by agent: the offset of its last move. Empty if turns are not minded
    standing: Array  # by cell: the agent that is on it now
    claimed: Array  # by cell: the agent that will be on it after this tick
    choices: Array  # a stack, in which each agent is pushed by the one below it
    lookahead: Array  # one number: what is left of LOOKAHEAD_PER_TICK
    rng: Array


@inline
def _ways_on(crowd: Crowd, cell: int, behind: int) -> tuple[int, int]:
    """How many ways lead on from a cell, and one of them. A dead end that is an agent's home is none."""
    graph, count, onward = crowd.graph, 0, NOWHERE
    moves = legal_moves(graph, cell, False)
    while moves:
        beside = cell + offset_of(trailing_zeros(moves), graph.width)
        moves &= moves - 1
        other = crowd.standing[beside]
        if other != NOBODY and crowd.distances[other, beside] == 0:
            exits = legal_moves(graph, beside, False)
            if exits & (exits - 1) == 0:
                continue
        if beside != behind:
            count, onward = count + 1, beside
    return count, onward


@inline
def _must_swap(crowd: Crowd, pusher: int, pushed: int, behind: int, ahead: int) -> bool:
    """Whether `pushed`, on `ahead`, could not step aside before it had to come back past `pusher`."""
    own, other = crowd.distances[pusher], crowd.distances[pushed]
    if own[ahead] < other[ahead] < other[behind]:  # a convoy: the one in front is going farther the same way
        return False
    while own[ahead] < own[behind]:
        ways, onward = _ways_on(crowd, ahead, behind)
        crowd.lookahead[0] -= 1
        if ways > 1 or crowd.lookahead[0] < 0:
            return False
        if ways == 0:
            break
        behind, ahead = ahead, onward
    return bool(other[behind] < other[ahead] and (own[behind] == 0 or own[ahead] < own[behind]))


@inline
def _can_back_out(crowd: Crowd, cell: int, facing: int) -> bool:
    """Whether the way from `cell`, away from `facing`, comes to a junction."""
    for _ in range(min(LONGEST_CORRIDOR, crowd.lookahead[0])):
        ways, onward = _ways_on(crowd, cell, facing)
        crowd.lookahead[0] -= 1
        if ways != 1:
            return ways > 1
        facing, cell = cell, onward
    return False


@inline
def _agent_to_pass(crowd: Crowd, agent: int, cell: int, wanted: int, after: Array) -> int:
    """One that blocks the corridor ahead, or that this agent would block by going in first."""
    moves = legal_moves(crowd.graph, cell, False)
    while moves:
        beside = cell + offset_of(trailing_zeros(moves), crowd.graph.width)
        moves &= moves - 1
        other = widen(crowd.standing[beside])
        if other == NOBODY or (beside == wanted and after[other] != NOWHERE):
            continue
        pusher, pushed = (agent, other) if beside == wanted else (other, agent)
        if _must_swap(crowd, pusher, pushed, cell, wanted) and _can_back_out(crowd, cell, wanted):
            return int(other)
    return NOBODY


@inline
def _hindrance(crowd: Crowd, cell: int, target: int) -> int:
    """How many neighbours would find the agent in their way again on `target` (Okumura and Nagai, 2025)."""
    count = 0
    for heading in range(0, 8, 2):
        beside = cell + offset_of(heading, crowd.graph.width)
        other = crowd.standing[unsigned(beside)]
        if other != NOBODY and beside != target:
            count += crowd.distances[other, target] < crowd.distances[other, cell]
    return count


@inline
def options_of(crowd: Crowd, agent: int, cell: int) -> int:
    """The agent's moves, and bit 8 for a wait. None leads to where its goal would be out of reach."""
    moves = legal_moves(crowd.graph, cell, False)
    for heading in range(0, 8, 2):
        moves &= ~(
            (crowd.distances[agent, cell + offset_of(heading, crowd.graph.width)] == UNREACHABLE) << heading
        )
    return moves | 1 << 8


@inline
def _begin_choice(crowd: Crowd, depth: int, agent: int, now: Array, after: Array) -> None:
    choice, cell, count = crowd.choices[depth], widen(now[agent]), 0
    cells, keys, options = choice.cells, choice.keys, options_of(crowd, agent, cell)
    while options:
        target = cell + offset_of(trailing_zeros(options), crowd.graph.width)
        options &= options - 1
        # The nearest cell is best; of equals the one least in the way, then the one straight on, then any.
        turns = len(crowd.last_moves) > 0 and target - cell != crowd.last_moves[agent]
        key = 2 * (8 * crowd.distances[agent, target] + _hindrance(crowd, cell, target)) + turns
        key, place = (key << _SHUFFLE_BITS) + below(crowd.rng, 1 << _SHUFFLE_BITS), count
        while place and keys[place - 1] > key:
            cells[place], keys[place], place = cells[place - 1], keys[place - 1], place - 1
        cells[place], keys[place], count = target, key, count + 1
    choice.agent, choice.options, choice.tried = agent, count, 0
    choice.pulled = NOBODY if cells[0] == cell else _agent_to_pass(crowd, agent, cell, cells[0], after)
    for place in range(0 if choice.pulled == NOBODY else count // 2):
        cells[place], cells[count - 1 - place] = cells[count - 1 - place], cells[place]


@inline
def claim(crowd: Crowd, agent: int, cell: int, now: Array, after: Array) -> bool:
    """Take a cell for the next tick, unless another has it, or the agent would swap with its occupant."""
    other = crowd.standing[cell]
    if crowd.claimed[cell] != NOBODY or (other != NOBODY and other != agent and after[other] == now[agent]):
        return False
    crowd.claimed[cell], after[agent] = agent, cell
    return True


@inline
def _pull(crowd: Crowd, agent: int, cell: int, now: Array, after: Array) -> None:
    options = options_of(crowd, agent, widen(now[agent]))
    for heading in range(0, 8, 2):
        if options >> heading & 1 and now[agent] + offset_of(heading, crowd.graph.width) == cell:
            claim(crowd, agent, cell, now, after)


@inline
def move(crowd: Crowd, first: int, now: Array, after: Array) -> bool:
    """Set `after` for this agent and all that it pushes. False if it can neither stay nor leave."""
    depth, next_agent = -1, first
    while True:
        if next_agent != NOBODY:
            depth += 1
            _begin_choice(crowd, depth, next_agent, now, after)
        choice, next_agent = crowd.choices[depth], NOBODY
        agent = choice.agent
        if choice.tried == choice.options:
            if depth == 0:
                return False
            crowd.claimed[now[agent]], after[agent], depth = agent, now[agent], depth - 1
            continue
        cell, choice.tried = choice.cells[choice.tried], choice.tried + 1
        if claim(crowd, agent, cell, now, after):
            next_agent = widen(crowd.standing[cell])
            if next_agent == NOBODY or after[next_agent] != NOWHERE:
                break
    for level in range(depth, -1, -1):
        choice = crowd.choices[level]
        if choice.pulled != NOBODY and choice.tried == 1 and after[choice.pulled] == NOWHERE:
            _pull(crowd, choice.pulled, widen(now[choice.agent]), now, after)
    return True
