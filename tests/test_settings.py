import re
import subprocess

import pytest

from gridroute.runtime.settings import SettingError, Settings, setting_names
from tests.support.needs import ROOT
from tests.support.server import BIN, environment

UNITS = {"": 1, " MiB": 2**20, " GiB": 2**30}


@pytest.mark.parametrize(
    ("name", "text"),
    [
        *(("MAX_CELLS", text) for text in ("lots", "0", "-1", "1.5", "٣", str(2**28 + 1), "9" * 5000)),
        ("MAX_BODY_BYTES", "64MiB"),
        ("WORKERS", "0"),
        *(("API_KEYS", text) for text in ("", " ", " , ", "two words", "clé")),
        *(("API_KEYS", text) for text in ("a,b", "ann:a,b", "ann:", ":a", "a/b:c", "ann:a,bob:a")),
        *(("TRUSTED_HOSTS", text) for text in ("https://example.com", "example.com:80", "*.example.com")),
        *(
            ("CORS_ORIGINS", text)
            for text in ("example.com", "https://example.com/app", "https://*.example.com")
        ),
    ],
    ids=lambda value: value[:20],
)
def test_a_bad_setting_is_refused_by_name(name, text):
    with pytest.raises(SettingError, match=f"GRIDROUTE_{name}"):
        Settings.from_env({f"GRIDROUTE_{name}": text})


def test_the_ends_of_a_range_are_taken():
    settings = Settings.from_env({"GRIDROUTE_MAX_CELLS": f" {2**28} ", "GRIDROUTE_MAX_QUEUE": "0"})
    assert (settings.limits.max_cells, settings.max_queue) == (2**28, 0)


def test_an_empty_setting_is_the_default():
    assert Settings.from_env({"GRIDROUTE_MAX_CELLS": "", "GRIDROUTE_REDIS_URL": ""}) == Settings()


def test_no_message_and_no_repr_shows_a_secret():
    with pytest.raises(SettingError) as refusal:
        Settings.from_env({"GRIDROUTE_API_KEYS": "a secret"})
    settings = Settings.from_env(
        {"GRIDROUTE_API_KEYS": "secret", "GRIDROUTE_REDIS_URL": "redis://:secret@host"}
    )
    assert "secret" not in f"{refusal.value} {settings!r}"


def test_keys_have_owners_and_a_lone_bare_key_is_the_defaults():
    def owners(text):
        return Settings.from_env({"GRIDROUTE_API_KEYS": text}).owners_by_key()

    assert owners("ann:a, ann:b:c,bob:d") == {"a": "ann", "b:c": "ann", "d": "bob"}
    assert owners("a/b+c=") == {"a/b+c=": "default"}


@pytest.mark.parametrize(
    ("name", "hint"),
    [
        ("GRIDROUTE_API_KEY", "GRIDROUTE_API_KEYS"),
        ("gridroute_api_keys", "GRIDROUTE_API_KEYS"),
        ("GRIDROUTE_KEYS", "GRIDROUTE_API_KEYS"),
        ("GRIDROUTE_MAX_CELL", "GRIDROUTE_MAX_CELLS"),
        ("GRIDROUTE_REDIS_PORT", "GRIDROUTE_REDIS_URL"),
        ("GRIDROUTE_PORT", "--port"),
    ],
)
def test_an_unknown_setting_is_refused_with_the_nearest_and_without_its_value(name, hint):
    with pytest.raises(SettingError, match=f"^{name} is not a setting.* {hint}.$") as refusal:
        Settings.from_env({name: "8123"})
    assert "8123" not in str(refusal.value)


@pytest.mark.parametrize("command", ["serve", "worker"])
def test_an_unknown_setting_stops_the_start(command):
    done = subprocess.run(
        [BIN / "gridroute", command], env=environment(api_key="k"), capture_output=True, text=True, timeout=60
    )
    assert done.returncode == 2 and "GRIDROUTE_API_KEYS" in done.stderr


@pytest.mark.parametrize("service", ["GRIDROUTE", "GRIDROUTE_REDIS"])
def test_what_kubernetes_sets_for_a_service_is_let_be(service):
    variables = {
        "SERVICE_HOST": "10.0.0.11",
        "SERVICE_PORT": "8000",
        "SERVICE_PORT_HTTP": "8000",
        "PORT": "tcp://10.0.0.11:8000",
        "PORT_8000_TCP": "tcp://10.0.0.11:8000",
        "PORT_8000_TCP_PROTO": "tcp",
        "PORT_8000_TCP_PORT": "8000",
        "PORT_8000_TCP_ADDR": "10.0.0.11",
    }
    assert Settings.from_env({f"{service}_{name}": text for name, text in variables.items()}) == Settings()


def test_the_table_in_the_docs_has_every_setting_and_its_default():
    table = dict(
        re.findall(r"^\| `(GRIDROUTE_\w+)` \| (.*?) \|", (ROOT / "docs/operations.md").read_text(), re.M)
    )
    assert sorted(table) == sorted(setting_names())
    for name, default in (vars(Settings()) | vars(Settings().limits)).items():
        if isinstance(default, int):
            number, unit = re.fullmatch(r"([\d,]+)(.*)", table[f"GRIDROUTE_{name.upper()}"]).groups()
            assert int(number.replace(",", "")) * UNITS[unit] == default, name
