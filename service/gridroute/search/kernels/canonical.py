"""Of all the cheapest routes, one that does not depend on the order in which a search met them."""

from gridroute.model.cells import FREE, Array
from gridroute.search.kernels.compiler import brief_kernel, inline, widen
from gridroute.search.kernels.dense_store import DenseStore, cost_at
from gridroute.search.kernels.memory import Label
from gridroute.search.kernels.moves import offset_of
from gridroute.search.kernels.policies import Steering, moved, moves_from
from gridroute.search.kernels.stores import put


@inline
def _before(policy: Steering, store: DenseStore, start: int, cell: int, heading: int) -> Label:
    """The cheapest route that is about to enter `cell` by this heading."""
    source, first = cell - offset_of(heading, policy.graph.width), policy.modes[0]
    if source == start:
        return Label(0.0, source, 0, 0, 0, 0)
    cost = cost_at(store, 0, source, widen(first.next_slot[heading]))
    return Label(cost, source, widen(first.next_mode[heading]), 0, 0, 0)


@brief_kernel
def trace_back(policy: Steering, store: DenseStore, start: int, cell: int, cost: float, cells: Array) -> int:
    """From the goal and its cost, go straight back where that is cheapest, or else by the first way that is.

    The store must hold the least cost of every state on every cheapest route.
    """
    count, onward = put(cells, 0, cell), FREE
    while cell != start:
        for turn in range(FREE + 1):
            if turn == FREE:
                return 0  # no route is empty, so this is reported as the fault that it is
            heading = (onward + turn) % FREE
            before = _before(policy, store, start, cell, heading)
            if before.cost < cost and moves_from(policy, before) >> heading & 1:
                after = moved(policy, before, heading, False)
                mode = policy.modes[after.mode]
                price = mode.end_price if onward == FREE else mode.turn_price[onward]
                if after.cost + price <= cost * store.rounding:
                    cell, onward = before.cell, heading
                    cost, count = before.cost, put(cells, count, cell)
                    break
    return count
