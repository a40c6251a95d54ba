"""A job's life, step by step, in both stores."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from gridroute.jobs import chunks
from gridroute.jobs.ledger import Claim
from gridroute.model.errors import GridrouteError
from gridroute.store.jobs import RECORD_BYTES, Job
from tests.support.work import random_board, refused

AT_ONCE = -1  # as a lease or a keep time, it is over as soon as it starts


def new_job(queries=3):
    return chunks.cut("batch", {"queries": [{}] * queries}, random_board(1))


def add(ledger, queries=3):
    job, parts = new_job(queries)
    ledger.add(job, parts)
    return job.job_id


def finish_all(ledger, job_id):
    while claim := ledger.claim(job_id, None, owner=1):
        ledger.finish(claim, b"result", ran=0)


@pytest.fixture
def ledger(backend):
    return backend.jobs


def test_a_job_goes_from_queued_through_running_to_done(backend, ledger):
    job_id = add(ledger, queries=101)
    assert (ledger.get(job_id).state, ledger.get(job_id).chunk_count) == ("queued", 51)
    ledger.finish(ledger.claim(job_id, 50, owner=1), b"result", ran=0)
    assert (ledger.get(job_id).state, ledger.get(job_id).done) == ("running", 1)
    finish_all(ledger, job_id)
    assert (ledger.get(job_id).state, ledger.get(job_id).done) == ("done", 101)
    assert backend.job_counts() == {"queued": 0, "running": 0, "done": 1, "failed": 0, "cancelled": 0}


def test_workers_that_race_never_get_the_same_chunk(ledger):
    job_id = add(ledger, queries=20)
    with ThreadPoolExecutor(6) as pool:
        claims = list(pool.map(lambda owner: ledger.claim(job_id, None, owner), range(30)))
    assert sorted(claim.chunk for claim in claims if claim) == list(range(20))


def test_running_a_chunk_twice_does_no_harm(make_backend):
    ledger = make_backend(job_lease_seconds=AT_ONCE).jobs
    job_id = add(ledger)
    first, second = ledger.claim(job_id, 0, owner=1), ledger.claim(job_id, 0, owner=2)
    ledger.finish(first, b"first", ran=0)
    ledger.finish(second, b"second", ran=0)
    ledger.fail(second, GridrouteError("internal", "too late to matter"))
    job = ledger.get(job_id)
    assert (job.state, job.done, ledger.part(job, "result:0")) == ("running", 1, b"first")
    assert ledger.claim(job_id, 0, owner=3) is None


def test_a_claim_that_the_store_lost_in_a_crash_can_still_be_settled(ledger):
    job = ledger.get(add(ledger))
    ledger.finish(Claim(job, 0, owner=1), b"result", ran=0)
    ledger.hand_back(Claim(job, 1, owner=2))
    assert (ledger.get(job.job_id).done, ledger.get(job.job_id).tries) == (1, {1: 0})


def test_further_deliveries_of_a_held_chunk_are_not_tries(ledger):
    job_id = add(ledger)
    claim = ledger.claim(job_id, 0, owner=1)
    assert [ledger.claim(job_id, 0, owner=2) for _ in range(9)] == [None] * 9
    assert ledger.renew(claim, ran=0)
    assert ledger.get(job_id).tries == {0: 1}


def test_the_chunk_of_a_worker_known_to_be_dead_is_free_before_its_lease_lapses(ledger):
    job_id = add(ledger)
    ledger.claim(job_id, 0, owner=1)
    assert ledger.claim(job_id, None, owner=2, is_alive=lambda _: False).chunk == 0


def test_a_chunk_that_kills_its_worker_every_time_fails_the_job(make_backend):
    ledger = make_backend(job_lease_seconds=AT_ONCE, job_tries=3).jobs
    job_id = add(ledger)
    assert [ledger.claim(job_id, 1, owner) is not None for owner in range(4)] == [True, True, True, False]
    job = ledger.get(job_id)
    assert (job.state, job.error["code"]) == ("failed", "internal")
    assert "Chunk 2 of 3 was tried 3 times (GRIDROUTE_JOB_TRIES)" in job.error["detail"]


def test_a_chunk_may_be_handed_back_any_number_of_times(ledger):
    job_id = add(ledger)
    for owner in range(9):
        ledger.hand_back(ledger.claim(job_id, 0, owner))
    assert ledger.get(job_id).state == "queued"


def test_a_live_worker_that_lost_its_lease_stops_and_is_not_counted_as_a_crash(make_backend):
    ledger = make_backend(job_lease_seconds=AT_ONCE).jobs
    job_id = add(ledger)
    slow, other = ledger.claim(job_id, 0, owner=1), ledger.claim(job_id, 0, owner=2)
    assert not ledger.renew(slow, ran=0)
    ledger.hand_back(slow)
    assert ledger.renew(other, ran=0)
    assert ledger.get(job_id).tries == {0: 1}


def test_a_lapsed_lease_is_reclaimed_once(ledger, make_backend):
    job_id = add(ledger)
    ledger.claim(job_id, 0, owner=1)
    make_backend(job_lease_seconds=AT_ONCE).jobs.claim(job_id, 1, owner=2)
    assert ledger.reclaim(job_id) == ([1], [1, 2])
    assert ledger.reclaim(job_id) == ([], [1, 2])


def test_chunks_that_run_side_by_side_spend_the_deadline_once(ledger):
    job_id = add(ledger)
    first, second = ledger.claim(job_id, 0, owner=1), ledger.claim(job_id, 1, owner=2)
    assert ledger.get(job_id).spent_seconds == 0
    ledger.renew(first, ran=1000)
    ledger.finish(second, b"result", ran=1000)
    assert 1000 <= ledger.get(job_id).spent_seconds < 1500


def test_cancelling_stops_the_workers_and_frees_the_room(ledger):
    job_id = add(ledger)
    ledger.finish(ledger.claim(job_id, 0, owner=1), b"result", ran=0)
    claim = ledger.claim(job_id, 1, owner=1)
    assert ledger.cancel(job_id).state == "cancelled"
    assert not ledger.renew(claim, ran=0)
    ledger.finish(claim, b"result", ran=0)
    assert ledger.claim(job_id, None, owner=1) is None
    assert (ledger.get(job_id).state, ledger.store.used_bytes()) == ("cancelled", RECORD_BYTES)
    assert {ledger.store.part(job_id, name) for name in ("board", "chunk:2", "result:0", "result:1")} == {
        None
    }


def test_cancelling_a_job_that_is_done_keeps_its_result(ledger):
    job_id = add(ledger)
    finish_all(ledger, job_id)
    job = ledger.cancel(job_id)
    assert (job.state, ledger.part(job, "result:2")) == ("done", b"result")
    assert ledger.store.used_bytes() == RECORD_BYTES + 3 * len(b"result")


def test_only_jobs_that_have_ended_expire(ledger, make_backend):
    done, waiting = add(ledger), add(ledger)
    finish_all(ledger, done)
    ledger.forget_expired()
    assert ledger.get(done).state == "done"
    forgetful = make_backend(job_keep_seconds=AT_ONCE).jobs
    with refused("not-found"):
        forgetful.get(done)
    forgetful.forget_expired()
    assert (ledger.store.get(done), ledger.store.part(done, "result:0")) == (None, None)
    assert ledger.store.used_bytes() == forgetful.get(waiting).nbytes


def test_open_jobs_are_bounded_in_number(make_backend):
    ledger = make_backend(max_open_jobs=2).jobs
    first, _ = add(ledger), add(ledger)
    with refused("overloaded", "GRIDROUTE_MAX_OPEN_JOBS"):
        add(ledger)
    ledger.cancel(first)
    assert ledger.get(add(ledger)).state == "queued"


def test_requests_and_results_are_bounded_in_bytes(make_backend):
    size = new_job()[0].nbytes
    with refused("storage-full", "GRIDROUTE_MAX_JOB_STORE_BYTES"):
        add(make_backend(max_job_store_bytes=size - 1).jobs)
    ledger = make_backend(max_job_store_bytes=size).jobs
    claim = ledger.claim(add(ledger), 0, owner=1)
    with refused("storage-full", "GRIDROUTE_MAX_JOB_STORE_BYTES"):
        ledger.finish(claim, b"result", ran=0)


def test_a_job_of_a_newer_format_is_refused():
    with refused("storage-unavailable", "format version 2"):
        Job.from_record(b'{"version": 2}')
