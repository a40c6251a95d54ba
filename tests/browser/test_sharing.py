import json
import os
import subprocess
import sys

import pytest
from playwright.sync_api import expect

from tests.support.browser import Playground
from tests.support.needs import program
from tests.support.server import Server


def run(command, **variables):
    env = {"PATH": os.environ["PATH"], **variables}
    return subprocess.run(command, env=env, capture_output=True, text=True, check=True).stdout


def run_curl(script, tmp_path, **variables):
    program("curl")
    (tmp_path / "copied.sh").write_text(script)
    return json.loads(run(["sh", tmp_path / "copied.sh"], **variables))


def test_a_copied_curl_line_gives_the_cost_on_the_page(playground, tmp_path):
    app = playground()
    line = app.copied("curl")
    assert "\n" not in line
    assert run_curl(line, tmp_path)["cost"] == int(app.cost.inner_text())


def test_copied_python_gives_the_cost_on_the_page(playground):
    app = playground()
    assert run([sys.executable, "-c", app.copied("Python")]) == f"solved {app.cost.inner_text()}\n"


def test_a_board_too_large_for_a_link_or_an_argument_still_copies_as_curl(playground, tmp_path):
    app = playground(["."])
    app.field("Size of a new board").select_option("1023x1023")
    app.press("Empty")
    app.press("Link")
    expect(app.page.locator("#copied")).to_contain_text("too large for a link")
    assert run_curl(app.copied("curl"), tmp_path)["cost"] == 2044


def test_quotes_from_a_link_stay_inside_the_copied_command(playground, tmp_path, expected_refusals):
    expected_refusals.add(422)
    app = playground([".."], preset="'; echo surprise; '$(echo surprise)")
    assert run_curl(app.copied("curl"), tmp_path)["errors"][0]["pointer"] == "/preset"


def test_without_a_clipboard_the_text_is_shown(playground):
    app = playground([".."])
    app.page.evaluate("() => delete Navigator.prototype.clipboard")
    app.press("curl")
    assert app.field("The copied text").input_value().startswith("curl ")


def test_a_shared_link_brings_back_the_board_the_points_and_the_rules(playground, visit, server):
    app = playground()
    app.press("Delivery round")
    app.field("Weight to paint").fill("0.5")
    app.click((3, 1))
    app.field("Turn cost").fill("3")
    line, link = app.settled().copied("curl"), app.copied("Link")
    follower = Playground(visit(link.removeprefix(server.url))).settled()
    assert follower.cost.inner_text() == app.cost.inner_text()
    assert follower.copied("curl") == line
    expect(follower.field("Turn cost")).to_have_value("3")


@pytest.mark.parametrize(
    "request_fields",
    [
        {"board": ["..", "."]},
        {"board": ["?"]},
        {"board": [".."], "goal": [5, 5]},
        {"board": [".."], "goals": []},
        {"board": [".."], "rules": {"step_cost": "<b>1</b>"}},
        {"board": [".."], "<b>name</b>": 1},
    ],
)
def test_a_link_that_cannot_be_shown_says_so_over_the_first_example(playground, request_fields):
    app = playground(**request_fields)
    expect(app.note).to_contain_text("That link could not be opened")
    expect(app.page.locator("#examples button").first).to_have_attribute("aria-pressed", "true")
    expect(app.page.locator("b")).to_have_count(0)


def test_a_link_that_was_cut_short_says_so(visit):
    expect(visit("/#request=eyJib2FyZ").locator("#note")).to_contain_text("cut short")


def test_the_api_key_is_asked_for_kept_and_left_out_of_copies(visit, tmp_path, expected_refusals):
    expected_refusals.add(401)
    with Server(api_keys="sesame") as guarded:
        app = Playground(visit(at=guarded))
        app.field("API key").fill("barley")
        app.press("Continue")
        expect(app.page.get_by_role("alert")).to_have_text("That key was not accepted.")
        app.field("API key").fill("sesame")
        app.press("Continue")
        cost = int(app.settled().cost.inner_text())

        app.page.reload()
        line, script = app.settled().copied("curl"), app.copied("Python")
        assert "sesame" not in line + script
        assert run_curl(line, tmp_path, GRIDROUTE_API_KEY="sesame")["cost"] == cost
        assert run([sys.executable, "-c", script], GRIDROUTE_API_KEY="sesame") == f"solved {cost}\n"


def test_a_board_can_be_solved_from_the_api_reference(visit):
    page = visit()
    page.get_by_role("link", name="API reference").click()
    operation = page.locator(".opblock").filter(has=page.locator("[data-path='/v1/solve']"))
    operation.locator(".opblock-summary-control").click()
    operation.get_by_role("button", name="Try it out").click()
    operation.get_by_role("button", name="Execute").click()
    expect(operation.locator(".live-responses-table")).to_contain_text('"cost": 900')
