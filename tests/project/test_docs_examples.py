"""Runs the `sh`, `python` and `js` blocks of the README and the docs. `shell` blocks are not run."""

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


class Example(NamedTuple):
    line: int
    language: str
    code: str
    output: tuple[str, str] | None  # its language and text


def content(fence):
    return re.sub(f"(?m)^{fence[1]}", "", fence[3])


def examples_in(text):
    fences = list(FENCE.finditer(text))
    for fence, after in zip(fences, [*fences[1:], None], strict=False):
        if fence[2] in RUNNERS:
            is_output = after and after[2] in READERS and not text[fence.end() : after.start()].strip()
            output = (after[2], content(after)) if is_output else None
            yield Example(text.count("\n", 0, fence.start()) + 1, fence[2], content(fence), output)


def check(example, folder, port):
    def here(text):
        return re.sub(r"(localhost|127\.0\.0\.1):8000", f"127.0.0.1:{port}", text)

    env = environment(data_dir=folder / "data") | {"PATH": f"{BIN}{os.pathsep}{os.environ['PATH']}"}
    # Where the page shows no reply to compare, only curl can tell that a request was refused.
    (folder / ".curlrc").write_text("" if example.output else "fail\n")
    env["CURL_HOME"] = str(folder)
    command = [*RUNNERS[example.language](), here(example.code)]
    run = subprocess.run(
        command, cwd=folder, env=env, stdin=subprocess.DEVNULL, capture_output=True, text=True, timeout=180
    )
    assert run.returncode == 0, f"the block at line {example.line} failed:\n{run.stderr}"
    if example.output:
        language, shown = example.output
        read = READERS[language]
        assert read(run.stdout) == read(here(shown)), (
            f"the block at line {example.line} printed:\n{run.stdout}"
        )


PAGES = [
    page
    for page in (ROOT / "README.md", *sorted(ROOT.glob("docs/*.md")))
    if any(examples_in(page.read_text()))
]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_every_example_on_a_page_runs_and_prints_what_the_page_shows(page, tmp_path):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    examples = [*examples_in(page.read_text())]
    with Server() if any(":8000" in example.code for example in examples) else nullcontext() as server:
        for example in examples:
            check(example, tmp_path, server.port if server else 8000)


@pytest.mark.parametrize("page", ["```sh\nfalse | cat\n```", "```python\nprint(1)\n```\n\n```json\n2\n```"])
def test_a_wrong_example_is_caught(page, tmp_path):
    (example,) = examples_in(page)
    with pytest.raises(AssertionError, match="line 1"):
        check(example, tmp_path, 0)


def test_a_refused_request_is_caught_though_the_page_shows_no_reply(tmp_path):
    (example,) = examples_in("```sh\ncurl -sS localhost:8000/healthz\n```")
    with HTTPServer(("127.0.0.1", 0), BaseHTTPRequestHandler) as server:  # which answers everything with 501
        Thread(target=server.handle_request, daemon=True).start()
        with pytest.raises(AssertionError, match="error: 501"):
            check(example, tmp_path, server.server_port)
