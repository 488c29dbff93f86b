import contextlib
import csv
import json
import os
import sys
from pathlib import Path

import pytest

from iskios import lab, paths, variants
from iskios.errors import HostError, UsageError
from iskios.guest import pinning
from iskios.guest.job import Job
from iskios.guest.machine import Machine
from iskios.guest.qemu import Guest
from iskios.measure import collect, runner
from iskios.measure.plan import make_plan
from iskios.report.results import load_comparisons
from iskios.report.scan import scan_costs

from ..selection import VARIANTS, WHOLE_PROFILE

# Execute-only code changes no instruction that LMBench runs, so `make test` measures it once.
MEASURED = [name for name in VARIANTS if WHOLE_PROFILE or name != "pkk+xom"]
VANILLA_SIZE = ["reproduce", "--variants", "vanilla", "--suites", "size", "--accel", "tcg"]
TINY_SUITE = """
kind: lmbench
better: lower
enough: 20000
seconds: 20
benchmarks:
  good: {command: lat_syscall -N $N null, result: "Simple syscall: {} microseconds"}
"""
# lat_mmap refuses a mapping this small without a word.
BAD_ROWS = """
  silent: {command: "true", result: "{}"}
  small: {command: lat_mmap -N $N 64k /usr/bin/bash, result: "0.065536 {}"}
  stuck: {command: sleep infinity, result: "{}"}
"""


def rows_in(run_dir):
    with (run_dir / "measurements.csv").open() as stream:
        return list(csv.DictReader(stream))


@pytest.fixture(scope="module")
def run(iskios, tmp_path_factory):
    """An emulated run of each build under test, in a folder with a hostile name."""
    run_dir = tmp_path_factory.mktemp("run") / "a b,{{ c }} $HOME's"
    names = ",".join(MEASURED)
    # tests/guest/ runs every check on these variants.
    selection = ["--variants", names, "--suites", "latency,bandwidth,size"]
    arguments = ["reproduce", *selection, "--accel", "tcg", "--out", run_dir]
    done = iskios(*arguments)
    assert done.returncode == 0, done.stderr
    assert f"Report: {run_dir}/report/index.html" in done.stdout
    return run_dir, arguments


def test_every_variant_fills_every_row(run):
    run_dir, _ = run
    rows = rows_in(run_dir)
    assert {row["status"] for row in rows} == {"ok"}
    for variant in MEASURED:
        clocks = [row["clock"] for row in rows if row["variant"] == variant]
        assert [clocks.count(c) for c in ("instructions", "model", "static")] == [28, 28, 2]
    assert (run_dir / "report/index.html").is_file()


def test_the_same_kernels_and_image_give_the_reference_runs_rows(run):
    def inputs(run_dir):
        host = json.loads((run_dir / "manifest.json").read_text())["hosts"]["localhost"]
        shared = (host["image_sha256"], host["packages"]["qemu-system-x86"])
        return {
            name: (kernel["bzimage_sha256"], kernel["qemu_arguments"], shared)
            for name, kernel in host["variants"].items()
        }

    def figures(run_dir, names):
        # A build's key can change while its bytes stay the same.
        rows = [row for row in rows_in(run_dir) if row["suite"] != "macro"]
        return [row | {"build": ""} for row in rows if row["variant"] in names]

    reference = paths.data_root() / "results/reference"
    then, now = inputs(reference), inputs(run[0])
    same = {name for name in then if then[name] == now.get(name)}
    if not same:
        pytest.skip("the kernels, the image or the emulator have changed since the reference run")
    assert figures(run[0], same) == figures(reference, same)


def test_fork_execve_times_an_exec_that_works(run):
    # Without its hello program, lat_proc times a failed exec, which costs about a plain fork.
    counts = {
        row["benchmark"]: float(row["value"])
        for row in rows_in(run[0])
        if (row["variant"], row["suite"], row["clock"]) == ("vanilla", "latency", "instructions")
    }
    assert counts["fork-execve"] > 2 * counts["fork-exit"]


def test_the_scan_keeps_to_its_budget(run):
    if not {"pkk", "pkk+scan"} <= set(VARIANTS):
        pytest.skip("this profile does not have both pkk and pkk+scan")
    # The model clock is a count, so there is no noise to allow for.
    cost = {each.clock: each for each in scan_costs(load_comparisons(run[0], "vanilla"))}["model"]
    assert not cost.lacks
    assert cost.points <= 2
    assert 0 < cost.fork_execve.overhead <= 10


def test_a_run_names_its_inputs_and_no_path_of_the_host(run):
    run_dir, _ = run
    manifest = json.loads((run_dir / "manifest.json").read_text())
    host = manifest["hosts"]["localhost"]
    assert (manifest["format"], host["accelerator"]) == (1, "tcg")
    assert host["variants"]["vanilla"]["key"] == lab.build_kernel("vanilla").key
    assert "scan=off" in host["variants"]["pkk"]["boot"].split()
    assert host["packages"]["lmbench"].startswith("3.0-a9")
    for file in [run_dir / "manifest.json", *run_dir.glob("raw/*/*/*/*")]:
        text = file.read_text(errors="replace")
        assert str(run_dir.parent) not in text
        assert str(paths.cache_root()) not in text


