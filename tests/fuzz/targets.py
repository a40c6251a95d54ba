"""What is fuzzed. A target may refuse its input; any other exception, or a failed assertion, is a finding."""

from contextlib import suppress
from functools import partial

import orjson

from gridroute.formats.files import File, ReadOptions
from gridroute.formats.json_text import MAX_DEPTH, parse_json
from gridroute.model.cells import OPEN, WALL
from gridroute.model.edits import Cell
from gridroute.model.errors import GridrouteError
from gridroute.model.limits import Limits
from gridroute.schemas.files import read_upload
from tests.support.maps import ROS_PICTURE, samples

LIMITS = Limits(max_cells=10_000)
LEGEND = {"0": Cell(OPEN, 0.5), "x": Cell(WALL), " ": Cell(OPEN), ",": Cell(WALL, 1, 4, "rock")}
SYMBOL_OPTIONS = [{}, {"cell_values": "weights"}, {"cell_values": "weights", "legend": LEGEND}]
OPTIONS = {
    "typed": [
        *SYMBOL_OPTIONS,
        *({"format": name} for name in ("drawing", "table", "judge")),
        *({name: True} for name in ("spaced", "header", "index", "width_first")),
        {"legend": {"": Cell(OPEN)}},
    ],
    "ascii-grid": SYMBOL_OPTIONS,
    "geotiff": SYMBOL_OPTIONS,
    "npy": [*SYMBOL_OPTIONS, {"cell_values": "walkable"}],
    "json": SYMBOL_OPTIONS,
    "movingai": [{"format": "movingai"}],
    "image": [{"format": "image"}],
    "ros": [{}, {"unknown": "open"}],
    "tiled": [{}, {"layer": "Ground", "property": "other"}, {"weight_property": "cost", "shapes": True}],
}


def read_every_way(parser, data):
    files = [File("map", data), File(*ROS_PICTURE)] if parser == "ros" else [File("map", data)]
    for options in OPTIONS[parser]:
        try:
            board, _, warnings = read_upload(files, ReadOptions(**options), LIMITS)
        except GridrouteError as error:
            assert error.status in (413, 422)
            assert len(orjson.dumps(error.to_problem())) < 20_000
        else:
            assert 0 < board.rows * board.cols <= LIMITS.max_cells
            assert len(orjson.dumps([warning._asdict() for warning in warnings])) < 20_000
            assert board.kinds.max() <= 2
            assert board.weights is None or 0 <= board.weights.min() <= board.weights.max() < float("inf")


def depth_of(value):
    inner = value.values() if isinstance(value, dict) else value
    return 1 + max(map(depth_of, inner), default=0) if isinstance(value, dict | list) else 0


def parse_like_orjson(data):
    """The counting must turn away no good JSON, and let no deep JSON through."""
    try:
        value = parse_json(data, LIMITS)
    except GridrouteError:
        with suppress(orjson.JSONDecodeError, RecursionError):
            # A repeated key may hide a deep value, so the brackets are the witness here.
            orjson.loads(data)
            assert data.count(b"[") + data.count(b"{") > MAX_DEPTH
    else:
        assert depth_of(value) <= MAX_DEPTH


# name: (function, first inputs)
TARGETS = {name: (partial(read_every_way, name), seeds) for name, seeds in samples().items()}
TARGETS["json_text"] = (parse_like_orjson, [b"[" * 31 + b'{"a\\"[": "]\\\\"}' + b"]" * 31, b"[[0], {}]"])
