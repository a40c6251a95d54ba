"""Settings, read from the environment. Each field is the variable GRIDROUTE_<NAME>."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, field, fields
from pathlib import Path
from typing import Any

from gridroute.model.limits import MIB, Limits, setting_name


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
    max_store_bytes: int = 1024 * MIB
    board_cache_bytes: int = 256 * MIB
    max_job_store_bytes: int = 1024 * MIB
    max_open_jobs: int = 1_000
    job_processes: int = 2
    job_keep_seconds: int = 24 * 3600
    job_lease_seconds: int = 15
    job_tries: int = 3
    # None stands for a default that follows the machine: see web/sizing.py.
    workers: int | None = None
    max_searches: int | None = None
    memory_budget_bytes: int | None = None
    max_queue: int = 16
    max_queue_ms: int = 3_000

    @classmethod
    def from_env(cls, env: Mapping[str, str] = os.environ) -> "Settings":
        return cls(limits=limits_from_env(env), **_given(cls, env))


def limits_from_env(env: Mapping[str, str] = os.environ) -> Limits:
    return Limits(**_given(Limits, env))


def _given(holder: type, env: Mapping[str, str]) -> dict[str, Any]:
    texts = {each: env.get(setting_name(each.name), "").strip() for each in fields(holder)}
    return {each.name: _parse(each.name, each.type, text) for each, text in texts.items() if text}


def _parse(name: str, kind: object, text: str) -> Any:
    if kind in (int, int | None):
        if not text.isdecimal() or int(text) < 1:
            raise SettingError(f"{setting_name(name)} must be a whole number above 0, not {text!r}.")
        return int(text)
    if kind == tuple[str, ...]:
        return tuple(part.strip() for part in text.split(",") if part.strip())
    return Path(text) if kind is Path else text
