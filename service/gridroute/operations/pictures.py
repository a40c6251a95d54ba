"""The operations that draw their answer."""

from collections.abc import Callable
from dataclasses import replace

from gridroute import render
from gridroute.operations.context import Context
from gridroute.operations.costs import find_field
from gridroute.operations.fleets import find_plan, read_fleet
from gridroute.operations.routes import read_problem, solve_problem

ROUTE_BYTES_PER_CELL, FIELD_BYTES_PER_CELL = 4, 6  # that drawing takes
SECONDS_TO_DRAW = 1.5  # a plan, at worst


def draw_route(body: object, context: Context, format: str) -> bytes:
    problem, budget = read_problem(body, context)
    problem = replace(problem, path_format="cells", include=problem.include & {"explored", "smooth"})
    result = solve_problem(problem, budget, context)
    with budget.applied():
        budget.reserve(problem.board.rows * problem.board.cols * ROUTE_BYTES_PER_CELL)
        return render.draw(problem, result, format)


def draw_field(body: object, context: Context, format: str) -> bytes:
    question, found, budget = find_field(body, context)
    with budget.applied():
        budget.reserve(question.board.rows * question.board.cols * FIELD_BYTES_PER_CELL)
        return render.draw_field(question, found, format)


def draw_plan(body: object, context: Context, format: str) -> bytes:
    question, budget = read_fleet(body, context)
    plan = find_plan(question, budget, context, SECONDS_TO_DRAW)
    with budget.applied():
        budget.reserve(question.board.rows * question.board.cols * ROUTE_BYTES_PER_CELL)
        return render.draw_plan(question, plan, format)


# By the operation whose body each takes.
PICTURES: dict[str, Callable[[object, Context, str], bytes]] = {
    "solve": draw_route,
    "field": draw_field,
    "fleet": draw_plan,
}
