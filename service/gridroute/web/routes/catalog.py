"""What a request can choose from."""

from typing import Any

from flask import Response

from gridroute.model.route import plain_number
from gridroute.model.rules import PRESETS, Cycle
from gridroute.schemas.replies import AlgorithmListSchema, PresetListSchema
from gridroute.search.solvers import SOLVERS
from gridroute.web.blueprint import Blueprint
from gridroute.web.replies import json_reply

blueprint = Blueprint("catalog", "The algorithms and presets.")


@blueprint.get("/v1/algorithms")
@blueprint.response(200, AlgorithmListSchema, description="The algorithms.")
def list_algorithms() -> Response:
    """List the algorithms

    Says how each works, which requests it takes and whether it is exact. `auto` picks among the exact ones.
    """
    algorithms = [
        {"name": each.name, "description": each.description, "handles": each.handles, "exact": each.exact}
        for each in SOLVERS.values()
    ]
    return json_reply({"algorithms": algorithms})


def _as_sent(rule: Any) -> object:
    if isinstance(rule, Cycle):
        return rule._asdict()
    return plain_number(rule) if isinstance(rule, float) else rule


@blueprint.get("/v1/presets")
@blueprint.response(200, PresetListSchema, description="The presets.")
def list_presets() -> Response:
    """List the presets

    Gives the rules that each sets, and those that a request must add.
    """
    presets = [
        {
            "name": name,
            "description": preset.description,
            "rules": {rule: _as_sent(value) for rule, value in preset.rules.items()},
            "needs": preset.needs,
        }
        for name, preset in PRESETS.items()
    ]
    return json_reply({"presets": presets})
