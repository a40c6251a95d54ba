"""The cells that a Tiled map's objects and large tiles cover."""

import json
import random
from fractions import Fraction

import pytest

from gridroute.formats.tiled import painting
from tests.support.maps import drawn, json_layer, read, refusal, tiled_json, tmx

SIDE = 4


def level(*listed, side=SIDE, **tileset):
    layers = [{"type": "objectgroup", "name": "Walls", "objects": listed}]
    return tiled_json([[0] * side] * side, layers=layers, tilesets=[{"firstgid": 1, **tileset}])


def closed(node, **options):
    return " ".join(drawn(read(level(node, **options), layer="Walls").board))


def through(*points):
    return [{"x": x, "y": y} for x, y in points]


@pytest.mark.parametrize(
    ("node", "rows"),
    [
        ({"x": 10, "y": 10, "width": 20, "height": 10}, ".... .##. .... ...."),
        ({"x": 9, "y": 19, "width": 2, "height": 2}, ".... ##.. ##.. ...."),
        ({"x": -50, "y": 35, "width": 500, "height": 500}, ".... .... .... ####"),
        ({"x": 90, "y": -90, "width": 5, "height": 5}, ".... .... .... ...."),
        ({"x": 20, "y": 0, "width": 30, "height": 10, "rotation": 90}, ".#.. .#.. .#.. ...."),
        ({"x": 20, "y": 10, "point": True, "properties": {"solid": True}}, ".... ..#. .... ...."),
        ({"x": 9.7, "y": 9.9, "width": 10.5, "height": 10.3}, ".... .#.. .... ...."),
        ({"x": 9.8, "y": 0, "width": 0.4, "height": 10}, "##.. .... .... ...."),
        ({"x": 9.9, "polyline": through((0, 0), (0, 20))}, "#... #... .... ...."),
        ({"x": 7, "y": 7, "width": 26, "height": 26, "ellipse": True}, ".##. #### #### .##."),
        ({"x": 0, "y": 7, "width": 40, "height": 26, "capsule": True}, "#### #### #### ####"),
        ({"x": 0, "y": 9, "width": 40, "height": 22, "ellipse": True}, ".##. #### #### .##."),
        ({"polygon": through((0, 0), (40, 0), (0, 40))}, "#### ###. ##.. #..."),
        ({"x": 5, "y": 5, "polyline": through((0, 0), (30, 0), (30, 30))}, "#### ...# ...# ...#"),
        ({"gid": 1, "x": 10, "y": 30, "width": 10, "height": 20}, ".... .#.. .#.. ...."),
    ],
)
def test_an_object_closes_the_cells_that_it_overlaps(node, rows):
    assert closed(node) == rows


def test_a_tile_object_hangs_from_the_point_that_its_tileset_names():
    node = {"gid": 1 | 1 << 31, "x": 20, "y": 20}
    assert closed(node, tilewidth=20, tileheight=20, objectalignment="center") == ".... .##. .##. ...."
    assert closed(node, tilewidth=10, tileheight=10, objectalignment="topright") == ".... .... .#.. ...."


def test_a_line_between_open_cells_is_refused():
    assert "line" in refusal(read, level({"polyline": through((20, 0), (20, 20))})).detail
    assert "line" in refusal(read, level({"y": 10, "width": 20})).detail


def test_a_line_along_a_wall_or_the_edge_of_the_map_closes_nothing():
    line = {"polyline": through((0, 40), (0, 0), (20, 0), (20, 20))}
    assert drawn(read(level(line, {"x": 10, "width": 10, "height": 20})).board) == [
        ".#..",
        ".#..",
        "....",
        "....",
    ]


def shaped(width, height, *shapes):
    return {"id": 0, "imagewidth": width, "imageheight": height, "objectgroup": {"objects": shapes}}


def with_tile(gid=1, layer=(), fields=(), **tileset):
    """The tile is in row 2 and column 1."""
    gids = [[gid if (row, col) == (2, 1) else 0 for col in range(SIDE)] for row in range(SIDE)]
    layers = [json_layer(gids, "Walls") | dict(layer)]
    return tiled_json(gids, layers=layers, tilesets=[{"firstgid": 1, **tileset}], **dict(fields))


TRUNK = shaped(20, 30, {"x": 1, "y": 21, "width": 8, "height": 9.4})
ACROSS, DOWN, DIAGONALLY = 1 << 31, 1 << 30, 1 << 29


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        (with_tile(tilewidth=20, tileheight=30), ".##. .##. .##. ...."),
        (with_tile(tilewidth=12, tileheight=15), ".... .... .#.. ...."),
        (with_tile(tilewidth=20, tileheight=30, tilerendersize="grid"), ".... .... .#.. ...."),
        (with_tile(tileoffset={"x": 10, "y": -20}), "..#. .... .... ...."),
        (with_tile(tilewidth=90, tileheight=90, tiles=[shaped(20, 10)]), ".... .... .##. ...."),
        (with_tile(tiles=[shaped(10, 10, {"x": -3, "width": 16, "height": 2})]), ".... .... .#.. ...."),
        (with_tile(tiles=[TRUNK]), ".... .... .#.. ...."),
        (with_tile(1 | ACROSS, tiles=[TRUNK]), ".... .... ..#. ...."),
        (with_tile(1 | DOWN, tiles=[TRUNK]), ".#.. .... .... ...."),
        (with_tile(1 | DIAGONALLY, tiles=[TRUNK]), ".... ...# .... ...."),
        (with_tile(1 | DIAGONALLY | ACROSS, tiles=[TRUNK]), ".... .#.. .... ...."),
    ],
    ids=lambda value: value[-19:],
)
def test_a_tile_closes_the_cells_under_its_picture_or_its_shapes(text, rows):
    assert " ".join(drawn(read(text).board)) == rows


