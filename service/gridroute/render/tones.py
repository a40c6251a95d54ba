"""The colour of each cell: its kind, its terrain or weight, and whether the search reached it."""

import numpy as np
from PIL import ImageColor

from gridroute.model.bands import bands
from gridroute.model.budget import checkpoint
from gridroute.model.cells import OPEN, SOLID, WALL, Array
from gridroute.model.grid import Grid
from gridroute.model.terrain import Terrain

LIGHT = 3  # the tone of a weight below 1. Those before it are the kinds of cell
LIMITED = 4  # of a cell that lacks some exits, where there is no room for arrows
NO_ROOM = 5  # of an open cell in the margin that a round agent keeps from walls
TERRAIN = 6  # the first tone of a terrain
_TERRAIN_COLOURS = ("#f3dc9a", "#a9dba0", "#a5d3f0", "#d8b394", "#d5bdee", "#f5b9c4", "#9fe0d3", "#d0d49a")
HEAVY = TERRAIN + len(_TERRAIN_COLOURS)  # the first tone of a weight above 1
HEAVY_STEPS = 8
EXPLORED = HEAVY + HEAVY_STEPS  # added to any other tone


def mix(colour: str, other: str, share: float) -> str:
    pairs = zip(ImageColor.getrgb(colour), ImageColor.getrgb(other), strict=True)
    return "#" + bytes(round(ours + (theirs - ours) * share) for ours, theirs in pairs).hex()


_NAMED = {
    OPEN: "#f7f8fa",
    WALL: "#8a94a6",
    SOLID: "#232a36",
    LIGHT: "#d8f0df",
    LIMITED: "#d977b8",
    NO_ROOM: "#eeb1ad",
}
_PLAIN = [
    *(_NAMED[tone] for tone in range(TERRAIN)),
    *_TERRAIN_COLOURS,
    *(mix("#f8ecd0", "#d9a648", step / (HEAVY_STEPS - 1)) for step in range(HEAVY_STEPS)),
]
PALETTE = (*_PLAIN, *(mix(colour, "#5b9cf5", 0.3) for colour in _PLAIN))


def terrain_tones(terrain: Terrain | None) -> dict[str, int]:
    """The commonest first. If there are more names than tones, the rarest share the last."""
    counts = terrain.counts if terrain else {}
    names = sorted(counts, key=lambda name: -counts[name])
    return {name: min(TERRAIN + rank, HEAVY - 1) for rank, name in enumerate(names)}


def tones_of(
    grid: Grid,
    terrain: Terrain | None,
    is_limited: Array | None,
    explored: Array | None,
    unfitted: Grid | None = None,
) -> Array:
    """A new rows x cols array of indexes into PALETTE. A closed cell shows only its kind.

    If `grid` is fitted to an agent, `unfitted` tells its margin from what is closed to all.
    """
    kinds = grid.inside(grid.kinds)
    own_kinds = kinds if unfitted is None else unfitted.inside(unfitted.kinds)
    tones = own_kinds.copy()
    if grid.weights is not None:
        weights = grid.inside(grid.weights)
        tones[weights < 1] = LIGHT
        # The steps are even on a log scale, so that one huge weight does not wash out the rest.
        for step in range(HEAVY_STEPS):
            checkpoint()
            tones[weights > max(grid.weight_range.greatest, 1) ** (step / HEAVY_STEPS)] = HEAVY + step
    if terrain is not None:
        tone_of = terrain_tones(terrain)
        table = np.array([OPEN, *map(tone_of.get, terrain.counts)], np.uint8)
        for band in bands(tones.shape):
            numbers = terrain.numbers[band]
            np.copyto(tones[band], table.take(numbers), where=(numbers != 0) & (kinds[band] == OPEN))
    if is_limited is not None:
        np.copyto(tones, LIMITED, where=is_limited & (kinds == OPEN))
    if unfitted is not None:
        np.copyto(tones, NO_ROOM, where=(kinds != OPEN) & (own_kinds == OPEN))
    if explored is not None:
        tones[explored[:, 0], explored[:, 1]] += np.uint8(EXPLORED)
    return tones
