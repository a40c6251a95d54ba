"""The ways to mark a wall in Tiled, and weights and terrain."""

import pytest

from tests.support.maps import XML_TILES, drawn, json_layer, read, refusal, tiled_json, tmx

COLLIDES = {"collides": True}
SHAPE = {"objectgroup": {"objects": [{"width": 10, "height": 10}]}}


def having(properties, **fields):
    return {"properties": [{"name": name, "value": value} for name, value in properties.items()], **fields}


def level(tiles, *layers, **tileset):
    """One row of four cells. `tiles` start at the global id 1, and by default the row holds 1 to 4."""
    tileset |= {"firstgid": 1, "tiles": [{"id": n, **tile} for n, tile in enumerate(tiles)]}
    return tiled_json([[0] * 4], tilesets=[tileset], layers=layers or [json_layer([[1, 2, 3, 4]])])


def objects(name, *listed, **fields):
    return {"type": "objectgroup", "name": name, "objects": listed, **fields}


def box(col, **fields):
    return {"x": 10 * col, "y": 0, "width": 10, "height": 10, **fields}


def row_of(text, **options):
    reading = read(text, **options)
    assert not reading.warnings
    return drawn(reading.board)[0]


WALL, OPEN = having(COLLIDES), having({"collides": False})
FIRST = json_layer([[1, 0, 0, 0]])


@pytest.mark.parametrize(
    "tile",
    [
        SHAPE,
        {"objectgroup": {"objects": [{"template": "box.tx"}]}},
        *({key: name} for key in ("type", "class") for name in ("Wall", "StoneWall", "obstacle")),
        *(having({name: True}) for name in ("Collides", "isSolid", "ge_collide", "blocked", "COLLIDABLE")),
        *(having({"collision": value}) for value in ("solid", "1", "")),
        having({"walkable": False}),
        having({"physics": {"solid": True}}),
        having({"type": "wall"}),
        having({"bodyType": "static"}),
    ],
    ids=str,
)
def test_the_usual_marks_of_tiles_add_up(tile):
    assert row_of(level([WALL, tile])) == "##.."


@pytest.mark.parametrize(
    "tile",
    [
        {"type": "Wallet"},
        {"type": "wall_shadow"},
        having({"collision": "none"}),
        having({"wallColour": "red"}),
        having({"blocksLight": True}),
        having({"collidable": True, "sensor": True}),
        having({"noCollision": True}) | SHAPE,
        having({"walkable": True}, type="Wall"),
        OPEN | SHAPE | {"type": "Wall"},
        {"objectgroup": {"objects": [box(0, type="sensor"), {"point": True}]}},
    ],
    ids=str,
)
def test_what_only_looks_like_a_mark_or_is_denied_is_no_wall(tile):
    assert row_of(level([WALL, tile])) == "#..."


@pytest.mark.parametrize(
    ("tile", "words", "options", "row"),
    [
        (having({"collides": ""}), "empty", {"property": "collides=true"}, "#..."),
        (having({"collides": 2.5}), "`weight_property`", {"property": "collides=true,collides=2.5"}, "##.."),
        (having({"solid": True, "wall": False}), "two ways", {"property": "collides, solid"}, "##.."),
        (having({"collideUp": True}), "'collideUp'", {"property": "collides,collideUp"}, "##.."),
        (having({"blocksArrows": True}), "'blocksArrows'", {"property": "collides"}, "#..."),
    ],
)
def test_a_doubtful_property_of_a_tile_in_use_is_refused_until_an_option_says(tile, words, options, row):
    assert words in refusal(read, level([WALL, tile])).detail
    assert row_of(level([WALL, tile]), **options) == row
    assert row_of(level([WALL, tile], FIRST)) == "#..."


def test_a_tile_that_blocks_from_one_side_is_refused_under_the_name_that_it_extends():
    ledge = having({"hard": False, "hard_down": True})
    assert "'hard_down'" in refusal(read, level([having({"hard": True}), ledge]), property="hard").detail


def test_a_class_that_only_some_tiles_opt_out_of_is_refused_until_an_option_says():
    text = level([WALL, {"type": "gate"}, OPEN | {"type": "gate"}])
    assert "`wall_class`" in refusal(read, text).detail
    assert (row_of(text, wall_class="gate"), row_of(text, wall_class="")) == ("##..", "#...")
    assert "Did you mean 'gate'" in refusal(read, text, wall_class="Gate").detail


def test_options_replace_the_wall_words():
    tiles = [WALL, having({"hard": True}, type="Tree"), {"type": "Wall"}, {}]
    text = level(tiles, json_layer([[1, 2, 3, 0]]), json_layer([[0, 0, 0, 4]], "Walls"))
    assert row_of(text) == "#.##"
    assert row_of(text, property="hard") == ".#.."
    assert row_of(text, wall_class="Tree") == "##.."
    assert row_of(text, filled=False) == "#.#."


