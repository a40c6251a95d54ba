"""Who may call: bearer keys, and the origins that browsers may call from."""

import hashlib
import hmac
from collections.abc import Iterable
from wsgiref.types import WSGIEnvironment

from gridroute.model.errors import GridrouteError

Headers = list[tuple[str, str]]

_PREFLIGHT_HEADERS = [
    ("Access-Control-Allow-Methods", "GET, POST, DELETE"),
    ("Access-Control-Allow-Headers", "Authorization, Content-Type, Content-Encoding, X-Request-ID"),
    ("Access-Control-Max-Age", "600"),
]


def needs_key(path: str) -> bool:
    # The router ignores extra slashes at the start, so they must not get a request past the guard.
    return path.lstrip("/").partition("/")[0] in ("v1", "metrics")


class Keys:
    def __init__(self, keys: Iterable[str]) -> None:
        # Digests are all one length, so the time that a comparison takes says nothing of a key's.
        self._digests = [hashlib.sha256(key.encode()).digest() for key in keys]

    def check(self, environ: WSGIEnvironment) -> None:
        if not self._digests or not needs_key(environ.get("PATH_INFO", "")):
            return
        scheme, _, key = environ.get("HTTP_AUTHORIZATION", "").partition(" ")
        offered = hashlib.sha256(key.strip().encode("latin-1", "replace")).digest()
        matches = sum(hmac.compare_digest(offered, digest) for digest in self._digests)
        if not matches or scheme.lower() != "bearer":
            raise GridrouteError("unauthorized", "Send a valid key, as 'Authorization: Bearer KEY'.")


class Origins:
    def __init__(self, origins: Iterable[str]) -> None:
        self._origins = frozenset(origin.lower().rstrip("/") for origin in origins)

    def _allows(self, environ: WSGIEnvironment) -> bool:
        origin = environ.get("HTTP_ORIGIN")
        return origin is not None and ("*" in self._origins or origin.lower() in self._origins)

    def is_preflight(self, environ: WSGIEnvironment) -> bool:
        """A browser sends no key with one, so it is answered before the keys are checked."""
        is_asking = "HTTP_ACCESS_CONTROL_REQUEST_METHOD" in environ and environ["REQUEST_METHOD"] == "OPTIONS"
        return is_asking and self._allows(environ)

    def headers(self, environ: WSGIEnvironment) -> Headers:
        if not self._origins:
            return []
        if not self._allows(environ):
            return [("Vary", "Origin")]
        return [
            ("Vary", "Origin"),
            ("Access-Control-Allow-Origin", "*" if "*" in self._origins else environ["HTTP_ORIGIN"]),
            ("Access-Control-Expose-Headers", "Location, Retry-After, Server-Timing, X-Request-ID"),
            *(_PREFLIGHT_HEADERS if self.is_preflight(environ) else ()),
        ]
