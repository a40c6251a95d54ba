"""Reads a board from disk or standard input, and scenarios."""

import sys
import warnings
from contextlib import AbstractContextManager
from itertools import islice
from pathlib import Path
from typing import Any

import click

from gridroute.api.board import Board
from gridroute.api.reading import read_within_limit
from gridroute.api.running import working
from gridroute.cli.wording import with_flags
from gridroute.formats.movingai import Entry, read_scenario
from gridroute.formats.reading import GridrouteWarning
from gridroute.formats.text import decode, unwrapped
from gridroute.model.errors import GridrouteError
from gridroute.operations import Context
from gridroute.render.captions import counted
from gridroute.runtime.settings import local_limits


class LocalBoard(Board):
    """Where limits are set for jobs, a command keeps to those."""

    @classmethod
    def _working(cls) -> AbstractContextManager[Context]:
        return working(local_limits(), is_job=True)


def _unreadable(path: Path, error: OSError) -> click.UsageError:
    return click.UsageError(f"Cannot read {error.filename or path}: {error.strerror}.")


def load_board(path: Path, options: dict[str, Any]) -> LocalBoard:
    """`options` holds the flags for reading that were given. Warnings go to standard error."""
    is_piped = str(path) == "-"
    if is_piped and sys.stdin.isatty():
        click.echo("Type a board, then Ctrl-D on a line of its own.", err=True)
    with warnings.catch_warnings(record=True, action="always", category=GridrouteWarning) as caught:
        try:
            board = LocalBoard.open(sys.stdin.buffer if is_piped else path, **options)
        except OSError as error:
            raise _unreadable(path, error) from None
    for warning in (each.message for each in caught):
        code = f" [{warning.code}]" if isinstance(warning, GridrouteWarning) else ""
        click.echo(f"Warning: {with_flags(str(warning))}{code}", err=True)
    return board


def load_heights(path: Path) -> LocalBoard:
    """The flags for reading are the board's, so none applies here, and no advice about one is reworded."""
    try:
        return load_board(path, {"cell_values": "heights"})
    except GridrouteError as error:
        raise click.UsageError(f"--heights {path}: {error}") from None


def text_of(path: Path) -> str:
    try:
        with path.open("rb") as file:
            data = read_within_limit(file, local_limits())
    except OSError as error:
        raise _unreadable(path, error) from None
    try:
        return unwrapped(decode(data), "")
    except GridrouteError as error:
        raise click.UsageError(f"{path}: {error}") from None


def load_scenario(path: Path, count: int | None) -> list[Entry]:
    """Its first `count` agents, or all."""
    limits = local_limits()
    listed = islice(read_scenario(text_of(path)), min(count or sys.maxsize, sys.maxsize))
    entries = list(islice(listed, limits.max_agents))
    limits.check("max_agents", len(entries) + sum(1 for _ in listed), f"agents in {path}")
    if len(entries) < (count or 1):
        raise click.UsageError(
            f"{path} lists {counted(len(entries), 'agent')}{f', not {count:,}' if count else ''}."
        )
    return entries
