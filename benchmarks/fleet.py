"""Fleets on the maps of the MAPF benchmark, beside w9-pathfinding's WHCA*, and one route among a fleet."""

import csv
import random
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from time import perf_counter
from typing import Any

import numpy as np
from w9_pathfinding.envs import Grid
from w9_pathfinding.mapf import WHCAStar

import gridroute
from benchmarks.boards import fleet_instance, random_agents, tasks_in_a_maze
from benchmarks.timing import best_seconds, in_turns, milliseconds
from gridroute import operations
from gridroute.model.limits import Limits

# The map, the number of agents, and the aim for the cost after SECONDS.
INSTANCES = (
    ("random-32-32-10", 100, 1.04),
    ("random-32-32-10", 400, 1.8),
    ("warehouse-10-20-10-2-1", 1000, 2.3),
    ("room-64-64-8", 1000, None),
)
SECONDS = 10
LEAD_AIM, EXCESS_AIM = 10, 0.02
WHCA_TICKS = 1000
TINY_FLEETS, MAZES, MAZE_TASKS_AIM = 200, 5, 5


def _whca(board: gridroute.Board, agents: list[Any]) -> tuple[Callable[[], object], int] | None:
    """Its search and its sum of costs, if it finds a plan."""
    grid = Grid(np.where(board.to_array() == 1, 1, -1).tolist(), edge_collision=True)
    starts, goals = [each["start"][::-1] for each in agents], [each["goal"][::-1] for each in agents]
    search = partial(WHCAStar(grid).mapf, starts, goals, max_length=WHCA_TICKS)
    if not (paths := search()):
        return None
    arrivals = (max((t + 1 for t, at in enumerate(path) if at != path[-1]), default=0) for path in paths)
    return search, sum(arrivals)


def _ratio(plan: gridroute.FleetPlan, first: gridroute.FleetPlan) -> float:
    """To the sum of the lone routes, which is the bound of a first plan."""
    assert plan.cost and first.lower_bound
    return plan.cost / first.lower_bound


def _verdict(aim: float, is_met: bool) -> str:
    return f"{aim:g}{'' if is_met else ', **missed**'}"


def _plans(folder: Path) -> Iterator[str]:
    yield f"| map | agents | first plan, ms | its cost | after 1 s | after {SECONDS} s | aim | WHCA* |"
    yield "|---|--:|--:|--:|--:|--:|---|---|"
    for name, count, aim in INSTANCES:
        board, agents = fleet_instance(folder / f"{name}-random-1.scen", count)
        plan = partial(board.fleet, agents, timeout_ms=60_000)
        plans = [plan(improve_ms=ms) for ms in (0, 1000, 1000 * SECONDS)]
        first = partial(plan, improve_ms=0)
        if (found := _whca(board, agents)) is None:
            seconds, peer = best_seconds(first), "no plan"
        else:
            seconds, theirs = in_turns(first, found[0])
            lead, ratio = theirs / seconds, found[1] / (plans[0].lower_bound or 1)
            verdict = _verdict(LEAD_AIM, lead >= LEAD_AIM)
            peer = f"{ratio:.2f} in {milliseconds(theirs)} ms: a lead of {lead:.1f} (aim {verdict})"
        ratios = " | ".join(f"{_ratio(each, plans[0]):.3f}" for each in plans)
        verdict = _verdict(aim, _ratio(plans[-1], plans[0]) <= aim) if aim else ""
        yield f"| {name} | {count:,} | {milliseconds(seconds)} | {ratios} | {verdict} | {peer} |"


def _optima(folder: Path) -> str:
    excesses, proved = [], 0
    for row in csv.DictReader((folder / "optimal.csv").read_text().splitlines()):
        board, agents = fleet_instance(folder / row["scenario"], int(row["agents"]))
        plan, optimum = board.fleet(agents), int(row["sum_of_costs"])
        assert plan.cost and plan.lower_bound and plan.lower_bound <= optimum <= plan.cost
        excesses.append(plan.cost / optimum - 1)
        proved += plan.optimal
    aim = f"aim {EXCESS_AIM:.0%}{'' if max(excesses) <= EXCESS_AIM else ', **missed**'}"
    return (
        f"Of {len(excesses)} instances with a known optimum, {excesses.count(0)} reach it with the default "
        f"`improve_ms`, {proved} with a proof, and the worst is {max(excesses):.2%} above it ({aim})."
    )


