"""Heights, corridors and catchments."""

import pytest
from playwright.sync_api import expect

FIELD = ["." * 9] * 5
HEIGHTS = [[0, 10, 30, 10], [0, 5, 20, 5], [0, 0, 0, 2]]


def cost_of(server, request):
    return f"{round(server.http.post('/v1/solve', json=request).json()['cost'], 2):,g}"


def words_at(app, cell):
    app.settled().page.mouse.move(*app.centre(cell))
    return app.page.locator("#where")


def test_a_hill_is_raised_drawn_and_priced(playground):
    app = playground(FIELD, start=[2, 0], goal=[2, 8])
    app.pick_tool("Hill")
    app.field("Height to add").fill("2")
    app.drag((1, 4), (3, 4))
    assert app.request()["heights"][2] == [0, 0, 0.52, 1.52, 2, 1.52, 0.52, 0, 0]
    assert app.request()["rules"] == {"slope": "tobler"}
    assert float(app.answer()) > 12
    assert app.colour_at((1, 4), 0.25, 0.25) == app.theme_colour("highland")
    expect(words_at(app, (1, 4))).to_contain_text("height 2")
    app.field("Height to add").fill("")
    app.press("Empty")
    assert app.answer() == "12"


def test_a_slope_with_no_heights_names_the_tool(playground, expected_refusals):
    expected_refusals.update((400, 422))
    expect(playground(FIELD, preset="hiking").error).to_contain_text("Raise some with Hill")


def test_a_hill_on_a_stored_board_counts_and_can_be_undone(playground, server):
    stored = server.http.post("/v1/boards", json={"board": ["." * 70] * 70}).json()["board_id"]
    app = playground(board_id=stored, start=[30, 0], goal=[30, 69])
    app.pick_tool("Hill")
    app.click((30, 4))
    assert float(app.answer()) > 69 and "heights" not in app.request()
    app.press("Undo")
    assert (app.answer(), app.request()["board_id"]) == ("69", stored)


def test_a_small_stored_board_keeps_its_heights_and_lends_them(playground, server):
    body = {"board": HEIGHTS, "cell_values": "heights", "resolution": 30}
    stored = server.http.post("/v1/boards", json=body).json()["board_id"]
    for cells in (
        {"board_id": stored},
        {"board": ["....", "....", ".#.."], "heights": stored, "resolution": 30},
    ):
        request = cells | {"preset": "hiking"}
        assert playground(**request).answer() == cost_of(server, request)


def test_a_corridor_is_the_cost_by_way_of_each_cell_up_to_a_limit(playground):
    app = playground(FIELD, start=[2, 0], goal=[2, 8])
    app.press("Heat map")
    app.field("The heat map shows").select_option("corridor")
    expect(words_at(app, (0, 4))).to_contain_text("cost 12")
    app.enter("Max cost", 10)
    expect(app.page.locator("#heat-most")).to_have_text("10")
    assert app.colour_at((0, 4)) == app.theme_colour("open")


@pytest.mark.parametrize("end", ["start", "goal"])
def test_catchments_colour_each_cell_by_its_nearest_end(playground, end):
    app = playground(FIELD, **{"start": [4, 4], "goal": [4, 4], end: [0, 0]})
    app.press("Heat map")
    app.field("The heat map shows").select_option(f"nearest{end.title()}")
    expect(app.page.locator("#heat-words")).to_contain_text(f"Add more with Add {end}")
    app.pick_tool(f"Add {end}")
    app.click((0, 8))
    expect(words_at(app, (2, 7))).to_contain_text("cost 3, nearest to 0, 8")
    left, far_left, right = (app.colour_at(cell, 0.3, 0.3) for cell in [(1, 1), (3, 2), (2, 7)])
    assert left == far_left != right
