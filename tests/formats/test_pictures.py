"""Pictures, alone and as ROS maps."""

import struct
import zlib

import numpy as np
import pytest
from PIL import Image

from tests.support.maps import ROS_PICTURE, codes, drawn, picture, read, refusal, ros_yaml

GREYS = [[0, 127, 128, 255]]


def row_of(*files, **options):
    (row,) = drawn(read(*files, **options).board)
    return row


def png_chunk(kind, data):
    return struct.pack(">I", len(data)) + kind + data + struct.pack(">I", zlib.crc32(kind + data))


def png(width, height, scanlines):
    header = struct.pack(">IIBBBBB", width, height, 8, 0, 0, 0, 0)
    chunks = [(b"IHDR", header), (b"IDAT", zlib.compress(scanlines)), (b"IEND", b"")]
    return b"\x89PNG\r\n\x1a\n" + b"".join(png_chunk(*chunk) for chunk in chunks)


@pytest.mark.parametrize("mode", ["L", "P", "RGB", "RGBA", "LA"])
def test_light_is_open_from_the_threshold_up(mode):
    assert row_of(picture(GREYS, mode=mode)) == "##.."


def test_threshold_and_invert_change_what_is_open():
    assert row_of(picture(GREYS), threshold=129) == "###."
    assert row_of(picture(GREYS), threshold=0) == "...."
    assert row_of(picture(GREYS), invert=True) == "..##"


@pytest.mark.parametrize(
    "data",
    [
        b"P1\n4 1\n1 1 0 0\n",
        b"P2\n# a comment\n4 1\n15\n0 7 8 15\n",
        b"P5 4 1 1000\n" + struct.pack(">4H", 0, 400, 600, 1000),
        picture(np.array([[0, 30_000, 35_000, 65_535]], np.uint16)),
        picture([[0, 0, 255, 255]], "BMP", mode="1"),
        picture([[0, 0, 255, 255]], "JPEG", quality=95),
        picture([[0, 0, 255, 255]], "JPEG", mode="CMYK", quality=95),
    ],
    ids=range(7),
)
def test_greys_of_any_depth_are_scaled(data):
    assert row_of(data) == "##.."


@pytest.mark.parametrize("invert", [False, True])
@pytest.mark.parametrize(
    "data",
    [
        picture([[[255, 255], [0, 255], [255, 0]]]),
        picture([[255, 0, 9]], transparency=9),
        picture([[255, 0, 9]], mode="P", transparency=9),
        picture([[255, 0, 9]], mode="RGB", transparency=(9, 9, 9)),
        picture(np.array([[65_535, 0, 9]], np.uint16), transparency=9),
    ],
    ids=range(5),
)
def test_transparent_is_solid(data, invert):
    assert row_of(data, invert=invert) == ("#.@" if invert else ".#@")


def test_a_photo_is_read_the_way_up_that_viewers_show_it():
    exif = Image.Exif()
    exif[0x0112] = 6
    assert drawn(read(picture([[0, 0, 255]], "JPEG", exif=exif, quality=95)).board) == ["#", "#", "."]


@pytest.mark.parametrize("data", [png(60_000, 60_000, b""), b"P5 99999 99999 255\n"], ids=["png", "pgm"])
def test_a_picture_past_the_limit_is_refused_from_its_header(data):
    refusal(read, data, code="too-large")
    refusal(read, ros_yaml(), data, code="too-large")


def test_a_png_with_any_byte_of_its_pixels_changed_is_refused():
    data = picture(GREYS)
    for at in range(data.index(b"IDAT"), data.index(b"IEND") - 4):
        refusal(read, data[:at] + bytes([data[at] ^ 1]) + data[at + 1 :])


def test_a_png_with_fewer_rows_than_it_declares_is_refused():
    assert drawn(read(png(2, 2, b"\0\xff\xff" * 2)).board) == ["..", ".."]
    refusal(read, png(2, 3, b"\0\xff\xff" * 2))


