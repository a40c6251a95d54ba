"""A scene as PNG."""

from collections.abc import Sequence
from functools import cache
from io import BytesIO

from PIL import Image, ImageDraw, ImageFont

from gridroute.render.shapes import PAPER, Cells, Disc, Label, Line, Polygon, Scene, Spot

# Pillow does not smooth the edges of shapes, so they are drawn this many times too large and then shrunk.
OVERSIZE = 2


def write_png(scene: Scene) -> bytes:
    picture = Image.new("RGB", (scene.width * OVERSIZE, scene.height * OVERSIZE), PAPER)
    pen = ImageDraw.Draw(picture)
    font_of = cache(ImageFont.load_default)  # per picture, since threads may not share a font
    for shape in (shape for layer in scene.layers.values() for shape in layer):
        match shape:
            case Cells(_, _, left, top, width, height):
                cells = shape.image().resize((width * OVERSIZE, height * OVERSIZE), Image.Resampling.NEAREST)
                picture.paste(cells, (left * OVERSIZE, top * OVERSIZE))
            case Line():
                _draw_line(pen, shape)
            case Polygon(points, colour):
                pen.polygon(_enlarged(points), colour)
            case Disc(centre, radius, colour):
                pen.circle(_enlarged([centre])[0], radius * OVERSIZE, colour)
            case Label(at, text, size, colour, centred):
                font = font_of(size * OVERSIZE)
                pen.text(_enlarged([at])[0], text, colour, font, anchor="mm" if centred else "lm")
    return png_bytes(picture.reduce(OVERSIZE))


def png_bytes(image: Image.Image) -> bytes:
    file = BytesIO()
    image.save(file, "PNG", compress_level=4)
    return file.getvalue()


def _enlarged(points: Sequence[Spot]) -> list[Spot]:
    return [(x * OVERSIZE, y * OVERSIZE) for x, y in points]


def _draw_line(pen: ImageDraw.ImageDraw, line: Line) -> None:
    points, width = _enlarged(line.points), round(line.width * OVERSIZE)
    # Only an odd width lies evenly about its points.
    pen.line(points, line.colour, width if width <= 2 else width | 1)
    if width > 2:
        for point in points:
            pen.circle(point, width // 2, line.colour)
