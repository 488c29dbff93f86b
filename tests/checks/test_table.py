import pytest

from iskios import variants
from iskios.checks import table
from iskios.errors import UsageError

CHECKS = {check.name: check for check in table.load()}


@pytest.mark.parametrize(
    ("check", "variant", "result", "by"),
    [
        ("kernel-returns-to-user", "vanilla", "goes-through", ""),
        ("kernel-returns-to-user", "pkk-nosmep", "goes-through", ""),
        ("kernel-returns-to-user", "pkk", "refused", "the compiler's check"),
        ("kernel-returns-to-user", "pkk+ss", "refused", "the shadow stack"),
        ("read-code", "pkk+ss-swo-inline", "goes-through", ""),
        ("read-code", "pkk+xom", "refused", "a key"),
    ],
)
def test_the_first_declared_protection_picks_the_outcome(check, variant, result, by):
    expected = CHECKS[check].expected_of(variants.find(variant))
    assert (expected.result, expected.by) == (result, by)


def test_a_programs_own_wrpkru_goes_through_until_a_variant_declares_the_scan():
    check, pkk = CHECKS["user-runs-own-wrpkru"], variants.find("pkk")
    scanning = pkk.model_copy(update={"boot": f"{pkk.boot} scan=on"})
    assert check.expected_of(pkk).result == "goes-through"
    assert check.expected_of(scanning).result == "refused"


def test_two_files_may_not_share_a_checks_name(project):
    path = project / "experiments/checks/checks-more.yml"
    path.write_text("read-code: {title: t, probe: p, expect: {otherwise: read}}")
    with pytest.raises(UsageError, match=r"checks-more\.yml: .* named read-code"):
        table.load()


def test_no_check_credits_vanilla_with_a_refusal():
    vanilla = variants.find("vanilla")
    assert "refused" not in {check.expected_of(vanilla).result for check in CHECKS.values()}


def test_every_shared_outcome_is_used():
    shared = table.read_yaml(table.folder() / "outcomes.yml", dict[str, table.Outcome])
    used = {outcome for check in CHECKS.values() for outcome in check.outcomes.values()}
    assert [name for name, outcome in shared.items() if outcome not in used] == []


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ("expect: {xom: read}", "must end with 'otherwise'"),
        ("expect: {otherwise: read, xom: read}", "must end with 'otherwise'"),
        ("expect: {xmo: read, otherwise: read}", "xmo"),
        ("expect: {otherwise: raed}", "unknown outcome 'raed'"),
        ("expect: {otherwise: read}, machine: vax", "unknown machine 'vax'"),
        ("expect: {otherwise: {result: works}}", "needs evidence"),
        ("expect: {otherwise: {result: refused, output: x}}", "must say what refused"),
        ("expect: {otherwise: {result: works, output: '('}}", "no regular expression"),
    ],
)
def test_a_bad_entry_is_named(project, fields, message):
    path = project / "experiments/checks/checks.yml"
    path.write_text(f"bad: {{title: t, probe: p, {fields}}}")
    with pytest.raises(UsageError, match=message):
        table.load()
