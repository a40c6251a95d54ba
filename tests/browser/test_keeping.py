"""Work is never lost: undo, the address, and boards that the service no longer has."""

import pytest
from playwright.sync_api import expect

from tests.browser.test_maps import picture
from tests.support.browser import Playground, link_to

OPEN_BOARD = [".....", ".....", "....."]
ACROSS = {"start": [0, 0], "goal": [0, 4]}


def recorded(app):
    """Waits until the browser's history holds the problem, and gives its request."""
    request = app.settled().request()
    app.until("(request) => JSON.stringify(history.state?.request) === JSON.stringify(request)", request)
    return request


def test_each_stroke_drag_and_typed_value_is_one_step_to_undo_and_redo(visit):
    app = Playground(visit("/" + link_to({"board": OPEN_BOARD, **ACROSS}))).settled()
    undo, redo = (app.page.get_by_role("button", name=name) for name in ("Undo", "Redo"))
    expect(undo).to_be_disabled()
    steps = [app.request()]
    for act in (
        lambda: app.drag((0, 2), (1, 2)),
        lambda: app.drag((0, 4), (2, 4)),
        lambda: app.type_slowly("Turn cost", "1", "25"),
        lambda: app.drag((0, 2), (1, 2)),
    ):
        act()
        steps.append(app.request())
    for step in steps[-2::-1]:
        app.page.keyboard.press("Control+z")
        assert app.request() == step
    expect(undo).to_be_disabled()
    assert (app.answer(), app.field("Turn cost").input_value()) == ("4", "")
    assert app.colour_at((1, 2), 0.25, 0.25) == app.theme_colour("open")
    for step in steps[1:]:
        redo.click()
        assert app.request() == step
    expect(redo).to_be_disabled()
    undo.click()
    app.click((2, 0))
    expect(redo).to_be_disabled()


@pytest.mark.parametrize("button", ["Empty", "Random", "Race track", "Clear rules"])
def test_whatever_replaces_the_work_can_be_undone(playground, button):
    app = playground(OPEN_BOARD, **ACROSS, rules={"turn_cost": 10})
    app.drag((0, 2), (1, 2))
    drawn = app.request()
    app.press(button)
    assert app.request() != drawn
    app.press("Undo")
    assert (app.request(), app.answer()) == (drawn, "28")


def test_the_work_outlasts_a_reload_a_new_board_and_a_trip_to_the_api_reference(visit):
    app = Playground(page := visit()).settled()
    app.click((1, 3))
    app.enter("Step cost", 2)
    drawn, cost = recorded(app), app.answer()
    page.reload()
    assert (app.answer(), app.request()) == (cost, drawn)

    app.press("Empty")
    assert recorded(app)["rules"] == {
        "step_cost": 2
    }  # the reload did not make the example's rules the user's
    page.go_back()
    expect(app.cost).to_have_text(cost)

    page.get_by_role("link", name="API reference").click()
    page.wait_for_url("**/docs")
    page.go_back()
    assert (app.answer(), app.request()) == (cost, drawn)


def test_what_a_fleet_sets_aside_outlasts_a_reload_and_a_link(visit):
    link = {"from": [1, 0], "to": [1, 4]}
    alone = {"board": OPEN_BOARD, "start": [0, 1], "goal": [0, 3], "via": [[1, 2]], "links": [link]}
    app = Playground(visit("/" + link_to(alone))).settled()
    app.pick_tool("Add robot")
    app.drag((2, 0), (2, 3))
    recorded(app)
    address = app.page.evaluate("() => location.hash")
    for reopen in (app.page.reload, lambda: app.follow(address)):
        reopen()
        app.settled().pick_tool("Erase")
        for robot in app.request()["agents"]:
            app.click(robot["start"])
        assert app.request() == alone
        app.press("Undo")


