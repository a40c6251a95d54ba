import json
import os
import re
import subprocess
import sys

import pytest
from playwright.sync_api import expect

from tests.support.browser import Playground, link_to
from tests.support.needs import ROOT, program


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
    app.enter("Strict headings", "true")
    app.settled()
    assert run([sys.executable, "-c", app.copied("Python")]) == f"solved {app.cost.inner_text()}\n"


def test_quotes_from_a_link_stay_inside_the_copied_command(playground, tmp_path, expected_refusals):
    expected_refusals.add(422)
    app = playground([".."], preset="'; echo surprise; '$(echo surprise)")
    assert run_curl(app.copied("curl"), tmp_path)["errors"][0]["pointer"] == "/preset"


def test_without_a_clipboard_the_text_is_shown(visit):
    app = Playground(visit()).settled()
    app.page.evaluate("() => delete Navigator.prototype.clipboard")
    app.press("curl")
    expect(app.field("The copied text")).to_have_value(re.compile("^curl "))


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


def test_links_that_earlier_releases_wrote_still_open(playground):
    app = playground()
    for line in (ROOT / "tests/compatibility/playground-links.jsonl").read_text().splitlines():
        link, cost = json.loads(line).values()
        assert float(app.follow(link).answer()) == pytest.approx(cost, abs=0.005)


def test_a_link_with_a_stored_board_and_edits_opens(playground, server):
    board_id = server.http.post("/v1/boards", json={"board": ["." * 70] * 70}).json()["board_id"]
    edits = [{"cell": [0, 1], "to": {"weight": 2.5}}, {"rect": [[1, 5], [1, 0]], "to": "wall"}]
    assert playground(board_id=board_id, edits=edits, start=[0, 0], goal=[0, 2]).answer() == "3.5"


@pytest.mark.parametrize(
    ("link", "reason"),
    [
        (link_to({"board": ["..", "."]}), "Row 1"),
        (link_to({"board": ["?"]}), "'?'"),
        (link_to({"board": [".."], "goal": [5, 5]}), "not a cell of its board"),
        (link_to({"board": [".."], "goals": []}), "no goal"),
        (link_to({"board": ["SS."]}), "more than one S"),
        (link_to({"board": [".."], "links": [{"from": [0, 0]}]}), "not a cell of its board"),
        (link_to({"board": [".."], "terrain": {"sand": "wall"}}), "terrain that its board lacks"),
        (link_to({"board": [".."], "rules": {"step_cost": "<b>1</b>"}}), "cannot set rules/step_cost"),
        (link_to({"board": [".."], "<b>name</b>": 1}), "cannot set <b>name</b>"),
        (link_to({"board_id": "0" * 32}), "0000"),
        ("#request=eyJib2FyZ", "cut short"),
        ("#packed=eJzNUsFuwyAM", "cut short"),
        ("#packed=" + "A" * 8000, "over 8000 characters"),
    ],
    ids=range(13),
)
def test_a_link_that_cannot_be_shown_says_why_and_leaves_the_work(
    playground, expected_refusals, link, reason
):
    expected_refusals.update([404, 422])
    app = playground(["...."]).follow(link)
    assert "That link could not be opened" in app.error.inner_text() and reason in app.error.inner_text()
    assert not app.cost.inner_text().isdigit() and app.request()["board"] == ["...."]
    assert app.page.locator("b").count() == 0


def test_a_page_that_opens_on_a_broken_link_shows_no_cost_until_there_is_a_problem(visit):
    app = Playground(visit("/#request=eyJib2FyZ")).settled()
    expect(app.error).to_contain_text("cut short")
    assert not app.cost.inner_text().isdigit()
    app.click((5, 5))
    assert app.answer() == "38" and app.error.is_hidden()
