"""Rasters with oblong cells, in degrees or in a stretching projection, held to geodesics and the oracle."""

import io
import math
import pickle
from itertools import pairwise

import numpy as np
import pytest
import rasterio.warp
from geographiclib.geodesic import Geodesic
from hypothesis import given

from gridroute import Board
from gridroute.model.distortion import Distortion
from gridroute.model.placement import Placement
from tests.support.general_rules import add_heights, general_request
from tests.support.maps import ascii_grid, raster
from tests.support.oracle import Oracle
from tests.support.solving import can_start, randoms, refusal, same_cost, seeded

ALBERS = "+proj=aea +lat_1=20 +lat_2=60 +lat_0=40 +lon_0=-96 +datum=WGS84 +units=us-ft"
# Each has SHAPE cells.
SHAPE = 150, 200
RASTERS = {
    "degrees at the equator": ("EPSG:4326", (1 / 3600, 0, 30, 0, -1 / 3600, 0.02)),
    "degrees in Svalbard": ("EPSG:4326", (1 / 1200, 0, 15, 0, -1 / 3600, 79)),
    "degrees from 85 south": ("EPSG:4326", (0.5, 0, -50, 0, -0.5, -10)),
    "degrees, rows from the south": ("EPSG:4258", (0.01, 0, 10, 0, 0.01, 60)),
    "grads": ("EPSG:4807", (0.01, 0, 0, 0, -0.01, 55)),
    "Web Mercator at 70 north": ("EPSG:3857", (30, 0, 2e6, 0, -30, 1.1e7)),
    "Web Mercator, a continent": ("EPSG:3857", (8e4, 0, -8e6, 0, -8e4, 1.6e7)),
    "Web Mercator from a .prj": ("ESRI:102100", (30, 0, 2e6, 0, -30, 1.1e7)),
    "around the pole": ("EPSG:3413", (3e4, 0, -3e6, 0, -3e4, 2.25e6)),
    "sinusoidal, so sheared": ("+proj=sinu +datum=WGS84", (5e3, 0, 7e6, 0, -5e3, 6.5e6)),
    "an unlisted system in feet": (ALBERS, (5e4, 0, -5e6, 0, -5e4, 4e6)),
    "oblong and turned": ("EPSG:32633", (6, 16, 5e5, 8, -12, 5e6)),
}


def opened(numbers, crs, transform, cell_values="weights", **options):
    return Board.open(io.BytesIO(raster(numbers, crs, transform)), cell_values=cell_values, **options)


def geodesics(crs, transform, path):
    """The length of each step."""
    xs, ys = rasterio.transform.xy(rasterio.Affine(*transform), *np.transpose(path))
    places = zip(*rasterio.warp.transform(crs, "EPSG:4326", xs, ys)[::-1], strict=True)
    return np.array([Geodesic.WGS84.Inverse(*one, *other)["s12"] for one, other in pairwise(places)])


@pytest.mark.parametrize("name", RASTERS)
def test_each_move_costs_its_geodesic_length(name):
    rng = np.random.default_rng(1)
    board = opened(np.ones(SHAPE), *RASTERS[name])
    corners = [(0, 0), (149, 199), (0, 199), (149, 0), (149, 199), (0, 199), (0, 0)]
    via = [*corners, *rng.integers(0, SHAPE, (3, 2)).tolist()]
    result = board.solve(via=via, preset="least-cost-path", include=["actions", "poses"])
    lengths = geodesics(*RASTERS[name], result.path)
    charges = np.diff([0, *(action["cost"] for action in result.actions)])
    np.testing.assert_allclose(charges, lengths, rtol=0.002)
    assert result.length == pytest.approx(lengths.sum(), rel=0.001)


