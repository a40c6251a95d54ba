"""Pictures, one pixel a cell."""

import numpy as np

from gridroute.formats.options import ReadOptions
from gridroute.formats.pixels import read_pixels
from gridroute.formats.reading import Reading
from gridroute.formats.refusals import unreadable
from gridroute.formats.ros import UNMAPPED_GREY
from gridroute.model.board import Board
from gridroute.model.budget import checkpoint
from gridroute.model.cells import KIND_NAMES, OPEN, WALL, Array
from gridroute.model.limits import Limits

DEFAULT_THRESHOLD = 128
HALF_OPAQUE = 128
# Greys that differ by no more than this are one tone, as in a JPEG of a bare floor.
NOISE = 32


def read_image(data: bytes, options: ReadOptions, limits: Limits) -> Reading:
    grey, alpha, is_strong_colour = read_pixels(data, limits, turn_upright=True)
    is_dark = grey < (DEFAULT_THRESHOLD if options.threshold is None else options.threshold)
    kinds = (~is_dark if options.invert else is_dark).view(np.uint8)
    is_opaque = np.ones(kinds.shape, np.bool_) if alpha is None else alpha >= HALF_OPAQUE
    if _is_robots_map(grey):
        kinds[grey == UNMAPPED_GREY] = KIND_NAMES.index(options.unknown or "solid")
    kinds[~is_opaque] = KIND_NAMES.index(options.transparent or "solid")
    checkpoint()
    if options.transparent is None and not is_opaque.all():
        _check_transparency(kinds, is_opaque)
    if options.threshold is None:
        _check_contrast(kinds, grey[is_opaque])
    checkpoint()
    if options.threshold is None and is_strong_colour is not None:
        _check_colours(grey[is_strong_colour & is_opaque & (kinds == WALL)], options)
    return Reading(Board(kinds), "image")


def _is_robots_map(grey: Array) -> bool:
    """ROS's map saver writes only 0, 205 and 254. An editor's eraser adds 255."""
    is_unmapped = grey == UNMAPPED_GREY
    return bool(
        is_unmapped.any() and (grey == 254).any() and (is_unmapped | (grey == 0) | (grey >= 254)).all()
    )


def _check_transparency(kinds: Array, is_opaque: Array) -> None:
    """Transparent pixels are taken to lie outside the map only if the rest is a map by itself."""
    if np.count_nonzero(~is_opaque) > np.count_nonzero(kinds == OPEN) or WALL not in kinds:
        raise unreadable(
            "The picture's transparent pixels could be its floor, its walls or outside it. Set "
            "`transparent=open`, `transparent=wall` or `transparent=solid`."
        )


def _check_contrast(kinds: Array, greys: Array) -> None:
    darkest, lightest = int(greys.min(initial=255)), int(greys.max(initial=0))
    if greys.size and (OPEN not in kinds or (lightest - darkest > NOISE and (kinds == OPEN).all())):
        advice = f"Set `threshold={(darkest + lightest + 1) // 2}`, and `invert=true` if light is a wall."
        if darkest == lightest:
            advice = "If it is a mask of small numbers, save it with 8 bits a pixel, or as .npy."
        raise unreadable(f"The greys, {darkest} to {lightest}, lie on one side of the threshold. {advice}")


def _check_colours(greys: Array, options: ReadOptions) -> None:
    """`greys` are those of the walls that have a strong colour."""
    if greys.size:
        threshold = min(int(greys.max()) + 1, 255) if options.invert else int(greys.min())
        raise unreadable(
            f"Pixels of a strong colour, {greys.size:,} of them, could be walls or mark an end or a route. "
            f"Set `threshold={DEFAULT_THRESHOLD}` for walls, or `threshold={threshold}` to make them open."
        )
