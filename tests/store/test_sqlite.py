"""How threads and processes share the SQLite file."""

import fcntl
import multiprocessing
import os
import sqlite3
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from functools import partial
from pathlib import Path

from gridroute.store import sqlite_database
from gridroute.store.sqlite_database import FILE_NAME, MAX_CONNECTIONS, WRITE_LOCK, Database
from tests.support.work import refused


def count_one(database):
    with database.writing() as connection:
        connection.execute("UPDATE usage SET job_bytes = job_bytes + 1")


def open_logs(folder):
    """How many connections this process has, since each opens the write-ahead log for itself."""
    count = 0
    for descriptor in Path("/proc/self/fd").iterdir():
        with suppress(OSError):
            count += descriptor.readlink() == folder / f"{FILE_NAME}-wal"
    return count


def test_no_other_writer_starts_until_a_commit_and_its_checkpoint_have_returned(tmp_path, monkeypatch):
    """SQLite's WAL-reset race needs a commit by one connection during a checkpoint by another."""
    monkeypatch.setattr(sqlite_database, "BUSY_SECONDS", 0.05)
    other, overlaps = Database(tmp_path), []
    other.ping()

    class Watched(sqlite3.Connection):
        def __exit__(self, *error):
            super().__exit__(*error)
            # SQLite's own lock is gone by now, as it is while the checkpoint runs.
            with refused("storage-unavailable", "locked"):
                count_one(other)
            overlaps.append(self.in_transaction)

    monkeypatch.setattr(sqlite3, "connect", partial(sqlite3.connect, factory=Watched))
    count_one(Database(tmp_path))
    count_one(other)
    assert (overlaps, other.read_value("SELECT job_bytes FROM usage")) == ([False], 2)


def test_reading_does_not_wait_for_a_writer(tmp_path):
    count_one(Database(tmp_path))
    with (tmp_path / WRITE_LOCK).open() as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        assert Database(tmp_path).read_value("SELECT job_bytes FROM usage") == 1


def test_many_writers_lose_no_write(tmp_path):
    databases = [Database(tmp_path) for _ in range(4)]
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(count_one, databases * 50))
    with closing(sqlite3.connect(tmp_path / FILE_NAME)) as connection:
        assert connection.execute("SELECT job_bytes FROM usage").fetchall() == [(200,)]
        assert connection.execute("PRAGMA integrity_check").fetchall() == [("ok",)]


def test_many_threads_share_a_few_connections(tmp_path):
    database, threads = Database(tmp_path), 5 * MAX_CONNECTIONS
    all_have_read = threading.Barrier(threads)
    with ThreadPoolExecutor(threads) as pool:
        list(pool.map(lambda _: (database.ping(), all_have_read.wait()), range(threads)))
        assert 0 < open_logs(tmp_path) <= MAX_CONNECTIONS


def test_no_connection_crosses_a_fork(tmp_path):
    def in_child():
        inherited = open_logs(tmp_path)
        count_one(database)
        os._exit(inherited)

    database = Database(tmp_path)
    count_one(database)
    child = multiprocessing.get_context("fork").Process(target=in_child)
    child.start()
    child.join()
    assert (child.exitcode, database.read_value("SELECT job_bytes FROM usage")) == (0, 2)
