"""The formats, and the options that each takes."""

from gridroute.formats.reading import ReadOptions
from gridroute.model.errors import GridrouteError, did_you_mean

_SYMBOL_OPTIONS = ("cell_values", "legend")
OPTIONS_BY_FORMAT = {
    "drawing": _SYMBOL_OPTIONS,
    "table": _SYMBOL_OPTIONS,
    "json": _SYMBOL_OPTIONS,
    "judge": _SYMBOL_OPTIONS,
    "movingai": ("legend",),
    "image": ("threshold", "invert"),
    "ros": ("unknown",),
    "tiled": ("layer", "property"),
}
FORMATS = tuple(OPTIONS_BY_FORMAT)
CELL_VALUES = ("walls", "weights")
UNKNOWN_KINDS = ("open", "wall", "solid")


def check_values(options: ReadOptions) -> None:
    for name, choices in (("format", FORMATS), ("cell_values", CELL_VALUES), ("unknown", UNKNOWN_KINDS)):
        value = getattr(options, name)
        if value is not None and value not in choices:
            detail = f"{name} must be one of: {', '.join(choices)}.{did_you_mean(value, choices)}"
            raise GridrouteError.at(f"/{name}", "invalid-request", detail)
    if options.threshold is not None and not 0 <= options.threshold <= 255:
        raise GridrouteError.at("/threshold", "invalid-request", "threshold must be from 0 to 255.")


def check_options_apply(options: ReadOptions, kind: str) -> None:
    """`kind` is a format, or anything else for text that is yet to be told apart."""
    taken = OPTIONS_BY_FORMAT.get(kind, _SYMBOL_OPTIONS)
    for name, value in options._asdict().items():
        if value is not None and name not in (*taken, "format"):
            homes = ", ".join(format for format, names in OPTIONS_BY_FORMAT.items() if name in names)
            what = f"the format {kind}" if kind in FORMATS else "a drawing, a table or a judge's input"
            detail = (
                f"{name} does not apply to {what}, which takes {' and '.join(taken)}. It is for: {homes}."
            )
            raise GridrouteError.at(f"/{name}", "invalid-request", detail)
