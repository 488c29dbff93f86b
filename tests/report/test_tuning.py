import csv
import json
import shutil

import pytest

from iskios import variants
from iskios.errors import UsageError
from iskios.measure import collect, footprints, raw, suites
from iskios.paths import data_root
from iskios.report import generate, names
from iskios.report.run import open_run
from iskios.report.sheets import sheets
from iskios.report.tuning.plan import load_plan

SIZE = {"suite": "size", "benchmark": "functions", "clock": "static", "unit": "bytes"}
NGINX = {"suite": "macro", "benchmark": "nginx", "better": "higher"}
LATENCIES = {
    "vanilla": 100,
    "pkk+xom": 110,
    "pkk+scan": 111,
    "pkk+xom+ss-swo": 150,
    "pkk+xom+ss-swo-inline": 130,
    "iskios": 120,
    "iskios-no-spread": 127,
    "vanilla-hot-inline": 96,
}


def rows(values, **shared):
    return [{"variant": name, "value": value, **shared} for name, value in values.items()]


def footprint(variant, shadow=0, seconds=None, host="localhost"):
    sizes = {"stack_bytes": 16384, "shadow_bytes": shadow, "build_cpu_seconds": seconds}
    return {"variant": variant, "host": host, **sizes}


WHOLE = [
    *rows(LATENCIES),
    *rows({"vanilla": 1000, "iskios": 1400, "iskios-no-spread": 1350}, **SIZE),
    *rows({"vanilla": 100, "pkk+xom": 98, "pkk+scan": 97}, **NGINX),
    *rows({"pkk+xom+ss-swo": 78, "iskios": 82}, **NGINX),
]
KERNELS = [footprint("vanilla", seconds=1000), footprint("iskios", 65536, 1500)]


@pytest.fixture
def run_with(make_run):
    def make(measured, kernels=()):
        run_dir = make_run(*measured)
        if kernels:
            (run_dir / footprints.FILE).write_text(json.dumps(kernels))
        return run_dir

    return make


@pytest.fixture
def tables(run_with):
    def lay_out(measured, kernels=(), baseline="vanilla"):
        run = open_run(run_with(measured, kernels), baseline)
        return {stem: sheet.table for stem, sheet in sheets(run).items()}

    return lay_out


def outcomes(laid_out):
    return {row[0]: row[2:] for row in laid_out[names.TARGETS_STEM].rows}


@pytest.mark.parametrize("baseline", ["vanilla", "pkk+xom"])
def test_each_target_has_its_clock_limit_figure_and_verdict(tables, baseline):
    found = outcomes(tables(WHOLE, KERNELS, baseline))
    assert [tuple(cell.rstrip("†") for cell in row) for row in found.values()] == [
        ("model", "30.00%", "20.00%", "met"),
        ("model", "15.00%", "20.00%", "missed"),
        ("model", "20.00 points", "9.00 points", "met"),
        ("model", "10.00 points", "15.00 points", "missed"),
        ("n/a", "n/a", "not measured", "not run"),
        ("n/a", "n/a", "not measured", "not run"),
        ("static", "40.00%", "40.00%", "met"),
        ("static", "96 KiB", "80 KiB", "met"),
        ("build CPU time", "1.40 times", "1.50 times", "missed"),
    ]


@pytest.mark.parametrize(
    ("value", "clock", "verdict"),
    [(130, "model", "missed ≈"), (129.9, "model", "met ≈"), (129.9, "wall", "met")],
)
def test_below_means_below_and_an_emulated_tie_is_marked(tables, value, clock, verdict):
    found = outcomes(tables(rows(LATENCIES | {"iskios": value}, clock=clock)))
    assert found["Latency geomean"][-1] == verdict


def test_the_headline_clock_counts_and_is_named(tables):
    laid_out = tables([*rows(LATENCIES | {"iskios": 101}, clock="instructions"), *WHOLE])
    assert outcomes(laid_out)["Latency geomean"][2] == "20.00%†"
    for stem in (names.TARGETS_STEM, names.OPTIMISATIONS_STEM):
        assert "model (cycles modelled under emulation, not hardware" in laid_out[stem].clock


def test_the_emulators_own_time_decides_nothing(tables):
    laid_out = tables(rows(LATENCIES, clock="wall-emulated"))
    assert outcomes(laid_out)["Latency geomean"][-1] == "not run"
    assert names.OPTIMISATIONS_STEM not in laid_out


def test_a_row_that_one_variant_lacks_is_left_out_for_all(tables):
    second = rows(dict.fromkeys(LATENCIES, 900) | {"vanilla": 1}, benchmark="read")
    second = [row | {"status": "failed"} if row["variant"] == "iskios" else row for row in second]
    laid_out = tables([*WHOLE, *second])
    assert outcomes(laid_out)["Latency geomean"][1:3] == ("30.00%", "20.00%†")
    assert any("lacks read" in note for note in laid_out[names.OPTIMISATIONS_STEM].notes)


def test_an_application_that_phoronix_displaced_still_counts(tables):
    moved = [
        row | {"suite": "macro-debian"} if row.get("suite") == "macro" else row for row in WHOLE
    ]
    found = outcomes(tables([*moved, *rows({"vanilla": 5, "pkk+xom": 4}, **NGINX)]))
    assert found["Shadow stack's share of NGINX"][2] == "15.00 points"


