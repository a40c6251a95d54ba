"""The cores and memory that this process may use, and the memory that it does use.

A container's limits count where they are below the host's.
"""

import ctypes
import math
import mmap
import os
import platform
import re
import sys
from collections.abc import Iterator
from functools import cache
from pathlib import Path

M_ARENA_MAX = -8  # from malloc.h
# Other systems' allocators are left as they are.
_GLIBC = ctypes.CDLL(None) if platform.libc_ver()[0] == "glibc" else None


def _read(path: Path) -> str:
    try:
        return path.read_text()
    except OSError:
        return ""


def _groups(root: Path, controller: str) -> Iterator[Path]:
    """This process's control groups, in version 1 or 2, and their parents, whose limits bind too."""
    for line in _read(root / "proc/self/cgroup").splitlines():
        _, controllers, path = line.split(":", 2)
        if not controllers or controller in controllers.split(","):
            mount = root / "sys/fs/cgroup" / (controller if controllers else "")
            group = Path(path.lstrip("/"))
            yield from (mount / each for each in (group, *group.parents))


def _numbers(group: Path, *files: str) -> list[int]:
    """No limit is spelt "max" or -1, and neither is kept."""
    return [int(word) for name in files for word in _read(group / name).split() if word.isdecimal()]


def usable_cores(root: Path = Path("/")) -> int:
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    for group in _groups(root, "cpu"):
        match _numbers(group, "cpu.max", "cpu.cfs_quota_us", "cpu.cfs_period_us"):
            case [quota, period]:
                cores = min(cores, math.ceil(quota / period))
    return max(cores, 1)


def usable_memory(root: Path = Path("/")) -> int:
    """In bytes. Windows does not tell, and needs no guard: it refuses memory that it cannot supply."""
    if not hasattr(os, "sysconf"):
        return sys.maxsize
    sizes = [os.sysconf("SC_PAGE_SIZE") * os.sysconf("SC_PHYS_PAGES")]
    for group in _groups(root, "memory"):
        sizes += _numbers(group, "memory.max", "memory.limit_in_bytes")
    return min(sizes)


_usable_memory_once = cache(usable_memory)  # reading a container's limits takes a millisecond or two


def free_memory(root: Path = Path("/")) -> int:
    """What this process could still take, beside what it and others hold."""
    sizes = re.findall(r"^(?:MemAvailable|SwapFree): *(\d+) kB", _read(root / "proc/meminfo"), re.MULTILINE)
    spare = 1024 * sum(map(int, sizes)) if sizes else sys.maxsize
    return max(min(spare, _usable_memory_once(root) - resident_bytes(os.getpid())), 0)


def resident_bytes(pid: int) -> int:
    """Without the pages of files, which the system can drop. It is 0 where there is no /proc."""
    match _numbers(Path(f"/proc/{pid}"), "statm"):
        case [_, resident, of_files, *_]:
            return (resident - of_files) * mmap.PAGESIZE
    return 0


def use_one_heap() -> None:
    """Threads get heaps of their own by default, and each would keep what a large request had freed."""
    if _GLIBC is not None:
        _GLIBC.mallopt(M_ARENA_MAX, 1)


def return_free_memory() -> None:
    if _GLIBC is not None:
        _GLIBC.malloc_trim(0)
