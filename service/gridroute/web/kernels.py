"""Getting a server's kernels loaded, without keeping its port shut or a request past its deadline.

If the cache has them all they are loaded at the start, and workers that are forked share them. Otherwise
other processes compile them, which keeps the compiler's memory and its hold on the GIL out of the workers.
Meanwhile a worker loads, or compiles, just what its requests need.
"""

import os
import subprocess
import sys
from collections.abc import Callable
from concurrent.futures import Future, wait
from contextlib import suppress
from functools import cache
from threading import Lock, Thread
from typing import Any

from gridroute import operations
from gridroute.model.limits import MIB
from gridroute.runtime.compiling import loading_by, tell_terminal
from gridroute.runtime.logs import log
from gridroute.runtime.machine import usable_cores, usable_memory
from gridroute.search.kernels import disk_cache

SECOND_COMPILER_MEMORY = 1536 * MIB
LOOK_SECONDS = 0.1


class _NotCachedError(Exception):
    pass


def _from_cache(load: Callable[[], Any], is_cached: bool) -> Any:
    if not is_cached:
        raise _NotCachedError
    return load()


@cache
def _started(load: Callable[[], Any]) -> Future[Any]:
    loaded: Future[Any] = Future()

    def run() -> None:
        try:
            loaded.set_result(load())
        except Exception as error:
            loaded.set_exception(error)

    Thread(target=run, daemon=True).start()  # an executor's thread would hold up the worker's exit
    return loaded


def load_aside(on_wait: Callable[[], None], load: Callable[[], Any], is_cached: bool) -> Any:
    """A request's Loader. If `on_wait` raises, the kernel is still loaded, for the next request."""
    loaded = _started(load)
    while wait([loaded], LOOK_SECONDS).not_done:
        on_wait()
    return loaded.result()


class Kernels:
    def __init__(self) -> None:
        self.are_pending = False
        self._compilers: list[subprocess.Popen[bytes]] = []
        self._first_call = Lock()

    def start(self) -> None:
        """It leaves no thread running, so the process may fork."""
        try:
            with loading_by(_from_cache):
                operations.warm_up()
        except _NotCachedError:
            self.are_pending = True
            log.info("compiling the kernels; requests are taken meanwhile")
            tell_terminal()
            if disk_cache.is_writable():
                self._start_compilers(
                    2 if usable_cores() > 1 and usable_memory() >= SECOND_COMPILER_MEMORY else 1
                )

    def _start_compilers(self, count: int) -> None:
        for number in range(count):
            # -P keeps the current folder off the import path.
            command = [sys.executable, "-P", "-m", __name__, str(number), str(count)]
            with suppress(OSError):  # the workers compile whatever is left
                self._compilers.append(
                    subprocess.Popen(
                        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL
                    )
                )

    def finish(self) -> None:
        """For a process that will fork no more. It acts once, so every request may call it."""
        if self.are_pending and self._first_call.acquire(blocking=False):
            Thread(target=self._load_once_compiled, name="kernels", daemon=True).start()

    def _load_once_compiled(self) -> None:
        for compiler in self._compilers:
            assert compiler.stdout is not None
            # A forked worker cannot wait for its parent's child, but it can for the end of that one's output.
            while os.read(compiler.stdout.fileno(), MIB):
                pass
            compiler.poll()
        with loading_by(lambda load, _: load()):  # the terminal has been told
            operations.warm_up()
        self.are_pending = False
        log.info("the kernels are loaded")


def _compile(number: int, count: int) -> None:
    """Ends with the server, whose processes hold standard input open for as long as they live."""

    def leave_with_server() -> None:
        os.read(sys.stdin.fileno(), 1)
        os._exit(0)

    Thread(target=leave_with_server, daemon=True).start()
    operations.warm_up(slice(number, None, count))


if __name__ == "__main__":
    _compile(*map(int, sys.argv[1:]))