@pytest.mark.parametrize("name", RASTERS)
def test_points_are_in_the_rasters_own_coordinates(name):
    a, b, c, d, e, f = RASTERS[name][1]
    board = pickle.loads(pickle.dumps(opened(np.ones(SHAPE), *RASTERS[name])))

    def world(col, row):
        return a * col + b * row + c, d * col + e * row + f

    start, goal = (dict(zip("xy", world(*at), strict=True)) for at in ((3.01, 0.99), (199.99, 140.01)))
    result = board.solve(start=start, goal=goal, rules={"distance": "steps"}, include=["poses"])
    assert (result.path[0], result.end, result.cost) == ([0, 3], [140, 199], 336)
    for (row, col), pose, after in zip(result.path, result.poses, result.poses[1:], strict=False):
        assert (pose["x"], pose["y"]) == pytest.approx(world(col + 0.5, row + 0.5), rel=1e-12)
        way = math.atan2(after["y"] - pose["y"], after["x"] - pose["x"])
        assert math.cos(way - pose["yaw"]) == pytest.approx(1)


@pytest.mark.parametrize("name", ["degrees in Svalbard", "Web Mercator at 70 north", "oblong and turned"])
def test_a_grade_is_a_rise_over_a_true_distance(name):
    heights = np.random.default_rng(2).uniform(0, 3, SHAPE)
    board = opened(heights, *RASTERS[name], "heights")
    result = board.solve(preset="hiking")
    lengths, rises = geodesics(*RASTERS[name], result.path), np.diff(heights[*result.path_array.T])
    assert result.cost == pytest.approx(
        (0.6 * lengths * np.exp(3.5 * abs(rises / lengths + 0.05))).sum(), 1e-3
    )
    assert board.field(goal=result.end, preset="hiking").costs[0, 0] == pytest.approx(result.cost)
    assert board.verify(result.path, preset="hiking").is_cheapest


def test_a_smooth_line_has_its_true_length_and_is_weighed_by_it():
    place = RASTERS["degrees in Svalbard"]
    line = opened(np.ones(SHAPE), *place).solve(preset="least-cost-path", include=["smooth"]).smooth
    assert line["length"] == pytest.approx(geodesics(*place, [(0, 0), (149, 199)])[0], rel=1e-3)
    # Straight from corner to corner would be shorter, and lighter if the cells were squares.
    board = opened([[1, 1, 1], [1.5, 1.5, 1]], None, (1, 0, 0, 0, -40, 0))
    result = board.solve(rules={"distance": "ground"}, include=["smooth"])
    assert len(result.smooth["points"]) == 3


def test_a_raster_that_ends_on_the_poles_is_read():
    board = opened(np.ones((181, 360)), "EPSG:4326", (1, 0, -0.5, 0, -1, 90.5))
    result = board.solve(goal=(180, 0), preset="least-cost-path")
    assert result.cost == pytest.approx(Geodesic.WGS84.Inverse(90, 0, -90, 0)["s12"], rel=1e-3)


def test_a_raster_of_mars_is_measured_on_mars():
    board = opened(np.ones((3, 1)), "+proj=longlat +R=3396190", (1, 0, 0, 0, -1, 50))
    assert board.solve(preset="least-cost-path").cost == pytest.approx(3396190 * math.radians(2), rel=1e-4)


def test_a_coarsened_raster_keeps_its_true_distances_and_its_corner():
    crs, transform = RASTERS["degrees from 85 south"]
    board = opened(np.ones(SHAPE), crs, transform, coarsen=4)
    result = board.solve(start=(1, 0), goal=(37, 49), preset="least-cost-path", include=["poses"])
    assert (result.poses[-1]["x"], result.poses[-1]["y"]) == (49, -84)
    assert result.cost == pytest.approx(geodesics(crs, (2, 0, -50, 0, -2, -9), result.path).sum(), rel=0.002)


def test_points_do_not_drift_on_a_nearly_square_raster():
    text = ascii_grid([[1]] * 4000, cellsize=None, dx=10, dy=10.04)
    board = Board.open(io.BytesIO(text.encode()), cell_values="weights")
    assert board.solve(start={"x": 109.99, "y": 200 + 3999.01 * 10.04}).path[0] == [0, 0]


