"""One process's decoded boards."""

from collections import OrderedDict
from collections.abc import Callable, Iterable
from itertools import islice
from threading import Lock

from gridroute.model.board import Board

MOST_BOARDS = 1024


class BoardCache:
    """Drops the least recently used boards to stay within `most_bytes`.

    A board grows while it is used, after it was handed out. So each hit weighs the last two boards
    again, and each miss weighs them all.
    """

    def __init__(self, most_bytes: int) -> None:
        self.nbytes = 0
        self._most_bytes = most_bytes
        self._boards: OrderedDict[str, Board] = OrderedDict()
        self._sizes: dict[str, int] = {}
        self._lock = Lock()
        self._loading = Lock()

    def get(self, board_id: str, load: Callable[[], Board]) -> Board:
        if board := self._hit(board_id):
            return board
        # One at a time, so that a burst of requests for a large board decodes it once.
        with self._loading:
            if board := self._hit(board_id):
                return board
            board = load()
            if board.nbytes <= self._most_bytes:
                with self._lock:
                    self._boards[board_id] = board
                    self._trim(self._boards)
            return board

    def forget(self, board_id: str) -> None:
        with self._lock:
            self._drop(board_id)

    def _hit(self, board_id: str) -> Board | None:
        with self._lock:
            board = self._boards.get(board_id)
            if board is not None:
                self._boards.move_to_end(board_id)
                self._trim(islice(reversed(self._boards), 2))
            return board

    def _trim(self, to_weigh: Iterable[str]) -> None:
        for board_id in to_weigh:
            size = self._boards[board_id].nbytes
            self.nbytes += size - self._sizes.get(board_id, 0)
            self._sizes[board_id] = size
        while self.nbytes > self._most_bytes or len(self._boards) > MOST_BOARDS:
            self._drop(next(iter(self._boards)))

    def _drop(self, board_id: str) -> None:
        self._boards.pop(board_id, None)
        self.nbytes -= self._sizes.pop(board_id, 0)
