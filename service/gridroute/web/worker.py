"""Gunicorn's threaded worker, with this service's manners at the edges of a connection and of its life."""

import socket
import struct
import threading
from contextlib import suppress
from time import monotonic
from typing import Any
from wsgiref.types import WSGIEnvironment

from gunicorn.http.errors import LimitRequestHeaders, LimitRequestLine, ParseException
from gunicorn.workers.gthread import ThreadWorker

from gridroute.model.errors import GridrouteError
from gridroute.model.limits import MIB
from gridroute.web.call import ENVIRON_KEY

STALL_SECONDS = 30
LINGER_SECONDS = 5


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


def _as_refusal(error: BaseException) -> BaseException:
    # Gunicorn's own message is left out, since it can quote a header that holds a key.
    if isinstance(error, LimitRequestLine | LimitRequestHeaders):
        return GridrouteError("too-large", "The request's address or headers are too long.")
    if isinstance(error, ParseException):
        return GridrouteError("malformed-json", f"The request is not valid HTTP ({type(error).__name__}).")
    return error


class Worker(ThreadWorker):  # type: ignore[misc]
    def load_wsgi(self) -> None:
        super().load_wsgi()
        self._application = self.app.wsgi()
        self.wsgi = self._answer

    def _answer(self, environ: WSGIEnvironment, start_response: Any) -> Any:
        reply = self._application(environ, start_response)
        if environ[ENVIRON_KEY].has_unread_body:
            # Gunicorn would promise keep-alive and then hang up, which loses the caller's next request.
            start_response.__self__.force_close()
        return reply

    def handle(self, conn: Any) -> Any:
        if not conn.initialized:
            # Unlike `settimeout`, these cost nothing per request and outlast gunicorn's `setblocking`.
            for option in (socket.SO_RCVTIMEO, socket.SO_SNDTIMEO):
                conn.sock.setsockopt(socket.SOL_SOCKET, option, struct.pack("ll", STALL_SECONDS, 0))
        stays_open = super().handle(conn)
        if not stays_open:
            _linger(conn.sock)
        return stays_open

    def handle_error(self, req: Any, client: socket.socket, addr: Any, exc: BaseException) -> None:
        """Gunicorn would answer in HTML."""
        body, status, headers = self._application.refuse_unread(_as_refusal(exc), addr[0] if addr else None)
        lines = [f"HTTP/1.1 {status}", "Connection: close", *(f"{name}: {value}" for name, value in headers)]
        with suppress(OSError):
            client.sendall("\r\n".join([*lines, "", ""]).encode() + b"".join(body))

    def set_accept_enabled(self, enabled: bool) -> None:
        super().set_accept_enabled(enabled)
        if not self.alive and not enabled:
            # While requests in flight finish, new callers are refused at once and jobs go to other workers.
            for listener in self.sockets:
                listener.close()
            threading.Thread(target=self._application.service.backend.stop_jobs).start()
