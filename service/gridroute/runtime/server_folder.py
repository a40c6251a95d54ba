"""A folder that the processes of one server share, although a caller's own gunicorn tells them of none."""

import fcntl
import hashlib
import os
import shutil
import stat
import sys
import tempfile
from contextlib import suppress
from functools import cache
from pathlib import Path

from gridroute.runtime.settings import SettingError

_IN_USE = "in-use.lock"


def is_under_gunicorn() -> bool:
    return os.environ.get("SERVER_SOFTWARE", "").startswith("gunicorn/")


def _server_name() -> str:
    """Gunicorn's workers have one parent and one command line. Any other server is this process."""
    if not is_under_gunicorn():
        return str(os.getpid())
    return hashlib.sha256(repr((os.getppid(), os.getpgrp(), sys.argv)).encode()).hexdigest()[:16]


def _users_folder() -> Path:
    base = "/dev/shm" if os.access("/dev/shm", os.W_OK) else tempfile.gettempdir()
    folder = Path(base) / f"gridroute-{os.getuid()}"
    folder.mkdir(mode=0o700, exist_ok=True)
    found = folder.lstat()
    if not stat.S_ISDIR(found.st_mode) or found.st_uid != os.getuid():
        raise SettingError(f"{folder} must be a folder of this user's own. Remove it.")
    return folder


def _remove_if_unused(folder: Path) -> None:
    with suppress(OSError), (folder / _IN_USE).open() as lock:
        fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        shutil.rmtree(folder)


@cache
def server_folder() -> Path:
    """It is locked while this process or a fork of it lives. Those of dead servers are removed here."""
    folder = _users_folder() / _server_name()
    with (folder.parent / "folders.lock").open("w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        for other in folder.parent.iterdir():
            # A worker that replaces gunicorn's only one carries on with its counts.
            if other != folder or not is_under_gunicorn():
                _remove_if_unused(other)
        folder.mkdir(exist_ok=True)
        fcntl.flock(os.open(folder / _IN_USE, os.O_RDONLY | os.O_CREAT), fcntl.LOCK_SH)
    return folder
