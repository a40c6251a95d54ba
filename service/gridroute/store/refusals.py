"""What both kinds of storage say when they cannot do as asked."""

import re

from gridroute.model.errors import GridrouteError, quoted
from gridroute.model.limits import setting_name

ID_PATTERN = re.compile("[0-9a-f]{32}")


class OutageError(GridrouteError):
    """The storage as a whole takes no work now, and may later. A worker waits for it."""


class UnreadableError(GridrouteError):
    """One stored board or job is damaged or too new. Waiting does not fix it."""


class DamagedError(UnreadableError):
    """No release can read it."""


def not_found(what: str, wanted_id: str) -> GridrouteError:
    causes = {
        "board": "It may have been deleted.",
        "job": "It may have been forgotten, or have ended too long ago.",
    }
    return GridrouteError(
        "not-found", f"No {what} has the id {quoted(wanted_id)}. {causes[what]}", resource=what
    )


def damaged(what: str) -> DamagedError:
    remedies = {
        "board": "Upload it again, or delete it.",
        "job": "Submit it again, and drop this one with DELETE and ?forget=true.",
    }
    return DamagedError("storage-unavailable", f"The stored {what} is damaged. {remedies[what]}")


def too_new(what: str, version: int, newest_known: int) -> str:
    return (
        f"{what} has format version {version}, and this release reads up to version {newest_known}. "
        "A newer gridroute wrote it: upgrade this one."
    )


def check_id(what: str, wanted_id: str) -> None:
    """Keeps a caller's text out of keys and queries unless it could be an id."""
    if not ID_PATTERN.fullmatch(wanted_id):
        raise not_found(what, wanted_id)


def over_limit(what: str, field: str, limit: int, advice: str) -> GridrouteError:
    detail = f"The {what} store would pass its limit of {limit:,} bytes ({setting_name(field)}). {advice}"
    return GridrouteError("storage-full", detail)
