"""The fault matrix. Each case asserts the exit code, the finding, the deadline, and that no
process is left."""

import json
import os
import signal
import subprocess
import time

import pytest

from tests.simulation.gpus import Arc, Nvidia, Radeon
from tests.simulation.process import Result, wait_until

FIRST_CPU = str(min(os.sched_getaffinity(0)))
LONG = ("--load", "60")
# The planned 5 s, the shortened time-outs, and room for a busy machine.
DEADLINE_S = 20


@pytest.fixture(autouse=True)
def impatience(machine):
    machine.profile["thresholds"] |= {"hang-timeout": 2, "driver-timeout": 5}


def conclude(machine, run, status):
    result = run.finish(DEADLINE_S)
    assert result.status == status, result.out + result.err
    assert result.seconds < DEADLINE_S
    wait_until(lambda: not machine.leftovers(), 2)
    return result


def stored(machine):
    return Result(0, (machine.out / "report.json").read_text(), "")


def seconds_until_unloaded(gpu):
    start_s = time.monotonic()
    wait_until(lambda: not gpu.is_loaded)
    return gpu.told("busy_until_s") - start_s


@pytest.mark.parametrize(
    "fault, status, finding",
    [
        ("crash discovery", 3, ("driver", "inconclusive", "crashed", "discovery")),
        ("hang discovery", 3, ("driver", "inconclusive", "hung", "discovery")),
        ("fail context", 3, ("work", "inconclusive", "not available")),
        ("crash build", 1, ("work", "fail", "crashed", "building")),
        ("hang build", 1, ("work", "fail", "hung", "building")),
        ("fail build", 3, ("work", "inconclusive", "the fake compiler gave up")),
        ("fail allocation", 3, ("work", "inconclusive", "could not be allocated")),
        ("crash batch", 1, ("work", "fail", "crashed", "self-test")),
        ("fail writing", 1, ("results", "fail", "wrong results")),
    ],
)
def test_a_driver_fails_at_the_start(machine, gpu, fault, status, finding):
    machine.write("vendors/other.icd", machine.install_driver("libother.so"))
    machine.add_gpu(Radeon().always(opencl="libother.so"))
    gpu.always(fault=fault)
    result = conclude(machine, machine.start(), status)
    result.expect(*finding)
    result.expect("results", "pass", device="gpu1")
    result.expect("leaves-low-power", "pass", device="gpu1")


@pytest.mark.parametrize(
    "readings, status, finding",
    [
        (dict(fault="crash batch"), 1, ("work", "fail", "crashed with signal 11")),
        (dict(fault="hang batch"), 1, ("work", "fail", "hung")),
        (dict(fault="fail batch"), 1, ("work", "fail", "reset")),
        (dict(fault="fail writing"), 1, ("results", "fail", "wrong results")),
        (dict(fault="fail nvml-read"), 1, ("work", "fail", "fallen off the bus")),
        (dict(fault="hang nvml-read"), 3, ("work", "inconclusive", "was lost")),
        (dict(fault="crash nvml-read"), 3, ("sensors", "warn", "crashed")),
        (dict(temperature_c=None), 3, ("work", "inconclusive", "guard stopped")),
        (dict(temperature_c=511), 3, ("sensors", "warn", "impossible 511")),
    ],
)
def test_a_device_fails_under_load(machine, gpu, readings, status, finding):
    machine.add_gpu(Radeon())
    run = machine.start("--load", "7")
    machine.await_steady_load()
    gpu.always(**readings)
    result = conclude(machine, run, status)
    result.expect(*finding)
    result.expect("work", "pass", device="gpu1")
    if "writing" not in str(readings):
        assert gpu.told("busy_until_s") < machine.gpus[1].told("busy_until_s") - 0.5


@pytest.mark.parametrize(
    "fault, words", [("crash", "crashed"), ("hang", "hung"), ("fail", "reboot")]
)
def test_nvml_fails_at_the_start(machine, gpu, fault, words):
    gpu.always(fault=f"{fault} nvml-start")
    result = conclude(machine, machine.start(), 3)
    result.expect("sensors", "warn", words)
    result.expect("results", "pass")


