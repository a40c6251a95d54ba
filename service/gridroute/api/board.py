"""`Board` and `solve`. Each turns its keywords into a request's body, and hands that to an operation."""

from collections.abc import Mapping, Sequence
from contextlib import AbstractContextManager
from typing import Any, Literal, Self, Unpack, overload

import numpy as np
from numpy.typing import ArrayLike, NDArray

from gridroute import operations, render
from gridroute.api import running
from gridroute.api.answers import (
    Comparison,
    CostField,
    CostMatrix,
    FleetPlan,
    Pictured,
    Result,
    Verdict,
)
from gridroute.api.describing import described_by
from gridroute.api.keywords import (
    Agent,
    BoardKeywords,
    CompareKeywords,
    Edit,
    FieldKeywords,
    FileKeywords,
    FleetKeywords,
    InlineKeywords,
    MatrixKeywords,
    PictureKeywords,
    Points,
    Query,
    SolveKeywords,
)
from gridroute.api.reading import Source, as_cells, read_cells, read_file
from gridroute.formats.reading import issue_warnings
from gridroute.model import board as model
from gridroute.model.cells import OPEN, WALL, Point
from gridroute.model.errors import GridrouteError
from gridroute.model.legality import Violation
from gridroute.operations.batches import Answer
from gridroute.schemas import requests
from gridroute.schemas.base import RequestSchema, load
from gridroute.schemas.boards import UploadOptionsSchema
from gridroute.schemas.fields import Choice
from gridroute.schemas.fleets import FleetRequestSchema
from gridroute.schemas.problems import INLINE_BOARD_FIELDS
from gridroute.store.encoding import decode_board, encode_board

Cells = ArrayLike | Sequence[Sequence[float | str]]
Subject = Literal["solve", "field", "fleet", "board"]

# A result keeps its board, to draw it. One from `solve` would be the board's only keeper, and a program may
# hold thousands of results, so there it keeps none that is larger than this.
MAX_BYTES_KEPT_BY_RESULT = 64 * 1024
_SETTLED_BY_BOARD = frozenset({"board_id", *INLINE_BOARD_FIELDS})


class _PictureSchema(RequestSchema):
    format = Choice("", render.MEDIA_TYPES, required=True)
    of = Choice("", [*operations.PICTURES, "board"], required=True)


