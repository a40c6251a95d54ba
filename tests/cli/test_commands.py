import subprocess
import sys

import pytest
from click.testing import CliRunner

import gridroute
from gridroute.cli import main


def test_version_is_the_packages():
    assert CliRunner().invoke(main, ["--version"]).stdout == f"gridroute {gridroute.__version__}\n"


@pytest.mark.parametrize("command", [[], ["solve"], ["field"], ["matrix"], ["fleet"], ["serve"], ["worker"]])
def test_help_imports_neither_numba_nor_flask(command):
    program = [sys.executable, "-X", "importtime", "-c", "from gridroute.cli import main; main()"]
    done = subprocess.run([*program, *command, "--help"], capture_output=True, text=True, check=True)
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "Usage:" in done.stdout
    assert imported & {"click", "numba", "flask"} == {"click"}


@pytest.mark.parametrize("command", ["solve", "field", "matrix", "fleet", "serve", "worker"])
def test_a_bad_setting_stops_any_command_with_one_line(command):
    result = CliRunner().invoke(main, [command], env={"GRIDROUTE_MAX_CELLS": "many"})
    (line,) = result.stderr.splitlines()
    assert result.exit_code == 2
    assert "GRIDROUTE_MAX_CELLS" in line


@pytest.mark.parametrize(
    ("arguments", "runner", "expected"),
    [
        ("serve", "web.server.serve", ("127.0.0.1", 8000, None)),
        ("serve --host ::1 --port 9 --workers 3", "web.server.serve", ("::1", 9, 3)),
        ("worker --concurrency 2", "jobs.backend.run_worker", (2,)),
    ],
)
def test_flags_reach_the_service(monkeypatch, arguments, runner, expected):
    calls = []
    monkeypatch.setattr(f"gridroute.{runner}", lambda settings, *rest: calls.append(rest))
    assert CliRunner().invoke(main, arguments).exit_code == 0
    assert calls == [expected]
