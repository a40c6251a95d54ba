"""Fields that were put in the address of a route that reads only its body."""

from urllib.parse import parse_qsl

from gridroute.model.errors import GridrouteError, quoted
from gridroute.schemas import requests

_FIELDS = {name for schema in vars(requests).values() for name in getattr(schema, "_declared_fields", ())}


def refuse_fields_in(query: str) -> None:
    """Ignoring one would answer another question. Other names may be a gateway's, and are left alone."""
    for name, _ in parse_qsl(query, keep_blank_values=True):
        if name in _FIELDS:
            raise GridrouteError(
                "invalid-request", f"{quoted(name)} goes in the JSON body, not in the query."
            )
