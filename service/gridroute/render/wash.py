"""Colours that lie over the cells' own and let them show through: the shading of heights, and areas."""

from functools import cached_property, partial

import numpy as np
from PIL import Image, ImageColor

from gridroute.model.board import Board
from gridroute.model.budget import checkpoint, reserve
from gridroute.model.cells import OPEN, Array
from gridroute.render.frame import Frame
from gridroute.render.legend import Entry, swatch

LOWLAND, HIGHLAND = "#e9fbe0", "#c9a273"
DEEPEST_SHADOW = 0.28  # the share of the light that it takes
LEAST_SHADOWED_SIDE = 16  # on a smaller board, shadows would be taken for heights
STRIPES = 240  # along the board, of which every third is tinted
BYTES_PER_PIXEL = 48


class Wash:
    """It has a pixel for each cell, or for each of the picture's if they are fewer, so it stays small."""

    def __init__(self, board: Board, frame: Frame) -> None:
        self._board = board
        self._shape = min(board.rows, frame.height), min(board.cols, frame.width)

    @cached_property
    def _colours(self) -> Array:
        reserve(BYTES_PER_PIXEL * self._shape[0] * self._shape[1])
        return np.full((*self._shape, 3), 255, np.uint8)

    def image(self) -> Image.Image | None:
        return Image.fromarray(self._colours) if "_colours" in vars(self) else None

    def tint(self, cells: Array, colour: str, *, striped: bool = False) -> None:
        """A pixel is tinted if any of its cells is, so that a thin gate shows on any board."""
        board, (height, width) = self._board, self._shape
        rows, cols = board.grid.points(cells).T
        rows, cols = rows * height // board.rows, cols * width // board.cols
        stripe = max(max(self._shape) // STRIPES, 1)
        chosen = (rows + cols) // stripe % 3 == 0 if striped else slice(None)
        self._colours[rows[chosen], cols[chosen]] = ImageColor.getrgb(colour)

    def _sample(self) -> tuple[Array, ...]:
        """Picks a cell for each pixel, out of an array in the board's shape."""
        board, (height, width) = self._board, self._shape
        return np.ix_(np.arange(height) * board.rows // height, np.arange(width) * board.cols // width)

    def outline(self, zones: Array, colour: str) -> None:
        """Where two zones meet. `zones` has the board's shape, and is negative outside them all."""
        below, beside = borders_of(zones[self._sample()])
        self._colours[:-1][below] = self._colours[:, :-1][beside] = ImageColor.getrgb(colour)

    def shade_heights(self, *, in_colour: bool = True) -> list[Entry]:
        """Slopes are lit from the north-west. Gives the legend's entries for the colours."""
        board, sample = self._board, self._sample()
        if board.heights is None:
            return []
        colours, heights = self._colours, board.grid.inside(board.heights.flat)
        low, high = float(np.fmin.reduce(heights, axis=None)), float(np.fmax.reduce(heights, axis=None))
        if not low < high:
            return []
        shares = ((heights[sample] - low) / (high - low)).astype(np.float32)
        is_shaded, light = np.isfinite(shares) & (board.kinds[sample] == OPEN), _light(shares)
        if not in_colour:  # the shadows are fainter, so that a cost can still be read from its colour
            light = (1 + light) / 2
        ends = zip(ImageColor.getrgb(LOWLAND), ImageColor.getrgb(HIGHLAND), strict=True)
        for channel, (lowest, highest) in enumerate(ends):
            checkpoint()
            level = light * (lowest + shares * (highest - lowest) if in_colour else 255)
            np.copyto(colours[..., channel], np.nan_to_num(level), casting="unsafe", where=is_shaded)
        if not in_colour:
            return [Entry("Hill shadow", partial(swatch, "#dbdbdb"))] * (
                min(self._shape) >= LEAST_SHADOWED_SIDE
            )
        return [
            Entry(f"Height {value:,.5g}", partial(swatch, colour))
            for value, colour in ((low, LOWLAND), (high, HIGHLAND))
        ]


def borders_of(zones: Array) -> list[Array]:
    """For each cell, whether another zone lies below it, and whether one lies to its right."""
    pairs = (zones[:-1], zones[1:]), (zones[:, :-1], zones[:, 1:])
    return [(one != other) & (one >= 0) & (other >= 0) for one, other in pairs]


def _light(heights: Array) -> Array:
    if min(heights.shape) < LEAST_SHADOWED_SIDE:
        return np.ones_like(heights)
    rise = np.nan_to_num(np.add(*np.gradient(heights)))  # toward the south-east, and so facing the light
    usual = 2 * float(np.abs(rise).mean()) or 1.0
    return np.asarray(1 - DEEPEST_SHADOW * (1 - np.tanh(rise / usual)) / 2)
