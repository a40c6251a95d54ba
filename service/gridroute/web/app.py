"""The Flask application, and the hooks that run around every request."""

import pkgutil
from importlib import import_module
from typing import Any

import flask
from flask import Flask, request

from gridroute import operations
from gridroute.model.errors import Overloaded
from gridroute.runtime.logs import log
from gridroute.runtime.machine import use_one_heap
from gridroute.runtime.server_folder import is_under_gunicorn
from gridroute.runtime.settings import Settings
from gridroute.web import routes
from gridroute.web.access import control_access
from gridroute.web.exchange import current_exchange
from gridroute.web.observing import observe
from gridroute.web.problems import register_error_handlers
from gridroute.web.replies import compress
from gridroute.web.service import EXTENSION, Service


def blueprints() -> list[Any]:
    names = sorted(module.name for module in pkgutil.iter_modules(routes.__path__))
    return [import_module(f"{routes.__name__}.{name}").blueprint for name in names]


class _Request(flask.Request):
    @property
    def want_form_data_parsed(self) -> bool:
        """curl calls any body a form. A hook that looked for a form field would use up a board."""
        return (
            self.blueprint not in ("search", "pictures", "boards", "jobs") and super().want_form_data_parsed
        )


class App(Flask):
    request_class = _Request

    def __init__(self, settings: Settings, *, is_shared: bool = False) -> None:
        super().__init__(__name__, static_folder=None)
        self.url_map.merge_slashes = False
        self.service = self.extensions[EXTENSION] = Service(settings, is_shared=is_shared)
        self.before_request(self._admit)
        self.teardown_request(self._release)
        self.after_request(observe)  # the first to be added runs last
        self.after_request(compress)
        register_error_handlers(self)
        control_access(self, settings)
        for blueprint in blueprints():
            self.register_blueprint(blueprint)

    def log_exception(self, exc_info: Any) -> None:
        log.error("unexpected error", request_id=current_exchange().request_id, exc_info=exc_info)

    def _admit(self) -> None:
        exchange = current_exchange()
        if request.endpoint != "status.check_health":
            exchange.is_admitted = self.service.admission.requests.acquire(blocking=False)
            if not exchange.is_admitted:
                raise Overloaded("Too many requests are in progress.")

    def _release(self, _: BaseException | None) -> None:
        exchange = current_exchange()
        if exchange.ticket is not None:
            exchange.ticket.close()
        exchange.ticket = exchange.context = None  # both refer back to the request
        if exchange.is_admitted:
            exchange.is_admitted = False
            self.service.admission.requests.release()


def start_app(settings: Settings, *, is_shared: bool) -> App:
    """The application, with its kernels loaded or on their way. Its jobs run from the first request on."""
    use_one_heap()
    app = App(settings, is_shared=is_shared)
    settings = app.service.settings
    log.info(
        "loading the kernels",
        workers=settings.workers,
        max_searches=settings.max_searches,
        max_search_bytes=settings.limits.max_search_bytes,
        memory_budget_bytes=settings.memory_budget_bytes,
        needs_key=bool(settings.api_keys),
    )
    if is_shared:
        app.service.kernels.start()
    else:  # such as under a test's client, which would not wait to be told that it is ready
        operations.warm_up()
    # Not sooner, since this may be a process that only forks the workers. First, so that any request will do.
    app.before_request_funcs[None].insert(0, app.service.start_threads)
    return app


def app_from_env() -> App:
    return start_app(Settings.from_env(), is_shared=is_under_gunicorn())
