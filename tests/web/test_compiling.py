"""A server's first start on a machine, when the cache lacks a kernel."""

import fcntl
import shutil
from contextlib import ExitStack, contextmanager
from pathlib import Path

import pytest

from gridroute import operations
from gridroute.search.kernels import disk_cache
from tests.support.server import Server, children_of, wait_until

TRIP = {"board": ["..", ".."]}
NEEDS_THE_MISSING_KERNEL = {**TRIP, "rules": {"max_breaks": 1}, "algorithm": "layered-bfs"}


class ColdServer(Server):
    def has_its_kernels(self):
        return True


@contextmanager
def cold_server(tmp_path, workers=1):
    """Its cache lacks one kernel, which nobody can compile until the lock that it comes with is closed."""
    operations.warm_up()
    folder = shutil.copytree(disk_cache._FOLDER, tmp_path / "cache" / disk_cache._FOLDER.name)
    with ExitStack() as locks:
        for entry in folder.glob("*.layered-*.kernel"):
            entry.unlink()
            fcntl.lockf(locks.enter_context(entry.with_suffix(".lock").open("w")), fcntl.LOCK_EX)
        with ColdServer(workers, cache_dir=folder.parent) as server:
            yield server, locks


@pytest.mark.parametrize("workers", [1, 2])
def test_requests_are_answered_while_kernels_compile_and_one_that_waits_keeps_its_deadline(tmp_path, workers):
    with cold_server(tmp_path, workers) as (server, lock):
        assert server.http.get("/readyz").json()["code"] == "overloaded"
        assert server.http.post("/v1/solve", json=TRIP).json()["cost"] == 2

        late = server.http.post("/v1/solve", json={**NEEDS_THE_MISSING_KERNEL, "timeout_ms": 500})
        assert (late.status_code, "Retry-After" in late.headers) == (503, True)
        assert "being compiled" in late.json()["detail"]
        assert server.http.post("/v1/solve", json={**TRIP, "rules": {"turn_cost": 1}}).json()["cost"] == 3
        assert server.http.get("/readyz").status_code == 503

        lock.close()
        wait_until(lambda: Server.has_its_kernels(server), 120)
        assert server.http.get("/readyz").status_code == 200
        assert server.http.post("/v1/solve", json=NEEDS_THE_MISSING_KERNEL).json()["cost"] == 2


def command_of(pid):
    """Empty once the process has ended."""
    try:
        return Path(f"/proc/{pid}/cmdline").read_text()
    except OSError:
        return ""


def test_the_compilers_end_with_the_server(tmp_path):
    with cold_server(tmp_path) as (server, _):
        compilers = [pid for pid in children_of(server.process.pid) if "web.kernels" in command_of(pid)]
        assert compilers
        server.process.terminate()
        assert server.process.wait(90) == 0
        wait_until(lambda: not any(map(command_of, compilers)), 60)
