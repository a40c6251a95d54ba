"""What a batch may hold, and what it may do before it answers its first query."""

import tracemalloc

import numpy as np
import pytest

from gridroute import Board, operations
from gridroute.model import board as board_module
from gridroute.model import budget
from gridroute.model.limits import Limits
from tests.support.solving import call


def test_a_querys_own_avoid_is_let_go_once_it_is_answered():
    board = Board(np.zeros((500, 500), np.uint8))
    queries = [{"avoid": [{"path": [[9, col]]}]} for col in range(100)]
    board.batch(queries[:1], goal=(0, 5))
    tracemalloc.start()
    try:
        results = board.batch(queries, goal=(0, 5))
        held, _ = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert [result.cost for result in results] == [5] * 100
    assert held < 30 << 20  # each query's table takes 3 MB


@pytest.fixture
def second_per_fit(monkeypatch):
    """The deadline's clock moves only when an agent is fitted to the whole board."""
    fits, fit_agent, now = [], board_module.fit_agent, budget.monotonic()
    monkeypatch.setattr(board_module, "fit_agent", lambda *given: fits.append(1) or fit_agent(*given))
    monkeypatch.setattr(budget, "monotonic", lambda: now + len(fits))


def test_a_batch_that_is_slow_to_prepare_answers_what_it_has_time_for(second_per_fit):
    queries = [{"rules": {"clearance": {"distance": 1 + at / 100, "weight": 1}}} for at in range(200)]
    body = {"board": ["." * 20] * 20, "snap": 2, "queries": queries, "timeout_ms": 20_000}
    results = call(operations.batch, body)["results"]
    assert {result.get("status") for result in results[:19]} == {"solved"}
    assert results[-1]["error"]["code"] == "time-limit"


def test_the_queries_that_a_deadline_cuts_off_take_no_work_each(second_per_fit):
    queries = [{"rules": {"agent_size": 2 + at % 9}, "start": [9, 9]} for at in range(5000)]
    body, kept = {"board": ["." * 20] * 20, "queries": queries, "timeout_ms": 2000}, []
    context = operations.Context(Limits())
    answers = operations.solve_batch(body, context, lambda answer, _: kept.append(answer) or answer)
    assert len(answers) == 5000 and answers[-1].code == "time-limit"
    assert len(kept) < 100
