"""The fields that hold areas, and `heights`. schemas/locating.py puts them on the board."""

from collections.abc import Mapping
from typing import Any, ClassVar

import numpy as np
from marshmallow import ValidationError, post_load

from gridroute.model.board import Board
from gridroute.model.budget import checkpoint, reserve
from gridroute.model.closures import LAST_TICK, MAX_PERIOD, NEVER, Closure
from gridroute.model.errors import did_you_mean, quoted
from gridroute.model.locks import Lock
from gridroute.schemas.base import RequestSchema
from gridroute.schemas.cells import read_rect, read_terrain_name
from gridroute.schemas.fields import (
    Described,
    Flag,
    is_sequence,
    read_at,
    read_each,
    read_location,
    read_whole,
    ref,
)

_TIMES = {"from": (0, LAST_TICK), "until": (0, LAST_TICK), "every": (1, MAX_PERIOD)}


def _read_area(value: Any) -> Any:
    if isinstance(value, str):
        return read_terrain_name(value)
    if isinstance(value, Mapping) and value.keys() == {"rect"}:
        return read_at("rect", read_rect, value["rect"])
    if not is_sequence(value):
        raise ValidationError('Must be a list of points, {"rect": [point, point]}, or the name of a terrain.')
    return read_each(value, read_location)


class AreaField(Described):
    shape: ClassVar = ref("Area")

    def read(self, value: Any) -> Any:
        return _read_area(value)


class LockSchema(RequestSchema):
    """A route holds a key from when it first stands on one of its cells, the start too."""

    key = AreaField("Where the key lies.", required=True)
    door = AreaField(
        "Without the key, these cells cannot be entered, nor do they count as open beside a diagonal."
    )
    required = Flag("Whether a route may end only once it holds the key. Default false.")

    @post_load
    def as_lock(self, given: dict[str, Any], **_: Any) -> Lock:
        if "door" not in given and not given.get("required"):
            raise ValidationError("A lock needs a door, unless its key is required.", "door")
        return Lock(**given)


class ClosureField(Described):
    """There may be one for each cell of a large board, so it is read as an edit is, and by no schema."""

    shape: ClassVar = ref("Closure")

    def read(self, value: Any) -> Closure:
        if not isinstance(value, Mapping) or value.get("cells") is None:
            raise ValidationError('Must be an object with "cells", and perhaps "from", "until" and "every".')
        ticks = {}
        for name, given in value.items():
            if name in _TIMES and given is not None:
                ticks[name], (least, most) = read_at(name, read_whole, given), _TIMES[name]
                if not least <= ticks[name] <= most:
                    raise ValidationError({name: [f"Must be from {least} to {most:,}."]})
            elif name not in ("cells", *_TIMES):
                hint = did_you_mean(name, ("cells", *_TIMES))
                raise ValidationError({str(name)[:100]: [f"Unknown field {quoted(name)}.{hint}"]})
        first, until, every = ticks.get("from", 0), ticks.get("until", NEVER), ticks.get("every", NEVER)
        if until < first:
            raise ValidationError({"until": ["Must not be before from."]})
        if until - first > every:
            raise ValidationError(
                {"until": ["With every, until is needed, and is at most every after from."]}
            )
        return Closure(read_at("cells", _read_area, value["cells"]), first, until, every)


def _read_heights_row(row: Any) -> Any:
    checkpoint()
    if not is_sequence(row) or not all(kind is type(None) or _is_real(kind) for kind in set(map(type, row))):
        raise ValidationError("Must be a list of numbers, with null for a cell that has no height.")
    reserve(16 * len(row))
    try:
        return np.array(row, np.float64)
    except OverflowError:
        raise ValidationError("Must be finite numbers.") from None


def _is_real(kind: type) -> bool:
    return issubclass(kind, int | float | np.integer | np.floating) and kind is not bool


class HeightsField(Described):
    """Gives an array with NaN for no height, or else a stored board's id, or from Python a Board."""

    _ROW: ClassVar = {"type": "array", "items": {"type": ["number", "null"]}}
    ROWS: ClassVar = {"type": "array", "items": _ROW}
    shape: ClassVar = {"anyOf": [ROWS, {"type": "string"}]}

    def read(self, value: Any) -> Any:
        value = getattr(value, "_board", value)  # what the public Board wraps
        if isinstance(value, str | Board):
            return value
        value = np.asanyarray(value) if hasattr(value, "__array__") else value
        if isinstance(value, np.ndarray) and value.ndim == 2 and _is_real(value.dtype.type):
            return np.ma.filled(value.astype(np.float64, copy=False), np.nan)
        rows = read_each(value, _read_heights_row)
        for position, row in enumerate(rows):
            if len(row) != len(rows[0]):
                raise ValidationError(
                    {position: [f"Has {len(row):,} heights, and the first row {len(rows[0]):,}."]}
                )
        return np.array(rows).reshape(len(rows), len(rows[0]) if rows else 0)
