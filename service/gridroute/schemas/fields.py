"""Marshmallow's fields, made as strict as JSON Schema, and fields of our own for what comes in long lists.

Each takes its description first. Marshmallow's own would read "2" as 2, and be slow on a long path.
"""

import math
import sys
from collections.abc import Callable, Iterable, Mapping
from functools import cached_property, lru_cache
from typing import Any, ClassVar, TypeVar

import numpy as np
from marshmallow import ValidationError, fields, validate

from gridroute.model.budget import checkpoint, reserve
from gridroute.model.cells import HEADINGS, KIND_NAMES, Point
from gridroute.model.closures import LAST_TICK, MAX_PERIOD
from gridroute.model.errors import did_you_mean, quoted
from gridroute.model.placement import Location, Position
from gridroute.model.terrain import LONGEST_NAME
from gridroute.schemas.base import RequestSchema, load_nested

T = TypeVar("T")
_SEQUENCES = (list, tuple, np.ndarray)
ITEMS_PER_CHECKPOINT, FEW_ITEMS = 1024, 8
BYTES_PER_ITEM = 80  # a point's, as a tuple


def ref(name: str) -> dict[str, Any]:
    return {"$ref": f"#/components/schemas/{name}"}


def _object(required: Iterable[str] = (), /, **properties: Mapping[str, Any]) -> dict[str, Any]:
    shape = {"type": "object", "properties": properties, "additionalProperties": False}
    return shape | {"required": [*required]} if required else shape


_WEIGHT = {"type": "number", "minimum": 0}
_METRES = {"type": "number", "description": "In metres, or in a distorted raster's own coordinates."}
_YAW = {"type": ["number", "null"], "description": "In radians: 0 faces along x, and pi/2 along y."}
_TICK = {"type": ["integer", "null"], "minimum": 0, "maximum": LAST_TICK}
_TERRAIN_NAME = {"type": "string", "minLength": 1, "maxLength": LONGEST_NAME}
_CORNERS = {"type": "array", "items": ref("Location"), "minItems": 2, "maxItems": 2}

# What the spec calls the values that no marshmallow schema describes.
SHAPES: dict[str, dict[str, Any]] = {
    "Point": {"type": "array", "items": {"type": "integer"}, "minItems": 2, "maxItems": 2},
    "Position": _object(["x", "y"], x=_METRES, y=_METRES),
    "Pose": _object(["x", "y"], x=_METRES, y=_METRES, yaw=_YAW),
    "Location": {
        "anyOf": [ref("Point"), ref("Position")],
        "description": "[row, col] or, on a board that has a placement, x and y in metres.",
    },
    "Rect": _object(["rect"], rect=_CORNERS),
    "Area": {
        "anyOf": [{"type": "array", "items": ref("Location")}, ref("Rect"), _TERRAIN_NAME],
        "description": "A list of points, a rectangle by two opposite corners, or the name of a terrain.",
    },
    "Closure": _object(
        ["cells"],
        cells=ref("Area"),
        **{"from": _TICK | {"description": "The first tick at which they are closed. Default 0."}},
        until=_TICK | {"description": "The tick at which they open again. Default: never."},
        every=_TICK
        | {"minimum": 1, "maximum": MAX_PERIOD, "description": "Repeats it after this many ticks."},
    ),
    "CellKind": {"type": "string", "enum": list(KIND_NAMES)},
    "WeightedCell": _object(weight=_WEIGHT, exits=ref("Exits")) | {"minProperties": 1},
    "Exits": {
        "type": "array",
        "items": ref("Heading"),
        "description": "The headings by which a move may leave the cell. Default: all.",
    },
    "CellMeaning": {"oneOf": [ref("CellKind"), ref("WeightedCell")]},
    "Edit": _object(["to"], cell=ref("Location"), rect=_CORNERS, to=ref("CellMeaning"))
    | {"minProperties": 2, "maxProperties": 2, "description": "Has `to`, and either `cell` or `rect`."},
    "Terrain": {"type": "object", "additionalProperties": {"anyOf": [ref("CellMeaning"), {"type": "null"}]}},
    "LegendCell": _object(
        kind=ref("CellKind"),
        weight=_WEIGHT,
        exits=ref("Exits"),
        terrain=_TERRAIN_NAME,
    )
    | {"minProperties": 1, "dependentSchemas": {"weight": {"properties": {"kind": {"const": "open"}}}}},
    "TerrainCounts": {"type": "object", "additionalProperties": {"type": "integer"}},
    "Legend": {
        "type": "object",
        "additionalProperties": {"anyOf": [ref("CellKind"), ref("LegendCell"), {"type": "null"}]},
    },
    "BoardFiles": {
        "type": "object",
        "properties": {"file": {"type": "array", "items": {"type": "string", "format": "binary"}}},
        "required": ["file"],
    },
    "Cells": {
        "anyOf": [
            {"type": "array", "items": {"type": "array", "items": {"type": ["number", "string"]}}},
            {"type": "array", "items": {"type": "string"}},
            {"type": "string"},
        ]
    },
}


