"""Strict fields. Marshmallow's own take `true` for 1 and "2" for 2, and are slow on long lists.

`json_schema` is how the spec describes a field that apispec does not know.
"""

import math
import sys
from collections.abc import Callable, Iterable, Mapping
from typing import Any, ClassVar, TypeVar

import numpy as np
from marshmallow import ValidationError, fields

from gridroute.model.cells import HEADINGS, KIND_NAMES, OPEN, Cell, Edit, Legend, Point
from gridroute.model.errors import did_you_mean, quoted
from gridroute.schemas.base import RequestSchema, load_nested

T = TypeVar("T")
_SEQUENCES = (list, tuple, np.ndarray)

POINT_SCHEMA = {"type": "array", "items": {"type": "integer"}, "minItems": 2, "maxItems": 2}
CELL_SCHEMA = {
    "oneOf": [
        {"type": "string", "enum": list(KIND_NAMES)},
        {
            "type": "object",
            "properties": {"weight": {"type": "number", "minimum": 0}},
            "required": ["weight"],
            "additionalProperties": False,
        },
    ]
}


def _is_number(value: object) -> bool:
    return isinstance(value, int | float | np.integer | np.floating) and not isinstance(value, bool)


def _is_sequence(value: Any) -> bool:
    return isinstance(value, _SEQUENCES) and getattr(value, "ndim", 1) > 0


def read_whole(value: Any) -> int:
    if type(value) is int:
        return value
    if not _is_number(value) or not math.isfinite(value) or value != int(value):
        raise ValidationError("Must be a whole number.")
    return int(value)


def read_cost(value: Any) -> float:
    if isinstance(value, np.integer | np.floating):
        value = value.item()  # or the comparisons below would be made in its narrower type
    if not _is_number(value) or not 0 <= value <= sys.float_info.max:
        raise ValidationError("Must be a finite number, 0 or more.")
    cost = abs(float(value))
    # 2^53 + 1 must not round down to a cost that looks exact.
    return math.nextafter(cost, math.inf) if cost < value else cost


def read_point(value: Any) -> Point:
    if not _is_sequence(value) or len(value) != 2:
        raise ValidationError("Must be a point: [row, col].")
    row, col = value
    if type(row) is int and type(col) is int:
        return row, col
    row, col = read_each(value, read_whole)
    return row, col


def read_cell(value: Any) -> Cell:
    if isinstance(value, str) and value in KIND_NAMES:
        return Cell(KIND_NAMES.index(value))
    if isinstance(value, Mapping) and value.keys() == {"weight"}:
        return Cell(OPEN, _at("weight", read_cost, value["weight"]))
    hint = " A bare number could mean a wall or a weight." if _is_number(value) else ""
    raise ValidationError(f'Must be "open", "wall", "solid" or {{"weight": w}}.{hint}')


def _at(key: int | str, read: Callable[[Any], T], value: Any) -> T:
    try:
        return read(value)
    except ValidationError as error:
        raise ValidationError({key: error.messages}) from None


def read_each(values: Any, read: Callable[[Any], T]) -> tuple[T, ...]:
    """Stops at the first fault, so that a long bad list costs little."""
    if not _is_sequence(values):
        raise ValidationError("Must be a list.")
    return tuple(_at(position, read, value) for position, value in enumerate(values))


class Described(fields.Field[Any]):
    """A field with a JSON Schema of its own. As it stands, it takes any value."""

    shape: ClassVar[Mapping[str, Any]] = {}

    def __init__(self, description: str, shape: Mapping[str, Any] | None = None, **options: Any) -> None:
        super().__init__(metadata={"description": description}, **options)
        self.json_schema = {**self.shape, **(shape or {})}

    def _deserialize(self, value: Any, attr: str | None, data: Any, **kwargs: Any) -> Any:
        return self.read(value)

    def _validate(self, value: Any) -> None:
        """`read` does all the checking."""

    def read(self, value: Any) -> Any:
        return value


class Cost(Described):
    shape: ClassVar = {"type": "number", "minimum": 0}

    def read(self, value: Any) -> float:
        return read_cost(value)


class Whole(Described):
    def __init__(self, description: str, least: int | None = 0, **options: Any) -> None:
        bound = {} if least is None else {"minimum": least}
        super().__init__(description, {"type": "integer", **bound}, **options)
        self.least = least

    def read(self, value: Any) -> int:
        whole = read_whole(value)
        if self.least is not None and whole < self.least:
            raise ValidationError(f"Must be {self.least} or more.")
        return whole


class Text(Described):
    shape: ClassVar = {"type": "string"}

    def read(self, value: Any) -> str:
        if not isinstance(value, str):
            raise ValidationError("Must be a string.")
        return value


class Choice(Described):
    def __init__(self, description: str, choices: Iterable[str], **options: Any) -> None:
        self.choices = tuple(choices)
        super().__init__(description, {"type": "string", "enum": list(self.choices)}, **options)

    def read(self, value: Any) -> Any:
        if isinstance(value, str) and value in self.choices:
            return value
        hint = did_you_mean(value, self.choices) if isinstance(value, str) else ""
        raise ValidationError(f"Must be one of: {', '.join(self.choices)}.{hint}")


class Heading(Choice):
    def __init__(self, description: str) -> None:
        super().__init__(description, HEADINGS)

    def read(self, value: Any) -> int:
        return HEADINGS.index(super().read(value))


class PointField(Described):
    shape: ClassVar = POINT_SCHEMA

    def read(self, value: Any) -> Point:
        return read_point(value)


class ListOf(Described):
    def __init__(self, description: str, item: Described, least: int = 0, **options: Any) -> None:
        shape = {"type": "array", "items": item.json_schema, **({"minItems": least} if least else {})}
        super().__init__(description, shape, **options)
        self.item, self.least = item, least

    def read(self, value: Any) -> tuple[Any, ...]:
        items = read_each(value, self.item.read)
        if len(items) < self.least:
            raise ValidationError("Must not be empty.")
        return items


class Points(ListOf):
    def __init__(self, description: str, least: int = 0, **options: Any) -> None:
        super().__init__(description, PointField(""), least, **options)


class EditField(Described):
    shape: ClassVar = {
        "type": "object",
        "properties": {"cell": POINT_SCHEMA, "to": CELL_SCHEMA},
        "required": ["cell", "to"],
        "additionalProperties": False,
    }

    def read(self, value: Any) -> Edit:
        if not isinstance(value, Mapping) or value.keys() != {"cell", "to"}:
            raise ValidationError('Must have the two fields "cell" and "to", and no others.')
        return Edit(_at("cell", read_point, value["cell"]), _at("to", read_cell, value["to"]))


class LegendField(Described):
    shape: ClassVar = {"type": "object", "additionalProperties": CELL_SCHEMA}

    def read(self, value: Any) -> Legend:
        if not isinstance(value, Mapping):
            raise ValidationError("Must be an object, from symbol to kind of cell.")
        legend = {}
        for symbol, cell in value.items():
            if not isinstance(symbol, str) and not _is_number(symbol):
                raise ValidationError(f"The symbol {quoted(symbol)} must be a string or a number.")
            if cell is not None:
                legend[str(symbol)] = _at(str(symbol)[:100], read_cell, cell)
        return legend


class Part(fields.Nested):
    """An object inside a request, loaded by the same rules as the request."""

    def __init__(self, description: str, schema: type[RequestSchema], **options: Any) -> None:
        super().__init__(schema, metadata={"description": description}, **options)
        self.part = schema

    def _deserialize(self, value: Any, attr: str | None, data: Any, partial: Any = None, **_: Any) -> Any:
        return load_nested(self.part, value)
