"""Ctrl-C, as a real signal to a process of its own."""

import os
import pty
import re
import subprocess
import sys

import pytest

PROGRAM = """
import signal, sys, threading, numpy as np, gridroute
from gridroute.search.run import Run

signal.signal(signal.SIGINT, signal.default_int_handler)
board = gridroute.Board(np.random.default_rng(1).uniform(1, 9, (1500, 1500)), cell_values="weights")
rules, corners = {"turn_cost": 3}, [(0, 0), (0, 1499), (1499, 0), (1499, 1499)]
before = board.solve(goal=(40, 40), rules=rules).to_dict()

runs, enter, pause_after = [], Run.__enter__, Run.pause_after
pressed = threading.Lock()

def press_ctrl_c_once_under_way(run, expansions):
    if run.expanded > 100_000 and pressed.acquire(blocking=False):
        signal.pthread_kill(threading.main_thread().ident, signal.SIGINT)
    pause_after(run, expansions)

Run.__enter__, Run.pause_after = lambda run: runs.append(run) or enter(run), press_ctrl_c_once_under_way
try:
    %s
    sys.exit("It ran to its end.")
except KeyboardInterrupt:
    pass
for thread in set(threading.enumerate()) - {threading.current_thread()}:
    thread.join()
# To finish, a search must expand a state or two for each of 2,250,000 cells.
assert max(run.expanded for run in runs) < 1_500_000, [run.expanded for run in runs]
assert board.solve(goal=(40, 40), rules=rules).to_dict() == before
"""


@pytest.mark.parametrize(
    "call",
    [
        "board.field(rules=rules)",
        "board.matrix(corners, corners, rules=rules)",
        "board.batch([{}] * 4, rules=rules, algorithm='dijkstra')",
    ],
)
def test_ctrl_c_stops_every_thread_and_leaves_the_board_usable(call):
    done = subprocess.run([sys.executable, "-c", PROGRAM % call], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")


SLOW_FIELD = """
import time, numpy as np, gridroute
from gridroute.runtime import progress
from gridroute.search.run import Run

board = gridroute.Board(np.random.default_rng(1).uniform(1, 9, (600, 600)), cell_values="weights")
progress.QUIET_SECONDS, progress.REFRESH_SECONDS, pause_after = 0, 0.01, Run.pause_after
Run.pause_after = lambda run, expansions: time.sleep(0.1) or pause_after(run, expansions)
board.field(start=(0, 0), goal=(9, 9))
"""


def test_a_long_call_shows_its_progress_on_a_terminal_and_nowhere_else():
    command = [sys.executable, "-c", SLOW_FIELD]
    assert subprocess.run(command, capture_output=True, check=True).stderr == b""
    terminal, its_other_end = pty.openpty()
    with subprocess.Popen(command, stderr=its_other_end) as process:
        os.close(its_other_end)
        shown = b""
        while not shown.endswith(b"  \r"):  # the line is erased
            shown += os.read(terminal, 1000)
    os.close(terminal)
    shares = [int(share) for share in re.findall(rb"about (\d+)% done", shown)]
    assert process.returncode == 0 and shares == sorted(shares) and shares[0] < 50 < shares[-1]
