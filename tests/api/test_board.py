import copy
import gc
import io
import math
import pickle
import random
import weakref
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import gridroute
from gridroute import Board, GridrouteError, GridrouteWarning, operations
from tests.support.needs import ROOT
from tests.support.solving import call, random_conditions, random_point, random_request, refusal

ROWS = ["S..#", ".#..", "...G"]
INF = math.inf


def on_a_board(request):
    fields = dict(request)
    return Board(fields.pop("board"), legend=fields.pop("legend")), fields


def outcome(function, *arguments, **fields):
    try:
        return function(*arguments, **fields)
    except GridrouteError as error:
        return error


def with_nulls(costs):
    return [[None if cost == INF else cost for cost in row] for row in costs.tolist()]


def check_alike(answer, reply, **readers):
    """Each field of the reply is an attribute with the same value, or else both are the same refusal."""
    if isinstance(reply, GridrouteError):
        assert answer.to_problem() == reply.to_problem()
    else:
        assert {name: readers.get(name, lambda same: same)(getattr(answer, name)) for name in reply} == reply


@pytest.mark.parametrize("seed", range(40))
def test_a_route_is_the_services(seed):
    request = random_request(random.Random(seed)) | {"include": ["actions", "breakdown", "explored"]}
    board, fields = on_a_board(request)
    result = outcome(board.solve, **fields)
    check_alike(result, outcome(call, operations.solve, request))
    path = getattr(result, "path", [])[: None if seed % 2 else -1]
    check_alike(
        outcome(board.verify, path, **fields),
        outcome(call, operations.verify, request | {"path": path}),
        violation=lambda violation: violation and violation._asdict(),
    )


@pytest.mark.parametrize("seed", range(40))
def test_fields_and_matrices_are_the_services(seed):
    rng = random.Random(seed)
    request = random_conditions(rng)
    del request["goal"]
    board, fields = on_a_board(request)
    check_alike(
        outcome(board.field, **fields), outcome(call, operations.cost_field, request), costs=with_nulls
    )
    del request["start"], fields["start"]
    ends = {name: [random_point(rng, request["board"]) for _ in range(3)] for name in ("sources", "targets")}
    check_alike(
        outcome(board.matrix, *map(np.array, ends.values()), **fields),
        outcome(call, operations.matrix, request | ends),
        costs=with_nulls,
    )


def test_a_field_has_every_form_of_the_reply():
    fields = {"goal": (2, 3), "include": ["directions"], "max_cost": 3}
    field = Board(ROWS).field(**fields)
    for format in ("dense", "sparse"):
        reply = call(operations.cost_field, {"board": ROWS, "format": format, **fields})
        check_alike(field, reply, costs=with_nulls)
        assert Board(ROWS).field(**fields, format=format).to_dict() == reply
    assert Board(ROWS).field().directions is None
    assert "Cost to the goal" in field._repr_svg_()


def test_a_bad_query_of_a_batch_is_an_error_in_its_place():
    queries = [{"goal": (0, 2)}, {"goal": (9, 9)}, {"rules": {"turn_cost": 0}}]
    near, bad, far = Board(ROWS).batch(queries, rules={"turn_cost": 5, "step_cost": 2})
    assert (type(near), near.cost, far.cost) == (gridroute.Result, 4, 10)
    assert (bad.code, bad.errors[0].pointer) == ("out-of-bounds", "/queries/1/goal")
    assert refusal(Board(ROWS).batch, queries, start=(9, 9)).code == "out-of-bounds"


def test_a_comparison_holds_results_and_errors():
    board = Board(["00010", "01000", "00001", "00100", "10000"])
    names = ["astar", "layered-bfs"]
    comparison = board.compare(preset="race-track", algorithms=names)
    exact, unable = comparison.results
    assert (comparison.algorithms, unable.code) == (names, "unsupported")
    assert comparison.best_cost == exact.cost == board.solve(preset="race-track").cost
    assert exact.elapsed_ms > 0


def test_an_edited_board_is_a_new_one_with_the_same_marks_and_placement():
    board = Board(["S.S", ".#G"], resolution=0.5, origin=(1, -2, 0))
    edited = board.edited([{"cell": (1, 1), "to": {"weight": 3}}, {"cell": (0, 1), "to": "solid"}])
    assert np.array_equal(edited.to_array(), [[1, np.nan, 1], [1, 3, 1]], equal_nan=True)
    assert board.to_array().tolist() == board.edited([]).to_array().tolist() == [[1, 1, 1], [1, INF, 1]]
    assert (edited.start_marks, edited.resolution, edited.origin) == (((0, 0), (0, 2)), 0.5, (1, -2, 0))
    assert refusal(board.edited, [{"cell": (2, 0), "to": "wall"}]).errors[0].pointer == "/edits/0/cell"


