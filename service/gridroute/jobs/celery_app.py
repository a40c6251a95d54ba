"""A Celery application on the same Redis as the store."""

import ssl
from typing import Any
from urllib.parse import quote

from celery import Celery
from redis.connection import SSLConnection, parse_url

from gridroute.runtime.settings import Settings
from gridroute.store.redis_link import PREFIX, QUICK_SECONDS

QUEUE = f"{PREFIX}chunks"
NEW_JOB, STARTED_JOB = 0, 1  # priorities: a job that has not started goes first
SPAWN_SECONDS = 60  # for a worker's child that is spawned, and so must import everything


def _broker_url(options: dict[str, Any]) -> str:
    """Celery reads a URL by other rules than the store does, so it is given one with nothing to misread."""
    user, password = (quote(options.get(name, ""), safe="") for name in ("username", "password"))
    login = f"{user}:{password}@" if user or password else ""
    database = options.get("db", 0)
    if "path" in options:
        return f"redis+socket://{login}{quote(options['path'])}?virtual_host={database}"
    host = options.get("host", "localhost")
    address = f"[{host}]" if ":" in host else quote(host)
    return f"redis://{login}{address}:{options.get('port', 6379)}/{database}"


def _tls(options: dict[str, Any]) -> dict[str, Any] | None:
    if options.get("connection_class") is not SSLConnection:
        return None
    given = {name: value for name, value in options.items() if name.startswith("ssl_")}
    return {"ssl_cert_reqs": ssl.CERT_REQUIRED} | given


class _Celery(Celery):  # type: ignore[misc]
    """Celery puts CELERY_BROKER_URL before its own settings. Where that is set, it is another program's."""

    def __init__(self, broker_url: str) -> None:
        super().__init__("gridroute", broker=broker_url, backend="disabled", set_as_current=False)
        self._own_url = broker_url

    def __reduce__(self) -> Any:
        """A worker sets `recipe`, by which a spawned child makes the application again."""
        return self.recipe

    def connection_for_read(self, url: str | None = None, **options: Any) -> Any:
        return super().connection_for_read(self._own_url, **options)

    def connection_for_write(self, url: str | None = None, **options: Any) -> Any:
        return super().connection_for_write(self._own_url, **options)


def celery_app(url: str, settings: Settings) -> Any:
    options: dict[str, Any] = parse_url(url)  # type: ignore[no-untyped-call]
    app = _Celery(_broker_url(options))
    app.conf.update(
        task_default_queue=QUEUE,
        task_ignore_result=True,
        task_acks_late=True,
        task_reject_on_worker_lost=True,
        worker_prefetch_multiplier=1,
        worker_proc_alive_timeout=SPAWN_SECONDS,
        worker_redirect_stdouts=False,
        worker_enable_remote_control=False,
        worker_cancel_long_running_tasks_on_connection_loss=False,
        broker_connection_retry_on_startup=True,
        broker_connection_max_retries=None,
        # A Redis that is full or read-only answers with errors, which would otherwise end the worker.
        broker_channel_error_retry=True,
        broker_use_ssl=_tls(options),
        broker_transport_options={
            "visibility_timeout": 2 * settings.job_lease_seconds,
            # By default the timeout is looked at only every 100 seconds.
            "unacked_restore_interval": settings.job_lease_seconds,
            "unacked_restore_throttle": 1,
            "priority_steps": [NEW_JOB, STARTED_JOB],
            "socket_connect_timeout": QUICK_SECONDS,
            "socket_keepalive": True,
            "unacked_key": f"{PREFIX}unacked",
            "unacked_index_key": f"{PREFIX}unacked-index",
            "unacked_mutex_key": f"{PREFIX}unacked-mutex",
        },
    )
    return app
