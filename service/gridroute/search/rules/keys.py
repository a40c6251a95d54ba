"""`locks`: a route holds a bit for each key that it has picked up."""

from typing import NamedTuple

import numpy as np

from gridroute.model.cells import OPEN, WAIT, Array
from gridroute.search.kernels.compiler import unsigned
from gridroute.search.kernels.memory import FORBIDDEN, NO_RETRY, Step
from gridroute.search.kernels.moves import offset_of
from gridroute.search.run import Run
from gridroute.search.spec import SearchSpec


class Keys(NamedTuple):
    keys: Array  # by cell: the bits of those that lie there
    doors: Array  # by cell: the bits of those that it takes to enter
    required: int
    kinds: Array
    width: int
    open_sides_needed: int
    bits: int

    @classmethod
    def of(cls, spec: SearchSpec, run: Run) -> "Keys":
        locks, required, bits = spec.question.locks, 0, 0
        keys, doors = run.zeros((2, 0 if locks is None else run.cells), np.uint16)
        if locks is not None:
            required, bits = sum(1 << number for number in locks.required), len(locks.keys)
            for number in range(bits):
                keys[locks.keys[number]] |= 1 << number
                doors[locks.doors[number]] |= 1 << number
                run.budget.check()
        return cls(keys, doors, required, run.grid.kinds, run.grid.width, spec.rules.open_sides_needed, bits)

    def initial(self, seeds: Array, run: Run) -> tuple[Array, Array]:
        return seeds, self.keys[seeds["cell"]].astype(np.int64)

    def successor(self, held: int, step: Step) -> tuple[float, int, int]:
        is_allowed = step.action == WAIT or self.doors[unsigned(step.target)] & ~held == 0
        if step.action < WAIT and step.action & 1:
            open_sides = 0
            for heading in (step.action - 1, (step.action + 1) & 7):
                side = unsigned(step.source + offset_of(heading, self.width))
                open_sides += self.kinds[side] == OPEN and self.doors[side] & ~held == 0
            is_allowed &= open_sides >= self.open_sides_needed
        return 0.0 if is_allowed else FORBIDDEN, held | self.keys[unsigned(step.target)], NO_RETRY

    def end_price(self, cell: int, held: int) -> float:
        return FORBIDDEN if self.required & ~held else 0.0
