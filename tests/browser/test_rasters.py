"""Maps that have a place on Earth, which only the service can hold."""

import numpy as np
import pytest
from playwright.sync_api import expect
from rasterio import Affine, MemoryFile

from tests.browser.test_ground import HEIGHTS, cost_of
from tests.browser.test_keeping import recorded
from tests.support.browser import Playground, link_to

RASTERS = {
    "square": ("EPSG:32633", Affine(30, 0, 500_000, 0, -30, 5_000_000)),
    "oblong": (None, Affine(30, 0, 1000, 0, -10, 2000)),
    "degrees": ("EPSG:4326", Affine(0.001, 0, 11, 0, -0.001, 60)),
    "stretched": ("EPSG:3857", Affine(50, 0, 1_000_000, 0, -50, 8_000_000)),
}


def geotiff(crs, transform):
    with MemoryFile() as file:
        with file.open("GTiff", 4, 3, 1, crs, transform, "float32") as raster:
            raster.write(np.array(HEIGHTS, "float32"), 1)
        return file.read()


@pytest.mark.parametrize("kind", RASTERS)
def test_a_raster_keeps_its_place_when_it_is_painted_and_reloaded(visit, server, kind):
    (crs, transform), edits = RASTERS[kind], [{"cell": [2, 1], "to": "wall"}]
    stored = server.http.post("/v1/boards?cell_values=heights", content=geotiff(crs, transform)).json()
    goal = {"x": transform.c + 3.5 * transform.a, "y": transform.f + 1.9 * transform.e}
    request = {"board_id": stored["board_id"], "preset": "hiking", "goal": goal}
    app = Playground(page := visit("/" + link_to(request)))
    assert (app.answer(), app.request()["goal"]) == (cost_of(server, request), [1, 3])
    assert page.locator("#unseen").is_visible() == (kind != "square")
    app.click((2, 1))
    assert app.answer() == cost_of(server, request | {"edits": edits})
    app.pick_tool("Hill")
    app.click((0, 2))
    cost, raised = app.answer(), recorded(app)
    facts = server.http.get(f"/v1/boards/{raised['board_id']}").json()
    assert (facts.get("crs"), facts["transform"], raised["edits"]) == (crs, stored["transform"], edits)
    assert cost != cost_of(server, request | {"edits": edits})
    page.reload()
    assert app.answer() == cost


def test_a_height_model_opens_for_a_walker_and_comes_back_if_it_is_deleted(
    playground, server, expected_refusals
):
    expected_refusals.add(404)
    app = playground()
    app.press("Open map…")
    app.choose("hills.tif", geotiff(*RASTERS["degrees"]))
    app.enter("Cell values", "heights")
    app.press("Open")
    expect(app.field("Preset")).to_have_value("hiking")
    app.enter("Goal", "x 11.0025, y 59.9995")
    cost, request = app.answer(), app.request()
    assert (cost, request["goal"]) == (cost_of(server, request), [0, 2])
    server.http.delete(f"/v1/boards/{request['board_id']}")
    app.enter("Break cost", 1)
    assert app.answer() == cost
    app.new_board("Resize", 5, 5)
    expect(app.note).to_contain_text("place on Earth")
