"""python3 -m tests.fuzz FOLDER SECONDS: seeds each parser's corpus, and fuzzes it."""

import json
import random
import subprocess
import sys
from pathlib import Path

from tests.simulation.logs import LOAD, STUCK, as_text, nvidia_rows, stui_text

PROJECT = Path(__file__).parents[2]
ODD_VALUES = (
    None,
    True,
    -1,
    0,
    1,
    2,
    7,
    1e-300,
    1e300,
    -1e300,
    2**62,
    "",
    "gpu",
    "%s" * 200,
    [],
    {},
)
chance = random.Random(1)


def spoiled(value, share):
    """Valid JSON with odd values in it, which flipped bytes seldom give."""
    if chance.random() < share:
        return chance.choice(ODD_VALUES)
    if isinstance(value, dict):
        return {key: spoiled(item, share) for key, item in value.items()}
    return [spoiled(item, share) for item in value] if isinstance(value, list) else value


def json_seeds(path):
    records = [json.loads(line) for line in path.read_text().splitlines()]
    # Short seeds mutate fastest.
    records = [
        r for n, r in enumerate(records) if r.get("type") not in ("sample", "work") or n % 9 == 0
    ]
    for share in [0] + [0.002, 0.01, 0.05] * 100:
        shares = [share / 5 if record.get("type") == "header" else share for record in records]
        yield "".join(json.dumps(spoiled(*pair)) + "\n" for pair in zip(records, shares))


JOURNALS = (PROJECT / "examples/h100/journal.jsonl", PROJECT / "tests/fuzz/measure.jsonl")
# For each corpus: its fuzzer, and its seeds.
CORPORA = {
    "journal": ("recording", [seed for path in JOURNALS for seed in json_seeds(path)]),
    "log": ("recording", [as_text(nvidia_rows(LOAD, STUCK)[::5]), stui_text(400)]),
    "report": ("comparison", json_seeds(PROJECT / "examples/h100/report.json")),
    "profile": ("profile", [path.read_text() for path in PROJECT.glob("profiles/*.ini")]),
    "option": ("option", ["1h30m", "0,2-5", "2.5 GiB", "83 °C", "tensor, fma"]),
}

folder, seconds = Path(sys.argv[1]).resolve(), sys.argv[2]
for name, (fuzzer, seeds) in CORPORA.items():
    corpus = folder / f"{name}-corpus"
    corpus.mkdir(exist_ok=True)
    for number, seed in enumerate(seeds):
        (corpus / f"seed{number}").write_text(seed)
    print(f"fuzzing {name}", flush=True)
    options = [f"-max_total_time={seconds}", "-timeout=10", "-verbosity=0", "-print_funcs=0"]
    subprocess.run([folder / fuzzer, corpus, *options], cwd=folder, check=True)
