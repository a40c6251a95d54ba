"""Numbers that add up over a server's living processes."""

import fcntl
import mmap
import os
import tempfile
import threading
from enum import IntEnum

import numpy as np

MAX_PROCESSES = 4096


class Gauge(IntEnum):
    RESERVED_BYTES = 0  # by requests and jobs
    BLOCKED_BYTES = 1  # the part of those whose holders wait for more
    TRANSFER_BYTES = 2  # the part that is being received or sent
    CACHED_BYTES = 3
    RUNNING = 4
    QUEUED = 5
    TRANSFERS = 6
    PID = 7  # of a process whose real memory counts
    IDLE_BYTES = 8  # the least real memory that it has begun any work with
    AT_WORK = 9  # requests and jobs that can be stopped


def _nameless_file() -> int:
    if hasattr(os, "memfd_create"):  # needs no writable folder
        return os.memfd_create("gridroute")
    with tempfile.TemporaryFile() as file:
        return os.dup(file.fileno())


class Gauges:
    """A table in a shared file, with a column for each process. Open a file only once in a process.

    A process locks the column that it writes to. The system unlocks it when the process dies, which is how
    the others know to clear it. A child gets the table by a fork, or as a pickle with `file` passed on.
    """

    def __init__(self, file: int | None = None) -> None:
        self.file = _nameless_file() if file is None else file
        size = 8 * len(Gauge) * MAX_PROCESSES
        os.ftruncate(self.file, size)
        self._table = np.frombuffer(mmap.mmap(self.file, size), np.int64).reshape(len(Gauge), -1)
        self._columns: dict[int, int] = {}  # by process id, since a fork inherits no lock
        self._lock = threading.Lock()

    def __reduce__(self) -> tuple[object, ...]:
        return Gauges, (self.file,)

    def add(self, gauge: Gauge, amount: int) -> None:
        with self._lock:
            self._table[gauge, self._own_column()] += amount

    def set(self, gauge: Gauge, value: int) -> None:
        with self._lock:
            self._table[gauge, self._own_column()] = value

    def own(self, gauge: Gauge) -> int:
        with self._lock:
            return int(self._table[gauge, self._own_column()])

    def total(self, gauge: Gauge) -> int:
        return sum(self.each(gauge))

    def each(self, gauge: Gauge) -> list[int]:
        """The values other than 0, of the living processes."""
        with self._lock:
            own, row = self._own_column(), self._table[gauge]
            for column in np.flatnonzero(row.copy()).tolist():  # NumPy fails if the row changes under it
                if column != own and self._claim(column):
                    fcntl.lockf(self.file, fcntl.LOCK_UN, 1, column)
            values = row.copy()
            return [int(value) for value in values[values != 0]]

    def _own_column(self) -> int:
        pid = os.getpid()
        if pid not in self._columns:
            self._columns = {pid: next(filter(self._claim, range(MAX_PROCESSES)))}
        return self._columns[pid]

    def _claim(self, column: int) -> bool:
        """Lock and clear a column, unless a living process has it."""
        try:
            fcntl.lockf(self.file, fcntl.LOCK_EX | fcntl.LOCK_NB, 1, column)
        except OSError:
            return False
        self._table[:, column] = 0
        return True
