"""Metres and round robots."""

import math

from playwright.sync_api import expect

from tests.browser.test_maps import picture

DOORS = [".....#.....", "...........", ".....#.....", ".....#.....", *["..........."] * 3]


def test_a_placed_map_shows_and_takes_metres(playground):
    app = playground()
    facts = b"image: lab.pgm\nresolution: 0.5\norigin: [-1, 2, 0]\noccupied_thresh: 0.65\nfree_thresh: 0.2\n"
    app.drop({"lab.yaml": facts, "lab.pgm": picture((9, 5), "PPM")})
    expect(app.note).to_contain_text("read as ros")
    app.settled().page.mouse.move(*app.centre((1, 1)))
    expect(app.page.locator("#where")).to_have_text("Row 1, column 1 (x -0.25 m, y 3.75 m): open")
    app.enter("Goal", "0.6, 2.1 m")
    assert app.request()["goal"] == [4, 3]
    app.new_board("Resize", 3, 9).page.mouse.move(*app.centre((1, 1)))
    expect(app.page.locator("#where")).to_contain_text("(x -0.25 m, y 3.75 m)")


def test_metres_turn_with_the_origins_yaw_and_outlast_a_resize(playground):
    app = playground(["...."] * 3, resolution=1, origin=[10, 20, math.pi / 2])
    app.enter("Goal", "7.5, 23.5 m")
    assert app.request()["goal"] == [0, 3]
    app.new_board("Resize", 2, 4).page.mouse.move(*app.centre((0, 3)))
    expect(app.page.locator("#where")).to_contain_text("(x 7.5 m, y 23.5 m)")


def test_a_radius_is_in_metres_on_a_placed_board_of_any_size(playground):
    app = playground(DOORS, resolution=0.1, start=[1, 1], goal=[1, 9])
    assert app.answer() == "8"
    app.enter("Agent radius, m", 0.1)
    assert app.answer() == "16"  # round by the wide door
    app.new_board("Resize", 70, 70)
    assert "board_id" in app.request() and app.answer() == "16"


def test_clearance_snapping_and_the_smooth_line_are_shown(playground):
    app = playground(["#......", *["......."] * 3], start=[0, 1], goal=[3, 5])
    app.enter("Smooth line", "true")
    expect(app.words).to_contain_text("The smooth line is 5 cells long.")
    assert app.colour_at((1.5, 3)) == app.theme_colour("broken")
    app.enter("Clearance, cells", 2)
    assert app.request()["rules"]["clearance"] == {"distance": 2, "weight": 1} and float(app.answer()) > 7
    app.enter("Snap within, cells", 1)
    app.enter("Start", "0, 0")
    expect(app.words).to_contain_text("1 point snapped")
