"""Many queries on one board, of which a bad one fails alone."""

import math
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack, suppress
from itertools import chain, takewhile
from time import monotonic
from typing import Generic, TypeVar

import orjson

from gridroute import search
from gridroute.model import traffic
from gridroute.model.board import Board
from gridroute.model.budget import Budget, checkpoint, reserve, stage
from gridroute.model.errors import GridrouteError
from gridroute.model.questions import Problem
from gridroute.model.result import Result, reply_of
from gridroute.operations.context import Context, noted, read_request
from gridroute.operations.encoding import Reply, encode
from gridroute.runtime.threads import spread
from gridroute.schemas import problems, requests
from gridroute.schemas.fields import BYTES_PER_ITEM
from gridroute.schemas.problems import Fields
from gridroute.search.core.landmarks import without_learning
from gridroute.search.queries import batch as batches

Kept = TypeVar("Kept")
Answer = tuple[Problem, Result] | GridrouteError

# Of the time left, for reading the queries of a group before its search.
READ_AHEAD_FRACTION = 1 / 2


def read_batch(body: object, context: Context) -> tuple[Fields, Board, Budget]:
    if isinstance(body, dict) and isinstance(body.get("queries"), list):
        limit = "max_job_queries" if context.is_job else "max_queries"
        context.limits.check(limit, len(body["queries"]), "queries", "/queries")
    given, board, budget = read_request(requests.BatchRequestSchema, body, context)
    problems.check_shared_fields(given, board)
    return given, board, budget


def _alike_queries(queries: Sequence[object]) -> list[list[int]]:
    """The positions of queries that are written alike but for their start, or but for their goal.

    It goes by their text, since to read a query can take as long as to answer it: `snap` prepares the board.
    """
    groups: list[list[int]] = []
    left = {position: query for position, query in enumerate(queries) if isinstance(query, Mapping)}
    for differing in (("start",), ("goal", "goals")):
        alike = defaultdict(list)
        for position, query in left.items():
            checkpoint()
            rest = {name: value for name, value in query.items() if name not in differing}
            with suppress(orjson.JSONEncodeError):
                alike[hash(orjson.dumps(rest, str, orjson.OPT_SORT_KEYS))].append(position)
        groups += [group for group in alike.values() if len(group) >= batches.LEAST_GROUP]
        for position in chain.from_iterable(groups):
            left.pop(position, None)
    return groups


def queries_to_keep_together(body: Fields, context: Context) -> int:
    """How many a job's chunk should have at least: as many as a direct batch, if most can share searches."""
    queries, sharing = body["queries"][: context.limits.max_queries], 0
    if groups := _alike_queries(queries):
        top, board, _ = read_batch({**body, "queries": []}, context)
        top = {name: value for name, value in top.items() if name != "snap"}
        for group in groups:
            checkpoint()
            with suppress(GridrouteError), stage():
                query = {name: value for name, value in queries[group[0]].items() if name != "snap"}
                if batches.can_share(problems.query_problem(top, query, board, context.limits)):
                    sharing += len(group)
    return len(queries) if 2 * sharing > len(queries) else 1


