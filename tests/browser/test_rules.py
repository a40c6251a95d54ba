"""The form of rules: which hold when, and what is said of those that are wrong."""

import re

import pytest
from playwright.sync_api import expect

from gridroute.schemas.requests import RulesSchema
from gridroute.web.spec import spec_document
from tests.support.browser import Playground, link_to

JUDGED = b"3 4 %d\n0110\n1110\n1110\n"  # two walls lie in the way
NO_COST = "\N{EN DASH}"


def test_every_rule_of_the_api_has_a_field(playground):
    controls = playground().page.locator("#rules [name^='rules/']")
    names = controls.evaluate_all("(all) => all.map((each) => each.name.split('/')[1])")
    assert set(names) == set(RulesSchema().fields)


def test_a_rule_that_the_scripts_have_never_heard_of_gets_a_field_whatever_its_shape(visit):
    page = visit("/healthz")
    spec = spec_document()
    schemas = spec["components"]["schemas"]
    added = {
        "puddle_cost": {"type": ["integer", "null"], "minimum": 2, "description": "Per splash. Default 7."},
        "wind": {"anyOf": [{"type": "array"}, {"type": "string", "enum": ["calm"]}, {"type": "null"}]},
        "leaps": {"type": ["array", "null"], "items": {"$ref": "#/components/schemas/Link"}},
        "anything": {},
    }
    rules = schemas["Rules"] | {"properties": schemas["Rules"]["properties"] | added}
    newer = spec | {"components": {"schemas": schemas | {"Rules": rules}}}
    page.route("**/openapi.json", lambda route: route.fulfill(json=newer))
    plain = {"board": [".."], "include": ["breakdown"]}
    page.route("**/v1/solve", lambda route: route.fulfill(response=route.fetch(post_data=plain)))
    linked = {"leaps": [{"by": [1, 2]}], "wind": [[0, 1]]}
    page.goto(page.url.removesuffix("healthz") + link_to({"board": [".."], "rules": linked}))
    app = Playground(page).settled()
    assert (app.request()["rules"], app.field("Wind").input_value()) == (linked, "[[0,1]]")
    expect(app.field("Puddle cost")).to_have_attribute("placeholder", "7")
    app.enter("Puddle cost", 1)
    expect(app.message_beside("Puddle cost")).to_have_text("Must be a whole number, 2 or more.")
    app.enter("Leaps", "[{")
    expect(app.message_beside("Leaps")).to_contain_text("JSON")
    for label, value in [("Puddle cost", 3), ("Wind", "calm"), ("Leaps", "")]:
        app.enter(label, value)
    assert app.settled().request()["rules"] == {"puddle_cost": 3, "wind": "calm"}


def test_a_rule_that_is_true_or_false_is_sent_as_such(playground):
    app = playground(["....."])
    app.enter("Strict headings", "true")
    assert app.request()["rules"]["strict_headings"] is True
    assert app.answer() == "4"


def test_straight_runs_and_turns_can_be_limited(playground):
    app = playground(["...", "...", "..."], goal=[0, 2])
    app.enter("Longest straight", 1)
    assert app.answer() == "4"
    app.enter("Sharpest turn, degrees", 0)
    assert app.answer() == "No route"


def test_every_preset_can_be_picked_on_the_first_example(playground, server, expected_refusals):
    expected_refusals.add(422)
    app = playground()
    for preset in server.http.get("/v1/presets").json()["presets"]:
        app.enter("Preset", preset["name"])
        if "slope" in preset["rules"]:  # the example has no heights
            expect(app.error).to_contain_text(re.compile("heights", re.IGNORECASE))
        else:
            assert app.answer()[0].isdigit()


def test_the_route_follows_a_preset_and_then_a_rule(playground):
    app = playground(["...", "...", "..."])
    app.enter("Preset", "race-track")
    expect(app.cost).to_have_text("900")
    expect(app.field("Turn cost")).to_have_attribute("placeholder", "500")
    app.field("Turn cost").press_sequentially("1.05")
    expect(app.cost).to_have_text("401.05")
    expect(app.page.get_by_role("row").filter(has_text="Turns").get_by_role("cell")).to_have_text(
        ["1", "1.05"]
    )


