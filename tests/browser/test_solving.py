import re

from playwright.sync_api import expect

NIGHT_WALL = {"board": ["..#."], "preset": "wall-break-day-night", "rules": {"max_breaks": 1}}


def row_of(app, name):
    return app.page.get_by_role("row").filter(has_text=name).get_by_role("cell")


def test_it_opens_on_a_solved_example_with_turns_a_broken_wall_and_a_wait(playground):
    app = playground()
    parts = [row_of(app, name).all_inner_texts() for name in ("Moves", "Turns", "Broken walls", "Waits")]
    assert all(int(count) > 0 for count, _ in parts)
    assert sum(int(cost) for _, cost in parts) == int(app.cost.inner_text())
    expect(app.page.locator("#search")).to_have_text(re.compile(r"explored [\d,]+ states"))


def test_every_example_has_a_route(playground):
    app = playground()
    app.unfold_examples()
    examples = app.page.locator("#examples button[aria-pressed]").all()
    assert len(examples) > 1
    for example in examples:
        example.click()
        expect(example).to_have_attribute("aria-pressed", "true")
        expect(app.settled().cost).to_have_text(re.compile(r"^\d"))


def test_a_busy_service_is_asked_again(playground, expected_refusals):
    expected_refusals.add(503)
    app = playground(["....."])
    app.page.route("**/v1/solve", lambda route: route.fulfill(status=503, json={"detail": "Busy."}), times=1)
    app.field("Step cost").fill("2")
    expect(app.cost).to_have_text("8")


def test_the_route_can_be_stepped_through_a_night_and_a_broken_wall(playground):
    app = playground(**NIGHT_WALL)
    slider, moment, phase = app.field("Playback position"), *map(app.page.locator, ("#moment", "#phase"))
    slider.fill("2")
    expect(moment).to_have_text("Tick 2 · waits · cost 3")
    expect(phase).to_have_text("night")
    assert app.colour_at((0, 2)) != app.theme_colour("broken")
    slider.press("ArrowRight")
    expect(moment).to_have_text("Tick 3 · breaks a wall · cost 4")
    expect(phase).to_have_text("day")
    slider.press("ArrowRight")
    assert app.colour_at((0, 2)) == app.theme_colour("broken")


def test_the_route_plays_to_its_end_and_an_edit_clears_it(playground):
    app = playground(**NIGHT_WALL)
    app.press("Play route")
    expect(app.page.locator("#moment")).to_have_text("Tick 4 · moves · cost 5")
    app.click((0, 2))
    expect(app.page.locator("#moment")).to_be_empty()


def test_the_search_is_replayed_even_if_it_found_no_route(playground):
    app = playground(["...#."], algorithm="dijkstra")
    unexplored = app.colour_at((0, 2), 0.3, 0.3)
    app.press("Replay search")
    expect(app.page.locator("#moment")).to_have_text("3 of 3 cells explored")
    assert app.colour_at((0, 2), 0.3, 0.3) != unexplored
    app.field("Playback position").fill("2")
    assert app.colour_at((0, 2), 0.3, 0.3) == unexplored


def test_the_textbook_example_shows_who_goes_wrong_and_why(playground):
    app = playground()
    app.press("Textbook mistakes")
    for algorithm, verdict in [
        ("dijkstra", "Exact"),
        ("cell-bfs", "more than the cheapest"),
        ("straight-first-bfs", "less than any real route"),
    ]:
        expect(app.page.locator(f"#cards li:has(h3:text-is('{algorithm}'))")).to_contain_text(verdict)
    expect(app.page.locator("#why")).to_contain_text("one price per cell")


def test_a_comparison_lists_each_algorithm_and_follows_the_board(playground, server):
    board = ["...", "...", "..."]
    app = playground(board)
    app.press("Compare algorithms")
    names = [
        each["algorithm"] for each in server.http.post("/v1/compare", json={"board": board}).json()["results"]
    ]
    expect(app.page.locator("#cards h3")).to_have_text(names)
    app.drag((2, 2), (0, 2))
    expect(app.page.locator("#cards strong")).to_have_text(["2"] * len(names))


def test_a_slow_search_says_so_and_a_newer_request_cancels_it(playground):
    app = playground(["....."])
    app.page.route("**/v1/solve", lambda route: None, times=1)
    app.enter("Step cost", 2)
    expect(app.words).to_have_text("Searching…")
    assert not app.cost.inner_text().isdigit()
    with app.page.expect_event("requestfailed") as cancelled:
        app.enter("Step cost", 3)
    assert cancelled.value.post_data_json["rules"] == {"step_cost": 2}
    assert app.answer() == "12" and "Searching" not in app.words.inner_text()
