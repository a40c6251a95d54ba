"""A request cut into chunks, and a chunk answered as the direct route would answer it."""

import hashlib
import secrets
from dataclasses import replace
from typing import Any

import orjson

from gridroute import operations
from gridroute.model.board import Board
from gridroute.model.budget import checkpoint, holding, reserve, stage
from gridroute.model.errors import GridrouteError
from gridroute.model.limits import Limits
from gridroute.model.questions import FIELD_FILES
from gridroute.operations import Context, Reply
from gridroute.schemas.problems import INLINE_BOARD_FIELDS
from gridroute.store.encoding import encode_board, pack, unpack, unpacked_size
from gridroute.store.jobs import Job

# The names of the stored parts that hold a request. The board is the job's own copy, so deleting a stored
# one is safe.
BOARD, SHARED_FIELDS, CHUNK = "board", "request", "chunk:"
REQUEST_PARTS = (BOARD, SHARED_FIELDS, CHUNK)

# Enough chunks to spread the work over many workers. A slow chunk is answered in several time slices.
AIMED_CHUNKS = 100
MAX_PER_CHUNK = 1000
PARSED_BYTES_PER_BYTE = 12  # of JSON text, once it is lists and dicts

ITEMS_FIELD = {kind: each.lists[0] for kind, each in operations.OPERATIONS.items() if each.lists}
_BOARD_FIELDS = ("board_id", "heights", *INLINE_BOARD_FIELDS)


def chunk_name(index: int) -> str:
    return f"{CHUNK}{index}"


def request_hash(kind: str, request: dict[str, Any]) -> str:
    """The same for bodies that differ only in spacing and in the order of their keys."""
    return hashlib.sha256(orjson.dumps([kind, request], option=orjson.OPT_SORT_KEYS)).hexdigest()


def _packed(fields: dict[str, Any]) -> bytes:
    checkpoint()
    part = pack(orjson.dumps(fields))
    reserve(len(part))
    return part


def _without_board(request: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in request.items() if name not in _BOARD_FIELDS}


def items_together(kind: str, request: dict[str, Any], board: Board, limits: Limits) -> int:
    """How many of a valid request's items belong in one chunk, because they share searches."""
    body = _without_board(request) | {"board": board}
    return operations.OPERATIONS[kind].keep_together(body, Context(limits, is_job=True))


def cut(kind: str, request: dict[str, Any], board: Board, together: int = 1) -> tuple[Job, dict[str, bytes]]:
    """A new job and its parts, from a request that has been validated."""
    board_id, board_blob = encode_board(board)
    shared = _without_board(request)
    total, size = 1, 1
    chunks: list[dict[str, Any]] = [{}]
    if name := ITEMS_FIELD.get(kind):
        items = shared.pop(name)
        total = len(items)
        size = max(together, min(MAX_PER_CHUNK, 1 + total // AIMED_CHUNKS))
        chunks = [{name: items[first : first + size]} for first in range(0, max(total, 1), size)]
    parts = {BOARD: board_blob, SHARED_FIELDS: _packed(shared)}
    parts |= {chunk_name(index): _packed(chunk) for index, chunk in enumerate(chunks)}
    job = Job(secrets.token_hex(16), kind, board_id, total, size, sum(map(len, parts.values())))
    job.file_format = request["format"] if request.get("format") in FIELD_FILES else None
    return job, parts


def _answer_what_fits(batch: dict[str, Any], context: Context, first: int) -> Reply:
    """A job's result may be larger than one reply, or than memory. Then fewer queries are taken at a time."""
    while True:
        try:
            with stage() as attempt:
                reply = operations.batch(batch, replace(context, shared_memory=attempt.shared_memory), first)
                reserve(nbytes := len(operations.encode(reply)))  # packing the answers takes a copy of them
            reserve(nbytes)  # they outlive the stage
            return reply
        except GridrouteError as error:
            if error.code not in ("too-large", "memory-limit") or len(batch["queries"]) < 2:
                raise
        del batch["queries"][len(batch["queries"]) // 2 :]


def answer(
    job: Job, first: int, board: Board, shared: bytes, chunk: bytes, context: Context
) -> Reply | bytes:
    """The reply for a chunk's items, from the one at position `first` in the whole request.

    It leaves out those that `context.slice_seconds` had no time for.
    """
    with holding(PARSED_BYTES_PER_BYTE * (unpacked_size(shared) + unpacked_size(chunk))):
        body = {**orjson.loads(unpack(shared, "job")), **orjson.loads(unpack(chunk, "job")), "board": board}
        if name := ITEMS_FIELD.get(job.kind):
            del body[name][: first % job.chunk_size]
        if job.kind == "batch":
            return _answer_what_fits(body, context, first)
        return operations.OPERATIONS[job.kind].run(body, context)
