"""A text reads alike inline and uploaded, and its warnings reach whoever sent it."""

import re
import warnings

import pytest

import gridroute
from gridroute.formats.options import OPTIONS
from tests.support import maps
from tests.support.needs import ROOT

SPACED, NUMBERED = "S   #\n#    \n#   G", "0,1,2\n0,0,1\n1,0,0"


@pytest.mark.parametrize(
    "text",
    [
        "2 2\n1 2\n3 4\n",
        "1 4 1\n1121\n",
        "2\n1 5\n2 1\n",
        "1,2,3\n5,5,5\n",
        ",0,1\n0,4,5\n1,6,7\n",
        "```\n1,5\n1,1\n```",
        "{1,2},\n{3,4}",
        SPACED,
        "0,1,2\n5,5,5",
        maps.movingai(["..", "T."]),  # which takes no cell_values
        maps.ascii_grid([[1, 255], [2, 3]], NODATA_value=255),
    ],
)
def test_inline_text_and_its_lines_read_as_an_upload_does(client, text):
    stored = client.post("/v1/boards?cell_values=weights", data=text).json
    rules = {"max_breaks": stored.get("max_breaks", 0), "break_cost": 0}
    for board in (text, (text + "\n").split("\n")):
        inline = client.post(
            "/v1/solve", json={"board": board, "cell_values": "weights", "rules": rules}
        ).json
        if "board_id" not in stored:
            assert inline["detail"].startswith(stored["detail"])
            continue
        said = [warning["code"] for warning in inline.pop("warnings", ())]
        assert said == [warning["code"] for warning in stored["warnings"]]
        assert inline == client.post("/v1/solve", json={"board_id": stored["board_id"], "rules": rules}).json


@pytest.mark.parametrize(
    ("route", "fields"),
    [
        ("compare", {}),
        ("verify", {"path": [[0, 0]]}),
        ("batch", {"queries": [{}]}),
        ("matrix", {"sources": [[0, 0]], "targets": [[0, 1]]}),
        ("field", {}),
        ("fleet", {"agents": [{"start": [0, 0], "goal": [0, 1]}]}),
    ],
)
def test_every_search_warns_of_its_inline_text(client, route, fields):
    (warning,) = client.post(f"/v1/{route}", json={"board": NUMBERED, **fields}).json["warnings"]
    assert warning["code"] == "header-dropped"


def test_an_inline_text_is_told_that_options_are_for_files():
    assert "Options are for files" in maps.refusal(maps.inline, SPACED).detail
    assert "Options are for files" not in maps.refusal(maps.inline, "0,x").detail


def test_python_warns_at_the_callers_line_even_if_the_request_is_then_refused():
    with pytest.warns(UserWarning) as caught, pytest.raises(gridroute.GridrouteError):
        gridroute.solve(NUMBERED, goal=(9, 9))
    assert [(each.message.code, each.filename) for each in caught] == [("header-dropped", __file__)]


def test_rows_of_cells_are_never_doubted():
    with warnings.catch_warnings(action="error"):
        assert gridroute.solve([[1, 2, 3], [5, 5, 5]], cell_values="weights").cost == 10


def test_the_manual_lists_every_option_and_warning():
    manual = (ROOT / "docs/formats.md").read_text()
    source = "".join(path.read_text() for path in (ROOT / "service/gridroute/formats").rglob("*.py"))
    codes = set(re.findall(r'ReadWarning\(\s*"([a-z-]+)"', source))
    assert "header-dropped" in codes
    assert [name for name in (*OPTIONS, *codes) if f"`{name}`" not in manual] == []
