"""Where a search is going, and when it may stop."""

from typing import NamedTuple

import numpy as np

from gridroute.model.cells import Array
from gridroute.search.kernels.compiler import inline, unsigned

# Sums of the same charges in another order are within this ratio.
ROUNDING = 1 + 1e-12
# To settle every cheapest route, a search goes on until its floor is past their cost by this ratio.
PAST_TIES = 1 + 1e-9

# A stage ends at its waypoint, which for the last stage is no cell. A label whose priority reaches the
# stage's `limit` is of no use. NaN stands for no limit, since even an infinite priority does not reach it.
STAGE = np.dtype([("waypoint", np.int64), ("limit", np.float64)])
# `cost` is NaN until the goal is reached.
GOAL = np.dtype([("cell", np.int64), ("node", np.int64), ("cost", np.float64)])


class Goals(NamedTuple):
    stages: Array
    goals: Array  # sorted by cell
    filter: Array  # by the low bits of a cell: whether it may be a goal
    unreached: Array  # one number: how many goals must still be reached
    wants_all: bool  # or else only the cheapest
    # Once a label has passed a waypoint, one whose priority is this much higher cannot do better there.
    waypoint_slack: float
    goal_slack: float  # how far to go on after the last goal, to reach each in every mode that is of use
    rounding: float  # costs within this ratio of each other are equal


@inline
def may_be_goal(goals: Goals, cell: int) -> bool:
    return bool(goals.filter[unsigned(cell & (len(goals.filter) - 1))])


@inline
def _lower_limit(goals: Goals, stage: int, limit: float) -> None:
    if not goals.stages[stage].limit <= limit:
        goals.stages[stage].limit = limit


@inline
def pass_waypoint(goals: Goals, stage: int, priority: float) -> None:
    if goals.waypoint_slack < np.inf:
        _lower_limit(goals, stage, priority + goals.waypoint_slack)


@inline
def arrive(goals: Goals, cell: int, node: int, cost: float) -> bool:
    """Note a route that could end on `cell`. Gives whether that is a goal. A NaN cost may not end."""
    low, high = 0, len(goals.goals)
    while high - low > 1:
        middle = (low + high) >> 1
        low, high = (middle, high) if goals.goals[middle].cell <= cell else (low, middle)
    goal = goals.goals[low]
    if goal.cell != cell or goal.cost <= cost or np.isnan(cost):
        return bool(goal.cell == cell)
    is_first = np.isnan(goal.cost)
    goal.node, goal.cost = node, cost
    goals.unreached[0] -= is_first
    if not goals.wants_all:
        _lower_limit(goals, len(goals.stages) - 1, cost)
    elif is_first and goals.unreached[0] == 0:
        for each in goals.goals:
            cost = max(cost, each.cost)
        if goals.goal_slack < np.inf:
            _lower_limit(goals, len(goals.stages) - 1, cost + goals.goal_slack)
    return True
