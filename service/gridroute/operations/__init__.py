"""The searching routes without the HTTP. The service, jobs, Python and the command line share every check.

Each operation has a function that gives its answer as objects, and one that gives it as a reply. A reply may
hold NumPy arrays and ready-made JSON, which `encode` writes.
"""

from gridroute.operations.batches import batch, solve_batch
from gridroute.operations.context import DEFAULT_TIMEOUT_MS, Context, timeout_ms_of
from gridroute.operations.costs import cost_field, find_field, find_matrix, matrix
from gridroute.operations.encoding import Reply, encode
from gridroute.operations.fleets import find_plan, fleet, read_fleet
from gridroute.operations.pictures import PICTURES
from gridroute.operations.routes import (
    compare,
    compare_algorithms,
    edited_board,
    read_problem,
    solve,
    solve_problem,
    verify,
)
from gridroute.operations.table import OPERATIONS, validate, warm_up

__all__ = [
    "DEFAULT_TIMEOUT_MS",
    "OPERATIONS",
    "PICTURES",
    "Context",
    "Reply",
    "batch",
    "compare",
    "compare_algorithms",
    "cost_field",
    "edited_board",
    "encode",
    "find_field",
    "find_matrix",
    "find_plan",
    "fleet",
    "matrix",
    "read_fleet",
    "read_problem",
    "solve",
    "solve_batch",
    "solve_problem",
    "timeout_ms_of",
    "validate",
    "verify",
    "warm_up",
]
