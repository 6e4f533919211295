"""libheatrun inside other programs."""

import os
import re
import subprocess

import pytest

from tests.conftest import PROJECT


@pytest.mark.threads
def test_the_library_is_a_good_guest(machine, gpu):
    machine.add_cpu()
    locales = machine.root / "locales"
    locales.mkdir()
    subprocess.run(["localedef", "-i", "de_DE", "-f", "ISO-8859-1", locales / "de_DE"], check=True)
    machine.environment |= {"LOCPATH": str(locales), "LC_ALL": "de_DE"}
    result = machine.start_program(machine.build / "tests/guest", machine.heatrun).finish()
    assert (result.status, result.err) == (0, "")
    assert result.report["verdict"] == "pass" and result.report["plan"]["interval_s"] == 0.1
    assert re.search(r"reached in \d\.\d s", result.check("leaves-low-power")["message"])
    assert os.listdir(machine.root / "work") == []


def test_a_wrong_worker_is_explained(machine, gpu):
    result = machine.start_program(
        machine.build / "tests/diagnostics", "worker", "/bin/true"
    ).finish()
    assert result.status == 2 and "heatrun_worker_hook" in result.err


def test_the_region_example(machine, gpu):
    result = machine.start_program(machine.build / "tests/meter_kernel").finish()
    mean_w = re.search(r"iterate: .*?gpu0 power +[\d.]+ +([\d.]+)", result.out, re.DOTALL)[1]
    assert result.status == 0 and float(mean_w) == pytest.approx(315, rel=0.15)


@pytest.mark.unsanitized
@pytest.mark.parametrize("library, option", [("libheatrun.a", "-g"), ("libheatrun.so.0", "-D")])
def test_only_the_header_is_exported(build, library, option):
    symbols = subprocess.check_output(["nm", option, "--defined-only", build / library], text=True)
    declared = re.findall(
        r"^\w.*?\b(heatrun_\w+)\(", (PROJECT / "include/heatrun.h").read_text(), re.MULTILINE
    )
    assert set(re.findall(r" [A-Z] (\w+)", symbols)) == set(declared)
