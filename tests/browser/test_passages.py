"""Gates, keys and doors, jumps, areas and agents to avoid: drawn, priced, played and kept."""

import pytest
from playwright.sync_api import expect

from tests.browser.test_keeping import recorded
from tests.browser.test_rules import NO_COST
from tests.support.browser import Playground, link_to

HALL = ["....."]
SPLIT = ["..@..", "..@..", "..@.."]
GATE = {"cells": [[0, 2]], "from": 0, "until": 4, "every": 8}
LOCK = {"key": [[2, 0]], "door": [[0, 2]]}


def test_the_first_screen_offers_neither_the_further_examples_nor_their_tools(visit):
    app = Playground(page := visit()).settled()
    gate, example = page.get_by_role("radio", name="Gate"), page.get_by_role("button", name="Gates")
    assert (gate.count(), example.count()) == (0, 0)
    app.press("More…")
    example.click()
    expect(gate).to_be_checked()


def test_a_gate_is_drawn_widened_timed_and_erased(playground):
    app = playground(SPLIT, goal=[0, 4])
    app.pick_tool("Gate")
    app.click((0, 2))
    assert (app.request()["closures"], app.answer()) == ([GATE], "6")
    app.click((1, 2))
    app.enter("Gate 1 until", 6)
    assert (app.request()["closures"], app.answer()) == (
        [GATE | {"cells": [[0, 2], [1, 2]], "until": 6}],
        "8",
    )
    app.pick_tool("Erase")
    app.drag((0, 2), (1, 2))
    assert ("closures" in app.request(), app.answer()) == (False, "4")


def test_a_gates_time_applies_only_when_it_is_whole_and_fits_the_others(playground, expected_refusals):
    expected_refusals.update((400, 422))
    app = playground(HALL, closures=[GATE])
    app.type_slowly("Gate 1 until", "6", ".5")
    assert (app.request()["closures"], app.answer(), app.is_marked("Gate 1 until")) == ([GATE], NO_COST, True)
    app.enter("Gate 1 until", 9)
    assert (app.answer(), app.is_marked("Gate 1 until")) == (NO_COST, True)
    expect(app.message_beside("Gate 1 until")).to_contain_text("Gate 1: ")
    app.enter("Gate 1 every", "")
    assert app.answer() == "11"


def test_a_gate_can_be_drawn_on_the_first_example_whose_cycle_gives_way(playground):
    app = playground()
    app.pick_tool("Gate")
    app.drag((4, 7), (5, 7))
    assert app.answer().isdigit() and "cycle" not in app.request()["rules"]
    expect(app.note).to_contain_text("cycle is gone")
    app.press("Undo")
    assert "cycle" in app.request()["rules"]


def test_a_gate_opens_and_shuts_as_the_route_plays(playground):
    app = playground(["." * 9], closures=[GATE])
    shut = []
    for tick in (3, 7, 8):
        app.play_to(tick)
        shut.append(app.colour_at((0, 2), 0.3, 0) == app.theme_colour("gate"))
    assert shut == [True, False, True]


def test_a_fleet_keeps_a_gate_if_the_api_takes_one_and_otherwise_sets_it_aside(playground, server):
    fleet = {"board": HALL, "agents": [{"start": [0, 0], "goal": [0, 4]}], "closures": [GATE]}
    is_taken = server.http.post("/v1/fleet", json=fleet).is_success
    app = playground(**fleet)
    assert (app.answer(), app.page.locator("#unseen").is_visible()) == (
        ("6", False) if is_taken else ("4", True)
    )


def test_a_door_needs_its_key_and_the_key_can_be_dragged(playground):
    app = playground(SPLIT, goal=[0, 4])
    app.pick_tool("Door")
    app.click((0, 2))
    expect(app.note).to_contain_text("no key yet")
    app.pick_tool("Key")
    app.click((2, 0))
    app.pick_tool("Door")
    app.click((0, 2))
    assert (app.request()["locks"], app.answer()) == ([LOCK], "8")
    expect(app.words).to_contain_text("picks up key 1")
    app.drag((2, 0), (2, 4))
    assert app.answer() == "No route"
    app.press("Remove key 1")
    assert app.answer() == "4"


def test_a_key_with_no_door_is_fetched_once_it_is_required(playground):
    app = playground(["..."] * 3, goal=[0, 2])
    app.pick_tool("Key")
    app.click((2, 1))
    assert app.answer() == "2"
    app.enter("Key 1 is required", "true")
    assert app.answer() == "6"


