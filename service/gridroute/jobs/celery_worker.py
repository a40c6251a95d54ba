"""The Celery worker: its task, its sweep for jobs that the queue has lost, and its patience with Redis.

The stored jobs are the truth, and messages only wake workers. A message may be lost with a worker, a replica
or a write that Redis refused, and the sweep then sends another.
"""

import ctypes
import logging
import secrets
from contextlib import suppress
from time import sleep
from typing import Any

import structlog
from billiard.sharedctypes import RawValue
from celery import bootsteps, signals
from celery.exceptions import Reject
from celery.worker.consumer import Consumer
from celery.worker.request import Request
from celery.worker.state import maybe_shutdown

from gridroute import operations
from gridroute.jobs.celery_queue import QUEUE_ERRORS, TASK, CeleryQueue
from gridroute.jobs.runner import Runner
from gridroute.jobs.states import JobStates
from gridroute.model.errors import GridrouteError
from gridroute.runtime.logs import configure_logging
from gridroute.runtime.settings import Settings
from gridroute.store.redis_jobs import RedisJobStore
from gridroute.store.redis_link import RedisLink
from gridroute.store.refusals import OutageError, UnreadableError

SWEEPS_PER_LEASE = 3
RETRY_SECONDS = 1

_log = logging.getLogger(__name__)


class _ChunkRequest(Request):  # type: ignore[misc]
    """Chooses which errors Celery passes over when it acknowledges a message.

    On a connection that an outage has closed, kombu can raise AttributeError, which would end the worker.
    A connection error must get through, so that the worker reconnects. Otherwise the message keeps its
    prefetch slot for ever, and a worker with none left takes no more chunks.
    """

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options | {"connection_errors": (AttributeError,)})


def sweep(states: JobStates, queue: CeleryQueue) -> None:
    try:
        states.forget_expired()  # first, since it is what works, and helps, when Redis is full
        now, waiting = states.store.now(), []
        for job in states.open_jobs():
            if any(lease.until <= now for lease in job.leases.values()):
                with suppress(UnreadableError):
                    job = states.drop_lapsed_leases(job.job_id) or job
                queue.announce(job)
            if job.free_chunks():
                waiting.append(job)
        # There is no telling which job has lost its message, but a replaced message is simply dropped.
        if queue.length() < len(waiting):
            for job in waiting:
                queue.send(job, replace=True)
    except QUEUE_ERRORS as error:
        _log.warning("Jobs are held up: %s", error)


def _wait_until_writable(states: JobStates, queue: CeleryQueue) -> None:
    """Taking a message is a write. While Redis refuses those, Celery would only lose messages."""
    last_trouble = ""
    while True:
        maybe_shutdown()
        try:
            states.forget_expired()
            queue.link.check_writable()
            break
        except OutageError as error:
            if error.detail != last_trouble:
                _log.warning("Waiting for storage: %s", error)
            last_trouble = error.detail
        sleep(RETRY_SECONDS)
    if last_trouble:
        structlog.get_logger().info("Redis takes writes again")


def _patient_consumer(states: JobStates, queue: CeleryQueue) -> type:
    class PatientConsumer(Consumer):  # type: ignore[misc]
        def connect(self) -> Any:
            """Celery calls this at the start, and after each error from Redis."""
            _wait_until_writable(states, queue)
            return super().connect()

    return PatientConsumer


def _sweep_step(states: JobStates, queue: CeleryQueue, seconds: float) -> type:
    class Sweep(bootsteps.StartStopStep):  # type: ignore[misc]
        """Celery starts this again each time that it reconnects."""

        timer: Any = None

        def start(self, consumer: Any) -> None:
            self.timer = consumer.timer.call_repeatedly(seconds, sweep, (states, queue))

        def stop(self, consumer: Any) -> None:
            if self.timer is not None:
                self.timer.cancel()

    return Sweep


def _open(settings: Settings) -> tuple[JobStates, CeleryQueue]:
    assert settings.redis_url is not None
    link = RedisLink(settings.redis_url)
    return JobStates(RedisJobStore(link), settings), CeleryQueue(settings.redis_url, link, settings)


def _worker_app(settings: Settings, leaving: Any) -> Any:
    """The application with its task. A child that is spawned and not forked, as on macOS, makes its own."""
    states, queue = _open(settings)
    runner = Runner(states, settings, lambda: leaving.value)

    def run_slice(job_id: str, ticket: str) -> None:
        if leaving.value:
            raise Reject("the worker is stopping", requeue=True)
        try:
            if queue.redeem(job_id, ticket) and (claim := states.claim(job_id, secrets.randbits(48))):
                queue.announce(claim.job)
                runner.run_slice(claim)
                if job := states.store.get(job_id):
                    queue.announce(job)
        except GridrouteError as error:
            _log.warning("Job %s is held up: %s", job_id, error)

    queue.app.task(name=TASK, shared=False, Request=_ChunkRequest)(run_slice)
    queue.app.recipe = _worker_app, (settings, leaving)
    # With a receiver for this signal, Celery leaves logging and standard output alone.
    signals.setup_logging.connect(lambda **_: configure_logging(), weak=False)
    return queue.app


def work(settings: Settings, concurrency: int) -> None:
    # In shared memory, since the signal comes to the parent and the chunks run in its children.
    leaving = RawValue(ctypes.c_bool, False)
    app, (states, queue) = _worker_app(settings, leaving), _open(settings)

    def leave(**_: Any) -> None:
        leaving.value = True

    app.steps["consumer"].add(_sweep_step(states, queue, settings.job_lease_seconds / SWEEPS_PER_LEASE))
    signals.worker_shutting_down.connect(leave, weak=False)
    signals.worker_ready.connect(lambda **_: structlog.get_logger().info("worker ready"), weak=False)
    operations.warm_up()
    alone = {"without_gossip": True, "without_mingle": True, "without_heartbeat": True}
    worker = app.Worker(
        concurrency=concurrency, quiet=True, consumer_cls=_patient_consumer(states, queue), **alone
    )
    worker.start()
    if worker.exitcode:
        raise SystemExit(worker.exitcode)
