import os
import subprocess
import sys

import pytest

from gridroute.web import server
from tests.support.server import wait_until


@pytest.fixture
def pid_file(monkeypatch, tmp_path):
    """The second process writes its id here, and would then run for a minute."""
    script = f"import os, time; open({str(tmp_path / 'pid')!r}, 'w').write(str(os.getpid())); time.sleep(60)"
    monkeypatch.setattr(server, "_WARM_UP_COMMAND", [sys.executable, "-c", script])
    monkeypatch.setattr(server, "usable_cores", lambda: 2)
    monkeypatch.setattr(server, "SECOND_COMPILER_MEMORY", 0)
    return tmp_path / "pid"


def test_a_long_start_gets_a_second_process_that_does_not_outlast_it(monkeypatch, pid_file):
    monkeypatch.setattr(server, "WARM_START_SECONDS", 0)
    with server.second_compiler():
        pid = int(wait_until(lambda: pid_file.exists() and pid_file.read_text()))
    with pytest.raises(ProcessLookupError):
        os.kill(pid, 0)


def test_a_short_start_does_not_wait_for_the_timer(monkeypatch, pid_file):
    monkeypatch.setattr(server, "WARM_START_SECONDS", 3600)
    with server.second_compiler():
        pass
    assert not pid_file.exists()


def test_the_second_process_has_a_command_that_works():
    assert subprocess.run(server._WARM_UP_COMMAND).returncode == 0
