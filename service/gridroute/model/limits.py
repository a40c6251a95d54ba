"""How large a request may be. Each field is the setting GRIDROUTE_<NAME>."""

from dataclasses import dataclass
from typing import ClassVar

from gridroute.model.errors import Fault, GridrouteError

MIB = 1 << 20


def setting_name(field: str) -> str:
    return f"GRIDROUTE_{field.upper()}"


def too_large(
    source: str, limit: int, amount: int, what: str, pointer: str | None = None, *, so_far: bool = False
) -> GridrouteError:
    """`source` sets the limit. `so_far` says that counting stopped there, so the whole may be more."""
    counted = f"at least {amount:,}" if so_far else f"{amount:,}"
    detail = f"Too many {what}: {counted}, and the limit is {limit:,} ({source})."
    return GridrouteError("too-large", detail, [] if pointer is None else [Fault(pointer, detail)])


@dataclass(frozen=True)
class Limits:
    max_cells: int = 4096 * 4096
    max_body_bytes: int = 64 * MIB
    max_reply_bytes: int = 128 * MIB
    max_search_bytes: int = 2048 * MIB
    max_timeout_ms: int = 60_000
    max_job_timeout_ms: int = 3_600_000
    max_queries: int = 10_000
    max_job_queries: int = 1_000_000
    max_matrix_entries: int = 1_000_000
    max_goals: int = 10_000
    max_via: int = 1_000
    max_path_points: int = 2_000_000
    max_edits: int = 100_000
    max_links: int = 10_000
    max_agents: int = 10_000
    max_legend_entries: int = 4_096
    max_upload_parts: int = 64

    is_local: ClassVar = False

    def has(self, field: str) -> bool:
        """Whether a setting, or its default, is in force."""
        return True

    def source(self, field: str) -> str:
        """What sets a limit, for a refusal."""
        if self.has(field):
            return setting_name(field)
        return "this machine's memory" if field.endswith("_bytes") else "the most that gridroute can count"

    def check(
        self, field: str, amount: int, what: str, pointer: str | None = None, *, so_far: bool = False
    ) -> None:
        """Refuse an `amount` of `what` (such as "cells") that is past the limit `field`."""
        limit = getattr(self, field)
        if amount > limit:
            raise too_large(self.source(field), limit, amount, what, pointer, so_far=so_far)


@dataclass(frozen=True)
class LocalLimits(Limits):
    """For Python and the command line, where a limit that is not set is whatever the machine can do."""

    unset: frozenset[str] = frozenset()
    is_local: ClassVar = True

    def has(self, field: str) -> bool:
        return field not in self.unset
