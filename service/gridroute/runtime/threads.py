"""Many searches on several cores."""

import math
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextvars import copy_context
from itertools import count, takewhile
from threading import Event
from time import monotonic
from typing import TypeVar

from gridroute.runtime.progress import watched

T = TypeVar("T")

# Kernels run without the GIL, but the Python around them does not. On short searches more threads would
# only pass the GIL about, so they stand by until fewer than FEW_TASKS end in one look.
LOOK_SECONDS = 0.002
FEW_TASKS = 8


def spread(task: Callable[[int], T], tasks: int, threads: int, seconds: float = math.inf) -> list[T]:
    """`[task(0), task(1), ...]`. The first exception stops the rest and is raised.

    On one thread, no task but the first starts once `seconds` have passed, so the list may be short.
    """
    if progress := watched.get():
        task = progress.counting(task, tasks)
    if min(threads, tasks) < 2:
        stop_at = monotonic() + seconds
        in_time = takewhile(lambda position: position == 0 or monotonic() < stop_at, range(tasks))
        return [task(position) for position in in_time]
    results: dict[int, T] = {}
    positions, finished = count(), Event()

    def work() -> None:
        try:
            while not finished.is_set() and (position := next(positions)) < tasks:
                results[position] = task(position)
        finally:
            finished.set()

    def stand_by() -> None:
        done, pause = 0, LOOK_SECONDS
        while not finished.wait(pause):
            if len(results) - done < FEW_TASKS * pause / LOOK_SECONDS:
                work()
            done, pause = len(results), min(2 * pause, 16 * LOOK_SECONDS)

    with ThreadPoolExecutor(threads - 1) as pool:
        others = [pool.submit(copy_context().run, stand_by) for _ in range(min(threads, tasks) - 1)]
        work()
        for other in others:
            other.result()
    return [results[position] for position in range(tasks)]
