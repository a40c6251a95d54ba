"""A job's result: stored a slice at a time, and read back in pieces as the reply of the direct route.

A slice is what one run made of one chunk. Its text has a line for each item: a batch's result, a matrix's
row, or the whole reply of a solve or a field. The text is cut into blocks, wherever the lines end, so that a
reader never holds more than one block. The parts of the slice that starts at item 40 are:

    slice:40      {"items": 3, "blocks": 2, "fields": the rest of a matrix's reply}
    slice:40:0    the first BLOCK_BYTES of the text
    slice:40:1    what is left of it

A field that is a file, such as a GeoTIFF, is cut into blocks in place of the text. Its fields hold `bytes`.

Format 1 stored each chunk's whole reply as one part, `result:<chunk>`. That is read as one slice.
"""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import Any, NamedTuple

import orjson

from gridroute.jobs.chunks import ITEMS_FIELD
from gridroute.jobs.old_results import batch_lines, matrix_lines, with_new_fields
from gridroute.model.budget import reserve
from gridroute.operations import OPERATIONS, Reply, encode
from gridroute.store.encoding import BLOCK_BYTES, pack, unpack, unpack_in_blocks
from gridroute.store.jobs import Job, JobStore
from gridroute.store.refusals import damaged, not_found

SLICE, WHOLE_CHUNK = "slice:", "result:"
RESULT_PARTS = (SLICE, WHOLE_CHUNK)

_SOURCES = "/sources/"
_LIST_FIELD = {kind: each.lists[1] for kind, each in OPERATIONS.items() if each.lists}


class PackedSlice(NamedTuple):
    items: int
    parts: dict[str, bytes]


class _Slice(NamedTuple):
    items: range  # their positions in the whole request
    fields: Reply
    blocks: Callable[[], Iterable[bytes]]


def _split(kind: str, reply: Reply | bytes) -> tuple[bytes, Reply]:
    """A reply's lines, and its other fields. Compact JSON has no line break of its own."""
    if isinstance(reply, bytes):
        return reply, {"bytes": len(reply)}
    if kind not in _LIST_FIELD:
        return encode(reply), {}
    fields = dict(reply)
    items = fields.pop(_LIST_FIELD[kind])
    if kind == "batch":
        return b"\n".join(map(encode, items)), fields
    return encode(items)[1:-1].replace(b"],[", b"]\n["), fields


def pack_slice(kind: str, first: int, reply: Reply | bytes) -> PackedSlice:
    """The parts to store for the reply to the items from position `first` on."""
    text, fields = _split(kind, reply)
    reserve(len(text))
    name, view = f"{SLICE}{first}", memoryview(text)
    starts = range(0, len(text), BLOCK_BYTES)
    parts = {f"{name}:{index}": pack(view[start : start + BLOCK_BYTES]) for index, start in enumerate(starts)}
    items = 1 if kind not in _LIST_FIELD else text.count(b"\n") + 1 if text else 0
    parts[name] = pack(encode({"items": items, "blocks": len(starts), "fields": fields}))
    return PackedSlice(items, parts)


def _lines(blocks: Iterable[bytes], skip: int, take: int) -> Iterator[bytes]:
    """`take` lines of a text, after its first `skip`, with no line break after the last."""
    for block in blocks:
        if skip:
            *skipped, block = block.split(b"\n", skip)
            if skip := skip - len(skipped):
                continue
        ends = block.count(b"\n")
        if ends >= take:
            yield b"\n".join(block.split(b"\n", take)[:take])
            return
        take -= ends
        yield block


def _merge(into: Reply, part: _Slice) -> None:
    """Add a slice's other fields to those of the slices before it."""
    for name, value in part.fields.items():
        if name == "explored_states":
            into[name] = into.get(name, 0) + value
        elif name == "blocked_sources":
            into.setdefault(name, []).extend(part.items.start + source for source in value)
        elif name == "snapped":
            _merge_snapped(into.setdefault(name, []), value, part.items.start)
        else:
            into.setdefault(name, value)