class _Batch(Generic[Kept]):
    """A batch while it is answered. `kept` has what `keep` made of the answers so far, by position."""

    def __init__(
        self, body: object, context: Context, keep: Callable[[Answer, Budget], Kept], first_query: int
    ) -> None:
        top, board, self._budget = read_batch(body, context)
        with self._budget.applied():
            self._top, self._board = problems.with_edits_made(top, board)
        self._context, self._keep, self._first_query = context, keep, first_query
        self._counted_bytes = self._board.nbytes
        self.queries = top["queries"]
        # Given back once all are answered, since whatever is still held is taken for the reply's size.
        self.working_memory = ExitStack()
        self.kept: dict[int, Kept] = {}
        # Past the deadline the rest share one refusal, since to make each its own would make the reply late.
        self._too_late: list[Kept] = []
        # The queries share a reservation table, which outlives each one's stage.
        if top.get("avoid") or top.get("closures"):
            self.working_memory.enter_context(
                self._budget.holding(traffic.BYTES_PER_CELL * len(board.grid.kinds))
            )

    def groups(self) -> list[list[int]]:
        with suppress(GridrouteError), self._budget.applied():  # past the deadline, each fails by itself
            return _alike_queries(self.queries)
        return []

    def _read(self, position: int) -> Problem:
        checkpoint()
        # Grids that earlier queries left on the board have outlived their stages, and no cache counts them.
        if (grown := self._board.nbytes - self._counted_bytes) > 0:
            self.working_memory.enter_context(self._budget.holding(grown))
            self._counted_bytes += grown
        return problems.query_problem(self._top, self.queries[position], self._board, self._context.limits)

    def _answer(self, position: int, inner: Budget) -> Answer:
        problem = None
        try:
            problem = self._read(position)
            return problem, noted(search.solve(problem, inner), self._context)
        except GridrouteError as error:
            return error.under(f"/queries/{self._first_query + position}")
        finally:
            others = problem and (problem.avoid or problem.closures)
            if others and others not in (self._top.get("avoid"), self._top.get("closures")):
                others.kept = None  # it is as large as the board, and `keep` may hold the problem

    def answer_alone(self, position: int) -> int:
        """Gives the states that a shared search would have spared it."""
        if self._too_late:
            self.kept.setdefault(position, self._too_late[0])
        if position in self.kept:
            return 0
        with self._budget.stage() as inner:
            answer = self._answer(position, inner)
            self.kept[position] = self._keep(answer, self._budget)
        if not isinstance(answer, GridrouteError):
            return answer[1].explored_states if batches.can_share(answer[0]) else 0
        if answer.code == "time-limit":
            self._too_late = [self.kept[position]]
        return 0

    def answer_together(self, group: list[int]) -> bool:
        """Whether a shared search was tried. It may leave any of the group to be answered alone."""
        alone, rest = group[: batches.TRIED_ALONE], group[batches.TRIED_ALONE :]
        with without_learning():  # a shared search may pick other routes among equals
            states_each = sum(map(self.answer_alone, alone)) / len(alone)
        if states_each < batches.LEAST_STATES_EACH:
            return False
        with self._budget.stage() as inner, suppress(GridrouteError):
            known = self._read_ahead(rest)
            for positions in batches.groups(known):
                together = [known[position] for position in positions]
                for place, result in batches.solve_together(together, states_each, inner):
                    answer = together[place], noted(result, self._context)
                    self.kept[positions[place]] = self._keep(answer, self._budget)
        return True

    def _read_ahead(self, positions: list[int]) -> dict[int, Problem]:
        """As many as leave most of the time for answering."""
        known: dict[int, Problem] = {}
        stop_at = monotonic() + (self._budget.deadline - monotonic()) * READ_AHEAD_FRACTION
        for position in takewhile(lambda _: monotonic() < stop_at, positions):
            try:
                with stage():
                    problem = self._read(position)
            except GridrouteError:
                continue  # it fails again when it is answered alone
            reserve(BYTES_PER_ITEM * (1 + len(problem.edits) + len(problem.links)))
            known[position] = problem
        return known

    def answer_all(self, threads: int) -> int:
        groups = self.groups()
        spread(lambda number: self.answer_together(groups[number]), len(groups), threads)
        return len(spread(self.answer_alone, len(self.queries), threads))

    def answer_for(self, seconds: float) -> int:
        """Answer in order, and give how many are answered before the first that is not.

        To stop inside a group wastes its shared search. So there it goes on for as long again as those took.
        """
        group_from = {group[0]: group for group in self.groups()}
        stop_at, shared_seconds, last_shared = monotonic() + seconds, 0.0, -1
        for position in range(len(self.queries)):
            began, overtime = monotonic(), 2 * shared_seconds if position <= last_shared else 0
            if position and position not in self.kept and began >= stop_at + overtime:
                return position
            if (group := group_from.get(position)) and self.answer_together(group):
                shared_seconds += monotonic() - began
                last_shared = max(last_shared, group[-1])
            self.answer_alone(position)
        return len(self.queries)


def solve_batch(
    body: object, context: Context, keep: Callable[[Answer, Budget], Kept], first_query: int = 0
) -> list[Kept]:
    """What `keep` makes of each query's answer, in order. It is called on any thread, as answers come.

    `first_query` is where these queries sit in a larger batch, for the pointers in errors.
    """
    work, seconds = _Batch(body, context, keep, first_query), context.slice_seconds
    with work.working_memory:
        answered = work.answer_all(context.threads) if seconds == math.inf else work.answer_for(seconds)
    return [work.kept[position] for position in range(answered)]


def batch(body: object, context: Context, first_query: int = 0) -> Reply:
    written = 0

    def as_text(answer: Answer, budget: Budget) -> orjson.Fragment:
        nonlocal written
        reply = {"error": answer.to_problem()} if isinstance(answer, GridrouteError) else reply_of(answer[1])
        text = encode(reply)
        written += len(text)
        budget.check_reply(written, so_far=True)
        budget.reserve(len(text))
        return orjson.Fragment(text)

    return {"results": solve_batch(body, context, as_text, first_query)}
