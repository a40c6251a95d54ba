"""Problem in, answer out: pick a solver, run it under the limits, and describe what it found."""

from gridroute.engine.comparing import compare
from gridroute.engine.solving import check, solve
from gridroute.engine.sweeping import cost_field, matrix
from gridroute.engine.threads import spread
from gridroute.engine.verifying import verify
from gridroute.engine.warming import warm_up

__all__ = ["check", "compare", "cost_field", "matrix", "solve", "spread", "verify", "warm_up"]
