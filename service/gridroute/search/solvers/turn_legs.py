"""The turn scanner for a trip with waypoints, several goals or a goal heading: one sweep for each leg.

A sweep finds the cheapest arrival from each side at the end of its leg. The next leg begins from all of them,
so the heading carries through. No leg passes through its own end: that is where the next one begins.
"""

from typing import NamedTuple

import numpy as np

from gridroute.model.cells import QUARTER_TURNS, Array
from gridroute.model.rules import Rules
from gridroute.search.kernels.accelerators import axis_states
from gridroute.search.kernels.accelerators.four_way import Endpoints
from gridroute.search.run import Run
from gridroute.search.solvers.parts import start_turns, sweep_turns
from gridroute.search.spec import SearchSpec


class Arrival(NamedTuple):
    cost: float
    heading: int
    legs: tuple[Array, ...]  # their cells


def _facing(arrivals: list[Arrival], heading: int, rules: Rules) -> Arrival:
    """The cheapest of the arrivals, once it has turned to this heading."""
    turned = (
        each._replace(cost=each.cost + rules.turn_cost * float(QUARTER_TURNS[each.heading, heading]))
        for each in arrivals
    )
    return min(turned, key=lambda each: each.cost)


def _leg(spec: SearchSpec, run: Run, arrivals: list[Arrival], ends: list[int]) -> list[Arrival]:
    rules = spec.rules
    grid, start, parents = run.grid, int(arrivals[0].legs[-1][-1]), run.per_cell()
    endpoints, before = (
        Endpoints(grid.kinds, grid.width, start, start),
        [_facing(arrivals, 2 * side, rules) for side in range(4)],
    )
    queue = start_turns(run, endpoints, parents, [each.cost + rules.step_cost for each in before])
    # An arrival that costs two turns more than the first can do nothing that the first cannot.
    sides = spec._replace(goals=[4 * end + side for end in ends for side in range(4)], via=(), wants_all=True)
    goals = sides.as_goals(1.0, waypoint_slack=2 * rules.turn_cost)
    sweep_turns(run, rules, queue, endpoints, parents, goals, np.empty(0), is_leg=True)
    found = []
    for key, _, cost in goals.goals[~np.isnan(goals.goals["cost"])].tolist():
        end, side = divmod(key, 4)
        last_but_one = endpoints._replace(goal=end - int(grid.offsets[2 * side]))
        cells = np.append(
            run.trace(axis_states.trace_back, last_but_one, parents, axis_states.move_by(side)[0]), end
        )
        first_side = int(grid.actions_between(cells[:2])[0]) // 2
        found.append(Arrival(cost, 2 * side, (*before[first_side].legs, cells[1:])))
    return found


def find_by_legs(spec: SearchSpec, run: Run) -> Array | None:
    arrivals = [Arrival(0.0, spec.first_heading, (np.array(spec.seeds),))]
    for ends in (*([cell] for cell in spec.via), [*map(int, spec.goals)]):
        if arrivals[0].legs[-1][-1] not in ends:
            with run.scope():
                arrivals = _leg(spec, run, arrivals, ends)
            if not arrivals:
                return None
            run.charge(sum(each.legs[-1].nbytes for each in arrivals))
    return np.concatenate(_facing(arrivals, spec.last_heading, spec.rules).legs)
