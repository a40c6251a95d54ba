"""From a finished search to a Result."""

from collections.abc import Iterator
from itertools import islice
from typing import Any

import numpy as np
import orjson

from gridroute.model.cells import FREE, Array
from gridroute.model.grid import Grid
from gridroute.model.questions import Problem
from gridroute.model.result import NO_POINTS, Result
from gridroute.model.route import GREATEST_EXACT_COST, cost_overflow, heading_name, plain_number
from gridroute.model.snapping import snapped_field
from gridroute.search.poses import geometry_of, length_of, listed_points, poses_along
from gridroute.search.pricing import Route
from gridroute.search.run import MAX_LISTED, Run
from gridroute.search.smoothing import smoothed
from gridroute.search.solvers.solver import Solver

# About what each takes in JSON, so that a reply is refused before it is built.
BYTES_PER_POINT, BYTES_PER_ACTION, BYTES_PER_POSE = 12, 100, 70
# And in memory, as an array, as a list, and as text in pieces and whole.
HELD_PER_POINT, HELD_PER_LIST, HELD_PER_ACTION = 16, 160, 2 * BYTES_PER_ACTION
HELD_PER_POSE = 400
ACTIONS_AT_A_TIME = 4096
_NO_LINE = np.empty(0, np.int64), np.empty(0, np.bool_)


def _path(problem: Problem, grid: Grid, route: Route, first: int, last: int) -> Array:
    if problem.path_format == "none":
        return NO_POINTS.copy()
    if problem.path_format == "cells":
        return route.points[first : last + 1]
    return grid.points(route.corners(first, last))


def _legs(problem: Problem, grid: Grid, route: Route) -> Iterator[dict[str, Any]]:
    for first, last, cost in route.legs():
        path = _path(problem, grid, route, first, last).tolist()
        yield {"to": list(grid.point(route.cells[last])), "cost": cost, "path": path}


def _add_route(result: Result, problem: Problem, grid: Grid, route: Route) -> None:
    result.cost, result.end = route.cost(), route.points[-1].tolist()
    result.moves, result.turns = route.moves, route.turns
    result.waits, result.breaks = route.waits, route.breaks
    result.links_used, result.end_heading = route.links_used, heading_name(route.end_heading)
    result.jumps_used = route.jumps_used
    result.keys = list(problem.locks.pickups(route.cells)) if problem.locks else None
    result.path_array = _path(problem, grid, route, 0, len(route.cells) - 1)
    if "breakdown" in problem.include:
        result.breakdown = route.breakdown()


def _actions_json(route: Route) -> bytes:
    """As dicts, they would take five times the memory."""
    actions, pieces = route.actions(), [b"["]
    while some := list(islice(actions, ACTIONS_AT_A_TIME)):
        pieces += [b"," * (len(pieces) > 1), orjson.dumps(some)[1:-1]]
    return b"".join([*pieces, b"]"])


def _last_yaw(problem: Problem, route: Route, result: Result) -> float:
    if problem.goal_yaw is not None and result.status == "solved":
        return problem.goal_yaw
    if route.end_heading == FREE or problem.board.placement is None:
        return problem.start_yaw or 0.0
    return problem.board.placement.yaw_of(route.end_heading)


def _add_poses(result: Result, problem: Problem, grid: Grid, route: Route | None) -> None:
    result.poses, result.length = [], 0.0
    if route is not None:
        board, is_link = problem.board, route.are_shortcuts(grid.indexes(result.path_array))
        result.poses = poses_along(result.path_array, is_link, board, _last_yaw(problem, route, result))
        result.length = length_of(route.points, route.are_shortcuts(route.cells), board)


def _add_smooth(result: Result, problem: Problem, route: Route | None, cells: Array, is_link: Array) -> None:
    points = problem.board.grid.points(cells)
    result.smooth = {"points": listed_points(points), "length": length_of(points, is_link, problem.board)}
    if "poses" in problem.include:
        last_yaw = 0.0 if route is None else _last_yaw(problem, route, result)
        result.smooth["poses"] = poses_along(points, is_link, problem.board, last_yaw)


def _add_geojson(result: Result, problem: Problem, grid: Grid, route: Route | None) -> None:
    properties = {"status": result.status, "cost": result.cost, "length": None}
    result.geojson = {"type": "Feature", "geometry": None, "properties": properties}
    if route is not None:
        properties["length"] = length_of(route.points, route.are_shortcuts(route.cells), problem.board)
        shown = grid.points(route.corners()) if problem.path_format == "corners" else route.points
        result.geojson["geometry"] = geometry_of(shown, problem.board)


def describe(
    problem: Problem,
    run: Run,
    solver: Solver,
    route: Route | None,
    reason: str | None = None,
    claimed_cost: float | None = None,
) -> Result:
    status = "unreachable" if route is None else "solved" if reason is None else "partial"
    result = Result(status, solver.name, solver.exact, run.expanded, reason=reason)
    result.keys = [] if problem.locks else None
    if route is not None:
        _add_route(result, problem, run.grid, route)
    if claimed_cost is not None:
        if claimed_cost > GREATEST_EXACT_COST:
            raise cost_overflow()
        result.claimed_cost = plain_number(claimed_cost)
    points = len(result.path_array) + result.breaks
    if "explored" in problem.include:
        result.explored_array = run.grid.points(run.listed[:MAX_LISTED])
        result.explored_truncated = len(run.listed) > MAX_LISTED
        points += len(result.explored_array)
    actions = len(route.cells) - 1 if route and "actions" in problem.include else 0
    leg_points = len(result.path_array) + 2 * len(problem.via) if "legs" in problem.include else 0
    line = smoothed(route, problem, run) if route and "smooth" in problem.include else _NO_LINE
    listed = leg_points + len(line[0])
    poses = len(result.path_array) + len(line[0]) if "poses" in problem.include else 0
    poses += len(route.cells) if route and "geojson" in problem.include else 0  # which take as much room
    size = BYTES_PER_POINT * (points + listed) + BYTES_PER_ACTION * actions + BYTES_PER_POSE * poses
    run.budget.check_reply(size)
    run.budget.reserve(
        HELD_PER_POINT * points
        + HELD_PER_LIST * (listed + result.breaks)
        + HELD_PER_ACTION * actions
        + HELD_PER_POSE * poses
    )
    if result.breaks and route is not None:
        result.broken_walls = route.broken_walls.tolist()
    if "actions" in problem.include:
        result.actions = b"[]" if route is None else _actions_json(route)
    if "legs" in problem.include:
        result.legs = [] if route is None else list(_legs(problem, run.grid, route))
    if "poses" in problem.include:
        _add_poses(result, problem, run.grid, route)
    if "smooth" in problem.include:
        _add_smooth(result, problem, route, *line)
    if "geojson" in problem.include:
        _add_geojson(result, problem, run.grid, route)
    result.snapped = snapped_field(problem.snapped).get("snapped")
    return result
