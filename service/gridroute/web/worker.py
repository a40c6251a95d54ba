"""Gunicorn's threaded worker, with this service's manners at the edges of a connection and of its life.

Gunicorn takes worker classes of one's own, but does not document their methods. So its version is capped.
"""

import selectors
import socket
import threading
from contextlib import suppress
from functools import partial
from time import monotonic
from typing import Any
from wsgiref.types import WSGIEnvironment

from gunicorn.http.errors import ConfigurationProblem, LimitRequestHeaders, LimitRequestLine, ParseException
from gunicorn.workers.gthread import ThreadWorker

from gridroute.model.errors import GridrouteError
from gridroute.model.limits import MIB
from gridroute.runtime.logs import log
from gridroute.web.connection import drop_when_stalled
from gridroute.web.exchange import Exchange, exchange_of
from gridroute.web.observing import record
from gridroute.web.problems import internal_error, problem_reply

LINGER_SECONDS = 5
LAST_CALL_SECONDS = 0.5  # at a stop, for a caller that has just connected to begin its request


def _linger(client: socket.socket) -> None:
    """Discard what the client is still sending. Closing on unread data would reset it before it reads why."""
    deadline = monotonic() + LINGER_SECONDS
    with suppress(OSError):
        client.shutdown(socket.SHUT_WR)
        while (left := deadline - monotonic()) > 0:
            client.settimeout(left)
            if not client.recv(MIB // 16):
                return
    # Gunicorn lingers too, but in the loop that accepts connections. This leaves it nothing to wait for.
    with suppress(OSError):
        client.shutdown(socket.SHUT_RD)


def _problem_of(error: BaseException, exchange: Exchange) -> dict[str, Any]:
    # Gunicorn's own message is left out, since it can quote a header that holds a key.
    if isinstance(error, LimitRequestLine):
        return GridrouteError("too-large", "The request's address is too long.", status=414).to_problem()
    if isinstance(error, LimitRequestHeaders):
        detail = "The request's headers are too long, or too many."
        return GridrouteError("too-large", detail, status=431).to_problem()
    if isinstance(error, ConfigurationProblem):
        detail = "No route has this path: all are under the prefix that SCRIPT_NAME sets."
        return GridrouteError("not-found", detail, resource="path").to_problem()
    if isinstance(error, ParseException):
        detail = f"The request is not valid HTTP ({type(error).__name__})."
        return GridrouteError("malformed-json", detail).to_problem()
    log.error("unexpected error", request_id=exchange.request_id, exc_info=error)
    return internal_error(exchange)


class Worker(ThreadWorker):  # type: ignore[misc]
    def load_wsgi(self) -> None:
        super().load_wsgi()
        self._application = self.app.wsgi()
        self.wsgi = self._answer

    def enqueue_req(self, conn: Any) -> None:
        """A new connection gets no thread until it speaks. Gunicorn would tie one up, and a stop with it."""
        if conn.initialized or conn.data_ready:
            super().enqueue_req(conn)
            return
        conn.set_timeout()
        self.pending_conns.append(conn)
        self.poller.register(conn.sock, selectors.EVENT_READ, partial(self.on_pending_socket_readable, conn))

    def handle(self, conn: Any) -> Any:
        if not conn.initialized:
            drop_when_stalled(conn.sock)
        stays_open = super().handle(conn)
        if not stays_open:
            _linger(conn.sock)
        return stays_open

    def _answer(self, environ: WSGIEnvironment, start_response: Any) -> Any:
        reply = self._application(environ, start_response)
        has_body = environ.get("CONTENT_LENGTH", "0") != "0" or "HTTP_TRANSFER_ENCODING" in environ
        if has_body and not exchange_of(environ).is_body_read:
            # Gunicorn would promise keep-alive and then hang up, which loses the caller's next request.
            start_response.__self__.force_close()
        return reply

    def handle_error(self, req: Any, client: socket.socket, addr: Any, exc: BaseException) -> None:
        """Answer, count and log a request that never reached Flask. Gunicorn would answer in HTML."""
        environ = {"REQUEST_METHOD": "", "REMOTE_ADDR": addr[0] if addr else None}
        exchange = exchange_of(environ)
        reply = problem_reply(_problem_of(exc, exchange), exchange)
        record(reply, environ, None, self._application.service.metrics)
        with suppress(OSError):
            client.sendall(
                f"HTTP/1.1 {reply.status}\r\nConnection: close\r\n{reply.headers}".encode() + reply.data
            )

    def set_accept_enabled(self, enabled: bool) -> None:
        super().set_accept_enabled(enabled)
        if not self.alive and not enabled:
            # While requests in flight finish, new callers are refused at once and jobs go to other workers.
            for listener in self.sockets:
                listener.close()
            for silent in self.pending_conns:
                silent.timeout = min(silent.timeout, monotonic() + LAST_CALL_SECONDS)
            threading.Thread(target=self._application.service.backend.stop_jobs).start()
