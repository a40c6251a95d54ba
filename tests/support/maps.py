"""Writes boards in every file format, and reads them back as drawings that tests can compare."""

import base64
import gzip
import io
import json
import zlib

import numpy as np
import pytest
import rasterio
import tifffile
import zstandard
from PIL import Image

from gridroute.formats.files import File, ReadOptions
from gridroute.formats.inline import read_inline
from gridroute.model.errors import GridrouteError
from gridroute.model.limits import Limits
from gridroute.schemas.files import load_board_body, read_upload

LIMITS = Limits()
PACKERS = {"": bytes, "gzip": gzip.compress, "zlib": zlib.compress, "zstd": zstandard.compress}
TILED_ENCODINGS = ("plain", "csv", *PACKERS)
FLOOR, STONE = 1, 2


def drawn(board):
    """The rows, with . # @ for open, wall and solid, and the marks S and G."""
    cells = np.array(list(".#@"))[board.kinds]
    for symbol, marks in (("S", board.start_marks), ("G", board.goal_marks)):
        for mark in marks:
            cells[mark] = symbol
    return ["".join(row) for row in cells]


def model_legend(legend):
    return load_board_body({"legend": legend}, LIMITS).get("legend")


def inline(value, cell_values=None, legend=None, limits=LIMITS):
    return read_inline(value, cell_values, model_legend(legend), limits).board


def read(*files, legend=None, limits=LIMITS, **options):
    """Each file is text, bytes, or a pair of a name and either."""
    named = [file if isinstance(file, tuple) else ("board", file) for file in files]
    parts = [File(name, data.encode() if isinstance(data, str) else data) for name, data in named]
    return read_upload(parts, ReadOptions(legend=model_legend(legend), **options), limits)


def refusal(reader, *arguments, code="invalid-board", **options):
    with pytest.raises(GridrouteError) as raised:
        reader(*arguments, **options)
    assert raised.value.code == code, raised.value.detail
    return raised.value


def codes(reading):
    return [warning.code for warning in reading.warnings]


def joined(rows, separator=""):
    return "".join(separator.join(map(str, row)) + "\n" for row in rows)


def picture(pixels, format="PNG", mode=None, **options):
    image = Image.fromarray(np.asarray(pixels, getattr(pixels, "dtype", np.uint8)))
    stream = io.BytesIO()
    (image.convert(mode) if mode else image).save(stream, format, **options)
    return stream.getvalue()


def ascii_grid(rows, **entries):
    usual = {"ncols": len(rows[0]), "nrows": len(rows), "xllcorner": 100, "yllcorner": 200, "cellsize": 10}
    header = [(name, value) for name, value in (usual | entries).items() if value is not None]
    return joined(header, "  ") + joined(rows, " ")


def geotiff(numbers, no_data=None, scale=(10, 10), tie=(0, 0, 100, 500), keys=(), tags=(), **options):
    """`tie` is a column and a row, and their x and y. `keys` are pairs of a geo key and its value."""
    tags = list(tags)
    if scale:
        tags += [(33550, "d", 3, (*scale, 0)), (33922, "d", 6, (*tie[:2], 0, *tie[2:], 0))]
    if keys:
        directory = [1, 1, 0, len(keys), *(n for key, value in keys for n in (key, 0, 1, value))]
        tags.append((34735, "H", len(directory), directory))
    if no_data is not None:
        tags.append((42113, "s", 0, str(no_data)))
    stream = io.BytesIO()
    tifffile.imwrite(stream, numbers, extratags=tags, metadata=None, **options)
    return stream.getvalue()


def raster(numbers, crs="EPSG:32633", transform=(10, 0, 900_000, 0, -10, 200_000), unit=None, no_data=None):
    """A GeoTIFF as GDAL writes it."""
    numbers = np.array(numbers, np.float64)
    place = {"crs": crs, "transform": rasterio.Affine(*transform), "nodata": no_data}
    with rasterio.MemoryFile() as file:
        with file.open("GTiff", *numbers.shape[::-1], 1, dtype="float64", **place) as tiff:
            tiff.write(numbers, 1)
            if unit:
                tiff.units = [unit]
        return file.read()


def npy(array):
    stream = io.BytesIO()
    np.save(stream, array)
    return stream.getvalue()


def movingai(rows):
    return f"type octile\nheight {len(rows)}\nwidth {len(rows[0])}\nmap\n{joined(rows)}"


def ros_yaml(**entries):
    usual = {
        "image": "map.pgm",
        "resolution": 0.05,
        "origin": [-1.0, 2.0, 0.0],
        "negate": 0,
        "occupied_thresh": 0.65,
        "free_thresh": 0.196,
    }
    return "".join(f"{name}: {value}\n" for name, value in (usual | entries).items() if value is not None)


def packed(gids, compression):
    return base64.b64encode(PACKERS[compression](np.asarray(gids, "<u4").tobytes())).decode()


def json_tileset(value=True, name="collides"):
    tile = {"id": STONE - 1, "properties": [{"name": name, "value": value}]}
    return {"type": "tileset", "tiles": [tile]}


