"""Prints the lowest version of each dependency that pyproject.toml allows, as a constraints file for pip."""

import re
import tomllib
from pathlib import Path

project = tomllib.loads((Path(__file__).parents[1] / "pyproject.toml").read_text())["project"]
extras = project["optional-dependencies"]
for requirement in (*project["dependencies"], *extras["gis"], *extras["redis"]):
    floor = re.match(r"([\w.-]+)>=([\w.]+)", requirement)
    assert floor, f"{requirement} names no lowest version"
    print(f"{floor[1]}=={floor[2]}")
