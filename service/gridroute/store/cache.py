"""One process's decoded boards."""

import threading
from collections.abc import Callable
from contextlib import suppress
from weakref import WeakValueDictionary

from cachetools import LRUCache

from gridroute.model.board import Board

MAX_BOARDS = 1024


class _ThreadsBoards(threading.local):
    """The ids of the boards that each thread has been given since it last trimmed the cache."""

    def __init__(self) -> None:
        self.ids: set[str] = set()


class BoardCache:
    """Drops the least recently used boards to stay within `max_bytes`.

    A board grows after it is handed out, as searches leave derived data on it. So whoever gets a board
    calls `trim` when done with it.
    """

    def __init__(self, max_bytes: int) -> None:
        self._boards: LRUCache[str, Board] = LRUCache(max_bytes, lambda board: board.nbytes)
        # A board that is too large to keep is still shared by the requests that use it at one time.
        self._in_use: WeakValueDictionary[str, Board] = WeakValueDictionary()
        self._given = _ThreadsBoards()
        self._lock = threading.Lock()
        self._loading = threading.Lock()

    @property
    def nbytes(self) -> int:
        return int(self._boards.currsize)

    def get(self, board_id: str, load: Callable[[], Board]) -> Board:
        if board := self.find(board_id):
            return board
        # One at a time, so that a burst of requests for a large board decodes it once.
        with self._loading:
            if board := self.find(board_id):
                return board
            board = load()
            with self._lock:
                self._in_use[board_id] = board
                self._keep(board_id, board)
            return board

    def find(self, board_id: str) -> Board | None:
        self._given.ids.add(board_id)
        with self._lock:
            if board := self._in_use.get(board_id):
                self._keep(board_id, board)
            return board

    def has(self, board_id: str) -> bool:
        """Whether the board is kept, and so counted in `nbytes`."""
        return board_id in self._boards

    def trim(self) -> None:
        """Weigh again the boards that this thread has used, and drop what no longer fits."""
        with self._lock:
            for board_id in self._given.ids:
                if board := self._boards.get(board_id):
                    self._keep(board_id, board)
        self._given.ids.clear()

    def forget(self, board_id: str) -> None:
        with self._lock:
            self._in_use.pop(board_id, None)
            self._boards.pop(board_id, None)

    def clear(self) -> None:
        with self._lock:
            self._boards.clear()

    def _keep(self, board_id: str, board: Board) -> None:
        """As the most recently used, at its present size."""
        self._boards.pop(board_id, None)
        with suppress(ValueError):  # it is larger than the whole cache
            self._boards[board_id] = board
        if len(self._boards) > MAX_BOARDS:
            self._boards.popitem()
