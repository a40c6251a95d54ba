"""How often the two inexact methods go wrong, and the smallest boards on which they do."""

from collections import Counter
from collections.abc import Iterator
from itertools import count, product

import click
import numpy as np

import gridroute
from benchmarks.boards import row_strings, scattered
from gridroute.model.cells import Array

METHODS = ("cell-bfs", "straight-first-bfs")


def _verdicts(walls: Array) -> Iterator[tuple[str, str, float, float]]:
    """(method, how its figure stands, its figure, the truth) on a board that has a route."""
    truth = gridroute.solve(walls, preset="race-track").cost
    for method in METHODS if truth is not None else ():
        claim = gridroute.solve(walls, preset="race-track", algorithm=method).claimed_cost
        assert claim is not None and truth is not None
        yield method, "right" if claim == truth else "too high" if claim > truth else "too low", claim, truth


def _all_boards(cells: int) -> Iterator[Array]:
    for rows in (rows for rows in range(2, cells // 2 + 1) if cells % rows == 0):
        for inner in product((0, 1), repeat=cells - 2):
            yield np.array([0, *inner, 0], np.uint8).reshape(rows, -1)


@click.group()
def main() -> None:
    """Both commands use the race-track preset, from corner to corner."""


@main.command()
@click.option("--seed", default=1)
@click.option("--boards", default=2000)
def rates(seed: int, boards: int) -> None:
    """On random 25 x 25 boards that have a route."""
    for percent in (10, 20, 30):
        rng = np.random.default_rng([seed, percent])
        drawn = (scattered(25, percent / 100, rng) for _ in range(boards))
        tally = Counter((method, verdict) for walls in drawn for method, verdict, *_ in _verdicts(walls))
        for method in METHODS:
            high, low = tally[method, "too high"], tally[method, "too low"]
            click.echo(f"{percent}% walls, {method}: {high} too high, {low} too low")


@main.command()
def smallest() -> None:
    """Try every board, from the fewest cells up, until each method has failed."""
    unbeaten = set(METHODS)
    for cells in count(4):
        for walls in _all_boards(cells):
            for method, verdict, claim, truth in _verdicts(walls):
                if verdict != "right" and method in unbeaten:
                    click.echo(f"{method} claims {claim}, not {truth}, on {row_strings(walls)}")
                    unbeaten.remove(method)
            if not unbeaten:
                return


main()
