"""Tells a file's format from its content, whatever its name says."""

import gzip
import re
from functools import cached_property
from io import BytesIO

from gridroute.formats.foreign import check_head, check_signature
from gridroute.formats.json_text import parse_json
from gridroute.formats.plain_text import TYPED, head_of, kind_of_text
from gridroute.formats.reading import File
from gridroute.formats.refusals import refusing_damage, unreadable
from gridroute.formats.text import decode, unwrapped
from gridroute.model.budget import checkpoint, reserve
from gridroute.model.errors import GridrouteError
from gridroute.model.limits import Limits

# A kind of file that is no format: a tileset or template is no board without its Tiled map.
TILESET = "tileset"
UNPACKED_PIECE_BYTES = 1 << 20

_BINARY = {
    "image": re.compile(rb"\x89PNG|\xff\xd8\xff|BM.{12}.\0\0\0|P[1-6]\s++[#0-9]", re.DOTALL),
    "geotiff": re.compile(rb"II[*+]\0|MM\0[*+]"),
    "npy": re.compile(rb"\x93NUMPY"),
}
_XML = re.compile(r"<(?:\?xml|!--|!DOCTYPE|map[\s>]|tileset[\s>]|template>)")
_XML_ROOT = re.compile(r"<(map|tileset|template)[\s>]")
_JSON = re.compile(r'\{\s*+(?:["\']|\}|\w++\s*+:|\Z)|\[\s*+(?:[\[\]"\'{0-9-]|\Z)')
_TILED_KEY = re.compile(r'"(?:layers|tilesets|tilewidth|compressionlevel|backgroundcolor|height|columns)"')
_ROS_KEY = re.compile(r"""(?:^|[\r\n{,])[ \t]*+["']?(image|resolution|origin|free_thresh)["']?[ \t]*+:""")


def _unpacked(data: bytes, limits: Limits) -> bytes:
    unpacked = BytesIO()
    with refusing_damage("gzipped file"), gzip.open(BytesIO(data)) as stream:
        while piece := stream.read(UNPACKED_PIECE_BYTES):
            checkpoint()
            reserve(unpacked.write(piece))
            limits.check("max_body_bytes", unpacked.tell(), "bytes in the file, once it is unpacked")
    return unpacked.getvalue()


class Document:
    """A file, decoded and parsed no more than once, and only when asked. `symbols` are the legend's."""

    def __init__(self, file: File, limits: Limits, symbols: str = "") -> None:
        self.name, self.data = file
        if self.data.startswith(b"\x1f\x8b"):
            self.name, self.data = self.name.removesuffix(".gz"), _unpacked(self.data, limits)
        self.limits, self.symbols = limits, symbols

    @cached_property
    def text(self) -> str:
        check_signature(self.data)
        reserve(len(self.data) * (2 if self.data.isascii() else 5))
        return unwrapped(decode(self.data), self.symbols)

    @cached_property
    def head(self) -> str:
        return head_of(self.text)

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
        for kind, signature in _BINARY.items():
            if signature.match(self.data):
                return kind
        check_head(self.head)
        if _XML.match(self.head):
            root = _XML_ROOT.search(self.head)
            return TILESET if root and root[1] != "map" else "tiled"
        ros_keys = set(_ROS_KEY.findall(self.head))
        if _JSON.match(self.head) and (len(ros_keys) < 3 or _TILED_KEY.search(self.head)):
            return self._kind_of_json()
        kind = kind_of_text(self.head)
        # One such line may be the title of a table, as in "resolution: 5 cm".
        return "ros" if kind == TYPED and (len(ros_keys) > 1 or self.head.startswith("image:")) else kind

    def _kind_of_json(self) -> str:
        value = self.json
        if not isinstance(value, dict) or "board" in value:
            return "json"
        if "layers" in value:
            return "tiled"
        is_part = value.get("type") in ("tileset", "template")
        return TILESET if is_part or value.keys() & {"tiles", "tilecount", "tileproperties"} else "json"
