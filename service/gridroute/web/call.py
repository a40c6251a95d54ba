"""One request, as a route sees it."""

import random
import re
from time import monotonic
from wsgiref.types import WSGIEnvironment

from gridroute.formats.json_text import parse_json
from gridroute.operations import Context
from gridroute.web.body import SMALL_BODY_BYTES, read_body
from gridroute.web.guard import Ticket
from gridroute.web.metrics import UNMATCHED
from gridroute.web.query import refuse_fields_in
from gridroute.web.service import Service

ENVIRON_KEY = "gridroute.call"
PARSED_BYTES_PER_BYTE = 12  # a board as nested numbers, at its peak while it is parsed
_USABLE_REQUEST_ID = re.compile(r"[!-~]{1,128}")


def _request_id(offered: str | None) -> str:
    # No secret is needed, and `random` is seeded afresh after a fork.
    return offered if offered and _USABLE_REQUEST_ID.fullmatch(offered) else f"{random.getrandbits(128):032x}"


class Call:
    """Every view takes one as its first argument. A view that has a body does its work in a slot:

    with call.slot():
        return json_reply(operations.solve(call.json(), call.context))
    """

    def __init__(self, service: Service, environ: WSGIEnvironment) -> None:
        self.arrived = monotonic()
        self.service = service
        self.settings = service.settings
        self.backend = service.backend
        self.environ = environ
        self.request_id = _request_id(environ.get("HTTP_X_REQUEST_ID"))
        self.route = UNMATCHED
        self.error_code = ""
        self.body = b""  # unpacked; read by `slot`
        self.has_unread_body = (
            environ.get("CONTENT_LENGTH", "0") != "0" or "HTTP_TRANSFER_ENCODING" in environ
        )
        self.context = Context(self.settings.limits, self.backend.boards.get, service.cores)

    def slot(self) -> Ticket:
        """Read the body and wait for the overload guard. Use in a `with` statement."""
        self._ticket = ticket = Ticket(self.service.guard)
        context = self.context
        try:
            self.body = read_body(self.environ, context.limits, ticket.join_long_lane)
            self.has_unread_body = False
            ticket.start()
            if len(self.body) > SMALL_BODY_BYTES:
                ticket.take(len(self.body) * PARSED_BYTES_PER_BYTE)
        except BaseException:
            ticket.__exit__()
            raise
        context.shared_memory, context.on_pause = ticket, ticket.on_pause
        context.started = monotonic()
        return ticket

    def expect_long_work(self) -> None:
        """In a slot, before slow work that is no search, such as drawing a large board."""
        self._ticket.move_to_long_lane()

    def reserve_memory(self, nbytes: int) -> None:
        """In a slot, from the budget that searches share, until the slot ends."""
        self._ticket.take(nbytes)

    def json(self, *, is_job: bool = False) -> object:
        if query := self.environ.get("QUERY_STRING"):
            refuse_fields_in(query)
        return parse_json(self.body, self.settings.limits, is_job=is_job)
