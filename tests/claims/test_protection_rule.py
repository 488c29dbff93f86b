"""A protection holds only with each of its checks and each control."""

from dataclasses import replace

import pytest

from iskios import variants
from iskios.checks import results, table
from iskios.checks.results import Cell, Results, Row
from iskios.claims import catalogue
from iskios.claims.evidence import Evidence
from iskios.claims.protection_rule import Checks

CLAIMS = [
    pytest.param(claim, paper, id=claim.id)
    for paper in catalogue.load()
    for claim in paper.claims
    if isinstance(claim, Checks)
]


def cell(result, expected):
    ok = result == expected
    return Cell(result=result, expected=expected, ok=ok, by="", problems=[], output="")


@pytest.fixture(scope="module")
def perfect():
    """Every check as expected on every variant."""
    known = variants.load()
    rows = []
    for check in table.load():
        expected = {name: check.expected_of(each).result for name, each in known.items()}
        cells = {name: cell(result, result) for name, result in expected.items()}
        rows.append(Row(name=check.name, title=check.title, results=cells))
    return Evidence({}, Results(ok=True, variants=list(known), checks=rows), [], known)


def changed(evidence, check, variant, new):
    """With one cell replaced, or gone if `new` is None."""
    rows = list(evidence.checks.checks)
    index = [row.name for row in rows].index(check)
    cells = {name: each for name, each in (rows[index].results | {variant: new}).items() if each}
    rows[index] = rows[index].model_copy(update={"results": cells})
    return replace(evidence, checks=evidence.checks.model_copy(update={"checks": rows}))


@pytest.mark.parametrize(("claim", "paper"), CLAIMS)
def test_its_checks_exist_and_expect_what_the_claim_needs(perfect, claim, paper):
    assert {*claim.refused, *claim.works} <= {row.name for row in perfect.checks.checks}
    assert claim.judge(perfect, paper).verdict == "holds"


@pytest.mark.parametrize(("claim", "paper"), CLAIMS)
def test_every_check_and_every_control_counts(perfect, claim, paper):
    own = perfect.variants[paper.baseline].paper
    protected = [
        name
        for name, each in perfect.variants.items()
        if claim.protection in each.declared and each.paper == own and name not in claim.but
    ]
    assert protected
    controls = [] if claim.has_own_controls else [paper.baseline]
    cells = {row.name: row.results for row in perfect.checks.checks}
    for check in [*claim.refused, *claim.works]:
        for variant in [*protected, *controls]:
            old = cells[check][variant]
            flipped = "goes-through" if old.result == "refused" else "refused"
            for new in (
                cell(flipped, old.expected),
                cell(flipped, flipped),  # A check that was rewritten to expect it.
                old.model_copy(update={"ok": False}),  # The right word on the wrong evidence.
            ):
                found = claim.judge(changed(perfect, check, variant, new), paper)
                assert found.verdict == "fails"
                assert f"{check} on {variant} is " in found.reason
            found = claim.judge(changed(perfect, check, variant, None), paper)
            assert found.verdict == "not-run"
            assert f"no result for {check} on {variant}" in found.reason


def write_checks(run, evidence, names):
    """`names` maps each column of the file to the variant whose results it gets."""
    rows = [
        row.model_copy(update={"results": {new: row.results[old] for new, old in names.items()}})
        for row in evidence.checks.checks
    ]
    found = Results(ok=True, variants=list(names), checks=rows)
    (run.folder / results.FILE).write_text(found.as_json())
    return run.verdicts()


def test_a_protection_is_judged_on_the_variants_that_have_it(run, perfect):
    found = write_checks(run, perfect, {"vanilla": "vanilla", "pkk": "pkk", "mine": "iskios"})
    assert found["smep"].verdict == "holds"
    assert found["xom"].verdict == found["user-wrpkru"].verdict == "not-run"
    assert "pkk+scan, iskios" in found["user-wrpkru"].reason


def test_without_vanilla_nothing_holds(run, perfect):
    found = write_checks(run, perfect, {"iskios": "iskios"})
    assert {each.verdict for each in found.values()} == {"not-run"}


def test_a_failure_is_not_hidden_by_a_gap(papers, perfect):
    (claim,) = [each for each in papers[0].claims if each.id == "xom"]
    evidence = changed(perfect, "read-code", "vanilla", None)
    evidence = changed(evidence, "write-code", "iskios", cell("goes-through", "refused"))
    assert claim.judge(evidence, papers[0]).verdict == "fails"
