"""The files that deploy the service let nobody in unasked."""

import pytest
import yaml

from gridroute.runtime.settings import SettingError, Settings
from tests.support.needs import ROOT

COMPOSE = yaml.safe_load((ROOT / "docker-compose.yml").read_text())["services"]
MANIFEST = {
    (each["kind"], each["metadata"]["name"]): each
    for each in yaml.safe_load_all((ROOT / "deploy/kubernetes.yaml").read_text())
}
SECRET = {"GRIDROUTE_API_KEYS": "ann:key", "REDIS_PASSWORD": "sesame"}


def container_of(kind, name):
    (container,) = MANIFEST[kind, name]["spec"]["template"]["spec"]["containers"]
    return container


def environment_of(container, secret):
    """As Kubernetes makes it. Raises KeyError where the pod would not start for want of a secret."""
    variables = {}
    for each in container["env"]:
        if source := each.get("valueFrom", {}).get("secretKeyRef"):
            assert not source.get("optional")
            variables[each["name"]] = secret[source["key"]]
        else:
            variables[each["name"]] = each["value"].replace("$(REDIS_PASSWORD)", variables["REDIS_PASSWORD"])
    return variables


def test_compose_publishes_only_on_loopback():
    ports = [port for service in COMPOSE.values() for port in service.get("ports", [])]
    assert ports and all(port.startswith("127.0.0.1:") for port in ports)


@pytest.mark.parametrize("name", ["gridroute", "replica-1", "replica-2"])
def test_composes_servers_answer_only_to_local_names(make_client, name):
    hosts = COMPOSE[name]["environment"]["GRIDROUTE_TRUSTED_HOSTS"].replace(
        "${GRIDROUTE_TRUSTED_HOSTS:-}", ""
    )
    client = make_client(trusted_hosts=hosts)
    for host, status in {"localhost:8000": 200, "127.0.0.1:8080": 200, "other.example": 403}.items():
        reply = client.get(
            "/v1/presets", headers={"Host": host}, environ_overrides={"SERVER_NAME": "0.0.0.0"}
        )
        assert reply.status_code == status


def test_the_manifests_replicas_do_not_start_without_keys():
    container = container_of("Deployment", "gridroute")
    assert Settings.from_env(environment_of(container, SECRET)).owners_by_key() == {"key": "ann"}
    with pytest.raises(KeyError):
        environment_of(container, {"REDIS_PASSWORD": "sesame", "GRIDROUTE_API_KEY": "key"})
    with pytest.raises(SettingError):
        Settings.from_env(environment_of(container, SECRET | {"GRIDROUTE_API_KEYS": ""}))


def test_the_manifests_redis_takes_only_our_pods_and_only_with_the_password():
    redis = container_of("StatefulSet", "gridroute-redis")
    assert environment_of(redis, SECRET) == {"REDISCLI_AUTH": "sesame"}
    assert redis["args"][redis["args"].index("--requirepass") + 1] == "$(REDISCLI_AUTH)"
    policy = MANIFEST["NetworkPolicy", "gridroute-redis"]["spec"]
    assert policy["podSelector"] == {"matchLabels": {"app": "gridroute-redis"}}
    (rule,) = policy["ingress"]
    names = ["gridroute", "gridroute-worker"]
    assert rule["from"] == [
        {"podSelector": MANIFEST["Deployment", name]["spec"]["selector"]} for name in names
    ]
    for name in names:
        url = environment_of(container_of("Deployment", name), SECRET)["GRIDROUTE_REDIS_URL"]
        assert url == "redis://:sesame@gridroute-redis:6379/0"
