"""kR^X's keys of return addresses, as seen from one boot to the next."""

import pytest

from iskios import lab
from iskios.checks import runner, symbols


def first_return_address(variant):
    kernel = lab.build_kernel(variant)
    files = runner.probe_files(kernel)
    load = " ".join(["insmod", files[0].name, *symbols.module_parameters(kernel)])
    result = lab.run(variant, f"{load} && ./ask first-return", files=files, accel="tcg")
    return int(result.stdout, 16)


@pytest.mark.long
@pytest.mark.parametrize(("variant", "values"), [("krx-sfi+x-tracing", 2), ("vanilla", 1)])
def test_the_same_return_address_is_stacked_differently_after_each_boot(variant, values):
    assert len({first_return_address(variant) for _ in range(2)}) == values
