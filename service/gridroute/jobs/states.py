"""Every change in a job's life, each one atomic in the store. Both kinds of worker go through here.

A try is counted when a chunk is claimed and given back on any orderly exit, so only crashes add up.
"""

import hashlib
import logging
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import suppress
from functools import lru_cache
from typing import NamedTuple

from gridroute.jobs.chunks import REQUEST_PARTS
from gridroute.jobs.results import RESULT_PARTS, PackedSlice
from gridroute.model.errors import GridrouteError
from gridroute.model.limits import setting_name
from gridroute.runtime.settings import DEFAULT_OWNER, Settings
from gridroute.store.jobs import (
    ENDED_STATES,
    OPEN_STATES,
    RECORD_BYTES,
    STATES,
    Job,
    JobStore,
    Lease,
    Position,
    Writes,
)
from gridroute.store.refusals import DamagedError, UnreadableError, check_id, damaged, not_found, over_limit

_log = logging.getLogger(__name__)


class Claim(NamedTuple):
    """One worker's right to answer what is left of one chunk. `job` is the job as it stood then."""

    job: Job
    chunk: int
    worker: int

    @property
    def first(self) -> int:
        """The position in the whole request of the first item to answer."""
        return _first_unanswered(self.job, self.chunk)


class Listed(NamedTuple):
    position: Position
    job: Job | UnreadableError


def _first_unanswered(job: Job, chunk: int) -> int:
    return chunk * job.chunk_size + job.answered.get(chunk, 0)


def _end(job: Job, state: str, error: GridrouteError | None = None) -> Writes:
    """Only a job that is done keeps anything besides its record: its results."""
    if state != "done":
        job.result_bytes = 0
    job.state, job.input_bytes = state, 0
    job.error = None if error is None else error.to_problem()
    job.finished, job.answered, job.leases, job.tries = [], {}, {}, {}
    return Writes(drop=REQUEST_PARTS if state == "done" else REQUEST_PARTS + RESULT_PARTS)


def _add_time(job: Job, now: float, ran: float) -> None:
    """Count the last `ran` seconds, less whatever a chunk running beside this one has counted."""
    job.spent_seconds += max(0.0, min(ran, now - job.timed_at))
    job.timed_at = now


def _is_wanted(job: Job, claim: Claim) -> bool:
    is_unfinished = job.is_open and claim.chunk not in job.finished
    return is_unfinished and _first_unanswered(job, claim.chunk) == claim.first


def _is_taken_over(job: Job, claim: Claim) -> bool:
    return claim.chunk in job.leases and job.leases[claim.chunk].owner != claim.worker


def _stored_key(key: str, owner: str) -> str:
    """A hash keeps the caller's text out of the store."""
    digest = hashlib.sha256(key.encode()).hexdigest()
    return digest if owner == DEFAULT_OWNER else f"{owner}:{digest}"


@lru_cache(maxsize=1024)
def _warn_once(job_id: str, detail: str) -> None:
    _log.warning("Job %s is passed over: %s", job_id, detail)


