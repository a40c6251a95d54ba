"""SIGTERM waits for requests, and not for connections."""

import socket
import time

from tests.support.server import Server


def test_a_stop_does_not_wait_for_connections_that_say_nothing():
    with Server() as server, socket.create_connection(("127.0.0.1", server.port), timeout=30) as old:
        time.sleep(5.5)  # gunicorn treats a connection otherwise once it has been silent for 5 s
        with socket.create_connection(("127.0.0.1", server.port), timeout=30) as new:
            assert server.http.get("/healthz").is_success  # so both have been accepted
            server.process.terminate()
            assert (old.recv(1), new.recv(1)) == (b"", b"")
            assert server.process.wait(30) == 0  # the wait for a request is 68 s
