"""Zeroed memory that is used again, so that a short search on a large board pays only for what it touches."""

from threading import Lock

import numpy as np

from gridroute.model.cells import Array
from gridroute.model.limits import MIB

# Below this, zeroing is quicker than keeping track. Above the most kept, the system zeroes pages lazily.
LEAST_POOLED = 64 * 1024
MOST_KEPT = 128 * MIB

_kept: list[Array] = []
_lock = Lock()


def borrow(nbytes: int) -> Array:
    """At least `nbytes` of zeros."""
    size = 1 << (nbytes - 1).bit_length()
    with _lock:
        for position, buffer in enumerate(_kept):
            if len(buffer) == size:
                return _kept.pop(position)
    return np.zeros(size if size <= MOST_KEPT // 2 else nbytes, np.uint8)


def give_back(buffer: Array, first_dirty: int, end_of_dirty: int) -> None:
    if len(buffer) > MOST_KEPT // 2:
        return
    buffer[first_dirty:end_of_dirty] = 0
    with _lock:
        _kept.append(buffer)
        while sum(map(len, _kept)) > MOST_KEPT:
            del _kept[0]
