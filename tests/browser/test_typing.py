"""A value takes effect only when it is whole and valid, and Undo takes back one thing."""

import pytest
from playwright.sync_api import expect

WIDE = {
    "board": ["." * 12] * 12,
    "resolution": 0.5,
    "start": [0, 0],
    "goal": [5, 5],
    "rules": {"turn_cost": 2},
}


@pytest.mark.parametrize(
    ("label", "pieces"), [("Turn cost", ["1", ",000"]), ("Start", ["3, 4", "0"]), ("Goal", ["10, 2", " m"])]
)
def test_the_beginning_of_a_wrong_value_is_not_left_behind(playground, label, pieces):
    app = playground(**WIDE)
    before = app.request()
    app.type_slowly(label, *pieces)
    assert app.request() == before
    assert app.is_marked(label) and app.field(label).input_value() == "".join(pieces)
    assert not app.answer().isdigit()


def test_a_value_that_is_typed_in_one_go_is_asked_about_once(playground):
    app = playground(**WIDE)
    app.field("Turn cost").select_text()
    with app.page.expect_request("**/v1/solve") as sent:
        app.page.keyboard.type("125\n")
    assert sent.value.post_data_json["rules"] == {"turn_cost": 125}


def test_undo_takes_back_a_typo_and_then_the_stroke_before_it(playground):
    app = playground(**WIDE)
    blank = app.request()
    app.drag((3, 0), (3, 3))
    painted, cost = app.request(), app.answer()
    app.type_slowly("Turn cost", "-1")
    app.press("Undo")
    assert (app.request(), app.answer(), app.field("Turn cost").input_value()) == (painted, cost, "2")
    app.press("Undo")
    assert app.request() == blank


def test_undo_takes_back_the_first_end_of_a_link_by_itself(playground):
    app = playground(**WIDE)
    app.click((3, 0))
    painted = app.request()
    app.pick_tool("Link")
    app.click((1, 1))
    app.press("Undo")
    app.click((8, 8))
    assert app.request() == painted


def test_a_value_that_went_wrong_leaves_no_step_and_spares_redo(playground):
    app = playground(**WIDE)
    app.click((3, 0))
    painted = app.request()
    app.press("Undo")
    app.type_slowly("Turn cost", "1", "x")
    app.page.keyboard.press("Escape")
    expect(app.field("Turn cost")).to_have_value("2")
    app.press("Redo")
    assert app.request() == painted


def test_a_stroke_straight_after_typing_is_a_step_of_its_own(playground):
    app = playground(**WIDE)
    app.field("Turn cost").fill("9")
    app.click((3, 0))
    app.press("Undo")
    assert app.request() == WIDE | {"origin": [0, 0, 0], "rules": {"turn_cost": 9}}


def test_a_typo_stays_through_other_changes_until_its_own_value_changes(playground):
    app = playground(**WIDE)
    app.enter("Start", "3, 40")
    app.enter("Step cost", 2)
    app.click((3, 0))
    assert app.field("Start").input_value() == "3, 40" and not app.answer().isdigit()
    app.drag((0, 0), (5, 0))
    assert (app.answer(), app.field("Start").input_value()) == ("10", "5, 0")
