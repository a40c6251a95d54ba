"""Memory that is used again, so that a short search on a large board pays only for what it touches."""

from threading import Lock

import numpy as np

from gridroute.model.cells import Array
from gridroute.model.limits import MIB
from gridroute.runtime import caches

# Below this, fresh memory is quicker than keeping track. Above what is kept, the system zeroes pages lazily.
LEAST_POOLED = 64 * 1024
MAX_KEPT = 64 * MIB


class Pool:
    def __init__(self) -> None:
        self._kept: list[Array] = []
        self._lock = Lock()
        caches.register(self)

    @property
    def nbytes(self) -> int:
        return sum(map(len, list(self._kept)))

    def clear(self) -> None:
        with self._lock:
            self._kept = []

    def borrow(self, nbytes: int) -> Array:
        """At least `nbytes`: zeros if new, and otherwise as they were given back."""
        size = 1 << (nbytes - 1).bit_length()
        with self._lock:
            for position, buffer in enumerate(self._kept):
                if len(buffer) == size:
                    return self._kept.pop(position)
        return np.zeros(size if size <= MAX_KEPT else nbytes, np.uint8)

    def give_back(self, buffer: Array, to_clear: slice = slice(0)) -> None:
        if len(buffer) > MAX_KEPT:
            return
        buffer[to_clear] = 0
        with self._lock:
            self._kept.append(buffer)
            while self.nbytes > MAX_KEPT * 3 // 2:
                del self._kept[0]


ZEROED, UNCLEARED = Pool(), Pool()
