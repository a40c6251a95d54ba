import json
import subprocess
import sys
import tracemalloc

import pytest

from gridroute.formats.json_text import MAX_DEPTH, parse_json
from gridroute.model.limits import MIB, Limits
from tests.support.maps import LIMITS, refusal

SMALL = Limits(max_cells=100, max_queries=10, max_matrix_entries=10, max_edits=10, max_goals=10, max_links=10)


def listed(item, count):
    return b"[" + (item + b",") * (count - 1) + item + b"]"


def test_a_byte_order_mark_is_skipped():
    assert parse_json(b'\xef\xbb\xbf{"a": 1}', LIMITS) == {"a": 1}


@pytest.mark.parametrize(
    "data", [b"", b"{", b"[1,]", b"[NaN]", b'"\xff"', b'"\\ud800"', "[]".encode("utf-16")]
)
def test_what_is_not_json_in_utf8_is_malformed(data):
    refusal(parse_json, data, LIMITS, code="malformed-json")


@pytest.mark.parametrize(("opening", "closing"), [(b"[", b"]"), (b'{"a":', b"}"), (b"[0,[],", b"]")])
def test_nesting_is_limited(opening, closing):
    def nested(depth):
        return opening * (depth - 1) + b"[]" + closing * (depth - 1)

    assert parse_json(nested(MAX_DEPTH), LIMITS)
    for depth in (MAX_DEPTH + 1, 500, 1_000_000):
        assert "nested" in refusal(parse_json, nested(depth), LIMITS, code="malformed-json").detail


@pytest.mark.parametrize("is_job", [False, True])
@pytest.mark.parametrize("item", [b"[]", b"{}"])
def test_a_full_body_of_empty_containers_is_refused_in_little_memory(item, is_job):
    data = listed(item, 64 * MIB // 3)
    tracemalloc.start()
    try:
        error = refusal(parse_json, data, LIMITS, is_job=is_job, code="too-large")
        assert tracemalloc.get_traced_memory()[1] < 4 * len(data)
    finally:
        tracemalloc.stop()
    assert "GRIDROUTE_MAX_" in error.detail


def test_more_values_than_the_largest_board_are_refused():
    error = refusal(parse_json, listed(b"0", 100_000), SMALL, code="too-large")
    assert "GRIDROUTE_MAX_CELLS" in error.detail


def test_the_largest_board_is_let_through():
    assert len(parse_json(listed(listed(b"0", 4096), 4096), LIMITS)) == 4096


def test_a_job_may_hold_more_queries_than_a_request():
    data = listed(b'{"goal":[1,2]}', 200_000)
    assert len(parse_json(data, SMALL, is_job=True)) == 200_000
    refusal(parse_json, data, SMALL, code="too-large")


def test_a_long_path_is_let_through():
    path = [[row, col] for row in range(400) for col in range(400)]
    assert parse_json(json.dumps({"path": path}, separators=(",", ":")).encode(), SMALL) == {"path": path}


@pytest.mark.parametrize("row", ["[" * 999, "{},[]," * 200, '\\"[' * 300, "[[\\"])
def test_brackets_and_commas_inside_strings_do_not_count(row):
    body = {"board": [row] * 500}
    assert parse_json(json.dumps(body).encode(), SMALL) == body


@pytest.mark.skipif(sys.platform != "linux", reason="it reads /proc")
def test_running_out_of_memory_is_not_blamed_on_the_json():
    program = """
import resource
from gridroute.formats.json_text import parse_json
from gridroute.model.errors import GridrouteError
from gridroute.model.limits import MIB, Limits
data = b'"' + b"." * 40 * MIB + b'"'
mapped = int(open("/proc/self/statm").read().split()[0]) * resource.getpagesize()
resource.setrlimit(resource.RLIMIT_AS, (mapped + 100 * MIB,) * 2)
try:
    parse_json(data, Limits())
except GridrouteError as error:
    print(error.code)
"""
    assert subprocess.check_output([sys.executable, "-c", program], text=True) == "too-large\n"
