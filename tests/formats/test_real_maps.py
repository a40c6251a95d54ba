"""Maps that other people made, against the sizes and counts published with them."""

import warnings

import pytest

from gridroute import Board
from tests.support.maps import codes, drawn, read, refusal
from tests.support.needs import shared


def files(*names):
    return [(name.rpartition("/")[2], shared(f"maps/{name}").read_bytes()) for name in names]


def facts(*names, **options):
    board = read(*files(*names), **options).board
    return board.rows, board.cols, board.open_cells


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("movingai/arena.map", (49, 49, 2054)),
        ("movingai/den520d.map", (257, 256, 28_178)),
        ("movingai/brc202d.map", (481, 530, 43_151)),
        ("movingai/lak303d.map", (194, 194, 14_784)),
        ("movingai/ost003d.map", (194, 194, 13_214)),
        ("movingai/Aftershock.map", (512, 512, 166_076)),
        ("movingai/maze512-1-0.map", (512, 512, 131_071)),
        ("movingai/16room_000.map", (512, 512, 231_854)),
        ("movingai/random512-10-0.map", (512, 512, 235_900)),
        ("movingai/random512-40-0.map", (512, 512, 104_950)),
        ("movingai/Berlin_0_1024.map", (1024, 1024, 794_748)),
        ("movingai/warehouse-10-20-10-2-1.map", (63, 161, 5699)),
        ("movingai/warehouse-20-40-10-2-2.map", (164, 340, 38_756)),
        ("images/tiny.png", (10, 10, 43)),
        ("images/small.png", (15, 15, 100)),
        ("images/normal.png", (41, 41, 801)),
        ("images/braid200.png", (201, 201, 20_692)),
        ("images/combo400.png", (401, 401, 82_724)),
        ("images/braid2k.png", (2001, 1940, 2_006_882)),
        ("tiled/tuxemon-town.json", (40, 40, 909)),
    ],
)
def test_size_and_open_cells(name, expected):
    assert facts(name) == expected


@pytest.mark.parametrize(
    ("image", "size", "counts"),
    [
        ("depot.pgm", (307, 604), [170_587, 5947, 8894]),
        ("warehouse.pgm", (1674, 1006), [1_422_292, 30_951, 230_801]),
        ("tb3_sandbox.pgm", (384, 384), [7903, 870, 138_683]),
        ("testmap.png", (10, 10), [71, 29, 0]),
    ],
)
def test_free_occupied_and_unknown_cells_of_ros_maps(image, size, counts):
    kinds = read(*files(f"ros/{image[:-4]}.yaml", f"ros/{image}")).board.kinds
    assert (kinds.shape, [(kinds == kind).sum() for kind in range(3)]) == (size, counts)


@pytest.mark.parametrize(("layer", "count"), [("World", 911), ("Below Player", 1600), ("Above Player", 1598)])
def test_one_layer_of_a_town(layer, count):
    assert facts("tiled/tuxemon-town.json", layer=layer) == (40, 40, count)


@pytest.mark.parametrize("folder", ["all_layer_types", "b64", "b64_gzip", "b64_zlib", "b64_zstd"])
@pytest.mark.parametrize("name", ["map.tmx", "map.json"])
def test_every_encoding_gives_tiles_1_to_48_in_order(folder, name):
    assert facts(f"tiled/{folder}/{name}", "tiled/all_layer_types/tileset.tsx", layer="Tile Layer 1") == (
        6,
        8,
        0,
    )
    twelfth = (
        '<tileset><tile id="11"><properties><property name="collides" value="true"/></properties></tile>'
    )
    rows = drawn(read(*files(f"tiled/{folder}/{name}"), twelfth + "</tileset>").board)
    assert rows == ["........", "...#....", *["........"] * 4]


@pytest.mark.parametrize("name", ["map.tmx", "map.json"])
@pytest.mark.parametrize(("folder", "words"), [("hexagonal",) * 2, ("b64", "missing")])
def test_maps_that_cannot_be_read_say_why(folder, name, words):
    assert words in refusal(read, *files(f"tiled/{folder}/{name}")).detail


@pytest.mark.parametrize("name", ["map.tmx", "map.json"])
def test_an_infinite_map_holds_its_48_tiles_where_their_offset_puts_them(name):
    assert facts(f"tiled/infinite_map/{name}", layer="Tile Layer 1", filled=True) == (10, 13, 130 - 48)


def test_a_bare_layer_of_tile_numbers_needs_to_be_told_what_they_mean():
    name = "tiled/catastrophi_level3.csv"
    assert "legend" in refusal(read, *files(name)).detail
    assert facts(name, cell_values="weights", legend={"0": "open"}) == (160, 100, 16_000)


def test_no_map_needs_a_warning():
    maps = shared("maps")
    paths = [
        path
        for pattern in ("*/*.map", "images/*", "ros/*.yaml", "tiled/*.json")
        for path in maps.glob(pattern)
    ]
    found = {}
    for path in paths:
        with warnings.catch_warnings(record=True, action="always") as caught:
            Board.open(path)
        found[path.name] = [each.message.code for each in caught]
    assert {name: each for name, each in found.items() if each} == {}
    assert codes(read(*files("tiled/tuxemon-town.json"), layer="World")) == []
    sheet = files("tiled/catastrophi_level3.csv")
    assert codes(read(*sheet, cell_values="weights", legend={"0": "open"})) == []
