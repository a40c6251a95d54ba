"""The smooth line keeps to its definition, and to its deadline."""

import math
from itertools import combinations, pairwise

import numpy as np
import pytest
from hypothesis import given

from gridroute import Board, solve
from gridroute.model.budget import Budget
from gridroute.search import describing, poses
from gridroute.search.kernels import smoothing
from tests.support.geometry import gap, lengths_inside, touched
from tests.support.oracle import NAMES, Oracle
from tests.support.solving import random_request, randoms, seeded


def weight_along(oracle, points):
    total = 0
    for line in pairwise(points):
        cells = touched(*line)
        total += lengths_inside(*line, cells) @ [oracle.weight(tuple(cell)) for cell in cells.tolist()]
    return total


def is_straight(points):
    return len({(there[0] - here[0], there[1] - here[1]) for here, there in pairwise(points)}) == 1


def may_replace(oracle, points, slack):
    """Whether one line may stand for those through these points. `slack` decides what is all but a tie."""
    line, rules = (points[0], points[-1]), oracle.rules
    if not all(
        oracle.is_open(cell) and set(oracle.exits[cell]) == set(NAMES)
        for cell in map(tuple, touched(*line).tolist())
    ):
        return False
    walls = np.array([cell for cell in oracle.cells if cell not in oracle.floor]).reshape(-1, 2)
    size = rules.get("agent_size", 1)  # a square overlaps a wall if its middle enters a larger one around it
    if size > 1 and lengths_inside(*line, walls - (size + 1) % 2 / 2, size + 1 - 1e-9).any():
        return False
    if gap(*line, walls) * oracle.resolution < rules.get("agent_radius", 0) - 1e-9:
        return False
    return weight_along(oracle, line) <= weight_along(oracle, points) * (1 + slack)


def ways_to_choose(points, path, first=0):
    """Each list of positions at which `points` occur in order. A path may pass one cell twice."""
    if not points:
        yield []
    for at in range(first, len(path)) if points else ():
        if path[at] == points[0]:
            yield from ([at, *rest] for rest in ways_to_choose(points[1:], path, at + 1))


@seeded(700)
@given(randoms)
def test_each_line_is_allowed_and_no_kept_point_could_be_skipped(rng):
    more = rng.choice([[], ["metres"], ["metres", "cells", "links", "weighting", "tours"]])
    request = random_request(rng, most_side=12, more=more)
    request["rules"].pop("max_breaks", None)
    check_smooth_line(request)


@seeded(300)
@given(randoms)
def test_a_line_passes_as_near_to_a_wall_as_the_body_allows(rng):
    board = ["".join(rng.choices(".#", (60, 1), k=22)) for _ in range(16)]
    rules = rng.choice([{"agent_size": rng.choice([2, 3])}, *[{"agent_radius": rng.uniform(0, 2.5)}] * 2])
    check_smooth_line({"board": board, "rules": rules, "snap": 9, "goal": [rng.randrange(16), 21]})


def check_smooth_line(request):
    oracle = Oracle(request)
    if not oracle.is_open(oracle.start):
        return
    result, plain = solve(**request, include=["smooth"]), solve(**request)
    assert (result.cost, result.path) == (plain.cost, plain.path)
    if not result.path:
        assert result.smooth == {"points": [], "length": 0}
        return
    path = [tuple(point) for at, point in enumerate(result.path) if at == 0 or point != result.path[at - 1]]
    links = {at for at, (here, there) in enumerate(pairwise(path)) if there in oracle.links.get(here, ())}
    fixed, at = {0, len(path) - 1, *links, *(at + 1 for at in links)}, 0
    for index in result.visit_order or range(len(oracle.via)):
        fixed.add(at := path.index(oracle.via[index], at))

    def is_right(kept):
        lines = [(first, last) for first, last in pairwise(kept) if first not in links]
        stretches = [path[first : last + 1] for first, last in lines]
        length = oracle.resolution * sum(math.dist(path[first], path[last]) for first, last in lines)
        skips = [(a, b) for a, b in combinations(kept, 2) if (a, b) not in pairwise(kept)]
        return (
            fixed <= set(kept)
            and result.smooth["length"] == pytest.approx(length)
            and all(is_straight(stretch) or may_replace(oracle, stretch, 1e-9) for stretch in stretches)
            and not any(
                is_straight(path[a : b + 1])
                or may_replace(oracle, [path[at] for at in kept if a <= at <= b], -1e-9)
                for a, b in skips
                if fixed.isdisjoint(range(a + 1, b))
            )
        )

    assert any(map(is_right, ways_to_choose(list(map(tuple, result.smooth["points"])), path))), request


