"""Settings, read from the environment. Each field is the variable GRIDROUTE_<NAME>."""

import os
import re
from collections.abc import Mapping
from dataclasses import Field, dataclass, field, fields
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from gridroute.model.errors import quoted
from gridroute.model.limits import MIB, Limits, LocalLimits, setting_name
from gridroute.runtime.machine import usable_memory

DEFAULT_OWNER = "default"  # of a bare key, and of whatever is stored without keys

_MAX_NUMBER = 2**62
_UNREACHED = 10**12  # as milliseconds, 31 years: a deadline that is finite, so that time left can be reckoned
_RANGES = {
    "max_cells": (1, 2**28),  # the kernels index cells with 32 bits
    "max_via": (1, 32_000),  # and waypoints with 16
    "workers": (1, 1024),
    "max_searches": (1, 1024),
    "max_waiters": (0, 10_000),
    "max_queue": (0, 10_000),
    "max_queue_ms": (0, 600_000),
}
_KEY_ENTRY = re.compile(r"(?P<owner>[\w.@-]{1,64}):(?P<key>[!-~]+)|(?P<bare>[!-9;-~]+)", re.ASCII)
_ORIGIN = re.compile(r"\*|[a-zA-Z][\w+.-]*://[\w.:\[\]-]+/?", re.ASCII)
_HOST = re.compile(r"\*|[\w.-]+|\[[0-9a-fA-F:.]+\]", re.ASCII)
# The variables that Kubernetes sets in every pod for a Service whose name starts with "gridroute".
_KUBERNETES_VARIABLE = re.compile(
    r"\w+_(SERVICE_HOST|SERVICE_PORT(_\w+)?|PORT_\d+_(TCP|UDP|SCTP)(_PROTO|_PORT|_ADDR)?)=.*"
    r"|\w+_PORT=(tcp|udp|sctp)://.*"
)


class SettingError(ValueError):
    """A setting that cannot be used. The message names it."""


def _default_data_dir() -> Path:
    return Path(os.environ.get("XDG_DATA_HOME") or Path.home() / ".local" / "share") / "gridroute"


@dataclass(frozen=True)
class Settings:
    limits: Limits = field(default_factory=Limits)
    data_dir: Path = field(default_factory=_default_data_dir)
    redis_url: str | None = field(default=None, repr=False)
    api_keys: tuple[str, ...] = field(default=(), repr=False)
    cors_origins: tuple[str, ...] = ()
    trusted_hosts: tuple[str, ...] = ()
    ignored_query_options: tuple[str, ...] = ()
    max_store_bytes: int = 1024 * MIB
    board_cache_bytes: int = 256 * MIB
    max_job_store_bytes: int = 1024 * MIB
    max_open_jobs: int = 1_000
    job_processes: int = 2
    job_keep_seconds: int = 24 * 3600
    job_lease_seconds: int = 15
    job_tries: int = 3
    # None stands for a default that follows the machine: see web/service.py.
    workers: int | None = None
    max_searches: int | None = None
    memory_budget_bytes: int | None = None
    max_waiters: int | None = None
    max_queue: int = 16
    max_queue_ms: int = 3_000

    @classmethod
    def from_env(cls, env: Mapping[str, str] = os.environ) -> "Settings":
        _refuse_unknown(env)
        settings = cls(limits=Limits(**_given(Limits, env)), **_given(cls, env))
        keys = setting_name("api_keys")
        if keys in env and not settings.owners_by_key():
            raise SettingError(f"{keys} is set but holds no key. To serve without keys, unset it.")
        for name, pattern, form in (
            ("cors_origins", _ORIGIN, "origins such as https://example.com"),
            ("trusted_hosts", _HOST, "host names without a port, such as maps.example.com"),
        ):
            for entry in getattr(settings, name):
                if not pattern.fullmatch(entry):
                    raise SettingError(f"{setting_name(name)} takes * or {form}, not {entry!r}.")
        return settings

    def owners_by_key(self) -> dict[str, str]:
        """A faulty entry is named by its position, since its text is a secret."""
        owners: dict[str, str] = {}
        for number, entry in enumerate(self.api_keys, 1):
            where = f"Entry {number} of {setting_name('api_keys')}"
            if not (parts := _KEY_ENTRY.fullmatch(entry)):
                raise SettingError(
                    f"{where} must be owner:key. An owner has up to 64 letters, digits and . _ - @, "
                    "and a key has visible ASCII characters."
                )
            if parts["bare"] and len(self.api_keys) > 1:
                raise SettingError(
                    f"{where} has no owner. With several keys, write each as owner:key. "
                    f"What was stored without owners belongs to {DEFAULT_OWNER}, as in {DEFAULT_OWNER}:key."
                )
            owner = parts["owner"] or DEFAULT_OWNER
            if owners.setdefault(parts["key"] or entry, owner) != owner:
                raise SettingError(f"{where} has a key that already belongs to another owner.")
        return owners


def local_limits(env: Mapping[str, str] = os.environ) -> LocalLimits:
    """Those that are set. The others are as high as they can be."""
    given, names = _given(Limits, env), [each.name for each in fields(Limits)]
    highest = {name: _RANGES.get(name, (1, _UNREACHED))[1] for name in names}
    highest["max_search_bytes"] = highest["max_body_bytes"] = min(usable_memory(), _MAX_NUMBER)
    return LocalLimits(**highest | given, unset=frozenset(names).difference(given))


def _variables(holder: type) -> dict[str, Field[Any]]:
    return {setting_name(each.name): each for each in fields(holder) if each.type is not Limits}


def setting_names() -> list[str]:
    """The kernels read the last one themselves."""
    return [*_variables(Limits), *_variables(Settings), setting_name("cache_dir")]


def _refuse_unknown(env: Mapping[str, str]) -> None:
    """A misspelt name would leave a default in force, and the default for keys is to have none."""
    prefix = setting_name("")
    known = [name.removeprefix(prefix) for name in setting_names()]
    for variable in sorted(env):
        name = variable.upper().removeprefix(prefix)
        if not variable.upper().startswith(prefix) or variable.removeprefix(prefix) in known:
            continue
        if not _KUBERNETES_VARIABLE.fullmatch(f"{variable}={env[variable]}"):
            (nearest,) = get_close_matches(name, known, n=1, cutoff=0)
            hint = (
                f"Use --{name.lower()}" if name in ("HOST", "PORT") else f"The nearest is {prefix}{nearest}"
            )
            raise SettingError(f"{variable} is not a setting. {hint}.")


def _given(holder: type, env: Mapping[str, str]) -> dict[str, Any]:
    texts = {each: env.get(variable, "").strip() for variable, each in _variables(holder).items()}
    return {each.name: _parse(each.name, each.type, text) for each, text in texts.items() if text}


def _parse(name: str, kind: object, text: str) -> Any:
    if kind in (int, int | None):
        low, high = _RANGES.get(name, (1, _MAX_NUMBER))
        if not re.fullmatch(r"[0-9]{1,19}", text) or not low <= int(text) <= high:
            wanted = f"of {low} or more" if high == _MAX_NUMBER else f"from {low} to {high}"
            raise SettingError(f"{setting_name(name)} must be a whole number {wanted}, not {quoted(text)}.")
        return int(text)
    if kind == tuple[str, ...]:
        return tuple(part.strip() for part in text.split(",") if part.strip())
    return Path(text).expanduser() if kind is Path else text
