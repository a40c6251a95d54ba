"""Numbers that add up across worker processes."""

import mmap
import threading


class Tally:
    """A table in shared memory, made before the fork, with a row for each worker.

    A worker writes to its own row alone, so there is no lock between processes for a killed one to hold.
    """

    def __init__(self, rows: int, columns: int) -> None:
        self._columns = columns
        self._cells = memoryview(mmap.mmap(-1, 8 * rows * columns)).cast("q")
        self._own = self._row(0)
        self._lock = threading.Lock()

    def _row(self, row: int) -> memoryview:
        return self._cells[row * self._columns : (row + 1) * self._columns]

    def write_to(self, row: int) -> None:
        self._own = self._row(row)

    def clear(self, row: int) -> None:
        self._row(row).cast("B")[:] = bytes(8 * self._columns)

    def add(self, column: int, amount: int) -> None:
        with self._lock:
            self._own[column] += amount

    def total(self, column: int) -> int:
        return sum(self._cells[column :: self._columns])
