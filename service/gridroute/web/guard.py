"""The overload guard: which requests may work now, which wait, and which are turned away.

Work runs in one of two lanes, so that long searches cannot starve short ones. A request starts in the short
lane unless its body is large. It moves to the long lane if it is still searching after SHORT_SECONDS.
"""

import threading
from queue import Empty, SimpleQueue
from time import monotonic, sleep

from gridroute.model.limits import setting_name
from gridroute.settings import Settings
from gridroute.web.ledger import Ledger

SHORT_SLOTS = 4
SHORT_QUEUE = 96
SHORT_SECONDS = 0.1
OTHER_REQUESTS = 32  # room for those that take no slot, such as polls of a job
MEMORY_POLL_SECONDS = 0.01

# The columns of the guard's ledger.
RUNNING, WAITING, RESERVED_BYTES = range(3)


class Overloaded(Exception):
    """Not a GridrouteError, so that it ends a whole batch or comparison and not just one entry."""


def _tokens(count: int) -> SimpleQueue[None]:
    """A semaphore, but written in C."""
    tokens: SimpleQueue[None] = SimpleQueue()
    for _ in range(count):
        tokens.put(None)
    return tokens


class Door:
    """Lets so many in at a time, and makes nobody wait."""

    def __init__(self, capacity: int, refusal: str) -> None:
        self._places, self._refusal = _tokens(capacity), refusal

    def enter(self) -> None:
        try:
            self._places.get_nowait()
        except Empty:
            raise Overloaded(self._refusal) from None

    def leave(self, *_: object) -> None:
        self._places.put(None)

    __enter__, __exit__ = enter, leave


class Lane:
    """A number of slots, and a bounded queue for them."""

    def __init__(self, slots: int, queue: int, wait_seconds: float, ledger: Ledger) -> None:
        self._wait_seconds = wait_seconds
        self._ledger = ledger
        self._slots = _tokens(slots)
        self.door = Door(slots + queue, "Every search slot is taken and the queue is full.")

    def start(self) -> None:
        try:
            self._slots.get_nowait()
        except Empty:
            self._wait()
        self._ledger.add(RUNNING, 1)

    def _wait(self) -> None:
        self._ledger.add(WAITING, 1)
        try:
            self._slots.get(timeout=self._wait_seconds)
        except Empty:
            raise Overloaded(f"No search slot came free in time ({setting_name('max_queue_ms')}).") from None
        finally:
            self._ledger.add(WAITING, -1)

    def leave(self, started: bool) -> None:
        if started:
            self._ledger.add(RUNNING, -1)
            self._slots.put(None)
        self.door.leave()


def most_requests(settings: Settings) -> int:
    """How many one worker takes at a time, apart from health checks."""
    return SHORT_SLOTS + SHORT_QUEUE + (settings.max_searches or 0) + settings.max_queue + OTHER_REQUESTS


class Guard:
    """The lanes are each worker's own. The memory budget is one for all workers."""

    def __init__(self, settings: Settings, rows: int) -> None:
        assert settings.max_searches and settings.memory_budget_bytes, "the settings must be sized"
        self.ledger = Ledger(rows, 3)
        self.budget_bytes = settings.memory_budget_bytes
        self.wait_seconds = settings.max_queue_ms / 1000
        self.door = Door(most_requests(settings), "Too many requests are in progress.")
        self.short = Lane(SHORT_SLOTS, SHORT_QUEUE, self.wait_seconds, self.ledger)
        self.long = Lane(settings.max_searches, settings.max_queue, self.wait_seconds, self.ledger)


class Share:
    """What one request or job holds of the memory budget. A SharedMemory; its threads may all use it."""

    def __init__(self, guard: Guard) -> None:
        self._guard = guard
        self._held = 0
        self._lock = threading.Lock()

    def try_take(self, nbytes: int) -> bool:
        # Claim first and look afterwards: of two workers that race, at least one sees the other's claim.
        guard = self._guard
        self._add(nbytes)
        reserved = guard.ledger.total(RESERVED_BYTES)
        # Whoever is alone is bound by the limits on one request, and has nobody to wait for.
        if reserved <= guard.budget_bytes or reserved == self._held:
            return True
        self._add(-nbytes)
        return False

    def take(self, nbytes: int) -> None:
        give_up = monotonic() + self._guard.wait_seconds
        while not self.try_take(nbytes):
            if monotonic() > give_up:
                raise Overloaded(f"Other searches hold the memory ({setting_name('memory_budget_bytes')}).")
            sleep(MEMORY_POLL_SECONDS)

    def give_back(self, nbytes: int) -> None:
        self._add(-nbytes)

    def close(self) -> None:
        if self._held:
            self._add(-self._held)

    def _add(self, nbytes: int) -> None:
        with self._lock:
            self._held += nbytes
            self._guard.ledger.add(RESERVED_BYTES, nbytes)


class Ticket:
    """One request's way through the lanes. Leaving the `with` block gives back all that it holds."""

    def __init__(self, guard: Guard) -> None:
        self.memory = Share(guard)
        self._guard = guard
        self._lane: Lane | None = None
        self._started: float | None = None
        self._moving = threading.Lock()
        self._refusal: Overloaded | None = None

    def join_long_lane(self) -> None:
        """Take a place in the queue, but no slot yet: a large body is read while it waits."""
        self._leave()
        self._join(self._guard.long)

    def start(self) -> None:
        lane = self._lane or self._join(self._guard.short)
        lane.start()
        self._started = monotonic()

    def move_to_long_lane(self) -> None:
        with self._moving:  # the threads of a batch move together, or are refused together
            if self._refusal:
                raise self._refusal
            if self._lane is not self._guard.long:
                try:
                    self.join_long_lane()
                    self.start()
                except Overloaded as refusal:
                    self._refusal = refusal
                    raise

    def on_pause(self) -> None:
        started = self._started
        if started is None or monotonic() - started > SHORT_SECONDS:
            self.move_to_long_lane()

    def __enter__(self) -> None:
        pass

    def __exit__(self, *_: object) -> None:
        self._leave()
        self.memory.close()

    def _join(self, lane: Lane) -> Lane:
        lane.door.enter()
        self._lane = lane
        return lane

    def _leave(self) -> None:
        if self._lane is not None:
            self._lane.leave(started=self._started is not None)
        self._lane = self._started = None
