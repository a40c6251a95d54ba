"""What a route remembers besides its cell and its heading, and what the core asks of a rule about that.

A rule with a memory has a policy in search/rules. That is a NamedTuple of arrays and numbers, which holds
what it needs in one whole number. It must have `successor`, and may have a method for any other of the
functions below. Their defaults are slow at worst, and never wrong. A rule may forbid a step, or add to its
price, but never lowers it. That is why a bound which leaves the rule out stays true.
"""

from typing import Any, NamedTuple

import numpy as np

from gridroute.search.kernels.compiler import dispatched, inline

FORBIDDEN = np.nan  # as a price
NO_RETRY = 0


class Label(NamedTuple):
    """The end of one route: its cost, and all that the rest of it depends on."""

    cost: float
    cell: int
    mode: int  # see rules/steering.py
    slot: int  # modes that share a slot are stored as one state
    stage: int  # waypoints passed
    memory: int


class Step(NamedTuple):
    """In a backward search, it goes against the way that the route does."""

    source: int
    target: int
    action: int  # a heading, LINK, JUMP or WAIT
    delay: int  # ticks to wait on the source first; only ever what `successor` has asked for


class Place(NamedTuple):
    """A label's own, in the bordered array."""

    row: int
    col: int
    heading: int


class Nothing(NamedTuple):
    """The memory of a route that needs none."""

    bits: int = 0

    def successor(self, held: int, step: Step) -> tuple[float, int, int]:
        return 0.0, 0, NO_RETRY


class Chain(NamedTuple):
    """Several rules as one. The first has the low bits of the memory, and is switched off if it has none.

    One chain holds every rule, since a compiled copy of the core for each mix would multiply the cold start.
    """

    first: Any
    bits: int
    rest: Any

    def successor(self, held: int, step: Step) -> tuple[float, int, int]:
        price, others, retry = successor(self.rest, held >> self.bits, step)
        if self.bits == 0:
            return price, others, retry
        own_price, own, own_retry = successor(self.first, _own(self, held), step)
        return price + own_price, others << self.bits | own, max(retry, own_retry)

    def dominance(self, cell: int, cost: float, held: int, other: int) -> float:
        if self.bits and _own(self, held ^ other):
            cost = dominance(self.first, cell, cost, _own(self, held), _own(self, other))
        return dominance(self.rest, cell, cost, held >> self.bits, other >> self.bits)

    def group(self, held: int) -> int:
        others = group(self.rest, held >> self.bits)
        return others * 1_000_003 + group(self.first, _own(self, held)) if self.bits else others

    def end_price(self, cell: int, held: int) -> float:
        others = end_price(self.rest, cell, held >> self.bits)
        return others + end_price(self.first, cell, _own(self, held)) if self.bits else others

    def guide(self, held: int, label: Label, place: Place, estimate: float) -> tuple[float, int]:
        bound, rank = guide(self.rest, held >> self.bits, label, place, estimate)
        if self.bits == 0:
            return bound, rank
        own_bound, own_rank = guide(self.first, _own(self, held), label, place, estimate)
        return max(bound, own_bound), rank + own_rank

    def ticks(self, before: int, after: int, has_moved: bool) -> int:
        others = ticks(self.rest, before >> self.bits, after >> self.bits, has_moved)
        if self.bits == 0:
            return others
        return max(others, ticks(self.first, _own(self, before), _own(self, after), has_moved))


@inline
def _own(chain: Chain, held: int) -> int:
    return held & ((1 << chain.bits) - 1)


@dispatched
def successor(rule: Any, held: int, step: Step) -> tuple[float, int, int]:
    """What the rule adds to a step's price, or FORBIDDEN; and what it holds after the step.

    The third number is a longer delay with which the step is worth trying too, or NO_RETRY.
    """
    outcome: tuple[float, int, int] = rule.successor(held, step)
    return outcome


@dispatched
def dominance(rule: Any, cell: int, cost: float, held: int, other: int) -> float:
    """What a route of this cost would come to, once it could do all that one holding `other` can.

    FORBIDDEN if it never could. A route that costs at least that much is dominated, and is dropped.
    """
    return cost if held == other else FORBIDDEN


@dispatched
def group(rule: Any, held: int) -> int:
    """Only labels of one group are compared for dominance."""
    return held


@dispatched
def end_price(rule: Any, cell: int, held: int) -> float:
    """What the rule adds for ending on this cell, or FORBIDDEN."""
    return 0.0


@dispatched
def guide(rule: Any, held: int, label: Label, place: Place, estimate: float) -> tuple[float, int]:
    """A bound on the cost left, if it knows a better one; and a rank, of which the least wins a tie."""
    return estimate, 0


@dispatched
def ticks(rule: Any, before: int, after: int, has_moved: bool) -> int:
    """How many lie between a label and its child, of which all but the last are waits."""
    return 1 if has_moved else 0