@pytest.mark.parametrize(
    ("entries", "options", "row"),
    [
        ({}, {}, "#@."),
        ({}, {"unknown": "open"}, "#.."),
        ({}, {"unknown": "wall"}, "##."),
        ({"free_thresh": 0.25}, {}, "#@."),
        ({"free_thresh": 0.25}, {"unknown": "open"}, "#.."),
        ({"free_thresh": 0.1, "occupied_thresh": 0.15}, {}, "#@."),
        ({"free_thresh": "2e-1", "mode": "scale"}, {}, "#.."),
        ({"negate": 1}, {}, ".##"),
        ({"negate": "true"}, {}, ".##"),
        ({"negate": None}, {}, "#@."),
    ],
)
def test_a_ros_map_is_read_by_its_thresholds(entries, options, row):
    assert row_of(ros_yaml(**entries), ROS_PICTURE, **options) == row


def test_a_grey_exactly_on_a_threshold_is_known():
    assert row_of(ros_yaml(free_thresh=0.2, occupied_thresh=0.6), picture([[204, 203, 103, 102]])) == ".@@#"


def test_in_a_negated_map_the_unmapped_grey_is_negated_too():
    assert row_of(ros_yaml(negate=1, free_thresh=0.25), picture([[255, 50, 1]])) == "#@."


def test_a_robots_picture_alone_has_unknown_cells():
    assert [row_of(ROS_PICTURE, **each) for each in ({}, {"threshold": 9}, {"unknown": "open"})] == [
        "#@.",
        "#@.",
        "#..",
    ]
    assert row_of(picture([[0, 205, 254, 200]])) == "#..."


@pytest.mark.parametrize("mode", ["trinary", "scale"])
def test_a_pixel_that_is_not_fully_opaque_is_unknown(mode):
    assert row_of(ros_yaml(mode=mode), picture([[[255, 255], [255, 254], [0, 0]]])) == ".@@"


def test_resolution_and_origin_are_kept():
    assert read(ros_yaml(origin=[-1, 2, 0.5]), ROS_PICTURE).board.placement[:2] == (0.05, (-1, 2, 0.5))


def test_the_image_is_picked_by_name_among_several():
    assert row_of(("other.pgm", picture([[0]])), ros_yaml(image="C:\\maps\\map.pgm"), ROS_PICTURE) == "#@."


def test_a_path_that_the_yaml_names_is_never_opened(tmp_path):
    (tmp_path / "map.pgm").write_bytes(ROS_PICTURE[1])
    assert "missing" in refusal(read, ros_yaml(image=tmp_path / "map.pgm")).detail


@pytest.mark.parametrize(
    ("text", "words"),
    [
        (ros_yaml(image=None), "image must be given"),
        (ros_yaml(free_thresh=None), "free_thresh must be given"),
        (ros_yaml(resolution=0), "above 0"),
        (ros_yaml(resolution=".nan"), "finite"),
        (ros_yaml(resolution="0,05"), "'0,05'"),
        (ros_yaml(origin=[1, 2]), "[x, y, yaw]"),
        (ros_yaml(free_thresh=0.9), "the lower"),
        (ros_yaml(negate=None, Negat=1), "'Negat' must be spelled negate"),
        (ros_yaml(mdoe="scale"), "spelled mode"),
        (ros_yaml(free_thresh=None, free_threshold=0.2), "spelled free_thresh"),
        (ros_yaml(negate=2), "0 or 1"),
        (ros_yaml(mode="binary"), "trinary"),
        (ros_yaml() + "negate: 1\n", "only once"),
        (ros_yaml(image="!!python/name:int"), "no tag"),
        (ros_yaml(origin="[1, 2"), "not valid YAML"),
        pytest.param(ros_yaml(origin="[" * 2000), "far more", id="brackets"),
        pytest.param(ros_yaml(origin="\n  " + "- " * 2000), "not valid YAML", id="deep"),
    ],
)
def test_a_faulty_yaml_is_refused(text, words):
    assert words in refusal(read, text, ROS_PICTURE).detail


def test_a_chain_of_yaml_aliases_is_not_expanded():
    chain = "".join(f"k{n + 1}: &k{n + 1} {{<<: [*k{n}, *k{n}]}}\n" for n in range(40))
    assert row_of(ros_yaml() + "k0: &k0 {a: 1}\n" + chain, ROS_PICTURE) == "#@."


