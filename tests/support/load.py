"""Requests of known weight, and ways to see what a real server is doing."""

import json
import socket
from pathlib import Path

from prometheus_client.parser import text_string_to_metric_families

SMALL = {"board": [[0, 0, 0], [0, 0, 0], [0, 0, 0]], "preset": "race-track"}
SMALL_COST = 900


def endless(timeout_ms):
    """A small body for /v1/matrix with minutes of work in it, so that it runs until its deadline."""
    points = [[row, col] for row in range(0, 400, 13) for col in range(0, 400, 13)]
    return {
        "board": ["." * 400] * 400,
        "rules": {"turn_cost": 0.7, "diagonals": "always"},
        "sources": points,
        "targets": points,
        "timeout_ms": timeout_ms,
    }


def metric(text, name, **labels):
    """The sum of the samples that have this name and these labels."""
    samples = (sample for family in text_string_to_metric_families(text) for sample in family.samples)
    return sum(each.value for each in samples if each.name == name and labels.items() <= each.labels.items())


def server_metric(server, name, **labels):
    return metric(server.http.get("/metrics").text, name, **labels)


def memory_of(pid, field):
    """In bytes. `field` is one of /proc/PID/status, such as VmRSS, or VmHWM for its peak. A zombie has 0."""
    lines = Path(f"/proc/{pid}/status").read_text().splitlines()
    return 1024 * sum(int(line.split()[1]) for line in lines if line.startswith(f"{field}:"))


def raw_exchange(server, data):
    """Send bytes that no client library would. Gives the reply's head and its JSON."""
    with socket.create_connection(("127.0.0.1", server.port), timeout=60) as connection:
        connection.sendall(data)
        connection.shutdown(socket.SHUT_WR)
        with connection.makefile("rb") as reply:
            head, _, body = reply.read().partition(b"\r\n\r\n")
    return head.decode(), json.loads(body)