def is_number(value: object) -> bool:
    return isinstance(value, int | float | np.integer | np.floating) and not isinstance(value, bool)


def is_sequence(value: Any) -> bool:
    return isinstance(value, _SEQUENCES) and getattr(value, "ndim", 1) > 0


def read_whole(value: Any) -> int:
    if type(value) is int:
        return value
    if not is_number(value) or not math.isfinite(value) or value != int(value):
        raise ValidationError("Must be a whole number.")
    return int(value)


def read_cost(value: Any) -> float:
    if isinstance(value, np.integer | np.floating):
        value = value.item()  # or the comparisons below would be made in its narrower type
    if not is_number(value) or not 0 <= value <= sys.float_info.max:
        raise ValidationError("Must be a finite number, 0 or more.")
    cost = abs(float(value))
    # 2^53 + 1 must not round down to a cost that looks exact.
    return math.nextafter(cost, math.inf) if cost < value else cost


def read_point(value: Any) -> Point:
    if not is_sequence(value) or len(value) != 2:
        raise ValidationError("Must be a point: [row, col].")
    row, col = value
    if type(row) is int and type(col) is int:
        return row, col
    row, col = read_each(value, read_whole)
    return row, col


def read_real(value: Any) -> float:
    if isinstance(value, np.integer | np.floating):
        value = value.item()
    if not is_number(value) or not abs(value) <= sys.float_info.max:
        raise ValidationError("Must be a finite number.")
    return float(value)


def read_location(value: Any, keys: tuple[str, ...] = ("x", "y")) -> Location:
    if is_sequence(value) and len(value) == 2:
        return read_point(value)
    if not isinstance(value, Mapping):
        raise ValidationError('Must be a point: [row, col], or {"x": x, "y": y} in metres.')
    for key in value:
        if key not in keys:
            hint = (
                "Only a start, or a solve's goal, takes a yaw."
                if key == "yaw"
                else f"The fields are: {', '.join(keys)}."
            )
            raise ValidationError({str(key)[:100]: [f"Unknown field {quoted(key)}. {hint}"]})
    if "x" not in value or "y" not in value:
        raise ValidationError("A point in metres needs both x and y.")
    yaw = None if value.get("yaw") is None else read_at("yaw", read_real, value["yaw"])
    return Position(read_at("x", read_real, value["x"]), read_at("y", read_real, value["y"]), yaw)


def read_at(key: int | str, read: Callable[[Any], T], value: Any) -> T:
    try:
        return read(value)
    except ValidationError as error:
        raise ValidationError({key: error.messages}) from None


def read_each(values: Any, read: Callable[[Any], T]) -> tuple[T, ...]:
    """Stops at the first fault, so that a long bad list costs little."""
    if not is_sequence(values):
        raise ValidationError("Must be a list.")
    items: list[T] = []
    try:
        for value in values:
            items.append(read(value))
            if len(items) % ITEMS_PER_CHECKPOINT == 0:
                checkpoint()
                reserve(ITEMS_PER_CHECKPOINT * BYTES_PER_ITEM)
    except ValidationError as error:
        raise ValidationError({len(items): error.messages}) from None
    if len(items) > FEW_ITEMS:  # many short lists, such as the paths to avoid, add up too
        checkpoint()
        reserve(len(items) % ITEMS_PER_CHECKPOINT * BYTES_PER_ITEM)
    return tuple(items)


def _in_range(least: float | None, most: float | None = None) -> list[validate.Range]:
    if least is None and most is None:
        return []
    bounds = "{min} or more" if most is None else "{max} or less" if least is None else "from {min} to {max}"
    return [validate.Range(least, most, error=f"Must be {bounds}.")]


class Whole(fields.Integer):
    def __init__(
        self, description: str, least: int | None = 0, most: int | None = None, step: int = 1, **options: Any
    ) -> None:
        options.setdefault("validate", _in_range(least, most))
        super().__init__(
            metadata={"description": description} | ({"multipleOf": step} if step > 1 else {}), **options
        )
        self.step = step

    def _deserialize(self, value: Any, attr: str | None, data: Any, **_: Any) -> int:
        if (number := read_whole(value)) % self.step:
            raise ValidationError(f"Must be a multiple of {self.step}.")
        return number


class Cost(fields.Float):
    def __init__(self, description: str, **options: Any) -> None:
        super().__init__(metadata={"description": description, "minimum": 0}, **options)

    def _deserialize(self, value: Any, attr: str | None, data: Any, **_: Any) -> float:
        return read_cost(value)


class Positive(Cost):
    def __init__(self, description: str, **options: Any) -> None:
        super().__init__(description, **options)
        self.metadata = {"description": description, "exclusiveMinimum": 0}

    def _deserialize(self, value: Any, attr: str | None, data: Any, **_: Any) -> float:
        if (number := read_real(value)) <= 0:
            raise ValidationError("Must be above 0.")
        return number


class Flag(fields.Boolean):
    def __init__(self, description: str, **options: Any) -> None:
        super().__init__(metadata={"description": description}, **options)

    def _deserialize(self, value: Any, attr: str | None, data: Any, **_: Any) -> bool:
        if not isinstance(value, bool | np.bool_):
            raise ValidationError("Must be true or false.")
        return bool(value)


