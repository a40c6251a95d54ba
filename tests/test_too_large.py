"""A refusal for size gives the size that was sent, or says that it stopped counting."""

import gzip
import io

import pytest
from click.testing import CliRunner
from PIL import Image

from gridroute import Board
from gridroute.api import running
from gridroute.cli import main
from gridroute.model.limits import Limits
from tests.support.solving import refusal


def test_a_body(make_client):
    client = make_client(max_body_bytes=1000)
    assert ": 5,000, and the limit is 1,000" in client.post("/v1/solve", data=b" " * 5000).json["detail"]
    packed = client.post(
        "/v1/solve", data=gzip.compress(b" " * 500_000), headers={"Content-Encoding": "gzip"}
    )
    assert ": at least " in packed.json["detail"]


def test_the_parts_of_an_upload(make_client):
    files = {"file": [(io.BytesIO(b".."), f"{number}.txt") for number in range(9)]}
    detail = make_client(max_upload_parts=2).post("/v1/boards", data=files).json["detail"]
    assert ": 9, and the limit is 2" in detail


def test_a_batchs_reply_is_given_up_part_way(make_client):
    body = {"board": [".."], "queries": [{}] * 100}
    assert ": at least " in make_client(max_reply_bytes=1000).post("/v1/batch", json=body).json["detail"]


def test_a_picture_too_large_for_pillow_to_open(client):
    detail = client.post("/v1/boards", data=b"P5 30000 20000 255\n\0").json["detail"]
    assert "600,000,000" in detail and Image.MAX_IMAGE_PIXELS < 300_000_000


def test_a_file_in_python(monkeypatch, tmp_path):
    monkeypatch.setattr(running, "limits", lambda: Limits(max_body_bytes=1000))
    (path := tmp_path / "board.txt").write_text("." * 5000)
    assert ": 5,000, and the limit is 1,000" in refusal(Board.open, path).detail


SCENARIO = "version 1\n" + "".join(f"0\tm.map\t9\t1\t{col}\t0\t{col}\t0\t0\n" for col in range(9))


@pytest.mark.parametrize(
    ("setting", "arguments", "text", "size"),
    [
        ("MAX_BODY_BYTES", ["matrix", "--targets", "list", "--sources"], "0,0\n" * 100, "400"),
        (
            "MAX_MATRIX_ENTRIES",
            ["matrix", "--targets", "list", "--sources"],
            "row,col\n" + "0,0\n" * 30,
            "30",
        ),
        ("MAX_AGENTS", ["fleet", "--scenario"], SCENARIO, "9"),
    ],
    ids=["bytes", "points", "agents"],
)
def test_a_list_on_the_command_line(monkeypatch, tmp_path, setting, arguments, text, size):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "board.txt").write_text("." * 9)
    (tmp_path / "list").write_text(text)
    limit = {f"GRIDROUTE_{setting}": "20" if setting != "MAX_AGENTS" else "2"}
    done = CliRunner().invoke(main, [arguments[0], "board.txt", *arguments[1:], "list"], env=limit)
    assert f": {size}, and the limit" in done.output
