"""A BoardStore in SQLite."""

from gridroute.store.sqlite_database import Database


class SqliteBoardStore:
    def __init__(self, database: Database) -> None:
        self._database = database

    def add(self, name: str, facts: bytes, blob: bytes, max_bytes: int) -> bool | None:
        size = len(facts) + len(blob)
        with self._database.writing() as connection:
            if self.has(name):
                return False
            if self._database.read_value("SELECT board_bytes FROM usage") + size > max_bytes:
                return None
            self._database.check_room(size)
            connection.execute("INSERT INTO boards VALUES (?, ?, ?)", (name, facts, blob))
            connection.execute("UPDATE usage SET board_bytes = board_bytes + ?", (size,))
            return True

    def restore(self, name: str, facts: bytes, blob: bytes) -> None:
        with self._database.writing() as connection:
            self._database.check_room(len(facts) + len(blob))
            connection.execute("UPDATE boards SET facts = ?, blob = ? WHERE id = ?", (facts, blob, name))

    def has(self, name: str) -> bool:
        return bool(self._database.read("SELECT 1 FROM boards WHERE id = ?", name))

    def facts(self, name: str) -> bytes | None:
        facts: bytes | None = self._database.read_value("SELECT facts FROM boards WHERE id = ?", name)
        return facts

    def blob(self, name: str) -> bytes | None:
        blob: bytes | None = self._database.read_value("SELECT blob FROM boards WHERE id = ?", name)
        return blob

    def head(self, name: str, count: int) -> bytes | None:
        # Of an empty blob, substr gives NULL.
        query = "SELECT coalesce(substr(blob, 1, ?), x'') FROM boards WHERE id = ?"
        head: bytes | None = self._database.read_value(query, count, name)
        return head

    def page(self, after: str, before: str, count: int) -> list[tuple[str, bytes]]:
        return self._database.read(
            "SELECT id, facts FROM boards WHERE id > ? AND id < ? ORDER BY id LIMIT ?", after, before, count
        )

    def remove(self, name: str) -> bool:
        with self._database.writing() as connection:
            query = "SELECT length(facts) + length(blob) FROM boards WHERE id = ?"
            size = self._database.read_value(query, name)
            if size is None:
                return False
            connection.execute("DELETE FROM boards WHERE id = ?", (name,))
            connection.execute("UPDATE usage SET board_bytes = board_bytes - ?", (size,))
            return True
