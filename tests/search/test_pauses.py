"""A kernel's work that expands no state still brings on a pause, where a deadline or a cancel is noticed.

Nothing is timed: each test counts the pauses in a request that once had next to none.
"""

from collections import Counter

import numpy as np
import pytest

from gridroute import operations
from gridroute.fleet import guides
from gridroute.fleet.alone import survey
from gridroute.model.limits import Limits
from gridroute.search import run
from gridroute.search.kernels.accelerators import breaks, jumps
from gridroute.search.kernels.fleet import distances, lacam, pibt
from gridroute.search.kernels.stats import PAUSED
from tests.support.solving import call, refusal

fleet = operations.OPERATIONS["fleet"].run


@pytest.fixture
def pauses(monkeypatch):
    """How often each kernel has paused."""
    counts, call_kernel = Counter(), run.call

    def counting(kernel, *arguments):
        status = call_kernel(kernel, *arguments)
        counts[kernel] += isinstance(status, int) and status == PAUSED
        return status

    monkeypatch.setattr(run, "call", counting)
    monkeypatch.setattr(run.Run, "call", staticmethod(counting))
    return counts


def corridor(length, *trips):
    agents = [{"start": [0, start], "goal": [0, goal % length]} for start, goal in trips]
    return {"board": ["." * length], "agents": agents, "timeout_ms": 60_000}


def test_a_convoy_does_not_look_along_its_corridor(monkeypatch):
    made = []
    monkeypatch.setattr(
        "gridroute.fleet.first_plan.Pibt", lambda *parts: made.append(pibt.Pibt(*parts)) or made[-1]
    )
    looked = []
    monkeypatch.setattr("gridroute.fleet.first_plan.LONGEST_SLICE", 1000)
    context = operations.Context(Limits())
    context.on_pause = lambda: looked.extend(int(each.lookahead[0]) for each in made)
    assert fleet(corridor(20_000, (0, -2), (1, -1)), context)["cost"] == 2 * 19_998
    assert min(looked[1:]) == pibt.LOOKAHEAD_PER_TICK


def test_looking_along_a_corridor_counts_toward_a_pause(pauses):
    """The one behind has the farther goal, and no room to pass. That is never proved, so it is cut off."""

    class Enough(Exception):
        pass

    def stop_when_seen():
        if pauses[lacam.search]:
            raise Enough

    context, states = operations.Context(Limits(), on_pause=stop_when_seen), []
    with pytest.MonkeyPatch.context() as patch, pytest.raises(Enough):
        patch.setattr(run.Run, "release", lambda self: states.append(self.expanded))
        fleet(corridor(20_000, (0, -1), (1, -2)), context)
    assert states[-1] - 2 * 20_000 < 100  # past the two that find each agent's distances


def test_tolls_are_worked_out_in_slices(pauses):
    body = {"board": ["." * 500] * 500, "agents": [{"start": [0, 0], "goal": [0, 9]}]}
    question, budget = operations.read_fleet(body, operations.Context(Limits()))
    with run.Run(question.board.grid, budget) as running:
        guide = guides.by_traffic(running, survey(question, running))
    assert pauses[distances.reroute] >= 6
    assert guide[0, question.board.grid.index((499, 9))] >= 499 * distances.STEP


def test_long_waits_at_walls_count_toward_a_pause(pauses):
    rules = {"max_breaks": 10**9, "cycle": {"day": 1, "night": 999}}
    body = {"board": ["." + "#" * 20_000], "rules": rules, "path_format": "none"}
    assert refusal(call, operations.solve, body, max_search_bytes=64 << 20).code == "memory-limit"
    assert pauses[breaks.search] >= 15


def test_jumps_along_long_lines_count_toward_a_pause(pauses):
    board = np.zeros((40, 100_000), np.uint8)
    board[::2, 100:3000:3], board[:-1, 3000] = 1, 1
    body = {"board": board, "rules": {"diagonals": "no-corner-cutting"}, "goal": [0, 3001]}
    reply = call(operations.solve, body | {"algorithm": "jump-points"})
    assert pauses[jumps.search] >= reply["explored_states"] // 200 > 5
