"""Query options, whose values all arrive as text."""

from collections.abc import Mapping
from typing import Any, ClassVar

from marshmallow import Schema, ValidationError, fields, pre_load, validate

from gridroute.model.errors import did_you_mean, quoted
from gridroute.schemas import requests
from gridroute.schemas.base import MAX_FAULTS, RequestSchema, declared_fields

_BODY_FIELDS = {
    name
    for schema in vars(requests).values()
    if isinstance(schema, type) and issubclass(schema, RequestSchema)
    for name in declared_fields(schema)
}


class OptionsSchema(Schema):
    """As it stands, it is the schema of a route that takes no options."""

    @pre_load
    def refuse_unknown(self, given: Mapping[str, str], **_: Any) -> Mapping[str, str]:
        if unknown := [name for name in given if name not in self.fields]:
            raise ValidationError({name[:100]: [self._hint(name)] for name in unknown[:MAX_FAULTS]})
        return given

    def _hint(self, name: str) -> str:
        listed = f" The options are: {', '.join(self.fields)}." if self.fields else " This route takes none."
        place = " A field goes in a JSON body, not in the query." if name in _BODY_FIELDS else ""
        return f"Unknown query option {quoted(name)}.{did_you_mean(name, self.fields) or listed}{place}"


class WholeText(fields.Integer):
    def __init__(self, description: str, least: int, most: int | None = None, **options: Any) -> None:
        bounds = f"of {least} or more" if most is None else f"from {least} to {most}"
        message = f"Must be a whole number {bounds}."
        super().__init__(
            validate=validate.Range(least, most, error=message),
            error_messages={"invalid": message},
            metadata={"description": description},
            **options,
        )


class FlagText(fields.Boolean):
    """A name with no value, as in `?invert`, is true."""

    default_error_messages: ClassVar = {"invalid": "Must be true or false."}  # type: ignore[misc]

    def __init__(self, description: str, **options: Any) -> None:
        about = {"description": description}
        super().__init__(truthy={"true", "1", ""}, falsy={"false", "0"}, metadata=about, **options)

    def _deserialize(self, value: Any, attr: str | None, data: Any, **options: Any) -> bool:
        return super()._deserialize(value.lower(), attr, data, **options)