def test_stop_on_error(machine, gpu):
    other = machine.add_gpu(Nvidia())
    run = machine.start("--stop-on-error", *LONG)
    machine.await_steady_load()
    gpu.always(fault="fail writing")
    assert seconds_until_unloaded(other) < 2
    assert "--stop-on-error" in conclude(machine, run, 1).report["headline"]


def test_a_cpu_worker_that_is_killed(machine):
    cpu = machine.add_cpu()
    run = machine.start("--cpu", FIRST_CPU, *LONG)
    wait_until(lambda: cpu.is_loaded)
    os.kill(*run.workers("cpu"), signal.SIGKILL)
    conclude(machine, run, 1).expect("work", "fail", "SIGKILL", device="cpu")


def full_pipe():
    reader, writer = os.pipe()
    os.set_blocking(writer, False)
    os.write(writer, bytes(1 << 20))
    os.set_blocking(writer, True)
    return reader, writer


@pytest.mark.threads
@pytest.mark.parametrize("blocked", ["nothing", "progress", "disk", "another sensor"])
def test_the_guard_stops_all_load(machine, gpu, blocked):
    other = machine.add_gpu(Radeon())
    machine.sabotage()
    reader, writer = full_pipe()
    run = machine.start(
        *LONG, "--interval", "10s", **{"stderr": writer} if blocked == "progress" else {}
    )
    os.close(writer)
    machine.await_steady_load()
    if blocked == "disk":
        machine.write("sabotage/disk_hangs", 1)
    if blocked == "another sensor":
        machine.block(f"{other.hwmon}/temp1_input")
    gpu.when_loaded(temperature_c=97)
    assert 1.9 < seconds_until_unloaded(gpu) < 3
    assert seconds_until_unloaded(other) < 0.5
    os.read(reader, 1 << 20)
    conclude(machine, run, 1).expect("temperature", "fail", "97 °C", "guard stopped")
    os.close(reader)


def test_max_temp_and_the_hotspot_are_guarded(machine):
    gpu = machine.add_gpu(Radeon())
    conclude(machine, machine.start(*LONG, "--max-temp", "60"), 1).expect(
        "temperature", "fail", "--max-temp"
    )
    gpu.when_loaded(hotspot_c=115)
    conclude(machine, machine.start(*LONG), 1).expect("temperature", "fail", "hotspot reached 115")


@pytest.mark.parametrize("glitch_c", [120, 2112])
def test_a_glitch_does_not_trip_the_guard(machine, gpu, glitch_c):
    run = machine.start()
    machine.await_steady_load()
    machine.flash(gpu, temperature_c=glitch_c)
    conclude(machine, run, 0).expect_clean()


@pytest.mark.parametrize("temperature_c, status", [(100, 0), (104, 1)])
def test_a_cpu_may_regulate_at_its_limit(machine, temperature_c, status):
    machine.add_cpu().when_loaded(temperature_c=temperature_c)
    result = conclude(machine, machine.start("--cpu", FIRST_CPU), status)
    result.expect("temperature", "fail" if status else "pass", "TjMax", device="cpu")


def test_an_unidentified_board_sensor_never_stops_a_run(machine, gpu):
    chip = "sys/devices/virtual/hwmon/hwmon3"
    machine.add_hwmon(chip, "it8688")
    machine.write_all(chip, {"temp2_input": 127000, "temp2_crit": 100000, "temp2_alarm": 1})
    result = conclude(machine, machine.start(), 0)
    result.expect_clean()
    assert result.channel("board", "temperature-it8688-temp2")["peak"] == 127


def test_a_long_load_without_a_sensor_needs_force(machine):
    gpu = machine.add_gpu(Arc().always(temperature_c=None))
    conclude(machine, machine.start("--load", "6m"), 2).expect_refusal(
        "no temperature sensor", "--force"
    )
    run = machine.start("--load", "6m", "--force")
    wait_until(lambda: gpu.is_loaded)
    run.popen.terminate()
    conclude(machine, run, 3)


