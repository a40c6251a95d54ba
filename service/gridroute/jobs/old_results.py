"""Results that earlier releases stored, brought up to date as they are read.

A large one is changed as text, a block at a time. No string can hold what is looked for, since its quotes
are escaped.
"""

import re
from collections.abc import Iterable, Iterator, Mapping

import orjson

from gridroute.operations import Reply
from gridroute.store.encoding import unpack, unpack_in_blocks

# Format 1 kept a batch's whole reply. Every entry began with `status` or `error`, and no object in one did.
_LINE_BREAKS = {rb'^\{"results":\[': b"", rb',(\{"(status|error)":)': rb"\n\1"}
# The first two match only a reply from before there were links. Its request is gone, so its heading is
# unknown. The others match one from before there were jumps.
_NEW_FIELDS = {
    rb'\],"algorithm":': b'],"links_used":0,"end_heading":null,"algorithm":',
    rb'("waits":[^,}]*)\}': rb'\1,"links":0}',
    rb'("links_used":\d+),"end_heading"': rb'\1,"jumps_used":0,"end_heading"',
    rb'("links":[^,}]*)\}': rb'\1,"jumps":0}',
}
_HELD_BACK = 64  # more than any match, which may straddle two blocks


def _rewritten(
    blocks: Iterable[bytes], changes: Mapping[bytes, bytes], suffix: bytes = b""
) -> Iterator[bytes]:
    """The text with these changes, and without `suffix`."""
    text = b""
    for block in blocks:
        text += block
        for pattern, replacement in changes.items():
            text = re.sub(pattern, replacement, text)
        yield text[:-_HELD_BACK]
        text = text[-_HELD_BACK:]
    yield text.removesuffix(suffix)


def with_new_fields(blocks: Iterable[bytes]) -> Iterator[bytes]:
    """For the text of a solve or a batch."""
    return _rewritten(blocks, _NEW_FIELDS)


def batch_lines(packed: bytes) -> Iterator[bytes]:
    return _rewritten(unpack_in_blocks(packed, "job"), _LINE_BREAKS, b"]}")


def matrix_lines(packed: bytes) -> tuple[bytes, Reply]:
    """The rows, and the reply's other fields. The limit on a matrix's entries keeps this small."""
    rows, _, fields = unpack(packed, "job").removeprefix(b'{"costs":[').partition(b'],"')
    return rows.replace(b"],[", b"]\n["), orjson.loads(b'{"' + fields)
