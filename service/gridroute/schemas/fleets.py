"""The body and the reply of /v1/fleet."""

from marshmallow import Schema

from gridroute.model.fleet import DEFAULT_IMPROVE_MS, FLEET_RULES, LONGEST_HOLD
from gridroute.schemas.areas import ClosureField
from gridroute.schemas.base import RequestSchema
from gridroute.schemas.fields import (
    Choice,
    Cost,
    Flag,
    Heading,
    ListOf,
    LocationField,
    Locations,
    Part,
    Points,
    PoseField,
    Text,
    Whole,
)
from gridroute.schemas.replies import WithWarnings, list_of, states_explored
from gridroute.schemas.requests import Changes, Setting
from gridroute.schemas.rules import RulesSchema

LONGEST_IMPROVEMENT_MS = 86_400_000


class AgentSchema(RequestSchema):
    start = PoseField("Where it is at tick 0. In metres, it may have a yaw.", required=True)
    goal = LocationField("Where it ends.", required=True)
    start_heading = Heading("The way it faces at the start. Needs a turn_cost above 0.")
    hold = Whole(
        "It first stays on its start for this many ticks, and pays for those waits.", 0, LONGEST_HOLD
    )
    stays = Flag(
        "Whether it stays on its goal, or leaves the floor after the tick of its arrival. Default true."
    )
    previous = Locations(
        "Its path from the last plan, cut at the present tick. What still holds of these is the first plan."
    )


class FleetRequestSchema(Changes, Setting):
    agents = ListOf(
        "No two may share a start, nor a goal unless neither stays.",
        Part("", AgentSchema),
        least=1,
        required=True,
    )
    rules = Part(f"Only {', '.join(FLEET_RULES)}. Any other is unsupported.", RulesSchema)
    closures = ListOf(
        "Cells that no agent may be on at some ticks, even one that has arrived.", ClosureField("")
    )
    include = ListOf(
        "order: who waits for whom, so that late robots never meet. The plan then has no rotation.",
        Choice("", ("order",), "FleetExtra"),
    )
    improve_ms = Whole(
        "How long to improve the first plan, within the deadline, unless it is proved the cheapest sooner. "
        f"With 0, equal requests get equal replies. Default {DEFAULT_IMPROVE_MS:,}.",
        0,
        LONGEST_IMPROVEMENT_MS,
    )


class PrecedenceSchema(Schema):
    """A step that waits for another agent."""

    index = Whole("The point of the agent's own path that the step leads to.", required=True)
    after = ListOf(
        "The other agent, and the index of its path that it must have reached. One past its last means that "
        "it has left the floor.",
        Whole(""),
        least=2,
        most=2,
        required=True,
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
    order = ListOf(
        "If included: for each agent, the steps that wait for another, by rising index.",
        list_of("", PrecedenceSchema),
    )
    algorithm = Text("The planner that ran.", required=True)
    explored_states = states_explored()
