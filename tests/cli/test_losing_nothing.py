"""The command line destroys no input, leaves no half-written output, and drops no flag."""

import os
import shlex
import shutil
import subprocess
from concurrent.futures import ThreadPoolExecutor
from errno import ENOSPC
from pathlib import Path

import pytest
from click.testing import CliRunner

from gridroute.cli import main, writing
from tests.support.needs import ROOT
from tests.support.server import BIN

FIELD = "field hills.csv --cell-values weights"


@pytest.fixture(autouse=True)
def examples(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(ROOT / "examples", tmp_path / "examples"))
    Path("stops.csv").write_text("0,0\n6,0\n")
    Path("link.csv").symlink_to("hills.csv")
    Path("twin.csv").hardlink_to("hills.csv")


def run(arguments, board=None):
    return CliRunner().invoke(main, shlex.split(arguments), board, catch_exceptions=False)


def contents():
    return {path.name: path.read_bytes() for path in Path().iterdir() if path.is_file()}


@pytest.mark.parametrize(
    "arguments",
    [
        *(f"{FIELD} -o {name}" for name in ("hills.csv", "../examples/hills.csv", "link.csv", "twin.csv")),
        "solve stockroom.yaml --start x=-1,y=4.9 --goal x=8.6,y=0.1 --picture ./stockroom.png",
        "field stockroom.yaml --start x=-1,y=4.9 -o new.csv --picture stockroom.png",
        "fleet stockroom.yaml --agent x=-1,y=4.9:x=8.6,y=0.1 --picture stockroom.png",
        "matrix maze.txt --sources stops.csv -o stops.csv",
        "matrix maze.txt --source 0,0 --targets stops.csv -o stops.csv",
    ],
)
def test_no_file_that_was_read_is_written_over(arguments):
    before, result = contents(), run(arguments)
    assert result.exit_code == 2 and "is an input" in result.stderr
    assert contents() == before


def test_nor_is_the_file_on_standard_input():
    before = contents()
    with Path("hills.csv").open() as board:
        command = [BIN / "gridroute", "field", "--cell-values", "weights", "-o", "hills.csv"]
        done = subprocess.run(command, stdin=board, capture_output=True, text=True)
    assert done.returncode == 2 and "is an input" in done.stderr
    assert contents() == before


def test_an_earlier_output_is_replaced_through_its_link_and_keeps_its_mode():
    Path("costs.csv").touch(0o600)
    Path("latest.csv").symlink_to("costs.csv")
    for _ in range(2):
        assert run(f"{FIELD} -o latest.csv").exit_code == 0
    assert Path("costs.csv").read_text() == run(FIELD).stdout
    assert Path("latest.csv").is_symlink() and Path("costs.csv").stat().st_mode & 0o777 == 0o600


def test_a_named_pipe_is_written_into():
    os.mkfifo("pipe.csv")
    with ThreadPoolExecutor() as pool:
        text = pool.submit(Path("pipe.csv").read_text)
        assert run(f"{FIELD} -o pipe.csv").exit_code == 0
    assert text.result() == run(FIELD).stdout


@pytest.mark.parametrize("name", ["stops.csv", "new.csv"])
@pytest.mark.parametrize("error", [OSError(ENOSPC, "No space left"), KeyboardInterrupt()], ids=repr)
def test_a_write_that_fails_halfway_leaves_everything_as_it_was(monkeypatch, name, error):
    def half_of(_):
        yield b"1,2\n"
        raise error

    monkeypatch.setattr(writing, "_csv_lines", half_of)
    before = contents()
    assert run(f"{FIELD} -o {name}").exit_code != 0
    assert contents() == before


@pytest.mark.parametrize(
    ("arguments", "named"),
    [
        ("solve maze.txt --start 0,0 --start 6,0", "--start"),
        ("field maze.txt --start=0,0 --start 6,0", "--start"),
        ("solve maze.txt --turn-cost 1 --turn-cost 2", "--turn-cost"),
        (f"{FIELD} -o a.csv --output b.csv", "--output"),
        (f"{FIELD} --header --no-header", "--header or --no-header"),
        ("solve maze.txt --legend '#=open' --legend '#=wall'", "--legend"),
        ("worker --concurrency 1 --concurrency 2", "--concurrency"),
    ],
)
def test_a_flag_that_would_be_dropped_is_refused(arguments, named):
    result = run(arguments)
    assert (result.exit_code, result.stdout) == (2, "") and named in result.stderr


def test_cost_only_does_not_pass_a_partial_route_off_as_one_that_arrived():
    result = run("solve --if-unreachable nearest --cost-only", "S..#G")
    assert (result.exit_code, result.stdout) == (0, "-1\n")
    assert result.stderr.startswith("partial: cost 2")
    assert run("solve --if-unreachable nearest --cost-only", "S...G").stdout == "4\n"
