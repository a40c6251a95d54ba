"""What every request schema shares: null means "not given", and unknown names are refused with a hint."""

from collections.abc import Iterator, Mapping
from functools import cache, lru_cache
from itertools import islice
from typing import Any

from marshmallow import Schema, ValidationError
from marshmallow.exceptions import SCHEMA

from gridroute.model.errors import Fault, GridrouteError, did_you_mean, quoted

MAX_FAULTS = 20


class RequestSchema(Schema):
    """Load one with `load` or `load_nested` below."""

    is_often_repeated = False  # as a part of many requests, so that it is worth loading only once

    def on_bind_field(self, field_name: str, field_obj: Any) -> None:
        field_obj.allow_none = not field_obj.required


@cache
def declared_fields(schema: type[Schema]) -> Mapping[str, Any]:
    """By their names in JSON."""
    return {field.data_key or name: field for name, field in schema().fields.items()}


@lru_cache(maxsize=1024)
def _narrowed(schema: type[RequestSchema], given: tuple[str, ...]) -> RequestSchema:
    # Marshmallow spends time on each absent field, and most requests leave most fields out.
    return schema(
        only=[
            field.name for name, field in declared_fields(schema).items() if name in given or field.required
        ]
    )


def _unknown(name: object, declared: Mapping[str, Any]) -> list[str]:
    if "rules" in declared and name in declared_fields(declared["rules"].nested):
        return [f"Unknown field {quoted(name)} here. It belongs inside 'rules'."]
    hint = did_you_mean(name, declared) or f" The fields are: {', '.join(declared)}."
    return [f"Unknown field {quoted(name)}.{hint}"]


def load_nested(schema: type[RequestSchema], data: object) -> dict[str, Any]:
    """The fields that are given, as model values. Raises marshmallow's ValidationError."""
    if not isinstance(data, Mapping):
        raise ValidationError("Must be an object.")
    declared = declared_fields(schema)
    if not declared.keys() >= data.keys():
        strangers = islice((name for name in data if name not in declared), MAX_FAULTS)
        raise ValidationError({str(name)[:100]: _unknown(name, declared) for name in strangers})
    given = {name: value for name, value in data.items() if value is not None}
    loaded: dict[str, Any] = _narrowed(schema, tuple(given)).load(given)
    return loaded


def _faults(messages: object, pointer: str) -> Iterator[Fault]:
    if isinstance(messages, Mapping):
        for name, inner in messages.items():
            token = "" if name == SCHEMA else "/" + str(name).replace("~", "~0").replace("/", "~1")
            yield from _faults(inner, pointer + token)
    elif isinstance(messages, list):
        for inner in messages:
            yield from _faults(inner, pointer)
    else:
        yield Fault(pointer, str(messages))


def invalid_request(error: ValidationError) -> GridrouteError:
    faults = list(islice(_faults(error.messages, ""), MAX_FAULTS))
    where = faults[0].pointer[1:] or "The request"
    return GridrouteError("invalid-request", f"{where}: {faults[0].detail}", faults)


def load(schema: type[RequestSchema], data: object) -> dict[str, Any]:
    """The fields that are given, as model values. Raises `invalid-request`."""
    try:
        return load_nested(schema, data)
    except ValidationError as error:
        raise invalid_request(error) from None