def test_a_low_battery_ends_the_run(machine, gpu):
    machine.add_battery(percent=30, is_plugged_in=False)
    run = machine.start(*LONG)
    machine.await_steady_load()
    machine.write("sys/class/power_supply/BAT0/capacity", 8)
    assert "battery is down to 8 %" in conclude(machine, run, 3).report["headline"]


@pytest.mark.threads
@pytest.mark.parametrize("send", [os.kill, os.killpg])
@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP])
def test_a_signal_stops_the_load_and_leaves_a_report(machine, gpu, number, send):
    run = machine.start(*LONG)
    machine.await_steady_load()
    send(run.pid, number)
    assert seconds_until_unloaded(gpu) < 1
    result = conclude(machine, run, 3)
    assert "cut short" in result.report["headline"] and stored(machine).report == result.report
    result.expect("results", "pass")


def test_under_nohup_the_run_goes_on(machine, gpu):
    run = machine.start(prefix=["nohup"])
    machine.await_steady_load()
    os.killpg(run.pid, signal.SIGHUP)
    conclude(machine, run, 0).expect_clean()


@pytest.mark.parametrize("stream", ["stdout", "stderr"])
def test_a_closed_pipe_stops_the_load(machine, gpu, stream):
    run = machine.start(*LONG, **{stream: subprocess.PIPE})
    machine.await_steady_load()
    getattr(run.popen, stream).close()
    conclude(machine, run, 3)
    assert stored(machine).report["outcome"] == "stopped"


def test_a_stopped_heatrun_leaves_no_load_running(machine, gpu):
    run = machine.start("--load", "5")
    machine.await_steady_load()
    os.kill(run.pid, signal.SIGSTOP)
    assert seconds_until_unloaded(gpu) < 1.2
    time.sleep(2.5)
    assert not gpu.is_loaded
    os.kill(run.pid, signal.SIGCONT)
    result = conclude(machine, run, 0)
    result.expect_clean()
    result.expect("work", "pass", "suspended")


def test_a_system_suspend_leaves_the_statistics_alone(machine, gpu):
    machine.sabotage()
    run = machine.start()
    machine.await_steady_load()
    machine.write("sabotage/suspended_s", 7200)
    result = conclude(machine, run, 0)
    result.expect("work", "pass", "suspended for 2 h")
    assert result.report["duration_s"] < 10 and result.channel("gpu0", "power")["load"] == 315


@pytest.mark.parametrize("fault", [None, "hang batch"])
def test_after_sigkill_the_journal_tells_and_no_worker_lives(machine, gpu, fault):
    run = machine.start(*LONG)
    machine.await_steady_load(2.5)
    going = machine.command("report", machine.out, "--json")
    assert going.status == 3 and "still going" in going.report["headline"]
    gpu.always(fault=fault)
    time.sleep(0.3)
    run.popen.kill()
    wait_until(lambda: not machine.leftovers(), 2)
    result = machine.command("report", machine.out, "--json")
    assert result.status == 3 and "abruptly" in result.report["headline"]
    assert "phase 'load'" in result.report["headline"]
    result.expect("work", "inconclusive", "under load", "temperature 68 °C, power 315 W")


def test_a_run_is_never_overwritten(machine, gpu):
    machine.write("work/old/journal.jsonl", "precious")
    conclude(machine, machine.start("--out", "old"), 2).expect_refusal("never overwrites")
    assert machine.read("work/old/journal.jsonl") == "precious"


def test_a_full_disk_still_gives_the_verdict(machine, gpu):
    machine.sabotage()
    run = machine.start()
    machine.await_steady_load()
    machine.write("sabotage/disk_is_full", 1)
    result = conclude(machine, run, 0)
    assert result.report["verdict"] == "pass" and "No space left on device" in result.err
    assert os.listdir(machine.out) == ["journal.jsonl"]


def test_an_unwritable_folder_still_gives_the_verdict(machine, gpu):
    result = conclude(machine, machine.start("--out", "/proc/no-run-here"), 0)
    assert json.loads(result.out)["verdict"] == "pass"
    assert "cannot keep the run in /proc/no-run-here" in result.err
