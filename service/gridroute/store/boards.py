"""Stored boards: the same behaviour over either kind of storage."""

from contextlib import suppress
from typing import Any, Protocol

import orjson

from gridroute.model.board import Board
from gridroute.model.budget import holding, reserve
from gridroute.runtime.settings import DEFAULT_OWNER
from gridroute.store.cache import BoardCache
from gridroute.store.encoding import HEAD_BYTES, decode_board, decoding_bytes, encode_board
from gridroute.store.refusals import DamagedError, UnreadableError, check_id, damaged, not_found, over_limit

Facts = dict[str, Any]
_AFTER_IDS = "~"  # sorts after every id


class BoardStore(Protocol):
    """Bytes by name. Every method may raise `storage-unavailable`, and those that write `storage-full`."""

    def add(self, name: str, facts: bytes, blob: bytes, max_bytes: int) -> bool | None:
        """True if it was added, False if it was there, None if facts and blobs would pass `max_bytes`."""

    def restore(self, name: str, facts: bytes, blob: bytes) -> None:
        """Write over a damaged board, if it is still there. Its room is already counted."""

    def has(self, name: str) -> bool: ...

    def facts(self, name: str) -> bytes | None: ...

    def blob(self, name: str) -> bytes | None: ...

    def head(self, name: str, count: int) -> bytes | None:
        """The first `count` bytes of the blob."""

    def page(self, after: str, before: str, count: int) -> list[tuple[str, bytes]]:
        """The names and facts of the first `count` boards whose names sort between these two."""

    def remove(self, name: str) -> bool:
        """Whether it was there."""


class Boards:
    """The boards of one owner. All owners share the store, its limit and the cache."""

    def __init__(
        self, store: BoardStore, max_bytes: int, cache: BoardCache, owner: str = DEFAULT_OWNER
    ) -> None:
        self.cache = cache
        self._store, self._max_bytes = store, max_bytes
        # The default owner has no prefix, so boards that were stored before there were owners are its own.
        self._prefix = "" if owner == DEFAULT_OWNER else f"{_AFTER_IDS}{owner}:"

    def of(self, owner: str) -> "Boards":
        return Boards(self._store, self._max_bytes, self.cache, owner)

    def add(self, board: Board, file_format: str) -> tuple[Facts, bool]:
        """The board's facts, and whether it is new. A stored copy that is damaged is replaced."""
        board_id, blob = encode_board(board)
        facts: Facts = {
            "board_id": board_id,
            "rows": board.rows,
            "cols": board.cols,
            "open_cells": board.open_cells,
            "format": file_format,
        }
        if board.placement is not None:
            facts |= {"resolution": board.placement.resolution, "origin": list(board.placement.origin)}
        name = self._name(board_id)
        is_new = self._store.add(name, orjson.dumps(facts), blob, self._max_bytes)
        if is_new is None:
            raise over_limit("board", "max_store_bytes", self._max_bytes, "Delete boards to make room.")
        if not is_new and self._is_damaged(board_id, blob):
            self._store.restore(name, orjson.dumps(facts), blob)
        return facts, is_new

    def get(self, board_id: str) -> Board:
        """An id names one content for ever, so a cached board is right as long as the id is stored."""
        name = self._name(board_id)
        if not self._store.has(name):
            self.cache.forget(name)
            raise not_found("board", board_id)
        if (board := self.cache.find(name)) is None:
            with holding(decoding_bytes(_found(self._store.head(name, HEAD_BYTES), board_id))):
                board = self.cache.get(name, lambda: decode_board(_found(self._store.blob(name), board_id)))
        if not self.cache.has(name):
            reserve(board.nbytes)  # the cache does not count it, so the request must
        return board

    def facts(self, board_id: str) -> Facts:
        return _read_facts(_found(self._store.facts(self._name(board_id)), board_id), board_id)

    def page(self, after: str, count: int) -> list[Facts]:
        """A board whose facts are damaged gives only its `board_id` and an `error`."""
        page = []
        for name, facts in self._store.page(self._prefix + after, self._prefix + _AFTER_IDS, count):
            board_id = name.removeprefix(self._prefix)
            try:
                page.append(_read_facts(facts, board_id))
            except DamagedError as error:
                page.append({"board_id": board_id, "error": error.to_problem()})
        return page

    def delete(self, board_id: str) -> None:
        name = self._name(board_id)
        self.cache.forget(name)
        if not self._store.remove(name):
            raise not_found("board", board_id)

    def _name(self, board_id: str) -> str:
        """What the store and the cache call this owner's board."""
        check_id("board", board_id)
        return self._prefix + board_id

    def _is_damaged(self, board_id: str, good_blob: bytes) -> bool:
        try:
            _read_facts(self._store.facts(self._name(board_id)) or b"", board_id)
            with holding(len(good_blob)):
                stored = self._store.blob(self._name(board_id)) or b""
            # Another version of zstd packs the same board differently.
            if stored != good_blob:
                with holding(decoding_bytes(good_blob)):
                    decode_board(stored)
        except UnreadableError:  # the id is a hash of the content, so our copy is as good as a newer one
            return True
        return False


def _read_facts(stored: bytes, board_id: str) -> Facts:
    with suppress(orjson.JSONDecodeError):
        facts = orjson.loads(stored)
        if isinstance(facts, dict) and facts.get("board_id") == board_id:
            return facts
    raise damaged("board")


def _found(stored: bytes | None, board_id: str) -> bytes:
    if stored is None:
        raise not_found("board", board_id)
    return stored
