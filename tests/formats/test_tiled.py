import json
import re
import tracemalloc

import numpy as np
import pytest

from gridroute.model.limits import Limits
from tests.support.maps import (
    FLOOR,
    STONE,
    TILED_ENCODINGS,
    XML_TILES,
    drawn,
    json_layer,
    json_tileset,
    packed,
    read,
    refusal,
    tiled_json,
    tmx,
)

ROW = [[FLOOR, STONE, 0]]
TSX = f"<tileset>{XML_TILES}</tileset>"


def row_of(*files, **options):
    (row,) = drawn(read(*files, **options).board)
    return row


def group(name, *layers):
    return {"type": "group", "name": name, "layers": layers}


def with_tileset(tileset):
    return tiled_json(ROW, tilesets=[{"firstgid": 1, **tileset}])


@pytest.mark.parametrize("write", [tmx, tiled_json])
@pytest.mark.parametrize("encoding", TILED_ENCODINGS)
def test_flipped_and_turned_tiles_still_collide(write, encoding):
    gids = [[STONE | 1 << bit for bit in range(28, 32)] + [FLOOR | 0xF << 28, 1 << 31]]
    assert row_of(write(gids, encoding)) == "####.."


def test_a_tile_belongs_to_the_last_tileset_that_starts_at_or_below_it():
    tilesets = [{"firstgid": 10, **json_tileset()}, {"firstgid": 2}, {"firstgid": 1, **json_tileset()}]
    assert row_of(tiled_json([[1, 2, 10, 11]], tilesets=tilesets)) == "...#"


def test_all_layers_count_unless_a_layer_or_a_group_is_named():
    layers = [
        json_layer([[STONE, 0, 0]], "Ground"),
        {"type": "objectgroup", "name": "Spawns"},
        group("Top", json_layer([[0, STONE, 0]], "Rocks"), group("Deep", json_layer([[0, 0, STONE]], "Ore"))),
    ]
    text = tiled_json(ROW, layers=layers)
    rows = [row_of(text, layer=name) for name in ("Ground", "Top", "Ore", "Top/Rocks", "Ground, Ore")]
    assert rows == ["#..", ".##", "..#", ".#.", "#.#"]
    assert row_of(text, property="collides") == "###"
    assert "Did you mean 'Rocks'" in refusal(read, text, layer="rocks").detail


def test_a_name_that_two_layers_share_needs_its_group():
    text = tiled_json(ROW, layers=[group(name, json_layer(ROW, "Walls")) for name in "AB"])
    assert "as 'A/Walls', or as 'B/Walls'" in refusal(read, text, layer="Walls").detail
    assert row_of(text, layer="B/Walls") == ".#."


def test_where_no_tile_has_the_property_a_layers_filled_cells_are_the_walls():
    text = with_tileset(json_tileset(name="hard"))
    assert "in `layer` some of 'Ground'" in refusal(read, text).detail
    assert row_of(text, layer="Ground") == "##."
    assert row_of(text, property="hard") == ".#."


@pytest.mark.parametrize(("value", "row"), [("True", ".#."), (1, ".#."), (False, "..."), ("false", "...")])
def test_the_property_must_be_set_and_not_only_present(value, row):
    assert row_of(with_tileset(json_tileset(value)), property="collides") == row


def test_json_from_before_tiled_1_2_is_read():
    assert row_of(with_tileset({"tileproperties": {"1": {"collides": True}}, "tiles": {}})) == ".#."


def test_whole_numbers_written_with_a_point_are_read():
    assert row_of(tiled_json(np.array(ROW, float), width=3.0)) == ".#."


@pytest.mark.parametrize("tileset", [TSX, json.dumps(json_tileset())])
def test_an_external_tileset_comes_as_a_further_file(tileset):
    assert row_of(("stone", tileset), tmx(ROW, source="../sets/stone.tsx")) == ".#."


def test_a_lone_companion_may_be_renamed_with_its_map_but_is_never_another_file():
    level = "level.tmx", tmx(ROW, source="stone.tsx")
    for name in ("stone.tsx", "Stone.json", "level.tsx", "blob", ""):
        assert row_of(level, (name, TSX)) == ".#."
    assert "'stone.tsx' that the map names is missing" in refusal(read, level, ("grass.tsx", TSX)).detail


