"""`max_breaks` and `cycle`: a route holds its count of breaks, and below that its phase in the cycle."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from gridroute.model.cells import WAIT, WALL, Array
from gridroute.model.questions import Question
from gridroute.model.rules import UNLIMITED, Rules
from gridroute.search.kernels.clock import Clock
from gridroute.search.kernels.compiler import inline, unsigned
from gridroute.search.kernels.memory import FORBIDDEN, NO_RETRY, Label, Place, Step
from gridroute.search.rules.time import window_bits
from gridroute.search.run import Run, clock_of
from gridroute.search.spec import SearchSpec

# A budget above this often does not bind, and counting it would cost many labels a cell.
MANY_BREAKS = 32
_SAMPLED_CELLS = 8192
_TIE_MARGIN, _LEAST_COST = 1 + 4e-12, 5e-324


class Breaks(NamedTuple):
    """Backward, the phase counts the ticks since the end of a day, so that a wall may be left by day."""

    kinds: Array
    budget: int
    max_count: int  # all ones. With no budget, the count stops there
    clock: Clock
    phase_bits: int
    window_bits: int  # see rules/time.py
    wait_price: float
    is_backward: bool
    bits: int

    @classmethod
    def of(cls, spec: SearchSpec, run: Run) -> "Breaks":
        budget, clock = min(spec.rules.max_breaks, UNLIMITED), clock_of(spec.rules.clock)
        count_bits = (run.cells if budget == UNLIMITED else budget).bit_length()
        phase_bits = (clock.period - 1).bit_length()
        timing = clock, phase_bits, window_bits(spec, run), spec.rules.wait_cost, spec.is_backward
        return cls(run.grid.kinds, budget, (1 << count_bits) - 1, *timing, count_bits + phase_bits)

    def initial(self, seeds: Array, run: Run) -> tuple[Array, Array]:
        phases = np.array([self.clock.offset])
        if self.is_backward and self.clock.period > 1:  # the time of arrival is not known, so each is tried
            phases = np.arange(self.clock.period)
            run.charge(2 * seeds.nbytes * len(phases))
        is_wall = (self.kinds[seeds["cell"]] == WALL).astype(np.int64)  # a backward search may begin on one
        held = (is_wall << self.phase_bits | phases[:, np.newaxis]).ravel()
        run.budget.check()
        return np.tile(seeds, len(phases)), held

    def successor(self, held: int, step: Step) -> tuple[float, int, int]:
        (breaks, phase), price = _unpacked(self, held), 0.0
        if step.action < WAIT and self.kinds[unsigned(step.target)] == WALL:
            if breaks == self.budget:
                return FORBIDDEN, held, NO_RETRY
            breaks = min(breaks + 1, self.max_count)
        # A wait costs the same anywhere, so it can always be put off until a wall is next.
        if phase >= self.clock.day and self.kinds[step.source if self.is_backward else step.target] == WALL:
            price, phase = self.wait_price * (self.clock.period - phase), 0
        phase = 0 if phase + 1 == self.clock.period or _is_spent(self, breaks) else phase + 1
        return price, breaks << self.phase_bits | phase, NO_RETRY

    def dominance(self, cell: int, cost: float, held: int, other: int) -> float:
        (breaks, phase), (other_breaks, other_phase) = _unpacked(self, held), _unpacked(self, other)
        if phase != other_phase and not _is_spent(self, other_breaks):
            cost += self.wait_price * (other_phase - phase + (other_phase < phase) * self.clock.period)
        if breaks <= other_breaks:
            return cost
        # Even where breaks are not limited, the route with fewer wins a tie.
        return cost * _TIE_MARGIN + _LEAST_COST if self.budget == UNLIMITED else FORBIDDEN

    def group(self, held: int) -> int:
        return _unpacked(self, held)[1] >> self.window_bits

    def end_price(self, cell: int, held: int) -> float:
        """A route that was found backward may have to wait before it sets off."""
        waits = (self.clock.day - self.clock.offset - _unpacked(self, held)[1]) % self.clock.period
        return self.wait_price * waits if self.is_backward and waits else 0.0

    def guide(self, held: int, label: Label, place: Place, estimate: float) -> tuple[float, int]:
        return estimate, _unpacked(self, held)[0]


@inline
def _unpacked(rule: Breaks, held: int) -> tuple[int, int]:
    return held >> rule.phase_bits, held & ((1 << rule.phase_bits) - 1)


@inline
def _is_spent(rule: Breaks, breaks: int) -> bool:
    """A route that can break no more need not know the time, so all such share one phase."""
    return breaks == rule.budget and not rule.is_backward


def _has_few_walls(question: Question) -> bool:
    grid, budget = question.board.grid, question.rules.max_breaks
    # A sample settles it on most boards, with no pass over the whole.
    return int(np.count_nonzero(grid.kinds[:_SAMPLED_CELLS] == WALL)) <= budget and grid.walls <= budget


def attempts(question: Question) -> tuple[Rules, ...]:
    """The rules to search under in turn, until an answer is within the real budget of breaks.

    The cheapest route with no budget is also the cheapest within any budget that it happens to keep.
    """
    rules, budget = question.rules, question.rules.max_breaks
    if budget == 0 or (budget <= MANY_BREAKS and not _has_few_walls(question)):
        return (rules,)
    unlimited = replace(rules, max_breaks=UNLIMITED)
    return (unlimited,) if budget >= UNLIMITED else (unlimited, rules)
