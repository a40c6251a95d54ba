"""The bodies, options and replies of the /v1/jobs routes."""

import re
from datetime import UTC, datetime
from typing import Any

from marshmallow import Schema, ValidationError, fields, validate

from gridroute.model.errors import GridrouteError
from gridroute.model.questions import FIELD_FILES
from gridroute.schemas.base import RequestSchema
from gridroute.schemas.boards import DEFAULT_PAGE, LARGEST_PAGE, PageSchema
from gridroute.schemas.fields import Choice, Described, Text, Whole
from gridroute.schemas.options import FlagText, OptionsSchema, WholeText
from gridroute.schemas.replies import ProblemSchema, ReadWarningSchema, list_of, nested
from gridroute.store.jobs import STATES, Job

# By kind, the names in the spec of what a job may give
RESULTS = {
    "solve": ("Solution",),
    "batch": ("Batch",),
    "matrix": ("Matrix",),
    "field": ("CostField", "JobFile"),
    "fleet": ("FleetPlan",),
}
KINDS = tuple(RESULTS)
MAX_WAIT_SECONDS = 30
MAX_OFFSET = 10**9
MAX_KEY_LENGTH = 255

KEY_HEADER = "Idempotency-Key"
_QUOTED = re.compile(r'"((?:[^"\\]|\\["\\])*)"')
KEY_PARAMETER = {
    "name": KEY_HEADER,
    "in": "header",
    "description": "The same key and body give the same job, for as long as it is kept. It may be quoted.",
    "schema": {"type": "string", "pattern": f'^([ -~]{{1,{MAX_KEY_LENGTH}}}|"[ -~]+")$'},
}
_WAIT_FAULT = f"Must be a number of seconds from 0 to {MAX_WAIT_SECONDS}."
_AFTER = validate.Regexp("^([0-9]{1,16}-)?[0-9a-f]{32}$", error="Must be a job_id, or as `next` gave it.")


_BY_KIND = {"type": "object"}  # web/spec.py gives each kind a schema of its own


class _InnerRequest(Described):
    def read(self, value: Any) -> dict[str, Any]:
        """Its own route's checks come later."""
        if not isinstance(value, dict):
            raise ValidationError("Must be an object.")
        return value


class JobRequestSchema(RequestSchema):
    kind = Choice("The route that the request is for.", KINDS, "JobKind", required=True)
    request = _InnerRequest(
        "A body for that route. A job's limits on timeout_ms and queries apply.",
        _BY_KIND,
        required=True,
    )


def read_key(header: str | None) -> str | None:
    """The header's draft standard writes a key as a quoted string (RFC 8941). Most clients send it bare."""
    if header is None:
        return None
    in_quotes = _QUOTED.fullmatch(header)
    key = re.sub(r"\\(.)", r"\1", in_quotes[1]) if in_quotes else header
    if not re.fullmatch(f"[ -~]{{1,{MAX_KEY_LENGTH}}}", key):
        detail = f"{KEY_HEADER} must be 1 to {MAX_KEY_LENGTH} printable ASCII characters, such as a UUID."
        raise GridrouteError("invalid-request", detail)
    return key


class ListOptionsSchema(OptionsSchema):
    state = Choice("Only the jobs in this state.", STATES, "JobState")
    limit = WholeText(f"Jobs on a page. Default {DEFAULT_PAGE}.", 1, LARGEST_PAGE)
    after = Text("Start after this job_id, or after the place that `next` gave.", validate=_AFTER)


class ReadOptionsSchema(OptionsSchema):
    wait = fields.Float(
        validate=validate.Range(0, MAX_WAIT_SECONDS, error=_WAIT_FAULT),
        error_messages={"invalid": _WAIT_FAULT, "special": _WAIT_FAULT},
        metadata={"description": "Answer when the job ends, or after this many seconds."},
    )
    offset = WholeText("Leave out this many of a batch's results or a matrix's rows.", 0, MAX_OFFSET)
    limit = WholeText("Give at most this many of them.", 1, MAX_OFFSET)


class CancelOptionsSchema(OptionsSchema):
    forget = FlagText("Also drop the job, with any result, and free its room.")


def _time(description: str) -> fields.DateTime:
    return fields.DateTime(required=True, allow_none=True, metadata={"description": description})


class ProgressSchema(Schema):
    done = Whole("How many are answered and stored.", required=True)
    total = Whole("A batch's queries, a matrix's sources, or else 1.", required=True)


class JobFileSchema(Schema):
    format = Choice("The kind of file.", FIELD_FILES, "FieldFileFormat", required=True)
    bytes = Whole("Its length.", required=True)
    href = Text("The path from which to get it.", required=True)


class JobSchema(Schema):
    job_id = Text("What to ask for the job by.", required=True)
    state = Choice("The last three are final.", STATES, "JobState", required=True)
    kind = Choice("The route that its request is for.", KINDS, "JobKind", required=True)
    created_at = _time("When it was accepted. Null if a release that kept no times accepted it.")
    started_at = _time("When a worker first took it up.")
    ended_at = _time("When it was done, failed or was cancelled.")
    progress = nested("How far the job has come.", ProgressSchema, required=True)
    result = Described(
        "If done: what the route would have replied or, if that is a file, where to get it.",
        _BY_KIND,
    )
    warnings = list_of(
        "Only if something was left out of its inline board, such as a header.", ReadWarningSchema
    )
    error = nested("If failed: why.", ProblemSchema)
    next = Text("If done, and `limit` was given: the path and query of the next slice.", allow_none=True)


class JobPageSchema(PageSchema):
    jobs = list_of("The newest first, without results.", JobSchema, required=True)


def _rfc_3339(seconds: float | None) -> str | None:
    return None if seconds is None else f"{datetime.fromtimestamp(seconds, UTC):%Y-%m-%dT%H:%M:%S.%fZ}"


def status_of(job: Job) -> dict[str, Any]:
    """A job's reply, all but its result."""
    status: dict[str, Any] = {
        "job_id": job.job_id,
        "kind": job.kind,
        "created_at": _rfc_3339(job.created_at),
        "started_at": _rfc_3339(job.started_at),
        "ended_at": _rfc_3339(job.ended_at),
        "state": job.state,
        "progress": {"done": job.done, "total": job.total},
    }
    if job.warnings:
        status["warnings"] = job.warnings
    return status if job.error is None else status | {"error": job.error}
