"""A run with the 2019 paper's baseline gets that paper's tables, arithmetic and claims."""

import json

import pytest

from iskios.report import generate
from iskios.report.paper import load_paper
from iskios.report.results import usual_baseline

PAPER = load_paper("iskios-2019")
FULL = "pti+xom+cph+ss-lfo-swo"


def papers_rows():
    """Its overheads as if we had measured them on hardware."""
    for suite, table in PAPER.tables.items():
        for variant, column in table.rows.items():
            for name, row in column.items():
                sign = 1 if row.better == "lower" else -1
                cell = {"suite": suite, "benchmark": name, "variant": variant, "better": row.better}
                cell |= {"value": 100 + sign * (row.overhead_percent or 0), "clock": "wall"}
                if suite == "size":
                    yield cell | {"clock": "static", "benchmark": "functions"}
                    cell["clock"] = "static"
                elif table.joins:
                    cell["suite"] = "latency" if row.better == "lower" else "bandwidth"
                    cell["benchmark"] = name.removeprefix("bandwidth-")
                yield cell


@pytest.fixture(scope="module")
def report(make_run):
    rows = list(papers_rows())
    rows += [
        row
        | {"variant": variant, "value": row["value"] * (factor if row["better"] == "lower" else 1)}
        for variant, factor in {"pti+xom+cph+ss": 1.5, "pti+xom+cph+hss-lfo": 0.9}.items()
        for row in rows
        if row["variant"] == FULL and row["suite"] in ("latency", "bandwidth")
    ]
    run_dir = make_run(*rows)
    assert usual_baseline(run_dir) == PAPER.baseline
    return generate(run_dir, PAPER.baseline).parent


def test_table_1s_geomeans_follow_from_its_rows_by_its_own_formula_only():
    table = PAPER.tables["lmbench-2019"]
    for variant, printed in table.geomeans.items():
        assert table.by_own_formula(variant) == pytest.approx(printed, abs=0.01)
    assert [round(table.geomean_of_rows(v), 1) for v in table.geomeans] == [37.6, 38.9, 48.2, 129.8]


def test_each_table_and_figure_has_the_papers_number(report):
    stems = {path.stem for path in report.iterdir()}
    assert stems >= {
        *("table1-lmbench-2019-wall", "table2-macro-2019-wall", "table3-size-static"),
        *("figure4-lmbench-2019-wall", "figure5-lmbench-2019-wall"),
    }
    page = (report / "index.md").read_text()
    assert "Lightweight Defense" in page
    assert "RAID 2021" not in page


def test_a_table_gives_both_geomeans(report):
    lines = (report / "table1-lmbench-2019-wall.md").read_text().splitlines()
    (own,) = (line for line in lines if "Geomean of the percentages" in line)
    (usual,) = (line for line in lines if "Geomean overhead" in line)
    assert (own.count("11.69%"), usual.count("37.59%")) == (2, 2)


def test_table_2s_last_row_is_marked_as_not_following_from_its_rows(report):
    assert "prints 3.92%" in (report / "table2-macro-2019-wall.md").read_text()
    assert "‡" not in (report / "table1-lmbench-2019-wall.md").read_text()


def test_the_papers_figures_meet_its_claims_and_no_others_are_judged(report):
    claims = {each["id"]: each for each in json.loads((report / "claims.json").read_text())}
    assert all(name.startswith("2019-") for name in claims)
    assert claims["2019-lmbench-pti"]["measured"] == "11.69% (wall)"
    printed = ("lmbench-pti", "lmbench-xom", "lmbench-cph", "lmbench-full", "cph", "macro", "size")
    about_tables = [
        c for name, c in claims.items() if name.removeprefix("2019-").startswith(printed)
    ]
    assert [each["id"] for each in about_tables if each["verdict"] != "holds"] == []
    assert claims["2019-lmbench-hidden"]["verdict"] == "fails"


def test_the_main_baseline_wins_in_a_run_with_both(make_run):
    assert usual_baseline(make_run({}, {"variant": PAPER.baseline})) == "vanilla"
