"""Areas, heights, closures, locks and jumps, added at random to a request that has the other rules."""

from tests.support.oracle import Oracle
from tests.support.solving import MORE, random_point, random_request

SLOPES = [
    "tobler",
    [[-2, 3], [-0.25, 0.5], [0, 1], [1.6, 6]],
    [[-25, 1], [1, 1]],
    [[-0.5, 0], [0.5, 2]],
    [[0, 2]],
]


def random_area(rng, request, most=3):
    board = request["board"]
    terrains = sorted({name for name in Oracle(request).terrain.values() if name})
    if terrains and rng.random() < 0.2:
        return rng.choice(terrains)
    if rng.random() < 0.25:
        return {"rect": [random_point(rng, board), random_point(rng, board)]}
    return [random_point(rng, board) for _ in range(rng.randint(1, most))]


def _without(request, *rules):
    for name in rules:
        request["rules"].pop(name, None)


def add_areas(rng, request):
    for one, many in (("start", "starts"), ("goal", "goals")):
        if rng.random() < 0.7:
            area = random_area(rng, request)
            request.pop(one, None)
            request[many] = area


def add_heights(rng, request):
    rules, side = request["rules"], request.get("resolution", 1)
    heights = [0, 0, 0.5, 1, 2, -1]
    request["heights"] = [[side * rng.choice(heights) for _ in row] for row in request["board"]]
    if rng.random() < 0.8:
        rules["slope"] = rng.choice(SLOPES)
    if rng.random() < 0.5:
        rules["distance"] = "ground"
        _without(request, "diagonal_factor")


def add_closures(rng, request):
    _without(request, "cycle", "agent_size", "agent_radius")
    closures = []
    for _ in range(rng.choice([1, 2, 3, 6])):
        closure = {"cells": random_area(rng, request), "from": rng.choice([1, 0, 0, 2, 5, 17])}
        if rng.random() < 0.8:
            length = rng.choice([1, 1, 2, 3, 0, 9])
            closure["until"] = closure["from"] + length
            if length < 9 and rng.random() < 0.6:
                closure["every"] = rng.choice([every for every in (2, 3, 4, 6, 1) if every >= length])
        closures.append(closure)
    request["closures"] = closures


def add_locks(rng, request):
    _without(request, "agent_size", "agent_radius")
    locks = [
        {"key": random_area(rng, request, 2), "required": rng.random() < 0.4}
        for _ in range(rng.randint(1, 3))
    ]
    for lock in locks:
        if not lock["required"] or rng.random() < 0.6:
            lock["door"] = random_area(rng, request, 4)
    request["locks"] = locks


def add_jumps(rng, request):
    rules = request["rules"]
    if rng.random() < 0.25:
        rules["walk"] = False
    rules["jumps"] = []
    for _ in range(rng.choice([1, 3, 8])):
        by = [rng.randint(-2, 2), rng.randint(-2, 2)]
        if (max if "diagonals" in rules else sum)(map(abs, by)) > rules.get("walk", True):
            rules["jumps"].append(
                {"by": by} | ({"cost": rng.choice([2.5, 0, 0.25, 9])} if rng.random() < 0.5 else {})
            )
    if rng.random() < 0.5:
        rules["max_jumps"] = rng.choice([1, 2, 0, 5])


FAMILIES = {
    "heights": add_heights,
    "closures": add_closures,
    "locks": add_locks,
    "jumps": add_jumps,
    "areas": add_areas,
}


def general_request(rng, families=None, most_side=5):
    """With the families that are named, or else any; and with the older rules, or few of them."""
    request = random_request(rng, most_side, more=rng.choice([(), (), MORE]))
    if rng.random() < 0.4:  # so many rules leave few routes, and one that is rare would hide among the rest
        request["board"] = [row.replace("#", ".").replace("@", ".") for row in request["board"]]
        if not request.keys() & {"start_heading", "goal_heading"}:
            _without(request, "min_straight", "max_straight", "max_turn_angle", "strict_headings")
    for name, add in FAMILIES.items():
        if name in families if families else rng.random() < 0.4:
            add(rng, request)
    if request.keys() & {"closures", "locks"} or "max_jumps" in request["rules"]:
        request.pop("via_order", None)
    return request


def random_walk(rng, oracle, ticks):
    """A path that keeps the rules for as long as it can, but for a step now and then."""
    state = oracle.first_state(rng.choice([*filter(oracle.can_start, oracle.starts)]))
    path = [list(state.cell)]
    for _ in range(ticks):
        ways = [after for _, after in oracle.successors(state)]
        if not ways or rng.random() < 0.1:
            slip = [state.cell[0] + rng.randint(-2, 2), state.cell[1] + rng.randint(-2, 2)]
            return [*path, slip] if ways or rng.random() < 0.5 else path
        state = rng.choice(ways)
        path.append(list(state.cell))
        if oracle.is_final(state):
            break
    return path