def test_a_misspelt_property_is_refused_even_with_a_layer():
    text = with_tileset(json_tileset())
    assert "Did you mean 'collides'" in refusal(read, text, layer="Ground", property="colides").detail


def test_tilesets_are_matched_by_name_and_never_by_guess():
    tilesets = [{"firstgid": 1, "source": "a/set.tsx"}, {"firstgid": 3, "source": "b/set.tsx"}]
    text = tiled_json([[2, 4]], tilesets=tilesets)
    assert row_of(text, ("b/set.tsx", TSX), ("a/set.tsx", "<tileset></tileset>")) == ".#"
    assert "two ways" in refusal(read, text, ("set.tsx", TSX)).detail
    assert "missing" in refusal(read, text, ("other.tsx", TSX)).detail


def test_a_path_that_the_map_names_is_never_opened(tmp_path):
    (tmp_path / "stone.tsx").write_text(TSX)
    detail = refusal(read, tmx(ROW, source=tmp_path / "stone.tsx"), layer="Ground").detail
    assert "tileset" in detail and "missing" in detail


def test_a_tileset_may_be_missing_only_if_it_could_add_no_wall():
    walls, tilesets = (
        json_layer([[0, 7, 0]], "Collision"),
        [{"firstgid": 1}, {"firstgid": 5, "source": "a.tsx"}],
    )
    assert row_of(tiled_json(ROW, layers=[json_layer([[1] * 3]), walls], tilesets=tilesets)) == ".#."
    text = tiled_json(ROW, layers=[json_layer([[5, 0, 0]]), walls], tilesets=tilesets)
    assert "'a.tsx' that the map names is missing" in refusal(read, text).detail
    assert "`filled=true`" in refusal(read, text, layer="Ground").detail
    assert row_of(text, layer="Collision") == ".#."
    assert row_of(text, layer="Ground", filled=True) == "#.."


TEMPLATE = '<template><object name="wall" width="10" height="10"/></template>'
TILE_TEMPLATE = '<template><tileset firstgid="1" source="../stone.tsx"/><object gid="2"/></template>'
JSON_TEMPLATE = json.dumps({"type": "template", "object": {"type": "Solid", "width": 10, "height": 10}})
OPEN = '<properties><property name="collides" value="false"/></properties>'


@pytest.mark.parametrize(
    ("template", "instance", "row"),
    [
        (TEMPLATE, 'x="10">', ".#."),
        (JSON_TEMPLATE, 'x="10">', ".#."),
        (TEMPLATE, 'x="10" width="20">', ".##"),
        (TEMPLATE, 'x="10" name="gate">', "..."),
        (TILE_TEMPLATE, 'x="20" y="10">', "..#"),
        (TILE_TEMPLATE, f'x="20" y="10">{OPEN}', "..."),
    ],
)
def test_an_object_takes_from_its_template_what_it_does_not_set(template, instance, row):
    layer = f'<objectgroup><object template="parts/a.tx" {instance}</object></objectgroup>'
    text = tmx([[0] * 3], source="stone.tsx", more_layers=layer).replace('firstgid="1"', 'firstgid="9"')
    assert row_of(text, ("a.tx", template), ("stone.tsx", TSX)) == row
    assert "template 'parts/a.tx' that the map" in refusal(read, text, ("stone.tsx", TSX)).detail


def infinite(*chunks):
    listed = [json_layer(gids) | {"x": x, "y": y} for x, y, gids in chunks]
    return tiled_json([[0] * 9] * 9, infinite=True, layers=[{"type": "tilelayer", "chunks": listed}])


def test_an_infinite_map_keeps_the_editors_rows_and_columns_and_ends_with_its_tiles():
    reading = read(infinite((2, 0, [[0, 0], [STONE, 0]]), (0, 2, [[0, FLOOR], [0, 0]])))
    assert (drawn(reading.board), reading.warnings) == (["...", "..#", "..."], ())


def test_an_infinite_map_with_tiles_before_its_origin_says_where_it_starts():
    box = {"type": "objectgroup", "name": "Walls", "objects": [{"width": 10, "height": 10}]}
    level = json.loads(infinite((-2, -2, [[0, 0], [STONE, 0]]), (0, 0, [[FLOOR, FLOOR]])))
    reading = read(json.dumps(level | {"layers": [*level["layers"], box]}))
    assert drawn(reading.board) == ["#...", "..#."]
    assert "x -2, y -1" in reading.warnings[0].detail


