"""A* for the fewest ticks with a limit on breaks, under any cycle.

Every tick costs the same and waiting is allowed, so arriving earlier is never worse. A label is therefore
dominated by any at the same cell with no more ticks and no more breaks. Labels at one cell leave the queue in
order of ticks, so one byte a cell, the fewest breaks settled there, decides it.

Among dense walls the straight line says little, and it turns to the bound that core/lagrangian.py explains.
"""

import numpy as np

from gridroute.model.cells import Array
from gridroute.model.questions import Problem
from gridroute.model.rules import UNLIMITED
from gridroute.search.core import lagrangian as core
from gridroute.search.kernels.accelerators import break_parents, breaks, lagrangian, stacks
from gridroute.search.kernels.accelerators.break_parents import LAYERS_PER_PLANE
from gridroute.search.kernels.accelerators.four_way import Endpoints
from gridroute.search.run import Run, clock_of
from gridroute.search.solvers.parts import endpoints_of, grow_stacks, new_stacks
from gridroute.search.solvers.solver import BASICS, Condition, Found, Solver

MAX_BREAKS = 254  # one more must fit a byte
MAX_TIE_BREAKS = 15
# Below these, the relaxations cost more than they can save.
LEAST_RELAXED_BREAKS, LEAST_STRUGGLE = 4, 16_000
# Relaxed costs are int32. They are at most the count of cells plus the multipliers along any one route.
MULTIPLIER_ROOM = 2**30


def _relax(run: Run, endpoints: Endpoints, multiplier: int) -> lagrangian.Relaxation | None:
    """None if no route exists even with no limit on breaks."""
    relaxation = lagrangian.Relaxation(multiplier, run.per_cell(np.int32))
    cells, last = run.scratch(run.cells, np.int32), run.cells - 1
    # The goal's own multiplier is paid on leaving it, like that of any wall in the queues.
    is_wall = int(endpoints.kinds[endpoints.goal])
    cells[0] = cells[last] = endpoints.goal
    relaxation.costs[endpoints.goal] = 1
    run.note_write(endpoints.goal)
    queues = lagrangian.TwoFifos(cells, np.array([0, 1 - is_wall, last, last - is_wall]))
    found, _ = run.drive(lagrangian.relax, queues, lambda _, same: same, endpoints, relaxation)
    return relaxation if found else None


def find_with_bounds(problem: Problem, run: Run) -> tuple[bool, Array | None]:
    """Whether it could decide, and if so the cells, or None for no route."""
    endpoints, max_breaks, cycle = endpoints_of(problem, run), problem.rules.max_breaks, problem.rules.clock
    multipliers = core.Multipliers(max_breaks, min(core.FIRST_MULTIPLIER, MULTIPLIER_ROOM // run.cells))
    share = 2 * core.SHARE  # a search that is cut short here cannot go on later, so it is given longer
    for _ in range(core.MAX_RELAXATIONS):
        if multipliers.value is None:
            break
        with run.scope():
            began = run.expanded
            if (relaxation := _relax(run, endpoints, multipliers.value)) is None:
                return True, None
            walls = run.call(lagrangian.count_walls, endpoints, relaxation)
            relaxed_cost = int(relaxation.costs[endpoints.start]) - 1
            if multipliers.is_near(walls):
                queue = new_stacks(run, 2 * multipliers.value + cycle.night + 2, endpoints.start << 10)
                settled = run.per_cell(each=1 + max_breaks // 8).reshape(run.cells, -1)
                planes = run.planes(1 + max_breaks // LAYERS_PER_PLANE)
                arguments = endpoints, clock_of(cycle), max_breaks, relaxation, settled, planes
                until, share = run.after(share * (run.expanded - began)), 2 * share
                found, _ = run.drive(lagrangian.search, queue, grow_stacks, *arguments, until=until)
                if found is not None:
                    return True, run.trace(
                        break_parents.trace_back, endpoints, planes, run.answer
                    ) if found else None
        multipliers.update(walls, relaxed_cost, MULTIPLIER_ROOM // max(walls, 1))
    return False, None


def _find(problem: Problem, run: Run) -> Found | None:
    endpoints, cycle = endpoints_of(problem, run), problem.rules.clock
    binds = problem.rules.max_breaks != UNLIMITED
    most = problem.rules.max_breaks if binds else MAX_TIE_BREAKS
    allowed = breaks.Allowance(most, most.bit_length(), binds)
    queue = new_stacks(run, (cycle.night + 3) << allowed.bits, endpoints.start << 2)
    planes = run.planes(1 + binds * most // LAYERS_PER_PLANE)
    arguments = endpoints, clock_of(cycle), allowed, run.per_cell(), planes

    began = run.expanded
    area = sum(map(abs, problem.to_goal)) ** 2 // 4  # about how many cells a relaxation would cover

    def is_struggling() -> bool:
        # While a route with no detour may still exist, the search can end at any moment.
        must_detour = queue.state[stacks.PRIORITY] >> allowed.bits >= 2
        return run.expanded - began > max(LEAST_STRUGGLE, area // (16 if must_detour else 2))

    until = is_struggling if binds and most >= LEAST_RELAXED_BREAKS else None
    found, queue = run.drive(breaks.search, queue, grow_stacks, *arguments, until=until)
    if found is None:
        is_decided, cells = find_with_bounds(problem, run)
        if is_decided:
            return None if cells is None else Found(run.with_waits(problem.rules, cells))
        found, _ = run.drive(breaks.search, queue, grow_stacks, *arguments)
    if not found:
        return None
    return Found(
        run.with_waits(problem.rules, run.trace(break_parents.trace_back, endpoints, planes, run.answer))
    )


SOLVER = Solver(
    "break-astar",
    "A* over ticks that keeps, for each cell, only the fewest breaks settled there.",
    (*BASICS, "max_breaks", "cycle"),
    _find,
    (
        Condition(
            f"a max_breaks of at most {MAX_BREAKS}, or too large to bind",
            lambda rules, _: not MAX_BREAKS < rules.max_breaks < UNLIMITED,
        ),
    ),
)
