"""Runs the `sh`, `python` and `js` blocks of the README and the docs. `shell` blocks are not run.

A block must print just what the `text` or `json` block after it shows, and nothing if there is none.
"""

import json
import os
import re
import shutil
import subprocess
import sys
from contextlib import nullcontext
from http.server import BaseHTTPRequestHandler, HTTPServer
from threading import Thread
from typing import NamedTuple

import pytest

from tests.support.needs import ROOT, program
from tests.support.server import BIN, Server, environment

FENCE = re.compile(r"^( *)```(\w*)\n(.*?)^\1```$", re.MULTILINE | re.DOTALL)
RUNNERS = {
    "sh": lambda: ["bash", "-e", "-o", "pipefail", "-c"],
    "python": lambda: [sys.executable, "-c"],
    "js": lambda: [program("node"), "--input-type=module", "--eval"],
}
READERS = {"json": json.loads, "text": lambda text: [line.rstrip() for line in text.rstrip().splitlines()]}
NOT_RUN = {"shell"}
# The service's own log, when it runs inside an example. No page can show it, since it holds times.
LOG_LINE = re.compile(r'^\{(?=.*"time":)(?=.*"level":)(?=.*"event":).*\n', re.MULTILINE)


class Example(NamedTuple):
    line: int
    language: str
    code: str
    output: tuple[str, str] | None  # its language and text


def content(fence):
    return re.sub(f"(?m)^{fence[1]}", "", fence[3])


def examples_in(text):
    fences = list(FENCE.finditer(text))
    while fences:
        fence = fences.pop(0)
        line = text.count("\n", 0, fence.start()) + 1
        if fence[2] in NOT_RUN:
            continue
        assert fence[2] in RUNNERS, f"the block at line {line} is neither an example nor the output of one"
        output = None
        if fences and fences[0][2] in READERS and not text[fence.end() : fences[0].start()].strip():
            after = fences.pop(0)
            output = (after[2], content(after))
        yield Example(line, fence[2], content(fence), output)


def check(example, folder, port):
    def here(text):
        return re.sub(r"(localhost|127\.0\.0\.1):8000", f"127.0.0.1:{port}", text)

    env = environment(data_dir=folder / "data") | {"PATH": f"{BIN}{os.pathsep}{os.environ['PATH']}"}
    # Where the page shows no reply to compare, only curl can tell that a request was refused.
    (folder / ".curlrc").write_text("no-progress-meter\n" + ("" if example.output else "fail\n"))
    env["CURL_HOME"] = str(folder)
    command = [*RUNNERS[example.language](), here(example.code)]
    run = subprocess.run(
        command, cwd=folder, env=env, stdin=subprocess.DEVNULL, capture_output=True, text=True, timeout=180
    )
    assert run.returncode == 0, f"the block at line {example.line} failed:\n{run.stderr}"
    assert not run.stderr, f"the block at line {example.line} printed on standard error:\n{run.stderr}"
    language, shown = example.output or ("text", "")
    read, printed = READERS[language], LOG_LINE.sub("", run.stdout)
    assert read(printed) == read(here(shown)), f"the block at line {example.line} printed:\n{printed}"


PAGES = [page for page in (ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))) if "```" in page.read_text()]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_example_on_a_page_runs_and_prints_what_the_page_shows(page, tmp_path):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    examples = [*examples_in(page.read_text())]
    with Server() if any(":8000" in example.code for example in examples) else nullcontext() as server:
        for example in examples:
            check(example, tmp_path, server.port if server else 8000)


@pytest.mark.parametrize(
    "page",
    [
        pytest.param("```sh\nfalse | cat\n```", id="fails"),
        pytest.param("```python\nprint(1)\n```\n\n```json\n2\n```", id="prints another thing"),
        pytest.param("```sh\necho 1\n```", id="prints what is not shown"),
        pytest.param("```sh\necho 1; echo 2 >&2\n```\n\n```text\n1\n```", id="warns"),
        pytest.param("```bash\ntrue\n```", id="would not be run"),
        pytest.param("```text\n1\n```", id="output of nothing"),
    ],
)
def test_a_wrong_example_is_caught(page, tmp_path):
    with pytest.raises(AssertionError, match="line 1"):
        check(next(examples_in(page)), tmp_path, 0)


def test_a_refused_request_is_caught_though_the_page_shows_no_reply(tmp_path):
    (example,) = examples_in("```sh\ncurl -sS localhost:8000/healthz\n```")
    with HTTPServer(("127.0.0.1", 0), BaseHTTPRequestHandler) as server:  # which answers everything with 501
        Thread(target=server.handle_request, daemon=True).start()
        with pytest.raises(AssertionError, match="error: 501"):
            check(example, tmp_path, server.server_port)