def test_a_door_opens_as_its_key_is_picked_up(playground):
    app = playground([".....", "..@..", "..@.."], goal=[0, 4], locks=[LOCK])
    is_open = []
    for tick in (1, 2):
        app.play_to(tick)
        is_open.append(app.colour_at((0, 2), 0.3, 0.25) == app.theme_colour("open"))
    assert is_open == [False, True]
    expect(app.page.locator("#moment")).to_contain_text("picks up key 1")


def test_a_jump_is_drawn_once_for_all_ways_or_for_one(playground):
    app = playground(SPLIT, goal=[0, 4])
    app.pick_tool("Jump")
    app.drag((0, 0), (0, 1))
    expect(app.note).to_contain_text("ordinary move")
    app.drag((0, 0), (2, 1))
    assert (len(app.request()["rules"]["jumps"]), app.answer()) == (8, "4")
    app.enter("Jump 1 by 2 cost", 10)
    assert app.answer() == "13"
    expect(app.page.locator("#parts")).to_contain_text("Jumps")
    app.enter("Most jumps", 1)
    app.press("Remove jump 1 by 2")
    assert "rules" not in app.request()
    app.field("Ways to jump").select_option("one way")
    app.drag((1, 3), (1, 1))
    assert (app.request()["rules"], app.answer()) == ({"jumps": [{"by": [0, -2]}]}, "No route")


def test_an_area_of_goals_is_drawn_and_can_be_erased_or_removed(playground):
    app = playground(["......"], goals={"rect": [[0, 2], [0, 4]]})
    assert app.answer() == "2"
    assert app.colour_at((0, 3)) != app.colour_at((0, 5))
    app.pick_tool("Erase")
    app.click((0, 2))
    assert app.answer() == "3"
    app.press("Remove goal area")
    assert (app.answer(), app.request()["goal"]) == ("5", [0, 5])


def test_an_agent_to_avoid_moves_as_the_route_plays_and_can_be_removed(playground):
    app = playground(["...", "@.@"], goal=[0, 2], avoid=[{"path": [[1, 1], [0, 1], [1, 1]]}])
    assert app.answer() == "3"
    is_home = []
    for tick in (1, 2):
        app.play_to(tick)
        is_home.append(app.colour_at((1, 1), 0, 0.25) == app.theme_colour("paper"))
    assert is_home == [False, True]
    app.press("Remove agent 1")
    assert app.answer() == "2"


def test_a_smaller_board_keeps_what_lies_on_it(playground):
    closures = [GATE | {"cells": {"rect": [[0, 2], [2, 2]]}}, {"cells": [[2, 4]]}]
    locks = [{"key": [[1, 0]], "door": [[0, 3], [2, 3]]}, LOCK]
    app = playground(HALL * 3, goal=[0, 4], closures=closures, locks=locks).new_board("Resize", 2, 5)
    assert app.request()["closures"] == [GATE | {"cells": {"rect": [[0, 2], [1, 2]]}}]
    assert app.request()["locks"] == [{"key": [[1, 0]], "door": [[0, 3]]}]


@pytest.mark.parametrize("by_keyboard", [False, True])
def test_each_use_of_a_tool_is_one_step_to_undo_and_all_outlast_a_reload_and_a_link(visit, by_keyboard):
    app = Playground(page := visit("/" + link_to({"board": SPLIT}))).settled()

    def use(cell):
        if not by_keyboard:
            app.click(cell)
            return
        page.locator("#board").focus()
        for key in ["Shift+ArrowUp", "Shift+ArrowLeft", *["ArrowDown"] * cell[0], *["ArrowRight"] * cell[1]]:
            page.keyboard.press(key)
        page.keyboard.press("Space")

    steps = [app.request()]
    uses = {"Gate": [(0, 2)], "Key": [(2, 0)], "Door": [(2, 2)], "Hill": [(1, 4)], "Add start": [(1, 0)]}
    for tool, cells in (uses | {"Jump": [(0, 1), (2, 1)]}).items():
        app.pick_tool(tool)
        for cell in cells:
            use(cell)
        assert app.request() not in steps
        steps.append(app.request())
    for step in steps[-2::-1]:
        app.press("Undo")
        assert app.request() == step
    for _ in steps[1:]:
        app.press("Redo")
    cost, _ = app.answer(), recorded(app)
    page.reload()
    assert (app.answer(), app.request()) == (cost, steps[-1])
    other = Playground(visit("/" + page.evaluate("location.hash")))
    assert (other.answer(), other.request()) == (cost, steps[-1])
