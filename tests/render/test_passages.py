"""Exits, links and terrain in pictures."""

import click
import numpy as np

from gridroute.cli.terminal import draw_in_text
from gridroute.render import marks, passages, tones
from tests.render.test_pictures import Drawn

ONE_WAY = {">": {"exits": ["E"]}}


def spots(line):
    return [tuple(map(float, pair.split(","))) for pair in line.get("points").split()]


def pointing(drawn):
    """The way that each arrowhead points, as [rows down, columns right]."""
    heads = [np.array(spots(line)) for line in drawn.shapes("exits", "polyline")]
    return [np.sign((2 * tip - one - other).round(1))[::-1].tolist() for one, tip, other in heads]


def test_each_exit_that_the_rules_can_use_is_an_arrow():
    legend = ONE_WAY | {"a": {"exits": ["N", "SW"]}, "b": {"exits": ["N", "E", "S", "W"]}}
    assert pointing(Drawn(["S>aGb"], legend=legend)) == [[0, 1], [-1, 0]]
    drawn = Drawn(["S>aG"], legend=legend, rules={"diagonals": "always"})
    assert pointing(drawn) == [[0, 1], [-1, 0], [1, -1]]
    assert "Exit" in drawn.words("legend")


def test_a_cell_with_no_exit_is_boxed():
    (box,) = Drawn(["S.G"], edits=[{"cell": [0, 1], "to": {"exits": []}}]).shapes("exits", "polyline")
    assert len(set(spots(box))) == 4


def test_where_arrows_would_not_fit_the_cells_are_tinted():
    drawn = Drawn(["." * 200] * 200, edits=[{"rect": [[50, 50], [60, 60]], "to": {"exits": ["E"]}}])
    assert drawn.colour(55, 55) == tones.PALETTE[tones.LIMITED]
    assert (pointing(drawn), "Limited exits" in drawn.words("legend")) == ([], True)


def test_a_route_is_not_drawn_across_the_cells_that_a_link_skips():
    drawn = Drawn(["S.@@@.G"], links=[{"from": [0, 1], "to": [0, 5]}, {"from": [0, 6], "to": [0, 0]}])
    runs = [line for line in map(spots, drawn.shapes("route", "polyline")) if len(line) == 2]
    assert runs == [[drawn.spot(0, col) for col in cols] for cols in ((0, 1), (5, 6))]
    assert drawn.colour(0, 3) == tones.PALETTE[2]
    arcs = [line for line in map(spots, drawn.shapes("links", "polyline")) if len(line) > 3]
    assert [(arc[0], arc[-1]) for arc in arcs] == [
        (drawn.spot(0, 1), drawn.spot(0, 5)),
        (drawn.spot(0, 6), drawn.spot(0, 0)),
    ]
    assert "Link" in drawn.words("legend") and "1 link" in drawn.words("caption")[1]


def test_links_in_a_row_and_links_to_a_diagonal_neighbour_are_each_an_arc():
    ends = [[0, 0], [1, 1], [2, 2]]
    drawn = Drawn([".##", "#.#", "##."], links=[{"from": ends[n], "to": ends[n + 1]} for n in (0, 1)])
    lines = drawn.shapes("route", "polyline")
    assert [len(spots(line)) for line in lines] == [passages.ARC_PIECES + 1, 3] * 2
    assert {line.get("stroke") for line in lines} == {marks.ROUTE_COLOUR}


def test_of_very_many_links_only_the_ends_are_shown():
    drawn = Drawn(["S...G"], links=[{"from": [0, 1], "to": [0, 3]}] * (passages.MAX_ARCS + 1))
    assert (len(drawn.shapes("links", "circle")), drawn.shapes("links", "polyline")) == (2, [])


def test_open_terrain_has_a_colour_and_its_name_stays_text():
    legend = {"s": {"terrain": "<b>&sand"}, "w": {"terrain": "water"}, "x": {"terrain": "x" * 100}}
    drawn = Drawn(["S...G", "ssswx"], legend=legend, terrain={"water": "solid", "<b>&sand": {"weight": 3}})
    assert [drawn.colour(1, col) for col in (0, 3)] == [tones.PALETTE[tones.TERRAIN], tones.PALETTE[2]]
    assert drawn.words("legend")[-3:] == ["Solid", "<b>&sand", "x" * 13 + "..."]
    assert drawn.words("weights") == ["3"] * 3


def test_the_rarest_of_many_terrains_share_a_colour():
    drawn = Drawn([[*range(255), 9]], legend={str(n): {"terrain": f"t{n}"} for n in range(255)})
    assert (drawn.words("legend")[-8], drawn.words("legend")[-1]) == ("t9", "Other terrain")


def test_waypoints_are_numbered_as_they_are_visited():
    drawn = Drawn(["S...G"], via=[[0, 3], [0, 1]], via_order="best")
    places = {text.text: float(text.get("x")) for text in drawn.shapes("waypoint", "text")}
    assert places == {"1": drawn.spot(0, 1)[0], "2": drawn.spot(0, 3)[0]}


def test_text_shows_exits_terrain_and_the_ends_of_links():
    legend = ONE_WAY | {"n": {"exits": ["N", "S"]}, "s": {"terrain": "sand"}}
    links = [{"from": [0, 1], "to": [0, 3]}, {"from": [1, 3], "to": [1, 5], "cost": 9}]
    drawn = Drawn(["S.@..G", ">ns.@."], legend=legend, links=links)
    assert click.unstyle(draw_in_text(drawn.problem, drawn.result, 80)).split() == ["SL@L*G", ">+:o@o"]