@pytest.mark.parametrize(
    "vanilla", [footprint("vanilla"), footprint("vanilla", seconds=1000, host="other")]
)
def test_build_time_needs_two_fair_figures_from_one_host(tables, vanilla):
    found = outcomes(tables(WHOLE, [vanilla, KERNELS[1]]))
    assert found["Build time"][2:] == ("not measured", "not run")


def test_an_optimisation_buys_the_difference_and_the_control_is_a_baseline_too(tables):
    found = {row[0]: row[1:-1] for row in tables(WHOLE)[names.OPTIMISATIONS_STEM].rows}
    assert found["iskios"] == ("20.00%†", "", "40.00%", "")
    assert found["iskios-no-spread"] == ("27.00%†", "7.00 points", "35.00%", "-5.00 points")
    assert found["iskios-no-save-once"] == ("not run", "", "not run", "")
    assert found["vanilla-hot-inline"][0] == "-4.00%†"
    assert found["iskios over vanilla-hot-inline"][0] == "25.00%†"


def test_the_untuned_iskios_of_an_earlier_release_is_not_judged(tables):
    earlier = rows({"vanilla": 100, "pkk+xom+ss-swo-inline": 130, "iskios": 150})
    new = {names.TARGETS_STEM, names.OPTIMISATIONS_STEM, names.FOOTPRINTS_STEM}
    assert not new & tables(earlier).keys()
    assert new - tables(earlier, KERNELS).keys() == {names.OPTIMISATIONS_STEM}


def test_every_kernels_memory_is_stated(tables):
    assert tables(WHOLE, [footprint("vanilla"), KERNELS[1]])[names.FOOTPRINTS_STEM].rows == [
        ("vanilla", "16", "0", "16", "not measured"),
        ("iskios", "16", "64", "80", "1,500"),
    ]


def test_a_damaged_footprint_is_named(run_with):
    with pytest.raises(UsageError, match=r"footprints\.json: 0\.shadow_bytes"):
        open_run(run_with(WHOLE, [footprint("iskios", -1)]), "vanilla")


def test_footprints_are_collected_beside_the_measurements_and_not_into_them(tmp_path):
    shutil.unpack_archive(data_root() / "tests/report/released/format-1.tar.xz", tmp_path)
    collect.collect(tmp_path)
    assert footprints.of_run(tmp_path) == []
    folder = tmp_path / "raw/localhost/iskios/size-1"
    folder.mkdir(parents=True)
    build = raw.Build(key="key", release="6.12", config_sha256="", bzimage_sha256="")
    task = {"suite": "size", "definition": suites.load()["size"], "clock": "static"}
    record = raw.TaskRecord(variant="iskios", repetition=1, build=build, **task)
    raw.write(folder / raw.TASK_FILE, record)
    sizes = {"stack_bytes": 16384, "shadow_bytes": 65536, "build_cpu_seconds": 1500}
    (folder / raw.SIZES_FILE).write_text(json.dumps({"text": 9, "functions": 8, **sizes}))
    collect.collect(tmp_path)
    assert [each.model_dump() for each in footprints.of_run(tmp_path)] == [KERNELS[1]]
    with (tmp_path / "measurements.csv").open() as file:
        own = [row["benchmark"] for row in csv.DictReader(file) if row["variant"] == "iskios"]
    assert own == ["text", "functions"]


def test_the_tables_come_in_every_format_and_do_not_outlive_their_data(run_with):
    run_dir = run_with(WHOLE, KERNELS)
    report = generate(run_dir).parent
    for stem in (names.TARGETS_STEM, names.OPTIMISATIONS_STEM, names.FOOTPRINTS_STEM):
        files = [f"{stem}.{kind}" for kind in ("md", "csv", "tex")]
        assert all((report / name).stat().st_size and names.is_generated(name) for name in files)
        assert files[1] in (report / names.PAGE).read_text()
        assert (report / files[0]).read_text() in (report / names.MARKDOWN_PAGE).read_text()
    with (report / f"{names.TARGETS_STEM}.csv").open() as file:
        first = next(csv.DictReader(file))
    assert (float(first["limit"]), float(first["measured"]), first["verdict"]) == (30, 20, "met")


def test_the_plan_names_only_variants_and_benchmarks_that_exist():
    plan, known = load_plan(), suites.load()
    named = {plan.tuned, plan.baseline, *plan.optimisations, *plan.controls}
    for target in plan.targets:
        named |= {getattr(target, field, None) for field in ("less", "than", "than_less")}
        if getattr(target, "suite", None) == "macro":
            assert target.benchmark in known["macro"].benchmarks
    assert named - {None} - variants.load().keys() == set()


@pytest.mark.parametrize(("both", "verdict"), [(130, "met"), (131, "missed")])
def test_options_show_what_they_add_and_are_held_to_their_budget(tables, both, verdict):
    measured = rows({"vanilla": 100, "iskios": 120, "iskios+pt": 126, "iskios+pt+irq": both})
    table = tables(measured)[names.OPTIONS_STEM]
    cells = {row[0]: list(row[1:3]) for row in table.rows}
    assert cells["iskios+pt"] == ["26.00%", "6.00 points"]
    assert cells["iskios+irq"] == ["not run", ""]
    assert any(f"10 points to the latency geomean: {verdict}" in note for note in table.notes)


def test_a_run_without_options_has_no_table_of_them(tables):
    assert names.OPTIONS_STEM not in tables(WHOLE)
