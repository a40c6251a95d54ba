"""`gridroute field` and `gridroute matrix`: their help, and the checks that need no board."""

from typing import Any

import click

from gridroute.cli.command import PICTURE_SUFFIXES, TIFF_SUFFIXES, check_output, names_a_tiff, search_command
from gridroute.cli.flags import FILE, flag, flags_of, switch
from gridroute.cli.values import AREA
from gridroute.model.questions import FIELD_EXTRAS
from gridroute.schemas.requests import FieldRequestSchema, MatrixRequestSchema

TABLE_SUFFIXES = (".csv", ".npy")
FIELD_EXAMPLES = """\b
Examples:
  gridroute field examples/maze.txt --max-cost 12 --sparse
  gridroute field examples/maze.txt --start 0,0 --goal 6,14 --picture corridor.png
  gridroute field examples/maze.txt --starts 0,0+6,14 --include nearest --sparse
  gridroute field examples/hills.csv --cell-values weights --goal 2,2 --output costs.npy
  gridroute field examples/office.yaml --start 2,2 --output costs.csv --picture heat.png
"""
MATRIX_EXAMPLES = """\b
Examples:
  gridroute matrix examples/maze.txt --source 0,0 --source 6,0 --target 6,14
  gridroute matrix examples/maze.txt --sources stops.csv --turn-cost 2 --output costs.npy
"""

FIELD = [
    flag(
        "--goal goals",
        AREA,
        "The cost from each cell to here. With --start or --starts, a corridor: the cost of a route that "
        "passes each cell. Repeatable.",
        multiple=True,
    ),
    *flags_of(FieldRequestSchema, "goals", "include"),
]
FIELD_OUTPUT = [
    flag("--output -o", FILE, "Write this .csv, .npy or .tif file, and print nothing.", metavar="OUT"),
    switch("--sparse", "List the cells within reach as row,col,cost, cheapest first."),
    switch("--json", "Print the reply that POST /v1/field would give."),
    flag(
        "--include",
        FIELD_EXTRAS,
        "With --json: a further field. nearest, which of --starts or --goal each cell uses, also goes into "
        "--sparse as a fourth column, into a .tif as a second band, and into --picture as borders.",
        multiple=True,
    ),
    flag("--picture", FILE, "Also draw a heat map into this .svg or .png file.", metavar="OUT"),
]
MATRIX = flags_of(MatrixRequestSchema)
POINT_FILES = [
    flag(
        "--sources sources_file",
        FILE,
        "A CSV file of sources: one R,C to a line, or columns headed row and col, or x and y for metres.",
    ),
    flag("--targets targets_file", FILE, "The same for targets."),
]
MATRIX_OUTPUT = [
    flag("--output -o", FILE, "Write this .csv or .npy file, and print nothing.", metavar="OUT"),
    switch("--json", "Print the reply that POST /v1/matrix would give."),
]


def _check_table_flags(values: dict[str, Any], suffixes: tuple[str, ...] = TABLE_SUFFIXES) -> None:
    if values["json"] and values["output"]:
        raise click.UsageError("Give --json or --output, not both.")
    check_output("--output", values["output"], suffixes)


@search_command("Field", FIELD, FIELD_OUTPUT, FIELD_EXAMPLES)
def field(**values: Any) -> None:
    """Find the cost of every cell, as CSV, a NumPy file or a GeoTIFF.

    The table has the board's shape, and holds inf where a cell is out of reach. A GeoTIFF lies over the
    board, and has no-data there. FILE is as for solve.
    """
    _check_table_flags(values, (*TABLE_SUFFIXES, *TIFF_SUFFIXES))
    is_tiff = names_a_tiff(values["output"])
    if is_tiff and values["sparse"]:
        raise click.UsageError("--sparse is a list, so it cannot be a GeoTIFF. Write a .csv or .npy file.")
    if "directions" in values["include"] and not values["json"]:
        raise click.UsageError("--include needs --json.")
    if values["include"] and not (values["json"] or values["sparse"] or values["picture"] or is_tiff):
        raise click.UsageError("--include nearest needs --json, --sparse, --picture or a .tif output.")
    check_output("--picture", values["picture"], PICTURE_SUFFIXES)
    from gridroute.cli.answering import answer_field

    answer_field(FIELD, values)


@search_command("Matrix", [*POINT_FILES, *MATRIX], MATRIX_OUTPUT, MATRIX_EXAMPLES)
def matrix(**values: Any) -> None:
    """Find the cost from each source to each target, as CSV or a NumPy file.

    The table has a row for each source and a column for each target, and holds inf where there is no
    route. FILE is as for solve.
    """
    _check_table_flags(values)
    for name in ("source", "target"):
        if values[f"{name}s"] and values[f"{name}s_file"]:
            raise click.UsageError(f"Give --{name} or --{name}s, not both.")
    if not (values["sources"] or values["sources_file"]):
        raise click.UsageError("Give --source R,C or --sources FILE.")
    from gridroute.cli.answering import answer_matrix

    answer_matrix(MATRIX, values)
