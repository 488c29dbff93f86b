"""These tests make the applications' Debian tree, through the user's cache, and boot guests."""

import csv
import json
from dataclasses import replace

import pytest

from iskios import lab, variants
from iskios.applications.job import job_for
from iskios.applications.suite import Application
from iskios.guest import cpio
from iskios.guest.job import SCRIPT
from iskios.guest.machine import Machine
from iskios.guest.qemu import Guest
from iskios.measure import collect, runner, suites, syscall_table
from iskios.measure.plan import make_plan

MACRO = suites.load()["macro"].benchmarks
ONE_FOR_EACH_SCRIPT = {a.script: name for name, a in MACRO.items() if isinstance(a, Application)}
OWN_OF_KRX = ("kextract", "file-io", "dbench")


def narrowed(variant_names, suite_name, *benchmarks):
    plan = make_plan("quick", variant_names, suite_name)
    suite = plan.suites[suite_name]
    some = suite.model_copy(update={"benchmarks": {b: suite.benchmarks[b] for b in benchmarks}})
    return replace(plan, suites={suite_name: some})


def add_to(run_dir, plan):
    made = runner.measure(plan, run_dir, "localhost", "tcg")
    collect.collect(run_dir)
    collect.raise_for_failed_rows(run_dir)
    return made


def model_rows(run_dir, variant):
    with (run_dir / "measurements.csv").open() as stream:
        rows = list(csv.DictReader(stream))
    return {r["benchmark"]: r for r in rows if (r["variant"], r["clock"]) == (variant, "model")}


@pytest.fixture(scope="module")
def run_dir(tmp_path_factory):
    folder = tmp_path_factory.mktemp("applications")
    add_to(folder, make_plan("quick", "vanilla", "macro"))
    return folder


def test_debians_programs_fill_21_rows_and_the_rest_are_skipped(run_dir):
    statuses = {name: row["status"] for name, row in model_rows(run_dir, "vanilla").items()}
    assert statuses == {
        n: "ok" if isinstance(a, Application) else "skipped" for n, a in MACRO.items()
    }
    host = json.loads((run_dir / "manifest.json").read_text())["hosts"]["localhost"]
    assert {"nginx", "src:php8.2"} <= set(host["applications"])


def test_resuming_repeats_nothing(run_dir):
    assert add_to(run_dir, make_plan("quick", "vanilla", "macro")) == 0


def test_keys_cost_a_server_more_than_a_calculation(run_dir):
    add_to(run_dir, narrowed("pkk", "macro", "nginx", "luajit"))
    base, keys = model_rows(run_dir, "vanilla"), model_rows(run_dir, "pkk")
    kept = {name: float(row["value"]) / float(base[name]["value"]) for name, row in keys.items()}
    assert kept["nginx"] < kept["luajit"] < 1


def test_client_and_server_are_traced_apart(tmp_path):
    add_to(tmp_path, narrowed("vanilla", "syscalls", "nginx"))
    calls = {(row.side, row.syscall): row.calls for row in syscall_table.of_run(tmp_path)}
    requests = MACRO["nginx"].small["REQUESTS"]
    assert calls["server", "sendfile"] == requests
    assert calls["client", "connect"] >= requests
    assert not {("client", "sendfile"), ("server", "connect")} & set(calls)


def run_changed(name, change, folder, suite="macro"):
    job = job_for(suites.load()[suite].benchmarks[name], "small")
    script = cpio.file(job.files[SCRIPT].data + change.encode())
    guest = Guest(
        variants.find("vanilla"),
        lab.build_kernel("vanilla"),
        Machine(),
        replace(job, files={SCRIPT: script}),
    )
    return guest.run(folder, 900)


@pytest.mark.parametrize("name", ONE_FOR_EACH_SCRIPT.values())
def test_no_check_passes_without_its_workload(name, tmp_path):
    result = run_changed(name, "workload() { :; }", tmp_path)
    assert result.stdout.startswith("@nanoseconds"), "it should get as far as the check"
    assert result.status != 0


@pytest.mark.parametrize(
    ("name", "damage", "reason"),
    [
        ("nginx", 'workload() { rm site/*; fetch "$REQUESTS" 100; }', "error pages is '2000'"),
        ("parallel-bzip2", "workload() { sed 1d source.tar | bzip2 >source.tar.bz2; }", "differ"),
    ],
)
def test_wrong_output_is_refused(name, damage, reason, tmp_path):
    result = run_changed(name, damage, tmp_path)
    assert result.status != 0
    assert reason in result.stderr


@pytest.mark.long
def test_the_2019_papers_own_applications_pass_their_checks(tmp_path):
    own = [
        name
        for name, row in suites.load()["macro-2019"].benchmarks.items()
        if row != MACRO.get(name)
    ]
    add_to(tmp_path, narrowed("vanilla", "macro-2019", *own))
    assert {
        name: row["status"] for name, row in model_rows(tmp_path, "vanilla").items()
    } == dict.fromkeys(own, "ok")
    assert len(own) == 7


@pytest.mark.long
def test_krxs_own_applications_pass_their_checks(tmp_path):
    add_to(tmp_path, narrowed("vanilla", "macro-krx", *OWN_OF_KRX))
    statuses = {name: row["status"] for name, row in model_rows(tmp_path, "vanilla").items()}
    assert statuses == dict.fromkeys(OWN_OF_KRX, "ok")


@pytest.mark.long
@pytest.mark.parametrize("name", OWN_OF_KRX)
def test_none_of_krxs_checks_passes_without_its_workload(name, tmp_path):
    result = run_changed(name, "workload() { :; }", tmp_path, suite="macro-krx")
    assert result.stdout.startswith("@nanoseconds"), "it should get as far as the check"
    assert result.status != 0