def test_resuming_redoes_only_what_is_missing_and_gets_the_same_bytes(iskios, run):
    run_dir, arguments = run
    before = (run_dir / "measurements.csv").read_bytes()
    (run_dir / "raw/localhost/vanilla/latency-1/task.json").unlink()
    done = iskios(*arguments)
    assert done.returncode == 0, done.stderr
    assert "\n1 of " in done.stderr
    assert (run_dir / "measurements.csv").read_bytes() == before


def test_a_stages_error_comes_through_ansible(iskios, tmp_path):
    tarball = tmp_path / "linux.tar"
    tarball.write_bytes(bytes(10240))
    done = iskios(*VANILLA_SIZE, "--out", tmp_path / "run", "--kernel-tarball", tarball)
    assert done.returncode == 2
    assert "does not hold Linux's source\nremedy: " in done.stderr


def test_every_host_can_measure_everything(iskios, tmp_path):
    local = f"ansible_connection=local ansible_python_interpreter={sys.executable}"
    (tmp_path / "hosts").write_text(f"one {local}\ntwo {local}\n")
    inventory = ["--inventory", tmp_path / "hosts", "--every-host"]
    done = iskios(*VANILLA_SIZE, "--out", tmp_path / "run", *inventory)
    assert done.returncode == 0, done.stderr
    assert [row["host"] for row in rows_in(tmp_path / "run")] == ["one", "one", "two", "two"]


@pytest.mark.parametrize("text", ["", "[unclosed\n"])
def test_a_useless_inventory_does_not_fall_back_to_this_host(iskios, tmp_path, text):
    (tmp_path / "hosts").write_text(text)
    done = iskios(*VANILLA_SIZE, "--out", tmp_path / "run", "--inventory", tmp_path / "hosts")
    assert (done.returncode, "inventory" in done.stderr) == (2, True)
    assert not (tmp_path / "run").exists()


@pytest.fixture
def measure_suite(project, tmp_path):
    """Measures vanilla with a suite of the test's own."""

    def measure(suite, **options):
        (project / "experiments/suites/own.yml").write_text(suite)
        plan = make_plan("quick", "vanilla", "own", repetitions=2)
        runner.measure(plan, tmp_path / "run", "localhost", "tcg", **options)
        collect.collect(tmp_path / "run")
        return rows_in(tmp_path / "run")

    return measure


def test_a_silent_or_stuck_benchmark_fails_alone(measure_suite, tmp_path):
    rows = measure_suite(TINY_SUITE + BAD_ROWS)
    outcomes = {(row["benchmark"], row["status"], bool(row["value"])) for row in rows}
    failed = {(name, "failed", False) for name in ("silent", "small", "stuck")}
    assert outcomes == {("good", "ok", True), *failed}
    with pytest.raises(HostError, match="own/silent on vanilla: it printed nothing") as failure:
        collect.raise_for_failed_rows(tmp_path / "run")
    assert "own/stuck on vanilla: it did not finish" in failure.value.message
    assert "@begin silent" in failure.value.log.read_text()


def test_a_guest_that_hangs_gives_no_figure(measure_suite, tmp_path, monkeypatch):
    monkeypatch.setattr(runner, "_PATIENCE", 5)
    rows = measure_suite(TINY_SUITE.replace("seconds: 20", "seconds: 1\nprepare: sleep infinity"))
    assert {(row["status"], row["value"]) for row in rows} == {("failed", "")}
    with pytest.raises(HostError, match="did not finish within"):
        collect.raise_for_failed_rows(tmp_path / "run")


def test_the_wall_clock_repeats_and_says_when_it_was_emulated(measure_suite, tmp_path, capfd):
    rows = measure_suite(TINY_SUITE, emulate_wall=True)
    assert [(row["repetition"], row["clock"], row["unit"], row["status"]) for row in rows] == [
        ("1", "wall-emulated", "us", "ok"),
        ("2", "wall-emulated", "us", "ok"),
    ]
    said = capfd.readouterr().err
    assert said.index("Warming up vanilla") < said.index("Measuring own on vanilla")
    host = json.loads((tmp_path / "run/manifest.json").read_text())["hosts"]["localhost"]
    assert host["conditions"]["pinned_to"] == list(pinning.choose(1))
    assert len(list(tmp_path.glob("run/raw/*/*/*/conditions.json"))) == 2


def test_a_timed_guests_cpu_is_pinned_and_qemu_keeps_off_it(tmp_path):
    pins, allowed = pinning.choose(1), {}

    def watch():
        for thread, guest_cpu in pinning.threads_below(os.getpid()).items():
            with contextlib.suppress(OSError):
                if guest_cpu is not None or Path(f"/proc/{thread}/comm").read_text()[:4] == "qemu":
                    allowed[guest_cpu] = os.sched_getaffinity(thread)

    kernel, job = lab.build_kernel("vanilla"), Job(["true"])
    Guest(variants.find("vanilla"), kernel, Machine(pins=pins), job).run(tmp_path, 120, watch)
    assert allowed == {0: set(pins), None: pinning.spare_cpus(pins) or set(pins)}


def test_a_run_is_not_resumed_with_other_inputs(measure_suite):
    measure_suite(TINY_SUITE)
    with pytest.raises(UsageError, match="measured with another job_sha256"):
        measure_suite(TINY_SUITE.replace("20000", "30000"))
