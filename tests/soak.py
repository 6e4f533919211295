"""make soak: 20 minutes on the CPU and PoCL, with no growth and no false error."""

import os
import time

MINUTES = float(os.environ.get("SOAK_MINUTES", 20))


def footprint(machine, pid):
    words = machine.read(f"/proc/{pid}/status").split()
    return int(words[words.index("VmRSS:") + 1]), len(os.listdir(f"/proc/{pid}/fd"))


def test_nothing_grows(machine):
    machine.use_pocl()
    run = machine.start("--cpu", "all", "--load", f"{MINUTES}m", "--force", is_heavy=True)
    history = {}
    while run.popen.poll() is None:
        for pid in (run.pid, *run.workers()):
            try:
                history.setdefault(pid, []).append(footprint(machine, pid))
            except (OSError, ValueError):
                continue
        time.sleep(MINUTES / 4)
    result = run.finish()
    assert result.status == 0, result.findings()
    for device in ("cpu", "opencl0"):
        result.expect("results", "pass", device=device)
    lasting = [samples for samples in history.values() if len(samples) > 30]
    assert len(lasting) >= 4
    for samples in lasting:
        (early_kb, early_files), (late_kb, late_files) = samples[len(samples) // 4], samples[-3]
        print(f"{early_kb} -> {late_kb} kB, {early_files} -> {late_files} descriptors")
        assert late_kb < early_kb + 1024 and late_files <= early_files + 1
