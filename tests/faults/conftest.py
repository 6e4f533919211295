import pytest

pytest.register_assert_rewrite("tests.faults.matrix")


@pytest.fixture(autouse=True)
def impatience(machine):
    machine.profile["thresholds"] |= {"hang-timeout": 2, "driver-timeout": 5}
