"""From a request's loaded fields to a question of the model: its defaults, and the limits on its size."""

from collections.abc import Callable, Mapping, Sized
from dataclasses import fields, replace
from functools import lru_cache
from typing import Any, TypeVar

from gridroute.formats.inline import read_inline
from gridroute.formats.placing import with_placement
from gridroute.formats.reading import ReadWarning
from gridroute.model.areas import MAX_AREA_POINTS, Area, Region, check_on_board
from gridroute.model.board import Board
from gridroute.model.cells import FREE, Point
from gridroute.model.distortion import WHY_DISTORTED, needs_squares
from gridroute.model.edits import Edit
from gridroute.model.errors import GridrouteError
from gridroute.model.fleet import DEFAULT_IMPROVE_MS, Agent, FleetQuestion, check_fleet_rules
from gridroute.model.limits import Limits
from gridroute.model.questions import FieldQuestion, MatrixQuestion, Problem, check_edits
from gridroute.model.rules import PRESETS, Rules
from gridroute.schemas.base import load
from gridroute.schemas.fields import is_sequence
from gridroute.schemas.locating import in_cells
from gridroute.schemas.requests import QuerySchema
from gridroute.search.snapping import Snapper

Fields = Mapping[str, Any]
Asked = TypeVar("Asked", Problem, MatrixQuestion, FieldQuestion)

_FIELD_NAMES = {
    kind: {each.name for each in fields(kind)} for kind in (Problem, MatrixQuestion, FieldQuestion)
}

# What a stored board stands in for
INLINE_BOARD_FIELDS = ("board", "cell_values", "legend", "resolution", "origin")

# Making an edit for one query takes about as long as copying this many cells, and any patch this many edits.
CELLS_PER_EDIT, EDITS_PER_PATCH = 100, 100

_AREAS, _AREAS_WITHIN = ("starts", "goals"), {"closures": ("cells",), "locks": ("key", "door")}
_PATHS_WITHIN = {"avoid": ("path", "the paths to avoid"), "agents": ("previous", "the previous paths")}
# field: (its limit, what it lists)
_LIMITED_LISTS = {
    "starts": ("max_goals", "starts"),
    "goals": ("max_goals", "goals"),
    "via": ("max_via", "waypoints"),
    "path": ("max_path_points", "points in the path"),
    "edits": ("max_edits", "edits"),
    "terrain": ("max_legend_entries", "terrain entries"),
    "links": ("max_links", "links"),
    "agents": ("max_agents", "agents"),
    "avoid": ("max_agents", "agents to avoid"),
    "legend": ("max_legend_entries", "legend entries"),
    "sources": ("max_matrix_entries", "sources"),
    "targets": ("max_matrix_entries", "targets"),
}


def _check_areas_within(name: str, entries: Any) -> None:
    areas: Any = (
        entry.get(key) for entry in entries if isinstance(entry, Mapping) for key in _AREAS_WITHIN[name]
    )
    points = max(
        len(entries), sum(len(area) if is_sequence(area) else int(area is not None) for area in areas)
    )
    if points > MAX_AREA_POINTS:
        detail = f"Too many points in {name}: {points:,}, and the limit is {MAX_AREA_POINTS:,}."
        raise GridrouteError.at(f"/{name}", "too-large", detail)


def check_list_lengths(body: object, limits: Limits) -> None:
    """Run on a raw body, so that a list past its limit is refused before any of it is read."""
    if isinstance(body, dict):
        for name, value in body.items():
            if name in _AREAS and not is_sequence(value):  # a rectangle or a terrain is one entry
                continue
            if name in _AREAS_WITHIN and is_sequence(value):
                _check_areas_within(name, value)
            if name in _LIMITED_LISTS and isinstance(value, Sized) and getattr(value, "shape", None) != ():
                limit, what = _LIMITED_LISTS[name]
                limits.check(limit, len(value), what, f"/{name}")
            if name in _PATHS_WITHIN and is_sequence(value):
                key, what = _PATHS_WITHIN[name]
                paths = (entry.get(key) for entry in value if isinstance(entry, Mapping))
                points = sum(len(path) for path in paths if path is not None and is_sequence(path))
                limits.check("max_path_points", points, f"points in {what}", f"/{name}")


