"""What a Board's methods give. Each has the fields of the service's reply as attributes."""

import sys
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Self

import numpy as np
import orjson
from numpy.typing import NDArray

from gridroute import render
from gridroute.model import cost_field, result
from gridroute.model.budget import Budget
from gridroute.model.errors import GridrouteError
from gridroute.model.fleet import FleetQuestion, Order, Plan
from gridroute.model.legality import Violation
from gridroute.model.questions import FieldQuestion, Problem
from gridroute.model.snapping import snapped_field
from gridroute.operations import Reply, encode
from gridroute.operations.costs import matrix_reply
from gridroute.operations.field_replies import direction_rows, field_file, field_reply, reached_json
from gridroute.operations.fleets import plan_reply
from gridroute.render.captions import counted
from gridroute.search.queries.costs import CostTable

_NO_LIMITS = Budget(np.inf, sys.maxsize, sys.maxsize)  # for writing out an answer that is already there


class Pictured:
    """Shows itself in a notebook, through IPython's display protocol."""

    __slots__ = ()

    def _picture(self, format: str) -> bytes | None:
        raise NotImplementedError

    def _repr_png_(self) -> bytes | None:
        return self._picture("png")

    def _repr_svg_(self) -> str | None:
        picture = self._picture("svg")
        return None if picture is None else picture.decode()


class Result(result.Result, Pictured):
    """The fields of a `/v1/solve` reply. Those that the reply would leave out are None.

    `path_array` is `path` as an n x 2 NumPy array, which is quicker than a list for long routes.
    """

    __slots__ = ("_problem",)  # outside __dict__, so that neither `vars` nor a pickle holds the board
    _problem: Problem | None
    elapsed_ms: float | None = None  # in a comparison

    @classmethod
    def _of(cls, found: result.Result, problem: Problem | None) -> Self:
        made = cls.__new__(cls)
        made.__dict__, made._problem = found.__dict__, problem
        return made

    def __getstate__(self) -> dict[str, Any]:
        return self.__dict__

    def __repr__(self) -> str:
        if self.cost is None:
            return f"<Result {self.status}: {self.reason}>"
        return f"<Result {self.status}: cost {self.cost:.16g}, {counted(self.moves, 'move')}>"

    def _picture(self, format: str) -> bytes | None:
        problem = getattr(self, "_problem", None)
        if problem is None or problem.path_format == "none":
            return None
        return render.draw(problem, self, format)


@dataclass(frozen=True, repr=False)
class Comparison:
    """`results` holds a Result for each algorithm, or the GridrouteError with which it gave up."""

    best_cost: int | float | None
    results: list[Result | GridrouteError]
    algorithms: list[str]  # in the order of `results`

    def __repr__(self) -> str:
        return f"<Comparison of {counted(len(self.results), 'algorithm')}: best cost {self.best_cost}>"


@dataclass(frozen=True, repr=False)
class Verdict:
    """Whether a path keeps the rules, what it costs, and whether any is cheaper.

    A `violation` has the `index` of the first point at fault, and a `detail` for people.
    """

    valid: bool
    cost: int | float | None
    best_cost: int | float | None
    is_cheapest: bool
    violation: Violation | None
    snapped: list[dict[str, Any]] | None = None

    def __repr__(self) -> str:
        if self.violation is not None:
            return f"<Verdict invalid: {self.violation.detail}>"
        return f"<Verdict valid: cost {self.cost}, best cost {self.best_cost}>"


class _Reply:
    def _reply(self) -> Reply:
        raise NotImplementedError

    def to_dict(self) -> dict[str, Any]:
        """The reply's body, in plain lists and numbers."""
        body: dict[str, Any] = orjson.loads(encode(self._reply()))
        return body


