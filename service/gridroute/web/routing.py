"""Declaring a route and its entry in the spec, in one place."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import wraps
from typing import Any, NamedTuple

from flask import Response, request
from flask_smorest import Blueprint

from gridroute.model.errors import CODES
from gridroute.schemas.replies import ProblemSchema
from gridroute.web.access import needs_key
from gridroute.web.call import ENVIRON_KEY, Call
from gridroute.web.replies import PROBLEM_TYPE

View = Callable[..., Response]
PlainView = Callable[[Call], bytes]

# By method and path. These are called without a Flask context, which costs as much as a small search.
PLAIN_VIEWS: dict[tuple[str, str], PlainView] = {}

BODY_ERRORS = ("malformed-json", "too-large", "invalid-request", "unsupported", "memory-limit")
SEARCH_ERRORS = (
    *("not-found", "invalid-board", "out-of-bounds", "start-blocked"),
    *("time-limit", "cost-overflow", "storage-unavailable"),
)


class Reply(NamedTuple):
    """`schema` is a marshmallow schema class or a JSON Schema, and None where there is no body."""

    description: str
    schema: Any = None
    media_types: Sequence[str] = ("application/json",)
    headers: Mapping[str, str] = {}  # name: description


def new_blueprint(tag: str, description: str) -> Any:
    return Blueprint(tag, __name__, description=description)


def json_body(schema: Any, example: object) -> dict[str, Any]:
    """A request body's content. Merge further media types into it with `|`."""
    return {"application/json": {"schema": schema, "example": example}}


def parameter(name: str, where: str, description: str, schema: Mapping[str, Any]) -> dict[str, Any]:
    """`where` is "query" or "path"."""
    return {
        "name": name,
        "in": where,
        "description": description,
        "required": where == "path",
        "schema": schema,
    }


def _response(reply: Reply) -> dict[str, Any]:
    response: dict[str, Any] = {"description": reply.description}
    if reply.schema is not None:
        response["content"] = {media_type: {"schema": reply.schema} for media_type in reply.media_types}
    if reply.headers:
        response["headers"] = {
            name: {"description": meaning, "schema": {"type": "string"}}
            for name, meaning in reply.headers.items()
        }
    return response


def _refusals(codes: Iterable[str]) -> dict[int, Reply]:
    by_status: dict[int, list[str]] = {}
    for code in sorted(set(codes), key=list(CODES).index):
        by_status.setdefault(CODES[code][0], []).append(f"`{code}`")
    retry = {"Retry-After": "Seconds to wait before trying again."}
    return {
        status: Reply(
            f"Refused: {', '.join(names)}.", ProblemSchema, (PROBLEM_TYPE,), retry if status == 503 else {}
        )
        for status, names in by_status.items()
    }


def route(
    blueprint: Any,
    method: str,
    path: str,
    *,
    replies: Mapping[int, Reply],
    body: Mapping[str, Any] | None = None,
    parameters: Sequence[Mapping[str, Any]] = (),
    errors: Iterable[str] = (),
) -> Callable[[View], View]:
    """Register `view(call, **path_parameters)`.

    The view's name is the operation id, and its docstring gives the summary and the description.
    `errors` are its own codes: those that come with a body, a key or overload are added here.
    """
    codes = [*errors, "internal", "overloaded", *(BODY_ERRORS if body else ())]
    entry: dict[str, Any] = {}
    if needs_key(path):
        codes.append("unauthorized")
        entry["security"] = [{}, {"bearerKey": []}]
    if parameters:
        entry["parameters"] = list(parameters)
    if body:
        entry["requestBody"] = {"required": True, "content": body}
    responses = {**_refusals(codes), **replies}
    entry["responses"] = {str(status): _response(responses[status]) for status in sorted(responses)}

    def register(view: View) -> View:
        @wraps(view)
        def with_call(**path_parameters: str) -> Response:
            return view(request.environ[ENVIRON_KEY], **path_parameters)

        documented = blueprint.doc(operationId=view.__name__, **entry)(with_call)
        blueprint.add_url_rule(path, view_func=documented, methods=[method])
        return view

    return register


def plain_route(blueprint: Any, method: str, path: str, **entry: Any) -> Callable[[PlainView], PlainView]:
    """As `route`, for a view on a fixed path that needs only its Call and gives the JSON text of a 200."""

    def register(view: PlainView) -> PlainView:
        @wraps(view)
        def as_response(call: Call) -> Response:
            return Response(view(call), content_type="application/json")

        route(blueprint, method, path, **entry)(as_response)
        PLAIN_VIEWS[method, path] = view
        return view

    return register
