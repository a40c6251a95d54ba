"""The operation that plans for many agents at once."""

from gridroute import fleet as planner
from gridroute.model.board import Board
from gridroute.model.budget import Budget
from gridroute.model.fleet import FleetQuestion, Plan
from gridroute.operations.context import Context, read_request, refuse_field
from gridroute.operations.encoding import Reply
from gridroute.schemas.fleets import FleetRequestSchema
from gridroute.schemas.problems import fleet_question


def read_fleet(body: object, context: Context) -> tuple[FleetQuestion, Budget]:
    refuse_field(body, "links", "A fleet's agents take no links. A solve with avoid does.")
    given, board, budget = read_request(FleetRequestSchema, body, context)
    return fleet_question(given, board), budget


def check_fleet(body: object, context: Context) -> Board:
    question, budget = read_fleet(body, context)
    with budget.applied():
        planner.check(question)
    return question.board


def find_plan(question: FleetQuestion, budget: Budget, context: Context, spare_seconds: float = 0.0) -> Plan:
    """Improvement leaves `spare_seconds` of the deadline for what comes after."""
    with budget.applied():
        plan = planner.plan(question, budget, spare_seconds)
    context.explored.append((plan.algorithm, plan.explored_states))
    return plan


def plan_reply(plan: Plan) -> Reply:
    optional = "blocked_agents", "order"
    return {name: value for name, value in vars(plan).items() if name not in optional or value is not None}


def fleet(body: object, context: Context) -> Reply:
    return plan_reply(find_plan(*read_fleet(body, context), context))
