import pytest

from gridroute.web.routes.playground import STATIC


def test_the_page_and_every_file_are_served_without_a_key_under_a_strict_policy(make_client):
    client = make_client(api_keys="sesame")
    files = [f"/static/{path.relative_to(STATIC)}" for path in STATIC.rglob("*.*")]
    for path in ["/", *files]:
        with client.get(path) as reply:
            assert reply.status_code == 200
            assert reply.mimetype in ("text/html", "text/css", "text/javascript", "image/svg+xml")
            policy = dict(
                rule.split(maxsplit=1) for rule in reply.headers["Content-Security-Policy"].split(";")
            )
        assert policy["default-src"] == "'none'"
        assert {policy[name] for name in policy if name.endswith("-src")} == {"'none'", "'self'"}


@pytest.mark.parametrize("name", ["missing.js", "scripts", "../app.py", "%2e%2e/app.py", "a%00b", "x" * 300])
def test_nothing_else_is_served(client, name):
    reply = client.get(f"/static/{name}")
    assert (reply.status_code, reply.json["code"]) == (404, "not-found")
