"""Random numbers from a state that the caller holds, so that equal requests get equal plans on any thread."""

import numpy as np

from gridroute.model.cells import Array
from gridroute.search.kernels.compiler import inline

# A linear congruential generator with Knuth's constants. Only its high bits are used.
_MULTIPLIER, _INCREMENT = np.uint64(6364136223846793005), np.uint64(1442695040888963407)
_HALF = np.uint64(32)


def seeded(seed: int) -> Array:
    return np.array([seed], np.uint64)


@inline
def below(state: Array, bound: int) -> int:
    """From 0 to `bound` - 1."""
    state[0] = state[0] * _MULTIPLIER + _INCREMENT
    return int(np.int64((state[0] >> _HALF) * np.uint64(bound) >> _HALF))
