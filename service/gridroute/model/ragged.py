"""Lists of unequal lengths, laid end to end in one array."""

import numpy as np

from gridroute.model.cells import Array


def spread_out(counts: Array) -> tuple[Array, Array]:
    """For `counts[i]` items of each i: the i of every item, and its place among those of its own i."""
    owners = np.arange(len(counts)).repeat(counts)
    return owners, np.arange(len(owners)) - (counts.cumsum() - counts)[owners]
