"""A plan that is being made cheaper, a few agents at a time."""

from gridroute.fleet.alone import Fleet, Paths
from gridroute.fleet.replanning import Replanner
from gridroute.search.kernels.fleet import lns
from gridroute.search.run import Run

# A plan no longer improves once this many rounds in a row, and more for each agent, have gained nothing.
LEAST_IDLE_ROUNDS, IDLE_ROUNDS_PER_AGENT = 200, 100
# A cheaper path may take longer than any in the plan: up to twice as long, and this much more.
SPARE_TICKS = 64
# To reserve one path can move an interval for every point in the plan, so a large plan goes in smaller steps.
AGENTS_PER_CHECK, INTERVALS_PER_CHECK = 256, 1 << 24


class Improver(Replanner):
    def __init__(self, run: Run, fleet: Fleet, plan: Paths, seed: int) -> None:
        super().__init__(run, fleet, plan, 2 * max(map(len, plan)) + SPARE_TICKS, seed)
        self._most_idle = LEAST_IDLE_ROUNDS + IDLE_ROUNDS_PER_AGENT * len(plan)
        step = min(AGENTS_PER_CHECK, 1 + INTERVALS_PER_CHECK // sum(map(len, plan)))
        for first in range(0, len(plan), step):
            run.budget.check()
            run.call(lns.load, self.lns, first, min(first + step, len(plan)))

    def improve(self, enough: float) -> None:
        """Until it costs `enough` or less, or no longer improves. It may be interrupted at any check."""
        while self.cost > enough and self.lns.counts[lns.IDLE_ROUNDS] < self._most_idle:
            self.advance(lns.improve)
