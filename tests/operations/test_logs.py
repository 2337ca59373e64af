import json
import logging
import subprocess
import sys

import pytest
from celery import Celery

from pbem.logs import Formatter
from tests.club import ANN
from tests.servers import ROOT
from tests.web.visitors import Visitor

ORDER = "ship 3 to Carthag"
log = logging.getLogger(__name__)


@pytest.fixture(params=["text", "json"])
def written(request, caplog):
    return lambda: "\n".join(map(Formatter(request.param).format, caplog.records))


def fail(cause):
    try:
        {}[cause]
    except KeyError as error:
        raise ValueError(f"cannot use {cause}") from error


def test_a_trace_has_frames_and_types_but_no_values(written):
    try:
        fail(ORDER)
    except ValueError as error:
        log.exception("another library says: %r, %s", error, error.__cause__)
    assert "Carthag" not in written()
    assert all(word in written() for word in ("KeyError", "ValueError", "in fail", "test_logs.py"))


def test_a_failed_task_is_logged_without_its_values(written):
    app = Celery(set_as_current=False)
    app.task(name="pbem.read", shared=False)(fail).apply((ORDER,))
    assert "task pbem.read raised" in written() and "Carthag" not in written()


def test_what_other_libraries_quote_is_scrubbed(club, written):
    club.begin()
    prompt = club.prompt(ANN)
    with club.match() as match:
        seed = match.game.seed
    address, form = prompt.header("Reply-To"), club.link(prompt, "/orders/")
    sign_in = Visitor(club).ask_for_link(ANN)
    log.error(
        "%s %s GET %s %s %s redis://:hunter2@cache/0", address, address.upper(), form, sign_in, seed
    )
    hidden = (address[5:25], form[-24:], sign_in[-24:], seed, "hunter2")
    assert [secret for secret in hidden if secret in written().lower()] == []
    assert "GET /orders/[hidden]" in written()


def test_every_line_of_a_process_is_json_even_its_last():
    script = """
import logging, sys, threading, warnings
from pbem.logs import set_up_logging
set_up_logging(style="json")
logging.getLogger("pbem").info("two\\nlines")
warnings.warn("old")
thread = threading.Thread(target=int, args=sys.argv[1:])
thread.start(), thread.join()
int(sys.argv[1])
"""
    command = [sys.executable, "-c", script, ORDER]
    output = subprocess.run(command, cwd=ROOT, capture_output=True, text=True, check=False).stderr
    lines = [json.loads(line) for line in output.splitlines()]
    assert [line["level"] for line in lines] == ["info", "warning", "critical", "critical"]
    assert lines[-1]["error"] == "ValueError" and "Carthag" not in output
