import io
import json
import os
import pty
import shlex
import shutil
import signal
import subprocess
import sys

import numpy as np
import pytest
from click.testing import CliRunner

import gridroute
from gridroute.cli import main
from gridroute.cli.costs import FIELD_EXAMPLES, MATRIX_EXAMPLES
from tests.support.needs import ROOT

ROWS = ["S.#.", "..#."]
TEXT = "\n".join(ROWS)


@pytest.fixture(autouse=True)
def scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def run(arguments, board=TEXT):
    return CliRunner().invoke(main, shlex.split(arguments), board, catch_exceptions=False)


def output(arguments, board=TEXT):
    result = run(arguments, board)
    assert result.exit_code == 0, result.output
    return result.stdout


def test_points_under_the_header_x_y_are_metres_and_a_snap_is_noted(tmp_path):
    (tmp_path / "stops.csv").write_text("x,y\n0.2,0.7\n1.2,0.1\n")
    result = run("matrix --sources stops.csv --target 0,0 --resolution 0.5 --snap 0.5")
    assert (result.stdout, result.stderr) == ("0\n2\n", "Snapped: sources/1 from [1, 2] to [1, 1].\n")
    (tmp_path / "stops.csv").write_text("x,y\n(0.2),0.7\n")
    assert "line 2: '(0.2),0.7' is not a point" in run("matrix --sources stops.csv --resolution 0.5").stderr


def test_a_start_and_a_goal_give_a_corridor():
    assert output("field --start 0,0 --goal 0,1") == "1,1,inf,inf\n3,3,inf,inf\n"


def test_nearest_is_a_fourth_column():
    assert output("field --starts 0,0+0,3 --include nearest --sparse --max-cost 0") == "0,0,0,0\n0,3,0,1\n"
    assert output("field --goal 0,3 --include nearest --sparse") == "0,3,0,0\n1,3,1,0\n"
    assert "nearest needs" in run("field --goal 0,3 --include nearest").stderr
    assert "--starts or --goal" in run("field --include nearest --json").stderr


def test_a_field_is_printed_as_csv():
    assert output("field --step-cost 2.5") == "0,2.5,inf,inf\n2.5,5,inf,inf\n"
    assert output("field --goal 1,1 --goal 0,3") == "2,1,inf,0\n1,0,inf,1\n"
    assert output("field --sparse --step-cost 1.5 --max-cost 2") == "0,0,0\n0,1,1.5\n1,0,1.5\n"
    assert output("field --sparse --goal 0,2") == ""
    assert output("field --preset wall-break", "1 3 1\n010") == "1,2,3\n"


def test_csv_and_npy_hold_exactly_what_python_gives(tmp_path):
    weights = 10 ** np.random.default_rng(1).uniform(-9, 9, (20, 30))
    weights[5:, 7] = np.inf
    np.save("raster.npy", weights)
    costs = gridroute.Board(weights, cell_values="weights").field(rules={"diagonals": "always"}).costs
    command = "field raster.npy --cell-values weights --diagonals always"
    assert output(f"{command} -o a.NPY") == output(f"{command} --output a.csv --picture a.svg") == ""
    for table in (
        np.load("a.NPY"),
        *(np.loadtxt(each, delimiter=",") for each in ("a.csv", io.StringIO(output(command)))),
    ):
        assert np.array_equal(table, costs)
    assert "Cost from the start" in (tmp_path / "a.svg").read_text()


def test_a_matrix_takes_its_points_from_flags_or_files(tmp_path):
    (tmp_path / "stops.csv").write_bytes(b"\xef\xbb\xbfrow,col\r\n0,0\r\n1, 1\r\n\r\n")
    assert output("matrix --sources stops.csv") == output("matrix --source 0,0 --source 1,1") == "0,2\n2,0\n"
    assert output("matrix --source 0,1 --source 0,3 --targets stops.csv") == "1,1\ninf,inf\n"


@pytest.mark.parametrize(
    "text",
    [
        '"row";"col"\n"0";"0"\n"1";"1"\n;',
        "0\t0\n1\t1",
        "0.0e+00 0.0e+00\n1.0 1.0\n",
        "(0, 0),\n(1, 1)",
        "# row col\n0 0\n1 1",
        'name,col,row,note\n"Dock, north",0,0,"two\nlines"\nBay 2,1,1',
        ",row,col\n7,0,0\n8,1,1",
        "Stops on floor 2,,\n,,\nID,Row,Column\n5,0,0\n6,1,1",
        "Stops on floor 2\n0,0\n1,1",
    ],
)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_points_are_read_as_spreadsheets_and_numpy_save_them(tmp_path, text, encoding):
    (tmp_path / "stops.csv").write_text(text, encoding)
    assert output("matrix --sources stops.csv") == "0,2\n2,0\n"


