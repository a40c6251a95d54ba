"""How large a request may be. Each field is the setting GRIDROUTE_<NAME>."""

from dataclasses import dataclass

from gridroute.model.errors import Fault, GridrouteError

MIB = 1 << 20


def setting_name(field: str) -> str:
    return f"GRIDROUTE_{field.upper()}"


def too_large(
    field: str, limit: int, amount: int, what: str, pointer: str | None = None, *, so_far: bool = False
) -> GridrouteError:
    """`so_far` says that counting stopped at the limit, so the whole may be more than `amount`."""
    counted = f"at least {amount:,}" if so_far else f"{amount:,}"
    detail = f"Too many {what}: {counted}, and the limit is {limit:,} ({setting_name(field)})."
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

    def check(
        self, field: str, amount: int, what: str, pointer: str | None = None, *, so_far: bool = False
    ) -> None:
        """Refuse an `amount` of `what` (such as "cells") that is past the limit `field`."""
        limit = getattr(self, field)
        if amount > limit:
            raise too_large(field, limit, amount, what, pointer, so_far=so_far)
