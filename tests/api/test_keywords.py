"""The typed keywords say what the schemas say. A new field needs its line in api/keywords.py."""

import inspect
import pydoc
import subprocess
import sys
from typing import Literal, get_args, get_origin, get_type_hints, is_typeddict

import pytest

import gridroute
from gridroute.api import keywords
from gridroute.formats.options import OPTIONS
from gridroute.operations import OPERATIONS, PICTURES
from gridroute.schemas import requests
from gridroute.schemas.base import declared_fields
from gridroute.schemas.boards import UploadOptionsSchema

BOARD_FIELDS = {"board_id", *declared_fields(requests.BoardBodySchema)} - {"heights"}


def within(hint):
    yield hint
    for inner in get_args(hint):
        yield from within(inner)


def check_agree(typed, fields):
    """The same names, the same choices, and so on inside each nested object."""
    hints, fields = get_type_hints(typed), {field.data_key or name: field for name, field in fields.items()}
    assert hints.keys() == fields.keys(), f"{typed.__name__} in api/keywords.py differs from its schema"
    for name, field in fields.items():
        parts, item = list(within(hints[name])), getattr(field, "inner", field)
        choices = {choice for part in parts if get_origin(part) is Literal for choice in get_args(part)}
        if hasattr(item, "choices") and str not in parts:
            assert choices == set(item.choices), f"{typed.__name__}.{name} in api/keywords.py"
        if hasattr(item, "part"):
            (nested,) = filter(is_typeddict, parts)
            check_agree(nested, declared_fields(item.part))


def keywords_of(method):
    (typed,) = get_args(list(inspect.get_annotations(method).values())[-2])
    return typed


@pytest.mark.parametrize("name", OPERATIONS)
def test_each_operation_is_a_method_with_its_routes_fields(name):
    method, fields = getattr(gridroute.Board, name), declared_fields(OPERATIONS[name].schema)
    assert inspect.signature(method).parameters.keys() == fields.keys() - BOARD_FIELDS | {"self"}
    optional = {key: field for key, field in fields.items() if key not in BOARD_FIELDS and not field.required}
    check_agree(keywords_of(method), optional)


def test_a_query_and_a_files_options_agree_with_their_schemas():
    check_agree(keywords.Query, declared_fields(requests.QuerySchema))
    options = {name: declared_fields(UploadOptionsSchema)[name] for name in OPTIONS}
    check_agree(keywords.FileKeywords, options)


def test_a_picture_takes_the_keywords_of_all_that_it_draws():
    drawn = {name for of in PICTURES for name in declared_fields(OPERATIONS[of].schema)}
    assert keywords.PictureKeywords.__annotations__.keys() == drawn - BOARD_FIELDS - {"format"}


def test_help_and_dir_are_useful():
    assert [name for name in dir(gridroute) if name[0] != "_"] == gridroute.__all__
    assert all(getattr(gridroute, name).__doc__ for name in gridroute.__all__)
    text = pydoc.render_doc(gridroute.Board, renderer=pydoc.plaintext)
    assert "turn_cost: Per 90 degrees" in text and "unknown=None" in text


PROGRAM = """
import numpy as np
import gridroute

board = gridroute.Board(np.zeros((3, 3)), cell_values="walls", legend={"~": {"weight": 2}})
cost: float | None = board.solve(start=(0, 0), goal=[2, 2], rules={"turn_cost": 5}).cost
least: float = board.matrix([(0, 0)], np.array([[1, 1]])).costs.min() + board.field().costs[0, 0]
svg: str = board.edited([{"cell": (1, 1), "to": "wall"}]).render()
png: bytes = gridroute.Board.open("office.yaml", unknown="open").render(format="png")
board.batch([{"goal": (1, 1)}]), gridroute.solve(board), gridroute.solve(["S.G"], legend={"x": "wall"})
board.solve(rules={"turn_cots": 5})  # wrong
board.solve(gaol=(1, 1))  # wrong
board.solve(rules={"diagonals": "sometimes"})  # wrong
board.field(via=[(1, 1)])  # wrong
board.solve().cots  # wrong
gridroute.solve(["S.G"], preset="racetrack")  # wrong
gridroute.Bored  # wrong
"""


def test_mypy_finds_a_callers_slips_and_nothing_else(tmp_path):
    (tmp_path / "caller.py").write_text(PROGRAM)
    command = [sys.executable, "-m", "mypy", tmp_path / "caller.py"]
    report = subprocess.run(command, capture_output=True, text=True).stdout
    found = {int(line.split(":")[1]) for line in report.splitlines() if ": error:" in line}
    assert found == {number for number, line in enumerate(PROGRAM.splitlines(), 1) if "# wrong" in line}, (
        report
    )
