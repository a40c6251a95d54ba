"""Files that are mistaken for boards. Each refusal says what the file is, and how to get a board from it."""

import re

from gridroute.formats.refusals import unreadable
from gridroute.model.errors import GridrouteError

_AS_PNG = "Save it as PNG, one pixel a cell."
_AS_GEOTIFF = "Make a GeoTIFF of it with gdal_translate."
_RASTERIZE = "Make a GeoTIFF of it with gdal_rasterize."
_AS_DRAWING = "Write its obstacles as # in a drawing of dots, and send that."
_AS_JSON = "as in source code. Remove them, or send JSON alone, such as [[0, 1], [0, 0]]."
_CELL = r"""['"]?[-\d.#]{1,30}+['"]?"""
# These are told for certain from their first lines, so they are never tried as boards.
_BY_HEAD = {
    r"\A(?=<).*?<svg[\s>]": f"an SVG drawing, which has no cells. {_AS_PNG}",
    r"(?i)\A(?=<).*?<(?:!doctype html|html[\s>])": "a web page. Download the raw file, and send that.",
    r"\A(?=<).*?<VRTDataset": f"a GDAL VRT, which only names other files. {_AS_GEOTIFF}",
    r"\A(?=<).*?<PAMDataset": "a raster's .aux.xml. Send it with the raster, as a further part named file.",
    r"\A(?=<).*?<(?:kml|gpx|osm)[\s>]": f"a map of shapes, which has no cells. {_RASTERIZE}",
    r'\A\{.{0,200}?"type"\s*+:\s*+"Feature(?:Collection)?"': f"GeoJSON, which has no cells. {_RASTERIZE}",
    r'\A\{.*?"(?:__header__|layerInstances|defaultGridSize)"\s*+:': (
        "an LDtk project or level. Turn on its Super Simple Export, and send the CSV of an IntGrid layer."
    ),
    r'\A\{.*?"ogmoVersion"\s*+:': "an Ogmo level. Send the rows of one grid layer as JSON.",
    r"\A(?:\[gd_(?:scene|resource) |%YAML 1.1\s++%TAG !u!)": f"a Godot or Unity scene. {_AS_PNG}",
    r"\Aversion https://git-lfs": "a Git LFS pointer. Fetch the file with git lfs pull.",
    r"\Aversion 1\S*+\s++\d++\s++\S+\.map": "a Moving AI scenario. Send its map, or use gridroute fleet.",
}
_BY_SIGNATURE = {
    rb"PK\x03\x04": "a zip archive, a workbook or an .npz. Unpack it, or save the sheet as CSV.",
    rb"\xd0\xcf\x11\xe0": "an old Office file. Save the sheet as CSV.",
    rb"\x1f\x8b|BZh\d1AY|\xfd7zXZ|\x28\xb5\x2f\xfd": "packed, and not with gzip alone. Unpack it first.",
    rb"GIF8": f"a GIF picture. {_AS_PNG}",
    rb"RIFF....WEBP|....ftyp": f"a WebP, HEIC or AVIF picture. {_AS_PNG}",
    rb"%PDF-": f"a PDF. {_AS_PNG}",
    rb"\x80[\x02-\x05]": "a Python pickle, which is never opened. Save the array with numpy.save.",
    rb"MATLAB ... MAT|\x89HDF|CDF[\x01\x02]": "a MATLAB, HDF5 or NetCDF file. Save the array as .npy.",
    rb"SQLite format 3|EHFA_HEADER|DSBB|....jP  ": f"a database, or a raster of another kind. {_AS_GEOTIFF}",
    rb"\0\0\x27\x0a\0{20}": f"a shapefile, which has shapes and no cells. {_RASTERIZE}",
    rb"#ROSBAG|\x89MCAP|# Octomap|# \.PCD|ply\r?\n": "a robot's log or 3-D map. Save it with map_saver.",
}
# These may be boards after all, so they only explain a refusal. Group 1 is a mark that a legend could name.
_BY_TEXT = {
    r"(?m)^[ \t]*+(?:dimensions|obstacles|agents)(:)\s*+[-\[]": f"a MAPF problem in YAML. {_AS_DRAWING}",
    r"\A\s*+(<)[?!\w]": "XML. Only a Tiled map is read, and only from a file.",
    r"(?m)^[ \t]*+(`)``": "a Markdown code fence, ```, with text outside it. Send only what is inside.",
    r"(?m)^[ \t]*+(\{)\s*+\"": "JSON with a comment or other text outside it. Send the JSON alone.",
    rf"(?m)^[^\n{{]{{0,80}}(\{{)[\s{{]{{0,40}}+{_CELL}\s*+[,}}]": f"rows in braces, {_AS_JSON}",
    rf"(?m)^[^\n\[(]{{0,80}}([\[(])[\s\[(]{{0,40}}+{_CELL}[\s,]++{_CELL}": f"rows in brackets, {_AS_JSON}",
    r"""(?m)(?:^[ \t]*+(["'])[.#@SGE01 ]{2,}+["'],?+[ \t]*+(?:\r?\n|\Z)){2}""": f"rows in quotes, {_AS_JSON}",
    r"(?m)^[ |]*+(?:-?[\d.]++|:?---++:?) *+(\|) *+[-:\d]": "a Markdown table. Put commas for its bars.",
    r"\A(?:---\s++|#.*+\s++){0,20}+(?:\w++(:)(?: .*+)?\s++){2}": f"YAML, but of no ROS map. {_AS_DRAWING}",
}


def check_signature(data: bytes) -> None:
    for signature, what in _BY_SIGNATURE.items():
        if re.match(signature, data, re.DOTALL):
            raise unreadable(f"The file is {what}")


def check_head(head: str) -> None:
    for pattern, what in _BY_HEAD.items():
        if re.search(pattern, head, re.DOTALL):
            raise unreadable(f"This is {what}")


def real_cause(head: str, symbols: str, error: GridrouteError) -> GridrouteError:
    """A better refusal than `error` for text that starts with `head`, if there is one.

    To blame a brace as an unknown symbol would invite a legend that names it, and so a wrong board.
    """
    if error.code == "invalid-board":
        check_head(head)
        for pattern, what in _BY_TEXT.items():
            if (found := re.search(pattern, head)) and found[1] not in symbols:
                return unreadable(f"This is {what}")
    return error
