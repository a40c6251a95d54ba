"""The one exception, and the table of its codes."""

import re
from collections.abc import Iterable, Sequence
from difflib import SequenceMatcher, get_close_matches
from typing import Any, NamedTuple

# code: (HTTP status, title)
CODES: dict[str, tuple[int, str]] = {
    "malformed-json": (400, "The body is not valid JSON"),
    "unauthorized": (401, "An API key is required"),
    "forbidden": (403, "Requests from there are not allowed"),
    "not-found": (404, "Not found"),
    "method-not-allowed": (405, "Method not allowed"),
    "too-large": (413, "A limit is exceeded"),
    "invalid-request": (422, "The request is not valid"),
    "invalid-board": (422, "The board cannot be read"),
    "out-of-bounds": (422, "A point is off the board"),
    "start-blocked": (422, "The start is blocked"),
    "unsupported": (422, "The request asks for something that is not supported"),
    "time-limit": (422, "The request ran out of time"),
    "memory-limit": (422, "The request ran out of memory"),
    "cost-overflow": (422, "The cost is too large to report exactly"),
    "internal": (500, "Internal error"),
    "overloaded": (503, "The service is busy"),
    "storage-unavailable": (503, "Storage is unavailable"),
    "storage-full": (507, "Storage is full"),
}
RESOURCES = ("board", "job", "path")  # what `not-found` can mean


class Fault(NamedTuple):
    """What is wrong with one field or cell, which `pointer` (RFC 6901) names."""

    pointer: str
    detail: str


class GridrouteError(Exception):
    """A refusal. `code` is stable; `detail` is for people; `errors` names the fields at fault.

    `mentions` are the words of `detail` that are names of fields, for a caller that spells those its own way.
    """

    def __init__(
        self,
        code: str,
        detail: str,
        errors: Sequence[Fault] = (),
        *,
        resource: str | None = None,
        status: int | None = None,
        mentions: Sequence[str] = (),
    ) -> None:
        super().__init__(code, detail, errors)
        self.code = code
        self.detail = detail
        self.errors = tuple(errors)
        usual_status, self.title = CODES[code]
        self.status = status or usual_status
        self.resource = resource
        self.mentions = tuple(mentions)
        if resource is not None:
            self.title = f"No such {resource}"

    def __str__(self) -> str:
        return self.detail

    @classmethod
    def at(cls, pointer: str, code: str, detail: str, *, mentions: Sequence[str] = ()) -> "GridrouteError":
        """A refusal that one field or cell is to blame for."""
        return cls(code, detail, [Fault(pointer, detail)], mentions=mentions)

    def under(self, prefix: str) -> "GridrouteError":
        """The same refusal, for a request that sits at `prefix` inside another."""
        faults = [Fault(prefix + fault.pointer, fault.detail) for fault in self.errors]
        return GridrouteError(
            self.code, self.detail, faults, resource=self.resource, status=self.status, mentions=self.mentions
        )

    def to_problem(self) -> dict[str, Any]:
        """The body of an RFC 9457 reply."""
        problem = {"title": self.title, "status": self.status, "detail": self.detail, "code": self.code}
        if self.resource is not None:
            problem["resource"] = self.resource
        if self.errors:
            problem["errors"] = [fault._asdict() for fault in self.errors]
        return problem


class Interrupted(Exception):
    """Work must stop, through no fault of the request's.

    It is no GridrouteError, so that it ends a whole batch or comparison and not just one entry.
    """


class Overloaded(Interrupted):
    """Others hold what the work needs."""


def quoted(value: object, most: int = 40) -> str:
    """A caller's text, cut short enough to repeat in a message."""
    text = str(value)
    return repr(text if len(text) <= most else text[:most] + "...")


def _is_slip(typed: str, known: str) -> bool:
    """A word in common is not enough: max_turns is no slip for max_breaks."""
    words, known_words = (re.split(r"[-_ ]", name) for name in (typed, known))
    rest = "".join(word for word in words if word not in known_words)
    known_rest = "".join(word for word in known_words if word not in words)
    return not rest or not known_rest or SequenceMatcher(None, rest, known_rest).ratio() >= 0.65


def did_you_mean(name: object, known: Iterable[str]) -> str:
    """A sentence that offers the nearest known name, or nothing if none is near."""
    names, typed = {each.lower(): each for each in known}, str(name)[:64].lower()
    nearest = [each for each in get_close_matches(typed, names, cutoff=0.5) if _is_slip(typed, each)]
    return f" Did you mean {names[nearest[0]]!r}?" if nearest else ""
