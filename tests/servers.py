"""Real databases, brokers, mail servers and `pbem` processes, on loopback."""

import glob
import grp
import os
import pwd
import shutil
import signal
import socket
import ssl
import subprocess
import sys
import tempfile
import time
from contextlib import closing, contextmanager
from functools import cached_property
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

import pytest
import trustme
from aiosmtpd.smtp import AuthResult
from imapclient import IMAPClient

from pbem.demo.post_office import LOOPBACK, PostOffice, free_port
from pbem.store.database import Database, read_url

ROOT = Path(__file__).parents[1]
IS_ROOT = hasattr(os, "geteuid") and os.geteuid() == 0
browser = build_opener(ProxyHandler({}))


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


def _memory_disk():
    """Each database is hundreds of files, which a real disk is slow to copy and to delete."""
    roomy = os.access("/dev/shm", os.W_OK) and shutil.disk_usage("/dev/shm").free > 4 * 2**30
    return "/dev/shm" if roomy else None


class Postgres:
    def __init__(self, durable=False):
        found = [*glob.glob("/usr/lib/postgresql/*/bin/initdb"), shutil.which("initdb")]
        self.bin = Path(need("PostgreSQL's initdb", found[0])).resolve().parent
        self.port, self.databases, self.durable = free_port(), 0, durable

    def __enter__(self):
        within = None if self.durable else _memory_disk()
        self.folder = Path(tempfile.mkdtemp(prefix="pbem-pg-", dir=within))
        if IS_ROOT:
            shutil.chown(self.folder, "nobody")
        self._run(
            "initdb", "-D", self.folder / "data", "-U", "pbem", "-A", "trust", "-E", "UTF8", "-N"
        )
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
        self._run(
            "pg_ctl", "start", "-wD", self.folder / "data", "-l", self.folder / "log", "-o", options
        )

    def stop(self):
        self._run("pg_ctl", "stop", "-wD", self.folder / "data", "-m", "immediate")

    def new_database(self, template="template1"):
        self.databases += 1
        name = f"pbem{self.databases}"
        self._run("createdb", "-h", LOOPBACK, "-p", self.port, "-U", "pbem", "-T", template, name)
        return f"postgresql://pbem@{LOOPBACK}:{self.port}/{name}"

    @cached_property
    def with_tables(self):
        """The name of a template that is migrated already."""
        url = read_url(self.new_database())
        with closing(Database(url)) as database:
            database.prepare()
        return url.database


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
        outside.pop("PYTHONDONTWRITEBYTECODE", None)  # or each process compiles everything anew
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
            process = subprocess.Popen(
                command, env=self.env, cwd=self.folder, stdout=output, stderr=output
            )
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


def certificate(folder, name=LOOPBACK):
    """A server's TLS context, and the file of the authority that vouches for it."""
    authority, context = trustme.CA(), ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
    issued = authority.issue_cert(name)
    issued.configure_cert(context)
    issued.private_key_and_cert_chain_pem.write_to_path(folder / "server.pem")
    authority.cert_pem.write_to_path(folder / "ca.pem")
    return context, folder / "ca.pem"


