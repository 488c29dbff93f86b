import pytest

from iskios.paths import data_root
from iskios.report import scan
from iskios.report.manifest import read_manifest
from iskios.report.results import load_comparisons
from iskios.report.tables import lay_out

EXEC = {"benchmark": "fork-execve"}
PKK, SCAN = {"variant": "pkk", "value": 110}, {"variant": "pkk+scan", "value": 110}
ROWS = [{}, PKK, SCAN, EXEC, EXEC | PKK, EXEC | SCAN | {"value": 133.1}]


@pytest.fixture
def costs(make_run):
    return lambda *rows: scan.scan_costs(load_comparisons(make_run(*rows), "vanilla"))


def test_the_cost_is_in_points_of_geomean_and_percent_over_pkk_on_each_clock(costs):
    counted = [row | {"clock": "instructions", "value": 100} for row in ROWS]
    assert scan.lay_out_costs(costs(*ROWS, *counted)).rows == [
        ("model", "10.00%", "21.00%", "11.00 points†", "21.00%"),
        ("instructions", "0.00%", "0.00%", "0.00 points†", "0.00%"),
    ]


def test_a_row_that_one_variant_lacks_is_left_out_of_both_geomeans(costs):
    (cost,) = costs(
        {}, PKK, SCAN, EXEC, EXEC | PKK | {"value": 900}, EXEC | SCAN | {"status": "failed"}
    )
    assert (cost.points, cost.fork_execve.overhead, cost.lacks[0]) == (0, None, "fork()+execve()")


def test_there_is_no_cost_without_both_variants(costs):
    assert costs({}, SCAN) == costs({}, PKK) == []


def test_variants_that_the_paper_lacks_get_a_column_and_no_paper_column(compare):
    table = lay_out(compare({"variant": "iskios"}, SCAN, PKK, {}))
    assert table.groups[1:] == [("vanilla", 2), ("pkk", 3), ("iskios", 2), ("pkk+scan", 2)]


def test_the_boot_line_tells_who_ran_without_the_scan():
    boots = {"vanilla": {}, "pkk": {"boot": "scan=on"}, "mine": {"boot": "keys=on scan=off"}}
    (note,) = scan.on_unscanned(boots, {"hosts": {"a": {"variants": boots}}})
    assert "did not have: mine. Their figures" in note
    assert scan.on_unscanned(["vanilla", "pkk"], {"hosts": {"a": {"variants": boots}}}) == []


def test_a_run_without_boot_lines_had_no_scan():
    manifest = {"hosts": {"a": {"variants": {"vanilla": {}, "pkk": {}}}}}
    assert "(pkk) do not scan user code" in scan.on_unscanned(["vanilla", "pkk"], manifest)[0]


def test_the_reference_run_names_its_unscanned_variants():
    manifest = read_manifest(data_root() / "results/reference")
    assert "pkk+xom" in scan.on_unscanned(["vanilla", "pkk+xom"], manifest)[0]
