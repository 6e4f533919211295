"""python3 -m tests.fuzz FOLDER SECONDS: seeds each parser's corpus, and fuzzes it."""

import subprocess
import sys
from pathlib import Path

from tests.simulation.logs import LOAD, STUCK, as_text, nvidia_rows, stui_text

PROJECT = Path(__file__).parents[2]
JOURNALS = [path.read_text().splitlines(True) for path in PROJECT.glob("examples/*/journal.jsonl")]
# For each corpus: its fuzzer, and its seeds. Short seeds mutate fastest.
CORPORA = {
    "journal": (
        "recording",
        [
            "".join(
                line
                for number, line in enumerate(lines)
                if number % 25 == 0 or '"sample"' not in line and '"work"' not in line
            )
            for lines in JOURNALS
        ],
    ),
    "log": ("recording", [as_text(nvidia_rows(LOAD, STUCK)[::5]), stui_text(400)]),
    "report": ("comparison", [path.read_text() for path in PROJECT.glob("examples/*/report.json")]),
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
    options = [f"-max_total_time={seconds}", "-timeout=10", "-verbosity=0", "-print_final_stats=1"]
    subprocess.run([folder / fuzzer, corpus, *options], cwd=folder, check=True)
