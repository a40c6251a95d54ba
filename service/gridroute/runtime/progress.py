"""A line on the terminal that says how long work is going."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from itertools import count
from threading import Event, Lock, Thread, current_thread, main_thread
from time import monotonic
from typing import TypeVar

T = TypeVar("T")

QUIET_SECONDS, REFRESH_SECONDS = 1.0, 0.25


class Progress:
    """A thread draws it. To start one takes longer than a short search, so that waits for `wake`."""

    def __init__(self) -> None:
        self.done = self.tasks = self.states = self.expected_states = 0
        self._began, self._unstarted = monotonic(), Lock()
        self._drawing: tuple[Thread, Event] | None = None

    def counting(self, task: Callable[[int], T], tasks: int) -> Callable[[int], T]:
        self.done, self.tasks, ended = 0, tasks, count(1)

        def counted(position: int) -> T:
            result = task(position)
            self.done = next(ended)
            return result

        return counted

    def __str__(self) -> str:
        line = f"Working for {monotonic() - self._began:.0f} s"
        if self.tasks > 1:
            return f"{line}: {self.done:,} of {self.tasks:,} searches done"
        if self.expected_states:
            return f"{line}: about {min(self.states / self.expected_states, 0.99):.0%} done"
        return f"{line}: {self.states:,} states explored" if self.states else line

    def wake(self, at_once: bool = False) -> None:
        is_due = at_once or monotonic() > self._began + QUIET_SECONDS / 2
        if is_due and self._unstarted.acquire(blocking=False):
            ended = Event()
            thread = Thread(target=self._draw, args=[ended], daemon=True)
            thread.start()
            self._drawing = thread, ended

    def _draw(self, ended: Event) -> None:
        width, pause = 0, self._began + QUIET_SECONDS - monotonic()
        while not ended.wait(pause):
            line = str(self).ljust(width)
            print(f"\r{line}", end="", file=sys.stderr, flush=True)
            width, pause = len(line), REFRESH_SECONDS
        if width:
            print(f"\r{' ' * (width + len('^C'))}\r", end="", file=sys.stderr, flush=True)

    def end(self) -> None:
        self._unstarted.acquire(blocking=False)  # other threads may pause once more after Ctrl-C
        if self._drawing:
            thread, ended = self._drawing
            ended.set()
            thread.join()


watched: ContextVar[Progress | None] = ContextVar("progress", default=None)


def is_on_a_terminal() -> bool:
    try:
        return sys.stderr.isatty() and current_thread() is main_thread()
    except (AttributeError, ValueError):  # a program may have closed it, or have none
        return False


@contextmanager
def showing_progress(at_once: bool = True) -> Iterator[Progress | None]:
    """Only where standard error is a terminal, and only once the work has proved long. It is erased after.

    Without `at_once`, the work must call `wake` from time to time.
    """
    if watched.get() or not is_on_a_terminal():
        yield None
        return
    token = watched.set(progress := Progress())
    try:
        progress.wake(at_once)
        yield progress
    finally:
        watched.reset(token)
        progress.end()