@pytest.mark.parametrize("text", ["col,name,row\n0,a,1", "Y (m);X (m)\n0,2;0,3"])
def test_the_columns_of_points_are_found_by_their_names(tmp_path, text):
    (tmp_path / "stops.csv").write_text(text)
    assert output("matrix --sources stops.csv --target 1,0 --resolution 0.5") == "0\n"


@pytest.mark.parametrize(
    ("data", "words"),
    [
        (b"across,down\n0,1", "line 1"),
        (b"name,row,col\na,0,1\nTotal,0,1", "may be a sum"),
        (b"7,0,1", "need a header"),
        (b"x,y\n0,2,0,3", "line 2"),
        (b"row,col\n0,0\n0.5,1", "line 3"),
        (b'row,col\n"1,000",0', "thousands"),
        (b"name,row,col\nCaf\xe9,0,0", "UTF-8"),
    ],
)
def test_a_doubtful_file_of_points_is_refused(tmp_path, data, words):
    (tmp_path / "stops.csv").write_bytes(data)
    assert words in run("matrix --sources stops.csv --resolution 0.5").stderr


def test_a_blocked_source_gets_a_warning():
    result = run("matrix --source 0,0 --source 0,2 --target 1,1")
    assert (result.stdout, "[0, 2] cannot be entered" in result.stderr) == ("2\ninf\n", True)


def test_json_is_the_services_reply(client):
    field = client.post("/v1/field", json={"board": ROWS, "max_cost": 1}).json
    assert json.loads(output("field --json --max-cost 1")) == field
    body = {"board": ROWS, "format": "sparse", "include": ["directions"]}
    assert (
        json.loads(output("field --json --sparse --include directions"))
        == client.post("/v1/field", json=body).json
    )
    matrix = client.post("/v1/matrix", json={"board": ROWS, "sources": [[0, 0]], "targets": [[0, 3]]}).json
    assert json.loads(output("matrix --json --source 0,0 --target 0,3")) == matrix


@pytest.mark.parametrize(
    "example", [line for line in (FIELD_EXAMPLES + MATRIX_EXAMPLES).splitlines() if "/" in line]
)
def test_the_examples_in_the_help_run(tmp_path, example):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    (tmp_path / "stops.csv").write_text("0,0\n6,14\n")
    assert output(example.partition("gridroute")[2]) or list(tmp_path.glob("costs.*"))


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("field -o a.txt", ".csv or .npy"),
        ("field -o no/a.csv", "no folder"),
        ("field -o a.csv --json", "not both"),
        ("field --picture a.gif", ".svg or .png"),
        ("field --start 0,2", "--start: The start [0, 2] is a wall"),
        ("field --max-cost -1", "--max-cost: Must be"),
        ("field --include directions", "needs --json"),
        ("field --via 0,0", "--via"),
        ("matrix", "Give --source"),
        ("matrix --source 0,0 --target 9,9", "--target: [9, 9] is off the board"),
        ("matrix --source 0,0 --sources xy.csv", "not both"),
        ("matrix --sources xy.csv", "in metres needs a board with a placement"),
        ("matrix --sources half.csv", "'0.5,1' is not a point"),
        ("matrix --sources empty.csv", "no point"),
        ("matrix --sources none.csv", "Cannot read none.csv"),
    ],
)
def test_bad_input_gets_one_line_and_exit_status_2(tmp_path, arguments, words):
    (tmp_path / "xy.csv").write_text("x,y\n0,0\n")
    (tmp_path / "half.csv").write_text("0.5,1")
    (tmp_path / "empty.csv").touch()
    result = run(arguments)
    (line,) = result.stderr.splitlines()
    assert (result.exit_code, result.stdout) == (2, "")
    assert words in line


def test_long_work_shows_its_progress_on_a_terminal_and_stops_at_ctrl_c(tmp_path):
    np.save("raster.npy", np.random.default_rng(1).uniform(1, 9, (1000, 1000)))
    (tmp_path / "stops.csv").write_text("".join(f"{row},{row}\n" for row in range(1000)))
    program = [sys.executable, "-c", "from gridroute.cli import main; main()"]
    arguments = "matrix raster.npy --cell-values weights --sources stops.csv --turn-cost 1 -o costs.csv"
    terminal, its_other_end = pty.openpty()
    with subprocess.Popen(
        [*program, *arguments.split()],
        stderr=its_other_end,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        os.close(its_other_end)
        shown = b""
        while b"of 1,000 searches done" not in shown:
            shown += os.read(terminal, 1000)
        process.send_signal(signal.SIGINT)
        while b"Aborted" not in shown:
            shown += os.read(terminal, 1000)
    os.close(terminal)
    assert process.returncode == 1 and b"Traceback" not in shown
    assert not (tmp_path / "costs.csv").exists()
