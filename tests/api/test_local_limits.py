"""In Python and on the command line, the only default limit is the machine's memory."""

import numpy as np
import pytest
from click.testing import CliRunner

from gridroute import Board, operations
from gridroute.api import running
from gridroute.cli import main
from gridroute.model.limits import MIB, Limits
from gridroute.runtime import machine, settings
from gridroute.search.run import Run
from tests.support.solving import refusal


@pytest.fixture(autouse=True)
def limits_are_read_at_each_call(monkeypatch):
    monkeypatch.setattr(running, "limits", settings.local_limits)


def rough(side):
    return Board(np.random.default_rng(1).uniform(1, 9, (side, side)), cell_values="weights")


def has_no_word_of_a_server(message):
    return not any(word in message for word in ("GRIDROUTE_", "job", "server", "service"))


def test_none_of_the_services_default_limits_applies(tmp_path):
    service, row = Limits(), Board(["." * 3])
    np.save(path := tmp_path / "large.npy", np.zeros((4100, 4100), np.float32))
    assert path.stat().st_size > service.max_body_bytes
    board = Board.open(path)
    assert board.open_cells > service.max_cells
    assert board.field(max_cost=1).reachable == 3  # its reply would be too long
    assert row.solve(goals=[(0, 2)] * (service.max_goals + 1), via=[(0, 1)] * (service.max_via + 1)).cost == 2
    assert row.solve(timeout_ms=10 * service.max_job_timeout_ms).cost == 2
    assert len(row.batch([{}] * (service.max_queries + 1))) == service.max_queries + 1


@pytest.mark.parametrize("is_command", [False, True])
def test_there_is_no_deadline_unless_one_is_asked_for_or_set(monkeypatch, is_command):
    def timeout_ms(**given):
        context = operations.Context(settings.local_limits(), is_job=is_command)
        return operations.context.timeout_ms_of(given, context)

    assert timeout_ms() > 10 * 365 * 24 * 3_600_000 and timeout_ms(timeout_ms=5) == 5
    monkeypatch.setenv("GRIDROUTE_MAX_TIMEOUT_MS", "20000")
    assert timeout_ms() == 20_000
    monkeypatch.setenv("GRIDROUTE_MAX_JOB_TIMEOUT_MS", "90000")
    assert timeout_ms() == (90_000 if is_command else 20_000)


@pytest.mark.parametrize(
    ("name", "value", "fields"),
    [
        ("CELLS", 99, {}),
        ("SEARCH_BYTES", 1000, {}),
        ("REPLY_BYTES", 99, {}),
        ("GOALS", 1, {"goals": [(0, 0), (1, 1)]}),
        ("TIMEOUT_MS", 1000, {"timeout_ms": 1001}),
    ],
)
def test_a_limit_that_is_set_holds_and_is_named(monkeypatch, name, value, fields):
    monkeypatch.setenv(f"GRIDROUTE_MAX_{name}", str(value))
    assert f"GRIDROUTE_MAX_{name}" in refusal(lambda: rough(50).field(**fields)).detail


def test_no_other_refusal_speaks_of_a_setting_or_a_job(monkeypatch, tmp_path):
    board, agents = rough(700), [{"start": (0, col), "goal": (9, col)} for col in range(9)]
    (path := tmp_path / "long.txt").write_text("." * (MIB + 1))
    errors = [
        refusal(board.field, timeout_ms=1),
        refusal(board.solve, timeout_ms=10**15),
        refusal(board.solve, via=[(0, 0)] * 40_000),
        refusal(Board, np.broadcast_to(np.uint8(0), (20_000, 20_000))),
    ]
    monkeypatch.setattr(settings, "usable_memory", lambda: MIB)
    errors += [refusal(board.solve), refusal(board.fleet, agents), refusal(Board.open, path)]
    assert [error.detail for error in errors if not has_no_word_of_a_server(error.detail)] == []
    done = CliRunner().invoke(main, ["solve", str(path)])
    assert "this machine's memory" in done.stderr and has_no_word_of_a_server(done.stderr)


def test_a_board_that_would_not_fit_is_refused_before_it_is_made(monkeypatch):
    monkeypatch.setattr(running, "free_memory", lambda: 100 * MIB)
    error = refusal(Board, np.broadcast_to(1.5, (15_000, 15_000)), cell_values="weights")
    assert error.code == "memory-limit" and "the machine has 100 MiB free" in error.detail


@pytest.mark.parametrize("rules", [{}, {"turn_cost": 3, "diagonals": "always"}, {"max_turn_angle": 90}])
@pytest.mark.parametrize(
    "fields", [{}, {"starts": [(0, 0), (9, 9)], "include": ["nearest"]}, {"start": (0, 0), "goal": (9, 9)}]
)
def test_a_field_is_sized_before_its_search(monkeypatch, rules, fields):
    """The estimate is within a factor of two of what the search then takes."""
    board, held, take = rough(600), [], running.OwnMemory.take
    with monkeypatch.context() as patch:
        patch.setattr(
            running.OwnMemory, "take", lambda memory, n: take(memory, n) or held.append(memory._held)
        )
        board.field(rules=rules, **fields)
    estimate, *later = (each for each in held if each > MIB)
    assert max(later) / 2 < estimate < max(later) * 2

    monkeypatch.setattr(running, "SMALL_BYTES", MIB)
    monkeypatch.setattr(running, "free_memory", lambda: estimate - 1)
    assert board.field(rules=rules, max_cost=50, **fields).reachable < 600 * 600
    monkeypatch.setattr(Run, "drive", lambda *_, **__: pytest.fail("The search began."))
    error = refusal(board.field, rules=rules, **fields)
    assert (
        error.code == "memory-limit" and "max_cost" in error.detail and has_no_word_of_a_server(error.detail)
    )


def test_free_memory_is_what_the_system_could_give_with_its_swap(tmp_path):
    (tmp_path / "proc").mkdir()
    sizes = "MemTotal: 9000 kB\nMemFree: 10 kB\nMemAvailable:  1000 kB\nSwapFree:  24 kB\n"
    (tmp_path / "proc/meminfo").write_text(sizes)
    assert machine.free_memory(tmp_path) == MIB
