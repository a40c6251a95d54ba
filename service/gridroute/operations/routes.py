"""The operations on one route: solve, compare and verify. And edits that are made for good."""

from gridroute import search
from gridroute.model.board import Board
from gridroute.model.budget import Budget
from gridroute.model.errors import GridrouteError
from gridroute.model.questions import Problem
from gridroute.model.result import Result, reply_of
from gridroute.model.snapping import snapped_field
from gridroute.operations.context import Context, noted, read_request
from gridroute.operations.encoding import Reply
from gridroute.schemas import problems, requests
from gridroute.search.queries.compare import Entry


def read_problem(body: object, context: Context) -> tuple[Problem, Budget]:
    given, board, budget = read_request(requests.SolveRequestSchema, body, context)
    with budget.applied():
        return problems.problem_of(given, board, context.limits), budget


def solve_problem(problem: Problem, budget: Budget, context: Context) -> Result:
    with budget.applied():
        return noted(search.solve(problem, budget), context)


def solve(body: object, context: Context) -> Reply:
    return reply_of(solve_problem(*read_problem(body, context), context))


def compare_algorithms(body: object, context: Context) -> tuple[Problem, list[Entry], float | None]:
    """The problem, each algorithm's answer, and the least cost among them."""
    given, board, budget = read_request(requests.CompareRequestSchema, body, context)
    with budget.applied():
        problem = problems.problem_of(given, board, context.limits)
        entries = search.compare(problem, given.get("algorithms"), budget)
    costs = [noted(entry.answer, context).cost for entry in entries if isinstance(entry.answer, Result)]
    return problem, entries, min((cost for cost in costs if cost is not None), default=None)


def compare(body: object, context: Context) -> Reply:
    _, entries, best_cost = compare_algorithms(body, context)
    results = [
        {"algorithm": algorithm, "error": answer.to_problem()}
        if isinstance(answer, GridrouteError)
        else reply_of(answer) | {"elapsed_ms": elapsed_ms}
        for algorithm, answer, elapsed_ms in entries
    ]
    return {"best_cost": best_cost, "results": results}


def verify(body: object, context: Context) -> Reply:
    given, board, budget = read_request(requests.VerifyRequestSchema, body, context)
    with budget.applied():
        problem = problems.problem_of(given, board, context.limits)
        verdict = search.verify(problem, given["path"], budget)
    return {
        "valid": verdict.violation is None,
        "cost": verdict.cost,
        "best_cost": noted(verdict.best, context).cost,
        "is_cheapest": verdict.is_cheapest,
        "violation": verdict.violation and verdict.violation._asdict(),
        **snapped_field(problem.as_solved(verdict.best).snapped),
    }


def edited_board(body: dict[str, object], context: Context) -> Board:
    """`body` holds a board and `edits`, which are checked as those of a solve are."""
    ends = {"start": (0, 0), "goal": (0, 0), "rules": {"distance": "steps"}}
    problem, budget = read_problem({**body, **ends}, context)
    with budget.applied():
        return problem.board.edited(problem.edits) if problem.edits else problem.board