def test_the_tool_and_the_heat_map_outlast_a_reload(visit):
    app = Playground(visit("/" + link_to({"board": OPEN_BOARD, **ACROSS}))).settled()
    app.press("Heat map")
    app.enter("The heat map shows", "goal")
    app.pick_tool("Terrain")
    app.enter("Terrain to paint", "bog")
    app.click((2, 2))
    recorded(app)
    app.page.reload()
    expect(app.settled().page.get_by_role("radio", name="Terrain")).to_be_checked()
    expect(app.field("Terrain to paint")).to_have_value("bog")
    expect(app.field("The heat map shows")).to_have_value("goal")
    expect(app.page.locator("#heat-most")).to_have_text("6")


def test_a_history_entry_of_the_first_release_opens(visit):
    remarks = {"lent": [], "judgeBreaks": None, "example": None, "note": "Mine.", "warnings": []}
    entry = {
        "request": {"board": OPEN_BOARD, **ACROSS, "via": [[2, 2]], "rules": {"step_cost": 2}},
        "remarks": remarks | {"settings": {"rules/step_cost": 2}},
    }
    page = visit("/healthz")
    page.evaluate("(entry) => history.replaceState(entry, '', '/#too-long')", entry)
    page.reload()
    app = Playground(page)
    assert (app.answer(), app.request(), app.note.inner_text()) == ("16", entry["request"], "Mine.")


def test_the_address_is_a_link_to_the_problem(playground):
    app = playground(OPEN_BOARD, **ACROSS)
    app.click((0, 2))
    drawn, address = recorded(app), app.page.evaluate("() => location.hash")
    assert playground().follow(address).request() == drawn


def test_a_problem_too_long_for_a_link_outlasts_a_reload_and_its_address_says_so(visit):
    weights = [[1 + (row * 64 + col) ** 0.5 for col in range(64)] for row in range(64)]
    app = Playground(visit("/" + link_to({"board": weights, "cell_values": "weights"}))).settled()
    app.click((5, 5))
    drawn = recorded(app)
    app.press("Link")
    expect(app.page.locator("#copied")).to_contain_text("too large for a link")
    app.page.reload()
    assert app.settled().request() == drawn
    app.follow(app.page.evaluate("() => location.hash"))
    expect(app.error).to_contain_text("too large for a link")


def test_an_address_that_the_browser_refuses_for_now_is_written_later(visit):
    app = Playground(visit()).settled()
    app.page.clock.install()
    app.page.evaluate(
        """() => { history.replaceState = () => {
            delete history.replaceState;
            window.wasRefused = true;
            throw new DOMException("Too many calls.", "SecurityError");
        } }"""
    )
    app.click((1, 3))
    app.until("() => window.wasRefused")
    app.page.clock.fast_forward(5000)
    assert recorded(app)["board"][1][3] == "#"


def test_a_deleted_map_is_stored_again_even_after_a_reload(visit, server, expected_refusals):
    expected_refusals.add(404)
    app = Playground(visit()).settled().new_board("Empty", 70, 71)
    for step in range(2):
        app.click((10 + step, 10))
        assert server.http.delete(f"/v1/boards/{recorded(app)['board_id']}").status_code == 204
        app.page.reload() if step else app.enter("Start cost", 0)
        assert app.answer() == "139"
        assert server.http.get(f"/v1/boards/{app.request()['board_id']}").json()["open_cells"] == 4969 - step


def test_a_deleted_map_of_millions_of_cells_outlasts_a_reload(visit, server, expected_refusals):
    expected_refusals.add(404)
    app = Playground(visit()).settled()
    app.drop({"yard.png": picture((1500, 1400))})
    expect(app.cost).to_have_text("2,898")
    app.pick_tool("Wall")
    app.click((700, 700))
    drawn = recorded(app)
    server.http.delete(f"/v1/boards/{drawn['board_id']}")
    app.page.reload()
    assert app.answer() == "2,898"
    assert server.http.get(f"/v1/boards/{app.request()['board_id']}").json()["open_cells"] == 1500 * 1400 - 1
