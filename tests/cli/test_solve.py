import json
import shlex
import shutil
import warnings
from pathlib import Path

import pytest
from click.testing import CliRunner

import gridroute
from gridroute.cli import main
from gridroute.cli.solve import EXAMPLES
from gridroute.formats.options import OPTIONS
from gridroute.operations import OPERATIONS
from gridroute.schemas.requests import RulesSchema
from tests.support import maps
from tests.support.needs import ROOT

BOARD = ["..#..", "..#..", "....."]
TEXT = maps.joined(BOARD)


@pytest.fixture(autouse=True)
def scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def run(arguments, board=TEXT, **env):
    command = ["solve", *shlex.split(arguments)]
    return CliRunner().invoke(main, command, board, {"COLUMNS": "80", **env}, catch_exceptions=False)


def output(arguments, board=TEXT):
    result = run(arguments, board)
    assert result.exit_code == 0, result.output
    return result.stdout.splitlines()


def test_the_route_is_drawn_with_a_summary():
    assert output("--max-breaks 1 --cycle 1,1", "S.#.G\n@@@@@") == [
        "S*X*G",
        "@@@@@",
        "solved: cost 5, 4 moves, 0 turns, 1 break, 1 wait",
    ]


def test_the_drawing_shows_weights_edits_and_waypoints():
    lines = output("--cell-values weights --goal 0,3 --via 0,1 --edit 1,3=solid", "1,1,1,1\n1,5,2.5,1")
    assert lines[:2] == ["SV*G", ".5~@"]


def test_no_route_is_an_answer():
    assert output("", "S.#G") == ["S.#G", "unreachable: no route leads to the goal"]
    assert output("--cost-only", "S.#G") == ["-1"]
    assert output("--if-unreachable nearest", "S.#G")[1].startswith(
        "partial: cost 1, 1 move, 0 turns; ends at"
    )


def test_an_inexact_method_says_so():
    board = "00010\n01000\n00001\n00100\n10000"
    assert output("--preset race-track --algorithm straight-first-bfs", board)[-1].endswith("claims 1800")


def test_a_large_board_is_shrunk_to_the_terminal():
    rows = ["." * 800] * 200 + ["#" * 400 + "." * 400] * 100
    *drawing, note, _ = output("--goal 0,799", maps.joined(rows))
    assert drawing == ["S" + "*" * 78 + "G"] + ["." * 80] * 19 + ["#" * 40 + "." * 40] * 10
    assert note.startswith("300 x 800 cells, 10 x 10 to a character")


@pytest.mark.parametrize("command", ["solve", "field", "matrix"])
def test_there_is_a_flag_for_every_rule_field_and_file_option(command):
    names = {flag.name for flag in main.commands[command].params}
    wanted = {*RulesSchema().fields, *OPERATIONS[command].schema().fields, *OPTIONS}
    assert wanted - names - {"goal"} == {"board", "board_id", "rules"}


