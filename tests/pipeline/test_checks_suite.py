"""The checks as part of a run: a table of two checks, on vanilla."""

import json
import shutil
import sys
import tarfile
import threading
from pathlib import Path

import pytest

from iskios import cli, paths, playbook, remote, tools
from iskios.checks import runner as checks_runner
from iskios.errors import HostError, IskiosError, UsageError
from iskios.measure import collect, runner
from iskios.measure.plan import make_plan
from iskios.report import generate

TABLE = """
as-expected:
  title: It has two CPUs
  probe: nproc
  expect: {otherwise: {result: works, output: ^2$}}
unexpected:
  title: It says yes
  probe: echo no; echo from the probe >/dev/kmsg
  expect: {otherwise: {result: works, output: ^yes$}}
"""


@pytest.fixture
def table(project):
    folder = project / "experiments/checks"
    for path in [*folder.glob("checks*.yml"), *folder.glob("programs/*.c")]:
        path.unlink()
    (folder / "checks.yml").write_text(TABLE)
    return folder / "checks.yml"


@pytest.fixture
def run_dir(tmp_path):
    return tmp_path / "run"


@pytest.fixture
def measure(table, run_dir):
    """Returns how many tasks had to run."""

    def stages(suites, host="localhost", **options):
        plan = make_plan("quick", "vanilla", suites, repetitions=3)
        ran = runner.measure(plan, run_dir, host, "tcg", **options)
        collect.collect(run_dir)
        return ran

    return stages


@pytest.fixture
def without_guests(monkeypatch):
    """Every check that applies gets the same output."""

    def answer(output):
        def observe(bench, setup, probes):
            return dict.fromkeys(probes, checks_runner.Observation(output, "", "", 0))

        monkeypatch.setattr(checks_runner._Bench, "observe", observe)

    return answer


def checks_in(run_dir):
    return json.loads((run_dir / "checks.json").read_text())


def test_an_unexpected_result_is_stored_reported_and_gives_status_1(
    measure, project, run_dir, monkeypatch, capsys
):
    measure("size")
    measurements = (run_dir / "measurements.csv").read_bytes()
    shutil.copytree(Path(__file__).parents[2] / "plots", project / "plots")

    def play_in_this_process(variables, inventory):
        """Ansible's stages would not see this test's table."""
        assert measure(variables["iskios_suites"]) == 1
        generate(run_dir)

    monkeypatch.setattr(playbook, "play", play_in_this_process)
    selection = ["--variants", "vanilla", "--suites", "size,checks"]
    monkeypatch.setattr(sys, "argv", ["iskios", "reproduce", *selection, "--out", str(run_dir)])
    with pytest.raises(SystemExit) as stop:
        cli.main()

    out, err = capsys.readouterr()
    log = run_dir / "raw/localhost/vanilla/checks-1/unexpected.log"
    assert stop.value.code == 1
    assert "as-expected  works\nunexpected   FAIL:unexplained\n" in out
    assert "unexpected on vanilla: expected works, but the output 'no' lacks" in err
    assert str(log) in err
    assert "from the probe" in log.read_text().partition("kernel log:")[2]
    assert "FAIL:unexplained" in (run_dir / "report/index.html").read_text()
    assert (run_dir / "measurements.csv").read_bytes() == measurements
    for file in [run_dir / "checks.json", *log.parent.iterdir()]:
        assert str(run_dir.parent) not in file.read_text()
        assert str(paths.cache_root()) not in file.read_text()


def test_checks_run_once_and_a_failure_outlasts_resuming(measure, run_dir, without_guests):
    without_guests("2\n")
    assert measure("checks", emulate_wall=True) == 1
    without_guests("2\nyes\n")
    assert measure("checks", emulate_wall=True) == 0
    with pytest.raises(IskiosError, match="unexpected on vanilla"):
        collect.raise_for_failed_checks(run_dir)

    shutil.rmtree(run_dir / "raw/localhost/vanilla/checks-1")
    assert measure("checks", emulate_wall=True) == 1
    collect.raise_for_failed_checks(run_dir)
    assert checks_in(run_dir)["ok"]


