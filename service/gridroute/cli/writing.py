"""Output files, each written whole or not at all; and tables of costs as CSV or as NumPy files."""

import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from errno import EACCES
from pathlib import Path
from typing import BinaryIO

import click
import numpy as np

from gridroute.model.cells import Array
from gridroute.operations import encode
from gridroute.runtime.progress import showing_progress


@contextmanager
def _replacing(path: Path) -> Iterator[BinaryIO]:
    """Writes beside the file and then renames, so that a failure leaves the old one as it was."""
    if path.exists() and not os.access(path, os.W_OK):  # a rename would not ask
        raise OSError(EACCES, os.strerror(EACCES))
    draft = path.with_name(f".gridroute-{secrets.token_hex(4)}.part")
    try:
        with draft.open("xb") as file:
            with suppress(OSError):  # there is no old file, or its file system has no modes
                shutil.copymode(path, draft)
            yield file
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


@contextmanager
def opened(path: Path) -> Iterator[BinaryIO]:
    try:
        is_stream = path.exists() and not path.is_file()  # such as a named pipe
        target = path.open("wb") if is_stream else _replacing(Path(os.path.realpath(path)))
        with showing_progress(), target as file:
            yield file
    except OSError as error:
        raise click.UsageError(f"Cannot write {path}: {error.strerror or error}.") from None


def _csv_lines(table: Array) -> Iterator[bytes]:
    """A row of JSON is nearly a line of CSV, and orjson writes the shortest exact digits, and quickly."""
    for row in table:
        cells = encode(np.ascontiguousarray(row))[1:-1] + b"\n"
        yield cells.replace(b"null", b"inf").replace(b".0,", b",").replace(b".0\n", b"\n")


def write_table(table: Array, path: Path | None) -> None:
    """Without a path, as CSV on standard output."""
    if path is None:
        for line in _csv_lines(table):
            click.echo(line, nl=False)
        return
    with opened(path) as file:
        if path.suffix.lower() == ".npy":
            np.save(file, table)
        else:
            file.writelines(_csv_lines(table))