def test_a_preset_replaces_the_boards_prices_and_leaves_the_agent_alone(playground):
    app = playground(["...."] * 4, goal=[2, 2], rules={"turn_cost": 2})
    for label, value in [
        ("Agent size", 2),
        ("Start heading", "E"),
        ("Goal heading", "S"),
        ("Preset", "race-track"),
    ]:
        app.enter(label, value)
    request = app.request()
    assert (request["rules"], request["start_heading"], request["goal_heading"]) == (
        {"agent_size": 2},
        "E",
        "S",
    )
    assert app.answer() == "900"
    expect(app.note).to_contain_text(re.compile("The preset replaced this board's .Turn cost"))


def test_a_preset_leaves_a_typed_rule_and_says_that_it_gives_way(playground):
    app = playground(["...", "...", "..."])
    app.enter("Turn cost", 7)
    app.enter("Preset", "race-track")
    assert (app.answer(), app.field("Turn cost").input_value()) == ("407", "7")
    expect(app.page.locator("#preset-words")).to_contain_text(re.compile("gives way to .Turn cost"))


@pytest.mark.parametrize(("typed", "left"), [(None, None), (2, {"max_breaks": 2})])
def test_a_preset_that_is_put_away_leaves_only_what_was_typed(playground, typed, left):
    app = playground([".#."])
    app.enter("Preset", "wall-break")
    assert app.answer() == "3"
    if typed:
        app.enter("Walls to break", typed)
    app.enter("Preset", "")
    assert app.request().get("rules") == left


@pytest.mark.parametrize("preset_first", [False, True])
def test_each_judges_file_brings_its_own_k(playground, preset_first):
    app = playground()

    def open_file(name, content):
        app.drop({name: content})
        expect(app.note).to_contain_text(name)

    if preset_first:
        app.enter("Preset", "wall-break")
    open_file("two.txt", JUDGED % 2)
    if not preset_first:
        app.enter("Preset", "race-track")
        app.enter("Preset", "wall-break")
    assert app.answer() == "6"
    open_file("none.txt", JUDGED % 0)
    app.enter("Preset", "wall-break-day-night")
    assert (app.answer(), app.request()["rules"]) == ("No route", {"max_breaks": 0})
    open_file("unsaid.txt", b"3 4\n0110\n1110\n1110\n")
    assert app.request()["rules"] == {"max_breaks": 1}


@pytest.mark.parametrize(
    "lender", [{}, {"board": ["...."], "preset": "race-track", "rules": {"start_cost": 3}}]
)
def test_a_new_board_or_a_map_keeps_only_the_rules_that_the_user_chose(playground, lender):
    app = playground(**lender)
    app.press("Empty")
    assert not {"rules", "preset"} & app.request().keys()
    app = playground(**lender)
    app.enter("Step cost", 7)
    app.drop({"hall.txt": b"...\n"})
    expect(app.cost).to_have_text("14")
    assert app.request()["rules"] == {"step_cost": 7}
    app.press("Clear rules")
    assert app.answer() == "2"


def test_a_waypoint_can_be_added_to_the_first_example(playground):
    app = playground()
    app.pick_tool("Waypoint")
    app.click((12, 8))
    assert int(app.answer()) > 52


def test_what_an_empty_field_shows_in_grey_is_what_holds(playground, expected_refusals):
    expected_refusals.add(422)
    app = playground([".#.."], rules={"max_breaks": 1})
    app.pick_tool("Weight")
    app.click((0, 2))
    expect(app.field("Break cost")).to_have_attribute("placeholder", "0")
    assert app.answer() == "5"
    app.enter("Preset", "wall-break")
    app.enter("Walls to break", "")
    expect(app.field("Walls to break")).to_have_attribute("placeholder", "needed")
    expect(app.error).to_contain_text("needs \N{LEFT DOUBLE QUOTATION MARK}Walls to break")


@pytest.mark.parametrize("typed", ["--3", "-1"])
def test_a_rule_that_cannot_be_read_is_marked_changes_nothing_and_shows_no_cost(playground, typed):
    app = playground(["..", ".."], rules={"turn_cost": 2})
    app.enter("Turn cost", typed)
    assert app.answer() == NO_COST and app.request()["rules"] == {"turn_cost": 2}
    assert app.is_marked("Turn cost") and not app.is_marked("Step cost")
    expect(app.message_beside("Turn cost")).to_have_text("Must be a number, 0 or more.")
    app.enter("Turn cost", 3)
    assert app.answer() == "5" and not app.is_marked("Turn cost") and app.error.is_hidden()


