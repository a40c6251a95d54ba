"""What probes and monitors call."""

from flask import Response
from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4

from gridroute.model.errors import Overloaded
from gridroute.schemas.replies import HealthSchema
from gridroute.web.blueprint import Blueprint
from gridroute.web.replies import json_reply
from gridroute.web.service import current_service

blueprint = Blueprint("status", "Health and metrics.")


@blueprint.get("/healthz")
@blueprint.response(200, HealthSchema, description="The process is alive.")
def check_health() -> Response:
    """Check that the service is alive

    Answers however busy the service is, and touches no storage.
    """
    return json_reply({"status": "ok"})


@blueprint.get("/readyz")
@blueprint.response(200, HealthSchema, description="The service can take requests.")
@blueprint.refusals("storage-unavailable")
def check_readiness() -> Response:
    """Check that the service is ready

    Storage must be reachable, and the solvers loaded.
    """
    service = current_service()
    if service.kernels.are_pending:
        raise Overloaded("The solvers are being compiled, as they are on the first start on a machine.")
    service.backend.ping()
    return json_reply({"status": "ok"})


@blueprint.get("/metrics")
@blueprint.response(200, {"type": "string"}, content_type="text/plain", description="The metrics.")
def read_metrics() -> Response:
    """Read the metrics

    In Prometheus's text format, summed over the worker processes.
    """
    return Response(current_service().metrics.text(), content_type=CONTENT_TYPE_PLAIN_0_0_4)
