"""The OpenAPI document, made from the routes and schemas. `python -m gridroute.web.spec` prints it."""

import sys
from functools import cache
from typing import Any

import orjson
import yaml
from apispec.ext.marshmallow import MarshmallowPlugin
from apispec.ext.marshmallow.openapi import OpenAPIConverter
from flask import Flask
from flask_smorest import Api

from gridroute import __version__
from gridroute.schemas.base import RequestSchema
from gridroute.schemas.fields import Described
from gridroute.schemas.replies import REFERRED_TO
from gridroute.schemas.requests import QuerySchema
from gridroute.web.app import blueprints

DESCRIPTION = """\
Finds the cheapest route across a grid, where the price of a move can depend on the heading, on the walls
already broken and on the time of day.

A point is `[row, col]`, counted from `[0, 0]` at the top left. In a request, `null` is the same as leaving a
field out, and an unknown field is refused. Replies may gain fields in later releases. A body may be sent with
`Content-Encoding: gzip`. Every refusal is `application/problem+json`, with a stable `code`.
"""
_LEADING_KEYS = ("operationId", "summary", "description", "tags", "security", "parameters", "requestBody")
_BEARER_KEY = {
    "type": "http",
    "scheme": "bearer",
    "description": "Needed only where the server sets GRIDROUTE_API_KEYS.",
}


def _or_null(shape: dict[str, Any]) -> dict[str, Any]:
    if "type" in shape:
        types = shape["type"] if isinstance(shape["type"], list) else [shape["type"]]
        choices = {"enum": [*shape["enum"], None]} if "enum" in shape else {}
        return {**shape, "type": [*dict.fromkeys([*types, "null"])], **choices}
    if not shape:
        return shape
    union = "oneOf" if "oneOf" in shape else "anyOf"
    return {union: [*shape.get(union, [shape]), {"type": "null"}]}


class _Converter(OpenAPIConverter):
    def field2property(self, field: Any) -> Any:
        if not isinstance(field, Described):
            return super().field2property(field)
        shape = _or_null(field.json_schema) if field.allow_none else field.json_schema
        return {"description": field.metadata["description"], **shape}

    def schema2jsonschema(self, schema: Any) -> Any:
        described = super().schema2jsonschema(schema)  # type: ignore[no-untyped-call]
        described.pop("additionalProperties", None)  # a reply may gain fields
        return described | ({"additionalProperties": False} if isinstance(schema, RequestSchema) else {})


class _Plugin(MarshmallowPlugin):
    Converter = _Converter


class _Api(Api):  # type: ignore[misc]
    DEFAULT_ERROR_RESPONSE_NAME = None  # each route lists its own refusals


class _Dumper(yaml.SafeDumper):
    def represent_scalar(self, tag: str, value: Any, style: str | None = None) -> yaml.ScalarNode:
        return super().represent_scalar(tag, value, "|" if "\n" in value else style)

    def represent_list(self, data: Any) -> yaml.SequenceNode:
        is_flat = not any(isinstance(item, dict) for item in data)
        return self.represent_sequence("tag:yaml.org,2002:seq", data, flow_style=is_flat)


_Dumper.add_representer(list, _Dumper.represent_list)


@cache
def spec_document() -> dict[str, Any]:
    app = Flask(__name__, static_folder=None)
    app.config.update(API_TITLE="gridroute", API_VERSION=__version__, OPENAPI_VERSION="3.1.0")
    api = _Api(app, spec_kwargs={"marshmallow_plugin": _Plugin(), "info": {"description": DESCRIPTION}})
    api.spec.components.security_scheme("bearerKey", _BEARER_KEY)
    for schema in (QuerySchema, *REFERRED_TO):
        api.spec.components.schema(schema.__name__.removesuffix("Schema"), schema=schema)
    for blueprint in blueprints():
        if hasattr(blueprint, "register_views_in_doc"):  # a plain Flask blueprint serves pages, not the API
            api.register_blueprint(blueprint)
    # The round trip leaves plain, unshared lists and dicts, which YAML writes without tags or anchors.
    document: dict[str, Any] = orjson.loads(orjson.dumps(api.spec.to_dict(), option=orjson.OPT_NON_STR_KEYS))
    for operations in document["paths"].values():
        for method in operations.keys() - {"parameters"}:
            entry = operations[method]
            operations[method] = {key: entry[key] for key in _LEADING_KEYS if key in entry} | entry
    return {key: document[key] for key in ("openapi", "info", "tags", "paths", "components")}


@cache
def spec_text() -> str:
    heading = "# Generated from the routes and schemas by `make openapi`.\n"
    return heading + yaml.dump(spec_document(), Dumper=_Dumper, sort_keys=False, width=110)


if __name__ == "__main__":
    sys.stdout.write(spec_text())
