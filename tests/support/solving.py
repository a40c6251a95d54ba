"""Random requests, and holding the product's answers to the oracle."""

import cmath
import random

import orjson
import pytest
from hypothesis import HealthCheck, settings
from hypothesis import strategies as st

import gridroute
from gridroute import operations
from gridroute.model.limits import Limits
from gridroute.search.solvers import SOLVERS
from tests.support.needs import IS_THOROUGH
from tests.support.oracle import NAMES, Oracle
from tests.support.traffic_oracle import TrafficOracle

EXACT = ["auto", *(name for name, solver in SOLVERS.items() if solver.exact)]
WEIGHTS = {"a": 2, "b": 9, "c": 255, "d": 0.25, "e": 0, "f": 1000.5}
LEGEND = {symbol: {"weight": weight} for symbol, weight in WEIGHTS.items()}
DIAGONALS = ["no-corner-cutting", "corner-cutting", "always"]
LEAST_EXAMPLES = 10
REPLAYED = (
    *("moves", "turns", "waits", "breaks", "broken_walls", "end"),
    *("links_used", "jumps_used", "keys", "end_heading"),
)

# Hypothesis favours small and plain choices, which suits single rules. A seeded generator mixes them better.
# It is a plain one, since that of `st.randoms` takes many times as long over each number.
randoms = st.builds(random.Random, st.integers(0, 2**64 - 1))


class Drawn:
    """Stands in for a generator, but Hypothesis draws each cell and rule, and so can shrink a failure.

    A choice shrinks toward the first, and a chance toward not being taken: an open cell, a rule left out.
    """

    def __init__(self, draw):
        self._draw = draw

    def randint(self, least, most):
        return self._draw(st.integers(least, most))

    def randrange(self, count):
        return self.randint(0, count - 1)

    def random(self):
        return (99 - self.randrange(100)) / 100

    def uniform(self, least, most):
        return least + (most - least) * self.randrange(101) / 100

    def choice(self, options):
        return options[self.randrange(len(options))]

    def sample(self, options, count):
        left = list(options)
        return [left.pop(self.randrange(len(left))) for _ in range(count)]


@st.composite
def drawn(draw, make, **options):
    """What `make(rng, **options)` gives, with every choice in it drawn by Hypothesis."""
    return make(Drawn(draw), **options)


