import base64
import io
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image, ImageColor

from gridroute import operations, render
from gridroute.model.cells import OPEN, SOLID, WALL
from gridroute.model.limits import Limits
from gridroute.render import marks, scene, tones
from gridroute.render.shapes import Cells, Label, Scene
from gridroute.render.svg import write_svg

SVG = "{http://www.w3.org/2000/svg}"


class Drawn:
    def __init__(self, board, **fields):
        context = operations.Context(Limits())
        self.problem, budget = operations.read_problem(
            {"board": board, "timeout_ms": 60_000, **fields}, context
        )
        self.result = operations.solve_problem(self.problem, budget, context)
        self.svg = ElementTree.fromstring(render.draw(self.problem, self.result, "svg"))
        self.png = Image.open(io.BytesIO(render.draw(self.problem, self.result, "png")))
        layers = scene.scene_of(self.problem, self.result).layers
        self.cells = next(shape for shape in layers["board"] if isinstance(shape, Cells))

    def spot(self, row, col):
        cells, board = self.cells, self.problem.board
        return cells.left + (col + 0.5) * cells.width / board.cols, cells.top + (
            row + 0.5
        ) * cells.height / board.rows

    def colour(self, row, col):
        """The PNG's colour at a cell's middle; fractions reach the rest of it."""
        return "#" + bytes(self.png.getpixel(tuple(map(int, self.spot(row, col))))).hex()

    def shapes(self, layer, tag):
        return self.svg.findall(f"{SVG}g[@class='{layer}']//{SVG}{tag}")

    def words(self, layer):
        return [text.text for text in self.shapes(layer, "text")]


def test_a_robots_margin_and_snapped_point_are_shown_and_its_smooth_line_breaks_at_a_link():
    fields = {"rules": {"agent_radius": 1}, "snap": 1.5, "links": [{"from": [3, 3], "to": [1, 7]}]}
    drawn = Drawn([".....#....."] * 5, **fields, include=["smooth"])
    assert [drawn.colour(2, col) for col in (0, 5)] == [tones.PALETTE[tones.NO_ROOM], tones.PALETTE[WALL]]
    assert {"Within the radius", "Snapped from", "Smooth line"} <= set(drawn.words("legend"))
    lines = [line.get("points") for line in drawn.shapes("smooth", "polyline")]
    ends = [((1, 1), (3, 3)), ((1, 7), (3, 9))]
    assert lines == [" ".join("{:g},{:g}".format(*drawn.spot(*end)) for end in line) for line in ends]


def test_each_kind_of_cell_has_its_colour_in_both_formats():
    drawn = Drawn(["S.G", ".#@"])
    colours = [tones.PALETTE[kind] for kind in (OPEN, WALL, SOLID)]
    assert [drawn.colour(1, col) for col in range(3)] == colours
    outlines = {path.get("fill"): path.get("d") for path in drawn.shapes("board", "path")}
    assert [outlines[colour] for colour in colours[1:]] == ["M1 1h1v1h-1z", "M2 1h1v1h-1z"]
    assert drawn.png.size == (int(drawn.svg.get("width")), int(drawn.svg.get("height")))


def test_the_route_runs_through_the_middles_of_its_corners():
    drawn = Drawn(["S..", "##.", "##G"])
    (line,) = drawn.shapes("route", "polyline")
    spots = [tuple(map(float, pair.split(","))) for pair in line.get("points").split()]
    assert spots == [drawn.spot(0, 0), drawn.spot(0, 2), drawn.spot(2, 2)]
    assert drawn.colour(0, 1) == drawn.colour(1, 2) == marks.ROUTE_COLOUR


def test_the_ends_a_wait_and_a_broken_wall_are_marked_where_they_are():
    drawn = Drawn(["S.#G"], preset="wall-break-day-night", rules={"max_breaks": 1})
    assert drawn.colour(0.3, 0) == marks.START.colour
    assert drawn.colour(0.24, 1) == marks.WAIT.colour
    assert drawn.colour(0, 2) == marks.BROKEN_WALL.colour
    assert drawn.colour(0.28, 3) == marks.GOAL.colour
    assert drawn.words("caption")[:2] == ["Cost 5", "3 moves, 0 turns, 1 broken wall, 1 wait"]


def test_the_legend_lists_only_what_is_shown():
    assert Drawn(["S.G"]).words("legend") == ["S", "Start", "G", "Goal", "Route"]
    assert {"Wall", "Solid"} < set(Drawn(["S.G", "#.@"]).words("legend"))


