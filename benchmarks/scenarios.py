"""Every scenario of every Moving AI map in a folder, against its published length."""

import math
from pathlib import Path

import click

import gridroute
from benchmarks import boards


@click.command()
@click.option(
    "--maps", type=Path, default=boards.MOVING_AI_FOLDER, help="Moving AI .map and .map.scen files."
)
def main(maps: Path) -> None:
    paths, total, wrong = sorted(maps.glob("*.map")), 0, 0
    if not paths:
        raise click.UsageError(f"{maps} holds no .map files.")
    for path in paths:
        board, scenarios = boards.moving_ai_board(path), boards.moving_ai_scenarios(path)
        for start, goal, length in scenarios:
            cost = gridroute.solve(board, start=start, goal=goal, rules=boards.MOVING_AI_RULES).cost
            if cost is None or not math.isclose(cost, length, rel_tol=boards.MOVING_AI_TOLERANCE):
                wrong += 1
                click.echo(f"{path.stem}: {start} to {goal} costs {cost}, not {length}")
        total += len(scenarios)
    click.echo(f"{total - wrong:,} of {total:,} scenarios on {len(paths)} maps match.")
    raise SystemExit(1 if wrong else 0)


main()
