"""One way to time things, and to say what they ran on."""

import os
import platform
from collections.abc import Callable
from pathlib import Path
from time import perf_counter

LEAST_RUNS, LEAST_SECONDS = 5, 0.5


def best_seconds(work: Callable[[], object]) -> float:
    """The quickest of at least LEAST_RUNS runs that together take at least LEAST_SECONDS."""
    times: list[float] = []
    while len(times) < LEAST_RUNS or sum(times) < LEAST_SECONDS:
        began = perf_counter()
        work()
        times.append(perf_counter() - began)
    return min(times)


def hardware() -> str:
    listing = Path("/proc/cpuinfo")
    lines = listing.read_text().splitlines() if listing.exists() else []
    names = [line.partition(":")[2].strip() for line in lines if line.startswith("model name")]
    processor = names[0] if names else platform.processor()
    return f"{processor}, {os.cpu_count()} cores, Python {platform.python_version()}"


def milliseconds(seconds: float) -> str:
    return f"{seconds * 1000:,.0f}" if seconds >= 0.1 else f"{seconds * 1000:#.3g}"
