"""The spec and the validators accept the same values.

Values are made from the spec itself, and then spoilt in one place. A JSON Schema validator judges each.
"""

import random

import jsonschema_rs
import pytest

from gridroute.model.errors import GridrouteError
from gridroute.model.rules import MAX_CYCLE_TICKS
from gridroute.schemas import areas, jobs, requests, rules
from gridroute.schemas.base import RequestSchema, declared_fields, load
from gridroute.schemas.fields import ref
from gridroute.web.spec import spec_document

SHAPES = dict(spec_document()["components"]["schemas"])
# One validator reads the members of this union, and leaves `request` to the route of its kind.
ANY_KIND = {"properties": SHAPES["SolveJobRequest"]["properties"] | {"kind": ref("JobKind")}}
SHAPES["JobRequest"] = SHAPES["SolveJobRequest"] | ANY_KIND
SCHEMAS = {
    name.removesuffix("Schema"): schema
    for module in (requests, rules, areas, jobs)
    for name, schema in vars(module).items()
    if isinstance(schema, type)
    and issubclass(schema, RequestSchema)
    and name.removesuffix("Schema") in SHAPES
}
# Later stages check these: the reader of boards, and the schema of a query or of a job's own route.
CHECKED_LATER = {"board", "queries", "request"}
# JSON Schema cannot hold one value against another.
BEYOND_THE_SPEC = (
    f"at most {MAX_CYCLE_TICKS}",
    "Each grade must be above",
    "before from",
    "at most every after from",
    "needs a door",
    "each way",
    "and the first row",
)
ODD_VALUES = [
    None,
    True,
    False,
    -1,
    0,
    1,
    2.0,
    0.5,
    -0.5,
    10**6,
    "",
    "1",
    "N",
    "wall",
    [],
    [1],
    [1, 2],
    [1, 2, 3],
    {},
]
TRIES = 150


def made(shape, rng):
    """A value that has this shape."""
    if "$ref" in shape:
        return made(SHAPES[shape["$ref"].rpartition("/")[2]], rng)
    if choices := shape.get("anyOf") or shape.get("oneOf"):
        return made(rng.choice(choices), rng)
    if "const" in shape:
        return shape["const"]
    if "enum" in shape:
        return rng.choice(shape["enum"])
    least = shape.get("minimum", shape.get("exclusiveMinimum", -4) + 1)
    match rng.choice(shape["type"]) if isinstance(shape["type"], list) else shape["type"]:
        case "object" if "properties" in shape:
            names = [
                name
                for name in shape["properties"]
                if name in shape.get("required", ()) or rng.random() < 0.3
            ]
            if not shape.get("minProperties", 0) <= len(names) <= shape.get("maxProperties", len(names)):
                return made(shape, rng)
            return {name: made(shape["properties"][name], rng) for name in names}
        case "object":
            return {name: made(shape["additionalProperties"], rng) for name in "ab"}
        case "array":
            length = rng.randint(shape.get("minItems", 0), min(shape.get("maxItems", 3), 3))
            return [made(shape["items"], rng) for _ in range(length)]
        case "integer" | "number":
            return rng.choice([least, shape.get("maximum", least + 2)])
        case kind:
            return {"string": "x", "boolean": True, "null": None}[kind]


def spoilt(value, rng):
    if isinstance(value, dict | list) and value and rng.random() < 0.8:
        changed = value.copy()
        key = rng.choice(list(value) if isinstance(value, dict) else range(len(value)))
        if rng.random() < 0.8:
            changed[key] = spoilt(value[key], rng)
        elif isinstance(value, dict) and rng.random() < 0.5:
            changed["stranger"] = 1
        else:
            del changed[key]
        return changed
    if type(value) is int and rng.random() < 0.5:
        return value + rng.choice([-1, 1, 0.5])
    return rng.choice(ODD_VALUES)


def agrees(schema, body, is_valid):
    """A list is read only to its first fault. If that is beyond the spec, the spec may find one or none."""
    try:
        load(schema, body)
    except GridrouteError as error:
        return not is_valid or all(
            any(words in each.detail for words in BEYOND_THE_SPEC) for each in error.errors
        )
    return is_valid


@pytest.mark.parametrize("name", SCHEMAS)
def test_the_spec_and_the_validator_agree_on_every_field(name):
    schema, shape, rng = SCHEMAS[name], SHAPES[name], random.Random(1)
    spec = jsonschema_rs.Draft202012Validator({**ref(name), "components": {"schemas": SHAPES}})
    assert shape["properties"].keys() == declared_fields(schema).keys()
    needed = {field: made(shape["properties"][field], rng) for field in shape.get("required", ())}
    bodies = [needed, needed | {"stranger": 1}, *({**needed, field: None} for field in needed)]
    for field in sorted(shape["properties"].keys() - CHECKED_LATER):
        for _ in range(TRIES):
            value = made(shape["properties"][field], rng)
            bodies += [needed | {field: value}, needed | {field: spoilt(value, rng)}]
    verdicts = [spec.is_valid(body) for body in bodies]
    assert [body for body, valid in zip(bodies, verdicts, strict=True) if not agrees(schema, body, valid)][
        :5
    ] == []
    assert 0.1 < sum(verdicts) / len(verdicts) < 0.9
