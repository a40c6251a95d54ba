"""Connections to Redis that give up quickly, and its errors as refusals."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any
from urllib.parse import urlsplit

import redis
from redis.backoff import NoBackoff
from redis.retry import Retry

from gridroute.model.errors import GridrouteError
from gridroute.store.refusals import OutageError

PREFIX = "gridroute:"
QUICK_SECONDS = 1.5
BULK_SECONDS = 60
MAX_CONNECTIONS = 10_000  # more than a process has threads

_PROBE = "redis.call('SET', KEYS[1], '') return redis.call('DEL', KEYS[1])"


def _client(url: str, timeout: float) -> redis.Redis:
    pool = redis.ConnectionPool.from_url(
        url,
        socket_connect_timeout=QUICK_SECONDS,
        socket_timeout=timeout,
        retry=Retry(NoBackoff(), 0),
        max_connections=MAX_CONNECTIONS,
    )
    try:
        pool.connection_class(**pool.connection_kwargs)  # connects to nothing, but checks the URL's options
    except (TypeError, redis.RedisError) as error:
        raise ValueError from error
    return redis.Redis(connection_pool=pool)


def _is_read_only(error: redis.RedisError) -> bool:
    # Before Redis 7, an error from inside a script keeps its text but not its class.
    return isinstance(error, redis.ReadOnlyError) or "READONLY" in str(error)


def _refusal(error: redis.RedisError) -> OutageError:
    # MISCONF is how Redis says that it cannot write its files.
    if isinstance(error, redis.OutOfMemoryError) or any(
        word in str(error) for word in ("MISCONF", "maxmemory")
    ):
        detail = "Redis has run out of memory or disk and takes no more. What is stored is intact."
        return OutageError("storage-full", detail)
    # The error's own text names the server, which callers need not learn.
    cause = "it is a read-only replica" if _is_read_only(error) else type(error).__name__
    return OutageError(
        "storage-unavailable", f"Redis cannot be used now ({cause}). Boards sent inline still work."
    )


class RedisLink:
    """Connects on first use, and again after a fork or an outage. Raises ValueError for a bad URL."""

    def __init__(self, url: str) -> None:
        parts = urlsplit(url)
        if parts.scheme != "unix":
            int(parts.path.strip("/") or 0)  # the client would take any other path for database 0
        self._quick, self._patient = _client(url, QUICK_SECONDS), _client(url, BULK_SECONDS)

    def ping(self) -> None:
        try:
            with self.client() as client:
                client.exists(PREFIX)
        except GridrouteError as error:
            raise OutageError("storage-unavailable", error.detail) from error

    def check_writable(self) -> None:
        """A Redis that is full, or is a replica, still answers `ping`."""
        with self.client() as client:
            client.eval(_PROBE, 1, f"{PREFIX}probe")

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
            if _is_read_only(error):
                # After a failover the URL leads to the new primary, but open connections lead to the old one.
                for client in (self._quick, self._patient):
                    client.connection_pool.disconnect(inuse_connections=False)
            raise _refusal(error) from error
