"""Small, legal requests that ask for much memory at once, and a way to send them under a cap on memory.

At a `side` of 4096 they suit a budget of 1 GiB. Sizes follow its square, so 2048 suits 256 MiB.
"""

import base64
import gzip
import io
import resource
import socket
import threading
import time
import zlib
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import NamedTuple

import httpx
import numpy as np
import orjson
from PIL import Image

from gridroute.model.limits import MIB
from tests.support.load import memory_of, server_metric
from tests.support.server import Server, wait_until

MAX_PEAK, MAX_KEPT = 1.25, 0.5  # of the budget, above idle
CLEAR_REFUSALS = {"overloaded", "memory-limit", "time-limit"}
PATIENT = {"timeout_ms": 60_000}


class Request(NamedTuple):
    path: str
    body: bytes | None = None  # None is a GET
    headers: dict[str, str] | None = None


def post(path, body):
    return Request(path, orjson.dumps(body))


def open_board(server, side):
    return {
        "board_id": server.http.post("/v1/boards", content=(b"." * side + b"\n") * side).json()["board_id"]
    }


def serpentine(side):
    ends = ["#" * (side - 1) + ".", "." + "#" * (side - 1)]
    return [ends[row // 2 % 2] if row % 2 else "." * side for row in range(side | 1)]


def packed_tiled_map(side):
    tiles = np.ones((side, side), "<u4")
    tiles[::7, ::5] = 2
    layer = {"type": "tilelayer", "name": "ground", "width": side, "height": side, "encoding": "base64"}
    layer |= {"compression": "zlib", "data": base64.b64encode(zlib.compress(tiles, 6)).decode()}
    wall = {"id": 1, "properties": [{"name": "collides", "type": "bool", "value": True}]}
    level = {"type": "map", "orientation": "orthogonal", "width": side, "height": side, "layers": [layer]}
    return orjson.dumps(
        level | {"tilewidth": 8, "tileheight": 8, "tilesets": [{"firstgid": 1, "tiles": [wall]}]}
    )


def batch_of_wide_agents(server, side):
    queries = [
        {"edits": [{"cell": [9, 9], "to": {"weight": 2 + at}}], "rules": {"agent_size": 2 + at % 5}}
        for at in range(30)
    ]
    return [
        post(
            "/v1/batch",
            {**open_board(server, side), "start": [5, 5], "goal": [20, 20], "queries": queries, **PATIENT},
        )
    ]


def batch_of_own_traffic(server, side):
    side = side * 500 // 4096
    queries = [{"avoid": [{"path": [[9 + at // side, at % side]]}]} for at in range(3000)]
    return [post("/v1/batch", {**open_board(server, side), "goal": [0, 5], "queries": queries, **PATIENT})]


def batch_of_clearances(server, side):
    """It has far too little time to prepare them all, and must answer some."""
    queries = [{"rules": {"clearance": {"distance": 2 + at / 100, "weight": 1}}} for at in range(200)]
    body = {"start": [5, 5], "goal": [20, 20], "snap": 2, "queries": queries, "timeout_ms": 2000}
    return [post("/v1/batch", {**open_board(server, side // 2), **body})]


def solves_for_a_huge_agent(server, side):
    ends = {"start": [side // 2] * 2, "goal": [side // 2 - 9] * 2}
    body = {**open_board(server, side), **ends, "rules": {"agent_size": side // 2 - 1}, **PATIENT}
    body["edits"] = [{"cell": [side // 2] * 2, "to": {"weight": 2}}]
    return [post("/v1/solve", body)] * 8


def reads_of_a_field_job(server, side):
    job = {"kind": "field", "request": open_board(server, side)}
    address = server.http.post("/v1/jobs", json=job).headers["Location"]
    wait_until(lambda: server_metric(server, "gridroute_jobs", state="done"), 300)
    return [Request(address)] * 32


def bodies_that_unpack(server, side):
    packed = gzip.compress(b'{"board": ["..."]}'.ljust(4 * side * side - MIB))
    return [Request("/v1/solve", packed, {"Content-Encoding": "gzip"})] * 36


def solves_with_actions(server, side):
    board_id = server.http.post("/v1/boards", json={"board": serpentine(side * 1500 // 4096)}).json()[
        "board_id"
    ]
    return [post("/v1/solve", {"board_id": board_id, "include": ["actions"], **PATIENT})] * 8


def smoothed_serpentines(server, side):
    stored = server.http.post("/v1/boards", json={"board": serpentine(side * 2000 // 4096)}).json()
    body = {"board_id": stored["board_id"], "include": ["smooth"], "path_format": "none", **PATIENT}
    return [post("/v1/solve", body)] * 4


def uploads_of_a_picture(server, side):
    pixels, file = np.full((side, side, 4), 255, np.uint8), io.BytesIO()
    pixels[::7, ::5, :3] = 0
    Image.fromarray(pixels).save(file, "PNG")
    return [Request("/v1/boards", file.getvalue())] * 16


def uploads_of_a_tiled_map(server, side):
    return [Request("/v1/boards", packed_tiled_map(side))] * 8


def upload_of_one_long_row(server, side):
    return [Request("/v1/boards?format=table", b"0," * (side * side - 1) + b"1")]


def solves_of_nested_numbers(server, side):
    row = b"[" + b"1.5," * (side // 2 - 1) + b"2]"
    board = b",".join([row] * side)
    body = b'{"cell_values":"weights","goal":[9,9],"board":[%b],"timeout_ms":60000}' % board
    return [Request("/v1/solve", body)] * 8


def verifies_of_a_long_path(server, side):
    path = [[0, step % 2] for step in range(side * side // 10)]
    return [post("/v1/verify", {"board": [".."], "path": path, **PATIENT})] * 8


def fields(server, side):
    return [post("/v1/field", {**open_board(server, side), **PATIENT})] * 8


def flow_fields(server, side):
    body = {"goal": [0, 0], "format": "sparse", "include": ["directions"], "max_cost": side // 3}
    return [post("/v1/field", {**open_board(server, side), **body, **PATIENT})] * 8


def tours_with_links(server, side):
    via = [[at * 7 % 15 * side // 400, at * side // 400] for at in range(15)]
    links = [{"from": [side - 1, at % side], "to": [side // 2, at * 7 % side]} for at in range(10_000)]
    body = {"goal": [9, 9], "via": via, "via_order": "best", "links": links, "rules": {"turn_cost": 2}}
    return [post("/v1/solve", {**open_board(server, side), **body, **PATIENT})] * 8


def solves_among_long_paths(server, side):
    avoid = [{"path": [[row, 9 + step % 2] for step in range(side * 5)]} for row in range(side // 100)]
    body = {**open_board(server, side), "goal": [0, 20], "avoid": avoid, "path_format": "none", **PATIENT}
    return [post("/v1/solve", body)] * 8


def fleets(server, side):
    side //= 8
    agents = [{"start": [row, 0], "goal": [side - 1 - row, side - 1]} for row in range(256)]
    return [
        post("/v1/fleet", {**open_board(server, side), "agents": agents, "improve_ms": 200, **PATIENT})
    ] * 8


def convoys(server, side):
    """The first has no plan, since the one behind would have to pass."""
    length = side * 20_000 // 4096

    def convoy(goals, timeout_ms):
        agents = [{"start": [0, start], "goal": [0, length - goal]} for start, goal in enumerate(goals)]
        return post("/v1/fleet", {"board": ["." * length], "agents": agents, "timeout_ms": timeout_ms})

    return [convoy((1, 2), 100), convoy((2, 1), 60_000)] * 2


def pictures(server, side):
    return [
        post("/v1/render?format=png", {**open_board(server, side), "include": ["explored"], **PATIENT})
    ] * 8


def heat_maps(server, side):
    return [post("/v1/render?format=png&of=field", {**open_board(server, side), **PATIENT})] * 8


def reads_of_a_board(server, side):
    return [Request(f"/v1/boards/{open_board(server, side)['board_id']}?include=board")] * 32


BURSTS = {
    make.__name__.replace("_", " "): make
    for make in (
        batch_of_wide_agents,
        batch_of_own_traffic,
        batch_of_clearances,
        solves_for_a_huge_agent,
        bodies_that_unpack,
        solves_with_actions,
        smoothed_serpentines,
        uploads_of_a_picture,
        uploads_of_a_tiled_map,
        upload_of_one_long_row,
        solves_of_nested_numbers,
        verifies_of_a_long_path,
        fields,
        flow_fields,
        tours_with_links,
        solves_among_long_paths,
        fleets,
        convoys,
        pictures,
        heat_maps,
        reads_of_a_board,
        reads_of_a_field_job,
    )
}


class Outcome(NamedTuple):
    replies: Counter  # "served", or the refusal's code
    peak_bytes: int  # above idle
    kept_bytes: int


class CappedServer(Server):
    """Two workers that can map only so much, and are killed if together they use three times the budget."""

    def __init__(self, side, **settings):
        self.side, self.budget = side, 64 * side * side
        super().__init__(workers=2, memory_budget_bytes=self.budget, job_processes=1, **settings)

    def start(self):
        super().start()
        self.workers = self.worker_pids()
        for pid in self.workers:
            # Threads' stacks and the JSON parser's buffer are mapped whole, and hardly touched.
            cap = memory_of(pid, "VmSize") + 3 * self.budget + 2048 * MIB
            resource.prlimit(pid, resource.RLIMIT_AS, (cap, cap))
        self.take_as_idle()
        return self

    def take_as_idle(self):
        self.idle_bytes = self._used_bytes()

    def _used_bytes(self):
        """Pages of the program's files, which all processes share and the system can drop, are left out."""
        return sum(memory_of(pid, "RssAnon") for pid in self.workers)

    def above_idle(self):
        return self._used_bytes() - self.idle_bytes

    @contextmanager
    def watching(self):
        """Gives a list, to which the memory above idle is added every few milliseconds."""
        samples, done = [], threading.Event()

        def watch():
            while not done.wait(0.005):
                samples.append(self.above_idle())
                if samples[-1] > 3 * self.budget:
                    self.kill()
                    done.set()

        with ThreadPoolExecutor(1) as thread:
            watcher = thread.submit(watch)
            try:
                yield samples
            finally:
                done.set()
            watcher.result()

    def _send(self, request):
        method = "GET" if request.body is None else "POST"
        headers = {"Accept-Encoding": "identity", **(request.headers or {})}
        with self.http.stream(method, request.path, content=request.body, headers=headers) as reply:
            if not reply.is_success:
                return orjson.loads(reply.read())["code"]
            if request.path == "/v1/batch":
                first = orjson.loads(reply.read())["results"][0]
                return first["error"]["code"] if "error" in first else "served"
            for _ in reply.iter_raw():
                pass
            return "served"

    def burst(self, name):
        requests = BURSTS[name](self, self.side)
        with self.watching() as samples, ThreadPoolExecutor(len(requests)) as threads:
            replies = Counter(threads.map(self._send, requests))
        give_up = time.monotonic() + 20
        while self.above_idle() > MAX_KEPT * self.budget and time.monotonic() < give_up:
            time.sleep(0.1)
        return Outcome(replies, max(samples, default=0), self.above_idle())

    def lateness_ms(self, request, timeout_ms):
        """By the server's own clock, which also counts receiving the body."""
        path, body = httpx.URL(request.path), request.body
        if path.path == "/v1/boards":
            path = path.copy_add_param("timeout_ms", timeout_ms)
        else:
            body = (
                body.replace(b',"timeout_ms":60000', b"").removesuffix(b"}")
                + b',"timeout_ms":%d}' % timeout_ms
            )
        timing = self.http.post(path, content=body).headers["Server-Timing"]
        return float(timing.rpartition("=")[2]) - timeout_ms

    def faults_in(self, outcome):
        checks = {
            "the peak is past the bound": outcome.peak_bytes <= MAX_PEAK * self.budget,
            "too much is kept": outcome.kept_bytes <= MAX_KEPT * self.budget,
            "nobody was served": outcome.replies["served"] > 0,
            "a refusal is not a clear one": outcome.replies.keys() <= {"served", *CLEAR_REFUSALS},
            "a worker died": self.worker_pids() == self.workers,
        }
        return [fault for fault, holds in checks.items() if not holds]


def sent(server, path, body, length=None):
    """A connection on which a POST is sent, whole or in part, and nothing is read."""
    connection = socket.socket()
    connection.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
    connection.settimeout(120)
    connection.connect(("127.0.0.1", server.port))
    connection.sendall(
        f"POST {path} HTTP/1.1\r\nHost: localhost\r\nContent-Length: {length or len(body)}\r\n\r\n".encode()
        + body
    )
    return connection
