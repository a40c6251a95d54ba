"""Refusals as RFC 9457 problems."""

from typing import Any

from flask import Flask, Response, request, url_for
from werkzeug.datastructures import Headers
from werkzeug.exceptions import HTTPException, InternalServerError, MethodNotAllowed, NotFound

from gridroute.model.errors import GridrouteError, Overloaded, quoted
from gridroute.operations import encode
from gridroute.web.connection import CallerGone
from gridroute.web.exchange import Exchange, current_exchange

PROBLEM_TYPE = "application/problem+json"
RETRY_AFTER_SECONDS = 1
CALLER_GONE_STATUS = 499  # as nginx logs it


def internal_error(exchange: Exchange) -> dict[str, Any]:
    detail = f"The fault is ours. The log has it under request id {exchange.request_id}."
    return GridrouteError("internal", detail).to_problem() | {"request_id": exchange.request_id}


def problem_reply(problem: dict[str, Any], exchange: Exchange) -> Response:
    exchange.error_code = problem["code"]
    response = Response(encode(problem), problem["status"], content_type=PROBLEM_TYPE)
    if problem["status"] == 401:
        response.headers["WWW-Authenticate"] = "Bearer"
    elif problem["status"] == 503:
        response.headers["Retry-After"] = str(RETRY_AFTER_SECONDS)
    return response


def refuse(error: GridrouteError) -> Response:
    return problem_reply(error.to_problem(), current_exchange())


def overloaded(error: Overloaded) -> Response:
    return refuse(GridrouteError("overloaded", f"{error} Try again shortly."))


def _out_of_memory(_: MemoryError) -> Response:
    return refuse(GridrouteError("memory-limit", "The machine has too little memory for this request."))


def _caller_gone(_: CallerGone) -> Response:
    detail = "The work was stopped, since the caller had closed the connection, or its own side of it."
    problem = {
        "title": "The caller has gone",
        "status": CALLER_GONE_STATUS,
        "detail": detail,
        "code": "caller-gone",
    }
    return problem_reply(problem, current_exchange())


def _problem_of(error: HTTPException) -> dict[str, Any]:
    path = quoted(request.script_root + request.path, 100)
    if isinstance(error, InternalServerError) and error.original_exception is not None:
        return internal_error(current_exchange())
    is_ours = error is request.routing_exception or request.blueprint in ("playground", "reference")
    if isinstance(error, NotFound) and is_ours:
        detail = f"No route or file has the path {path}. {url_for('reference.page')} lists the routes."
        return GridrouteError("not-found", detail, resource="path").to_problem()
    if isinstance(error, MethodNotAllowed) and error.valid_methods:
        error.valid_methods = sorted(error.valid_methods)
        return GridrouteError(
            "method-not-allowed", f"{path} takes only {', '.join(error.valid_methods)}."
        ).to_problem()
    code = "too-large" if error.code == 413 else error.name.lower().replace(" ", "-")
    return {"title": error.name, "status": error.code, "detail": str(error.description), "code": code}


def _http_error(error: HTTPException) -> Response | HTTPException:
    """Flask's own refusals, and those of added routes and hooks, keep their status and headers."""
    if error.response is not None or (error.code or 0) < 400:
        return error
    response = problem_reply(_problem_of(error), current_exchange())
    response.headers.update(Headers([pair for pair in error.get_headers() if pair[0] != "Content-Type"]))
    return response


def register_error_handlers(app: Flask) -> None:
    app.register_error_handler(GridrouteError, refuse)
    app.register_error_handler(Overloaded, overloaded)
    app.register_error_handler(MemoryError, _out_of_memory)
    app.register_error_handler(CallerGone, _caller_gone)
    app.register_error_handler(HTTPException, _http_error)  # Flask wraps any other exception in a 500
