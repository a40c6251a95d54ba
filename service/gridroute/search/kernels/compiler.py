"""How kernels are compiled."""

from collections.abc import Callable
from functools import wraps
from typing import Any, TypeVar, cast

import numba
import numpy as np
from numba.cpython.unsafe import numbers
from numba.extending import overload, register_jitable

from gridroute.search.kernels.disk_cache import jit_enabled, keep_on_disk

F = TypeVar("F", bound=Callable[..., Any])

trailing_zeros: Callable[[Any], Any] = numbers.trailing_zeros
leading_zeros: Callable[[Any], Any] = numbers.leading_zeros
# Numba tests each signed index for a negative value. Hot loops index with `unsigned(i)` to be spared that.
unsigned: Callable[[Any], Any] = np.uintp
# Arrays hold narrow numbers, but a variable or a tuple's field must have one type wherever it is set.
widen: Callable[[Any], int] = np.int64  # type: ignore[assignment]

# Kernels allocate nothing, so Numba's reference counting (its "NRT") would only slow their helpers down.
_OPTIONS = {"_nrt": False, "error_model": "numpy"}
_INLINE_OPTIONS = {"no_cpython_wrapper": True, "no_cfunc_wrapper": True, "forceinline": True, **_OPTIONS}


def _cached(function: F, nogil: bool) -> F:
    with jit_enabled():
        compiled = numba.njit(nogil=nogil, **_OPTIONS)(function)
    keep_on_disk(compiled)
    return cast(F, compiled)


def kernel(function: F) -> F:
    """Compiled on first use, cached on disk, and run without the GIL."""
    return _cached(function, nogil=True)


def brief_kernel(function: F) -> F:
    """One that at most walks a route. It keeps the GIL, since a switch of threads would cost more."""
    return _cached(function, nogil=False)


def inline(function: F) -> F:
    """A piece of a kernel, compiled into each that calls it. Called from Python, it runs as it is written."""
    return cast(F, register_jitable(**_INLINE_OPTIONS)(function))


def dispatched(function: F) -> F:
    """Compiles to the method of the same name on its first argument, which is a NamedTuple.

    For a part that has no such method, the function itself is compiled, so its body may give a default.
    Numba cannot call such methods itself. The choice is made once, by type, so it costs nothing at run time.
    """

    @overload(function, jit_options=_INLINE_OPTIONS, strict=False)  # type: ignore[untyped-decorator]
    @wraps(function)
    def method_of(part: Any, *_: Any) -> Any:
        return getattr(part.instance_class, function.__name__, function)

    return function
