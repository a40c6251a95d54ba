"""A client that openapi-python-client makes from openapi.yaml, with no settings, calls every route."""

import importlib
import io
import subprocess
import sys

import numpy as np
import pytest
import tifffile
from PIL import Image

from gridroute.model.questions import FIELD_FILES, FIELD_FORMATS
from gridroute.render import MEDIA_TYPES
from gridroute.schemas.jobs import KINDS
from gridroute.web.spec import spec_document
from tests.support.needs import ROOT
from tests.support.server import BIN

OPERATIONS = {
    operation["operationId"]: operation["tags"][0]
    for operations in spec_document()["paths"].values()
    for method, operation in operations.items()
    if method != "parameters"
}
BOARD, COSTS = ["S.#", "..G"], [[0, 1, np.inf], [1, 2, 3]]
FIELDS = {
    "solve": {},
    "batch": {"queries": [{}, {"goal": [9, 9]}]},
    "matrix": {"sources": [[0, 0]], "targets": [[1, 2], [0, 2]]},
    "field": {"starts": [[0, 0], [1, 2]], "include": ["nearest"]},
    "fleet": {"agents": [{"start": [0, 0], "goal": [1, 2]}]},
}
REPLIES = dict(zip(FIELDS, ["Solution", "Batch", "Matrix", "CostField", "FleetPlan"], strict=True))


@pytest.fixture(scope="module")
def package(tmp_path_factory):
    folder = tmp_path_factory.mktemp("generated")
    (folder / "config.yaml").write_text("post_hooks: []")  # they only format the code
    generate = [BIN / "openapi-python-client", "generate", "--path", ROOT / "openapi.yaml", "--meta", "none"]
    options = ["--output-path", "generated_client", "--config", "config.yaml", "--fail-on-warning"]
    subprocess.run([*generate, *options], cwd=folder, check=True)
    sys.path.insert(0, str(folder))
    yield folder / "generated_client"
    sys.path.remove(str(folder))


class Caller:
    def __init__(self, url):
        self.client = importlib.import_module("generated_client").Client(url, raise_on_unexpected_status=True)
        self.models = importlib.import_module("generated_client.models")
        self.File = importlib.import_module("generated_client.types").File
        self.called = set()

    def __call__(self, name, *arguments, **options):
        self.called.add(name)
        module = importlib.import_module(f"generated_client.api.{OPERATIONS[name]}.{name}")
        reply = module.sync_detailed(*arguments, client=self.client, **options)
        if hasattr(reply.parsed, "to_dict"):  # it has a typed attribute for all that was sent
            assert not reply.parsed.additional_properties, name
        return reply.parsed

    def body(self, route, **fields):
        return getattr(self.models, f"{route.title()}Request").from_dict({"board": BOARD, **fields})

    def job(self, kind, **fields):
        request = getattr(self.models, f"{kind.title()}JobRequest")(kind, self.body(kind, **fields))
        job = self("create_job", body=request)
        while job.state in ("queued", "running"):
            job = self("read_job", job.job_id, wait=30)
        return job


def name_of(model):
    return type(model).__name__


def costs_in(file, format):
    if format == "npy":
        return np.load(file.payload).tolist()
    costs = tifffile.imread(file.payload)
    return np.where(costs >= 0, costs, np.inf).tolist()


def call_the_searching_routes(call):
    replies = {route: call(route, body=call.body(route, **fields)) for route, fields in FIELDS.items()}
    assert {route: name_of(reply) for route, reply in replies.items()} == REPLIES
    assert replies["solve"].cost == replies["fleet"].cost == 3 and replies["matrix"].costs == [[3, None]]
    assert [*map(name_of, replies["batch"].results)] == ["Solution", "FailedQuery"]
    assert replies["field"].nearest == [[0, 0, None], [0, 1, 1]]
    assert {*map(name_of, call("compare", body=call.body("compare")).results)} == {"TimedSolution"}
    assert call("verify", body=call.body("verify", path=replies["solve"].path)).is_cheapest
    problem = call("solve", body=call.models.SolveRequest(board=BOARD, goal=[5, 5]))
    assert (problem.code, problem.errors[0].pointer) == ("out-of-bounds", "/goal")


def call_for_each_format(call):
    assert {*FIELD_FORMATS} == {"dense", "sparse", *FIELD_FILES}
    assert call("field", body=call.body("field", format="dense")).costs == [[0, 1, None], [1, 2, 3]]
    assert call("field", body=call.body("field", format="sparse")).reached[-1].cell == [1, 2]
    for format in FIELD_FILES:
        assert costs_in(call("field_file", body=call.body("field", format=format)), format) == COSTS
        job = call.job("field", format=format)
        assert (name_of(job.result), job.result.format_) == ("JobFile", format)
        assert costs_in(call("read_job_file", job.job_id), format) == COSTS
    for subject in call.models.PictureOf:
        body = call.body(subject.value, **FIELDS[subject.value])
        svg, png = (
            call("render", body=body, of=subject, format_=call.models.PictureFormat(each))
            for each in MEDIA_TYPES
        )
        assert b"<svg" in svg.payload.read(100) and Image.open(png.payload).format == "PNG"


def call_the_job_routes(call):
    for kind in KINDS:
        job = call.job(kind, **FIELDS[kind])
        assert (name_of(job), name_of(job.result)) == (f"{kind.title()}Job", REPLIES[kind])
    assert job.job_id in [each.job_id for each in call("list_jobs").jobs]
    assert call("cancel_job", job.job_id).state == "done"
    assert call("cancel_job", job.job_id, forget=True) is None


def call_the_board_routes(call):
    def file():
        return call.File(io.BytesIO("\n".join(BOARD).encode()), "board.txt")

    bodies = call.models.NewBoard(board=BOARD), file(), call.models.BoardFiles(file=[file()])
    (board_id,) = {call("create_board", body=body).board_id for body in bodies}
    assert board_id in [each.board_id for each in call("list_boards").boards]
    assert call("read_board", board_id).open_cells == 5
    assert call("delete_board", board_id) is None
    assert call("read_board", board_id).code == "not-found"


def test_it_calls_every_route_and_reads_every_format(package, server):
    call = Caller(server.url)
    with call.client:
        for calls in (
            call_the_searching_routes,
            call_for_each_format,
            call_the_job_routes,
            call_the_board_routes,
        ):
            calls(call)
        assert "astar" in [each.name for each in call("list_algorithms").algorithms]
        assert "hiking" in [each.name for each in call("list_presets").presets]
        assert call("check_health").status == call("check_readiness").status == "ok"
        assert "gridroute_" in call("read_metrics")
    assert call.called == OPERATIONS.keys()


def test_every_model_has_the_name_of_a_schema(package):
    named = {name.lower() for name in spec_document()["components"]["schemas"]}
    models = [path.stem for path in (package / "models").glob("[a-z]*.py")]
    assert [model for model in models if model.replace("_", "") not in named] == []
