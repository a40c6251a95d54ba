"""The time and memory that a request may spend, in every stage from its first byte to its last.

Slow work calls `check` between slices, and large work reserves its memory before it allocates. Code that is
handed no Budget, such as a file reader, does both through this module's functions, which use the budget that
its caller has `applied`. Where none is applied, they do nothing.
"""

import math
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext
from contextvars import ContextVar
from dataclasses import dataclass, replace
from time import monotonic
from typing import Protocol

from gridroute.model.errors import GridrouteError
from gridroute.model.limits import Limits, setting_name, too_large

_DEFAULT_LIMITS = Limits()


class SharedMemory(Protocol):
    """The memory that all running requests draw on. What is not given back is freed when the request ends."""

    def take(self, nbytes: int) -> None:
        """Reserve `nbytes`. Raises Overloaded if others hold them, or `memory-limit` if they cannot fit."""

    def give_back(self, nbytes: int) -> None: ...


class _StageMemory:
    """Passes reservations on, and remembers them so that they can be given back together."""

    def __init__(self, outer: SharedMemory) -> None:
        self._outer = outer
        self._changes: list[int] = []  # appending needs no lock

    def take(self, nbytes: int) -> None:
        self._outer.take(nbytes)
        self._changes.append(nbytes)

    def give_back(self, nbytes: int) -> None:
        self._outer.give_back(nbytes)
        self._changes.append(-nbytes)

    def close(self) -> None:
        if held := sum(self._changes):
            self.give_back(held)


@dataclass(slots=True)
class Budget:
    deadline: float  # on the clock of time.monotonic
    search_bytes: int
    reply_bytes: int
    shared_memory: SharedMemory | None = None
    # Called between slices of work. It may raise to stop the work, as a cancelled job does.
    on_pause: Callable[[], None] | None = None
    outer: "Budget | None" = None  # the one that this is a stage or a share of
    limits: Limits = _DEFAULT_LIMITS  # those that it was made from, by which its refusals are worded

    @property
    def memory_source(self) -> str:
        return self.limits.source("max_search_bytes")

    def check(self) -> None:
        if monotonic() > self.deadline:
            raise GridrouteError(
                "time-limit",
                "The deadline passed before the work ended, so an answer may still exist. "
                f"Raise timeout_ms{'' if self.limits.is_local else ', or send the request as a job'}.",
            )
        if self.on_pause is not None:
            self.on_pause()

    def check_reply(self, nbytes: int, *, so_far: bool = False) -> None:
        if nbytes > self.reply_bytes:
            source = setting_name("max_reply_bytes")
            raise too_large(source, self.reply_bytes, nbytes, "bytes in the reply", so_far=so_far)

    def reserve(self, nbytes: int) -> None:
        """Count `nbytes` until the stage ends, or else the request."""
        if self.shared_memory is not None:
            self.shared_memory.take(nbytes)

    @contextmanager
    def holding(self, nbytes: int) -> Iterator[None]:
        """Count `nbytes` for the length of a `with` block."""
        self.reserve(nbytes)
        try:
            yield
        finally:
            if self.shared_memory is not None:
                self.shared_memory.give_back(nbytes)

    def applied(self) -> "_Applied":
        """Be the budget of this module's functions, in this thread, for the length of a `with` block."""
        return _Applied(self)

    def stage(self) -> "_Applied":
        """An applied budget whose reservations are all given back when the `with` block ends."""
        memory = None if self.shared_memory is None else _StageMemory(self.shared_memory)
        inner = Budget(
            self.deadline, self.search_bytes, self.reply_bytes, memory, self.on_pause, self, self.limits
        )
        return _Applied(inner, memory)

    def shares(self, ways: int) -> Iterator["Budget"]:
        """Even shares of the time left and of the reply. Each share's time starts when it is taken."""
        seconds = (self.deadline - monotonic()) / ways
        for _ in range(ways):
            yield replace(
                self, deadline=monotonic() + seconds, reply_bytes=self.reply_bytes // ways, outer=self
            )


class _Applied:
    """A class, since each call enters several, and one made from a generator takes three times as long."""

    def __init__(self, budget: Budget, memory: _StageMemory | None = None) -> None:
        self._budget, self._memory = budget, memory

    def __enter__(self) -> Budget:
        self._token = _applied.set(self._budget)
        return self._budget

    def __exit__(self, *_: object) -> None:
        _applied.reset(self._token)
        if self._memory is not None:
            self._memory.close()


_UNLIMITED = Budget(math.inf, 1 << 62, 1 << 62)
_applied = ContextVar("budget", default=_UNLIMITED)


def checkpoint() -> None:
    """Stop here if the deadline has passed or the caller has gone. Call it every few milliseconds of work."""
    _applied.get().check()


def allow_more_time(seconds: float) -> None:
    """For time that was spent on something other than the request."""
    budget: Budget | None = _applied.get()
    while budget is not None:
        budget.deadline += seconds
        budget = budget.outer


def reserve(nbytes: int) -> None:
    _applied.get().reserve(nbytes)


def holding(nbytes: int) -> AbstractContextManager[None]:
    return _applied.get().holding(nbytes)


def stage() -> AbstractContextManager[Budget]:
    budget = _applied.get()
    return nullcontext(budget) if budget.shared_memory is None else budget.stage()
