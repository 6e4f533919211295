"""A program that runs on a simulated machine, and what it said."""

import json
import subprocess
import time
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path


def wait_until(condition, timeout_s=30, pause_s=0.02):
    """Returns how long it took."""
    start_s = time.monotonic()
    while not condition():
        assert time.monotonic() < start_s + timeout_s, "it never happened"
        time.sleep(pause_s)
    return time.monotonic() - start_s


def find(items, **wanted):
    matches = [item for item in items if wanted.items() <= item.items()]
    assert len(matches) == 1, f"{len(matches)} match {wanted} in {items}"
    return matches[0]


@dataclass
class Result:
    status: int
    out: str
    err: str
    seconds: float = 0

    @cached_property
    def report(self):
        assert self.out or self.err.startswith("{"), self.err
        return json.loads(self.out if self.out.startswith("{") else self.err.splitlines()[0])

    def device(self, device):
        return find(self.report["devices"], id=device)

    def channel(self, device, name):
        return find(self.device(device)["channels"], name=name)

    def check(self, check, device="gpu0"):
        return find(self.report["checks"], id=check, device=device)

    def findings(self):
        """Each warning or worse, as "check device": status."""
        checks = [c for c in self.report["checks"] if c["status"] not in ("pass", "skip")]
        return {f"{check['id']} {check['device']}": check["status"] for check in checks}

    def expect(self, check, status, *words, device="gpu0"):
        found = self.check(check, device)
        assert found["status"] == status, found
        for word in words:
            assert word in f"{found['message']} {found['advice']}", found

    def expect_clean(self):
        assert (self.status, self.findings()) == (0, {}), self.report["checks"]

    def expect_refusal(self, *words):
        assert (self.status, self.out) == (2, ""), self.err
        for word in words:
            assert word in self.err


class Process:
    def __init__(self, machine, command, is_heavy=False, **keywords):
        """A heavy process yields to the tests that run beside it, which watch the time."""
        stem = machine.root / f"output{len(machine.processes)}"
        self.files = stem.with_suffix(".out"), stem.with_suffix(".err")
        self.start_s = time.monotonic()
        with self.files[0].open("w") as out, self.files[1].open("w") as err:
            settings = dict(stdin=subprocess.DEVNULL, stdout=out, stderr=err)
            settings |= dict(env=machine.environment, cwd=machine.root / "work")
            prefix = ["nice", "-n", "14"] if is_heavy else []
            self.popen = subprocess.Popen(
                prefix + command, start_new_session=True, **settings | keywords
            )
        self.pid = self.popen.pid

    def workers(self, role=""):
        try:
            lists = Path(f"/proc/{self.pid}/task").glob("*/children")
            children = [int(pid) for file in lists for pid in file.read_text().split()]
            lines = {pid: Path(f"/proc/{pid}/cmdline").read_text().split("\0") for pid in children}
        except OSError:
            return []
        return [pid for pid, words in lines.items() if words[3:4] == [role] or not role]

    def finish(self, timeout_s=180):
        status = self.popen.wait(timeout_s)
        out, err = (file.read_text() for file in self.files)
        return Result(status, out, err, time.monotonic() - self.start_s)