def _merge_snapped(into: list[Reply], moves: list[Reply], first_source: int) -> None:
    """Each slice lists its own sources, counted from 0, and then the same targets."""
    sources = [move for move in moves if move["pointer"].startswith(_SOURCES)]
    targets = moves[len(sources) :]
    del into[max(len(into) - len(targets), 0) :]
    for move in sources:
        position = first_source + int(move["pointer"].removeprefix(_SOURCES))
        into.append(move | {"pointer": f"{_SOURCES}{position}"})
    into += targets


class ResultReader:
    """Reads a job that is done. Making one checks that its parts are all there."""

    def __init__(self, store: JobStore, job: Job) -> None:
        self._store, self._job = store, job
        sizes = store.part_sizes(job.job_id)
        if not sizes and store.get(job.job_id) is None:
            raise not_found("job", job.job_id)
        if sum(sizes.values()) != job.result_bytes:
            raise damaged("job")
        self._whole_chunks = {name: size for name, size in sizes.items() if name.startswith(WHOLE_CHUNK)}
        # What reading holds besides a block or two: a packed chunk of format 1, and the store's copy of it.
        self.extra_bytes = 2 * max(self._whole_chunks.values(), default=0)

    def file_bytes(self) -> int:
        """The length of a result that is a file."""
        return int(next(self._slices(0)).fields["bytes"])

    def pieces(self, offset: int = 0, limit: int | None = None) -> Iterator[bytes]:
        """The result's JSON text or file, read as it is needed. Only a batch or a matrix can be cut short."""
        job = self._job
        if job.kind not in ITEMS_FIELD:
            blocks = next(self._slices(0)).blocks()
            yield from with_new_fields(blocks) if job.kind == "solve" else blocks
            return
        wanted = range(job.total)[offset:][:limit]
        fields: Reply = {}
        yield b'{"%s":[' % _LIST_FIELD[job.kind].encode()
        for chunk in range(job.chunk_count):
            # Every page of a matrix has the other fields of the whole of it.
            if job.kind == "matrix" or _overlap(job.items_of(chunk), wanted):
                for part in self._slices(chunk):
                    _merge(fields, part)
                    if shown := _overlap(part.items, wanted):
                        yield b"," if shown.start > wanted.start else b""
                        lines = _lines(part.blocks(), shown.start - part.items.start, len(shown))
                        for text in with_new_fields(lines) if job.kind == "batch" else lines:
                            yield text.replace(b"\n", b",")
        if job.kind == "matrix":
            fields.setdefault("blocked_targets", [])  # the first release did not list them
        yield b"]," + encode(fields)[1:] if fields else b"]}"

    def _slices(self, chunk: int) -> Iterator[_Slice]:
        left = self._job.items_of(chunk)
        if (name := f"{WHOLE_CHUNK}{chunk}") in self._whole_chunks:
            yield self._whole_chunk(self._part(name), left)
            return
        while left:
            name = f"{SLICE}{left.start}"
            header: dict[str, Any] = orjson.loads(unpack(self._part(name), "job"))
            items, left = left[: header["items"]], left[header["items"] :]
            yield _Slice(items, header["fields"], partial(self._blocks, name, header["blocks"]))

    def _blocks(self, name: str, count: int) -> Iterator[bytes]:
        return (unpack(self._part(f"{name}:{index}"), "job") for index in range(count))

    def _whole_chunk(self, packed: bytes, items: range) -> _Slice:
        if self._job.kind == "matrix":
            text, fields = matrix_lines(packed)
            return _Slice(items, fields, lambda: [text])
        if self._job.kind == "batch":
            return _Slice(items, {}, partial(batch_lines, packed))
        return _Slice(items, {}, partial(unpack_in_blocks, packed, "job"))

    def _part(self, name: str) -> bytes:
        blob = self._store.part(self._job.job_id, name)
        if blob is None:  # it was there when this reader was made
            raise not_found("job", self._job.job_id)
        return blob


def _overlap(one: range, other: range) -> range:
    return range(max(one.start, other.start), min(one.stop, other.stop))
