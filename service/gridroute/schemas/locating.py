"""Points in metres become cells here, as soon as the board is known. Nothing further on meets one."""

from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any, cast

from gridroute.model.areas import Area, Region, check_on_board
from gridroute.model.board import Board
from gridroute.model.budget import checkpoint, reserve
from gridroute.model.cells import Point
from gridroute.model.closures import Closure, Closures
from gridroute.model.edits import Edit, Rect
from gridroute.model.errors import GridrouteError
from gridroute.model.locks import Lock, Locks
from gridroute.model.placement import HOW_TO_PLACE, Location, Position
from gridroute.model.shortcuts import Links
from gridroute.model.traffic import Mover, Traffic
from gridroute.schemas.fields import BYTES_PER_ITEM, ITEMS_PER_CHECKPOINT


def cell_of(location: Location, board: Board, pointer: str, may_be_off: bool = False) -> Point:
    """A row and a column pass as they are, for the question to check."""
    if not isinstance(location, Position):
        return location
    if board.placement is None:
        detail = f"A point in metres needs a board with a placement, and this one has none. {HOW_TO_PLACE}"
        raise GridrouteError.at(pointer, "invalid-request", detail)
    row, col = board.placement.cell_at(location, board.rows, board.cols)
    if not (may_be_off or (0 <= row < board.rows and 0 <= col < board.cols)):
        extent = board.placement.extent(board.rows, board.cols)
        detail = f"x {location.x:.12g}, y {location.y:.12g} is off the map, which has {extent}."
        raise GridrouteError.at(pointer, "out-of-bounds", detail)
    return row, col


def _each(locate: Callable[[Any, Board, str], Any], items: Sequence[Any], board: Board, pointer: str) -> Any:
    located = []
    for position, item in enumerate(items, 1):
        located.append(locate(item, board, f"{pointer}/{position - 1}"))
        if position % ITEMS_PER_CHECKPOINT == 0:
            checkpoint()
            reserve(ITEMS_PER_CHECKPOINT * BYTES_PER_ITEM)
    return tuple(located)


def cells_of(
    locations: Sequence[Location], board: Board, pointer: str, may_be_off: bool = False
) -> tuple[Point, ...]:
    """`pointer` is that of the list."""
    if Position in set(map(type, locations)):
        locations = _each(partial(cell_of, may_be_off=may_be_off), locations, board, pointer)
    return cast(tuple[Point, ...], tuple(locations))


def _edit(edit: Any, board: Board, pointer: str) -> Edit:
    where, to = edit
    if isinstance(where, Rect):
        return Edit(Rect(*cells_of(where, board, f"{pointer}/rect")), to)
    return Edit(cell_of(where, board, f"{pointer}/cell"), to)


def _edits(edits: Sequence[Any], board: Board, pointer: str) -> Any:
    return _each(_edit, edits, board, pointer) if {type(where) for where, _ in edits} - {tuple} else edits


def _link(link: Any, board: Board, pointer: str) -> Any:
    source, target = (
        cell_of(link.source, board, f"{pointer}/from"),
        cell_of(link.target, board, f"{pointer}/to"),
    )
    return link._replace(source=source, target=target)


def _links(links: Links, board: Board, pointer: str) -> Links:
    has_metres = any(isinstance(end, Position) for link in links for end in link[:2])
    return Links(_each(_link, links, board, pointer)) if has_metres else links


def _mover(mover: Mover, board: Board, pointer: str) -> Mover:
    return mover._replace(path=cells_of(mover.path, board, f"{pointer}/path"))


def _traffic(movers: Sequence[Mover], board: Board, pointer: str) -> Traffic:
    return Traffic(_each(_mover, movers, board, pointer), board.grid)


def _area(area: Any, board: Board, pointer: str) -> Area:
    if isinstance(area, Rect):
        return Region.checked(board, Rect(*cells_of(area, board, f"{pointer}/rect")), pointer)
    if isinstance(area, str):
        return Region.checked(board, area, pointer)
    check_on_board(board, points := cells_of(area, board, pointer), f"{pointer}/{{}}")
    return points


def _closure(closure: Closure, board: Board, pointer: str) -> Closure:
    return Closure(_area(closure.cells, board, f"{pointer}/cells"), *closure[1:])


def _closures(closures: Sequence[Closure], board: Board, pointer: str) -> Closures | None:
    return Closures(_each(_closure, closures, board, pointer), board.grid) if closures else None


def _lock(lock: Lock, board: Board, pointer: str) -> Lock:
    key, door = _area(lock.key, board, f"{pointer}/key"), _area(lock.door, board, f"{pointer}/door")
    return Lock(key, door, lock.required)


def _locks(locks: Sequence[Lock], board: Board, pointer: str) -> Locks | None:
    return Locks(_each(_lock, locks, board, pointer), board.grid) if locks else None


def _agent(agent: Mapping[str, Any], board: Board, pointer: str) -> dict[str, Any]:
    return in_cells(agent, board, pointer)


# Every field of a request that holds points
_LOCATORS: dict[str, Callable[[Any, Board, str], Any]] = {
    "start": cell_of,
    "goal": cell_of,
    **dict.fromkeys(("starts", "goals"), _area),
    **dict.fromkeys(("via", "sources", "targets", "previous"), cells_of),
    "path": partial(cells_of, may_be_off=True),  # leaving the board is a verdict, not a refusal
    "edits": _edits,
    "links": _links,
    "avoid": _traffic,
    "closures": _closures,
    "locks": _locks,
    "agents": partial(_each, _agent),
}


def in_cells(given: Mapping[str, Any], board: Board, pointer: str = "") -> dict[str, Any]:
    """A request's loaded fields, with a cell for each point. A pose leaves `start_yaw` or `goal_yaw`."""
    located = dict(given)
    for name, value in given.items():
        if name in _LOCATORS:
            located[name] = _LOCATORS[name](value, board, f"{pointer}/{name}")
            if isinstance(value, Position) and value.yaw is not None:
                located[f"{name}_yaw"] = value.yaw
    return located
