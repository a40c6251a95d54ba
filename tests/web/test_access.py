from unittest.mock import Mock

import pytest

from tests.support.load import SMALL
from tests.support.server import OwnGunicorn

ORIGIN = "https://app.example"
PREFLIGHT = {
    "Origin": ORIGIN,
    "Access-Control-Request-Method": "POST",
    "Access-Control-Request-Headers": "Authorization",
}


@pytest.fixture
def keyed(make_client):
    return make_client(api_keys="ann:first-key, bob:second-key", cors_origins=f"{ORIGIN}/")


@pytest.mark.parametrize("header", ["Bearer first-key", "bearer second-key"])
def test_any_of_the_keys_opens_the_api(keyed, header):
    assert keyed.post("/v1/solve", json=SMALL, headers={"Authorization": header}).status_code == 200
    assert keyed.get("/metrics", headers={"Authorization": header}).status_code == 200


@pytest.mark.parametrize(
    "header",
    [
        "",
        "Bearer",
        "Bearer first",
        "Bearer first-key2",
        "Basic first-key",
        "first-key",
        "Bearer é",
        "Bearer ann:first-key",
    ],
)
def test_anything_else_is_refused(keyed, header):
    reply = keyed.post("/v1/solve", json=SMALL, headers={"Authorization": header})
    assert (reply.json["code"], reply.headers["WWW-Authenticate"]) == ("unauthorized", "Bearer")


@pytest.mark.parametrize("path", ["/metrics", "/v1/presets", "/v1/boards", "/v1/nothing", "//v1/presets"])
def test_all_of_the_api_and_the_metrics_need_a_key(keyed, path):
    assert keyed.get("/", environ_overrides={"PATH_INFO": path}).status_code == 401


@pytest.mark.parametrize("path", ["/healthz", "/readyz", "/openapi.yaml", "/docs", "/"])
def test_probes_and_pages_need_none(keyed, path):
    assert keyed.get(path).status_code == 200


def test_cors_is_off_until_origins_are_set(client):
    for reply in (
        client.options("/v1/solve", headers=PREFLIGHT),
        client.get("/v1/presets", headers=PREFLIGHT),
    ):
        assert not [name for name, _ in reply.headers if name.startswith("Access-Control")]


def test_a_preflight_from_a_listed_origin_needs_no_key(keyed):
    reply = keyed.options("/v1/solve", headers=PREFLIGHT)
    assert (reply.status_code, reply.headers["Access-Control-Allow-Origin"]) == (204, ORIGIN)
    assert "Authorization" in reply.headers["Access-Control-Allow-Headers"]


def test_a_listed_origin_can_read_a_refusal(keyed):
    reply = keyed.get("/v1/presets", headers={"Origin": ORIGIN})
    assert (reply.status_code, reply.headers["Access-Control-Allow-Origin"]) == (401, ORIGIN)


def test_another_origin_is_allowed_nothing(keyed):
    reply = keyed.options("/v1/solve", headers=PREFLIGHT | {"Origin": f"{ORIGIN}.evil.example"})
    assert "Access-Control-Allow-Origin" not in reply.headers and reply.headers["Vary"] == "Origin"


def test_a_star_allows_every_origin(make_client):
    reply = make_client(cors_origins="*").get("/v1/presets", headers={"Origin": ORIGIN})
    assert reply.headers["Access-Control-Allow-Origin"] == "*"


FOREIGN = [
    {"Origin": ORIGIN, "Sec-Fetch-Site": "cross-site"},
    {"Origin": "http://localhost:3000", "Sec-Fetch-Site": "same-site"},
    {"Sec-Fetch-Site": "cross-site"},  # a picture or a link, which has no Origin
    {"Origin": ORIGIN},
    {"Origin": "http://localhost:3000"},
    {"Origin": "null"},
]


