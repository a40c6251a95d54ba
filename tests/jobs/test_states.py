"""A job's life, step by step, in both stores."""

from concurrent.futures import ThreadPoolExecutor

import pytest

from gridroute.jobs import chunks
from gridroute.jobs.results import PackedSlice
from gridroute.jobs.states import Claim
from gridroute.model.errors import GridrouteError
from gridroute.store.jobs import BEFORE_ALL, JOB_FORMAT, RECORD_BYTES, Job
from tests.support.work import random_board, refused

AT_ONCE = -1  # as a lease or a keep time, it is over as soon as it starts
ANSWER = PackedSlice(1, {"slice:0": b"result"})


def new_job(queries=3):
    return chunks.cut("batch", {"queries": [{}] * queries}, random_board(1))


def add(states, queries=3):
    job, parts = new_job(queries)
    states.add(job, parts)
    return job.job_id


def finish_all(states, job_id):
    while claim := states.claim(job_id, worker=1):
        states.save(claim, PackedSlice(1, {f"slice:{claim.first}": b"result"}), ran=0)


@pytest.fixture
def states(backend):
    return backend.jobs


def test_a_job_goes_from_queued_through_running_to_done(backend, states):
    job_id = add(states, queries=101)
    assert (states.get(job_id).state, states.get(job_id).chunk_count) == ("queued", 51)
    states.save(states.claim(job_id, worker=1), ANSWER, ran=0)
    assert (states.get(job_id).state, states.get(job_id).done) == ("running", 1)
    finish_all(states, job_id)
    assert (states.get(job_id).state, states.get(job_id).done) == ("done", 101)
    assert backend.job_counts() == {"queued": 0, "running": 0, "done": 1, "failed": 0, "cancelled": 0}


def test_workers_that_race_never_get_the_same_chunk(states):
    job_id = add(states, queries=20)
    with ThreadPoolExecutor(6) as pool:
        claims = list(pool.map(lambda worker: states.claim(job_id, worker), range(30)))
    assert sorted(claim.chunk for claim in claims if claim) == list(range(20))


def test_running_a_chunk_twice_does_no_harm(make_backend):
    states = make_backend(job_lease_seconds=AT_ONCE).jobs
    job_id = add(states)
    first, second = states.claim(job_id, worker=1), states.claim(job_id, worker=2)
    states.save(first, PackedSlice(1, {"slice:0": b"first"}), ran=0)
    states.save(second, PackedSlice(1, {"slice:0": b"second"}), ran=0)
    states.fail(second, GridrouteError("internal", "too late to matter"))
    job = states.get(job_id)
    assert (job.state, job.done, states.part(job, "slice:0")) == ("running", 1, b"first")
    assert states.claim(job_id, worker=3).chunk == 1


def test_a_claim_that_the_store_lost_in_a_crash_can_still_be_settled(states):
    job = states.get(add(states))
    states.save(Claim(job, 0, worker=1), ANSWER, ran=0)
    states.hand_back(Claim(job, 1, worker=2))
    assert (states.get(job.job_id).done, states.get(job.job_id).tries) == (1, {1: 0})


def test_further_deliveries_of_a_held_chunk_are_not_tries(states):
    job_id = add(states, queries=1)
    claim = states.claim(job_id, worker=1)
    assert [states.claim(job_id, worker=2) for _ in range(9)] == [None] * 9
    assert states.renew(claim, ran=0)
    assert states.get(job_id).tries == {0: 1}


def test_the_chunk_of_a_worker_known_to_be_dead_is_free_before_its_lease_lapses(states):
    job_id = add(states)
    states.claim(job_id, worker=1)
    assert states.claim(job_id, worker=2, is_alive=lambda _: False).chunk == 0