BLACK, WHITE, CLEAR = (0, 0, 0, 255), (255, 255, 255, 255), (0, 0, 0, 0)


@pytest.mark.parametrize(
    ("pixels", "options", "row"),
    [
        ([CLEAR, BLACK, CLEAR], {"transparent": "open"}, ".#."),
        ([CLEAR, BLACK, CLEAR, WHITE], {"transparent": "open"}, ".#.."),
        ([WHITE, CLEAR, WHITE], {"transparent": "wall"}, ".#."),
        (np.array([1, 0, 1], np.uint8), {"threshold": 1}, ".#."),
        ([250, 150, 250], {"threshold": 200}, ".#."),
        ([(0, 0, 255, 255), BLACK, WHITE], {"threshold": 29}, ".#."),
        ([(0, 0, 255, 255), BLACK, WHITE], {"threshold": 128}, "##."),
    ],
)
def test_a_doubtful_picture_is_refused_with_the_option_that_settles_it(pixels, options, row):
    data = picture([pixels])
    assert all(f"`{name}={value}`" in refusal(read, data).detail for name, value in options.items())
    assert row_of(data, **options) == row


def test_a_bare_floor_is_a_board():
    assert row_of(picture([[255, 250]])) == ".."


@pytest.mark.parametrize("mode", ["RGB", "P"])
def test_dull_colours_as_walls_and_bright_ones_as_floor_are_no_surprise(mode):
    assert row_of(picture([[(51, 51, 102), (255, 255, 0), (255, 255, 255)]], mode=mode)) == "#.."


def test_several_frames_are_refused():
    data = picture(GREYS, save_all=True, append_images=[Image.new("L", (4, 1))])
    assert "frames" in refusal(read, data).detail


def test_a_tiff_that_is_a_picture_is_refused_with_advice():
    assert "PNG" in refusal(read, picture([[0, 205, 254]], "TIFF")).detail


@pytest.mark.parametrize(
    ("entries", "greys", "row", "weights"),
    [
        (
            {"mode": "scale", "free_thresh": 0.2, "occupied_thresh": 0.6},
            [204, 153, 102],
            "..#",
            [1, 5.5, 1],
        ),
        (
            {"mode": "scale", "free_thresh": 0, "occupied_thresh": 1, "negate": 1},
            [51, 255],
            ".#",
            [2.8, 1],
        ),
        ({"mode": "raw"}, [0, 10, 50, 99, 100, 101], "....#@", [1, 1.9, 5.5, 9.91, 1, 1]),
    ],
)
def test_a_graded_cell_is_open_and_weighs_up_to_10(entries, greys, row, weights):
    files = ros_yaml(**entries), picture([greys])
    reading = read(*files)
    assert (drawn(reading.board), codes(reading)) == ([row], [])
    assert reading.board.weights[0].tolist() == pytest.approx(weights)


def test_a_map_in_scale_mode_with_no_middle_grey_has_no_weights_and_no_warning():
    reading = read(ros_yaml(mode="scale"), picture([[[254, 255], [0, 255], [128, 0]]]))
    assert (drawn(reading.board), reading.board.weights, reading.warnings) == ([".#@"], None, ())


@pytest.mark.parametrize(
    "text",
    [
        *(ros_yaml(origin=f"[-1, 2, {yaw}]") for yaw in ("nan", "-nan", ".NaN")),
        "%YAML:1.0\n" + ros_yaml(),
        "%YAML:1.0\r\n---\r\n" + ros_yaml(),
        "%YAML 1.2\n---\n" + ros_yaml(saved_by="hand"),
    ],
)
def test_a_yaml_as_other_programs_write_it_is_read(text):
    reading = read(text, ROS_PICTURE)
    assert (drawn(reading.board), reading.board.placement[:2], codes(reading)) == (
        ["#@."],
        (0.05, (-1, 2, 0)),
        [],
    )


def test_a_ros_maps_picture_is_never_turned():
    exif = Image.Exif()
    exif[0x0112] = 6
    assert row_of(ros_yaml(), picture([[0, 0, 255]], exif=exif)) == "##."
