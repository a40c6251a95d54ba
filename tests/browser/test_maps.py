import io
import json
import re

import pytest
from PIL import Image
from playwright.sync_api import expect

from gridroute.formats.options import FORMATS, OPTIONS
from tests.support import maps
from tests.support.browser import Playground
from tests.support.needs import shared

MARKUP = "<img src=x onerror=alert(1)>"
ROS_FACTS = b"image: lab.pgm\nresolution: 0.05\norigin: [0, 0, 0]\noccupied_thresh: 0.65\nfree_thresh: 0.2\n"


def picture(size, kind="PNG"):
    file = io.BytesIO()
    Image.new("L", size, 254).save(file, kind)
    return file.getvalue()


def test_a_chosen_map_is_solved_between_its_marks(playground):
    app = playground()
    app.press("Open map…")
    app.choose("hall.txt", b".S#G\n....\n")
    app.press("Open")
    expect(app.note).to_contain_text("hall.txt, read as drawing")
    expect(app.cost).to_have_text("4")


def test_a_map_in_two_files_can_be_dropped(playground):
    app = playground()
    app.drop({"lab.yaml": ROS_FACTS, "lab.pgm": picture((9, 5), "PPM")})
    expect(app.note).to_contain_text("read as ros")
    expect(app.cost).to_have_text("12")


def test_a_map_that_needs_an_option_asks_for_it(playground, expected_refusals):
    expected_refusals.add(422)
    app = playground()
    app.drop({"hills.csv": b"1,2.5,30\n"})
    expect(app.page.get_by_role("alert")).to_contain_text("cell_values")
    app.page.locator("[name=cell_values]").select_option("weights")
    app.press("Open")
    expect(app.cost).to_have_text("32.5")


def test_a_files_warnings_are_shown_until_the_board_is_replaced(playground):
    app = playground()
    app.drop({"floor.csv": b"0,1,2,3\n0,0,0,0\n0,1,1,0\n0,0,0,0\n"})
    expect(app.page.locator("#warnings")).to_contain_text("left out")
    assert app.answer() == "5"
    app.press("Maze")
    expect(app.page.locator("#warnings")).to_be_hidden()


def test_markup_in_a_warning_stays_text(playground, server):
    app = playground()
    stored = server.http.post("/v1/boards", json={"board": [".."]}).json()
    warned = stored | {"warnings": [{"code": "header-dropped", "detail": MARKUP}]}
    app.page.route("**/v1/boards?*", lambda route: route.fulfill(json=warned))
    app.drop({"hall.txt": b"..\n"})
    expect(app.page.locator("#warnings")).to_contain_text(MARKUP)
    expect(app.page.locator("main img")).to_have_count(0)


def test_a_map_with_very_many_weights_keeps_them_all(playground):
    app = playground()
    app.drop({"slope.json": b'{"cell_values": "weights", "board": [%s]}' % str(list(range(1, 101))).encode()})
    expect(app.cost).to_have_text("5,049")


def test_a_map_keeps_its_exits_and_terrain_when_it_is_painted(playground, server):
    legend = {
        "<": {"exits": ["W"]},
        "s": {"terrain": "sand", "weight": 2},
        "w": {"terrain": "bog", "kind": "wall"},
    }
    body = {"board": ["S<.G", "ssw.", "...."], "legend": legend}
    app = playground()
    app.drop({"level.json": json.dumps(body).encode()})
    expect(app.cost).to_have_text("8")
    with app.page.expect_request("**/v1/solve") as sent:
        app.click((0, 2))
    fields = {name: sent.value.post_data_json[name] for name in ("board", "legend")}
    painted = body | {"board": [".<#.", *body["board"][1:]]}
    ids = [server.http.post("/v1/boards", json=each).json()["board_id"] for each in (fields, painted)]
    assert ids[0] == ids[1]


def test_options_that_are_cancelled_do_not_reach_the_next_map(playground):
    app = playground()
    app.press("Open map…")
    app.choose("first.png", picture((8, 8)))
    app.enter("Coarsen", 2)
    app.press("Cancel")
    app.drop({"second.png": picture((6, 4))})
    expect(app.note).to_contain_text("second.png, read as image: 4 \N{MULTIPLICATION SIGN} 6")