def heights_of(given: Fields, find_board: Callable[[str], Board] | None) -> Any:
    """For `Board.with_heights`."""
    heights = given.get("heights")
    return find_board(heights) if find_board and isinstance(heights, str) else heights


def board_of(
    given: Fields, limits: Limits, find_board: Callable[[str], Board] | None, warnings: list[ReadWarning]
) -> Board:
    """Adds to `warnings` what the reader of an inline board has to say."""
    return _cells_of(given, limits, find_board, warnings).with_heights(heights_of(given, find_board))


def _cells_of(
    given: Fields, limits: Limits, find_board: Callable[[str], Board] | None, warnings: list[ReadWarning]
) -> Board:
    if "board_id" not in given:
        if "board" not in given:
            raise GridrouteError.at("/board", "invalid-request", "Give a board, or the board_id of one.")
        if isinstance(given["board"], Board):  # the command line reads its own files
            return given["board"]
        reading = read_inline(given["board"], given.get("cell_values"), given.get("legend"), limits)
        reading = with_placement(reading, given.get("resolution"), given.get("origin"))
        warnings += reading.warnings
        return reading.board
    for name in INLINE_BOARD_FIELDS:
        if name in given:
            detail = f"{name} cannot be given with board_id: a stored board has already been read."
            raise GridrouteError.at(f"/{name}", "invalid-request", detail)
    if find_board is None:
        raise GridrouteError.at("/board_id", "unsupported", "Stored boards exist only in the service.")
    return find_board(given["board_id"])


@lru_cache(maxsize=256)
def _known_rules(preset: str | None, chosen: tuple[tuple[str, Any], ...]) -> Rules:
    """Callers send the same few rules again and again, and a Rules keeps what it has worked out."""
    return Rules.of(preset, dict(chosen))


def edits_of(given: Fields) -> tuple[Edit, ...]:
    """Those of `terrain`, and then `edits`."""
    edits: tuple[Edit, ...] = given.get("edits", ())
    if "terrain" not in given:
        return edits
    return tuple(Edit(*entry) for entry in sorted(given["terrain"].items())) + edits


def edited_board(board: Board, given: Fields) -> Board:
    """A board of its own, with the `terrain` and `edits` of these fields made."""
    check_edits(board, edits := edits_of(in_cells(given, board)))
    return board.edited(edits)


def _question(kind: type[Asked], given: Fields, board: Board, **worked_out: Any) -> Asked:
    """Each field of the request goes into the question's field of that name, unless it is worked out."""
    chosen, edits = given.get("rules", {}), edits_of(given)
    if board.max_breaks is not None and "preset" in given and "max_breaks" in PRESETS[given["preset"]].needs:
        chosen = {"max_breaks": board.max_breaks, **chosen}  # the K of a judge's input
    rules = _known_rules(given.get("preset"), tuple(chosen.items()))
    if board.distortion and "distance" not in chosen and rules.distance == "steps":
        detail = (
            f"Say what a move pays for, since {WHY_DISTORTED}. Use the preset least-cost-path or hiking, or "
            'set the rule `distance` to "ground" for true metres, or to "steps" to count moves.'
        )
        raise GridrouteError.at("/rules/distance", "invalid-request", detail)
    if board.distortion and given.get("snap"):
        raise needs_squares("snap", "/snap")
    breaks_for_free = rules.max_breaks and "break_cost" not in chosen
    if breaks_for_free and (board.grid.weights is not None or any(edit.to.weight != 1 for edit in edits)):
        detail = (
            "With max_breaks on a board that has weights, give break_cost (0 is allowed): "
            "a wall weighs 1, so breaking it could be cheaper than crossing rough ground."
        )
        raise GridrouteError.at("/rules/break_cost", "invalid-request", detail)
    names = _FIELD_NAMES[kind]
    asked: dict[str, Any] = {name: value for name, value in given.items() if name in names}
    asked.update(worked_out, board=board, rules=rules, edits=edits)
    if "start_yaw" in given:
        asked["start_heading"] = heading_at(given, "start", rules, board)
    if "goal_yaw" in given:
        asked["goal_heading"] = heading_at(given, "goal", rules, board)
    return _snapped(kind(**asked), given)