def test_a_board_never_changes():
    cells = np.zeros((3, 3), np.uint8)
    board = Board(cells)
    cells[:, 1] = 1
    board.to_array()[:] = INF
    board.field().costs[:] = 0
    board.solve(edits=[{"cell": (row, 1), "to": "wall"} for row in range(3)])
    assert board.solve().cost == board.field().costs[2, 2] == 4
    for name in ("rows", "resolution", "anything"):
        with pytest.raises(AttributeError):
            setattr(board, name, 1)


def test_threads_with_edits_of_their_own_share_a_board():
    board, rules = Board(np.zeros((70, 70), np.uint8)), {"diagonals": "no-corner-cutting"}

    def cost(gap):
        edits = [{"cell": (row, 35), "to": "wall"} for row in range(70) if row != gap]
        return board.solve(goal=(0, 69), rules=rules, edits=edits).cost

    gaps = list(range(70)) * 3
    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(cost, gaps)) == list(map(cost, gaps))


@pytest.mark.parametrize("again", [copy.copy, copy.deepcopy, lambda board: pickle.loads(pickle.dumps(board))])
def test_a_copy_or_a_pickle_is_the_same_board(again):
    board = Board(["S~#", "@.G"], legend={"~": {"weight": 2.5}}, resolution=0.05)
    other = again(board)
    assert other.solve().to_dict() == board.solve().to_dict()
    assert (other.resolution, other.origin, other.goal_marks) == (0.05, (0, 0, 0), ((1, 2),))
    assert np.array_equal(again(board.field()).costs, board.field().costs)


def test_terrain_and_exits_survive_an_edit_and_a_pickle():
    board = Board(["S~~G", ">..."], legend={"~": {"terrain": "sand"}, ">": {"exits": ["E"]}})
    board = pickle.loads(pickle.dumps(board.edited([{"rect": [(0, 2), (1, 2)], "to": {"weight": 2}}])))
    assert board.terrain_counts == {"sand": 1}
    assert board.solve(terrain={"sand": {"weight": 1.5}}).cost == 4.5
    assert board.solve(start=(1, 0), goal=(0, 0)).moves == 3


def test_a_pickle_leaves_out_what_was_worked_out_and_a_results_board():
    board = Board(np.random.default_rng(1).uniform(1, 2, (300, 300)), cell_values="weights")
    before = pickle.dumps(board)
    result = board.solve(goal=(3, 3), rules={"agent_size": 2})
    assert pickle.dumps(board) == before
    assert len(pickle.dumps(result)) < 2000
    assert pickle.loads(pickle.dumps(result)).to_dict() == result.to_dict()


def test_a_result_of_solve_does_not_keep_a_large_board_alive(monkeypatch):
    boards, solve_problem = [], operations.solve_problem

    def watched(problem, *rest):
        boards.append(weakref.ref(problem.board))
        return solve_problem(problem, *rest)

    monkeypatch.setattr(operations, "solve_problem", watched)
    results = [gridroute.solve(np.zeros((side, side), np.uint8)) for side in (20, 400)]
    gc.collect()
    assert [board() is not None for board in boards] == [True, False]
    assert [result._repr_svg_() is not None for result in results] == [True, False]


def test_arrays_are_read_as_other_libraries_hold_them():
    raster = np.ma.masked_equal([[1, 2, INF], [np.nan, 0.5, 7]], 7)
    read = Board(raster, cell_values="weights").to_array()
    assert np.array_equal(read, [[1, 2, INF], [np.nan, 0.5, np.nan]], equal_nan=True)
    mask = np.array([[True, True, False]])
    assert Board(mask, cell_values="walkable").open_cells == 2
    assert Board(mask, cell_values="walls").open_cells == 1
    assert "cell_values" in refusal(Board, mask).detail

    class Frame:
        def __array__(self, dtype=None, copy=None):
            return np.zeros((2, 3))

    assert Board(Frame()).shape == (2, 3) and gridroute.solve(Frame()).cost == 3