def test_a_tile_objects_shapes_and_offset_are_scaled_and_flipped_with_it():
    node = {"gid": 1 | ACROSS, "y": 30, "width": 40, "height": 30}
    assert closed(node, tiles=[TRUNK]) == ".... .... ..## ...."
    assert closed(node, tiles=[TRUNK], tileoffset={"x": -10, "y": 10}) == ".... .... .... ##.."


ISOMETRIC = {"orientation": "isometric", "tilewidth": 20, "tileheight": 10}


@pytest.mark.parametrize(
    ("layer", "rows"),
    [
        ({}, ".... .... .#.. ...."),
        ({"offsety": -10}, ".... .... .#.. ...."),
        ({"offsetx": 10, "offsety": 5}, ".... .... ..#. ...."),
    ],
)
def test_an_isometric_tile_closes_the_cell_that_it_stands_on(layer, rows):
    text = with_tile(layer=layer, fields=ISOMETRIC, tilewidth=20, tileheight=40)
    assert " ".join(drawn(read(text).board)) == rows


def test_a_wide_isometric_tile_with_a_shape_is_refused_until_an_option_says():
    text = with_tile(fields=ISOMETRIC, tiles=[shaped(40, 40, {"width": 40, "height": 40})])
    assert "`shapes=false`" in refusal(read, text).detail
    assert read(text, shapes=False).board.open_cells == 15


@pytest.mark.parametrize(
    ("node", "rows"),
    [
        ({"x": 10, "y": 20, "width": 20, "height": 10}, ".... .... .##. ...."),
        ({"gid": 1, "x": 20, "y": 30, "width": 20, "height": 40}, ".... .... .#.. ...."),
    ],
)
def test_isometric_objects_are_placed_in_tile_heights_along_both_axes(node, rows):
    assert " ".join(drawn(read(json.dumps(json.loads(level(node)) | ISOMETRIC)).board)) == rows


def test_objects_are_read_from_xml_with_their_layers_offset():
    layer = (
        '<objectgroup name="Walls" offsetx="10"><object x="0" y="0" width="10" height="10"/>'
        '<object x="10" y="10"><polygon points="0,0 10,0 5,9"/></object></objectgroup>'
    )
    assert drawn(read(tmx([[1] * 3] * 2, more_layers=layer), layer="Walls").board) == [".#.", "..#"]


def area_within(polygon, row, col):
    """Cuts the polygon down to the cell, one side at a time, in exact fractions."""
    for axis, limit, way in ((0, col, 1), (0, col + 1, -1), (1, row, 1), (1, row + 1, -1)):
        kept = []
        for a, b in zip(polygon, polygon[1:] + polygon[:1], strict=True):
            depth_a, depth_b = way * (a[axis] - limit), way * (b[axis] - limit)
            if depth_a >= 0:
                kept.append(a)
            if depth_a * depth_b < 0:
                kept.append([p + (q - p) * depth_a / (depth_a - depth_b) for p, q in zip(a, b, strict=True)])
        polygon = kept
    return sum(a[0] * b[1] - b[0] * a[1] for a, b in zip(polygon, polygon[1:] + polygon[:1], strict=True))


def test_random_polygons_close_just_the_cells_that_they_share_an_area_with():
    rng, rays = random.Random(1), [(1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1), (0, -1), (1, -1)]
    for _ in range(150):
        # A star: its corners go once round a centre, so that it never crosses itself.
        x, y, step = rng.randrange(0, 80, 5), rng.randrange(0, 80, 5), rng.choice([1, 5, 10])
        reaches = [rng.randrange(step, 50, step) for _ in rays]
        points = [(x + dx * reach, y + dy * reach) for (dx, dy), reach in zip(rays, reaches, strict=True)]
        exact = [[Fraction(value, 10) for value in point] for point in points]
        rows = ("".join(".#"[area_within(exact, row, col) != 0] for col in range(8)) for row in range(8))
        assert closed({"polygon": through(*points)}, side=8) == " ".join(rows), points


def test_the_work_on_objects_is_limited(monkeypatch):
    monkeypatch.setattr(painting, "MAX_WORK", 3 * painting.WORK_PER_OBJECT)
    point = {"x": 1, "y": 1, "width": 1, "height": 1}
    assert read(level(point, point), layer="Walls").board.open_cells == SIDE * SIDE - 1
    refusal(read, level(point, point, point), layer="Walls", code="too-large")
