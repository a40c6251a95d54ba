"""The formats, and the options that each takes. An upload's query and the command line's flags follow it."""

from dataclasses import dataclass, field, fields
from typing import Any, NamedTuple

from gridroute.model.cells import KIND_NAMES
from gridroute.model.coarsening import GREATEST_FACTOR
from gridroute.model.edits import Legend
from gridroute.model.errors import GridrouteError, did_you_mean

TYPED_FORMATS = ("drawing", "table", "judge")
_WITH_NUMBERS = (*TYPED_FORMATS, "json", "ascii-grid", "geotiff", "npy")
_WITH_SYMBOLS = (*_WITH_NUMBERS, "movingai")
FORMATS = (*_WITH_SYMBOLS, "image", "ros", "tiled")
CELL_VALUES = ("walls", "walkable", "weights", "heights")
CELL_VALUES_HELP = (
    "walls (the default): 0 is open and 1 a wall. walkable: 1 is open and 0 a wall. "
    "weights: above 0 is a weight, below 0 a wall. heights: a number is the height of an open cell."
)
GREYS = range(256)
HEIGHT_UNITS = {"m": 1.0, "cm": 0.01, "ft": 0.3048, "us-ft": 1200 / 3937}  # by PROJ's names, in metres

# A tuple of names to choose from, a range of whole numbers, bool, str, float, dict for a legend, or tuple for
# an origin.
Values = tuple[str, ...] | range | type


class Option(NamedTuple):
    values: Values
    formats: tuple[str, ...]
    about: str


def _option(values: Values, formats: tuple[str, ...], about: str) -> Any:
    if len(formats) <= 2:
        about = f"{', '.join(formats)}: {about}"
    return field(default=None, metadata={"option": Option(values, formats, about)})


@dataclass(frozen=True)
class ReadOptions:
    """None means not given."""

    format: str | None = _option(FORMATS, FORMATS, "The kind of file. Default: told from its content.")
    cell_values: str | None = _option(CELL_VALUES, _WITH_NUMBERS, f"What numbers mean. {CELL_VALUES_HELP}")
    legend: Legend | None = _option(dict, _WITH_SYMBOLS, "What each symbol means, as JSON.")  # noqa: RUF009
    spaced: bool | None = _option(bool, ("drawing", "judge"), "every second column is a gap between cells.")
    header: bool | None = _option(bool, ("table",), "the first row labels the columns.")
    index: bool | None = _option(bool, ("table",), "the first column labels the rows.")
    width_first: bool | None = _option(bool, ("judge",), "the first line gives the columns, then the rows.")
    threshold: int | None = _option(GREYS, ("image",), "the darkest grey that is open. Default 128.")
    invert: bool | None = _option(bool, ("image",), "dark is open, and light a wall.")
    transparent: str | None = _option(KIND_NAMES, ("image",), "what a transparent pixel is. Default solid.")
    unknown: str | None = _option(KIND_NAMES, ("ros", "image"), "what an unknown cell is. Default solid.")
    layer: str | None = _option(str, ("tiled",), "the layers to read, separated by commas. Default: all.")
    property: str | None = _option(
        str, ("tiled",), "the properties that make a wall, separated by commas: each a name, or name=value."
    )
    weight_property: str | None = _option(str, ("tiled",), "the property whose number is the weight.")
    terrain_property: str | None = _option(str, ("tiled",), "the property that names the terrain.")
    wall_class: str | None = _option(str, ("tiled",), "the classes or names of walls, separated by commas.")
    shapes: bool | None = _option(bool, ("tiled",), "a tile's collision shape makes a wall. Default true.")
    filled: bool | None = _option(bool, ("tiled",), "every tile of the layers that are read is a wall.")
    height_unit: str | None = _option(
        tuple(HEIGHT_UNITS), ("geotiff", "ascii-grid"), "the unit of heights. Default: the file's own, or m."
    )
    resolution: float | None = _option(
        float, FORMATS, "The side of a cell, in metres. It places the board, or replaces the file's own."
    )
    origin: tuple[float, float, float] | None = _option(
        tuple, FORMATS, "x, y and yaw of the bottom-left corner. Default: the file's own, or else 0, 0, 0."
    )
    coarsen: int | None = _option(
        range(1, GREATEST_FACTOR + 1),
        FORMATS,
        "Each block of this many cells a side becomes one cell, as closed and as heavy as the worst in it.",
    )

    def symbols(self) -> str:
        """The characters that the legend names."""
        return "".join(symbol for symbol in self.legend or () if len(symbol) == 1)


OPTIONS: dict[str, Option] = {each.name: each.metadata["option"] for each in fields(ReadOptions)}


def check_values(options: ReadOptions) -> None:
    for name, option in OPTIONS.items():
        value, values = getattr(options, name), option.values
        if value is None or (isinstance(value, values) if isinstance(values, type) else value in values):
            continue
        if isinstance(values, tuple):
            demand = f"one of: {', '.join(values)}.{did_you_mean(value, values)}"
        elif isinstance(values, range):
            demand = f"from {values[0]} to {values[-1]}."
        else:
            demand = {bool: "true or false.", str: "a string."}.get(values, "an object.")
        raise GridrouteError.at(f"/{name}", "invalid-request", f"`{name}` must be {demand}")


def check_options_apply(options: ReadOptions, kind: str) -> None:
    """`kind` is a format, or anything else for text that is yet to be told apart."""
    formats = {kind} if kind in FORMATS else set(TYPED_FORMATS)
    for name, option in OPTIONS.items():
        if getattr(options, name) is not None and formats.isdisjoint(option.formats):
            what = f"the format {kind}" if kind in FORMATS else "a drawing, a table or a judge's input"
            detail = f"`{name}` does not apply to {what}. It is for: {', '.join(option.formats)}."
            raise GridrouteError.at(f"/{name}", "invalid-request", detail)
