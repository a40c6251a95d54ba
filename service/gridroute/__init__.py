"""The exact cheapest route across a grid, when cost depends on how you arrive.

`solve` answers one question, and a `Board` answers many. The public Python surface is the names in `__all__`.
Every submodule is private.
"""

from importlib import import_module
from importlib.util import find_spec
from typing import TYPE_CHECKING

__version__ = "2.0.0"
__all__ = [
    "Agent",
    "Board",
    "Closure",
    "Comparison",
    "CostField",
    "CostMatrix",
    "Edit",
    "FleetPlan",
    "GridrouteError",
    "GridrouteWarning",
    "Jump",
    "Link",
    "Lock",
    "Query",
    "Result",
    "Rules",
    "Verdict",
    "create_app",
    "solve",
]

if TYPE_CHECKING:
    from gridroute.api.answers import Comparison, CostField, CostMatrix, FleetPlan, Result, Verdict
    from gridroute.api.board import Board, solve
    from gridroute.api.keywords import Agent, Closure, Edit, Jump, Link, Lock, Query, Rules
    from gridroute.formats.reading import GridrouteWarning
    from gridroute.model.errors import GridrouteError
    from gridroute.web.app import App
else:  # hidden from type checkers, to whom a module's __getattr__ makes any misspelt name look valid
    _HOMES = {
        "api.answers": ("Comparison", "CostField", "CostMatrix", "FleetPlan", "Result", "Verdict"),
        "api.board": ("Board", "solve"),
        "api.keywords": ("Agent", "Closure", "Edit", "Jump", "Link", "Lock", "Query", "Rules"),
        "formats.reading": ("GridrouteWarning",),
        "model.errors": ("GridrouteError",),
    }

    def __getattr__(name):
        # Importing Numba is slow, and `gridroute --help` must not wait for it.
        for home, names in _HOMES.items():
            if name in names:
                globals()[name] = found = getattr(import_module(f"gridroute.{home}"), name)
                return found
        raise AttributeError(f"module 'gridroute' has no attribute {name!r}")

    def __dir__():
        return [*__all__, "__version__"]


def create_app() -> "App":
    """The service as an ordinary Flask application, set up by the GRIDROUTE_* environment variables.

    Serve it with `gunicorn 'gridroute:create_app()'`, or add routes, hooks and extensions to it first.
    """
    if find_spec("fcntl") is None:
        raise OSError("The service needs Linux or another Unix. On Windows, use WSL or the Docker image.")
    from gridroute.web.app import app_from_env

    return app_from_env()