class CostMatrix(_Reply):
    """`costs` has a row for each source and a column for each target, and is inf where there is no route."""

    def __init__(self, found: CostTable) -> None:
        self._found = found
        self.costs: NDArray[np.float64] = np.where(np.isnan(found.costs), np.inf, found.costs)
        self.blocked_sources: list[int] = list(found.blocked_sources)
        self.blocked_targets: list[int] = list(found.blocked_targets)
        self.explored_states: int = found.explored_states
        self.snapped: list[dict[str, Any]] | None = snapped_field(found.snapped).get("snapped")

    def _reply(self) -> Reply:
        return matrix_reply(self._found, _NO_LIMITS)

    def __repr__(self) -> str:
        sources, targets = self.costs.shape
        return f"<CostMatrix {counted(sources, 'source')} x {counted(targets, 'target')}>"


class CostField(_Reply, Pictured):
    """The cost of every cell. Each form is built when it is first read, whatever `format` was asked for."""

    def __init__(self, question: FieldQuestion, found: cost_field.CostField) -> None:
        self._question, self._found = question, found
        self.explored_states: int = found.explored_states
        self.snapped: list[dict[str, Any]] | None = snapped_field(found.snapped).get("snapped")

    @cached_property
    def costs(self) -> NDArray[np.float64]:
        """In the board's shape, and inf where a cell is out of reach."""
        return self._found.costs()

    @cached_property
    def reached(self) -> list[dict[str, Any]]:
        """Each "cell" within reach and its "cost", cheapest first; if included, "next" and "nearest"."""
        entries: list[dict[str, Any]] = orjson.loads(encode(reached_json(self._found, _NO_LIMITS)))
        return entries

    @cached_property
    def nearest(self) -> NDArray[np.int32] | None:
        """If included: each cell's position in `starts` or `goals`, and -1 where it is out of reach."""
        return None if self._found.cell_nearest is None else self._found.nearest()

    @cached_property
    def directions(self) -> list[str] | None:
        """If included: a string a row. 0 to 7 are N, NE and on round to NW, L a link, and . none."""
        return None if self._found.parents is None else direction_rows(self._found)

    @property
    def reachable(self) -> int:
        """How many cells have a cost."""
        return self._found.reachable

    def to_geotiff(self) -> bytes:
        """A file that lies over the board, with no-data out of reach, and `nearest` as a second band."""
        return field_file(self._found, self._question.board, "geotiff", _NO_LIMITS)

    def __repr__(self) -> str:
        board = self._question.board
        return f"<CostField {board.rows} x {board.cols}: {self.reachable:,} reachable>"

    def _reply(self) -> Reply:
        return field_reply(self._found, self._question.format, _NO_LIMITS)

    def _picture(self, format: str) -> bytes:
        return render.draw_field(self._question, self._found, format)


class FleetPlan(_Reply, Pictured):
    """The fields of a `/v1/fleet` reply. The plan is known to be the cheapest only if it is `optimal`."""

    def __init__(self, question: FleetQuestion, found: Plan) -> None:
        self._question, self._found = question, found
        self.status: str = found.status
        self.cost: int | float | None = found.cost
        self.makespan: int | None = found.makespan
        self.lower_bound: int | float | None = found.lower_bound
        self.optimal: bool = found.optimal
        self.blocked_agents: list[int] | None = found.blocked_agents
        self.order: Order | None = found.order
        self.algorithm: str = found.algorithm
        self.explored_states: int = found.explored_states

    @cached_property
    def paths(self) -> list[list[list[int]]]:
        """For each agent, a point per tick, up to its last arrival."""
        return [path.tolist() for path in self._found.paths]

    def __repr__(self) -> str:
        agents = counted(len(self._question.agents), "agent")
        if self.cost is None or self.lower_bound is None:
            return f"<FleetPlan {self.status}: {agents}>"
        return (
            f"<FleetPlan {self.status}: {agents}, cost {self.cost:.16g}, lower bound {self.lower_bound:.16g}>"
        )

    def _reply(self) -> Reply:
        return plan_reply(self._found)

    def _picture(self, format: str) -> bytes:
        return render.draw_plan(self._question, self._found, format)
