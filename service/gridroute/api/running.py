"""The surroundings of an operation in the caller's own process."""

from collections.abc import Callable, Iterator
from concurrent.futures import CancelledError, ThreadPoolExecutor, wait
from contextlib import AbstractContextManager, contextmanager, nullcontext
from contextvars import copy_context
from functools import cache
from threading import Event, Lock
from typing import TypeVar

from gridroute.model.errors import GridrouteError
from gridroute.model.limits import MIB, Limits
from gridroute.operations import Context
from gridroute.runtime.machine import free_memory, usable_cores
from gridroute.runtime.progress import is_on_a_terminal, showing_progress
from gridroute.runtime.settings import local_limits

T = TypeVar("T")

# On Windows, Ctrl-C does not end a wait on a lock, so each wait is this short.
WAIT_SECONDS = 0.1
SMALL_BYTES = 64 * MIB  # a call that needs no more does not ask the system what is free

limits = cache(local_limits)
_cores = cache(usable_cores)


class OwnMemory:
    """What one call holds of the machine's memory: a SharedMemory, which its threads may all use."""

    def __init__(self) -> None:
        self._held, self._lock = 0, Lock()
        self._free: int | None = None

    def take(self, nbytes: int) -> None:
        with self._lock:
            if (needed := self._held + nbytes) > SMALL_BYTES:
                self._free = free_memory() if self._free is None else self._free
                if needed > self._free:
                    detail = f"This needs at least {needed // MIB:,} MiB of memory, and the machine has "
                    raise GridrouteError("memory-limit", f"{detail}{self._free // MIB:,} MiB free.")
            self._held = needed

    def give_back(self, nbytes: int) -> None:
        with self._lock:
            self._held -= nbytes


def working(limits: Limits, is_job: bool = False) -> AbstractContextManager[Context]:
    """Around each call of the library."""
    context = Context(limits, is_job=is_job, shared_memory=OwnMemory())
    return _watched(context) if is_on_a_terminal() else nullcontext(context)


@contextmanager
def _watched(context: Context) -> Iterator[Context]:
    with showing_progress(at_once=False) as progress:
        context.on_pause = progress.wake if progress else None
        yield context


def on_all_cores(operation: Callable[[], T], context: Context) -> T:
    """Run an operation that shares its searches among threads, so that Ctrl-C stops them all.

    Only the main thread hears Ctrl-C. So the caller's thread just waits, and tells the others to stop at
    their next pause.
    """
    stopped, on_pause = Event(), context.on_pause

    def stop_if_asked() -> None:
        if stopped.is_set():
            raise CancelledError
        if on_pause:
            on_pause()

    context.threads, context.on_pause = _cores(), stop_if_asked
    pool = ThreadPoolExecutor(1)
    try:
        future = pool.submit(copy_context().run, operation)
        while wait([future], WAIT_SECONDS).not_done:
            pass
        return future.result()
    except BaseException:
        stopped.set()
        raise
    finally:
        pool.shutdown(wait=False)
