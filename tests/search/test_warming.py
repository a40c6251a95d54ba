import json
import os
import pickle
import shutil
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from gridroute.search.kernels import disk_cache
from gridroute.search.kernels.accelerators import steps
from tests.support.needs import ROOT

LIST_LOADED = """
import importlib, json, pkgutil
import gridroute, gridroute.search, gridroute.search.kernels as kernels

def loaded():
    names = [each.name for each in pkgutil.walk_packages(kernels.__path__, f"{kernels.__name__}.")]
    values = [value for name in names for value in vars(importlib.import_module(name)).values()]
    found = {value for value in values if hasattr(value, "targetoptions")}
    return {
        f"{each.__module__.rpartition('.')[2]}.{each.__name__}": len(each.overloads)
        for each in found
        if not each.targetoptions.get("no_cpython_wrapper")
    }
"""


def run(script, **settings):
    command, environment = [sys.executable, "-c", LIST_LOADED + script], os.environ | settings
    done = subprocess.run(command, capture_output=True, text=True, env=environment)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def test_warming_loads_every_kernel_and_leaves_requests_nothing_to_compile():
    warmed, later = run("""
from tests.support.solving import MORE, check_against_oracle, random_request
import random
gridroute.operations.warm_up()
warmed, rng = loaded(), random.Random(1)
for _ in range(300):
    check_against_oracle(random_request(rng, more=MORE))
print(json.dumps([warmed, loaded()]))
""")
    assert len(warmed) > 15
    # That one is called only by other kernels, and is loaded from the cache as a part of them.
    assert {name for name, copies in warmed.items() if copies == 0} <= {"lns._search"}
    assert later == warmed


def test_one_solve_loads_only_the_kernels_that_it_needs():
    loaded = run('gridroute.solve(["..", ".."]); print(json.dumps(loaded()))')
    needed = {"steps.search", "steps.trace_back", "walking.walk"}
    assert {name for name, copies in loaded.items() if copies} == needed


def compiled_by_a_solve(cache, **settings):
    """How many kernels one more process has to compile."""
    script = """
from gridroute.search.kernels.accelerators import steps
assert gridroute.solve(["..", ".."]).cost == 2
print(sum(len(kernel.stats.cache_misses) for kernel in (steps.search, steps.trace_back)))
"""
    return run(script, GRIDROUTE_CACHE_DIR=str(cache), **settings)


def test_the_cache_is_filled_once_serves_any_install_and_is_done_without_when_damaged(tmp_path):
    cache = tmp_path / "cache"
    with ThreadPoolExecutor() as threads:
        assert sum(threads.map(compiled_by_a_solve, [cache] * 2)) == 2
    shutil.copytree(ROOT / "service/gridroute", tmp_path / "elsewhere/gridroute")
    assert compiled_by_a_solve(cache, PYTHONPATH=str(tmp_path / "elsewhere")) == 0

    searching, tracing = sorted(cache.rglob("*.steps.*.kernel"))
    searching.write_bytes(b"")
    tracing.unlink()
    tracing.mkdir()  # so that neither reading nor writing it works, even for root
    assert compiled_by_a_solve(cache) == 2
    assert searching.stat().st_size > 0
    assert list(cache.rglob("*.part")) == []


class Planted:
    """Leaves a folder behind if it is ever unpickled."""

    def __init__(self, witness):
        self.witness = witness

    def __reduce__(self):
        return os.mkdir, (str(self.witness),)


@pytest.fixture
def entry(tmp_path, monkeypatch):
    """The cache of one kernel, and the path of its entry, which holds a Planted."""
    monkeypatch.setattr(disk_cache, "_FOLDER", tmp_path / "cache" / "version")
    disk_cache._FOLDER.mkdir(0o755, parents=True)
    cache = disk_cache._Cache(steps.search)
    path = cache._path((), ".kernel")
    path.touch(0o644)
    path.write_bytes(pickle.dumps(Planted(tmp_path / "unpickled")))
    return cache, path


@pytest.mark.parametrize(
    ("level", "mode", "is_loaded"),
    [
        (0, 0o644, True),
        (0, 0o664, False),
        (0, 0o646, False),
        (1, 0o775, False),
        (1, 0o1777, False),
        (2, 0o777, False),
        (2, 0o1777, True),
    ],
)
def test_nothing_is_unpickled_that_another_user_can_write(entry, tmp_path, caplog, level, mode, is_loaded):
    cache, path = entry
    [path, *path.parents][level].chmod(mode)
    assert cache.load_overload((), None) is None
    assert (tmp_path / "unpickled").exists() == is_loaded
    assert ("GRIDROUTE_CACHE_DIR" in caplog.text) == (level > 0 and not is_loaded)


@pytest.mark.parametrize("level", [0, 1, 2])
def test_nothing_is_unpickled_that_another_user_owns(entry, tmp_path, monkeypatch, level):
    cache, path = entry
    if os.geteuid() == 0:
        os.chown([path, *path.parents][level], 12345, -1)
    else:
        monkeypatch.setattr(os, "geteuid", lambda: os.getuid() + 1)
    cache.load_overload((), None)
    assert not (tmp_path / "unpickled").exists()


def test_with_the_jit_disabled_kernels_still_compile_and_the_callers_functions_do_not(tmp_path):
    script = """
import inspect, numba, os
os.umask(0)
cost = gridroute.solve(["..", ".."], algorithm="dijkstra").cost
print(json.dumps([cost, inspect.isfunction(numba.njit(lambda: 0))]))
"""
    assert run(script, NUMBA_DISABLE_JIT="1", GRIDROUTE_CACHE_DIR=str(tmp_path / "cache")) == [2, True]
    assert list(tmp_path.rglob("*.kernel"))
    assert [path for path in tmp_path.rglob("*") if path.stat().st_mode & 0o022] == []


def test_a_terminal_is_told_once_of_compiling_and_a_pipe_never(tmp_path):
    def told(cache, is_terminal):
        ours, theirs = os.openpty() if is_terminal else os.pipe()
        command = [sys.executable, "-c", "import gridroute; gridroute.solve(['..', '..'])"]
        subprocess.run(
            command, stderr=theirs, env=os.environ | {"GRIDROUTE_CACHE_DIR": str(cache)}, check=True
        )
        os.write(theirs, b".")
        with os.fdopen(ours, "rb", buffering=0) as screen, os.fdopen(theirs, "wb"):
            return screen.read(10_000).count(b"compiling")

    assert told(tmp_path / "one", is_terminal=True) == 1
    assert told(tmp_path / "one", is_terminal=True) == 0
    assert told(tmp_path / "other", is_terminal=False) == 0
