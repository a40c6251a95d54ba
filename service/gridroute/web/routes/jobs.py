"""Jobs: requests that may take longer than a caller can wait."""

from collections.abc import Iterator
from contextlib import closing
from itertools import chain
from typing import Any

from flask import Response, request, url_for

from gridroute.jobs.chunks import ITEMS_FIELD
from gridroute.jobs.results import ResultReader
from gridroute.model.errors import GridrouteError
from gridroute.model.questions import FIELD_FILES
from gridroute.operations import encode
from gridroute.runtime.memory import MemoryPool, Share
from gridroute.schemas import jobs as schemas
from gridroute.schemas.base import load
from gridroute.schemas.boards import DEFAULT_PAGE
from gridroute.schemas.jobs import JobSchema, status_of
from gridroute.store.encoding import BLOCK_BYTES
from gridroute.store.jobs import BEFORE_ALL, Job, Position
from gridroute.web.blueprint import BINARY, SEARCH_ERRORS, Blueprint, described, path_parameter
from gridroute.web.connection import check_caller
from gridroute.web.exchange import current_exchange
from gridroute.web.replies import empty_reply, json_reply
from gridroute.web.service import current_service
from gridroute.web.work import work_slot

blueprint = Blueprint("jobs", "Work that outlasts a request.")

_EXAMPLE = {"kind": "batch", "request": {"board": ["S..", ".#.", "..G"], "queries": [{}, {"goal": [0, 2]}]}}
_JOB_ID = path_parameter("job_id", "As given when the job was accepted.")
_LOCATION = described({"Location": "Where to ask for it."})
_RETRY_AFTER = described(
    {"Retry-After": "If no place was free to `wait` in: the seconds before asking again."}
)


def _in_blocks(pieces: Iterator[bytes]) -> Iterator[bytes]:
    """Joins small pieces, since each one sent costs a system call. Only the last block is short."""
    block = bytearray()
    for piece in pieces:
        block += piece
        if len(block) >= BLOCK_BYTES:
            yield bytes(block)
            block.clear()
    yield bytes(block)


def _with_result(
    status: dict[str, Any], reader: ResultReader, offset: int, limit: int | None, memory: MemoryPool
) -> Iterator[bytes]:
    with closing(Share(memory)) as share:
        share.take(reader.extra_bytes)
        yield encode(status).removesuffix(b"}") + b',"result":'
        yield from reader.pieces(offset, limit)
        yield b"}"


def _job_reply(job: Job, offset: int = 0, limit: int | None = None) -> Response:
    status, service = status_of(job), current_service()
    if job.state != "done":
        return json_reply(status)
    if limit is not None:
        following = url_for(".read_job", job_id=job.job_id, offset=offset + limit, limit=limit)
        status["next"] = following if offset + limit < job.total else None
    reader = service.backend.result_of(job)
    if job.file_format:
        href = url_for(".read_job_file", job_id=job.job_id)
        return json_reply(
            status | {"result": {"format": job.file_format, "bytes": reader.file_bytes(), "href": href}}
        )
    return _streamed(
        _with_result(status, reader, offset, limit, service.admission.memory), "application/json"
    )


def _streamed(pieces: Iterator[bytes], media_type: str) -> Response:
    blocks = _in_blocks(pieces)
    # The first block is read now, while a failure can still be answered with an error.
    first = next(blocks)
    return Response(first if len(first) < BLOCK_BYTES else chain([first], blocks), content_type=media_type)


def _position(after: str | None) -> Position:
    """A link to the next page holds the time too, so that it still works once that job is forgotten."""
    if after is None:
        return BEFORE_ALL
    microseconds, _, job_id = after.rpartition("-")
    if microseconds:
        return Position(int(microseconds), job_id)
    job = current_service().backend.jobs.get(job_id, current_exchange().owner)
    return Position.at(job.created_at or job.changed_at, job_id)


@blueprint.post("/v1/jobs")
@blueprint.doc(parameters=[schemas.KEY_PARAMETER])
@blueprint.body(schemas.JobRequestSchema, _EXAMPLE)
@blueprint.response(202, JobSchema, description="The job is stored.", headers=_LOCATION)
@blueprint.refusals(*SEARCH_ERRORS, "storage-full")
def create_job() -> Response:
    """Start a job

    Whatever the direct route would refuse before searching is refused here, and no job is made.
    """
    with work_slot() as work:
        key = schemas.read_key(request.headers.get(schemas.KEY_HEADER))
        given = load(schemas.JobRequestSchema, work.json(is_job=True))
        owner = current_exchange().owner
        job = current_service().backend.submit(given["kind"], given["request"], work.context, key, owner)
    return json_reply(status_of(job), 202, {"Location": url_for(".read_job", job_id=job.job_id)})


