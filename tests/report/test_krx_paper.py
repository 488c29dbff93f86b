"""A run with kR^X's variants gets that paper's tables and claims, and the comparison with ours."""

import csv
import io
import json

import pytest

from iskios import variants
from iskios.checks import results, table
from iskios.checks.results import Cell, Results, Row
from iskios.measure import read_counts, suites
from iskios.report import generate, rivals
from iskios.report.paper import load_paper
from iskios.report.results import usual_baseline
from iskios.report.run import open_run
from iskios.report.sheets import sheets

PAPER = load_paper("krx")
APPLICATIONS = PAPER.tables["krx-applications"]
LATENCIES = list(load_paper().tables["latency"].labels)
# Checks, those with a lea, and those that save the flags.
COUNTS = {
    "krx-sfi-O0": (1000, 1000, 1000),
    "krx-sfi-O1": (1000, 1000, 60),
    "krx-sfi-O2": (1000, 400, 60),
    "krx-sfi": (500, 300, 40),
}


def applications(suite):
    """A table's overheads as if we had measured them on hardware."""
    paper = PAPER.tables[suite]
    for variant, column in paper.rows.items():
        for name, row in column.items():
            cell = {"suite": "macro-krx", "benchmark": name, "better": row.better, "clock": "wall"}
            sign = 1 if row.better == "lower" else -1
            yield cell | {"variant": variant, "value": 100 + sign * row.overhead_percent}
            if variant == paper.columns[0]:
                yield cell | {"variant": paper.baseline}


def latencies(variant, usual=100, **values):
    return [{"variant": variant, "benchmark": n, "value": values.get(n, usual)} for n in LATENCIES]


def write_counts(run_dir, counts, **more):
    kernels = [
        {"variant": name, "reads_needing_check": 1000, "reads_needing_none": 1000, **more}
        | {"checks": checks, "checks_with_lea": leas, "checks_saving_flags": saves}
        for name, (checks, leas, saves) in counts.items()
    ]
    (run_dir / read_counts.FILE).write_text(json.dumps(kernels))


def write_checks(run_dir, found):
    """`found` maps a variant and a check to its result and the expected one."""
    rows = {}
    for (variant, check), (result, expected) in found.items():
        row = rows.setdefault(check, Row(name=check, title=check, results={}))
        row.results[variant] = Cell(
            result=result, expected=expected, ok=result == expected, by="", problems=[], output=""
        )
    ok = all(result == expected for result, expected in found.values())
    names = list(dict.fromkeys(variant for variant, _ in found))
    text = Results(ok=ok, variants=names, checks=list(rows.values())).as_json()
    (run_dir / results.FILE).write_text(text)


def cells(sheet, group, label="overhead"):
    first, *columns = sheet.table.columns
    (column,) = (each for each in columns if (each.group, each.label) == (group, label))
    return dict(zip(first.cells, column.cells, strict=True))


def verdicts(run):
    return {each.id: each for each in run.verdicts}


@pytest.fixture(scope="module")
def run_dir(make_run):
    folder = make_run(
        *applications("krx-applications"),
        *latencies("vanilla"),
        # The paper has no row for stat.
        *latencies("krx-sfi", syscall=290, stat=900),
        *latencies("pkk+xom", 110),
        {"suite": "size", "benchmark": "functions", "clock": "static"},
        {"suite": "size", "benchmark": "functions", "clock": "static"}
        | {"variant": "krx-mpx", "value": 125},
    )
    write_counts(folder, COUNTS)
    write_checks(
        folder,
        {
            ("vanilla", "read-code-alias"): ("goes-through", "goes-through"),
            ("krx-mpx", "read-code-alias"): ("refused", "refused"),
            ("krx-mpx", "read-module-code-alias"): ("refused", "refused"),
            ("krx-mpx", "overwrite-return"): ("goes-through", "goes-through"),
            ("krx-mpx", "race-returns"): ("n/a", "n/a"),
            ("krx-mpx", "stacked-return-addresses"): ("refused", "goes-through"),
        },
    )
    return folder