@pytest.mark.parametrize("encoding", TILED_ENCODINGS)
def test_chunks_are_read_from_xml_in_every_encoding(encoding):
    text = tmx(ROW, encoding).replace("<map", '<map infinite="1"').replace("</data>", "</chunk></data>")
    text = re.sub("<data[^>]*>", r'\g<0><chunk x="1" y="0" width="3" height="1">', text)
    assert row_of(text) == "..#"


def test_a_map_that_says_that_it_is_infinite_may_have_no_chunks():
    assert row_of(tiled_json(ROW, infinite=True)) == ".#"


def test_chunks_that_lie_far_apart_are_too_large_a_board():
    refusal(read, infinite((0, 0, ROW), (10**8, 10**8, ROW)), code="too-large")


def with_data(data, **fields):
    return tiled_json(ROW, layers=[json_layer(ROW) | {"data": data, **fields}])


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (tiled_json(ROW, orientation="hexagonal"), "hexagonal"),
        (tiled_json(ROW, orientation="staggered"), "staggered"),
        (tiled_json(ROW, tilewidth=0), "tilewidth"),
        (tiled_json(ROW, width=-3), "width"),
        (tiled_json(ROW, width=1, height=3), "differs in size"),
        (tiled_json(ROW, layers=[]), "no layer"),
        (tiled_json(ROW, tilesets=[{"firstgid": 1}] * 2), "firstgid"),
        (with_tileset(json_tileset("top")), "true or false"),
        (with_data([1, 2]), "1 x 3"),
        *[(with_data([1, 2, cell]), "tile numbers") for cell in (True, None, -1, 1.5, 2**32, "1")],
        (with_data("AAAA!", encoding="base64"), "Ground"),
        (with_data(packed(ROW, "zlib")[:-4], encoding="base64", compression="zlib"), "cut short"),
        (with_data(packed(ROW, "zlib"), encoding="base64", compression="lzma"), "'lzma'"),
        (tmx(ROW).replace("1,2,0", "1,,0"), "tile numbers"),
        (tmx(ROW).replace("<map", '<!DOCTYPE map [<!ENTITY a "b">]><map'), "entities"),
        (tmx(ROW).replace("<layer", "<group>" * 5000 + "</group>" * 5000 + "<layer"), "nested"),
        (TSX, "tileset"),
    ],
    ids=lambda value: value[-20:],
)
def test_a_map_that_is_no_square_grid_or_is_damaged_is_refused(text, words):
    assert words in refusal(read, text).detail


@pytest.mark.parametrize("compression", ["gzip", "zlib", "zstd"])
def test_a_layer_is_not_unpacked_past_the_size_of_the_map(compression):
    text = with_data(packed(np.zeros(5_000_000), compression), encoding="base64", compression=compression)
    tracemalloc.start()
    try:
        assert "more than the map holds" in refusal(read, text).detail
        assert tracemalloc.get_traced_memory()[1] < 2_000_000
    finally:
        tracemalloc.stop()


def test_the_tiles_of_all_layers_together_are_limited():
    limits = Limits(max_cells=3)
    assert row_of(tiled_json(ROW, layers=[json_layer(ROW)] * 16), limits=limits) == ".#."
    refusal(read, tiled_json(ROW, layers=[json_layer(ROW)] * 17), limits=limits, code="too-large")


def test_a_flood_of_xml_tags_is_refused_before_it_is_parsed():
    refusal(read, "<map>" + "<a/>" * 2_000_000, code="too-large")


def test_layers_and_what_they_inherit_are_limited():
    assert row_of(tiled_json(ROW, layers=[json_layer(ROW)] * 4096)) == ".#."
    refusal(read, tiled_json(ROW, layers=[json_layer(ROW)] * 4097), code="too-large")
    crowded = group("All", json_layer(ROW)) | {"properties": dict.fromkeys(map(str, range(257)), 0)}
    assert "256 properties" in refusal(read, tiled_json(ROW, layers=[crowded])).detail