def test_a_chunk_that_kills_its_worker_every_time_fails_the_job(make_backend):
    states = make_backend(job_lease_seconds=AT_ONCE, job_tries=3).jobs
    job_id = add(states)
    assert [states.claim(job_id, worker) is not None for worker in range(4)] == [True, True, True, False]
    job = states.get(job_id)
    assert (job.state, job.error["code"]) == ("failed", "internal")
    assert "Chunk 1 of 3 was tried 3 times (GRIDROUTE_JOB_TRIES)" in job.error["detail"]


def test_a_chunk_may_be_handed_back_any_number_of_times(states):
    job_id = add(states)
    for worker in range(9):
        states.hand_back(states.claim(job_id, worker))
    assert states.get(job_id).state == "queued"


def test_a_live_worker_that_lost_its_lease_stops_and_is_not_counted_as_a_crash(make_backend):
    states = make_backend(job_lease_seconds=AT_ONCE).jobs
    job_id = add(states)
    slow, other = states.claim(job_id, worker=1), states.claim(job_id, worker=2)
    assert not states.renew(slow, ran=0)
    states.hand_back(slow)
    assert states.renew(other, ran=0)
    assert states.get(job_id).tries == {0: 1}


def test_only_leases_that_have_lapsed_are_dropped(states, make_backend):
    job_id = add(states)
    states.claim(job_id, worker=1)
    make_backend(job_lease_seconds=AT_ONCE).jobs.claim(job_id, worker=2)
    assert states.get(job_id).free_chunks() == [2]
    assert states.drop_lapsed_leases(job_id).free_chunks() == [1, 2]


def test_chunks_that_run_side_by_side_spend_the_deadline_once(states):
    job_id = add(states)
    first, second = states.claim(job_id, worker=1), states.claim(job_id, worker=2)
    assert states.get(job_id).spent_seconds == 0
    states.renew(first, ran=1000)
    states.save(second, ANSWER, ran=1000)
    assert 1000 <= states.get(job_id).spent_seconds < 1500


def test_cancelling_stops_the_workers_and_frees_the_room(states):
    job_id = add(states)
    states.save(states.claim(job_id, worker=1), ANSWER, ran=0)
    claim = states.claim(job_id, worker=1)
    assert states.cancel(job_id).state == "cancelled"
    assert not states.renew(claim, ran=0)
    states.save(claim, ANSWER, ran=0)
    assert states.claim(job_id, worker=1) is None
    assert (states.get(job_id).state, states.store.used_bytes()) == ("cancelled", RECORD_BYTES)
    assert states.store.part_sizes(job_id) == {}


def test_cancelling_a_job_that_is_done_keeps_its_result(states):
    job_id = add(states)
    finish_all(states, job_id)
    job = states.cancel(job_id)
    assert (job.state, states.part(job, "slice:2")) == ("done", b"result")
    assert states.store.used_bytes() == RECORD_BYTES + 3 * len(b"result")


def test_only_jobs_that_have_ended_expire(states, make_backend):
    done, waiting = add(states), add(states)
    finish_all(states, done)
    states.forget_expired()
    assert states.get(done).state == "done"
    forgetful = make_backend(job_keep_seconds=AT_ONCE).jobs
    with refused("not-found"):
        forgetful.get(done)
    forgetful.forget_expired()
    assert (states.store.get(done), states.store.part_sizes(done)) == (None, {})
    assert states.store.used_bytes() == forgetful.get(waiting).nbytes


def test_open_jobs_are_bounded_in_number(make_backend):
    states = make_backend(max_open_jobs=2).jobs
    first, _ = add(states), add(states)
    with refused("overloaded", "GRIDROUTE_MAX_OPEN_JOBS"):
        add(states)
    states.cancel(first)
    assert states.get(add(states)).state == "queued"


def test_requests_and_results_are_bounded_in_bytes(make_backend):
    size = new_job()[0].nbytes
    with refused("storage-full", "GRIDROUTE_MAX_JOB_STORE_BYTES"):
        add(make_backend(max_job_store_bytes=size - 1).jobs)
    states = make_backend(max_job_store_bytes=size).jobs
    claim = states.claim(add(states), worker=1)
    with refused("storage-full", "GRIDROUTE_MAX_JOB_STORE_BYTES"):
        states.save(claim, ANSWER, ran=0)


