import pickle
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from threading import Timer

import pytest

from gridroute.model.errors import Overloaded
from gridroute.model.limits import MIB
from gridroute.runtime.gauges import Gauge
from gridroute.runtime.memory import SMALL_SHARE_BYTES, MemoryPool, Share
from tests.support.solving import refusal

HOLDER = """
import pickle, sys
from gridroute.runtime.memory import Share
share = Share(pickle.load(sys.stdin.buffer))
share.take(70 << 20)
print("held", flush=True)
sys.stdin.read()
"""


@pytest.fixture
def pool():
    return MemoryPool(100 * MIB, wait_seconds=0)


def test_shares_may_fill_the_budget_and_no_more(pool):
    Share(pool).take(60 * MIB)
    second = Share(pool)
    second.take(40 * MIB)
    with pytest.raises(Overloaded):
        second.take(1)
    assert pool.reserved_bytes() == 100 * MIB


def test_a_share_that_could_never_fit_is_not_told_to_try_again(pool):
    share = Share(pool)
    share.take(100 * MIB)
    assert refusal(share.take, 1).code == "memory-limit"
    assert pool.reserved_bytes() == 100 * MIB


def test_caches_count_but_do_not_hold_up_a_share_that_is_alone(pool):
    pool.gauges.set(Gauge.CACHED_BYTES, 25 * MIB)
    first = Share(pool)
    first.take(90 * MIB)
    first.give_back(40 * MIB)
    with pytest.raises(Overloaded):
        Share(pool).take(26 * MIB)
    Share(pool).take(25 * MIB)


def test_of_shares_that_all_wait_for_each_other_some_give_way_and_the_rest_go_on():
    pool = MemoryPool(100 * MIB, wait_seconds=600)
    shares = [Share(pool) for _ in range(4)]
    for share in shares:
        share.take(25 * MIB)

    def grow(share):
        with closing(share):
            share.take(50 * MIB)

    with ThreadPoolExecutor(4) as threads:
        errors = [growing.exception() for growing in [threads.submit(grow, share) for share in shares]]
    assert {type(error) for error in errors} == {Overloaded, type(None)}


def test_the_share_that_holds_most_outwaits_the_rest(pool):
    ahead, behind = Share(pool), Share(pool)
    ahead.take(60 * MIB)
    behind.take(30 * MIB)
    ahead.take(20 * MIB, on_wait=behind.close)
    assert pool.reserved_bytes() == 80 * MIB


def test_a_small_share_is_granted_from_a_full_pool(pool):
    Share(pool).take(100 * MIB)
    small = Share(pool)
    small.take(SMALL_SHARE_BYTES)
    with pytest.raises(Overloaded):
        small.take(1)


def test_a_share_waits_for_memory_to_come_back():
    pool = MemoryPool(100 * MIB, wait_seconds=60)
    first = Share(pool)
    first.take(80 * MIB)
    Timer(0.05, first.close).start()
    Share(pool).take(90 * MIB)
    assert pool.reserved_bytes() == 90 * MIB


def test_another_processs_share_counts_until_it_is_killed(pool):
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "bufsize": 0}
    with subprocess.Popen([sys.executable, "-c", HOLDER], pass_fds=[pool.file], **pipes) as holder:
        holder.stdin.write(pickle.dumps(pool))
        assert holder.stdout.readline() == b"held\n"
        with pytest.raises(Overloaded):
            Share(pool).take(70 * MIB)
        holder.kill()
    Share(pool).take(70 * MIB)
    assert pool.reserved_bytes() == 70 * MIB
