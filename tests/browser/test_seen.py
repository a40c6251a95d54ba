"""What the page shows is in sight, and still true."""

import pytest
from playwright.sync_api import expect

from tests.support.browser import DESKTOP

OVERFLOWING = """() => {
    const { right } = document.querySelector(".stage").getBoundingClientRect();
    const controls = [...document.querySelectorAll(".stage :is(button, input, select, label)")];
    return controls.filter((each) => each.getBoundingClientRect().right > right).map((each) => each.id);
}"""


def test_a_heat_map_with_a_max_cost_shows_a_units_range(playground):
    app = playground(["." * 6] * 2)
    app.press("Heat map")
    app.enter("Max cost", 3)
    expect(app.page.locator("#heat-most")).to_have_text("3")
    assert app.settled().colour_at((1, 2), -0.2, -0.2) == app.theme_colour("hot")
    assert app.colour_at((1, 3), -0.3, -0.3) == app.theme_colour("open")


def test_a_wait_in_a_broken_wall_shows_beside_it(playground):
    app = playground(["S##.G"], preset="wall-break-day-night", rules={"max_breaks": 2})
    assert app.colour_at((0, 1)) == app.theme_colour("broken")
    assert app.colour_at((0, 1), 0.4, 0.4) == app.theme_colour("ink")


def test_the_smooth_line_is_there_after_playback(playground):
    app = playground(["#......", *["......."] * 3], start=[0, 1], goal=[3, 5], include=["smooth"])
    app.field("Playback position").fill("7")
    expect(app.page.locator("#moment")).to_contain_text("Tick 7")
    assert app.colour_at((1.5, 3)) == app.theme_colour("broken")


@pytest.mark.parametrize("phone", [False, True])
def test_the_cost_stays_in_sight_beside_the_last_rule(playground, phone):
    app = playground(phone=phone)
    app.page.locator("#more-rules summary").click()
    app.field("Time limit, ms").scroll_into_view_if_needed()
    expect(app.cost).to_be_in_viewport(ratio=1)


def test_a_caption_goes_with_the_change_that_outdates_it_and_comes_back_with_undo(playground):
    app = playground()
    app.press("Fleet")
    app.pick_tool("Erase")
    app.click((1, 0))
    expect(app.note).to_contain_text("Fleet, with your changes")
    app.press("Undo")
    expect(app.note).to_contain_text("Eight robots")
    app.press("Race track")
    app.press("Clear rules")
    app.enter("Turn cost", 1)
    expect(app.note).not_to_contain_text("cleared")


def test_no_control_of_the_board_covers_the_rules_at_any_width(playground):
    app = playground([".."])
    app.press("More tools")
    app.press("Heat map")
    try:
        for width in (320, 861, 920, 990):
            app.page.set_viewport_size({"width": width, "height": 800})
            assert app.page.evaluate(OVERFLOWING) == []
    finally:
        app.page.set_viewport_size(DESKTOP)
