"""Many robots at once."""

import re

from playwright.sync_api import expect

from tests.browser.test_sharing import run_curl

# Two robots must swap ends, so one waits in the bay.
BAY = [".....", "@@.@@"]
SWAP = [{"start": [0, 0], "goal": [0, 4]}, {"start": [0, 4], "goal": [0, 0]}]
# Inside a robot's disc, and clear of its number.
RIM = {"down": -0.3}


def test_the_example_is_planned_and_can_be_taken_away(playground, tmp_path):
    app = playground()
    app.press("Fleet")
    expect(app.words).to_contain_text(re.compile(r"8 robots, \d+ ticks, no collision"))
    app.enter("Time to improve, ms", 0)  # equal requests then get equal plans
    cost = app.answer()
    plan = run_curl(app.copied("curl"), tmp_path)
    assert (len(plan["paths"]), str(plan["cost"])) == (8, cost)
    assert not plan["optimal"]
    expect(app.words).to_contain_text(f"no plan costs less than {plan['lower_bound']}")
    expect(app.page.locator("#result-heading")).to_have_text("Best plan found")
    sent, link = app.request(), app.copied("Link")
    assert playground().follow(link[link.index("#") :]).request() == sent


def test_each_robot_is_drawn_where_the_plan_has_it_at_each_tick(playground, server):
    app = playground(BAY, agents=SWAP, improve_ms=0)
    plan = server.http.post("/v1/fleet", json=app.request()).json()
    colours = [app.colour_at(agent["start"], **RIM) for agent in SWAP]
    assert len({*colours, app.theme_colour("open")}) == 3
    for tick in range(1, plan["makespan"] + 1):
        app.field("Playback position").fill(str(tick))
        cells = [path[min(tick, len(path) - 1)] for path in plan["paths"]]
        assert [app.colour_at(cell, **RIM) for cell in cells] == colours


def test_a_plan_plays_to_its_end(playground):
    app = playground([".."] * 2, agents=[{"start": [row, 0], "goal": [row, 1]} for row in range(2)])
    expect(app.page.locator("#result-heading")).to_have_text("Cheapest plan")
    app.press("Play fleet")
    expect(app.page.locator("#moment")).to_have_text("Tick 1 · 2 of 2 arrived")


def test_robots_can_be_added_to_any_board_moved_and_erased(playground):
    app = playground(["....."] * 3, goal=[0, 4], via=[[1, 1]], rules={"step_cost": 10, "max_breaks": 1})
    alone, unseen = app.request(), app.page.locator("#unseen")
    app.pick_tool("Add robot")
    app.drag((2, 0), (2, 3))
    assert app.request()["agents"] == [{"start": [2, 0], "goal": [2, 3]}]
    assert (app.answer(), app.request()["rules"]) == ("30", {"step_cost": 10})
    assert app.field("Walls to break").is_hidden()
    expect(unseen).to_have_text(re.compile("^Set aside .* 1 waypoint and .Walls to break"))
    app.drag((2, 0), (2, 2))
    assert app.answer() == "10"
    app.pick_tool("Erase")
    app.click((2, 3))
    assert (app.answer(), app.request()) == ("60", alone)
    expect(unseen).to_be_hidden()


def test_a_robot_can_start_on_the_start_the_goal_or_another_robots_goal(playground):
    app = playground(["....."] * 3, goal=[0, 4])
    app.pick_tool("Add robot")
    app.drag((0, 4), (1, 4))
    assert app.request()["agents"] == [{"start": [0, 4], "goal": [1, 4]}]
    app.press("Undo")
    app.drag((0, 0), (0, 2))
    app.drag((0, 2), (2, 2))
    assert app.request()["agents"] == [{"start": [0, 0], "goal": [0, 2]}, {"start": [0, 2], "goal": [2, 2]}]


def test_a_fleet_with_no_plan_says_why(playground):
    app = playground(BAY, agents=SWAP, improve_ms=0)
    app.click((1, 2))
    assert app.answer() == "No plan"
    expect(app.words).to_contain_text("cannot all get past one another")
    app.click((0, 2))
    expect(app.words).to_have_text("Robots 1, 2 would have no route even alone.")


def test_a_refusal_numbers_the_robots_as_their_markers_do(playground, expected_refusals):
    expected_refusals.add(422)
    app = playground(BAY, agents=[SWAP[0], {"start": [1, 2], "goal": [0, 1]}], improve_ms=0)
    app.drag((0, 1), (0, 4))
    expect(app.error).to_contain_text("Robots 1 and 2 have one goal")
    assert app.colour_at((0, 4), 0.5, -0.3) == app.theme_colour("danger")
    app.press("Undo")
    app.drag((1, 2), (1, 3))
    expect(app.error).to_contain_text("is solid. Give another start.")
