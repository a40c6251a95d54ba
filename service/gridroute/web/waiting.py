"""Places for the callers that wait for a job.

Under WSGI each of them holds a thread, so their number is capped. WSGI does not tell an application how many
threads there are, only whether there are several threads and several processes. So unless a setting says
more, the cap is the one that is sure to leave a thread free.
"""

import fcntl
from collections.abc import Iterator
from contextlib import contextmanager
from threading import Semaphore
from wsgiref.types import WSGIEnvironment

from gridroute.runtime.server_folder import server_folder

# Gunicorn kills a worker without threads that spends 30 s on one request.
LONGEST_UNTHREADED_SECONDS = 25


class Waiters:
    def __init__(self, most: int | None) -> None:
        self._is_allowed = most != 0
        self._places = Semaphore(1 if most is None else most)

    @contextmanager
    def place(self, environ: WSGIEnvironment, seconds: float) -> Iterator[float]:
        """Gives how much of `seconds` this request may wait: none, if the places are taken."""
        # Flask's test client is no server, and has no other callers to keep a thread for.
        if environ.get("wsgi.multithread") or "SERVER_SOFTWARE" not in environ:
            has_place = self._places.acquire(blocking=False)
            try:
                yield seconds if has_place else 0
            finally:
                if has_place:
                    self._places.release()
        elif environ.get("wsgi.multiprocess") and self._is_allowed:
            with _servers_one_place() as has_place:
                yield min(seconds, LONGEST_UNTHREADED_SECONDS) if has_place else 0
        else:
            yield 0


@contextmanager
def _servers_one_place() -> Iterator[bool]:
    with (server_folder() / "waiter.lock").open("ab") as lock:
        try:
            fcntl.lockf(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except OSError:
            has_place = False
        else:
            has_place = True
        yield has_place