def test_checks_wait_for_the_timed_benchmarks(measure, monkeypatch, run_dir):
    order = []
    monkeypatch.setattr(runner, "_carry_out", lambda work: order.append(work.task.suite_name))
    plan = make_plan("quick", "vanilla", "checks,latency", repetitions=2)
    runner.measure(plan, run_dir, "localhost", "tcg", emulate_wall=True)
    assert order == ["latency", "latency", "checks"]


def test_two_cores_check_two_variants_at_once(table, project, run_dir, monkeypatch):
    with (project / "kernel-src/variants.yml").open("a") as variants:
        variants.write("twin: {description: d, patched: false, config: [base]}\n")
    both = threading.Barrier(2, timeout=60)

    def observe(bench, setup, probes):
        both.wait()
        return dict.fromkeys(probes, checks_runner.Observation("2\n", "", "", 0))

    monkeypatch.setattr(checks_runner._Bench, "observe", observe)
    monkeypatch.setattr(tools, "cores", lambda: 2)
    plan = make_plan("quick", "twin,vanilla", "checks")
    runner.measure(plan, run_dir, "localhost", "tcg", emulate_wall=True)
    collect.collect(run_dir)
    assert checks_in(run_dir)["variants"] == ["vanilla", "twin"]


@pytest.mark.parametrize("changed", ["checks.yml", "run-probes.sh"])
def test_other_checks_are_refused(measure, table, without_guests, changed):
    without_guests("2\n")
    measure("checks")
    path = table.with_name(changed)
    path.write_text(path.read_text() + "\n")
    with pytest.raises(UsageError, match="measured with another job_sha256"):
        measure("checks")


def test_checks_do_not_join_the_measurements_of_another_kernel(measure, run_dir):
    measure("size")
    path = run_dir / "raw/localhost/vanilla/size-1/task.json"
    record = json.loads(path.read_text())
    record["build"]["bzimage_sha256"] = "another"
    path.write_text(json.dumps(record))
    with pytest.raises(UsageError, match="size-1 was measured with another build"):
        measure("checks")


def test_a_failure_on_one_host_fails_the_cell(measure, run_dir, tmp_path, without_guests):
    for host, output in {"a": "2\nyes\n", "b": "2\n", "c": "2\nyes\n"}.items():
        without_guests(output)
        measure("checks", host)
    # As a remote host sends it.
    with tarfile.open(tmp_path / "b.tar", "w") as archive:
        archive.add(run_dir / "raw/b", "raw/b")
    shutil.rmtree(run_dir / "raw/b")
    remote.receive(run_dir, tmp_path / "b.tar", "b")
    collect.collect(run_dir)

    good, bad = (check["results"]["vanilla"] for check in checks_in(run_dir)["checks"])
    assert (good["ok"], good["hosts"]) == (True, {"a": True, "b": True, "c": True})
    assert (bad["ok"], bad["hosts"]) == (False, {"a": True, "b": False, "c": True})
    assert bad["output"] == "2\n"


def test_probes_that_do_not_start_are_an_error_and_are_tried_again(
    measure, run_dir, monkeypatch, without_guests
):
    def observe(*_):
        raise HostError(f"no room in {paths.cache_root()}/guests")

    monkeypatch.setattr(checks_runner._Bench, "observe", observe)
    measure("checks")
    found = checks_in(run_dir)
    assert (found["ok"], found["checks"]) == (False, [])
    assert found["errors"] == ["vanilla on localhost: no room in CACHE/guests"]
    with pytest.raises(HostError, match="checks: no room"):
        collect.raise_for_failed_rows(run_dir)

    without_guests("2\nyes\n")
    assert measure("checks") == 1
    assert checks_in(run_dir)["ok"]
