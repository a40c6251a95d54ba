"""A body is swept along every route and smooth line, and measured against the walls' own squares.

Nothing here comes from the product or the oracle: the maps are read again, and the poses are taken as given.
"""

import cmath
import math
import random
from itertools import pairwise

import numpy as np
import pytest
import yaml
from hypothesis import given
from PIL import Image
from scipy.ndimage import binary_dilation, label

from gridroute import Board, GridrouteError, operations, solve
from tests.support.geometry import gap
from tests.support.needs import shared
from tests.support.solving import call, randoms, refusal, seeded

DIAGONALS = ["never", "no-corner-cutting", "corner-cutting", "always"]
DOOR = {"board": ["..#..", ".....", "..#.."], "resolution": 0.5, "start": [1, 1], "goal": [1, 3]}


class Floor:
    """Walls as squares, in metres along the map's own axes. Cells around the map are walls too."""

    def __init__(self, is_free, side, origin):
        self.side, self.corner, self.turn = side, complex(*origin[:2]), cmath.rect(1, origin[2])
        self.is_free = np.pad(is_free[::-1].T, 1)
        # A body that starts on the floor meets one of these first.
        faces = ~self.is_free & binary_dilation(self.is_free, np.ones((3, 3)))
        self.walls = (np.argwhere(faces) - 0.5) * side

    def random_point(self, rng):
        while not self.is_free[cell := tuple(map(rng.randrange, self.is_free.shape))]:
            pass
        place = self.corner + complex(*(at - rng.uniform(0.1, 0.9) for at in cell)) * self.side * self.turn
        return {"x": place.real, "y": place.imag}

    def places(self, poses):
        places = (np.array([complex(pose["x"], pose["y"]) for pose in poses]) - self.corner) / self.turn
        return np.column_stack([places.real, places.imag])

    def cell_at(self, point):
        return tuple((self.places([point])[0] // self.side + 1).astype(int))

    def least_gap(self, poses, within=math.inf):
        """Between the walls and the lines that join the poses. Walls beyond `within` may be left out."""
        assert self.is_free[self.cell_at(poses[0])]
        gaps = []
        for first, last in pairwise(self.places([poses[0], *poses])):
            is_near = np.abs(self.walls - (first + last) / 2) <= np.abs(last - first) / 2 + within + self.side
            gaps.append(gap(first, last, self.walls[is_near.all(axis=1)], self.side))
        return min(gaps)

    def check(self, result, radius):
        for poses in (result.poses, result.smooth["poses"]):
            assert self.least_gap(poses, radius) >= radius - 1e-8


@seeded(600)
@given(randoms)
def test_on_random_boards_the_body_overlaps_no_wall(rng):
    numbers = np.random.default_rng(rng.getrandbits(32))
    is_free = numbers.random((rng.randint(8, 40), rng.randint(8, 40))) > rng.choice([0.005, 0.02, 0.05])
    side, origin = rng.choice([0.05, 0.3, 1]), [-3.5, 8, rng.choice([0, 0.3, -2])]
    floor, board = (
        Floor(is_free, side, origin),
        Board(is_free, cell_values="walkable", resolution=side, origin=origin),
    )
    radius = side * rng.choice([0.1, 0.5, 1.5, 0.5**0.5, rng.uniform(0, 1), rng.uniform(0, 3)])
    rules = {"agent_radius": radius, "diagonals": rng.choice(DIAGONALS), "turn_cost": rng.choice([0, 2])}
    if rng.random() < 0.3:
        rules["clearance"] = {"distance": 2 * side, "weight": 3}
    for _ in range(4):
        ends = {"start": floor.random_point(rng), "goal": floor.random_point(rng), "snap": 4 * side}
        try:
            result = board.solve(**ends, rules=rules, if_unreachable="nearest", include=["poses", "smooth"])
        except GridrouteError as error:
            assert error.code == "start-blocked"
        else:
            floor.check(result, radius)


@pytest.mark.parametrize("coarsen", [1, 3])
@pytest.mark.parametrize(("name", "radius"), [("warehouse", 0.35), ("depot", 0.3), ("tb3_sandbox", 0.105)])
@pytest.mark.filterwarnings("ignore::gridroute.GridrouteWarning")
def test_on_nav2s_maps_the_body_overlaps_no_wall_and_no_point_snaps_through_one(name, radius, coarsen):
    file = shared(f"maps/ros/{name}.yaml")
    about = yaml.safe_load(file.read_text())
    grey = np.asarray(Image.open(file.with_name(about["image"])))
    floor = Floor((255 - grey) / 255 <= about["free_thresh"], about["resolution"], about["origin"])
    rooms, _ = label(floor.is_free)
    board, rng, solved = Board.open(file, coarsen=coarsen), random.Random(1), 0
    while solved < 8:
        start, goal = floor.random_point(rng), floor.random_point(rng)
        rules = {"agent_radius": radius, "diagonals": DIAGONALS[solved % 4]}
        if solved >= 6:
            rules["clearance"] = {"distance": 0.8, "weight": 8}
        fields = {"snap": 2, "rules": rules, "include": ["poses", "smooth"], "path_format": "corners"}
        try:
            result = board.solve(start=start, goal=goal, **fields)
        except GridrouteError as error:
            assert error.code in ("start-blocked", "out-of-bounds")
            continue
        if result.status == "solved":
            solved += 1
            floor.check(result, radius)
            assert result.smooth["length"] <= result.length + 1e-9
            if coarsen == 1 and grey.T[:, ::-1][tuple(np.subtract(floor.cell_at(start), 1))] != 205:
                assert rooms[floor.cell_at(start)] == rooms[floor.cell_at(result.poses[0])]


def test_a_body_may_touch_a_door_and_no_more():
    assert solve(**DOOR, rules={"agent_radius": 0.25}).cost == 2
    wide = DOOR | {"rules": {"agent_radius": 0.26}}
    assert solve(**wide).status == "unreachable"
    verdict = call(operations.verify, wide | {"path": [[1, 1], [1, 2], [1, 3]]})
    assert verdict["violation"] == {"index": 1, "detail": "[1, 2] has no room for the agent."}
    assert refusal(solve, **DOOR | {"start": [1, 0]}, rules={"agent_radius": 0.45}).code == "start-blocked"


@pytest.mark.parametrize("diagonals", DIAGONALS[1:])
def test_a_body_cuts_no_corner(diagonals):
    body = {"board": [".#", ".."], "rules": {"agent_radius": 0.1, "diagonals": diagonals}}
    assert solve(**body).path == [[0, 0], [1, 0], [1, 1]]
    verdict = call(operations.verify, body | {"path": [[0, 0], [1, 1]]})
    assert verdict["violation"]["detail"] == "[1, 1] cuts a corner that agent_radius forbids."


def test_the_smooth_line_keeps_the_clearance_when_an_end_is_beside_a_wall():
    is_free = np.ones((60, 120), np.bool_)
    is_free[20:, 58:62] = False
    floor, rules = (
        Floor(is_free, 1, (0, 0, 0)),
        {"agent_radius": 1, "clearance": {"distance": 6, "weight": 8}},
    )
    ends = {"start": [58, 1], "goal": [58, 118]}
    result = Board(is_free, cell_values="walkable", resolution=1).solve(
        **ends, rules=rules, include=["poses", "smooth"]
    )
    floor.walls = floor.walls[(np.abs(floor.walls[:, 0] - 60) < 3) & (floor.walls[:, 1] < 50)]
    assert floor.least_gap(result.poses) >= 7 and floor.least_gap(result.smooth["poses"]) > 6
