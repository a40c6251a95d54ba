"""Where compiled kernels are kept between starts.

Numba's own cache goes by the path of the source, so each install compiles afresh. Processes that fill it at
once can also mix up its entries. This one goes by the source's text, with a file and a lock per entry.

An entry is a pickle of machine code, so whoever can write one can run code as this user.
"""

import hashlib
import logging
import os
import pickle
import stat
import sys
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import cache, partial
from pathlib import Path
from typing import Any

import numba
from numba.core.caching import NullCache
from numba.core.compiler import CompileResult
from numba.core.compiler_lock import global_compiler_lock
from numba.core.runtime import rtsys
from numba.core.serialize import dumps

from gridroute.runtime.compiling import loader


def _source_hash() -> str:
    """Numba notices a change only in a kernel's own file, not in the helpers that it calls."""
    here = Path(__file__).parent
    digest = hashlib.sha256(f"{numba.__version__} {numba.config.BOUNDSCHECK}".encode())
    for source in [
        *sorted(here.rglob("*.py")),
        *sorted(here.parent.glob("rules/*.py")),
        here.parents[1] / "model" / "cells.py",
    ]:
        digest.update(source.read_bytes())
    return digest.hexdigest()[:16]


def _cache_folder() -> Path:
    home = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")  # noqa: PTH111 (never raises)
    return Path(os.environ.get("GRIDROUTE_CACHE_DIR") or Path(home, "gridroute"), _source_hash())


_FOLDER = _cache_folder()


def _others_can_write(found: os.stat_result, bits: int = stat.S_IWGRP | stat.S_IWOTH) -> bool:
    if not hasattr(os, "geteuid"):  # Windows, whose modes do not say who may write
        return False
    return found.st_uid not in (0, os.geteuid()) or bool(found.st_mode & bits)


@cache
def _warn_once(path: Path) -> None:
    logging.getLogger(__name__).warning(
        "Another user can write to %s, so no compiled kernels are loaded from it. "
        "Remove it, or set GRIDROUTE_CACHE_DIR to a folder of your own.",
        path,
    )


def _check_folder() -> None:
    """Makes the folder if need be. Raises OSError unless it is safe to use."""
    _FOLDER.parent.mkdir(0o755, parents=True, exist_ok=True)
    outer = _FOLDER.parent.stat()
    # In a sticky folder, such as /tmp, nobody can replace what is ours.
    if _others_can_write(outer, 0 if outer.st_mode & stat.S_ISVTX else stat.S_IWOTH):
        _warn_once(_FOLDER.parent)
        raise PermissionError
    _FOLDER.mkdir(0o755, exist_ok=True)
    if _others_can_write(_FOLDER.stat()):
        _warn_once(_FOLDER)
        raise PermissionError


def is_writable() -> bool:
    with suppress(OSError):
        _check_folder()
        return os.access(_FOLDER, os.W_OK)
    return False


def _read_entry(path: Path) -> bytes:
    _check_folder()
    with path.open("rb") as file:
        # The open file is what is judged, since its path could be swapped after a check.
        if _others_can_write(os.fstat(file.fileno())):
            raise PermissionError
        return file.read()


@contextmanager
def jit_enabled() -> Iterator[None]:
    """NUMBA_DISABLE_JIT is left to hold for the caller's own functions, but kernels are always compiled.

    They rely on Numba's integer types, and as plain Python they would overflow and give wrong answers.
    """
    with global_compiler_lock:
        was_disabled, numba.config.DISABLE_JIT = numba.config.DISABLE_JIT, False
        try:
            yield
        finally:
            numba.config.DISABLE_JIT = was_disabled


class _Cache(NullCache):  # type: ignore[misc]
    """A cache is never worth failing for: what cannot be read is compiled, and a failed save is let go."""

    def __init__(self, kernel: Any) -> None:
        self._kernel = kernel

    def _path(self, types: tuple[Any, ...], suffix: str) -> Path:
        function, processor = self._kernel.py_func, self._kernel.targetctx.codegen().magic_tuple()
        key = hashlib.sha256(f"{types} {processor} {sys.implementation.cache_tag}".encode()).hexdigest()
        name = f"{function.__module__.removeprefix(f'{__package__}.')}.{function.__name__}"
        return _FOLDER / f"{name}-{key[:16]}{suffix}"

    def has(self, types: tuple[Any, ...]) -> bool:
        with suppress(OSError):
            return bool(_read_entry(self._path(types, ".kernel")))
        return False

    def load_overload(self, types: tuple[Any, ...], context: Any) -> Any:
        with suppress(Exception):  # a damaged pickle can raise almost anything
            saved_types, parts = pickle.loads(_read_entry(self._path(types, ".kernel")))
            if saved_types == types:
                # Machine code needs only the runtime. Numba would import its whole compiler, and SciPy.
                rtsys.initialize(context)
                return CompileResult._rebuild(context, *parts)
        return None

    def save_overload(self, types: tuple[Any, ...], compiled: Any) -> None:
        if compiled.library.has_dynamic_globals:  # addresses, which mean nothing to another process
            return
        with suppress(Exception):
            _check_folder()
            with tempfile.TemporaryDirectory(".part", dir=_FOLDER) as scratch:
                whole = Path(scratch, "entry")
                whole.touch(0o644)
                whole.write_bytes(dumps((types, compiled._reduce())))
                whole.replace(self._path(types, ".kernel"))

    @contextmanager
    def locked(self, types: tuple[Any, ...]) -> Iterator[None]:
        """One process compiles an entry, and those that want it meanwhile wait and then load it."""
        with ExitStack() as stack:
            with suppress(ImportError, OSError):  # without locks, each compiles for itself
                import fcntl

                _check_folder()
                path = self._path(types, ".lock")
                path.touch(0o600)
                fcntl.lockf(stack.enter_context(path.open("w")), fcntl.LOCK_EX)
            yield


def keep_on_disk(kernel: Any) -> None:
    entries, load_or_compile = _Cache(kernel), kernel.compile

    def load(types: tuple[Any, ...]) -> Any:
        # In this order, a thread that waits for another process leaves the compiler free for other kernels.
        with entries.locked(types), jit_enabled():
            return load_or_compile(types)

    load_for = cache(lambda types: partial(load, types))
    kernel._cache = entries
    kernel.compile = lambda types: loader.get()(load_for(types), entries.has(types))
