"""The package as a stranger gets it: installed, and run outside the checkout."""

import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from pbem.demo.post_office import Delivered
from tests.servers import ROOT, need

PACKAGES = ("engine", "pbem", "templates", "workers")
TOUR = """
import sys
import engine, pbem, templates, workers
from pbem import i18n, manual
from pbem.web import create_app
from workers.wiring import service_for_command

assert all(m.__file__.startswith(sys.prefix) for m in (engine, pbem, templates, workers))
assert all(manual.page(name) for name in manual.PAGES)
assert all(manual.language_of(name, code) == code for name in manual.PAGES for code in i18n.codes())
site = create_app(service_for_command()).test_client()
assert site.get("/static/site.css").status_code == 200
assert b"<html" in site.get("/absent").data
import workers.commands, workers.demo
"""


def run(*command, cwd=None, stdin=None):
    env = {key: value for key, value in os.environ.items() if not key.startswith("PYTHON")}
    done = subprocess.run(
        command, cwd=cwd, env=env, input=stdin, capture_output=True, text=True, timeout=900
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture
def source(tmp_path):
    """A repository of the working tree, so that what is not yet committed is tested too."""
    need("git", shutil.which("git"))
    folder = tmp_path / "source"
    for name in (*PACKAGES, "docs"):
        shutil.copytree(ROOT / name, folder / name, ignore=shutil.ignore_patterns("__pycache__"))
    for name in ("pyproject.toml", "README.md", "LICENSE", ".gitignore"):
        shutil.copy(ROOT / name, folder)
    author = ("-c", "user.name=Test", "-c", "user.email=t@x.test", "-c", "commit.gpgsign=false")
    for arguments in (("init",), ("add", "."), (*author, "commit", "-m", "All")):
        run("git", *arguments, cwd=folder)
    return folder


def files_in(folder):
    found = (path for name in PACKAGES for path in (folder / name).rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix() for path in found}


@pytest.mark.install
def test_the_wheel_and_a_git_url_work_outside_the_checkout(source, tmp_path):
    venv = tmp_path / "venv"
    run(sys.executable, "-m", "venv", "--without-pip", venv)
    # uv brings the libraries, much sooner than pip. pip then installs pbem over them.
    uv, python = (sys.executable, "-m", "uv"), ("--python", venv / "bin/python")
    pip = (sys.executable, "-m", "pip", "--disable-pip-version-check", *python)
    run(*uv, "build", "--wheel", *python, "--out-dir", tmp_path, source)
    (wheel,) = tmp_path.glob("*.whl")
    with zipfile.ZipFile(wheel) as archive:
        assert files_in(source) <= set(archive.namelist())

    run(*uv, "pip", "install", *python, wheel)
    for number, target in enumerate([wheel, f"git+{source.as_uri()}"]):
        run(*pip, "install", "--no-compile", "--force-reinstall", "--no-deps", target)
        home = tmp_path / f"home{number}"
        home.mkdir()
        run(venv / "bin/pbem", "game", "create", "Club", "ann@players.test", "bot", cwd=home)
        maildir = home / "pbem-data/maildir/new"
        (invitation,) = maildir.iterdir()
        reply = Delivered("ann@players.test", invitation.read_bytes()).reply("accept")
        run(venv / "bin/pbem", "mail", "deliver", cwd=home, stdin=reply.as_string())
        assert any(b"image/png" in path.read_bytes() for path in maildir.iterdir())
        run(venv / "bin/python", "-c", TOUR, cwd=home)


def test_run_says_when_there_is_no_fitting_python(tmp_path):
    script = Path(shutil.copy(ROOT / "run", tmp_path))
    shutil.copy(ROOT / "pyproject.toml", tmp_path)
    env = os.environ | {"PYTHON": "false"}
    done = subprocess.run([script, "demo"], env=env, capture_output=True, text=True)
    assert done.returncode == 1
    assert "Python 3.11 or later is needed" in done.stderr
