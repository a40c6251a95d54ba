"""Each owner sees only its own boards and jobs, on both kinds of storage."""

import json

import pytest

from gridroute.web.spec import spec_document
from tests.jobs.test_damage import rewrite
from tests.support.work import SMALL_JOB, work_on

# Owners whose names start alike, or look like an id or the default, must not reach into each other's range.
OWNERS = ("default", "ann", "ann.b", "an", "0")
KEYS = ",".join([*(f"{owner}:{owner}-key" for owner in OWNERS), "ann:new:key"])
BOARD = {"board": ["S.G"]}
PAIRS = [("ann", "ann.b"), ("ann", "default"), ("default", "ann")]

# What each route needs besides a stored board. A route that is added to the spec must be added here.
BODIES = {
    "/v1/solve": {},
    "/v1/compare": {"algorithms": ["dijkstra"]},
    "/v1/verify": {"path": [[0, 0], [0, 1], [0, 2]]},
    "/v1/batch": {"queries": [{}]},
    "/v1/matrix": {"sources": [[0, 0]], "targets": [[0, 2]]},
    "/v1/field": {},
    "/v1/field/file": {},
    "/v1/fleet": {"agents": [{"start": [0, 0], "goal": [0, 2]}]},
    "/v1/render": {},
}
WITHOUT_STORED_DATA = {"/healthz", "/readyz", "/metrics", "/v1/algorithms", "/v1/presets"}
ROUTES = [
    (method.upper(), path)
    for path, operations in spec_document()["paths"].items()
    for method in sorted(operations.keys() - {"parameters"})
]


@pytest.fixture
def client_of(make_client, settings):
    """All the clients call one application, and so share its caches."""
    app = make_client(redis_url=settings.redis_url or "", api_keys=KEYS).application

    def client_of(owner, key=None):
        client = app.test_client()
        client.environ_base["HTTP_AUTHORIZATION"] = f"Bearer {key or owner + '-key'}"
        return client

    return client_of


def requests_for(method, path, board_id, job_id):
    """Every way in which a route can be given a stored id, as (address, body)."""
    address = path.format(board_id=board_id, job_id=job_id)
    match method, path:
        case "POST", "/v1/boards":
            return [(path, {"base": board_id, "edits": [{"cell": [0, 1], "to": "wall"}]})]
        case "POST", "/v1/jobs":
            kinds = spec_document()["components"]["schemas"]["JobKind"]["enum"]
            return [
                (path, {"kind": kind, "request": BODIES[f"/v1/{kind}"] | {"board_id": board_id}})
                for kind in kinds
            ]
        case "POST", "/v1/render":
            kinds = spec_document()["components"]["schemas"]["PictureOf"]["enum"]
            return [(f"{path}?of={kind}", BODIES[f"/v1/{kind}"] | {"board_id": board_id}) for kind in kinds]
        case "POST", _:
            return [(path, BODIES[path] | {"board_id": board_id})]
        case "GET", "/v1/jobs":
            return [(f"{path}?after={job_id}", None)]
        case "GET", "/v1/boards/{board_id}":
            return [(address, None), (f"{address}?include=board", None)]
        case "GET", "/v1/jobs/{job_id}":
            return [(address, None), (f"{address}?wait=0.01", None)]
        case "DELETE", "/v1/jobs/{job_id}":
            return [(address, None), (f"{address}?forget=true", None)]
        case ("DELETE", "/v1/boards/{board_id}") | ("GET", "/v1/jobs/{job_id}/file"):
            return [(address, None)]
    assert path in WITHOUT_STORED_DATA or path == "/v1/boards", f"{method} {path} has no test of owners"
    return []


@pytest.mark.parametrize(("method", "path"), ROUTES)
def test_on_every_route_anothers_id_is_as_one_that_was_never_stored(client_of, method, path):
    for owner, other in PAIRS:
        mine, theirs = client_of(owner), client_of(other)
        board_id = mine.post("/v1/boards", json={"board": ["S.G", "..." if owner == "ann" else "###"]}).json[
            "board_id"
        ]
        job_id = mine.post("/v1/jobs", json=SMALL_JOB).json["job_id"]
        assert mine.post("/v1/solve", json={"board_id": board_id}).json["cost"] == 2  # it is now cached
        stored = requests_for(method, path, board_id, job_id)
        for (address, body), (unknown, unknown_body) in zip(
            stored, requests_for(method, path, "0" * 32, "0" * 32), strict=True
        ):
            reply = theirs.open(address, method=method, json=body)
            assert (reply.status_code, reply.json["code"]) == (404, "not-found")
            text = reply.text.replace(board_id, "0" * 32).replace(job_id, "0" * 32)
            assert json.loads(text) == theirs.open(unknown, method=method, json=unknown_body).json
        if method == "GET" and "{" not in path:
            text = theirs.get(path).text
            assert board_id not in text and job_id not in text
        assert mine.get(f"/v1/jobs/{job_id}").json["state"] == "queued"
        for address, body in stored:
            reply = mine.open(address, method=method, json=body)
            assert "has no file" in reply.text if path.endswith("}/file") else reply.status_code < 300