class JobStates:
    def __init__(self, store: JobStore, settings: Settings) -> None:
        self.store, self._settings = store, settings

    # What callers do. To each, the jobs of another owner do not exist.

    def add(
        self, job: Job, parts: Mapping[str, bytes], key: str | None = None, owner: str = DEFAULT_OWNER
    ) -> Job:
        """Gives `job`, or the earlier one that has this idempotency key."""

        def admit() -> None:
            limit = self._settings.max_open_jobs
            if sum(map(self.store.count, OPEN_STATES)) >= limit:
                detail = (
                    f"The limit of {limit:,} unfinished jobs is reached ({setting_name('max_open_jobs')})."
                )
                raise GridrouteError("overloaded", detail)
            self._check_room(job.nbytes)

        self.forget_expired()
        stored_key = None if key is None else _stored_key(key, owner)
        job_id = self.store.add(job, parts, owner, stored_key, admit)
        return job if job_id == job.job_id else self.get(job_id, owner)

    def find(self, key: str, owner: str = DEFAULT_OWNER) -> Job | None:
        """The job that has this idempotency key."""
        job_id = self.store.id_for_key(_stored_key(key, owner))
        # Release 1.0 stored a quoted key with its quotes.
        job_id = job_id or self.store.id_for_key(_stored_key(f'"{key}"', owner))
        return None if job_id is None else self._kept(job_id)

    def get(self, job_id: str, owner: str = DEFAULT_OWNER) -> Job:
        check_id("job", job_id)
        if self.store.owner_of(job_id) != owner or (job := self._kept(job_id)) is None:
            raise not_found("job", job_id)
        return job

    def page(
        self, state: str | None, after: Position, count: int, owner: str = DEFAULT_OWNER
    ) -> list[Listed]:
        """The first `count` jobs after this position, newest first."""
        page: list[Listed] = []
        states, kept_since = STATES if state is None else [state], self._kept_since()
        while len(page) < count and (positions := self.store.page(owner, states, after, count)):
            for position in positions:
                try:
                    job = self.store.get(position.job_id)
                    if job and job.state in states and not _has_expired(job, kept_since):
                        page.append(Listed(position, job))
                except UnreadableError as error:
                    page.append(Listed(position, error))
            after = positions[-1]
        return page[:count]

    def cancel(self, job_id: str, owner: str = DEFAULT_OWNER) -> Job:
        """A job that has ended stays as it is."""
        job = self.get(job_id, owner)
        if job.is_open:
            changed = self.store.change(
                job_id, lambda job, _: _end(job, "cancelled") if job.is_open else None
            )
            return changed or self.get(job_id, owner)
        return job

    def forget(self, job_id: str, owner: str = DEFAULT_OWNER) -> None:
        """Cancel a job if it is open, and drop all of it. This works on one that cannot be read."""
        with suppress(UnreadableError):
            self.cancel(job_id, owner)
        self._remove(job_id)

    # What workers do.

    def open_jobs(self) -> Iterator[Job]:
        """In the order to run them: those that never ran, then those that have waited longest."""
        new = set()
        for job in self._readable(self.store.ids(["queued"])):
            if job.started_at is None:
                new.add(job.job_id)
                yield job
        yield from self._readable(job_id for job_id in self.store.ids(OPEN_STATES) if job_id not in new)

    def part(self, job: Job, name: str) -> bytes:
        """If it is missing because the job has just ended, failing the job for that changes nothing."""
        blob = self.store.part(job.job_id, name)
        if blob is None:
            raise damaged("job")
        return blob

    def forget_expired(self) -> None:
        """A damaged job can never end, so it expires as it stands. One that is too new is left alone."""
        for job_id in self.store.ids(STATES, self._kept_since()):
            try:
                if (job := self.store.get(job_id)) is None or job.state in ENDED_STATES:
                    self._remove(job_id)
            except DamagedError:
                self._remove(job_id)
            except UnreadableError as error:
                _warn_once(job_id, error.detail)

    def claim(
        self, job_id: str, worker: int, is_alive: Callable[[int], bool] = lambda _: True
    ) -> Claim | None:
        """Take the first chunk that is neither finished nor held by another worker."""
        claimed: int | None = None

        def decide(job: Job, now: float) -> Writes | None:
            nonlocal claimed
            claimed = None
            held = {
                index for index, lease in job.leases.items() if lease.until > now and is_alive(lease.owner)
            }
            free = next((each for each in job.unfinished() if each not in held), None)
            if free is None:
                return None
            tries = job.tries.get(free, 0)
            if tries >= self._settings.job_tries:
                return _end(job, "failed", _too_many_crashes(job, free, tries))
            if job.started_at is None:
                job.started_at = now
            claimed, job.state, job.tries[free] = free, "running", tries + 1
            job.leases[free] = Lease(worker, now + self._settings.job_lease_seconds)
            return Writes()

        job = self.store.change(job_id, decide)
        return None if job is None or claimed is None else Claim(job, claimed, worker)

    def renew(self, claim: Claim, ran: float) -> bool:
        """Whether to go on. Here and below, `ran` is the seconds of searching since the last report."""

        def decide(job: Job, now: float) -> Writes | None:
            if not _is_wanted(job, claim) or _is_taken_over(job, claim):
                return None
            _add_time(job, now, ran)
            job.state = "running"
            job.leases[claim.chunk] = Lease(claim.worker, now + self._settings.job_lease_seconds)
            return Writes()

        job = self.store.change(claim.job.job_id, decide)
        return job is not None and _is_wanted(job, claim) and not _is_taken_over(job, claim)

    def hand_back(self, claim: Claim) -> None:
        def decide(job: Job, _: float) -> Writes | None:
            if not _is_wanted(job, claim):
                return None
            job.tries[claim.chunk] = job.tries.get(claim.chunk, 1) - 1
            if not _is_taken_over(job, claim):
                job.leases.pop(claim.chunk, None)
            job.state = "running" if job.leases else "queued"
            return Writes()

        self.store.change(claim.job.job_id, decide)

    def save(self, claim: Claim, answers: PackedSlice, ran: float) -> None:
        """Store answers and let go of the chunk, which is free again if it has items left.

        The first answer to an item counts, whoever brings it, so answering one twice does no harm.
        """
        nbytes = sum(map(len, answers.parts.values()))

        def decide(job: Job, now: float) -> Writes | None:
            if not _is_wanted(job, claim):
                return None
            self._check_room(nbytes)
            _add_time(job, now, ran)
            job.leases.pop(claim.chunk, None)
            job.tries.pop(claim.chunk, None)
            job.done += answers.items
            job.result_bytes += nbytes
            answered = job.answered.pop(claim.chunk, 0) + answers.items
            if answered < len(job.items_of(claim.chunk)):
                job.answered[claim.chunk] = answered
            else:
                job.finished.append(claim.chunk)
            writes = Writes() if job.unfinished() else _end(job, "done")
            return writes._replace(put=answers.parts)

        self.store.change(claim.job.job_id, decide)

    def fail(self, claim: Claim, error: GridrouteError) -> None:
        def decide(job: Job, _: float) -> Writes | None:
            return _end(job, "failed", error) if _is_wanted(job, claim) else None

        self.store.change(claim.job.job_id, decide)

    def drop_lapsed_leases(self, job_id: str) -> Job | None:
        def decide(job: Job, now: float) -> Writes | None:
            lapsed = [index for index, lease in job.leases.items() if lease.until <= now]
            for index in lapsed:
                del job.leases[index]
            return Writes() if lapsed else None

        return self.store.change(job_id, decide)

    def _readable(self, job_ids: Iterable[str]) -> Iterator[Job]:
        for job_id in job_ids:
            try:
                if job := self.store.get(job_id):
                    yield job
            except UnreadableError as error:
                _warn_once(job_id, error.detail)

    def _kept(self, job_id: str) -> Job | None:
        job = self.store.get(job_id)
        if job is None or job.is_open:  # which spares each poll a look at the store's clock
            return job
        return None if _has_expired(job, self._kept_since()) else job

    def _kept_since(self) -> float:
        return self.store.now() - self._settings.job_keep_seconds

    def _remove(self, job_id: str) -> None:
        try:
            nbytes = job.nbytes if (job := self.store.get(job_id)) else 0
        except UnreadableError:
            nbytes = RECORD_BYTES + sum(self.store.part_sizes(job_id).values())
        self.store.remove(job_id, nbytes)

    def _check_room(self, nbytes: int) -> None:
        limit = self._settings.max_job_store_bytes
        if self.store.used_bytes() + nbytes > limit:
            advice = "Room comes back as jobs expire, or at once with DELETE and ?forget=true."
            raise over_limit("job", "max_job_store_bytes", limit, advice)


def _has_expired(job: Job, kept_since: float) -> bool:
    return not job.is_open and job.changed_at < kept_since


def _too_many_crashes(job: Job, chunk: int, tries: int) -> GridrouteError:
    return GridrouteError(
        "internal",
        f"Chunk {chunk + 1} of {job.chunk_count} was tried {tries} times ({setting_name('job_tries')}), and "
        "its worker died each time. It may need more memory than a worker has.",
    )