def seeded(examples):
    """A quick run tries only the first of them."""
    return settings(
        max_examples=examples if IS_THOROUGH else max(examples // 4, min(examples, LEAST_EXAMPLES)),
        derandomize=True,
        deadline=None,
        database=None,
        suppress_health_check=list(HealthCheck),
    )


def call(operation, body, threads=1, **limits):
    """An operation's reply, as a caller would parse it."""
    context = operations.Context(Limits(**limits), threads=threads)
    return orjson.loads(operations.encode(operation(body, context)))


def refusal(function, *arguments, **fields):
    with pytest.raises(gridroute.GridrouteError) as raised:
        function(*arguments, **fields)
    return raised.value


def random_board(rng, most_side, walls=None, others=""):
    rows, cols = rng.randint(1, most_side), rng.randint(1, most_side)
    walls = rng.choice([0, 0.1, 0.2, 0.3, 0.5]) if walls is None else walls
    return [
        "".join(
            rng.choice("####@") if rng.random() < walls else rng.choice("." + others) for _ in range(cols)
        )
        for _ in range(rows)
    ]


def random_point(rng, board):
    return [rng.randrange(len(board)), rng.randrange(len(board[0]))]


def random_trip(rng, board):
    """A request with an open start."""
    row, col = start = random_point(rng, board)
    board = [*board[:row], board[row][:col] + "." + board[row][col + 1 :], *board[row + 1 :]]
    return {"board": board, "legend": LEGEND, "start": start, "goal": random_point(rng, board)}


def random_rules(rng):
    def cost():
        return rng.choice([0, 1, 1, 2, 5, 100, 0.1, 0.5, 2.75])

    rules = {
        name: cost() for name in ("start_cost", "step_cost", "turn_cost", "wait_cost") if rng.random() < 0.5
    }
    if rng.random() < 0.4:
        rules |= {"max_breaks": rng.choice([1, 1, 2, 3, 6]), "break_cost": rng.choice([0, cost()])}
    elif rng.random() < 0.2:
        rules["agent_size"] = rng.choice([2, 2, 3])
    if rng.random() < 0.4:
        rules["cycle"] = {"day": rng.randint(1, 3), "night": rng.randint(0, 4), "offset": rng.randint(-2, 9)}
    if rng.random() < 0.4:
        rules["diagonals"] = rng.choice(DIAGONALS)
        if rng.random() < 0.6:
            rules["diagonal_factor"] = rng.choice([0, 0.4, 1, 1.5, 2, 3])
    return rules


def random_exits(rng):
    return rng.sample(NAMES, rng.choice([0, 1, 4, 6, 7, 7, 8]))


def random_change(rng):
    """What an edit or `terrain` may make of a cell."""
    weight, exits = {"weight": rng.choice([0, 0.5, 3, 300])}, {"exits": random_exits(rng)}
    return rng.choice(["open", "open", "wall", "solid", weight, weight, exits, exits, weight | exits])


def add_cells(rng, request):
    """Exits and terrain in the legend, `terrain`, and edits of rectangles and of exits."""
    meanings = {
        "p": {"exits": random_exits(rng)},
        "q": {"exits": random_exits(rng), "weight": 2},
        "r": {"exits": random_exits(rng), "kind": "wall"},
        "t": {"terrain": "sand"},
        "u": {"terrain": "mud", "weight": 4, "exits": random_exits(rng)},
        "v": {"terrain": "water", "kind": rng.choice(["wall", "solid"])},
    }
    symbols, share = rng.sample(list(meanings), rng.randint(0, 4)), rng.choice([0.1, 0.3])
    board = request["board"] = [
        "".join(rng.choice(symbols) if symbols and rng.random() < share else symbol for symbol in row)
        for row in request["board"]
    ]
    request["legend"] = request["legend"] | {symbol: meanings[symbol] for symbol in symbols}
    names = [meanings[symbol]["terrain"] for symbol in "tuv" if symbol in "".join(board)]
    if names and rng.random() < 0.7:
        request["terrain"] = {
            name: random_change(rng) for name in rng.sample(names, rng.randint(1, len(names)))
        }
    for _ in range(rng.choice([0, 0, 1, 3])):
        corners = [random_point(rng, board), random_point(rng, board)]
        where = rng.choice([{"rect": corners}, {"cell": corners[0]}])
        request.setdefault("edits", []).append(where | {"to": random_change(rng)})


def add_links(rng, request):
    links = request["links"] = []
    for _ in range(rng.choice([1, 2, 6])):
        ends = [random_point(rng, request["board"]), random_point(rng, request["board"])]
        if links and rng.random() < 0.2:
            ends = rng.sample([links[-1]["from"], links[-1]["to"]], 2)
        apart = [abs(a - b) for a, b in zip(*ends, strict=True)]
        if (max(apart) if "diagonals" in request["rules"] else sum(apart)) > 1:
            links.append({"from": ends[0], "to": ends[1]})
            if rng.random() < 0.6:
                links[-1]["cost"] = rng.choice([0, 0.25, 1, 2.5, 40])
            if rng.random() < 0.6:
                links[-1]["both_ways"] = rng.random() < 0.7


def add_weighting(rng, request):
    request["rules"]["weighting"] = rng.choice(["entered", "mean", "mean", "visited", "visited"])


def add_steering(rng, request):
    rules = request["rules"]
    if rng.random() < 0.4:
        rules["min_straight"] = rng.choice([1, 2, 2, 3])
    if rng.random() < 0.4:
        rules["max_straight"] = rules.get("min_straight", 1) + rng.choice([0, 1, 2])
    if rng.random() < 0.5:
        rules["max_turn_angle"] = rng.choice([0, 45, 90, 90, 135, 180])
    if rng.random() < 0.3:
        rules["strict_headings"] = True


def in_metres(rng, request, point):
    """Somewhere in that cell, if the board has a placement."""
    if "resolution" not in request or isinstance(point, dict) or rng.random() < 0.3:
        return point
    (left, bottom, yaw), side = request.get("origin", (0, 0, 0)), request["resolution"]
    up = len(request["board"]) - 1 - point[0]
    on_board = complex(point[1] + rng.uniform(0.01, 0.99), up + rng.uniform(0.01, 0.99))
    place = complex(left, bottom) + on_board * cmath.rect(side, yaw)
    return {"x": place.real, "y": place.imag}


def add_metres(rng, request):
    """A placement, edits and links in metres, and a round agent where the other rules allow one."""
    if rng.random() < 0.7:
        request["resolution"] = rng.choice([0.05, 0.1, 0.25, 3])
        if rng.random() < 0.7:
            request["origin"] = [
                rng.choice([-15.1, 0, 2]),
                rng.choice([-0.3, 7.25]),
                rng.choice([0, 0.3, -2.5, 7]),
            ]
    for edit in request.get("edits", []):
        if "cell" in edit:
            edit["cell"] = in_metres(rng, request, edit["cell"])
        else:
            edit["rect"] = [in_metres(rng, request, corner) for corner in edit["rect"]]
    for link in request.get("links", []):
        link |= {end: in_metres(rng, request, link[end]) for end in ("from", "to")}
    rules, side = request["rules"], request.get("resolution", 1)
    if "max_breaks" in rules or "agent_size" in rules:
        return
    if rng.random() < 0.5:
        rules["clearance"] = {
            "distance": side * rng.choice([0.5, 1, 2, 3.3]),
            "weight": rng.choice([0, 1, 7.5]),
        }
    if rng.random() < 0.5:
        rules["agent_radius"] = side * rng.choice([0, 0.2, 0.5, 0.6, 0.5**0.5, 1, 1.5])
        oracle = Oracle(request)
        if room := list(filter(oracle.is_open, oracle.cells)):
            request["start"] = list(rng.choice(room))
            request["goal"] = list(rng.choice([*room, request["goal"]]))
        elif rng.random() < 0.9:  # or else too many requests would end at a blocked start
            rules["agent_radius"] = side * 0.4


def with_poses_and_snap(rng, request):
    """The ends and the waypoints of a whole request in metres, perhaps with yaws, and perhaps a `snap`."""
    request = dict(request)
    if rng.random() < 0.7:
        request["snap"] = request.get("resolution", 1) * rng.choice([0, 1, 2**0.5, 2, 2.5, 1000])
        request["start"] = rng.choice([request["start"], random_point(rng, request["board"])])
    for name in filter(request.__contains__, ("goals", "via")):
        request[name] = [in_metres(rng, request, point) for point in request[name]]
    for end in ("start", "goal"):
        if end in request:
            request[end] = in_metres(rng, request, request[end])
            if isinstance(request[end], dict) and f"{end}_heading" not in request and rng.random() < 0.6:
                request[end]["yaw"] = rng.uniform(-10, 10)
    return request


FAMILIES = {
    "cells": add_cells,
    "links": add_links,
    "weighting": add_weighting,
    "steering": add_steering,
    "metres": add_metres,
}
MORE = (*FAMILIES, "tours")


def _families(more):
    return (*FAMILIES, "tours") if more is True else more or ()


def add_heading(rng, request, name, chance):
    """Only where a heading is accepted."""
    rules = request["rules"]
    is_strict = rules.get("strict_headings")
    if (
        rules.get("turn_cost") or rules.get("max_turn_angle", 180) < 180 or is_strict
    ) and rng.random() < chance:
        request[name] = rng.choice(NAMES[::2] if is_strict and "diagonals" not in rules else NAMES)


def random_conditions(rng, most_side=6, more=()):
    """A trip under a random mix of the rules that every route of the API takes.

    `more` names further families of rules to draw from: those of FAMILIES, and "tours". True names them all.
    """
    rules = random_rules(rng)
    walls = rng.choice([0, 0.05]) if "agent_size" in rules else None
    request = random_trip(
        rng, random_board(rng, most_side, walls, rng.choice(["", "", "", "ab", "abc", "de", "af"]))
    )
    request["rules"] = rules
    if rng.random() < 0.2:
        kinds = ["open", "wall", "solid", {"weight": 0.5}, {"weight": 3}]
        request["edits"] = [
            {"cell": random_point(rng, request["board"]), "to": rng.choice(kinds)} for _ in range(3)
        ]
    for name, add in FAMILIES.items():
        if name in _families(more) and rng.random() < (0.5 if more is True else 0.9):
            add(rng, request)
    add_heading(rng, request, "start_heading", 0.4)
    return request


def random_request(rng, most_side=6, more=()):
    request, has_tours = random_conditions(rng, most_side, more), "tours" in _families(more)
    board, rules = request["board"], request["rules"]
    add_heading(rng, request, "goal_heading", 0.3)
    if rng.random() < 0.2:
        request["goals"] = [
            request.pop("goal"),
            *(random_point(rng, board) for _ in range(rng.choice([1, 2, 12]))),
        ]
    if rng.random() < 0.2:
        request["if_unreachable"] = "nearest"
    elif (has_tours or "max_breaks" not in rules) and rng.random() < 0.3:
        request["via"] = [random_point(rng, board) for _ in range(rng.randint(1, 3))]
        has_runs = rules.get("min_straight", 1) > 1 or "max_straight" in rules
        if has_tours and not (has_runs or "max_breaks" in rules) and rng.random() < 0.5:
            request["via_order"] = "best"
    return request


def same_cost(cost):
    return cost if cost is None else pytest.approx(cost, rel=1e-9, abs=0)


def check_path(oracle, result):
    """The path keeps the rules, and costs and counts what the reply says."""
    replayed = oracle.replay(result.path, reaches_goal=result.status == "solved")
    assert replayed is not None, f"{result.algorithm} gave the illegal path {result.path}"
    assert result.cost == same_cost(replayed["cost"])
    assert {name: getattr(result, name) for name in REPLAYED} == {name: replayed[name] for name in REPLAYED}


def without(request, *names):
    return {name: value for name, value in request.items() if name not in names}


def can_start(oracle):
    return any(map(oracle.can_start, oracle.starts))


def oracle_of(request):
    return TrafficOracle(request) if "avoid" in request else Oracle(request)


def check_against_oracle(request, algorithms=EXACT):
    """Gives the names of the solvers that took the request."""
    oracle = oracle_of(request)
    if not can_start(oracle):
        assert refusal(gridroute.solve, **request).code == "start-blocked"
        return set()
    status, cost = oracle.answer()
    took = set()
    for algorithm in algorithms:
        try:
            result = gridroute.solve(**request, algorithm=algorithm)
        except gridroute.GridrouteError as error:
            assert error.code == "unsupported" and algorithm not in ("auto", "astar", "dijkstra"), request
            continue
        took.add(algorithm)
        assert (result.status, result.cost) == (status, same_cost(cost)), (algorithm, request)
        assert result.snapped == (oracle.snapped if "snap" in request else None), request
        if cost is not None:
            check_path(oracle, result)
    return took
