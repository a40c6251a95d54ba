import json
import shlex
import shutil
from pathlib import Path

import pytest
from click.testing import CliRunner

from gridroute import Board
from gridroute.cli import main
from gridroute.cli.fleet import EXAMPLES
from tests.support.needs import ROOT

BAY = ".....\n##.##\n"
SCENARIO = "version 1\n0\tbay.txt\t5\t2\t0\t0\t2\t1\t3\n1\tbay.txt\t5\t2\t4\t0\t3\t0\t1.0\n"
PRINTED = "0: 0,0 0,1 0,2 1,2\n1: 0,4 0,3\nCost 4. 2 agents, 3 ticks. No plan is cheaper.\n"


@pytest.fixture(autouse=True)
def scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("bay.txt").write_text(BAY)
    Path("bay.scen").write_text(SCENARIO)


def run(arguments, **environment):
    return CliRunner().invoke(main, shlex.split(arguments), BAY, environment, catch_exceptions=False)


@pytest.mark.parametrize("arguments", ["--agent 0,0:1,2 --agent 0,4:0,3", "bay.scen", "--scenario bay.scen"])
def test_agents_come_from_flags_or_from_a_scenario(arguments):
    assert run(f"fleet {arguments}").output == PRINTED


@pytest.mark.parametrize(
    "text",
    [
        "\ufeff" + SCENARIO.replace("\n", "\r\n\r\n"),
        SCENARIO.replace("\t", "  ").removeprefix("version 1\n"),
        SCENARIO.replace("\t", ","),
        SCENARIO.replace("5\t2", "0\t0"),
        SCENARIO.replace("1.0", "1,0").replace("bay.txt", r"C:\my maps\bay.txt"),
        SCENARIO.replace("1.0", "1,0").replace("\t", ";"),
        SCENARIO.replace("version 1", "version 1,,,,,,,,").replace("\t", ",") + ",,,,,,,,\n",
        SCENARIO.replace("bay.txt", '"bay.txt"'),
    ],
)
def test_a_scenario_as_people_save_it_reads_the_same(text):
    Path("bay.scen").write_bytes(text.encode())
    assert run("fleet bay.scen").output == PRINTED


def test_output_for_scripts():
    assert run("fleet bay.scen --agents 1 --turn-cost 5 --cost-only").output == "8\n"
    assert run("fleet --agent 0,0:0,1:W --turn-cost 5 --cost-only").output == "11\n"
    assert run("fleet --agent 0,0:1,0 --cost-only").output == "-1\n"
    plan = Board(BAY).fleet([{"start": (0, 0), "goal": (0, 4)}])
    assert json.loads(run("fleet --agent 0,0:0,4 --json").output) == plan.to_dict()


def test_agents_in_json_hold_leave_and_keep_their_paths():
    slow = {"start": [0, 0], "goal": [0, 1], "previous": [[0, 0], [0, 0], [0, 1]]}
    leaving = {"start": [0, 4], "goal": [0, 3], "hold": 1, "stays": False}
    Path("agents.json").write_text(json.dumps([slow, leaving]), encoding="utf-8-sig")
    printed = run("fleet --agents-file agents.json --improve-ms 0").output
    assert printed.startswith("0: 0,0 0,0 0,1\n1: 0,4 0,4 0,3\n")
    assert (
        run(f"fleet --agent '{json.dumps(slow)}' --agent '{json.dumps(leaving)}' --improve-ms 0").output
        == printed
    )


def test_closures_and_the_order():
    printed = run("fleet --agent 0,1:0,3 --agent 0,0:0,1 --closure 0,2=0..3 --include order").output
    assert printed.splitlines()[2:] == [
        "1 steps to index 3 once 0 has reached index 3",
        "Cost 7. 2 agents, 4 ticks. No plan is cheaper.",
    ]


@pytest.mark.parametrize("example", [line for line in EXAMPLES.splitlines() if "/" in line])
def test_the_examples_in_the_help_run(example):
    shutil.copytree(ROOT / "examples", "examples")
    assert "\nCost " in run(example.partition("gridroute")[2]).output


@pytest.mark.parametrize(
    ("arguments", "scenario", "words"),
    [
        ("", SCENARIO, "in one way"),
        ("bay.scen --agent 0,0:0,1", SCENARIO, "in one way"),
        ("--agents-file bay.scen", SCENARIO, "not a JSON list of agents"),
        ("--agents-file bay.scen", '{"start": [0, 0]}', "list"),
        ("--agent 0,0", SCENARIO, "a start and a goal"),
        ("--agent 0,0:0,1 --agents 1", SCENARIO, "needs a scenario"),
        ("--agent 0,0:0,1 --agent 0,0:0,2", SCENARIO, "have one start"),
        ("--agent 0,0:0,1 --max-breaks 1", SCENARIO, "--max-breaks"),
        ("bay.scen --agents 3", SCENARIO, "lists 2 agents, not 3"),
        ("bay.scen", "version 1\n", "lists 0 agents"),
        ("bay.scen", SCENARIO + "2\tbay.txt\t5\t2\t1\t0\n", "Line 4"),
        ("bay.scen", SCENARIO + "2\tyard.txt\t5\t2\t1\t0\t1\t0\t0\n", "another map"),
        ("bay.scen", SCENARIO.replace("bay.txt", "../yard.txt"), "no map yard.txt"),
        ("bay.scen", SCENARIO.replace("5\t2", "5\t3"), "3 x 5 cells, but bay.txt is read as 2 x 5"),
    ],
)
def test_a_mistake_is_named(arguments, scenario, words):
    Path("bay.scen").write_text(scenario)
    result = run(f"fleet {arguments}")
    assert result.exit_code == 2 and words in result.stderr, result.output


def test_a_solve_avoids_other_agents_and_draws_them():
    other = json.dumps({"path": [[0, 4], [0, 3], [0, 2], [1, 2]]})
    assert run(f"solve --goal 0,3 --avoid '{other}'").output.startswith("S**G-\n##A##\nsolved: cost 4,")
