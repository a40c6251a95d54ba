"""A bound on the memory that a server's processes really hold, for what the reservations have missed."""

import gc
import os
import random
import threading
from time import monotonic, sleep

from gridroute.model.errors import GridrouteError, Overloaded
from gridroute.model.limits import MIB, setting_name
from gridroute.runtime import caches
from gridroute.runtime.gauges import Gauge
from gridroute.runtime.machine import resident_bytes, return_free_memory
from gridroute.runtime.memory import POLL_SECONDS, MemoryPool

# Estimates may be a quarter short. Work is stopped a little sooner, since it goes on between two looks.
CEILING_PER_BUDGET = 1.2
LEAST_HEADROOM_BYTES = 48 * MIB
# Work is not to blame unless its process has grown by this much while it ran.
BLAMELESS_BYTES = 16 * MIB
LOOK_SECONDS = 0.005


class Backstop:
    """Watches one request or job. Call `check` at each pause, from any of its threads, and then `close`."""

    def __init__(self, pool: MemoryPool) -> None:
        self._gauges, budget = pool.gauges, pool.budget_bytes
        self._ceiling = max(int(CEILING_PER_BUDGET * budget), budget + LEAST_HEADROOM_BYTES)
        self._next_look = monotonic() + LOOK_SECONDS  # so the smallest requests pay for none
        self._began_with: int | None = None
        self._has_made_room = False
        self._lock = threading.Lock()

    def check(self) -> None:
        """Past the ceiling it raises `memory-limit`, or Overloaded if other work may be the cause."""
        if monotonic() < self._next_look:
            return
        with self._lock:
            is_over = self._is_over()
            if is_over and not self._has_made_room:
                self._has_made_room = True
                self._make_room()
                is_over = self._is_over()
            if is_over:
                raise self._refusal()  # with no new time set, so that a batch's next query stops at once
            self._has_made_room, self._next_look = False, monotonic() + LOOK_SECONDS

    def close(self) -> None:
        if self._began_with is not None:
            self._gauges.add(Gauge.AT_WORK, -1)
            self._began_with = None

    def _grown_bytes(self) -> int:
        now = resident_bytes(pid := os.getpid())
        if self._began_with is None:
            self._began_with = now
            self._gauges.add(Gauge.AT_WORK, 1)
            self._gauges.set(Gauge.IDLE_BYTES, min(self._gauges.own(Gauge.IDLE_BYTES) or now, now))
            self._gauges.set(Gauge.PID, pid)
        return now - self._began_with

    def _is_over(self) -> bool:
        if self._grown_bytes() <= BLAMELESS_BYTES:
            return False
        held = sum(map(resident_bytes, self._gauges.each(Gauge.PID)))
        return held - self._gauges.total(Gauge.IDLE_BYTES) > self._ceiling

    def _make_room(self) -> None:
        caches.trim(0)
        gc.collect()
        return_free_memory()
        # A process's memory cannot be told apart by request. Each waits a random while for another to give
        # way, so that not all do.
        for _ in range(random.randint(3, 30)):
            if self._gauges.total(Gauge.AT_WORK) > 1 and self._is_over():
                sleep(POLL_SECONDS)

    def _refusal(self) -> Exception:
        setting = setting_name("memory_budget_bytes")
        is_too_large = self._gauges.own(Gauge.AT_WORK) == 1 and self._grown_bytes() > self._ceiling
        if is_too_large or self._gauges.total(Gauge.AT_WORK) == 1:
            detail = f"This request took the server past the memory that it may have ({setting})."
            return GridrouteError("memory-limit", detail)
        return Overloaded(f"Together, the requests in progress have used up the memory ({setting}).")