def test_files_that_are_chosen_one_by_one_are_read_together(playground):
    app = playground()
    app.press("Open map…")
    app.choose("lab.yaml", ROS_FACTS)
    app.choose("lab.pgm", picture((9, 5), "PPM"))
    app.press("Open")
    expect(app.note).to_contain_text("read as ros")


def test_a_chosen_file_can_be_taken_off_the_list(playground):
    app = playground()
    app.press("Open map…")
    app.choose("hall.txt", b"...\n")
    app.choose("wrong.txt", b"..\n")
    app.press("Remove wrong.txt")
    app.press("Open")
    expect(app.note).to_have_text(re.compile("^hall.txt, read as"))


def test_reading_a_level_with_another_option_keeps_the_work_even_after_a_reload(visit):
    level = json.loads(maps.tiled_json([[1, 1, 1, 1]] * 4))
    level["tilesets"][0]["tiles"] = [{"id": 0, "properties": [{"name": "ground", "value": "sand"}]}]
    app = Playground(visit()).settled()
    app.press("Open map…")
    app.choose("level.tmj", json.dumps(level).encode())
    app.page.locator("#file-options summary").click()
    app.page.locator("[name=terrain_property]").fill("ground")
    app.press("Open")
    app.enter("sand", 5)
    app.enter("Start", "1, 0")
    app.click((2, 2))
    app.pick_tool("Waypoint")
    app.click((0, 3))
    worked = app.settled().request()
    app.press("Open map…")
    app.page.locator("#upload-form [name=resolution]").fill("2")
    app.press("Open")
    expect(app.page.locator("dialog[open]")).to_have_count(0)
    assert app.request() == worked | {"resolution": 2, "origin": [0, 0, 0]}

    app.until("() => history.state.request.resolution")
    app.page.reload()
    app.settled().press("File options…")
    app.enter("Coarsen", 2)
    app.press("Open")
    expect(app.note).to_contain_text("What you painted does not fit")
    coarse = app.request()
    assert (coarse["start"], coarse["via"], coarse["terrain"]) == ([0, 0], [[0, 1]], worked["terrain"])


def test_every_format_and_file_option_is_offered(playground):
    form = playground().page.locator("#upload-form")
    assert {*form.locator("[name]").evaluate_all("(all) => all.map((each) => each.name)")} == set(OPTIONS)
    assert set(form.locator("[name=format] option").all_text_contents()) == {
        "told from its content",
        *FORMATS,
    }


def test_a_city_of_a_million_cells_opens_with_a_route(playground):
    app = playground()
    app.drop({"Berlin.map": shared("maps/movingai/Berlin_0_1024.map").read_bytes()})
    expect(app.note).to_contain_text("1,024")
    assert int(app.settled().cost.inner_text().replace(",", "")) >= 2000


def test_markup_in_a_files_name_stays_text(playground):
    app = playground()
    app.drop({MARKUP: b"..\n..\n"})
    expect(app.note).to_contain_text(MARKUP)
    expect(app.page.locator("main img")).to_have_count(0)


@pytest.mark.parametrize("status", [422, 502])
def test_markup_in_a_refusal_stays_text(playground, expected_refusals, status):
    expected_refusals.add(status)
    app = playground()
    reply = {"json": {"title": MARKUP, "detail": MARKUP}} if status == 422 else {"body": MARKUP}
    app.page.route("**/v1/**", lambda route: route.fulfill(status=status, **reply))
    app.field("Step cost").fill("2")
    app.drop({"hall.txt": b"..\n"})
    for place in ("#error", "#upload-error"):
        expect(app.page.locator(place)).to_contain_text(MARKUP if status == 422 else "HTTP 502")
    expect(app.page.locator("main img, dialog img")).to_have_count(0)


def test_a_board_can_be_pasted_in_the_dialog_or_on_the_page(playground):
    app = playground()
    app.enter("Preset", "race-track")
    app.press("Paste…")
    expect(app.field("Or paste a board as text")).to_be_focused()
    app.page.keyboard.insert_text(
        "[[0,0,0,0,0,0],[0,1,1,1,1,0],[0,0,1,0,0,0],[1,0,0,1,0,1],[0,1,0,0,0,1],[0,0,0,0,0,0]]"
    )
    app.press("Open")
    expect(app.cost).to_have_text("3,200")
    app.page.evaluate("() => navigator.clipboard.writeText('S.#\\n..G\\n')")
    app.page.keyboard.press("Control+v")
    expect(app.cost).to_have_text("800")


