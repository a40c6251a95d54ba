"""A JobStore in SQLite."""

import sqlite3
import time
from collections.abc import Callable, Mapping, Sequence

from gridroute.store.jobs import Decision, Job, Writes
from gridroute.store.sqlite_database import Database


class SqliteJobStore:
    def __init__(self, database: Database) -> None:
        self._database = database

    def now(self) -> float:
        return time.time()

    def add(self, job: Job, parts: Mapping[str, bytes], admit: Callable[[], None]) -> None:
        with self._database.writing() as connection:
            admit()
            job.changed_at = self.now()
            self._write(connection, job, Writes(put=parts), job.nbytes)

    def change(self, job_id: str, decide: Decision) -> Job | None:
        with self._database.writing() as connection:
            if job := self.get(job_id):
                now, size_before = self.now(), job.nbytes
                if (writes := decide(job, now)) is not None:
                    job.changed_at = now
                    self._write(connection, job, writes, job.nbytes - size_before)
            return job

    def get(self, job_id: str) -> Job | None:
        record = self._database.read_value("SELECT record FROM jobs WHERE id = ?", job_id)
        return None if record is None else Job.from_record(record)

    def part(self, job_id: str, name: str) -> bytes | None:
        query = "SELECT blob FROM job_parts WHERE job_id = ? AND name = ?"
        blob: bytes | None = self._database.read_value(query, job_id, name)
        return blob

    def ids(self, states: Sequence[str], changed_before: float = float("inf")) -> list[str]:
        places = ", ".join("?" * len(states))
        query = f"SELECT id FROM jobs WHERE state IN ({places}) AND changed_at < ? ORDER BY changed_at"
        return [job_id for (job_id,) in self._database.read(query, *states, changed_before)]

    def count(self, state: str) -> int:
        return int(self._database.read_value("SELECT count(*) FROM jobs WHERE state = ?", state))

    def used_bytes(self) -> int:
        return int(self._database.read_value("SELECT job_bytes FROM usage"))

    def remove(self, job_id: str) -> None:
        with self._database.writing() as connection:
            if job := self.get(job_id):
                connection.execute("DELETE FROM job_parts WHERE job_id = ?", (job_id,))
                connection.execute("DELETE FROM jobs WHERE id = ?", (job_id,))
                connection.execute("UPDATE usage SET job_bytes = job_bytes - ?", (job.nbytes,))

    def _write(self, connection: sqlite3.Connection, job: Job, writes: Writes, growth: int) -> None:
        if writes.put:
            self._database.check_room(sum(map(len, writes.put.values())))
        dropped = [(job.job_id, name) for name in writes.drop]
        connection.executemany("DELETE FROM job_parts WHERE job_id = ? AND name = ?", dropped)
        added = [(job.job_id, name, blob) for name, blob in writes.put.items()]
        connection.executemany("REPLACE INTO job_parts VALUES (?, ?, ?)", added)
        row = job.job_id, job.state, job.changed_at, job.to_record()
        connection.execute("REPLACE INTO jobs VALUES (?, ?, ?, ?)", row)
        connection.execute("UPDATE usage SET job_bytes = job_bytes + ?", (growth,))