@pytest.mark.parametrize("typed", ["-2", ""])
def test_a_weight_that_cannot_be_read_is_marked_and_paints_nothing(playground, typed):
    app = playground([".#3."], legend={"3": {"weight": 3}})
    app.enter("Weight to paint", typed)
    app.drag((0, 1), (0, 2))
    assert app.is_marked("Weight to paint") and app.request()["board"] == [".#3."]


def test_a_refusal_uses_the_pages_labels_and_stands_beside_its_field_while_it_holds(
    playground, expected_refusals
):
    expected_refusals.add(422)
    app = playground(["....."])
    app.page.locator("#more-rules summary").click()
    app.field("Start heading").focus()
    app.enter("Start heading", "S")
    beside = app.message_beside("Start heading")
    expect(beside).to_contain_text(re.compile(r".Start heading. needs a .Turn cost. above 0"))
    expect(beside).to_be_in_viewport()
    assert "_" not in app.error.inner_text()
    assert app.is_marked("Start heading") and not app.is_marked("Turn cost")
    app.enter("Turn cost", 1)
    assert app.answer() == "5" and beside.is_hidden() and not app.is_marked("Start heading")


def test_both_of_two_rules_that_clash_are_marked(playground, expected_refusals):
    expected_refusals.add(422)
    app = playground(["..."] * 3, goal=[1, 1], rules={"agent_size": 2})
    app.enter("Walls to break", 1)
    expect(app.message_beside("Walls to break")).to_contain_text("does not combine")
    assert app.is_marked("Agent size") and app.field("Agent size").is_visible()


@pytest.mark.parametrize(
    ("fields", "words", "marked"),
    [
        ({"include": ["smooth"], "rules": {"max_turn_angle": 90}}, "^.Smooth line. does not", "Smooth line"),
        (
            {"rules": {"max_breaks": 1, "clearance": {"distance": 1, "weight": 1}}},
            "^.Clearance. does not combine with .Walls to break.",
            "Clearance, cells",
        ),
        ({"rules": {"max_turn_angle": 30}}, "^.Sharpest turn.: Must", "Sharpest turn, degrees"),
        ({"rules": {"cycle": {"day": 0, "night": 1}}}, "^.Ticks of day.: Must", "Ticks of day"),
        ({"rules": {"agent_radius": 3}}, "another start, or .Snap within. ", "Agent radius, cells"),
    ],
    ids=["smooth", "object", "path", "deep path", "snap"],
)
def test_each_way_that_the_api_names_a_field_becomes_its_label(
    playground, expected_refusals, fields, words, marked
):
    expected_refusals.add(422)
    app = playground(["..."] * 3, **fields)
    expect(app.page.locator("#error-detail")).to_have_text(re.compile(words))
    assert app.is_marked(marked)


def test_a_limit_that_is_itself_left_out_is_checked_as_it_is_typed(playground):
    app = playground([".."])
    app.enter("Clearance, cells", 0)
    expect(app.message_beside("Clearance, cells")).to_have_text("Must be a number above 0.")
    assert "rules" not in app.request()


def test_an_error_shows_the_apis_message_and_marks_the_cell(playground, server, expected_refusals):
    expected_refusals.add(422)
    app = playground(["..#.."])
    app.drag((0, 0), (0, 2))
    refusal = server.http.post("/v1/solve", json={"board": ["..#.."], "start": [0, 2]}).json()
    expect(app.page.get_by_role("alert")).to_contain_text(refusal["detail"].split(".")[0])
    assert app.colour_at((0, 2), down=0.5) == app.theme_colour("danger") and app.is_marked("Start")
    app.drag((0, 2), (0, 3))
    expect(app.page.get_by_role("alert")).to_be_hidden()
    assert app.colour_at((0, 2), down=0.5) != app.theme_colour("danger")


def test_a_waypoint_on_a_wall_is_named_and_marked(playground):
    app = playground(["....", ".#.."], via=[[0, 2], [1, 1]])
    expect(app.words).to_contain_text("Waypoint 2 cannot be entered")
    expect(app.words).not_to_contain_text("Nothing leads")
    assert app.colour_at((1, 1), 0.5, 0.3) == app.theme_colour("danger") != app.colour_at((0, 2), -0.5, -0.3)