def test_a_line_does_not_graze_the_corner_of_a_wall():
    assert solve(["..", ".."], include=["smooth"]).smooth["points"] == [[0, 0], [1, 1]]
    assert solve([".#", ".."], include=["smooth"]).smooth["points"] == [[0, 0], [1, 0], [1, 1]]


def test_smooth_poses_face_along_the_next_line_past_a_link():
    links = [{"from": [1, 2], "to": [1, 4]}]
    smooth = solve(["...#..", "...#.."], resolution=2, links=links, include=["smooth", "poses"]).smooth
    assert smooth["points"] == [[0, 0], [1, 2], [1, 4], [1, 5]]
    assert smooth["length"] == pytest.approx(2 * math.sqrt(5) + 2)
    assert [pose["yaw"] for pose in smooth["poses"]] == pytest.approx([math.atan2(-1, 2), 0, 0, 0])


def test_smoothing_goes_on_after_a_pause():
    # Down a diagonal corridor every line is clear and long, which is several slices' work.
    corridor = (
        np.abs(np.subtract.outer(np.arange(2500, dtype=np.int16), np.arange(2500, dtype=np.int16))) <= 2
    )
    smooth = solve(corridor, cell_values="walkable", include=["smooth"]).smooth
    assert smooth["points"] == [[0, 0], [2499, 2499]]


def serpentine(rows, cols):
    """Lanes that are two cells wide, so that lines along them are clear and long."""
    is_wall = np.zeros((rows, cols), np.bool_)
    is_wall[2::6, :-1] = is_wall[5::6, 1:] = True
    return Board(is_wall, cell_values="walls")


@pytest.fixture
def pauses(monkeypatch):
    """The counts of the smoothing kernel each time that it returns, and the deadline's checks in between."""
    events, pull, smoothed = [], smoothing.pull, describing.smoothed

    def counted(pulling, *arguments):
        status = pull(pulling, *arguments)
        events.append(pulling.counts.tolist())
        return status

    def watched(*arguments):
        with monkeypatch.context() as patch:
            patch.setattr(Budget, "check", lambda _: events.append("check"))
            return smoothed(*arguments)

    counted.overloads = ()
    monkeypatch.setattr(smoothing, "pull", counted)
    monkeypatch.setattr(describing, "smoothed", watched)
    return events


def test_smoothing_two_million_cells_pauses_at_least_once_for_each_slice_of_them(pauses):
    result = serpentine(3002, 2000).solve(include=["smooth"], path_format="none")
    assert result.moves > 2_000_000
    reads = [0, *(event[smoothing.READ] for event in pauses if event != "check")]
    assert np.diff(reads).max() <= smoothing.COLUMNS_PER_SLICE
    assert pauses.count("check") >= len(reads) - 1 > 8
    assert len(reads) < 400  # a line to every cell of each lane would take five times as many


def test_the_points_of_a_long_smooth_line_are_listed_between_checks(monkeypatch):
    checks = []
    monkeypatch.setattr(poses, "checkpoint", lambda: checks.append(1))
    points = serpentine(150_002, 3).solve(include=["smooth"], path_format="none").smooth["points"]
    assert len(checks) >= len(points) / 20_000 > 2


def test_smoothing_pauses_in_the_middle_of_a_very_long_line(pauses):
    cols = 4 * smoothing.COLUMNS_PER_SLICE
    result = Board(np.zeros((2, cols), np.uint8)).solve(
        start_heading="E", rules={"turn_cost": 1}, include=["smooth"], path_format="none"
    )
    assert result.smooth["points"] == [[0, 0], [1, cols - 1]]
    checked = [event[smoothing.CHECKED] for event in pauses if event != "check"]
    assert [count // smoothing.COLUMNS_PER_SLICE for count in checked if count] == [1, 2, 3]
