"""Points in metres, yaws, a round agent, snapping and poses."""

import cmath
import math
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from scipy.ndimage import distance_transform_edt, maximum_filter

from gridroute import Board, operations, solve
from gridroute.model import footprint
from gridroute.search import snapping
from gridroute.search.queries import batch as batches
from tests.support.oracle import STEPS, Oracle
from tests.support.solving import (
    MORE,
    call,
    check_against_oracle,
    in_metres,
    random_conditions,
    random_point,
    random_request,
    randoms,
    refusal,
    same_cost,
    seeded,
    with_poses_and_snap,
)

ROOM = {"board": ["......"] * 4, "resolution": 0.25, "origin": [-1, -0.5, 0]}
INSIDE, OUTSIDE = {"x": 0, "y": 0}, {"x": 0.5, "y": 0}


@seeded(500)
@given(rng=randoms)
def test_poses_and_snapping_agree_with_the_oracle_under_any_rules(rng):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(snapping, "FIRST_MARGIN", rng.choice([1, 16]))
        patch.setattr(snapping, "GROUP_GROWTH", rng.choice([2, 64]))
        request = with_poses_and_snap(rng, random_request(rng, 7, more=rng.choice([["metres"], MORE])))
        check_against_oracle(request, ["auto"])


@seeded(150)
@given(randoms)
def test_a_matrix_and_a_field_snap_their_points(rng):
    request = with_poses_and_snap(rng, random_conditions(rng, more=["metres", "cells"]))
    request.setdefault("snap", 0)
    del request["goal"]
    oracle = Oracle(request)
    if oracle.is_open(oracle.start):
        field = call(operations.cost_field, request | {"format": "sparse"})
        assert {
            tuple(each["cell"]): same_cost(each["cost"]) for each in field["reached"]
        } == oracle.cell_costs()
        assert field["snapped"] == [move for move in oracle.snapped if move["pointer"] == "/start"]
    del request["start"]
    oracle.snapped.clear()
    lists = {
        name: [in_metres(rng, request, random_point(rng, request["board"])) for _ in range(3)]
        for name in ("sources", "targets")
    }
    sources, targets = (
        [oracle.snap(point, f"/{name}/{at}") for at, point in enumerate(lists[name])] for name in lists
    )
    rows = [Oracle(request | {"start": at}).cell_costs() if oracle.is_open(at) else {} for at in sources]
    matrix = call(operations.matrix, request | lists)
    assert matrix["costs"] == [[same_cost(row.get(target)) for target in targets] for row in rows]
    assert matrix["snapped"] == oracle.snapped


@seeded(300)
@given(randoms)
def test_poses_lie_on_the_path_face_the_next_move_and_verify(rng):
    request = {"resolution": 2} | with_poses_and_snap(rng, random_request(rng, more=MORE))
    oracle = Oracle(request)
    if not oracle.is_open(oracle.start):
        return
    result = solve(**request, include=["poses"])
    (left, bottom, turn), side, path = oracle.origin, oracle.resolution, result.path
    steps = [
        None
        if here == there or tuple(there) in oracle.links.get(tuple(here), ())
        else np.subtract(there, here)
        for here, there in pairwise(path)
    ]
    assert result.length == pytest.approx(side * sum(math.hypot(*step) for step in steps if step is not None))
    last = oracle.yaw("goal") if result.status == "solved" else None
    if last is None and result.end_heading:
        last = turn + math.atan2(-STEPS[result.end_heading][0], STEPS[result.end_heading][1])
    for at, ((row, col), pose) in enumerate(zip(path, result.poses, strict=True)):
        yaws = [turn + math.atan2(-step[0], step[1]) for step in steps[at:] if step is not None]
        yaw = next(each for each in (*yaws, last, oracle.yaw("start"), 0) if each is not None)
        place = complex(left, bottom) + complex(col + 0.5, len(request["board"]) - row - 0.5) * cmath.rect(
            side, turn
        )
        assert complex(pose["x"], pose["y"]) == pytest.approx(place)
        assert cmath.rect(1, pose["yaw"]) == pytest.approx(cmath.rect(1, yaw))
        assert abs(pose["yaw"]) <= math.pi or pose["yaw"] in (oracle.yaw("start"), oracle.yaw("goal"))
    if path:
        points = [{"x": pose["x"], "y": pose["y"]} for pose in result.poses]
        verdict = call(operations.verify, request | {"path": points})
        assert verdict["is_cheapest"] and verdict.get("snapped") == result.snapped