class Board(Pictured):
    """A grid that is read once and asked many questions.

    It never changes, is safe across threads, can be pickled, and keeps what it works out for later calls.
    Each method takes the fields of the service's route of the same name, and raises GridrouteError with
    the code that the service would give. A point is (row, col) or, on a board with a resolution,
    {"x": x, "y": y} in metres.
    """

    __slots__ = ("__weakref__", "_board")
    _board: model.Board

    @described_by(requests.BoardBodySchema)
    def __init__(self, cells: Cells, **options: Unpack[BoardKeywords]) -> None:
        """`cells` is an array, rows of numbers, rows as strings, or one text with line breaks. It is copied.

        Booleans need `cell_values`. With "weights", inf is a wall, and NaN or a masked cell is solid.
        """
        with self._working() as context, context.budget().applied():
            reading = read_cells(cells, options, context.limits)
        issue_warnings(reading.warnings)
        self._board = reading.board

    @classmethod
    @described_by(UploadOptionsSchema)
    def open(cls, file: Source, **options: Unpack[FileKeywords]) -> Self:
        """Read a map file of any format, with the files that it names. `file` is a path or a binary stream.

        What is left out of the board, such as a table's header, gets a GridrouteWarning.
        """
        with cls._working() as context, context.budget().applied():
            reading = read_file(file, options, context.limits)
        issue_warnings(reading.warnings)
        return cls._of(reading.board)

    # What it is

    @property
    def shape(self) -> tuple[int, int]:
        """(rows, cols)"""
        return self.rows, self.cols

    @property
    def rows(self) -> int:
        """The height, in cells."""
        return self._board.rows

    @property
    def cols(self) -> int:
        """The width, in cells."""
        return self._board.cols

    @property
    def open_cells(self) -> int:
        """How many cells are neither wall nor solid."""
        return self._board.open_cells

    @property
    def terrain_counts(self) -> dict[str, int]:
        """How many cells each named terrain has."""
        return self._board.terrain_counts

    @property
    def start_marks(self) -> tuple[Point, ...]:
        """The cells marked S."""
        return self._board.start_marks

    @property
    def goal_marks(self) -> tuple[Point, ...]:
        """The cells marked G or E."""
        return self._board.goal_marks

    @property
    def resolution(self) -> float | None:
        """The side of a cell, if the board has a place in the world."""
        return None if self._board.placement is None else self._board.placement.resolution

    @property
    def origin(self) -> tuple[float, float, float] | None:
        """(x, y, yaw) of the bottom-left corner, if the board has a place in the world."""
        return None if self._board.placement is None else self._board.placement.origin

    @property
    def crs(self) -> str | None:
        """A raster's coordinate reference system, such as "EPSG:32633" or as WKT."""
        return self._board.crs

    @property
    def transform(self) -> tuple[float, ...] | None:
        """The six numbers of rasterio's Affine, in the board's `crs`, if it has a place in the world."""
        return self._board.placement and self._board.placement.raster_transform(self.rows)

    @property
    def distorted(self) -> bool:
        """Whether its cells are oblong, in degrees or stretched. Points are then in its own coordinates."""
        return self._board.distortion is not None

    @property
    def max_breaks(self) -> int | None:
        """The K of a judge's first line. The wall-break presets apply it, unless `rules` gives another."""
        return self._board.max_breaks

    @property
    def heights(self) -> NDArray[np.float64] | None:
        """A new array of each cell's height, with NaN where it has none, if the board has heights."""
        return None if self._board.heights is None else self._board.heights.plane.copy()

    def to_array(self) -> NDArray[np.float64]:
        """A new array of each cell's weight, with inf for a wall and NaN for a solid cell."""
        kinds, weights = self._board.kinds, self._board.weights
        closed = np.where(kinds == WALL, np.inf, np.nan)
        return np.where(kinds == OPEN, 1 if weights is None else weights, closed)

    # What it can be asked

    @described_by(requests.SolveRequestSchema)
    def solve(self, **fields: Unpack[SolveKeywords]) -> Result:
        """Find the cheapest route. If there is none, the result's `status` says so."""
        with self._working() as context:
            problem, budget = operations.read_problem(self._body(fields), context)
            return Result._of(operations.solve_problem(problem, budget, context), problem)

    @described_by(requests.BatchRequestSchema)
    def batch(
        self, queries: Sequence[Query], **fields: Unpack[SolveKeywords]
    ) -> list[Result | GridrouteError]:
        """Answer many queries, on all cores. Each is laid over the keywords. A bad one fails alone."""

        def keep(answer: Answer, _: object) -> Result | GridrouteError:
            return answer if isinstance(answer, GridrouteError) else Result._of(answer[1], answer[0])

        body = self._body(fields, queries=queries)
        with self._working() as context:
            return running.on_all_cores(lambda: operations.solve_batch(body, context, keep), context)

    @described_by(requests.MatrixRequestSchema)
    def matrix(self, sources: Points, targets: Points, **fields: Unpack[MatrixKeywords]) -> CostMatrix:
        """Find the cost from each source to each target, on all cores."""
        body = self._body(fields, sources=sources, targets=targets)
        with self._working() as context:
            found, _ = running.on_all_cores(lambda: operations.find_matrix(body, context), context)
        return CostMatrix(found)

    @described_by(requests.FieldRequestSchema)
    def field(self, **fields: Unpack[FieldKeywords]) -> CostField:
        """Find the cost from a start to every cell, or from every cell to a goal."""
        with self._working() as context:
            question, found, _ = operations.find_field(self._body(fields), context)
        return CostField(question, found)

    @described_by(requests.VerifyRequestSchema)
    def verify(self, path: Points, **fields: Unpack[SolveKeywords]) -> Verdict:
        """Check and price a path of your own."""
        with self._working() as context:
            reply = operations.verify(self._body(fields, path=path), context)
        reply["violation"] = reply["violation"] and Violation(**reply["violation"])
        return Verdict(**reply)

    @described_by(requests.CompareRequestSchema)
    def compare(self, **fields: Unpack[CompareKeywords]) -> Comparison:
        """Put one problem to several algorithms. Each gets an even share of the deadline."""
        with self._working() as context:
            problem, entries, best_cost = operations.compare_algorithms(self._body(fields), context)
        results: list[Result | GridrouteError] = []
        for _, answer, elapsed_ms in entries:
            if not isinstance(answer, GridrouteError):
                answer = Result._of(answer, problem)
                answer.elapsed_ms = elapsed_ms
            results.append(answer)
        return Comparison(best_cost, results, [entry.algorithm for entry in entries])

    @described_by(FleetRequestSchema)
    def fleet(self, agents: Sequence[Agent], **fields: Unpack[FleetKeywords]) -> FleetPlan:
        """Plan paths for all the agents, on which no two collide: the best plan found in the time allowed."""
        with self._working() as context:
            question, budget = operations.read_fleet(self._body(fields, agents=agents), context)
            return FleetPlan(question, operations.find_plan(question, budget, context))

    def edited(self, edits: Sequence[Edit]) -> Self:
        """A new board with these edits made, and the same marks, heights and placement."""
        with self._working() as context:
            board = operations.edited_board({"board": self._board, "edits": edits}, context)
        return self._of(board)

    @overload
    def render(
        self, format: Literal["svg"] = ..., *, of: Subject = ..., **fields: Unpack[PictureKeywords]
    ) -> str: ...

    @overload
    def render(
        self, format: Literal["png"], *, of: Subject = ..., **fields: Unpack[PictureKeywords]
    ) -> bytes: ...

    @described_by(FleetRequestSchema, requests.FieldRequestSchema, requests.SolveRequestSchema)
    def render(
        self, format: str = "svg", *, of: Subject = "solve", **fields: Unpack[PictureKeywords]
    ) -> str | bytes:
        """Draw the cheapest route, as the text of an SVG or the bytes of a PNG.

        of="field" draws a field as a heat map, of="fleet" a plan, and of="board" the board alone.
        """
        load(_PictureSchema, {"format": format, "of": of})
        if of != "board":
            with self._working() as context:
                picture = operations.PICTURES[of](self._body(fields), context, format)
        elif fields:
            raise GridrouteError.at("/of", "invalid-request", 'of="board" takes no keyword but format.')
        else:
            picture = self._picture(format)
        return picture.decode() if format == "svg" else picture

    def __repr__(self) -> str:
        placed = "" if self.resolution is None else f", resolution {self.resolution:g}"
        return f"<Board {self.rows} x {self.cols}: {self.open_cells:,} open{placed}>"

    def __getstate__(self) -> tuple[bytes, int | None]:
        # The stored format is small, leaves out what was worked out, and opens in later releases.
        return encode_board(self._board).blob, self.max_breaks

    def __setstate__(self, state: tuple[bytes, int | None]) -> None:
        self._board = decode_board(state[0]).with_max_breaks(state[1])  # formats 1 and 2 hold no K

    def _picture(self, format: str) -> bytes:
        return render.draw_board(self._board, format)

    @classmethod
    def _of(cls, board: model.Board) -> Self:
        made = cls.__new__(cls)
        made._board = board
        return made

    @classmethod
    def _working(cls) -> AbstractContextManager[operations.Context]:
        return running.working(running.limits())

    def _body(self, fields: Mapping[str, Any], **more: object) -> dict[str, Any]:
        for name in _SETTLED_BY_BOARD.intersection(fields):
            if fields[name] is not None:
                detail = f"{name} cannot be given here: a Board has already been read."
                raise GridrouteError.at(f"/{name}", "invalid-request", detail)
        return {**fields, **more, "board": self._board}


@described_by(requests.SolveRequestSchema)
def solve(board: Board | Cells, **fields: Unpack[InlineKeywords]) -> Result:
    """Find the cheapest route across a Board, or across cells as `Board` takes them.

    Raises GridrouteError, with the code that the service would give. What is left out of a text, such as
    a table's header, gets a GridrouteWarning.
    """
    is_kept = isinstance(board, Board)
    body = board._body(fields) if isinstance(board, Board) else {"board": as_cells(board), **fields}
    with Board._working() as context:
        try:
            problem, budget = operations.read_problem(body, context)
        finally:
            issue_warnings(context.warnings)
        found = operations.solve_problem(problem, budget, context)
    is_kept = is_kept or problem.board.grid.own_bytes <= MAX_BYTES_KEPT_BY_RESULT
    return Result._of(found, problem if is_kept else None)
