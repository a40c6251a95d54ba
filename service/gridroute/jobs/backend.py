"""Stored boards and jobs as the routes see them, on the storage that the settings choose."""

import os
import weakref
from collections.abc import Callable
from dataclasses import replace
from threading import Event, Lock
from time import monotonic
from typing import TYPE_CHECKING, Any, Protocol

from gridroute import operations
from gridroute.jobs import chunks
from gridroute.jobs.embedded import EmbeddedQueue
from gridroute.jobs.results import ResultReader
from gridroute.jobs.states import JobStates
from gridroute.model.board import Board
from gridroute.model.errors import GridrouteError
from gridroute.operations import Context
from gridroute.runtime.memory import MemoryPool
from gridroute.runtime.settings import DEFAULT_OWNER, SettingError, Settings
from gridroute.store.boards import Boards, BoardStore
from gridroute.store.cache import BoardCache
from gridroute.store.jobs import STATES, Job, JobStore
from gridroute.store.sqlite_boards import SqliteBoardStore
from gridroute.store.sqlite_database import Database
from gridroute.store.sqlite_jobs import SqliteJobStore

if TYPE_CHECKING:
    from gridroute.jobs.celery_queue import CeleryQueue

# Between looks at a job that a caller waits for. A short job is soon seen to end; a long one costs little.
FIRST_PAUSE_SECONDS, MAX_PAUSE_SECONDS = 0.01, 0.25


class Queue(Protocol):
    """How stored chunks reach the processes that run them."""

    def announce(self, job: Job) -> None: ...

    def start(self, memory: MemoryPool | None, backend: weakref.ref[Any]) -> None:
        """Run chunks, if that is this process's work, for as long as `backend` lives."""

    def stop(self) -> None: ...


class Backend:
    def __init__(self, ping: Callable[[], None], boards: Boards, jobs: JobStates, queue: Queue) -> None:
        self.ping = ping  # raises storage-unavailable
        self.boards = boards  # the default owner's; `boards.of` gives another's
        self.jobs, self.queue = jobs, queue
        self._started_in: int | None = None  # a process id
        self._starting = Lock()
        self._stopping = Event()

    def submit(
        self,
        kind: str,
        request: dict[str, Any],
        context: Context,
        key: str | None = None,
        owner: str = DEFAULT_OWNER,
    ) -> Job:
        """With an idempotency key that is in use, gives that key's job and makes no new one."""
        request_hash = None if key is None else chunks.request_hash(kind, request)
        # Before validating, since the request's stored board may have been deleted after the first try.
        job = None if key is None else self.jobs.find(key, owner)
        if job is None:
            board = _validated(kind, request, context)
            together = chunks.items_together(kind, request, board, context.limits)
            new_job, parts = chunks.cut(kind, request, board, together)
            new_job.request_hash = request_hash
            new_job.warnings = [warning._asdict() for warning in context.warnings]
            job = self.jobs.add(new_job, parts, key, owner)
            if job is new_job:
                self.queue.announce(job)
        if job.request_hash != request_hash:
            detail = f"This Idempotency-Key came with another body, for job {job.job_id}. Use a new key."
            raise GridrouteError("invalid-request", detail)
        return job

    def result_of(self, job: Job) -> ResultReader:
        return ResultReader(self.jobs.store, job)

    def wait_for(
        self, job_id: str, seconds: float, on_pause: Callable[[], None], owner: str = DEFAULT_OWNER
    ) -> Job:
        """The job once it has ended, the time has passed, or this process has begun to shut down."""
        give_up, pause = monotonic() + seconds, FIRST_PAUSE_SECONDS
        while (job := self.jobs.get(job_id, owner)).is_open and (left := give_up - monotonic()) > 0:
            if self._stopping.wait(min(pause, left)):
                break
            on_pause()
            pause = min(1.5 * pause, MAX_PAUSE_SECONDS)
        return job

    def job_counts(self) -> dict[str, int]:
        return {state: self.jobs.store.count(state) for state in STATES}

    def start_jobs(self, memory: MemoryPool | None = None) -> None:
        """Acts once in each process, and costs little after that, so every request may call it.

        Jobs that run on this machine draw on `memory`, as requests do. They stop when the process exits,
        or when nothing refers to this backend any more.
        """
        if self._started_in == os.getpid():
            return
        with self._starting:
            if self._started_in != os.getpid():
                self._started_in = os.getpid()
                self.queue.start(memory, weakref.ref(self))

    def stop_jobs(self) -> None:
        """For good: a request that comes during the shutdown does not start them again."""
        with self._starting:
            self._started_in = os.getpid()
        self._stopping.set()
        self.queue.stop()


def _validated(kind: str, request: dict[str, Any], context: Context) -> Board:
    try:
        return operations.validate(kind, request, replace(context, is_job=True))
    except GridrouteError as error:
        raise error.under("/request") from None


def open_redis(
    url: str, settings: Settings
) -> tuple[Callable[[], None], BoardStore, JobStore, "CeleryQueue"]:
    try:
        from gridroute.jobs.celery_queue import CeleryQueue
        from gridroute.store.redis_boards import RedisBoardStore
        from gridroute.store.redis_jobs import RedisJobStore
        from gridroute.store.redis_link import RedisLink
    except ModuleNotFoundError as error:
        message = f"GRIDROUTE_REDIS_URL needs {error.name}, which is missing: pip install 'gridroute[redis]'"
        raise SettingError(message) from None
    try:
        link = RedisLink(url)
        queue = CeleryQueue(url, link, settings)
    except ValueError:
        # The URL may hold a password, so it is not repeated.
        raise SettingError("GRIDROUTE_REDIS_URL must look like redis://host:6379/0.") from None
    return link.ping, RedisBoardStore(link), RedisJobStore(link), queue


def open_backend(settings: Settings) -> Backend:
    """Touches no storage, so it is safe before a fork and works while storage is down."""
    queue: Queue
    if settings.redis_url is not None:
        ping, board_store, job_store, queue = open_redis(settings.redis_url, settings)
        states = JobStates(job_store, settings)
    else:
        database = Database(settings.data_dir)
        ping, board_store = database.ping, SqliteBoardStore(database)
        states = JobStates(SqliteJobStore(database), settings)
        queue = EmbeddedQueue(states, settings)
    boards = Boards(board_store, settings.max_store_bytes, BoardCache(settings.board_cache_bytes))
    return Backend(ping, boards, states, queue)


def run_worker(settings: Settings, concurrency: int | None = None) -> None:
    """Run chunks from Redis until a signal says to stop. Raises SettingError if that cannot be done."""
    if settings.redis_url is None:
        raise SettingError("A worker needs GRIDROUTE_REDIS_URL. Without Redis, the server runs jobs itself.")
    open_backend(settings)  # to refuse a bad URL, or a missing extra, before Celery is imported
    from gridroute.jobs.celery_worker import work

    work(settings, concurrency or settings.job_processes)
