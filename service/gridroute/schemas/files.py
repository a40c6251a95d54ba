"""Map files, among which may be a JSON body that says how to read its own board, or how to edit another."""

from collections.abc import Callable, Sequence

from gridroute.formats.files import Fetch, File, Reading, ReadOptions, read_files
from gridroute.model.board import Board
from gridroute.model.errors import GridrouteError
from gridroute.model.limits import Limits
from gridroute.schemas.base import load
from gridroute.schemas.cells import EditField, TerrainField
from gridroute.schemas.fields import ListOf, Text
from gridroute.schemas.problems import Fields, check_list_lengths, edited_board, heights_of
from gridroute.schemas.requests import BoardBodySchema


class NewBoardSchema(BoardBodySchema):
    """A board and how to read it, or a stored board and how to change it."""

    base = Text("A stored board to start from, in place of board, cell_values and legend.")
    terrain = TerrainField("With base: a change to every cell of each named terrain, made before edits.")
    edits = ListOf("With base: changes to it. A word or a weight clears the cell's terrain.", EditField(""))


def load_board_body(body: object, limits: Limits) -> Fields:
    check_list_lengths(body, limits)
    return load(BoardBodySchema, body)


def read_upload(
    files: Sequence[File], options: ReadOptions, limits: Limits, fetch: Fetch | None = None
) -> Reading:
    return read_files(files, options, limits, lambda body: load_board_body(body, limits), fetch)


def read_new_board(
    files: Sequence[File], options: ReadOptions, limits: Limits, find_board: Callable[[str], Board]
) -> Reading:
    """As `read_upload`, where there are stored boards to start from."""

    def load_body(body: object) -> Fields:
        check_list_lengths(body, limits)
        given = load(NewBoardSchema, body)
        given["heights"] = heights_of(given, find_board)
        if "base" not in given:
            for name in given.keys() & {"terrain", "edits"}:
                detail = f"{name} needs base: store the board first, and give its board_id there."
                raise GridrouteError.at(f"/{name}", "invalid-request", detail)
            return given
        for name in ("board", "cell_values", "legend"):
            if name in given or getattr(options, name, None) is not None:
                detail = f"{name} cannot be given with base: a stored board has already been read."
                raise GridrouteError.at(f"/{name}", "invalid-request", detail)
        return {**given, "board": edited_board(find_board(given["base"]), given)}

    return read_files(files, options, limits, load_body)
