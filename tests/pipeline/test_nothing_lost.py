"""After each mishap, the same command ends with the CSV of an undisturbed run."""

import os
import shlex
import shutil
import signal
import subprocess
import sys
import tempfile
from dataclasses import replace
from functools import partial
from pathlib import Path

import pexpect
import psutil
import pytest

from iskios import build_root, cache, lab
from iskios.guest import image
from iskios.guest.qemu import Guest
from iskios.measure import collect, runner
from iskios.measure.plan import make_plan

ISKIOS = [sys.executable, "-m", "iskios"]
SELECTION = ["--variants", "vanilla", "--suites", "size,bandwidth", "--accel", "tcg"]
SIZES = "raw/localhost/vanilla/size-1/task.json"


def finish(run_dir):
    """Returns how many tasks were left."""
    left = runner.measure(
        make_plan("quick", "vanilla", "size,bandwidth"), run_dir, "localhost", "tcg"
    )
    collect.collect(run_dir)
    return left


def table(run_dir):
    return (run_dir / "measurements.csv").read_bytes()


@pytest.fixture(scope="module")
def undisturbed(tmp_path_factory):
    run_dir = tmp_path_factory.mktemp("undisturbed")
    assert finish(run_dir) == 2
    return table(run_dir)


def start_until_measuring(command, run_dir):
    """Returns the job once the sizes are on record and a guest runs, and that guest's QEMU."""
    # A job in the background would pass its deafness to Ctrl-C on.
    listen = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
    job = pexpect.spawn(command[0], command[1:], timeout=None, preexec_fn=listen)
    job.expect("Measuring bandwidth on vanilla")
    while True:
        below = psutil.Process(job.pid).children(recursive=True)
        guests = [
            p for p in psutil.process_iter(["name"]) if p in below and "qemu" in p.info["name"]
        ]
        if guests and (run_dir / SIZES).exists():
            return job, guests
        assert job.expect([pexpect.TIMEOUT, pexpect.EOF], timeout=0.1) == 0, job.before


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL], ids=["ctrl-c", "kill-9"])
def test_a_stopped_run_leaves_no_qemu_and_resumes(stop, tmp_path, undisturbed):
    command = [*ISKIOS, "reproduce", *SELECTION, "--out", str(tmp_path)]
    job, guests = start_until_measuring(command, tmp_path)
    os.kill(job.pid, stop)
    # A stage that lived on would hold the lock until it had finished its task.
    with runner.lock_for(tmp_path / "raw/localhost"):
        assert not list(tmp_path.glob("raw/*/*/bandwidth-1/task.json"))
    psutil.wait_procs(guests, timeout=5)
    assert not [p for p in guests if p.is_running() and p.status() != psutil.STATUS_ZOMBIE]
    job.expect(pexpect.EOF)
    assert b"Traceback" not in job.before
    assert job.wait() == (130 if stop == signal.SIGINT else None)
    assert (finish(tmp_path), table(tmp_path)) == (1, undisturbed)


def test_a_second_job_on_one_run_is_refused_and_does_no_harm(iskios, tmp_path, undisturbed):
    arguments = ["stage", "measure", str(tmp_path), *SELECTION]
    first, guests = start_until_measuring([*ISKIOS, *arguments], tmp_path)
    guests[0].suspend()
    second = iskios(*arguments)
    guests[0].resume()
    assert (second.returncode, "another job is writing" in second.stderr) == (2, True)
    first.expect(pexpect.EOF)
    assert (first.wait(), finish(tmp_path), table(tmp_path)) == (0, 0, undisturbed)


def test_a_guest_that_panicked_is_measured_again(tmp_path, undisturbed, monkeypatch):
    run = Guest.run

    def run_without_init(guest, *arguments):
        machine = replace(guest.machine, append="rdinit=/bin/false")
        return run(replace(guest, machine=machine), *arguments)

    with monkeypatch.context() as patch:
        patch.setattr(Guest, "run", run_without_init)
        finish(tmp_path)
    assert b",failed," in table(tmp_path)
    assert "panicked" in (tmp_path / "raw/localhost/vanilla/bandwidth-1/task.json").read_text()
    assert (finish(tmp_path), table(tmp_path)) == (1, undisturbed)


def test_a_full_disk_is_named_and_the_run_goes_on_with_room(tmp_path, undisturbed):
    disk, kept = tmp_path / "disk", tmp_path / "kept"
    disk.mkdir()
    measure = shlex.join([*ISKIOS, "stage", "measure", "run", *SELECTION])
    # The disk fills up while the guest is writing.
    script = f"""
        {measure} --suites size
        head -c 16k /dev/zero >room
        cat /dev/zero >filler 2>/dev/null
        rm room
        {measure}
        status=$?
        cp -r run {shlex.quote(str(kept))}
        exit $status
    """
    small_disk = ["bwrap", "--dev-bind", "/", "/", "--size", "1048576", "--tmpfs", disk]
    command = [*small_disk, "--chdir", disk, "sh", "-c", script]
    done = subprocess.run(command, capture_output=True, text=True, check=False)
    assert (done.returncode, "Traceback" in done.stderr) == (3, False), done.stderr
    assert "No space left on device\nremedy: make room" in done.stderr
    assert (finish(kept), table(kept)) == (1, undisturbed)


def test_a_damaged_cache_entry_is_made_anew(iskios, tmp_path, undisturbed):
    root, healthy = build_root.ensure(), image.ensure()
    # Beside the real cache, for the sake of hard links.
    with tempfile.TemporaryDirectory(dir=cache.folder("work")) as own_cache:
        entries = Path(own_cache, "entries")
        entries.mkdir()
        kept = [root.tree.parent, lab.build_kernel("vanilla").folder]
        subprocess.run(["cp", "-al", *kept, entries], check=True)
        damaged = shutil.copytree(healthy.parent, entries / healthy.parent.name) / healthy.name
        environment = {**os.environ, "ISKIOS_CACHE": own_cache}
        iskios("stage", "measure", tmp_path, *SELECTION, "--suites", "size", env=environment)
        with damaged.open("r+b") as stream:
            stream.seek(1 << 20)
            stream.write(bytes(1 << 20))
        done = iskios("stage", "measure", tmp_path, *SELECTION, env=environment)
    assert "anew, because its rootfs.cpio has changed" in done.stderr
    assert "1 of 2 measurements" in done.stderr
    assert (finish(tmp_path), table(tmp_path)) == (0, undisturbed)
