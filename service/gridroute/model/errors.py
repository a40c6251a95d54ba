"""The one exception, and the table of its codes."""

from collections.abc import Iterable, Sequence
from difflib import get_close_matches
from typing import Any, NamedTuple

# code: (HTTP status, title)
CODES: dict[str, tuple[int, str]] = {
    "malformed-json": (400, "The body is not valid JSON"),
    "unauthorized": (401, "An API key is required"),
    "not-found": (404, "Not found"),
    "method-not-allowed": (405, "Method not allowed"),
    "too-large": (413, "A limit is exceeded"),
    "invalid-request": (422, "The request is not valid"),
    "invalid-board": (422, "The board cannot be read"),
    "out-of-bounds": (422, "A point is off the board"),
    "start-blocked": (422, "The start is blocked"),
    "unsupported": (422, "These rules are not supported together"),
    "time-limit": (422, "The search ran out of time"),
    "memory-limit": (422, "The search ran out of memory"),
    "cost-overflow": (422, "The cost is too large to report exactly"),
    "internal": (500, "Internal error"),
    "overloaded": (503, "The service is busy"),
    "storage-unavailable": (503, "Storage is unavailable"),
    "storage-full": (507, "Storage is full"),
}


class Fault(NamedTuple):
    """What is wrong with one field or cell, which `pointer` (RFC 6901) names."""

    pointer: str
    detail: str


class GridrouteError(Exception):
    """A refusal. `code` is stable; `detail` is for people; `errors` names the fields at fault."""

    def __init__(self, code: str, detail: str, errors: Sequence[Fault] = ()) -> None:
        super().__init__(code, detail, errors)
        self.code = code
        self.detail = detail
        self.errors = tuple(errors)
        self.status, self.title = CODES[code]

    def __str__(self) -> str:
        return self.detail

    @classmethod
    def at(cls, pointer: str, code: str, detail: str) -> "GridrouteError":
        """A refusal that one field or cell is to blame for."""
        return cls(code, detail, [Fault(pointer, detail)])

    def under(self, prefix: str) -> "GridrouteError":
        """The same refusal, for a request that sits at `prefix` inside another."""
        faults = [Fault(prefix + fault.pointer, fault.detail) for fault in self.errors]
        return GridrouteError(self.code, self.detail, faults)

    def to_problem(self) -> dict[str, Any]:
        """The body of an RFC 9457 reply."""
        problem = {"title": self.title, "status": self.status, "detail": self.detail, "code": self.code}
        if self.errors:
            problem["errors"] = [fault._asdict() for fault in self.errors]
        return problem


def quoted(value: object, most: int = 40) -> str:
    """A caller's text, cut short enough to repeat in a message."""
    text = str(value)
    return repr(text if len(text) <= most else text[:most] + "...")


def did_you_mean(name: object, known: Iterable[str]) -> str:
    """A sentence that offers the nearest known name, or nothing if none is near."""
    names = {each.lower(): each for each in known}
    nearest = get_close_matches(str(name)[:64].lower(), names, n=1, cutoff=0.5)
    return f" Did you mean {names[nearest[0]]!r}?" if nearest else ""
