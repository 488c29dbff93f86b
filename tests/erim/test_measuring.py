"""ERIM's suites, from a guest's output to the report."""

import json
import shutil
from dataclasses import replace

import pytest

from iskios import paths, report
from iskios.claims import judge
from iskios.erim import output, survey
from iskios.erim.suite import ErimSuite
from iskios.measure import collect, runner
from iskios.measure.plan import make_plan
from iskios.report.run import open_run
from iskios.report.sheets import sheets

REFERENCE = paths.data_root() / "results/reference-erim"
PART = {
    "script": "nginx",
    "rows": ["0kb"],
    "setups": ["native", "erim"],
    "gated": {"erim": "native"},
}
PRINTED = "@span 0kb native 10 500 2\n@span 0kb erim 10 800 1\n"
MARKS = [(0, 0), (400, 0), (900, 0), (1500, 0), (2000, 0), (3000, 40)]


def suite(unit="req/s", **changes):
    fields = {"kind": "erim", "seconds": 1, "unit": unit, "benchmarks": {"part": PART | changes}}
    return ErimSuite.model_validate(fields)


@pytest.fixture
def guest(tmp_path):
    def write(stdout=PRINTED, marks=MARKS, status=0):
        (tmp_path / "stdout").write_text(stdout)
        (tmp_path / "stderr").write_text("the cause\n")
        (tmp_path / "status").write_text(f"{status}\n")
        (tmp_path / "counts").write_text("".join(f"mark {a} {b} 0\n" for a, b in marks))
        return tmp_path

    return write


def rows(folder, of=None, clock="instructions", has_run=True):
    found = output.rows_of(folder, of or suite(), clock, None, has_run=has_run)
    return {(row.benchmark, row.clock): row for row in found}


def test_a_row_sums_its_own_spans_and_pays_for_each_wrpkru(guest):
    values = {key: row.value for key, row in rows(guest(), suite("ns")).items()}
    assert values == {
        ("0kb/native", "instructions"): 100,
        ("0kb/native", "model"): 100,
        ("0kb/erim", "instructions"): 100,
        ("0kb/erim", "model"): 200,
    }
    [switches] = output.switches_of(guest(), "erim-nginx", suite(), "vanilla")
    assert switches.per_million_cycles == 10**6 * 20 / 2000


def test_the_rates_of_workers_add_up(guest):
    found = rows(guest(PRINTED * 2), suite(cpus=2), "wall")
    assert found["0kb/native", "wall"].value == 2 * 10**9 * 10 / 500


@pytest.mark.parametrize(
    ("changes", "problem"),
    [
        ({"status": 1}, "status 1: the cause"),
        ({"marks": MARKS[:4]}, "the counter saw 2 spans, but it reported 3"),
        ({"stdout": PRINTED.replace("erim", "other")}, "it reported 0 figures, not 1"),
    ],
)
def test_a_bad_guest_gives_no_figure(guest, changes, problem):
    row = rows(guest(**changes))["0kb/erim", "model"]
    assert row.status == "failed"
    assert problem in row.problem


def test_a_part_that_cannot_run_is_skipped(tmp_path):
    assert {row.status for row in rows(tmp_path, has_run=False).values()} == {"skipped"}


def test_the_survey_tells_what_was_rewritten_from_what_was_left(link, tmp_path):
    (top := tmp_path / "top").mkdir()
    code = ".globl main; main: .cfi_startproc; mov $0xef010f, %eax; ret; .cfi_endproc"
    link(code).rename(top / "a: b")
    link(f"{code}; .long 0x28ae0f").rename(top / "with data")
    link(".globl main; main: ret").rename(top / "clean")
    (top / "text").write_text("no program")
    found = survey.survey_of("ours", top, tmp_path)
    assert found.binaries == 3
    assert [(each.file, each.is_gone, each.rules) for each in found.findings] == [
        ("a: b", True, [6]),
        ("with data", True, [6]),
        ("with data", False, []),
    ]


def test_a_real_run_resumes_and_its_report_says_what_was_not_run(tmp_path):
    plan = make_plan("erim", "vanilla", "erim-gates,erim-sqlite")
    assert runner.measure(plan, tmp_path, "localhost", "tcg") == 3
    assert runner.measure(plan, tmp_path, "localhost", "tcg") == 0
    collect.collect(tmp_path)
    collect.raise_for_failed_rows(tmp_path)
    page = report.generate(tmp_path).with_suffix(".md").read_text()
    assert "Not run. It needs the suite erim-nginx." in page
    assert "ERIM Figure 3a: NGINX against SFI with MPX\n\nNot run." in page
    verdicts = json.loads((tmp_path / "report/claims.json").read_text())
    outcomes = {each["id"]: each["verdict"] for each in verdicts}
    assert outcomes["erim-switch-beats-getpid-on-vanilla"] == "holds"
    assert outcomes["erim-sqlite-on-vanilla"] == "needs-hardware"
    assert outcomes["erim-sqlite-on-iskios"] == "not-run"


@pytest.mark.long
def test_several_workers_each_get_a_cpu(tmp_path, monkeypatch):
    plan = make_plan("erim", "vanilla", "erim-nginx")
    whole = plan.suites["erim-nginx"]
    part = whole.benchmarks["3-workers"].model_copy(update={"rows": ("0kb-3-workers",)})
    monkeypatch.setattr("iskios.guest.pinning.choose", lambda count: (0,) * count)
    narrowed = {"erim-nginx": whole.model_copy(update={"benchmarks": {"3-workers": part}})}
    runner.measure(
        replace(plan, suites=narrowed, repetitions=1), tmp_path, "h", "tcg", emulate_wall=True
    )
    collect.collect(tmp_path)
    assert (tmp_path / "measurements.csv").read_text().count(",wall-emulated,ok,") == 2


def test_a_target_can_be_missed(tmp_path):
    shutil.copy(REFERENCE / "erim.json", tmp_path)
    header = "suite,benchmark,variant,repetition,value,unit,better,clock\n"
    lines = (
        f"erim-nginx,{size}kb/{setup},vanilla,1,{value},req/Gcycle,higher,model\n"
        for size in (0, 1, 2, 4, 8, 16, 32, 64, 128)
        for setup, value in (("native", 100), ("erim", 99 if size else 94))
    )
    (tmp_path / "measurements.csv").write_text(header + "".join(lines))
    run = open_run(tmp_path, "vanilla")
    assert sheets(run)["table-erim-targets"].table.rows[-1][-2:] == ("94.0% (model)", "missed")
    verdicts = {each.id: each for each in judge(tmp_path, "vanilla", run.all_comparisons)}
    assert verdicts["erim-nginx-on-vanilla"].measured == "6.00% (model)"


def test_the_four_papers_share_one_report(tmp_path):
    runs = [REFERENCE.with_name(f"reference{end}") for end in ("", "-2019", "-krx", "-erim")]
    header, *_ = (REFERENCE / "measurements.csv").read_text().splitlines()
    lines = (line for run in runs for line in (run / "measurements.csv").read_text().splitlines())
    cells = {(*fields[:3], fields[8]): fields for fields in (line.split(",") for line in lines)}
    assert ",".join(next(iter(cells.values()))) == header
    (tmp_path / "measurements.csv").write_text("\n".join(map(",".join, cells.values())))
    shutil.copy(REFERENCE / "erim.json", tmp_path)
    page = report.generate(tmp_path).with_suffix(".md").read_text()
    for title in (
        "### Table 4: ",
        "### 2019 Table 1: ",
        "### kR^X Table 3: ",
        "### ERIM Table 5: ",
    ):
        assert title in page.replace("\\", "")
