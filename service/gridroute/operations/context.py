"""What every operation begins with: its surroundings, its checked fields, its board and its budget."""

from collections.abc import Callable
from dataclasses import dataclass, field
from time import monotonic

import numpy as np

from gridroute.formats.reading import ReadWarning
from gridroute.model.board import Board
from gridroute.model.budget import Budget, SharedMemory
from gridroute.model.errors import GridrouteError
from gridroute.model.limits import Limits
from gridroute.model.result import Result
from gridroute.schemas import problems
from gridroute.schemas.base import RequestSchema, load
from gridroute.schemas.locating import in_cells
from gridroute.schemas.problems import Fields

DEFAULT_TIMEOUT_MS = 10_000


@dataclass(slots=True)
class Context:
    """The surroundings of one request. The last three fields are filled in as it runs."""

    limits: Limits
    find_board: Callable[[str], Board] | None = None  # raises not-found
    threads: int = 1  # for a batch or a matrix
    is_job: bool = False  # a job's limits on time and queries apply
    shared_memory: SharedMemory | None = None
    on_pause: Callable[[], None] | None = None  # see Budget
    slice_seconds: float = np.inf  # after this, a job's batch or matrix leaves its other items for later
    started: float = field(default_factory=monotonic)  # the deadline counts from here
    search_started: float | None = None
    explored: list[tuple[str, int]] = field(default_factory=list)  # (algorithm, states) per search
    warnings: list[ReadWarning] = field(default_factory=list)  # about an inline board

    def budget(self, deadline: float = np.inf) -> Budget:
        sizes = self.limits.max_search_bytes, self.limits.max_reply_bytes
        return Budget(deadline, *sizes, self.shared_memory, self.on_pause, limits=self.limits)


def timeout_ms_of(given: Fields, context: Context) -> int:
    limits = context.limits
    is_job = context.is_job and limits.has("max_job_timeout_ms")
    name = "max_job_timeout_ms" if is_job else "max_timeout_ms"
    limit = getattr(limits, name)
    default = limit if is_job or limits.is_local else min(limit, DEFAULT_TIMEOUT_MS)
    timeout: int = given.get("timeout_ms", default)
    if timeout > limit:
        detail = f"timeout_ms must be at most {limit:,} ({limits.source(name)})."
        raise GridrouteError.at("/timeout_ms", "invalid-request", detail)
    return timeout


def refuse_field(body: object, name: str, detail: str) -> None:
    """For a field of other routes, which is no slip of the pen."""
    if isinstance(body, dict) and body.get(name) is not None:
        raise GridrouteError.at(f"/{name}", "unsupported", detail)


def read_request(schema: type[RequestSchema], body: object, context: Context) -> tuple[Fields, Board, Budget]:
    limits = context.limits
    problems.check_list_lengths(body, limits)
    given = load(schema, body)
    deadline = context.started + timeout_ms_of(given, context) / 1000
    budget = context.budget(deadline)
    with budget.applied():
        board = problems.board_of(given, limits, context.find_board, context.warnings)
        given = in_cells(given, board)
    context.search_started = monotonic()
    return given, board, budget


def noted(result: Result, context: Context) -> Result:
    context.explored.append((result.algorithm, result.explored_states))
    return result
