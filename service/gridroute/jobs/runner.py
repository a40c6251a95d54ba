"""Gives a job a time slice: claims its chunks, answers them and stores the answers. All workers use it.

A slice is sized by time and not by items, so that a job of slow queries holds up no other. It ends with the
first query or source that is answered after SLICE_SECONDS. One search is never cut in two.
"""

import logging
from collections.abc import Callable
from contextlib import closing, suppress
from math import inf
from threading import Event, Thread
from time import monotonic, sleep
from typing import TypeVar

from gridroute.jobs import chunks
from gridroute.jobs.results import PackedSlice, pack_slice
from gridroute.jobs.states import Claim, JobStates
from gridroute.model.board import Board
from gridroute.model.budget import Budget, holding, reserve
from gridroute.model.errors import GridrouteError, Overloaded
from gridroute.operations import Context
from gridroute.runtime import caches
from gridroute.runtime.backstop import Backstop
from gridroute.runtime.gauges import Gauge
from gridroute.runtime.machine import return_free_memory, usable_memory
from gridroute.runtime.memory import MemoryPool, Share
from gridroute.runtime.settings import Settings
from gridroute.store.cache import BoardCache
from gridroute.store.encoding import decode_board, decoding_bytes
from gridroute.store.refusals import OutageError

SLICE_SECONDS = 1.0
# How often a running chunk renews its lease, and so how soon it learns that it was cancelled.
BEAT_SECONDS = 0.4
MEMORY_FRACTION = 0.6  # of the machine's, by default, for the jobs of a worker that is no part of a server

T = TypeVar("T")
_log = logging.getLogger(__name__)


class _StoppedError(Exception):
    """Not a GridrouteError, which a batch would take for one query's failure."""


class _Heartbeat(Thread):
    """Keeps a lease while the search has the main thread, and reports the time that the search has run."""

    def __init__(self, states: JobStates, claim: Claim) -> None:
        super().__init__(daemon=True)
        self.is_wanted = True
        self._states, self._claim = states, claim
        self._reported_at, self._stopped_at = monotonic(), inf
        self._ended = Event()

    @property
    def unreported_seconds(self) -> float:
        return min(monotonic(), self._stopped_at) - self._reported_at

    def stop_clock(self) -> None:
        """Waiting for storage to take an answer does not use up the job's deadline."""
        self._stopped_at = monotonic()

    def run(self) -> None:
        while self.is_wanted and not self._ended.wait(BEAT_SECONDS):
            # The search goes on through an outage: its result is still good afterwards.
            with suppress(GridrouteError):
                ran = self.unreported_seconds
                self.is_wanted = self._states.renew(self._claim, ran)
                self._reported_at += ran

    def end(self) -> None:
        self._ended.set()
        self.join()


class Runner:
    def __init__(
        self,
        states: JobStates,
        settings: Settings,
        is_leaving: Callable[[], bool],
        memory: MemoryPool | None = None,
    ) -> None:
        """`is_leaving` says that this process has been asked to exit.

        Without a server's `memory` it has a pool of its own, which the processes forked from here share.
        """
        self._states, self._settings, self._is_leaving = states, settings, is_leaving
        budget_bytes = settings.memory_budget_bytes or int(usable_memory() * MEMORY_FRACTION)
        self._memory = memory or MemoryPool(budget_bytes, settings.max_queue_ms / 1000)
        self._boards = BoardCache(settings.board_cache_bytes)
        caches.register(self._boards)

    def run_slice(self, first_claim: Claim, seconds: float = SLICE_SECONDS) -> None:
        """Answer this chunk, and further ones of its job while there is time."""
        ends_at = monotonic() + seconds
        claim: Claim | None = first_claim
        while claim and self.run(claim, ends_at - monotonic()):
            if monotonic() >= ends_at or self._is_leaving():
                return
            claim = self._states.claim(claim.job.job_id, claim.worker)

    def run(self, claim: Claim, seconds: float = inf) -> bool:
        """Whether answers were stored. Otherwise the chunk is handed back, or the job has failed.

        If storage fails at the very end, the lease lapses and the chunk is tried again.
        """
        heartbeat = _Heartbeat(self._states, claim)
        heartbeat.start()
        try:
            try:
                self._answer_and_save(claim, seconds, heartbeat)
                return True
            finally:
                heartbeat.end()
                self._boards.trim()
                self._keep_caches(self._settings.board_cache_bytes)
        except (_StoppedError, Overloaded):
            self._states.hand_back(claim)
        except (SystemExit, KeyboardInterrupt):
            self._states.hand_back(claim)
            raise
        except Exception as error:
            refusal = _refusal_for(error, claim)
            with suppress(_StoppedError):
                self._patiently(lambda: self._states.fail(claim, refusal))
        return False

    def rest(self) -> None:
        """Give back the memory that was kept to speed up the next time slice."""
        self._keep_caches(0)
        return_free_memory()

    def _keep_caches(self, max_bytes: int) -> None:
        self._memory.gauges.set(Gauge.CACHED_BYTES, caches.trim(max_bytes))

    def _answer_and_save(self, claim: Claim, seconds: float, heartbeat: _Heartbeat) -> None:
        def on_pause() -> None:
            if not heartbeat.is_wanted or self._is_leaving():
                raise _StoppedError
            backstop.check()

        limits, backstop = self._settings.limits, Backstop(self._memory)
        context = Context(limits, is_job=True, on_pause=on_pause, slice_seconds=seconds)
        context.started -= claim.job.spent_seconds
        with closing(Share(self._memory)) as context.shared_memory, closing(backstop):
            # The operation keeps the job's deadline. This budget is for what comes before and after it.
            budget = Budget(inf, limits.max_search_bytes, limits.max_reply_bytes, context.shared_memory)
            with budget.applied():
                answers = self._answer(claim, context)
            heartbeat.stop_clock()
            self._patiently(lambda: self._states.save(claim, answers, heartbeat.unreported_seconds))

    def _answer(self, claim: Claim, context: Context) -> PackedSlice:
        def part(name: str) -> bytes:
            return self._patiently(lambda: self._states.part(job, name))

        def load_board() -> Board:
            blob = part(chunks.BOARD)
            with holding(decoding_bytes(blob)):
                return decode_board(blob, "job")

        job = claim.job
        was_counted = self._boards.has(job.board_id)
        board = self._boards.get(job.board_id, load_board)
        reserve(0 if was_counted else board.nbytes)
        shared, chunk = part(chunks.SHARED_FIELDS), part(chunks.chunk_name(claim.chunk))
        return pack_slice(
            job.kind, claim.first, chunks.answer(job, claim.first, board, shared, chunk, context)
        )

    def _patiently(self, use_storage: Callable[[], T]) -> T:
        """Waits out an outage, or a Redis that is full."""
        has_warned = False
        while True:
            try:
                return use_storage()
            except OutageError as error:
                if not has_warned:
                    _log.warning("Waiting for storage: %s", error)
                has_warned = True
            if self._is_leaving():
                raise _StoppedError
            sleep(BEAT_SECONDS)


def _refusal_for(error: Exception, claim: Claim) -> GridrouteError:
    if isinstance(error, GridrouteError):
        return error.under("/request")
    if isinstance(error, MemoryError):
        return GridrouteError("memory-limit", "The worker ran out of memory, so a route may still exist.")
    _log.error("Job %s failed in chunk %d", claim.job.job_id, claim.chunk, exc_info=error)
    return GridrouteError(
        "internal", f"The job hit a fault of ours. The log has it under {claim.job.job_id}."
    )
