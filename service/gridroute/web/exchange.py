"""What the hooks and the view of one request share."""

import random
import re
from dataclasses import dataclass, field
from time import monotonic
from wsgiref.types import WSGIEnvironment

from flask import request

from gridroute.operations import Context
from gridroute.runtime.settings import DEFAULT_OWNER
from gridroute.web.ticket import Ticket

_ENVIRON_KEY = "gridroute.exchange"
_USABLE_REQUEST_ID = re.compile(r"[!-~]{1,128}")


@dataclass(slots=True)
class Exchange:
    request_id: str
    arrived: float = field(default_factory=monotonic)
    owner: str = DEFAULT_OWNER  # of the request's key
    error_code: str = ""
    is_admitted: bool = False
    is_body_read: bool = False
    ticket: Ticket | None = None
    context: Context | None = None


def exchange_of(environ: WSGIEnvironment) -> Exchange:
    """It is made when first asked for, since another hook may answer before ours have run."""
    exchange: Exchange | None = environ.get(_ENVIRON_KEY)
    if exchange is None:
        name = environ.get("HTTP_X_REQUEST_ID", "")
        if not _USABLE_REQUEST_ID.fullmatch(name):
            name = f"{random.getrandbits(128):032x}"  # no secret is needed, and a fork seeds `random` afresh
        exchange = environ[_ENVIRON_KEY] = Exchange(name)
    return exchange


def current_exchange() -> Exchange:
    return exchange_of(request.environ)
