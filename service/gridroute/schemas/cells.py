"""The fields that say what cells are: `legend`, `edits` and `terrain`."""

from collections.abc import Mapping, Sequence
from typing import Any, ClassVar

from marshmallow import ValidationError

from gridroute.model.cells import HEADINGS, KIND_NAMES, OPEN
from gridroute.model.edits import ALL_EXITS, Cell, Change, Edit, Legend, Rect
from gridroute.model.errors import did_you_mean, quoted
from gridroute.model.terrain import LONGEST_NAME, is_terrain_name
from gridroute.schemas.fields import (
    Choice,
    Described,
    Heading,
    is_number,
    is_sequence,
    read_at,
    read_cost,
    read_each,
    read_location,
    ref,
)

_CHANGE_KEYS = ("weight", "exits")
_LEGEND_KEYS = (*_CHANGE_KEYS, "terrain", "kind")
_WORDS = {name: Change(kind) for kind, name in enumerate(KIND_NAMES)}
_HEADING, _KIND = Heading(""), Choice("", KIND_NAMES)


def _read_exits(value: Any) -> int:
    if isinstance(value, str):
        raise ValidationError(f'Must be a list of headings, such as ["E"], from: {", ".join(HEADINGS)}.')
    headings: Sequence[Any] = read_each(value, _HEADING.deserialize)
    return sum({1 << heading for heading in headings})


def read_terrain_name(value: Any) -> str:
    if not is_terrain_name(value):
        raise ValidationError(f"A terrain's name is a string of 1 to {LONGEST_NAME} printable characters.")
    return str(value)


def _read_object(value: Any, keys: Sequence[str]) -> Mapping[str, Any]:
    given = value if isinstance(value, Mapping) else {}
    unknown = [key for key in given if key not in keys]
    if given and not unknown:
        return given
    hint = " A bare number could mean a wall or a weight." if is_number(value) else ""
    if unknown and unknown[0] in _LEGEND_KEYS:
        hint = f" Only a legend may give {unknown[0]}."
    elif unknown:
        hint = f" It has {quoted(unknown[0])}.{did_you_mean(str(unknown[0]), keys)}"
    raise ValidationError(
        f'Must be "open", "wall", "solid", or an object such as {{"weight": w}} with any of: '
        f"{', '.join(keys)}.{hint}"
    )


def _change_of(given: Mapping[str, Any]) -> Change:
    exits = read_at("exits", _read_exits, given["exits"]) if "exits" in given else None
    if "weight" not in given:
        return Change(None, exits=exits)
    return Change(OPEN, read_at("weight", read_cost, given["weight"]), exits)


def read_change(value: Any) -> Change:
    if isinstance(value, str) and value in _WORDS:
        return _WORDS[value]
    return _change_of(_read_object(value, _CHANGE_KEYS))


def read_cell(value: Any) -> Cell:
    if isinstance(value, str) and value in KIND_NAMES:
        return Cell(KIND_NAMES.index(value))
    given = _read_object(value, _LEGEND_KEYS)
    kind = KIND_NAMES.index(read_at("kind", _KIND.deserialize, given.get("kind", "open")))
    if kind != OPEN and "weight" in given:
        raise ValidationError({"weight": ["Only an open cell has a weight. Leave out weight, or kind."]})
    _, weight, exits = _change_of(given)
    terrain = read_at("terrain", read_terrain_name, given["terrain"]) if "terrain" in given else None
    return Cell(kind, weight, ALL_EXITS if exits is None else exits, terrain)


def _read_place(value: Any) -> Any:
    """It may be in metres, until schemas/locating.py has seen it."""
    return read_location(value)


def read_rect(value: Any) -> Rect:
    if not is_sequence(value) or len(value) != 2 or any(map(is_number, value)):
        raise ValidationError("Must be two opposite corners: [[row, col], [row, col]].")
    return Rect(*read_each(value, _read_place))


class EditField(Described):
    shape: ClassVar = ref("Edit")

    def read(self, value: Any) -> Edit:
        keys = set(value) if isinstance(value, Mapping) else None
        if keys == {"cell", "to"}:
            return Edit(read_at("cell", _read_place, value["cell"]), read_at("to", read_change, value["to"]))
        if keys == {"rect", "to"}:
            return Edit(read_at("rect", read_rect, value["rect"]), read_at("to", read_change, value["to"]))
        raise ValidationError('Must have the two fields "cell" and "to", or "rect" and "to", and no others.')


class TerrainField(Described):
    shape: ClassVar = ref("Terrain")

    def read(self, value: Any) -> dict[str, Change]:
        if not isinstance(value, Mapping):
            raise ValidationError('Must be an object, from name to change, such as {"water": "solid"}.')
        return {
            read_terrain_name(name): read_at(str(name)[:LONGEST_NAME], read_change, change)
            for name, change in value.items()
            if change is not None
        }


class LegendField(Described):
    shape: ClassVar = ref("Legend")

    def read(self, value: Any) -> Legend:
        if not isinstance(value, Mapping):
            raise ValidationError("Must be an object, from symbol to kind of cell.")
        legend = {}
        for symbol, cell in value.items():
            if not isinstance(symbol, str) and not is_number(symbol):
                raise ValidationError(f"The symbol {quoted(symbol)} must be a string or a number.")
            if cell is not None:
                legend[str(symbol)] = read_at(str(symbol)[:100], read_cell, cell)
        return legend
