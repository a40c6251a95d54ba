"""A service behind a path prefix, which also has API keys."""

import sys

import pytest
from playwright.sync_api import expect

from tests.browser.test_keeping import recorded
from tests.browser.test_sharing import run, run_curl
from tests.support.browser import PATIENCE_MS, Playground
from tests.support.server import Server


@pytest.fixture(scope="module")
def guarded():
    with Server(prefix="/maps/routing", api_keys="sesame") as running:
        yield running


def test_the_key_is_asked_for_kept_and_left_out_of_copies(visit, guarded, tmp_path, expected_refusals):
    expected_refusals.add(401)
    app = Playground(visit(at=guarded))
    app.field("API key").fill("barley")
    app.press("Continue")
    expect(app.page.get_by_role("alert")).to_have_text("That key was not accepted.")
    app.field("API key").fill("sesame")
    app.press("Continue")
    app.settled().drop({"wide.txt": (b"." * 70 + b"\n") * 70})
    expect(app.cost).to_have_text("138")
    app.click((9, 9))
    drawn = recorded(app)

    app.page.reload()
    assert app.settled().request() == drawn
    line, script, link = map(app.copied, ("curl", "Python", "Link"))
    assert f"{guarded.url}/v1/solve" in line and link.startswith(f"{guarded.url}/#") and link == app.page.url
    assert "sesame" not in line + script
    assert run_curl(line, tmp_path, API_KEY="sesame")["cost"] == 138
    assert run([sys.executable, "-c", script], API_KEY="sesame") == "solved 138\n"


def test_try_it_out_works_under_the_prefix(visit, guarded):
    page = visit("/docs", at=guarded, extra_http_headers={"Authorization": "Bearer sesame"})
    page.set_default_timeout(4 * PATIENCE_MS)  # Swagger UI takes seconds of CPU to draw the spec
    page.get_by_text("Find the cheapest route", exact=True).click()
    page.get_by_role("button", name="Try it out").click()
    with page.expect_response(f"{guarded.url}/v1/solve") as answered:
        page.get_by_role("button", name="Execute").click()
    assert answered.value.json()["cost"] == 900
