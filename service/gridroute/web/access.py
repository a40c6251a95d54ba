"""Who may call: keys and their owners, the sites that browsers may call from, and the names answered to."""

import hashlib
import hmac
import re
from collections.abc import Collection, Mapping
from functools import lru_cache
from ipaddress import ip_address

from flask import Flask, Response, request
from flask_cors import CORS

from gridroute.model.errors import GridrouteError, quoted
from gridroute.model.limits import setting_name
from gridroute.runtime.settings import Settings
from gridroute.web.connection import socket_of
from gridroute.web.exchange import current_exchange
from gridroute.web.replies import WARNINGS_HEADER, empty_reply


def is_guarded(path: str) -> bool:
    """Whether it is part of the API. The probes and pages hold no data, and any site may link to them."""
    # The router ignores extra slashes at the start, so they must not get a request past the check.
    return path.lstrip("/").partition("/")[0] in ("v1", "metrics")


def control_access(app: Flask, settings: Settings) -> None:
    keys = settings.owners_by_key()
    # With keys, a page that reaches the server under a name of its own still cannot get in.
    if "*" not in settings.trusted_hosts and (settings.trusted_hosts or not keys):
        app.before_request(lambda: _check_host(settings.trusted_hosts))
    if settings.cors_origins:
        _allow_origins(app, settings.cors_origins)
    if keys:
        _require_keys(app, keys)
    elif "*" not in settings.cors_origins:
        origins = {origin.rstrip("/").lower() for origin in settings.cors_origins}
        app.before_request(lambda: _check_site(origins))


def _require_keys(app: Flask, owners_by_key: Mapping[str, str]) -> None:
    # Digests are all one length, so the time that a comparison takes says nothing of a key's.
    digests = {hashlib.sha256(key.encode()).digest(): owner for key, owner in owners_by_key.items()}

    @app.before_request
    def check_key() -> None:
        if is_guarded(request.path):
            scheme, _, key = request.headers.get("Authorization", "").partition(" ")
            offered = hashlib.sha256(key.strip().encode("latin-1", "replace")).digest()
            owners = [owner for digest, owner in digests.items() if hmac.compare_digest(offered, digest)]
            if not owners or scheme.lower() != "bearer":
                raise GridrouteError("unauthorized", "Send a valid key, as 'Authorization: Bearer KEY'.")
            current_exchange().owner = owners[0]


@lru_cache(64)
def _is_local(name: str) -> bool:
    try:
        return ip_address(name.strip("[]")).is_loopback
    except ValueError:
        return name == "localhost" or name.endswith(".localhost")


def _check_host(trusted: Collection[str]) -> None:
    """A site can point a name of its own at 127.0.0.1, and its pages then pass for ours (DNS rebinding)."""
    environ = request.environ
    if not trusted and not _is_local(environ["SERVER_NAME"]):  # the address that the server listens on
        return
    name = re.sub(r"\.?(:[0-9]*)?$", "", environ.get("HTTP_HOST", "localhost").lower())
    if _is_local(name) or name in map(str.lower, trusted):
        return
    # Probes and metrics scrapers call a container by its address, which no setting can know beforehand.
    if (connection := socket_of(environ)) is None or (name.strip("[]"),) != connection.getsockname()[:1]:
        detail = f"This server does not answer to {quoted(name, 100)}."
        raise GridrouteError("forbidden", f"{detail} Add the name to {setting_name('trusted_hosts')}.")


def _check_site(allowed_origins: Collection[str]) -> None:
    """Any web page can make a browser send a request. Only browsers set these headers, and no page can."""
    environ = request.environ
    origin, site = environ.get("HTTP_ORIGIN", "").lower(), environ.get("HTTP_SEC_FETCH_SITE")
    if site is not None:
        is_foreign = site not in ("same-origin", "none")
    else:  # it is sent only to HTTPS and local addresses
        is_foreign = bool(origin) and origin.partition("://")[2] != request.host.lower()
    if is_foreign and origin not in allowed_origins and is_guarded(request.path):
        detail = "A page of another site sent this request. To allow it, add its origin to"
        raise GridrouteError("forbidden", f"{detail} {setting_name('cors_origins')}.")


def _allow_origins(app: Flask, origins: Collection[str]) -> None:
    # Flask-CORS would take the brackets of an IPv6 address for a pattern.
    exact = [re.compile(re.escape(origin.rstrip("/")) + r"\Z", re.IGNORECASE) for origin in origins]
    CORS(
        app,
        origins="*" if "*" in origins else exact,
        send_wildcard=True,
        always_send=False,
        vary_header=False,
        methods=["GET", "POST", "DELETE"],
        allow_headers=[
            "Authorization",
            "Content-Type",
            "Content-Encoding",
            "Idempotency-Key",
            "X-Request-ID",
        ],
        expose_headers=["Location", "Retry-After", "Server-Timing", "X-Request-ID", WARNINGS_HEADER],
        max_age=600,
    )

    @app.before_request
    def answer_preflight() -> Response | None:
        """A browser sends no key with one."""
        is_preflight = request.method == "OPTIONS" and "Access-Control-Request-Method" in request.headers
        return empty_reply() if is_preflight else None

    @app.after_request
    def vary_by_origin(response: Response) -> Response:
        """Flask-CORS says so only to an allowed origin, and a cache would give that one another's reply."""
        response.vary.add("Origin")
        return response
