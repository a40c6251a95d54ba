"""The answer to a problem."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
import orjson

from gridroute.model.cells import Array

NO_POINTS = np.empty((0, 2), np.int64)
_OPTIONAL = (
    *("reason", "keys", "breakdown", "explored_truncated", "blocked_via", "visit_order", "legs"),
    *("snapped", "poses", "length", "smooth", "geojson"),
)


class _Actions:
    """A list that may be set as JSON, and is parsed when it is first read. A million dicts are large."""

    def __set__(self, result: object, value: "list[dict[str, Any]] | bytes | _Actions | None") -> None:
        vars(result)["actions"] = None if value is self else value

    def __get__(self, result: object, _: type | None = None) -> list[dict[str, Any]] | None:
        if result is not None and isinstance(vars(result)["actions"], bytes):
            vars(result)["actions"] = orjson.loads(vars(result)["actions"])
        return None if result is None else vars(result)["actions"]


@dataclass(eq=False)
class Result:
    """The fields of a `/v1/solve` reply. Those that the reply would leave out are None.

    `path_array` is `path` as an n x 2 NumPy array, which is quicker than a list for long routes.
    """

    status: str
    algorithm: str
    optimal: bool
    explored_states: int
    cost: int | float | None = None
    path_array: Array = field(default_factory=NO_POINTS.copy, repr=False)
    end: list[int] | None = None
    moves: int = 0
    turns: int = 0
    waits: int = 0
    breaks: int = 0
    broken_walls: list[list[int]] = field(default_factory=list)
    reason: str | None = None
    claimed_cost: int | float | None = None
    breakdown: dict[str, int | float] | None = None
    actions: _Actions = field(default=_Actions(), repr=False)
    explored_array: Array | None = field(default=None, repr=False)
    explored_truncated: bool | None = None
    links_used: int = 0
    jumps_used: int = 0
    keys: list[int] | None = None
    end_heading: str | None = None
    blocked_via: list[int] | None = None
    visit_order: list[int] | None = None
    legs: list[dict[str, Any]] | None = field(default=None, repr=False)
    snapped: list[dict[str, Any]] | None = None
    poses: list[dict[str, float]] | None = field(default=None, repr=False)
    length: float | None = None
    smooth: dict[str, Any] | None = field(default=None, repr=False)
    geojson: dict[str, Any] | None = field(default=None, repr=False)

    @cached_property
    def path(self) -> list[list[int]]:
        points: list[list[int]] = self.path_array.tolist()
        return points

    @cached_property
    def explored(self) -> list[list[int]] | None:
        return None if self.explored_array is None else self.explored_array.tolist()

    def to_dict(self) -> dict[str, Any]:
        """The reply's body, in plain lists and numbers."""
        reply = {
            name: value.tolist() if isinstance(value, np.ndarray) else value
            for name, value in reply_of(self).items()
        }
        return reply if self.actions is None else reply | {"actions": self.actions}


def reply_of(result: Result) -> dict[str, Any]:
    """The reply's body with its points left as arrays, which orjson writes directly."""
    reply: dict[str, Any] = {
        "status": result.status,
        "cost": result.cost,
        "path": result.path_array,
        "explored_states": result.explored_states,
        "end": result.end,
        "moves": result.moves,
        "turns": result.turns,
        "waits": result.waits,
        "breaks": result.breaks,
        "broken_walls": result.broken_walls,
        "links_used": result.links_used,
        "jumps_used": result.jumps_used,
        "end_heading": result.end_heading,
        "algorithm": result.algorithm,
        "optimal": result.optimal,
    }
    if not result.optimal:
        reply["claimed_cost"] = result.claimed_cost
    for name in _OPTIONAL:
        if (value := getattr(result, name)) is not None:
            reply[name] = value
    if (actions := vars(result)["actions"]) is not None:
        reply["actions"] = orjson.Fragment(actions) if isinstance(actions, bytes) else actions
    if result.explored_array is not None:
        reply["explored"] = result.explored_array
    return reply