def test_a_job_of_a_newer_format_is_refused():
    with refused("storage-unavailable", f"format version {JOB_FORMAT + 1}"):
        Job.from_record(b'{"version": %d}' % (JOB_FORMAT + 1))


def test_a_chunk_that_is_partly_answered_goes_on_from_there_and_a_stale_answer_is_dropped(make_backend):
    states = make_backend(job_lease_seconds=AT_ONCE).jobs
    job_id = add(states, queries=500)
    first, stale = states.claim(job_id, worker=1), states.claim(job_id, worker=2)
    states.save(first, PackedSlice(4, {"slice:0": b"four"}), ran=0)
    following = states.claim(job_id, worker=3)
    assert (following.chunk, following.first) == (0, 4)
    assert not states.renew(stale, ran=0)
    states.save(stale, PackedSlice(6, {"slice:0": b"six"}), ran=0)
    states.save(following, PackedSlice(2, {"slice:4": b"two"}), ran=0)
    job = states.get(job_id)
    assert (job.done, job.finished, states.part(job, "slice:0")) == (6, [0], b"four")


def test_a_new_job_has_its_first_turn_before_the_others_have_their_next(states):
    first, second = add(states), add(states)
    for job_id in (second, first):
        states.hand_back(states.claim(job_id, worker=1))
    new = add(states)
    assert [job.job_id for job in states.open_jobs()] == [new, second, first]


def test_each_time_is_set_once_and_in_order(states):
    job_id = add(states)
    queued = states.get(job_id)
    assert (queued.started_at, queued.ended_at) == (None, None)
    claim = states.claim(job_id, worker=1)
    states.hand_back(claim)
    finish_all(states, job_id)
    job = states.cancel(job_id)
    assert queued.created_at == job.created_at < claim.job.started_at == job.started_at < job.ended_at


@pytest.mark.parametrize("stage", ["queued", "running", "done"])
def test_forgetting_a_job_frees_all_its_room(states, stage):
    job_id = add(states)
    claim = stage == "running" and states.claim(job_id, worker=1)
    if stage == "done":
        finish_all(states, job_id)
    states.forget(job_id)
    if claim:
        states.save(claim, ANSWER, ran=0)
    assert (states.store.used_bytes(), states.store.part_sizes(job_id)) == (0, {})
    assert states.page(None, BEFORE_ALL, 10) == []
    with refused("not-found", "No job"):
        states.forget(job_id)


def test_of_many_processes_that_add_with_one_key_all_get_one_job(make_backend):
    with ThreadPoolExecutor(8) as pool:
        jobs = list(pool.map(lambda _: make_backend().jobs.add(*new_job(), key="same"), range(16)))
    assert len({job.job_id for job in jobs}) == 1
    assert make_backend().jobs.store.used_bytes() == jobs[0].nbytes


def test_a_key_is_free_again_once_its_job_has_expired(states, make_backend):
    first = states.add(*new_job(), key="key")
    states.cancel(first.job_id)
    assert states.find("key").job_id == first.job_id
    forgetful = make_backend(job_keep_seconds=AT_ONCE).jobs
    assert forgetful.find("key") is None
    assert forgetful.add(*new_job(), key="key").job_id != first.job_id


def test_the_list_keeps_the_order_of_creation_and_leaves_out_what_has_expired(states, make_backend):
    ids = [add(states) for _ in range(6)]
    for job_id in ids[::-2]:
        states.cancel(job_id)

    def listed(states, state, count):
        found, after = [], BEFORE_ALL
        while page := states.page(state, after, count):
            found += [each.job.job_id for each in page]
            after = page[-1].position
        return found

    assert listed(states, None, 1) == listed(states, None, 4) == ids[::-1]
    assert listed(states, "cancelled", 2) == ids[::-2]
    assert listed(make_backend(job_keep_seconds=AT_ONCE).jobs, None, 1) == ids[-2::-2]
