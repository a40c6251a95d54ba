"""Areas, closures, locks, jumps and heights on the command line."""

import json
import shlex

import pytest
from click.testing import CliRunner

import gridroute
from gridroute.cli import main

BOARD = ["..#..", "..#.e", "k...e"]
READING = {"legend": {"k": {"terrain": "key"}, "e": {"terrain": "2nd exit"}}, "resolution": 1}
KNIGHT = [
    {"by": [rows, cols]} for rows in (-2, -1, 1, 2) for cols in (-2, -1, 1, 2) if abs(rows) != abs(cols)
]


@pytest.fixture(autouse=True)
def scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def run(arguments, board=BOARD):
    flags = ["--legend", json.dumps(READING["legend"]), "--resolution", "1"]
    return CliRunner().invoke(main, shlex.split(arguments) + flags, "\n".join(board), catch_exceptions=False)


@pytest.mark.parametrize(
    ("arguments", "fields"),
    [
        ("--starts 0,0+0,3 --starts 1,1", {"starts": [[0, 0], [0, 3], [1, 1]]}),
        ("--starts 0,0:1,1", {"starts": {"rect": [[0, 0], [1, 1]]}}),
        ("--starts x=+0.5,y=0.05e+1+x=3.5,y=2.5", {"starts": [[2, 0], [0, 3]]}),
        ("--starts key --goal 'terrain:2nd exit'", {"starts": "key", "goals": "2nd exit"}),
        ("--goal 0,3:1,4", {"goals": {"rect": [[0, 3], [1, 4]]}}),
        ("--closure 2,2", {"closures": [{"cells": [[2, 2]]}]}),
        ("--closure 2,2=5..", {"closures": [{"cells": [[2, 2]], "from": 5}]}),
        (
            "--closure 0,2:2,2=..7 --closure 2,3+1,3=2..5/6",
            {
                "closures": [
                    {"cells": {"rect": [[0, 2], [2, 2]]}, "until": 7},
                    {"cells": [[2, 3], [1, 3]], "from": 2, "until": 5, "every": 6},
                ]
            },
        ),
        ("--lock 0,4=2,2", {"locks": [{"key": [[0, 4]], "door": [[2, 2]]}]}),
        (
            "--lock key=x=2.5,y=0.5 --lock 0,4=required --lock 0,3=0,1=required",
            {
                "locks": [
                    {"key": "key", "door": [[2, 2]]},
                    {"key": [[0, 4]], "required": True},
                    {"key": [[0, 3]], "door": [[0, 1]], "required": True},
                ]
            },
        ),
        (
            "--jump -1,2=0.5 --jump 2,1 --max-jumps 2",
            {"rules": {"jumps": [{"by": [-1, 2], "cost": 0.5}, {"by": [2, 1]}], "max_jumps": 2}},
        ),
        ("--jump all:1,2 --no-walk", {"rules": {"jumps": KNIGHT, "walk": False}}),
    ],
)
@pytest.mark.parametrize("command", ["solve", "field"])
def test_a_notation_gives_what_its_field_gives_in_python(command, arguments, fields):
    if command == "field":
        fields = {name: value for name, value in fields.items() if name != "goals" or "starts" not in fields}
        arguments = arguments.partition(" --goal")[0]
    wanted = getattr(gridroute.Board(BOARD, **READING), command)(**fields).to_dict()
    assert json.loads(run(f"{command} --json {arguments}").stdout) == wanted


def test_a_matrix_takes_jumps():
    assert (
        run("matrix --source 0,0 --source 0,1 --jump all:1,2 --no-walk", ["....."] * 5).stdout == "0,3\n3,0\n"
    )


