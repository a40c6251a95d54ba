"""A JobStore in SQLite."""

import sqlite3
import time
from collections.abc import Callable, Mapping, Sequence

from gridroute.store.jobs import Decision, Job, Position, Writes
from gridroute.store.sqlite_database import Database

_PAGE = """
SELECT position, id FROM jobs WHERE owner = ? AND state = ? AND (position, id) < (?, ?)
ORDER BY position DESC, id DESC LIMIT ?
"""


class SqliteJobStore:
    def __init__(self, database: Database) -> None:
        self._database = database

    def now(self) -> float:
        return time.time()

    def add(
        self, job: Job, parts: Mapping[str, bytes], owner: str, key: str | None, admit: Callable[[], None]
    ) -> str:
        with self._database.writing() as connection:
            if key is not None and (earlier := self.id_for_key(key)):
                return earlier
            admit()
            job.created_at = job.changed_at = self.now()
            position = Position.at(job.created_at, job.job_id).microseconds
            row = job.job_id, job.state, job.changed_at, job.to_record(), position, key, owner
            connection.execute("INSERT INTO jobs VALUES (?, ?, ?, ?, ?, ?, ?)", row)
            self._write_parts(connection, job.job_id, Writes(put=parts), job.nbytes)
            return job.job_id

    def owner_of(self, job_id: str) -> str | None:
        owner: str | None = self._database.read_value("SELECT owner FROM jobs WHERE id = ?", job_id)
        return owner

    def id_for_key(self, key: str) -> str | None:
        job_id: str | None = self._database.read_value("SELECT id FROM jobs WHERE idempotency_key = ?", key)
        return job_id

    def change(self, job_id: str, decide: Decision) -> Job | None:
        with self._database.writing() as connection:
            if job := self.get(job_id):
                now, size_before = self.now(), job.nbytes
                if (writes := decide(job, now)) is not None:
                    job.changed_at = now
                    self._write_parts(connection, job_id, writes, job.nbytes - size_before)
                    row = job.state, now, job.to_record(), job_id
                    connection.execute(
                        "UPDATE jobs SET state = ?, changed_at = ?, record = ? WHERE id = ?", row
                    )
            return job

    def get(self, job_id: str) -> Job | None:
        record = self._database.read_value("SELECT record FROM jobs WHERE id = ?", job_id)
        return None if record is None else Job.from_record(record)

    def part(self, job_id: str, name: str) -> bytes | None:
        query = "SELECT blob FROM job_parts WHERE job_id = ? AND name = ?"
        blob: bytes | None = self._database.read_value(query, job_id, name)
        return blob

    def part_sizes(self, job_id: str) -> dict[str, int]:
        return dict(self._database.read("SELECT name, length(blob) FROM job_parts WHERE job_id = ?", job_id))

    def ids(self, states: Sequence[str], changed_before: float = float("inf")) -> list[str]:
        places = ", ".join("?" * len(states))
        query = f"SELECT id FROM jobs WHERE state IN ({places}) AND changed_at < ? ORDER BY changed_at"
        return [job_id for (job_id,) in self._database.read(query, *states, changed_before)]

    def page(self, owner: str, states: Sequence[str], after: Position, count: int) -> list[Position]:
        # One statement, so that a job that changes state meanwhile is neither missed nor listed twice.
        query = " UNION ALL ".join([f"SELECT * FROM ({_PAGE})"] * len(states))
        values = (value for state in states for value in (owner, state, *after, count))
        rows = self._database.read(query, *values)
        return sorted(map(Position._make, rows), reverse=True)[:count]

    def count(self, state: str) -> int:
        return int(self._database.read_value("SELECT count(*) FROM jobs WHERE state = ?", state))

    def used_bytes(self) -> int:
        return int(self._database.read_value("SELECT job_bytes FROM usage"))

    def remove(self, job_id: str, nbytes: int) -> None:
        with self._database.writing() as connection:
            if connection.execute("DELETE FROM jobs WHERE id = ?", (job_id,)).rowcount:
                self._write_parts(connection, job_id, Writes(drop=[""]), -nbytes)

    def _write_parts(self, connection: sqlite3.Connection, job_id: str, writes: Writes, growth: int) -> None:
        if writes.put:
            self._database.check_room(sum(map(len, writes.put.values())))
        dropped = [(job_id, f"{prefix}*") for prefix in writes.drop]
        connection.executemany("DELETE FROM job_parts WHERE job_id = ? AND name GLOB ?", dropped)
        added = [(job_id, name, blob) for name, blob in writes.put.items()]
        connection.executemany("REPLACE INTO job_parts VALUES (?, ?, ?)", added)
        connection.execute("UPDATE usage SET job_bytes = job_bytes + ?", (growth,))
