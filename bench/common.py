"""Running heatrun and its peers, and printing how they compare."""

import importlib.util
import json
import os
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

Json = dict[str, Any]
Figures = dict[str, float]


@dataclass
class Bench:
    build: Path
    seconds: float
    rounds: int
    scratch: Path

    @property
    def heatrun(self) -> str:
        return str(self.build / "heatrun")

    def peer(self, name: str) -> str:
        return str(self.build / "bench" / name)

    def new_folder(self) -> Path:
        return Path(tempfile.mkdtemp(dir=self.scratch))

    def burn_command(self, folder: Path, *options: str) -> list[str]:
        times = ["--idle", "0", "--cooldown", "0", "--load", str(self.seconds)]
        return [self.heatrun, "run", "--plain", "--out", str(folder), *times, *options]

    def devices(self) -> list[Json]:
        return list(json.loads(output([self.heatrun, "devices", "--json"]))["devices"])

    def interleave(self, *contenders: Callable[[], Figures]) -> Figures:
        """Runs each in turn, round after round, and gives the median of each figure."""
        samples: dict[str, list[float]] = {}
        for _ in range(self.rounds):
            for contender in contenders:
                for name, value in contender().items():
                    samples.setdefault(name, []).append(value)
        return {name: statistics.median(values) for name, values in samples.items()}


def output(command: Sequence[str], **variables: str) -> str:
    done = subprocess.run(command, capture_output=True, text=True, env=os.environ | variables)
    if done.returncode != 0:
        raise RuntimeError(
            f"{' '.join(command)} exited {done.returncode}:\n{done.stdout}{done.stderr}"
        )
    return done.stdout


def verified_workload(folder: Path) -> Json:
    report = json.loads((folder / "report.json").read_text())
    workload: Json = next(work for device in report["devices"] for work in device["workloads"])
    if workload["errors"]:
        raise RuntimeError(f"{workload['name']} computed wrong results")
    return workload


def torch_command(peer: str, seconds: float) -> list[str]:
    """Empty if the peer is not installed, as is clpeak's."""
    if not importlib.util.find_spec("torch"):
        return []
    return [sys.executable, str(Path(__file__).parent / "peers/torch_peer.py"), peer, str(seconds)]


def clpeak_command(*tests: str) -> list[str]:
    return ["clpeak", "-p", "0", "-d", "0", *tests] if shutil.which("clpeak") else []


def clpeak_figures(text: str) -> list[float]:
    """In FLOP/s or B/s, for each vector width of each test."""
    return [float(figure) * 1e9 for figure in re.findall(r"(?:float|double)\d* +: ([\d.]+)", text)]


def children_of(pid: int) -> Iterator[Path]:
    for stat in Path("/proc").glob("[0-9]*/stat"):
        try:
            if int(stat.read_text().rsplit(")", 1)[1].split()[1]) == pid:
                yield stat.parent
        except OSError:
            continue


def cpu_seconds(process: Path) -> float:
    fields = (process / "stat").read_text().rsplit(")", 1)[1].split()
    return (int(fields[11]) + int(fields[12])) / os.sysconf("SC_CLK_TCK")


def resident_bytes(process: Path) -> float:
    return int((process / "statm").read_text().split()[1]) * os.sysconf("SC_PAGE_SIZE")


def scaled(value: float, unit: str) -> str:
    for prefix, size in (("T", 1e12), ("G", 1e9), ("M", 1e6)):
        if abs(value) >= size:
            return f"{value / size:.4g} {prefix}{unit}"
    return f"{value:.4g} {unit}"


def show_ratio(
    title: str, own: float, peer: str, theirs: float, unit: str, least: float | None
) -> None:
    target = (
        "" if least is None else f"needs {least}: {'met' if own / theirs >= least else 'MISSED'}"
    )
    versus = f"{peer} {scaled(theirs, unit)}"
    print(
        f"{title:<30}{scaled(own, unit):>15}  {versus:<34}{own / theirs:6.3f}x  {target}",
        flush=True,
    )


def show_bound(
    title: str, value: float, unit: str, least: float | None = None, most: float | None = None
) -> None:
    target = ""
    if least is not None:
        target = f"needs {scaled(least, unit)}: {'met' if value >= least else 'MISSED'}"
    if most is not None:
        target = f"at most {scaled(most, unit)}: {'met' if value <= most else 'MISSED'}"
    print(f"{title:<30}{scaled(value, unit):>15}  {target}", flush=True)


def show_absence(title: str, what: str) -> None:
    print(f"{title:<30}  not compared: {what}", flush=True)
