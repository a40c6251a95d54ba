import os

import pytest

from gridroute.model.limits import MIB
from gridroute.runtime.machine import usable_cores, usable_memory
from gridroute.runtime.settings import Settings
from gridroute.web.service import sized

GIB = 1024 * MIB
CONTAINERS = {
    "version 2": {
        "proc/self/cgroup": "0::/pod/app",
        "sys/fs/cgroup/pod/app/cpu.max": "250000 100000",
        "sys/fs/cgroup/pod/app/memory.max": "max",
        "sys/fs/cgroup/pod/cpu.max": "max 100000",
        "sys/fs/cgroup/pod/memory.max": str(300 * MIB),
    },
    "version 1": {
        "proc/self/cgroup": "4:memory:/docker/abc\n3:cpu,cpuacct:/docker/abc",
        "sys/fs/cgroup/cpu/cpu.cfs_quota_us": "250000",
        "sys/fs/cgroup/cpu/cpu.cfs_period_us": "100000",
        "sys/fs/cgroup/memory/memory.limit_in_bytes": str(300 * MIB),
    },
}


@pytest.fixture(autouse=True)
def host_with_64_cores(monkeypatch):
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: set(range(64)), raising=False)


@pytest.mark.parametrize("kind", CONTAINERS)
def test_a_containers_limits_count_and_not_the_hosts(tmp_path, kind):
    for name, text in CONTAINERS[kind].items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_text(text + "\n")
    assert (usable_cores(tmp_path), usable_memory(tmp_path)) == (3, 300 * MIB)


def test_outside_a_container_the_host_counts(tmp_path):
    assert usable_cores(tmp_path) == 64 and usable_memory(tmp_path) > 300 * MIB


def test_a_roomy_machine_gets_a_worker_a_core_and_the_full_search_memory():
    settings = sized(Settings(), cores=2, memory=4 * GIB)
    assert (settings.workers, settings.limits.max_search_bytes) == (2, 2 * GIB)


@pytest.mark.parametrize("memory", [512 * MIB, GIB, 8 * GIB])
def test_a_small_container_on_a_large_host_is_not_overdrawn(memory):
    settings = sized(Settings(), cores=64, memory=memory)
    assert settings.limits.max_search_bytes <= settings.memory_budget_bytes
    assert settings.memory_budget_bytes + settings.workers * (settings.board_cache_bytes + 100 * MIB) < memory


def test_what_the_operator_sets_is_kept():
    settings = sized(Settings(workers=7, max_searches=1, memory_budget_bytes=9 * GIB), cores=1, memory=GIB)
    assert (settings.workers, settings.max_searches, settings.memory_budget_bytes) == (7, 1, 9 * GIB)
