"""Admission control: which requests may work now, which wait, and which are turned away.

Short and long work each have a bulkhead, so that long work cannot starve short. Large bodies and replies are
limited apart from both, so that slow callers cannot starve either.
"""

from collections.abc import Callable
from threading import Semaphore
from time import monotonic

from gridroute.model.errors import Overloaded
from gridroute.runtime.gauges import Gauge, Gauges
from gridroute.runtime.memory import MemoryPool
from gridroute.runtime.settings import Settings

SHORT_SLOTS = 4
SHORT_QUEUE = 96
SHORT_WAIT_SECONDS = 10  # a burst is served late rather than refused
MAX_TRANSFERS = 48  # in each direction
OTHER_REQUESTS = 32  # room for those that take no slot, such as polls of a job
TRANSFER_FRACTION = 1 / 4  # of the memory budget
POLL_SECONDS = 0.05


class Bulkhead:
    """A number of slots, and a bounded queue for them."""

    def __init__(self, slots: int, queue: int, wait_seconds: float, gauges: Gauges) -> None:
        self._slots, self._queue = Semaphore(slots), Semaphore(queue)
        self._wait_seconds, self._gauges = wait_seconds, gauges

    def enter(self, on_wait: Callable[[], None]) -> None:
        """`on_wait` may raise to give up early."""
        if not self._slots.acquire(blocking=False):
            self._wait(on_wait)
        self._gauges.add(Gauge.RUNNING, 1)

    def leave(self) -> None:
        self._gauges.add(Gauge.RUNNING, -1)
        self._slots.release()

    def _wait(self, on_wait: Callable[[], None]) -> None:
        if not self._queue.acquire(blocking=False):
            raise Overloaded("Every slot is taken and the queue is full.")
        self._gauges.add(Gauge.QUEUED, 1)
        give_up = monotonic() + self._wait_seconds
        try:
            while not self._slots.acquire(timeout=POLL_SECONDS):
                if monotonic() > give_up:
                    raise Overloaded(f"No slot came free in {self._wait_seconds:g} s.")
                on_wait()
        finally:
            self._gauges.add(Gauge.QUEUED, -1)
            self._queue.release()


def most_requests(settings: Settings) -> int:
    """How many one worker takes at a time, apart from health checks."""
    long_work = (settings.max_searches or 0) + settings.max_queue
    return (
        SHORT_SLOTS
        + SHORT_QUEUE
        + long_work
        + 2 * MAX_TRANSFERS
        + (settings.max_waiters or 0)
        + OTHER_REQUESTS
    )


class Admission:
    """The slots are each worker's own. The memory budget is one for all workers."""

    def __init__(self, settings: Settings, gauges: Gauges) -> None:
        assert settings.max_searches and settings.memory_budget_bytes, "the settings must be sized"
        wait_seconds = settings.max_queue_ms / 1000
        self.gauges = gauges
        self.memory = MemoryPool(settings.memory_budget_bytes, wait_seconds, gauges)
        self.requests = Semaphore(most_requests(settings))
        self.receiving, self.sending = Semaphore(MAX_TRANSFERS), Semaphore(MAX_TRANSFERS)
        self.short = Bulkhead(SHORT_SLOTS, SHORT_QUEUE, SHORT_WAIT_SECONDS, gauges)
        self.long = Bulkhead(settings.max_searches, settings.max_queue, wait_seconds, gauges)


class Transfer:
    """A place for a large body until it has a slot, or for a large reply until it is sent.

    Its bytes are reserved by its request. They are counted here too, to hold them to a part of the budget.
    """

    def __init__(self, admission: Admission, places: Semaphore) -> None:
        self._admission, self._places, self._gauges = admission, places, admission.gauges
        self._is_open = False
        self._nbytes = 0

    def grow(self, nbytes: int) -> None:
        """Raises Overloaded if there are too many transfers, or if together they hold too much."""
        if not self._is_open:
            if not self._places.acquire(blocking=False):
                raise Overloaded("Too many large bodies or replies are under way.")
            self._is_open = True
            self._gauges.add(Gauge.TRANSFERS, 1)
        self._nbytes += nbytes
        self._gauges.add(Gauge.TRANSFER_BYTES, nbytes)
        most = self._admission.memory.budget_bytes * TRANSFER_FRACTION
        if self._gauges.total(Gauge.TRANSFER_BYTES) > max(most, self._nbytes):
            self.close()  # at once, so that the others that are growing can go on
            raise Overloaded("Other large bodies and replies hold the memory that is set aside for them.")

    def close(self) -> None:
        if self._is_open:
            self._gauges.add(Gauge.TRANSFER_BYTES, -self._nbytes)
            self._gauges.add(Gauge.TRANSFERS, -1)
            self._places.release()
            self._is_open, self._nbytes = False, 0
