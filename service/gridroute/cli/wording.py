"""Says a message in the command line's words: `--max-breaks`, where the service says `rules.max_breaks`."""

import re
from collections.abc import Collection
from functools import partial
from typing import Any

import click

from gridroute.model.errors import GridrouteError

# A name of one word may be plain English, as in "the start is blocked". So it counts as a field only if it is
# in backticks, or among the error's `mentions`.
_MENTION = re.compile(
    r"""(?<!\w)(?:'[^']*'|"[^"]*")(?!\w)"""  # the caller's own text, which stays as it is
    r"|`(?P<marked>\w+)(?:=(?P<value>\w+))?`"
    r"|(?<![\w./-])(?:rules\.(?P<rule>\w+)|(?P<compound>[a-z]+(?:_[a-z]+)+)|(?P<word>[a-z]+))\b"
)


def _flag_named(name: str | None) -> click.Option | None:
    """Among those of the command that is running."""
    flags = (each for each in click.get_current_context().command.params if isinstance(each, click.Option))
    return next((flag for flag in flags if flag.name == ("goals" if name == "goal" else name)), None)


def with_flags(message: str, mentions: Collection[str] = ()) -> str:
    return _MENTION.sub(partial(_as_flag, mentions), message)


def _as_flag(mentions: Collection[str], mention: re.Match[str]) -> str:
    word = mention["word"] if mention["word"] in mentions else None
    flag = _flag_named(mention["marked"] or mention["rule"] or mention["compound"] or word)
    if flag is None:
        return mention[0]
    if flag.secondary_opts and mention["value"] == "false":
        return flag.secondary_opts[0]
    return flag.opts[0] if flag.is_flag or not mention["value"] else f"{flag.opts[0]} {mention['value']}"


def explained(error: GridrouteError, values: dict[str, Any]) -> str:
    """The refusal, after the flag to blame if it was given. A rule may also be at fault for being absent."""
    pointer = error.errors[0].pointer if error.errors else ""
    flag = _flag_named(pointer.removeprefix("/rules").lstrip("/").partition("/")[0])
    if flag is None or (values.get(flag.name or "") in (None, ()) and not pointer.startswith("/rules/")):
        return with_flags(error.detail, error.mentions)
    detail = with_flags(error.errors[0].detail, error.mentions)
    return detail if detail.startswith(flag.opts[0]) else f"{flag.opts[0]}: {detail}"
