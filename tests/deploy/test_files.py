"""Each file, as its own program reads it."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from pbem.errors import Refusal
from pbem.settings import Settings, load_settings
from tests.deploy.files import (
    DEPLOY,
    compose_services,
    filled_in,
    image_settings,
    run,
    sample,
    tool,
)
from tests.servers import IS_ROOT, need


def test_the_dockerfile_passes_hadolint():
    assert run(tool("hadolint", in_ci=False), DEPLOY / "Dockerfile") == ""


def compose_command():
    for command in (["docker", "compose"], ["docker-compose"]):
        if shutil.which(command[0]):
            asked = subprocess.run(
                [*command, "version", "--short"], capture_output=True, check=False
            )
            if asked.returncode == 0 and not asked.stdout.startswith(b"1."):
                return command
    pytest.skip("needs Docker Compose 2 or later")


def test_compose_reads_its_file_and_publishes_only_the_proxy(tmp_path):
    folder = shutil.copytree(DEPLOY, tmp_path / "deploy")
    (folder / ".env").write_text(filled_in("compose.env"))
    config = run(*compose_command(), "config", "--format", "json", cwd=folder)
    services = json.loads(config)["services"]
    ports = [(name, port) for name, each in services.items() for port in each.get("ports", ())]
    assert {name for name, port in ports if port.get("host_ip") != "127.0.0.1"} == {"proxy"}
    url = services["worker"]["environment"]["PBEM_DATABASE_URL"]
    assert services["postgres"]["environment"]["POSTGRES_PASSWORD"] in url


@pytest.mark.parametrize("name", ["compose.env", "debian.env"])
def test_a_sample_names_real_settings_and_does_not_start_as_it_is(name, monkeypatch):
    given = image_settings() | sample(name)
    named = {key for key in (*given, *compose_services()["web"]["environment"]) if "PBEM_" in key}
    assert named <= {f"PBEM_{field.upper()}" for field in Settings.model_fields}
    for key, value in given.items():
        monkeypatch.setenv(key, value)
    with pytest.raises(Refusal, match="PBEM_SECRET_KEY"):
        load_settings()


def test_systemd_verifies_the_units(tmp_path):
    for unit in (DEPLOY / "systemd").iterdir():
        text = unit.read_text().replace("/opt/pbem/bin", str(Path(sys.executable).parent))
        (tmp_path / unit.name).write_text(text)
    units = ["pbem.target", "pbem-web.service", "pbem@mail.service", "pbem-backup.timer"]
    paths = [tmp_path / name for name in (*units, "pbem-backup.service")]
    # It only warns of a setting that it does not know.
    assert "pbem" not in run(tool("systemd-analyze"), "verify", *paths)


def test_caddy_validates_its_file(tmp_path):
    home = {"HOME": str(tmp_path), "XDG_DATA_HOME": str(tmp_path), "PATH": os.environ["PATH"]}
    command = [tool("caddy"), "validate", "--config", DEPLOY / "Caddyfile"]
    assert "Valid configuration" in run(*command, env=home)


def test_opendkim_accepts_its_file(tmp_path):
    need("root, to check OpenDKIM's user", IS_ROOT)
    run(tool("opendkim-genkey"), "-s", "pbem", "-d", "dune.example.org", "-D", tmp_path)
    text = (
        (DEPLOY / "postfix" / "opendkim.conf").read_text().replace("/etc/dkimkeys", str(tmp_path))
    )
    (tmp_path / "opendkim.conf").write_text(text + "RequireSafeKeys no\n")
    assert run(tool("opendkim"), "-n", "-x", tmp_path / "opendkim.conf") == ""
