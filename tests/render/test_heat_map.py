import io
from xml.etree import ElementTree

import numpy as np
import pytest
from PIL import Image, ImageColor

from gridroute import Board
from gridroute.render.heat_map import FIRST_SHADE, HEAT_PALETTE


def texts(svg, layer):
    return [text.text for text in ElementTree.fromstring(svg).iterfind(f"*[@class='{layer}']/{{*}}text")]


def test_the_scale_spans_the_costs_and_the_key_names_the_rest():
    svg = Board([".....#.@"]).render(of="field", rules={"start_cost": 2, "step_cost": 10})
    assert texts(svg, "scale") == ["2", "12", "22", "32", "42"]
    assert texts(svg, "costs")[-4:] == ["12", "22", "32", "42"]
    assert texts(svg, "legend") == ["S", "Start", "Out of reach", "Wall", "Solid"]


def test_a_dearer_cell_is_darker():
    greys = [ImageColor.getcolor(colour, "L") for colour in HEAT_PALETTE[FIRST_SHADE:]]
    assert greys == sorted(greys, reverse=True)
    png = Board(np.zeros((200, 480), np.uint8)).render("png", of="field")
    picture = np.array(Image.open(io.BytesIO(png)).convert("L"), int)
    across = picture[len(picture) // 2, 30:-30]
    assert (np.diff(across) <= 0).all() and across[0] - across[-1] > 100


@pytest.mark.parametrize(
    ("fields", "scale"), [({"max_cost": 0}, ["0"]), ({"max_cost": 1, "rules": {"start_cost": 2}}, [])]
)
def test_a_field_of_one_cost_or_of_none_is_drawn(fields, scale):
    assert texts(Board(["..."]).render(of="field", **fields), "scale") == scale


def test_the_route_takes_a_fields_body_and_refuses_as_a_field_does(client):
    body = {"board": ["S..", ".#."], "max_cost": 2}
    assert "4 cells within reach" in client.post("/v1/render?of=field", json=body).text
    bad = body | {"via": [[0, 1]]}
    assert client.post("/v1/render?of=field", json=bad).json == client.post("/v1/field", json=bad).json
    assert client.post("/v1/render?of=matrix", json=body).status_code == 422


def test_a_corridor_shows_both_its_ends_and_its_best_routes_in_one_shade():
    board = Board(np.random.default_rng(1).uniform(1, 9, (30, 30)), cell_values="weights")
    svg = board.render(of="field", start=(0, 0), goal=(29, 29), max_cost=board.solve().cost)
    assert "through each cell" in svg and {"Start", "Goal"} < {*texts(svg, "legend")}
    assert len(texts(svg, "scale")) == 1


def test_catchments_have_a_border_on_small_boards_and_on_large():
    svg = Board(["....", "...."]).render(of="field", starts=[(0, 0), (0, 3)], include=["nearest"])
    assert len(ElementTree.fromstring(svg).find("*[@class='borders']")) == 2
    board, starts = Board(np.zeros((100, 960), np.uint8)), [(50, 0), (50, 400)]
    png = board.render("png", of="field", starts=starts, include=["nearest"])
    plain = board.render("png", of="field", starts=starts)
    one, other = (np.array(Image.open(io.BytesIO(each)).convert("L"), int)[100] for each in (png, plain))
    assert np.count_nonzero(other - one > 100) == 1
