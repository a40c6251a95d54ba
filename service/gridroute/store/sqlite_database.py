"""The SQLite file in the data folder: its connections, its one writer, and its errors as refusals."""

import fcntl
import os
import shutil
import sqlite3
import stat
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from errno import EBUSY, EDQUOT, ENOSPC
from pathlib import Path
from time import monotonic, sleep
from typing import Any
from weakref import WeakSet

from gridroute.model.errors import GridrouteError
from gridroute.store.refusals import OutageError
from gridroute.store.sqlite_tables import DATABASE_FORMAT, format_of, migrate

FILE_NAME = "gridroute.sqlite3"
OPEN_LOCK, WRITE_LOCK = "open.lock", "write.lock"
SUPERVISOR_LOCK, PROCESSES_LOCK = "job-supervisor.lock", "job-processes.lock"
_OUR_FILES = (FILE_NAME, OPEN_LOCK, WRITE_LOCK, SUPERVISOR_LOCK, PROCESSES_LOCK)
BUSY_SECONDS = 10
LOCK_POLL_SECONDS = 0.001
MAX_CONNECTIONS = 8  # in one process
# Left free, since deleting a board or failing a job needs a little room too.
SPARE_DISK_BYTES = 384 * 1024

# A short log, and deletions that write little, keep a nearly full disk usable.
_CONNECTION_SETTINGS = """
PRAGMA synchronous = FULL;
PRAGMA secure_delete = OFF;
PRAGMA wal_autocheckpoint = 32;
PRAGMA journal_size_limit = 4194304;
"""
# SQLite reports a quota or a cap on file size as a failed write.
_NO_ROOM = (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR_WRITE, sqlite3.SQLITE_IOERR_SHMSIZE)


def _refusal(error: sqlite3.Error | OSError) -> GridrouteError:
    if isinstance(error, OSError):
        is_full, cause = error.errno in (ENOSPC, EDQUOT), error.strerror
    else:
        is_full, cause = getattr(error, "sqlite_errorcode", None) in _NO_ROOM, str(error)
    if is_full:
        detail = "The disk that holds GRIDROUTE_DATA_DIR is full or takes no more. What is stored is intact."
        return GridrouteError("storage-full", detail)
    detail = f"The data folder (GRIDROUTE_DATA_DIR) cannot be used: {cause}."
    return OutageError("storage-unavailable", detail)


def open_private(path: Path) -> int:
    return os.open(path, os.O_RDWR | os.O_CREAT, 0o600)


def make_private(folder: Path) -> None:
    """Make the data folder, or close an existing one and our files in it to other users.

    A folder that also holds other things, such as a home folder or /tmp, keeps its mode.
    """
    folder.mkdir(0o700, parents=True, exist_ok=True)
    entries = list(folder.iterdir())
    ours = [path for path in entries if path.name.startswith(_OUR_FILES)]
    if ours == entries and not folder.stat().st_mode & stat.S_ISVTX:
        ours.append(folder)
    for path in ours:
        with suppress(OSError):  # it has just gone, or is a volume that belongs to root
            if (mode := path.stat().st_mode) & 0o077:
                path.chmod(mode & ~0o077)


@contextmanager
def _locked(path: Path) -> Iterator[None]:
    """Shuts out other threads and processes. The system lets go of the lock if its holder dies."""
    give_up = monotonic() + BUSY_SECONDS
    with open(open_private(path), "ab") as file:
        while True:
            with suppress(BlockingIOError):
                fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
                break
            if monotonic() > give_up:
                raise OSError(EBUSY, "another process keeps it locked")
            sleep(LOCK_POLL_SECONDS)
        try:
            yield
        finally:
            # Closing is not enough: a child that is being started may hold a copy of the descriptor.
            fcntl.flock(file, fcntl.LOCK_UN)


