import re
import shutil
import subprocess
import sys
import tomllib
import zipfile

from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from tests.support.load import SMALL, SMALL_COST
from tests.support.needs import ROOT
from tests.support.server import Server

LEFTOVERS = shutil.ignore_patterns("__pycache__", "*.egg-info")


def files_under(folder):
    return {path.relative_to(folder) for path in folder.rglob("*") if path.is_file()}


def test_the_wheel_holds_every_file_and_serves_from_outside_the_checkout(tmp_path):
    source, installed = tmp_path / "source", tmp_path / "installed"
    shutil.copytree(ROOT / "service", source / "service", ignore=LEFTOVERS)
    for name in ("pyproject.toml", "README.md", "LICENSE"):
        shutil.copy(ROOT / name, source)
    expected = files_under(source / "service/gridroute")
    subprocess.run([sys.executable, "-m", "build", "--wheel", "--no-isolation", source], check=True)
    with zipfile.ZipFile(next(source.glob("dist/*.whl"))) as wheel:
        wheel.extractall(installed)
    assert files_under(installed / "gridroute") == expected

    launcher = (
        f"import sys; sys.path.insert(0, {str(installed)!r}); import gridroute.cli as cli;"
        "assert cli.__file__.startswith(sys.path[0]); cli.main()"
    )
    with Server(command=[sys.executable, "-c", launcher]) as server:
        assert server.http.post("/v1/solve", json=SMALL).json()["cost"] == SMALL_COST
        assert server.http.get("/openapi.yaml").text == (ROOT / "openapi.yaml").read_text()
        for page in ("/", "/docs", "/docs/swagger-ui.css"):
            assert server.http.get(page).status_code == 200


def test_every_dependency_is_pinned_to_a_version_that_it_allows_and_to_no_address():
    lines = [line for line in (ROOT / "constraints.txt").read_text().splitlines() if not line.startswith("#")]
    assert all(re.fullmatch(r"[\w.-]+==[\w.]+", line) for line in lines)
    pins = {canonicalize_name(name): version for name, version in (line.split("==") for line in lines)}
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    for group in (project["dependencies"], *project["optional-dependencies"].values()):
        for wanted in map(Requirement, group):
            if wanted.name != "gridroute":
                assert pins[canonicalize_name(wanted.name)] in wanted.specifier
