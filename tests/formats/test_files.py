"""What holds for every format: telling it, its options, round trips and damage."""

import gzip
import json
import random
from contextlib import suppress

import numpy as np
import pytest

from gridroute.formats.options import FORMATS
from gridroute.model.errors import GridrouteError
from gridroute.model.limits import Limits
from tests.fuzz.targets import TARGETS
from tests.support import maps
from tests.support.maps import drawn, joined, read, refusal


def greys(walls):
    return np.where(walls, 0, 254).astype(np.uint8)


def symbols(walls, pair):
    return ["".join(pair[cell] for cell in row) for row in walls]


def judge(walls, separator):
    return f"{len(walls)} {len(walls[0])} 3\n{joined(walls, separator)}"


def tiled(write, encoding):
    return lambda walls: [write(np.add(walls, maps.FLOOR), encoding)]


# (format, from rows of 0 and 1 to files)
WRITERS = [
    ("drawing", lambda walls: [joined(walls)]),
    ("drawing", lambda walls: [joined(symbols(walls, ".#"))]),
    *[("table", lambda walls, each=each: ["Plan\n" + joined(walls, each)]) for each in ",;\t "],
    ("json", lambda walls: [json.dumps(walls, indent=1)]),
    (
        "json",
        lambda walls: [json.dumps({"board": symbols(walls, "ox"), "legend": {"o": "open", "x": "wall"}})],
    ),
    *[("judge", lambda walls, each=each: [judge(walls, each)]) for each in ("", " ")],
    ("movingai", lambda walls: [maps.movingai(symbols(walls, ".T"))]),
    *[
        ("image", lambda walls, each=each: [maps.picture(greys(walls), each)])
        for each in ("PNG", "PPM", "BMP")
    ],
    ("ascii-grid", lambda walls: [maps.ascii_grid(walls)]),
    *[
        ("geotiff", lambda walls, each=each: [maps.geotiff(np.array(walls, each[0]), compression=each[1])])
        for each in (("u1", None), ("i2", "lzw"), ("f4", "zlib"), ("f8", "zstd"))
    ],
    *[("npy", lambda walls, each=each: [maps.npy(np.array(walls, each))]) for each in ("u1", ">i4", "f8")],
    ("ros", lambda walls: [maps.ros_yaml(), maps.picture(greys(walls), "PPM")]),
    *[
        ("tiled", tiled(write, each))
        for write in (maps.tmx, maps.tiled_json)
        for each in maps.TILED_ENCODINGS
    ],
]
WAYS_TO_SAVE = [
    lambda text: text,
    lambda text: text.replace("\n", "\r\n").encode("utf-8-sig"),
    lambda text: text.replace("\n", "\r"),
    lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    lambda text: ("\ufeff" + text).encode("utf-16-be"),
    lambda text: "\n\n" + text.replace("\n", "  \n") + "\n\n",
    lambda text: text.rstrip("\n"),
    lambda text: text.encode("utf-16-le"),
    lambda text: f"```text\n{text}\n```\n",
]
WALLS = [[0, 1, 0], [0, 0, 1]]
EXAMPLE = {format: write(WALLS) for format, write in WRITERS}


@pytest.mark.parametrize(("format", "write"), WRITERS)
def test_random_boards_read_back_however_their_text_is_saved(format, write):
    chance = np.random.default_rng(7)
    for _ in range(12):
        shape = chance.integers(1, 9), chance.integers(2 if format == "table" else 1, 9)
        walls = (chance.random(shape) < chance.random()).astype(int).tolist()
        walls[0][0] = 0  # in a drawing with no dot at all, trailing spaces are cells
        for save in WAYS_TO_SAVE:
            files = [save(file) if isinstance(file, str) else file for file in write(walls)]
            for reading in (read(*files), read(*reversed(files), format=format)):
                assert (reading.format, drawn(reading.board)) == (format, symbols(walls, ".#")), files


