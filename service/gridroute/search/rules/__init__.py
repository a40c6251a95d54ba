"""The policies of the rules that make a route remember something. kernels/memory.py says what they are asked.

A policy also has, for Python alone:
- `of(spec, run)`, which makes it, whether its rules are in use or not;
- `bits`, how many it needs of a label's memory. With none it is switched off;
- perhaps `initial(seeds, run)`, which gives the seeds that it allows, and what each holds. The default is 0.
"""

from collections.abc import Iterator
from typing import Any

from gridroute.model.cells import Array
from gridroute.model.errors import GridrouteError
from gridroute.search.kernels.memory import Chain, Nothing
from gridroute.search.rules.breaks import Breaks
from gridroute.search.rules.jumps import Jumps
from gridroute.search.rules.keys import Keys
from gridroute.search.rules.time import Time
from gridroute.search.run import Run
from gridroute.search.spec import SearchSpec

# By the name of the rule
POLICIES: dict[str, Any] = {
    "max_breaks": Breaks,
    "avoid": Time,
    "closures": Time,
    "locks": Keys,
    "max_jumps": Jumps,
}
MEMORY_BITS = 63
NOTHING = Nothing()

Memory = Chain | Nothing


def remembered(in_use: frozenset[str]) -> frozenset[str]:
    """Those that give a route a memory."""
    return in_use.intersection(POLICIES)


def memory_of(spec: SearchSpec, run: Run) -> Memory:
    chain: Memory = NOTHING
    for kind in reversed(dict.fromkeys(POLICIES.values())):
        policy = kind.of(spec, run)
        chain = Chain(policy, policy.bits, chain)
    if (bits := sum(policy.bits for policy, _ in policies_in(chain))) > MEMORY_BITS:
        names = ", ".join(sorted(remembered(spec.question.in_use)))
        detail = (
            f"Together, {names} make a route remember {bits} bits, and the limit is {MEMORY_BITS}. "
            "Use smaller counts or earlier ticks."
        )
        raise GridrouteError("too-large", detail)
    return chain


def policies_in(memory: Memory) -> Iterator[tuple[Any, int]]:
    """Each that is switched on, and the shift of its bits."""
    shift = 0
    while isinstance(memory, Chain):
        if memory.bits:
            yield memory.first, shift
        memory, shift = memory.rest, shift + memory.bits


def started(memory: Memory, seeds: Array, run: Run) -> Array:
    """The seeds, with what each policy holds at first."""
    for policy, shift in policies_in(memory):
        if hasattr(policy, "initial"):
            seeds, held = policy.initial(seeds, run)
            seeds["memory"] |= held << shift
    return seeds


def wall_counter(memory: Memory) -> tuple[int, int]:
    """The shift and the mask that pick the count of breaks out of a label's memory."""
    for policy, shift in policies_in(memory):
        if isinstance(policy, Breaks):
            return shift + policy.phase_bits, policy.max_count
    return 0, 0