class Provider(PostOffice):
    """A relay that can ask for TLS and a login, and can be told to refuse the next commands."""

    def __init__(self, security="none", context=None, password=None, **options):
        self.refusals = {"MAIL": [], "RCPT": [], "DATA": []}
        self.offered, self.peers, self.connections = [], set(), []
        if security == "tls":
            options |= {"ssl_context": context, "auth_require_tls": False}
        elif security == "starttls":
            options |= {"tls_context": context, "require_starttls": True}
        if password:
            options["auth_required"] = True
            options["authenticator"] = lambda *given: AuthResult(
                success=tuple(given[-1]) == (b"dune", password.encode()), handled=False
            )
        super().__init__(**options)

    def __enter__(self):
        self.start()
        return self

    def __exit__(self, *error):
        self.stop()

    def _refusal(self, command):
        return self.refusals[command].pop(0) if self.refusals[command] else None

    async def handle_MAIL(self, server, session, envelope, address, options):
        self.peers.add(session.peer)
        self.connections.append(server.transport)
        if refusal := self._refusal("MAIL"):
            return refusal
        envelope.mail_from = address
        return "250 OK"

    async def handle_RCPT(self, server, session, envelope, address, options):
        if refusal := self._refusal("RCPT"):
            return refusal
        envelope.rcpt_tos.append(address)
        return "250 OK"

    async def handle_DATA(self, server, session, envelope):
        self.offered.append(envelope.original_content)
        return self._refusal("DATA") or await super().handle_DATA(server, session, envelope)

    def hang_up(self):
        self.loop.call_soon_threadsafe(self.connections[-1].abort)
        until(self.connections[-1].is_closing)


def _system_program(name):
    return need(name, shutil.which(name, path=f"{os.environ['PATH']}:/usr/sbin"))


class Dovecot:
    """Every user has a mailbox, and the same password."""

    PASSWORD = "sietch-tabr"

    def __init__(self, password=PASSWORD):
        self.program, self.password = _system_program("dovecot"), password
        version = subprocess.check_output([self.program, "--version"], text=True)
        need("Dovecot 2.3", version.startswith("2.3"))
        self.port, self.tls_port = free_port(), free_port()
        self.user = pwd.getpwnam("nobody") if IS_ROOT else pwd.getpwuid(os.geteuid())

    def __enter__(self):
        self.folder = folder = Path(tempfile.mkdtemp(prefix="pbem-imap-"))
        self.mail, self.ca_file = folder / "mail", certificate(folder)[1]
        self.mail.mkdir()
        user, group = self.user.pw_name, grp.getgrgid(self.user.pw_gid).gr_name
        (folder / "dovecot.conf").write_text(
            f"""
            base_dir = {folder}/run
            state_dir = {folder}/state
            log_path = {folder}/log
            protocols = imap
            listen = {LOOPBACK}
            ssl_cert = <{folder}/server.pem
            ssl_key = <{folder}/server.pem
            auth_failure_delay = 0
            first_valid_uid = 1
            default_internal_user = {user}
            default_internal_group = {group}
            default_login_user = {user}
            mail_location = maildir:{self.mail}/%n
            mail_fsync = never
            namespace inbox {{
              inbox = yes
              mailbox Unerwuenscht {{
                special_use = \\Junk
              }}
            }}
            passdb {{
              driver = static
              args = password={self.password}
            }}
            userdb {{
              driver = static
              args = uid={user} gid={group} home={self.mail}/%n
            }}
            service anvil {{
              chroot =
              unix_listener anvil-auth-penalty {{
                mode = 0
              }}
            }}
            service imap-login {{
              chroot =
              inet_listener imap {{
                port = {self.port}
              }}
              inet_listener imaps {{
                port = {self.tls_port}
              }}
            }}
            """,
            "utf-8",
        )
        folder.chmod(0o755)
        for path in (folder, *folder.iterdir()):
            os.chown(path, self.user.pw_uid, self.user.pw_gid)
        self.start()
        return self

    def __exit__(self, *error):
        self.stop()
        shutil.rmtree(self.folder, ignore_errors=True)

    def start(self):
        ids = {"user": self.user.pw_uid, "group": self.user.pw_gid, "extra_groups": []}
        command = [self.program, "-F", "-c", self.folder / "dovecot.conf"]
        self.process = subprocess.Popen(command, start_new_session=True, **ids if IS_ROOT else {})
        until(lambda: listening(self.port) or self.process.poll() is not None, what="Dovecot")
        assert self.process.poll() is None

    def stop(self):
        """With its children, which would keep their connections open."""
        os.killpg(self.process.pid, signal.SIGKILL)
        self.process.wait()
        until(lambda: not listening(self.port), what="Dovecot to stop")
        (self.folder / "run" / "master.pid").unlink(missing_ok=True)

    def settings(self, user):
        return {
            "imap_host": LOOPBACK,
            "imap_port": self.tls_port,
            "imap_user": user,
            "imap_password": self.password,
            "ca_file": self.ca_file,
        }

    @contextmanager
    def client(self, user):
        with IMAPClient(LOOPBACK, self.port, ssl=False, timeout=60) as client:
            client.plain_login(user, self.password)
            yield client


