"""A made-up rule is added to a copy of the source, as CONTRIBUTING.md describes, and asked for everywhere.

The rule is `max_rough`: a route may step onto only so many cells that weigh more than 1. Its declaration
claims no trait, and its policy has only what it must. Every answer has to be right, or `unsupported`.
"""

import os
import random
import shutil
import subprocess
import sys
from pathlib import Path

from tests.support.needs import ROOT
from tests.support.oracle import Oracle

DECLARATION = """
    max_rough: int | None = rule(None, "How many rough cells may be entered.", check=too_rough, most=99)

    def __post_init__"""
CHECK = """
def too_rough(walk):
    is_rough = (walk.grid.weights[walk.cells[1:]] > 1) & (walk.cells[1:] != walk.cells[:-1])
    return legality.first_of(is_rough.cumsum() > walk.problem.rules.max_rough, "is too rough")


@dataclass(frozen=True)
class Rules:"""
POLICY = """
from typing import Any, NamedTuple

import numpy as np

from gridroute.search.kernels.memory import FORBIDDEN, NO_RETRY


class Rough(NamedTuple):
    is_rough: Any
    most: int
    bits: int

    @classmethod
    def of(cls, spec, run):
        if spec.rules.max_rough is None:
            return cls(np.empty(0, bool), 0, 0)
        return cls(run.grid.weights > 1, spec.rules.max_rough, 7)

    def successor(self, held, step):
        count = held + (self.is_rough[step.target] and step.target != step.source)
        return FORBIDDEN if count > self.most else 0.0, count, NO_RETRY
"""


def replace_in(path, old, new):
    text = path.read_text()
    assert old in text
    path.write_text(text.replace(old, new, 1))


def test_a_new_rule_is_right_or_unsupported_everywhere(tmp_path):
    package = tmp_path / "gridroute"
    shutil.copytree(ROOT / "service" / "gridroute", package)
    replace_in(package / "model/rules.py", "\n\n    def __post_init__", DECLARATION)
    replace_in(package / "model/rules.py", "\n@dataclass(frozen=True)\nclass Rules:", CHECK)
    (package / "search/rules/rough.py").write_text(POLICY)
    listed = 'from gridroute.search.rules.rough import Rough\nPOLICIES: dict[str, Any] = {"max_rough": Rough,'
    replace_in(package / "search/rules/__init__.py", "POLICIES: dict[str, Any] = {", listed)
    command = [sys.executable, "-m", "tests.search.test_a_new_rule", tmp_path / "data"]
    env = os.environ | {"PYTHONPATH": str(tmp_path)}
    run = subprocess.run(command, cwd=ROOT, env=env, capture_output=True, text=True)
    assert run.returncode == 0, run.stderr


class RoughOracle(Oracle):
    """It keeps the count where the oracle keeps that of jumps, which these requests do not limit."""

    def successors(self, state):
        for charge, after in super().successors(state):
            count = state.jumps + (after.cell != state.cell and self.weight(after.cell) > 1)
            if count <= self.rules["max_rough"]:
                yield charge, after._replace(jumps=count)


def cost_of(request):
    return RoughOracle(request).answer()[1]


def ask_everywhere(data_dir):
    """This runs on the copy."""
    import gridroute
    from gridroute.jobs.backend import open_backend
    from gridroute.runtime.settings import Settings
    from gridroute.web.app import App
    from tests.support.work import add_job, result_text, work_on

    settings = Settings(data_dir=data_dir)
    client, backend = App(settings).test_client(), open_backend(settings)

    def ask(route, request):
        reply = client.post(f"/v1/{route}", json=request)
        assert reply.status_code == 200, reply.text
        if route in ("solve", "batch", "matrix", "field"):
            job = work_on(backend, settings, add_job(backend, route, request))
            assert result_text(backend, job) == reply.data.strip()
        return reply

    def is_unsupported(route, request):
        return client.post(f"/v1/{route}", json=request).json["code"] == "unsupported"

    rng, times_it_binds = random.Random(1), 0
    cells = [[row, col] for row in range(5) for col in range(5)]
    for _ in range(12):
        rows = ["." + "".join(rng.choices(".a#", [4, 4, 1], k=3)) + "a" for _ in range(5)]
        rules = {"max_rough": rng.randint(1, 2), "turn_cost": rng.choice([0, 3])}
        free = {"board": rows, "legend": {"a": {"weight": 1.5}}, "rules": {"turn_cost": rules["turn_cost"]}}
        base = free | {"rules": rules}
        cost, unbound = cost_of(base), gridroute.solve(**free)
        times_it_binds += cost != unbound.cost

        assert gridroute.solve(**base).cost == ask("solve", base).json["cost"] == cost
        assert {result["cost"] for result in ask("compare", base).json["results"]} == {cost}
        assert cost is None or f"ost {cost:g}" in ask("render", base).text
        if unbound.path:
            verdict = ask("verify", base | {"path": unbound.path}).json
            assert verdict["valid"] == bool(RoughOracle(base).replay(unbound.path))
        for more in (
            {"if_unreachable": "nearest"},
            {"via": [[4, 0], [0, 4]]},
            {
                "closures": [{"cells": [[1, 0], [0, 1]], "until": 3}],
                "locks": [{"key": [[3, 0]], "required": True}],
            },
        ):
            assert ask("solve", base | more).json["cost"] == cost_of(base | more)
        starts = [[row, 0] for row in range(5)] * 4
        column = [cost_of(base | {"start": start}) for start in starts]
        batch = ask("batch", base | {"queries": [{"start": start} for start in starts]}).json
        assert [result["cost"] for result in batch["results"]] == column
        matrix = ask("matrix", base | {"sources": starts, "targets": [[4, 4]]}).json
        assert matrix["costs"] == [[each] for each in column]
        field = [each for row in ask("field", base).json["costs"] for each in row]
        assert field == [cost_of(base | {"goal": cell}) for cell in cells]
        sources = [[0, 0], [4, 0], [2, 4]]
        shared = ask("field", base | {"starts": sources, "include": ["nearest"]}).json
        for row, col in cells:
            costs = [cost_of(base | {"start": source, "goal": [row, col]}) for source in sources]
            least, nearest = min({*costs} - {None}, default=None), shared["nearest"][row][col]
            assert shared["costs"][row][col] == least == (None if nearest is None else costs[nearest])

        assert is_unsupported("solve", base | {"via": [[4, 0], [0, 4]], "via_order": "best"})
        assert is_unsupported("solve", base | {"include": ["smooth"]})
        assert is_unsupported("solve", base | {"algorithm": "bucket-astar"})
        assert is_unsupported("field", base | {"goal": [4, 4]})
        assert is_unsupported("field", base | {"start": [0, 0], "goal": [4, 4]})
        assert is_unsupported("field", base | {"goals": sources, "include": ["nearest"]})
        assert is_unsupported("field", base | {"rules": {"max_rough": 1}, "include": ["directions"]})
        assert is_unsupported("fleet", base | {"agents": [{"start": [0, 0], "goal": [4, 4]}]})
    assert times_it_binds >= 3


if __name__ == "__main__":
    ask_everywhere(Path(sys.argv[1]))