class Text(fields.String):
    default_error_messages: ClassVar = {"invalid": "Must be a string."}  # type: ignore[misc]

    def __init__(self, description: str, **options: Any) -> None:
        super().__init__(metadata={"description": description}, **options)


class Choice(Text):
    """The spec lists the choices once, under `name`. By default that is the field's own, in CamelCase.

    `choices` may be a function, which is called when they are first needed.
    """

    def __init__(
        self,
        description: str,
        choices: Iterable[str] | Callable[[], Iterable[str]],
        name: str | None = None,
        **options: Any,
    ) -> None:
        super().__init__(description, **options)
        self._choices, self.enum_name = choices, name

    @cached_property
    def choices(self) -> tuple[str, ...]:
        return tuple(self._choices() if callable(self._choices) else self._choices)

    def _deserialize(self, value: Any, attr: str | None, data: Any, **_: Any) -> Any:
        if isinstance(value, str) and value in self.choices:
            return value
        hint = did_you_mean(value, self.choices) if isinstance(value, str) else ""
        raise ValidationError(f"Must be one of: {', '.join(self.choices)}.{hint}")


class Heading(Choice):
    def __init__(self, description: str, **options: Any) -> None:
        super().__init__(description, HEADINGS, "Heading", **options)

    def _deserialize(self, value: Any, attr: str | None, data: Any, **_: Any) -> Any:
        return HEADINGS.index(super()._deserialize(value, attr, data))


class Described(fields.Raw):
    """A field with a JSON Schema of its own, which `read` enforces. As it stands, it takes any value."""

    shape: ClassVar[Mapping[str, Any]] = {}

    def __init__(self, description: str, shape: Mapping[str, Any] | None = None, **options: Any) -> None:
        super().__init__(metadata={"description": description}, **options)
        self.json_schema = {**self.shape, **(shape or {})}

    def _deserialize(self, value: Any, attr: str | None, data: Any, **_: Any) -> Any:
        return self.read(value)

    def read(self, value: Any) -> Any:
        return value


class PointField(Described):
    shape: ClassVar = ref("Point")

    def read(self, value: Any) -> Point:
        return read_point(value)


class LocationField(PointField):
    """A point in a request. Name the field in schemas/locating.py, which turns metres into cells."""

    shape: ClassVar = ref("Location")

    def read(self, value: Any) -> Any:
        return read_location(value)


class PoseField(LocationField):
    shape: ClassVar = {"anyOf": [ref("Point"), ref("Pose")]}

    def read(self, value: Any) -> Any:
        return read_location(value, ("x", "y", "yaw"))


class ListOf(fields.List[Any]):
    def __init__(
        self,
        description: str,
        item: fields.Field[Any],
        least: int = 0,
        most: int | None = None,
        **options: Any,
    ) -> None:
        length = [validate.Length(least, error="Must not be empty.")] if least else []
        metadata = {"description": description} | ({"maxItems": most} if most else {})
        super().__init__(item, validate=length, metadata=metadata, **options)

    def _deserialize(self, value: Any, attr: str | None, data: Any, **_: Any) -> Any:
        if (most := self.metadata.get("maxItems")) and is_sequence(value) and len(value) > most:
            raise ValidationError(f"Has {len(value):,} entries, and the limit is {most:,}.")
        return read_each(
            value, self.inner.read if isinstance(self.inner, Described) else self.inner.deserialize
        )


class Points(ListOf):
    def __init__(self, description: str, least: int = 0, **options: Any) -> None:
        super().__init__(description, PointField(""), least, **options)


class Locations(ListOf):
    def __init__(self, description: str, least: int = 0, **options: Any) -> None:
        super().__init__(description, LocationField(""), least, **options)


class Origin(Described):
    shape: ClassVar = {"type": "array", "items": {"type": "number"}, "minItems": 3, "maxItems": 3}

    def read(self, value: Any) -> tuple[float, ...]:
        if not is_sequence(value) or len(value) != 3:
            raise ValidationError("Must be [x, y, yaw].")
        return read_each(value, read_real)


def _are_scalars(given: dict[Any, Any]) -> bool:
    return {str}.issuperset(map(type, given)) and {str, int, float, bool}.issuperset(
        map(type, given.values())
    )


@lru_cache(maxsize=256, typed=True)  # typed, since 1 and true are equal, and only one of them may be valid
def _load_once(schema: type[RequestSchema], /, **given: Any) -> dict[str, Any]:
    return load_nested(schema, given)


class Part(fields.Nested):
    """An object inside a request, loaded by the same rules as the request."""

    def __init__(self, description: str, schema: type[RequestSchema], **options: Any) -> None:
        super().__init__(schema, metadata={"description": description}, **options)
        self.part = schema

    def _deserialize(self, value: Any, attr: str | None, data: Any, partial: Any = None, **_: Any) -> Any:
        if self.part.is_often_repeated and type(value) is dict and _are_scalars(value):
            return _load_once(self.part, **value).copy()
        return load_nested(self.part, value)
