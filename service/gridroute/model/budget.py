"""The time and memory that a request may spend."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from time import monotonic
from typing import Protocol

from gridroute.model.errors import GridrouteError


class SharedMemory(Protocol):
    """The memory that all running searches draw on."""

    def take(self, nbytes: int) -> None:
        """Reserve `nbytes`, or raise `overloaded`."""

    def give_back(self, nbytes: int) -> None: ...


@dataclass(slots=True)
class Budget:
    deadline: float  # on the clock of time.monotonic
    search_bytes: int
    reply_bytes: int
    shared_memory: SharedMemory | None = None
    # Called between slices of a search. It may raise to stop the search, as a cancelled job does.
    on_pause: Callable[[], None] | None = None

    def check(self) -> None:
        if monotonic() > self.deadline:
            raise GridrouteError(
                "time-limit",
                "The deadline passed before the search ended, so a route may still exist. "
                "Raise timeout_ms, or send the request as a job.",
            )
        if self.on_pause is not None:
            self.on_pause()

    def shares(self, ways: int) -> Iterator["Budget"]:
        """Even shares of the time left and of the reply. Each share's time starts when it is taken."""
        seconds = (self.deadline - monotonic()) / ways
        for _ in range(ways):
            yield replace(self, deadline=monotonic() + seconds, reply_bytes=self.reply_bytes // ways)
