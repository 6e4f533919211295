"""The energy of another program, and of its kernels."""

import json
import signal

import pytest

from tests.simulation.process import find, wait_until

MEASURE = ("measure", "--idle", "0.6", "--json")


def look_inside(machine, *arguments, options=(), **keywords):
    client = machine.build / "tests/opencl_client"
    return machine.command(*MEASURE, "--kernels", *options, "--", client, *arguments, **keywords)


@pytest.mark.threads
def test_joules_watts_and_busy_time(machine, gpu):
    result = look_inside(machine, "serial", 15, 100000, options=("--out", "kept"))
    (region,) = result.report["regions"]
    rail = find(region["rails"], device="gpu0")
    assert rail["source"] == "counter" and (rail["idle_w"], rail["peak_w"]) == pytest.approx(
        (20, 315), rel=0.1
    )
    assert rail["joules_above_idle"] == pytest.approx(3 * 295, rel=0.15)
    assert rail["busy_s"] == pytest.approx(3, rel=0.15)
    result.expect("leaves-low-power", "pass")
    result.expect("timers", "pass")
    for kernel in result.report["kernels"]:
        assert (kernel["calls"], kernel["seconds"]) == (15, pytest.approx(1.5))
        assert kernel["median_s"] == pytest.approx(0.1, rel=0.01)
        assert kernel["joules"] == pytest.approx(1.5 * 315, rel=0.15)
    opencl = result.report["opencl"]
    assert [opencl[key] for key in ("queues", "builds", "transfers", "overlap_s")] == [2, 1, 2, 0]
    assert json.loads(machine.read("work/kept/report.json")) == result.report
    assert "cover each whole device" in machine.command("report", "kept").out
    events = json.loads(machine.command("report", "kept", "--format", "trace").out)["traceEvents"]
    assert len({event["tid"] for event in events if event.get("cat") == "running"}) == 2


@pytest.mark.threads
@pytest.mark.parametrize("style", ["parallel", "threads", "fork"])
def test_overlapping_kernels_get_no_invented_energy(machine, gpu, style):
    result = look_inside(machine, style, 10, 100000)
    assert result.report["opencl"]["overlap_s"] > 0.7
    assert result.report["opencl"]["processes"] == (2 if style == "fork" else 1)
    for kernel in result.report["kernels"]:
        assert kernel["joules"] is None and "overlaps" in kernel["reason"]


def test_a_short_kernel_gets_no_invented_energy(machine, gpu):
    first, _ = look_inside(machine, "serial", 3, 1000).report["kernels"]
    assert first["joules"] is None and "too short" in first["reason"]


def test_doubled_event_times_trip_the_timers_check(machine, gpu):
    gpu.always(event_clock_rate=2)
    look_inside(machine, "serial", 5, 50000).expect("timers", "warn", "profiling")


@pytest.mark.parametrize("style, overlaps", [("serial", False), ("parallel", True)])
def test_on_a_real_driver(machine, style, overlaps):
    machine.use_pocl()
    result = look_inside(machine, style, 4, 30000000, is_heavy=True)
    assert [(k["name"], k["calls"]) for k in sorted(result.report["kernels"], key=str)] == [
        ("first", 4),
        ("second", 4),
    ]
    assert (result.report["opencl"]["overlap_s"] > 0) == overlaps


def test_a_crash_keeps_its_signal_and_what_was_measured(machine, gpu):
    result = look_inside(machine, "crash", 3, 1000)
    assert result.status == -signal.SIGSEGV
    assert find(result.report["kernels"], name="first")["calls"] == 3


@pytest.mark.unsanitized
def test_a_million_kernels_take_bounded_memory(machine, gpu):
    client = machine.build / "tests/opencl_client"
    run = machine.start_program(
        machine.heatrun, *MEASURE, "--kernels", "--", client, "serial", 500000, 0, is_heavy=True
    )
    peaks_kb = {}

    def has_ended():
        for pid in (run.pid, *run.workers()):
            status = machine.read(f"/proc/{pid}/status").split()
            peaks_kb[pid] = (
                int(status[status.index("VmHWM:") + 1])
                if "VmHWM:" in status
                else peaks_kb.get(pid, 0)
            )
        return run.popen.poll() is not None

    wait_until(has_ended, 170, pause_s=0.2)
    report = run.finish().report
    assert sum(k["calls"] for k in report["kernels"]) + report["opencl"]["dropped"] >= 1000000
    assert max(peaks_kb.values()) < 50000


def test_the_command_keeps_its_streams_and_status(machine, gpu):
    machine.write("input", "hello")
    with (machine.root / "input").open() as stream:
        result = machine.command(
            "measure", "--idle", "0", "--", "sh", "-c", "cat; echo oops >&2; exit 7", stdin=stream
        )
    assert (result.status, result.out) == (7, "hello\n")
    assert result.err.startswith("oops\n") and "gpu0 power" in result.err


def test_the_command_gets_the_signals(machine, gpu):
    script = "trap 'exit 9' TERM; touch ready; while :; do sleep 0.1; done"
    run = machine.start_program(machine.heatrun, *MEASURE, "--", "sh", "-c", script)
    wait_until((machine.root / "work/ready").exists)
    run.popen.terminate()
    assert run.finish().status == 9


def test_a_hot_command_is_never_stopped(machine, gpu):
    gpu.always(temperature_c=99)
    result = machine.command(*MEASURE, "--", "sleep", "3")
    assert result.status == 0 and result.report["regions"][0]["seconds"] >= 3


def test_a_missing_command(machine):
    result = machine.command(*MEASURE, "--", "no-such-program")
    assert result.status == 127 and "cannot run no-such-program" in result.err


def test_a_program_without_opencl_is_named(machine):
    result = machine.command(*MEASURE, "--kernels", "--", "true")
    assert "made no OpenCL call" in result.report["opencl"]["notice"]
