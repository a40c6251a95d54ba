"""Redis, nginx and `gridroute worker` as real processes on loopback."""

import socket
import sys
from contextlib import suppress
from pathlib import Path

import redis

from tests.support.needs import ROOT, program
from tests.support.server import BIN, Program, environment, free_port

SPAWNING = "import billiard, gridroute.cli; billiard.set_start_method('spawn'); gridroute.cli.main()"


def is_running(pid):
    try:
        return Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()[0] != "Z"
    except OSError:
        return False


class Redis(Program):
    def __init__(self, folder, *options, password=None):
        self.port = port = free_port()
        self.url = f"redis://127.0.0.1:{port}/0"
        self.client = redis.Redis.from_url(self.url, password=password)
        self.socket = folder / "socket"
        addresses = ["--bind", "127.0.0.1", "--port", port, "--unixsocket", self.socket.name]
        options += ("--appendonly", "yes", "--save", "", "--requirepass", password or "")
        super().__init__([program("redis-server"), *addresses, *options], folder)

    def is_up(self):
        with suppress(redis.ConnectionError):
            return self.client.ping()


class Worker(Program):
    """It counts as up once it has logged `sign`. `variables` are added to its environment.

    With `spawned`, its children start as on macOS, and are not forked.
    """

    def __init__(self, folder, sign="worker ready", variables=None, spawned=False, **settings):
        command = [sys.executable, "-c", SPAWNING] if spawned else [BIN / "gridroute"]
        super().__init__([*command, "worker"], folder, environment(**settings) | (variables or {}))
        self._sign = sign

    def is_up(self):
        return self._sign in self.log_text()


class Nginx(Program):
    """The shipped configuration, with only its addresses and the folder of its logs changed."""

    def __init__(self, folder, replica_ports):
        self._port = free_port()
        self.url = f"http://127.0.0.1:{self._port}"
        super().__init__([program("nginx"), "-p", folder, "-c", "nginx.conf", "-e", "stderr"], folder)
        site = (ROOT / "deploy" / "nginx.conf").read_text()
        addresses = {f"replica-{number}:8000": port for number, port in enumerate(replica_ports, 1)}
        for shipped, port in addresses.items():
            assert shipped in site
            site = site.replace(shipped, f"127.0.0.1:{port}")
        assert "listen 8080;" in site
        site = site.replace("listen 8080;", f"listen 127.0.0.1:{self._port};")
        site = site.replace("/var/log/nginx", str(folder))
        kinds = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")
        folders = "".join(f"{kind}_temp_path {kind};" for kind in kinds)
        (folder / "nginx.conf").write_text(
            "daemon off; master_process off; pid nginx.pid; events {}\n"
            f"http {{ access_log off; {folders}\n{site} }}"
        )

    def is_up(self):
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self._port)) == 0
