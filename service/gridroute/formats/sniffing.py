"""Tells a file's format from its content, whatever its name says."""

import re
from functools import cached_property

from gridroute.formats.image import is_image
from gridroute.formats.json_text import parse_json
from gridroute.formats.reading import File
from gridroute.formats.refusals import unreadable
from gridroute.formats.text import decode, lines_of
from gridroute.model.errors import GridrouteError
from gridroute.model.limits import Limits

# Kinds of file that are not formats: a Tiled map's tileset; and a drawing, a table or a judge's input.
TILESET, TYPED = "tileset", "typed"
HEAD_CHARACTERS = 1 << 14

_XML = re.compile(r"<(?:\?xml|!--|!DOCTYPE|map[\s>]|tileset[\s>])")
_XML_ROOT = re.compile(r"<(map|tileset)[\s>]")
_JSON = re.compile(r'\{\s*+(?:["\']|\}|\w++\s*+:|\Z)|\[\s*+(?:[\[\]"\'{0-9-]|\Z)')
_TILED_KEY = re.compile(r'"(?:layers|tilesets|tilewidth|compressionlevel|backgroundcolor|height|columns)"')
_MOVINGAI = re.compile(r"type[ \t]++(?:octile|\w++\s++(?:height|width)\s)", re.IGNORECASE)
_ROS_KEY = re.compile(r"""(?:^|[\r\n{,])[ \t]*+["']?(image|resolution|origin|free_thresh)["']?[ \t]*+:""")
_OTHER_FILES = {
    b"PK\x03\x04": "a zip archive or a workbook. Unpack it, or save the sheet as CSV",
    b"\x1f\x8b": "packed with gzip. Unpack it first",
    b"GIF8": "a GIF picture. Save it as PNG",
    b"II*\0": "a TIFF picture. Save it as PNG",
    b"MM\0*": "a TIFF picture. Save it as PNG",
}


class Document:
    """A file, decoded and parsed no more than once, and only when asked."""

    def __init__(self, file: File, limits: Limits) -> None:
        self.name, self.data = file
        self.limits = limits

    @cached_property
    def text(self) -> str:
        for signature, what in _OTHER_FILES.items():
            if self.data.startswith(signature):
                raise unreadable(f"The file is {what}.")
        return decode(self.data)

    @cached_property
    def head(self) -> str:
        return self.text.lstrip()[:HEAD_CHARACTERS]

    @cached_property
    def lines(self) -> list[str]:
        return lines_of(self.text, self.limits)

    @cached_property
    def json(self) -> object:
        try:
            return parse_json(self.text.encode(), self.limits)
        except GridrouteError as error:
            # What came with no name and is no Tiled map is a request's body. The rest are damaged files.
            if error.code == "malformed-json" and (self.name or _TILED_KEY.search(self.head)):
                raise unreadable(error.detail) from None
            raise

    @property
    def is_xml(self) -> bool:
        return self.head.startswith("<")

    @cached_property
    def kind(self) -> str:
        """A format's name, TILESET or TYPED."""
        if is_image(self.data):
            return "image"
        if _XML.match(self.head):
            root = _XML_ROOT.search(self.head)
            return TILESET if root and root[1] == "tileset" else "tiled"
        if _MOVINGAI.match(self.head):
            return "movingai"
        ros_keys = set(_ROS_KEY.findall(self.head))
        if _JSON.match(self.head) and (len(ros_keys) < 3 or _TILED_KEY.search(self.head)):
            return self._kind_of_json()
        # One such line may be the title of a table, as in "resolution: 5 cm".
        return "ros" if len(ros_keys) > 1 or self.head.startswith("image:") else TYPED

    def _kind_of_json(self) -> str:
        value = self.json
        if not isinstance(value, dict) or "board" in value:
            return "json"
        if "layers" in value:
            return "tiled"
        is_tileset = value.get("type") == "tileset" or value.keys() & {"tiles", "tilecount", "tileproperties"}
        return TILESET if is_tileset else "json"
