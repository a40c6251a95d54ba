"""A fleet's plan. In an SVG the agents move; a still picture shows them at their starts."""

import numpy as np

from gridroute.model.budget import checkpoint, reserve
from gridroute.model.cells import Array
from gridroute.model.fleet import FleetQuestion, Plan
from gridroute.render import legend
from gridroute.render.areas import areas_of, draw_areas
from gridroute.render.captions import counted, figure
from gridroute.render.frame import Frame
from gridroute.render.marks import Mark, square
from gridroute.render.passages import passages_of
from gridroute.render.scene import MAX_TRAILS, board_layer, top_of, weight_labels, with_legend
from gridroute.render.shapes import Disc, Line, Moving, Scene, Shape, Spot
from gridroute.render.tones import PALETTE, tones_of
from gridroute.render.wash import Wash

COLOURS = ("#1d5fd6", "#c2325b", "#13795b", "#c8480c", "#7444c4", "#0e7490", "#8a6100", "#a21caf")
MAX_CORNERS = 100_000  # more would make a file too slow to open
BYTES_PER_CORNER, BYTES_PER_AGENT = 300, 4000
LEAST_NUMBERED_RADIUS = 6
SECONDS_PER_TICK, LONGEST_SECONDS, TICKS_AT_REST = 0.3, 60.0, 3


def _box(centre: Spot, radius: float, colour: str) -> list[Shape]:
    corners = square(centre, radius, colour).points
    return [Line([*corners, corners[0]], colour, max(radius / 7, 1))]


def _diamond(centre: Spot, radius: float, colour: str) -> list[Shape]:
    x, y = centre
    corners = [(x - radius, y), (x, y - radius), (x + radius, y), (x, y + radius)]
    return [Line([*corners, corners[0]], colour, max(radius / 7, 1))]


AGENT = Mark("Agent", COLOURS[0], lambda centre, radius, colour: [Disc(centre, radius * 0.9, colour)])
GOALS = {True: Mark("Its goal", COLOURS[0], _box), False: Mark("Where it leaves", COLOURS[0], _diamond)}


def _corner_ticks(path: Array) -> Array:
    """Those at which the agent starts, stops or turns."""
    is_kept = np.ones(len(path), np.bool_)
    is_kept[1:-1] = np.diff(path, 2, axis=0).any(axis=1)
    return np.flatnonzero(is_kept)


def plan_caption(question: FleetQuestion, plan: Plan) -> tuple[str, list[str]]:
    agents = counted(len(question.agents), "agent")
    if plan.cost is None or plan.lower_bound is None or plan.makespan is None:
        if not (blocked := plan.blocked_agents):
            return "No plan", [f"The {agents} cannot all get past one another"]
        more = f" and {len(blocked) - 1:,} more have" if len(blocked) > 1 else " has"
        return "No plan", [f"Agent {blocked[0]}{more} no route even alone"]
    bound = "No plan is cheaper" if plan.optimal else f"No plan costs less than {figure(plan.lower_bound)}"
    return f"Cost {figure(plan.cost)}", [f"{agents}, {counted(plan.makespan, 'tick')}", bound]


def _agent_layers(
    question: FleetQuestion, plan: Plan, frame: Frame, corners: list[Array]
) -> dict[str, list[Shape]]:
    """With no `corners`, nothing moves."""
    ends = np.array([agent[:2] for agent in question.agents])
    radius, ticks = max(frame.cell * 0.4, 2.5), (plan.makespan or 0) + TICKS_AT_REST
    layers: dict[str, list[Shape]] = {"trails": [], "goals": [], "agents": []}
    for number, (start, goal) in enumerate(map(frame.centres, ends)):
        checkpoint()
        colour, stays = COLOURS[number % len(COLOURS)], question.agents[number].stays
        text = str(number) if radius >= LEAST_NUMBERED_RADIUS else None
        layers["goals"] += GOALS[stays]._replace(colour=colour).shapes(goal, radius)
        body = AGENT._replace(colour=colour).shapes(start, radius, text)
        if corners and (len(corners[number]) > 1 or not stays):
            spots = frame.centres(plan.paths[number][corners[number]])
            if len(ends) <= MAX_TRAILS:
                layers["trails"].append(Line(spots, colour, max(frame.cell * 0.06, 1)))
            seconds = min(ticks * SECONDS_PER_TICK, LONGEST_SECONDS)
            gone_at = None if stays else (len(plan.paths[number]) - 0.5) / ticks
            body = [Moving(body, spots, (corners[number] / ticks).tolist(), seconds, gone_at)]
        layers["agents"] += body
    return layers


def fleet_scene_of(question: FleetQuestion, plan: Plan) -> Scene:
    board, (title, lines) = question.board, plan_caption(question, plan)
    corners = [*map(_corner_ticks, plan.paths)]
    if sum(map(len, corners)) > MAX_CORNERS:
        corners, lines = [], [*lines, "The paths have too many turns to draw"]
    reserve(BYTES_PER_CORNER * sum(map(len, corners)) + BYTES_PER_AGENT * len(question.agents))
    heading, frame = top_of(board, title, lines)
    wash = Wash(board, frame)
    with question.prepared() as grid:
        gates, gate_entries = draw_areas(areas_of(question, grid), grid, frame, wash)
        passages = passages_of(grid, frame)
        tones, weights = tones_of(grid, board.terrain, passages.unshown, None), weight_labels(grid, frame)
    entries = [
        *legend.mark_entries([AGENT, *dict.fromkeys(GOALS[agent.stays] for agent in question.agents)]),
        *gate_entries,
        *passages.entries,
        *legend.cell_entries(tones, board.terrain),
    ]
    layers = {
        "caption": heading,
        "board": board_layer(tones, PALETTE, frame, wash),
        "weights": weights,
        **passages.layers,
        **gates,
        **_agent_layers(question, plan, frame, corners),
    }
    return with_legend(title, lines, frame, layers, entries)
