"""Reading a result in pages and in pieces, as this format stores it and as format 1 did."""

import random
import tracemalloc

import orjson
import pytest

from gridroute import operations
from gridroute.jobs import results
from gridroute.jobs.results import PackedSlice
from gridroute.model.limits import MIB, Limits
from gridroute.operations import Context
from gridroute.store import encoding
from tests.support.work import add_job, random_rows, refused, result_text, work_on

ROWS = random_rows(1, side=16)
POINTS = [[row, col] for row in range(16) for col in range(16)]
# The last queries fail with errors that quote what separates two results.
QUERIES = [{"start": point} for point in POINTS] + [{',{"status":\n': 1}, {"preset": '],[},{"error":'}]
LISTS = {
    "batch": ("results", {"queries": QUERIES, "include": ["actions"]}, operations.batch),
    "matrix": ("costs", {"sources": POINTS, "targets": POINTS[::9], "snap": 1}, operations.matrix),
}


def finish_in_format_1(backend, job_id, reply_for):
    """Each chunk's whole reply is one part."""
    while claim := backend.jobs.claim(job_id, worker=1):
        items = claim.job.items_of(claim.chunk)
        parts = {f"result:{claim.chunk}": encoding.pack(operations.encode(reply_for(items)))}
        backend.jobs.save(claim, PackedSlice(len(items), parts), ran=0)
    return backend.jobs.get(job_id)


@pytest.mark.parametrize("stored_as", ["slices", "format 1"])
@pytest.mark.parametrize("kind", LISTS)
def test_any_page_is_that_part_of_the_direct_reply(backend, settings, monkeypatch, kind, stored_as):
    # So small that blocks end inside results and inside what separates them.
    for module in (results, encoding):
        monkeypatch.setattr(module, "BLOCK_BYTES", 701 if stored_as == "slices" else 23)
    name, fields, direct = LISTS[kind]
    request = {"board": ROWS, "resolution": 1, **fields}
    if stored_as == "format 1":  # which is older than snapping
        request.pop("snap", None)
    job_id = add_job(backend, kind, request)

    def reply_for(items):
        if kind == "batch":
            return direct(
                request | {"queries": QUERIES[items.start : items.stop]}, Context(Limits()), items.start
            )
        return direct(request | {"sources": POINTS[items.start : items.stop]}, Context(Limits()))

    is_old = stored_as == "format 1"
    job = finish_in_format_1(backend, job_id, reply_for) if is_old else work_on(backend, settings, job_id)
    whole = orjson.loads(operations.encode(direct(request, Context(Limits()))))
    if kind == "matrix":  # the direct route may search by columns, with other effort
        whole["explored_states"] = orjson.loads(result_text(backend, job))["explored_states"]
    rng = random.Random(1)
    pages = [(rng.randrange(job.total), rng.randrange(1, 12)) for _ in range(20)]
    for offset, limit in [
        (0, None),
        (250, None),
        (0, 1),
        (job.total - 1, 9),
        (job.total, 1),
        (10**9, 1),
        *pages,
    ]:
        page = orjson.loads(result_text(backend, job, offset, limit))
        assert page == whole | {name: whole[name][offset:][:limit]}


@pytest.mark.parametrize("stored_as", ["slices", "format 1"])
@pytest.mark.parametrize("kind", ["field", "batch"])
def test_a_large_result_is_never_unpacked_whole(backend, kind, stored_as):
    entry = {"status": "solved", "costs": orjson.Fragment(b"[" + b"1234567," * (3 * MIB) + b"0]")}
    reply, fields = ({"results": [entry]}, {"queries": [{}]}) if kind == "batch" else (entry, {})
    job_id = add_job(backend, kind, {"board": "..", **fields})
    if stored_as == "format 1":
        finish_in_format_1(backend, job_id, lambda _: reply)
    else:
        backend.jobs.save(backend.jobs.claim(job_id, worker=1), results.pack_slice(kind, 0, reply), ran=0)
    size = len(operations.encode(reply))
    tracemalloc.start()
    try:
        assert sum(map(len, backend.result_of(backend.jobs.get(job_id)).pieces())) == size > 24 * MIB
        assert tracemalloc.get_traced_memory()[1] < 2 * MIB
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize("block_bytes", range(13, 40, 3))
@pytest.mark.parametrize("kind", ["solve", "batch"])
def test_fields_that_format_1_lacked_are_filled_in(backend, monkeypatch, kind, block_bytes):
    monkeypatch.setattr(encoding, "BLOCK_BYTES", block_bytes)
    old = {"status": "solved", "broken_walls": [], "algorithm": "astar", "breakdown": {"waits": 0.25}}
    new = old | {"links_used": 0, "jumps_used": 0, "end_heading": None}
    new["breakdown"] = {"waits": 0.25, "links": 0, "jumps": 0}
    fields = {"queries": [{}]} if kind == "batch" else {}
    job_id = add_job(backend, kind, {"board": "..", **fields})
    job = finish_in_format_1(backend, job_id, lambda _: {"results": [old]} if fields else old)
    assert orjson.loads(result_text(backend, job)) == ({"results": [new]} if fields else new)


def test_a_job_that_is_forgotten_while_it_is_read_does_not_end_as_if_whole(backend, settings):
    job = work_on(backend, settings, add_job(backend, "batch", {"board": "..", "queries": [{}] * 3}))
    pieces = backend.result_of(job).pieces()
    next(pieces)
    backend.jobs.forget(job.job_id)
    with refused("not-found"):
        list(pieces)
    with refused("not-found"):
        backend.result_of(job)
