"""The OpenAPI document, made from the routes and schemas. `python -m gridroute.web.spec` prints it."""

import sys
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from typing import Any

import orjson
import yaml
from apispec.ext.marshmallow import MarshmallowPlugin
from apispec.ext.marshmallow.openapi import OpenAPIConverter
from flask import Flask
from flask_smorest import Api

from gridroute import __version__
from gridroute.model.errors import CODES
from gridroute.schemas.base import RequestSchema
from gridroute.schemas.fields import SHAPES, Choice, Described, ref
from gridroute.schemas.jobs import RESULTS, JobFileSchema
from gridroute.schemas.replies import REFERRED_TO
from gridroute.schemas.requests import QuerySchema
from gridroute.web.access import is_guarded
from gridroute.web.app import blueprints
from gridroute.web.blueprint import REFUSALS_KEY, Blueprint, described
from gridroute.web.problems import PROBLEM_TYPE

DESCRIPTION = """\
Finds the cheapest route across a grid, where the price of a move can depend on the heading, on the walls
already broken and on the time of day.

A point is `[row, col]`, counted from `[0, 0]` at the top left. In a request, `null` is the same as leaving a
field out, and an unknown field or query option is refused. Replies may gain fields in later releases. A body
may be sent with `Content-Encoding: gzip`, and `Accept-Encoding: gzip` gets a large reply compressed. Every
refusal is `application/problem+json`, with a stable `code`.
"""
_ANY_ERRORS = ("invalid-request", "internal", "overloaded")
_BODY_ERRORS = ("malformed-json", "too-large", "unsupported", "time-limit", "memory-limit")
_LEADING_KEYS = ("operationId", "summary", "description", "tags", "security", "parameters", "requestBody")
_BEARER_KEY = {
    "type": "http",
    "scheme": "bearer",
    "description": "Needed where GRIDROUTE_API_KEYS is set. A key sees only its owner's boards and jobs.",
}


class _Converter(OpenAPIConverter):
    def field2type_and_format(self, field: Any, **options: Any) -> Any:
        if isinstance(field, Choice):
            return self._enum(field)
        if isinstance(field, Described):
            return field.json_schema
        return super().field2type_and_format(field, **options)

    def _enum(self, field: Choice) -> dict[str, Any]:
        name = field.enum_name or str(field.name).title().replace("_", "")
        shape = {"type": "string", "enum": list(field.choices)}
        if set(self.spec.components.schemas.setdefault(name, SHAPES.get(name, shape))["enum"]) != set(
            field.choices
        ):
            raise ValueError(f"Two lists of choices are both called {name}. Give one a name of its own.")
        return ref(name)

    def field2nullable(self, field: Any, ret: Any) -> Any:
        if field.allow_none and "anyOf" in ret:
            return {"anyOf": [*ret["anyOf"], {"type": "null"}]}
        return super().field2nullable(field, ret)

    def metadata2properties(self, field: Any, **options: Any) -> Any:
        """A list's items have no description of their own."""
        return {key: value for key, value in super().metadata2properties(field).items() if value != ""}

    def schema2jsonschema(self, schema: Any) -> Any:
        shape = super().schema2jsonschema(schema)  # type: ignore[no-untyped-call]
        shape.pop("additionalProperties", None)  # a reply may gain fields
        return shape | ({"additionalProperties": False} if isinstance(schema, RequestSchema) else {})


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


def _refusals(codes: Iterable[str], has_body: bool) -> dict[str, Any]:
    by_status = {"414": ["`too-large`"], "431": ["`too-large`"]}
    if has_body:
        by_status["415"] = ["`unsupported`"]
    for code in sorted(set(codes), key=list(CODES).index):
        by_status.setdefault(str(CODES[code][0]), []).append(f"`{code}`")
    content = {PROBLEM_TYPE: {"schema": ref("Problem")}}
    responses = {
        status: {"description": f"Refused: {', '.join(names)}.", "content": content}
        for status, names in by_status.items()
    }
    responses["503"]["headers"] = described({"Retry-After": "Seconds to wait before trying again."})
    return responses