@pytest.mark.parametrize("headers", FOREIGN, ids=str)
def test_without_keys_another_sites_page_is_refused_and_stores_nothing(client, headers):
    for reply in (
        client.post("/v1/boards", data="S.G", content_type="text/plain", headers=headers),
        client.post("/v1/solve", json=SMALL, headers=headers),
        client.get("/v1/boards", headers=headers),
        client.get("/metrics", headers=headers),
    ):
        assert (reply.status_code, reply.json["code"]) == (403, "forbidden")
        assert "GRIDROUTE_CORS_ORIGINS" in reply.json["detail"]
    assert client.get("/v1/boards").json["boards"] == []


@pytest.mark.parametrize(
    "headers",
    [
        {},
        {"Origin": "http://localhost"},
        {"Sec-Fetch-Site": "none"},
        {"Origin": "https://behind-a-proxy.example", "Sec-Fetch-Site": "same-origin"},
    ],
    ids=str,
)
def test_programs_and_our_own_pages_are_answered(client, headers):
    assert client.post("/v1/solve", json=SMALL, headers=headers).status_code == 200


@pytest.mark.parametrize("path", ["/", "/docs"])
def test_another_site_may_link_to_the_pages(client, path):
    assert client.get(path, headers={"Sec-Fetch-Site": "cross-site"}).status_code == 200


@pytest.mark.parametrize(
    ("settings", "status"),
    [
        ({"cors_origins": "https://App.example/"}, 200),
        ({"cors_origins": "*"}, 200),
        ({"api_keys": "key"}, 200),
        ({"cors_origins": "https://other.example"}, 403),
    ],
    ids=str,
)
def test_cors_or_a_key_lets_another_site_in(make_client, settings, status):
    headers = FOREIGN[0] | {"Authorization": "Bearer key"}
    assert make_client(**settings).post("/v1/solve", json=SMALL, headers=headers).status_code == status


@pytest.mark.parametrize(
    ("host", "status"),
    [
        *((host, 200) for host in ("localhost", "LocalHost.:80", "a.localhost", "127.0.0.2:1", "[::1]:8000")),
        *((host, 403) for host in ("other.example", "localhost.other.example", "127.0.0.1.example", "[::2]")),
    ],
)
def test_on_loopback_only_local_names_are_answered(server, host, status):
    for path in ("/v1/presets", "/"):
        reply = server.http.get(path, headers={"Host": host})
        assert reply.status_code == status
        assert status == 200 or "GRIDROUTE_TRUSTED_HOSTS" in reply.json()["detail"]


def test_a_gunicorn_of_ones_own_on_loopback_answers_only_local_names_too():
    with OwnGunicorn(workers=1) as server:
        assert server.http.get("/v1/presets", headers={"Host": "other.example"}).status_code == 403


@pytest.mark.parametrize(
    ("settings", "listening_on", "status"),
    [
        ({}, "::1", 403),
        ({}, "0.0.0.0", 200),
        ({"api_keys": "key"}, "127.0.0.1", 200),
        ({"trusted_hosts": "a.example, Maps.example"}, "127.0.0.1", 200),
        ({"trusted_hosts": "*"}, "127.0.0.1", 200),
        ({"trusted_hosts": "a.example"}, "0.0.0.0", 403),
        ({"trusted_hosts": "a.example", "api_keys": "key"}, "0.0.0.0", 403),
    ],
    ids=str,
)
def test_when_another_name_is_answered(make_client, settings, listening_on, status):
    reply = make_client(**settings).get(
        "/v1/presets",
        headers={"Host": "maps.example:8000", "Authorization": "Bearer key"},
        environ_overrides={"SERVER_NAME": listening_on},
    )
    assert reply.status_code == status


def test_a_probe_may_call_a_container_by_its_own_address(make_client):
    client, connection = make_client(trusted_hosts="a.example"), Mock(getsockname=lambda: ("192.0.2.7", 8000))
    for host, status in {"192.0.2.7:8000": 200, "192.0.2.8:8000": 403}.items():
        reply = client.get("/", headers={"Host": host}, environ_overrides={"gunicorn.socket": connection})
        assert reply.status_code == status