@pytest.fixture(scope="module")
def run(run_dir):
    return open_run(run_dir, "vanilla")


@pytest.fixture(scope="module")
def tables(run):
    return sheets(run)


def test_all_but_two_printed_averages_follow_from_their_rows():
    differing = {
        variant
        for each in PAPER.tables.values()
        for variant in each.rows
        if abs(each.by_own_formula(variant) - each.geomeans[variant]) > 0.015
    }
    assert differing == {"krx-sfi-O3", "krx-mpx"}


def test_the_suites_have_the_papers_rows():
    known = suites.load()
    for each in PAPER.tables.values():
        (suite,) = each.joins
        assert set(each.labels) <= set(known[suite].benchmarks)
    assert list(known["macro-krx"].benchmarks) == list(APPLICATIONS.labels)


def test_table_1_averages_the_papers_rows_under_either_name_of_sfi(tables):
    sheet = tables["table1a-krx-latency-model"]
    sfi = cells(sheet, "krx-sfi-O3")
    assert (sfi["Average"], sfi["Maximum"]) == ("10.00%", "190.00%")
    assert (sfi["Average, paper"], sfi["Maximum, paper"]) == ("10.86%", "24.82%")
    assert sfi["Geomean overhead"] == f"{100 * (2.9 ** (1 / 19) - 1):.2f}%"
    assert cells(sheet, "krx-mpx")["Average"] == "not run"
    rows = {row["benchmark"]: row for row in csv.DictReader(io.StringIO("".join(sheet.csv())))}
    average = rows["average"]
    assert (average["overhead_percent"], average["paper_overhead_percent"]) == ("10", "10.86")


def test_table_3_marks_the_misprints_and_names_the_stand_in(tables):
    sheet = tables["table3-krx-applications-wall"]
    assert cells(sheet, "krx-sfi+d") == cells(sheet, "krx-sfi+d", "paper")
    assert cells(sheet, "krx-sfi-O3", "paper")["Average"] == "2.15%‡"
    assert "rows give 2.28%" in sheet.markdown
    assert "IOzone is not free" in sheet.markdown


def test_the_2021_tables_do_not_repeat_the_rivals_variants(tables):
    assert [stem for stem in tables if "-latency-" in stem] == [
        "table4-latency-model",
        "table1a-krx-latency-model",
    ]


def test_the_papers_figures_meet_its_claims(run):
    about_table_3 = [
        each for each in run.verdicts if each.id.startswith("krx-macro") and "seg" not in each.id
    ]
    assert {each.verdict for each in about_table_3} == {"holds"}
    assert verdicts(run)["krx-macro-sfi-d"].measured == "4.04% (wall)"


def test_a_modelled_average_needs_hardware(run):
    found = verdicts(run)["krx-latency-sfi"]
    assert (found.verdict, found.measured) == ("needs-hardware", "10.00% (model)")


def test_a_32_bit_kernel_is_not_compared_with_a_64_bit_one(make_run):
    folder = make_run(
        *latencies("vanilla"), *latencies("vanilla-32", 200), *latencies("krx-seg", 202)
    )
    for baseline, shown in (("vanilla", False), ("vanilla-32", True)):
        [latency] = [c for c in open_run(folder, baseline).comparisons if c.suite == "latency"]
        assert ("krx-seg" in latency.variants) == shown


def test_the_32_bit_tables_keep_their_own_baseline(make_run):
    rows = [*applications("krx-applications-32"), *latencies("vanilla-32", 200)]
    rows += latencies("krx-seg", 202)
    assert usual_baseline(make_run(*rows)) == "vanilla-32"
    for more, baseline in (([], "vanilla-32"), (latencies("vanilla"), "vanilla")):
        run = open_run(make_run(*rows, *more), baseline)
        tables = sheets(run)
        assert cells(tables["table2a-krx-latency-32-model"], "krx-seg")["Average"] == "1.00%"
        assert cells(tables["table4-krx-applications-32-wall"], "krx-seg+x")["Average"] == "1.69%"
        assert verdicts(run)["krx-macro-seg-x"].verdict == "holds"


