"""A process that runs chunks from the data folder, until it has been idle a while or its parent is gone."""

import fcntl
import gc
import logging
import os
import pickle
import secrets
import signal
import sys
from pathlib import Path
from threading import Event, Thread
from time import monotonic

from gridroute import operations
from gridroute.jobs.runner import Runner
from gridroute.jobs.states import Claim, JobStates
from gridroute.model.errors import GridrouteError
from gridroute.runtime.logs import configure_logging
from gridroute.runtime.memory import MemoryPool
from gridroute.runtime.settings import Settings
from gridroute.store.sqlite_database import PROCESSES_LOCK, Database, open_private
from gridroute.store.sqlite_jobs import SqliteJobStore

NICENESS = 10
POLL_SECONDS = 0.05
RETRY_SECONDS = 2
KEEP_CACHES_SECONDS = 2
IDLE_SECONDS = 300

_log = logging.getLogger(__package__)


class Presence:
    """Each process locks one byte of a file, and the system unlocks it when the process dies.

    So after a crash nobody has to wait for a lease to lapse.
    """

    def __init__(self, folder: Path) -> None:
        self.worker = secrets.randbits(48)
        self._file = open_private(folder / PROCESSES_LOCK)
        fcntl.lockf(self._file, fcntl.LOCK_EX, 1, self.worker)

    def is_alive(self, worker: int) -> bool:
        if worker == self.worker:
            return False  # it asks only between chunks, so a lease in its own name is left over
        try:
            fcntl.lockf(self._file, fcntl.LOCK_SH | fcntl.LOCK_NB, 1, worker)
        except OSError:
            return True
        fcntl.lockf(self._file, fcntl.LOCK_UN, 1, worker)
        return False


def _next_claim(states: JobStates, presence: Presence) -> Claim | None:
    now = states.store.now()
    for job in states.open_jobs():
        # Looking first spares an idle process a write transaction at every poll.
        is_all_held = not job.free_chunks() and all(
            lease.until > now and presence.is_alive(lease.owner) for lease in job.leases.values()
        )
        if not is_all_held and (claim := states.claim(job.job_id, presence.worker, presence.is_alive)):
            return claim
    return None


def _work(settings: Settings, memory: MemoryPool | None, leaving: Event) -> None:
    states = JobStates(SqliteJobStore(Database(settings.data_dir)), settings)
    runner, presence = Runner(states, settings, leaving.is_set, memory), Presence(settings.data_dir)
    busy_at, has_rested = monotonic(), False
    while not leaving.is_set() and monotonic() < busy_at + IDLE_SECONDS:
        try:
            if claim := _next_claim(states, presence):
                runner.run_slice(claim)
                busy_at, has_rested = monotonic(), False
            else:
                if not has_rested and monotonic() > busy_at + KEEP_CACHES_SECONDS:
                    runner.rest()
                    has_rested = True
                leaving.wait(POLL_SECONDS)
        except GridrouteError as error:
            _log.warning("Jobs are held up: %s", error)
            leaving.wait(RETRY_SECONDS)


def main() -> None:
    """The parent writes its settings to standard input, and holds that open for as long as it lives."""
    settings, memory = pickle.load(sys.stdin.buffer)
    leaving = Event()
    configure_logging()

    def watch_parent() -> None:
        os.read(sys.stdin.fileno(), 1)
        leaving.set()

    # A signal to the whole process group reaches the parent too, which then closes the pipe.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    Thread(target=watch_parent, daemon=True).start()
    operations.warm_up()
    # From a thread, since a handler that sets an Event can deadlock with the wait that it interrupts.
    signal.signal(signal.SIGTERM, lambda *_: Thread(target=leaving.set).start())
    os.nice(NICENESS)
    gc.freeze()  # so that neither a collection nor the exit walks all of Numba's objects
    _work(settings, memory, leaving)


if __name__ == "__main__":
    main()
