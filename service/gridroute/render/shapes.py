"""What a picture is made of. Lengths are in pixels from the top left, and colours are "#rrggbb"."""

from collections.abc import Sequence
from typing import NamedTuple

from PIL import Image, ImageChops

from gridroute.model.budget import checkpoint, reserve
from gridroute.model.cells import Array

Spot = tuple[float, float]

PAPER, INK, FAINT_INK, RULE = "#ffffff", "#1c2430", "#566173", "#d9dee6"
# Roughly, along a pixel's side. Averaging every cell of a very long board takes hundreds of megabytes.
MAX_AVERAGED = 8
BAND_PIXELS = 64  # the height of the part of a large picture that is worked on at a time


class Cells(NamedTuple):
    """A grid of indexes into `palette`, stretched over a rectangle."""

    tones: Array
    palette: Sequence[str]
    left: int
    top: int
    width: int
    height: int
    wash: Image.Image | None = None  # stretched likewise, and multiplied in

    def image(self) -> Image.Image:
        image = self._toned()
        if self.wash is None:
            return image
        return ImageChops.multiply(
            image.convert("RGB"), self.wash.resize(image.size, Image.Resampling.NEAREST)
        )

    def _toned(self) -> Image.Image:
        """One pixel a cell, or the mean colour of several where there are more cells than pixels."""
        rows, cols = self.tones.shape
        # Odd steps, since even ones would miss every wall of a maze.
        down, across = rows // (MAX_AVERAGED * self.height) | 1, cols // (MAX_AVERAGED * self.width) | 1
        image = Image.fromarray(self.tones[::down, ::across])
        image.putpalette(bytes.fromhex("".join(colour[1:] for colour in self.palette)))
        size = min(image.width, self.width), min(image.height, self.height)
        if size == image.size:
            return image
        reserve(size[0] * size[1] * 4)
        means = Image.new("RGB", size)
        for top in range(0, size[1], BAND_PIXELS):
            checkpoint()
            bottom = min(top + BAND_PIXELS, size[1])
            band = image.crop(
                (0, top * image.height // size[1], image.width, bottom * image.height // size[1])
            )
            means.paste(band.convert("RGB").resize((size[0], bottom - top), Image.Resampling.BOX), (0, top))
        return means


class Line(NamedTuple):
    """With round ends and joints."""

    points: Sequence[Spot]
    colour: str
    width: float


class Polygon(NamedTuple):
    points: Sequence[Spot]
    colour: str


class Disc(NamedTuple):
    centre: Spot
    radius: float
    colour: str


class Label(NamedTuple):
    """`at` is halfway up the text, at its left end unless it is `centred`."""

    at: Spot
    text: str
    size: float
    colour: str
    centred: bool = False


class Moving(NamedTuple):
    """Shapes that are drawn at the first spot, and carried through the others, over and over."""

    shapes: "Sequence[Shape]"
    spots: Sequence[Spot]
    times: Sequence[float]  # when each spot is reached, as a share of `seconds`; the first is 0
    seconds: float
    gone_at: float | None = None  # the share of `seconds` from which they are not shown


Shape = Cells | Line | Polygon | Disc | Label | Moving


class Scene(NamedTuple):
    width: int
    height: int
    title: str
    description: str
    layers: dict[str, list[Shape]]  # by name, from the bottom up
