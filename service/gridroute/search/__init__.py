"""Question in, answer out: pick a solver, run it under the limits, and describe what it found."""

from gridroute.search.queries.compare import compare
from gridroute.search.queries.costs import cost_field, matrix
from gridroute.search.queries.route import check, solve
from gridroute.search.queries.verify import verify

__all__ = ["check", "compare", "cost_field", "matrix", "solve", "verify"]