@pytest.mark.parametrize(
    ("arguments", "fields"),
    [
        (
            "--preset race-track --start 2,0 --goal 0,4",
            {"preset": "race-track", "start": [2, 0], "goal": [0, 4]},
        ),
        ("--goal 0,4 --goal 2,1 --algorithm dijkstra", {"goals": [[0, 4], [2, 1]], "algorithm": "dijkstra"}),
        ("--via 0,3 --via 2,0 --path-format corners", {"via": [[0, 3], [2, 0]], "path_format": "corners"}),
        (
            "--start-cost 2 --step-cost 0.5 --turn-cost 3 --start-heading W --goal-heading N",
            {
                "rules": {"start_cost": 2, "step_cost": 0.5, "turn_cost": 3},
                "start_heading": "W",
                "goal_heading": "N",
            },
        ),
        (
            "--max-breaks 1 --break-cost 0 --cycle 1,3,1 --wait-cost 0 --goal 0,4 --include actions",
            {
                "rules": {
                    "max_breaks": 1,
                    "break_cost": 0,
                    "cycle": {"day": 1, "night": 3, "offset": 1},
                    "wait_cost": 0,
                },
                "goal": [0, 4],
                "include": ["actions"],
            },
        ),
        (
            "--diagonals always --diagonal-factor 1.5",
            {"rules": {"diagonals": "always", "diagonal_factor": 1.5}},
        ),
        (
            "--agent-size 2 --if-unreachable nearest",
            {"rules": {"agent_size": 2}, "if_unreachable": "nearest"},
        ),
        ("--edit 2,2=weight:4", {"edits": [{"cell": [2, 2], "to": {"weight": 4}}]}),
        (
            "--edit 2,2:1,3=weight:4 --edit 0,0=exits:S+W --edit 2,4=exits:",
            {
                "edits": [
                    {"rect": [[2, 2], [1, 3]], "to": {"weight": 4}},
                    {"cell": [0, 0], "to": {"exits": ["S", "W"]}},
                    {"cell": [2, 4], "to": {"exits": []}},
                ]
            },
        ),
        (
            """--legend .=terrain:sand --legend '#={"terrain": "ice", "kind": "wall"}' """
            "--terrain sand=weight:3 --terrain ice=open",
            {
                "legend": {".": {"terrain": "sand"}, "#": {"terrain": "ice", "kind": "wall"}},
                "terrain": {"sand": {"weight": 3}, "ice": "open"},
            },
        ),
        (
            "--link 0,0:0,3=0.5 --link 2,4::0,4",
            {
                "links": [
                    {"from": [0, 0], "to": [0, 3], "cost": 0.5},
                    {"from": [2, 4], "to": [0, 4], "both_ways": True},
                ]
            },
        ),
        (
            "--min-straight 2 --max-straight 4 --max-turn-angle 90 --strict-headings --start-heading S",
            {
                "rules": {
                    "min_straight": 2,
                    "max_straight": 4,
                    "max_turn_angle": 90,
                    "strict_headings": True,
                },
                "start_heading": "S",
            },
        ),
        (
            "--via 0,3 --via 2,0 --via-order best --include legs --weighting visited",
            {
                "via": [[0, 3], [2, 0]],
                "via_order": "best",
                "include": ["legs"],
                "rules": {"weighting": "visited"},
            },
        ),
        (
            "--resolution 0.5 --origin -1,0,0 --start x=-0.9,y=1.2,yaw=-1 --goal x=0.2,y=1.2,yaw=2 --snap 1 "
            "--agent-radius 0.1 --clearance 1,3 --include poses --include smooth "
            "--edit x=-1,y=0:x=-0.4,y=0=weight:2 --link x=-0.4,y=0.7:x=1.2,y=0.7=2",
            {
                "resolution": 0.5,
                "origin": [-1, 0, 0],
                "start": {"x": -0.9, "y": 1.2, "yaw": -1},
                "goal": {"x": 0.2, "y": 1.2, "yaw": 2},
                "snap": 1,
                "rules": {"agent_radius": 0.1, "clearance": {"distance": 1, "weight": 3}},
                "include": ["poses", "smooth"],
                "edits": [{"rect": [[2, 0], [2, 1]], "to": {"weight": 2}}],
                "links": [{"from": [1, 1], "to": [1, 4], "cost": 2}],
            },
        ),
        ("--legend '#=open' --legend .=weight:2", {"legend": {"#": "open", ".": {"weight": 2}}}),
        ("""--legend '{".": {"weight": 3}}' --timeout-ms 50000""", {"legend": {".": {"weight": 3}}}),
    ],
)
def test_flags_give_what_the_same_fields_give_in_python(arguments, fields):
    (line,) = output(f"--json {arguments}")
    assert json.loads(line) == gridroute.solve(BOARD, **fields).to_dict()


def test_a_judges_k_is_the_break_budget_once_a_preset_is_chosen():
    judged = "1 4 1\n0010\n"
    assert output("--cost-only --preset wall-break", judged) == ["4"]
    assert output("--cost-only --preset wall-break-day-night -", judged) == ["5"]
    assert output("--cost-only --preset wall-break --max-breaks 0", judged) == ["-1"]
    assert output("--cost-only --preset race-track", judged) == ["-1"]
    assert output("--cost-only", "1 4\n0000\n") == ["3"]


@pytest.mark.parametrize(
    ("named", "place"),
    [
        ("map.pgm", "maps/map.pgm"),
        ("..\\art\\map.pgm", "art/map.pgm"),
        ("/long/gone/map.pgm", "maps/map.pgm"),
    ],
)
def test_a_maps_image_is_found_from_the_maps_folder(tmp_path, named, place):
    for folder in ("maps", "art"):
        (tmp_path / folder).mkdir()
    (tmp_path / "maps/floor.yaml").write_text(maps.ros_yaml(image=named))
    (tmp_path / place).write_bytes(maps.ROS_PICTURE[1])
    assert output("maps/floor.yaml --start 0,2 --goal 0,1 --unknown open")[0] == "#GS"


def test_a_picture_may_come_on_standard_input():
    assert output("--invert --threshold 50", maps.picture([[0, 40, 60, 0]]))[0] == "S.#G"


@pytest.mark.parametrize(("name", "signature"), [("a.svg", b"<svg"), ("a.PNG", b"\x89PNG")])
def test_the_picture_shows_the_whole_route_whatever_is_printed(tmp_path, name, signature):
    pictures = set()
    for printing in ("", "--cost-only", "--json --path-format none"):
        output(f"--picture {name} {printing}")
        pictures.add((tmp_path / name).read_bytes())
    (only,) = pictures
    assert signature in only[:100]


