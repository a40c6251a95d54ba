"""What a thread does when it needs a kernel that its process has not loaded."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from functools import cache
from time import monotonic
from typing import Any

from gridroute.model.budget import allow_more_time

# Is given a function that loads or compiles the kernel, always the same one, and whether the cache has it.
Loader = Callable[[Callable[[], Any], bool], Any]


@cache
def tell_terminal() -> None:
    """Once, and only where a person is watching: at a terminal, or in a notebook."""
    if sys.stderr is not None and (sys.stderr.isatty() or "ipykernel" in sys.modules):
        sys.stderr.write("\rgridroute is compiling solvers. Each takes some seconds, on first use only.\n")


def _load_here(load: Callable[[], Any], is_cached: bool) -> Any:
    if not is_cached:
        tell_terminal()
    began, kernel = monotonic(), load()
    allow_more_time(monotonic() - began)  # compiling is not the caller's work, so its clock stops meanwhile
    return kernel


loader: ContextVar[Loader] = ContextVar("loader", default=_load_here)


@contextmanager
def loading_by(chosen: Loader) -> Iterator[None]:
    token = loader.set(chosen)
    try:
        yield
    finally:
        loader.reset(token)