class Postfix:
    """Delivers into Dovecot's mailboxes, or the service's mail to a `door`, and nowhere else."""

    def __init__(self, dovecot, addresses, door=None):
        need("root, to run Postfix", IS_ROOT)
        self.program, self.port = _system_program("postfix"), free_port()
        self.dovecot, self.addresses, self.door = dovecot, addresses, door

    def __enter__(self):
        self.folder = folder = Path(tempfile.mkdtemp(prefix="pbem-postfix-"))
        folder.chmod(0o755)
        for name in ("etc", "queue"):
            (folder / name).mkdir()
        boxes = ",".join(f"{each}={each.partition('@')[0]}/" for each in self.addresses)
        settings = {
            "compatibility_level": "3.6",
            "queue_directory": folder / "queue",
            "data_directory": folder / "data",
            "maillog_file": folder / "log",
            "maillog_file_prefixes": folder,
            "myhostname": "mx.test",
            "inet_interfaces": LOOPBACK,
            "inet_protocols": "ipv4",
            "mynetworks": "127.0.0.0/8",
            "mydestination": "",
            "alias_maps": "",
            "in_flow_delay": 0,
            "smtpd_peername_lookup": "no",
            "smtp_dns_support_level": "disabled",
            "default_transport": "error:local only",
            "recipient_delimiter": "+",
            "relay_domains": "game.test" if self.door else "",
            "relay_transport": self.door or "error:local only",
            "virtual_mailbox_domains": "players.test" + ("" if self.door else " game.test"),
            "virtual_mailbox_base": self.dovecot.mail,
            "virtual_mailbox_maps": f"inline:{{{boxes}}}",
            "virtual_uid_maps": f"static:{self.dovecot.user.pw_uid}",
            "virtual_gid_maps": f"static:{self.dovecot.user.pw_gid}",
        }
        services = [
            f"{LOOPBACK}:{self.port} inet n - n - - smtpd",
            "cleanup unix n - n - 0 cleanup",
            "qmgr unix n - n 300 1 qmgr",
            "rewrite unix - - n - - trivial-rewrite",
            "virtual unix - n n - - virtual",
            "postlog unix-dgram n - n - 1 postlogd",
            *(f"{name} unix - - n - 0 bounce" for name in ("bounce", "defer", "trace")),
            *(f"{name} unix - - n - 1 {name}" for name in ("anvil", "scache")),
            *(f"{name} unix - - n - - {name}" for name in ("smtp", "lmtp", "error", "proxymap")),
        ]
        (folder / "etc/main.cf").write_text("".join(f"{k} = {v}\n" for k, v in settings.items()))
        (folder / "etc/master.cf").write_text("\n".join([*services, ""]))
        # Postfix waits for a settings file that is younger than a second to cool down.
        for path in (folder / "etc").iterdir():
            os.utime(path, (time.time() - 60,) * 2)
        self._control("start")
        until(lambda: listening(self.port), what="Postfix")
        return self

    def __exit__(self, *error):
        self._control("abort")
        shutil.rmtree(self.folder, ignore_errors=True)

    def _control(self, action):
        done = subprocess.run([self.program, "-c", self.folder / "etc", action], check=False)
        assert done.returncode == 0, self.log

    @property
    def log(self):
        return "".join(path.read_text() for path in self.folder.glob("log"))
