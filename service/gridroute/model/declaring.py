"""How a rule is declared, on a field of Rules or of a question: its bounds, text, check and traits.

A query asks whether the rules in use have the trait that it relies on, and never which rules they are. A rule
has no trait until it says so. So a new one is refused, or is searched the slow way, and is never dropped.
"""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import MISSING, field, fields
from enum import Flag, auto
from functools import cache
from typing import TYPE_CHECKING, Any, NamedTuple

from gridroute.model.errors import GridrouteError

if TYPE_CHECKING:
    from gridroute.model.legality import Walk


class Trait(Flag):
    NONE = 0
    # A search from the goal finds the same routes, at the same costs.
    REVERSIBLE = auto()
    # The best step from a cell does not depend on how the cell was reached.
    HISTORY_FREE = auto()
    # The way on from a waypoint depends only on the heading with which it was reached.
    LEGS_INDEPENDENT = auto()
    # Halves of a route that were found from either end can be joined, knowing only the last run of each.
    JOINABLE = auto()
    # A flood over the board's moves and shortcuts finds just the cells on which a route can end.
    FLOODABLE = auto()
    # A line at any angle, over cells that are open to the agent, keeps the rule too.
    SMOOTHABLE = auto()
    FOR_FLEETS = auto()


# Those of a rule that only sets a price or shapes the board
PLAIN = ~Trait.FOR_FLEETS

# Gives, for each way in which a path breaks the rule, the first tick at fault and the rest of a sentence
# about the point there.
Check = Callable[["Walk"], Iterable[tuple[int, str]]]


class Declaration(NamedTuple):
    about: str = ""
    traits: Trait = Trait.NONE
    check: Check | None = None
    end_check: Callable[["Walk"], str | None] | None = None  # gives a sentence, if the path may not end so
    least: int = 0  # these bound a whole number
    most: int | None = None
    step: int = 1
    choices: tuple[str, ...] = ()
    only_with: str | None = None  # the rule without which it changes nothing
    excludes: tuple[str, ...] = ()


def rule(default: object, about: str = "", *, check: Check | None, **declared: Any) -> Any:
    """`check` is what `verify` and every answer are held to. It is None if Route itself prices or checks."""
    return field(default=default, metadata={"rule": Declaration(about, check=check, **declared)})


def not_a_rule(default: object) -> Any:
    """A field that no solver need declare, since it is dealt with before the search or after it."""
    return field(default=default, metadata={"rule": None})


@cache
def declarations(kind: Any) -> Mapping[str, Declaration]:
    """Those of a dataclass. A field that has a default and says nothing is a rule with no traits."""
    optional = (each for each in fields(kind) if each.default is not MISSING)
    found = {each.name: each.metadata.get("rule", Declaration()) for each in optional}
    return {name: declared for name, declared in found.items() if declared is not None}


@cache
def _defaults(kind: Any) -> list[tuple[str, Any]]:
    return [(name, getattr(kind, name)) for name in declarations(kind)]


def changed_in(holder: Any) -> list[str]:
    """The names of its rules that are not at their defaults."""
    kind: type = type(holder)
    values = vars(holder)
    return [name for name, default in _defaults(kind) if values[name] != default]


def check_exclusions(declared: Mapping[str, Declaration], in_use: frozenset[str], pointer: str) -> None:
    for name in sorted(in_use.intersection(declared)):
        for other in sorted(in_use.intersection(declared[name].excludes)):
            detail = f"{name} does not combine with {other}."
            raise GridrouteError.at(f"{pointer}/{name}", "unsupported", detail, mentions=(name, other))
