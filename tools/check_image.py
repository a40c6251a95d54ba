"""Run inside the image by `make image`: start the server as the image's user, and call it."""

import importlib
import json
import os
import socket
import subprocess
import time
import urllib.request

opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))


def call(port: int, path: str, body: object = None) -> bytes:
    data = None if body is None else json.dumps(body).encode()
    with opener.open(f"http://127.0.0.1:{port}{path}", data, timeout=30) as reply:
        return reply.read()


def wait_until_ready(server: subprocess.Popen[bytes], port: int) -> None:
    deadline = time.monotonic() + 300
    while server.poll() is None and time.monotonic() < deadline:
        try:
            call(port, "/readyz")
            return
        except OSError:
            time.sleep(0.1)
    raise SystemExit("The server did not become ready.")


def main() -> None:
    assert os.getuid() != 0, "the image runs as root"
    importlib.import_module("rasterio")  # it needs libraries of the system's
    with socket.create_server(("127.0.0.1", 0)) as probe:  # buildah shares the host's ports
        port = probe.getsockname()[1]
    started = time.monotonic()
    server = subprocess.Popen(["gridroute", "serve", "--port", str(port)])
    try:
        wait_until_ready(server, port)
        ready_seconds = time.monotonic() - started
        stored = json.loads(call(port, "/v1/boards", {"board": ["000", "000", "000"]}))
        reply = json.loads(call(port, "/v1/solve", {"board_id": stored["board_id"], "preset": "race-track"}))
        assert reply["cost"] == 900, reply
        for page in ("/", "/docs", "/openapi.yaml"):
            assert call(port, page), page
    finally:
        server.terminate()
    assert server.wait(60) == 0, "the server did not stop cleanly"
    print(f"Ready in {ready_seconds:.1f} s as user {os.getuid()}; the board costs {reply['cost']}.")


if __name__ == "__main__":
    main()
