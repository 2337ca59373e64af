"""Reading the files in `deploy/`."""

import os
import re
import secrets
import shlex
import shutil
import subprocess

import pytest
import yaml
from dotenv import dotenv_values

from tests.servers import ROOT, need

DEPLOY = ROOT / "deploy"


def tool(name, in_ci=True):
    found = shutil.which(name, path=f"{os.environ['PATH']}:/usr/sbin")
    return need(name, found) if in_ci else found or pytest.skip(f"needs {name}")


def run(*command, **options):
    """Returns all that it printed."""
    output = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    done = subprocess.run([*map(str, command)], timeout=120, check=False, **output, **options)
    assert done.returncode == 0, done.stdout
    return done.stdout


def filled_in(name):
    """A sample as an operator would complete it."""
    text = (DEPLOY / name).read_text().replace("dune.example.org", "game.test")
    return re.sub(
        "change-me", lambda _: secrets.token_hex(32), text.replace("example.org", "players.test")
    )


def sample(name):
    return dotenv_values(DEPLOY / name)


def compose_services():
    return yaml.safe_load((DEPLOY / "compose.yaml").read_text())["services"]


def image_settings():
    return dict(re.findall(r"(PBEM_\w+)=(\S+)", (DEPLOY / "Dockerfile").read_text()))


def unit_setting(unit, key):
    """Of a template's instance too, like pbem@mail.service."""
    instance = "".join(re.findall(r"@(\w+)", unit))
    text = (DEPLOY / "systemd" / unit.replace(f"@{instance}", "@")).read_text()
    return shlex.split(re.search(rf"^{key}=(.*)", text, re.MULTILINE)[1].replace("%i", instance))