def test_a_map_is_opened_with_the_files_that_it_names():
    office = Board.open(ROOT / "examples/office.yaml", unknown="open")
    assert office.resolution and office.open_cells > Board.open(str(ROOT / "examples/office.yaml")).open_cells
    assert Board.open(io.BytesIO(b"a,b\n0,0\n"), header=True, resolution=2).shape == (1, 2)
    assert Board.open(ROOT / "examples/office.yaml", resolution=7).resolution == 7
    with pytest.raises(FileNotFoundError):
        Board.open(ROOT / "examples/none.txt")
    with pytest.raises(TypeError, match="binary"):
        Board.open(io.StringIO("..."))


def test_a_warning_points_at_the_callers_line():
    table = "0,1,2\n4,1,6\n9,8,7\n"
    with pytest.warns(GridrouteWarning) as caught:
        Board(table, cell_values="weights")
        Board.open(io.BytesIO(table.encode()), cell_values="weights")
        gridroute.solve(table, cell_values="weights")
    assert [warning.filename for warning in caught] == [__file__] * 3


@pytest.mark.parametrize(
    ("attempt", "words"),
    [
        (lambda: Board(ROWS, resolution=0), "above 0"),
        (lambda: Board(ROWS, resolution=1, origin=(0, 0)), "[x, y, yaw]"),
        (lambda: Board(ROWS, resolution=1, origin=(0, np.nan, 0)), "finite"),
        (lambda: Board(ROWS, origin=(0, 0, 0)), "resolution"),
        (lambda: Board(ROWS, legnd={}), "'legend'"),
        (lambda: Board(ROOT / "examples/maze.txt"), "Board.open"),
        (lambda: Board.open(ROOT / "examples/office.yaml", unkown="open"), "'unknown'"),
        (lambda: Board.open(ROOT / "examples/office.yaml", unknown="opne"), "'open'"),
        (lambda: Board(ROWS).solve(turn_cost=1), "inside 'rules'"),
        (lambda: Board(ROWS).solve(rules={"turn_cots": 1}), "'turn_cost'"),
        (lambda: Board(ROWS).solve(board=ROWS), "already been read"),
        (lambda: gridroute.solve(Board(ROWS), cell_values="weights"), "already been read"),
        (lambda: Board(ROWS).render("gif"), "svg, png"),
        (lambda: Board(ROWS).render(of="matrix"), "field"),
        (lambda: Board(ROWS).render(of="board", goal=(0, 0)), "no keyword"),
    ],
)
def test_what_is_not_understood_is_refused_with_the_fix(attempt, words):
    error = refusal(attempt)
    assert error.code == "invalid-request" and words in error.detail


def test_a_picture_is_the_services(client):
    board, body = Board(ROWS), {"board": ROWS, "start": [0, 1]}
    assert board.render(start=(0, 1)) == client.post("/v1/render", json=body).text
    served = client.post("/v1/render?of=field&format=png", json=body).data
    assert board.render(format="png", of="field", start=(0, 1)) == served


def test_a_board_a_result_and_a_field_show_themselves_in_a_notebook():
    board = Board(ROWS)
    shown = {"board": board, "solve": board.solve(), "field": board.field()}
    for subject, thing in shown.items():
        assert thing._repr_svg_() == board.render(of=subject)
        assert thing._repr_png_() == board.render("png", of=subject)
    assert board.batch([{}])[0]._repr_svg_() == board.render()


def test_a_repr_is_one_short_line():
    board = Board(ROWS, resolution=0.5)
    things = [
        board,
        board.solve(),
        board.solve(goal=(0, 3)),
        board.field(),
        board.matrix([(0, 0)], [(0, 1)] * 2),
    ]
    things += [
        board.verify(things[1].path),
        board.verify([(0, 0), (2, 2)]),
        board.compare(algorithms=["astar"]),
    ]
    assert list(map(repr, things)) == [
        "<Board 3 x 4: 10 open, resolution 0.5>",
        "<Result solved: cost 5, 5 moves>",
        "<Result unreachable: goal-blocked>",
        "<CostField 3 x 4: 10 reachable>",
        "<CostMatrix 1 source x 2 targets>",
        "<Verdict valid: cost 5, best cost 5>",
        "<Verdict invalid: [2, 2] is not next to the point before it.>",
        "<Comparison of 1 algorithm: best cost 5>",
    ]