@blueprint.get("/v1/jobs")
@blueprint.options(schemas.ListOptionsSchema)
@blueprint.response(200, schemas.JobPageSchema, description="One page.")
@blueprint.refusals("not-found", "storage-unavailable")
def list_jobs(options: dict[str, Any]) -> Response:
    """List the jobs

    The newest come first, without their results. Follow `next` until it is null.
    """
    limit, state = options.get("limit", DEFAULT_PAGE), options.get("state")
    jobs, owner = current_service().backend.jobs, current_exchange().owner
    found = jobs.page(state, _position(options.get("after")), limit + 1, owner)
    page: dict[str, Any] = {"jobs": [], "next": None}
    for position, job in found[:limit]:
        if isinstance(job, Job):
            page["jobs"].append(status_of(job))
        else:
            page.setdefault("unreadable", []).append({"id": position.job_id, "error": job.to_problem()})
    if len(found) > limit:
        after = "{}-{}".format(*found[limit - 1].position)
        page["next"] = url_for(".list_jobs", state=state, limit=limit, after=after)
    return json_reply(page)


@blueprint.get("/v1/jobs/<job_id>", parameters=_JOB_ID)
@blueprint.options(schemas.ReadOptionsSchema)
@blueprint.response(200, JobSchema, description="The job, whatever its state.", headers=_RETRY_AFTER)
@blueprint.refusals("not-found", "memory-limit", "storage-unavailable")
def read_job(options: dict[str, Any], job_id: str) -> Response:
    """Read a job's progress or result

    A job is kept for GRIDROUTE_JOB_KEEP_SECONDS after it ends: a day, unless that is set.
    """
    service, environ, owner = current_service(), request.environ, current_exchange().owner
    job = service.backend.jobs.get(job_id, owner)
    if job.kind not in ITEMS_FIELD and (name := next((n for n in ("offset", "limit") if n in options), None)):
        detail = f"Only the result of a batch or a matrix can be read in slices, and this is a {job.kind}."
        raise GridrouteError.at(f"/{name}", "invalid-request", detail)
    if job.is_open and options.get("wait"):
        with service.waiters.place(environ, options["wait"]) as seconds:
            if not seconds:
                return json_reply(status_of(job), 200, {"Retry-After": "1"})
            job = service.backend.wait_for(job_id, seconds, lambda: check_caller(environ), owner)
    return _job_reply(job, options.get("offset", 0), options.get("limit"))


@blueprint.get("/v1/jobs/<job_id>/file", parameters=_JOB_ID)
@blueprint.response(200, BINARY, content_type=FIELD_FILES["npy"], description="The file.")
@blueprint.alt_response(200, schema=BINARY, content_type=FIELD_FILES["geotiff"], description="The file.")
@blueprint.refusals("not-found", "storage-unavailable")
def read_job_file(job_id: str) -> Response:
    """Get the file that a job has made

    A field job has one once it is done, if its `format` is `npy` or `geotiff`.
    """
    backend = current_service().backend
    job = backend.jobs.get(job_id, current_exchange().owner)
    if job.file_format is None or job.state != "done":
        why = f"its state is {job.state}" if job.file_format else "its result is JSON"
        raise GridrouteError("not-found", f"Job {job_id} has no file, since {why}. Read the job itself.")
    reader = backend.result_of(job)
    reply = _streamed(reader.pieces(), FIELD_FILES[job.file_format])
    reply.content_length = reader.file_bytes()
    return reply


@blueprint.delete("/v1/jobs/<job_id>", parameters=_JOB_ID)
@blueprint.options(schemas.CancelOptionsSchema)
@blueprint.response(200, JobSchema, description="The job as it now stands.")
@blueprint.alt_response(204, description="The job is forgotten.", success=True)
@blueprint.refusals("not-found", "memory-limit", "storage-unavailable", "storage-full")
def cancel_job(options: dict[str, Any], job_id: str) -> Response:
    """Cancel or forget a job

    Its searches stop, and its results so far are dropped. A job that has already ended stays as it is,
    unless it is forgotten.
    """
    jobs, owner = current_service().backend.jobs, current_exchange().owner
    if options.get("forget"):
        jobs.forget(job_id, owner)
        return empty_reply()
    return _job_reply(jobs.cancel(job_id, owner))
