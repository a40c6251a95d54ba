"""A bare Flask JSON echo, under the gunicorn options that the service uses."""

import click
from flask import Flask, Response, jsonify, request

from gridroute.runtime.machine import usable_cores, usable_memory
from gridroute.runtime.settings import Settings
from gridroute.web.server import Gunicorn, gunicorn_options
from gridroute.web.service import sized

app = Flask(__name__)


@app.post("/v1/solve")
def echo() -> Response:
    return jsonify(request.get_json())


@app.get("/healthz")
def is_alive() -> str:
    return "ok"


@click.command()
@click.argument("command", type=click.Choice(["serve"]))
@click.option("--port", type=int)
@click.option("--workers", type=int)
def main(command: str, port: int, workers: int) -> None:
    settings = sized(Settings(workers=workers), usable_cores(), usable_memory())
    Gunicorn(app, gunicorn_options(settings, "127.0.0.1", port)).run()


main()
