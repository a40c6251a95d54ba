"""`max_jumps`: a route holds its count of jumps. Jumps with no limit need no memory."""

from typing import NamedTuple

from gridroute.model.cells import JUMP
from gridroute.search import geometry
from gridroute.search.kernels.heuristics import Geometric, on_empty_board
from gridroute.search.kernels.memory import FORBIDDEN, NO_RETRY, Label, Place, Step
from gridroute.search.run import Run
from gridroute.search.spec import SearchSpec


class Jumps(NamedTuple):
    max_jumps: int
    on_foot: Geometric  # the bound for a route with no jumps
    saving: float  # the most that one jump can take off that
    bits: int

    @classmethod
    def of(cls, spec: SearchSpec, run: Run) -> "Jumps":
        if spec.rules.max_jumps is None or not spec.rules.jumps:
            return cls(0, geometry.ZERO, 0.0, 0)
        on_foot = geometry.geometric(spec, run, on_foot=True)
        savings = geometry.jump_spans(run, on_foot.straight, on_foot.diagonal) - run.shortcuts.jumps["cost"]
        bits = max(spec.rules.max_jumps.bit_length(), 1)
        return cls(spec.rules.max_jumps, on_foot, float(savings.max(initial=0)), bits)

    def successor(self, held: int, step: Step) -> tuple[float, int, int]:
        if step.action != JUMP:
            return 0.0, held, NO_RETRY
        return FORBIDDEN if held == self.max_jumps else 0.0, min(held + 1, self.max_jumps), NO_RETRY

    def dominance(self, cell: int, cost: float, held: int, other: int) -> float:
        return cost if held <= other else FORBIDDEN

    def group(self, held: int) -> int:
        return 0

    def guide(self, held: int, label: Label, place: Place, estimate: float) -> tuple[float, int]:
        bound = on_empty_board(self.on_foot, label.stage, place) - self.saving * (self.max_jumps - held)
        return max(estimate, bound), 0