def listed(client, name):
    found, following = [], f"/v1/{name}s?limit=2"
    while following:
        page = client.get(following).json
        assert "unreadable" not in page
        found += [each[f"{name}_id"] for each in page[f"{name}s"]]
        following = page["next"]
    return found


def test_each_owner_lists_exactly_its_own_page_by_page(client_of):
    boards, jobs = {owner: [] for owner in OWNERS}, {owner: [] for owner in OWNERS}
    for length, owner in enumerate(OWNERS * 3, 2):
        client = client_of(owner)
        boards[owner].append(client.post("/v1/boards", json={"board": ["." * length]}).json["board_id"])
        jobs[owner].insert(0, client.post("/v1/jobs", json=SMALL_JOB).json["job_id"])
    for owner in OWNERS:
        client = client_of(owner)
        client.delete(f"/v1/jobs/{jobs[owner][1]}")
        assert listed(client, "board") == sorted(boards[owner])
        assert listed(client, "job") == jobs[owner]
        assert [job["job_id"] for job in client.get("/v1/jobs?state=cancelled").json["jobs"]] == jobs[owner][
            1:2
        ]
        assert client.get("/v1/boards?after=~").json.get("boards", []) == []


@pytest.mark.parametrize(("owner", "other"), PAIRS)
def test_two_owners_store_the_same_board_and_each_deletes_only_its_own(client_of, owner, other):
    first, second = (client_of(name).post("/v1/boards", json=BOARD) for name in (owner, other))
    assert (first.status_code, second.status_code, first.json) == (201, 201, second.json)
    assert client_of(owner).post("/v1/boards", json=BOARD).status_code == 200
    assert [client_of(owner).delete(first.location).status_code for _ in range(2)] == [204, 404]
    assert client_of(other).post("/v1/solve", json={"board_id": first.json["board_id"]}).json["cost"] == 2


def test_the_keys_of_one_owner_share_its_boards_and_jobs(client_of):
    old, new = client_of("ann"), client_of("ann", "new:key")
    board, job = old.post("/v1/boards", json=BOARD), old.post("/v1/jobs", json=SMALL_JOB)
    service = old.application.service
    work_on(service.backend, service.settings, job.json["job_id"])
    assert new.get(board.location).status_code == 200
    assert new.get(job.location).json["result"]["cost"] == 900
    assert [job["state"] for job in new.get("/v1/jobs?state=done").json["jobs"]] == ["done"]
    assert new.delete(f"{job.location}?forget=true").status_code == 204
    assert service.backend.jobs.store.used_bytes() == 0


def test_each_owner_has_its_own_idempotency_keys(client_of):
    def submit(owner, length):
        job = {"kind": "solve", "request": {"board": ["." * length]}}
        return client_of(owner).post("/v1/jobs", json=job, headers={"Idempotency-Key": "one"}).json["job_id"]

    first, again = ([submit(owner, length) for length, owner in enumerate(OWNERS, 2)] for _ in range(2))
    assert first == again and len(set(first)) == len(OWNERS)


@pytest.mark.parametrize(("owner", "other"), PAIRS)
def test_a_damaged_job_still_has_its_owner(client_of, settings, owner, other):
    mine, theirs = client_of(owner), client_of(other)
    job = mine.post("/v1/jobs", json=SMALL_JOB)
    rewrite(settings, "job", job.json["job_id"], "record", lambda _: b"")
    assert listed(theirs, "job") == []
    assert theirs.get(job.location).status_code == 404
    assert theirs.delete(f"{job.location}?forget=true").status_code == 404
    assert [each["id"] for each in mine.get("/v1/jobs").json["unreadable"]] == [job.json["job_id"]]
    assert mine.delete(f"{job.location}?forget=true").status_code == 204
    assert listed(mine, "job") == []


def test_what_was_stored_without_keys_belongs_to_a_bare_key_and_to_default(make_client, settings, client_of):
    keyless, bare = (
        make_client(redis_url=settings.redis_url or "", **keys) for keys in ({}, {"api_keys": "k"})
    )
    bare.environ_base["HTTP_AUTHORIZATION"] = "Bearer k"
    board_id = keyless.post("/v1/boards", json=BOARD).json["board_id"]
    client_of("ann").post("/v1/boards", json={"board": [".."]})
    assert [listed(client, "board") for client in (keyless, bare, client_of("default"))] == [[board_id]] * 3
