"""Gates, keys, doors, jumps, heights and large areas in pictures."""

import base64
import io
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image, ImageColor

import gridroute
from gridroute.model.areas import Region
from gridroute.model.cells import OPEN, WALL
from gridroute.render import tones
from tests.render.test_pictures import SVG, Drawn

PLAIN = tones.PALETTE[OPEN]


def centres(drawn, layer):
    return {(float(disc.get("cx")), float(disc.get("cy"))) for disc in drawn.shapes(layer, "circle")}


def grey(drawn, row, col):
    return ImageColor.getcolor(drawn.colour(row, col), "L")


def test_a_key_and_its_door_bear_the_number_of_their_lock():
    locks = [{"key": [[1, 0]], "door": {"rect": [[0, 2], [1, 2]]}}, {"key": [[1, 4]], "required": True}]
    drawn = Drawn(["S...G", "..#.."], locks=locks)
    assert (drawn.words("key"), drawn.words("door")) == (["0", "1"], ["0"])
    assert centres(drawn, "key") == {drawn.spot(1, 0), drawn.spot(1, 4)}
    assert drawn.colour(1, 2) == tones.PALETTE[WALL]
    assert {"Key", "Door"} <= set(drawn.words("legend")) and "2 keys" in drawn.words("caption")[1]


def test_a_cell_that_several_closures_cover_has_one_gate():
    drawn = Drawn(
        ["S..G"], closures=[{"cells": [[0, 1]], "from": tick, "until": tick + 1} for tick in (1, 5)]
    )
    assert (len(drawn.shapes("timed-gate", "circle")), centres(drawn, "timed-gate")) == (
        1,
        {drawn.spot(0, 1)},
    )


def test_a_jump_is_an_arc_and_is_counted():
    drawn = Drawn(["S@G"], rules={"jumps": [{"by": [0, 2]}]})
    assert centres(drawn, "route") == {drawn.spot(0, 0), drawn.spot(0, 2)}
    assert "Jump" in drawn.words("legend") and "1 jump" in drawn.words("caption")[1]


def test_of_two_areas_the_cells_that_the_route_joins_are_marked():
    drawn = Drawn(["......"], starts=[[0, 0], [0, 1]], goals={"rect": [[0, 4], [0, 5]]})
    assert centres(drawn, "possible-start") == {drawn.spot(0, 0), drawn.spot(0, 1)}
    assert centres(drawn, "start") == {drawn.spot(0, 1)}
    assert [float(text.get("x")) for text in drawn.shapes("goal", "text")] == [drawn.spot(0, 4)[0]]


def test_without_a_route_no_cell_of_an_area_is_singled_out():
    drawn = Drawn(["..#.."], starts=[[0, 0], [0, 1]], goals={"rect": [[0, 3], [0, 4]]})
    assert drawn.words("start") + drawn.words("goal") == []
    assert {"Possible start", "Goal area"} <= set(drawn.words("legend"))


def test_higher_ground_is_darker_in_both_formats_and_walls_keep_their_colour():
    drawn = Drawn(["S.G.", "...#"], heights=[[0, 0, 0, 0], [-5, 10, 20, None]])
    assert grey(drawn, 1, 0) > grey(drawn, 1, 1) > grey(drawn, 1, 2)
    assert drawn.colour(1, 3) == tones.PALETTE[WALL]
    assert drawn.words("legend")[-2:] == ["Height -5", "Height 20"]
    (image,) = drawn.shapes("board", "image")
    data = base64.b64decode(image.get("{http://www.w3.org/1999/xlink}href").partition(",")[2])
    assert Image.open(io.BytesIO(data)).getpixel((2, 1)) == ImageColor.getrgb(drawn.colour(1, 2))


def test_a_slope_that_faces_the_north_west_is_the_lighter():
    drawn = Drawn(["." * 41] * 20, goal=[0, 1], heights=[[20 - abs(col - 20) for col in range(41)]] * 20)
    assert grey(drawn, 10, 10) > grey(drawn, 10, 30)


@pytest.mark.parametrize("height", [7, None, 1e100])
def test_level_or_unknown_ground_is_not_shaded(height):
    assert Drawn(["SG."], heights=[[height] * 3]).colour(0, 2) == PLAIN


def test_a_gate_shows_though_it_is_thinner_than_a_pixel():
    gate = {"cells": {"rect": [[0, 5000], [499, 5000]]}, "until": 2}
    drawn = Drawn(np.zeros((500, 10_000), np.uint8), goal=[0, 1], closures=[gate])
    assert drawn.colour(450, 5000) != PLAIN == drawn.colour(450, 5020)


@pytest.mark.parametrize(
    ("of", "ends"), [("solve", ["starts", "goals"]), ("field", ["starts"]), ("field", ["goals"])]
)
def test_a_large_area_is_drawn_without_listing_its_points(monkeypatch, of, ends):
    monkeypatch.setattr(Region, "__iter__", None)
    areas = {"starts": {"rect": [[0, 0], [299, 99]]}, "goals": {"rect": [[0, 200], [299, 299]]}}
    board = gridroute.Board(np.zeros((300, 300), np.uint8))
    picture = ElementTree.fromstring(board.render(of=of, **{name: areas[name] for name in ends}))
    layers = {group.get("class") for group in picture.findall(f"{SVG}g")}
    assert layers >= {{"starts": "possible-start", "goals": "goal-area"}[name] for name in ends}
    assert len(list(picture.iter())) < 100