@pytest.mark.parametrize("way", ["dropped", "chosen", "dropped after closing the dialog"])
def test_a_ros_map_waits_for_the_image_that_it_asks_for(playground, expected_refusals, way):
    expected_refusals.add(422)
    app = playground()
    app.drop({"lab.yaml": ROS_FACTS})
    expect(app.page.locator("#upload-error")).to_contain_text("Choose it or drop it now")
    image = picture((9, 5), "PPM")
    if way == "chosen":
        app.field("Map files").set_input_files({"name": "lab.pgm", "mimeType": "", "buffer": image})
        app.press("Open")
    else:
        if way != "dropped":
            app.press("Cancel")
        app.drop({"lab.pgm": image})
    expect(app.note).to_contain_text("lab.yaml, lab.pgm, read as ros")


def test_a_ros_map_takes_the_lone_image_that_is_open_but_not_another_maps(playground, expected_refusals):
    expected_refusals.add(422)
    app = playground()
    app.drop({"lab.pgm": picture((9, 5), "PPM")})
    expect(app.note).to_contain_text("read as image")
    app.drop({"lab.yaml": ROS_FACTS})
    expect(app.note).to_contain_text("lab.pgm, lab.yaml, read as ros")
    app.drop({"lab.yaml": ROS_FACTS})
    expect(app.page.locator("#upload-error")).to_contain_text("Choose it or drop it now")
    app.drop({"lab.pgm": picture((3, 1), "PPM")})
    expect(app.cost).to_have_text("2")


@pytest.mark.parametrize("order", [1, -1])
def test_a_level_and_its_tileset_can_be_given_one_after_the_other(playground, expected_refusals, order):
    expected_refusals.add(422)
    level = json.loads(maps.tiled_json([[1, 2, 1], [1, 1, 1]]))
    tileset = level["tilesets"][0] | {"type": "tileset"}
    level["tilesets"] = [{"firstgid": tileset.pop("firstgid"), "source": "tiles.tsj"}]
    first, second = [{"level.tmj": json.dumps(level).encode()}, {"tiles.tsj": json.dumps(tileset).encode()}][
        ::order
    ]
    app = playground()
    app.drop(first)
    expect(app.page.locator("#upload-error")).to_contain_text("tileset")
    app.drop(second)
    expect(app.note).to_contain_text("read as tiled")
    assert app.request()["board"] == [".#.", "..."]


def test_another_map_can_be_given_to_a_dialog_that_is_waiting(playground, expected_refusals):
    expected_refusals.add(422)
    app = playground()
    app.drop({"lab.yaml": ROS_FACTS})
    expect(app.page.locator("#upload-error")).to_be_visible()
    app.drop({"hall.txt": b"...\n"})
    expect(app.note).to_have_text(re.compile("^hall.txt, read as drawing"))


def test_one_files_options_do_not_pass_to_the_next(playground):
    app = playground()
    for name, invert in (("night.png", True), ("day.png", False)):
        app.press("Open map…")
        if invert:
            app.enter("Invert (image)", "true")
        else:
            expect(app.field("Invert (image)")).to_be_visible()
        app.choose(name, maps.picture([[255, 255, 0, 0] if invert else [255, 255, 255, 0]]))
        app.press("Open")
        expect(app.note).to_contain_text(name)
        assert app.request()["board"] == ["##.." if invert else "...#"]


@pytest.mark.parametrize("way", ["Cancel", "Escape"])
def test_an_upload_that_is_cancelled_leaves_the_board(playground, way):
    app = playground(["...."])
    app.page.route("**/v1/boards?*", lambda route: None)
    app.press("Paste…")
    app.page.keyboard.insert_text("..\n..")
    with app.page.expect_request("**/v1/boards?*"):
        app.press("Open")
    with app.page.expect_event("requestfailed"):
        app.press(way) if way == "Cancel" else app.page.keyboard.press(way)
    assert app.settled().request()["board"] == ["...."]
    expect(app.page.locator("body.reading, dialog[open]")).to_have_count(0)
