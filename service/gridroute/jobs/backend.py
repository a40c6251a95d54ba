"""The storage that the settings choose."""

from gridroute.settings import Settings
from gridroute.store.boards import Boards
from gridroute.store.cache import BoardCache
from gridroute.store.sqlite_boards import SqliteBoardStore
from gridroute.store.sqlite_database import Database


class Backend:
    def __init__(self, settings: Settings) -> None:
        database = Database(settings.data_dir)
        cache = BoardCache(settings.board_cache_bytes)
        self.boards = Boards(SqliteBoardStore(database), settings.max_store_bytes, cache)
        self.ping = database.ping

    def job_counts(self) -> dict[str, int]:
        return {}

    def start_jobs(self) -> None:
        pass

    def stop_jobs(self) -> None:
        pass


def open_backend(settings: Settings) -> Backend:
    return Backend(settings)
