"""A real `gridroute serve` on a free loopback port."""

import json
import os
import signal
import socket
import subprocess
import sys
import tempfile
import time
from contextlib import suppress
from pathlib import Path

import httpx

BIN = Path(sys.executable).parent
START_SECONDS = 300  # the first start compiles the kernels


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def wait_until(condition, seconds=60):
    """The first true value that `condition` gives."""
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, f"still waiting after {seconds} s"
        time.sleep(0.05)
    return value


def environment(**settings):
    """This process's environment with only these settings: max_cells=4 is GRIDROUTE_MAX_CELLS."""
    kept = {
        name: value
        for name, value in os.environ.items()
        if not name.startswith("GRIDROUTE_") or name == "GRIDROUTE_CACHE_DIR"
    }
    return kept | {f"GRIDROUTE_{name.upper()}": str(value) for name, value in settings.items()}


def http_client(url, **options):
    """For plain HTTP on loopback, so it is spared the slow loading of certificates."""
    return httpx.Client(base_url=url, timeout=120, trust_env=False, verify=False, **options)


def children_of(pid):
    found = subprocess.run(["pgrep", "-P", str(pid)], capture_output=True, text=True)
    return sorted(map(int, found.stdout.split()))


class Program:
    """Runs in a process group of its own, until the `with` block ends."""

    _log_mode = "wb"

    def __init__(self, command, folder, env=None):
        folder.mkdir(parents=True, exist_ok=True)
        self._command, self._folder, self._env = list(map(str, command)), folder, env

    def start(self):
        with (self._folder / "log").open(self._log_mode) as log:
            self.process = subprocess.Popen(
                self._command, cwd=self._folder, env=self._env, stdout=log, stderr=log, process_group=0
            )
        try:
            wait_until(self._has_started, START_SECONDS)
        except BaseException:
            self.kill()
            raise
        return self

    def _has_started(self):
        assert self.process.poll() is None, f"{self._command[0]} stopped:\n{self.log_text()}"
        return self.is_up()

    def is_up(self):
        raise NotImplementedError

    def log_text(self):
        return (self._folder / "log").read_text()

    def kill(self):
        with suppress(ProcessLookupError):
            os.killpg(self.process.pid, signal.SIGKILL)
        self.process.wait()

    def __enter__(self):
        return self.start()

    def __exit__(self, *_):
        self.kill()


class Server(Program):
    """`with Server(workers=2, max_cells=4) as server: server.http.post("/v1/solve", json=...)`

    Without a data_dir among the settings it gets a temporary one. `command` replaces the `gridroute` program,
    and `prefix` is its SCRIPT_NAME.
    """

    _log_mode = "ab"  # a restart adds to the log

    def __init__(self, workers=1, command=(BIN / "gridroute",), prefix="", **settings):
        self._scratch = tempfile.TemporaryDirectory(prefix="gridroute-")
        folder = Path(self._scratch.name)
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}{prefix}"
        env = environment(**{"data_dir": folder / "data", **settings}) | {"SCRIPT_NAME": prefix}
        super().__init__([*command, *self._arguments(), "--workers", workers], folder, env)
        self._workers = workers
        self.http = http_client(self.url, limits=httpx.Limits(max_keepalive_connections=0))

    def _arguments(self):
        return ["serve", "--port", self.port]

    def is_up(self):
        try:
            is_alive = self.http.get("/healthz").is_success and len(self.worker_pids()) >= self._workers
            return is_alive and self.has_its_kernels()
        except httpx.TransportError:
            return False

    def has_its_kernels(self):
        """It goes by the log, since /readyz also needs storage, which some tests start without."""
        log = self.log_text().rpartition("loading the kernels")[2]
        return "compiling the kernels" not in log or log.count("the kernels are loaded") >= self._workers

    def stop(self):
        """Send SIGTERM, and give the exit status."""
        self.process.terminate()
        try:
            return self.process.wait(90)
        finally:
            self.kill()

    def worker_pids(self):
        return children_of(self.process.pid)

    def log_lines(self):
        return [json.loads(line) for line in (self._folder / "log").read_bytes().split(b"\n")[:-1]]

    def __exit__(self, *_):
        self.stop()
        self.http.close()
        self._scratch.cleanup()


class OwnGunicorn(Server):
    """A caller's own gunicorn, with `options` such as --preload. `app` may name a module in `tests`."""

    def __init__(self, *options, app="gridroute:create_app()", workers=2, **settings):
        command = [BIN / "gunicorn", app, "--pythonpath", Path(__file__).parents[2], "--no-control-socket"]
        super().__init__(workers, [*command, *options], **settings)

    def _arguments(self):
        return ["--bind", f"127.0.0.1:{self.port}"]

    def is_up(self):
        # Each worker loads the application by itself, unless it is preloaded.
        return super().is_up() and self.http.get("/readyz").is_success

    def has_its_kernels(self):
        return True  # a worker loads them once it has had a request, so /readyz is asked instead
