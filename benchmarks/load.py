"""Calling a server on loopback: one request at a time, or under wrk."""

import json
import re
import subprocess
from http.client import HTTPConnection
from tempfile import NamedTemporaryFile
from typing import NamedTuple

CONNECTIONS, SECONDS = 8, 3
_MILLISECONDS = {"us": 0.001, "ms": 1, "s": 1000}


class Caller:
    """One kept-alive connection, with as little client as there can be."""

    def __init__(self, port: int) -> None:
        self._connection = HTTPConnection("127.0.0.1", port)

    def post(self, path: str, body: bytes) -> bytes:
        self._connection.request("POST", path, body)
        response = self._connection.getresponse()
        text = response.read()
        if response.status >= 300:
            raise SystemExit(f"{path} answered {response.status}: {text[:300]!r}")
        return text

    def store(self, file: bytes) -> str:
        return str(json.loads(self.post("/v1/boards", file))["board_id"])


def as_json(body: object) -> bytes:
    return json.dumps(body, separators=(",", ":")).encode()


class Load(NamedTuple):
    per_second: float
    p99_ms: float


def wrk(url: str, body: bytes) -> Load:
    with NamedTemporaryFile("w", suffix=".lua") as script:
        script.write('wrk.method = "POST"\nwrk.headers["Content-Type"] = "application/json"\n')
        script.write(f"wrk.body = [==[{body.decode()}]==]\n")
        script.flush()
        command = ["wrk", "-t1", f"-c{CONNECTIONS}", f"-d{SECONDS}s", "--latency", "-s", script.name, url]
        report = subprocess.run(command, capture_output=True, text=True, check=True).stdout
    rate, p99 = re.search(r"Requests/sec:\s+([\d.]+)", report), re.search(r"99%\s+([\d.]+)(\w+)", report)
    if not (rate and p99) or "Non-2xx" in report or "Socket errors" in report:
        raise SystemExit(f"wrk met errors:\n{report}")
    return Load(float(rate[1]), float(p99[1]) * _MILLISECONDS[p99[2]])