def json_layer(gids, name="Ground", encoding="plain"):
    layer = {"type": "tilelayer", "name": name, "height": len(gids), "width": len(gids[0])}
    if encoding in PACKERS:
        return layer | {"encoding": "base64", "compression": encoding, "data": packed(gids, encoding)}
    return layer | {"data": np.ravel(gids).tolist()}


def tiled_json(gids, encoding="plain", **fields):
    usual = {
        "orientation": "orthogonal",
        "tilewidth": 10,
        "tileheight": 10,
        "height": len(gids),
        "width": len(gids[0]),
        "layers": [json_layer(gids, encoding=encoding)],
        "tilesets": [{"firstgid": 1, **json_tileset()}],
    }
    return json.dumps(usual | fields)


XML_TILES = f'<tile id="{STONE - 1}"><properties><property name="collides" value="true"/></properties></tile>'


XML_OBJECTS = (
    '<objectgroup name="Things" offsetx="3"><properties><property name="collides" value="true"/></properties>'
    '<object x="1" y="2" width="9" height="5" rotation="30"><ellipse/></object><object gid="2" x="0" y="30"/>'
    '<object x="5" y="5"><polygon points="0,0 20,3 4,15"/></object></objectgroup>'
)
JSON_OBJECTS = {
    "type": "objectgroup",
    "name": "Things",
    "properties": [{"name": "collides", "value": True}, {"name": "cost", "value": 2}],
    "objects": [
        {"x": 1, "y": 2, "width": 9, "height": 5},
        {"polyline": [{"x": 0, "y": 0}, {"x": 9, "y": 25}]},
    ],
}


def tmx(gids, encoding="csv", source=None, tiles=XML_TILES, more_layers=""):
    if encoding == "plain":
        data = "<data>" + "".join(f'<tile gid="{gid}"/>' if gid else "<tile/>" for gid in np.ravel(gids))
    elif encoding == "csv":
        data = '<data encoding="csv">\n' + ",\n".join(",".join(map(str, row)) for row in gids) + "\n"
    else:
        data = f'<data encoding="base64" compression="{encoding}">\n   {packed(gids, encoding)}\n  '
    size = f'height="{len(gids)}" width="{len(gids[0])}"'
    tileset = f' source="{source}"/>' if source else f">{tiles}</tileset>"
    return (
        f'<?xml version="1.0" encoding="UTF-8"?>\n<map orientation="orthogonal" {size} '
        'tilewidth="10" tileheight="10">\n'
        f'<tileset firstgid="1"{tileset}\n<group name="Level"><layer name="Ground" {size}>\n'
        f"{data}</data></layer></group>{more_layers}</map>\n"
    )


def samples():
    """Good files by the parser that reads them. A ROS map's picture is `ROS_PICTURE`."""
    walls = [[0, 1, 0], [0, 0, 1], [1, 0, 0]]
    gids, greys = np.add(walls, FLOOR), np.where(walls, 0, 255).astype(np.uint8)
    body = {"board": [[1, 2.5], ["S", -1]], "cell_values": "weights", "legend": {"x": "wall"}}
    texts = {
        "typed": [
            "S.#\n..@\n#.G\n",
            "S . #\r\n. . G\r\n",
            "####\n#S #\n# G#\n####\n",
            'Plan,,\n"0","1",0,\n0,0,1\n,,\n',
            "1,5;2\n-1;3,25\n",
            ",0,1\n0,1,0\n1,0,0\n",
            "0,1,2\n0,0,0\n1,1,0\n",
            "# # #\n# S  \n",
            "3\n" + joined(walls),
            "3 3 1\n" + joined(walls),
            "3 3\n" + joined(walls, " "),
        ],
        "json": [json.dumps(walls), json.dumps(body), '["S.\\"[", "..#G"]'],
        "movingai": [movingai([".GT", "S@W"])],
        "ascii-grid": [ascii_grid(walls), ascii_grid([[2.5, "nan"]], NODATA_value="nan", dx=1, dy=2)],
        "ros": [ros_yaml(), ros_yaml(mode="raw"), ros_yaml(mode="scale")],
        "tiled": [write(gids, encoding) for write in (tmx, tiled_json) for encoding in TILED_ENCODINGS],
    }
    texts["tiled"] += [
        tmx(gids, more_layers=XML_OBJECTS),
        tiled_json(gids, layers=[json_layer(gids), JSON_OBJECTS]),
    ]
    numbers = np.array(walls, np.float32)
    binary = {
        "geotiff": [geotiff(numbers, -1, compression=each) for each in (None, "lzw", "zlib")]
        + [geotiff(numbers.astype("i2"), tile=(16, 16), keys=[(1025, 2)])],
        "npy": [npy(numbers), npy(numbers > 0), npy(np.array([["S", "#"]]))],
    }
    pictures = [picture(greys, format) for format in ("PNG", "PPM", "BMP", "JPEG")]
    return (
        {"image": pictures}
        | binary
        | {name: [text.encode() for text in each] for name, each in texts.items()}
    )


ROS_PICTURE = ("map.pgm", b"P2 3 1 255 0 205 254\n")