def test_a_failed_row_is_shown_and_marks_the_average(make_run):
    rows = [*latencies("vanilla"), *latencies("krx-d", 105)]
    rows[len(LATENCIES)] |= {"status": "failed", "value": ""}
    run = open_run(make_run(*rows), "vanilla")
    column = cells(sheets(run)["table1a-krx-latency-model"], "krx-d")
    assert (column["syscall()"], column["Average"]) == ("failed", "5.00%†")
    assert verdicts(run)["krx-latency-d"].verdict == "not-run"


def test_a_run_without_its_variants_says_nothing_of_it(make_run):
    run = open_run(make_run(*latencies("vanilla"), *latencies("pkk+xom")), "vanilla")
    assert [
        name for name in (*verdicts(run), *sheets(run)) if "krx" in name or "rival" in name
    ] == []


def test_each_level_is_held_against_the_one_before(run, tables):
    ours = cells(tables["table-levels"], "", "ours")
    assert list(ours.values()) == ["94.00%", "60.00%", "50.00%", "not run"]
    found = [verdicts(run)[f"krx-removed-{name}"] for name in ("flag-saves", "leas", "checks")]
    assert [each.verdict for each in found] == ["holds", "fails", "holds"]
    for each, name in zip(found, PAPER.range_checks, strict=False):
        assert each.paper == f"{PAPER.range_checks[name]:g}%"


def test_safe_reads_are_judged_only_on_those_of_a_fixed_address(run, make_run):
    assert "includes stack reads" in verdicts(run)["krx-safe-reads"].reason
    folder = make_run({}, {"variant": "krx-sfi"})
    write_counts(folder, {"krx-sfi": COUNTS["krx-sfi"]}, reads_at_fixed_address=100)
    found = verdicts(open_run(folder, "vanilla"))
    assert found["krx-safe-reads"].measured == "5.00% (static)"
    assert "no counts of krx-sfi-O2" in found["krx-removed-checks"].reason


def test_costs_are_compared_by_the_2021_formula_over_all_rows(tables):
    sheet = tables["table-rivals-costs"]
    latency = cells(sheet, "latency", "model")
    assert latency["krx-sfi"] == f"{100 * ((2.9 * 9) ** (1 / 23) - 1):.2f}%"
    assert (latency["pkk+xom"], latency["iskios"]) == ("10.00%", "not run")
    assert cells(sheet, "code size", "static")["krx-mpx"] == "25.00%"


def test_what_each_stops_is_what_the_checks_found(tables):
    sheet = tables["table-rivals-stops"]
    mpx = cells(sheet, "", "krx-mpx")
    assert mpx["Read code through the direct map"] == "2 of 2"
    assert mpx["Overwrite a return address"] == "0 of 1, 1 n/a"
    assert mpx["Read return addresses from the stack"] == "FAIL"
    assert cells(sheet, "", "vanilla")["Read code through the direct map"] == "0 of 1, 1 not run"
    assert set(cells(sheet, "", "iskios").values()) == {"not run"}


def test_the_comparison_names_real_checks_and_variants():
    plan = rivals.load_plan()
    named = {name for names in plan.attacks.values() for name in names}
    assert named <= {check.name for check in table.load()}
    assert {*plan.ours, *plan.theirs} <= set(variants.load())


def test_the_page_keeps_the_two_papers_tables_apart(run_dir):
    page = (generate(run_dir).parent / "index.md").read_text()
    theirs, _, rest = page.partition("## Tables of kR^X")[2].partition("## Tables of the 2021")
    assert "kR^X Table 3: Applications" in theirs
    assert "Not run. It needs the suite macro-krx on vanilla-32" in theirs
    assert "Table 3: Kernel code size" in rest
    assert "what each stops" in rest