def test_oblong_cells_change_the_route():
    text = ascii_grid([[1, 5, 1], [1, 1, 1]], cellsize=None, dx=10, dy=40)
    board = Board.open(io.BytesIO(text.encode()), cell_values="weights")
    assert board.solve(goal=(0, 2), rules={"distance": "ground"}).cost == pytest.approx(60)
    assert board.solve(goal=(0, 2), rules={"distance": "steps"}).cost == 4
    assert (
        board.edited([{"cell": (0, 1), "to": "wall"}]).solve(goal=(0, 2), rules={"distance": "ground"}).cost
        == 100
    )


@pytest.mark.parametrize(
    ("fields", "code", "pointer"),
    [
        ({}, "invalid-request", "/rules/distance"),
        ({"preset": "race-track"}, "invalid-request", "/rules/distance"),
        ({"preset": "least-cost-path", "snap": 5}, "unsupported", "/snap"),
        ({"preset": "least-cost-path", "rules": {"agent_radius": 1}}, "unsupported", "/rules/agent_radius"),
    ],
)
def test_what_needs_square_cells_is_refused(fields, code, pointer):
    error = refusal(opened(np.ones((2, 2)), *RASTERS["degrees in Svalbard"]).solve, **fields)
    assert (error.code, error.errors[0].pointer) == (code, pointer)


@pytest.mark.parametrize("diagonals", ["never", "no-corner-cutting"])
def test_only_the_core_takes_true_distances(diagonals):
    board = opened(np.ones((9, 9)), *RASTERS["degrees in Svalbard"])
    compared = board.compare(rules={"distance": "ground", "diagonals": diagonals})
    assert set(compared.algorithms) == {"astar", "dijkstra"}


def test_heights_that_lie_elsewhere_are_refused():
    board, heights = (
        opened([[1, 1]], "EPSG:32633", (10, 0, x, 0, -10, 0), "heights") for x in (5e5, 5e5 + 10)
    )
    assert "elsewhere" in refusal(board.solve, heights=heights, preset="hiking").detail


@seeded(1600)
@given(randoms)
def test_any_mix_of_rules_agrees_with_the_oracle_on_distorted_ground(rng):
    while (
        "resolution" in (request := general_request(rng))
        or "snap" in request
        or "clearance" in request["rules"]
    ):
        pass
    add_heights(rng, request)
    request["rules"].pop("agent_radius", None)
    request["rules"].setdefault("distance", "steps")
    rows, cols = len(request["board"]), len(request["board"][0])
    height, width, growth, cosine = (
        rng.choice(each) for each in ([1, 0.2], [1, 3], [0, 0.4], [0, -0.5, 0.7])
    )

    def shape_at(row, col):
        return height * (1 + growth * col), width * (1 + growth * row * (1 + col)), cosine

    def distance(source, target):
        sides = shape_at((source[0] + target[0]) / 2, (source[1] + target[1]) / 2)
        down, right = (target[0] - source[0]) * sides[0], (target[1] - source[1]) * sides[1]
        return math.hypot(down * math.sqrt(1 - cosine**2), right + down * cosine)

    nodes = [[shape_at(row, col) for col in sorted({0, cols - 1})] for row in sorted({0, rows - 1})]
    oracle, distortion = Oracle(request), Distortion(nodes, rows, cols)
    oracle.distance, oracle.resolution = distance, distortion.side
    if not can_start(oracle):
        return
    cells = Board(request.pop("board"), legend=request.pop("legend"))._board
    board = Board._of(cells.placed(Placement(1, (0, 0, 0)), None, distortion))
    oracle.request = request | {"board": ["." * cols] * rows}
    status, cost = oracle.answer()
    for algorithm in ("auto", "dijkstra"):
        result = board.solve(**request, algorithm=algorithm)
        assert (result.status, result.cost) == (status, same_cost(cost)), request
