import secrets

import pytest

from pbem.errors import Refusal
from pbem.settings import load_settings


@pytest.fixture(autouse=True)
def sound(no_operator_settings, monkeypatch):
    settings = {
        "PRODUCTION": "true",
        "SECRET_KEY": secrets.token_hex(32),
        "DATABASE_URL": f"postgresql://pbem:{secrets.token_hex(16)}@db.test/pbem",
        "BROKER_URL": "redis://cache.test:6379/0",
        "ADDRESS": "dune@game.test",
        "BASE_URL": "https://game.test",
        "RELAY_HOST": "relay.test",
        "RELAY_USER": "dune",
        "RELAY_PASSWORD": "short, but given",
    }
    for name, value in settings.items():
        monkeypatch.setenv(f"PBEM_{name}", value)


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("SECRET_KEY", ""),
        ("SECRET_KEY", "f3a91c07"),
        ("SECRET_KEY", "ab" * 20 + "a"),
        ("SECRET_KEY", "0123456789" * 4),
        ("SECRET_KEY", "Change-Me-to-something-long-and-random-0193"),
        ("METRICS_TOKEN", "scraper"),
        ("DATABASE_URL", "postgresql://pbem:hunter2@db.test/pbem"),
        ("BROKER_URL", "redis://:hunter2@cache.test/0"),
        ("RELAY_PASSWORD", "change-me"),
        ("RELAY_HOST", ""),
        ("ADDRESS", ""),
        ("ADDRESS", "play@dune.example.org"),
        ("BASE_URL", "http://game.test"),
    ],
)
def test_production_refuses(name, value, monkeypatch):
    assert load_settings().production
    monkeypatch.setenv(f"PBEM_{name}", value)
    with pytest.raises(Refusal) as refusal:
        load_settings()
    _, fault = str(refusal.value).splitlines()
    assert fault.startswith(f"  PBEM_{name}: ")
    assert not value or value not in fault
    monkeypatch.delenv("PBEM_PRODUCTION")
    assert not load_settings().production
