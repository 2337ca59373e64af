"""Real PostgreSQL and Redis, and `pbem` processes, on loopback and in temporary folders."""

import glob
import os
import shutil
import signal
import socket
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import pytest

from pbem.demo.post_office import LOOPBACK, free_port

ROOT = Path(__file__).parents[1]
IS_ROOT = hasattr(os, "geteuid") and os.geteuid() == 0


def need(what, found):
    """CI installs everything, so there a missing server is a failure and not a skip."""
    if not found:
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"needs {what}")
    return found


def until(condition, seconds=60, what="it"):
    give_up = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < give_up, f"gave up waiting for {what}"
        time.sleep(0.03)
    return found


def listening(port):
    with socket.socket() as probe:
        return probe.connect_ex((LOOPBACK, port)) == 0


class Postgres:
    def __init__(self, durable=False):
        found = [*glob.glob("/usr/lib/postgresql/*/bin/initdb"), shutil.which("initdb")]
        self.bin = Path(need("PostgreSQL's initdb", found[0])).resolve().parent
        self.port, self.databases, self.durable = free_port(), 0, durable

    def __enter__(self):
        self.folder = Path(tempfile.mkdtemp(prefix="pbem-pg-"))
        if IS_ROOT:
            shutil.chown(self.folder, "nobody")
        self._run("initdb", "-D", self.folder / "data", "-U", "pbem", "-A", "trust", "-E", "UTF8", "-N")
        self.start()
        return self

    def __exit__(self, *error):
        self.stop()
        shutil.rmtree(self.folder)

    def _run(self, program, *arguments):
        # PostgreSQL refuses to run as root.
        user = "nobody" if IS_ROOT else None
        command = [self.bin / program, *map(str, arguments)]
        subprocess.run(command, user=user, cwd=self.folder, check=True, stdout=subprocess.DEVNULL)

    def start(self):
        options = f"-h {LOOPBACK} -p {self.port} -k {self.folder} {'' if self.durable else '-F'}"
        self._run("pg_ctl", "start", "-wD", self.folder / "data", "-l", self.folder / "log", "-o", options)

    def stop(self):
        self._run("pg_ctl", "stop", "-wD", self.folder / "data", "-m", "immediate")

    def new_database(self):
        self.databases += 1
        self._run("createdb", "-h", LOOPBACK, "-p", self.port, "-U", "pbem", f"pbem{self.databases}")
        return f"postgresql://pbem@{LOOPBACK}:{self.port}/pbem{self.databases}"


class Redis:
    def __init__(self):
        self.program, self.port = need("redis-server", shutil.which("redis-server")), free_port()
        self.url = f"redis://{LOOPBACK}:{self.port}/0"

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *error):
        self.stop()

    def start(self):
        command = [self.program, "--bind", LOOPBACK, "--port", str(self.port), "--save", ""]
        self.process = subprocess.Popen(command, stdout=subprocess.DEVNULL)
        until(lambda: listening(self.port), what="Redis")

    def stop(self):
        self.process.kill()
        self.process.wait()


class Host:
    """An operator's machine: settings in the environment, and `pbem` run as a command."""

    def __init__(self, folder, **settings):
        self.folder, self.processes = Path(folder), []
        self.folder.mkdir(parents=True, exist_ok=True)
        self.smtp_port, self.web_port = free_port(), free_port()
        self.settings = {
            "data_dir": self.folder / "data",
            "address": "dune@game.test",
            "smtp_listen": f"{LOOPBACK}:{self.smtp_port}",
            "web_listen": f"{LOOPBACK}:{self.web_port}",
            "base_url": f"http://{LOOPBACK}:{self.web_port}",
            "sweep_seconds": 0.2,
            **settings,
        }

    def __enter__(self):
        return self

    def __exit__(self, *error):
        for process in self.processes:
            process.kill()
            process.wait()

    @property
    def env(self):
        settings = {f"PBEM_{key.upper()}": str(value) for key, value in self.settings.items()}
        outside = {key: value for key, value in os.environ.items() if not key.startswith("PBEM_")}
        return {**outside, "PYTHONPATH": str(ROOT), **settings}

    @property
    def log(self):
        return "".join(path.read_text() for path in sorted(self.folder.glob("*.log")))

    def run(self, *arguments, status=0, stdin=None):
        command = [sys.executable, "-m", "workers", *map(str, arguments)]
        done = subprocess.run(
            command, env=self.env, cwd=self.folder, input=stdin, capture_output=True, timeout=120
        )
        output = (done.stdout + done.stderr).decode()
        assert done.returncode == status, output
        return output

    def start(self, *arguments, ready="ready: "):
        log = self.folder / f"{len(self.processes):03}.log"
        with log.open("w") as output:
            command = [sys.executable, "-m", "workers", *arguments]
            process = subprocess.Popen(command, env=self.env, cwd=self.folder, stdout=output, stderr=output)
        self.processes.append(process)
        if ready:
            until(lambda: ready in log.read_text() or process.poll() is not None, what=arguments)
            assert process.poll() is None, log.read_text()
        return process

    def stop(self, process):
        process.send_signal(signal.SIGTERM)
        assert process.wait(60) == 0, self.log


def relay_settings(office):
    return {"relay_host": LOOPBACK, "relay_port": office.port, "relay_security": "none"}