def heading_at(given: Fields, end: str, rules: Rules, board: Board) -> int:
    """At the start or the goal. A yaw is no fault where headings do not matter, since every pose has one."""
    heading: int = given.get(f"{end}_heading", FREE)
    if (yaw := given.get(f"{end}_yaw")) is None:
        return heading
    if heading != FREE:
        detail = f"The {end} has a yaw, so it cannot have a {end}_heading too. Keep one."
        raise GridrouteError.at(f"/{end}_heading", "invalid-request", detail)
    assert board.placement is not None  # only a point in metres has a yaw
    return board.placement.nearest_heading(yaw, rules.diagonals != "never") if rules.heeds_headings else FREE


def _snapped(question: Asked, given: Fields) -> Asked:
    """With its points moved as `snap` allows."""
    if "snap" not in given:
        return question
    moved: dict[str, Any] = {}
    with question.prepared() as grid:
        snapper = Snapper(question, grid, given["snap"])
        if starts := getattr(question, "starts", None):
            if not isinstance(starts, Region):
                moved["starts"] = snapper.snapped(starts, "/starts/{}")
        elif start := getattr(question, "start", None):
            (moved["start"],) = snapper.snapped([start], "/start")
        if (goals := getattr(question, "goals", None)) and not isinstance(goals, Region):
            pointer = "/goals/{}" if "goals" in given or len(goals) > 1 else "/goal"
            goals = snapper.snapped(given.get("goals", goals), pointer)
            moved["goals"] = goals if isinstance(question, FieldQuestion) else tuple(dict.fromkeys(goals))
        for name in ("via", "sources", "targets"):
            if points := getattr(question, name, None):
                moved[name] = snapper.snapped(points, f"/{name}/{{}}")
    return replace(question, snapped=tuple(snapper.moves), **moved)


def _start_of(given: Fields, board: Board) -> Point:
    if "starts" in given:
        if "start" in given or not given["starts"]:
            detail = "Give start or starts, not both." if "start" in given else "starts must not be empty."
            raise GridrouteError.at("/starts", "invalid-request", detail, mentions=("start", "starts"))
        first_start: Point = given["starts"][0]
        return first_start
    if "start" in given:
        start: Point = given["start"]
        return start
    if len(board.start_marks) > 1:
        first, second = board.start_marks[:2]
        detail = f"The board has S marks at {list(first)} and {list(second)}. Keep one, or give `start`."
        raise GridrouteError.at(f"/board/{second[0]}/{second[1]}", "invalid-board", detail)
    return board.start_marks[0] if board.start_marks else (0, 0)


def _goals_of(given: Fields, board: Board, limits: Limits) -> Area:
    if "goal" in given:
        if "goals" in given:
            raise GridrouteError.at("/goals", "invalid-request", "Give goal or goals, not both.")
        return (given["goal"],)
    if "goals" in given:
        goals: Area = given["goals"]
        if not goals:
            raise GridrouteError.at("/goals", "invalid-request", "goals must not be empty.")
        distinct = goals if isinstance(goals, Region) else tuple(dict.fromkeys(goals))
        return distinct if len(distinct) < len(goals) else goals  # a batch keeps one copy
    limits.check("max_goals", len(board.goal_marks), "goal marks", "/board")
    return board.goal_marks or ((board.rows - 1, board.cols - 1),)


def problem_of(given: Fields, board: Board, limits: Limits) -> Problem:
    return _question(
        Problem,
        given,
        board,
        start=_start_of(given, board),
        goals=_goals_of(given, board, limits),
        nearest=given.get("if_unreachable") == "nearest",
        include=frozenset(given.get("include", ())),
    )


