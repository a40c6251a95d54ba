"""What the requests to one server share, sized by the settings and otherwise by the machine."""

import math
import os
from dataclasses import replace
from functools import cache

from flask import current_app

from gridroute.jobs.backend import open_backend
from gridroute.model.limits import MIB
from gridroute.runtime import caches
from gridroute.runtime.gauges import Gauge, Gauges
from gridroute.runtime.machine import usable_cores, usable_memory
from gridroute.runtime.server_folder import server_folder
from gridroute.runtime.settings import Settings
from gridroute.store.boards import Boards
from gridroute.web.admission import Admission
from gridroute.web.exchange import current_exchange
from gridroute.web.kernels import Kernels
from gridroute.web.metrics import Metrics
from gridroute.web.waiting import Waiters

EXTENSION = "gridroute"
WORKER_BYTES = 128 * MIB  # the interpreter, the kernels and small requests
CACHE_FRACTION = 1 / 4  # of the memory budget, for the caches of all processes together


def sized(settings: Settings, cores: int, memory: int) -> Settings:
    """The settings with every default that follows the machine filled in."""
    max_processes = max(1, memory // (4 * WORKER_BYTES))
    workers = settings.workers or min(cores, max_processes)
    job_processes = min(settings.job_processes, max_processes)
    processes = workers + (job_processes if settings.redis_url is None else 0)
    spare = memory * 9 // 10 - WORKER_BYTES * (1 + processes)
    # Estimates can be a quarter short, and that too must fit the machine.
    budget = settings.memory_budget_bytes or max(spare * 4 // 5, memory // 4)
    return replace(
        settings,
        # A search that could never fit is told memory-limit, and not to try again.
        limits=replace(settings.limits, max_search_bytes=min(settings.limits.max_search_bytes, budget)),
        board_cache_bytes=min(settings.board_cache_bytes, int(budget * CACHE_FRACTION / workers)),
        workers=workers,
        job_processes=job_processes,
        # At least two, since connections do not spread evenly over the workers.
        max_searches=settings.max_searches or max(2, math.ceil(cores / workers)),
        memory_budget_bytes=budget,
    )


def cache_allowance(settings: Settings) -> int:
    """What all the caches of one worker may keep between requests."""
    assert settings.memory_budget_bytes and settings.workers, "the settings must be sized"
    return int(settings.memory_budget_bytes * CACHE_FRACTION / settings.workers)


@cache
def _servers_gauges() -> Gauges:
    return Gauges(os.open(server_folder() / "gauges", os.O_RDWR | os.O_CREAT, 0o600))


class Service:
    """`is_shared` says that other processes serve the same port, so figures must add up over them all."""

    def __init__(self, settings: Settings, *, is_shared: bool) -> None:
        self.cores = usable_cores()
        self.settings = sized(settings, self.cores, usable_memory())
        self.backend = open_backend(self.settings)
        self.admission = Admission(self.settings, _servers_gauges() if is_shared else Gauges())
        self.metrics = Metrics(self.admission.gauges, self.backend.job_counts, is_shared=is_shared)
        self.waiters = Waiters(self.settings.max_waiters)
        self._cache_allowance = cache_allowance(self.settings)
        self.kernels = Kernels()
        caches.register(self.backend.boards.cache)

    def start_threads(self) -> None:
        """Acts once in each process that serves, which must not fork afterwards."""
        self.backend.start_jobs(self.admission.memory)
        self.kernels.finish()

    def trim_caches(self) -> None:
        self.backend.boards.cache.trim()
        self.admission.gauges.set(Gauge.CACHED_BYTES, caches.trim(self._cache_allowance))


def current_service() -> Service:
    service: Service = current_app.extensions[EXTENSION]
    return service


def callers_boards() -> Boards:
    """The one way from a request to stored boards, so that it finds only those of its key's owner."""
    return current_service().backend.boards.of(current_exchange().owner)
