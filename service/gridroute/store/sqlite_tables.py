"""The tables of the SQLite file, and the steps that bring an older file up to date."""

import sqlite3

from gridroute.model.errors import GridrouteError
from gridroute.store.refusals import too_new

# Step n turns format n into n + 1, and a new file takes them all. Add steps; never change one.
_STEPS = (
    # `usage` spares each write a sum over its table. Large blobs come last, so that other reads skip them.
    """
    CREATE TABLE usage (board_bytes INTEGER NOT NULL, job_bytes INTEGER NOT NULL);
    INSERT INTO usage VALUES (0, 0);
    CREATE TABLE boards (id TEXT PRIMARY KEY, facts BLOB NOT NULL, blob BLOB NOT NULL);
    CREATE TABLE jobs (
        id TEXT PRIMARY KEY, state TEXT NOT NULL, changed_at REAL NOT NULL, record BLOB NOT NULL
    );
    CREATE INDEX jobs_by_state ON jobs (state, changed_at);
    CREATE TABLE job_parts (job_id TEXT, name TEXT, blob BLOB NOT NULL, PRIMARY KEY (job_id, name));
    """,
    """
    ALTER TABLE jobs ADD COLUMN position INTEGER NOT NULL DEFAULT 0;
    ALTER TABLE jobs ADD COLUMN idempotency_key TEXT;
    UPDATE jobs SET position = round(changed_at * 1e6);
    CREATE INDEX jobs_by_position ON jobs (state, position, id);
    CREATE UNIQUE INDEX jobs_by_key ON jobs (idempotency_key) WHERE idempotency_key IS NOT NULL;
    """,
    # From here on, a board's id may start with its owner's name: see store/boards.py.
    """
    ALTER TABLE jobs ADD COLUMN owner TEXT NOT NULL DEFAULT 'default';
    DROP INDEX jobs_by_position;
    CREATE INDEX jobs_by_position ON jobs (owner, state, position, id);
    """,
)
DATABASE_FORMAT = len(_STEPS)


def format_of(connection: sqlite3.Connection) -> int:
    """0 for a new file. Refuses one that is too new."""
    version: int = connection.execute("PRAGMA user_version").fetchone()[0]
    if version > DATABASE_FORMAT:
        raise GridrouteError("storage-unavailable", too_new("The data folder", version, DATABASE_FORMAT))
    return version


def migrate(connection: sqlite3.Connection, version: int) -> None:
    """One transaction, so a failure leaves the file as it was."""
    steps = "".join(_STEPS[version:])
    connection.execute("PRAGMA journal_mode = WAL")
    connection.executescript(f"BEGIN IMMEDIATE; {steps} PRAGMA user_version = {DATABASE_FORMAT}; COMMIT;")