@pytest.mark.parametrize(
    ("arguments", "lines"),
    [
        (
            "--lock 1,0=0,2:1,2 --lock 1,6=0,6 --closure 0,4:1,4=..8 --goal 1,5 --edit 0,3=wall",
            [
                "S.d#t.d",
                "K*D*TGk",
                "solved: cost 9, 6 moves, 1 turn, 3 waits; picks up key 0",
            ],
        ),
        (
            "--starts 0,0:1,1 --goal 0,5:1,6 --jump 0,4=1 --edit 0,5=solid",
            ["ss...@g", "sS...Gg", "solved: cost 1, 0 moves, 0 turns, 1 jump; starts at [1, 1]"],
        ),
        (
            "--jump 0,2=0 --link 0,3:0,5=0 --start 0,0 --goal 0,6 --edit 0,2=solid --edit 1,0:1,6=solid",
            ["SJ@L.LG", "@@@@@@@", "solved: cost 2, 2 moves, 0 turns, 1 link, 1 jump"],
        ),
        (
            "--starts 0,0+1,0 --goal 0,5:1,6 --edit 0,3:1,3=wall",
            ["s..#.gg", "s..#.gg", "unreachable: no route leads to the goal"],
        ),
    ],
)
def test_the_drawing_and_the_summary_show_them(arguments, lines):
    assert run(f"solve {arguments}", ["......."] * 2).stdout.splitlines() == lines


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        ("--starts 3", "'3' is not an area"),
        ("--starts 0,0:1,1:2,2", "is not an area"),
        ("--starts 0,0+", "is not an area"),
        ("--starts kye", "--starts: No cell of the board has the terrain 'kye'. Did you mean 'key'?"),
        ("--goal 0,0:1,1 --goal 2,2", "--goal takes points, or else one rectangle or terrain alone."),
        ("--closure 2,2=5", "is not a closure"),
        ("--closure 2,2=5..3", "--closure: "),
        ("--closure 9,9=..3", "--closure: [9, 9] is off the board"),
        ("--closure 2,2 --cycle 1,1", "Error: --closure does not combine with --cycle."),
        ("--start 0,0 --starts 1,1", "Give --start or --starts, not both."),
        ("--lock 0,0=required --via 0,1 --via-order best", "--via-order best does not combine with --lock."),
        (
            "--slope tobler",
            "Error: --slope needs --heights. Give them, or read the board with --cell-values heights.",
        ),
        ("--lock 0,0", "--lock: A lock needs a door"),
        ("--lock 0,0=1,1=2,2", "is not a lock"),
        ("--jump 1", "is not a jump"),
        ("--jump 0,1", "--jump: A jump by [0, 1] is no leap"),
        ("--slope steep", "is not tobler"),
        ("--slope 1=1,0=1", "--slope: Each grade must be above the last"),
        ("--walk --no-walk", "only once"),
    ],
)
def test_bad_input_gets_one_line(arguments, words):
    result = run(f"solve {arguments}")
    (line,) = result.stderr.splitlines()
    assert (result.exit_code, result.stdout) == (2, "")
    assert words in line


def test_heights_come_from_a_file_which_is_never_written_over(tmp_path):
    (tmp_path / "h.csv").write_text("0,1,3")
    flags = "--heights h.csv --slope 0=0,2=4"
    assert run(f"solve {flags} --cost-only", ["..."]).stdout == "6\n"
    assert run(f"field {flags}", ["..."]).stdout == "0,2,6\n"
    assert run(f"matrix {flags} --source 0,0 --source 0,2", ["..."]).stdout == "0,6\ninf,0\n"
    assert "is an input" in run(f"field {flags} --output h.csv", ["..."]).stderr
    assert (tmp_path / "h.csv").read_text() == "0,1,3"


def test_heights_whose_cells_are_another_size_than_the_boards_are_refused(tmp_path):
    (tmp_path / "h.asc").write_text("ncols 2\nnrows 1\nxllcorner 0\nyllcorner 0\ncellsize 30\n0 3\n")
    assert "--resolution" in run("solve --heights h.asc --preset hiking", [".."]).stderr
