"""A view's work, under one budget of time and memory for all its stages."""

import re
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass
from functools import partial
from time import monotonic

from flask import request

from gridroute.formats.json_text import parse_json
from gridroute.model.budget import Budget, checkpoint, reserve
from gridroute.operations import DEFAULT_TIMEOUT_MS, Context, encode
from gridroute.runtime.compiling import loading_by
from gridroute.web.body import PIECE_BYTES, check_json_type, is_packed, receive, unpack
from gridroute.web.exchange import exchange_of
from gridroute.web.kernels import load_aside
from gridroute.web.service import callers_boards, current_service
from gridroute.web.ticket import Ticket

_TIMEOUT_FIELD = re.compile(rb'"timeout_ms"\s*:\s*([1-9][0-9]{0,18})\s*[,}]')


@dataclass(slots=True)
class Work:
    context: Context
    _budget: Budget
    _ticket: Ticket
    body: bytes  # unpacked; empty once `json` has parsed it

    def set_timeout(self, timeout_ms: int) -> None:
        """It counts from when the slot was had."""
        timeout_ms = min(timeout_ms, self.context.limits.max_timeout_ms)
        self._budget.deadline = self._ticket.deadline = self.context.started + timeout_ms / 1000

    def json(self, *, is_job: bool = False) -> object:
        """The parsed body, whose `timeout_ms` binds from here on."""
        check_json_type(request)
        if len(self.body) > PIECE_BYTES and not is_job and (found := _TIMEOUT_FIELD.search(self.body)):
            self.set_timeout(int(found[1]))  # a large body may take longer than that to parse
        parsed = parse_json(self.body, self.context.limits, is_job=is_job)
        self._drop_body()
        if isinstance(parsed, dict) and not is_job:
            timeout_ms = parsed.get("timeout_ms")
            is_usable = type(timeout_ms) in (int, float) and timeout_ms >= 1  # type: ignore[operator]
            self.set_timeout(timeout_ms if is_usable else DEFAULT_TIMEOUT_MS)  # type: ignore[arg-type]
        return parsed

    def encode(self, reply: object) -> bytes:
        """A large reply's parts have been reserved by whatever built them, and its text is one more copy."""
        limits = self.context.limits
        if self._ticket.held_bytes > PIECE_BYTES:
            reserve(min(self._ticket.held_bytes, limits.max_reply_bytes))
        text = encode(reply)
        # Operations refuse by estimate, before they build a reply. This is the exact bound.
        limits.check("max_reply_bytes", len(text), "bytes in the reply")
        return text

    def _unpack(self) -> None:
        def on_piece(nbytes: int) -> None:
            checkpoint()
            self._ticket.become_long()
            reserve(nbytes)

        unpacked = unpack(self.body, self.context.limits, on_piece)
        self._drop_body()
        self.body = unpacked

    def _drop_body(self) -> None:
        nbytes, self.body = len(self.body), b""
        if nbytes > PIECE_BYTES:
            self._ticket.give_back(min(nbytes, self._ticket.held_bytes))


@contextmanager
def work_slot(timeout_ms: int | None = None) -> Iterator[Work]:
    """Receive the body, wait for a slot, and apply the budget that `model.budget`'s functions charge.

    The slot is left when the block ends. The memory is held until the reply has been sent.
    """
    service, environ = current_service(), request.environ
    limits, exchange = service.settings.limits, exchange_of(environ)
    ticket = exchange.ticket = exchange.ticket or Ticket(service.admission, environ)
    needs_unpacking = is_packed(request)
    body = b"" if exchange.is_body_read else receive(request, limits, ticket.receive)
    exchange.is_body_read = True
    loading = (
        loading_by(partial(load_aside, ticket.on_compile)) if service.kernels.are_pending else nullcontext()
    )
    try:
        ticket.start(is_long=len(body) > PIECE_BYTES)
        context = exchange.context = Context(limits, callers_boards().get, service.cores)
        context.shared_memory, context.on_pause = ticket, ticket.on_pause
        budget = Budget(monotonic(), limits.max_search_bytes, limits.max_reply_bytes, ticket, ticket.on_pause)
        work = Work(context, budget, ticket, body)
        del body  # so that dropping it frees it
        work.set_timeout(timeout_ms or limits.max_timeout_ms)
        with budget.applied(), loading:
            if needs_unpacking:
                work._unpack()
            yield work
    finally:
        ticket.leave_slot()
        service.trim_caches()
