"""Every check of experiments/checks/ on every variant of the profile under test."""

import functools

import pytest

from iskios import variants
from iskios.checks import matrix, runner, table

from ..selection import VARIANTS

CHECKS = table.load()
CASES = [
    (variant.name, check.name)
    for variant in variants.find_all(VARIANTS)
    for check in CHECKS
    if check.expected_of(variant).result != "n/a"
]


@pytest.fixture(scope="module")
def verdicts_of():
    """Boots a variant's guests once, and does not repeat a build that failed for each check."""
    failed = set()

    @functools.cache
    def run(name):
        if name in failed:
            pytest.fail(f"the checks could not be run on {name}; see its first failure")
        failed.add(name)
        return {v.check.name: v for v in runner.run(variants.find(name), CHECKS)}

    return run


@pytest.mark.parametrize(("variant", "check"), CASES)
def test_the_result_and_its_cause_are_as_expected(verdicts_of, variant, check):
    verdict = verdicts_of(variant)[check]
    assert not verdict.problems, f"{matrix.describe_failure(verdict)}\n{verdict.observation}"


@pytest.mark.long
def test_the_same_with_protected_page_tables_and_interrupt_state(verdicts_of):
    verdicts = verdicts_of("iskios+pt+irq")
    assert {name: each.problems for name, each in verdicts.items() if each.problems} == {}
    rows = ["write-page-table", "race-interrupts", "race-traps", "rewrite-frame-in-transit"]
    assert {verdicts[row].result for row in rows} == {"refused"}
