import base64
import json
import re

import pytest

from tests.support.browser import DESKTOP, PATIENCE_MS, Playground, chromium

SEEDED_RANDOM = "{ let seed = 7; Math.random = () => (seed = (seed * 48271) % 2147483647) / 2147483647; }"


# Not for the whole session: Playwright keeps an event loop running, which other tests would meet.
@pytest.fixture(scope="module")
def browser():
    with chromium() as running:
        yield running


@pytest.fixture
def expected_refusals():
    """Chromium logs each HTTP error itself. A test that means to cause one adds its status here."""
    return set()


@pytest.fixture
def visit(browser, server, expected_refusals):
    """Opens a page. The test fails if any page logs an error or calls another host."""
    contexts, errors, strangers = [], [], []

    def open_page(path="/", at=server, **options):
        context = browser.new_context(
            **{"viewport": DESKTOP, "permissions": ["clipboard-read", "clipboard-write"], **options}
        )
        contexts.append(context)
        context.add_init_script(SEEDED_RANDOM)
        context.set_default_timeout(PATIENCE_MS)
        context.route(re.compile(f"^(?!{re.escape(at.url)}/)"), turn_away)
        context.on("console", lambda message: message.type == "error" and errors.append(message.text))
        context.on("weberror", lambda thrown: errors.append(str(thrown.error)))
        page = context.new_page()
        page.goto(at.url + path)
        return page

    def turn_away(route):
        strangers.append(route.request.url)
        route.abort()

    yield open_page
    for context in contexts:
        context.close()
    meant = [f"the server responded with a status of {status}" for status in expected_refusals]
    assert [error for error in errors if not any(words in error for words in meant)] == []
    assert strangers == []


@pytest.fixture
def playground(visit):
    """`playground(["..", ".."], preset=...)` opens on that request; `playground()` on the example."""

    def open_playground(board=None, options=None, **fields):
        packed = base64.urlsafe_b64encode(json.dumps({"board": board, **fields}).encode()).decode()
        return Playground(visit(f"/#request={packed}" if board else "/", **options or {})).settled()

    return open_playground
