"""The data folder and its files are for their user alone."""

import os
import shutil

import pytest

from tests.support.needs import ROOT
from tests.support.server import wait_until
from tests.support.work import SMALL_JOB


@pytest.fixture(autouse=True)
def no_umask():
    before = os.umask(0)
    yield
    os.umask(before)


def open_to_others(folder):
    return sorted(path.name for path in (folder, *folder.iterdir()) if path.stat().st_mode & 0o077)


def test_a_new_folder_and_all_that_a_job_leaves_in_it_are_private(client, tmp_path):
    backend = client.application.service.backend
    path = client.post("/v1/jobs", json=SMALL_JOB).location
    backend.start_jobs()
    try:
        wait_until(lambda: client.get(path).json["state"] == "done", 300)
        assert len(list((tmp_path / "data").iterdir())) == 7  # the database's three files, and four locks
        assert open_to_others(tmp_path / "data") == []
    finally:
        backend.stop_jobs()


@pytest.mark.parametrize(("others", "left_open"), [([], []), (["notes.txt"], ["notes.txt", "old"])])
def test_an_earlier_releases_files_are_closed_and_nothing_else_is(make_client, tmp_path, others, left_open):
    folder = shutil.copytree(ROOT / "tests/compatibility/data-v2", tmp_path / "old")
    for name in ("gridroute.sqlite3", "job-processes.lock", *others):
        (folder / name).touch()
        (folder / name).chmod(0o644)
    folder.chmod(0o755)
    assert make_client(data_dir=folder).get("/readyz").status_code == 200
    assert open_to_others(folder) == left_open