def test_a_property_may_mark_walls_by_its_value():
    text = level([having({"ground": "lava"}), having({"ground": "sand"})])
    assert row_of(text, property="ground=lava") == "#..."
    assert "marks a wall" in refusal(read, text, property="ground=larva").detail


def test_shapes_and_classes_are_read_from_xml_too():
    shape = '<objectgroup><object width="4" height="4"/></objectgroup>'
    text = tmx([[1, 2, 3, 4]], tiles=f'{XML_TILES}<tile id="2" class="Wall"/><tile id="3">{shape}</tile>')
    assert (row_of(text), row_of(text, shapes=False)) == (".###", ".##.")


def test_tiles_inherit_the_properties_of_their_tileset():
    assert row_of(level([{}, OPEN], **WALL)) == "#.##"


@pytest.mark.parametrize(
    ("name", "row"),
    [
        *((name, "##..") for name in ("Walls", "wall_2", "CollisionLayer", "wallslayer", "Outer walls")),
        *((name, "##..") for name in ("Blockers", "Background collisions", "not walkable", "colisão")),
        *((name, "#...") for name in ("Wallpaper", "Wall decorations", "bg_walls", "NoCollision", "Trees")),
    ],
)
def test_a_layer_is_walls_by_its_name(name, row):
    assert row_of(level([WALL, {}, OPEN], FIRST, json_layer([[0, 2, 3, 0]], name))) == row


@pytest.mark.parametrize("mark", [WALL, {"class": "Solid"}, {"name": "Walls"}])
def test_a_layer_or_its_group_makes_walls_of_its_tiles_but_false_wins(mark):
    hedge = json_layer([[1, 2, 0, 3]], "Hedge")
    assert row_of(level([{}, OPEN, WALL], hedge | mark)) == "#..#"
    assert row_of(level([{}, OPEN], {"type": "group", "layers": [hedge]} | mark)) == "#..#"


def test_a_layer_that_is_set_to_false_has_no_walls_and_opens_none():
    assert row_of(level([WALL], FIRST, json_layer([[1, 1, 0, 0]], "Roofs") | OPEN)) == "#..."


def test_platforms_are_walls_where_nothing_but_shapes_is_marked():
    platforms = json_layer([[0, 1, 2, 0]], "Platforms")
    assert row_of(level([SHAPE], platforms)) == ".##."
    assert row_of(level([WALL], platforms)) == ".#.."
    assert "`layer`" in refusal(read, level([], FIRST, platforms)).detail
    assert row_of(level([], FIRST, platforms), layer="Ground,Platforms") == "###."


def test_a_named_layer_is_all_walls_unless_some_of_its_tiles_are_marked():
    assert row_of(level([WALL], json_layer([[1, 2, 0, 0]])), layer="Ground") == "#..."
    assert row_of(level([WALL], json_layer([[1, 2, 0, 0]])), layer="Ground", filled=True) == "##.."
    assert row_of(level([WALL, SHAPE], json_layer([[2, 3, 0, 0]])), layer="Ground") == "##.."
    assert row_of(level([WALL], json_layer([[2] * 4])), layer="Ground") == "....", "a floor with no walls"


def test_a_level_with_no_mark_or_no_open_cell_is_refused_with_what_it_has():
    text = level([having({"hard": True}, type="Rock")])
    assert all(name in refusal(read, text).detail for name in ("'Ground'", "'hard'", "'Rock'"))
    assert row_of(text, filled=False) == "...."
    assert "every cell" in refusal(read, level([], json_layer([[1] * 4], "Floor and walls"))).detail


@pytest.mark.parametrize(
    ("own", "of_group", "row"), [(10, 0, "..#."), (-22, 10, "#..."), (3, 0, ".#.."), (90, 0, "....")]
)
def test_an_offset_moves_a_layers_walls_by_whole_cells(own, of_group, row):
    layer = json_layer([[0, 1, 0, 0]]) | {"offsetx": own}
    assert row_of(level([WALL], {"type": "group", "offsetx": of_group, "layers": [layer]})) == row


def test_an_offset_moves_walls_down_too():
    text = tmx([[2, 0], [0, 0]]).replace("<layer ", '<layer offsety="10" ')
    assert drawn(read(text).board) == ["..", "#."]


