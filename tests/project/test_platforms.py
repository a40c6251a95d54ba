"""The library and `gridroute solve` on a system that has none of Unix's modules and calls."""

import subprocess
import sys

from tests.support.needs import ROOT

# Numba and the standard library choose their ways on import, by the real system, so they are imported first.
WITHOUT_UNIX = """
import os, sys
import click, numba, numpy
for name in ("fcntl", "grp", "pwd", "resource", "termios"):
    sys.modules[name] = None
for name in ("fork", "getuid", "memfd_create", "nice", "register_at_fork", "sched_getaffinity", "sysconf"):
    vars(os).pop(name, None)
"""


def run(*arguments, script="from gridroute.cli import main; main()"):
    command = [sys.executable, "-c", WITHOUT_UNIX + script, *arguments]
    return subprocess.run(command, capture_output=True, text=True)


def test_help_and_every_public_name_need_nothing_of_unix_until_the_service_is_asked_for():
    done = run(script="import gridroute; help(gridroute); from gridroute import *; create_app()")
    assert "create_app" in done.stdout and "class Board" in done.stdout
    assert done.stderr.splitlines()[-1].startswith("OSError: The service needs Linux")


def test_solve_needs_nothing_of_unix(tmp_path):
    done = run("solve", ROOT / "examples/track.json", "--cost-only", "--picture", tmp_path / "route.png")
    assert done.returncode == 0 and int(done.stdout) > 0, done.stderr


def test_the_commands_that_need_unix_say_so_in_one_line():
    for command in ("serve", "worker"):
        done = run(command)
        (line,) = done.stderr.splitlines()
        assert done.returncode == 2 and f"{command} needs Linux" in line