@pytest.mark.parametrize("parser", TARGETS)
def test_mangled_files_are_read_or_refused_and_never_crash(parser):
    target, seeds = TARGETS[parser]
    chance = random.Random(parser)
    for seed in seeds:
        for _ in range(60):
            at, length = chance.randrange(len(seed)), chance.choice([0, 1, 1, 4, len(seed)])
            filler = chance.choice(
                [b"", chance.randbytes(1), b"9" * 30, b"-", b"\n", b"null", b'"', seed[:at]]
            )
            target(seed[:at] + filler + seed[at + length :])


@pytest.mark.parametrize("format", ["movingai", "image", "tiled", "judge", "ascii-grid", "geotiff", "npy"])
def test_a_file_that_is_cut_short_is_refused(format):
    (file,) = EXAMPLE[format]
    refusal(read, file[: len(file) - {"ascii-grid": 2, "geotiff": 2}.get(format, len(file) // 4)])


@pytest.mark.parametrize("format", FORMATS)
def test_the_cell_limit_holds_on_both_sides(format):
    assert read(*EXAMPLE[format], limits=Limits(max_cells=6)).board.cols == 3
    refusal(read, *EXAMPLE[format], limits=Limits(max_cells=5), code="too-large")


@pytest.mark.parametrize("format", FORMATS)
@pytest.mark.parametrize(
    ("option", "value", "formats"),
    [
        ("cell_values", "walls", "drawing table json judge ascii-grid geotiff npy"),
        ("legend", {"o": "open", "x": "wall"}, "drawing table json judge ascii-grid geotiff npy movingai"),
        ("threshold", 0, "image"),
        ("invert", False, "image"),
        ("unknown", "solid", "ros image"),
        ("transparent", "open", "image"),
        ("shapes", True, "tiled"),
        ("layer", "Ground", "tiled"),
        ("property", "collides", "tiled"),
    ],
)
def test_an_option_is_taken_by_its_formats_and_refused_by_the_rest(format, option, value, formats):
    if format in formats.split():
        assert read(*EXAMPLE[format], **{option: value}).format == format
    else:
        error = refusal(read, *EXAMPLE[format], **{option: value}, code="invalid-request")
        assert error.errors[0].pointer == f"/{option}"


@pytest.mark.parametrize("options", [{"format": "csv"}, {"threshold": 256}, {"unknown": "free"}])
def test_an_option_with_a_wrong_value_is_refused(options):
    assert "must be" in refusal(read, *EXAMPLE["image"], **options, code="invalid-request").detail


@pytest.mark.parametrize("format", FORMATS)
def test_a_file_of_another_format_than_the_one_set_is_never_misread(format):
    for files in EXAMPLE.values():
        with suppress(GridrouteError):
            assert drawn(read(*files, format=format).board) == [".#.", "..#"]


@pytest.mark.parametrize(
    ("data", "words"),
    [
        (b"", "empty"),
        (b"PK\x03\x04", "CSV"),
        (b"BZh91AY", "Unpack"),
        (b'{"__header__": {"app": "LDtk"}, "levels": []}', "Super Simple Export"),
        (b'{"identifier": "Level_0", "layerInstances": []}', "LDtk"),
        (b'{"ogmoVersion": "3.4.0", "layers": []}', "Ogmo"),
        (b'{"type": "FeatureCollection", "features": []}', "gdal_rasterize"),
        (b'<VRTDataset rasterXSize="3">', "gdal_translate"),
        (b"[gd_scene load_steps=2 format=3]", "Godot"),
        (b"agents:\n- goal: [0, 1]\nmap:\n  dimensions: [2, 2]", "MAPF"),
        (b"name: yard\nsize: 4\n", "YAML"),
        (b"GIF89a", "PNG"),
        (b"..\n.\xb7", "UTF-8"),
        (b"\x07\x01\x02\x03\0\0", "binary"),
        (b"RIFF\x10\0\0\0WEBP", "PNG"),
        (b"\x80\x04\x95", "pickle"),
        (b'<?xml version="1.0"?>\n<svg width="9"/>', "PNG"),
        (b'<svg width="9"><path d="M0 0"/></svg>', "PNG"),
        (b"<!DOCTYPE html>\n<html lang='en'>", "web page"),
        (b"{1,1,0},\n{0,0,0}", "braces"),
        (b"int grid[2][2] = {\n  { 0, 1 },\n  { 0, 0 }\n};", "braces"),
        (b"grid = [[0, 1],\n        [0, 0]]", "brackets"),
        (b'"..#",\n"...",\n"#.."', "quotes"),
        (b"(0, 1),\n(0, 0)", "brackets"),
        (b'/* east wing */\n{\n "board": [[0]]}', "JSON"),
        (b"# east wing\n[[0, 1], [0, 0]]", "JSON"),
        (b"| 0 | 1 |\n|---|---|\n| 0 | 0 |", "Markdown"),
        (b"Here it is:\n```\n.#\n..\n```\nThanks", "```"),
        (b"version https://git-lfs.example/spec/v1\noid sha256:12", "git lfs pull"),
        (b"north: 9\nsouth: 0\nrows: 1\ncols: 3\nnull: 1\n0 1 0", "ESRI"),
    ],
)
def test_other_kinds_of_file_are_refused_with_advice(data, words):
    detail = refusal(read, data).detail
    assert words in detail and "legend" not in detail


def test_a_legend_that_names_a_brace_or_a_backtick_makes_it_a_cell():
    assert drawn(read("```\n.`.\n```", legend={"`": "wall"}).board) == ["###", ".#.", "###"]
    assert "'?'" in refusal(read, ".{.}\n.?..", legend={"{": "wall", "}": "wall"}).detail


def test_text_in_an_old_code_page_is_refused_and_never_garbled():
    assert "not UTF-8, from byte 3" in refusal(read, "Café\n0,1,0".encode("cp1252")).detail


@pytest.mark.parametrize("position", [0, 1])
def test_an_empty_file_among_others_is_named(position):
    files = [("floor.yaml", maps.ros_yaml()), maps.ROS_PICTURE]
    files[position] = (files[position][0], b"")
    assert f"{files[position][0]!r} is empty" in refusal(read, *files).detail


@pytest.mark.parametrize(("format", "write"), WRITERS)
def test_a_clean_file_has_no_warning_and_may_be_gzipped(format, write):
    files = [gzip.compress(file.encode() if isinstance(file, str) else file) for file in write(WALLS)]
    assert (drawn(read(*files).board), maps.codes(read(*files))) == ([".#.", "..#"], [])


def test_files_that_do_not_belong_together_are_refused():
    assert "not one board" in refusal(read, "00", "00").detail
    assert "No file" in refusal(read).detail
    refusal(read, *EXAMPLE["ros"], limits=Limits(max_upload_parts=1), code="too-large")


def test_a_json_body_is_checked_like_any_request():
    assert "'board'" in refusal(read, '{"bord": [[0]]}', code="invalid-request").detail
    refusal(read, "{}", code="invalid-request")
    refusal(read, '{"board": [[0]], "legend": {"0": 1}}', code="invalid-request")


def test_broken_json_is_malformed_as_a_body_and_an_invalid_board_as_a_file():
    refusal(read, ("", '{"board": [[0]'), code="malformed-json")
    refusal(read, ("board.json", '{"board": [[0]'))
    refusal(read, ("", EXAMPLE["tiled"][0][:-9]))


def test_options_fill_in_a_json_body_and_never_overrule_it():
    assert read('{"board": [[1, 5]]}', cell_values="weights").board.weights.tolist() == [[1, 5]]
    body = '{"board": [[1]], "cell_values": "walls"}'
    assert "twice" in refusal(read, body, cell_values="weights", code="invalid-request").detail


def test_moving_ai_letters_are_terrain_and_not_marks():
    assert drawn(read(maps.movingai([".GSETW@O"])).board) == ["....##@@"]
    assert drawn(read("width 2\nheight 1\nmap\n.T").board) == [".#"]
    assert read(maps.movingai([".S"]), legend={"S": {"weight": 4}}).board.weights.tolist() == [[1, 4]]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (maps.movingai([".1"]), "unknown symbol '1'"),
        (maps.movingai([".#"]), "unknown symbol '#'"),
        (maps.movingai([".."]) + "..\n", "2 x 2"),
        (maps.movingai([".."]).replace("width", "height"), "starts with"),
    ],
)
def test_a_faulty_moving_ai_map_is_refused(text, words):
    assert words in refusal(read, text).detail
