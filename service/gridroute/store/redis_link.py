"""Connections to Redis that give up quickly, and its errors as refusals."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import redis
from redis.backoff import NoBackoff
from redis.retry import Retry

from gridroute.model.errors import GridrouteError

PREFIX = "gridroute:"
QUICK_SECONDS = 1.5
BULK_SECONDS = 60
MOST_CONNECTIONS = 10_000  # more than a process has threads


def _client(url: str, timeout: float) -> redis.Redis:
    pool = redis.ConnectionPool.from_url(
        url,
        socket_connect_timeout=QUICK_SECONDS,
        socket_timeout=timeout,
        retry=Retry(NoBackoff(), 0),
        max_connections=MOST_CONNECTIONS,
    )
    try:
        pool.connection_class(**pool.connection_kwargs)  # connects to nothing, but checks the URL's options
    except (TypeError, redis.RedisError) as error:
        raise ValueError from error
    return redis.Redis(connection_pool=pool)


def _refusal(error: redis.RedisError) -> GridrouteError:
    # MISCONF is how Redis says that it cannot write its files.
    if isinstance(error, redis.OutOfMemoryError) or any(
        word in str(error) for word in ("MISCONF", "maxmemory")
    ):
        detail = "Redis has run out of memory or disk and takes no more. What is stored is intact."
        return GridrouteError("storage-full", detail)
    # The error's own text names the server, which callers need not learn.
    detail = f"Redis cannot be used now ({type(error).__name__}). Boards sent inline still work."
    return GridrouteError("storage-unavailable", detail)


class RedisLink:
    """Connects on first use, and again after a fork or an outage. Raises ValueError for a bad URL."""

    def __init__(self, url: str) -> None:
        self._quick, self._patient = _client(url, QUICK_SECONDS), _client(url, BULK_SECONDS)

    def ping(self) -> None:
        try:
            with self.client() as client:
                client.exists(PREFIX)
        except GridrouteError as error:
            raise GridrouteError("storage-unavailable", error.detail) from error

    def field(self, key: str, name: str, *, bulk: bool = False) -> bytes | None:
        with self.client(bulk=bulk) as client:
            value: bytes | None = client.hget(key, name)
        return value

    @contextmanager
    def client(self, *, bulk: bool = False) -> Iterator[Any]:
        """A `bulk` transfer may take long, but only after Redis has shown that it answers."""
        try:
            if bulk:
                self._quick.exists(PREFIX)
            yield self._patient if bulk else self._quick
        except redis.RedisError as error:
            raise _refusal(error) from error
