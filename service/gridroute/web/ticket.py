"""One request's hold on the server: its slot, its memory and its place among the transfers."""

import math
import threading
from time import monotonic, thread_time
from wsgiref.types import WSGIEnvironment

from gridroute.model.errors import Overloaded
from gridroute.runtime.backstop import Backstop
from gridroute.runtime.memory import Share
from gridroute.web.admission import Admission, Bulkhead, Transfer
from gridroute.web.connection import check_caller, drop_when_stalled, socket_of

SHORT_SECONDS = 0.1
SHORT_BYTES = 32 << 20
CALLER_CHECK_SECONDS = 0.05


class Ticket:
    """It is the request's SharedMemory, and `on_pause` is its Budget's.

    Work starts as short, unless its body is large. It becomes long when it has run for SHORT_SECONDS, when it
    reserves more than SHORT_BYTES, or when it must wait for memory.
    """

    def __init__(self, admission: Admission, environ: WSGIEnvironment) -> None:
        self.deadline = math.inf  # no wait outlasts it
        self._admission, self._environ = admission, environ
        self._memory, self._transfer = Share(admission.memory), Transfer(admission, admission.receiving)
        self._backstop = Backstop(admission.memory)
        self._bulkhead: Bulkhead | None = None
        self._started = self._caller_seen = monotonic()
        self._cpu_before: dict[int, float] = {}  # by thread; a batch's other threads are new, so at 0
        self._moving = threading.Lock()
        self._refusal = ""

    @property
    def held_bytes(self) -> int:
        return self._memory.held

    def receive(self, nbytes: int) -> None:
        """Count a piece of a large body."""
        if not self._memory.held:
            drop_when_stalled(socket_of(self._environ))
        self._transfer.grow(nbytes)
        self._memory.take(nbytes)

    def start(self, *, is_long: bool) -> None:
        """Wait for a slot."""
        bulkhead = self._admission.long if is_long else self._admission.short
        bulkhead.enter(self._on_wait)
        self._bulkhead, self._started = bulkhead, monotonic()
        self._cpu_before = {threading.get_ident(): thread_time()}
        self._transfer.close()

    def become_long(self) -> None:
        with self._moving:  # the threads of a batch move together, or are refused together
            if self._refusal:
                raise Overloaded(self._refusal)
            if self._bulkhead is not self._admission.long:
                self.leave_slot()
                try:
                    self.start(is_long=True)
                except Overloaded as refusal:
                    self._refusal = str(refusal)
                    raise

    def on_pause(self) -> None:
        now = monotonic()
        if now - self._caller_seen > CALLER_CHECK_SECONDS:
            check_caller(self._environ)
            self._caller_seen = now
        if self._bulkhead is None or (now - self._started > SHORT_SECONDS and self._has_worked()):
            self.become_long()
        self._backstop.check()

    def on_compile(self) -> None:
        """While it waits for a kernel."""
        check_caller(self._environ)
        if monotonic() > self.deadline:
            raise Overloaded("The deadline passed while the solver for this request was being compiled.")
        self.become_long()  # nobody waits in a short slot

    def take(self, nbytes: int) -> None:
        if self._memory.held + nbytes > SHORT_BYTES or not self._memory.try_take(nbytes):
            self.become_long()  # nobody waits in a short slot
            self._memory.take(nbytes, self._on_wait)

    def give_back(self, nbytes: int) -> None:
        self._memory.give_back(nbytes)

    def leave_slot(self) -> None:
        if self._bulkhead is not None:
            self._bulkhead.leave()
            self._bulkhead = None

    def send(self, nbytes: int) -> None:
        """Hold a large reply, and nothing else, until `close`."""
        self._backstop.close()
        drop_when_stalled(socket_of(self._environ))
        self._transfer.close()
        self._transfer = Transfer(self._admission, self._admission.sending)
        self._transfer.grow(nbytes)
        if nbytes > self._memory.held:
            self._memory.take(nbytes - self._memory.held)
        self._memory.give_back(self._memory.held - nbytes)

    def close(self) -> None:
        self._transfer.close()
        self._backstop.close()
        self._memory.close()

    def _has_worked(self) -> bool:
        """On a crowded machine, time passes for a small request that has hardly run."""
        return thread_time() - self._cpu_before.get(threading.get_ident(), 0) > SHORT_SECONDS / 3

    def _on_wait(self) -> None:
        check_caller(self._environ)
        if monotonic() > self.deadline:
            raise Overloaded("The deadline passed while the request waited for others to finish.")
