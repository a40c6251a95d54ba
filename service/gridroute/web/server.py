"""`gridroute serve`: the application under gunicorn."""

import gc
import logging
import os
import shutil
from dataclasses import replace
from typing import Any
from wsgiref.types import WSGIApplication

from gunicorn.app.base import BaseApplication
from gunicorn.glogging import Logger

from gridroute.runtime.logs import configure_logging
from gridroute.runtime.server_folder import server_folder
from gridroute.runtime.settings import Settings
from gridroute.web.admission import most_requests
from gridroute.web.app import start_app
from gridroute.web.worker import Worker

DEFAULT_WAITERS = 256
SPARE_THREADS = 64  # for health checks and refusals
SHUTDOWN_MARGIN_SECONDS = 5


class Gunicorn(BaseApplication):  # type: ignore[misc]
    """Runs a WSGI application under the options given, and reads no others."""

    def __init__(self, app: WSGIApplication, options: dict[str, Any]) -> None:
        self._app, self._options = app, options
        super().__init__()

    def load_config(self) -> None:
        for name, value in self._options.items():
            self.cfg.set(name, value)

    def load(self) -> WSGIApplication:
        return self._app


class _JsonLogger(Logger):  # type: ignore[misc]
    def setup(self, cfg: object) -> None:
        """Gunicorn's own messages go to the root logger, and so come out as JSON."""
        self.error_log.setLevel(logging.INFO)
        self.error_log.propagate = True


def gunicorn_options(settings: Settings, host: str, port: int) -> dict[str, Any]:
    """For settings that have been sized. The options suit any application, such as a benchmark's."""
    threads = most_requests(settings) + SPARE_THREADS
    longest_request_ms = settings.limits.max_timeout_ms + settings.max_queue_ms
    return {
        "bind": f"[{host}]:{port}" if ":" in host and not host.startswith("[") else f"{host}:{port}",
        "workers": settings.workers,
        "worker_class": "gthread",
        "threads": threads,  # each is started when it is first needed
        "worker_connections": threads + 1000,
        "preload_app": True,
        "keepalive": 75,  # longer than a proxy's usual 60, so that the proxy is the one to close
        "graceful_timeout": longest_request_ms // 1000 + SHUTDOWN_MARGIN_SECONDS,
        "control_socket_disable": True,
        "worker_tmp_dir": "/dev/shm" if os.access("/dev/shm", os.W_OK) else None,
        "logger_class": _JsonLogger,
        "proc_name": "gridroute",
    }


def serve(settings: Settings, host: str, port: int, workers: int | None = None) -> None:
    configure_logging()
    waiters = DEFAULT_WAITERS if settings.max_waiters is None else settings.max_waiters
    settings = replace(settings, workers=workers or settings.workers, max_waiters=waiters)
    app = start_app(settings, is_shared=True)
    gc.freeze()  # or the collector would touch, and so copy, every page that the workers share
    hooks = {
        "post_worker_init": lambda worker: app.service.start_threads(),  # so that they need no request
        "worker_exit": lambda arbiter, worker: app.service.backend.stop_jobs(),
        "on_exit": lambda arbiter: shutil.rmtree(server_folder(), ignore_errors=True),
    }
    Gunicorn(app, gunicorn_options(app.service.settings, host, port) | hooks | {"worker_class": Worker}).run()
