"""Race the peers. A full run rewrites the table and the chart in docs/."""

from importlib.metadata import version
from pathlib import Path

import click

from benchmarks import report
from benchmarks.boards import MOVING_AI_FOLDER
from benchmarks.races import RACES
from benchmarks.timing import hardware

PACKAGES = ("numba", "scipy", "tcod", "pyastar2d", "w9-pathfinding")


@click.command()
@click.option("--seed", default=1, show_default=True)
@click.option("--maps", type=Path, default=MOVING_AI_FOLDER, help="Moving AI .map and .map.scen files.")
@click.option(
    "--only", type=click.Choice(list(RACES)), multiple=True, help="Run these, and leave docs/ alone."
)
def main(seed: int, maps: Path, only: tuple[str, ...]) -> None:
    names = list(only or RACES)
    if "eight-way" in names and not maps.is_dir():
        click.echo(f"No eight-way race: {maps} is missing. See --maps.", err=True)
        names.remove("eight-way")
    results = {RACES[name]: list(RACES[name].heats(seed, maps)) for name in names}
    versions = ", ".join(f"{package} {version(package)}" for package in PACKAGES)
    text = f"{report.table(results)}\n\nSeed {seed}. {hardware()}; {versions}."
    click.echo(text)
    if len(results) == len(RACES):
        report.replace_section("peers", text)
        report.draw_chart(results)


main()