def _one_more(folder: Path, name: str, count: int, newcomers: int) -> str:
    board, agents = fleet_instance(folder / f"{name}-random-1.scen", count + newcomers)
    paths = board.fleet(agents[:count]).paths
    times, solved = [], 0
    for agent in agents[count:]:
        began = perf_counter()
        route = board.solve(**agent, avoid=[{"path": path} for path in paths])
        times.append(perf_counter() - began)
        solved += route.status == "solved"
    return (
        f"With `avoid`, one more agent among a plan for {count} on {name} takes "
        f"{milliseconds(float(np.median(times)))} ms at the median and {milliseconds(max(times))} at worst, "
        f"of {newcomers} agents, {solved} of which have a route."
    )


def _tiny(seed: int) -> str:
    """tests/fleet holds such proofs to a plain search of all joint moves."""
    plans: list[gridroute.FleetPlan] = []
    rng, slowest = random.Random(seed), 0.0
    while len(plans) < TINY_FLEETS:
        walls = np.zeros((3, 4), np.uint8)
        walls.flat[rng.sample(range(walls.size), rng.randrange(4))] = 1
        began = perf_counter()
        if (plan := gridroute.Board(walls).fleet(random_agents(walls, 4, rng))).status == "solved":
            plans.append(plan)
            slowest = max(slowest, perf_counter() - began)
    proved = sum(plan.optimal for plan in plans)
    return (
        f"Of {len(plans)} random fleets of four on 3 x 4 cells, with up to three walls, {proved} are proved "
        f"the cheapest (aim {_verdict(len(plans), proved == len(plans))}). "
        f"The slowest takes {milliseconds(slowest)} ms."
    )


def _mazes(seed: int) -> str:
    tasks = [count for each in range(MAZES) for count in tasks_in_a_maze(seed + each, 500, 300)]
    return (
        f"In {MAZES} mazes of 33 x 33, 25 robots that are planned again every 10 ticks, with `previous` and "
        f"`improve_ms` 300, finish {np.mean(tasks):.1f} tasks in a hundred ticks, and {min(tasks)} in the "
        f"worst of {len(tasks)} hundreds (aim {_verdict(MAZE_TASKS_AIM, min(tasks) >= MAZE_TASKS_AIM)})."
    )


def _thousands(seed: int) -> str:
    walls = np.ones((164, 340), np.uint8)
    rows, cols = np.ogrid[:162, :338]
    walls[1:-1, 1:-1] = (rows % 4 >= 2) & (cols >= 50) & (cols < 288) & ((cols - 50) % 12 < 10)
    agents, began = random_agents(walls, 5000, random.Random(seed)), perf_counter()
    body = {
        "board": walls,
        "agents": agents,
        "rules": {"turn_cost": 1},
        "improve_ms": 0,
        "timeout_ms": 60_000,
    }
    reply = operations.fleets.fleet(body, operations.Context(Limits()))
    seconds = perf_counter() - began
    return (
        "On the layout of warehouse-20-40-10-2-2, 5,000 random agents with a `turn_cost` of 1 have a "
        f"first plan of {reply['cost'] / reply['lower_bound']:.3f} in {seconds:.1f} s, "
        "within the service's default memory."
    )


def table(seed: int, maps: Path) -> Iterator[str]:
    folder = maps.parent / "fleet"
    yield from _plans(folder)
    yield f"\n{_optima(folder)}"
    yield from (_tiny(seed), _mazes(seed), _thousands(seed))
    yield _one_more(folder, "warehouse-10-20-10-2-1", 200, 50)
