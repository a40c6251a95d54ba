"""A scene as SVG. It is built as a tree, so whatever is text stays text."""

from base64 import b64encode
from collections import defaultdict
from collections.abc import Sequence
from itertools import groupby
from xml.etree.ElementTree import Element, SubElement, tostring

from gridroute.model.budget import checkpoint
from gridroute.render.png import png_bytes
from gridroute.render.shapes import PAPER, Cells, Disc, Label, Line, Moving, Polygon, Scene, Shape, Spot

MAX_VECTOR_CELLS = 128 * 128
_NAMESPACES = {"xmlns": "http://www.w3.org/2000/svg", "xmlns:xlink": "http://www.w3.org/1999/xlink"}
_HALF_CAP_HEIGHT = 0.35  # of the font's size; dominant-baseline is not drawn alike by all viewers


def write_svg(scene: Scene) -> bytes:
    root = Element("svg", _NAMESPACES)
    size = {"width": scene.width, "height": scene.height}
    _set(root, **size, viewBox=f"0 0 {scene.width} {scene.height}", role="img")
    _set(root, font_family="Helvetica, Arial, sans-serif", stroke_linecap="round", stroke_linejoin="round")
    _add(root, "title").text = scene.title
    _add(root, "desc").text = scene.description
    _add(root, "rect", **size, fill=PAPER)
    for name, shapes in scene.layers.items():
        if shapes:
            group = SubElement(root, "g", {"class": name})
            for shape in shapes:
                _add_shape(group, shape)
    document: bytes = tostring(root, encoding="utf-8")
    return document


def _number(value: float) -> str:
    return f"{round(value, 2):g}"


def _points(points: Sequence[Spot]) -> str:
    return " ".join(f"{_number(x)},{_number(y)}" for x, y in points)


def _set(element: Element, **attributes: str | float) -> Element:
    for name, value in attributes.items():
        element.set(name.replace("_", "-"), value if isinstance(value, str) else _number(value))
    return element


def _add(parent: Element, tag: str, **attributes: str | float) -> Element:
    return _set(SubElement(parent, tag), **attributes)


def _add_shape(group: Element, shape: Shape) -> None:
    match shape:
        case Cells() if shape.tones.size <= MAX_VECTOR_CELLS and shape.wash is None:
            _add_runs(group, shape)
        case Cells():
            _add_raster(group, shape)
        case Line(points, colour, width):
            _add(group, "polyline", points=_points(points), fill="none", stroke=colour, stroke_width=width)
        case Polygon(points, colour):
            _add(group, "polygon", points=_points(points), fill=colour)
        case Disc((x, y), radius, colour):
            _add(group, "circle", cx=x, cy=y, r=radius, fill=colour)
        case Label((x, y), text, size, colour, centred):
            label = _add(group, "text", x=x, y=y + size * _HALF_CAP_HEIGHT, font_size=size, fill=colour)
            _set(label, text_anchor="middle" if centred else "start").text = text
        case Moving():
            _add_moving(group, shape)


def _add_moving(group: Element, moving: Moving) -> None:
    """By SMIL, which needs no script, and so also plays in an <img>."""
    checkpoint()
    carrier, (left, top) = _add(group, "g"), moving.spots[0]
    for shape in moving.shapes:
        _add_shape(carrier, shape)
    shifts = [(x - left, y - top) for x, y in (*moving.spots, moving.spots[-1])]
    times = ";".join(f"{time:.7f}".rstrip("0").rstrip(".") for time in (*moving.times, 1))
    timing = {"dur": f"{moving.seconds:g}s", "repeatCount": "indefinite"}
    motion = _add(carrier, "animateTransform", attributeName="transform", type="translate", keyTimes=times)
    _set(motion, values=_points(shifts).replace(" ", ";"), **timing)
    if moving.gone_at is not None:
        hiding = _add(carrier, "animate", attributeName="opacity", calcMode="discrete", values="1;0")
        _set(hiding, keyTimes=f"0;{moving.gone_at:.7f}", **timing)


def _add_runs(group: Element, cells: Cells) -> None:
    """One path a colour, with a rectangle in it for each run of that colour along a row."""
    runs = defaultdict(list)
    for row, tones in enumerate(cells.tones.tolist()):
        col = 0
        for tone, run in groupby(tones):
            length = len(list(run))
            runs[tone].append(f"M{col} {row}h{length}v1h-{length}z")
            col += length
    rows, cols = cells.tones.shape
    transform = f"translate({cells.left} {cells.top}) scale({cells.width / cols:g} {cells.height / rows:g})"
    grid = _add(group, "g", transform=transform, shape_rendering="crispEdges")
    for tone, outlines in runs.items():
        _add(grid, "path", d="".join(outlines), fill=cells.palette[tone])


def _add_raster(group: Element, cells: Cells) -> None:
    image = _add(group, "image", x=cells.left, y=cells.top, width=cells.width, height=cells.height)
    # Both ask for sharp cells: browsers know the style, and older viewers the attribute.
    _set(
        image, preserveAspectRatio="none", image_rendering="optimizeSpeed", style="image-rendering:pixelated"
    )
    image.set("xlink:href", "data:image/png;base64," + b64encode(png_bytes(cells.image())).decode())
