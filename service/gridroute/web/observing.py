"""What every reply leaves behind: its id and timings in headers, a line in the log, and metrics."""

import re
from functools import cache
from time import monotonic
from wsgiref.types import WSGIEnvironment

from flask import Response, request

from gridroute.runtime.logs import log
from gridroute.web.exchange import Exchange, exchange_of
from gridroute.web.metrics import Metrics
from gridroute.web.service import current_service

MAX_LOGGED_PATH = 200


@cache
def _as_in_the_spec(rule: str) -> str:
    return re.sub(r"<(?:[^<>]+:)?(\w+)>", r"{\1}", rule)


def _server_timing(exchange: Exchange, now: float) -> str:
    context, total = exchange.context, f"total;dur={(now - exchange.arrived) * 1000:.3f}"
    if context is None or context.search_started is None:
        return total
    parse, search = context.search_started - context.started, now - context.search_started
    return f"parse;dur={parse * 1000:.3f}, search;dur={search * 1000:.3f}, {total}"


def record(response: Response, environ: WSGIEnvironment, rule: str | None, metrics: Metrics) -> Response:
    exchange, now = exchange_of(environ), monotonic()
    response.headers["X-Request-ID"] = exchange.request_id
    response.headers.add("Server-Timing", _server_timing(exchange, now))
    # What a caller types never becomes a label.
    method, route = (environ["REQUEST_METHOD"], _as_in_the_spec(rule)) if rule else ("other", "unmatched")
    seconds, explored = now - exchange.arrived, 0
    metrics.count_request(method, route, response.status_code, exchange.error_code, seconds)
    for algorithm, states in exchange.context.explored if exchange.context else ():
        metrics.count_explored(algorithm, states)
        explored += states
    # Neither the query nor an error's detail is logged: they can quote a board or a key.
    log.info(
        "request",
        request_id=exchange.request_id,
        method=environ["REQUEST_METHOD"],
        path=environ.get("PATH_INFO", "")[:MAX_LOGGED_PATH],
        route=route,
        status=response.status_code,
        code=exchange.error_code or None,
        duration_ms=round(seconds * 1000, 3),
        explored_states=explored,
        client=environ.get("REMOTE_ADDR"),
    )
    return response


def observe(response: Response) -> Response:
    rule = request.url_rule
    return record(response, request.environ, rule.rule if rule else None, current_service().metrics)
