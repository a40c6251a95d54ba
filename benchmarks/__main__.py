"""Run the benchmarks. Each section that is run whole rewrites its table in docs/."""

from importlib.metadata import version
from pathlib import Path

import click

from benchmarks import changes, fleet, library, mixes, rasters, release, report, robot
from benchmarks.boards import MOVING_AI_FOLDER
from benchmarks.races import RACES
from benchmarks.timing import hardware

PACKAGES = ("numba", "scipy", "tcod", "pyastar2d", "w9-pathfinding", "dijkstra3d")
TABLES = {
    "mixes": mixes.table,
    "changes": changes.table,
    "robot": robot.table,
    "fleet": fleet.table,
    "library": library.table,
    "release": release.table,
    "rasters": rasters.table,
    "large-rasters": rasters.growth_table,
}
NEED_MAPS = {"eight-way", "changes", "robot", "fleet", "library", "release"}


@click.command()
@click.option("--seed", default=1, show_default=True)
@click.option("--maps", type=Path, default=MOVING_AI_FOLDER, help="Moving AI .map and .map.scen files.")
@click.option("--only", type=click.Choice([*RACES, *TABLES]), multiple=True, help="Run just these.")
def main(seed: int, maps: Path, only: tuple[str, ...]) -> None:
    names = list(only or [*RACES, *TABLES])
    if not maps.is_dir() and (skipped := NEED_MAPS.intersection(names)):
        click.echo(f"Leaving out {', '.join(sorted(skipped))}: {maps} is missing. See --maps.", err=True)
        names = [name for name in names if name not in skipped]
    if results := {RACES[name]: list(RACES[name].heats(seed, maps)) for name in names if name in RACES}:
        versions = ", ".join(f"{package} {version(package)}" for package in PACKAGES)
        click.echo(text := f"{report.table(results)}\n\nSeed {seed}. {hardware()}; {versions}.")
        if len(results) == len(RACES):
            report.replace_section("peers", text)
            report.draw_chart(results)
    for name in filter(TABLES.__contains__, names):
        click.echo(text := "\n".join([*TABLES[name](seed, maps), f"\nSeed {seed}. {hardware()}."]))
        report.replace_section(name, text)


main()