def test_poses_follow_the_path_format_and_the_length_does_not():
    fields = {"start": [3, 0], "goal": {"x": 0.4, "y": 0.4, "yaw": -7}, "start_heading": "E"}
    fields |= {"rules": {"turn_cost": 1}, "include": ["poses"]}
    corners, none = (solve(**ROOM, **fields, path_format=format) for format in ("corners", "none"))
    assert corners.poses == [
        {"x": -0.875, "y": -0.375, "yaw": 0},
        {"x": 0.375, "y": -0.375, "yaw": math.pi / 2},
        {"x": 0.375, "y": 0.375, "yaw": -7},
    ]
    assert (none.poses, none.length, corners.length) == ([], 2, 2)


@pytest.mark.parametrize(
    ("x", "y", "cell"),
    [
        (-1, -0.5, [3, 0]),
        (-0.75, -0.25, [2, 1]),
        (-0.7500001, -0.2500001, [3, 0]),
        (0, 0, [1, 4]),
        (0.4999, 0.4999, [0, 5]),
        *((x, y, None) for x, y in [(0.5, 0), (0, 0.5), (-1.0001, 0), (0, -0.5001), (1e308, -1e308)]),
    ],
)
def test_a_cell_holds_its_left_and_bottom_edges(x, y, cell):
    if cell:
        assert solve(**ROOM, goal={"x": x, "y": y}).end == cell
    else:
        error = refusal(solve, **ROOM, goal={"x": x, "y": y})
        assert error.code == "out-of-bounds" and "x from -1 to 0.5 and y from -0.5 to 0.5" in error.detail


@pytest.mark.parametrize(
    ("route", "fields", "pointer"),
    [
        ("solve", {"start": OUTSIDE}, "/start"),
        ("compare", {"goals": [[0, 0], OUTSIDE]}, "/goals/1"),
        ("render", {"via": [OUTSIDE]}, "/via/0"),
        ("field", {"goal": OUTSIDE}, "/goal"),
        ("matrix", {"sources": [[0, 0]], "targets": [[0, 0], OUTSIDE]}, "/targets/1"),
        ("verify", {"path": [], "edits": [{"cell": OUTSIDE, "to": "wall"}]}, "/edits/0/cell"),
        ("batch", {"queries": [], "edits": [{"rect": [[0, 0], OUTSIDE], "to": "wall"}]}, "/edits/0/rect/1"),
        ("solve", {"links": [{"from": [0, 0], "to": OUTSIDE}]}, "/links/0/to"),
    ],
)
def test_a_point_off_the_map_or_on_a_board_with_no_placement_is_named(client, route, fields, pointer):
    for board, code, words in (
        (ROOM, "out-of-bounds", "off the map"),
        ({"board": ROOM["board"]}, "invalid-request", "Give `resolution`"),
    ):
        problem = client.post(f"/v1/{route}", json=board | fields).json
        assert (problem["code"], problem["errors"][0]["pointer"]) == (code, pointer)
        assert words in problem["detail"]


@pytest.mark.parametrize(
    ("fields", "code", "pointer"),
    [
        ({"start": INSIDE | {"yaw": 0}, "start_heading": "E"}, "invalid-request", "/start_heading"),
        ({"goal": INSIDE | {"yaw": 0}, "goal_heading": "E"}, "invalid-request", "/goal_heading"),
        ({"via": [INSIDE | {"yaw": 0}]}, "invalid-request", "/via/0/yaw"),
        ({"start": INSIDE | {"z": 0}}, "invalid-request", "/start/z"),
        ({"start": {"x": 0}}, "invalid-request", "/start"),
        ({"start": {"x": math.nan, "y": 0}}, "invalid-request", "/start/x"),
        ({"start": INSIDE | {"yaw": 10**400}}, "invalid-request", "/start/yaw"),
        ({"start": [9, 9], "snap": 100}, "out-of-bounds", "/start"),
        ({"resolution": 0}, "invalid-request", "/resolution"),
        ({"resolution": 1.7e308}, "invalid-request", "/resolution"),
        ({"origin": [1.7e308, 0, 0]}, "invalid-request", "/origin"),
        ({"resolution": None}, "invalid-request", "/origin"),
        ({"resolution": None, "origin": None, "include": ["poses"]}, "invalid-request", "/include"),
        ({"rules": {"agent_radius": 0.25}, "snap": 0.35}, "start-blocked", "/start"),
        ({"rules": {"agent_radius": 1e308}, "snap": 1e308}, "start-blocked", "/start"),
        ({"rules": {"agent_radius": 1, "agent_size": 2}}, "unsupported", "/rules/agent_radius"),
        (
            {"rules": {"clearance": {"distance": 1, "weight": 1}, "max_breaks": 1}},
            "unsupported",
            "/rules/clearance",
        ),
        (
            {"rules": {"clearance": {"distance": 0, "weight": 1}}},
            "invalid-request",
            "/rules/clearance/distance",
        ),
        ({"rules": {"min_straight": 2}, "include": ["smooth"]}, "unsupported", "/include"),
        ({"rules": {"max_breaks": 1}, "include": ["smooth"]}, "unsupported", "/include"),
    ],
)
def test_refusals(fields, code, pointer):
    error = refusal(solve, **ROOM | fields)
    assert (error.code, error.errors[0].pointer) == (code, pointer)


