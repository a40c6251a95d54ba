"""The rules of steering as a finite automaton, so that the kernels know nothing of them.

A mode is what a route remembers of its moves: the heading of the last one and, if runs are limited, how long
its run is. One more mode stands for a route that has not moved yet. The tables say, for each mode and move,
whether it is allowed, what the turn costs, and which mode follows. A store has a state for each cell and
slot, and modes that need not be told apart share a slot.

Every rule here reads the same from a route's other end, so a backward search uses the same tables.
"""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from gridroute.model.cells import FREE, QUARTER_TURNS, Array, opposite
from gridroute.model.rules import Rules
from gridroute.search.kernels.policies import MODE
from gridroute.search.run import Run
from gridroute.search.spec import SearchSpec

START_MODE = 0
_MOVES = np.arange(FREE)


class Automaton(NamedTuple):
    modes: Array
    slot_bits: int
    # By mode and slot: the price of turning on the spot from the one into the other. A route that could do so
    # and still be no costlier makes an arrival in that slot useless, since no turn is cheaper in two goes.
    # That fails where turns or runs are limited, and there are then no columns.
    turn_prices: Array
    end_prices: Array  # by slot
    headings: Array  # by slot
    runs: Array  # by slot; 0 for a route that has not moved


@lru_cache(maxsize=64)
@np.errstate(over="ignore")
def automaton(rules: Rules, first: int, last: int, may_turn_back: bool, is_start_apart: bool) -> Automaton:
    """`first` and `last` are the headings at the two ends.

    `is_start_apart` gives a start with no heading a slot of its own. That is needed if it can take a shortcut
    before its first move, or if costs are to be read out by slot.
    """
    ways = _MOVES[:: 2 if rules.diagonals == "never" else 1]
    # With no most, all runs that are long enough are alike.
    longest = rules.max_straight or rules.min_straight
    headings = np.append(first, ways.repeat(longest))[:, np.newaxis]
    runs = np.append(0, np.tile(np.arange(1, longest + 1), len(ways)))[:, np.newaxis]
    has_moved, is_straight = runs > 0, (headings == _MOVES) & (runs > 0)
    may_turn = ~has_moved | (runs >= rules.min_straight)

    def allowed(to: Array | int, is_strict: Array) -> Array:
        angles = 90 * QUARTER_TURNS[headings, to]
        return np.asarray(
            may_turn & (angles <= np.where(is_strict & rules.strict_headings, 0, rules.max_turn_angle))
        )

    modes = np.zeros(len(runs), MODE)
    modes["heading"], modes["turn_price"] = headings[:, 0], QUARTER_TURNS[headings, _MOVES] * rules.turn_cost
    may_move = np.where(is_straight, runs != rules.max_straight, allowed(_MOVES, ~has_moved))
    modes["allowed_moves"] = (may_move << _MOVES).sum(axis=1) if rules.walk else 0
    next_runs = np.where(is_straight, np.minimum(runs + 1, longest), 1)
    modes["next_mode"] = _MOVES * len(ways) // FREE * longest + next_runs
    end_prices = np.where(
        allowed(last, np.array(True)), QUARTER_TURNS[headings, last] * rules.turn_cost, np.nan
    )
    modes["end_price"] = end_prices[:, 0]

    # Where a route has no reason to turn back, opposite headings share a slot: whatever a route could do by
    # going on the way that another came, the other could have done sooner.
    count = len(modes) - 1
    if not rules.limits_steering:
        count = 1 if rules.turn_cost == 0 else count if may_turn_back or len(ways) > 4 else 2
    slots, stored = np.arange(-1, len(modes) - 1) % count, np.arange(1, len(modes))
    # Otherwise it is useless to come back to a start with no heading, so that may take any slot.
    if rules.limits_steering or (count > 1 and (is_start_apart if first == FREE else first not in ways)):
        slots[START_MODE], stored = count, np.arange(len(modes))
    elif first in ways:
        slots[START_MODE] = slots[modes["next_mode"][START_MODE, first]]
    modes["slot"], modes["next_slot"], slot_bits = (
        slots,
        slots[modes["next_mode"]],
        int(slots.max()).bit_length(),
    )

    by_slot = np.full(1 << slot_bits, np.nan)
    np.fmin.at(by_slot, slots[stored], modes["end_price"][stored])
    turn_prices = np.full((len(modes), 0 if rules.limits_steering else 1 << slot_bits), np.inf)
    if turn_prices.size:
        np.minimum.at(turn_prices.T, slots[1:], QUARTER_TURNS[headings[1:], headings[:, 0]] * rules.turn_cost)
        turn_prices[START_MODE, slots[START_MODE]] = 0
    mode_of = np.zeros(slots.max() + 1, np.int64)
    mode_of[slots[stored]] = stored
    return Automaton(modes, slot_bits, turn_prices, by_slot, headings[mode_of, 0], runs[mode_of, 0])


@np.errstate(over="ignore")
def join_prices(rules: Rules, one: Automaton, other: Automaton, slot: int, other_slots: Array) -> Array:
    """For halves of a route that meet on a cell, each found from its own end: the price of the turn there.

    NaN where they do not fit. Both must have been searched `in_every_mode`.
    """
    run, other_runs = one.runs[slot], other.runs[other_slots]
    if run == 0:
        return np.asarray(other.end_prices[other_slots])
    quarters = QUARTER_TURNS[opposite(one.headings[slot]), other.headings[other_slots]]
    whole_runs = run + other_runs
    may_go_straight = (rules.min_straight <= whole_runs) & (whole_runs <= (rules.max_straight or np.inf))
    may_turn = (np.minimum(run, other_runs) >= rules.min_straight) & (90 * quarters <= rules.max_turn_angle)
    prices = np.where(np.where(quarters == 0, may_go_straight, may_turn), quarters * rules.turn_cost, np.nan)
    return np.where(other_runs == 0, one.end_prices[slot], prices)


def steering_for(spec: SearchSpec, run: Run, is_dense: bool) -> Automaton:
    is_directed = bool(run.shortcuts) or run.grid.exits is not None or spec.rules.slope is not None
    may_turn_back = not is_dense or is_directed or spec.last_heading != FREE or spec.in_every_mode
    may_turn_back = may_turn_back or bool(spec.via) or spec.first_mode != START_MODE
    is_read_by_slot = spec.in_every_mode or (len(spec.goals) == 0 and spec.last_heading != FREE)
    if is_dense and len(spec.goals) == 0 and spec.last_heading == FREE:
        is_read_by_slot = False  # the store gives a start with no heading to every slot, which is as good
    # A start that costs more than another may be reached from that one for less, but not with its heading.
    are_seeds_unequal = spec.seed_costs is not None
    is_start_apart = bool(run.shortcuts) or is_read_by_slot or are_seeds_unequal
    headings = spec.first_heading, spec.last_heading
    return automaton(spec.rules, *headings, may_turn_back or are_seeds_unequal, is_start_apart)
