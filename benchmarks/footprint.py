"""What the service costs at rest, how fast it starts, and whether turns slow down as games age.

python -m benchmarks.footprint        (Linux)
"""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from engine import default_pack, read_pack
from pbem.demo.post_office import PostOffice
from tests.club import ANN, BOB, Club
from tests.servers import Host


def _cpu_seconds(pid):
    fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def _megabytes(pid):
    return int(Path(f"/proc/{pid}/statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE") / 1e6


def idle(folder):
    with Host(folder, sweep_seconds=2) as host:
        host.run("db", "upgrade")
        pid = host.start("serve").pid
        time.sleep(5)
        before = _cpu_seconds(pid)
        time.sleep(20)
        print(f"idle: {_megabytes(pid):.0f} MB, {(_cpu_seconds(pid) - before) / 20:.1%} of a core")


def start_up():
    def seconds(*arguments):
        began = time.perf_counter()
        subprocess.run([sys.executable, *arguments], check=True, capture_output=True)
        return time.perf_counter() - began

    ours, bare = (
        statistics.median(seconds(*command) for _ in range(9))
        for command in (("-m", "workers", "--help"), ("-c", "pass"))
    )
    print(f"pbem --help: {ours:.2f} s; an empty Python program: {bare:.2f} s")


def ageing(folder):
    """A game of 99 rounds in which both players pass."""
    office = PostOffice()
    office.start()
    source = default_pack().source.replace("rounds = 5", "rounds = 99")
    club = Club(Path(folder) / "club", office)
    club.begin(proposal={"pack": read_pack(source)})
    costs = []
    while len(costs) < 190:
        began, before = time.process_time(), club.wait_number
        for mail in (club.last(ANN), club.last(BOB)):
            if "WHAT TO DECIDE" in mail.text:
                club.deliver(
                    club.write(mail, "storm 1" if "move the storm" in mail.text else "pass")
                )
        assert club.wait_number > before
        costs.append(1000 * (time.process_time() - began))
    early, late = statistics.median(costs[10:40]), statistics.median(costs[-30:])
    print(f"CPU for a wait: {early:.0f} ms in waits 10 to 40, {late:.0f} ms in waits 160 to 190")
    office.stop()


if __name__ == "__main__":
    start_up()
    with tempfile.TemporaryDirectory() as scratch:
        idle(scratch)
        ageing(scratch)
