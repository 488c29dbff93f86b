"""The libvirt back end, against a session daemon of these tests' own."""

import csv
import json
import subprocess
import sys
import time

import pytest

from iskios.guest import pinning
from iskios.guest.qemu import BACKEND_VARIABLE
from iskios.measure import collect, runner
from iskios.measure.plan import make_plan

libvirt = pytest.importorskip("libvirt", reason="run `make setup-libvirt`")
RUN = ["run", "pkk", "--backend", "libvirt", "--accel", "tcg"]
SUITE = """
kind: lmbench
better: lower
enough: 20000
seconds: 20
benchmarks:
  "null": {command: lat_syscall -N $N null, result: "Simple syscall: {} microseconds"}
"""


def wait_until(condition):
    deadline = time.monotonic() + 300
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.2)


@pytest.fixture
def leaves_no_domain(daemon):
    yield
    wait_until(lambda: not daemon.listAllDomains())


pytestmark = pytest.mark.usefixtures("leaves_no_domain")


def test_a_command_runs_on_two_cpus_whose_keys_work(iskios):
    script = "iskios-key-probe && nproc; echo 'a<b&c' >&2; exit 7"
    done = iskios(*RUN, "--cpus", 2, "--append", "x=<&'", "--", "sh", "-c", script)
    assert (done.returncode, done.stdout) == (7, "2\n"), done.stderr
    assert done.stderr.endswith("a<b&c\n")


@pytest.mark.parametrize(
    ("arguments", "said"),
    [
        (["--append", "rdinit=/bin/false", "--", "true"], "panicked"),
        (["--timeout", "1", "--", "sleep", "infinity"], "did not finish"),
    ],
)
def test_a_failing_guest_is_an_error(iskios, arguments, said):
    done = iskios(*RUN, *arguments)
    assert (done.returncode, said in done.stderr) == (3, True), done.stderr


def test_the_domain_dies_with_a_killed_command(daemon):
    job = subprocess.Popen([sys.executable, "-m", "iskios", *RUN, "--", "sleep", "infinity"])
    try:
        wait_until(lambda: daemon.listDomainsID() or job.poll() is not None)
        assert daemon.listDomainsID()
    finally:
        job.kill()
        job.wait()


def measured(run_dir, **options):
    runner.measure(make_plan("quick", "pkk", "own", 1), run_dir, "localhost", "tcg", **options)
    collect.collect(run_dir)
    collect.raise_for_failed_rows(run_dir)
    with (run_dir / "measurements.csv").open() as stream:
        return {row["clock"]: float(row["value"]) for row in csv.DictReader(stream)}


def test_both_back_ends_count_alike(project, tmp_path, monkeypatch):
    (project / "experiments/suites/own.yml").write_text(SUITE)
    direct = measured(tmp_path / "direct")
    monkeypatch.setenv(BACKEND_VARIABLE, "libvirt")
    run_dir = tmp_path / "a, <b>"
    assert measured(run_dir) == pytest.approx(direct, rel=0.02)
    manifest = (run_dir / "manifest.json").read_text()
    assert json.loads(manifest)["hosts"]["localhost"]["libvirt"].startswith("libvirt ")
    assert str(tmp_path) not in manifest


def test_a_timed_guest_is_pinned(daemon, project, tmp_path, monkeypatch):
    (project / "experiments/suites/own.yml").write_text(SUITE)
    monkeypatch.setenv(BACKEND_VARIABLE, "libvirt")
    create, allowed = libvirt.virConnect.createXML, []

    def create_and_look(*arguments):
        guest = create(*arguments)
        [cpu_map] = guest.vcpus()[1]
        allowed.append(tuple(cpu for cpu, may_run in enumerate(cpu_map) if may_run))
        return guest

    monkeypatch.setattr(libvirt.virConnect, "createXML", create_and_look)
    assert list(measured(tmp_path / "run", emulate_wall=True)) == ["wall-emulated"]
    assert set(allowed) == {pinning.choose(1)}


def test_an_absent_daemon_is_named_before_any_build(iskios, tmp_path, monkeypatch):
    monkeypatch.setenv("LIBVIRT_DEFAULT_URI", f"qemu+unix:///system?socket={tmp_path}/none")
    done = iskios("reproduce", "--backend", "libvirt", "--out", tmp_path / "run")
    assert (done.returncode, "cannot reach libvirt" in done.stderr) == (3, True)
    assert not (tmp_path / "run").exists()
