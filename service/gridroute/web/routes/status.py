"""What probes and monitors call."""

from flask import Response
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4

from gridroute.schemas.replies import HealthSchema
from gridroute.web.call import Call
from gridroute.web.replies import json_reply
from gridroute.web.routing import Reply, new_blueprint, route

blueprint = new_blueprint("status", "Health and metrics.")


@route(blueprint, "GET", "/healthz", replies={200: Reply("The process is alive.", HealthSchema)})
def check_health(call: Call) -> Response:
    """Check that the service is alive

    Answers however busy the service is, and touches no storage.
    """
    return json_reply({"status": "ok"})


@route(
    blueprint,
    "GET",
    "/readyz",
    replies={200: Reply("The service can take requests.", HealthSchema)},
    errors=["storage-unavailable"],
)
def check_readiness(call: Call) -> Response:
    """Check that the service is ready

    Storage must be reachable. The kernels are loaded before the server answers anything.
    """
    call.backend.ping()
    return json_reply({"status": "ok"})


@route(blueprint, "GET", "/metrics", replies={200: Reply("The metrics.", {"type": "string"}, ["text/plain"])})
def read_metrics(call: Call) -> Response:
    """Read the metrics

    In Prometheus's text format, summed over the worker processes.
    """
    return Response(call.service.metrics.text(), content_type=CONTENT_TYPE_PLAIN_0_0_4)
