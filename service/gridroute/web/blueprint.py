"""flask-smorest's Blueprint, with what all the API's routes have in common."""

from collections.abc import Callable, Mapping
from typing import Any, TypeVar, cast

import flask_smorest
from flask import Request, request
from marshmallow import Schema, ValidationError
from webargs.flaskparser import FlaskParser

from gridroute.model.errors import GridrouteError, quoted
from gridroute.schemas.base import invalid_request
from gridroute.schemas.options import OptionsSchema
from gridroute.web.replies import count_until_sent
from gridroute.web.service import current_service

View = TypeVar("View", bound=Callable[..., Any])

BINARY = {"type": "string", "format": "binary"}
REFUSALS_KEY = "x-refusals"  # the spec turns these codes into responses
SEARCH_ERRORS = (
    *("not-found", "invalid-board", "out-of-bounds", "start-blocked"),
    *("time-limit", "cost-overflow", "storage-unavailable"),
)


class _Parser(FlaskParser):
    def load_querystring(self, req: Request, schema: Schema) -> dict[str, str]:
        ignored = current_service().settings.ignored_query_options
        for name, values in req.args.lists():
            if len(values) > 1 and name in schema.fields:
                raise GridrouteError("invalid-request", f"The query gives {quoted(name)} more than once.")
        return {
            name: value for name, value in req.args.items() if name in schema.fields or name not in ignored
        }

    def handle_error(self, error: ValidationError, *_: Any, **__: Any) -> Any:
        (messages,) = error.messages_dict.values()  # webargs files them under their location
        raise invalid_request(ValidationError(messages)) from None


def described(descriptions: Mapping[str, str]) -> dict[str, Any]:
    """Reply headers for the spec, from what each means."""
    return {name: {"description": text, "schema": {"type": "string"}} for name, text in descriptions.items()}


def path_parameter(name: str, description: str) -> list[dict[str, Any]]:
    return [{"name": name, "in": "path", "description": description, "schema": {"type": "string"}}]


class Blueprint(flask_smorest.Blueprint):  # type: ignore[misc]
    """A view's name is its operation id, and its docstring gives the summary and the description."""

    ARGUMENTS_PARSER = _Parser()
    DOCSTRING_INFO_DELIMITER = None

    def __init__(self, tag: str, description: str) -> None:
        super().__init__(tag, __name__, description=description)
        self._without_options: set[str] = set()
        self.before_request(self._refuse_options)
        self.after_request(count_until_sent)

    def add_url_rule(self, rule: str, endpoint: str | None, view_func: Any, **options: Any) -> None:
        if not getattr(view_func, "takes_options", False):
            self._without_options.add(f"{self.name}.{view_func.__name__}")
        super().add_url_rule(rule, endpoint, self.doc(operationId=view_func.__name__)(view_func), **options)

    def options(self, schema: type[OptionsSchema]) -> Callable[[View], View]:
        """Give the view the query's options, as its first argument. Without this, a route takes none."""

        def decorate(view: View) -> View:
            parsing = self.arguments(schema, location="query")(view)
            parsing.takes_options = True
            return cast(View, parsing)

        return decorate

    def body(
        self, schema: type[Schema] | Mapping[str, Any], example: object, **others: Any
    ) -> Callable[[View], View]:
        """Describe the body, and those of `others` media types. The view loads it, under its budget."""
        content = {"application/json": {"schema": schema, "example": example}}
        content |= {media_type: {"schema": shape} for media_type, shape in others.items()}
        return cast(Callable[[View], View], self.doc(requestBody={"required": True, "content": content}))

    def refusals(self, *codes: str) -> Callable[[View], View]:
        """The route's own. The spec adds those that come with any request, a body or a key."""
        return cast(Callable[[View], View], self.doc(**{REFUSALS_KEY: codes}))

    def _refuse_options(self) -> None:
        if request.query_string and request.endpoint in self._without_options:
            self.ARGUMENTS_PARSER.parse(OptionsSchema(), location="query")
