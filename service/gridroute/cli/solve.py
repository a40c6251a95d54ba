"""`gridroute solve`: its help, and the checks that need no board."""

from typing import Any

import click

from gridroute.cli.command import PICTURE_SUFFIXES, check_output, search_command
from gridroute.cli.flags import FILE, flag, flags_of, switch
from gridroute.model.questions import EXTRAS, PATH_FORMATS
from gridroute.schemas.requests import SolveRequestSchema

EXAMPLES = """\b
Examples:
  gridroute solve examples/maze.txt --turn-cost 2
  gridroute solve examples/track.json --preset race-track --json
  gridroute solve --preset wall-break --cost-only < examples/judge.txt
  gridroute solve examples/hills.csv --cell-values weights --diagonals always
  gridroute solve examples/maze.txt --closure 0,2=0..5/10 --lock 6,0=required
  gridroute solve examples/maze.txt --jump all:0,2=3 --max-jumps 1
  gridroute solve examples/office.yaml --start 2,2 --goal 2,21 --picture route.png
"""
ROUTE = flags_of(SolveRequestSchema, "path_format", "include")
OUTPUT = [
    switch("--cost-only", "Print the cost alone, or -1 if no route reaches the goal."),
    switch("--json", "Print the reply that POST /v1/solve would give."),
    flag(
        "--path-format", PATH_FORMATS, "With --json or --output: which points the path lists. Default cells."
    ),
    flag("--include", EXTRAS, "With --json or --picture: a further field. Repeatable.", multiple=True),
    flag("--picture", FILE, "Also draw the route into this .svg or .png file.", metavar="OUT"),
    flag(
        "--output -o", FILE, "Write the route to this .geojson file, and do not draw it here.", metavar="OUT"
    ),
]


@search_command("Route", ROUTE, OUTPUT, EXAMPLES)
def solve(**values: Any) -> None:
    """Find the cheapest route across a board, and draw it.

    FILE is a drawing, a table, JSON, a judge's input, a Moving AI map, a picture, a raster, a NumPy
    array, a ROS map's YAML or a Tiled map. Without it, standard input is read. Warnings go to standard
    error. The exit status is 0 for any answer, even that there is no route, and 2 for bad input.
    """
    if values["json"] and values["cost_only"]:
        raise click.UsageError("Give --json or --cost-only, not both.")
    if values["path_format"] and not (values["json"] or values["output"]):
        raise click.UsageError("--path-format needs --json or --output.")
    if values["include"] and not (values["json"] or values["picture"]):
        raise click.UsageError("--include needs --json or --picture.")
    check_output("--output", values["output"], (".geojson",))
    check_output("--picture", values["picture"], PICTURE_SUFFIXES)
    from gridroute.cli.answering import answer_solve

    answer_solve(ROUTE, values)
