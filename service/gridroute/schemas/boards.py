"""The /v1/boards routes: their options, their body and their replies."""

from collections.abc import Callable
from typing import Any, ClassVar, cast

import orjson
from marshmallow import Schema, ValidationError, fields

from gridroute.formats.options import CELL_VALUES, FORMATS, OPTIONS, Option
from gridroute.formats.reading import Reading
from gridroute.model.board import Board
from gridroute.model.edits import Legend
from gridroute.schemas.areas import HeightsField
from gridroute.schemas.cells import LegendField
from gridroute.schemas.fields import Choice, Described, Flag, Origin, Points, Positive, Text, Whole, ref
from gridroute.schemas.options import FlagText, OptionsSchema, WholeText
from gridroute.schemas.replies import ProblemSchema, ReadWarningSchema, list_of, nested

DEFAULT_PAGE, LARGEST_PAGE = 100, 1000
UPLOAD_TIMEOUT_MS = 30_000

_ENUM_NAMES = {"format": "FileFormat", "unknown": "CellKind", "transparent": "CellKind"}


class LegendText(LegendField):
    shape: ClassVar = {"type": "string"}

    def read(self, value: str) -> Legend:
        try:
            return super().read(orjson.loads(value))
        except orjson.JSONDecodeError:
            raise ValidationError('Must be JSON, such as {"x": "wall"}, and URL-encoded.') from None


class PositiveText(Positive):
    def _deserialize(self, value: Any, attr: str | None, data: Any, **_: Any) -> float:
        try:
            return super()._deserialize(float(value), attr, data)
        except ValueError:
            raise ValidationError("Must be a number above 0.") from None


class OriginText(Origin):
    shape: ClassVar = {"type": "string"}

    def read(self, value: str) -> tuple[float, ...]:
        try:
            return super().read([float(part) for part in value.strip("[] ").split(",")])
        except (ValueError, ValidationError):
            raise ValidationError("Must be x,y,yaw: three finite numbers, such as -10,-10,0.") from None


def _query_field(name: str, option: Option) -> fields.Field[Any]:
    if isinstance(option.values, tuple):
        return Choice(option.about, option.values, _ENUM_NAMES.get(name))
    if isinstance(option.values, range):
        return WholeText(option.about, option.values[0], option.values[-1])
    text_fields: dict[type, Callable[[str], fields.Field[Any]]] = {
        bool: FlagText,
        str: Text,
        dict: LegendText,
        float: PositiveText,
        tuple: OriginText,
    }
    return text_fields[option.values](option.about)


UploadOptionsSchema = cast(
    type[OptionsSchema],
    OptionsSchema.from_dict(
        {name: _query_field(name, option) for name, option in OPTIONS.items()}
        | {
            "timeout_ms": WholeText(
                f"The deadline for reading and storing. Default {UPLOAD_TIMEOUT_MS:,}.", 1
            )
        }
    ),
)


class PageOptionsSchema(OptionsSchema):
    limit = WholeText(f"Boards on a page. Default {DEFAULT_PAGE}.", 1, LARGEST_PAGE)
    after = Text("Start after this board_id.")


class ReadOptionsSchema(OptionsSchema):
    include = Choice(
        "board: add `board`, `cell_values`, `legend` and any `heights`.", ("board",), "BoardExtra"
    )


class BoardSummarySchema(Schema):
    board_id = Text("A hash of all that the board holds.", required=True)
    rows = Whole("The height, in cells.", required=True)
    cols = Whole("The width, in cells.", required=True)
    open_cells = Whole("How many cells are neither wall nor solid.", required=True)
    format = Choice(
        "The kind of file that it was read from: json if it came from a base.",
        FORMATS,
        "FileFormat",
        required=True,
    )
    resolution = Described("The side of a cell, if the board has a placement.", {"type": "number"})
    origin = Described(
        "[x, y, yaw] of the bottom-left corner, if the board has a placement.",
        {"type": "array", "items": {"type": "number"}},
    )


class StoredBoardSchema(BoardSummarySchema):
    start_marks = Points("The cells marked S.", required=True)
    goal_marks = Points("The cells marked G or E.", required=True)
    terrain_counts = Described("How many cells each terrain has.", ref("TerrainCounts"), required=True)
    crs = Text("A raster's coordinate reference system, such as EPSG:32633 or as WKT, if it has one.")
    transform = Described(
        "If a raster has a crs, or its cells are not exact squares: a to f in its own coordinates, where "
        "x = a col + b row + c and y = d col + e row + f at a cell's top-left corner.",
        {"type": "array", "items": {"type": "number"}},
    )
    distorted = Flag(
        "Present, and true, if its cells are oblong, in degrees or stretched. Points, resolution and origin "
        "are then in the raster's own coordinates, and a request must name rules.distance."
    )
    max_breaks = Whole("The K of a judge's first line, if any. The wall-break presets apply it.")
    has_heights = Flag("Present, and true, if the board has heights.")
    board = Described("If included: the cells, to be read by `cell_values` and `legend`.", ref("Cells"))
    cell_values = Choice("If included: what the numbers in `board` mean.", CELL_VALUES)
    legend = LegendField("If included: what the symbols in `board` mean.")
    heights = Described("If included, and the board has them: null for a cell with none.", HeightsField.ROWS)


class UploadedBoardSchema(StoredBoardSchema):
    warnings = list_of("What was left out of the board, such as a header.", ReadWarningSchema, required=True)


class UnreadableSchema(Schema):
    id = Text("The id of the board or the job.", required=True)
    error = nested(
        "Whether it is damaged or of a newer format, and what to do.", ProblemSchema, required=True
    )


class PageSchema(Schema):
    next = Text("The path and query of the next page. Null on the last.", required=True, allow_none=True)
    unreadable = list_of("Only if this page has any that cannot be read.", UnreadableSchema)


class BoardPageSchema(PageSchema):
    boards = list_of("In the order of their ids.", BoardSummarySchema, required=True)


def details_of(board: Board) -> dict[str, Any]:
    """What is said of one board, beyond the facts that a page of boards gives."""
    marks = {"start_marks": board.start_marks, "goal_marks": board.goal_marks}
    optional = {name: value for name in ("crs", "max_breaks") if (value := getattr(board, name)) is not None}
    optional |= {"has_heights": True} if board.heights else {}
    optional |= {"distorted": True} if board.distortion else {}
    if board.placement and board.placement.transform:
        optional["transform"] = board.placement.transform
    return marks | {"terrain_counts": board.terrain_counts} | optional


def remarks_of(reading: Reading) -> dict[str, Any]:
    """What an upload's reply says of the file, beyond the board that is stored."""
    return {"warnings": [warning._asdict() for warning in reading.warnings]}