@pytest.mark.parametrize("example", [line for line in EXAMPLES.splitlines() if "gridroute solve" in line])
def test_the_examples_in_the_help_find_routes(tmp_path, example):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    arguments, _, piped = example.partition("gridroute solve")[2].partition(" < ")
    last = output(arguments, (tmp_path / piped).read_text() if piped else "")[-1]
    assert "solved" in last or int(last) > 0


@pytest.mark.parametrize(
    ("arguments", "board", "words"),
    [
        ("", "", "empty"),
        ("", "..\n.x", "Row 1, column 1"),
        ("", "#.", "start"),
        ("", "1 1 1\n0", "--preset wall-break or --preset wall-break-day-night"),
        ("", maps.ros_yaml(), "'map.pgm' that the map names is missing"),
        ("", maps.tmx([[1]], source="."), "missing"),
        ("nothing.txt", "", "Cannot read nothing.txt"),
        (".", "", "Cannot read"),
        ("--start 1", TEXT, "--start"),
        ("--start -1,0", TEXT, "off the board"),
        ("--goal 4,2", TEXT, "--goal: [4, 2] is off the board"),
        ("--turn-cost -1", TEXT, "--turn-cost: Must be"),
        ("--turn-cost nan", TEXT, "--turn-cost: Must be"),
        ("--turn-cots 1", TEXT, "--turn-cost"),
        ("--cycle 1,1,1,1", TEXT, "--cycle"),
        ("--legend x=1", TEXT, "weight:W"),
        ("""--legend '{"x": 1}'""", TEXT, "bare number"),
        ("--edit 1,1", TEXT, "--edit"),
        ("--algorithm astra", TEXT, "'astar'"),
        ("--preset wall-break", TEXT, "--max-breaks"),
        ("--invert", TEXT, "Error: --invert does not apply"),
        ("--preset wall-break", TEXT, "needs --max-breaks."),
        (
            "--cell-values weights --max-breaks 1",
            "1,5",
            "With --max-breaks on a board that has weights, give --break-cost",
        ),
        ("--start-heading N", TEXT, "--start-heading needs a --turn-cost above 0"),
        ("", "0,2", "--cell-values heights, or say in --legend"),
        ("", "S.S", "give --start."),
        ("", "3 2\n000\n000", "set --width-first."),
        ("", "0,0\n0,max_breaks", "unknown symbol 'max_breaks'"),
        ("--threshold 256", maps.picture([[0]]), "Error: --threshold must be from 0 to 255"),
        ("--json --cost-only", TEXT, "not both"),
        ("--path-format none", TEXT, "needs --json"),
        ("--include actions", TEXT, "needs --json"),
        ("--picture a.gif", TEXT, ".svg or .png"),
        ("--picture no/such/a.png", TEXT, "Cannot write"),
    ],
)
def test_bad_input_gets_one_line_and_exit_status_2(arguments, board, words):
    result = run(arguments, board)
    (line,) = result.stderr.splitlines()
    assert (result.exit_code, result.stdout) == (2, "")
    assert words in line


def test_a_warning_goes_to_standard_error():
    warned = run("--cost-only", "0,1,2\n0,0,0\n")
    assert (warned.exit_code, warned.stdout, "[header-dropped]" in warned.stderr) == (0, "2\n", True)


def test_a_doubtful_file_is_refused_with_the_flags_that_settle_it():
    table = "1,2,3\n4,1,6\n9,8,7\n"
    doubted = run("--cell-values weights --cost-only", table)
    assert (doubted.exit_code, doubted.stdout) == (2, "")
    assert "Set --header to leave it out, or --no-header to keep it" in doubted.stderr
    for flag, cost in (("--header", "14\n"), ("--no-header", "16\n")):
        settled = run(f"--cell-values weights --cost-only {flag}", table)
        assert (settled.stdout, settled.stderr) == (cost, "")


EXAMPLE_MAPS = sorted(path for path in (ROOT / "examples").glob("*.*") if path.suffix != ".py")


@pytest.mark.parametrize("path", EXAMPLE_MAPS, ids=lambda path: path.name)
def test_the_examples_give_no_warning(path):
    path = next(filter(Path.exists, map(path.with_suffix, (".tmx", ".yaml", ".map"))), path)  # the main file
    cell_values = {".csv": "weights", ".asc": "weights", ".tif": "heights"}.get(path.suffix)
    with warnings.catch_warnings(action="error"):
        assert gridroute.Board.open(path, cell_values=cell_values).open_cells


def test_a_file_is_held_to_the_limit_on_a_body():
    assert run("", "....", GRIDROUTE_MAX_BODY_BYTES="4").exit_code == 0
    assert "GRIDROUTE_MAX_BODY_BYTES" in run("", ".....", GRIDROUTE_MAX_BODY_BYTES="4").stderr
