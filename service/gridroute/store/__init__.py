"""Stored boards and jobs, in SQLite or in Redis."""
