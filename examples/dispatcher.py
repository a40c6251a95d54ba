"""Keeps a warehouse busy with endless tasks, though its robots run late."""

import random
from dataclasses import dataclass, field
from pathlib import Path

import gridroute

ROBOTS, TICKS, TICKS_PER_PLAN, TICKS_TO_LOAD, LATE_SHARE = 12, 300, 5, 2, 0.1

Cell = tuple[int, int]


@dataclass
class Robot:
    path: list[Cell]
    goal: Cell
    reached: int = 0  # an index of its path
    loading: int = 0  # the ticks that it has yet to stand still
    waits: dict[int, list[int]] = field(default_factory=dict)  # by index: a robot, and an index of that one's


def plan_again(floor: gridroute.Board, robots: list[Robot]) -> None:
    agents: list[gridroute.Agent] = [
        {
            "start": each.path[each.reached],
            "goal": each.goal,
            "hold": each.loading,
            "previous": each.path[each.reached :],
        }
        for each in robots
    ]
    plan = floor.fleet(agents, include=["order"], improve_ms=20)
    if plan.status != "solved" or plan.order is None:
        raise SystemExit("These tasks have no plan.")
    for robot, path, steps in zip(robots, plan.paths, plan.order, strict=True):
        robot.path, robot.reached = [(row, col) for row, col in path], 0
        robot.waits = {step["index"]: step["after"] for step in steps}


def may_step(robot: Robot, robots: list[Robot]) -> bool:
    if after := robot.waits.get(robot.reached + 1):
        other, index = after
        return robots[other].reached >= index
    return robot.reached + 1 < len(robot.path)


def drive(robots: list[Robot], rng: random.Random) -> None:
    """One tick, in which some robots are late. One may follow another that has just moved on."""
    punctual = [robot for robot in robots if rng.random() >= LATE_SHARE]
    while robot := next((each for each in punctual if may_step(each, robots)), None):
        robot.reached, robot.loading = robot.reached + 1, max(robot.loading - 1, 0)
        punctual.remove(robot)


def main() -> None:
    floor, rng = gridroute.Board.open(Path(__file__).with_name("depot.map")), random.Random(1)
    cells = [
        (row, col) for row, line in enumerate(floor.to_array()) for col, each in enumerate(line) if each == 1
    ]
    robots = [Robot([cell], cell) for cell in rng.sample(cells, ROBOTS)]
    tasks = -ROBOTS  # the first that each is given follows no finished one
    for tick in range(TICKS):
        if tick % TICKS_PER_PLAN == 0:
            for robot in robots:
                if robot.path[robot.reached] == robot.goal:
                    taken = {each.goal for each in robots}
                    robot.goal = rng.choice([cell for cell in cells if cell not in taken])
                    robot.loading, tasks = TICKS_TO_LOAD, tasks + 1
            plan_again(floor, robots)
        drive(robots, rng)
        assert len({robot.path[robot.reached] for robot in robots}) == ROBOTS, "two robots have met"
    print(f"{ROBOTS} robots finished {tasks} tasks in {TICKS} ticks.")


if __name__ == "__main__":
    main()
