import re
import subprocess
from urllib.parse import urljoin

import pytest
import yaml

from gridroute.web.spec import spec_document, spec_text
from tests.support.needs import IS_THOROUGH, ROOT
from tests.support.server import BIN, Server, environment

OPERATIONS = [
    pytest.param(method, path, operation, id=f"{method} {path}")
    for path, operations in spec_document()["paths"].items()
    for method, operation in operations.items()
    if method != "parameters"
]


def test_the_committed_spec_is_not_stale():
    assert (ROOT / "openapi.yaml").read_text() == spec_text(), "run `make openapi`"


def test_the_served_spec_is_openapi_3_1(client):
    served = yaml.safe_load(client.get("/openapi.yaml").text)
    assert client.get("/openapi.json").json == served
    assert served == spec_document() and served["openapi"].startswith("3.1.")


def test_the_spec_has_every_route_of_the_api(client):
    rules = {rule.rule for rule in client.application.url_map.iter_rules() if rule.rule.startswith("/v1")}
    assert {re.sub(r"<(\w+)>", r"{\1}", rule) for rule in rules} <= spec_document()["paths"].keys()


@pytest.mark.parametrize(("method", "path", "operation"), OPERATIONS)
def test_an_operation_is_described_and_its_example_works(client, method, path, operation):
    assert operation["operationId"] and operation["summary"] and operation["description"]
    if "requestBody" in operation:
        example = operation["requestBody"]["content"]["application/json"]["example"]
        assert client.open(path, method=method, json=example).status_code in (200, 201, 202)


def enums_in(value):
    if isinstance(value, dict):
        if "enum" in value:
            yield tuple(value["enum"])
        value = list(value.values())
    if isinstance(value, list):
        for item in value:
            yield from enums_in(item)


def test_every_enum_has_a_name_and_only_one():
    named = [
        tuple(shape["enum"]) for shape in spec_document()["components"]["schemas"].values() if "enum" in shape
    ]
    assert sorted(enums_in(spec_document())) == sorted(set(named))


@pytest.mark.parametrize(("method", "path", "operation"), OPERATIONS)
def test_an_unknown_query_option_is_refused(client, method, path, operation):
    problem = client.open(path + "?limt=10", method=method, json={}).json
    assert (problem["code"], problem["errors"][0]["pointer"]) == ("invalid-request", "/limt")


def test_the_docs_page_loads_only_what_this_server_has(client):
    addresses = re.findall(r'(?:href=|src=|url: )"([^"]+)"', client.get("/docs").text)
    assert len(addresses) == 4
    for address in addresses:
        assert "//" not in address
        with client.get(urljoin("/docs", address)) as reply:
            assert reply.status_code == 200


def test_schemathesis_finds_no_fault_and_no_reply_outside_the_spec(tmp_path):
    checks = [
        "not_a_server_error",
        "status_code_conformance",
        "content_type_conformance",
        "response_headers_conformance",
        "response_schema_conformance",
        "unsupported_method",
        "negative_data_rejection",
    ]
    # A batch answers a bad query in its place, with 200. Checks that span fields refuse some of what the spec
    # allows, so the other direction is tested in test_agreement.py, on the validators themselves.
    config = ["checks.enabled = false", *(f"checks.{check}.enabled = true" for check in checks)]
    config += ["[[operations]]", 'include-path-regex = "^/v1/(batch|jobs)$"']
    config += ["checks.enabled = false", *(f"checks.{check}.enabled = true" for check in checks[:-1])]
    (tmp_path / "schemathesis.toml").write_text("\n".join(config))
    with Server(workers=2, max_timeout_ms=1000) as server:
        command = [BIN / "schemathesis", "run", f"{server.url}/openapi.yaml"]
        options = ["--seed", "1", "--max-examples", "25", "--generation-database", "none"]
        phases = "examples,fuzzing" + ",coverage" * IS_THOROUGH  # that one sends 10,000 requests
        options += ["--phases", phases, "--suppress-health-check", "all"]
        run = subprocess.run(
            [*command, *options], cwd=tmp_path, env=environment(), capture_output=True, text=True
        )
        statuses = {line.get("status") for line in server.log_lines()}
    assert run.returncode == 0, run.stdout[-8000:]
    assert statuses >= {200, 201, 202, 422}