def test_waypoints_are_numbered_and_every_goal_is_marked():
    drawn = Drawn(["....."], via=[[0, 2], [0, 1]], goals=[[0, 3], [0, 4]])
    assert (drawn.words("waypoint"), drawn.words("goal")) == (["1", "2"], ["G", "G"])


def test_weights_are_written_and_heavier_cells_are_darker():
    drawn = Drawn([[1, 1, 1, 1], [0.5, 2, 30, 1e300]], cell_values="weights", goal=[0, 3])
    assert drawn.words("weights") == ["0.5", "2", "30", "1e+300"]
    assert drawn.colour(1.3, 0) == tones.PALETTE[tones.LIGHT]
    lighter, darker = (ImageColor.getcolor(drawn.colour(1.3, col), "L") for col in (1, 3))
    assert lighter > darker


def test_edits_are_drawn_and_leave_the_board_as_it_was():
    edits = [{"cell": [1, 0], "to": "wall"}, {"cell": [1, 1], "to": {"weight": 4}}]
    drawn = Drawn(["S.G", "..."], edits=edits)
    assert (drawn.colour(1, 0), drawn.words("weights")) == (tones.PALETTE[WALL], ["4"])
    assert not drawn.problem.board.kinds.any()


@pytest.mark.parametrize("include", [[], ["explored"]])
def test_explored_cells_are_tinted_on_request(include):
    drawn = Drawn(["S.#G"], include=include, algorithm="dijkstra")
    assert drawn.colour(0, 1) == tones.PALETTE[OPEN + tones.EXPLORED * len(include)]
    assert ("Explored" in drawn.words("legend")) == bool(include)


@pytest.mark.parametrize(
    ("board", "fields", "title"),
    [
        (["S#G"], {}, "No route to the goal"),
        ([".#"], {}, "No route: the goal is blocked"),
        (["S.#G"], {"if_unreachable": "nearest"}, "Cost 1 to the nearest cell"),
        (["."], {}, "Cost 0"),
    ],
)
def test_every_outcome_is_drawn_and_named(board, fields, title):
    assert Drawn(board, **fields).svg.findtext(f"{SVG}title") == title


def test_a_large_board_is_one_embedded_image_with_every_cell_in_it():
    walls = np.random.default_rng(7).random((1000, 1000)) < 0.2
    walls[0] = walls[:, -1] = False
    drawn = Drawn(walls.astype(np.uint8))
    assert len(list(drawn.svg.iter())) < 100
    (image,) = drawn.shapes("board", "image")
    data = base64.b64decode(image.get("{http://www.w3.org/1999/xlink}href").partition(",")[2])
    assert np.array_equal(np.asarray(Image.open(io.BytesIO(data))) == WALL, walls)


@pytest.mark.parametrize("shape", [(1, 1), (1, 300_000), (300_000, 1), (3, 5000), (2500, 2500)])
def test_a_picture_is_of_bounded_size_whatever_the_boards_shape(shape):
    drawn = Drawn(np.zeros(shape, np.uint8))
    assert all(100 < side < 2300 for side in drawn.png.size)
    assert min(drawn.cells.width, drawn.cells.height) >= 12


def test_a_route_with_very_many_corners_is_painted_on_the_cells(monkeypatch):
    monkeypatch.setattr(scene, "MAX_CORNERS", 2)
    drawn = Drawn(["S..", "##.", "##G"])
    assert not drawn.shapes("route", "polyline")
    assert drawn.colour(0.4, 1) == marks.ROUTE_COLOUR


def test_very_many_marks_are_painted_on_the_cells():
    drawn = Drawn(["." + "#" * 1500 + "."], rules={"max_breaks": 1500})
    assert len(list(drawn.svg.iter())) < 100
    assert marks.BROKEN_WALL.colour == drawn.cells.palette[drawn.cells.tones[0, 700]]


def test_text_in_a_scene_stays_text():
    markup = '</text><script>alert("&")</script>'
    svg = write_svg(Scene(10, 10, markup, markup, {"words": [Label((0, 0), markup, 10, "#000000")]}))
    assert list(ElementTree.fromstring(svg).itertext()) == [markup] * 3


@pytest.mark.parametrize("cols", [4096, 40_000, 300_000])
def test_walls_finer_than_a_pixel_still_darken_it(cols):
    drawn = Drawn(np.arange(cols).reshape(1, cols) % 2)
    shades = (drawn.colour(0, cols // 2), tones.PALETTE[OPEN], tones.PALETTE[WALL])
    seen, light, dark = (ImageColor.getcolor(colour, "L") for colour in shades)
    assert seen == pytest.approx((light + dark) / 2, abs=10)
