"""The body and the reply of /v1/fleet."""

from gridroute.model.fleet import DEFAULT_IMPROVE_MS, FLEET_RULES
from gridroute.schemas.base import RequestSchema
from gridroute.schemas.fields import (
    Choice,
    Cost,
    Flag,
    Heading,
    ListOf,
    LocationField,
    Part,
    Points,
    PoseField,
    Text,
    Whole,
)
from gridroute.schemas.replies import WithWarnings, states_explored
from gridroute.schemas.requests import Changes, Setting
from gridroute.schemas.rules import RulesSchema

LONGEST_IMPROVEMENT_MS = 86_400_000


class AgentSchema(RequestSchema):
    start = PoseField("Where it is at tick 0. In metres, it may have a yaw.", required=True)
    goal = LocationField("Where it ends, and stays.", required=True)
    start_heading = Heading("The way it faces at the start. Needs a turn_cost above 0.")


class FleetRequestSchema(Changes, Setting):
    agents = ListOf("No two may share a start, or a goal.", Part("", AgentSchema), least=1, required=True)
    rules = Part(f"Only {', '.join(FLEET_RULES)}. Any other is unsupported.", RulesSchema)
    improve_ms = Whole(
        "How long to go on improving the first plan, within the deadline. With 0, equal requests get equal "
        f"replies. Default {DEFAULT_IMPROVE_MS:,}.",
        0,
        LONGEST_IMPROVEMENT_MS,
    )


class FleetPlanSchema(WithWarnings):
    status = Choice(
        "unreachable: it is proved that there is no plan.",
        ("solved", "unreachable"),
        "PlanStatus",
        required=True,
    )
    paths = ListOf(
        "For each agent, a point per tick, up to its last arrival. Empty if unreachable.",
        Points(""),
        required=True,
    )
    cost = Cost("The sum of the agents' costs. Null if unreachable.", required=True, allow_none=True)
    makespan = Whole("The last tick. Null if unreachable.", required=True, allow_none=True)
    lower_bound = Cost("A cost that no plan can beat. Null if unreachable.", required=True, allow_none=True)
    optimal = Flag("Whether cost equals lower_bound. If not, a cheaper plan may exist.", required=True)
    blocked_agents = ListOf(
        "If unreachable: positions of the agents that have no route even alone.", Whole("")
    )
    algorithm = Text("The planner that ran.", required=True)
    explored_states = states_explored()
