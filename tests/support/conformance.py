"""A test client that holds every reply to the spec."""

import re
from functools import cache

import jsonschema_rs
from flask.testing import FlaskClient

from gridroute.web.spec import spec_document

PROBLEM = {"application/problem+json": {"schema": {"$ref": "#/components/schemas/Problem"}}}


def _operation(method, path):
    for template, operations in spec_document()["paths"].items():
        if re.fullmatch(re.sub(r"\{\w+\}", "[^/]+", template), path):
            return operations.get(method.lower())
    return None


@cache
def _validator(method, path, status, media_type):
    if operation := _operation(method, path):
        assert str(status) in operation["responses"], f"the spec has no {status} for {method} {path}"
        content = operation["responses"][str(status)].get("content", {None: None})
    elif status >= 400:
        content = PROBLEM
    else:
        return None  # a page or one of its files
    assert media_type in content, f"the spec has no {media_type} for {status} from {method} {path}"
    if not (media_type or "").endswith("json"):
        return None
    schema = {**content[media_type]["schema"], "components": spec_document()["components"]}
    return jsonschema_rs.Draft202012Validator(schema)


class CheckedClient(FlaskClient):
    def open(self, *args, **kwargs):
        response = super().open(*args, **kwargs)
        request = response.request
        validator = _validator(request.method, request.path, response.status_code, response.mimetype or None)
        if validator and request.method != "HEAD":
            validator.validate(response.get_json())
        return response