@pytest.mark.parametrize(
    ("fields", "row"),
    [
        (WALL, "##.."),
        ({"name": "Wall 12"}, "##.."),
        ({"type": "Collider"}, "##.."),
        ({"gid": 1, "y": 10}, "##.."),
        ({"gid": 2, "y": 10}, "##.."),
        ({"gid": 3, "y": 10}, "##.."),
        ({"gid": 4, "y": 10, **WALL}, "##.."),
        ({"gid": 1, "y": 10, **OPEN}, "#..."),
        ({"gid": 2, "y": 10, "type": "Curtain"}, "#..."),
        ({"gid": 3, "y": 10, "name": "Player"}, "#..."),
        ({"name": "Chest"}, "#..."),
    ],
    ids=str,
)
def test_an_object_is_a_wall_by_its_own_marks_or_else_by_its_tiles(fields, row):
    assert (
        row_of(level([WALL, {"type": "Wall"}, SHAPE, OPEN], FIRST, objects("Things", box(1) | fields))) == row
    )


@pytest.mark.parametrize(("name", "options"), [("Collision", {}), ("Things", {"layer": "Things"})])
@pytest.mark.parametrize(
    ("listed", "row"),
    [
        ([box(0), box(1, name="tree"), box(2, **OPEN)], "##.."),
        ([box(0, name="wall"), box(1, name="health"), box(2)], "#.#."),
        ([box(0), box(1, name="player"), box(2, type="EnemySpawn")], "#..."),
        ([box(0), {"x": 15, "y": 5, "point": True}, box(2, text={"text": "Exit"}), {"x": 31}], "#..."),
    ],
)
def test_the_objects_of_a_wall_layer_are_walls_unless_they_are_something_else(name, options, listed, row):
    assert row_of(level([], objects(name, *listed)), **options) == row


def test_objects_can_be_picked_by_name():
    text = level([], objects("Things", box(0, name="tree"), box(1, name="wall"), box(2)))
    assert row_of(text, wall_class="tree") == row_of(text, wall_class="tree", layer="Things") == "#..."


def test_the_top_tile_that_has_a_weight_gives_it_and_a_wall_has_none():
    tiles = [having({"cost": 3}), having({"cost": "0.5"}), having({"cost": -1, **COLLIDES}), {}]
    text = level(tiles, json_layer([[1, 1, 1, 4]]), json_layer([[4, 2, 3, 0]], "Roads"))
    board = read(text, weight_property="cost").board
    assert (drawn(board), board.weights.tolist()) == (["..#."], [[3, 0.5, 1, 1]])
    assert read(text, weight_property="cost", layer="Roads").board.weights.tolist() == [[1, 0.5, 1, 1]]
    assert "Did you mean 'cost'" in refusal(read, text, weight_property="cots").detail


def test_the_top_tile_that_has_a_terrain_gives_it_and_a_wall_has_none():
    names = [{"ground": "sand"}, {"ground": 7}, {"ground": "lava", **COLLIDES}, {"ground": ""}]
    text = level(list(map(having, names)), json_layer([[1, 1, 1, 4]]), json_layer([[4, 2, 3, 0]], "Roads"))
    terrain = read(text, terrain_property="ground").board.terrain
    assert [terrain.names[number] for number in terrain.numbers[0]] == ["sand", "7", None, None]
    assert terrain.counts == {"7": 1, "sand": 1}
    assert read(text, terrain_property="ground", layer="Roads").board.terrain_counts == {"7": 1}
    assert "Did you mean 'ground'" in refusal(read, text, terrain_property="gruond").detail


@pytest.mark.parametrize("value", ["a" * 101, "two\nlines", ["sand"]])
def test_a_terrain_that_is_no_name_is_refused(value):
    assert "a name of" in refusal(read, level([having({"ground": value})]), terrain_property="ground").detail


def test_an_object_gives_its_weight_or_terrain_to_the_cells_that_it_overlaps():
    text = level(
        [having({"ground": 3})], json_layer([[1, 1, 1, 0]]), objects("Ponds", box(1, **having({"ground": 2})))
    )
    assert read(text, weight_property="ground").board.weights.tolist() == [[3, 2, 3, 1]]
    assert read(text, terrain_property="ground").board.terrain_counts == {"2": 1, "3": 2}


def test_weights_come_from_the_other_layers_when_the_named_one_is_the_walls():
    text = level([having({"cost": 3})], json_layer([[1, 1, 0, 0]]), json_layer([[0, 2, 0, 0]], "Rocks"))
    board = read(text, weight_property="cost", layer="Rocks").board
    assert (drawn(board), board.weights.tolist()) == ([".#.."], [[3, 1, 1, 1]])


@pytest.mark.parametrize("value", [-1, True, "slow", "", "inf", "nan"])
def test_a_weight_that_is_no_number_of_0_or_more_is_refused(value):
    assert "finite number" in refusal(read, level([having({"cost": value})]), weight_property="cost").detail