def _completed(operation: dict[str, Any], path: str) -> dict[str, Any]:
    codes = [
        *operation.pop(REFUSALS_KEY, ()),
        *_ANY_ERRORS,
        *(_BODY_ERRORS if "requestBody" in operation else ()),
    ]
    if is_guarded(path):
        codes += ["unauthorized", "forbidden"]
        operation["security"] = [{}, {"bearerKey": []}]
    operation["responses"] = dict(
        sorted((operation["responses"] | _refusals(codes, "requestBody" in operation)).items())
    )
    return {key: operation[key] for key in _LEADING_KEYS if key in operation} | operation


def _split_by_kind(
    schemas: dict[str, Any], name: str, part: str, shapes: Mapping[str, Sequence[str]]
) -> None:
    """Make a job's schema a union, which `kind` discriminates. `shapes` names what `part` may be in each."""
    whole, members = schemas[name], {kind: kind.title() + name for kind in shapes}
    for kind, names in shapes.items():
        shape = ref(names[0]) if len(names) == 1 else {"oneOf": [*map(ref, names)]}
        own = {"kind": {"type": "string", "const": kind}, part: shape}
        for key, each in own.items():
            each["description"] = whole["properties"][key]["description"]
        schemas[members[kind]] = whole | {"properties": whole["properties"] | own}
    mapping = {kind: ref(member)["$ref"] for kind, member in members.items()}
    discriminator = {"propertyName": "kind", "mapping": mapping}
    schemas[name] = {"oneOf": [*map(ref, members.values())], "discriminator": discriminator}


def _plain(value: object) -> Any:
    """The round trip leaves plain, unshared lists and dicts, which YAML writes without tags or anchors."""
    return orjson.loads(orjson.dumps(value, option=orjson.OPT_NON_STR_KEYS))


@cache
def spec_document() -> dict[str, Any]:
    # On an application of its own, so that routes which a caller adds may have an Api and a spec of theirs.
    app = Flask(__name__, static_folder=None)
    app.config.update(API_TITLE="gridroute", API_VERSION=__version__, OPENAPI_VERSION="3.1.0")
    api = _Api(app, spec_kwargs={"marshmallow_plugin": _Plugin(), "info": {"description": DESCRIPTION}})
    api.spec.components.security_scheme("bearerKey", _BEARER_KEY)
    for schema in (QuerySchema, JobFileSchema, *REFERRED_TO):
        api.spec.components.schema(schema.__name__.removesuffix("Schema"), schema=schema)
    for blueprint in blueprints():
        if isinstance(blueprint, Blueprint):  # a plain Flask blueprint serves pages, not the API
            api.register_blueprint(blueprint)
    document = _plain(api.spec.to_dict())
    for path, operations in document["paths"].items():
        for method in operations.keys() - {"parameters"}:
            operations[method] = _completed(operations[method], path)
    schemas = document["components"]["schemas"] | SHAPES
    _split_by_kind(schemas, "JobRequest", "request", {kind: [f"{kind.title()}Request"] for kind in RESULTS})
    _split_by_kind(schemas, "Job", "result", RESULTS)
    del schemas["Error"], schemas["PaginationMetadata"]  # flask-smorest's own, which no route uses
    document["components"] = {
        "schemas": dict(sorted(schemas.items())),
        "securitySchemes": document["components"]["securitySchemes"],
    }
    return {key: _plain(document[key]) for key in ("openapi", "info", "tags", "paths", "components")}


def as_yaml(document: dict[str, Any]) -> str:
    return yaml.dump(document, Dumper=_Dumper, sort_keys=False, width=110)


@cache
def spec_text() -> str:
    return "# Generated from the routes and schemas by `make openapi`.\n" + as_yaml(spec_document())


if __name__ == "__main__":
    sys.stdout.write(spec_text())
