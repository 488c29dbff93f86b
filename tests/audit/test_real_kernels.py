"""The kernels of the profile under test, built through the user's cache."""

from collections import Counter
from functools import cache
from pathlib import Path

import pytest

from iskios import lab, variants
from iskios.audit import audit_file, audit_kernel, elf, exceptions
from iskios.audit.flow import Flow
from iskios.audit.program import Program
from iskios.kernel import config

from ..selection import VARIANTS

# One variant for each build.
BUILDS = {v.config: v.name for v in variants.find_all(VARIANTS) if v.patched}
NAMES = list(BUILDS.values())


@cache
def audited(name):
    module = lab.build_module(name, Path(__file__).with_name("module"))
    return audit_kernel(variants.find(name), lab.build_kernel(name).vmlinux, [module])


@pytest.mark.parametrize("name", NAMES)
def test_a_kernel_and_its_module_follow_their_rules(name):
    report = audited(name)
    assert report.passed, str(report)
    assert min(report.files[0].checked.values()) >= 10


def test_vanilla_breaks_every_rule_of_a_protection():
    report = audit_file(lab.build_kernel("vanilla").vmlinux)
    assert {finding.rule for finding in report.findings} == set(report.rules) - {"decoding"}


def test_no_exception_is_stale():
    needed, options = Counter(), set()
    for name in NAMES:
        options |= {o for o, v in config.read(lab.build_kernel(name).config).items() if v == "y"}
        needed |= Counter((f.rule, f.symbol, f.reason) for f in audited(name).files[0].excepted)
    listed = {
        (exception.rule, symbol, exception.reason): count
        for exception in exceptions.load().exceptions
        for symbol, count in exception.symbols.items()
        if exception.option in (None, *options)
    }
    assert dict(needed) == listed


@pytest.mark.parametrize("name", [name for name in NAMES if "ss" in variants.find(name).config])
def test_the_functions_listed_as_never_returning_cannot(name):
    program = Program(elf.load(lab.build_kernel(name).vmlinux))
    flow, listed = Flow(program, frozenset()), exceptions.load().never_return
    places = {symbol.name: symbol.position for symbol in program.binary.symbols}
    returning = {function for function in [*listed, "kfree"] if flow.can_return(places[function])}
    assert returning == {"kfree"}
