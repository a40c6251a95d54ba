"""The playground's page and files. They need no key: the page asks for one when the API does."""

from pathlib import Path, PurePosixPath

from flask import Blueprint, Response, send_from_directory

blueprint = Blueprint("playground", __name__)

STATIC = Path(__file__).parents[1] / "static"
CONTENT_SECURITY_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'"
)
# Named here because some systems' own tables call a script plain text, which browsers refuse to run.
_MEDIA_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}


@blueprint.get("/")
def page() -> Response:
    return asset("index.html")


@blueprint.get("/static/<path:name>")
def asset(name: str) -> Response:
    response = send_from_directory(STATIC, name, mimetype=_MEDIA_TYPES.get(PurePosixPath(name).suffix))
    response.headers["Content-Security-Policy"] = CONTENT_SECURITY_POLICY
    response.headers["X-Content-Type-Options"] = "nosniff"
    return response
