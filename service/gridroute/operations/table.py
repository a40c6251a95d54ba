"""Every operation, by the name of its route."""

from collections.abc import Callable
from typing import NamedTuple

from gridroute import fleet, search
from gridroute.model.board import Board
from gridroute.model.budget import Budget
from gridroute.model.questions import FieldQuestion, Problem
from gridroute.operations import batches, costs, fleets, routes
from gridroute.operations.context import Context
from gridroute.operations.encoding import Reply
from gridroute.schemas import requests
from gridroute.schemas.base import RequestSchema
from gridroute.schemas.fleets import FleetRequestSchema
from gridroute.schemas.problems import Fields
from gridroute.search import warming


class Operation(NamedTuple):
    schema: type[RequestSchema]
    run: Callable[[object, Context], Reply | bytes]
    # Refuses what `run` would refuse before searching, and gives the board. Only a kind of job has one.
    check: Callable[[object, Context], Board] | None = None
    # The list in the request by which a job is cut, and the list in the reply that answers it item by item.
    lists: tuple[str, str] | None = None
    # How many items of that list belong in one chunk, because they share searches.
    keep_together: Callable[[Fields, Context], int] = lambda body, context: 1


def _checked(question: Problem | FieldQuestion, budget: Budget) -> Board:
    with budget.applied():
        search.check(question)
    return question.board


OPERATIONS = {
    "solve": Operation(
        requests.SolveRequestSchema,
        routes.solve,
        lambda body, context: _checked(*routes.read_problem(body, context)),
    ),
    "compare": Operation(requests.CompareRequestSchema, routes.compare),
    "verify": Operation(requests.VerifyRequestSchema, routes.verify),
    "batch": Operation(
        requests.BatchRequestSchema,
        batches.batch,
        lambda body, context: batches.read_batch(body, context)[1],
        ("queries", "results"),
        batches.queries_to_keep_together,
    ),
    "matrix": Operation(
        requests.MatrixRequestSchema,
        costs.matrix,
        lambda body, context: costs.read_matrix(body, context)[0].board,
        ("sources", "costs"),
        costs.sources_to_keep_together,
    ),
    "field": Operation(
        requests.FieldRequestSchema,
        costs.cost_field,
        lambda body, context: _checked(*costs.read_field(body, context)),
    ),
    "fleet": Operation(FleetRequestSchema, fleets.fleet, fleets.check_fleet),
}


def warm_up(share: slice = slice(None)) -> None:
    """Compile every operation's kernels, or load them from the cache, beginning with this share of them."""
    steps = warming.steps(fleet.warm_up)
    for step in dict.fromkeys([*steps[share], *steps]):
        step()


def validate(kind: str, body: object, context: Context) -> Board:
    """Refuse whatever a job of this kind would be refused for before searching. Gives the board."""
    check = OPERATIONS[kind].check
    assert check is not None
    return check(body, context)
