"""One memory budget for the requests, jobs and caches of all the server's processes."""

import gc
import random
import threading
from collections.abc import Callable
from dataclasses import dataclass, field
from time import monotonic, sleep

from gridroute.model.errors import GridrouteError, Overloaded
from gridroute.model.limits import MIB, setting_name
from gridroute.runtime.gauges import Gauge, Gauges
from gridroute.runtime.machine import return_free_memory

# A share this small is always granted, so that large requests cannot starve small ones of memory.
SMALL_SHARE_BYTES = 4 * MIB
POLL_SECONDS = 0.01
HEAD_START_SECONDS = 5
# The allocator keeps what is freed. It is told to let go when this part of the budget has been given back.
KEPT_FRACTION = 1 / 32
# Garbage in cycles is not counted, and waits for Python's collector. That is run after this part.
UNCOLLECTED_FRACTION = 1 / 2
_SETTING = setting_name("memory_budget_bytes")


@dataclass
class MemoryPool:
    budget_bytes: int
    wait_seconds: float
    gauges: Gauges = field(default_factory=Gauges)
    _freed_bytes: int = 0
    _uncollected_bytes: int = 0

    @property
    def file(self) -> int:
        """To be passed on to a process that gets the pool as a pickle."""
        return self.gauges.file

    def reserved_bytes(self) -> int:
        return self.gauges.total(Gauge.RESERVED_BYTES)

    def note_freed(self, nbytes: int) -> None:
        self._freed_bytes += nbytes
        if self._freed_bytes > self.budget_bytes * KEPT_FRACTION:
            self._freed_bytes = 0
            return_free_memory()
        self._uncollected_bytes += nbytes

    def tidy(self) -> None:
        """Only when this process has no large work, whose objects would make a collection slow."""
        is_due = self._uncollected_bytes > self.budget_bytes * UNCOLLECTED_FRACTION
        if is_due and not self.gauges.own(Gauge.RESERVED_BYTES):
            self._uncollected_bytes = 0
            gc.collect()
            return_free_memory()


class Share:
    """What one request or job holds of the pool: a SharedMemory, which its threads may all use."""

    def __init__(self, pool: MemoryPool) -> None:
        self._pool, self._gauges = pool, pool.gauges
        self.held = self._counted = self._blocked = 0
        self._lock = threading.Lock()

    def take(self, nbytes: int, on_wait: Callable[[], None] = lambda: None) -> None:
        """Waits a while for others to finish, and then raises Overloaded. `on_wait` may raise sooner."""
        if self.try_take(nbytes):
            return
        give_up = monotonic() + self._pool.wait_seconds
        # When all who hold memory wait for more, one must let go. Chance picks which, so that not all do.
        patience = random.randint(3, 30)
        try:
            while not self.try_take(nbytes):
                self._block(self._counted)
                # Whoever holds more than the rest outwaits them, or a burst could end with nobody served.
                is_ahead = 2 * self._counted > self._pool.reserved_bytes()
                patience -= not is_ahead and self._is_deadlocked()
                if not patience or monotonic() > give_up + is_ahead * HEAD_START_SECONDS:
                    raise Overloaded(f"Other requests hold the memory ({_SETTING}).")
                on_wait()
                sleep(POLL_SECONDS)
        finally:
            self._block(0)

    def try_take(self, nbytes: int) -> bool:
        """Raises `memory-limit` if the share would not fit even alone."""
        budget = self._pool.budget_bytes
        with self._lock:
            if self.held + nbytes > max(budget, SMALL_SHARE_BYTES):
                detail = f"This request needs more memory than all together may have: {budget:,} bytes"
                raise GridrouteError("memory-limit", f"{detail} ({_SETTING}).")
            # Claim first and look afterwards: of two that race, at least one sees the other's claim.
            self._hold(self.held + nbytes)
            if not self._counted:
                return True
            reserved = self._pool.reserved_bytes()
            # Caches do not hold up a request that is alone, which has nobody to wait for.
            if reserved == self._counted or reserved + self._gauges.total(Gauge.CACHED_BYTES) <= budget:
                return True
            self._hold(self.held - nbytes)
            return False

    def give_back(self, nbytes: int) -> None:
        self._pool.note_freed(nbytes)
        with self._lock:
            self._hold(self.held - nbytes)

    def close(self) -> None:
        if self.held:
            self.give_back(self.held)
            self._pool.tidy()

    def _hold(self, nbytes: int) -> None:
        counted = nbytes if nbytes > SMALL_SHARE_BYTES else 0
        if counted != self._counted:
            self._gauges.add(Gauge.RESERVED_BYTES, counted - self._counted)
        self.held, self._counted = nbytes, counted

    def _block(self, nbytes: int) -> None:
        with self._lock:
            self._gauges.add(Gauge.BLOCKED_BYTES, nbytes - self._blocked)
            self._blocked = nbytes

    def _is_deadlocked(self) -> bool:
        return self._counted > 0 and self._gauges.total(Gauge.BLOCKED_BYTES) >= self._pool.reserved_bytes()