def matrix_question(given: Fields, board: Board, limits: Limits) -> MatrixQuestion:
    entries = len(given["sources"]) * len(given["targets"])
    limits.check("max_matrix_entries", entries, "matrix entries", "/targets")
    return _question(MatrixQuestion, given, board)


def field_question(given: Fields, board: Board, limits: Limits) -> FieldQuestion:
    has_start, has_goals = "start" in given or "starts" in given, "goal" in given or "goals" in given
    goals, include = _goals_of(given, board, limits) if has_goals else (), given.get("include", ())
    return _question(
        FieldQuestion,
        given,
        board,
        start=_start_of(given, board) if has_start or not has_goals else None,
        goals=given.get("goals", goals),  # with any that are there twice, since nearest counts them
        lists_goals="goals" in given,
        directions="directions" in include,
        nearest="nearest" in include,
    )


def _agent(given: dict[str, Any], rules: Rules, board: Board, pointer: str) -> Agent:
    try:
        timing = {name: given[name] for name in ("hold", "stays", "previous") if name in given}
        return Agent(given["start"], given["goal"], heading_at(given, "start", rules, board), **timing)
    except GridrouteError as error:
        raise error.under(pointer) from None


def fleet_question(given: Fields, board: Board) -> FleetQuestion:
    check_fleet_rules(list(given.get("rules", ())))
    rules = Rules(**given.get("rules", {}))
    return FleetQuestion(
        board=board,
        rules=rules,
        edits=edits_of(given),
        agents=tuple(
            _agent(each, rules, board, f"/agents/{number}") for number, each in enumerate(given["agents"])
        ),
        improve_ms=given.get("improve_ms", DEFAULT_IMPROVE_MS),
        closures=given.get("closures"),
        include=frozenset(given.get("include", ())),
    )


def _laid_over(top: Fields, query: Fields) -> dict[str, Any]:
    """A batch's query, with the top level's fields wherever it is silent."""
    merged = {**top, **query}
    for name in ("rules", "terrain"):
        if name in top and name in query:
            merged[name] = top[name] | query[name]
    if "edits" in top and "edits" in query:
        merged["edits"] = top["edits"] + query["edits"]
    for name, other in (("goal", "goals"), ("goals", "goal"), ("start", "starts"), ("starts", "start")):
        if name in query and other not in query:
            merged.pop(other, None)
    for name, yaw in (
        ("start", "start_yaw"),
        ("starts", "start_yaw"),
        ("goal", "goal_yaw"),
        ("goals", "goal_yaw"),
    ):
        if name in query and yaw not in query:  # a yaw goes with its point
            merged.pop(yaw, None)
    return merged


def check_shared_fields(top: Fields, board: Board) -> None:
    """A point off the board at a batch's top level is the batch's fault, not each query's."""
    for name in ("start", "goal"):
        if name in top:
            check_on_board(board, [top[name]], f"/{name}")
    check_on_board(board, top.get("via", ()), "/via/{}")
    check_edits(board, edits_of(top))


def _may_name_terrain(query: Fields) -> bool:
    has_named_area = any(isinstance(query.get(name), str) for name in _AREAS)
    return has_named_area or any(query.get(name) is not None for name in ("terrain", *_AREAS_WITHIN))


def with_edits_made(top: Fields, board: Board) -> tuple[Fields, Board]:
    """A batch with its top-level edits made once, on a copy of the board, where that is the quicker."""
    edits, queries = edits_of(top), top["queries"]
    if not edits or len(queries) * (len(edits) + EDITS_PER_PATCH) * CELLS_PER_EDIT < board.rows * board.cols:
        return top, board
    if any(isinstance(query, Mapping) and _may_name_terrain(query) for query in queries):
        return top, board  # a query's terrain is that before the top level's edits
    return {name: value for name, value in top.items() if name not in ("terrain", "edits")}, board.edited(
        edits
    )


def query_problem(top: Fields, raw_query: object, board: Board, limits: Limits) -> Problem:
    check_list_lengths(raw_query, limits)
    query = in_cells(load(QuerySchema, raw_query), board)
    if "edits" in query:
        check_edits(board, query["edits"])
    return problem_of(_laid_over(top, query), board, limits)
