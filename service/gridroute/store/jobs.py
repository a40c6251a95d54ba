"""A job as it is stored: one small record, and named parts that hold its request and results.

Format 2 added the record's times, `request_hash`, `warnings` and `answered`, and stores results in slices.
A record of format 1 is read with the defaults of those fields, and is written as format 2 when it changes.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Protocol

import orjson

from gridroute.store.refusals import UnreadableError, damaged, too_new

JOB_FORMAT = 3  # which adds `file_format`. A job that has none is still written in format 2

OPEN_STATES = ("queued", "running")
ENDED_STATES = ("done", "failed", "cancelled")
STATES = OPEN_STATES + ENDED_STATES
RECORD_BYTES = 512  # what a record counts for, so that the limit on bytes also bounds the number of jobs


@dataclass
class Lease:
    """A worker's hold on a chunk, which it renews for as long as it runs it."""

    owner: int  # the worker, not the job's owner: stored records have it under this name
    until: float


@dataclass
class Job:
    """Times are seconds since 1970 on the store's clock. The last four fields go by chunk index."""

    job_id: str
    kind: str
    board_id: str
    total: int  # items: queries or sources
    chunk_size: int
    input_bytes: int
    result_bytes: int = 0
    state: str = "queued"
    done: int = 0
    error: dict[str, Any] | None = None
    request_hash: str | None = None  # only if it came with an idempotency key
    warnings: list[dict[str, str]] = field(default_factory=list)  # from reading its inline board
    file_format: str | None = None  # if its result is a file, and not JSON
    created_at: float | None = None
    started_at: float | None = None
    changed_at: float = 0.0
    spent_seconds: float = 0.0  # how long any of its chunks has been running, up to `timed_at`
    timed_at: float = 0.0
    finished: list[int] = field(default_factory=list)
    answered: dict[int, int] = field(default_factory=dict)  # items, in chunks that are partly answered
    leases: dict[int, Lease] = field(default_factory=dict)
    tries: dict[int, int] = field(default_factory=dict)

    @property
    def is_open(self) -> bool:
        return self.state in OPEN_STATES

    @property
    def ended_at(self) -> float | None:
        """A job never changes after it ends."""
        return None if self.is_open else self.changed_at

    @property
    def chunk_count(self) -> int:
        return max(1, -(-self.total // self.chunk_size))

    @property
    def nbytes(self) -> int:
        return RECORD_BYTES + self.input_bytes + self.result_bytes

    def items_of(self, chunk: int) -> range:
        """The positions in the whole request of a chunk's items."""
        return range(self.total)[chunk * self.chunk_size : (chunk + 1) * self.chunk_size]

    def unfinished(self) -> list[int]:
        return sorted(set(range(self.chunk_count)).difference(self.finished)) if self.is_open else []

    def free_chunks(self) -> list[int]:
        return [chunk for chunk in self.unfinished() if chunk not in self.leases]

    def to_record(self) -> bytes:
        values = {"version": JOB_FORMAT if self.file_format else 2, **vars(self)}
        if self.file_format is None:
            del values["file_format"]
        return orjson.dumps(values, option=orjson.OPT_NON_STR_KEYS)

    @classmethod
    def from_record(cls, record: bytes) -> "Job":
        """Raises UnreadableError."""
        try:
            values = orjson.loads(record)
            if (version := values.pop("version")) > JOB_FORMAT:
                raise UnreadableError("storage-unavailable", too_new("This job", version, JOB_FORMAT))
            job = cls(**values)
            job.leases = {int(chunk): Lease(**lease) for chunk, lease in values["leases"].items()}
            job.tries = {int(chunk): tries for chunk, tries in job.tries.items()}
            job.answered = {int(chunk): items for chunk, items in job.answered.items()}
            is_sound = job.state in STATES and job.chunk_size > 0 and job.total >= 0 and job.nbytes > 0
        except (ValueError, TypeError, KeyError, AttributeError):
            is_sound = False
        if not is_sound:
            raise damaged("job")
        return job


class Writes(NamedTuple):
    """What happens to a job's parts along with a change to its record."""

    put: Mapping[str, bytes] = {}
    drop: Sequence[str] = ()  # every part whose name starts with one of these. None of them is in `put`


class Position(NamedTuple):
    """A job's place in the list of jobs. Where format 1 kept no time of creation, a later time stands in."""

    microseconds: int
    job_id: str

    @classmethod
    def at(cls, seconds: float, job_id: str) -> "Position":
        return cls(round(seconds * 1e6), job_id)


BEFORE_ALL = Position(2**53, "")  # the list runs from the greatest position down

# Is given a job and the time. It changes the job and says what else to write, or gives None to write nothing.
Decision = Callable[[Job, float], Writes | None]


class JobStore(Protocol):
    """Every method may raise `storage-unavailable`, and those that add parts `storage-full`.

    `get` and `change` raise UnreadableError for a record that is damaged or too new.
    """

    def now(self) -> float:
        """The one clock that all machines go by."""

    def add(
        self, job: Job, parts: Mapping[str, bytes], owner: str, key: str | None, admit: Callable[[], None]
    ) -> str:
        """Gives the job's id, or adds nothing and gives that of the job that already has this key.

        `admit` may raise to refuse a new job. No other job is added between its call and this one.
        """

    def owner_of(self, job_id: str) -> str | None:
        """None if there is no such job. It is kept outside the record, so that a damaged job has one too."""

    def id_for_key(self, key: str) -> str | None: ...

    def change(self, job_id: str, decide: Decision) -> Job | None:
        """Apply a decision atomically, perhaps asking for it more than once. None if there is no such job."""

    def get(self, job_id: str) -> Job | None: ...

    def part(self, job_id: str, name: str) -> bytes | None: ...

    def part_sizes(self, job_id: str) -> dict[str, int]: ...

    def ids(self, states: Sequence[str], changed_before: float = float("inf")) -> list[str]:
        """The least recently changed first."""

    def page(self, owner: str, states: Sequence[str], after: Position, count: int) -> list[Position]:
        """The `count` greatest positions of this owner's jobs that are less than `after`, in that order."""

    def count(self, state: str) -> int: ...

    def used_bytes(self) -> int: ...

    def remove(self, job_id: str, nbytes: int) -> None:
        """For a job that no longer changes, and so still counts for `nbytes`."""
