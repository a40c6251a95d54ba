"""Jobs: requests that may take longer than a caller can wait."""

from itertools import chain

from flask import Response

from gridroute.operations import encode
from gridroute.schemas.base import load
from gridroute.schemas.jobs import JobRequestSchema, JobSchema, status_of
from gridroute.store.jobs import Job
from gridroute.web.call import Call
from gridroute.web.replies import json_reply
from gridroute.web.routing import SEARCH_ERRORS, Reply, json_body, new_blueprint, parameter, route

blueprint = new_blueprint("jobs", "Work that outlasts a request.")

_EXAMPLE = {"kind": "batch", "request": {"board": ["S..", ".#.", "..G"], "queries": [{}, {"goal": [0, 2]}]}}
_JOB_ID = [parameter("job_id", "path", "As given when the job was accepted.", {"type": "string"})]


def _job_reply(call: Call, job: Job) -> Response:
    if job.state != "done":
        return json_reply(status_of(job))
    pieces = call.backend.result_of(job)
    # The first piece is read now, while a failure can still be answered with an error.
    opening = [encode(status_of(job)).removesuffix(b"}"), b',"result":', next(pieces)]
    return Response(chain(opening, pieces, [b"}"]), content_type="application/json")


@route(
    blueprint,
    "POST",
    "/v1/jobs",
    body=json_body(JobRequestSchema, _EXAMPLE),
    replies={202: Reply("The job is stored.", JobSchema, headers={"Location": "Where to ask for it."})},
    errors=[*SEARCH_ERRORS, "storage-full"],
)
def create_job(call: Call) -> Response:
    """Start a job

    Whatever the direct route would refuse before searching is refused here, and no job is made.
    """
    with call.slot():
        given = load(JobRequestSchema, call.json(is_job=True))
        job = call.backend.submit(given["kind"], given["request"], call.context)
    return json_reply(status_of(job), 202, {"Location": f"/v1/jobs/{job.job_id}"})


@route(
    blueprint,
    "GET",
    "/v1/jobs/<job_id>",
    parameters=_JOB_ID,
    replies={200: Reply("The job, whatever its state.", JobSchema)},
    errors=["not-found", "storage-unavailable"],
)
def read_job(call: Call, job_id: str) -> Response:
    """Read a job's progress or result

    A job is kept for GRIDROUTE_JOB_KEEP_SECONDS after it ends: a day, unless that is set.
    """
    return _job_reply(call, call.backend.jobs.get(job_id))


@route(
    blueprint,
    "DELETE",
    "/v1/jobs/<job_id>",
    parameters=_JOB_ID,
    replies={200: Reply("The job as it now stands.", JobSchema)},
    errors=["not-found", "storage-unavailable", "storage-full"],
)
def cancel_job(call: Call, job_id: str) -> Response:
    """Cancel a job

    Its searches stop, and its results so far are dropped. A job that has already ended stays as it is.
    """
    return _job_reply(call, call.backend.jobs.cancel(job_id))
