from tests.support.server import Server

POST = "url => fetch(url, {method: 'POST', mode: 'no-cors', body: 'S.G'}).then(() => null)"


def test_a_real_browser_stores_a_board_from_our_own_page_and_from_no_other(browser, server):
    with Server() as target, browser.new_context() as context:
        page = context.new_page()
        # A page on another port, and then the server's own page.
        for home, stored in ((server.url, 0), (target.url, 1)):
            page.goto(f"{home}/healthz")
            page.evaluate(POST, f"{target.url}/v1/boards")
            assert len(target.http.get("/v1/boards").json()["boards"]) == stored
        assert [line.get("code") for line in target.log_lines()].count("forbidden") == 1