class Database:
    """Opens nothing until it is used. Threads borrow from a few connections, since each holds files open."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._idle: list[sqlite3.Connection] = []
        self._borrowers = threading.BoundedSemaphore(MAX_CONNECTIONS)
        self._writer = threading.Lock()
        self._local = threading.local()  # `connection` is the one that this thread has borrowed
        _databases.add(self)

    def ping(self) -> None:
        self.read("SELECT 1 FROM usage")

    def read(self, query: str, *values: object) -> list[Any]:
        try:
            with self._connection() as connection:
                return connection.execute(query, values).fetchall()
        except (sqlite3.Error, OSError) as error:
            raise OutageError("storage-unavailable", _refusal(error).detail) from error

    def read_value(self, query: str, *values: object) -> Any:
        """The first column of the first row, or None."""
        rows = self.read(query, *values)
        return rows[0][0] if rows else None

    @contextmanager
    def writing(self) -> Iterator[sqlite3.Connection]:
        """A transaction that no other writer overlaps. This thread's reads are part of it.

        SQLite's own lock ends before the checkpoint that a commit may run. In most versions before 3.51.3,
        a commit by another connection at that moment can corrupt the file: see "The WAL-Reset Bug" in
        https://sqlite.org/wal.html. Our lock lasts until the commit returns, and so covers its checkpoint.
        The only other checkpoint is made by the last connection to close, with the whole file locked.
        """
        try:
            with (
                self._writer_lock(),
                self._connection() as connection,
                _locked(self.folder / WRITE_LOCK),
                connection,
            ):
                connection.execute("BEGIN IMMEDIATE")
                yield connection
        except (sqlite3.Error, OSError) as error:
            raise _refusal(error) from error

    def check_room(self, nbytes: int) -> None:
        """Within `writing`. New bytes go to the log, and from there to free pages or the end of the file."""
        reusable = self.read_value("PRAGMA freelist_count") * self.read_value("PRAGMA page_size")
        growth = nbytes - reusable
        if growth > 0 and shutil.disk_usage(self.folder).free < nbytes + growth + SPARE_DISK_BYTES:
            raise OSError(ENOSPC, os.strerror(ENOSPC))

    def close_idle(self) -> None:
        with suppress(IndexError):
            while True:
                self._idle.pop().close()

    @contextmanager
    def _writer_lock(self) -> Iterator[None]:
        """This process's writers queue here, where they keep no connection from its readers."""
        if not self._writer.acquire(timeout=BUSY_SECONDS):
            raise OSError(EBUSY, "too many writes are waiting")
        try:
            yield
        finally:
            self._writer.release()

    @contextmanager
    def _connection(self) -> Iterator[sqlite3.Connection]:
        if borrowed := getattr(self._local, "connection", None):
            yield borrowed
            return
        with self._borrowers:
            try:
                connection = self._idle.pop()
            except IndexError:
                connection = self._open()
            self._local.connection = connection
            try:
                yield connection
            finally:
                self._local.connection = None
                if connection.in_transaction:  # its rollback failed
                    connection.close()
                else:
                    self._idle.append(connection)

    def _open(self) -> sqlite3.Connection:
        make_private(self.folder)
        # Workers start together, and SQLite does not wait its turn to change the journal mode.
        with _locked(self.folder / OPEN_LOCK):
            path = self.folder / FILE_NAME
            if not path.exists():  # closing an open database's file would drop SQLite's locks on it
                os.close(open_private(path))  # its log and shared memory get the same mode
            connection = sqlite3.connect(path, BUSY_SECONDS, isolation_level=None, check_same_thread=False)
            try:
                version = format_of(connection)
                connection.executescript(_CONNECTION_SETTINGS)
                if version < DATABASE_FORMAT:
                    with _locked(self.folder / WRITE_LOCK):
                        migrate(connection, version)
            except BaseException:
                connection.close()
                raise
            return connection


def _close_idle_connections() -> None:
    for database in list(_databases):
        database.close_idle()


# A connection must not cross a fork, and an application that gunicorn preloads may have opened one.
_databases: WeakSet[Database] = WeakSet()
os.register_at_fork(before=_close_idle_connections)
