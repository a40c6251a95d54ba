"""The `gridroute` command, with `serve` and `worker`. Bad input gets one line and exit status 2."""

from importlib.util import find_spec
from typing import Any

import click

from gridroute import __version__
from gridroute.cli.command import Command
from gridroute.cli.costs import field, matrix
from gridroute.cli.fleet import fleet
from gridroute.cli.solve import solve
from gridroute.model.errors import GridrouteError
from gridroute.runtime.settings import SettingError, Settings


class BadInput(click.ClickException):
    exit_code = 2

    def __init__(self, message: str) -> None:
        super().__init__(" ".join(message.splitlines()))


class _Commands(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except click.UsageError as error:
            raise BadInput(error.format_message()) from None
        except (GridrouteError, SettingError) as error:
            raise BadInput(str(error)) from None
        except MemoryError:  # under ulimit, or on Windows
            raise BadInput("The system has no more memory to give.") from None


def _need_unix(command: str) -> None:
    if find_spec("fcntl") is None:
        raise click.UsageError(
            f"{command} needs Linux or another Unix. On Windows, use WSL or the Docker image."
        )


@click.command(cls=Command)
@click.option("--host", default="127.0.0.1", show_default=True, help="The address to listen on.")
@click.option("--port", type=click.IntRange(0, 65535), default=8000, show_default=True, help="Its port.")
@click.option("--workers", type=click.IntRange(1), help="Server processes. The default follows the CPUs.")
def serve(host: str, port: int, workers: int | None) -> None:
    """Run the HTTP service.

    Settings come from GRIDROUTE_* environment variables.
    """
    _need_unix("serve")
    settings = Settings.from_env()
    from gridroute.web import server

    server.serve(settings, host, port, workers)


@click.command(cls=Command)
@click.option(
    "--concurrency", type=click.IntRange(1), help="Chunks run at once. Default: GRIDROUTE_JOB_PROCESSES."
)
def worker(concurrency: int | None) -> None:
    """Run queued jobs.

    Give it the same GRIDROUTE_* environment variables as the service.
    """
    _need_unix("worker")
    settings = Settings.from_env()
    from gridroute.jobs.backend import run_worker

    run_worker(settings, concurrency)


@click.group(
    cls=_Commands,
    commands=[field, fleet, matrix, serve, solve, worker],
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
@click.version_option(__version__, prog_name="gridroute", message="%(prog)s %(version)s")
def main() -> None:
    """The exact cheapest route across a grid, with turn costs, breakable walls, and day and night.

    \b
    Examples:
      gridroute solve examples/maze.txt
      gridroute serve --port 8000
    """