@pytest.mark.parametrize("resolution", [1e-9, 1e9])
@pytest.mark.parametrize("distance", [5e-324, 1e308])
def test_lengths_at_the_ends_of_the_floats_overflow_nothing(resolution, distance):
    rules = {"clearance": {"distance": distance, "weight": 2}}
    assert solve(["....."] * 5, resolution=resolution, rules=rules, snap=distance).moves == 8


def test_a_path_that_leaves_the_map_is_a_verdict_and_no_refusal():
    verdict = call(operations.verify, ROOM | {"start": [1, 5], "path": [[1, 5], OUTSIDE]})
    assert verdict["violation"] == {"index": 1, "detail": "This point is off the board."}


def test_a_radius_keeps_the_fast_solvers():
    board, rules = Board(np.zeros((9, 9))), {"agent_radius": 1.5}
    for more, name in (({"turn_cost": 1}, "turn-astar"), ({"diagonals": "no-corner-cutting"}, "jump-points")):
        assert board.solve(snap=2, rules=rules | more).algorithm == name


def test_a_querys_point_takes_its_yaw_with_it():
    top = ROOM | {"start": INSIDE | {"yaw": math.pi}, "goal": [1, 5], "rules": {"turn_cost": 10}}
    queries = [{}, {"start": [1, 4]}, {"start": INSIDE | {"yaw": 1.5}}, {"start": OUTSIDE}]
    *results, bad = call(operations.batch, top | {"queries": queries})["results"]
    assert [result["cost"] for result in results] == [21, 1, 11]
    assert bad["error"]["errors"][0]["pointer"] == "/queries/3/start"


def test_queries_that_share_a_search_keep_their_own_snaps_and_poses(monkeypatch):
    monkeypatch.setattr(batches, "LEAST_STATES_EACH", 0)
    monkeypatch.setattr(batches, "SLOWNESS", 0.01)
    board = Board(np.zeros((20, 20)), resolution=1)
    fields = {"snap": 3, "rules": {"agent_radius": 1}, "include": ["poses", "smooth"]}
    queries = [{"goal": {"x": x, "y": 0, "yaw": x}} for x in range(20)]
    together = board.batch(queries, **fields)
    assert together[-1].algorithm == "dijkstra"
    for result, alone in zip(together, (board.solve(**fields, **query) for query in queries), strict=True):
        assert (result.cost, result.snapped, result.poses[-1]) == (alone.cost, alone.snapped, alone.poses[-1])


def test_poses_count_toward_the_limit_on_a_reply():
    body = {"board": ["." * 100], "resolution": 1}
    assert call(operations.solve, body, max_reply_bytes=3000)["cost"] == 99
    assert (
        refusal(call, operations.solve, body | {"include": ["poses"]}, max_reply_bytes=3000).code
        == "too-large"
    )


@seeded(60)
@given(rng=randoms)
def test_the_distance_transform_equals_scipys(rng):
    shape = rng.choice([(1, 9), (2, 2), (30, 45), (31, 31), (400, 390)])
    is_open = np.random.default_rng(rng.getrandbits(32)).random(shape) >= rng.choice([0, 0.0001, 0.02, 0.5])
    limit = min(rng.choice([1, 2, 5, 6, 40, 90, 91, 182]), (min(shape) + 1) // 2)
    # On a lattice of half cells, a closed cell is 3 x 3 points, and its nearest point is one of them.
    is_closed = np.zeros((2 * shape[0] + 5, 2 * shape[1] + 5), np.bool_)
    is_closed[1::2, 1::2] = ~np.pad(is_open, 1)
    exact = np.rint(distance_transform_edt(~maximum_filter(is_closed, 3))[3:-3:2, 3:-3:2] ** 2)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(footprint, "BAND_CELLS", 30_000)
        assert (footprint.squared_distances(is_open, limit) == np.minimum(exact, (2 * limit - 1) ** 2)).all()
