import math
import pickle

import numpy as np
import pytest

import gridroute
from gridroute import operations, solve
from tests.support.solving import call, refusal

BOARD = ["...", "..."]


@pytest.mark.parametrize(
    ("fields", "pointer", "words"),
    [
        ({"gaol": [0, 1]}, "/gaol", "Did you mean 'goal'?"),
        ({"gaol": None}, "/gaol", "Unknown field"),
        ({"a/b~": 1}, "/a~1b~0", "Unknown field"),
        ({"max_breaks": 1}, "/max_breaks", "belongs inside 'rules'"),
        ({"rules": {"turncost": 1}}, "/rules/turncost", "Did you mean 'turn_cost'?"),
        ({"rules": {"max_turns": 1}}, "/rules/max_turns", "The fields are: start_cost"),
        ({"rules": {"breaks": 1}}, "/rules/breaks", "Did you mean 'max_breaks'?"),
        ({"rules": {"max_brakes": 1}}, "/rules/max_brakes", "Did you mean 'max_breaks'?"),
        ({"rules": []}, "/rules", "Must be an object"),
        ({"preset": "racetrack"}, "/preset", "Did you mean 'race-track'?"),
        ({"preset": "wall-break"}, "/rules/max_breaks", "needs rules.max_breaks"),
        *(
            ({"rules": {"step_cost": bad}}, "/rules/step_cost", "finite number")
            for bad in (-1, True, "1", math.nan, math.inf, 10**400)
        ),
        *(({"rules": {"max_breaks": bad}}, "/rules/max_breaks", "Must be") for bad in (-1, 1.5, False, "2")),
        ({"rules": {"agent_size": 0}}, "/rules/agent_size", "1 or more"),
        ({"rules": {"cycle": {"day": 0, "night": 1}}}, "/rules/cycle/day", "1 or more"),
        ({"rules": {"cycle": {"day": 1}}}, "/rules/cycle/night", "required"),
        ({"rules": {"cycle": {"day": 500, "night": 501}}}, "/rules/cycle", "at most 1000"),
        *(({"start": bad}, "/start", "Must be a point") for bad in ([0], [0, 0, 0], "00", 0, np.array(1))),
        ({"start": [True, 0]}, "/start/0", "whole number"),
        ({"goals": []}, "/goals", "not be empty"),
        ({"goal": [0, 1], "goals": [[0, 1]]}, "/goals", "not both"),
        ({"legend": {"x": 1}}, "/legend/x", "bare number"),
        ({"legend": {"x": {"weight": -1}}}, "/legend/x/weight", "0 or more"),
        ({"edits": [{"cell": [0, 1]}]}, "/edits/0", '"cell" and "to"'),
        ({"include": ["action"]}, "/include/0", "Did you mean 'actions'?"),
        ({"timeout_ms": 60_001}, "/timeout_ms", "GRIDROUTE_MAX_TIMEOUT_MS"),
        ({"board_id": "abc"}, "/board", "cannot be given with board_id"),
        (
            {"legend": {".": {"weight": 2}}, "rules": {"max_breaks": 1}},
            "/rules/break_cost",
            "give break_cost",
        ),
    ],
)
def test_a_wrong_field_is_refused_with_its_pointer_and_a_hint(fields, pointer, words):
    error = refusal(call, operations.solve, {"board": BOARD} | fields)
    assert (error.code, error.status, error.errors[0].pointer) == ("invalid-request", 422, pointer)
    assert words in error.detail


@pytest.mark.parametrize(
    "fields",
    [
        {"via": [[0, 1]], "via_order": "best", "rules": {"max_breaks": 1}},
        {"via": [[0, 1]], "if_unreachable": "nearest"},
        {"rules": {"agent_size": 2, "max_breaks": 1}},
        {"start_heading": "N"},
        {"goal_heading": "N"},
    ],
    ids=str,
)
def test_rules_that_do_not_combine_are_unsupported(fields):
    assert refusal(solve, BOARD, **fields).code == "unsupported"


@pytest.mark.parametrize(
    ("fields", "pointer"),
    [
        ({"start": [-1, 0]}, "/start"),
        ({"goal": [0, 3]}, "/goal"),
        ({"goal": [10**5000, 0]}, "/goal"),
        ({"goals": [[0, 0], [2, 0]]}, "/goals/1"),
        ({"via": [[0, -1]]}, "/via/0"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_point_off_the_board_is_out_of_bounds(fields, pointer):
    error = refusal(solve, BOARD, **fields)
    assert (error.code, error.errors[0].pointer) == ("out-of-bounds", pointer)


def test_null_means_not_given_at_every_depth():
    rules = {"turn_cost": None, "step_cost": None, "cycle": {"day": 1, "night": 999, "offset": None}}
    assert solve(BOARD, preset="race-track", start=None, goals=None, include=None, rules=rules).cost == 800


def test_a_rule_replaces_the_presets_and_a_wait_costs_a_step_unless_told():
    rules = {"max_breaks": 1, "step_cost": 10, "cycle": {"day": 1, "night": 3}}
    assert solve(["..#"], preset="wall-break-day-night", rules=rules).cost == 1 + 20 + 30


def test_marks_give_the_ends_unless_the_request_does():
    assert solve([".G.S.E"]).path[0] == [0, 3]
    assert solve(["S.S.G"], start=[0, 1], goal=[0, 2]).cost == 1
    assert refusal(solve, ["S.S.G"]).code == "invalid-board"


def test_python_callers_may_use_tuples_and_numpy_values():
    result = solve(
        np.zeros((3, 3)),
        start=np.array([0, 1]),
        goals=((2, np.int32(2)),),
        rules={"step_cost": np.float32(2)},
    )
    assert (result.cost, result.end) == (6, [2, 2])


@pytest.mark.parametrize("cost", [np.float16("inf"), np.float32("inf"), np.float32("nan"), np.int8(-1)])
def test_a_narrow_numpy_number_is_checked_as_any_other(cost):
    assert refusal(solve, BOARD, rules={"turn_cost": cost}).errors[0].pointer == "/rules/turn_cost"


def test_a_numpy_cost_just_past_2_to_the_53_is_not_rounded_into_range():
    assert refusal(solve, ["."], rules={"start_cost": np.int64(2**53 + 1)}).code == "cost-overflow"


def test_a_result_and_an_error_survive_pickling():
    assert isinstance(pickle.loads(pickle.dumps(solve(BOARD))), gridroute.Result)
    error = refusal(solve, BOARD, goal=[9, 9])
    assert pickle.loads(pickle.dumps(error)).to_problem() == error.to_problem()
