"""Jobs with no set-up: one of the server's workers keeps a few low-priority processes that run them.

Being processes, they share no interpreter lock with requests, and a crash takes no request with it.
"""

import atexit
import fcntl
import logging
import os
import pickle
import subprocess
import sys
import weakref
from contextlib import suppress
from itertools import islice
from threading import Event, Thread
from typing import Any

from gridroute.jobs.states import JobStates
from gridroute.model.errors import GridrouteError
from gridroute.runtime.memory import MemoryPool
from gridroute.runtime.settings import Settings
from gridroute.store.jobs import Job
from gridroute.store.sqlite_database import SUPERVISOR_LOCK, make_private, open_private

POLL_SECONDS = 0.25
HAND_BACK_SECONDS = 5

Process = subprocess.Popen[bytes]
_log = logging.getLogger(__name__)


def _spawn(settings: Settings, memory: MemoryPool | None) -> Process:
    # -P keeps the current folder off the import path.
    command = [sys.executable, "-P", "-m", "gridroute.jobs.embedded_process"]
    process = subprocess.Popen(
        command, stdin=subprocess.PIPE, bufsize=0, pass_fds=[memory.file] if memory else []
    )
    assert process.stdin is not None
    with suppress(BrokenPipeError):
        process.stdin.write(pickle.dumps((settings, memory)))
    return process


def _reap(process: Process) -> None:
    assert process.stdin is not None
    process.stdin.close()
    with suppress(subprocess.TimeoutExpired):
        process.wait(HAND_BACK_SECONDS)
    process.kill()
    process.wait()


class EmbeddedQueue:
    """The stored jobs are the queue, so whatever was accepted is found again after a restart."""

    def __init__(self, states: JobStates, settings: Settings) -> None:
        self._states, self._settings = states, settings
        self._processes: list[Process] = []
        self._memory: MemoryPool | None = None
        self._lock_file: int | None = None
        self._stopping = Event()
        self._thread: Thread | None = None

    def announce(self, job: Job) -> None:
        """Nothing to send: the processes look for work themselves."""

    def start(self, memory: MemoryPool | None, backend: weakref.ref[Any]) -> None:
        # After a fork, the thread and the processes that were here belong to the parent.
        self._processes, self._stopping = [], Event()
        self._step_down()
        self._memory = memory
        self._thread = Thread(target=self._supervise, args=[backend], name="jobs", daemon=True)
        atexit.register(self.stop)
        self._thread.start()

    def stop(self) -> None:
        """Returns once the running chunks have been handed back."""
        self._stopping.set()
        if self._thread is not None:
            self._thread.join()

    def _supervise(self, backend: weakref.ref[Any]) -> None:
        last_trouble = ""
        while not self._stopping.is_set() and backend() is not None:
            try:
                self._tend()
                last_trouble = ""
            except (GridrouteError, OSError) as error:
                if str(error) != last_trouble:
                    _log.warning("Jobs are held up: %s", error)
                last_trouble = str(error)
            self._stopping.wait(POLL_SECONDS)
        for process in self._processes:
            process.terminate()
        while self._processes:
            _reap(self._processes.pop())
        self._step_down()
        atexit.unregister(self.stop)

    def _tend(self) -> None:
        if not self._is_in_charge():
            return
        for process in [each for each in self._processes if each.poll() is not None]:
            self._processes.remove(process)
            _reap(process)
        limit = self._settings.job_processes
        if len(self._processes) < limit:
            jobs = islice(self._states.open_jobs(), limit)
            wanted = min(limit, sum(len(job.unfinished()) for job in jobs))
            while len(self._processes) < wanted:
                self._processes.append(_spawn(self._settings, self._memory))
        self._states.forget_expired()

    def _is_in_charge(self) -> bool:
        """Whoever holds the lock is, so another worker takes over when that one dies."""
        if self._lock_file is None:
            make_private(self._settings.data_dir)
            self._lock_file = open_private(self._settings.data_dir / SUPERVISOR_LOCK)
        try:
            fcntl.flock(self._lock_file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            return False
        return True

    def _step_down(self) -> None:
        if self._lock_file is not None:
            os.close(self._lock_file)
            self._lock_file = None
